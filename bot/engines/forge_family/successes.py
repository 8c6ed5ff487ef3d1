"""Tests and attacks, in Onyx Sky and Forge Engine: each die that reaches a number is a success."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from bot.dice.report import Report, percent
from bot.engines.core.actor import Actor, refuse_if_helpless, refuse_self
from bot.engines.core.outcomes import Consequence, Outcome, RollOptions, Timing, Tone, WordlessRoll
from bot.engines.core.scene import Scene, Tray, within_dice_limit
from bot.engines.forge_family.family_sheets import UNARMED, FamilySetting, LoseHealth, abilities
from bot.engines.rolling import chances, pools, reports
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import bold, code
from bot.text.wording import successes


@dataclass(frozen=True, slots=True)
class Pool:
    name: str
    dice: tuple[int, ...]
    """The sides of each die, in the order that they are drawn."""
    working: str = ""
    actor: Actor[Any] | None = None
    effects: Terms = ()
    """The effects that its dice take into account already."""

    def __post_init__(self) -> None:
        within_dice_limit(len(self.dice))

    @property
    def notation(self) -> str:
        groups = (f"{number}d{sides}" if number > 1 else f"d{sides}" for sides, number in Counter(self.dice).items())
        return " + ".join(groups) or "no dice"

    def roll(self, tray: Tray) -> list[int]:
        return [face for sides, same in groupby(self.dice) for face in tray.roll(len(list(same)), sides, self.actor)]

    def lines(self) -> list[str]:
        return [self.actor.veil(f"{self.notation}: {self.working}")] if self.actor else []


def _title_and_tone(hits: int) -> tuple[str, Tone]:
    return (successes(hits), Tone.GREAT if hits >= 3 else Tone.GOOD) if hits else ("Failure", Tone.BAD)


def _report(results: dict[int, Fraction], *more: str) -> Report:
    shown = {"Failure": results[0]} | reports.counted({hits: chance for hits, chance in results.items() if hits})
    lines = (*reports.chance_lines(shown), *more)
    return Report(percent(1 - results[0]), lines, reports.chart("How it falls", shown, list(shown)[1:]))


@dataclass(frozen=True, slots=True)
class DifficultyRoll:
    """A test against a fixed difficulty."""

    pool: Pool
    difficulty: int | None
    hardest: int

    def __post_init__(self) -> None:
        if self.difficulty is not None and not 1 <= self.difficulty <= self.hardest:
            raise Refusal(
                f"In this game a difficulty runs from 1 to {self.hardest}.", typed=f"Try {code('difficulty:6')}."
            )

    @property
    def what(self) -> str:
        return f"rolls {self.pool.name}"

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.pool.roll(tray))

    def outcome(self, rolled: list[int]) -> Outcome:
        merit = pools.merit(rolled, self.pool.dice)
        if self.difficulty is None:
            if not rolled:
                return Outcome(*_title_and_tone(0), [*self.pool.lines(), "No dice to roll, so any difficulty fails."])
            highest = max(rolled)
            lead = "Highest of" if len(rolled) > 1 else "Rolls"
            lines = [*self.pool.lines(), f"{lead} {reports.shown(rolled, highest)}"]
            return Outcome(str(highest), Tone.PLAIN, lines, merit=merit)
        lines = [*self.pool.lines(), f"Against {self.difficulty}: {reports.shown(rolled, self.difficulty)}"]
        return Outcome(*_title_and_tone(pools.successes(rolled, self.difficulty)), lines, merit=merit)

    def odds(self) -> Report:
        highest = pools.highest_chances(self.pool.dice)
        ladder = {each: chances.at_least(highest, each) for each in range(1, min(max(*highest, 1), self.hardest) + 1)}
        by_difficulty = reports.ladder_lines("At least one success, at each difficulty", ladder)
        if self.difficulty is None:
            lines = (*self.pool.lines(), "The mean is of the highest die.", *by_difficulty)
            return Report(f"Mean {reports.mean(highest)}", lines, reports.chart("Success at each difficulty", ladder))
        under = reports.effect_lines(self.pool)
        return _report(pools.success_chances(self.pool.dice, self.difficulty), *under, *by_difficulty)


class OpposedResult(NamedTuple):
    faces: list[int]
    defence_faces: list[int]
    difficulty: int
    successes: int
    damage: int


@dataclass(frozen=True, slots=True)
class OpposedRoll(WordlessRoll):
    """An attack, or an opposed test: the number to reach is the other pool's highest die."""

    own: Pool
    defence: Pool
    what: str
    damage: int = 0
    """The damage of each success."""
    names: tuple[str, str] | None = None
    """Both characters' names, if it is an opposed test. Its title names the winner."""
    remarks: tuple[str, ...] = ()
    """What a fight says about the attacker's choices."""
    footnotes: tuple[str, ...] = ()
    """Remarks that had no part in the result. They come last, since a recap quotes the first lines."""

    def resolve(self, tray: Tray) -> OpposedResult:
        """Each die that reaches the defence's highest die is a success, and each success deals the damage."""
        rolled = self.own.roll(tray)
        defended = self.defence.roll(tray)
        highest = max(defended, default=0)
        hits = pools.successes(rolled, highest)
        return OpposedResult(rolled, defended, highest, hits, hits * self.damage)

    def outcome(self, result: OpposedResult) -> Outcome:
        rolled, defended, highest, hits, damage = result
        title, tone = _title_and_tone(hits)
        if self.names:
            title, tone = reports.winner(self.names, hits or -1)
        lines = [*self.remarks, *self.own.lines(), f"Against {highest}: {reports.shown(rolled, highest)}", ""]
        lines += [f"{self.defence.name}: {reports.shown(defended, highest)}", *self.defence.lines()]
        attacker = self.own.actor
        consequences = self._harm(damage)
        if consequences and attacker and self.damage > 1:
            lines.append(attacker.veil(f"{successes(hits)} × {self.damage} = {bold(damage)} damage"))
        lines += self.footnotes
        return Outcome(title, tone, lines, consequences, pools.merit(rolled, self.own.dice))

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.resolve(tray))

    def roll_wordlessly(self, tray: Tray) -> list[Consequence]:
        return self._harm(self.resolve(tray).damage)

    def _harm(self, damage: int) -> list[Consequence]:
        if damage and self.own.actor and self.defence.actor:
            return [Consequence(self.defence.actor, LoseHealth(amount=damage), Timing.HARM)]
        return []

    def damage_chances(self) -> dict[int, Fraction]:
        results = pools.chances_against(self.own.dice, self.defence.dice)
        return {hits * self.damage: chance for hits, chance in results.items()}

    def odds(self) -> Report:
        results = pools.chances_against(self.own.dice, self.defence.dice)
        under = reports.effect_lines(self.own, self.defence)
        if self.names:
            return reports.contest(self.names, 1 - results[0], results[0], *under)
        if (target := self.defence.actor) is None:
            return _report(results)
        dealt = self.damage_chances()
        more = ["", f"Expected damage: {bold(reports.mean(dealt))}"]
        if 0 < target.sheet.health_left <= max(dealt):
            more.append(f"{target.name} goes Down: {bold(percent(chances.at_least(dealt, target.sheet.health_left)))}")
        return _report(results, *more, *under)


