"""A formula that is ready to be rolled, alone or against another, and its odds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from bot import dice
from bot.dice.report import Report, percent
from bot.engines.core.actor import Actor
from bot.engines.core.outcomes import Outcome
from bot.engines.core.scene import Tray
from bot.engines.editing.dice_values import replay
from bot.engines.games.freeform.methods import CRITICAL, Band, Grade
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.rolling import chances, reports
from bot.engines.rolling.plain import PlainDice
from bot.engines.sheets import effects
from bot.engines.sheets.effects import Terms
from bot.text.markup import bold, code

_WITHHELD = "For the GM"
"""The title of an NPC's roll whose result is a total."""
_WIDEST_RANGE = 10_000
"""Dice that explode reach further than this, so their range says nothing of how well they fell."""


class Rolled(NamedTuple):
    result: dice.Result
    grade: Grade | None


@dataclass(frozen=True, slots=True)
class FormulaRoll:
    actor: Actor[FreeformSheet]
    label: str
    formula: str
    """What the label stands for, if that is more than a number."""
    plain: PlainDice
    """The dice, with the formula's names written out, and with its modifier and effects added."""
    effects: Terms = ()
    modifier: int = 0
    bands: tuple[Band, ...] = ()
    remark: str = ""
    rolls_under: bool = False
    is_number: bool = False
    """Whether the dice are those of the campaign's way of rolling, and not the formula's own."""

    @property
    def what(self) -> str:
        return f"rolls {self.label}"

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.throw(tray))

    def throw(self, tray: Tray, by: Actor[FreeformSheet] | None = None) -> Rolled:
        earlier = len(tray.throws)
        result = self.plain.expression.roll(lambda count, sides: tray.roll(count, sides, by))
        faces = [face for throw in tray.throws[earlier:] for face in throw.faces]
        for grade, notation, totals in self.bands:
            if PlainDice.of(notation).expression.roll(replay(faces)).total in totals:
                return Rolled(result, grade)
        return Rolled(result, None)

    def outcome(self, rolled: Rolled) -> Outcome:
        """Of an NPC's roll, players see only a result that has a name. Its totals would give its numbers away."""
        outcome = self.plain.outcome(rolled.result)
        added = effects.working((*self.effects, (self.modifier, "modifier")))
        lines = [f"{code(self.formula or self.label)}{added}"] if self.formula or added else []
        lines += [*outcome.lines, *filter(None, [self.remark])]
        outcome = replace(outcome, lines=list(map(self.actor.veil, lines)), merit=self._merit(rolled))
        if rolled.grade:
            return replace(outcome, title=rolled.grade.title, tone=rolled.grade.tone)
        is_tested = all(roll.target for roll in self.plain.expression.rolls)
        return replace(outcome, title=_WITHHELD) if self.actor.npc and not is_tested else outcome

    def _merit(self, rolled: Rolled) -> float | None:
        """Where the total lies between the lowest and the highest that the dice can give."""
        if rolled.grade == CRITICAL:
            return 1.0
        roll = self.plain.expression.rolls[0]
        low, high = roll.tree.bounds()
        if self.actor.npc or not 0 < high - low < _WIDEST_RANGE or roll.comparator == "=":
            return None
        share = (rolled.result.total - low + 0.5) / (high - low + 1)
        return 1 - share if self.rolls_under or roll.comparator in ("<", "<=") else share

    def grade_chances(self) -> dict[Grade, Fraction]:
        """Each band holds those before it, so a grade's chance is what its band adds to them."""
        found = {}
        reached = Fraction()
        for grade, notation, totals in self.bands:
            odds = dice.odds(notation)
            within = Fraction(sum(ways for total, ways in odds.weights.items() if total in totals), odds.whole)
            found[grade] = within - reached
            reached = within
        return found

    def odds(self) -> Report:
        if not self.bands:
            report = self.plain.odds()
            return replace(report, lines=(*report.lines, *reports.effect_lines(self)))
        by_grade = self.grade_chances()
        by_title = {grade.title: chance for grade, chance in by_grade.items()}
        successes = [grade.title for grade in by_grade if grade.rank > 0]
        lines = [code(self.plain.expression.notation), *filter(None, [self.remark])]
        lines += [*reports.share_lines(by_title.items()), *reports.effect_lines(self)]
        title = percent(sum((by_title[each] for each in successes), Fraction()))
        return Report(title, tuple(lines), reports.chart("Chance of each result", by_title, successes))


@dataclass(frozen=True, slots=True)
class OpposedRoll:
    """The better result wins if both sides have results with names, and otherwise the higher total."""

    own: FormulaRoll
    other: FormulaRoll

    @property
    def what(self) -> str:
        return f"{self.own.what} against {self.other.actor.name}"

    @property
    def _names(self) -> tuple[str, str]:
        return self.own.actor.name, self.other.actor.name

    def roll(self, tray: Tray) -> Outcome:
        own = self.own.throw(tray)
        other = self.other.throw(tray, self.other.actor)
        margin = own.result.total - other.result.total
        if own.grade and other.grade:
            margin = own.grade.rank - other.grade.rank
        lines = [*_side_lines(self.own, own), "", *_side_lines(self.other, other)]
        return Outcome(*reports.winner(self._names, margin), lines, merit=self.own.outcome(own).merit)

    def odds(self) -> Report:
        sides = (self.own, self.other)
        if self.own.bands and self.other.bands:
            ranks = ({grade.rank: chance for grade, chance in side.grade_chances().items()} for side in sides)
            win, tie = chances.beats(*ranks)
        else:
            own, other = (dice.odds(side.plain.expression.rolls[0].tree.notation()) for side in sides)
            # Whole weights are summed and then divided, since reducing each fraction of a large roll is slow.
            weights = ({total: Fraction(ways) for total, ways in odds.weights.items()} for odds in (own, other))
            win, tie = (ways / (own.whole * other.whole) for ways in chances.beats(*weights))
        return reports.contest(self._names, win, 1 - win - tie, *reports.effect_lines(*sides), tie=tie)


def _side_lines(side: FormulaRoll, rolled: Rolled) -> list[str]:
    heading = bold(side.actor.name) + (f": {rolled.grade.title}" if rolled.grade else "")
    return [side.actor.veil(heading), *side.outcome(rolled).lines]
