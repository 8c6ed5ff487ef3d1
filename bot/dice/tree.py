"""A parsed roll, as a tree that can be rolled and printed.

Rolling a node appends to `parts` one text for each `%s` of its template, so one `%` formats the whole roll.
"""

from dataclasses import dataclass

from bot.dice.limits import MAX_DRAWN
from bot.dice.modifiers import Clamp, Count, Explode, Keep, Step, Values
from bot.dice.source import Dice
from bot.refusal import Refusal
from bot.text.markup import STRIKE, code

FUDGE = range(-1, 2)
_NUMERALS = [str(face) for face in range(101)]

Bounds = tuple[int, int]
"""No result lies outside these, though not every result between them need be possible."""


def division_by_zero(verb: str = "divides") -> Refusal:
    return Refusal(f"That {verb} by zero. Divide by something that cannot be zero, as in {code('2d6/2')}.")


@dataclass(slots=True)
class Number:
    value: int

    def roll(self, dice: Dice, parts: list[str]) -> int:
        return self.value

    def notation(self) -> str:
        return f"{self.value}"

    template = notation

    def bounds(self) -> Bounds:
        return self.value, self.value


@dataclass(slots=True)
class Pool:
    """Dice with the same number of sides, and their modifiers."""

    size: int
    sides: int
    fudge: bool = False
    steps: tuple[Step, ...] = ()
    count: Count | None = None

    @property
    def faces(self) -> range:
        return FUDGE if self.fudge else range(1, self.sides + 1)

    def roll(self, dice: Dice, parts: list[str]) -> int:
        if self.fudge:
            dice = _fudged(dice)
        faces = dice(self.size, self.sides) if self.size else []
        if not self.steps and not self.count:
            parts.append(f"{faces[0]}" if self.size == 1 else ", ".join(self._numerals(faces)))
            return sum(faces)
        values: Values = [*faces]
        shown = self._numerals(faces)
        for step in self.steps:
            step.apply(values, shown, dice, self.sides)
        total = self.count.tally(values, shown) if self.count else sum(filter(None, values))
        parts.append(", ".join(shown))
        return total

    def _numerals(self, faces: list[int]) -> list[str]:
        return [*map(str, faces)] if self.sides > 100 or self.fudge else [_NUMERALS[face] for face in faces]

    def notation(self) -> str:
        dice = f"{self.size}d{'F' if self.fudge else self.sides}"
        return dice + _suffix(self.steps, self.count) if self.steps or self.count else dice

    def template(self) -> str:
        return f"{self.notation()} [%s]"

    def bounds(self) -> Bounds:
        if not (self.steps or self.count or self.fudge):
            return self.size, self.size * self.sides
        faces = self.faces
        low = faces[0]
        high = faces[-1]
        fewest = self.size
        most = self.size
        for step in self.steps:
            if isinstance(step, Keep):
                fewest = step.kept_of(fewest)
                most = step.kept_of(most)
            elif isinstance(step, Clamp):
                low = step(low)
                high = step(high)
            else:
                low = min(low, faces[0])
                high = max(high, faces[-1])
                if isinstance(step, Explode) and step.compounds:
                    low = low + MAX_DRAWN * min(0, faces[0])
                    high = high + MAX_DRAWN * faces[-1]
                elif isinstance(step, Explode) and most:
                    most = MAX_DRAWN
        if self.count:
            return -most if self.count.failures else 0, most
        return min(low * fewest, low * most), max(high * fewest, high * most)


def _fudged(dice: Dice) -> Dice:
    return lambda count, sides: [face - 2 for face in dice(count, sides)]


def _suffix(steps: tuple[Step, ...], count: Count | None) -> str:
    text = ""
    for step in steps:
        text += step.notation
    return text + count.notation if count else text


