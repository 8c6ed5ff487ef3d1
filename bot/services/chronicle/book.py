"""`/campaign book`: the sheets, the world, the chronicle and the family trees, as one HTML file."""

import asyncio
import base64
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.engines.sharing import handing
from bot.engines.sheets.layout import Section
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.characters import portraits
from bot.services.chronicle import reading
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.games import family_trees
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Reply
from bot.services.models.world import WorldEntry
from bot.services.runtime.caller import Caller
from bot.services.sharing import clocks
from bot.services.transfer.export_files import ExportFiles
from bot.services.transfer.exports import file_name
from bot.services.world import world_views
from bot.text.markup import code, in_words, label, unveil
from bot.text.prose import as_html

if TYPE_CHECKING:
    from jinja2 import Template

MOST_LINES = 10_000
"""How many lines of the chronicle a book holds. A phone's browser is slow with more."""
_PICTURES_SHARE = 0.6
"""How much of the file pictures may take."""


class SheetPage(NamedTuple):
    """A character. One with no sections is an NPC whose values the reader may not see."""

    character: Character
    keeper: str
    portrait: str
    sections: list[Section]


class ListedEntry(NamedTuple):
    entry: WorldEntry
    kind: str
    is_secret: bool
    depth: int


class _Pictures:
    """Pictures as `data:` addresses, for as long as there is room."""

    def __init__(self, room: int) -> None:
        self._room = room
        self.left_out = 0

    def address(self, content: bytes | None, kind: str) -> str:
        if content is None:
            return ""
        if len(text := base64.b64encode(content).decode()) > self._room:
            self.left_out += 1
            return ""
        self._room -= len(text)
        return f"data:image/{kind};base64,{text}"


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined  # Only the book needs it, and it takes memory.
    from markupsafe import Markup

    environment = Environment(
        loader=PackageLoader("data", "book"),
        autoescape=True,
        enable_async=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_marks,
    )
    environment.filters["day"] = _day
    environment.filters["styled"] = lambda text, members: Markup(as_html(in_words(text, members)))
    environment.get_template("style.css")
    return environment.get_template("book.html")


def _without_marks(value: object) -> object:
    """Only sheets that the reader may see get this far, so what is veiled on them is shown."""
    return label(unveil(value)) if type(value) is str and ("<" in value or not value.isprintable()) else value


def _day(seconds: int) -> str:
    day = datetime.fromtimestamp(min(seconds, 2**34), UTC)
    return f"{day.day} {day:%B %Y}"


async def make(caller: Caller) -> Reply:
    await require_campaign(caller)
    async with caller.runtime.locks.files(caller.server()):
        context = await require_campaign(caller)
        out = ExportFiles(caller, file_name(context.campaign.name, "html"))
        pictures = _Pictures(int(out.part_size * _PICTURES_SHARE))
        values = await _contents(context, pictures)
        pending: list[str] = []
        template = await asyncio.to_thread(_template)
        async for text in template.generate_async(values):
            pending.append(text)
            if len(pending) >= 500 or len(text) > 2000:
                await out.write("".join(pending).encode())
                pending.clear()
                if out.is_in_parts:
                    break
        await out.write("".join(pending).encode())
        files = out.finish()
    if len(files) > 1:
        raise Refusal(
            f"Even compressed, this book is over Discord's {out.part_size / 2**20:.0f} MiB for a file. "
            f"{code('/character export')} gives one sheet, and {code('/campaign export')} everything."
        )
    lines = ["Open it in a browser to read it, or to print it with a sheet to a page."]
    if values["has_secrets"]:
        lines.append("This copy holds secrets that players may not see.")
    if files[0].name.endswith(".gz"):
        lines.append("It is compressed to fit in Discord: unpack it first.")
    if pictures.left_out:
        lines.append(f"Pictures left out for want of room: {pictures.left_out}.")
    return Reply(Card(context.campaign.name, "\n".join(lines), "The book"), private=True, files=files)


async def _contents(context: CampaignContext, pictures: _Pictures) -> dict[str, Any]:
    rights = context.rights
    lines = []
    async for line in reading.newest_first(context):
        lines.append(line)
        if len(lines) > MOST_LINES:
            break
    known = sorted(context.characters.known(), key=lambda each: (each.npc, each.retired, fold(each.name)))
    readable = list(filter(rights.reads, known))
    world = world_views.known(context).values()
    its_clocks = clocks.known(context).values()
    has_secret_clock = any(each.secret for each in its_clocks)
    trees = [
        (tree.title, tree.lines, pictures.address(tree.picture.file.content, "png"), tree.picture.alt_text)
        for tree in await family_trees.of(context)
    ]
    return {
        "campaign": context.campaign,
        "members": context.state.members,
        "game": context.system.title,
        "calendar": context.system.calendar(context.setting),
        "made": context.caller.at,
        "has_secrets": any(each.npc for each in readable) or any(each.secret for each in world) or has_secret_clock,
        "cast": readable,
        "sheets": _pages(context, readable, pictures),
        "has_people": len(known) > len(readable),
        "people": _pages(context, [each for each in known if not rights.reads(each)], pictures),
        "world": _listed_entries(context, sorted(world, key=lambda each: fold(each.name))),
        "chapters": reading.chapters(context, lines[:MOST_LINES]),
        "most_lines": MOST_LINES if len(lines) > MOST_LINES else 0,
        "trees": trees,
        "loot": handing.gear_of(context.campaign.loot),
        "clocks": [(each, clocks.drawing(each)) for each in its_clocks],
    }


async def _pages(
    context: CampaignContext, characters: list[Character], pictures: _Pictures
) -> AsyncIterator[SheetPage]:
    """Each sheet is laid out when the template comes to it, so that only one is held at a time."""
    async for character in context.paced(characters):
        player = context.state.members.get(character.owner or 0)
        if character.npc:
            keeper = "An NPC" if character.revealed else "An NPC, hidden from the players"
        else:
            keeper = f"Played by {player}" if player else "A player character"
        portrait = pictures.address(await portraits.read(context, character), "webp")
        sections = context.sections(character.actor) if context.rights.reads(character) else []
        if character.retired:
            when = context.system.sheets.retirement(character.sheet, context.setting) if sections else ""
            keeper += f", retired{when}"
        yield SheetPage(character, keeper, portrait, sections)


def _listed_entries(context: CampaignContext, entries: list[WorldEntry]) -> dict[str, list[ListedEntry]]:
    """The outermost entries under the title of their kind, each with those inside it."""
    return {
        words["many"]: [
            ListedEntry(entry, world_views.KINDS[entry.kind]["one"], world_views.is_secret(context, entry), depth)
            for entry, depth in listed
        ]
        for kind, words in world_views.KINDS.items()
        if (listed := world_views.outline(entries, None, kind))
    }
