"""The lines of the chronicle that a journal row holds, or that its deltas tell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from bot.engines.core.actor import Deed
from bot.engines.core.system import System
from bot.services.models.deltas import Delta
from bot.services.models.documents import Character
from bot.services.models.records import ChronicleEntry, Record
from bot.store import journal
from bot.text.markup import plain
from bot.text.wording import shortened

MAX_LINE = 1000
_TELLING_FIELDS = ("sessions", "retired")
"""The fields of a campaign or a character whose changes the chronicle tells of, in every game."""
_DISCORD_ID = re.compile(r"\d{17}")


class Derived(NamedTuple):
    entries: list[ChronicleEntry]
    begins_year: bool


def entry_of(deed: Deed, elapsed: int, character: Character | None) -> ChronicleEntry:
    key, name = (character.id, character.name) if character else ("", "")
    return ChronicleEntry(shortened(plain(deed.text), MAX_LINE), elapsed, key, name, deed.verb, deed.topic)


def subjects(entries: Iterable[ChronicleEntry]) -> list[str]:
    """The subjects under which the store finds a row with these lines."""
    years = {journal.chronicle_of_year(entry.elapsed) for entry in entries}
    return [journal.CHRONICLE, *years] if years else []


def derive(system: System, deltas: Iterable[Delta], characters: Mapping[str, Character], elapsed: int = 0) -> Derived:
    """Sessions, retirements, and what the game makes of each sheet's changes. Nothing is told of an NPC."""
    told: list[tuple[str, Deed]] = []
    changes: defaultdict[str, dict[tuple[str, ...], tuple[Any, Any]]] = defaultdict(dict)
    for collection, key, path, before, after in deltas:
        match collection, path:
            case _, ("sheet" | "setting", _, *_):
                changes[key][path[1:]] = (before, after)
            case "campaign", ("sessions", number) if before is None:
                told.append(("", Deed("", f"Session {number} begins.")))
            case "characters", ("retired",):
                told.append((key, Deed("retires" if after else "returns from retirement")))
    of_setting = changes.pop("", {})
    for key, changed in changes.items():
        if (character := characters.get(key)) and not character.npc:
            told += [(key, deed) for deed in system.chronicle.deeds(system.sheets.kinds, changed)]

    entries = []
    for key, deed in told:
        if not key:
            entries.append(entry_of(deed, elapsed, None))
        elif (character := characters.get(key)) and not character.npc:
            entries.append(entry_of(deed, elapsed, character))
    return Derived(entries, system.chronicle.begins_year(of_setting))


def may_tell(system: System, deltas: Iterable[Delta]) -> bool:
    """Whether a row of release 1.0.0 with these deltas has to be read for the chronicle."""
    fields = {*_TELLING_FIELDS, *system.chronicle.telling_fields(system.sheets.kinds)}
    return any(step in fields for delta in deltas for step in delta.path[:2])


def tells_only_the_time(entry: ChronicleEntry, record: Record) -> bool:
    """Whether a line of a row marks a session or a year. It holds nothing about anyone, so an erasure leaves it.

    A line about no character is either that or a member's own words. Time passes by a change, whereas a member's words
    have a row that changes nothing and concerns nobody.
    """
    if entry.character:
        return False
    if record.deltas or record.subjects:
        return True
    # An earlier erasure may have emptied the row. Release 2.0.0 then also left words that held the erased member's id.
    is_emptied = not (record.card.body or record.card.fields)
    return is_emptied and not _DISCORD_ID.search(entry.text)


def dating_deltas(system: System, record: Record) -> tuple[Delta, ...]:
    """The deltas by which a row of release 1.0.0, which has no lines, tells of a new session or year."""
    if record.chronicle or record.undoes:
        return ()
    own = [each for each in record.deltas if each.collection == "campaign"]
    setting = [each for each in own if each.path[:1] == ("setting",)]
    if system.chronicle.begins_year({each.path[1:]: (each.before, each.after) for each in setting}):
        return tuple(setting)
    return tuple(each for each in own if each.path[:-1] == ("sessions",))
