"""Reading an exported campaign from its files, one checked document at a time."""

import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic_core import to_json

from bot.engines.core.system import System
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.models import chronicle
from bot.services.models.documents import MAX_CHARACTERS, Campaign, Character
from bot.services.models.payloads import Notice
from bot.services.models.records import Prompt, PromptKind, Record
from bot.services.models.world import MAX_DEPTH, MAX_WORLD_ENTRIES, WorldEntry
from bot.services.rolling.calls import call_state
from bot.services.runtime.uploads import Upload
from bot.services.transfer import archives
from bot.services.transfer.archives import MAX_PART, MAX_UNPACKED, ArchivedRow, CampaignArchive
from bot.services.transfer.json_stream import JsonStream
from bot.services.transfer.uploads import as_texts
from bot.store.journal import UNDATED
from bot.store.pacing import Pace
from bot.text.markup import plain

D = TypeVar("D", Character, WorldEntry)

_GZIP = b"\x1f\x8b"
_CHUNK = 2**16
_MOST_YEARS = 100
_LISTS = ("prompts", "characters", "lore", "journal")
_LARGEST = 2**20
"""Bytes of a prompt or the campaign's own document, each of which is parsed whole when it is used."""
_LARGEST_REQUEST = 2**17
_MOST_REQUEST_VALUES = 2000
"""How many values a prompt that is not a call may hold. `/pending` keeps 200 prompts in memory at once."""


class Row(NamedTuple):
    archived: ArchivedRow
    subjects: tuple[str, ...]
    data: bytes


class ArchivedCharacter(NamedTuple):
    character: Character
    portrait: object
    """The portrait as the export has it, which is not checked yet."""


class Archive:
    def __init__(self, parts: Sequence[Upload], pace: Pace) -> None:
        self._parts = parts
        self._pace = pace
        self._fetched: tuple[Upload, bytes] | None = None
        self._seen: defaultdict[str, set[object]] = defaultdict(set)

    async def head(self) -> tuple[CampaignArchive, Campaign]:
        """All but the lists. An export begins with it, unless an editor has moved the keys."""
        stream = self._stream()
        values: dict[str, Any] = {}
        if (first := await stream.peek()) != "{":
            raise archives.not_an_export("campaign") if first else stream.damaged()
        async for key in stream.keys():
            if key in _LISTS:
                async for _ in stream.values():
                    pass
            else:
                values[key] = await stream.value()
            if values.keys() >= CampaignArchive.model_fields.keys() or values.keys() - CampaignArchive.model_fields:
                break
        archives.refuse_other_kind(values, "campaign")
        head = CampaignArchive.checked(values)
        if len(_as_json(head.campaign, "That export's campaign")) > _LARGEST:
            raise Refusal("That export's options and sessions are larger than any that the bot writes.")
        campaign = Campaign.checked(head.campaign)
        if list(campaign.sessions) != list(range(1, len(campaign.sessions) + 1)):
            raise Refusal("That export's sessions are not numbered in order. Export it again.")
        return head, campaign

    async def contents(self, campaign: Campaign) -> AsyncIterator[Prompt | ArchivedCharacter | WorldEntry | Row]:
        """The items of the lists. A refusal may still come after the last."""
        stream = self._stream()
        system = archives.system_of(campaign.system)
        places: dict[str, tuple[str, str | None]] = {}
        async for key in stream.keys():
            self._once("a list", key)
            if key in CampaignArchive.model_fields:
                await stream.value()
                continue
            if key not in _LISTS:
                raise archives.not_an_export("campaign")
            async for values in stream.values():
                if key == "journal":
                    yield _row(values, system)
                elif key == "prompts":
                    # A preview of a character's import holds whole sheets, and only its own message has its button.
                    if not (isinstance(values, dict) and values.get("kind") in archives.UNSAVED):
                        yield _prompt(values)
                elif key == "characters":
                    values = values if isinstance(values, dict) else {}
                    character = Character.of(system, values | {"portrait": None})
                    system.sheets.verify(character.actor, campaign.setting)
                    yield ArchivedCharacter(self._new(character, "characters", MAX_CHARACTERS), values.get("portrait"))
                else:
                    entry = WorldEntry.checked(values)
                    places[entry.id] = (entry.name, entry.parent)
                    yield self._new(entry, "world entries", MAX_WORLD_ENTRIES)
        if await stream.peek():
            raise stream.damaged()
        if missing := {"characters", "lore", "journal"} - self._seen["a list"]:
            raise Refusal(f"That export lacks its {min(missing)}. Export it again.")
        _refuse_tangles(places)

    def _new(self, document: D, kind: str, most: int) -> D:
        self._once(f"an id among its {kind}", document.id)
        if self._once(f"a name among its {kind}", fold(document.name)) > most:
            raise Refusal(f"That export holds more than the {most:,} {kind} that a campaign may have.")
        return document

    def _once(self, what: str, key: object) -> int:
        """How many different keys of this kind there have been."""
        if key in self._seen[what]:
            raise Refusal(f"That export holds {what} twice. Export it again.")
        self._seen[what].add(key)
        return len(self._seen[what])

    def _stream(self) -> JsonStream:
        return JsonStream(as_texts(self._unpacked()), self._pace)

    async def _chunks(self) -> AsyncIterator[bytes]:
        """The bytes of the export. Only one of its parts is held in memory at a time."""
        for part in self._parts:
            if self._fetched is None or self._fetched[0] is not part:
                self._fetched = None
                self._fetched = (part, await part.read(MAX_PART))
            for start in range(0, len(self._fetched[1]), _CHUNK):
                await self._pace.rest_if_due()
                yield self._fetched[1][start : start + _CHUNK]

    async def _unpacked(self) -> AsyncIterator[bytes]:
        cut_short = Refusal("That file is damaged or cut short. If the export came in parts, give all, in order.")
        unpacker = zlib.decompressobj(31)
        size = 0
        is_packed = None
        async for chunk in self._chunks():
            if is_packed is None:
                is_packed = chunk.startswith(_GZIP)
            if not is_packed:
                yield chunk
            while is_packed and not unpacker.eof:
                try:
                    text = unpacker.decompress(chunk, _CHUNK)
                except zlib.error:
                    raise cut_short from None
                if not text:
                    break
                size += len(text)
                if size > MAX_UNPACKED:
                    raise Refusal(f"That export unpacks to more than the limit of {MAX_UNPACKED // 2**20:,} MiB.")
                yield text
                chunk = unpacker.unconsumed_tail
        if is_packed and not unpacker.eof:
            raise cut_short


