"""The kinds of entry on a Freeform sheet. A name is a number or a roll, and setting it as one ends it as the other."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from bot import dice
from bot.engines.core.kinds import NewValue, Page, SheetView, V
from bot.engines.core.menus import Pick
from bot.engines.editing import advances
from bot.engines.games.freeform import notation, scope
from bot.engines.games.freeform.formulas import Expander, split_entry
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.kinds.declaring import declare
from bot.engines.kinds.fixed import Showing
from bot.engines.kinds.lists import NAME, Listed
from bot.engines.kinds.possessions import COUNTERS, GEAR
from bot.engines.kinds.shapes import Form, Number, Parts, Shape
from bot.engines.sheets.documents import MAX_AMOUNT, unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Figure, Heading, Item, Question
from bot.engines.sheets.names import clean, clean_name, without_name
from bot.engines.sheets.problems import BadEntries, Problems
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import shortened

FreeformView = SheetView[FreeformSheet, FreeformSetting]
_MOST_ROUNDS = 8


def is_number(value: str) -> bool:
    return value.removeprefix("-").isdecimal()


def _held_name(view: FreeformView, typed: str) -> str | None:
    return view.spelling(NUMBERS, typed) or view.spelling(ROLLS, typed)


def _inherited(view: FreeformView) -> scope.Inherited:
    return scope.inherited(view.sheet, view.setting)


class _Named(Listed[V]):
    def inherited(self, view: FreeformView) -> Mapping[str, V]:
        values: Mapping[str, V] = getattr(view.derived(_inherited), self.field)
        return values

    def known(self, view: FreeformView) -> Iterable[str]:
        """A sheet that is being made has no value yet for a sign to change, so its `Cool +1` is 1."""
        return self.shown(view) if view.actor.id else self.held(view)

    def shown(self, view: FreeformView) -> Collection[str]:
        return [*self.held(view), *self.inherited(view)]

    def value(self, view: FreeformView, name: str) -> V | None:
        own = super().value(view, name)
        return self.inherited(view).get(name) if own is None else own

    def claims(self, view: FreeformView, entry: Entry) -> bool:
        return bool(self.guess and self.guess(view, entry) and _held_name(view, entry.name))

    def name_in(self, view: FreeformView, entry: Entry) -> str:
        return _held_name(view, entry.name) or clean_name(entry.name)

    def put(self, view: FreeformView, name: str, value: V) -> FreeformSheet:
        name = _held_name(view, name) or name
        sheet: FreeformSheet = super().put(view, name, value)
        other = "rolls" if self is NUMBERS else "numbers"
        if name in getattr(sheet, other):
            return unchecked(sheet, {other: without_name(getattr(sheet, other), name)})
        return sheet

    def written(self, view: FreeformView, name: str) -> list[str]:
        value = self.value(view, name)
        return [notation.written(name, value)] if isinstance(value, int | str) else []


class _Numbers(_Named[int]):
    def form(self, view: FreeformView, name: str, start: int | None) -> Form[int]:
        if start is None:
            return Form([Pick.of("Value", map(str, range(-4, 21)), "0")], int)
        return super().form(view, name, start)


class _Formula(Shape[str]):
    takes_value = True

    def read(self, view: FreeformView, entry: Entry, earlier: str | None, example: str) -> str:
        if not entry.value:
            raise entry.refusal(f"this needs a number or dice, like {code('Str 3')} or {code('Attack d20+Str')}")
        formula = notation.formula_in(entry.value)
        if not 0 < len(formula) <= dice.MAX_CHARACTERS:
            raise entry.refusal(f"a roll holds from 1 to {dice.MAX_CHARACTERS} characters")
        return formula

    def parts(self, value: str) -> Parts:
        return Parts(value)


class _Rolls(_Named[str]):
    def take(self, view: FreeformView, entries: Sequence[Entry], problems: Problems) -> FreeformSheet:
        """Rolls name each other in any order, so all are set before any is tried. A bad one may take others along."""
        for _ in range(_MOST_ROUNDS):
            sheet: FreeformSheet = super().take(view, entries, problems).but()
            entries = problems.spared(entries)
            after = view.with_sheet(sheet)
            expander = scope.expander_when_full(sheet, view.setting)
            earlier = len(problems)
            for entry in entries:
                with problems.of(entry):
                    expander.roll(self.name_in(after, entry))
            if len(problems) == earlier:
                return sheet
            entries = problems.spared(entries)
        raise BadEntries(problems)

    def why_unmovable(self, view: FreeformView, name: str, entry: Entry) -> Refusal:
        change = entry.value if entry.value[0] in "+-−–" else f"+{entry.value}"
        return entry.refusal("a roll is changed by giving all of it", f"{name} = {self.value(view, name)}{change}")

    def figure(self, view: FreeformView, name: str) -> Figure | None:
        if (roll := view.derived(_expander).usable(name)) is None:
            return None
        # Dice that explode have no highest total.
        with suppress(Refusal):
            return Figure(roll.notation, roll.roll(lambda count, sides: [sides] * count).totals[0])
        return Figure(roll.notation, 0)

    def item(self, view: FreeformView, name: str) -> Item:
        """How a roll is shown. It has `=` before it where a pasted sheet would not tell the name from the formula."""
        formula = self.value(view, name) or ""
        shown = formula if split_entry(f"{name} {formula}") == (name, formula) else f"= {formula}"
        try:
            roll = view.derived(_expander).roll(name)
        except Refusal as refusal:
            return Item(name, shown, detail=str(refusal))
        return Item(name, shown, detail=f"This {'rolls' if roll.has_dice else 'is'} {code(roll.notation)}.")

    def pages(self, view: FreeformView) -> list[Page[NewValue]]:
        pages = [Page("A new roll", [NAME._replace(example="Attack"), _formula_box("d20")], _roll_typed)]
        for name, formula in view.sheet.rolls.items():
            pages.append(Page(name, [_formula_box(formula)], partial(_roll_typed, name), shortened(formula, 60)))
        return pages


def _expander(view: FreeformView) -> Expander:
    return scope.expander_of(view.sheet, view.setting)


def _formula_box(start: str) -> Question:
    return Question("Dice, numbers and names", "d20+Str+2", start=start, required=True, longest=dice.MAX_CHARACTERS)


def _roll_typed(name: str, typed: str) -> list[NewValue]:
    formula = " ".join(clean(typed).split())
    if is_number(formula):
        return [NewValue(NUMBERS, clean_name(name), int(formula))]
    notation.refuse_several(name, formula)
    return [NewValue(ROLLS, clean_name(name), formula)]


NUMBERS = _Numbers(
    "number",
    "numbers",
    Number(-MAX_AMOUNT, MAX_AMOUNT, "Value", usual=3),
    section=Heading("Numbers", ALL),
    keyword=False,
    guess=lambda view, entry: is_number(entry.value),
)
ROLLS = _Rolls(
    "roll",
    "rolls",
    _Formula(),
    section=Heading("Rolls"),
    keyword=False,
    guess=lambda view, entry: not is_number(entry.value),
)
# Many games have no advances, so a sheet shows them only while it has some.
_ADVANCES = advances.kind(Showing.IF_SET)
# Counters are set before the rolls that may use them.
KINDS = declare(
    FreeformSheet,
    NUMBERS,
    COUNTERS,
    ROLLS,
    _ADVANCES,
    shown_first=[NUMBERS.section, ROLLS.section, _ADVANCES.section, GEAR.section],
)
