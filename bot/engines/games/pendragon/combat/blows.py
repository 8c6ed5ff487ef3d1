"""From damage to a wound: parry, armour, the roll to stay up, and a major wound."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Self

from bot.engines.core.outcomes import Consequence, Timing
from bot.engines.core.scene import Tray
from bot.engines.games.pendragon.rolls import Roll, Side
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.lookups import require_values, skill_spelling
from bot.engines.games.pendragon.sheets.parts import DamageRoll
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.games.pendragon.sheets.wounds import Hurt, lasting_harm
from bot.engines.rolling import chances
from bot.text.markup import bold
from bot.text.wording import faces, signed


@dataclass(frozen=True, slots=True)
class Strike:
    """The damage that someone deals."""

    actor: PendragonActor
    damage: DamageRoll
    magic: int = 0

    def dice(self, critical: bool) -> DamageRoll:
        return self.damage.doubled() if critical else self.damage

    def total(self, rolled: int) -> int:
        return max(0, rolled + self.damage.bonus + self.magic)

    def hit(self, victim: "Victim", tray: Tray, *, critical: bool = False, parry: int = 0) -> "Hit":
        dice = self.dice(critical)
        rolled = tray.roll(dice.count_of_dice, dice.sides, self.actor)
        others = tray.roll(abs(dice.other_count), dice.other_sides, self.actor) if dice.other_count else []
        change = sum(others) if dice.other_count > 0 else -sum(others)
        return Hit(self, rolled, others, critical, victim.take(tray, self.total(sum(rolled) + change), parry))

    def totals(self, critical: bool) -> dict[int, Fraction]:
        """The chance of each total."""
        import icepool

        dice = self.dice(critical)
        rolled = dice.count_of_dice @ icepool.d(dice.sides)
        if dice.other_count:
            others = abs(dice.other_count) @ icepool.d(dice.other_sides)
            rolled = rolled + others if dice.other_count > 0 else rolled - others
        return chances.distribution(rolled.map(self.total))


@dataclass(frozen=True, slots=True)
class Victim:
    actor: PendragonActor
    armour: int
    balance: Side | None
    """What they roll to stay up, if the blow could knock them down."""

    @classmethod
    def of(
        cls, actor: PendragonActor, setting: PendragonSetting, *, armoured: bool = True, topples: bool = True
    ) -> Self:
        sheet = actor.sheet
        armour = sheet.armour + sheet.bonus("armour", setting) if armoured else 0
        if not topples or sheet.helpless:
            require_values(actor, "CON", "Hit points")
            return cls(actor, armour, None)
        require_values(actor, "CON", "Hit points", "SIZ", *(() if sheet.mounted else ("DEX",)))
        return cls(actor, armour, Side.of(actor, skill_spelling(actor, "Riding") if sheet.mounted else "DEX", setting))

    def wound(self, damage: int, parry: int = 0) -> int:
        return max(0, damage - parry - self.armour)

    def is_major(self, wound: int) -> bool:
        return wound > 0 and wound >= self.actor.sheet.statistics["CON"]

    def take(self, tray: Tray, damage: int, parry: int = 0) -> "Blow":
        """Damage over SIZ calls for a roll to stay up, and then a major wound for a d6 of lasting harm."""
        wound = self.wound(damage, parry)
        balance = self.balance.roll(tray) if self.balance and damage > self.actor.sheet.statistics["SIZ"] else None
        return Blow(self, damage, parry, wound, balance, tray.one(6, self.actor) if self.is_major(wound) else 0)


class Blow(NamedTuple):
    """What an amount of damage did to its victim."""

    victim: Victim
    damage: int
    parry: int
    wound: int
    balance: Roll | None
    harm_die: int
    """The d6 for lasting harm, or 0 if the wound is not major."""

    @property
    def falls(self) -> bool:
        return self.balance is not None and not self.balance.succeeded

    @property
    def statistic_lost(self) -> str | None:
        """A creature cannot lose a point of a statistic that it does not have."""
        statistic = lasting_harm(self.harm_die) if self.harm_die else None
        return statistic if statistic in self.victim.actor.sheet.statistics else None

    @property
    def hurt(self) -> Hurt:
        return Hurt(wound=self.wound, falls=self.falls, major=bool(self.harm_die), loses=self.statistic_lost)

    @property
    def collapses(self) -> bool:
        """Whether the blow leaves its victim Unconscious or Dying, so that no roll can keep them up."""
        return bool(self.hurt.applied_to(self.victim.actor.sheet).helpless)

    @property
    def consequences(self) -> list[Consequence]:
        harm = [Consequence(self.victim.actor, self.hurt, Timing.HARM)] if self.wound or self.falls else []
        offers = self.victim.balance.offers(self.balance) if self.victim.balance and self.balance else []
        return harm + offers if offers and not self.collapses else harm


class Hit(NamedTuple):
    """A strike's damage dice, and the blow that they dealt."""

    strike: Strike
    faces: list[int]
    other_faces: list[int]
    """Those of a weapon's dice of another size."""
    critical: bool
    blow: Blow


def hit_lines(hit: Hit) -> list[str]:
    actor = hit.strike.actor
    damage = hit.strike.dice(hit.critical)
    magic = hit.strike.magic
    extras = signed(damage.bonus) + (f"{signed(magic)} magic" if magic else "")
    rolled = faces(hit.faces)
    if hit.other_faces:
        rolled += f" {'+' if damage.other_count > 0 else '−'} {faces(hit.other_faces)}"
    # An NPC's dice beside their total would give away its bonus.
    working = actor.veil(f"{rolled}{extras} = ") if extras else f"{rolled} = "
    dice = actor.veil(f" {damage.dice}") + (", doubled" if hit.critical else "")
    return [f"Damage{dice}: {working}{bold(hit.blow.damage)}", *blow_lines(hit.blow)]


def blow_lines(blow: Blow) -> list[str]:
    victim = blow.victim
    actor = blow.victim.actor
    lines = list[str]()
    parried = f" − {blow.parry} parried" if blow.parry else ""
    absorbed = f" − {victim.armour} armour" if victim.armour else ""
    working = f"{blow.damage}{parried}{absorbed} → {f'wound {bold(blow.wound)}' if blow.wound else bold('no wound')}"
    if actor.npc:
        # The size of the wound would give away its armour.
        lines.append(actor.veil(working))
        if not blow.wound:
            lines.append(f"{actor.name} is {bold('not hurt')}")
    elif parried or absorbed or not blow.wound:
        lines.append(working)
    if victim.balance and blow.balance and not blow.collapses:
        lines.append(f"To stay up, {victim.balance.line(blow.balance)}, {'falls' if blow.falls else 'stands'}")
    if blow.harm_die:
        loss = f"a point of {blow.statistic_lost}" if blow.statistic_lost else "none"
        lines.append(f"Lasting harm: rolls {bold(blow.harm_die)}, {loss}")
    return lines
