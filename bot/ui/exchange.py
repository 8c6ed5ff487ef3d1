"""One interaction from start to end. Commands, buttons and forms all pass through here."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from bot.markup import markdown
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.play import AlreadyDone
from bot.services.replies import Answer, Form, Reply
from bot.store.writer import MaybeSaved, NotSaved
from bot.ui import controls, embeds, forms, messages, posts, shortcut
from bot.ui.desk import caller_of, desk_of
from bot.ui.messages import Message

log = logging.getLogger(__name__)

_ALREADY_ACKNOWLEDGED = 40060
_QUICK_UPLOAD = 64 * 1024
"""Bytes. The upload of a larger file could outlast the 3 seconds that Discord waits for an answer."""
_UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

Work = Callable[[Caller], Awaitable[Answer]]


def warning(text: str) -> Message:
    return Message(private=True, content=embeds.split(f"⚠️ {markdown(text)}", messages.CONTENT)[0])


class Exchange:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self.interaction = interaction
        self.desk = desk_of(interaction)
        self.caller = caller_of(interaction)
        self._deferral: asyncio.Task[None] | None = None
        # Not `interaction.response.is_done()`: that makes a reference cycle, and collecting those cost 3% of the time.
        self._acknowledged = False

    async def run(self, work: Work) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.desk.busy.add(task)
        try:
            await self._answer(work)
        except AlreadyDone:
            log.info("Interaction %s came twice, and was carried out once.", self.interaction.id)
        finally:
            self.desk.busy.discard(task)
            self.desk.answered += 1

    async def refusal(self, refusal: Refusal) -> list[Message]:
        return [warning(str(refusal))]

    async def _answer(self, work: Work) -> None:
        self.desk.deadlines.add(self._start_deferring)
        answer: Answer | None = None
        try:
            self.desk.admit(self.caller.user_id)
            answer = await work(self.caller)
            outgoing = await messages.render(answer, self.desk.hearth.worker) if isinstance(answer, Reply) else []
        except Refusal as refusal:
            answer, outgoing = None, await self.refusal(refusal)
        except AlreadyDone:
            raise
        except Exception as error:
            answer, outgoing = None, [self._fault(error)]
        finally:
            self.desk.deadlines.discard(self._start_deferring)
        try:
            await self._deliver(answer, outgoing)
        except _UNDELIVERED as error:
            await self._undelivered(error, outgoing)
        for board in dict.fromkeys(self.caller.stale_boards):
            if not isinstance(answer, Reply) or answer.board != board or answer.replaces:
                await posts.refresh(self.interaction, self.caller, board)

    def _start_deferring(self) -> None:
        async def defer() -> None:
            with suppress(*_UNDELIVERED):
                await self.interaction.response.defer(ephemeral=True, thinking=True)
                self._acknowledged = True

        self._deferral = asyncio.create_task(defer())

    async def _deliver(self, answer: Answer | None, outgoing: list[Message]) -> None:
        """Each message leaves `outgoing` once Discord has it."""
        if self._deferral:
            await self._deferral
        if isinstance(answer, Form):
            if not self._acknowledged:
                self.desk.drafts.opened(self.caller.user_id, answer)
                await self.interaction.response.send_modal(forms.modal(answer))
                return
            outgoing.append(warning("The form took too long to open. Nothing was changed: try again."))
        if self._acknowledged and self._deferral:
            await self._fill_placeholder(outgoing)
        elif isinstance(answer, Reply) and self.interaction.message:
            await self._update_pressed(answer, self.interaction.message, outgoing)
        while outgoing:
            message_id, self._acknowledged = await self._send(outgoing[0]), True
            if (board := outgoing.pop(0).board) and message_id:
                await posts.remember(self.caller, board, message_id)

    async def _send(self, message: Message) -> int | None:
        interaction = self.interaction
        if self._acknowledged:
            return (await interaction.followup.send(**message.to_send(), ephemeral=message.private, wait=True)).id
        if message.files or message.board:
            if message.private and sum(len(file.content) for file, _ in message.files) > _QUICK_UPLOAD:
                await interaction.response.defer(ephemeral=True, thinking=True)
                self._acknowledged = True
                await self._replace_placeholder(message)
                return None
            return (await interaction.response.send_message(**message.to_send(), ephemeral=message.private)).message_id
        await shortcut.respond(interaction, message)
        return None

    async def _fill_placeholder(self, outgoing: list[Message]) -> None:
        """A deferral is private for good, so a public reply follows it as a message of its own."""
        if not outgoing[0].private:
            await self.interaction.edit_original_response(content="Done: the answer is in the channel.")
            return
        await self._replace_placeholder(outgoing[0])
        del outgoing[0]

    async def _replace_placeholder(self, message: Message) -> None:
        arguments = message.to_send()
        await self.interaction.edit_original_response(attachments=arguments.pop("files", []), **arguments)

    async def _update_pressed(self, reply: Reply, pressed: discord.Message, outgoing: list[Message]) -> None:
        edit = self.interaction.response.edit_message
        # What is private never takes the place of what is public.
        if reply.replaces and (pressed.flags.ephemeral or not reply.private):
            await edit(**outgoing[0].to_edit())
            del outgoing[0]
            self._acknowledged = True
        elif reply.spent or "values" in (self.interaction.data or ()):
            # Sending a menu again clears it, so that the same choice can be made twice.
            await edit(view=controls.Rows(controls.remaining(pressed, reply.spent)))
            self._acknowledged = True

    def _fault(self, error: Exception) -> Message:
        reference = secrets.token_hex(4)
        self.desk.faults += 1
        log.error("Fault %s", reference, exc_info=error)
        if self.caller.saved:
            fate = "The change was saved."
        elif isinstance(error, MaybeSaved):
            fate = "The change may or may not have been saved: look before you try again."
        else:
            fate = f"Nothing was saved{f': {error}' if isinstance(error, NotSaved) else ''}."
        return Message(private=True, content=f"Something went wrong. {fate} Reference: `{reference}`")

    async def _undelivered(self, error: Exception, outgoing: list[Message]) -> None:
        """Discord did not take an answer. Say so by the interaction if that still works, or else in the channel."""
        if getattr(error, "code", None) == _ALREADY_ACKNOWLEDGED:
            return
        fault = self._fault(error)
        with suppress(*_UNDELIVERED):
            await self._deliver(None, [fault])
            return
        if self.caller.saved:
            channel = self.interaction.client.get_partial_messageable(self.caller.channel_id)
            public = [message for message in outgoing if not message.private]
            with suppress(*_UNDELIVERED):
                for message in public or [Message(content=f"<@{self.caller.user_id}> {fault.content}")]:
                    await channel.send(**message.to_send())
