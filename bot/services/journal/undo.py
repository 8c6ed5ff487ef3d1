"""`/undo` and "Redo". Each is a new row of the journal, and a redo is the undoing of an undo."""

from dataclasses import replace

from bot.engines import registry
from bot.engines.core.actor import Approval
from bot.engines.core.menus import Option
from bot.engines.core.outcomes import SheetEdit
from bot.engines.editing.approval import approval_for
from bot.engines.editing.field_changes import unshown_lines
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.services.core import boards, gathering, prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.journal import across_options, restoring
from bot.services.models.documents import Character
from bot.services.models.payloads import UndoRequest
from bot.services.models.records import Kind, Record, RecordDetails, UndoRight, author_of
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.services.world import world_views
from bot.store.journal import ALL_ROWS, Audience, JournalRow, Reader, Search
from bot.text.markup import bold, moment, plain
from bot.text.wording import count

UNDO_CHOICE = Action[int, str]("undo-choice")
UNDO = Action[int, int]("undo")
routes = Routes()

_LISTED = 10
_SEARCHED = 50
"""How many of the latest rows are searched for the last thing done, or for a deleted character's name."""

_IN_PLAY = ("premise", "fights", "loot", "spoils", "clocks")
"""The fields of a campaign whose changes are ordinary play, and are taken back at once."""

Change = tuple[JournalRow, Record]


async def undo(caller: Caller, name: str | None) -> Reply:
    async with changing(caller) as context:
        character_id = None if name is None else await _character_id(context, name)
        last = await _last_thing(context, character_id)
        changes = await _latest_changes(context, character_id, last)
        if last and last in changes and _saw(context, last[0]) and not _always_asks(last[1]):
            trial = await _trial(context, last)
            if not isinstance(trial, Refusal):
                return await _take_back_or_ask(context, last, trial)
        shown = last if last in changes else next(iter(changes), None)
        return await _screen(context, changes, shown, character_id, last)


def _saw(context: CampaignTransaction, row: JournalRow) -> bool:
    """Whether the caller saw it happen: it was posted, or is their own."""
    return row.audience == Audience.PUBLIC or row.user_id == context.caller.user_id


async def _changes(context: CampaignTransaction, search: Search, reader: Reader | None = None) -> list[Change]:
    return [(row, Record.of(row)) async for row in context.paced(await context.journal(search, reader))]


async def _character_id(context: CampaignTransaction, name: str) -> str:
    """A deleted character is in no list any more, and is found by the row that deleted it."""
    if not context.characters.find(name):
        for _, record in await _changes(context, Search(_SEARCHED, user_id=_own(context), undoable=True)):
            for collection, key, path, before, _ in record.deltas:
                is_removal = collection == "characters" and not path
                if is_removal and isinstance(before, dict) and find(name, [str(before["name"])]):
                    return key
    return context.characters.require_controlled(name).id


def _own(context: CampaignTransaction) -> int | None:
    """The user whose rows count: for a GM, anyone's."""
    return None if context.rights.is_gm else context.caller.user_id


async def _last_thing(context: CampaignTransaction, character_id: str | None) -> Change | None:
    """What others did in private is passed over, except a hidden roll, which leaves a post."""
    # A player's own blind roll is a thing that they did, though they may not read it.
    reader = None if context.rights.is_gm else ALL_ROWS
    for limit in (1, _SEARCHED):
        for row, record in await _changes(context, Search(limit, character_id, _own(context)), reader):
            if not row.undone and record.undoes is None and (_saw(context, row) or row.kind == Kind.ROLL):
                return row, record
    return None


