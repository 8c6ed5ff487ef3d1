"""Melee, missiles, and damage from other causes."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from bot.dice.report import Report, percent
from bot.engines.core.actor import Change, refuse_self
from bot.engines.core.outcomes import Consequence, Outcome, RollCommand, SheetEdit, Tone, WordlessRoll
from bot.engines.core.scene import Scene, Tray
from bot.engines.games.pendragon.combat.blows import Hit, Strike, Victim, blow_lines, hit_lines
from bot.engines.games.pendragon.rolls import AbilityRoll, OpposedRoll, Roll, Side, demoralized, extended
from bot.engines.games.pendragon.setting import RULES, PendragonSetting
from bot.engines.games.pendragon.sheets.lookups import pick_rolled, require_values
from bot.engines.games.pendragon.sheets.parts import DamageRoll
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.games.pendragon.sheets.spellcasting import BEFUDDLE
from bot.engines.games.pendragon.sheets.weapons import best_weapon, hand_to_hand, missiles
from bot.engines.games.pendragon.sheets.wounds import end_of_fall
from bot.engines.rolling import plain, reports
from bot.engines.rolling.arithmetic import rounded
from bot.engines.sheets import effects
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import bold, code


def refuse_if_fallen(actor: PendragonActor, scene: Scene[Any]) -> None:
    if not scene.by_gm and actor.sheet.fallen:
        raise Refusal(
            f"{actor.name} is out of the fight ({actor.sheet.fallen}), and attacks only if a GM rolls it. "
            f"{code('/pendragon first-aid')} may help, and then weeks under a chirurgeon."
        )


def refuse_if_befuddled(actor: PendragonActor, scene: Scene[Any]) -> None:
    """A shot or a spell of the Befuddled is rolled only if a GM asks for it by name."""
    if actor.sheet.befuddled and (scene.by_board or not scene.by_gm):
        raise Refusal(f"{actor.name} only defends{actor.veil(f', until a wound or a rest ends {BEFUDDLE}')}.")


def _pick_weapon(actor: PendragonActor, typed: str, suited: list[str], setting: PendragonSetting) -> str:
    """Any ability may be named, so that a refusal can say why it does not suit."""
    if name := find(typed, suited):
        return name
    own = [name for name in suited if name in actor.sheet.skills]
    return actor.pick(typed, actor.sheet.abilities(setting), "weapon", own=own)


class GetUp(SheetEdit):
    verb: ClassVar[str] = "pendragon.get-up"

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        return Change(actor.sheet.with_knocked_down(False), [end_of_fall(actor.sheet)])


def _damage(actor: PendragonActor, skill: str) -> DamageRoll:
    if (damage := actor.sheet.damage_with(skill)) is None:
        require_values(actor, "Damage")
    assert damage is not None
    return damage


@dataclass(frozen=True, slots=True)
class Combatant:
    side: Side
    strike: Strike | None
    """None for someone who only defends."""
    victim: Victim
    parry_points: int

    @classmethod
    def of(
        cls,
        actor: PendragonActor,
        skill: str,
        foe: PendragonActor,
        modifier: int,
        setting: PendragonSetting,
        *,
        strikes: bool = True,
    ) -> "Combatant":
        sheet = actor.sheet
        value = sheet.value(skill, setting)
        penalty = RULES["knockdown"]
        halving = demoralized(actor, skill, setting)
        shared = value + effects.total(halving)
        terms = (
            *halving,
            (rounded(shared, sheet.foes) - shared, f"for {sheet.foes} foes"),
            (sheet.bonus("skill", setting), "magic"),
            (-penalty if sheet.knocked_down else 0, "for being down"),
            (penalty if foe.sheet.knocked_down else 0, "for a fallen foe"),
            (modifier, "modifier"),
        )
        strike = None
        if strikes and not sheet.befuddled:
            strike = Strike(actor, _damage(actor, skill), sheet.bonus("damage", setting))
        parries = RULES["parry"][setting.parry]["shield" if sheet.shield else "weapon"]
        return cls(Side(actor.name, skill, value, terms, actor), strike, Victim.of(actor, setting), parries)

    def parry(self, roll: Roll) -> int:
        """Points that the loser turns aside, if their own roll succeeded."""
        return self.parry_points if roll.succeeded else 0


class ExchangeResult(NamedTuple):
    own: Roll
    other: Roll
    hit: Hit | None
    """None after a tie, or if the winner only defends."""


@dataclass(frozen=True, slots=True)
class Exchange(WordlessRoll):
    own: Combatant
    other: Combatant

    @property
    def what(self) -> str:
        return f"fights {self.other.side.name} with {self.own.side.ability}"

    def resolve(self, tray: Tray) -> ExchangeResult:
        """An opposed roll, whose winner rolls damage. A critical doubles the dice, and a tie harms nobody."""
        mine = self.own.side.roll(tray)
        theirs = self.other.side.roll(tray)
        by_score = sorted([(self.own, mine), (self.other, theirs)], key=lambda pair: pair[1].score)
        loser, lost = by_score[0]
        winner, won = by_score[1]
        if won.score == lost.score or winner.strike is None:
            return ExchangeResult(mine, theirs, None)
        hit = winner.strike.hit(loser.victim, tray, critical=won.critical, parry=loser.parry(lost))
        return ExchangeResult(mine, theirs, hit)

    def outcome(self, result: ExchangeResult) -> Outcome:
        mine, theirs, hit = result
        outcome = OpposedRoll(self.own.side, self.other.side).outcome(mine, theirs)
        get_up = self._getting_up()
        if hit:
            return extended(outcome, ["", *hit_lines(hit)], get_up + hit.blow.consequences)
        winner = self.own if mine.score > theirs.score else self.other
        why = "" if mine.score == theirs.score else f"{winner.side.name} only defends. "
        return extended(outcome, [f"{why}Nobody is harmed."], get_up)

    def roll(self, tray: Tray) -> Outcome:
        return self.outcome(self.resolve(tray))

    def roll_wordlessly(self, tray: Tray) -> list[Consequence]:
        hit = self.resolve(tray).hit
        return self._getting_up() + (hit.blow.consequences if hit else [])

    def _getting_up(self) -> list[Consequence]:
        able = (each.victim.actor for each in (self.own, self.other) if not each.side.unable)
        return [Consequence(actor, GetUp()) for actor in able if actor.sheet.knocked_down]

    def odds(self) -> Report:
        contest = OpposedRoll(self.own.side, self.other.side)
        pairs = contest.pairs()
        lines = [""]
        swapped = [(theirs, mine) for mine, theirs in pairs]
        for winner, loser, rolls in ((self.own, self.other, pairs), (self.other, self.own, swapped)):
            ways = Counter((won.critical, loser.parry(lost)) for won, lost in rolls if won.score > lost.score)
            if winner.strike:
                lines.append(_wound_odds(winner.strike, loser.victim, ways, len(pairs)))
        return contest.odds(*lines)


def _wound_odds(strike: Strike, victim: Victim, ways: Counter[tuple[bool, int]], out_of: int) -> str:
    """`ways` counts the hits by whether they are critical, and what is parried."""
    totals = {critical: strike.totals(critical) for critical in {critical for critical, _ in ways}}
    wounds = [
        (victim.wound(damage, parry), times * chance)
        for (critical, parry), times in ways.items()
        for damage, chance in totals[critical].items()
    ]
    major = sum((chance for wound, chance in wounds if victim.is_major(wound)), Fraction())
    mean = sum((wound * chance for wound, chance in wounds), Fraction())
    return (
        f"Major wound to {victim.actor.name}: {bold(percent(major / out_of))}\n"
        f"Average wound to {victim.actor.name}: {reports.decimal(mean / out_of)}"
    )


class Melee(RollCommand):
    verb: ClassVar[str] = "pendragon.melee"
    repeatable: ClassVar[bool] = True
    weapon: str
    against: str | None = None
    modifier: int = 0
    opponent_modifier: int | None = None

    def plan(self, actor: PendragonActor, other: PendragonActor, scene: Scene[PendragonSetting]) -> Exchange:
        setting = scene.setting
        refuse_self(actor, other)
        refuse_if_fallen(actor, scene)
        if not scene.by_gm and (self.against is not None or self.opponent_modifier is not None):
            raise Refusal(f"Only a GM may give {code('against')} or {code('opponent_modifier')}. Leave those out.")
        arms = hand_to_hand(actor.sheet, setting, actor.npc)
        if (weapon := _pick_weapon(actor, self.weapon, arms, setting)) not in arms:
            raise Refusal(
                f"{weapon} is not a hand-to-hand weapon.",
                typed=f"For a missile use {code('/pendragon shoot')}, "
                f"or mark a skill as a weapon like {code('/character set entries:Claw 12 weapon')}.",
            )
        return Exchange(
            Combatant.of(actor, weapon, other, self.modifier, setting), self._defender(other, actor, setting)
        )

    def _defender(self, actor: PendragonActor, attacker: PendragonActor, setting: PendragonSetting) -> Combatant:
        """A fallen defender deals no damage. An Unconscious or Dying one rolls only what a GM names."""
        if actor.sheet.helpless and not self.against:
            return Combatant(Side.unable_to_roll(actor), None, Victim.of(actor, setting), 0)
        skill = pick_rolled(actor, self.against, setting) if self.against else best_weapon(actor, setting)
        if skill is None:
            raise Refusal(
                f"{actor.name} has no hand-to-hand weapon.",
                typed=f"A GM can name what they roll in {code('against:')}.",
                tapped="Ask a GM.",
            )
        return Combatant.of(
            actor, skill, attacker, self.opponent_modifier or 0, setting, strikes=not actor.sheet.fallen
        )


@dataclass(frozen=True, slots=True)
class Shot:
    side: Side
    strike: Strike
    victim: Victim

    @property
    def what(self) -> str:
        return f"shoots at {self.victim.actor.name} with {self.side.ability}"

    def resolve(self, tray: Tray) -> tuple[Roll, Hit | None]:
        """An unopposed roll, and damage if it succeeds. A missile cannot be parried."""
        roll = self.side.roll(tray)
        return roll, self.strike.hit(self.victim, tray, critical=roll.critical) if roll.succeeded else None

    def roll(self, tray: Tray) -> Outcome:
        roll, hit = self.resolve(tray)
        outcome = AbilityRoll(self.side).outcome(roll)
        return extended(outcome, ["", *hit_lines(hit)], hit.blow.consequences) if hit else outcome

    def odds(self) -> Report:
        rolls = list(self.side.rolls())
        ways = Counter((roll.critical, 0) for roll in rolls if roll.succeeded)
        return self.side.odds("", _wound_odds(self.strike, self.victim, ways, len(rolls)))


class Shoot(RollCommand):
    verb: ClassVar[str] = "pendragon.shoot"
    repeatable: ClassVar[bool] = True
    weapon: str
    modifier: int = 0

    def plan(self, actor: PendragonActor, other: PendragonActor, scene: Scene[PendragonSetting]) -> Shot:
        refuse_self(actor, other)
        refuse_if_fallen(actor, scene)
        refuse_if_befuddled(actor, scene)
        name = _pick_weapon(actor, self.weapon, missiles(actor.sheet), scene.setting)
        weapon = actor.sheet.weapons.get(name)
        if weapon is None or weapon.dice is None:
            known = name in actor.sheet.skills and not actor.npc
            entry = f"{name} {actor.sheet.skills[name]}" if known else "Bow 12"
            example = code(f"/character set entries:{entry} (3d6)")
            raise Refusal(
                f"A missile needs damage dice of its own, and {name} has none.",
                typed=f"Add them like {example}.",
                tapped="Add them with “Edit” on the sheet.",
            )
        side = Side.of(actor, name, scene.setting, self.modifier)
        return Shot(side, Strike(actor, _damage(actor, name)), Victim.of(other, scene.setting))


@dataclass(frozen=True, slots=True)
class OtherDamage:
    """Damage with no attacker, such as a fall or a fire."""

    amount: str
    victim: Victim
    what: str = "takes damage"

    def roll(self, tray: Tray) -> Outcome:
        result = plain.amount(self.amount).roll(tray.roll)
        rolled = [result.working] if tray.throws else []
        blow = self.victim.take(tray, max(0, result.total))
        return Outcome(str(blow.damage), Tone.PLAIN, [*rolled, *blow_lines(blow)], blow.consequences)

    def odds(self) -> Report:
        return plain.PlainDice.of(self.amount).odds()


class TakeDamage(RollCommand):
    verb: ClassVar[str] = "pendragon.damage"
    backstage: ClassVar[bool] = True
    amount: str
    ignore_armour: bool = False

    def plan(self, actor: PendragonActor, other: PendragonActor, scene: Scene[PendragonSetting]) -> OtherDamage:
        notation = plain.amount(self.amount).notation
        if notation.lstrip("-−").isdecimal() and not notation.isdecimal():
            raise Refusal(f"Damage cannot be below zero. To heal, use {code('/character adjust entry:Hit points')}.")
        light = notation.isdecimal() and int(notation) <= actor.sheet.statistics.get("SIZ", -1)
        return OtherDamage(
            self.amount, Victim.of(actor, scene.setting, armoured=not self.ignore_armour, topples=not light)
        )
