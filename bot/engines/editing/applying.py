"""Applies a text of entries to a sheet, and finds every entry that cannot be applied."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import Kind, SheetView, View
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.editing.placing import Placed, Placer, Possessions, contradictions
from bot.engines.kinds.declaring import COMMON
from bot.engines.sheets import reading
from bot.engines.sheets.documents import MAX_AMOUNT, R, S
from bot.engines.sheets.entries import GEAR, Entry, Vocabulary
from bot.engines.sheets.names import fold, refuse_dice_names
from bot.engines.sheets.problems import BadEntries, Problem, Problems
from bot.refusal import Refusal
from bot.text.markup import code

Prepare = Callable[[list[Entry]], list[Entry]]


class Applied(NamedTuple, Generic[S]):
    sheet: S
    hints: list[str]
    unread: Sequence[str] = ()
    """The notes in which the sheet keeps what was not understood."""
    rolled: bool = False
    """Whether dice were rolled for any of its values."""
    is_unsure: bool = False
    """Whether a line of a posted sheet was taken for a new entry, with nothing to say that it is one."""
    spends: bool = False
    """Whether an entry such as `HP -3` took something from a resource."""


def set_entries(rules: SheetRules[S, R], actor: Actor[S], text: str, setting: R) -> tuple[S, list[str]]:
    """The sheet with the entries of `text` set, and hints for the user, for a text that holds no dice to roll."""
    applied = typed_entries(rules, actor, text, setting)
    return applied.sheet, applied.hints


def typed_entries(
    rules: SheetRules[S, R],
    actor: Actor[S],
    text: str,
    setting: R,
    prepare: Prepare = list,
    others: Possessions | None = None,
) -> Applied[S]:
    """One bad entry refuses them all. `others` is what the other characters have, if the text is for several."""
    vocabulary = rules.vocabulary(setting)
    read = reading.read(text, vocabulary)
    if not read.entries and not read.problems:
        raise no_entries(rules, setting)
    view = rules.view(actor, setting)
    problems = read.problems
    is_whole_sheet = not actor.id and actor.sheet == rules.sheet_type()
    placer = Placer(rules, view, signs_change=not is_whole_sheet, others=others or {})
    placed = placer.place(prepare(rules.interpret(read.entries, actor.sheet, setting)), problems)
    try:
        applied = apply(rules, view, placed, problems)
    except BadEntries:
        raise
    except Refusal as refusal:
        raise BadEntries(
            [*problems, Problem(Entry("", line=len(read.lines)), str(refusal), refusal.without_syntax)]
        ) from None
    if problems:
        raise BadEntries(_with_gear_hint(problem, vocabulary) for problem in problems)
    if read.name and fold(read.name) != fold(actor.name):
        applied.hints.append(f"The name stays {actor.name}. {code('/character rename')} changes it.")
    return applied


def no_entries(rules: SheetRules[S, R], setting: R) -> Refusal:
    return Refusal(f"There are no entries in that. Write them like {code(rules.example_entries(setting))}.")


def _with_gear_hint(problem: Problem, vocabulary: Vocabulary) -> Problem:
    """A bare name that the game does not know is often a thing that the character carries, as is `Spell book`."""
    entry = problem.entry
    is_bare = entry.typed == entry.name and entry.key not in vocabulary.names and re.fullmatch(r"[\w' -]+", entry.key)
    if is_bare or (entry.heading == GEAR and entry.kind not in ("", GEAR)):
        return Problem(entry, f"{problem.message} If it is gear, write {code(f'{GEAR} {entry.typed}')}.")
    return problem


def _without(placed: Sequence[Placed], problems: Problems) -> list[Placed]:
    rejected = {id(problem.entry) for problem in problems}
    return [each for each in placed if id(each.entry) not in rejected]


def apply(rules: SheetRules[S, R], view: SheetView[S, R], placed: Sequence[Placed], problems: Problems) -> Applied[S]:
    """The sheet with the good entries applied, kind by kind. The bad ones are added to `problems`."""
    problems += contradictions(placed)
    by_kind: defaultdict[Kind[Any], list[Placed]] = defaultdict(list)
    for each in _without(placed, problems):
        by_kind[each.kind].append(each)
    before = view
    hints = []
    spends = False
    for kind in rules.kinds:
        if kind not in by_kind:
            continue
        if given := [each.entry for each in by_kind[kind] if not each.moves]:
            earlier = view
            view = view.with_sheet(kind.take(view, given, problems))
            hints += kind.hints(earlier, view, given)
        for name, (entry, amount) in _totals(view, by_kind[kind], problems).items():
            with problems.of(entry):
                if kind.resource:
                    entry.allow()
                moved = kind.move(view, name, amount, entry)
                if kind.resource and amount > 0 and moved == view.sheet:
                    hints.append(f"{name} is full already. To raise its maximum, give the new value with no sign.")
                view = view.with_sheet(moved)
                spends |= kind.resource and amount < 0
    sets_a_value = any(each.kind not in COMMON and not (each.moves and each.kind.resource) for each in placed)
    sheet = completed(rules, before, view.sheet) if sets_a_value else view.sheet.but()
    return Applied(sheet, hints, spends=spends)


def _totals(view: View, placed: Iterable[Placed], problems: Problems) -> dict[str, tuple[Entry, int]]:
    """By how much each number moves in all, with the last entry that moves it."""
    totals: dict[str, tuple[Entry, int]] = {}
    spellings: dict[str, str] = {}
    for kind, entry, moves, is_remainder in placed:
        if moves:
            with problems.of(entry):
                name = spellings.setdefault(fold(moves), view.spelling(kind, moves) or moves)
                earlier = totals[name][1] if name in totals else 0
                if is_remainder:
                    totals[name] = (entry, _to_remainder(view, kind, name, entry))
                else:
                    totals[name] = (entry, earlier + entry.amount())
    return totals


def _to_remainder(view: View, kind: Kind[Any], name: str, entry: Entry) -> int:
    """By how much a resource has to move, so that what the entry gives is left."""
    if (held := kind.amount(view, name)) is None:
        raise entry.refusal(f"the sheet has no {name} of which that could be left")
    item = kind.item(view, name)
    most = item.gauge[1] if item and item.gauge else MAX_AMOUNT
    return entry.number(-most, most) - held


def completed(rules: SheetRules[S, R], before: SheetView[S, R], changed: S) -> S:
    """A sheet on which values of the game's own kinds were set: validated, verified, and with what follows."""
    sheet = changed.but()
    setting = before.setting
    rules.verify(before.actor.with_sheet(sheet), setting)
    rules.verify_change(before.sheet, sheet, setting)
    refuse_dice_names(rules.abilities(sheet, setting), rules.abilities(before.sheet, setting))
    return rules.after_update(before.actor, sheet, setting)
