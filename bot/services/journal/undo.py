"""`/undo` and "Redo": finding the change that is meant, and the private screen that asks first."""

from dataclasses import replace

from bot.engines.core.menus import Option
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.journal import restoring
from bot.services.journal.taking_back import (
    UNDO,
    Done,
    find_change,
    headline,
    rehearse,
    search_journal,
    take_back_or_ask,
)
from bot.services.models.payloads import UndoRequest
from bot.services.models.records import Kind, Record, UndoRight
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.services.world import world_views
from bot.store.journal import ALL_ROWS, Audience, JournalRow, Search
from bot.text.markup import bold, moment, plain

UNDO_CHOICE = Action[int, str]("undo-choice")
routes = Routes()

_LISTED = 10
_SEARCHED = 50
"""How many of the latest rows are searched for the last thing done, or for a deleted character's name."""

_IN_PLAY = ("premise", "fights", "loot", "spoils", "clocks")
"""The fields of a campaign whose changes are ordinary play, and are taken back at once."""


async def undo(caller: Caller, name: str | None) -> Reply:
    async with changing(caller) as context:
        character_id = None if name is None else await _character_id(context, name)
        last = await _last_thing(context, character_id)
        changes = await _latest_changes(context, character_id, last)
        if last and last in changes and _saw(context, last.row) and not _always_asks(last.record):
            trial = await rehearse(context, last)
            if not isinstance(trial, Refusal):
                return await take_back_or_ask(context, last, trial)
        shown = last if last in changes else next(iter(changes), None)
        return await _screen(context, changes, shown, character_id, last)


def _saw(context: CampaignTransaction, row: JournalRow) -> bool:
    """Whether the caller saw it happen: it was posted, or is their own."""
    return row.audience == Audience.PUBLIC or row.user_id == context.caller.user_id


async def _character_id(context: CampaignTransaction, name: str) -> str:
    """A deleted character is in no list any more, and is found by the row that deleted it."""
    if not context.characters.find(name):
        for _, record in await search_journal(context, Search(_SEARCHED, user_id=_own(context), undoable=True)):
            for collection, key, path, before, _ in record.deltas:
                is_removal = collection == "characters" and not path
                if is_removal and isinstance(before, dict) and find(name, [str(before["name"])]):
                    return key
    return context.characters.require_controlled(name).id


def _own(context: CampaignTransaction) -> int | None:
    """The user whose rows count: for a GM, anyone's."""
    return None if context.rights.is_gm else context.caller.user_id


async def _last_thing(context: CampaignTransaction, character_id: str | None) -> Done | None:
    """What others did in private is passed over, except a hidden roll, which leaves a post."""
    # A player's own blind roll is a thing that they did, though they may not read it.
    reader = None if context.rights.is_gm else ALL_ROWS
    for limit in (1, _SEARCHED):
        for row, record in await search_journal(context, Search(limit, character_id, _own(context)), reader):
            if not row.undone and record.undoes is None and (_saw(context, row) or row.kind == Kind.ROLL):
                return Done(row, record)
    return None


async def _latest_changes(context: CampaignTransaction, character_id: str | None, last: Done | None) -> list[Done]:
    """Newest first. A player also sees what others did to their character, with the reason why it stays."""
    searches = [Search(_LISTED, character_id, _own(context), undoable=True)]
    if not context.rights.is_gm:
        own = [each.id for each in (context.characters.default(), *context.characters.own()) if each]
        concerned = (
            [character_id] if character_id else [key for key in (last.record.subjects if last else ()) if key in own]
        )
        searches += [Search(_LISTED, key, undoable=True) for key in concerned or own[:1]]
    found = {change.row.seq: change for search in searches for change in await search_journal(context, search)}
    newest = sorted(found.values(), key=lambda change: -change.row.seq)
    listed = [change for change in newest if world_views.may_show(context, change.record)][:_LISTED]
    if (
        context.rights.is_gm
        and last
        and last.row.undoable
        and last not in newest
        and world_views.may_show(context, last.record)
    ):
        # Others' private choices have pushed it off the list.
        listed[_LISTED - 1 :] = [last]
    return listed


