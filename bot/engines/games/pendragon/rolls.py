"""The d20 roll, alone and opposed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from bot.dice.report import Report, percent
from bot.engines.core.outcomes import Consequence, FollowUp, Outcome, RollOptions, Timing, Tone
from bot.engines.core.scene import Scene, Tray
from bot.engines.core.system import RollRules
from bot.engines.games.pendragon import inspiration
from bot.engines.games.pendragon.experience import GrantChecks
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.directed_names import trait_of
from bot.engines.games.pendragon.sheets.lookups import directed_trait, pick_rolled
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.sheets.spellcasting import DEMORALIZE
from bot.engines.games.pendragon.sheets.weapons import is_weapon_skill
from bot.engines.rolling import reports
from bot.engines.rolling.arithmetic import rounded
from bot.engines.sheets import effects
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import bold, code

D20 = range(1, 21)
CRITICAL_SCORE = 20


class Result(StrEnum):
    CRITICAL = "Critical"
    SUCCESS = "Success"
    FAILURE = "Failure"
    FUMBLE = "Fumble"


TONES = {Result.CRITICAL: Tone.GREAT, Result.SUCCESS: Tone.GOOD, Result.FAILURE: Tone.BAD, Result.FUMBLE: Tone.AWFUL}


class Roll(NamedTuple):
    face: int
    """0 for someone who does not roll."""
    result: Result
    score: int
    """What counts in an opposed roll: 0 unless it succeeded."""

    @property
    def succeeded(self) -> bool:
        return self.score > 0

    @property
    def critical(self) -> bool:
        return self.result is Result.CRITICAL

    @property
    def merit(self) -> float:
        if self.succeeded:
            return 0.5 + self.score / (2 * CRITICAL_SCORE)
        return 0 if self.result is Result.FUMBLE else 0.5 - self.face / 50


NO_ROLL = Roll(0, Result.FAILURE, 0)


def read_d20(value: int, face: int) -> Roll:
    """Under the value succeeds, exactly the value is a critical, and what the value has over 20 is added to the die."""
    if value >= CRITICAL_SCORE:
        score = min(face + value - CRITICAL_SCORE, CRITICAL_SCORE)
        return Roll(face, Result.CRITICAL if score == CRITICAL_SCORE else Result.SUCCESS, score)
    if face == value:
        return Roll(face, Result.CRITICAL, CRITICAL_SCORE)
    if face < value:
        return Roll(face, Result.SUCCESS, face)
    return Roll(face, Result.FUMBLE if face == D20[-1] else Result.FAILURE, 0)


def demoralized(actor: PendragonActor, name: str, setting: PendragonSetting) -> Terms:
    """What Demoralize takes from an ability. It halves a weapon skill, rounded."""
    if not actor.sheet.points_of(DEMORALIZE) or not is_weapon_skill(actor, name, setting):
        return ()
    value = actor.sheet.value(name, setting)
    return ((rounded(value, 2) - value, DEMORALIZE),)


@dataclass(frozen=True, slots=True)
class Side:
    """Someone about to roll a d20, with their value and the modifiers to it."""

    name: str
    ability: str
    base: int
    terms: Terms = ()
    """The modifiers other than the character's effects."""
    actor: PendragonActor | None = None
    unable: str = ""
    """The condition that keeps this side from rolling."""

    @classmethod
    def unable_to_roll(cls, actor: PendragonActor) -> "Side":
        return cls(actor.name, "", 0, (), actor, actor.sheet.helpless)

    @classmethod
    def of(cls, actor: PendragonActor, name: str, setting: PendragonSetting, modifier: int = 0) -> "Side":
        terms = (*demoralized(actor, name, setting), (modifier, "modifier"))
        return cls(actor.name, name, actor.sheet.value(name, setting), terms, actor)

    @property
    def effects(self) -> Terms:
        if self.actor is None or self.unable:
            return ()
        if self.ability in self.actor.sheet.directed_traits:
            return effects.terms(self.actor.sheet, self.ability, trait_of(self.ability))
        return effects.terms(self.actor.sheet, self.ability)

    @property
    def value(self) -> int:
        return self.base + effects.total(self.terms + self.effects)

    def roll(self, tray: Tray) -> Roll:
        return NO_ROLL if self.unable else read_d20(self.value, tray.one(20, self.actor))

    def rolls(self) -> Iterator[Roll]:
        """The result of each face of the die."""
        return (read_d20(self.value, face) for face in D20)

    def line(self, roll: Roll, *, named: bool = False) -> str:
        if self.unable:
            return f"{self.name} is {self.unable}, and does not roll"
        working = effects.working(self.terms + self.effects)
        value = f" {self.base}{working} = {self.value}" if working else f" {self.base}"
        excess = self.value - CRITICAL_SCORE
        raised = f" + {excess} = {roll.face + excess}" if excess > 0 else ""
        die = f" {bold(roll.face)}{raised}"
        result = f", {roll.result.lower()}" if named else ""
        if self.actor and self.actor.npc:
            value = self.actor.veil(value)
            if roll.critical:
                # The die of a critical is the value itself.
                die = self.actor.veil(f"{die},")
                result = " a critical"
            else:
                die = f" {bold(roll.face)}{self.actor.veil(raised)}"
        return f"{f'{self.name}, ' if named else ''}{self.ability}{value}: rolls{die}{result}"

    def offers(self, roll: Roll) -> list[Consequence]:
        """A critical, or any success with a trait or a passion, offers the GM a check."""
        if not roll.succeeded or not self.actor or self.actor.npc:
            return []
        group = self.actor.sheet.group(self.ability)
        if group in ("statistic", "directed trait") or (group == "skill" and not roll.critical):
            return []
        return [Consequence(self.actor, GrantChecks(abilities=self.ability), Timing.OFFER, "Grant check", self.ability)]

    def inspires(self, roll: Roll) -> list[FollowUp]:
        return inspiration.offers(self.actor, self.ability, roll.critical) if self.actor and roll.succeeded else []

    def odds(self, *more: str) -> Report:
        ways = Counter(roll.result for roll in self.rolls())
        results = {result.value: Fraction(ways[result], len(D20)) for result in Result}
        success = results[Result.CRITICAL] + results[Result.SUCCESS]
        chart = reports.chart("How it falls", results, [Result.CRITICAL, Result.SUCCESS])
        under = reports.effect_lines(self)
        return Report(percent(success), (*reports.chance_lines(results), *under, *more), chart)


