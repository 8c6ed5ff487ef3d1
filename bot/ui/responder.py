"""Handles one command, press or form: runs its service, and delivers the reply, refusal or fault."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord

from bot.refusal import Refusal
from bot.services.core.commit import AlreadyDone
from bot.services.core.double_taps import DoubleTap
from bot.services.models.replies import Answer, Form, Reply
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from bot.store.writing.writer import MaybeSaved, NotSaved
from bot.text.markup import markdown
from bot.ui.callers import caller_of
from bot.ui.posts import BoardPosts
from bot.ui.rendering import controls, embeds, forms, messages
from bot.ui.rendering.messages import Message
from bot.ui.sender import REQUEST_ERRORS, Sender
from bot.ui.state import state_of

log = logging.getLogger(__name__)

DEFER_AFTER = 2.0
"""Discord waits 3 seconds. Deferring costs a second request, so it is left until it is needed."""

Work = Callable[[Caller], Awaitable[Answer]]


def warning(text: str) -> Message:
    return Message(private=True, content=embeds.split(f"⚠️ {markdown(text)}", messages.CONTENT)[0])


class Responder:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self.state = state_of(interaction)
        self.caller = caller_of(interaction)
        self._sender = Sender(interaction)
        self._posts = BoardPosts(interaction, self.caller, self._sender)

    async def run(self, work: Work) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.state.busy.add(task)
        timer = task.get_loop().call_later(DEFER_AFTER, self._sender.defer_if_unanswered)
        try:
            if self.state.resuming and self._is_replayed() and not await self._sender.defer():
                # The user was told that it failed, and may have tried again. Only Discord knows whether it expired.
                log.info("Interaction %s was replayed too late, and was not carried out.", self.interaction.id)
                return
            await self._answer(work)
        except DoubleTap:
            await self._sender.acknowledge()
        except AlreadyDone:
            log.info("Interaction %s came twice, and was carried out once.", self.interaction.id)
        finally:
            timer.cancel()
            self.state.busy.discard(task)
            self.state.answered += 1

    def _is_replayed(self) -> bool:
        """Whether it was sent while its shard was disconnected."""
        return ((self.caller.guild_id or 0) >> 22) % self.interaction.client.shard_count in self.state.resuming

    async def refusal(self, refusal: Refusal) -> list[Message]:
        return [warning(str(refusal))]

    async def _answer(self, work: Work) -> None:
        answer: Answer | None = None
        try:
            self.state.admit(self.caller.user_id)
            channel = self.interaction.channel
            if isinstance(channel, discord.Thread) and channel.archived and channel.locked:
                # Discord delivers such an interaction, but takes no answer to it.
                raise Refusal("This thread is closed and locked. Ask a moderator to reopen it.")
            answer = await work(self.caller)
            if self.caller.aftermath.changes and isinstance(answer, Reply):
                answer = await ROUTER.with_pings(answer, self.caller)
            outgoing = await messages.render(answer, self.caller) if isinstance(answer, Reply) else []
        except Refusal as refusal:
            answer = None
            outgoing = await self.refusal(refusal)
        except (AlreadyDone, DoubleTap):
            raise
        except Exception as error:
            answer = None
            outgoing = [self._fault(error)]
        if self.caller.aftermath.changes:
            self.caller.aftermath.stale_boards = ROUTER.outdated_boards(self.caller)
        try:
            if isinstance(answer, Form):
                await self._open_form(answer)
            else:
                await self._deliver(answer, outgoing)
        except REQUEST_ERRORS as error:
            await self._report_undelivered(error, outgoing)
        await self._posts.finish()

    async def _open_form(self, form: Form) -> None:
        self.state.open_forms.opened(self.caller.user_id, form)
        if not await self._sender.open_form(forms.modal(form)):
            await self._deliver(None, [warning("The form took too long to open. Nothing was changed: try again.")])
        elif (pressed := self.interaction.message) and self._used_menu(pressed):
            # The form was the first response, so resetting the menu takes an edit, which Discord may refuse.
            view = controls.view_of(pressed)
            try:
                await self._posts.edit_pressed(pressed, view=view)
            except REQUEST_ERRORS:
                if not (pressed.flags.ephemeral or self.caller.user_install):
                    with suppress(*REQUEST_ERRORS):
                        await pressed.edit(view=view)

    async def _deliver(self, reply: Reply | None, outgoing: list[Message]) -> None:
        """Each message is removed from `outgoing` once Discord has it."""
        if pressed := self.interaction.message:
            try:
                await self._update_pressed(reply, pressed, outgoing)
            except Exception as error:
                log.warning("The pressed message could not be edited, so the reply is sent anew.", exc_info=error)
        while outgoing:
            await self._posts.send(outgoing[0])
            del outgoing[0]

    async def _update_pressed(self, reply: Reply | None, pressed: discord.Message, outgoing: list[Message]) -> None:
        # A private reply never replaces a public message.
        replaces = reply is not None and reply.replaces and (pressed.flags.ephemeral or not reply.private)
        used_menu = self._used_menu(pressed)
        if await self._posts.update_pressed(pressed, outgoing, replaces=replaces, used_menu=used_menu):
            return
        spent = reply.spent if reply else ""
        if replaces:
            # A form that was reopened by "Try again" answers in the refusal's place.
            cleared = {"content": None} if pressed.flags.ephemeral else {}
            await self._posts.edit_pressed(pressed, **cleared | outgoing[0].to_edit())
            del outgoing[0]
        elif spent or (used_menu and not self._posts.put_off_menu_reset(pressed)):
            # A menu keeps its selection until its message is edited, and the same pick would then do nothing.
            await self._posts.edit_pressed(pressed, view=controls.remaining(pressed, spent))

    def _used_menu(self, pressed: discord.Message) -> bool:
        """Whether this is a pick from a menu, or a form that a pick may have opened."""
        if self.interaction.type is discord.InteractionType.modal_submit:
            return controls.has_menu(pressed)
        return "values" in (self.interaction.data or ())

    def _fault(self, error: Exception) -> Message:
        reference = secrets.token_hex(4)
        self.state.faults += 1
        log.error("Fault %s", reference, exc_info=error)
        if self.caller.aftermath.saved:
            outcome = "The change was saved."
        elif isinstance(error, MaybeSaved):
            outcome = "The change may or may not have been saved: look before you try again."
        else:
            outcome = f"Nothing was saved{f': {error}' if isinstance(error, NotSaved) else ''}."
        return Message(private=True, content=f"Something went wrong. {outcome} Reference: `{reference}`")

    async def _report_undelivered(self, error: Exception, outgoing: list[Message]) -> None:
        """Discord did not take an answer. Say so by the interaction if that still works, or else in the channel."""
        fault = self._fault(error)
        with suppress(*REQUEST_ERRORS):
            await self._sender.send(fault)
            return
        if not self.caller.aftermath.saved or self.caller.user_install:
            return
        public = [message for message in outgoing if not message.private] or [Message(content=fault.content)]
        # Discord has told the user that the command failed. Without a ping, they would repeat it.
        public[0].mention = [self.caller.user_id, *public[0].mention]
        public[0].content = public[0].content or "Your command was carried out, but Discord did not take its answer."
        with suppress(*REQUEST_ERRORS):
            for message in public:
                await self._posts.send(message, to_channel=True)
