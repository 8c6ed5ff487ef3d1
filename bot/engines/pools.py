"""Counting successes, for the games that roll pools."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import comb, prod

from bot.markup import bold
from bot.wording import faces


def successes(rolled: Iterable[int], target: int) -> int:
    return sum(face >= target for face in rolled)


def shown(rolled: Sequence[int], target: int) -> str:
    """The dice, with those that succeeded in bold."""
    return faces([bold(face) if face >= target else face for face in rolled])


def merit(rolled: Sequence[int], sides: Iterable[int]) -> float | None:
    return (sum(rolled) - len(rolled) / 2) / sum(sides) if rolled else None


def success_chances(dice: Sequence[int], target: int) -> dict[int, Fraction]:
    """The chance of each number of successes: a binomial for each size of die, and those convolved."""
    ways = [1]
    for sides, number in Counter(dice).items():
        good = successes(range(1, sides + 1), target)
        group = [comb(number, hits) * good**hits * (sides - good) ** (number - hits) for hits in range(number + 1)]
        joined = [0] * (len(ways) + number)
        for earlier, so_far in enumerate(ways):
            for hits, more in enumerate(group):
                joined[earlier + hits] += so_far * more
        ways = joined
    whole = prod(dice)
    return {hits: Fraction(number, whole) for hits, number in enumerate(ways)}


def highest_chances(dice: Sequence[int]) -> dict[int, Fraction]:
    """The chance of each highest die. With no dice, it is 0."""
    if not dice:
        return {0: Fraction(1)}
    at_most = [prod(min(face, sides) for sides in dice) for face in range(max(dice) + 1)]
    return {face: Fraction(at_most[face] - at_most[face - 1], at_most[-1]) for face in range(1, max(dice) + 1)}
