"""Keeps one current copy of each board in Discord.

The bot's token edits a message only with View Channel and Embed Links, and never in an archived thread. An
interaction's token needs no permission, but lasts 15 minutes. A board that neither can edit is posted anew.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any

import discord

from bot.services.core import boards
from bot.services.router import ROUTER
from bot.services.runtime.board_locations import Location
from bot.services.runtime.caller import Caller
from bot.ui.board_locks import BoardKey
from bot.ui.rendering import controls, messages
from bot.ui.rendering.messages import Message
from bot.ui.sender import REQUEST_ERRORS, Sender, SentMessage, retrying
from bot.ui.state import state_of

log = logging.getLogger(__name__)

_PROBLEMS = {
    "view": "The bot lacks **View Channel** in <#{}>. Add it to that channel, or give its role the permission.",
    "embed": "The bot lacks **Embed Links** in <#{}>. Give its role the permission there.",
    "thread": "<#{}> is archived or locked. Reopen it, or play on in another channel.",
}
_PROBLEM_OF_CODE = {50001: "view", 50083: "thread", 160005: "thread"}
_GONE = (10003, 10008)
"""Discord's codes for an unknown channel and an unknown message."""
_CONSEQUENCE = "Until then, the bot cannot always edit posts such as the turn order there, and may post them anew."


@contextmanager
def _logging_errors() -> Iterator[None]:
    """The command has had its answer by now, so a failure to update a board is only logged."""
    try:
        yield
    except Exception:
        log.exception("A board could not be kept current.")