def _always_asks(record: Record) -> bool:
    """Whether a row is a session's start or end, a winter, a spring, or the making of a character."""
    return any(
        (collection == "characters" and not path and before is None)
        or (collection == "campaign" and path[0] not in _IN_PLAY and record.rank is not UndoRight.NAMED_GM)
        for collection, _, path, before, _ in record.deltas
    )


def _why_it_stays(last: Done) -> str:
    row, record = last
    if row.kind == Kind.ROLL:
        return "The last thing done cannot be undone. Dice stay as they fell."
    if row.kind == Kind.NOTE and any(button.action.startswith(prompts.DECLINE.id("")) for button in record.buttons):
        return "The last thing done is a request, which has changed nothing yet. “Decline” withdraws it."
    if row.kind == Kind.CHANGE:
        return f"The last thing done cannot be undone. {restoring.SEEN_STAYS_SEEN}"
    return "The last thing done cannot be undone."


async def _screen(
    context: CampaignTransaction,
    changes: list[Done],
    shown: Done | None,
    character_id: str | None,
    last: Done | None,
) -> Reply:
    """Privately: what would be taken back, and a menu of the other changes."""
    card = Card("Undo?" if shown else "Nothing to undo")
    controls: list[Control] = []
    if last and last not in changes:
        card.footer = _why_it_stays(last)
    if shown is None:
        card.body = (
            "There is no change left to take back." if context.rights.is_gm else "You have no change left to take back."
        )
        return Reply(card, private=True)
    row, record = shown
    trial = await rehearse(context, shown)
    if not (isinstance(trial, Refusal) or context.rights.is_gm) and await _is_asked_for(context, row):
        trial = Refusal("You have asked for that already, and it waits for a GM.")
    outcome = trial if isinstance(trial, Refusal) else "This would be taken back."
    card.body = f"{bold(headline(record))} · {moment(row.at)}\n{outcome}"
    if not isinstance(trial, Refusal):
        await restoring.describe(trial, record, card, secret=True)
        controls.append(Button("Undo", UNDO.id(context.state.id, row.seq), Style.DANGER))
    options = []
    for change in changes:
        tried = trial if change == shown else await rehearse(context, change)
        hint = plain(str(tried)) if isinstance(tried, Refusal) else change.record.card.summary(100)
        options.append(Option(plain(headline(change.record)), str(change.row.seq), hint))
    controls.append(Menu("The latest changes…", UNDO_CHOICE.id(context.state.id, character_id or ""), options))
    return Reply(card, controls, private=True)


async def _is_asked_for(context: CampaignTransaction, row: JournalRow) -> bool:
    decisions = [prompt.decision for prompt in await prompts.undecided(context)]
    return any(isinstance(each, UndoRequest) and each.undo == row.seq for each in decisions)


@routes.on(UNDO_CHOICE)
async def choose(caller: Caller, campaign_id: int, character_id: str, *seqs: str) -> Reply:
    async with changing(caller) as context:
        shown = await find_change(context, int(seqs[0]), campaign_id)
        changes = await _latest_changes(context, character_id or None, shown)
        return replace(await _screen(context, changes or [shown], shown, character_id, None), replaces=True)


@routes.on(UNDO)
async def confirm(caller: Caller, campaign_id: int, seq: int) -> Reply:
    """Answers both "Undo" and "Redo", whose row is the undo."""
    async with changing(caller) as context:
        change = await find_change(context, seq, campaign_id)
        if isinstance(trial := await rehearse(context, change), Refusal):
            raise trial
        return replace(await take_back_or_ask(context, change, trial), spent=UNDO.id(campaign_id, seq))
