"""Boards against the stand-in: which edits are left out, and what happens while one waits for a rate limit."""

import asyncio
from contextlib import asynccontextmanager

from bot.services.models.replies import Card, Reply
from bot.services.router import ROUTER
from tests.standin.payloads import components, text_of
from tests.standin.server import MESSAGE, PATIENCE, UPDATE, Interaction

QUICKLY = 1.5
"""Seconds, and less than the bot waits before it defers."""


def only_a_result():
    return Reply(Card("Result"))


def shown(channel):
    return [text_of(each).removeprefix("Sign\n") for each in channel.titled("Sign")]


@asynccontextmanager
async def while_an_edit_waits(gm, channel, sign):
    """Posts the sign, and holds up its edit to "second". The block sends interactions with what this yields."""
    await gm("turn end")
    sign.text = "second"
    sign.reply = only_a_result
    state = gm.bot.interactions

    async def send(interaction):
        await gm.discord.send(interaction)
        async with asyncio.timeout(QUICKLY):
            while interaction.response is None:  # noqa: ASYNC110 - the stand-in has no event for a deferral
                await asyncio.sleep(0.002)
        return interaction

    with channel.slow_edits():
        await send(Interaction(gm.table, "turn end"))
        await asyncio.wait_for(channel.edit_waits.wait(), PATIENCE)
        yield send
    await asyncio.wait_for(asyncio.gather(*state.busy), PATIENCE)


async def test_a_change_that_leaves_a_board_as_it_looks_does_not_edit_it(gm, channel, sign):
    await gm("turn end")
    sign.reply = only_a_result
    await gm("turn end")
    pressed = await gm.press(channel.titled("Sign")[0], "Move")
    assert (channel.edits, pressed.response["type"]) == ([], MESSAGE)

    for text in ("second", "second", "first"):
        sign.text = text
        await gm("turn end")
        assert shown(channel) == [text]
    assert len(channel.edits) == 2


async def test_after_an_edit_that_failed_the_board_is_edited_whatever_it_showed_before(gm, channel, sign):
    await gm("turn end")
    sign.options = {"repost": False}
    sign.reply = only_a_result
    sign.text = "second"
    channel.permissions.embed_links = False
    await gm("turn end")
    channel.permissions.embed_links = True
    sign.text = "first"
    edits = len(channel.edits)
    await gm("turn end")
    assert (shown(channel), len(channel.edits)) == (["first"], edits + 1)


async def test_a_press_is_answered_with_its_result_and_its_board_is_edited_afterwards(gm, channel, sign):
    await gm("turn end")
    sign.text = "second"
    sign.reply = only_a_result
    pressed = await gm.press(channel.titled("Sign")[0], "Move")
    assert (pressed.response["type"], pressed.answers[0].text, shown(channel)) == (MESSAGE, "Result", ["second"])


async def test_a_pick_from_a_public_menu_is_answered_with_its_result_and_the_menu_is_reset_afterwards(gm, channel):
    sheet = channel.messages[(await gm("sheet")).original_id]
    offered = [each["custom_id"] for each in components(sheet)]
    picked = await gm.press(sheet, "Brawn")
    assert (picked.response["type"], channel.edits) == (MESSAGE, [sheet["id"]])
    assert [each["custom_id"] for each in components(sheet)] == offered


async def test_a_result_does_not_wait_for_another_edit_of_its_board(gm, channel, sign):
    async with while_an_edit_waits(gm, channel, sign) as send:
        sign.text = "third"
        for _ in range(3):
            pressed = await send(Interaction.press(gm.table, channel.titled("Sign")[0], "Move"))
            assert (pressed.response["type"], pressed.answers[0].text) == (MESSAGE, "Result")
        assert shown(channel) == ["first"]
    assert (shown(channel), len(channel.edits)) == (["third"], 2)


async def test_a_press_whose_reply_is_its_board_shows_it_at_once_and_again_after_the_older_edit(gm, channel, sign):
    async with while_an_edit_waits(gm, channel, sign) as send:
        sign.text = "third"
        sign.options = {"replaces": True}
        sign.reply = sign.drawn
        pressed = await send(Interaction.press(gm.table, channel.titled("Sign")[0], "Move"))
        assert (pressed.response["type"], shown(channel)) == (UPDATE, ["third"])
    assert shown(channel) == ["third"]


async def test_new_copies_do_not_wait_and_only_the_last_stays_and_is_current(gm, channel, sign):
    async with while_an_edit_waits(gm, channel, sign) as send:
        sign.reply = sign.drawn
        for text in ("third", "fourth"):
            sign.text = text
            posted = await send(Interaction(gm.table, "turn end"))
        assert shown(channel) == ["first", "third", "fourth"]
        sign.text = "fifth"
        sign.reply = only_a_result
        await send(Interaction(gm.table, "turn end"))
    assert shown(channel) == ["fifth"]
    assert channel.titled("Sign")[0]["id"] == posted.original_id


async def test_what_follows_a_boards_successor_does_not_wait(gm, channel, sign):
    async with while_an_edit_waits(gm, channel, sign) as send:
        sign.reply = lambda: Reply(Card("Over"), succeeds="sign", then=[only_a_result()])
        ended = await send(Interaction(gm.table, "turn end"))
        async with asyncio.timeout(QUICKLY):
            while len(ended.answers) < 2:  # noqa: ASYNC110 - the stand-in has no event for a follow-up
                await asyncio.sleep(0.002)
    assert shown(channel) == []


async def test_a_reply_that_was_overtaken_does_not_stay_last(gm, channel, sign, monkeypatch):
    await gm("turn end")
    dispatch = ROUTER.dispatch

    async def overtaken(*arguments):
        older = await dispatch(*arguments)
        sign.text = "third"
        sign.reply = only_a_result
        await gm("turn end")
        return older

    monkeypatch.setattr(ROUTER, "dispatch", overtaken)
    sign.text = "second"
    sign.options = {"replaces": True}
    await gm.handled(gm.discord.send(Interaction.press(gm.table, channel.titled("Sign")[0], "Move")), 2)
    assert shown(channel) == ["third"]


async def test_a_press_that_moves_a_board_commits_once(gm, channel, monkeypatch):
    await gm("turn start", names="Wren, Troll")
    database = gm.bot.interactions.runtime.database
    commit = database.commit
    commits = []

    async def counted(writes):
        commits.append(writes)
        await commit(writes)

    monkeypatch.setattr(database, "commit", counted)
    await gm.press(channel.titled("Turn order")[0], "Next")
    assert (len(commits), len(channel.titled("Wren"))) == (1, 1)
