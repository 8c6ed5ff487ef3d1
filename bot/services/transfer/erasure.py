"""Erases one member from one campaign: their characters, their rows, and their characters' names in others' rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from bot.services.core import prompts
from bot.services.core.transaction import CampaignTransaction
from bot.services.models import chronicle
from bot.services.models.records import Kind, PromptKind, Record
from bot.services.models.replies import Card
from bot.store.journal import ALL_ROWS, Audience, JournalRow, Search
from bot.store.writing.slices import Slices

_ERASED = Card("Erased", heading="At a member's request")
_NAMELESS = "someone"
Redact = Callable[[str], str]


@dataclass(slots=True)
class _Sheets:
    """The member's characters, the deleted ones too."""

    ids: set[str]
    names: set[str]
    """Earlier names too."""
    telling_rows: set[int] = field(default_factory=set)
    """The rows from which this was learned. A second try would need them, so they wait for the last commit."""


async def erase_member(context: CampaignTransaction, me: int) -> None:
    """Rows and prompts go in slices. The user stays a member until the last commit, so a second try finishes it."""
    slices = Slices(context.database.commit, context.state.id)
    theirs = await _sheets_of(context, me)
    redact = _redacting(theirs.names, {each.name for each in context.state.characters.values() if each.owner != me})
    await _erase_rows(context, slices, me, theirs, redact)
    async for prompt in prompts.every(context):
        if prompt.by == me or prompt.character in theirs.ids:
            slices.writes.delete_prompt(prompt.key, prompt.model_dump_json())
            await slices.added(len(str(prompt.data)))
        elif (text := redact(prompt.text)) != prompt.text:
            slices.writes.update_prompt(prompt.key, prompt.but(text=text).model_dump_json())
            await slices.added(len(str(prompt.data)))
    await slices.flush()
    context.row.prompt_kinds.update(PromptKind)
    await _erase_documents(context, me, theirs.ids)
    context.row.subjects.clear()
    context.record(_ERASED, Kind.NOTE, Audience.GMS, deltas=())


async def _erase_documents(context: CampaignTransaction, me: int, theirs: set[str]) -> None:
    for key in theirs:
        # A deleted character's portrait is still stored, so the size is read from the table.
        if content := await context.database.portrait(context.state.id, key):
            context.writes.delete_portrait(key, len(content))
    for key in theirs & context.state.characters.keys():
        context.delete(context.state.characters[key])
    for entry in [each for each in context.state.world.values() if me in (each.author, each.editor)]:
        author = None if entry.author == me else entry.author
        editor = None if entry.editor == me else entry.editor
        context.save_entry(entry.but(author=author, editor=editor))
    campaign = context.campaign
    context.save_campaign(
        campaign.without_turns_of(theirs).but(
            gms=[gm for gm in campaign.gms if gm != me],
            creator=None if campaign.creator == me else campaign.creator,
            active={user_id: key for user_id, key in campaign.active.items() if user_id != me},
            fights={key: fight.without_characters(theirs) for key, fight in campaign.fights.items()},
        )
    )
    context.state.members = {user_id: name for user_id, name in context.state.members.items() if user_id != me}


async def _sheets_of(context: CampaignTransaction, me: int) -> _Sheets:
    living = [each for each in context.state.characters.values() if each.owner == me]
    theirs = _Sheets({each.id for each in living}, {each.name for each in living})
    # Newest first, so the row that deleted a character comes before the rest of that character's rows.
    async for row in context.whole_journal(Search(0), ALL_ROWS):
        if not _concerns(row, me, theirs):
            continue
        known = len(theirs.ids) + len(theirs.names)
        for collection, key, path, before, after in Record.of(row).deltas:
            if collection != "characters":
                continue
            wholes: list[Any] = [each for each in (before, after) if not path and isinstance(each, dict)]
            if key not in context.state.characters and any(each.get("owner") == str(me) for each in wholes):
                theirs.ids.add(key)
            if key in theirs.ids:
                names = (before, after) if path == ("name",) else (each.get("name") for each in wholes)
                theirs.names.update(name for name in names if isinstance(name, str) and name)
        if len(theirs.ids) + len(theirs.names) > known:
            theirs.telling_rows.add(row.seq)
    return theirs


def _concerns(row: JournalRow, me: int, theirs: _Sheets) -> bool:
    """Whether a row is by the user, holds their id, or is about a sheet of theirs."""
    return row.user_id == me or str(me) in row.data or any(key in row.data for key in theirs.ids)


def _redacting(erased: set[str], others: set[str]) -> Redact:
    """A function that takes the erased names out of a text, unless they are or begin another character's."""
    erased = erased - others
    if not erased:
        return str
    longer = {name for name in others if any(each in name for each in erased)}
    names = sorted(erased | longer, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    return lambda text: pattern.sub(lambda found: _NAMELESS if found[0] in erased else found[0], text)


async def _erase_rows(context: CampaignTransaction, slices: Slices, me: int, theirs: _Sheets, redact: Redact) -> None:
    """Empty each row that concerns the user, and take their characters' names out of the others."""
    async for row in context.whole_journal(Search(0), ALL_ROWS):
        if _concerns(row, me, theirs):
            blank = _blank(context, row, me, theirs).model_dump_json(exclude_defaults=True)
            writes = context.writes if row.seq in theirs.telling_rows else slices.writes
            writes.blank_row(row.seq, None if row.user_id == me else row.user_id, blank)
        elif (redacted := _redacted(row, record := Record.of(row), redact)) != record:
            slices.writes.rewrite_row(row.seq, redacted.model_dump_json(exclude_defaults=True))
        else:
            continue
        await slices.added(len(row.data))


def _blank(context: CampaignTransaction, row: JournalRow, me: int, theirs: _Sheets) -> Record:
    record = Record.of(row)
    traces = {str(me), *theirs.ids, *theirs.names}
    # A row about several characters keeps the others' lines of the chronicle, unless the user wrote them.
    story = tuple(
        entry
        for entry in record.chronicle
        if chronicle.tells_only_the_time(entry, record)
        or (row.user_id != me and entry.character not in theirs.ids and not any(each in entry.text for each in traces))
    )
    others = tuple(tally for tally in record.tallies if tally.character not in theirs.ids)
    return Record(card=_ERASED, tallies=others, chronicle=story, deltas=chronicle.dating_deltas(context.system, record))


def _redacted(row: JournalRow, record: Record, redact: Redact) -> Record:
    """Another user's row, without the names in the bot's own words. The prose that they wrote stays theirs."""
    if record.entry_delta:
        return record
    card = record.card
    is_prose = bool(record.inline_rolls or record.prose) or (
        row.kind != Kind.ROLL
        and not (record.deltas or record.buttons or record.undoes or (card.heading and record.subjects))
    )
    card = replace(
        card,
        title=redact(card.title),
        heading=redact(card.heading),
        body=card.body if is_prose else redact(card.body),
        fields=[(redact(title), redact(text)) for title, text in card.fields],
    )
    story = tuple(entry._replace(text=redact(entry.text)) if entry.character else entry for entry in record.chronicle)
    gathered = record.gathered and record.gathered._replace(lines=redact(record.gathered.lines))
    return record.model_copy(update={"card": card, "chronicle": story, "gathered": gathered})
