"""Rolls a random table or draws from a deck, with the dice and the other tables that its result names."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from bot import dice
from bot.dice.report import Bar, Chart, Detail, Report, percent
from bot.engines.core.outcomes import Outcome, Tone
from bot.engines.core.scene import Tray
from bot.engines.sharing.table_text import Line, Table
from bot.refusal import Refusal
from bot.text.markup import bold, code
from bot.text.wording import count, listing, quoted, shortened

MAX_DEPTH = 5
"""How many tables may lie one within the other."""
MAX_ROLLS = 50
"""How many tables and dice one result may take."""
MAX_RESULT = 4000
"""How many characters one result may have."""
MAX_REFERENCES = 500
"""How many different `[[ ]]` a table may hold, together with all that it rolls."""
MAX_LINES_IN_ALL = 5000
"""How many lines a table may have, together with all that it rolls. Each roll reads every one of them."""

_LONGEST_TITLE = 120
_LONGEST_WORKING = 200
_LEADING_ODDS = 20
_MOST_BARS = 100


class Source(NamedTuple):
    """A table or a deck of the campaign's."""

    key: str
    name: str
    table: Table
    is_deck: bool = False
    drawn: tuple[str, ...] = ()
    """The cards that are out of a deck."""

    def left(self, also_drawn: Counter[str] | None = None) -> list[Line]:
        out = Counter(self.drawn) + (also_drawn or Counter())
        lines = []
        for line in self.table.lines:
            if out[line.text]:
                out[line.text] -= 1
            else:
                lines.append(line)
        return lines


@dataclass(slots=True)
class TableOutcome(Outcome):
    result: str = ""
    """The result in full. A long one is shortened in the title."""
    working: Sequence[str] = ()
    """The lines that show its dice."""
    drawn: dict[str, Counter[str]] = field(default_factory=dict)
    """The cards that it took from each deck, by the deck's key."""


@dataclass(frozen=True, slots=True)
class TableRoll:
    source: Source
    inner: dict[str, Source]
    """The tables that it may roll, by what stands between their brackets."""

    @property
    def what(self) -> str:
        return f"draws from {self.source.name}" if self.source.is_deck else f"rolls {self.source.name}"

    def roll(self, tray: Tray) -> TableOutcome:
        drawn: dict[str, Counter[str]] = {}
        working: list[str] = []

        def result_of(source: Source) -> str:
            if source.is_deck:
                taken = drawn.setdefault(source.key, Counter())
                left = source.left(taken)
                line = _card(left, tray)
                taken[line.text] += 1
                working.append(f"{source.name}: {count(len(left) - 1, 'card')} left")
            else:
                rolled = dice.parse(source.table.dice).roll(tray.roll)
                line = source.table.line_for(rolled.total)
                working.append(f"{source.name}: {rolled.working}")
            pieces = dice.split_inline(line.text)
            pieces[1::2] = [filled(typed) for typed in pieces[1::2]]
            return "".join(pieces)

        def filled(typed: str) -> str:
            if typed in self.inner:
                return result_of(self.inner[typed])
            rolled = dice.parse(typed).roll(tray.roll)
            working.append(rolled.working if len(rolled.working) <= _LONGEST_WORKING else f"{typed} = {rolled.total}")
            return str(rolled.total)

        result = result_of(self.source)
        in_full = [result, ""] if len(result) > _LONGEST_TITLE else []
        return TableOutcome(
            shortened(result, _LONGEST_TITLE),
            Tone.PLAIN,
            [*in_full, *working],
            result=result,
            working=working,
            drawn=drawn,
        )

    def odds(self) -> Report:
        source = self.source
        lines = source.left()
        if source.is_deck:
            whole = sum(map(_span, lines))
            chances = [Fraction(_span(line), whole) for line in lines]
            title = f"{count(len(lines), 'card')} may come"
        else:
            odds = dice.odds(source.table.dice)
            weights = (sum(odds.weights.get(total, 0) for total in range(low, high + 1)) for low, high, _ in lines)
            chances = [Fraction(weight, odds.whole) for weight in weights]
            title = source.table.dice
        labels = [line.numbers for line in lines]
        figures = [
            f"{bold(percent(chance))} {'' if source.is_deck else f'({label}) '}{shortened(line.text, 60)}"
            for chance, label, line in zip(chances, labels, lines, strict=True)
        ]
        bars = tuple(Bar(label, float(chance)) for label, chance in zip(labels, chances, strict=True))
        chart = Chart("Each line's chance", bars) if len(bars) <= _MOST_BARS and not source.is_deck else None
        return Report(title, (*figures[:_LEADING_ODDS], *map(Detail, figures[_LEADING_ODDS:])), chart)


def _span(line: Line) -> int:
    return line.high - line.low + 1


def _card(left: list[Line], tray: Tray) -> Line:
    """The die is not recorded, since its face and the card together would tell which cards were drawn in secret."""
    (face,) = tray.dice(1, sum(map(_span, left)))
    for line in left:
        face -= _span(line)
        if face <= 0:
            break
    return line


class _Most(NamedTuple):
    """The most that one result of a table can take."""

    depth: int
    rolls: int
    dice: int
    length: int
    cards: Counter[str]


