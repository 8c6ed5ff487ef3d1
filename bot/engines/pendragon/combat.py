"""Melee, missiles, and damage from other causes."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

from bot.dice.report import Report, percent
from bot.engines import chances, plain
from bot.engines.arithmetic import rounded
from bot.engines.names import find, fold
from bot.engines.outcomes import Change, Effect, Intent, Move, Outcome, Tone
from bot.engines.pendragon.blows import Strike, Victim
from bot.engines.pendragon.rolls import AbilityRoll, OpposedRoll, Result, Roll, Side
from bot.engines.pendragon.setting import RULES, PendragonSetting
from bot.engines.pendragon.sheet import Hero, PendragonSheet, ability, need
from bot.engines.pendragon.wounds import GETS_UP
from bot.engines.scene import Scene, Tray, refuse_self
from bot.markup import bold, code
from bot.refusal import Refusal


def hand_to_hand(sheet: PendragonSheet, setting: PendragonSetting) -> list[str]:
    """The weapon skills for melee, the sheet's own first. A mark on the sheet makes no club of a listed missile."""
    listed = {fold(name): name for name, skill in setting.skills.items() if skill.arm}
    marked = {fold(name) for name, weapon in sheet.weapons.items() if weapon.hand_to_hand}
    suited = {key for key, name in listed.items() if setting.skills[name].arm == "weapon"} | (marked - listed.keys())
    own = {key: name for name in sheet.skills if (key := fold(name)) in suited}
    return [*own.values(), *(name for key, name in listed.items() if key in suited and key not in own)]


def missiles(sheet: PendragonSheet) -> list[str]:
    return [name for name, weapon in sheet.weapons.items() if weapon.damage]


def refuse_if_down(actor: Hero, scene: Scene[Any]) -> None:
    if not scene.by_gm and (actor.sheet.plight or actor.sheet.major_wound):
        raise Refusal(
            f"{actor.name} is out of the fight ({actor.sheet.conditions[0]}), and attacks only if a GM rolls it. "
            f"{code('/pendragon first-aid')} may help, and then weeks under a chirurgeon."
        )


def _weapon(actor: Hero, typed: str, suited: list[str], setting: PendragonSetting) -> str:
    """Any ability may be named, so that a refusal can say why it does not suit."""
    if name := find(typed, suited):
        return name
    own = [name for name in suited if name in actor.sheet.skills]
    return actor.pick(typed, actor.sheet.abilities(setting), "weapon", own=own)


class GetUp(Intent):
    verb: ClassVar[str] = "pendragon.get-up"

    def apply(self, actor: Hero, scene: Scene[Any]) -> Change:
        return Change(actor.sheet.but(knocked_down=False), [GETS_UP])


@dataclass(frozen=True, slots=True)
class Fighter:
    side: Side
    strike: Strike
    victim: Victim
    parries: int

    @classmethod
    def of(cls, actor: Hero, skill: str, foe: Hero, modifier: int, setting: PendragonSetting) -> "Fighter":
        sheet, weapon = actor.sheet, actor.sheet.weapons.get(skill)
        damage = weapon.damage if weapon and weapon.damage else sheet.damage
        if damage is None:
            need(actor, "Damage")
        assert damage is not None
        value, penalty = sheet.value(skill, setting), RULES["knockdown"]
        terms = (
            (rounded(value, sheet.foes) - value, f"for {sheet.foes} foes"),
            (sheet.bonus("skill", setting), "magic"),
            (-penalty if sheet.knocked_down else 0, "for being down"),
            (penalty if foe.sheet.knocked_down else 0, "for a fallen foe"),
            (modifier, "modifier"),
        )
        strike = Strike(actor, damage, sheet.bonus("damage", setting))
        parries = RULES["parry"][setting.parry]["shield" if sheet.shield else "weapon"]
        return cls(Side(actor.name, skill, value, terms, actor), strike, Victim.of(actor, setting), parries)

    def parry(self, roll: Roll) -> int:
        """Points that the loser turns aside, if their own roll succeeded."""
        return self.parries if roll.succeeded else 0


@dataclass(frozen=True, slots=True)
class Exchange:
    own: Fighter
    other: Fighter

    @property
    def what(self) -> str:
        return f"fights {self.other.side.name} with {self.own.side.ability}"

    def roll(self, tray: Tray) -> Outcome:
        mine, theirs = self.own.side.roll(tray), self.other.side.roll(tray)
        outcome = OpposedRoll(self.own.side, self.other.side).outcome(mine, theirs)
        fallen = (each.victim.actor for each in (self.own, self.other) if each.victim.actor.sheet.knocked_down)
        effects = [Effect(actor, GetUp()) for actor in fallen]
        if mine.score == theirs.score:
            return replace(outcome, lines=[*outcome.lines, "Nobody is harmed."], effects=[*effects, *outcome.effects])
        (loser, lost), (winner, won) = sorted([(self.own, mine), (self.other, theirs)], key=lambda pair: pair[1].score)
        damage, dealt = winner.strike.roll(tray, won.result is Result.CRITICAL)
        suffered, harm = loser.victim.suffer(tray, damage, loser.parry(lost))
        lines = [*outcome.lines, "", dealt, *suffered]
        return replace(outcome, lines=lines, effects=[*effects, *harm, *outcome.effects])

    def odds(self) -> Report:
        contest = OpposedRoll(self.own.side, self.other.side)
        pairs, lines = contest.pairs(), [""]
        for winner, loser, rolls in ((self.own, self.other, pairs), (self.other, self.own, [p[::-1] for p in pairs])):
            ways = Counter(
                (won.result is Result.CRITICAL, loser.parry(lost)) for won, lost in rolls if won.score > lost.score
            )
            lines.append(_wound_odds(winner.strike, loser.victim, ways, len(pairs)))
        return contest.odds(*lines)


