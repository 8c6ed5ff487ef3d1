"""How many public posts each long task leaves in the channel, and what those posts go on saying."""

import pytest

from tests.support.table import readable

HOUR = 3600


def posts(table):
    return [each for each in table.channel.history(viewer=table.gm.actor) if not each.flags.ephemeral]


def since(table, count):
    return [readable(each) for each in posts(table)[count:]]


async def add(person, button, *answers):
    return await person.fill(await person.press(button), *answers)


async def begin_session_zero(table):
    """Return how many posts stood before it."""
    await table.gm("/campaign create name:Saga system:essence")
    before = len(posts(table))
    await add(table.p1, "Session Zero", "The queen", *"bcde")
    await add(table.p1, "Add a location", "London", "Foggy")
    return before


async def test_session_zero_leaves_one_post_and_the_outline(table):
    before = await begin_session_zero(table)
    p1, p2 = table.p1, table.p2
    await add(p2, "Add a point of interest", "The Rose")
    await add(p1, "Next: a friendly NPC", "Meg")
    await add(p1, "Next: a creature or foe", "Rat")
    for name in ("Bear", "Thief", "Ghost"):
        await add(p2, "Another creature or foe", name)
    await add(p1, "Next: a faction", "Guild")
    for name in ("Crown", "Church"):
        await add(p1, "Another faction", name)
    await add(p2, "Edit", "Bells")
    [post] = since(table, before)
    for words in ("The queen", "London: Foggy", "The Rose, in London", "Rat\nBear", "Church: Bells"):
        assert words in post
    assert "Still lacking" not in post
    await p1.press("The world")
    assert len(since(table, before)) == 2


async def test_two_people_may_have_forms_of_the_post_open(table):
    before = await begin_session_zero(table)
    mine = await table.p1.press("Another location")
    theirs = await table.p2.press("Another location")
    await table.p1.fill(mine, "York")
    await table.p2.fill(theirs, "Bath")
    [post] = since(table, before)
    assert "York\nBath" in post


async def test_the_world_post_follows_undo_and_redo(table):
    before = await begin_session_zero(table)
    await table.p1("/undo")
    assert "London" not in since(table, before)[0] and "Add a location" in since(table, before)[0]
    await table.p1.press("Redo")
    assert "London: Foggy" in since(table, before)[0]


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        ("/world edit name:London secret:True", ("London", "Foggy", "Rose", "Plays")),
        ("/world edit name:London text:Sunny", ("Foggy",)),
        ("/world remove name:London", ("London", "Foggy")),
    ],
)
async def test_even_an_old_post_drops_what_is_secret_or_withdrawn(table, line, gone):
    before = await begin_session_zero(table)
    await add(table.p1, "Add a point of interest", "The Rose", "Plays")
    await table.env.advance_time(24 * HOUR)
    await add(table.p1, "Next: a friendly NPC", "Meg", "", "London")
    await table.restart()
    await table.gm(line)
    old, new, *_ = since(table, before)
    assert "The queen" in old and not any(word in old + new for word in gone)


async def test_an_answer_that_is_withdrawn_leaves_an_old_post(table):
    await begin_session_zero(table)
    await table.env.advance_time(24 * HOUR)
    await table.p1.fill(await table.p1("/world zero"), "The king")
    assert "The queen" not in table.p1.sees


@pytest.mark.parametrize("pause", ["a day", "a session"])
async def test_another_sitting_has_a_post_of_its_own(table, pause):
    before = await begin_session_zero(table)
    await (table.env.advance_time(24 * HOUR) if pause == "a day" else table.gm("/session start"))
    await add(table.p1, "Another location", "York")
    old, *_, new = since(table, before)
    assert "London" in old and "York" not in old and "Another location" not in old and "Still lacking" not in old
    assert "York" in new and "London" not in new and "Still lacking" in new


async def test_long_texts_still_make_one_post(table):
    await table.gm("/campaign create name:Saga system:essence")
    before = len(posts(table))
    await add(table.p1, "Session Zero", *["*_" * 1000] * 5)
    await add(table.p1, "Add a location", "London", "*_" * 1000)
    for number in range(20):
        await add(table.p1, "Another location", f"Town {number}", "*_" * 1000)
    [post] = since(table, before)
    assert "Town 19" in post and "Page 1" not in post


async def test_a_typed_entry_is_shown_and_counts_in_the_post(table):
    before = await begin_session_zero(table)
    assert (await table.p1("/world add kind:template name:Rat text:Small")).title == "Rat"
    assert "Creatures and foes: 1 of about 4" in since(table, before)[0]


async def test_outside_essence_nothing_is_lacking_until_session_zero_has_begun(table):
    _, p1, _ = await table.start("onyx")
    await p1("/world show")
    await p1("/world add kind:faction name:Guild text:Printers")
    await add(p1, "Another faction", "Crown")
    assert not any(words in p1.sees for words in ("Still lacking", "of about", "Next: a"))
    assert "Factions: 2 of about 3" in await add(p1, "Session Zero", "The queen")


