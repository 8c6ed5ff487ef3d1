"""A game's usual start: rolling one, building one step by step, and measuring a sheet against one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import data
from bot.engines.core.scene import Tray
from bot.engines.sheets.documents import R_contra, S
from bot.text.markup import bold

STARTS: dict[str, Any] = data.load("starts")

T = TypeVar("T")


class Allowance(NamedTuple):
    """How much a sheet has of something, and how much a usual start has."""

    unit: str
    """What is counted, in the plural, such as "ranks"."""
    used: int
    usual: int

    @property
    def standing(self) -> str:
        if (self.used, self.usual) == (0, 1):
            return f"No {self.unit} yet"
        if self.used <= self.usual:
            return f"{bold(self.usual - self.used)} of {self.usual} {self.unit} left"
        return f"{bold(self.used - self.usual)} over the usual {self.usual} {self.unit}"


class Ask(NamedTuple):
    """A step that asks for all the values of a kind whose names are fixed. `kind` is the kind's word."""

    title: str
    kind: str
    allowance: Allowance | None = None


class Choose(NamedTuple):
    """A step that adds some of the entries that the editor offers, each with the values that its form opens with."""

    title: str
    kind: str
    wanted: int = 1
    first: Sequence[str] = ()
    """The names that are chosen most, and so are listed first."""
    without: Collection[str] = ()


class Offer(NamedTuple):
    """A step that sets one of a few entries. It is left out if the sheet has one of them."""

    title: str
    kind: str
    entries: Mapping[str, tuple[str, Any]]
    """The name and the value that each choice stands for, by its label."""
    start: str = ""
    none: str = ""
    """The label of a choice that sets nothing."""
    label: str = ""
    """The label of the question, if that is not the title."""


class Rate(NamedTuple):
    """A step that asks for the numbers of entries that an earlier stage has added."""

    title: str
    kind: str
    names: Collection[str]
    numbers: range
    allowance: Allowance | None = None


Step = Ask | Choose | Offer | Rate


class StartRules(Protocol[S, R_contra]):
    def roll(self, setting: R_contra, tray: Tray) -> S:
        """A sheet that is legal for a player under this campaign's definitions, whatever the dice show."""

    def allowances(self, sheet: S, setting: R_contra) -> list[Allowance]:
        """How the sheet stands against a usual start. It is a guide, and nothing is refused for it."""

    def stages(self, sheet: S, setting: R_contra) -> list[list[Step]]:
        """The steps by which the editor builds a usual start. A stage may depend on the answers to earlier ones."""


def one_of(tray: Tray, options: Sequence[T]) -> T:
    return options[tray.one(len(options)) - 1] if len(options) > 1 else options[0]


def some_of(tray: Tray, options: Iterable[T], count: int) -> list[T]:
    """Up to `count` different options, in the order drawn."""
    left = list(options)
    return [left.pop(one_of(tray, range(len(left)))) for _ in range(min(count, len(left)))]


def best_of(tray: Tray, options: Iterable[T], count: int, merit: Callable[[T], int]) -> list[T]:
    """Up to `count` different options, drawn from the twice as many that have the most merit."""
    listed = list(options)
    # Starting at a random place keeps ties from favouring the start of the alphabet.
    start = one_of(tray, range(len(listed))) if listed else 0
    ranked = sorted(listed[start:] + listed[:start], key=merit, reverse=True)
    return some_of(tray, ranked[: 2 * count], count)


def shared_out(tray: Tray, values: Mapping[str, int], points: int, highest: Callable[[str], int]) -> dict[str, int]:
    """The values with `points` added one at a time. Points that no value has room for are dropped."""
    result = dict(values)
    for _ in range(points):
        if has_room := [name for name, value in result.items() if value < highest(name)]:
            result[one_of(tray, has_room)] += 1
    return result
