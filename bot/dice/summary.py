"""Summarise the odds of a roll as figures and a bar chart."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from math import isqrt, nextafter

from bot.dice.exact.budget import TAIL, Budget, product_steps
from bot.dice.exact.totals import Odds, weights_of
from bot.dice.exact.weights import Weights, bits_of
from bot.dice.expression import PASSING, Roll
from bot.dice.parser import parse
from bot.dice.report import Bar, Chart, Detail, Report, percent
from bot.dice.tree import Chain, Node
from bot.text.markup import bold, code, italic
from bot.text.wording import shortened

MOST_LISTED = 12
MOST_BARS = 40
_NEARLY = Fraction(1, TAIL)


def odds_report(text: str, modifier: int = 0, difficulty: int | None = None) -> Report:
    """The odds of a roll. Of several rolls, the title and chart are the first one's, and the rest get a line each."""
    expression = parse(text, modifier=modifier, difficulty=difficulty)
    budget = Budget(expression.dice)
    first, *others = [_Figures(roll, budget) for roll in expression.rolls]
    lines = [first.heading(60 if others else 200), *first.repeats(), *first.test()]
    lines += map(Detail if first.roll.target else str, first.spread())
    lines += map(Detail, first.table())
    lines += [f"{other.heading(60)}: {bold(other.title())}" for other in others]
    lines += [italic(expression.reading)] if expression.reading else []
    return Report(first.title(), tuple(lines), first.chart())


def _hundredths(value: Fraction) -> str:
    # Rounding to the millionth first restores an exact half that truncated explosions made slightly smaller.
    cents = int(round(abs(value), 6) * 100 + Fraction(1, 2))
    return f"{'-' if value < 0 and cents else ''}{cents // 100}.{cents % 100:02}"


