"""Building a usual start by "Next", what that costs in taps, and the editor's portrait."""

import pytest
from discord import ComponentType

from tests.services.characters.test_portraits import shown
from tests.services.editor.test_editor import change, editing, named, typed
from tests.support.uploads import picture

# Each wish is the start of a question's label, and the choices that are wanted under it.
BUILDS = {
    "essence": {
        "Brawn": "d8",
        "Charisma": "d20",
        "Knowledge": "d4",
        "Resolve": "d12",
        "Understanding": "d6",
        "Strengths": "Fearless, Storyteller",
        "Flaws": "Forgetful, Reckless",
        "Motivation": "Get home",
    },
    "onyx": {
        "Strength": "d12",
        "Influence": "d6",
        "Acuity": "d10",
        "Skills": "Athletics, Climbing, Perception, Survival",
        "Armour": "Leathers",
        "Specialization": "Track",
        "Weapon": "Spear",
        "Technique": "Lunge",
    },
    "forge": {
        "Strength": "3",
        "Agility": "3",
        "Acuity": "3",
        "Skills": "Blades, Athletics, Perception, Stealth",
        "Armour": "Vest",
        **dict.fromkeys(["Blades", "Athletics", "Perception", "Stealth"], "2"),
        "Weapon": "Sabre",
    },
    "pegasus": {
        **dict.fromkeys(["Strength", "Agility", "Intellect", "Presence"], "3"),
        "Skills": "Melee, Climbing, Lore, Persuasion, Stealth",
        **dict.fromkeys(["Melee", "Climbing", "Lore", "Persuasion", "Stealth"], "2"),
    },
    "pendragon": {
        **{"SIZ": "13", "DEX": "12", "STR": "10", "CON": "13", "POW": "9", "APP": "8"},
        "A weapon": "Spear",
        "Skills": "Awareness, Hunting, Riding",
        **{"Awareness": "14", "Hunting": "13", "Riding": "13"},
        "Or one": "Proud",
        "Passions": "Honour, Love Family",
        "Spell": "Heal",
        "Age": "23",
    },
}
TAPS = {"essence": 19, "onyx": 20, "forge": 21, "pegasus": 22, "pendragon": 37}


async def send(person, opened, wishes):
    """Send a form, and count its taps: one for each choice, one to open a menu, one to close a menu of several."""
    taps = 1
    answers = []
    for row in opened.form["components"]:
        box = row["component"]
        wanted = [
            each for start, names in wishes.items() if row["label"].startswith(start) for each in names.split(", ")
        ]
        chosen = [each for each in box["options"] if each["label"] in wanted]
        answers.append("\n".join(each["label"] for each in chosen) or None)
        changed = sum(not each.get("default") for each in chosen)
        taps += changed
        if changed and box["type"] == ComponentType.select.value:
            taps += 1 if box["max_values"] == 1 else 2
    return await person.fill(opened, *answers), taps


def next_button(seen):
    return next((label for label in seen.buttons if label.startswith("Next")), None)


async def begin(table, game):
    await table.gm(f"/campaign create name:Saga system:{game}")
    await named(table.p1, "Una")
    return await table.p1.press("Build one")


@pytest.mark.parametrize("game", BUILDS)
async def test_a_usual_start_is_built_in_few_taps(table, game):
    seen = await begin(table, game)
    taps = 1
    while label := next_button(seen):
        seen, in_form = await send(table.p1, await table.p1.press(label), BUILDS[game])
        taps += 1 + in_form
    assert "It matches a usual start" in seen
    kept = await table.p1.press("Keep")
    taps += 1
    assert "still needs" not in kept
    assert all(name in kept for names in BUILDS[game].values() for name in names.split(", "))
    assert taps == TAPS[game] <= (40 if game == "pendragon" else 25)


async def test_freeform_has_no_usual_start_and_its_sheet_is_typed_in_one_form(table):
    """That is six taps: "Build one", two in the menu, one in the box, one to send it, and "Keep"."""
    assert next_button(await begin(table, "freeform")) is None
    opened = await table.p1.pick("Type entries")
    assert len(opened.form["components"]) == 1
    await table.p1.fill(opened, "Str 3, Attack d20+Str, counter HP 12/12")
    assert "Attack d20+Str" in await table.p1.press("Keep")


@pytest.mark.parametrize("game", BUILDS)
async def test_every_form_may_be_sent_as_it_opens(table, game):
    seen = await begin(table, game)
    for _ in range(4):
        if label := next_button(seen):
            seen = await table.p1.fill(await table.p1.press(label))
    assert next_button(seen) is None


async def test_next_survives_a_restart_and_leaves_out_what_is_filled_in(table):
    p1 = table.p1
    await begin(table, "essence")
    stale = await p1.press("Next: Attributes")
    await send(p1, await p1.press("Next: Attributes"), BUILDS["essence"])
    await p1.fill(stale, refused="Press Next again")
    await table.restart()
    await typed(p1, "strength Wit, strength Calm, flaw Pride, motivation Mine")
    assert (await p1.press("Next: Flaws")).form["components"][0]["label"] == "Flaws: choose 1"


async def test_a_form_says_how_much_is_left_and_a_rolled_sheet_has_no_next(table):
    opened = await table.p1.press(next_button(await begin(table, "pegasus")))
    assert opened.form["components"][0]["description"] == "4 of 4 attribute points left"
    await table.p1("/character roll name:Vic")
    assert next_button(await table.p1.press("Edit")) is None


async def test_a_new_sheets_portrait_waits_until_it_is_kept(table):
    p1 = table.p1
    await begin(table, "forge")
    await p1.fill(await p1.press("Portrait"), ("a.png", b"Brawn d6"), refused="not a picture")
    red = await shown(await p1.fill(await p1.press("Try again"), ("a.png", picture())))
    await table.restart()
    await change(p1, "Description", answers=["Tall"])
    assert await shown(await p1.press("Keep")) == red
    assert await shown(await p1("/character portrait")) == red


async def test_a_characters_portrait_is_set_at_once_and_keeps_the_unsaved_changes(table):
    _, p1, _ = await table.start("forge")
    await editing(p1)
    await change(p1, "Description", answers=["Tall"])
    posted = await p1.fill(await p1.press("Portrait"), ("a.png", picture()))
    assert "Portrait set by" in posted
    assert await shown(await p1("/character portrait")) == await shown(posted)
    assert "Tall" in await p1.press("Save")


async def test_a_refusal_advises_typing_only_where_that_can_be_typed(table):
    _, p1, _ = await table.start("essence")
    await editing(p1)
    await change(p1, "Flaws", "Shy")
    assert "/character remove" not in await p1.pick("Gambler", refused="Take one off first")
    await typed(p1, "flaw Greed", refused="/character remove")


async def test_a_rolls_form_is_refused_in_its_own_words(table):
    _, p1, _ = await table.start("pegasus")
    await p1("/roll what:Climbing difficulty:3", refused="complexity:3")
    await p1("/sheet")
    await p1.press("Roll")
    refusal = await p1.fill(await p1.choose("Climbing"), None, "3", refused="Choose a complexity too")
    assert "complexity:" not in refusal