@dataclass(frozen=True, slots=True)
class AbilityRoll:
    side: Side

    @property
    def what(self) -> str:
        return f"rolls {self.side.ability}" if self.side.actor else "rolls a d20"

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.side.roll(tray))

    def outcome(self, roll: Roll) -> Outcome:
        side = self.side
        return Outcome(
            roll.result.value, TONES[roll.result], [side.line(roll)], side.offers(roll), roll.merit, side.inspires(roll)
        )

    def odds(self) -> Report:
        def chance(modifier: int) -> Fraction:
            return Fraction(sum(read_d20(self.side.value + modifier, face).succeeded for face in D20), len(D20))

        ladder = {f"{modifier:+}": chance(modifier) for modifier in (-10, -5, -2, 2, 5, 10)}
        return self.side.odds(*reports.ladder_lines("With a further modifier", ladder))


@dataclass(frozen=True, slots=True)
class OpposedRoll:
    own: Side
    other: Side

    @property
    def what(self) -> str:
        return f"rolls {self.own.ability} against {self.other.name}" if self.own.actor else "makes an opposed roll"

    def outcome(self, mine: Roll, theirs: Roll) -> Outcome:
        lines = [self.own.line(mine, named=True), self.other.line(theirs, named=True)]
        offers = [*self.own.offers(mine), *self.other.offers(theirs)]
        if mine.score > theirs.score:
            title = reports.wins(self.own.name)
            tone = TONES[mine.result]
        elif theirs.score > mine.score:
            title = reports.wins(self.other.name)
            tone = Tone.BAD
        else:
            title = "Tie" if mine.succeeded else "Both fail"
            tone = Tone.EVEN
        inspiring = [*self.own.inspires(mine), *self.other.inspires(theirs)]
        if len(inspiring) > 1:
            sides = zip(inspiring, (self.own, self.other), strict=True)
            inspiring = [replace(each, label=f"{each.label}: {side.name}") for each, side in sides]
        return Outcome(title, tone, lines, offers, mine.merit, inspiring)

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.own.roll(tray), self.other.roll(tray))

    def pairs(self) -> list[tuple[Roll, Roll]]:
        return [(mine, theirs) for mine in self.own.rolls() for theirs in self.other.rolls()]

    def odds(self, *more: str) -> Report:
        pairs = self.pairs()
        win = Fraction(sum(mine.score > theirs.score for mine, theirs in pairs), len(pairs))
        lose = Fraction(sum(mine.score < theirs.score for mine, theirs in pairs), len(pairs))
        both_fail = Fraction(sum(not mine.succeeded and not theirs.succeeded for mine, theirs in pairs), len(pairs))
        names = (self.own.name, self.other.name)
        return reports.contest(
            names,
            win,
            lose,
            *reports.effect_lines(self.own, self.other),
            *more,
            tie=1 - win - lose - both_fail,
            both_fail=both_fail,
        )


