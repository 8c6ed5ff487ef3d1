"""Forge Engine in a fight."""

from bot.engines.forge_family.family_sheets import DEFENCE, UNARMED, FamilySetting
from bot.engines.forge_family.fighting import FamilyCombat
from bot.engines.games.forge.actions import ATTACK, PATCH_UP
from bot.engines.games.forge.rolls import SIDES, attack_terms, best_weapon
from bot.engines.games.forge.sheet import ForgeActor, ForgeSheet


class ForgeCombat(FamilyCombat[ForgeSheet]):
    attack = ATTACK
    aid = PATCH_UP

    def figures(self, actor: ForgeActor, setting: FamilySetting) -> list[str]:
        sheet = actor.sheet
        name = best_weapon(actor, setting)
        dice = sum(number for number, _ in attack_terms(actor, name, setting))
        defence = sheet.defence + sum(sheet.armour.values())
        return [f"{name or UNARMED} {dice}d{SIDES}", f"{DEFENCE} {defence}d{SIDES}"]
