"""Taking a character or a whole campaign out. Exports are private."""

import asyncio
import gzip
import math
import re

from pydantic_core import to_json

from bot.engines import entries, sheets
from bot.markup import code
from bot.services.archives import MAX_UNPACKED, CampaignArchive, CharacterArchive
from bot.services.caller import Caller
from bot.services.records import author_of
from bot.services.replies import Card, File, Reply
from bot.services.state import Character
from bot.services.view import View, look
from bot.store.journal import Line, Search
from bot.wording import count

MAX_PARTS = 5
_ENVELOPE = 16 * 1024
"""Room for the rest of the request that carries a file."""


def file_name(name: str, ending: str) -> str:
    stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-").lower()
    return f"{stem or 'export'}.{ending}"


def archive_of(view: View, character: Character) -> CharacterArchive:
    sheet = character.sheet.model_dump(mode="json", exclude_none=True)
    return CharacterArchive(system=view.system.key, name=character.name, npc=character.npc, sheet=sheet)


async def character(caller: Caller, name: str | None) -> Reply:
    view = await look(caller)
    who = view.readable(view.known(name))
    lines = [f"Name: {entries.quote(who.name)}", "", *sheets.as_entries(view.system, who.sheet, view.setting), ""]
    files = [
        File(file_name(who.name, "json"), archive_of(view, who).model_dump_json(indent=2).encode()),
        File(file_name(who.name, "txt"), "\n".join(lines).encode()),
    ]
    body = (
        f"The JSON is an exact copy, and the text is for reading and editing. {code('/character import')} takes either."
    )
    return Reply(Card(who.name, body, "Export"), private=True, files=files)


async def campaign(caller: Caller) -> Reply:
    view = await look(caller)
    view.require_named_gm("export the campaign")
    # The view holds the documents of this version, whatever is committed while the journal is read.
    up_to_now = Search(0, before=view.state.version + 1)
    rows = [_line(line) async for line in caller.hearth.database.whole_journal(view.state.id, view.reader, up_to_now)]
    whole = await asyncio.to_thread(_campaign_json, view, rows)
    files = await packed(File(file_name(view.campaign.name, "json"), whole), caller.file_limit)
    body = f"It holds {count(len(view.characters), 'character')}, the world and all history, secrets included."
    if len(whole) > MAX_UNPACKED or len(files) > MAX_PARTS:
        body += f" It is larger than {code('/campaign import')} takes, so ask the host for a backup as well."
    else:
        parts = f" Give it all {len(files)} parts, in order." * (len(files) > 1)
        body += f" {code('/campaign import')} brings it back.{parts}"
    return in_parts(Card(view.campaign.name, body, "Export"), files)


def _line(line: Line) -> bytes:
    head = {"seq": line.seq, "at": line.at, "user": author_of(line), "kind": line.kind, "audience": line.audience}
    return b'%s,"record":%s}' % (
        to_json(head | {"shared": line.shared, "undone": line.undone})[:-1],
        line.data.encode(),
    )


def _campaign_json(view: View, rows: list[bytes]) -> bytes:
    archive = CampaignArchive(
        server=view.state.guild_id,
        members=view.members,
        campaign=view.campaign.json_values(),
        characters=[each.json_values() for each in view.characters.values()],
        lore=[each.json_values() for each in view.lore.values()],
    )
    return b'%s,\n  "journal": [\n%s\n  ]\n}\n' % (to_json(archive, indent=2)[:-2], b",\n".join(rows))


async def packed(file: File, limit: int) -> list[File]:
    """The file as it is, or compressed, or that in numbered parts: whichever first fits."""
    limit -= min(_ENVELOPE, limit // 2)
    if len(file.content) <= limit:
        return [file]
    small = await asyncio.to_thread(gzip.compress, file.content, 6)
    if len(small) <= limit:
        return [File(f"{file.name}.gz", small)]
    parts = range(math.ceil(len(small) / limit))
    return [File(f"{file.name}.gz.{part + 1:03}", small[part * limit : (part + 1) * limit]) for part in parts]


def in_parts(card: Card, files: list[File]) -> Reply:
    """One message for each file, since Discord limits the size of a whole request too."""
    rest = [Reply(Card(f"Part {number}"), private=True, files=[file]) for number, file in enumerate(files[1:], 2)]
    return Reply(card, private=True, files=files[:1], then=rest)
