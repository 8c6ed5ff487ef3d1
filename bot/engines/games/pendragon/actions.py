"""What a character of PenDragon Pass can do: attack, cast, give First Aid and rest."""

from bot.engines.core.character_actions import MODIFIER, CharacterAction, Variant, only, unless_fallen, unless_helpless
from bot.engines.core.menus import modifier_pick_of
from bot.engines.games.pendragon.combat.attacks import Melee, Shoot
from bot.engines.games.pendragon.combat.healing import FirstAid, Rest, rested
from bot.engines.games.pendragon.magic import Cast, castable, most_points
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets import weapons
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet

MODIFIER_PICK = modifier_pick_of((-20, -15, *range(-10, 11), 15, 20))

PendragonAction = CharacterAction[PendragonSheet, PendragonSetting]


def _weapons(actor: PendragonActor, setting: PendragonSetting) -> list[Variant]:
    """The default, the sheet's other weapons, its missiles, and then the campaign's weapons at their base."""
    sheet = actor.sheet
    in_hand = weapons.hand_to_hand(sheet, setting, actor.npc)
    missiles = weapons.only_missiles(actor, setting)
    own = [name for name in in_hand if name in sheet.skills]
    variants = []
    for name in dict.fromkeys(filter(None, [weapons.default_weapon(actor, setting), *own, *missiles, *in_hand])):
        command = Shoot(weapon=name) if name in missiles else Melee(weapon=name)
        variants.append(Variant(name, [command], hostile=True, label=f"{name} {sheet.value(name, setting)}"))
    return variants


def _spells(actor: PendragonActor, setting: PendragonSetting) -> list[Variant]:
    """The spells that the character can pay for."""
    sheet = actor.sheet
    variants = []
    for typed, name in castable(sheet).items():
        if typed not in sheet.spells:
            if sheet.divine[name].spent < sheet.divine[name].most:
                variants.append(Variant(typed, [Cast(spell=typed)], questions={}))
            continue
        spell = setting.spells[name]
        if spell.points:
            commands = [Cast(spell=name)] if spell.points <= sheet.magic_left else []
        else:
            most = min(most_points(sheet), sheet.magic_left)
            commands = [Cast(spell=name, points=points) for points in range(1, most + 1)]
        if commands:
            variants.append(Variant(name, commands, hostile=spell.resisted or spell.wound is not None))
    return variants


def _can_cast(actor: PendragonActor) -> bool:
    """A GM may still cast for an NPC that is Befuddled."""
    return unless_helpless(actor) and (actor.npc or not actor.sheet.befuddled)


ATTACK = PendragonAction(
    label="Attack",
    commands=(Melee, Shoot),
    variants=_weapons,
    is_able=unless_fallen,
    variant_label="Weapon",
    questions=lambda actor: {MODIFIER: MODIFIER_PICK},
    target_label="Target",
)
CAST = PendragonAction(
    label="Cast",
    commands=(Cast,),
    variants=_spells,
    is_able=_can_cast,
    variant_label="Spell",
    questions=lambda actor: {MODIFIER: MODIFIER_PICK},
    target_label="On",
)
FIRST_AID = PendragonAction(
    label="First Aid",
    commands=(FirstAid,),
    variants=lambda actor, setting: only(FirstAid()),
    target_label="Patient",
    suits=lambda sheet: not all(wound.bandaged for wound in sheet.wounds),
)
REST = PendragonAction(
    label="Rest",
    commands=(Rest,),
    variants=lambda actor, setting: only(Rest()),
    is_able=lambda actor: rested(actor.sheet) != actor.sheet,
)
ACTIONS = (ATTACK, CAST, FIRST_AID, REST)
