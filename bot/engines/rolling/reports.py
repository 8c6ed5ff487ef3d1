"""Wording for dice and their odds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Protocol, TypeVar

from bot.dice.report import Bar, Chart, Detail, Report, percent
from bot.engines.core.actor import Actor
from bot.engines.core.outcomes import Tone
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.effects import Terms
from bot.text.markup import bold
from bot.text.wording import faces, successes

T = TypeVar("T")

_FAILURES = ("Failure", "Fumble")
_FEW = 4


def mean(chances: Mapping[int, Fraction]) -> str:
    return decimal(sum((value * chance for value, chance in chances.items()), Fraction()))


def decimal(value: Fraction) -> str:
    """To two places, halves up."""
    return f"{(200 * value + 1) // 2 / 100:.2f}"


def chance_lines(chances: Mapping[str, Fraction]) -> list[str]:
    """All of a roll's results. Where they are many, the chart shows them, and the text leads with their sum."""
    lines = share_lines(chances.items())
    if len(lines) <= _FEW:
        return lines
    failure = sum((chances.get(result, Fraction()) for result in _FAILURES), Fraction())
    return [*chance_lines({"Success": 1 - failure, "Failure": failure}), *map(Detail, lines)]


def share_lines(results: Iterable[tuple[str, Fraction]]) -> list[str]:
    return [f"{result}: {bold(percent(chance))}" for result, chance in results]


def chart(title: str, chances: Mapping[T, Fraction], stressed: Iterable[T] = ()) -> Chart:
    asked = set(stressed)
    return Chart(title, tuple(Bar(str(result), float(chance), result in asked) for result, chance in chances.items()))


def counted(chances: Mapping[int, Fraction], most: int = 12) -> dict[str, Fraction]:
    """The chance of each number of successes. Where there are many, neighbours are taken together."""
    width = max(1, math.ceil(len(chances) / most))
    if width == 1:
        return {successes(number): chance for number, chance in chances.items()}
    numbers = sorted(chances)
    spans = (numbers[start : start + width] for start in range(0, len(numbers), width))
    return {f"{span[0]}-{span[-1]} successes": sum((chances[n] for n in span), Fraction()) for span in spans}


def ladder_lines(heading: str, ladder: Mapping[T, Fraction]) -> list[str]:
    """The chance at each difficulty, three to a line so that it fits a phone."""
    rungs = [f"{bold(rung)}: {percent(chance)}" for rung, chance in ladder.items()]
    rows = (" · ".join(rungs[start : start + 3]) for start in range(0, len(rungs), 3))
    return [Detail(line) for line in ("", heading, *rows)]


def contest(names: tuple[str, str], win: Fraction, lose: Fraction, *more: str, **draws: Fraction) -> Report:
    """An opposed roll. `draws` are `tie` and `both_fail`, where the game has them."""
    level = {name.replace("_", " ").capitalize(): chance for name, chance in draws.items()}
    results = [(wins(names[0]), win), *level.items(), (wins(names[1]), lose)]
    lines = share_lines(results)
    return Report(percent(win), (*lines, *more), chart("How it ends", {"Win": win, **level, "Lose": lose}, ["Win"]))


def wins(name: str) -> str:
    return "You win" if name == "You" else f"{name} wins"


def winner(names: tuple[str, str], margin: int) -> tuple[str, Tone]:
    """The title and tone of an opposed roll, by how much the first side has more than the second."""
    if margin > 0:
        return wins(names[0]), Tone.GOOD
    if margin < 0:
        return wins(names[1]), Tone.BAD
    return "Tie", Tone.EVEN


def shown(rolled: Sequence[int], target: int) -> str:
    """The dice, with those that succeeded in bold."""
    return faces([bold(face) if face >= target else face for face in rolled])


class Affected(Protocol):
    """One side of a roll, with the effects that count in it."""

    @property
    def actor(self) -> Actor[Sheet] | None: ...

    @property
    def effects(self) -> Terms: ...


def effect_lines(*sides: Affected) -> list[str]:
    """The lines that name the effects that the odds take into account."""
    listed = ((side.actor, ", ".join(f"{name} {amount:+}" for amount, name in side.effects)) for side in sides)
    return [actor.veil(f"Effects on {actor.name}: {text}") for actor, text in listed if actor and text]
