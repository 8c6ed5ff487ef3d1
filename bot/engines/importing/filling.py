"""The third step, for the whole sheet: the cells that are wholly understood are set, and the others become notes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import View
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.editing import applying
from bot.engines.editing.applying import Applied, Prepare
from bot.engines.editing.placing import Placed, Placer
from bot.engines.importing.cells import Cell
from bot.engines.importing.owners import Sorted
from bot.engines.importing.tables import has_digit
from bot.engines.importing.words import FILLERS
from bot.engines.sheets import quoting
from bot.engines.sheets.documents import MAX_ENTRIES, MAX_NOTES, MAX_TEXT, R, S
from bot.engines.sheets.entries import Entry, Vocabulary, is_known
from bot.engines.sheets.headings import PLAIN, UNKNOWN
from bot.engines.sheets.names import fold
from bot.engines.sheets.problems import Problem, Problems
from bot.refusal import Refusal
from bot.text.markup import plain
from bot.text.wording import quoted

_MOST_PASSES = 6
_MOST_REASONS = 5
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_THOUSANDS = re.compile(r"(?<=\d)[,.\s](?=\d{3}\b)")
_ASIDE = re.compile(r"\d\W* ?\((?![^()]*d\d)[^()]*\)\W*$", re.IGNORECASE)
"""Brackets after a value. Dice in them would be a part of the value."""


def fill(rules: SheetRules[S, R], actor: Actor[S], posted: Sorted, setting: R, prepare: Prepare = list) -> Applied[S]:
    """The actor's sheet with the posted values, and with all else that was posted as notes."""
    view = rules.view(actor, setting)
    vocabulary = rules.vocabulary(setting)
    given = {
        index: [replace(entry, line=index) for entry in cell.entries]
        for index, cell in enumerate(posted.cells)
        if cell.entries is not None
    }
    if sum(map(len, given.values())) > 2 * MAX_ENTRIES:
        raise Refusal(f"That is too many entries: a sheet holds at most {MAX_ENTRIES}.")
    failures: list[Problem] = []
    for _ in range(_MOST_PASSES):
        problems = Problems(most=4 * MAX_ENTRIES)
        placed = _placed(rules, view, [entry for cell in given.values() for entry in cell], prepare, problems)
        applied = applying.apply(rules, view, list(filter(_is_used, placed)), problems)
        if _is_settled(given, placed, problems, failures):
            break
    else:
        raise Refusal(f"Too many lines depend on others that cannot be read. {failures[0].message}")
    understood = [each for each in placed if each.entry.line in given]
    if not understood and not actor.id:
        first = max((cell.text for cell in posted.cells), key=has_digit, default="")
        reason = next(iter(_reasons(failures, vocabulary)), f"{quoted(first)} is not understood." if first else "")
        raise Refusal(f"{reason} {applying.no_entries(rules, setting)}".strip())
    kept = _kept(posted.cells, given, understood, view.with_sheet(applied.sheet), vocabulary)
    sheet, unread = _with_notes(applied.sheet, ["\n".join(kept), *posted.others])
    is_unsure = not vocabulary.takes_any_name and any(_is_guessed(each, view, vocabulary) for each in understood)
    return Applied(sheet, [*_reasons(failures, vocabulary), *applied.hints], unread, is_unsure=is_unsure)


def _is_used(placed: Placed) -> bool:
    """A game may know figures of a stat block that it neither stores nor shows. Those become notes."""
    return bool(placed.kind.fields or placed.kind.section)


def _is_guessed(placed: Placed, view: View, vocabulary: Vocabulary) -> bool:
    """Whether an entry has a name that is new, and neither a kind nor a heading that says what it is."""
    kind, entry, *_ = placed
    is_unlabelled = not entry.kind and entry.heading in ("", PLAIN, UNKNOWN)
    return is_unlabelled and bool(kind.guess) and not kind.claims(view, entry) and not is_known(entry.typed, vocabulary)


def _reasons(failures: Iterable[Problem], vocabulary: Vocabulary) -> list[str]:
    """A value that the game knows was surely meant, so its owner is told what is wrong with it."""
    messages = (each.message for each in failures if each.entry.value and each.entry.key in vocabulary.names)
    return list(dict.fromkeys(messages))[:_MOST_REASONS]


def _placed(
    rules: SheetRules[Any, Any], view: View, given: list[Entry], prepare: Prepare, problems: Problems
) -> list[Placed]:
    # An aside is kept with its whole cell, rather than as a note of its own.
    meant = [entry for entry in rules.interpret(given, view.sheet, view.setting) if not entry.is_aside]
    placed = Placer(rules, view, signs_change=False, others={}).place(prepare(meant), problems)
    return [
        each._replace(entry=replace(each.entry, roll=None))
        if each.entry.roll and not each.entry.kind and not each.kind.rolled_on_import
        else each
        for each in placed
    ]


