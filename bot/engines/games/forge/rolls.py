"""Building Forge Engine's pools: as many d10s as the ratings add up to."""

from typing import ClassVar

from bot.engines.core.combat import Situation
from bot.engines.core.outcomes import Rollable, RollOptions
from bot.engines.core.scene import Scene, within_dice_limit
from bot.engines.forge_family import family_sheets, successes
from bot.engines.forge_family.family_sheets import ATTRIBUTES, RULES, FamilyRolls, FamilySetting
from bot.engines.forge_family.fighting import FamilyAttack, energy_in_words, energy_terms, held_terms
from bot.engines.forge_family.successes import DifficultyRoll, OpposedRoll, Pool
from bot.engines.games.forge.sheet import ForgeActor, ForgeSheet
from bot.engines.sheets import effects
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import code

SIDES: int = RULES["die"]


def _dice(number: int) -> tuple[int, ...]:
    return (SIDES,) * within_dice_limit(max(0, number))


def _pool(actor: ForgeActor, name: str, terms: list[tuple[int, str]], modifier: int = 0, in_fight: Terms = ()) -> Pool:
    under = effects.terms(actor.sheet, *(why for _, why in terms))
    modifiers = (*under, *in_fight, (modifier, "modifier"))
    working = " + ".join(f"{dice} {why}" for dice, why in terms) + effects.working(modifiers)
    return Pool(name, _dice(effects.total((*terms, *modifiers))), working, actor, under)


def _terms(actor: ForgeActor, names: list[str], setting: FamilySetting) -> list[tuple[int, str]]:
    """Each rating with its name. A skill is rolled with its own attribute, unless another is named."""
    if not any(name in ATTRIBUTES for name in names):
        names = [actor.sheet.attribute_of(names[0], setting), *names]
    return [(actor.sheet.rating(name), name) for name in names]


def _names(actor: ForgeActor, what: str, setting: FamilySetting) -> list[str]:
    names = successes.names_in(actor, what, setting, "/forge attack")
    if len({name in ATTRIBUTES for name in names}) < len(names):
        raise Refusal(
            typed=f"A test takes one attribute and one skill at most, like {code('Strength + Survival')}.",
            tapped="A test takes one attribute and one skill at most.",
        )
    return sorted(names, key=lambda name: name not in ATTRIBUTES)


def attack_terms(actor: ForgeActor, name: str | None, setting: FamilySetting) -> list[tuple[int, str]]:
    if name is None:
        return _terms(actor, [RULES["unarmed"]], setting)
    weapon = actor.sheet.weapons[name]
    return [*_terms(actor, [weapon.wielded_by], setting), (weapon.rating, name)]


def best_weapon(actor: ForgeActor, setting: FamilySetting) -> str | None:
    """The weapon that rolls the most dice."""

    def dice(name: str) -> int:
        return sum(number for number, _ in attack_terms(actor, name, setting))

    return max(actor.sheet.weapons, key=dice, default=None)


class Attack(FamilyAttack):
    verb: ClassVar[str] = "forge.attack"
    weapon: str | None = None
    modifier: int = 0

    def weapon_of(self, actor: ForgeActor, setting: FamilySetting) -> str | None:
        best = best_weapon(actor, setting) if self.weapon is None else None
        return successes.weapon_named(actor, self.weapon, best)

    def plan(
        self, actor: ForgeActor, other: ForgeActor, scene: Scene[FamilySetting], situation: Situation | None = None
    ) -> OpposedRoll:
        name = self.weapon_of(actor, scene.setting)
        terms = attack_terms(actor, name, scene.setting)
        own = _pool(actor, f"with {name}" if name else "unarmed", terms, self.modifier, energy_terms(situation))
        armour = [(rating, each) for each, rating in other.sheet.armour.items()]
        protection = [(other.sheet.defence, family_sheets.DEFENCE), *armour]
        defence = _pool(other, f"{other.name} defends", protection, in_fight=held_terms(situation))
        return successes.attack(own, defence, RULES["damage"], scene, energy_in_words(situation))


def sheetless(
    pool: int, difficulty: int | None, defence: int | None, _setting: FamilySetting
) -> DifficultyRoll | OpposedRoll:
    return successes.sheetless(_dice(pool), difficulty, None if defence is None else _dice(defence), SIDES)


class ForgeRolls(FamilyRolls[ForgeSheet]):
    def fallbacks(self, actor: ForgeActor, what: str, setting: FamilySetting) -> list[str]:
        """The same test without its skill."""
        return [_terms(actor, _names(actor, what, setting), setting)[0][1]]

    def plan(
        self, options: RollOptions, actor: ForgeActor, opponent: ForgeActor | None, scene: Scene[FamilySetting]
    ) -> Rollable:
        setting = scene.setting
        names = _names(actor, options.what, setting)
        theirs = None
        terms = _terms(actor, names, setting)
        if opponent:
            if options.against:
                answer = _names(opponent, options.against, setting)
            elif find(names[-1], family_sheets.abilities(opponent.sheet, setting)):
                answer = names
            else:
                # The skill is the roller's own, so the opponent has only its attribute.
                answer = [terms[0][1]]
            theirs = _pool(opponent, " + ".join(answer), _terms(opponent, answer, setting))
        return successes.difficulty_or_opposed(
            options, _pool(actor, " + ".join(names), terms, options.modifier or 0), theirs, SIDES
        )
