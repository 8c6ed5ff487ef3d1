"""The JSON of exports. It is a released format: see docs/architecture.md."""

import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from bot.engines.documents import Document, Name
from bot.engines.registry import SYSTEMS
from bot.engines.sheets import System
from bot.markup import code
from bot.refusal import Refusal
from bot.services.records import Kind
from bot.services.state import MAX_CHARACTERS, MAX_LORE, Count, Snowflake
from bot.store.tables import Audience

FORMAT = 1
MAX_UNPACKED = 128 * 2**20


class CharacterArchive(Document):
    hearthroll: Literal["character"] = "character"
    format: Literal[1] = 1
    system: Name
    name: Name
    npc: bool = False
    sheet: dict[str, Any]


class ArchivedLine(Document):
    seq: Annotated[Count, Field(ge=1)]
    at: Count
    user: Snowflake | None
    kind: Kind
    audience: Audience
    shared: bool
    undone: bool
    record: dict[str, Any]


class CampaignArchive(Document):
    """All but the `journal`, which is a list of `ArchivedLine`, newest first."""

    hearthroll: Literal["campaign"] = "campaign"
    format: Literal[1] = 1
    server: Snowflake
    members: Annotated[dict[Snowflake, Name | Literal[""]], Field(max_length=100_000)]
    campaign: dict[str, Any]
    characters: Annotated[list[dict[str, Any]], Field(max_length=MAX_CHARACTERS)]
    lore: Annotated[list[dict[str, Any]], Field(max_length=MAX_LORE)]


def parse(text: str, kind: str, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> dict[str, Any]:
    """The values of an export of this kind, in a format that this release knows."""
    try:
        values = json.loads(text, object_hook=object_hook)
    except json.JSONDecodeError as error:
        raise Refusal(f"That JSON is damaged or cut short, at line {error.lineno}. Export it again.") from None
    except (RecursionError, ValueError):
        raise Refusal("That JSON is nested too deeply, or has an endless number. Export it again.") from None
    found = values.get("hearthroll") if isinstance(values, dict) else None
    if found != kind:
        if found in ("character", "campaign"):
            raise Refusal(f"That is the export of a {found}. Bring it in with {code(f'/{found} import')}.")
        raise Refusal(f"That JSON is not an export of Hearthroll's. Make one with {code(f'/{kind} export')}.")
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise Refusal("That export is from a newer release of Hearthroll. Ask the host to upgrade the bot.")
    checked: dict[str, Any] = values
    return checked


def system_of(key: str) -> System:
    if key not in SYSTEMS:
        raise Refusal(f"That export is for a game that this release does not know: {key}.")
    return SYSTEMS[key]
