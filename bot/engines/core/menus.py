"""What a game offers by taps: menus, and the form of a roll."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple

from bot.engines.core.actor import Actor
from bot.engines.sheets.documents import R_contra, S_contra
from bot.engines.sheets.layout import Question

MOST_CHOICES = 25
MOST_IN_SIGHT = 10
"""A form shows a list of up to so many choices whole, as radio buttons or checkboxes."""
MOST_QUESTIONS = 5
SECOND = "with"
"""In the form of a roll, the answer that is joined to the ability by `+`."""
AGAINST = "against"
"""In the form of a roll, the answer that names the opponent's ability."""
_NEARBY = 19
_ROUND = (0, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 250, 300, 400, 500, 750, 1000)
_LEAST_REACH = 50


class Option(NamedTuple):
    """One line of a menu, under a message or in a form."""

    label: str
    value: str
    hint: str = ""


class Pick(NamedTuple):
    """A choice in a form. Its answer has one chosen value on each line."""

    label: str
    choices: Sequence[Option]
    start: str = ""
    """The answer that it opens with."""
    most: int = 1
    required: bool = True
    remembered: bool = True
    """Whether a sheet's form opens with its last answer. A modifier belongs to one roll, so it does not."""
    hint: str = ""
    """A line under the label."""

    @classmethod
    def of(cls, label: str, names: Iterable[str], start: str | None = None, none: str = "") -> "Pick":
        """A menu of names. `none` labels a first choice that answers with nothing. By default the first is chosen."""
        listed = list(dict.fromkeys(names))
        if start and start not in listed[: MOST_CHOICES - 1]:
            listed = list(dict.fromkeys([start, *listed]))
        choices = [Option(name, name) for name in listed]
        if none:
            choices.insert(0, Option(none, ""))
        del choices[MOST_CHOICES:]
        return cls(label, choices, choices[0].value if start is None and choices else start or "")

    @classmethod
    def number(
        cls, label: str, start: int, low: int, high: int, *, signed: bool = False, usually: range = range(0)
    ) -> "Pick":
        """A menu of the numbers that are `usually` wanted, if `start` lies among them.

        Otherwise it holds the whole range or, if that is too long, the numbers near `start` and a few round ones.
        """
        values = _numbers(start, low, high, usually)
        sign = "+" if signed else ""
        return cls(label, _options(values, sign), str(start))

    def starting_at(self, answer: str | None) -> "Pick":
        """This menu opening with an earlier answer, if it still offers that."""
        offered = {choice.value for choice in self.choices}
        return self._replace(start=answer) if answer is not None and offered >= set(answer.split("\n")) else self


@lru_cache(maxsize=512)
def _numbers(start: int, low: int, high: int, usually: range) -> frozenset[int]:
    """The numbers next to `start` are always among them, so that any value can be moved by one."""
    values = {start, *(value for value in (start - 1, start + 1) if low <= value <= high)}
    if usually and usually[0] <= start <= usually[-1]:
        others = [value for value in usually if low <= value <= high]
    elif high - low < MOST_CHOICES - 1:
        others = list(range(low, high + 1))
    else:
        first = max(low, min(start - _NEARBY // 2, high - _NEARBY + 1))
        reach = max(_LEAST_REACH, abs(start) // 10)
        further = [value for size in _ROUND for value in (size, -size) if abs(value - start) <= reach]
        others = [*range(first, first + _NEARBY), *(value for value in further if low <= value <= high)]
    nearest = sorted(set(others) - values, key=lambda value: (abs(value - start), value))
    return frozenset([*values, *nearest[: MOST_CHOICES - len(values)]])


@lru_cache(maxsize=512)
def _options(values: frozenset[int], sign: str) -> tuple[Option, ...]:
    return tuple(Option(f"{value:{sign},}" if value else "0", str(value)) for value in sorted(values))


def modifier_pick(label: str = "Modifier", most: int = 10) -> Pick:
    return Pick.number(label, 0, -most, most, signed=True)._replace(remembered=False)


def modifier_pick_of(amounts: Iterable[int]) -> Pick:
    """As `modifier_pick`, for a game whose usual modifiers are not the numbers around 0."""
    return modifier_pick()._replace(choices=_options(frozenset(amounts), "+"))


Input = Question | Pick


class MenuRules(Generic[S_contra, R_contra]):
    """A game overrides what it has. With none of it, a sheet can still be rolled from."""

    def roll_form(self, actor: Actor[S_contra], ability: str, setting: R_contra) -> Mapping[str, Pick]:
        """Up to four menus, by the option of `/roll` that each gives, or by `SECOND`."""
        return {"modifier": modifier_pick()}
