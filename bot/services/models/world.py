"""The stored entries of the shared world."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from bot.engines.core.identifiers import Count, Key
from bot.engines.sharing.table_text import MAX_LINES
from bot.engines.sheets.documents import Document, Name, Text
from bot.services.models.stored import Snowflake, Stored

MAX_WORLD_ENTRIES = 1000
MAX_DEPTH = 8
WorldEntryKind = Literal["location", "point", "npc", "template", "faction", "note", "table", "deck"]
Detail = Literal["Goals", "Dreams", "Structure"]


class DrawnCard(Document):
    text: Text
    hidden_in: Count = 0
    """The journal row of the roll that drew it, for as long as that roll is hidden."""


class WorldEntry(Stored):
    """An entry of the shared world."""

    id: Key
    name: Name
    kind: WorldEntryKind
    text: Text = ""
    details: dict[Detail, Text] = {}
    parent: Key | None = None
    author: Snowflake | None = None
    editor: Snowflake | None = None
    """Who last changed its text, once someone other than the author has."""
    secret: bool = False
    shared: bool = False
    drawn: Annotated[tuple[DrawnCard, ...], Field(max_length=MAX_LINES)] = ()
    """The cards that are out of a deck."""

    @property
    def is_rolled(self) -> bool:
        return self.kind in ("table", "deck")

    @property
    def may_have_sheet(self) -> bool:
        return self.kind in ("npc", "template")


def lineage(world: Mapping[str, WorldEntry], entry: WorldEntry) -> Iterator[WorldEntry]:
    """An entry, and those that it lies inside."""
    yield entry
    if parent := world.get(entry.parent or ""):
        yield from lineage(world, parent)


def is_secret(world: Mapping[str, WorldEntry], entry: WorldEntry) -> bool:
    """Whether an entry is secret, or lies inside one that is."""
    return any(each.secret for each in lineage(world, entry))
