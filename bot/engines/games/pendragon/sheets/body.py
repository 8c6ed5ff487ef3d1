"""The part of a PenDragon Pass sheet that fights: the figures derived from the statistics, wounds and conditions."""

from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field

from bot.engines.games.pendragon.setting import (
    HIGHEST,
    Damage,
)
from bot.engines.games.pendragon.sheets.abilities import MAX_POINTS, Abilities
from bot.engines.games.pendragon.sheets.parts import DamageRoll, Weapon, Wound
from bot.engines.rolling.arithmetic import rounded
from bot.engines.sheets import effects
from bot.engines.sheets.documents import Effect

KNOCKED_DOWN = Effect(name="Knocked down", brief=True)
CONDITIONS = {"Major wound": "major_wound", "Knocked down": "knocked_down", "Needs Chirurgery": "needs_chirurgery"}
MADE_OF = {
    "Hit points": ("SIZ", "CON"),
    "Damage": ("SIZ", "STR"),
    "Healing rate": ("STR", "CON"),
    "Magic points": ("POW",),
}
_PLAIN_WEAPON = Weapon()

Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]


@lru_cache(maxsize=64)
def _plain_damage(dice: int) -> Damage:
    return Damage(count=dice)


class Body(Abilities):
    stated: dict[Literal["Hit points", "Healing rate", "Unconscious", "Magic points"], Points] = {}
    stated_damage: Damage | None = None
    armour: Points = 0
    shield: bool = False
    mounted: bool = False
    foes: Annotated[int, Field(ge=1, le=HIGHEST)] = 1

    wounds: tuple[Wound, ...] = ()
    major_wound: bool = False
    needs_chirurgery: bool = False

    def _derived(self, figure: str, divisor: int) -> int | None:
        total = 0
        for name in MADE_OF[figure]:
            if name not in self.statistics:
                return None
            total += self.statistics[name]
        return rounded(total, divisor)

    @property
    def hit_points(self) -> int | None:
        return self.stated.get("Hit points", self._derived("Hit points", 1))

    @property
    def healing_rate(self) -> int | None:
        return self.stated.get("Healing rate", self._derived("Healing rate", 10))

    @property
    def damage(self) -> Damage | None:
        dice = self._derived("Damage", 6)
        return self.stated_damage or (None if dice is None else _plain_damage(max(1, dice)))

    def damage_with(self, skill: str) -> DamageRoll | None:
        """The weapon's own dice, or else the character's Damage with what the weapon adds or takes."""
        weapon = self.weapons.get(skill, _PLAIN_WEAPON)
        if weapon.damage:
            return DamageRoll.of(weapon.damage)
        return DamageRoll.of(self.damage, weapon.extra) if self.damage else None

    @property
    def faints_below(self) -> int:
        return self.stated.get("Unconscious", rounded(self.hit_points or 0, 4))

    @property
    def hit_points_left(self) -> int:
        return (self.hit_points or 0) - self.harm_taken

    @property
    def is_dying(self) -> bool:
        return self.hit_points is not None and self.hit_points_left <= 0

    @property
    def helpless(self) -> str:
        """`Dying`, `Unconscious` or an empty string."""
        if (most := self.hit_points) is None:
            return ""
        if (left := most - self.harm_taken) <= 0:
            return "Dying"
        return "Unconscious" if left < self.faints_below else ""

    @property
    def fallen(self) -> str:
        return self.helpless or ("Major wound" if self.major_wound else "")

    @property
    def harm_taken(self) -> int:
        return sum([wound.size for wound in self.wounds]) if self.wounds else 0

    @property
    def knocked_down(self) -> bool:
        return effects.named(self, KNOCKED_DOWN.name) is not None

    def with_knocked_down(self, down: bool) -> Self:
        if down == self.knocked_down:
            return self
        return effects.with_effect(self, KNOCKED_DOWN) if down else effects.end(self, KNOCKED_DOWN.name)

    @property
    def conditions(self) -> list[str]:
        marked = [name for name, field in CONDITIONS.items() if getattr(self, field)]
        return [self.helpless, *marked] if self.helpless else marked
