"""What Onyx Sky and Forge Engine share in a fight: one attack for each fighter, Energy, missiles and Health."""

from collections.abc import Callable, Collection
from typing import Any, ClassVar

from bot.engines.core.actor import Actor
from bot.engines.core.character_actions import Variant
from bot.engines.core.combat import CombatRules, Situation
from bot.engines.core.outcomes import RollCommand
from bot.engines.core.scene import Scene
from bot.engines.forge_family.family_sheets import RULES, UNARMED, F, FamilySetting
from bot.engines.forge_family.successes import OpposedRoll
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import fold

_MISSILES = frozenset(map(fold, RULES["missiles"]))


def weapon_variants(best: str | None, weapons: Collection[str], attack: Callable[..., RollCommand]) -> list[Variant]:
    """An attack with each weapon and with none, the best first. `attack` is the game's command."""
    names = dict.fromkeys([best or UNARMED, *weapons, UNARMED])
    return [Variant(name, [attack(weapon=name)], hostile=True) for name in names]


def is_missile(name: str | None, *, is_flagged: bool = False) -> bool:
    key = fold(name or "")
    return is_flagged or key in _MISSILES or key.rpartition(" ")[2] in _MISSILES


def energy_terms(situation: Situation | None, spent: int = 0) -> Terms:
    """What a fight adds to an attack. `spent` is the added Energy that went on techniques."""
    if situation is None:
        return ()
    penalty = -1 if situation.is_missile and situation.facing_attacker else 0
    terms = ((situation.added - spent, "Energy"), (penalty, "shooting while faced"))
    return tuple(term for term in terms if term[0])


def held_terms(situation: Situation | None, spent: int = 0) -> Terms:
    held = situation.target_holds - spent if situation else 0
    return ((held, "held Energy"),) if held else ()


def energy_in_words(situation: Situation | None) -> str:
    if situation is None:
        return ""
    choice = situation.effort.label if situation.effort else "A further attack"
    return f"{choice}: {situation.added} Energy added, {situation.held} held"


class FamilyAttack(RollCommand):
    """Each game gives it a verb, and its own pools."""

    repeatable: ClassVar[bool] = True

    def weapon_of(self, actor: Actor[Any], setting: FamilySetting) -> str | None:
        """The weapon that it is made with, or None if it is unarmed."""
        raise NotImplementedError

    def plan(
        self, actor: Actor[Any], other: Actor[Any], scene: Scene[FamilySetting], situation: Situation | None = None
    ) -> OpposedRoll:
        """Outside a fight there is no situation."""
        raise NotImplementedError


class FamilyCombat(CombatRules[F, FamilySetting]):
    has_energy = True

    def energy(self, sheet: F) -> int:
        return sheet.energy

    def is_missile(self, command: RollCommand, actor: Actor[Any], setting: FamilySetting) -> bool:
        assert isinstance(command, FamilyAttack)
        name = command.weapon_of(actor, setting)
        return name is not None and is_missile(name, is_flagged=actor.sheet.weapons[name].missile)

    def plan_attack(
        self, command: RollCommand, actor: Actor[F], other: Actor[F], scene: Scene[FamilySetting], situation: Situation
    ) -> OpposedRoll:
        assert isinstance(command, FamilyAttack)
        return command.plan(actor, other, scene, situation)

    def best_weapon(self, actor: Actor[F], setting: FamilySetting) -> str:
        best = self.attack.variants(actor, setting)[0].name
        return "bare hands" if best == UNARMED else best

    def health(self, sheet: F) -> tuple[int, int]:
        return sheet.health_left, sheet.full_health

    def conditions(self, sheet: F) -> list[str]:
        return [sheet.fallen] if sheet.fallen else []
