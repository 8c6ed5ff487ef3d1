"""The ways in which a campaign can roll a number. Each is dice notation, and the results that its totals give."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from bot.dice import MAX_NUMBER
from bot.engines.core.outcomes import Tone

MethodName = Literal["none", "d20", "fate", "2d6", "pool", "percentile"]


class Grade(NamedTuple):
    """A result that has a name."""

    title: str
    tone: Tone
    rank: int
    """The higher is the better, and any success is above 0."""


CRITICAL = Grade("Critical", Tone.GREAT, 5)
EXTREME = Grade("Extreme success", Tone.GREAT, 4)
HARD = Grade("Hard success", Tone.GOOD, 3)
FULL = Grade("Full success", Tone.GOOD, 2)
SUCCESS = Grade("Success", Tone.GOOD, 2)
PARTIAL = Grade("Partial success", Tone.EVEN, 1)
MISS = Grade("Miss", Tone.BAD, 0)
FAILURE = Grade("Failure", Tone.BAD, 0)
FUMBLE = Grade("Fumble", Tone.AWFUL, -1)


class Band(NamedTuple):
    """A roll reaches this grade, or a better one, if its faces give one of `totals` when they are read as `notation`.

    A roll's bands are listed from the best down, and its result is the first that it reaches.
    """

    grade: Grade
    notation: str
    totals: range


class Scheme(NamedTuple):
    """How one number is rolled. With no bands, the result is the total."""

    notation: str
    bands: tuple[Band, ...] = ()
    remark: str = ""
    """What the dice were compared with, where the notation does not show that."""
    rolls_under: bool = False


def at_least(total: int) -> range:
    return range(total, MAX_NUMBER + 1)


ANY_TOTAL = at_least(-MAX_NUMBER)


def _added(dice: str, number: int) -> str:
    return f"{dice}{number:+}" if number else dice


def _d20(number: int) -> Scheme:
    return Scheme(_added("1d20", number))


def _fate(number: int) -> Scheme:
    return Scheme(_added("4dF", number))


def _two_dice(number: int) -> Scheme:
    total = _added("2d6", number)
    bands = (Band(FULL, total, at_least(10)), Band(PARTIAL, total, at_least(7)), Band(MISS, total, ANY_TOTAL))
    return Scheme(total, bands)


def _pool(number: int) -> Scheme:
    if number < 1:
        return Scheme("2d6kl1", _pool_bands("2d6kl1"), "With no dice in the pool, the lower of two counts.")
    if number == 1:
        return Scheme("1d6", _pool_bands("1d6"))
    highest = f"{number}d6kh1"
    two_sixes = Band(CRITICAL, f"{number}d6t6", at_least(2))
    return Scheme(highest, (two_sixes, *_pool_bands(highest)))


def _pool_bands(kept: str) -> tuple[Band, ...]:
    return Band(FULL, kept, at_least(6)), Band(PARTIAL, kept, at_least(4)), Band(MISS, kept, ANY_TOTAL)


def _percentile(number: int) -> Scheme:
    highest = {CRITICAL: 1, EXTREME: number // 5, HARD: number // 2, SUCCESS: number, FAILURE: 99}
    # A 1 is always critical and a 100 always a fumble, whatever the number.
    bands = [Band(grade, "1d100", range(1, min(max(most, 1), 99) + 1)) for grade, most in highest.items()]
    remark = f"Against {number}" + (f" (hard {number // 2}, extreme {number // 5})" if number > 0 else "")
    return Scheme("1d100", (*bands, Band(FUMBLE, "1d100", ANY_TOTAL)), remark, rolls_under=True)


class Method(NamedTuple):
    label: str
    """Its name in a menu."""
    about: str
    scheme: Callable[[int], Scheme]
    adds: bool = True
    """Whether the number is added to the dice. Then `Might mod` stands in for `Might`, and totals are compared."""
    difficulties: range = range(0)
    """Those that a form offers. It is empty where the dice set their own results."""
    example: str = "Stealth 2, Notice 1"
    """Numbers of the usual size."""
    modifiers: tuple[int, ...] = ()
    """Those that a form offers, if they are not the usual ones."""


METHODS: dict[MethodName, Method] = {
    "d20": Method("d20 + the number", "Reach a difficulty, or beat an opponent.", _d20, difficulties=range(5, 26)),
    "fate": Method("4dF + the number", "Reach a difficulty, or beat an opponent.", _fate, difficulties=range(9)),
    "2d6": Method("2d6 + the number", "Full success from 10, and partial success from 7.", _two_dice),
    "pool": Method(
        "A pool of d6s", "The highest die counts: 6 is a full success, and 4 or 5 partial.", _pool, adds=False
    ),
    "percentile": Method(
        "d100 against the number",
        "Roll at most the number. Half of it is hard, and a fifth extreme.",
        _percentile,
        adds=False,
        example="Stealth 45, Notice 60",
        modifiers=tuple(range(-50, 51, 5)),
    ),
}
