"""Plain dice, as a roll like any game's."""

from dataclasses import dataclass

from bot import dice
from bot.dice.report import Report
from bot.engines.outcomes import Outcome, Tone
from bot.engines.scene import Tray
from bot.markup import code, italic
from bot.refusal import Refusal
from bot.wording import quoted

_TONES = {True: Tone.GOOD, False: Tone.BAD, None: Tone.PLAIN}


@dataclass(frozen=True, slots=True)
class PlainDice:
    text: str
    modifier: int = 0
    difficulty: int | None = None

    @property
    def expression(self) -> dice.Expression:
        return dice.parse(self.text, modifier=self.modifier, difficulty=self.difficulty)

    @property
    def what(self) -> str:
        return f"rolls {self.expression.notation}"

    def roll(self, tray: Tray) -> Outcome:
        result = self.expression.roll(tray.roll)
        comment = [italic(" ".join(result.comment.split()))] if result.comment else []
        return Outcome(result.title, _TONES[result.success], [*comment, result.working])

    def odds(self) -> Report:
        return dice.odds_report(self.text, self.modifier, self.difficulty)


def amount(text: str) -> dice.Expression:
    """A number, or dice that come to one."""
    if not dice.looks_like_dice(text) or not (expression := dice.parse(text)).single:
        raise Refusal(f"{quoted(text)} is not an amount. Give a number or dice, like {code('7')} or {code('2d6+1')}.")
    return expression
