"""Showing a sheet."""

from bot.engines import sheets
from bot.engines.layout import Item, Section
from bot.engines.names import MAX_NAME, pick
from bot.markup import code
from bot.services.actions import action, token
from bot.services.caller import Caller
from bot.services.replies import Card, Menu, Option, Reply
from bot.services.state import Character
from bot.services.view import View, look
from bot.wording import listing


async def show(caller: Caller, name: str | None, entry: str | None, *, private: bool) -> Reply:
    view = await look(caller)
    character = view.readable(view.known(name))
    reply = sheet_reply(view, character) if entry is None else _entry_reply(view, character, entry)
    reply.private |= private
    return reply


@action("sheet")
async def turn_page(caller: Caller, character_id: str, page: str) -> Reply:
    view = await look(caller)
    reply = sheet_reply(view, view.readable(view.by_id(character_id)))
    reply.page = int(page)
    return reply


def sheet_reply(view: View, character: Character) -> Reply:
    def work() -> tuple[list[tuple[str, str]], list[str], list[Option]]:
        sections = sheets.sections(view.system, character.actor, view.setting)
        rollable = [Option(name, name) for name in view.system.menu(character.sheet, view.setting)]
        return [(each.title, each.text) for each in sections], view.system.lacks(character.actor), rollable

    fields, lacks, rollable = view.derive(character, f"sheet of an NPC: {character.npc}", work)
    lines = [_keeper(view, character)]
    if lacks:
        lines.append(f"A draft, which still needs {listing(lacks)}. Add that with {code('/character set')}.")
    card = Card(
        character.name, "\n".join(lines), fields=list(fields), footer=f"{view.campaign.name} · {view.system.title}"
    )
    menu = [Menu("Roll…", token("roll", character.id), rollable)] if rollable and not character.retired else []
    return Reply(card, menu, private=character.npc, pager=token("sheet", character.id))


def _keeper(view: View, character: Character) -> str:
    if character.npc:
        keeper = "An NPC, known to the players" if character.revealed else "An NPC, hidden from the players"
    else:
        keeper = f"Played by {view.who(character.owner)}" if character.owner else "Played by nobody"
    return f"{keeper}{', and retired' * character.retired}."


def entries_of(view: View, character: Character) -> dict[str, tuple[Section, Item]]:
    """What `/sheet entry:` can show. Free text goes by the title above it."""

    def work() -> dict[str, tuple[Section, Item]]:
        sections = sheets.sections(view.system, character.actor, view.setting)
        return {
            section.title if section.prose else item.name[:MAX_NAME]: (section, item)
            for section in sections
            for item in section.items
        }

    return view.derive(character, "entries", work)


def _entry_reply(view: View, character: Character, typed: str) -> Reply:
    entries = entries_of(view, character)
    section, item = entries[pick(typed, entries, f"entry on {character.name}'s sheet", view.system.aliases)]
    card = Card(character.name, fields=[(section.title, f"{item.line}\n{item.detail}".strip())])
    return Reply(card, private=character.npc)
