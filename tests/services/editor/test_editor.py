import json

import pytest

from bot.engines.registry import SYSTEMS


async def editing(person, name="Ida"):
    await person(f"/sheet character:{name}")
    return await person.press("Edit")


async def change(person, *path, answers=(), refused=None):
    for label in path:
        seen = await person.pick(label)
    return await person.fill(seen, *answers, refused=refused) if seen.form else seen


async def named(person, name):
    await person("/character list")
    return await person.fill(await person.press("New character"), name)


@pytest.mark.parametrize("game", [key for key, system in SYSTEMS.items() if system.starts])
async def test_a_name_and_four_taps_make_a_playable_character(table, game):
    _, p1, _ = await table.start(game)
    assert (await named(p1, "Una")).buttons == ["Roll one", "Build one", "Type or paste"]
    rolled = await p1.press("Roll one")
    assert rolled.private
    await table.gm("/sheet character:Una", refused="no character called")
    await table.restart()
    kept = await p1.press("Keep")
    assert not kept.private
    assert "still needs" not in kept
    assert kept.messages[0].embeds[0].fields == rolled.messages[0].embeds[0].fields
    assert "Una rolls" in await p1.choose(kept.options[0])


async def test_keep_takes_only_the_sheet_that_it_shows_and_only_once(table):
    _, p1, _ = await table.start("pendragon")
    await p1("/character roll name:Una")
    _, first = p1.find("Keep")
    await p1.press("Roll again")
    assert "Nothing was saved" in await p1.replay(first)
    _, second = p1.find("Keep")
    await p1.press("Keep")
    await p1.replay(second, refused="has been kept, discarded or replaced")


