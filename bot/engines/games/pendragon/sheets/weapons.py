"""Which of a sheet's skills are weapons."""

from functools import lru_cache

from bot.engines.games.pendragon.setting import RULES, PendragonSetting
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.names import by_key, fold

_WEAPONS = set(map(fold, RULES["weapon_names"]))
_MISSILES = set(map(fold, RULES["missile_names"]))


def _is_among(name: str, known: set[str]) -> bool:
    return fold(name) in known or fold(name).rpartition(" ")[2] in known


@lru_cache(maxsize=32)
def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    return {fold(name): name for name in names}


def _own_weapons(sheet: PendragonSheet, setting: PendragonSetting, npc: bool) -> list[str]:
    """The sheet's hand-to-hand skills. An NPC that has none fights with the skills that the campaign does not list."""
    listed = _spellings(tuple(setting.skills))

    def is_weapon(name: str) -> bool:
        skill = setting.skills.get(listed.get(fold(name), ""))
        marked = name in sheet.weapons and sheet.weapons[name].hand_to_hand
        if skill and skill.arm:
            return skill.arm == "weapon"
        changes_damage = name in sheet.weapons and sheet.weapons[name].extra is not None
        is_known = _is_among(name, _WEAPONS) or (changes_damage and not _is_among(name, _MISSILES))
        return marked or (skill is None and is_known)

    if (own := list(filter(is_weapon, sheet.skills))) or not npc:
        return own
    return [name for name in sheet.skills if fold(name) not in listed and not _is_among(name, _MISSILES)]


def hand_to_hand(sheet: PendragonSheet, setting: PendragonSetting, npc: bool = False) -> list[str]:
    """The weapon skills for melee: the sheet's own, and then the campaign's others."""
    own = _own_weapons(sheet, setting, npc)
    taken = set(map(fold, own))
    listed = (name for name, skill in setting.skills.items() if skill.arm == "weapon")
    return [*own, *(name for name in listed if fold(name) not in taken)]


def best_weapon(actor: PendragonActor, setting: PendragonSetting) -> str | None:
    """The best hand-to-hand skill on the sheet or, with none there, the best base."""
    names = _own_weapons(actor.sheet, setting, actor.npc) or hand_to_hand(actor.sheet, setting)
    return max(names, key=lambda name: actor.sheet.value(name, setting), default=None)


def missiles(sheet: PendragonSheet) -> list[str]:
    return [name for name, weapon in sheet.weapons.items() if weapon.dice]


def only_missiles(actor: PendragonActor, setting: PendragonSetting) -> list[str]:
    """The weapons that can only be shot or thrown.

    A hand-to-hand weapon may have damage dice of its own too, and is not among them.
    """
    with_dice = missiles(actor.sheet)
    in_hand = hand_to_hand(actor.sheet, setting, actor.npc) if with_dice else []
    return [name for name in with_dice if name not in in_hand]


def default_weapon(actor: PendragonActor, setting: PendragonSetting) -> str | None:
    """The best hand-to-hand weapon, or a missile that is better still."""
    best = best_weapon(actor, setting)
    names = [best] if best else []
    names += only_missiles(actor, setting)
    return max(names, key=lambda name: actor.sheet.value(name, setting), default=None)


def is_weapon_skill(actor: PendragonActor, name: str, setting: PendragonSetting) -> bool:
    """Whether an ability is the skill with a weapon, hand-to-hand or missile."""
    sheet = actor.sheet
    if name in missiles(sheet) or name in hand_to_hand(sheet, setting, actor.npc):
        return True
    if listed := by_key(setting.skills).get(fold(name)):
        return listed.arm is not None
    return name in sheet.skills and _is_among(name, _MISSILES)