def _row(values: Any, system: System) -> Row:
    if not isinstance(values, dict):
        raise Refusal("That export's journal is damaged. Export it again.")
    archived = ArchivedRow.checked(values)
    what = f"Row {archived.seq} of that export's journal"
    record = archived.record
    data = _as_json(record, what)
    if len(data) > archives.LARGE_ROW:
        record = archives.fitted(record)
        data = _as_json(record, what)
    if len(data) > archives.MAX_ROW and archives.size_of_row(record) > archives.MAX_ROW:
        raise Refusal(f"{what} is larger than any that the bot writes. Export it again.")
    checked = Record.checked(record)
    subjects = tuple(dict.fromkeys(checked.subjects))
    if len(subjects) > MAX_CHARACTERS:
        raise Refusal(f"{what} is about more characters than a campaign may have. Export it again.")
    return Row(archived, (*subjects, *_chronicle_subjects(checked, system, what)), data)


def _chronicle_subjects(record: Record, system: System, what: str) -> list[str]:
    if not record.chronicle:
        return [UNDATED] if chronicle.may_tell(system, record.deltas) else []
    subjects = chronicle.subjects(record.chronicle)
    texts = (text for entry in record.chronicle for text in (entry.text, entry.name, entry.verb))
    if len(subjects) > _MOST_YEARS or any(len(text) > chronicle.MAX_LINE or plain(text) != text for text in texts):
        raise Refusal(f"{what} has lines for the chronicle that the bot does not write. Export it again.")
    return subjects


def _prompt(values: Any) -> Prompt:
    is_call = isinstance(values, dict) and values.get("kind") == PromptKind.CALL
    size = len(_as_json(values, "An open request of that export"))
    if size > _LARGEST or (not is_call and (size > _LARGEST_REQUEST or _count_values(values) > _MOST_REQUEST_VALUES)):
        raise Refusal("An open request of that export is larger than any that the bot writes. Export it again.")
    prompt = Prompt.checked(values)
    archives.PromptPlace.checked({"key": prompt.key, "seq": prompt.seq})
    _check_payload(prompt)
    return prompt


def _check_payload(prompt: Prompt) -> None:
    """These kinds are parsed to be listed, so a damaged one would break all of `/pending`."""
    match prompt.kind:
        case PromptKind.CALL:
            prompt.payload(call_state.Call)
        case PromptKind.NOTICE:
            prompt.payload(Notice)
        case PromptKind.REQUEST | PromptKind.HARM | PromptKind.OFFER:
            _ = prompt.decision


def _count_values(value: Any) -> int:
    if isinstance(value, dict):
        return 1 + sum(map(_count_values, value.values()))
    if isinstance(value, list):
        return 1 + sum(map(_count_values, value))
    return 1


def _as_json(values: Any, what: str) -> bytes:
    try:
        return to_json(values)
    except ValueError:
        raise Refusal(f"{what} is not text. Export it again.") from None


def _refuse_tangles(places: dict[str, tuple[str, str | None]]) -> None:
    for key, (name, _) in places.items():
        place: str | None = key
        for _ in range(MAX_DEPTH):
            place = places.get(place, ("", "missing "))[1] if place else None
        if place:
            raise Refusal(f"In that export's world, the parent of {name} is missing, or over {MAX_DEPTH} levels deep.")
