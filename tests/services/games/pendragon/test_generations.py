"""Marriages, deaths, births as one fact, inheriting, and what a winter posts."""

import pytest

from tests.support.families import married


def posts(table):
    return len(table.channel.history(viewer=table.stranger().actor))


async def widow(table):
    """Ida, whose Eyvind died in 1300 and left her Tam."""
    gm, ida, bo = await table.start("pendragon")
    await gm("/campaign option name:year value:1300")
    await ida("/character set entries:Age 40, spouse Eyvind, child Tam aged 16")
    await ida("/pendragon family")
    await ida.press("Has died")
    await ida.press("Eyvind")
    return gm, ida, bo


async def test_a_widow_bears_no_child_and_her_children_stay_their_fathers(table):
    gm, ida, bo = await widow(table)
    await gm("/pendragon winter")
    assert "Eyvind has died, so no roll" in await ida.press("Family", dice=[12])
    await ida.fill(await ida.press("Marry"), "Bo")
    await gm.press("Grant")
    await gm("/character set entries:spouse Ida character:Bo")
    await bo.press("Family", dice=[12, 1, 1])
    assert (
        "Married in 1300 to Eyvind (died in 1300)\n└ Tam (1284, Age 16)\n"
        "Ida, then married in 1300 to Bo, born in 1270: Age 30, Status 0\n└ Anwen (1300, Age 0)"
    ) in await ida("/pendragon family")
    await bo("/pendragon heir name:Tam", refused="no child")
    assert "Parents\nIda\nEyvind" in await ida("/pendragon heir name:Tam")
    told = (await ida("/chronicle show")).text
    assert told.count("Anwen") == 1 and "and mourns the death of Eyvind. " in told and "born to Ida and Bo." in told


@pytest.mark.parametrize("line", ["/character retire character:Bo", "/character set entries:spouse Maud character:Bo"])
async def test_no_child_is_born_to_a_spouse_who_has_retired_or_married_again(table, line):
    gm, ida, _ = await married(table)
    await ida("/character set entries:child Tam aged 0")
    await gm(line)
    await gm("/pendragon winter")
    assert "so no roll for a birth" in await ida.press("Family", dice=[12])


async def test_the_dying_bear_no_children_and_no_years_are_skipped_over_them(table):
    gm, ida, _ = await married(table)
    await gm("/pendragon damage amount:40 character:Ida")
    await gm("/pendragon skip years:3", refused="Dying: Ida")
    await gm("/pendragon winter")
    assert "Dying, so no roll" in await ida.press("Family", dice=[12])


async def test_a_dead_child_is_no_heir_and_both_parents_sheets_say_so(table):
    gm, ida, bo = await married(table)
    await gm("/pendragon winter")
    await ida.press("Family", dice=[12, 1, 1])
    await gm("/pendragon spring force:True")
    await bo("/pendragon family")
    await bo.press("Has died")
    await bo.press("Anwen")
    await gm("/campaign option name:year value:1401")
    assert all(["Anwen 1400 (year of birth, died 1401)" in await table.sheet(name) for name in ("Ida", "Bo")])
    await ida("/pendragon heir name:Anwen", refused="died in the year 1401")