class BoardPosts:
    """The boards that one interaction sends or outdates.

    A board's last edit is made under its lock. Whoever holds that may be waiting for Discord's rate limit, so an
    interaction takes a lock before its reply only if it is free, and leaves everything else to `finish`. A version that
    may be older than one that another interaction has sent is drawn again there, so that it never stays last.
    """

    def __init__(self, interaction: discord.Interaction[Any], caller: Caller, sender: Sender) -> None:
        self._interaction = interaction
        self._caller = caller
        self._sender = sender
        self._state = state_of(interaction)
        self._locks = self._state.board_locks
        self._looks = self._state.board_looks
        self._began = self._locks.clock
        self._current: set[str] = set()
        """The boards that this interaction has brought up to date."""
        self._sent_unlocked: list[tuple[Message, SentMessage]] = []
        """New copies of boards whose lock was not free. They are not the live copies yet."""
        self._succeeded: list[str] = []
        """The finished boards whose place a reply has taken."""
        self._old_copies: list[Location] = []
        self._needs_edit: int | None = None
        """The pressed message, if it may not look as remembered: it shows a pick, or was edited without its lock."""
        self._menu_to_reset: discord.Message | None = None
        self._problems: set[tuple[int, str]] = set()
        """Channel ids, each with a key of `_PROBLEMS`."""

    async def send(self, message: Message, *, to_channel: bool = False) -> None:
        """Send a message. If it is a board, it becomes the one live copy."""
        send = self._sender.send_to_channel if to_channel else self._sender.send
        if not message.board:
            await send(message)
        elif self._locks.is_free(board := await self._key(message.board)):
            await self._send_board(board, message, partial(send, message))
        else:
            sent = await send(message)
            assert sent is not None
            self._sent_unlocked.append((message, sent))
        if message.succeeds:
            self._succeeded.append(message.succeeds)

    async def _send_board(
        self, board: BoardKey, message: Message, send: Callable[[], Awaitable[SentMessage | None]]
    ) -> None:
        """Send a board as a service drew it. The caller has seen that its lock is free."""
        may_be_old = self._locks.was_taken_since(board, self._began)
        async with self._locks.holding(board):
            await self._adopt(message, await send())
        if may_be_old and not message.final:
            self._draw_again(message.board)

    async def edit_pressed(self, pressed: discord.Message, **changes: Any) -> None:
        """Edit the message whose button or menu was used."""
        try:
            await self._sender.edit_pressed(**changes)
        finally:
            self._looks.forget(pressed.id)

    async def update_pressed(
        self, pressed: discord.Message, outgoing: list[Message], *, replaces: bool, used_menu: bool
    ) -> bool:
        """Update the pressed message if it is a board that needs it, now or in `finish`. Return whether it is one."""
        if used_menu:
            self._needs_edit = pressed.id
        here = Location(self._caller.channel_id, pressed.id)
        sending = [name for message in outgoing for name in (message.board, message.succeeds) if name]
        name = await self._board_at(here, [*sending, *self._caller.aftermath.stale_boards])
        if name is None:
            if "view" in self._lacking() and await boards.take_abandoned(self._caller, here):
                await self.edit_pressed(pressed, view=None)
                return True
            if replaces and outgoing[0].board and await boards.location(self._caller, outgoing[0].board):
                self._draw_again(outgoing[0].board)
            return False

        is_reply = replaces and outgoing[0].board == name
        if name in sending and not is_reply:
            # The board moves. Without View Channel, only this press can remove the old copy.
            if "view" not in self._lacking():
                return False
            await self.edit_pressed(pressed, view=None)
            self._keep_token(self._sender.original(pressed.id))
            return True

        board = await self._key(name)
        is_free = self._locks.is_free(board)
        if is_reply:
            await self._answer_with_board(pressed, board, outgoing[0])
            del outgoing[0]
        elif outgoing and not self._lacking() and not (is_free and outgoing[0].private):
            # A public reply is the result, so it goes first, and the bot's token edits the board afterwards.
            # Beside a private reply, the result is on the board.
            self._draw_again(name)
        elif is_free:
            async with self._locks.holding(board):
                return await self._refresh_pressed(pressed, name)
        else:
            # Without a permission, the edit needs this press's token, which has to answer with the board to reach it.
            self._draw_again(name)
            await self._sender.acknowledge()
            self._keep_token(self._sender.original(pressed.id))
        return True

    async def _board_at(self, location: Location, names: list[str]) -> str | None:
        for name in names:
            if await boards.location(self._caller, name) == location:
                return name
        return None

    async def _answer_with_board(self, pressed: discord.Message, board: BoardKey, message: Message) -> None:
        """Show the board at once. An edit that is under way may overwrite it, so `finish` then shows it again."""
        if self._locks.is_free(board):
            await self._send_board(board, message, partial(self._show_in_pressed, pressed, message))
        else:
            self._needs_edit = pressed.id
            self._draw_again(message.board)
            self._keep_token(await self._show_in_pressed(pressed, message))

    def put_off_menu_reset(self, pressed: discord.Message) -> bool:
        """Leave it to `finish` to reset a menu, so that the result can go first. Return whether that is possible.

        The bot's token cannot edit a private message, and a late edit could put old buttons back on a board.
        """
        if pressed.flags.ephemeral or self._caller.user_install or self._lacking() or self._looks.knows(pressed.id):
            return False
        self._menu_to_reset = pressed
        return True

    async def _refresh_pressed(self, pressed: discord.Message, name: str) -> bool:
        if (message := await self._draw(name)) is None:
            return False
        # Without a permission, even an edit that changes nothing is of use: it renews the token that can edit.
        if self._shows(pressed.id, message) and not (message.final or self._lacking()):
            self._current.add(name)
        else:
            await self._adopt(message, await self._show_in_pressed(pressed, message))
        return True

    async def _show_in_pressed(self, pressed: discord.Message, message: Message) -> SentMessage:
        await self.edit_pressed(pressed, **message.to_edit())
        return self._sender.original(pressed.id)

    async def finish(self) -> None:
        """Do what had to wait for the reply, update the outdated boards, and tell a GM what keeps the bot from it."""
        if pressed := self._menu_to_reset:
            with _logging_errors():
                await self._edit(Location(self._caller.channel_id, pressed.id), view=controls.view_of(pressed))
        stale_boards = self._caller.aftermath.stale_boards
        if not (stale_boards or self._current or self._sent_unlocked or self._succeeded):
            return
        for message, sent in self._sent_unlocked:
            async with self._waiting_for(message.board):
                await self._adopt_late(message, sent)
        for name in self._succeeded:
            async with self._waiting_for(name):
                await self._retire(name)
        await self._remove_old_copies()
        for name in dict.fromkeys(stale_boards):
            if name not in self._current:
                async with self._waiting_for(name):
                    await self._refresh(name)
        await self._remove_old_copies()
        with _logging_errors():
            await self._tell_gm_of_problems()

    async def _tell_gm_of_problems(self) -> None:
        problems = sorted(self._problems | {(self._caller.channel_id, each) for each in self._lacking()})
        if news := [each for each in problems if await boards.is_news_to_gm(self._caller, *each)]:
            lines = [_PROBLEMS[problem].format(channel_id) for channel_id, problem in news]
            await self._sender.send(Message(private=True, content="\n".join([*lines, _CONSEQUENCE])))

    async def _key(self, name: str) -> BoardKey:
        return await self._caller.campaign_id(), name

    @asynccontextmanager
    async def _waiting_for(self, name: str) -> AsyncIterator[None]:
        """Hold a board's lock, however long that takes. The reply has been sent, so an error is only logged."""
        async with self._locks.holding(await self._key(name)):
            with _logging_errors():
                yield

    def _draw_again(self, name: str) -> None:
        self._current.discard(name)
        self._caller.aftermath.stale_boards.append(name)

    def _shows(self, message_id: int, message: Message) -> bool:
        return message_id != self._needs_edit and self._looks.shows(message_id, message)

    async def _draw(self, name: str, *, first: bool = False) -> Message | None:
        if (reply := await ROUTER.draw(self._caller, name)) is None:
            return None
        if not first:
            # Whoever has to act was pinged by the first copy.
            reply.mention = ()
        return (await messages.render(reply, self._caller))[0]

    async def _refresh(self, name: str) -> None:
        location = await boards.location(self._caller, name)
        if (message := await self._draw(name, first=location is None)) is None:
            return
        is_shown = location is not None and await self._show(location, message)
        if not is_shown and message.repost:
            try:
                sent = await self._sender.send(message)
            except REQUEST_ERRORS:
                sent = await self._sender.send_to_channel(message)
            await self._adopt(message, sent)
        elif location:
            if not is_shown:
                await self._edit(location, view=message.to_edit()["view"])
            if message.final:
                await boards.forget(self._caller, name)

    async def _show(self, location: Location, message: Message) -> bool:
        """Edit a copy unless it looks like the message already. Return whether it does now."""
        if self._shows(location.message_id, message):
            return True
        if not await self._edit(location, **message.to_edit()):
            return False
        self._looks.remember(location.message_id, message)
        return True

    async def _adopt(self, message: Message, sent: SentMessage | None) -> None:
        """Make a message its board's live copy. `finish` removes the copy before it."""
        assert sent is not None
        new = Location(self._caller.channel_id, sent.id)
        self._current.add(message.board)
        self._looks.remember(sent.id, message)
        self._keep_token(sent)
        with _logging_errors():
            old = await boards.location(self._caller, message.board)
            if message.final:
                await boards.forget(self._caller, message.board)
            elif old != new:
                await boards.posted(self._caller, message.board, new)
            if old and old != new:
                self._old_copies.append(old)

    async def _adopt_late(self, message: Message, sent: SentMessage) -> None:
        """A board was posted without its lock, and may now have two copies. Keep the later one, and draw it again."""
        live = await boards.location(self._caller, message.board)
        if live and live.message_id > sent.id and not message.final:
            self._keep_token(sent)
            self._old_copies.append(Location(self._caller.channel_id, sent.id))
        else:
            await self._adopt(message, sent)
        if not message.final:
            self._draw_again(message.board)

    async def _retire(self, name: str) -> None:
        self._current.add(name)
        if old := await boards.location(self._caller, name):
            await boards.forget(self._caller, name)
            self._old_copies.append(old)

    async def _remove_old_copies(self) -> None:
        while self._old_copies:
            copy = self._old_copies.pop(0)
            self._looks.forget(copy.message_id)
            with _logging_errors():
                if not (await self._delete(copy) or await self._edit(copy, view=None)):
                    await boards.abandon(self._caller, copy)

    def _keep_token(self, sent: SentMessage) -> None:
        if self._problems or self._lacking():
            self._state.editable[sent.id] = sent

    def _lacking(self) -> list[str]:
        """The permissions that the bot lacks in the interaction's channel, as keys of `_PROBLEMS`."""
        allowed = self._interaction.app_permissions
        lacking = []
        if not allowed.view_channel:
            lacking.append("view")
        if not allowed.embed_links:
            lacking.append("embed")
        return lacking

    async def _edit(self, location: Location, **changes: Any) -> bool:
        async def edit(copy: SentMessage) -> bool:
            edited = await copy.edit(**changes)
            # Only this channel's permissions are known. Without Embed Links, an edit succeeds and drops the embed.
            if "embed" in changes and location.channel_id != self._caller.channel_id and not edited.embeds:
                self._problems.add((location.channel_id, "embed"))
                return False
            return True

        self._looks.forget(location.message_id)
        needs = {"view", "embed"} if "embed" in changes else {"view"}
        return await self._with_either_token(location, edit, needs=needs)

    async def _delete(self, location: Location) -> bool:
        async def delete(copy: SentMessage) -> bool:
            try:
                await copy.delete()
            except discord.NotFound as error:
                return error.code in _GONE
            return True

        return await self._with_either_token(location, delete, needs={"view"})

    async def _with_either_token(
        self, location: Location, change: Callable[[SentMessage], Awaitable[bool]], *, needs: set[str]
    ) -> bool:
        """Try a change by a recent interaction's token, and then by the bot's unless it lacks what that needs."""
        copies = []
        if recent := self._state.editable.get(location.message_id):
            copies.append(recent)
        if location.channel_id != self._caller.channel_id or needs.isdisjoint(self._lacking()):
            channel = self._interaction.client.get_partial_messageable(location.channel_id)
            message = channel.get_partial_message(location.message_id)
            copies.append(SentMessage(message.id, message.edit, message.delete))
        for copy in copies:
            try:
                if await retrying(partial(change, copy)):
                    return True
            except REQUEST_ERRORS as error:
                if problem := _PROBLEM_OF_CODE.get(getattr(error, "code", 0)):
                    self._problems.add((location.channel_id, problem))
        return False
