"""Writes a transaction: its changed documents and its journal row together, and then the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from bot.engines.core.scene import Throw
from bot.engines.registry import SYSTEMS
from bot.engines.sheets.names import fold
from bot.services.models import chronicle, deltas
from bot.services.models.deltas import Delta
from bot.services.models.documents import Character
from bot.services.models.records import ChronicleEntry, Kind, Prompt, PromptKind, RecordDetails, Tally
from bot.services.models.replies import Card
from bot.services.runtime import quota
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import NOBODY, Caller
from bot.store import packing
from bot.store.journal import ALL_ROWS, Audience, JournalRow, Search, gathered_in
from bot.store.writing.repository import CampaignWrites, DocumentTable
from bot.store.writing.writer import Conflict

_FACES_KEPT = 200
"""How many faces of one roll are kept for `/stats`. More would only make the journal larger."""


class AlreadyDone(Exception):
    """This interaction was delivered before, and has been carried out."""


@dataclass(slots=True)
class PendingRow:
    """What a transaction has gathered for its journal row. With no card, there is nothing to commit."""

    card: Card | None = None
    kind: Kind = Kind.CHANGE
    audience: Audience = Audience.PUBLIC
    shared: bool = False
    details: RecordDetails = field(default_factory=lambda: RecordDetails())
    subjects: dict[str, Character] = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    chronicle: list[ChronicleEntry] = field(default_factory=list)
    throws: Sequence[Throw] = ()
    touched: dict[tuple[DocumentTable, str], bool] = field(default_factory=dict)
    """Each changed document, and whether the row records its change, which an undo then takes back."""
    prompt_kinds: set[PromptKind] = field(default_factory=set)
    """The kinds of prompt that were opened, revised or closed."""


async def commit(
    caller: Caller, before: CampaignState, after: CampaignState, row: PendingRow, writes: CampaignWrites
) -> None:
    runtime = caller.runtime
    changes_documents = bool(row.touched) or after.campaign is not before.campaign
    if await quota.room(runtime, before.guild_id) <= 0 and not _helps_to_free_room(caller, before, after, writes):
        raise await quota.refusal(runtime, before.guild_id)
    changed: list[Delta] = []
    weights: dict[tuple[str, str], int] = {}
    if changes_documents or not before.version:
        changed, weights = await _write_documents(caller, before, after, row, writes)
    if after.members is not before.members:
        for user_id in before.members.keys() - after.members.keys():
            writes.delete_member(user_id)
        for user_id, name in after.members.items() - before.members.items():
            writes.save_member(user_id, name)
    if changed and "undoes" not in row.details and not any(entry.character for entry in row.chronicle):
        row.chronicle[:0] = _derived_lines(before, after, changed)
    after.version += 1
    is_only_prose = row.kind is Kind.CHANGE and "prose" in row.details
    undoable = bool(changed or row.chronicle or is_only_prose) and row.kind is not Kind.NOTE
    head = JournalRow(
        after.version,
        caller.interaction_id or None,
        caller.at,
        caller.user_id or None,
        str(row.kind),
        str(row.audience),
        row.shared,
        undoable,
        False,
        "",
    )
    subjects = [*row.subjects, *chronicle.subjects(row.chronicle)] if row.chronicle else row.subjects
    if gathered := row.details.get("gathered"):
        subjects = [*subjects, *map(gathered_in, gathered.keys)]
    writes.insert_row(head, await packing.pack_in_background(_record_json(row, changed)), subjects, before.size)
    try:
        with runtime.board_locations.written_with(writes):
            await runtime.database.commit(writes)
    except BaseException as error:
        runtime.forget(before.id)
        repeat = Search(1, interaction_id=caller.interaction_id)
        if isinstance(error, Conflict) and await runtime.database.journal(before.id, ALL_ROWS, repeat):
            raise AlreadyDone from error
        raise
    caller.aftermath.saved = True
    if row.prompt_kinds:
        after.forget_prompts(row.prompt_kinds)
    if changes_documents or row.prompt_kinds & {PromptKind.CALL, PromptKind.OFFER}:
        caller.aftermath.changes.append((before, after))
    after.size += writes.growth
    quota.count(runtime, before.guild_id, writes.growth)
    for document, weight in weights.items():
        after.weigh(document, weight)
    runtime.replace(before, after)


def _derived_lines(before: CampaignState, after: CampaignState, changed: list[Delta]) -> list[ChronicleEntry]:
    """What the changes tell for the chronicle, where the command itself told nothing about a character."""
    system = SYSTEMS[after.campaign.system]
    calendar = system.calendar(before.campaign.setting)
    later = system.calendar(after.campaign.setting)
    if calendar and later and later.elapsed != calendar.elapsed:
        # The years that pass change every sheet, and say themselves what is worth telling.
        return []
    return chronicle.derive(system, changed, after.characters, calendar.elapsed if calendar else 0).entries


def _helps_to_free_room(caller: Caller, before: CampaignState, after: CampaignState, writes: CampaignWrites) -> bool:
    """Deleting and erasing work past the quota, as do binding and appointing a GM, which an export may need."""
    return bool(before.version) and (
        caller.user_id == NOBODY
        or len(after.characters) + len(after.world) < len(before.characters) + len(before.world)
        or len(after.campaign.gms) > len(before.campaign.gms)
        or writes.binds
    )


async def _write_documents(
    caller: Caller, before: CampaignState, after: CampaignState, row: PendingRow, writes: CampaignWrites
) -> tuple[list[Delta], dict[tuple[str, str], int]]:
    """Return what changed, and each written document's size in bytes."""
    changed: list[Delta] = []
    weights = {}
    campaign = after.campaign
    if campaign is not before.campaign or not before.version:
        data = campaign.json_text()
        if before.version:
            writes.update_campaign(fold(campaign.name), campaign.name, data)
        else:
            writes.insert_campaign(before.guild_id, fold(campaign.name), campaign.name, data)
        weights["campaign", ""] = len(data.encode())
        changed += deltas.between("campaign", "", before.campaign, campaign)
    pace = caller.runtime.database.pace()
    for (table, key), recorded in row.touched.items():
        await pace.rest_if_due()
        was, now = (before.world, after.world) if table == "lore" else (before.characters, after.characters)
        old = was.get(key)
        new = now.get(key)
        data = new.json_text() if new else ""
        if new is None:
            writes.delete_document(table, key)
        elif old is None:
            writes.insert_document(table, key, fold(new.name), data)
        else:
            writes.update_document(table, key, None if old.name == new.name else fold(new.name), data)
        weights[table, key] = len(data.encode())
        if recorded:
            changed += deltas.between(table, key, old, new)
    if deleted := {key for table, key in row.touched if table == "characters" and key not in after.characters}:
        async for draft in pace.each(await caller.runtime.database.prompts(before.id, [PromptKind.DRAFT.value])):
            if (prompt := Prompt.model_validate_json(draft)).character in deleted:
                writes.delete_prompt(prompt.key, draft)
    writes.growth += sum([weight - before.weights.get(document, 0) for document, weight in weights.items()])
    return changed, weights


def _record_json(row: PendingRow, changed: list[Delta]) -> bytes:
    """A `Record`'s JSON, less its defaults. It is built by hand, since validating a model would slow every roll."""
    card = row.card
    assert card
    throws = []
    room = _FACES_KEPT
    for throw in row.throws:
        if room > 0:
            throws.append({"by": throw.by, "sides": throw.sides, "faces": throw.faces[:room]})
        room -= len(throw.faces)
    told: dict[str, Any] = {"title": card.title, "body": card.body, "heading": card.heading, "tone": str(card.tone)}
    if card.fields or card.footer:
        told |= {"fields": card.fields, "footer": card.footer}
    record: dict[str, Any] = {"card": told, "subjects": list(row.subjects), "tallies": row.tallies, **row.details}
    record["rank"] = str(record.get("rank", ""))
    record["throws"] = throws
    record["chronicle"] = row.chronicle
    record.setdefault("deltas", changed and deltas.sharing_sheets(changed))
    return to_json({name: value for name, value in record.items() if value or value == 0})
