"""Onyx Sky in a fight."""

from bot.engines.forge_family.family_sheets import BODY, FamilySetting
from bot.engines.forge_family.fighting import FamilyCombat
from bot.engines.games.onyx import techniques
from bot.engines.games.onyx.actions import ATTACK, PATCH_UP
from bot.engines.games.onyx.rolls import best_weapon
from bot.engines.games.onyx.sheet import OnyxActor, OnyxSheet


class OnyxCombat(FamilyCombat[OnyxSheet]):
    attack = ATTACK
    aid = PATCH_UP

    def chosen_techniques(self, sheet: OnyxSheet) -> list[str]:
        return [name for name in techniques.for_attack(sheet) if not techniques.situation_of(name)]

    def figures(self, actor: OnyxActor, setting: FamilySetting) -> list[str]:
        sheet = actor.sheet
        attack = ""
        if name := best_weapon(sheet):
            weapon = sheet.weapons[name]
            attack = f"{name} {2 if weapon.trained else 1}d{sheet.die(weapon.attribute)}, damage {weapon.damage}"
        defences = [*sheet.armour.items(), *((each, sheet.die(used)) for each, used in sheet.defences.items())]
        return [
            attack,
            f"{BODY} d{sheet.body_die}",
            *(f"{each} d{sides}" for each, sides in defences),
            *sheet.techniques,
        ]