async def _latest_changes(context: CampaignTransaction, character_id: str | None, last: Change | None) -> list[Change]:
    """Newest first. A player also sees what others did to their character, with the reason why it stays."""
    searches = [Search(_LISTED, character_id, _own(context), undoable=True)]
    if not context.rights.is_gm:
        own = [each.id for each in (context.characters.default(), *context.characters.own()) if each]
        concerned = (
            [character_id] if character_id else [key for key in (last[1].subjects if last else ()) if key in own]
        )
        searches += [Search(_LISTED, key, undoable=True) for key in concerned or own[:1]]
    found = {change[0].seq: change for search in searches for change in await _changes(context, search)}
    newest = sorted(found.values(), key=lambda change: -change[0].seq)
    listed = [change for change in newest if world_views.may_show(context, change[1])][:_LISTED]
    if (
        context.rights.is_gm
        and last
        and last[0].undoable
        and last not in newest
        and world_views.may_show(context, last[1])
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


async def _revert(context: CampaignTransaction, change: Change) -> None:
    row, record = change
    if row.undone or not (row.undoable or record.undoes):
        raise Refusal("That has been taken back already." if row.undone else "That cannot be undone.")
    if record.rank is UndoRight.NAMED_GM and not context.rights.is_named_gm:
        raise Refusal("That is a change to the campaign, which only its named GMs can take back.")
    if not context.rights.is_gm and (record.throws or row.kind == Kind.ROLL):
        raise Refusal("Only a GM can undo dice or harm, or what was made by rolling dice.")
    if not context.rights.is_gm and record.rank is UndoRight.GM:
        if row.user_id == context.caller.user_id:
            raise Refusal("That followed from dice or from a GM's decision, and only a GM can take it back.")
        raise Refusal("That is a GM's change, and only a GM can take it back.")
    if not context.rights.is_gm and row.user_id != context.caller.user_id:
        raise Refusal("That is someone else's change. Only they or a GM can take it back.")
    changed = (context.state.characters.get(each.id) for each in record.deltas if each.collection == "characters")
    if not context.rights.is_gm and any(each and each.npc for each in changed):
        raise Refusal("That changed an NPC's sheet, and only a GM can take it back.")
    await restoring.revert(context, row, record)


async def _trial(context: CampaignTransaction, change: Change) -> CampaignTransaction | Refusal:
    """The campaign with a row taken back, in a copy that is never committed, or the reason why it cannot be."""
    try:
        await _revert(trial := CampaignTransaction(context.caller, context.before), change)
    except Refusal as refusal:
        return refusal
    return trial


def _what(record: Record) -> str:
    return " · ".join(filter(None, (record.card.title, record.card.heading)))


def _why_it_stays(last: Change) -> str:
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
    changes: list[Change],
    shown: Change | None,
    character_id: str | None,
    last: Change | None,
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
    trial = await _trial(context, shown)
    if not (isinstance(trial, Refusal) or context.rights.is_gm) and await _is_asked_for(context, row):
        trial = Refusal("You have asked for that already, and it waits for a GM.")
    outcome = trial if isinstance(trial, Refusal) else "This would be taken back."
    card.body = f"{bold(_what(record))} · {moment(row.at)}\n{outcome}"
    if not isinstance(trial, Refusal):
        await restoring.describe(trial, record, card, secret=True)
        controls.append(Button("Undo", UNDO.id(context.state.id, row.seq), Style.DANGER))
    options = []
    for change in changes:
        tried = trial if change == shown else await _trial(context, change)
        hint = plain(str(tried)) if isinstance(tried, Refusal) else change[1].card.summary(100)
        options.append(Option(plain(_what(change[1])), str(change[0].seq), hint))
    controls.append(Menu("The latest changes…", UNDO_CHOICE.id(context.state.id, character_id or ""), options))
    return Reply(card, controls, private=True)


async def _is_asked_for(context: CampaignTransaction, row: JournalRow) -> bool:
    decisions = [prompt.decision for prompt in await prompts.undecided(context)]
    return any(isinstance(each, UndoRequest) and each.undo == row.seq for each in decisions)


async def refusal_to_grant(context: CampaignContext, asked: UndoRequest) -> Refusal | None:
    """Why the caller's "Grant" of this request would be refused, if it would."""
    trial = CampaignTransaction(context.caller, context.state)
    try:
        await _revert(trial, await _find_change(trial, asked.undo))
    except Refusal as refusal:
        return refusal
    return None


async def _find_change(context: CampaignTransaction, seq: int, campaign_id: int | None = None) -> Change:
    found = await _changes(context, Search(1, seqs=[seq]))
    if campaign_id not in (None, context.state.id) or not found or not world_views.may_show(context, found[0][1]):
        raise Refusal("That change is not one of this campaign's that you can see.")
    return found[0]


@routes.on(UNDO_CHOICE)
async def choose(caller: Caller, campaign_id: int, character_id: str, *seqs: str) -> Reply:
    async with changing(caller) as context:
        shown = await _find_change(context, int(seqs[0]), campaign_id)
        changes = await _latest_changes(context, character_id or None, shown)
        return replace(await _screen(context, changes or [shown], shown, character_id, None), replaces=True)


@routes.on(UNDO)
async def confirm(caller: Caller, campaign_id: int, seq: int) -> Reply:
    """Answers both "Undo" and "Redo", whose row is the undo."""
    async with changing(caller) as context:
        change = await _find_change(context, seq, campaign_id)
        if isinstance(trial := await _trial(context, change), Refusal):
            raise trial
        return replace(await _take_back_or_ask(context, change, trial), spent=UNDO.id(campaign_id, seq))


async def grant(context: CampaignTransaction, seq: int) -> Reply:
    """Carry out a player's request to take a row back."""
    return await _take_back(context, await _find_change(context, seq))


async def _take_back_or_ask(context: CampaignTransaction, change: Change, trial: CampaignTransaction) -> Reply:
    row, record = change
    for key, character in () if context.rights.is_gm else trial.row.subjects.items():
        approval = await _approval(context, change, context.state.characters.get(key), trial.state.characters.get(key))
        if context.rights.must_ask(character, approval):
            await restoring.describe(trial, record, card := Card(), secret=False)
            lines = ["Redo a change" if record.undoes else f"Undo: {_what(record)}", *_field_lines(card)]
            now = context.state.characters.get(key)
            if now and key in trial.state.characters:
                lines += unshown_lines(now.actor, character.sheet, context.scene())
            elif now is None and (years := await across_options.years_since(context, row)):
                lines.append(f"{character.name} comes back {count(years, 'year')} older.")
            is_returning = now is None or (now.retired and not character.retired)
            if is_returning and context.system.calendar(context.setting):
                lines.append("Any years that pass before “Grant” make them older too.")
            asked = UndoRequest(undo=row.seq, name=None if key in context.state.characters else character.name)
            await prompts.refuse_if_asked(context, character, asked)
            reason = "making that change by hand would need one"
            return prompts.request(context, character, asked, "\n".join(lines), reason)
    return await _take_back(context, change)


def _field_lines(card: Card) -> list[str]:
    """The fields as lines of a request. Where several sheets would change, each line says whose it is."""
    return [text if len(card.fields) == 1 else f"{title}: {text}" for title, text in card.fields]


async def _approval(
    context: CampaignTransaction, change: Change, now: Character | None, then: Character | None
) -> Approval:
    """When a player needs a GM to turn a character from what it is `now` into what it was `then`."""
    row, record = change
    if now is None and await across_options.years_since(context, row):
        return Approval.ALWAYS
    if now is None or then is None:
        return Approval.IN_SESSION if now is None or context.campaign.in_play(now) else Approval.NEVER
    if now.owner != context.caller.user_id or now.retired:
        return Approval.ALWAYS
    if then.retired:
        return Approval.NEVER if context.system.retires_in_session else Approval.IN_SESSION
    edit = registry.restored(SheetEdit, record.edit) if record.edit else None
    if edit and record.undoes:
        return edit.apply(now.actor, context.scene()).approval
    if edit and edit.spends:
        return Approval.ALWAYS if await restoring.has_rolled_since(context, now.id, row.seq) else Approval.NEVER
    return approval_for(context.system.sheets, now.sheet, then.sheet)


async def _take_back(context: CampaignTransaction, change: Change) -> Reply:
    row, record = change
    await _revert(context, change)
    context.writes.mark_undone(row.seq, undone=True)
    if record.gathered:
        context.caller.aftermath.stale_boards.append(gathering.board_name(record.gathered.post))
    if record.undoes:
        original = (await _find_change(context, record.undoes))[1]
        if original.undoes:
            raise Refusal("A redo cannot be undone. Undo the change itself again.")
        context.writes.mark_undone(record.undoes, undone=False)
        if original.gathered:
            context.caller.aftermath.stale_boards.append(gathering.board_name(original.gathered.post))
        waiting = await prompts.set_withdrawn(context, record.undoes, withdrawn=False)
        card = Card("Redone", _what(original), f"Put back by {context.caller.name}")
        controls = []
        if original.prose and not original.inline_rolls:
            context.caller.aftermath.stale_boards.append(prompts.board_name(record.undoes))
        if waiting:
            link = await boards.link(context.caller, prompts.board_name(record.undoes))
            card.body += f"\nWhat waited for a button waits again. {link}".rstrip()
    else:
        await prompts.set_withdrawn(context, row.seq, withdrawn=True)
        waiting = []
        card = Card("Undone", _undone(record), f"Taken back by {context.caller.name}")
        controls = [Button("Redo", UNDO.id(context.state.id, context.seq))]
    key = record.entry_delta.id if record.entry_delta else ""
    entry = context.state.world.get(key) or context.before.world.get(key)
    secret = row.audience != Audience.PUBLIC or bool(entry and world_views.is_secret(context, entry))
    context.repeats_old_secret = secret and not row.shared
    await restoring.describe(context, record, card, secret=secret)
    if not secret and (record.throws or record.quotes) and not record.undoes:
        card.footer = f"Only its changes to the sheets are taken back. {restoring.SEEN_STAYS_SEEN}"
    details: RecordDetails = {"undoes": row.seq, "edit": record.edit, "quotes": author_of(row)}
    if record.rank is UndoRight.NAMED_GM:
        details["rank"] = record.rank
    reply = context.record_and_reply(card, *controls, kind=Kind.NOTE, secret=secret, **details)
    if row.audience == Audience.PRIVATE and not context.rights.is_gm:
        # A player has to find the row again, to redo it.
        context.row.audience = Audience.PRIVATE
    if record.prose and not record.inline_rolls:
        reply.succeeds = prompts.board_name(row.seq)
    reply.mention = [user_id for prompt in waiting for user_id in prompts.deciders(context, prompt)]
    return reply


def _undone(record: Record) -> str:
    """What the row was. A name that it gave is withdrawn text, so the restored name stands in its place."""
    for delta in record.deltas:
        if delta.path == ("name",):
            return f"{delta.before} · {record.card.heading}"
    return _what(record)