def _wound_odds(strike: Strike, victim: Victim, ways: Counter[tuple[bool, int]], out_of: int) -> str:
    """`ways` counts the hits by whether they are critical, and what is parried."""
    totals = {critical: strike.totals(critical) for critical in {critical for critical, _ in ways}}
    major = sum((times * victim.major_chance(totals[crit], parry) for (crit, parry), times in ways.items()), Fraction())
    mean = sum((times * victim.mean_wound(totals[crit], parry) for (crit, parry), times in ways.items()), Fraction())
    return (
        f"Major wound to {victim.actor.name}: {bold(percent(major / out_of))}\n"
        f"Average wound to {victim.actor.name}: {chances.decimal(mean / out_of)}"
    )


class Melee(Move):
    verb: ClassVar[str] = "pendragon.melee"
    repeatable: ClassVar[bool] = True
    weapon: str
    against: str | None = None
    modifier: int = 0
    opponent_modifier: int | None = None

    def plan(self, actor: Hero, other: Hero, scene: Scene[PendragonSetting]) -> Exchange:
        setting = scene.setting
        refuse_self(actor, other)
        refuse_if_down(actor, scene)
        if not scene.by_gm and (self.against is not None or self.opponent_modifier is not None):
            raise Refusal(f"Only a GM may give {code('against')} or {code('opponent_modifier')}. Leave those out.")
        arms = hand_to_hand(actor.sheet, setting)
        if (weapon := _weapon(actor, self.weapon, arms, setting)) not in arms:
            raise Refusal(
                f"{weapon} is not a hand-to-hand weapon. Missiles go by {code('/pendragon shoot')}, "
                f"and a sheet marks a weapon of its own like {code('/character set entries:Claw 12 weapon')}."
            )
        answer = ability(other, self.against, setting) if self.against else _best_weapon(other, setting)
        return Exchange(
            Fighter.of(actor, weapon, other, self.modifier, setting),
            Fighter.of(other, answer, actor, self.opponent_modifier or 0, setting),
        )


def _best_weapon(actor: Hero, setting: PendragonSetting) -> str:
    if not (arms := hand_to_hand(actor.sheet, setting)):
        raise Refusal(f"{actor.name} has no hand-to-hand weapon. A GM can name what they roll in {code('against:')}.")
    own = [name for name in arms if name in actor.sheet.skills]
    return max(own or arms, key=lambda name: actor.sheet.value(name, setting))


@dataclass(frozen=True, slots=True)
class Shot:
    side: Side
    strike: Strike
    victim: Victim

    @property
    def what(self) -> str:
        return f"shoots at {self.victim.actor.name} with {self.side.ability}"

    def roll(self, tray: Tray) -> Outcome:
        roll = self.side.roll(tray)
        outcome = AbilityRoll(self.side).outcome(roll)
        if not roll.succeeded:
            return outcome
        damage, dealt = self.strike.roll(tray, roll.result is Result.CRITICAL)
        suffered, harm = self.victim.suffer(tray, damage)
        return replace(outcome, lines=[*outcome.lines, "", dealt, *suffered], effects=[*harm, *outcome.effects])

    def odds(self) -> Report:
        rolls = list(self.side.rolls())
        ways = Counter((roll.result is Result.CRITICAL, 0) for roll in rolls if roll.succeeded)
        return self.side.odds("", _wound_odds(self.strike, self.victim, ways, len(rolls)))


class Shoot(Move):
    verb: ClassVar[str] = "pendragon.shoot"
    repeatable: ClassVar[bool] = True
    weapon: str
    modifier: int = 0

    def plan(self, actor: Hero, other: Hero, scene: Scene[PendragonSetting]) -> Shot:
        refuse_self(actor, other)
        refuse_if_down(actor, scene)
        name = _weapon(actor, self.weapon, missiles(actor.sheet), scene.setting)
        weapon = actor.sheet.weapons.get(name)
        if weapon is None or weapon.damage is None:
            known = name in actor.sheet.skills and not actor.npc
            example = code(
                f"/character set entries:{f'{name} {actor.sheet.skills[name]}' if known else 'Bow 12'} (3d6)"
            )
            raise Refusal(f"A missile needs damage dice of its own, and {name} has none. Add them like {example}.")
        side = Side.of(actor, name, scene.setting, self.modifier)
        return Shot(side, Strike(actor, weapon.damage), Victim.of(other, scene.setting))


@dataclass(frozen=True, slots=True)
class Mishap:
    amount: str
    victim: Victim

    @property
    def what(self) -> str:
        return "takes damage"

    def roll(self, tray: Tray) -> Outcome:
        result = plain.amount(self.amount).roll(tray.roll)
        rolled = [result.working] if tray.throws else []
        suffered, harm = self.victim.suffer(tray, damage := max(0, result.total))
        return Outcome(str(damage), Tone.PLAIN, [*rolled, *suffered], harm)

    def odds(self) -> Report:
        return plain.PlainDice.of(self.amount).odds()


class Suffer(Move):
    verb: ClassVar[str] = "pendragon.damage"
    backstage: ClassVar[bool] = True
    amount: str
    ignore_armour: bool = False

    def plan(self, actor: Hero, other: Hero, scene: Scene[PendragonSetting]) -> Mishap:
        notation = plain.amount(self.amount).notation
        if notation.lstrip("-−").isdecimal() and not notation.isdecimal():
            raise Refusal(f"Damage cannot be below zero. To heal, use {code('/character adjust entry:Hit points')}.")
        light = notation.isdecimal() and int(notation) <= actor.sheet.statistics.get("SIZ", -1)
        return Mishap(self.amount, Victim.of(actor, scene.setting, armoured=not self.ignore_armour, topples=not light))
