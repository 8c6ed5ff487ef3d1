"""`/history`: rolls and changes, a page at a time. It is private, since each reader may see different rows."""

from bot.markup import bold, italic, moment, plain, strike
from bot.services.actions import action, token
from bot.services.caller import Caller
from bot.services.records import Kind, Record
from bot.services.replies import Button, Card, Reply
from bot.services.state import Character
from bot.services.view import View, look
from bot.store.journal import Line, Search
from bot.store.tables import Audience
from bot.wording import shortened

_PAGE = 10


def subject(view: View, name: str | None) -> Character | None:
    """Whose past is asked for: with no name the caller's character or, for one who has none, everyone's."""
    return view.default_character() if name is None else view.readable(view.known(name))


async def show(caller: Caller, name: str | None) -> Reply:
    view = await look(caller)
    return await _page(view, subject(view, name), None)


@action("history")
async def turn_page(caller: Caller, character_id: str, before: str) -> Reply:
    view = await look(caller)
    character = view.readable(view.by_id(character_id)) if character_id else None
    reply = await _page(view, character, int(before) if before else None)
    reply.replaces = True
    return reply


async def _page(view: View, character: Character | None, before: int | None) -> Reply:
    key = character.id if character else None
    lines = await view.journal(Search(_PAGE + 1, key, before=before))
    body = "\n\n".join(_entry(view, line) for line in lines[:_PAGE]) or "Nothing has happened yet."
    buttons = [Button("Newest", token("history", key or "", ""))] if before else []
    if len(lines) > _PAGE:
        buttons.append(Button("Older", token("history", key or "", lines[_PAGE - 1].seq)))
    return Reply(Card(character.name if character else view.campaign.name, body, "History"), buttons, private=True)


def _entry(view: View, line: Line) -> str:
    card = Record.model_validate_json(line.data).card.as_seen(by_gm=view.sees_secret(line.shared))
    headline = f"{shortened(card.heading, 90)}: {(strike if line.undone else bold)(shortened(card.title, 70))}"
    marks = ["undone"] * line.undone + ["hidden"] * (line.audience != Audience.PUBLIC and line.kind == Kind.ROLL)
    told = [text for _, text in card.fields] if line.kind == Kind.ROLL else [card.body]
    detail = shortened(" · ".join(plain("\n".join(told)).splitlines()), 100)
    return " · ".join([headline, moment(line.at), *map(italic, marks)]) + (f"\n{detail}" if detail else "")
