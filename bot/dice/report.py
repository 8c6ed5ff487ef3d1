"""The odds of a roll, as plain data for a reply or a terminal to draw."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    chance: float
    stressed: bool = False
    """Whether this is a result that was asked about, such as a success."""


@dataclass(frozen=True, slots=True)
class Chart:
    """A bar chart of chances. Its title and labels are the bot's own words, never a user's."""

    title: str
    bars: tuple[Bar, ...]
    expected: tuple[float, ...] = ()
    """The expected value of each bar, where the bars show recorded rolls."""


class Detail(str):
    """A line of a report that few readers want. In Discord it waits behind a button."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    lines: tuple[str, ...]
    """The figures, in `bot.text.markup`."""
    chart: Chart | None


def percent(chance: Fraction) -> str:
    """A chance to one decimal, halves up. Only what is certain reads 0.0% or 100.0%."""
    tenths = (2000 * chance + 1) // 2
    if tenths == 0 and chance > 0:
        return "<0.1%"
    if tenths == 1000 and chance < 1:
        return ">99.9%"
    return f"{tenths // 10}.{tenths % 10}%"
