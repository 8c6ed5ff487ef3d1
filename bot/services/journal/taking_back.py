"""Taking a change back: who may, when it is a request, and the row that records it.

An undo is a new row of the journal, and a redo is the undoing of an undo.
"""

from typing import NamedTuple

from bot.engines import registry
from bot.engines.core.actor import Approval
from bot.engines.core.outcomes import SheetEdit
from bot.engines.editing.approval import approval_for
from bot.engines.editing.field_changes import unshown_lines
from bot.refusal import Refusal
from bot.services.core import boards, gathering, prompts
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.journal import across_options, restoring
from bot.services.models.documents import Character
from bot.services.models.payloads import UndoRequest
from bot.services.models.records import Kind, Record, RecordDetails, UndoRight, author_of
from bot.services.models.replies import Button, Card, Reply
from bot.services.world import world_views
from bot.store.journal import Audience, JournalRow, Reader, Search
from bot.text.wording import count

UNDO = Action[int, int]("undo")


class Done(NamedTuple):
    """Something that was done, as the journal has it."""

    row: JournalRow
    record: Record


async def search_journal(context: CampaignTransaction, search: Search, reader: Reader | None = None) -> list[Done]:
    return [Done(row, Record.of(row)) async for row in context.paced(await context.journal(search, reader))]


async def _revert(context: CampaignTransaction, change: Done) -> None:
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


async def rehearse(context: CampaignTransaction, change: Done) -> CampaignTransaction | Refusal:
    """The campaign with a row taken back, in a copy that is never committed, or the reason why it cannot be."""
    trial = CampaignTransaction(context.caller, context.before)
    try:
        await _revert(trial, change)
    except Refusal as refusal:
        return refusal
    return trial


def headline(record: Record) -> str:
    return " · ".join(filter(None, (record.card.title, record.card.heading)))


async def refusal_to_grant(context: CampaignContext, asked: UndoRequest) -> Refusal | None:
    """Why the caller's "Grant" of this request would be refused, if it would."""
    trial = CampaignTransaction(context.caller, context.state)
    try:
        await _revert(trial, await find_change(trial, asked.undo))
    except Refusal as refusal:
        return refusal
    return None


async def find_change(context: CampaignTransaction, seq: int, campaign_id: int | None = None) -> Done:
    found = await search_journal(context, Search(1, seqs=[seq]))
    if campaign_id not in (None, context.state.id) or not found or not world_views.may_show(context, found[0].record):
        raise Refusal("That change is not one of this campaign's that you can see.")
    return found[0]


async def grant(context: CampaignTransaction, seq: int) -> Reply:
    """Carry out a player's request to take a row back."""
    return await _take_back(context, await find_change(context, seq))


async def take_back_or_ask(context: CampaignTransaction, change: Done, trial: CampaignTransaction) -> Reply:
    row, record = change
    if context.rights.is_gm:
        return await _take_back(context, change)
    for key, character in trial.row.subjects.items():
        approval = await _approval(context, change, context.state.characters.get(key), trial.state.characters.get(key))
        if context.rights.must_ask(character, approval):
            card = Card()
            await restoring.describe(trial, record, card, secret=False)
            lines = ["Redo a change" if record.undoes else f"Undo: {headline(record)}", *_field_lines(card)]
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
    context: CampaignTransaction, change: Done, now: Character | None, then: Character | None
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


async def _take_back(context: CampaignTransaction, change: Done) -> Reply:
    row, record = change
    await _revert(context, change)
    context.writes.mark_undone(row.seq, undone=True)
    if record.gathered:
        context.caller.aftermath.stale_boards.append(gathering.board_name(record.gathered.post))
    if record.undoes:
        original = (await find_change(context, record.undoes)).record
        if original.undoes:
            raise Refusal("A redo cannot be undone. Undo the change itself again.")
        context.writes.mark_undone(record.undoes, undone=False)
        if original.gathered:
            context.caller.aftermath.stale_boards.append(gathering.board_name(original.gathered.post))
        waiting = await prompts.set_withdrawn(context, record.undoes, withdrawn=False)
        card = Card("Redone", headline(original), f"Put back by {context.caller.name}")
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
    return headline(record)
