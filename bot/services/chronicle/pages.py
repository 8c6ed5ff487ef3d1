"""`/chronicle`: reading it a page at a time, and adding to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.engines.core.actor import Deed
from bot.refusal import Refusal
from bot.services.chronicle import reading
from bot.services.chronicle.reading import Line
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import changing
from bot.services.models.chronicle import MAX_LINE
from bot.services.models.replies import Button, Card, Reply
from bot.services.runtime.caller import Caller, Person
from bot.services.table import speech_edits
from bot.text.markup import code
from bot.text.prose import styled

CHRONICLE = Action[str, int]("chronicle")
routes = Routes()

_CHAPTERS = 10
_BETWEEN_LINES = 8
_CHARACTERS = 2400
"""The most that a page holds. With every character escaped, it still fits in one message."""


async def add(caller: Caller, text: str) -> Reply:
    if not (text := " ".join(text.split())):
        raise Refusal(f"Say what happened, like {code('/chronicle add text:The barn burned down.')}")
    async with changing(caller) as context:
        context.chronicle(Deed("", text))
        return context.record_and_reply(Card("Chronicle", text, f"Added by {caller.name}"))


class Quotation(NamedTuple):
    """A member's message."""

    author_id: int
    author: str
    text: str


async def add_quotation(caller: Caller, quotation: Quotation) -> Reply:
    text = " ".join(quotation.text.split())
    if not text:
        raise Refusal(f"That message has no text. Say what happened with {code('/chronicle add')}.")
    if len(text) > MAX_LINE:
        raise Refusal(f"A line of the chronicle holds {MAX_LINE:,} characters, and that message has {len(text):,}.")
    async with changing(caller) as context:
        if quotation.author_id != caller.user_id:
            # So that the author's `/privacy delete` finds these words.
            context.remember_member(Person(quotation.author_id, quotation.author))
        context.chronicle(Deed("", text, reading.STYLED))
        card = Card("Chronicle", styled([text]), f"Added by {caller.name}")
        return context.record_and_reply(card, quotes=str(quotation.author_id))


async def add_own_post(caller: Caller, headline: str, actions: Sequence[str]) -> Reply:
    """Add one of the bot's posts: the words of a post of `/say`, or else who did what, with the result."""
    if (interaction_id := speech_edits.post_of(actions)) is None:
        if not headline:
            raise Refusal(f"That message has no text. Say what happened with {code('/chronicle add')}.")
        async with changing(caller) as context:
            context.chronicle(Deed("", headline, reading.STYLED))
            return context.record_and_reply(Card("Chronicle", styled([headline]), f"Added by {caller.name}"))
    async with changing(caller) as context:
        row, record, _ = await speech_edits.find(context, interaction_id)
        context.chronicle(Deed(""))
        context.row.chronicle[-1] = context.row.chronicle[-1]._replace(post=row.seq)
        whose = f"{record.card.title}'s" if record.card.title else "The narrator's"
        card = Card("Chronicle", f"{whose} post is in the chronicle now.", f"Added by {caller.name}")
        return replace(context.record_and_reply(card), private=True)


async def show(caller: Caller, year: int | None) -> Reply:
    return await _page(await require_campaign(caller), year, 0)


@routes.on(CHRONICLE)
async def turn_page(caller: Caller, year: str, page: int) -> Reply:
    return replace(await _page(await require_campaign(caller), int(year) if year else None, page), replaces=True)


async def _page(context: CampaignContext, year: int | None, page: int) -> Reply:
    """Page 0 is the latest."""
    calendar = context.system.calendar(context.setting)
    if year is not None and calendar is None:
        raise Refusal(f"{context.system.title} counts no years. {code('/chronicle show')} alone goes by session.")
    lines: list[Line] = []
    number = 0
    size = 0
    has_earlier = False
    async for line in reading.newest_first(context, year):
        length = len(line.name) + len(line.deed.verb) + len(line.deed.text) + _BETWEEN_LINES
        is_enough = len({each.period for each in lines}) >= _CHAPTERS or size > _CHARACTERS // 2
        if lines and ((is_enough and line.period != lines[-1].period) or size + length > _CHARACTERS):
            if number == page:
                has_earlier = True
                break
            lines = []
            number += 1
            size = 0
        lines.append(line)
        size += length

    card = Card("Chronicle", heading=context.campaign.name)
    for chapter in reading.chapters(context, lines):
        card.add(chapter.title, chapter.paragraphs)
    if not lines and calendar and year is not None:
        card.body = f"Nothing is written for the year {year}. It is now {calendar.year}."
    elif not lines:
        card.body = f"Nothing is written yet. It fills as you play, and anyone can {code('/chronicle add')} to it."
    key = "" if year is None else str(year)
    buttons = [Button("Earlier", CHRONICLE.id(key, number + 1))] if has_earlier else []
    if number:
        buttons.append(Button("Later", CHRONICLE.id(key, number - 1)))
    return Reply(card, buttons)
