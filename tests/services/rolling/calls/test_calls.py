from types import SimpleNamespace

import discord
import pytest

from tests.support.table import SHEETS


async def test_each_player_answers_once_and_one_post_gathers_the_results(table):
    gm, p1, p2 = await table.start("essence")
    await p1("/character create name:Spare entries:Brawn d4")
    await p1("/character use name:Ida")
    called = await gm("/call what:kn difficulty:17")
    assert called.title == "Knowledge, difficulty 17" and set(called.pinged) == {p1.id, p2.id}
    assert (await p1("/pending")).buttons == ["Roll"]
    await table.env.advance_time(3 * 24 * 3600)
    await table.restart()
    await p1.press("Roll", dice=[18])
    assert "Essence 1" in await p1("/sheet entry:Essence")
    await p1("/character use name:Spare")
    await p1.press("Roll", refused="already")
    await gm.press("Roll", refused="no character")
    assert "Ida: Success\nWaiting for\nBo" in gm.sees
    await p2.press("Roll", dice=[4])
    assert "Bo: Failure\nIda: Success" in gm.sees and gm.sees.count("The GM calls") == 1
    assert "Nothing" in await p2("/pending")


async def test_a_call_for_some_and_its_closing(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/call what:Brawn who:Spy", refused="player characters")
    await gm("/call what:Brwan", refused="Did you mean Brawn")
    await gm("/call what:Brawn complexity:2", refused="no complexity")
    assert (await gm(f"/call what:2d6 difficulty:7 who:<@{p2.id}>")).pinged == [p2.id]
    await p1.press("Roll", refused="other characters")
    assert (await p2.press("Roll", dice=[3, 4])).title == "Success"
    await gm("/call what:Brawn who:ida, Bo")
    _, roll = p1.find("Roll")
    await p1.press("Close", refused="Only a GM")
    await gm.press("Close")
    await p1.replay(roll, refused="closed")


async def test_a_blind_call_shows_who_has_rolled_and_results_only_as_they_are_revealed(table):
    gm, p1, _ = await table.start("essence")
    await gm("/call what:Knowledge difficulty:20 visibility:blind")
    await p1.press("Roll", dice=[20])
    assert "Ida: rolled in secret" in p1.sees and "Success" not in p1.sees
    await gm.press("Reveal")
    assert "Ida: Success" in p1.sees and "Essence 3" in await p1("/sheet")


async def test_a_post_that_is_gone_is_posted_anew(table):
    gm, p1, _ = await table.start("essence")
    called = await gm("/call what:Brawn")
    await p1("/pending")
    await table.bot.get_channel(table.channel.id).get_partial_message(called.messages[0].id).delete()
    await table.env.settle()
    await p1.press("Roll", dice=[5])
    assert "Ida: 5\nWaiting for\nBo" in gm.sees


async def test_a_called_roll_that_changes_a_sheet_is_posted_in_the_channel(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/call what:Knowledge difficulty:17")
    assert (await p2.press("Roll", dice=[4])).private
    earned = await p1.press("Roll", dice=[18])
    assert not earned.private and "Essence 1" in earned


async def test_results_are_gathered_in_a_channel_where_the_bot_may_only_answer(table, monkeypatch):
    async def forbidden(*_arguments, **_options):
        raise discord.Forbidden(SimpleNamespace(status=403, reason="Forbidden"), "Missing Access")

    gm, p1, _ = await table.start("essence")
    monkeypatch.setattr(discord.PartialMessage, "edit", forbidden)
    monkeypatch.setattr(discord.PartialMessageable, "send", forbidden)
    await gm("/call what:Brawn")
    await p1.press("Roll", dice=[5])
    assert "Ida: 5\nWaiting for\nBo" in gm.sees


async def test_a_finished_call_pings_the_gm_who_made_it_once(table):
    gm, p1, p2 = await table.start("essence")
    second = table.stranger()
    await gm("/campaign gm", user=second.actor)
    called = await second("/call what:Brawn note:The *gate* @everyone")
    assert "The *gate* @everyone" in called and set(called.pinged) == {p1.id, p2.id}
    _, answer = p1.find("Roll")
    assert (await p1.press("Roll", dice=[5])).pinged == []
    last = await p2.press("Roll", dice=[7])
    assert last.pinged == [second.id] and not last.messages[-1].flags.ephemeral
    assert "Everyone has rolled\nBrawn\nBo: 7\nIda: 5" in last and f"/{called.messages[0].id}" in last
    newcomer = table.stranger()
    assert "Close" not in gm.sees
    assert (await newcomer("/character create name:Cy entries:Brawn d4")).pinged == []
    await newcomer.replay(answer, refused="This call is over")


async def test_a_call_whose_gm_has_stepped_down_pings_the_gms_of_today(table):
    gm, p1, _ = await table.start("essence")
    second = table.stranger()
    await gm("/campaign gm", user=second.actor)
    await second("/call what:Brawn who:Ida")
    await gm("/campaign gm remove:True", user=second.actor)
    assert (await p1.press("Roll", dice=[5])).pinged == [gm.id]


async def test_a_called_opponent_rolls_what_the_gm_named_and_keeps_its_values(table):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/character hide character:Spy")
    await gm("/call what:Stealth opponent:Sp", refused="only the exact name")
    await gm("/call what:Stealth against:Poison", refused="needs opponent")
    await gm("/call what:2d6 opponent:Spy", refused="Plain dice have no opponent")
    await gm("/call what:Stealth opponent:Spy against:Nonsense", refused="Nonsense")
    await gm("/call what:Stealth opponent:Ida who:Ida", refused="both sides")
    assert "Spy" not in await p1("/character list")

    assert (await gm("/call what:Stealth opponent:Spy against:Poison")).title == "Stealth against Spy's Poison"
    rolled = await p1.press("Roll", dice=[2, 4])
    assert rolled.title == "Spy wins" and "19" not in rolled
    assert "Poison 19" in await gm.press("View")
    _, answer = p2.find("Roll")
    assert "Nobody is left to roll" in await gm("/character hide character:Spy")
    assert "Waiting for" not in p2.sees and "Close" not in p2.sees
    await p2.replay(answer, refused="This call is over")


async def test_a_blind_call_keeps_its_opponent_hidden(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character create name:Mole template:Spy")
    await gm("/call what:Stealth opponent:Mole against:Awareness visibility:blind who:Ida")
    assert "Awareness" not in await p1("/pending")
    assert (await p1.press("Roll", dice=[2, 4])).pinged == [gm.id]
    await p1("/character list")
    assert "Mole" not in p1.sees
    assert "Mole wins" in await gm.press("View")


async def test_a_player_character_as_the_opponent_is_not_waited_for(table):
    gm, p1, p2 = await table.start("essence")
    called = await gm("/call what:Brawn opponent:Bo")
    assert called.pinged == [p1.id] and "Cannot roll" not in called
    await p2.press("Roll", refused="is the opponent")


async def test_a_nudge_pings_only_the_late_and_at_most_once_an_hour(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/call what:Brawn")
    await p1.press("Roll", dice=[5])
    await p2.press("Nudge", refused="no other player")
    assert (await p1.press("Nudge")).pinged == [p2.id]
    await gm.press("Nudge", refused="within the last hour")
    await table.env.advance_time(3601)
    assert (await gm.press("Nudge")).buttons == ["Roll"]
    assert (await p2.press("Roll", dice=[7])).pinged == [gm.id]
    assert "Nudge" not in gm.sees


async def test_the_gm_rolls_for_the_late_as_they_would_have(table):
    gm, p1, p2 = await table.start("essence")
    await p1("/character create name:Spare entries:Knowledge d4")
    await p1("/character use name:Ida")
    await gm("/call what:Knowledge difficulty:17")
    _, button = gm.find("GM rolls the rest")
    _, answer = p1.find("Roll")
    assert (await gm.press("GM rolls the rest", dice=[4, 18])).pinged == []
    assert "Bo (by a GM): Failure\nIda (by a GM): Success" in p2.sees
    assert "Essence 1" in await p1("/sheet entry:Essence") and "Ida rolls Knowledge" in await p1("/history")
    await p1("/character use name:Spare")
    await p1.replay(answer, refused="A GM has rolled this for you")
    await gm.replay(button, refused="has rolled")


async def test_each_hidden_roll_that_the_gm_makes_for_the_late_is_viewed_and_revealed_alone(table):
    gm, p1, _ = await table.start("essence")
    await gm("/call what:Brawn visibility:blind")
    rolled = await gm.press("GM rolls the rest", dice=[19, 3])
    assert rolled.private and "Rolled for 2 characters" in rolled and rolled.text.count("Blind roll") == 1
    viewed = await gm.press("View")
    assert viewed.private and "Bo: 19" in viewed and "Ida: 3" in viewed
    await gm.pick("Ida")
    assert "Bo (by a GM): rolled in secret\nIda (by a GM): 3" in p1.sees


async def test_a_call_keeps_its_opponent_and_note_through_an_export(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/call what:Stealth opponent:Spy against:Poison note:Past the gate")
    [file] = (await (await gm("/campaign export")).files()).items()
    channel = table.new_channel()
    await gm.at(channel)("/campaign import name:Copy", file=file)
    assert "Past the gate" in await p1.at(channel)("/pending")
    assert (await p1.at(channel).press("Roll", dice=[2, 4])).title == "Spy wins"


@pytest.mark.parametrize(
    "line",
    ["/character retire character:Bo", "/pendragon damage amount:60 character:Bo", "/character delete character:Bo"],
)
async def test_a_call_that_loses_its_last_character_pings_its_gm_once(table, line):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/call what:DEX")
    await p1.press("Roll", dice=[20])
    lost = await (gm if "damage" in line else p2)(line)
    lost = await p2.press("Delete") if "delete" in line else lost
    assert lost.pinged.count(gm.id) == 1 and "Nobody is left to roll" in lost
    assert "Waiting for\nBo" not in gm.sees
    await gm("/undo")
    assert "Bo" in await p1("/party") and gm.id not in (await p1("/character retire character:Ida")).pinged


async def test_a_call_that_still_waits_for_someone_pings_nobody_when_another_retires(table):
    gm, _, p2 = await table.start("essence")
    await gm("/call what:Brawn")
    assert not (await p2("/character retire character:Bo")).pinged


@pytest.mark.parametrize("visibility", ["private", "blind"])
async def test_a_player_views_what_a_gm_rolled_for_them_only_on_a_private_call(table, visibility):
    gm, p1, p2 = await table.start("essence")
    await gm(f"/call what:d1000 who:Ida visibility:{visibility}")
    await gm.press("GM rolls the rest", dice=[777])
    await p2.press("View", refused="is for a GM")
    viewed = await p1.press("View", refused=None if visibility == "private" else "is for a GM")
    assert ("777" in viewed) == (visibility == "private")


@pytest.mark.parametrize("game", SHEETS)
async def test_dice_and_a_name_with_a_bonus_can_be_called_in_every_game(table, game):
    gm, p1, p2 = await table.start(game)
    await gm("/call what:2d6")
    assert (await p1.press("Roll", dice=[3, 4])).title == "7"
    own = (await p1("/sheet")).options[0]
    assert "modifier 1" in await gm(f"/call what:{own} + 1")
    await p1.press("Roll")
    await p2.press("Roll")


@pytest.mark.parametrize("who", ["party", "Ida, Bo", "ida + b", "Bo; Ida"])
async def test_who_is_read_as_every_list_of_names_is(table, who):
    gm, p1, p2 = await table.start("essence")
    assert set((await gm(f"/call what:Brawn who:{who}")).pinged) == {p1.id, p2.id}
