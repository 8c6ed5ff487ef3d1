"""A winter of PenDragon Pass, by its buttons and menus."""

import asyncio
import itertools

from bot.refusal import Refusal
from bot.services.core.double_taps import DoubleTap
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from bot.ui.rendering.controls import PART
from tests.support.families import married

INTERACTIONS = itertools.count(1)


def checklist(person):
    message, _ = person.find("Experience")
    return message.embeds[0].description.replace("*", "")


async def test_winter_by_buttons_rolls_and_spends_nothing_twice(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/pendragon check ability:Sword + Just character:Ida")
    await gm("/pendragon status amount:1000 character:Ida")
    await gm("/character set entries:Major wound character:Bo")
    await gm("/pendragon winter")
    assert checklist(ida) == (
        "⬜ Bo: training to choose, family not rolled, needs Chirurgery to heal\n"
        "⬜ Ida: 2 checks to roll, training to choose, 1 Status point, family not rolled"
    )
    old = {label: ida.find(label)[1] for label in ("Experience", "Train", "Spring")}
    await ida.press("Spring", refused="GM")
    await gm.press("Spring", refused="Bo (training to choose) and Ida (2 checks")
    await table.stranger().press("Experience", refused="no character")
    await bo.press("Experience", refused="no checks")

    rolled = await ida.press("Experience", dice=[3, 15])
    assert "Sword 15" in rolled and rolled.buttons == ["Train", "Family"]
    await ida.press("Train")
    _, spread = ida.find("Roll 1d6+1")
    await bo.replay(spread, refused="Only")
    assert "4 points" in await ida.press("Roll 1d6+1", dice=[3])
    await ida.choose("Stealth")
    _, more = ida.find("Stealth +2")
    await table.restart()
    assert "Stealth 12" in await ida.press("Stealth +2")
    await ida.press("Experience", refused="has rolled")
    for stale in (spread, more):
        await ida.replay(stale, refused="has trained or changed since")
    assert "Ida: 1 training point to spend" in checklist(ida)
    assert "Training is done" in await ida.choose("Awareness")
    await ida.replay(spread, refused="has trained or changed since")
    await ida.press("Train", refused="one choice a year")

    await ida.press("Status points")
    assert "SIZ 14" in await ida.choose("SIZ")
    await bo("/pendragon train")
    assert "SIZ" not in (await bo.press("Statistic")).options
    await bo.press("Spell")
    assert "Learns Heal" in await bo.choose("spell Heal")
    assert checklist(gm) == (
        "✅ Bo: ready for spring, family not rolled, needs Chirurgery to heal\n"
        "✅ Ida: ready for spring, family not rolled"
    )

    spring = await gm.press("Spring", dice=[])
    assert spring.title == "Spring of the year 2" and "Age 25" in spring
    assert "Winter is over" in gm.sees
    await gm("/pendragon winter")
    for stale in old.values():
        await gm.replay(stale, refused="That winter is over")
    await ida.replay(spread, refused="has trained or changed since")
    sheet = await table.sheet("Ida")
    assert all(text in sheet for text in ("Sword 15", "Just 14", "Stealth 12", "Awareness 6", "Age 25"))


async def twice_at_once(person, wanted, dice=()):
    """Two presses of a button, or choices from a menu, that arrive together. Returns how many were refused.

    simcord sends one interaction at a time, so these go straight to the services.
    """
    table, (_, custom_id) = person.table, person.find(wanted)
    values = [wanted] if wanted in person.options_in_sight else []
    table.dice.load(dice)

    async def refused():
        where = (person.channel.id, table.stage.guild.id)
        caller = Caller(table.bot.interactions.runtime, next(INTERACTIONS), person.id, "Eager", 0, *where)
        try:
            await ROUTER.dispatch(caller, custom_id.rpartition(PART)[2], values)
        except (Refusal, DoubleTap):
            return True
        return False

    return sum(await asyncio.gather(refused(), refused()))


async def test_what_is_sent_twice_at_once_counts_once(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/character set entries:check Sword, Status 2000 character:Ida")
    await gm("/pendragon winter")
    assert await twice_at_once(ida, "Experience", [20]) == 1
    await ida.press("Train")
    assert await twice_at_once(ida, "Roll 1d6+1", [1]) == 1
    await ida.press("Train")
    assert await twice_at_once(ida, "Stealth") == 1
    await ida.press("Train")
    await ida.choose("Riding")
    await ida.press("Status points")
    assert await twice_at_once(ida, "STR") == 1
    await bo.press("Train")
    await bo.press("Trait")
    assert await twice_at_once(bo, "Cruel") == 1
    assert await twice_at_once(gm, "Spring") == 1
    sheet = await table.sheet("Ida")
    assert all(text in sheet for text in ("Sword 15", "Stealth 10", "STR 12", "Status points 1", "Age 25"))
    assert "Cruel 11" in await table.sheet("Bo")


async def test_the_checklist_follows_the_year_and_force_ends_winter(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/pendragon spring", refused="follows winter")
    await gm("/character set entries:Age 40, check Axe character:Bo")
    await gm("/character set entries:Age 50 character:Ida")
    await gm("/pendragon winter")
    await gm("/campaign option name:year value:1345")
    assert "Winter of the year 1345" in ida.sees
    assert "Roll 1d6+1" in (await ida.press("Train")).buttons
    await bo("/pendragon train spread:True ability:Axe", refused="Roll first")
    await bo("/pendragon train amount:2", refused="what to train")
    await bo("/pendragon train spread:True", dice=[6])

    spring = await gm("/pendragon spring force:True", dice=[13, 3, 4, 2, 3, 4])
    assert all(text in spring for text in ("year 1346", "Axe 13", "CON 12", "training that was left is lost"))
    assert "Training points" not in await table.sheet("Bo")
    await bo("/pendragon train ability:Axe", refused="in winter")


async def test_the_gm_runs_a_winter_with_one_command(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/pendragon check ability:Just character:Bo")
    assert sorted((await gm("/pendragon winter")).pinged) == sorted([ida.id, bo.id])
    await gm.press("Give checks")
    given = await gm.choose("Just")
    assert "Ida\nA check on Just" in given and "Bo\nA check" not in given and "Just" not in given.options
    assert "Axe" in given.options and "Poison" not in given.options
    await gm.choose("Axe")
    assert "Hunting" not in (await gm.press("Other skills")).options
    await gm.pick("Bo")
    await gm.choose("Hunting")
    await gm.pick("The party")
    await gm.press("Status")
    assert await twice_at_once(gm, "100") == 1
    await gm.press("Give Status")
    await gm.choose(next(each for each in reversed(gm.options_in_sight) if not each.isdigit()))
    await gm.fill(await gm.press("With a note"), "lots", "", refused="whole number")
    assert "Held the ford" in await gm.fill(await gm.press("With a note"), "1,000", "Held the ford")
    assert "Status 1,100" in await table.sheet("Ida") and "Status 100" in await table.sheet("Bo")

    await gm.press("Checklist")
    assert not (await bo("/pendragon winter")).pinged
    assert ida.sees.count("Winter of the year 1") == 1 and "Bo: 3 checks to roll" in checklist(ida)
    await gm.press("Spring", refused="Spring waits for Bo")
    _, force = gm.find("Force spring")
    spring = await gm.press("Force spring", dice=[20] * 4)
    assert "Hunting 4" in spring and sorted(spring.pinged) == sorted([ida.id, bo.id])
    await gm.press("Checklist", refused="That winter is over")
    await gm("/pendragon winter")
    await gm.replay(force, refused="That winter is over")


async def test_the_gm_who_opened_winter_is_pinged_once_when_all_are_ready(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/campaign gm user:p2")
    await bo("/pendragon winter")
    assert not (await bo("/pendragon train ability:DEX")).pinged
    assert (await ida("/pendragon train ability:DEX")).pinged == [bo.id]
    assert not (await ida.press("Family")).pinged
    await ida.press("Bring spring", refused="GM")
    assert (await bo.press("Bring spring")).pinged == [ida.id]
    assert "All are ready" not in ida.sees


def places(seen):
    """The labels of the buttons on the panel, by row and column."""
    rows = enumerate(seen.result.response.message.components)
    return {(y, x): each.label for y, row in rows for x, each in enumerate(row.children) if hasattr(each, "label")}


async def test_no_other_training_or_roll_takes_the_place_of_a_pressed_button(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon skip years:2")
    await gm("/pendragon winter")
    only_lead_on = {"Skill", "Trait", "Passion", "Statistic", "Spell", "Checklist", None}
    shown = places(await ida.press("Train"))
    for skill, points in (("Awareness", 6), ("Riding", 2), ("Stealth", 1)):
        taps = ["Roll 1d6+1", skill, *([f"{skill} +5", f"{skill} +1"] if points == 6 else [f"{skill} +{points}"])]
        for label in taps:
            if label == skill:
                shown = places(await ida.choose(skill))
                continue
            [place] = [place for place, each in shown.items() if each == label]
            shown = places(await ida.press(label, dice=[points] if label == taps[0] else []))
            assert shown.get(place) in {label, *only_lead_on}
    assert "Family" in shown.values()


async def test_the_buttons_of_the_gms_panel_keep_their_places(table):
    gm, _, _ = await table.start("pendragon")
    await gm("/pendragon winter")
    first = places(await gm.press("Give checks"))
    for view in ("Status", "Other skills", "Checks"):
        assert first.items() <= places(await gm.press(view)).items()


async def test_a_player_is_pinged_when_spring_begins_to_wait_for_them_again(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/pendragon winter")
    await ida("/pendragon train ability:DEX")
    assert (await gm("/pendragon check ability:Just character:party")).pinged == [ida.id]
    assert not (await gm("/pendragon check ability:Honest character:party")).pinged
    await gm("/pendragon spring force:True")
    await gm("/undo")
    assert sorted((await gm.press("Undo")).pinged) == sorted([ida.id, bo.id])


async def test_winter_offers_no_training_that_would_be_refused(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/session start")
    assert "Train" not in (await gm("/pendragon skip years:1")).buttons
    await gm("/pendragon winter")
    await bo.press("Train")
    await bo.press("Trait")
    await bo.choose("Cruel")
    assert "Roll 1d6+1" not in bo.sees
    await gm("/session end")
    await gm("/character set entries:wound 24, check Sword character:Ida")
    for step in ("Experience", "Family"):
        assert "Train" not in (await ida.press(step)).buttons
    assert "Train" not in await ida("/pending")


async def test_an_import_gives_no_second_step_of_winter(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon skip years:1")
    await gm("/character set entries:spouse Eyvind, check Sword character:Ida")
    await gm("/pendragon winter")
    files = await (await ida("/character export")).files()
    await ida.press("Experience", dice=[1])
    await ida.press("Family", dice=[1, 5])
    for ability in ("DEX", "STR"):
        await ida(f"/pendragon train ability:{ability}")
    for file in files.items():
        await gm("/character set entries:DEX 15 character:Ida")
        assert "An import does not change" in await ida("/character import", file=file)
        await ida.press("Update")
        await gm.press("Grant")
        assert "DEX 12" in await table.sheet("Ida")
        await ida.press("Family", refused="once a year")
        await ida.press("Train", refused="one choice a year")
        await ida.press("Experience", refused="has rolled")


async def test_a_new_character_from_an_export_keeps_its_steps_only_in_winter(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon winter")
    await ida("/pendragon train ability:DEX")
    file = "Ida.json", (await (await ida("/character export")).files())["ida.json"]
    await ida("/character import name:Same", file=file)
    await ida("/pendragon train ability:DEX character:Same", refused="one choice a year")
    await gm("/pendragon spring force:True")
    await ida("/character import name:Later", file=file)
    await gm("/pendragon winter")
    assert "DEX 14" in await ida("/pendragon train ability:DEX character:Later")


async def test_a_row_that_names_a_spouse_is_about_the_spouse_too(table):
    gm, ida, bo = await married(table)
    assert "Marries Bo" in await gm("/history character:Bo")
    await gm("/pendragon winter")
    await bo.press("Family", dice=[1, 1])
    assert "Bo has rolled" in await ida.press("Family", dice=[2])
    assert "Bo has rolled" in await gm("/history character:Bo")


async def test_a_double_tap_spends_training_points_once(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon winter")
    await ida("/pendragon train spread:True", dice=[6])
    await ida.choose("Riding")
    await ida.press("Riding +2")
    await ida.press("Riding +2", after=0.2)
    assert "Riding 10" in await table.sheet("Ida")


async def test_a_double_tap_rolls_for_the_family_of_only_one_character(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/character set entries:child Una aged 15 character:Ida")
    await ida("/pendragon heir name:Una character:Ida")
    await gm("/pendragon winter")
    await ida.press("Family", dice=[2])
    assert "Event: rolls" not in await ida.press("Family", after=0.2)
    assert "Event: rolls" in await ida.press("Family", dice=[2])
