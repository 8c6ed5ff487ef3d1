"""Editing and deleting a post, narrating, the menu of `/roll`, and the commands under Apps."""

import pytest

from tests.support.table import SHEETS, Seen


@pytest.fixture
async def people(table):
    return await table.start("pendragon")


async def under_apps(person, name, target):
    return Seen(await person.actor.context_menu(person.channel, name, target))


def last_post(person):
    return person.channel.history(viewer=person.actor)[-1]


async def test_a_roll_is_said_once_in_the_post_and_once_in_the_history(people):
    _, p1, _ = people
    seen = await p1("/say text:I creep **Success** [[Stealth]]", dice=[4])
    assert seen.messages[0].embeds[0].description == "I creep **Success** `🎲 Stealth: Success`"
    seen = await p1("/say text:I slip [[Stealth]]", dice=[19])
    assert seen.text.count("Failure") == (await p1("/history")).text.count("Failure") == 1


async def test_an_edit_changes_the_words_everywhere_and_never_the_dice(table, people):
    gm, p1, p2 = people
    await p1("/say text:A tpyo [[Stealth]]", dice=[19])
    await under_apps(p2, "Add to chronicle", last_post(p2))
    await table.restart()
    await p2.press("Edit", refused="Only its author or a GM")
    await p1.fill(await p1.press("Edit"), "A typo [[Sword]]", refused="changes no dice")
    opened = await gm.press("Edit")
    await p1.fill(await p1.press("Edit"), "[[Stealth]] A *typo*")
    await gm.fill(opened, "Mine [[Stealth]]", refused="was changed while")
    assert "🎲 Stealth: Failure A typo" in p2.sees and "Ida: 🎲 Stealth: Failure A typo" in await p2("/chronicle show")
    (export,) = (await (await gm("/campaign export")).files()).values()
    assert b"tpyo" not in export and "tpyo" not in p2.sees


async def test_deleting_takes_the_words_and_leaves_the_dice(people):
    gm, p1, p2 = people
    await p1("/say text:Rude [[Stealth]]", dice=[19])
    await gm.press("Delete")
    await gm.press("Delete")
    assert "Deleted by GM\nIda\n🎲 Stealth: Failure" in p2.sees
    await p1("/say text:Ruder")
    await under_apps(p1, "Add to chronicle", last_post(p1))
    await p1.press("Delete")
    await p1.press("Delete")
    await p2("/history character:Ida")
    await p2("/chronicle show")
    assert "Rude" not in p2.sees


async def test_undo_deletes_a_post_with_no_roll_and_redo_posts_it_again(people):
    _, p1, p2 = people
    await p1("/say text:Second thoughts")
    await p1("/undo")
    await p2("/history character:Ida")
    assert "Second thoughts" not in p2.sees
    await p1.press("Redo")
    assert "Second thoughts" in p2.sees


async def test_a_gm_narrates_and_a_player_with_no_character_cannot(table, people):
    gm, _, _ = people
    seen = await gm("/say text:Night falls, and [[d4]] wolves howl.", dice=[3])
    assert "The narrator\nNight falls, and 🎲 3 wolves howl." in seen
    assert "Dawn" in await gm.fill(await gm("/say"), "Dawn")
    await table.stranger()("/say text:Boo", refused="no character")


async def test_a_members_message_keeps_its_styles_in_the_chronicle_and_the_book(people):
    gm, p1, p2 = people
    message = await p2.actor.send(p2.channel, f"We *won*, <@{p1.id}>. ||Bo lied||")
    await under_apps(gm, "Add to chronicle", message)
    (book,) = (await (await p1("/campaign book")).files()).values()
    assert b'We <i>won</i>, @Player 1. <span class="spoiler" tabindex="0">Bo lied</span>' in book
    await p2("/privacy delete")
    await p2.press("Delete")
    assert "won" not in await p1("/chronicle show")


async def test_a_roll_can_be_added_to_the_chronicle(people):
    _, p1, _ = people
    await p1("/roll what:Sword", dice=[14])
    await under_apps(p1, "Add to chronicle", last_post(p1))
    assert "Ida rolls Sword: 🌟 Critical." in await p1("/chronicle show")


async def test_sheet_on_a_member_shows_their_character_privately(people):
    gm, p1, p2 = people
    seen = await under_apps(p1, "Sheet", p2.actor)
    assert seen.private and seen.title == "Bo"
    assert (await under_apps(p1, "Sheet", gm.actor)).refused


@pytest.mark.parametrize("game", SHEETS)
async def test_roll_and_one_tap_rolls_and_the_latest_comes_first(table, game):
    _, p1, _ = await table.start(game)
    panel = await p1("/roll")
    assert panel.private and len(panel.messages) == 1 and "Next page" not in panel.buttons
    assert not (await p1.press(panel.buttons[2])).private
    await table.restart()
    assert (await p1("/roll")).buttons[0] == panel.buttons[2]
    await p1("/roll modifier:2", refused="needs what:")


async def test_the_menu_has_unlisted_skills_and_works_with_no_campaign(people):
    _, p1, p2 = people
    await p1("/roll")
    assert (await p1.choose("Swimming", dice=[20])).title == "Fumble"
    await p2("/roll character:Spy", refused="Only a GM")
    assert "d20" in (await p1.at(None)("/roll")).buttons


async def test_help_starts_a_campaign_and_keeps_the_rules_behind_a_button(table):
    gm = table.gm
    await gm("/help")
    assert "now play Onyx Sky" in await gm.fill(await gm.press("New campaign"), "Dunes", "Onyx Sky")
    assert "rules in short" not in await gm("/help")
    assert "rules in short" in await gm.press("The rules")
    assert (await gm.press("Back")).title == "Dunes"


async def test_a_post_cannot_be_empty_or_pass_a_number_off_as_a_roll(table):
    _, p1, _ = await table.start("essence")
    for text in ("** **", "||  ||"):
        await p1(f"/say text:{text}", refused="The text is empty")
    assert "20, with no dice" in await p1("/say text:I roll [[20]]")


async def test_a_gm_with_a_character_can_narrate_and_the_history_marks_it(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/character create name:Pet entries:Str 1")
    await p1("/say text:Gold for all character:narrator", refused="no character called")
    assert "The narrator" in await gm("/say text:It rains. character:narrator")
    await gm("/character delete character:Pet")
    await gm.press("Delete")
    assert "narration" in await gm("/history")


async def test_a_post_with_a_roll_says_that_its_author_has_edited_it(table):
    _, p1, p2 = await table.start("essence")
    await p1("/say text:I trip [[d20]]", dice=[19])
    await p1.fill(await p1.press("Edit"), "I hit [[d20]]")
    assert "Edited by" in p2.sees
