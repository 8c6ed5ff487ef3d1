"""One post for what a GM does to several characters at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from bot.refusal import Refusal
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Kind, RecordDetails
from bot.services.models.replies import Card, Control, Reply
from bot.text.markup import bold, unveil, veiled
from bot.text.wording import listing

_NAMES_IN_TITLE = 4


@contextmanager
def all_or_nothing(character: Character) -> Iterator[None]:
    """Make a refusal say which character it is about, and that the others are unchanged too."""
    try:
        yield
    except Refusal as refusal:
        raise refusal.after(f"Nobody was changed, because of {character.name}.") from None


def refuse_if_nobody_changed(context: CampaignTransaction) -> None:
    if not context.row.touched:
        raise Refusal("Each of them has that already, so nothing was changed.")


class GroupPost:
    """Player characters go on a card for the channel, and NPCs on one for the GM alone."""

    def __init__(self, context: CampaignTransaction, characters: Sequence[Character], heading: str) -> None:
        self._context = context
        self._characters = characters
        self._public, self._private = (
            Card(listing((each.name for each in characters if each.npc == npc), most=_NAMES_IN_TITLE), heading=heading)
            for npc in (False, True)
        )

    def card_for(self, character: Character) -> Card:
        return self._private if character.npc else self._public

    def record_and_reply(self, *controls: Control, kind: Kind = Kind.CHANGE, **details: Unpack[RecordDetails]) -> Reply:
        context = self._context
        public = self._public
        private = self._private
        if not public.title:
            return context.record_and_reply(private, *controls, secret=True, about=self._characters)
        if private.fields:
            # The one journal row keeps the NPCs' part too, for the GM's history.
            public.body = veiled(unveil("\n".join(f"{bold(name)}\n{text}" for name, text in private.fields)))
        reply = context.record_and_reply(public, *controls, kind=kind, about=self._characters, **details)
        reply.then = [Reply(private.as_seen(by_gm=True), private=True)] if private.fields else []
        return reply