def _is_settled(
    given: dict[int, list[Entry]], placed: Sequence[Placed], problems: Problems, failures: list[Problem]
) -> bool:
    """Take each cell with a problem out of `given`. Returns whether the sheet holds no part of such a cell.

    An entry that fails with an aside after its value is first tried without that.
    """
    failed: defaultdict[int, list[Problem]] = defaultdict(list)
    for problem in problems:
        failed[problem.entry.line].append(problem)
    rejected = {id(problem.entry) for problem in problems}
    is_settled = all(id(each.entry) in rejected for each in placed if each.entry.line in failed)
    for index, found in failed.items():
        with_aside = {each.entry.typed for each in found if each.entry.links and _ASIDE.search(each.entry.typed)}
        if with_aside and any(entry.links and entry.typed in with_aside for entry in given[index]):
            given[index] = [replace(each, links=()) if each.typed in with_aside else each for each in given[index]]
            is_settled = False
        else:
            del given[index]
            failures += found
    return is_settled


def _kept(
    cells: Sequence[Cell], given: dict[int, list[Entry]], placed: Sequence[Placed], view: View, vocabulary: Vocabulary
) -> Iterator[str]:
    """The cells that were not read, and those that say more than the sheet now does, below their headings."""
    by_cell: defaultdict[int, list[Placed]] = defaultdict(list)
    for each in placed:
        by_cell[each.entry.line].append(each)
    title = ""
    for index, cell in enumerate(cells):
        text = _asides(cell, by_cell[index], view, vocabulary) if index in given else cell.text
        if not text:
            continue
        if cell.title != title and cell.title not in ("", cell.text):
            yield cell.title
        title = cell.title
        yield text


def _asides(cell: Cell, placed: Sequence[Placed], view: View, vocabulary: Vocabulary) -> str:
    """The items of a cell that have a word or a number that the sheet lacks, as `Armor 10 (chainmail)` has."""
    if not placed:
        return ""
    unused = [each.entry.typed for each in placed if not _is_used(each)]
    placed = list(filter(_is_used, placed))
    known = [entry.name for entry in cell.entries or () if entry.key in vocabulary.names]
    taken = [part for _, entry, *_ in placed for part in _parts(entry)]
    left = _tokens([quoting.without_bullet(cell.text)]) - _tokens([cell.label, *known, *taken]) - FILLERS
    for kind, entry, *_ in placed:
        if not left:
            break
        # A sheet that `/sheet` printed has remarks that follow from its values.
        with suppress(Refusal):
            name = kind.name_in(view, entry)
            if name in kind.shown(view) and (item := kind.printed(view, name)):
                left -= _tokens([plain(item.line), kind.title(view, name)])
    left |= _tokens(unused) - _tokens(taken)
    items = quoting.pieces_as_typed(cell.text) if left else []
    asides = [item for item in items if not left.isdisjoint(_tokens([item]))]
    # An item in lower case makes no sense without the one before it.
    return cell.text if any(item[0].islower() for item in asides) else ", ".join(asides)


def _parts(entry: Entry) -> list[str]:
    is_text = not entry.name
    return [
        entry.kind,
        f"{entry.kind}s",
        entry.phrase if is_text else entry.name,
        entry.value,
        *entry.links,
        *entry.flags,
    ]


def _tokens(texts: Iterable[str]) -> set[str]:
    return set(map(fold, _TOKEN.findall(_THOUSANDS.sub("", ";".join(texts)))))


def _with_notes(sheet: S, texts: Sequence[str]) -> tuple[S, list[str]]:
    """The sheet with each text as a note, and those notes. What the sheet's notes hold already is not added again."""
    noted = {line for note in sheet.notes for line in note.split("\n")}
    loose, *sections = texts
    new = [text for text in sections if not noted.issuperset(text.split("\n"))]
    if lines := [line for line in loose.split("\n") if line and line not in noted]:
        new.insert(0, "\n".join(lines))
    notes = [note for text in new for note in _within_limit(text)]
    if len(sheet.notes) + len(notes) > MAX_NOTES:
        notes = list(_within_limit("\n\n".join(new)))
    if len(sheet.notes) + len(notes) > MAX_NOTES:
        raise Refusal(f"What is not understood, from {quoted(new[0])} on, needs more than {MAX_NOTES} notes.")
    return sheet.but(notes=(*sheet.notes, *notes)) if notes else sheet, notes


def _within_limit(text: str) -> Iterator[str]:
    """The text in parts that each fit in a note, cut at a line's end or else at a space."""
    start = 0
    while start < len(text):
        end = start + MAX_TEXT
        if end < len(text):
            cuts = (text.rfind(mark, start + MAX_TEXT // 2, end) for mark in "\n ")
            end = next((cut for cut in cuts if cut > 0), end)
        yield text[start:end].strip()
        start = end
