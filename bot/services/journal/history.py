"""`/history`: rolls and changes, a page at a time. It is private, since each reader may see different rows."""

from dataclasses import replace

from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.journal.recaps import gains
from bot.services.models.documents import Character
from bot.services.models.records import Kind, Record
from bot.services.models.replies import Button, Card, Reply
from bot.services.rolling.inline import words_of
from bot.services.runtime.caller import Caller
from bot.services.world import world_views
from bot.store.journal import Audience, JournalRow, Search
from bot.text.markup import italic, moment
from bot.text.wording import shortened

HISTORY = Action[str, int]("history")
routes = Routes()

_PAGE = 10


def subject(context: CampaignContext, name: str | None) -> Character | None:
    """The named character, or the caller's own. None, for a caller who has none, means the whole campaign."""
    return context.characters.default() if name is None else context.characters.require_readable(name)


async def show(caller: Caller, name: str | None) -> Reply:
    context = await require_campaign(caller)
    return await _page(context, subject(context, name), None)


@routes.on(HISTORY)
async def turn_page(caller: Caller, character_id: str, before: int) -> Reply:
    context = await require_campaign(caller)
    character = context.characters.require_readable(key=character_id) if character_id else None
    return replace(await _page(context, character, before if before else None), replaces=True)


async def _page(context: CampaignContext, character: Character | None, before: int | None) -> Reply:
    key = character.id if character else None
    rows = await context.journal(Search(_PAGE + 1, key, before=before))
    card = Card(character.name if character else context.campaign.name, "" if rows else "Nothing yet.", "History")
    async for row in context.paced(rows[:_PAGE]):
        record = Record.of(row)
        if told := card_of(context, row, record):
            if not (told.body or told.fields or row.undone):
                told.body = _earnings(context, record, character)
            card.fields.append(_entry(row, record, told))
    buttons = [Button("Newest", HISTORY.id(key or "", 0))] if before else []
    if len(rows) > _PAGE:
        buttons.append(Button("Older", HISTORY.id(key or "", rows[_PAGE - 1].seq)))
    return Reply(card, buttons, private=True)


def _earnings(context: CampaignContext, record: Record, only: Character | None) -> str:
    """What player characters earned by a row whose card does not say so, such as a session's end."""
    lines = []
    for key, amount, unit in record.tallies:
        character = context.state.characters.get(key)
        if character and not character.npc and only in (None, character) and (gained := gains([(unit, amount)])):
            lines.append(f"{character.name} earned {gained}")
    return "\n".join(lines)


def card_of(context: CampaignContext, row: JournalRow, record: Record) -> Card | None:
    """What a row may tell the caller today: nothing of what has become secret, and no text that was withdrawn."""
    if not world_views.may_show(context, record):
        return None
    if row.undone and row.kind != Kind.ROLL:
        return Card(record.card.title, heading=record.card.heading)
    return record.card.as_seen(by_gm=context.rights.sees_secret(row.shared))


def _entry(row: JournalRow, record: Record, card: Card) -> tuple[str, str]:
    is_roll = row.kind == Kind.ROLL
    inline = record.inline_rolls if is_roll else ()
    results = [shortened(f"{each.card.heading}: {each.card.title}", 120) for each in inline]
    headline = (
        f"{card.heading}: {card.title}"
        if is_roll and not inline
        else " · ".join(filter(None, (card.title, card.heading)))
    )
    marks = []
    if row.undone:
        marks.append("undone")
    if is_roll and row.audience != Audience.PUBLIC:
        marks.append("hidden")
    if record.prose and not record.roller:
        marks.append("narration")
    if inline:
        card = Card(body=words_of(record.prose) if record.prose else card.body)
    summary = " · ".join(filter(None, [card.summary(160), moment(row.at), *map(italic, marks)]))
    return shortened(headline, 120), "\n".join([*results, summary])
