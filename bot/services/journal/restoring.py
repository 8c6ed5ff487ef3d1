"""Restores the values that one journal row changed, all of them or none."""

from collections import defaultdict

from bot.engines.editing.edits import changed_lines
from bot.engines.sharing import handing, hauls
from bot.engines.sheets.names import look_alike
from bot.refusal import Refusal
from bot.services.campaigns import definitions
from bot.services.campaigns.campaigns import refuse_taken_name
from bot.services.characters.creation import refuse_taken
from bot.services.core.context import CampaignContext
from bot.services.core.rights import Rights
from bot.services.core.transaction import CampaignTransaction
from bot.services.journal import across_options, across_rounds
from bot.services.models import deltas
from bot.services.models.deltas import Collection, Delta
from bot.services.models.documents import MAX_CHARACTERS, Campaign, Character
from bot.services.models.records import Kind, Record, UndoRight
from bot.services.models.replies import Card
from bot.services.models.world import MAX_DEPTH, MAX_WORLD_ENTRIES, WorldEntry, lineage
from bot.services.sharing import clocks
from bot.services.world import world_edits, world_views
from bot.store.journal import ALL_ROWS, JournalRow, Search
from bot.text.markup import code
from bot.text.wording import listing

SEEN_STAYS_SEEN = "What players have seen stays seen."
_UNTOLD = (("fights",), ("spoils",))
_BOOKKEEPING = ("", "era", "shared", "parent", "editor")


async def revert(context: CampaignTransaction, row: JournalRow, record: Record) -> None:
    """Put back what a row changed, or refuse with the reason."""
    by_document: defaultdict[tuple[Collection, str], list[Delta]] = defaultdict(list)
    for delta in across_rounds.to_revert(context, row.seq, record.deltas):
        if not _reveals(delta):
            by_document[delta.collection, delta.id].append(delta)
    # A line that was added to the chronicle has no deltas. Marking its row as undone takes it out.
    if record.deltas and not by_document:
        raise Refusal(SEEN_STAYS_SEEN)
    if not context.rights.is_gm:
        _refuse_if_given_away(context, [each for each in record.deltas if each.collection == "characters"])
    try:
        async for (collection, key), changes in context.paced(by_document.items()):
            if collection == "campaign":
                values = deltas.reverted(context.campaign.json_values(), changes, Campaign.UNTRACKED)
                context.save_campaign(Campaign.checked(values))
            elif collection == "characters":
                await _revert_character(context, key, changes, row)
            else:
                _revert_entry(context, key, changes, is_redo=record.undoes is not None)
    except deltas.ChangedSince as error:
        raise Refusal(
            f"{_changed_again(context, error.args[0])} again after that. Undo the later change first."
        ) from None
    if context.setting != context.before.campaign.setting and record.rank is UndoRight.NAMED_GM:
        await across_options.follow_undone_option(context, row, record)
    await across_options.follow_later_options(context, row, record)
    await _verify(context)


def _refuse_if_given_away(context: CampaignContext, changes: list[Delta]) -> None:
    """A player has to own one of the sheets that a row changed, now or once it is taken back."""
    owners: list[object] = []
    for change in changes:
        if current := context.state.characters.get(change.id):
            owners.append(str(current.owner))
        if change.path == ("owner",):
            owners.append(change.before)
        elif not change.path and isinstance(change.before, dict):
            owners.append(change.before.get("owner"))
    if owners and str(context.caller.user_id) not in owners:
        raise Refusal("That character is no longer yours.")


def _reveals(delta: Delta) -> bool:
    """Whether a delta shows the players a clock or, in a row of release 1.0.0, an NPC."""
    if delta.collection == "characters":
        return delta.path == ("revealed",)
    return delta.collection == "campaign" and delta.path[:1] == ("clocks",) and delta.path[2:] == ("secret",)


def _changed_again(context: CampaignContext, delta: Delta) -> str:
    document = context.state.characters.get(delta.id) or context.state.world.get(delta.id)
    if delta.collection != "campaign" and document is None:
        return "It was removed"
    if isinstance(document, Character) and not context.rights.reads(document):
        return "An NPC was changed"
    name = deltas.key_name(delta) or (document.name if document else "It")
    return f"{name[0].upper()}{name[1:]} was changed"


async def _verify(context: CampaignTransaction) -> None:
    if context.campaign.name != context.before.campaign.name:
        await refuse_taken_name(context.caller, context.campaign.name, context.state.id)
    if context.system.defined(context.setting) != context.system.defined(context.before.campaign.setting):
        await definitions.verify_sheets(context, context.setting)
    if len(context.state.characters) > MAX_CHARACTERS or len(context.state.world) > MAX_WORLD_ENTRIES:
        raise Refusal("The campaign is full, so that cannot come back. Delete something else first.")
    sessions = context.campaign.sessions
    entries = context.state.world
    if any(session.last is None for number, session in sessions.items() if number < len(sessions)):
        raise Refusal("Another session has begun since.")
    across_rounds.verify(context)
    if context.campaign.loot != context.before.campaign.loot:
        hauls.refuse_too_much(context.campaign.loot)
    clocks.refuse_clashes(context)
    if entries is not context.before.world:
        if any(entry.parent and entry.parent not in entries for entry in entries.values()):
            raise Refusal("The entry that it lay inside has been removed since.")
        if any(len(list(lineage(entries, entry))) > MAX_DEPTH for entry in entries.values()):
            raise Refusal(f"Entries would lie more than {MAX_DEPTH} deep.")


