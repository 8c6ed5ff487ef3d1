"""The one query that reads the journal. It never returns a row that its reader may not see."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, case, func, or_, select, text

from bot.store.tables import journal, subjects

CHRONICLE = "(chronicle)"
"""A subject that is no character's id. Searching for it finds the rows of the chronicle by an index."""
UNDATED = "(undated)"
"""The subject of rows from release 1.0.0 whose deltas may tell something for the chronicle."""
_LARGE_ROW = 8192


def chronicle_of_year(elapsed: int) -> str:
    """The subject of one year's rows."""
    return f"(year {elapsed})"


def gathered_in(post: str) -> str:
    """The subject of the rows that one post gathers."""
    return f"(post {post})"


class Audience(StrEnum):
    PUBLIC = auto()
    PRIVATE = auto()
    """Whoever acted, and the GMs."""
    GMS = auto()


@dataclass(frozen=True, slots=True)
class Reader:
    user_id: int | None = None
    named_gm: bool = False
    acting_gm: bool = False


PUBLIC_ROWS = Reader()
ALL_ROWS = Reader(named_gm=True)
"""The reader for rules that must know all that happened. What it reads must not be shown as it is."""


class JournalRow(NamedTuple):
    seq: int
    interaction_id: int | None
    at: int
    user_id: int | None
    kind: str
    audience: str
    shared: bool
    undoable: bool
    undone: bool
    data: str


@dataclass(frozen=True, slots=True)
class Search:
    """Which rows are wanted. They come newest first."""

    limit: int
    character: str | None = None
    user_id: int | None = None
    interaction_id: int | None = None
    kind: str | None = None
    seqs: Collection[int] | None = None
    after: int | None = None
    before: int | None = None
    undoable: bool = False


def query(campaign_id: int, reader: Reader, search: Search, *, small_only: bool = False) -> Select[Any]:
    """The query for the rows that a reader may see.

    With `small_only`, a large row comes without its data, so that a page of rows has a bounded size.
    """
    row = journal.c
    data = case((func.length(row.data) < _LARGE_ROW, row.data)) if small_only else row.data
    found = select(*(row[column] for column in JournalRow._fields[:-1]), data).where(row.campaign_id == campaign_id)
    seq = row.seq
    if search.character is not None:
        about = and_(subjects.c.campaign_id == row.campaign_id, subjects.c.seq == row.seq)
        found = found.join_from(subjects, journal, about).where(subjects.c.character_id == search.character)
        seq = subjects.c.seq
    for column in ("user_id", "interaction_id", "kind"):
        if (wanted := getattr(search, column)) is not None:
            found = found.where(row[column] == wanted)
    if search.seqs is not None:
        found = found.where(seq.in_(search.seqs))
    if search.after is not None:
        found = found.where(seq > search.after)
    if search.before is not None:
        found = found.where(seq < search.before)
    if search.undoable:
        # Spelled as the partial index is, or SQLite does not use that.
        found = found.where(text("undoable"))
    if not reader.named_gm:
        found = found.where(_visible_to(reader))
    return found.order_by(seq.desc()).limit(search.limit)


def _visible_to(reader: Reader) -> ColumnElement[bool]:
    row = journal.c
    ways: list[ColumnElement[bool]] = [row.audience == Audience.PUBLIC.value]
    if reader.user_id is not None:
        ways.append(and_(row.audience == Audience.PRIVATE.value, row.user_id == reader.user_id))
    if reader.acting_gm:
        ways.append(row.shared.is_(True))
    return or_(*ways)