async def test_a_rolled_npc_stays_hidden(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character roll name:Mole npc:True")
    assert "hidden from the players" in await gm.press("Keep")
    assert "Mole" not in p1.sees


@pytest.mark.parametrize("ending", ["Keep", "Discard"])
async def test_a_rolled_sheet_is_kept_or_discarded_after_its_skills_are_undefined(table, ending):
    gm, p1 = table.gm, table.p1
    await gm("/campaign create name:Court system:pegasus")
    await p1("/character roll name:Una")
    await gm("/campaign define replace:True entries:attribute Wit")
    await p1.press("Keep", refused="the campaign has to define")
    assert "Left out" in await p1.press("Edit")
    await p1.press(ending)
    assert ("Una" in await p1("/character list")) == (ending == "Keep")


async def test_building_shows_what_is_left_of_a_usual_start(table):
    _, p1, _ = await table.start("pegasus")
    await named(p1, "Una")
    assert "10 of 10 ranks left" in await p1.press("Build one")
    seen = await change(p1, "Attributes: Strength, Agility, Health", answers=("5", "5"))
    assert "2 over the usual 4 attribute points" in seen
    assert "7 of 10 ranks left" in await change(p1, "Skills", "Climbing", answers=["3"])
    await change(p1, "A new skill", answers=("Sailing", "2", "Agility\nIntellect", "uncommon"))
    kept = await p1.press("Keep")
    assert "Climbing 3" in kept
    assert "Sailing 2 (4 dice, uncommon, Agility, Intellect)" in kept


async def test_essences_dice_are_shared_out_each_once(table):
    _, p1, _ = await table.start("essence")
    await named(p1, "Una")
    await p1.press("Build one")
    await change(
        p1, "Attributes: each die once", answers=("d4", "d4"), refused="Brawn and Charisma cannot share the d4"
    )
    assert "Understanding d20" in await p1.fill(await p1.press("Try again"), None, "d6", "d8", "d12")
    swapped = await change(p1, "Attributes: each die once", answers=["d20"])
    assert "Brawn d20" in swapped
    assert "Understanding d4" in swapped


async def test_several_changes_are_one_request_that_survives_a_restart(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/session start")
    assert "usual start" not in await editing(p1)
    await change(p1, "Skills and weapons", "Sword", answers=["16"])
    await change(p1, "Traits", "Honest / Deceitful", answers=["Deceitful 13"])
    await table.restart()
    await change(p1, "Spirit magic", "Heal")
    assert "Sword 14" in await table.sheet("Ida")
    assert "Request for Ida" in await p1.press("Save")
    granted = await gm.press("Grant")
    for line in ("Sword 16 (was 14)", "Deceitful 13", "Removed: Heal"):
        assert line in granted


async def test_saving_is_one_change_to_undo_and_the_taps_are_not_in_the_history(table):
    _, p1, _ = await table.start("forge")
    before = (await table.sheet("Ida")).text
    await editing(p1)
    await change(p1, "Armour", "Vest", answers=["2"])
    await change(p1, "Counters", answers=("Arrows", "12"))
    assert "Vest 2" in await p1.press("Save")
    assert (await p1("/history")).text.count("Arrows") == 1
    await p1("/undo")
    assert (await table.sheet("Ida")).text == before


async def test_saving_keeps_what_another_changed_and_shows_a_clash_first(table):
    gm, p1, _ = await table.start("forge")
    await editing(p1)
    await change(p1, "Notes", answers=["Mine"])
    await change(p1, "Skills", "Athletics", answers=["3"])
    await gm("/character set character:Ida entries:Athletics 5, Agility 4, note Theirs")
    again = await p1.press("Save")
    assert "Nothing was saved" in again
    assert "Athletics 3 (was 5)" in again
    await p1.press("Save")
    sheet = await table.sheet("Ida")
    assert all(text in sheet for text in ("Athletics 3", "Agility 4", "Mine", "Theirs"))


async def test_changes_that_no_longer_fit_can_be_discarded(table):
    gm, p1, _ = await table.start("essence")
    await editing(p1)
    await change(p1, "Flaws", "Shy")
    await gm("/character set character:Ida entries:flaw Greed")
    assert "no longer fit" in await editing(p1)
    await p1.press("Discard")
    assert "Not saved yet" not in await editing(p1)


async def test_taking_off_a_check_leaves_its_skill(table):
    gm, _, _ = await table.start("pendragon")
    await gm("/pendragon check ability:First Aid character:Ida")
    await editing(gm)
    await change(gm, "Checks", "First Aid")
    await gm.press("Save")
    sheet = await table.sheet("Ida")
    assert "First Aid 11" in sheet
    assert "Checks" not in sheet


async def test_an_unsaved_sheet_is_in_its_authors_data_until_that_is_erased(table):
    await table.start("essence")
    stranger = table.stranger()
    await stranger("/character roll name:Una")
    _, keep = stranger.find("Keep")
    (export,) = (await (await stranger("/privacy export")).files()).values()
    assert [each["name"] for each in json.loads(export)["campaigns"][0]["drafts"][0].values()] == ["Una"]
    await stranger("/privacy delete")
    await stranger.press("Delete")
    await stranger.replay(keep, refused="has been kept, discarded or replaced")


async def test_gear_counters_and_a_hindering_effect_land_at_once_in_play(table):
    gm, p1, _ = await table.start("essence")
    await gm("/session start")
    await editing(p1)
    await change(p1, "Gear", answers=["50 ft rope"])
    await change(p1, "New gear", answers=("cows", "12"))
    assert "Arrows 12/20" in await change(p1, "Counters", answers=("Arrows", "12", "20"))
    await change(p1, "Effects", answers=("Dazed", "-2", "Brawn\nResolve", "3"))
    saved = await p1.press("Save")
    assert "Request" not in saved
    assert all(
        line in saved for line in ("50 ft rope", "cows 12", "Arrows 12/20", "Dazed -2 (Brawn, Resolve, 3 rounds)")
    )
    await editing(p1)
    assert "Arrows 12 (was 12/20)" in await change(p1, "Counters", "Arrows", answers=(None, "None"))


async def test_the_editor_shows_the_dice_of_typed_entries(table):
    _, p1, _ = await table.start("pendragon")
    await editing(p1)
    seen = await p1.fill(await p1.pick("Type entries"), "SIZ 2d6+6", dice=[5, 6])
    assert "Rolled 2d6+6 for SIZ" in seen
    assert "SIZ 17 (was 13)" in seen


async def test_each_copy_of_a_template_rolls_its_own_dice(table):
    gm, _, _ = await table.start("pendragon")
    assert "Rolled 2d6+6 for SIZ" in await gm("/character create name:Troll npc:True entries:SIZ 2d6+6", dice=[1, 1])
    assert "dice of its own" in await gm("/character create name:Kin template:Troll count:2", dice=[2, 3, 6, 6])
    for name, size in (("Troll", 8), ("Kin 1", 11), ("Kin 2", 18)):
        assert f"SIZ {size}" in await table.sheet(name)


async def test_a_template_may_come_from_the_bestiary(table):
    gm, p1, _ = await table.start("forge")
    assert "Fights with" in await gm("/character create name:Fang template:Wolf")
    await p1("/character create name:Pet template:Wolf", refused="Only a GM")


async def test_a_sheet_kept_in_a_session_waits_for_grant_and_its_post_follows_the_editor(table):
    gm, p1, _ = await table.start("forge")
    await gm("/session start")
    await p1("/character roll name:Una")
    kept = await p1.press("Keep")
    assert (kept.buttons, kept.pinged) == (["Grant", "Edit"], [gm.id])
    await p1.press("Edit")
    await change(p1, "Defence and Health", answers=["3"])
    assert "Request" not in await p1.press("Save")
    assert "in play" in await gm.press("Grant")
    assert "Defence 3" in await table.sheet("Una")


async def test_a_campaign_with_unsaved_edits_imports_without_them(table):
    gm, _, _ = await table.start("forge")
    await editing(gm)
    await change(gm, "Notes", answers=["Unsaved"])
    (file,) = (await (await gm("/campaign export")).files()).items()
    gm = gm.at(table.new_channel())
    await gm("/campaign import name:Copy", file=file)
    assert "Unsaved" not in await editing(gm)


@pytest.mark.parametrize(
    ("game", "resource"), [("pendragon", "Hit points"), ("pendragon", "Magic points"), ("onyx", "Health")]
)
async def test_spending_is_free_in_play_however_it_is_asked_for(table, game, resource):
    gm, p1, _ = await table.start(game)
    await gm("/session start")
    assert (await p1(f"/character set entries:{resource} -2, gear Rope")).title == "Ida"
    await editing(p1)
    await change(p1, "Spend or regain", resource, answers=["-2"])
    assert "Changed by Player 1" in await p1.press("Save")
    assert (await p1(f"/character set entries:{resource} +1")).title == "Request for Ida"


@pytest.mark.parametrize("entries", ["HP -1, Sword +1", "HP -1, Age -1", "Sword -1", "CON -1", "HP -1, armour 9"])
async def test_spending_carries_no_other_change_past_the_gm(table, entries):
    gm, p1, _ = await table.start("pendragon")
    await gm("/session start")
    assert (await p1(f"/character set entries:{entries}")).title == "Request for Ida"


async def test_a_draft_is_in_no_campaign_export_and_goes_with_its_character(table):
    gm, p1, _ = await table.start("essence")
    await editing(p1)
    await change(p1, "Description", answers=["Unsaid"])
    assert b"Unsaid" not in b"".join((await (await gm("/campaign export")).files()).values())
    await gm("/character delete character:Ida")
    await gm.press("Delete")
    await gm("/undo")
    assert "Unsaid" not in await editing(p1)


async def test_rolling_another_character_keeps_the_one_that_is_being_built(table):
    _, p1, _ = await table.start("essence")
    await named(p1, "Una")
    await p1.press("Build one")
    await change(p1, "Description", answers=["Written with care"])
    _, keep = p1.find("Keep")
    await p1("/character roll name:Vic")
    await p1.press("Keep")
    await p1.replay(keep)
    assert "Written with care" in await p1("/sheet character:Una")


async def typed(person, entries, refused=None):
    return await change(person, "Type entries", answers=[entries], refused=refused)


@pytest.mark.parametrize(
    ("game", "entries", "skill"),
    [
        ("pegasus", "Climbing 2, Forgery 1", "Climbing"),
        ("onyx", "Survival, Strength d10", "Survival"),
        ("forge", "Athletics 2, Strength 3", "Athletics"),
        ("pendragon", "spell Heal, Sword 12", "Heal"),
    ],
)
async def test_a_new_sheet_leaves_out_only_what_the_campaign_has_dropped(table, game, entries, skill):
    gm, p1 = table.gm, table.p1
    await gm(f"/campaign create name:Court system:{game}")
    await named(p1, "Una")
    await p1.press("Build one")
    await typed(p1, f"{entries}, note Written with care")
    await gm(f"/campaign undefine name:{skill}")
    shown = await p1.press("Keep", refused="no longer fits")
    assert skill in shown.text.partition("Left out")[2]
    kept = await p1.press("Keep")
    assert "Written with care" in kept and skill not in kept
    assert entries.partition(", ")[2] in kept


async def test_what_clashes_is_named_and_the_rest_is_saved(table):
    gm, p1, _ = await table.start("essence")
    await editing(p1)
    await typed(p1, "flaw Shy, note Mine")
    await gm("/character set character:Ida entries:flaw Greed")
    assert "Flaws, Shy" in await p1.press("Save", refused="no longer fits")
    await p1.press("Save")
    sheet = await table.sheet("Ida")
    assert "Mine" in sheet and "Greed" in sheet and "Shy" not in sheet


@pytest.mark.parametrize("damage", [3, 5])
async def test_unsaved_harm_adds_to_a_wound_that_is_taken_meanwhile(table, damage):
    gm, p1, _ = await table.start("pendragon")
    await gm("/session start")
    await editing(p1)
    await typed(p1, "HP -3, MP -2, note Mine")
    await gm(f"/pendragon damage amount:{damage} ignore_armour:True character:Ida")
    await gm("/character adjust entry:Magic points amount:-5 character:Ida")
    assert "Left out" not in await editing(p1)
    assert "Request" not in await p1.press("Save")
    sheet = await table.sheet("Ida")
    assert f"Hit points {23 - damage}/26" in sheet and "Magic points 5/12" in sheet and "Mine" in sheet


async def test_a_request_from_the_editor_keeps_a_wound_that_is_taken_before_grant(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/pendragon damage amount:4 ignore_armour:True character:Ida")
    await gm("/session start")
    await editing(p1)
    await typed(p1, "HP +3")
    await p1.press("Save")
    await gm("/pendragon damage amount:6 ignore_armour:True character:Ida")
    await gm.press("Grant")
    assert "Hit points 19/26" in await table.sheet("Ida")


async def test_an_unsaved_effect_replaces_one_of_its_name(table):
    gm, p1, _ = await table.start("forge")
    await editing(p1)
    await change(p1, "Effects", answers=("Dazed", "-2"))
    await gm("/character effect name:Dazed modifier:-1 character:Ida")
    assert "Dazed -2 (was -1)" in await editing(p1)


async def test_the_editor_leaves_winters_record_alone_and_says_so(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/pendragon skip years:2")
    await gm("/pendragon check ability:Sword character:Ida")
    await gm("/pendragon winter")
    await editing(p1)
    await typed(p1, "Saved trainings 9", refused="/character set")
    assert "Saved trainings" not in (await p1.pick("Remove an entry")).text.partition("Edit")[2].splitlines()
    await typed(p1, "Sword 18")
    await p1.press("Save")
    await gm.press("Grant")
    assert "against 14" in await p1.press("Experience", dice=[15])


async def test_unsaved_changes_are_discarded_after_the_character_has_gone_to_another(table):
    gm, p1, _ = await table.start("freeform")
    await editing(p1)
    await typed(p1, "note Mine")
    await gm("/character give character:Ida user:p2")
    assert "Nothing was changed" in await p1.press("Discard")
    await gm("/character give character:Ida user:p1")
    assert "Mine" not in await editing(p1)


async def test_a_new_sheet_whose_name_is_taken_opens_again_and_is_renamed(table):
    _, p1, p2 = await table.start("freeform")
    await named(p1, "Una")
    await p1.press("Build one")
    await typed(p1, "Str 2")
    await p2("/character create name:Una entries:Str 1")
    await p1.press("Keep", refused="Choose another name")
    assert "Str 2" in await p1("/character roll name:Una")
    await p1.fill(await p1.press("Rename"), "Vic")
    await p1.press("Keep")
    assert "Str 2" in await table.sheet("Vic")


async def test_no_edited_sheet_makes_room_for_a_new_one_unasked(table):
    _, p1, _ = await table.start("forge")
    for name in ("Unedited", "Al", "Bea", "Cy", "Di", "Ed"):
        await p1(f"/character roll name:{name}")
        if name != "Unedited":
            await p1.press("Edit")
            await typed(p1, f"note About {name}")
    await p1("/character roll name:Flo", refused="Al, Bea, Cy, Di and Ed")
    assert "About Al" in await p1("/character roll name:Al", dice=[])
    await p1.press("Discard")
    assert "Roll again" in (await p1("/character roll name:Flo")).buttons


async def test_the_editors_buttons_keep_their_places_and_never_replace_another_choice(table):
    gm, p1, _ = await table.start("forge")
    for way in ("Roll one", "Build one"):
        await named(p1, "Una")
        ways, _ = p1.find(way)
        assert (await p1.press(way)).buttons[:2] == ["Keep", "Discard"]
        assert p1.find(way)[0].id == ways.id
    assert (await editing(p1)).buttons == (await typed(p1, "Athletics 3")).buttons == ["Save", "Discard", "Portrait"]
    _, stale = p1.find("Save")
    await gm("/character set character:Ida entries:Athletics 5")
    for _ in range(2):
        assert "Nothing was saved" in await p1.replay(stale)
    assert "Athletics 5" in await table.sheet("Ida")


@pytest.mark.parametrize("game", ["onyx", "forge"])
async def test_unsaved_harm_adds_to_health_that_is_lost_meanwhile(table, game):
    gm, p1, _ = await table.start(game)
    await gm("/character set entries:Health 12 character:Ida")
    await editing(p1)
    await typed(p1, "Health -3")
    await gm("/character adjust entry:Health amount:-5 character:Ida")
    assert "Health 4/12 (was 7/12)" in await editing(p1)


@pytest.mark.parametrize(("rounds", "lasts"), [(None, "until the fight ends"), ("3", "3 rounds, until the fight ends")])
async def test_an_edited_effect_still_ends_with_the_fight(table, rounds, lasts):
    gm, _, _ = await table.start("pendragon")
    await gm("/character set entries:effect Inspired +5 (Sword, until the fight ends) character:Ida")
    await editing(gm)
    await change(gm, "Effects", "Inspired", answers=("+4", None, rounds))
    await gm.press("Save")
    assert f"Inspired +4 (Sword, {lasts})" in await table.sheet("Ida")