@dataclass(slots=True)
class Group:
    """Several rolls, whose totals are kept, dropped or counted as dice are."""

    members: list["Node"]
    steps: tuple[Keep, ...] = ()
    count: Count | None = None

    def roll(self, dice: Dice, parts: list[str]) -> int:
        # An extra text before and after each member opens and closes the strikethrough if it is dropped.
        values: Values = []
        starts = [len(parts)]
        for member in self.members:
            parts.append("")
            values.append(value := member.roll(dice, parts))
            obvious = type(member) is Number or (type(member) is Pool and parts[-1] == str(value))
            parts.append("" if obvious else f" = {value}")
            starts.append(len(parts))
        for step in self.steps:
            for place in step.dropped(values):
                values[place] = None
                start = starts[place]
                end = starts[place + 1] - 1
                for inside in range(start + 1, end):
                    parts[inside] = parts[inside].replace(STRIKE, "")
                parts[start] = STRIKE
                parts[end] += STRIKE
        if not self.count:
            return sum(filter(None, values))
        marks = [""] * len(values)
        total = self.count.tally(values, marks)
        for mark, following in zip(marks, starts[1:], strict=True):
            parts[following - 1] += mark
        return total

    def notation(self) -> str:
        return f"{{{','.join([member.notation() for member in self.members])}}}{_suffix(self.steps, self.count)}"

    def template(self) -> str:
        members = ", ".join([f"%s{member.template()}%s" for member in self.members])
        return f"{{{members}}}{_suffix(self.steps, self.count)}"

    def ranks(self) -> range:
        """The ranks of the kept members, where 0 is the lowest total."""
        return kept_ranks(range(len(self.members)), self.steps)

    def bounds(self) -> Bounds:
        lows, highs = map(sorted, zip(*[member.bounds() for member in self.members], strict=True))
        ranks = self.ranks()
        if self.count:
            return -len(ranks) if self.count.failures else 0, len(ranks)
        return sum(lows[rank] for rank in ranks), sum(highs[rank] for rank in ranks)


def kept_ranks(ranks: range, steps: tuple[Step, ...]) -> range:
    """The ranks that remain after each keep or drop in `steps`. Rank 0 is the lowest die."""
    for step in steps:
        if isinstance(step, Keep):
            left = step.kept_of(len(ranks))
            ranks = ranks[len(ranks) - left :] if step.keeps_highest else ranks[:left]
    return ranks


@dataclass(slots=True)
class Wrapped:
    """A roll in brackets or with a label. Neither changes its value."""

    inner: "Node"
    label: str = ""

    def roll(self, dice: Dice, parts: list[str]) -> int:
        return self.inner.roll(dice, parts)

    def notation(self) -> str:
        return f"{self.inner.notation()}[{self.label}]" if self.label else f"({self.inner.notation()})"

    def template(self) -> str:
        inner = self.inner.template()
        return f"{inner} ({self.label.replace('%', '%%')})" if self.label else f"({inner})"

    def bounds(self) -> Bounds:
        return self.inner.bounds()


@dataclass(slots=True)
class Negative:
    inner: "Node"

    def roll(self, dice: Dice, parts: list[str]) -> int:
        return -self.inner.roll(dice, parts)

    def notation(self) -> str:
        return f"-{self.inner.notation()}"

    def template(self) -> str:
        return f"−{self.inner.template()}"

    def bounds(self) -> Bounds:
        low, high = self.inner.bounds()
        return -high, -low


_SIGNS = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ "}


@dataclass(slots=True)
class Chain:
    """Operations of one precedence, from left to right."""

    first: "Node"
    rest: list[tuple[str, "Node"]]

    def roll(self, dice: Dice, parts: list[str]) -> int:
        total = self.first.roll(dice, parts)
        for sign, node in self.rest:
            value = node.roll(dice, parts)
            if sign == "+":
                total += value
            elif sign == "-":
                total -= value
            elif sign == "*":
                total *= value
            elif value:
                total //= value
            else:
                raise division_by_zero("roll divided")
        return total

    def notation(self) -> str:
        text = self.first.notation()
        for sign, node in self.rest:
            term = node.notation()
            # Without the space, this would be refused as a doubled sign.
            text += f"- {term}" if sign == term[0] == "-" else sign + term
        return text

    def template(self) -> str:
        text = self.first.template()
        for sign, node in self.rest:
            text += _SIGNS[sign] + node.template()
        return text

    def bounds(self) -> Bounds:
        low, high = self.first.bounds()
        for sign, node in self.rest:
            least, most = node.bounds()
            if sign == "+":
                low += least
                high += most
            elif sign == "-":
                low -= most
                high -= least
            elif sign == "*":
                low, _, _, high = sorted((low * least, low * most, high * least, high * most))
            else:
                low, high = _quotient_bounds(low, high, least, most)
        return low, high


def _quotient_bounds(low: int, high: int, least: int, most: int) -> Bounds:
    """The bounds of a number from `low` to `high`, divided by one from `least` to `most`."""
    ends: list[int] = []
    for divisor in (least, most, -1, 1):
        if divisor and least <= divisor <= most:
            ends += low // divisor, high // divisor
    if not ends:
        raise division_by_zero()
    ends.sort()
    return ends[0], ends[-1]


Node = Number | Pool | Group | Wrapped | Negative | Chain