def _round_step(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20… that covers `span` in `most` steps."""
    steps: list[int] = [digit * 10**power for power in range(17) for digit in (1, 2, 5)]
    return next(step for step in steps if step * most >= span)


def _true_bounds(tree: Node, low: int, high: int, budget: Budget) -> tuple[int, int]:
    """The true bounds of the totals. A computed end that moves with the depth of explosions is not a bound."""
    deep = budget.tail
    budget.tail = 100
    shallow = weights_of(tree, budget)
    budget.tail = deep
    least, most = tree.bounds()
    return least if min(shallow) > low else low, most if max(shallow) < high else high


class _Figures:
    """One roll's totals, or its margins where the target is rolled too."""

    def __init__(self, roll: Roll, budget: Budget) -> None:
        self.roll = roll
        budget.truncated = False
        self.opposed = roll.target is not None and len(set(roll.target.bounds())) > 1
        tree: Node = Chain(roll.tree, [("-", roll.target)]) if roll.target and self.opposed else roll.tree
        weights = weights_of(tree, budget)
        budget.spend(len(weights) * (0.6 + 5 * product_steps(bits_of(weights), 30)))
        self.odds = Odds(weights)
        self.totals: list[int] = [*self.odds]
        self.low = self.totals[0]
        self.high = self.totals[-1]
        self.truncated = budget.truncated
        least, most = _true_bounds(tree, self.low, self.high, budget) if budget.truncated else (self.low, self.high)
        self.open_below = least < self.low
        self.open_above = most > self.high
        self.below = _prefix_sums(self.odds.weights)
        self.passing = range(0)
        if roll.target:
            target = 0 if self.opposed else roll.target.bounds()[0]
            margins = PASSING[roll.comparator]
            self.passing = range(margins.start + target, margins.stop + target)
        self.beyond = [range(least, self.low), range(self.high + 1, most + 1)]

    def chance(self, totals: range) -> Fraction:
        """The chance of any of these totals. It is 0 or 1 only if no explosion, however long, could change that."""
        start, stop = (self.below(bisect_left(self.totals, end)) for end in (totals.start, totals.stop))
        chance = Fraction(stop - start, self.odds.whole)
        for tail in filter(None, self.beyond):
            if chance == 0 and max(tail.start, totals.start) < min(tail.stop, totals.stop):
                return _NEARLY
            if chance == 1 and not (tail[0] in totals and tail[-1] in totals):
                return 1 - _NEARLY
        return chance

    def at_least(self, total: int) -> Fraction:
        return self.chance(range(total, max(self.beyond[1].stop, total)))

    def quantile(self, share: Fraction) -> int:
        """The least t with P(total ≤ t) ≥ `share`."""
        weight = -(-self.odds.whole * share.numerator // share.denominator)
        return self.totals[bisect_left(range(1, len(self.totals) + 1), weight, key=self.below)]

    def moment(self, power: int) -> Fraction:
        return Fraction(sum(total**power * weight for total, weight in self.odds.weights.items()), self.odds.whole)

    def title(self) -> str:
        return percent(self.chance(self.passing)) if self.roll.target else f"Mean {_hundredths(self.moment(1))}"

    def heading(self, most: int) -> str:
        return code(shortened(self.roll.notation(), most))

    def repeats(self) -> list[str]:
        times = self.roll.times
        chance = self.chance(self.passing)
        if times == 1:
            return []
        lines = [f"The figures are for each of the {times} rolls."]
        if self.roll.target:
            rough = chance if chance in (0, 1) else min(max(chance.limit_denominator(TAIL), _NEARLY), 1 - _NEARLY)
            lines += [f"At least one succeeds: {bold(percent(1 - (1 - rough) ** times))}"]
            lines += [f"All {times} succeed: {bold(percent(rough**times))}"]
        return lines

    def test(self) -> list[str]:
        if not self.roll.target:
            return []
        needs = self.roll.needs(0 if self.opposed else self.roll.target.bounds()[0])
        chance = self.chance(self.passing)
        if self.opposed:
            needs = f"a margin of {needs}"
        return [f"Needs {needs}", f"Success {bold(percent(chance))} · Failure {percent(1 - chance)}"]

    def spread(self) -> list[str]:
        mean = self.moment(1)
        deviation = Fraction(isqrt(int((self.moment(2) - mean**2) * 10**12)), 10**6)
        if self.open_below:
            reach = "no limit" if self.open_above else f"{self.high} or less"
        else:
            reach = f"{self.low} or more" if self.open_above else f"{self.low} to {self.high}"
        median = f"Median {self.quantile(Fraction(1, 2))}"
        return [
            # With no target, the mean is the title.
            f"Mean {_hundredths(mean)} · {median}" if self.roll.target else median,
            f"Range {reach} · Deviation {_hundredths(deviation)}",
        ]

    def label(self, total: int) -> str:
        return str(total) if self.opposed else self.roll.amount(total)

    def table(self) -> list[str]:
        """The chance of each result where they are few, and otherwise of reaching some round numbers."""
        if len(self.totals) <= MOST_LISTED and not (self.open_below or self.open_above):
            return [
                f"{bold(self.label(total))}: {percent(self.odds[total])}"
                + (f" (at least: {percent(self.at_least(total))})" if self.low < total < self.high else "")
                for total in self.totals
            ]
        low = self.quantile(Fraction(1, 200))
        high = self.quantile(Fraction(199, 200))
        step = _round_step(high - low, MOST_LISTED)
        thresholds = range(low // step * step + step, max(high, low + 1) + 1, step)
        return [
            f"At least {bold(self.label(threshold))}: {percent(self.at_least(threshold))}" for threshold in thresholds
        ]

    def chart(self) -> Chart:
        """A bar for each total, or for each run of them. Far tails, too low to see, are left out."""
        low = self.low
        high = self.high
        if len(self.totals) > MOST_BARS or self.open_below or self.open_above:
            low = self.quantile(Fraction(1, 2000))
            high = self.quantile(Fraction(1999, 2000))
        shown = self.totals[bisect_left(self.totals, low) : bisect_left(self.totals, high + 1)]
        step = 1
        if high - low < MOST_BARS and (len(shown) > MOST_LISTED or self.truncated):
            runs = [range(total, total + 1) for total in range(low, high + 1)]
        elif len(shown) <= MOST_BARS:
            runs = [range(total, total + 1) for total in shown]
        else:
            # Runs start where success does, so that no bar is part success and part failure.
            step = _round_step(high - low + 1, MOST_BARS)
            ends = (self.passing.start, self.passing.stop) if self.passing else ()
            edge = next((end for end in ends if low <= end <= high), self.low if low - self.low < step else 0)
            runs = [range(start, start + step) for start in range(low - (low - edge) % step, high + 1, step)]
        bars = [
            Bar(
                self.label(run[0]) if len(runs) <= MOST_LISTED else str(run[0]),
                _as_float(self.chance(run)),
                run[0] in self.passing and run[-1] in self.passing,
            )
            for run in runs
        ]
        subject = "margin" if self.opposed else "number of successes" if self.roll.counts else "total"
        title = f"Chance of each {subject}" if step == 1 else f"Chance by {subject}, in steps of {step}"
        if any(bar.stressed for bar in bars):
            title += " (solid: success)"
        return Chart(title, tuple(bars))


def _as_float(chance: Fraction) -> float:
    return float(chance) if chance in (0, 1) else min(max(float(chance), nextafter(0, 1)), nextafter(1, 0))


def _prefix_sums(weights: Weights) -> Callable[[int], int]:
    """A function for the sum of the first n weights. It stores every 64th sum, since each can be kilobytes."""
    values = [*weights.values()]
    marks = [0, *accumulate(sum(values[at : at + 64]) for at in range(0, len(values), 64))]
    return lambda count: marks[count // 64] + sum(values[count // 64 * 64 : count])