async def test_defining_a_game_leaves_one_post_that_follows_undo(table):
    gm = table.gm
    await gm("/campaign create name:Saga system:pegasus")
    before = len(posts(table))
    await gm.press("Define the game")
    await add(gm, "Start from nothing", "Wit, Grace")
    await add(gm, "Add attributes", "Might")
    await gm.press("Next: Characteristics")
    for name in ("Poise", "Nerve"):
        await add(gm, "Add characteristics", name, "Wit\nGrace")
    await gm.press("Next: Skills")
    for name in ("Cipher", "Lore", "Dance"):
        await add(gm, "Add skills", name, "Wit")
    await gm.press("Next: Races")
    await add(gm, "Add races", "Elf", "Grace", "Might")
    await add(gm, "Add races", "Troll", "Might", "Wit")
    [post] = since(table, before)
    assert all(name in post for name in ("Defined by GM", "Might", "Nerve", "Cipher", "Elf", "Troll"))
    await gm("/undo")
    assert "Elf" in since(table, before)[0] and "Troll" not in since(table, before)[0]


async def test_more_definitions_than_a_post_holds_still_make_one(table):
    gm = table.gm
    await gm("/campaign create name:Saga system:pegasus")
    before = len(posts(table))
    await gm.press("Define the game")
    await gm.press("Next: Characteristics")
    await gm.press("Next: Skills")
    await add(gm, "Add skills", ", ".join(f"The long and difficult art {n}x" for n in range(100)), "Agility")
    [post] = since(table, before)
    assert "art 99x" in post and "/history" in post and "Add skills" in post


async def test_winters_checks_and_status_leave_one_post_for_a_sitting(table):
    gm, _, _ = await table.start("pendragon")
    await gm("/pendragon winter")
    before = len(posts(table))
    await gm.press("Give checks")
    await gm.choose("Just")
    await gm.choose("Axe")
    await gm.press("Status")
    given = await gm.choose("100")
    assert given.private and "Ida: " in given
    [post] = [each for each in since(table, before) if "Spring waits" not in each]
    assert "Given by GM" in post and "A check on Just" in post and "A check on Axe" in post and "100" in post
    await gm("/undo")
    assert "A check on Axe" in since(table, before)[0] and "100" not in since(table, before)[0]
    await table.env.advance_time(24 * HOUR)
    await gm("/pendragon winter")
    await gm.press("Give Status")
    await gm.choose("500")
    assert "500" in since(table, before)[-1] and "Axe" not in since(table, before)[-1]


async def test_training_on_another_day_brings_its_post_down(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon winter")
    await ida.press("Train")
    await ida.press("Roll 1d6+1", dice=[4])
    await table.env.advance_time(24 * HOUR)
    await gm("/roll what:d6")
    await ida.press("Train")
    await ida.pick(next(each for each in ida.sees.splitlines()[::-1] if each.startswith("Stealth")))
    assert "Stealth 10" in since(table, 0)[-1]


@pytest.mark.parametrize("visibility", ["blind", "private"])
async def test_a_hidden_call_leaves_its_post_and_the_gms_ping(table, visibility):
    gm, p1, p2 = await table.start("essence")
    before = len(posts(table))
    await gm(f"/call what:d1000 visibility:{visibility}")
    rolled = await p1.press("Roll", dice=[777])
    assert rolled.private and ("777" in rolled) == (visibility == "private")
    await p2("/roll what:d1000", dice=[888])
    _, ping = posts(table)[before:]
    assert ping.content == f"<@{gm.id}> Everyone has rolled d1000."
    if visibility == "private":
        own = await p2.press("View")
        assert own.private and own.title == "888"
    else:
        await p2.press("View", refused="is for a GM")
        await p1.pick("Ida", refused="Only a GM")
    await p2.pick("Ida", refused="Only a GM")
    assert "777" not in p2.sees and "888" not in p1.sees

    await table.restart()
    await gm.pick("Ida")
    assert "Ida: 777" in since(table, before)[0] and "888" not in p1.sees
    assert (await gm.press("View")).title == "888"
    await gm.choose((await gm("/secrets")).options[0])
    post = since(table, before)[0]
    assert "Bo: 888" in post and "Reveal" not in post and "View" not in post
    assert "No result is hidden" in await gm.replay(ping.components[0].children[0].custom_id)


async def test_a_closed_call_still_reveals_its_results(table):
    gm, p1, _ = await table.start("essence")
    await gm("/call what:d1000 visibility:blind")
    await p1.press("Roll", dice=[777])
    await gm.press("Close")
    await gm.press("Reveal")
    assert "Ida: 777" in p1.sees and "Reveal\n" not in p1.sees


async def test_each_ping_of_a_call_says_why_for_as_long_as_that_is_true(table):
    gm, p1, p2 = await table.start("pendragon")
    before = len(posts(table))
    await gm("/call what:DEX opponent:Spy against:Poison visibility:blind")
    await gm.press("Nudge")
    assert [each.content.rpartition("> ")[2] for each in posts(table)[before:]] == ["Roll DEX."] * 2
    await p1.press("Roll")
    await p2.press("Roll")
    captions = [each.content for each in posts(table)[before:]]
    assert captions == ["The GM called for DEX", "The GM called for DEX", f"<@{gm.id}> Everyone has rolled DEX."]