async def test_mending_a_spouses_spelling_is_no_new_marriage(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:spouse Elain, child Tam aged 0")
    await gm("/pendragon skip years:1", dice=[1, 1, 1])
    await ida("/character set entries:spouse Elaine")
    told = (await ida("/chronicle show year:1")).text
    assert "Ida marries Elaine." in told and "Tam is born to Ida and Elaine." in told
    assert "marries" not in await ida("/chronicle show year:2")


async def test_a_familys_text_export_and_its_printed_sheet_read_back_whole(table):
    gm, ida, _ = await widow(table)
    await ida("/character set entries:spouse Maud")
    await ida("/character set entries:child Una 1290 (daughter, with nobody, died 1295)")
    text = (await (await ida("/character export")).files())["ida.txt"]
    await gm("/character import name:Copy", file=("ida.txt", text))
    assert (await (await gm("/character export character:Copy")).files())["copy.txt"] == text.replace(b"Ida", b"Copy")
    family = (
        "Spouse\nEyvind (married 1300, died 1300)\nMaud (married 1300)\nChildren\nTam 1284 (year of birth, with Eyvind)"
    )
    assert family in await gm(f"/character create name:Pasted entries:{family}")


async def test_age_and_year_of_birth_are_one_fact(table):
    gm, ida, _ = await widow(table)
    await ida("/pendragon heir name:Tam")
    assert "Tam 1279" in await ida("/character set entries:Age 21 character:Tam")
    assert "Tam, born in 1279: Age 21" in await ida("/pendragon family")
    assert "Age 18" in await ida("/character set entries:child Tam 1282 character:Ida")
    await ida("/character set entries:Age 41 character:Tam", refused="born before Ida")
    await ida("/character set entries:child Wyn aged 2 character:Tam")
    await gm("/character set entries:child Tam aged 1 character:Ida", refused="born after Wyn")
    assert "enters the story at Age 18" in await ida("/chronicle show")

    await gm("/session start")
    await ida("/character set entries:Age 41 character:Tam", refused="born before Ida")
    assert "Tam: Age 15" in await ida("/character set entries:child Tam aged 15 character:Ida")
    await gm.press("Grant")
    await gm("/undo")
    assert "Age 18" in await table.sheet("Tam") and "Tam 1282" in await table.sheet("Ida")


async def test_a_new_sheet_cannot_make_a_character_in_play_younger(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:parent Gran")
    await gm("/session start")
    await gm("/session end")
    await ida("/character create name:Gran entries:Age 70, child Ida aged 15")
    await ida("/character set entries:child Ida aged 16 character:Gran", refused="Ask a GM")
    assert "Age 24" in await table.sheet("Ida") and "Ida aged 24" in await table.sheet("Gran")


async def test_births_before_the_year_1_are_shown_as_ages(table):
    _, ida, _ = await table.start("pendragon")
    await ida("/character set entries:child Orla aged 5")
    assert "Ida: Age 24, Status 0\n└ Orla (Age 5)" in await ida("/pendragon family")


async def test_an_earlier_heir_inherits_by_hand_down_and_a_second_gets_nothing(table):
    _, ida, bo = await widow(table)
    await ida("/character set entries:child Una aged 15, gear 12 cows, counter Arrows 3/20, counter Debt = -4")
    await ida("/pendragon heir name:Tam")
    assert (await ida("/character retire character:Ida")).buttons == ["Hand down"]
    assert "cows" not in await ida("/pendragon heir name:Una character:Ida")
    await bo.press("Hand down", refused="Only")
    await ida.press("Hand down")
    await ida.press("Tam")
    sheet = await table.sheet("Tam")
    assert "cows 12" in sheet and "Arrows 3/20" in sheet and "Debt -4" in sheet
    assert "cows" not in await table.sheet("Ida") and "Hand down" not in bo.sees


async def test_an_unedited_heir_rolls_in_three_taps_and_an_edited_one_waits_for_grant(table):
    gm, ida, _ = await widow(table)
    await gm("/session start")
    await ida("/character retire")
    await ida.press("Play Tam")
    await ida("/character set entries:gear Rope")
    assert "Grant" not in ida.sees
    assert (await ida("/character set entries:Sword 19")).pinged == [gm.id]
    await ida("/roll what:Sword", refused="Grant")
    await gm.press("Grant")
    await ida.choose("Sword", dice=[3])


async def test_a_player_with_nobody_in_play_is_pinged_when_a_child_comes_of_age(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:child Orla aged 13")
    await ida("/character retire")
    assert ida.id not in (await gm("/pendragon skip years:1")).pinged
    await gm("/pendragon winter")
    spring = await gm("/pendragon spring force:True")
    assert ida.id in spring.pinged and "Orla has come of age" in spring.messages[-1].content
    assert ida.id not in (await gm("/pendragon skip years:1")).pinged
    assert "Play Orla" in (await ida("/help")).buttons and "Play Orla" in (await ida("/pending")).buttons
    assert (await ida.press("Play")).title == "Orla"


async def test_a_players_winter_is_one_post_that_follows_an_undo(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/character set entries:check Sword, Status 1000, spouse Eyvind character:Ida")
    await gm("/pendragon winter")
    before = posts(table)
    await ida.press("Experience", dice=[20])
    await ida.press("Train")
    await ida.press("Roll 1d6+1", dice=[2])
    await ida.choose("Stealth")
    await ida("/pendragon train ability:Riding")
    await ida.choose("Stealth", refused="has trained or changed")
    await ida("/pendragon train ability:Stealth")
    await ida.press("Family", dice=[12, 2, 1])
    await ida.fill(await ida.press("Rename Arnulf"), "Tam")
    await ida.press("Status points")
    await ida.choose("STR")
    assert posts(table) == before + 1
    assert "STR 12 (was 11)" in gm.sees and "2 points left" not in gm.sees
    await gm("/undo")
    assert "STR 12 (was 11)" not in gm.sees and "Arnulf is now called Tam" in gm.sees
    told = "improves Sword to 15, Stealth to 11 and Riding to 8. A son, Tam, is born to Ida and Eyvind."
    assert told in await ida("/chronicle show")


async def test_the_chronicle_tells_of_a_learned_spell(table):
    gm, _, bo = await table.start("pendragon")
    await gm("/pendragon winter")
    await bo("/pendragon train ability:spell Heal")
    assert "Bo learns Heal." in await bo("/chronicle show")


async def test_twenty_saved_trainings_take_one_post_and_fewer_than_15_taps(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon skip years:20")
    before = posts(table)
    await ida.press("Train")
    assert "90 points" in await ida.press("Roll all 20", dice=[3, 4] * 10)
    await ida.press("The sheet's skills to 15 (23 points)")
    message, menu = ida.find("Awareness")
    ticked = [
        option.value
        for row in message.components
        for each in row.children
        if each.custom_id == menu
        for option in each.options
    ][:7]
    await ida.actor.select(message, ticked, custom_id=menu)
    # Three buttons, and a menu that is opened, ticked seven times and sent.
    assert "Training is done." in ida.sees and posts(table) == before + 1


async def test_points_of_saved_trainings_outlast_a_winter(table):
    gm, ida, _ = await table.start("pendragon")
    await gm("/pendragon skip years:2")
    await gm("/pendragon winter")
    await ida("/pendragon train spread:True amount:4", refused="3 trainings to roll")
    await ida("/pendragon train spread:True amount:3", dice=[1, 5, 5])
    await ida("/pendragon train ability:Riding")
    assert "Ida: 1 training point to spend" in gm.sees
    await gm("/pendragon spring force:True")
    assert "Training points 12" in await table.sheet("Ida")


async def test_a_retired_parents_first_heir_inherits_though_the_other_parent_has_one(table):
    gm, ida, bo = await married(table)
    await ida("/character set entries:Age 40, child Orla aged 17, child Bram aged 16")
    await bo("/character set entries:gear Torc")
    await bo("/character retire")
    await ida("/pendragon heir name:Orla")
    assert "Bram inherits Torc" in await bo.press("Play Bram")
    await gm("/pendragon skip years:5")
    assert (await gm("/chronicle show year:1300")).text.endswith("5 quiet years pass.")
