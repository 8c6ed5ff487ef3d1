"""Routes buttons, menus and forms to their services by their ids, so that they work after a restart."""

from typing import Any

import discord

from bot.engines.sheets.names import clean
from bot.refusal import Refusal
from bot.services.models.replies import Answer, Button, Card, Reply, Style
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from bot.ui.options import upload
from bot.ui.rendering import controls, embeds, forms, messages
from bot.ui.rendering.messages import Message
from bot.ui.responder import Responder, warning

_RETRY = "retry"


async def answer(interaction: discord.Interaction[Any]) -> None:
    responder: Press | Submission
    if interaction.type is discord.InteractionType.component:
        responder = Press(interaction)
    elif interaction.type is discord.InteractionType.modal_submit:
        responder = Submission(interaction)
    else:
        return
    await responder.run(responder.work)


class Press(Responder):
    async def work(self, caller: Caller) -> Answer:
        data: Any = self.interaction.data
        pressed = controls.action_of(data["custom_id"])
        caller.footer = embeds.card_footer(self.interaction.message)
        if pressed == _RETRY:
            if form := self.state.open_forms.latest(caller.user_id):
                return form
            raise Refusal("That form is no longer open. Run its command again, and paste in what you typed.")
        turned = pressed.removeprefix(f"{messages.PAGE}:")
        self.state.moved_buttons.check(self.interaction, caller)
        answer = await ROUTER.dispatch(caller, turned, [clean(value) for value in data.get("values", ())])
        self.state.moved_buttons.remember(self.interaction, caller)
        if turned != pressed and isinstance(answer, Reply):
            answer.replaces = True
        return answer

    async def refusal(self, refusal: Refusal) -> list[Message]:
        return [warning(refusal.without_syntax)]


class Submission(Responder):
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        super().__init__(interaction)
        data: Any = interaction.data
        self._action = controls.action_of(data["custom_id"])
        self._typed = forms.answers(data["components"])
        self._takes_free_text = forms.takes_free_text(data["components"])
        files = data.get("resolved", {}).get("attachments", {}).values()
        self.caller.uploads = [upload(discord.Attachment(data=each, state=interaction._state)) for each in files]

    async def work(self, caller: Caller) -> Answer:
        answer = await ROUTER.dispatch(caller, self._action, [clean(text) for text in self._typed])
        self.state.open_forms.done(caller.user_id)
        return answer

    async def refusal(self, refusal: Refusal) -> list[Message]:
        """Discord forgets a form once it is sent, so what was typed comes back with the refusal."""
        message = warning(str(refusal) if self._takes_free_text else refusal.without_syntax)
        if self.state.open_forms.refused(self.caller.user_id, self._action, self._typed):
            message.rows = controls.rows([Button("Try again", _RETRY, Style.MAIN)])
            return [message]
        typed = "".join(filter(lambda letter: letter.isprintable() or letter == "\n", "\n\n".join(self._typed)))
        if not typed.strip():
            return [message]
        return [message, *(Message(page, private=True) for page in embeds.pages(Card("What you typed", typed)))]