def names_in(actor: Actor[Any], what: str, setting: FamilySetting, command: str) -> list[str]:
    """The abilities that `+` joins, unless it is part of one name. `command` is the game's attack."""
    known = abilities(actor.sheet, setting)
    own = actor.sheet.own_abilities()
    if name := find(what, known):
        return [name]
    if not actor.npc and (weapon := find(what, actor.sheet.weapons)):
        raise Refusal(f"{weapon} is a weapon, so it needs a target: {code(f'{command} weapon:{weapon}')}.")
    return [actor.pick(part.strip(), known, "attribute or skill", own=own) for part in what.split("+")]


def difficulty_or_opposed(
    options: RollOptions, own: Pool, other: Pool | None, hardest: int
) -> DifficultyRoll | OpposedRoll:
    if own.actor is None or other is None or other.actor is None:
        return DifficultyRoll(own, options.difficulty, hardest)
    defence = replace(other, name=other.actor.name + other.actor.veil(f", {other.name}"))
    return OpposedRoll(
        own, defence, f"rolls {own.name} against {other.actor.name}", names=(own.actor.name, other.actor.name)
    )


def weapon_named(actor: Actor[Any], typed: str | None, best: str | None) -> str | None:
    """One of the sheet's weapons, by default its best, or None for an unarmed attack."""
    if typed is None:
        return best
    if typed in actor.sheet.weapons:
        return typed
    name = actor.pick(typed, [*actor.sheet.weapons, UNARMED], "weapon", own=actor.sheet.weapons)
    return name if name in actor.sheet.weapons else None


def attack(own: Pool, defence: Pool, damage: int, scene: Scene[Any], remark: str = "", *footnotes: str) -> OpposedRoll:
    attacker = own.actor
    target = defence.actor
    assert attacker and target
    refuse_self(attacker, target)
    refuse_if_helpless(attacker, scene.by_gm)
    return OpposedRoll(
        own,
        defence,
        f"attacks {target.name} {own.name}",
        damage,
        remarks=(attacker.veil(remark),) if remark else (),
        footnotes=tuple(map(attacker.veil, footnotes)),
    )


def sheetless(
    dice: tuple[int, ...], difficulty: int | None, defence: tuple[int, ...] | None, hardest: int
) -> DifficultyRoll | OpposedRoll:
    own = Pool(Pool("", dice).notation, dice)
    if defence is None:
        return DifficultyRoll(own, difficulty, hardest)
    if difficulty is not None:
        raise Refusal("The defence's highest die is the difficulty. Give a difficulty or a defence, not both.")
    theirs = Pool("Defence", defence)
    return OpposedRoll(own, theirs, f"rolls {own.name} against {theirs.notation}")
