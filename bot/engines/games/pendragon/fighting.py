"""PenDragon Pass in a fight: exchanges with a share of skill, and the figures that count."""

from dataclasses import replace

from bot.engines.core.combat import CombatRules, Stance, Tactics
from bot.engines.core.outcomes import RollCommand, SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.games.pendragon import actions
from bot.engines.games.pendragon.combat.attacks import Exchange, Melee
from bot.engines.games.pendragon.experience import GrantChecks
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets import weapons, wounds
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.refusal import Refusal
from bot.text.markup import code


def _weapon_in_hand(actor: PendragonActor, tactics: Tactics, setting: PendragonSetting) -> str:
    if tactics.weapon and tactics.weapon in weapons.hand_to_hand(actor.sheet, setting, actor.npc):
        return tactics.weapon
    if best := weapons.best_weapon(actor, setting):
        return best
    example = code(f"/character set entries:Sword 10 weapon character:{actor.name}")
    raise Refusal(
        f"{actor.name} has no hand-to-hand weapon.",
        typed=f"Add one like {example}.",
        tapped="Add one with “Edit” on the sheet.",
    )


def _sharing_skill(stance: Stance[PendragonSheet]) -> PendragonActor:
    """In a fight, the pairs take the place of the sheet's own `foes`."""
    if stance.actor.sheet.foes == stance.foes:
        return stance.actor
    return stance.actor.with_sheet(stance.actor.sheet.model_copy(update={"foes": stance.foes}))


class PendragonCombat(CombatRules[PendragonSheet, PendragonSetting]):
    attack = actions.ATTACK
    aid = actions.FIRST_AID
    exchange = Melee
    spell = actions.CAST

    def best_weapon(self, actor: PendragonActor, setting: PendragonSetting) -> str:
        name = weapons.default_weapon(actor, setting)
        return f"{name} {actor.sheet.value(name, setting)}" if name else ""

    def health(self, sheet: PendragonSheet) -> tuple[int, int]:
        return (sheet.hit_points_left, sheet.hit_points) if sheet.hit_points else (0, 0)

    def conditions(self, sheet: PendragonSheet) -> list[str]:
        return wounds.pressing_conditions(sheet)

    def figures(self, actor: PendragonActor, setting: PendragonSetting) -> list[str]:
        sheet = actor.sheet
        weapon = self.best_weapon(actor, setting)
        name = weapons.default_weapon(actor, setting)
        if name in sheet.weapons and sheet.weapons[name].dice and (damage := sheet.damage_with(name)):
            weapon += f" ({damage})"
        return [
            weapon,
            f"Damage {sheet.damage}" if sheet.damage else "",
            f"Armour {sheet.armour}{' and a shield' if sheet.shield else ''}",
            *(f"{name} {sheet.statistics[name]}" for name in ("SIZ", "DEX", "CON") if name in sheet.statistics),
            f"Magic points {sheet.magic_left}/{sheet.magic_points}" if sheet.spells and sheet.magic_points else "",
        ]

    def plan_exchange(
        self,
        own: Stance[PendragonSheet],
        other: Stance[PendragonSheet],
        scene: Scene[PendragonSetting],
        typed: RollCommand | None,
    ) -> Exchange:
        attacker = _sharing_skill(own)
        defender = _sharing_skill(other)
        setting = scene.setting
        if isinstance(typed, Melee):
            # What was typed has to be allowed to the caller, before the defender's tactics are added as a GM's.
            typed.plan(attacker, defender, scene)
            melee = typed
        else:
            melee = Melee(weapon=_weapon_in_hand(attacker, own.tactics, setting), modifier=own.tactics.modifier)
        if other.tactics.weapon and melee.against is None and not defender.sheet.helpless:
            melee = melee.but(against=_weapon_in_hand(defender, other.tactics, setting))
        if other.tactics.modifier and melee.opponent_modifier is None:
            melee = melee.but(opponent_modifier=other.tactics.modifier)
        exchange = melee.plan(attacker, defender, scene if scene.by_gm else replace(scene, by_gm=True))
        if not (own.defends or other.defends):
            return exchange
        return replace(
            exchange,
            own=replace(exchange.own, strike=None) if own.defends else exchange.own,
            other=replace(exchange.other, strike=None) if other.defends else exchange.other,
        )

    def reward(self, subject: str) -> SheetEdit:
        return GrantChecks(abilities=subject)