def extended(outcome: Outcome, lines: list[str], consequences: list[Consequence]) -> Outcome:
    """A roll's outcome with what followed from it. Its offers of checks stay last."""
    return replace(outcome, lines=[*outcome.lines, *lines], consequences=[*consequences, *outcome.consequences])


def resisted_odds(own: Side, other: Side) -> Report:
    """The odds of an opposed roll in which the other side rolls only against a success."""
    pairs = OpposedRoll(own, other).pairs()
    margins = [mine.score - theirs.score for mine, theirs in pairs if mine.succeeded]
    results = Counter(mine.result for mine, _ in pairs)
    each = Fraction(1, len(pairs))
    return reports.contest(
        (own.name, other.name),
        each * sum(margin > 0 for margin in margins),
        each * sum(margin < 0 for margin in margins),
        *reports.effect_lines(own, other),
        tie=each * margins.count(0),
        failure=each * results[Result.FAILURE],
        fumble=each * results[Result.FUMBLE],
    )


class PendragonRolls(RollRules[PendragonSheet, PendragonSetting]):
    options = ("modifier",)

    def example_roll(self, setting: PendragonSetting) -> str:
        return "what:Awareness"

    def menu(self, sheet: PendragonSheet, setting: PendragonSetting) -> list[str]:
        return sheet.with_directed_traits(sheet.own_abilities())

    def named_dice(self, sheet: PendragonSheet, setting: PendragonSetting) -> dict[str, str]:
        return {"Damage": str(sheet.damage)} if sheet.damage else {}

    def plan(
        self,
        options: RollOptions,
        actor: PendragonActor,
        opponent: PendragonActor | None,
        scene: Scene[PendragonSetting],
    ) -> AbilityRoll | OpposedRoll:
        setting = scene.setting
        if len(options.parts) > 1 and not find(options.what, actor.sheet.abilities(setting)):
            raise Refusal(f"PenDragon Pass rolls one ability at a time. Help from another is a {code('modifier:')}.")
        own = Side.of(actor, pick_rolled(actor, options.what, setting), setting, options.modifier or 0)
        if opponent is None:
            return AbilityRoll(own)
        if opponent.sheet.helpless and not (scene.by_gm and options.against):
            return OpposedRoll(own, Side.unable_to_roll(opponent))
        against = options.against or _same_ability(own, opponent)
        if opponent.concealed and not options.against and not find(against, PendragonSheet().abilities(setting)):
            raise Refusal(
                f"Not everyone has {own.ability}.",
                typed=f"Name what {opponent.name} rolls in {code('against:')}, or ask a GM.",
                tapped=f"Choose what {opponent.name} rolls, or ask a GM.",
            )
        return OpposedRoll(own, Side.of(opponent, pick_rolled(opponent, against, setting), setting))

    def fallbacks(self, actor: PendragonActor, what: str, setting: PendragonSetting) -> list[str]:
        """In a call for a directed trait, whoever lacks it rolls the plain trait."""
        name = directed_trait(actor.sheet, what)
        return [name, trait_of(name)] if name else []


def _same_ability(own: Side, opponent: PendragonActor) -> str:
    """Against a directed trait, an opponent who lacks it, or whose sheet is hidden, rolls the plain trait."""
    if own.actor is None or own.ability not in own.actor.sheet.directed_traits:
        return own.ability
    theirs = None if opponent.concealed else directed_trait(opponent.sheet, own.ability)
    return theirs or trait_of(own.ability)


def sheetless(value: int, modifier: int, against: int | None, _setting: PendragonSetting) -> AbilityRoll | OpposedRoll:
    own = Side("You", "value" if against is not None else "Value", value, ((modifier, "modifier"),))
    return AbilityRoll(own) if against is None else OpposedRoll(own, Side("Opponent", "value", against))
