"""The odds of a roll, as plain data for a reply or a terminal to draw."""

from collections import Counter
from collections.abc import Sequence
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
    return _written(chance, _tenths(chance))


def shares(chances: Sequence[Fraction], asked: Sequence[bool] = ()) -> list[str]:
    """The chances of all of a roll's results, rounded so that they add up to 100%.

    Those that were `asked` about add up to the `percent` of their sum. Equal chances always read alike, so the faces
    of a d6 stay at 16.7%.
    """
    results = list(zip(chances, asked or [False] * len(chances), strict=True))
    wanted = Counter(chance for chance, is_asked in results if is_asked)
    others = Counter(chance for chance, is_asked in results if not is_asked)
    tenths = {chance: _tenths(chance) for chance in chances}
    total = _tenths(sum(wanted.elements(), Fraction()))
    for group, whole in ((wanted, total), (others, 1000 - total)):
        gap = whole - sum(tenths[chance] for chance in group.elements())
        step = 1 if gap > 0 else -1
        errors = {chance: abs(tenths[chance] + step - 1000 * chance) for chance in group}
        for chance in sorted(errors.keys() - (wanted & others), key=lambda chance: (errors[chance], chance)):
            if group[chance] <= step * gap and errors[chance] <= 1 and 0 < chance < 1:
                tenths[chance] += step
                gap -= step * group[chance]
    return [_written(chance, tenths[chance]) for chance in chances]


def _tenths(chance: Fraction) -> int:
    return (2000 * chance + 1) // 2


def _written(chance: Fraction, tenths: int) -> str:
    if tenths == 0 and chance > 0:
        return "<0.1%"
    if tenths == 1000 and chance < 1:
        return ">99.9%"
    return f"{tenths // 10}.{tenths % 10}%"