class _Survey:
    """Follows every line of a table, so that a refusal never depends on how the dice fall."""

    def __init__(self, find: Callable[[str], Source | None]) -> None:
        self._find = find
        self.inner: dict[str, Source] = {}
        self._of_tables: dict[str, _Most] = {}
        self._of_references: dict[str, _Most] = {}
        self._lines = 0

    def most(self, source: Source, path: tuple[Source, ...] = ()) -> _Most:
        names = [each.name for each in (*path, source)]
        if any(each.key == source.key for each in path):
            circle = " → ".join(names[names.index(source.name) :])
            raise Refusal(f"These tables would roll each other in a circle: {circle}.")
        known = self._of_tables.get(source.key)
        if len(path) + (known.depth if known else 1) > MAX_DEPTH:
            raise Refusal(f"Tables lie at most {MAX_DEPTH} deep within each other, and {listing(names)} go deeper.")
        if known is None:
            self._lines += len(source.table.lines)
            if self._lines > MAX_LINES_IN_ALL:
                raise Refusal(f"{names[0]} and the tables within it hold over {MAX_LINES_IN_ALL:,} lines in all.")
            known = self._of_tables[source.key] = self._of_lines(source, (*path, source))
        return known

    def _of_lines(self, source: Source, path: tuple[Source, ...]) -> _Most:
        lines = [self._of_line(line, path) for line in source.table.lines if "[[" in line.text]
        longest_plain = max((len(line.text) for line in source.table.lines if "[[" not in line.text), default=0)
        lines.append(_Most(0, 0, 0, longest_plain, Counter()))
        cards = Counter[str]()
        for line in lines:
            cards |= line.cards
        if source.is_deck:
            cards[source.key] += 1
        return _Most(
            1 + max(line.depth for line in lines),
            1 + max(line.rolls for line in lines),
            max(line.dice for line in lines),
            max(line.length for line in lines),
            cards,
        )

    def _of_line(self, line: Line, path: tuple[Source, ...]) -> _Most:
        where = f"In {path[-1].name}, {quoted(line.text, 40)}"
        pieces = dice.split_inline(line.text)
        if any("[[" in piece for piece in pieces):
            raise Refusal(f"{where} opens {code('[[')} and does not close it. Write it like {code('[[1d6]] wolves')}.")
        parts = [self._of_reference(typed, where, path) for typed in pieces[1::2]]
        return _Most(
            max(part.depth for part in parts),
            sum(part.rolls for part in parts),
            sum(part.dice for part in parts),
            sum(map(len, pieces[::2])) + sum(part.length for part in parts),
            sum((part.cards for part in parts), Counter[str]()),
        )

    def _of_reference(self, typed: str, where: str, path: tuple[Source, ...]) -> _Most:
        if typed in self._of_references:
            return self._of_references[typed]
        if typed not in self.inner and len(self.inner) + len(self._of_references) >= MAX_REFERENCES:
            raise Refusal(f"{path[0].name} and the tables within it hold over {MAX_REFERENCES} different rolls.")
        if source := self.inner.get(typed) or self._find(typed):
            self.inner[typed] = source
            return self.most(source, path)
        if not dice.looks_like_dice(typed):
            raise Refusal(
                f"{where} rolls {quoted(typed.strip())}, which is neither dice nor a table that it can use. Add that "
                "table first. Only a secret table can roll a secret one."
            )
        try:
            expression = dice.parse(typed)
        except Refusal as refusal:
            raise Refusal(f"{where} holds dice that cannot be rolled. {refusal}") from None
        if not expression.single:
            raise Refusal(f"{where} holds dice with no single total. Write them like {code('[[2d6+1]]')}.")
        most = self._of_references[typed] = _Most(0, 1, expression.dice, dice.MAX_DIGITS + 1, Counter())
        return most


def _surveyed(source: Source, find: Callable[[str], Source | None]) -> tuple[TableRoll, _Most]:
    survey = _Survey(find)
    most = survey.most(source)
    if most.rolls > MAX_ROLLS:
        raise Refusal(
            f"One result takes at most {MAX_ROLLS} rolls, and one of {source.name} could take {most.rolls:,}."
        )
    if most.dice > dice.MAX_DICE:
        raise Refusal(f"One result takes at most {dice.MAX_DICE:,} dice, and one of {source.name} could take more.")
    if most.length > MAX_RESULT:
        raise Refusal(f"A result holds at most {MAX_RESULT:,} characters, and one of {source.name} could hold more.")
    return TableRoll(source, survey.inner), most


def verify(source: Source, find: Callable[[str], Source | None]) -> None:
    """Refuse a table that could not be rolled even with every deck shuffled."""
    if source.is_deck and source.table.dice != f"d{sum(map(_span, source.table.lines))}":
        raise Refusal(
            f"A deck is drawn from, so it takes no {source.table.dice}. Leave that line out, or make a table."
        )
    roll, most = _surveyed(source, find)
    for deck in roll.inner.values():
        if most.cards[deck.key] > len(deck.table.lines):
            raise Refusal(f"One result of {source.name} could take more cards than {deck.name} has.")


def plan(source: Source, find: Callable[[str], Source | None]) -> TableRoll:
    """`find` gives the table of a name, if this one may roll it."""
    roll, most = _surveyed(source, find)
    for deck in (source, *roll.inner.values()):
        if deck.is_deck and most.cards[deck.key] > (left := len(deck.left())):
            state = f"has only {count(left, 'card')} left" if left else "has no card left"
            raise Refusal(f"{deck.name} {state}. Press “Shuffle” under {code(f'/world show name:{deck.name}')}.")
    return roll
