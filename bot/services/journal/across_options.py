"""Keeps sheets true where an undo crosses years that have passed, or an option that moves the sheets' values."""

from collections.abc import AsyncIterator, Container

from bot.engines.sheets.documents import Sheet
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models import deltas
from bot.services.models.deltas import Delta
from bot.services.models.documents import Character
from bot.services.models.records import Record, UndoRight
from bot.store.journal import ALL_ROWS, JournalRow, Search


async def follow_undone_option(context: CampaignTransaction, row: JournalRow, record: Record) -> None:
    """What was written on a sheet since the option was set moves back with it."""
    reverted = {(delta.id, delta.path) for delta in record.deltas}
    async for old in context.paced(context.before.characters.values()):
        sheet = context.system.sheets.after_option(old.sheet, context.before.campaign.setting, context.setting)
        if moves := [move for move in _moves(old, sheet) if (old.id, move.path) not in reverted]:
            since = _later_changes(context, row, old.id)
            written = {delta.path async for later in since for delta in later.deltas if delta.id == old.id}
            _move(context, old.id, moves, written)


async def follow_later_options(context: CampaignTransaction, row: JournalRow, record: Record) -> None:
    """Bring what an undo has put back up to date with the options and the years since its row."""
    await _move_restored(context, row, record)
    await _age_returned(context, row)


async def years_since(context: CampaignContext, row: JournalRow) -> int:
    """How many years have passed in play since a row. In a game with no calendar, none have."""
    if (now := context.system.calendar(context.setting)) is None:
        return 0
    setting = context.setting
    uncounted = 0
    async for later in _later_changes(context, row, None):
        changes = {each.path[1:]: (each.before, each.after) for each in later.deltas if each.path[:1] == ("setting",)}
        earlier = {path[0]: before for path, (before, _) in changes.items() if len(path) == 1}
        setting = setting.model_copy(update=earlier)
        # Release 1.0.0 did not count the years that passed.
        if context.system.chronicle.begins_year(changes):
            uncounted += 1
    then = context.system.calendar(setting) or now
    return max(0, now.elapsed - then.elapsed) + uncounted


async def _age_returned(context: CampaignTransaction, row: JournalRow) -> None:
    """Whoever comes back, from deletion or retirement, is as much older as the years that have passed."""
    before = context.before.characters
    restored = [context.state.characters[key] for key in context.row.subjects if key in context.state.characters]
    returned = [each for each in restored if each.id not in before or (before[each.id].retired and not each.retired)]
    if not returned or not (years := await years_since(context, row)):
        return
    rules = context.system.sheets
    async for character in context.paced(returned):
        sheet = character.sheet if character.id in before else rules.after_years_deleted(character.sheet, years)
        context.save(character.but(sheet=sheet if character.retired else rules.after_return(sheet)))


async def _move_restored(context: CampaignTransaction, row: JournalRow, record: Record) -> None:
    """A sheet or an entry that comes back moves as it would have if it had been there."""
    restored: dict[str, set[tuple[str, ...]]] = {}
    for delta in record.deltas:
        if delta.collection == "characters" and delta.after is None:
            restored.setdefault(delta.id, set()).add(delta.path)
    if not restored:
        return
    options = [
        (delta.path[1], delta.before, delta.after)
        async for later in _later_changes(context, row, None)
        if later.rank is UndoRight.NAMED_GM
        for delta in later.deltas
        if delta.path[:1] == ("setting",) and len(delta.path) == 2
    ]
    for name, *values in reversed(options):
        before, after = (context.setting.model_copy(update={name: value}) for value in values)
        async for key, paths in context.paced(restored.items()):
            character = context.state.characters[key]
            sheet = context.system.sheets.after_option(character.sheet, before, after)
            _move(context, key, _moves(character, sheet), paths)


async def _later_changes(context: CampaignContext, row: JournalRow, key: str | None) -> AsyncIterator[Record]:
    since = Search(0, key, after=row.seq, undoable=True)
    async for later in context.whole_journal(since, ALL_ROWS):
        yield Record.of(later)


def _moves(character: Character, sheet: Sheet) -> list[Delta]:
    """The deltas which, when they are reverted, give the character this sheet."""
    if sheet is character.sheet:
        return []
    return deltas.between("characters", character.id, character.but(sheet=sheet), character)


def _move(context: CampaignTransaction, key: str, moves: list[Delta], paths: Container[tuple[str, ...]]) -> None:
    """Make the moves that lie at or below `paths`. The empty path stands for the whole character."""
    if moves := [move for move in moves if any(move.path[:length] in paths for length in range(len(move.path) + 1))]:
        values = deltas.reverted(context.state.characters[key].json_values(), moves, Character.UNTRACKED)
        assert values
        context.save(Character.of(context.system, values))