async def has_rolled_since(context: CampaignContext, character_id: str, seq: int) -> bool:
    since = Search(20, character_id, kind=Kind.ROLL.value, after=seq)
    rolls = await context.journal(since, ALL_ROWS)
    return any(not roll.undone for roll in rolls)


async def _revert_character(context: CampaignTransaction, key: str, changes: list[Delta], row: JournalRow) -> None:
    current = context.state.characters.get(key)
    held = current.json_values() if current else None
    if current and held:
        named = {change.path[:2] for change in changes}
        held["sheet"] |= {
            name: each for name, each in current.sheet.former_fields().items() if ("sheet", name) in named
        }
    # A row of an earlier release holds a whole character without the fields that were added since.
    changes = [
        change._replace(after=Character.of(context.system, change.after).json_values())
        if not change.path and isinstance(change.after, dict)
        else change
        for change in changes
    ]
    values = deltas.reverted(held, changes, Character.UNTRACKED)
    earlier = None if values is None else Character.of(context.system, values)
    if earlier:
        if current is None or current.name != earlier.name:
            refuse_taken(context, earlier.name, earlier)
        context.system.sheets.verify(earlier.actor, context.setting)
        context.save(earlier)
    elif current:
        # A fight's copies are revealed from the start.
        made = changes[0].after
        revealed_since = current.revealed and not (isinstance(made, dict) and made.get("revealed"))
        if revealed_since or await has_rolled_since(context, key, row.seq):
            raise Refusal(
                f"{current.name} has been in play since. To remove the sheet, use {code('/character delete')}."
            )
        context.delete(current)


def _revert_entry(context: CampaignTransaction, key: str, changes: list[Delta], *, is_redo: bool) -> None:
    current = context.state.world.get(key)
    if current and not context.rights.knows_entry(current):
        # A secret moves back into the entry that it lay in, if it still can. No refusal may depend on it.
        moves = [change for change in changes if change.path == ("parent",) and change.after == current.parent]
        if moves:
            context.save_entry(current.checked(dict(current) | {"parent": moves[0].before}))
        return
    values = deltas.reverted(current.json_values() if current else None, changes, WorldEntry.UNTRACKED)
    if values is None:
        if current:
            world_edits.take_out(context, current)
        return
    earlier = WorldEntry.checked(values)
    if current and earlier.secret and not is_redo and not world_views.is_secret(context, current):
        hide = code(f"/world edit name:{current.name} secret:True")
        raise Refusal(f"{SEEN_STAYS_SEEN} To keep it from them from now on, use {hide}.")
    if current is None and look_alike(
        earlier.name, (each.name for each in context.state.world.values() if _is_known(context, each))
    ):
        raise Refusal(f"The name {earlier.name} is in use again, so the old entry cannot come back.")
    context.save_entry(earlier)


def _is_known(context: CampaignTransaction, entry: WorldEntry) -> bool:
    """As before this undo, whose moves may not be complete."""
    return Rights(context.caller.user_id, context.before).knows_entry(context.before.world.get(entry.id, entry))


async def describe(context: CampaignTransaction, record: Record, card: Card, *, secret: bool) -> None:
    """Add to a card what `revert` changed. Text that it withdrew is not repeated."""
    async for key, character in context.paced(context.row.subjects.items()):
        before = context.before.characters.get(key)
        after = context.state.characters.get(key)
        if character.npc and not (secret and context.rights.reads(character)):
            continue
        if before is None or after is None:
            card.add(character.name, ["The sheet is back." if after else "The sheet is gone."])
        else:
            lines = changed_lines(before.actor, after.sheet, context.scene())
            if before.retired != after.retired:
                lines = ["Retired." if after.retired else "Back in play.", *lines]
            card.add(character.name, lines)
    card.add("The fight", across_rounds.lines(context, secret=secret))
    card.add("The loot", _loot_lines(context))
    earlier_clocks = context.before.campaign.clocks
    for key, clock in clocks.known(context).items():
        if clock != earlier_clocks.get(key):
            card.add(clock.name, [f"{clock.filled}/{clock.size}"])
    if card.fields:
        return
    outside_sheets = (each for each in record.deltas if each.collection != "characters" or len(each.path) == 1)
    names = dict.fromkeys(deltas.key_name(each) for each in outside_sheets if each.path[:1] not in _UNTOLD)
    card.add("Changed back", [listing((name for name in names if name not in _BOOKKEEPING), most=10)])


def _loot_lines(context: CampaignTransaction) -> list[str]:
    before = {each.name: each for each in handing.gear_of(context.before.campaign.loot)}
    after = {each.name: each for each in handing.gear_of(context.campaign.loot)}
    changed = [each.label for name, each in after.items() if before.get(name) != each]
    gone = [name for name in before if name not in after]
    return [f"{words}: {listing(names)}" for words, names in (("Now", changed), ("No longer", gone)) if names]
