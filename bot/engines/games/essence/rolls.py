"""Attribute checks, plain and opposed, and their odds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from bot.dice.report import Report, percent
from bot.engines.core.actor import Actor
from bot.engines.core.outcomes import Consequence, Outcome, Rollable, RollOptions, Timing, Tone
from bot.engines.core.scene import Scene, Tray
from bot.engines.core.system import RollRules
from bot.engines.games.essence.advancement import Earn
from bot.engines.games.essence.sheet import (
    ALIASES,
    ATTRIBUTES,
    MAX_BONUS,
    MAX_SIDES,
    RULES,
    Die,
    EssenceSetting,
    EssenceSheet,
)
from bot.engines.rolling import chances, pools, reports
from bot.engines.sheets import effects
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import fold, pick
from bot.refusal import Refusal
from bot.text.markup import bold, code
from bot.text.wording import count, quoted, signed

HARDEST: int = RULES["difficulties"][-1]["up_to"]
MAX_SHEETLESS_DICE = 20
_TERM = re.compile(r"(\d{0,4})d(\d{1,7})(?: ?([+-]) ?(\d{1,7})(?![d\d]))?[\s,;+]*")


@dataclass(frozen=True, slots=True)
class AttributeDice:
    """The dice that one side rolls, and how they count."""

    dice: tuple[tuple[str, Die], ...]
    summed: bool
    modifier: int = 0
    actor: Actor[EssenceSheet] | None = None

    @property
    def names(self) -> str:
        return " + ".join(name or str(die) for name, die in self.dice)

    @property
    def effects(self) -> Terms:
        return effects.terms(self.actor.sheet, *(name for name, _ in self.dice)) if self.actor else ()

    @property
    def bonus(self) -> int:
        return self.modifier + effects.total(self.effects)

    def roll(self, tray: Tray) -> list[int]:
        return [tray.one(die.sides, self.actor) for _, die in self.dice]

    def total(self, faces: Sequence[int]) -> int:
        results = [face + die.bonus for face, (_, die) in zip(faces, self.dice, strict=True)]
        return (sum(results) if self.summed else max(results)) + self.bonus

    def merit(self, faces: Sequence[int]) -> float | None:
        return pools.merit(faces, (die.sides for _, die in self.dice))

    def results(self) -> dict[int, Fraction]:
        import icepool

        dice = [icepool.d(die.sides) + die.bonus for _, die in self.dice]
        result = icepool.reduce(lambda a, b: a + b if self.summed else max(a, b), dice)
        return chances.distribution(result + self.bonus)


def _lines(side: AttributeDice, faces: Sequence[int]) -> list[str]:
    """Word the dice that one side rolled, and their result."""
    pairs = zip(faces, side.dice, strict=True)
    lines = [f"{name} d{die.sides}: {bold(face)}{signed(die.bonus)}".lstrip() for face, (name, die) in pairs]
    if side.actor and side.actor.npc:
        # Its dice beside its result would give away its standing modifiers.
        modifier = f", with a modifier of {side.modifier:+}" if side.modifier else ""
        if side.effects:
            lines.append(f"Effects:{effects.working(side.effects)}")
        return [*map(side.actor.veil, lines), f"{side.names}: {bold(side.total(faces))}{modifier}"]
    modifiers = effects.working((*side.effects, (side.modifier, "modifier")))
    if len(faces) > 1 or modifiers or side.dice[0][1].bonus:
        total = side.total(faces)
        how = "Result"
        if len(faces) > 1:
            how = "Sum" if side.summed else "Highest"
        working = f"{total - side.bonus}{modifiers} = " if modifiers else ""
        lines.append(f"{how}: {working}{bold(total)}")
    return lines


@cache
def difficulty_row(difficulty: int) -> dict[str, Any]:
    if not 1 <= difficulty <= HARDEST:
        raise Refusal(f"In Essence a difficulty runs from 1 to {HARDEST}.", typed=f"Try {code('difficulty:8')}.")
    bands: list[dict[str, Any]] = RULES["difficulties"]
    return next(row for row in bands if difficulty <= row["up_to"])


@dataclass(frozen=True, slots=True)
class AttributeRoll:
    own: AttributeDice
    difficulty: int | None

    def __post_init__(self) -> None:
        if self.difficulty is not None:
            difficulty_row(self.difficulty)

    @property
    def what(self) -> str:
        return f"rolls {self.own.names}"

    @property
    def reward(self) -> int:
        """What a success earns. Only a player character earns anything."""
        actor = self.own.actor
        return int(difficulty_row(self.difficulty)["earns"]) if self.difficulty and actor and not actor.npc else 0

    def roll(self, tray: Tray) -> Outcome:
        faces = self.own.roll(tray)
        total = self.own.total(faces)
        lines = _lines(self.own, faces)
        actor = self.own.actor
        merit = self.own.merit(faces)
        if self.difficulty is None:
            return Outcome(str(total), Tone.PLAIN, lines, merit=merit)
        lines.append(f"Difficulty {self.difficulty}: {difficulty_row(self.difficulty)['reach']}")
        if total < self.difficulty:
            return Outcome("Failure", Tone.BAD, lines, merit=merit)
        if actor and self.reward:
            reward = Consequence(actor, Earn(amount=self.reward), Timing.REWARD)
            return Outcome("Success", Tone.GREAT, lines, [reward], merit)
        return Outcome("Success", Tone.GOOD, lines, merit=merit)

    def odds(self) -> Report:
        results = self.own.results()
        ladder = {difficulty: chances.at_least(results, difficulty) for difficulty in range(1, HARDEST + 1)}
        lines = [f"Results run from {min(results)} to {max(results)}, with a mean of {reports.mean(results)}."]
        title = f"Mean {reports.mean(results)}"
        if self.difficulty is not None:
            success = ladder[self.difficulty]
            title = percent(success)
            lines = reports.chance_lines({"Success": success, "Failure": 1 - success}) + lines
            if self.reward:
                lines.append(f"A success earns {count(self.reward, 'essence')}.")
        lines += reports.effect_lines(self.own)
        lines += reports.ladder_lines("Success at each difficulty", ladder)
        asked = [self.difficulty] if self.difficulty else []
        return Report(title, tuple(lines), reports.chart("Success at each difficulty", ladder, asked))


@dataclass(frozen=True, slots=True)
class OpposedRoll:
    own: AttributeDice
    other: AttributeDice
    names: tuple[str, str]

    @property
    def what(self) -> str:
        return f"rolls {self.own.names} against {self.names[1]}"

    def roll(self, tray: Tray) -> Outcome:
        own = self.own.roll(tray)
        other = self.other.roll(tray)
        margin = self.own.total(own) - self.other.total(other)
        lines = [bold(self.names[0]), *_lines(self.own, own), "", bold(self.names[1]), *_lines(self.other, other)]
        return Outcome(*reports.winner(self.names, margin), lines, merit=self.own.merit(own))

    def odds(self) -> Report:
        win, tie = chances.beats(self.own.results(), self.other.results())
        under = reports.effect_lines(self.own, self.other)
        return reports.contest(self.names, win, 1 - win - tie, *under, tie=tie)


class EssenceRolls(RollRules[EssenceSheet, EssenceSetting]):
    def example_roll(self, setting: EssenceSetting) -> str:
        return "what:Brawn difficulty:6"

    def menu(self, sheet: EssenceSheet, setting: EssenceSetting) -> list[str]:
        return [name for name in ATTRIBUTES if name in sheet.attributes]

    def plan(
        self,
        options: RollOptions,
        actor: Actor[EssenceSheet],
        opponent: Actor[EssenceSheet] | None,
        scene: Scene[EssenceSetting],
    ) -> Rollable:
        own = _dice_of(actor, options.what, scene.setting, options.modifier or 0)
        if opponent is None:
            return AttributeRoll(own, options.difficulty)
        return OpposedRoll(
            own, _dice_of(opponent, options.against or options.what, scene.setting, 0), (actor.name, opponent.name)
        )


def _dice_of(actor: Actor[EssenceSheet], what: str, setting: EssenceSetting, modifier: int) -> AttributeDice:
    names = [pick(part.strip(), ATTRIBUTES, "attribute", ALIASES) for part in what.split("+")]
    for name in names:
        if names.count(name) > 1:
            raise Refusal(f"{name} is named twice, and each attribute rolls its die once.")
        if name not in actor.sheet.attributes:
            example = code(f"/character set entries:{name} d8 character:{actor.name}")
            why = actor.veil(f" It has no die yet: give it one like {example}.")
            raise Refusal(f"{actor.name} cannot roll {name}.{why}")
    dice = tuple((name, actor.sheet.attributes[name]) for name in names)
    return AttributeDice(dice, setting.combine == "sum", modifier, actor)


def sheetless(typed: str, difficulty: int | None, modifier: int, setting: EssenceSetting) -> AttributeRoll:
    """A check of dice written out: `d8 d6`, `2d6`, `d20+1, d4`."""
    text = fold(typed)
    dice = list[tuple[str, Die]]()
    position = 0
    while position < len(text) and (term := _TERM.match(text, position)):
        sides = int(term[2])
        bonus = int(term[3] + term[4]) if term[3] else 0
        if not 1 <= sides <= MAX_SIDES or abs(bonus) > MAX_BONUS:
            raise Refusal(f"An attribute's die has 1 to {MAX_SIDES:,} sides, and a modifier of up to {MAX_BONUS}.")
        if bonus and term[1] not in ("", "1"):
            raise Refusal(f"Give each die its own modifier, like {code('d6+1 d6')}, or use {code('modifier:')}.")
        dice += [("", Die(sides=sides, bonus=bonus))] * int(term[1] or 1)
        position = term.end()
    if position < len(text) or not dice:
        raise Refusal(f"{quoted(typed)} is not a list of dice. Write it like {code('d8 d6')}.")
    if len(dice) > MAX_SHEETLESS_DICE:
        raise Refusal(f"A check rolls at most {MAX_SHEETLESS_DICE} dice, one for each attribute that bears on it.")
    return AttributeRoll(AttributeDice(tuple(dice), setting.combine == "sum", modifier), difficulty)
