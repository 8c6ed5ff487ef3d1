"""The modifiers of rolled dice: keep, drop, reroll, explode, clamp and count."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from bot.dice.source import Dice
from bot.text.markup import STRIKE
from bot.text.wording import listing

UNBOUNDED = 10**18
"""Larger than any number in a roll. It stands for the open end of a range."""

Values = list[int | None]
"""The value of each die, or None if it was dropped."""


def matching(comparator: str, number: int) -> range:
    """The integers x for which `x <comparator> number` is true."""
    if comparator == "=":
        return range(number, number + 1)
    if comparator == ">":
        return range(number + 1, UNBOUNDED)
    if comparator == ">=":
        return range(number, UNBOUNDED)
    if comparator == "<=":
        return range(-UNBOUNDED, number + 1)
    return range(-UNBOUNDED, number)


def in_words(numbers: range) -> str:
    if numbers.stop == UNBOUNDED:
        return f"{numbers.start} or more"
    return f"{numbers.stop - 1} or less" if numbers.start == -UNBOUNDED else f"{numbers.start}s"


@dataclass(frozen=True, slots=True)
class Faces:
    """The faces that trigger a modifier: those in any of the ranges."""

    ranges: tuple[range, ...]

    def __contains__(self, face: object) -> bool:
        return any(face in numbers for numbers in self.ranges)

    def __str__(self) -> str:
        return listing(map(in_words, self.ranges), most=5)

    def container(self) -> Container[int]:
        """The same faces, as a plain range where possible, since that is faster to test."""
        return self.ranges[0] if len(self.ranges) == 1 else self

    def among(self, faces: range) -> int:
        """How many of `faces` are in these ranges."""
        found = 0
        start = faces.start
        for numbers in sorted(self.ranges, key=lambda numbers: numbers.start):
            found += len(range(max(start, numbers.start), min(faces.stop, numbers.stop)))
            start = max(start, numbers.stop)
        return found


def _kept_places(values: Values) -> list[int]:
    return [place for place, value in enumerate(values) if value is not None]


@dataclass(frozen=True, slots=True)
class Keep:
    """Keep, or drop, the highest or lowest of the dice still kept."""

    notation: str
    keeps: bool
    highest: bool
    number: int

    @property
    def keeps_highest(self) -> bool:
        return self.keeps == self.highest

    def kept_of(self, count: int) -> int:
        return min(count, self.number) if self.keeps else max(0, count - self.number)

    def dropped(self, values: Values) -> list[int]:
        """The indices of the dice that this drops. Of equal dice, the later ones are dropped."""
        places = _kept_places(values) if None in values else [*range(len(values))]
        value_at: Callable[[int], int] = values.__getitem__  # type: ignore[assignment]
        places.sort(key=value_at, reverse=self.keeps == self.highest)
        return places[self.number if self.keeps else self.kept_of(len(places)) :]

    def apply(self, values: Values, shown: list[str], dice: Dice, sides: int) -> None:
        for place in self.dropped(values):
            values[place] = None
            shown[place] = f"{STRIKE}{shown[place].replace(STRIKE, '')}{STRIKE}"

    def __str__(self) -> str:
        return f"{'keep' if self.keeps else 'drop'} the {'highest' if self.highest else 'lowest'} {self.number}"


def _replaced(shown: str, value: object) -> str:
    earlier, arrow, last = shown.rpartition(" → ")
    return f"{earlier}{arrow}{STRIKE}{last.replace(STRIKE, '')}{STRIKE} → {value}"


@dataclass(frozen=True, slots=True)
class Reroll:
    notation: str
    faces: Faces
    once: bool

    def apply(self, values: Values, shown: list[str], dice: Dice, sides: int) -> None:
        faces = self.faces.container()
        for place, value in enumerate(values):
            if value is not None and value in faces:
                passed = ""
                value = dice(1, sides)[0]
                while not self.once and value in faces:
                    passed += f"{STRIKE}{value}{STRIKE} → "
                    value = dice(1, sides)[0]
                values[place] = value
                shown[place] = _replaced(shown[place], f"{passed}{value}")

    def __str__(self) -> str:
        return f"reroll {self.faces} {'once' if self.once else 'until none is left'}"


@dataclass(frozen=True, slots=True)
class Explode:
    notation: str
    faces: Faces
    compounds: bool
    """Whether the further dice add into the die that exploded, instead of joining the pool."""

    def apply(self, values: Values, shown: list[str], dice: Dice, sides: int) -> None:
        faces = self.faces.container()
        # The loop goes on over the dice that it appends.
        for place, value in enumerate(values):
            if value is None or value not in faces:
                continue
            if self.compounds:
                chain = dice(1, sides)
                while chain[-1] in faces:
                    chain += dice(1, sides)
                values[place] = value + sum(chain)
                shown[place] += "! + " + "! + ".join(map(str, chain))
            else:
                face = dice(1, sides)[0]
                shown[place] += "!"
                values.append(face)
                shown.append(str(face))

    def __str__(self) -> str:
        return f"{self.faces} explode{' into the same die' if self.compounds else ''}, again and again"


@dataclass(frozen=True, slots=True)
class Clamp:
    notation: str
    least: int = -UNBOUNDED
    most: int = UNBOUNDED

    def __call__(self, value: int) -> int:
        return min(max(value, self.least), self.most)

    def apply(self, values: Values, shown: list[str], dice: Dice, sides: int) -> None:
        least = self.least
        most = self.most
        for place, value in enumerate(values):
            if value is not None and not least <= value <= most:
                values[place] = value = least if value < least else most
                shown[place] = _replaced(shown[place], value)


Step = Keep | Reroll | Explode | Clamp


@dataclass(frozen=True, slots=True)
class Count:
    """Successes minus failures, among the dice kept after all other modifiers."""

    notation: str
    successes: range
    failures: range = range(0)

    def __call__(self, value: int) -> int:
        successes = 1 if value in self.successes else 0
        return successes - 1 if value in self.failures else successes

    def tally(self, values: Values, shown: list[str]) -> int:
        total = 0
        successes = self.successes
        failures = self.failures
        for place, value in enumerate(values):
            if value is not None:
                if value in successes:
                    total += 1
                    shown[place] += "✓"
                if failures and value in failures:
                    total -= 1
                    shown[place] += "✗"
        return total

    def __str__(self) -> str:
        taken = f", less one for {in_words(self.failures)}" if self.failures else ""
        return f"count {in_words(self.successes)}{taken}"
