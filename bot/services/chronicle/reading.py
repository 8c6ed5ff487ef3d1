"""Reads the chronicle out of the journal. It takes only public rows that stand, so it is the same for everyone."""

import asyncio
from bisect import bisect_right
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel

from bot.engines.core.actor import Deed
from bot.engines.core.chronicle import AT_THE_END
from bot.services.core.context import CampaignContext
from bot.services.models import chronicle
from bot.services.models.records import ChronicleEntry, Record
from bot.store import journal
from bot.store.journal import PUBLIC_ROWS, JournalRow, Search
from bot.text.markup import BOLD, bold
from bot.text.prose import styled
from bot.text.wording import listing

STYLED = "styled"
"""The topic of a line that was a message, and keeps the styles that prose may have."""


class Line(NamedTuple):
    period: int
    """The year or, in a game with no calendar, the latest session that had begun."""
    name: str
    deed: Deed
    at: int | None = None
    """When it was written, unless it is what a sheet tells."""


class Chapter(NamedTuple):
    title: str
    paragraphs: list[str]
    at: int | None


class _Lines(BaseModel):
    """The part of a record that is read here, since the rest can be large."""

    chronicle: tuple[ChronicleEntry, ...] = ()


async def newest_first(context: CampaignContext, year: int | None = None) -> AsyncIterator[Line]:
    """The journal's lines, with what the sheets tell of each year at that year's end."""
    facts = await asyncio.to_thread(_facts, context, year)
    async for line in _written(context, year):
        while facts and facts[-1].period >= line.period:
            yield facts.pop()
        yield line
    for fact in reversed(facts):
        yield fact


def _facts(context: CampaignContext, year: int | None) -> list[Line]:
    """Oldest first."""
    characters = context.state.characters
    facts = context.system.chronicle.facts(
        [each.actor for each in characters.values() if not each.npc], context.setting
    )
    wanted = sorted((fact for fact in facts if year in (None, fact.year)), key=lambda fact: fact.year)
    return [Line(fact.year, characters[fact.character].name if fact.character else "", fact.deed) for fact in wanted]


async def _written(context: CampaignContext, year: int | None) -> AsyncIterator[Line]:
    calendar = context.system.calendar(context.setting)
    characters = context.state.characters
    first_year = calendar.year - calendar.elapsed if calendar else 0
    wanted = None if year is None else year - first_year
    starts = [session.first for session in context.campaign.sessions.values()]
    pace = context.database.pace()
    async for row, entry in _entries(context, wanted):
        await pace.rest_if_due()
        if wanted in (None, entry.elapsed):
            character = characters.get(entry.character)
            period = first_year + entry.elapsed if calendar else bisect_right(starts, row.seq)
            name = character.name if character else entry.name
            text = styled([entry.text]) if entry.topic == STYLED and not entry.verb else entry.text
            if entry.post:
                text = await _words_of_post(context, entry.post)
            if text or entry.verb:
                yield Line(period, name, Deed(entry.verb, text, entry.topic), row.at)


async def _words_of_post(context: CampaignContext, seq: int) -> str:
    """A post of `/say` as it stands now, or nothing if it has been deleted."""
    for row in await context.journal(Search(1, seqs=[seq]), PUBLIC_ROWS):
        record = Record.of(row)
        if record.prose and (record.inline_rolls or not row.undone):
            return f"{bold(record.card.title)}: {record.card.body}" if record.card.title else record.card.body
    return ""


def chapters(context: CampaignContext, lines: Iterable[Line]) -> list[Chapter]:
    """Lines that came newest first, in the order of the story."""
    by_year = context.system.calendar(context.setting) is not None
    ordered = sorted(lines, key=lambda line: -line.period)[::-1]
    periods = ((period, list(group)) for period, group in groupby(ordered, lambda line: line.period))
    return [Chapter(_title(period, by_year=by_year), _paragraphs(told), told[0].at) for period, told in periods]


def _paragraphs(lines: list[Line]) -> list[str]:
    """First the story, with one sentence for all the deeds of each character. Then whatever else befell each."""
    deeds: dict[str, list[Line]] = {}
    for line in lines:
        if line.deed.verb:
            deeds.setdefault(line.name, []).append(line)
    story = []
    others: dict[str, list[str]] = {}
    for line in sorted(lines, key=_place):
        if line.deed.verb and line.name in deeds:
            story.append(_ended(f"{bold(line.name)} {_clauses(deeds.pop(line.name))}"))
        elif not line.deed.verb and line.name:
            others.setdefault(line.name, []).append(_ended(line.deed.text))
        elif not line.deed.verb:
            story.append(_ended(line.deed.text))
    paragraphs = [" ".join(story), *(f"{bold(name)}: {' '.join(texts)}" for name, texts in others.items())]
    return list(filter(None, paragraphs))


def _place(line: Line) -> int:
    """Of the sentences that close a year, one that was written, such as the passing of years, comes last."""
    if line.deed.topic != AT_THE_END:
        return 0
    return 1 if line.at is None else 2


def _clauses(lines: list[Line]) -> str:
    """What the sheets tell, such as entering the story, comes first."""
    by_verb: dict[str, dict[object, str]] = {}
    deeds = [line.deed for line in sorted(lines, key=lambda line: line.at is not None)]
    for index, (verb, text, topic) in enumerate(deeds):
        by_verb.setdefault(verb, {})[topic or index] = text
    clauses = [f"{verb} {listing(filter(None, texts.values()), most=100)}".strip() for verb, texts in by_verb.items()]
    if len(clauses) > 1 and any(len(texts) > 1 for texts in by_verb.values()):
        return f"{', '.join(clauses[:-1])}, and {clauses[-1]}"
    return listing(clauses)


def _ended(sentence: str) -> str:
    return f"{sentence}." if sentence[-1:].isalnum() or sentence[-1:] in (")", BOLD) else sentence


def _title(period: int, *, by_year: bool) -> str:
    if by_year:
        return f"The year {period}"
    return f"Session {period}" if period else "Before the first session"


async def _entries(context: CampaignContext, elapsed: int | None) -> AsyncIterator[tuple[JournalRow, ChronicleEntry]]:
    async for row in _rows(context, journal.CHRONICLE if elapsed is None else journal.chronicle_of_year(elapsed)):
        for entry in reversed(_Lines.model_validate_json(row.data).chronicle):
            yield row, entry
    # Release 1.0.0 counted no years, so its rows are dated by counting the new years backward.
    year = 0
    async for row in _rows(context, journal.UNDATED):
        if elapsed is not None and year < elapsed:
            return
        record = Record.of(row)
        derived = _derive(context, record)
        if derived.begins_year:
            year -= 1
        for entry in reversed(derived.entries):
            yield row, entry._replace(elapsed=year)


def _derive(context: CampaignContext, record: Record) -> chronicle.Derived:
    deltas = () if record.undoes else record.deltas
    # An edited export can hold deltas of any type, and those tell nothing.
    with suppress(TypeError, KeyError):
        return chronicle.derive(context.system, deltas, context.state.characters)
    return chronicle.Derived([], begins_year=False)


def _rows(context: CampaignContext, subject: str) -> AsyncIterator[JournalRow]:
    rows = context.whole_journal(Search(0, subject), PUBLIC_ROWS)
    return (row async for row in rows if not row.undone)
