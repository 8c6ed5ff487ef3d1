"""Building Forge Engine's pools: as many d10s as the ratings add up to."""

from typing import ClassVar

from bot.engines import forged, forged_rolls
from bot.engines.forge.sheet import ForgeSheet, Hero
from bot.engines.forged import ATTRIBUTES, RULES, ForgedSetting
from bot.engines.forged_rolls import Clash, Pool, Trial
from bot.engines.names import find, fold
from bot.engines.outcomes import Ask, Move
from bot.engines.scene import Scene, within_dice_limit
from bot.refusal import Refusal
from bot.wording import signed

SIDES: int = RULES["die"]


def own_abilities(sheet: ForgeSheet) -> list[str]:
    return [*sorted(sheet.skills, key=fold), *ATTRIBUTES]


def abilities(sheet: ForgeSheet, setting: ForgedSetting) -> list[str]:
    return list(dict.fromkeys([*own_abilities(sheet), *forged.skill_names(sheet.skills, setting)]))


def _dice(number: int) -> tuple[int, ...]:
    return (SIDES,) * within_dice_limit(max(0, number))


def _pool(actor: Hero, name: str, terms: list[tuple[int, str]], modifier: int = 0) -> Pool:
    working = " + ".join(f"{dice} {why}" for dice, why in terms) + (f"{signed(modifier)} modifier" if modifier else "")
    return Pool(name, _dice(sum(dice for dice, _ in terms) + modifier), working, actor)


def _terms(actor: Hero, names: list[str], setting: ForgedSetting) -> list[tuple[int, str]]:
    """A skill brings its own attribute, unless another is named."""
    if not any(name in ATTRIBUTES for name in names):
        names = [actor.sheet.attribute_of(names[0], setting), *names]
    return [(actor.sheet.rating(name), name) for name in names]


def _names(actor: Hero, what: str, setting: ForgedSetting) -> list[str]:
    known = abilities(actor.sheet, setting)
    parts = [what] if find(what, known) else what.split("+")
    names = [actor.pick(part.strip(), known, "attribute or skill", own=own_abilities(actor.sheet)) for part in parts]
    if len({name in ATTRIBUTES for name in names}) < len(names):
        raise Refusal("A test takes one attribute and one skill at most. Choose which to roll.")
    return sorted(names, key=lambda name: name not in ATTRIBUTES)


def check(ask: Ask, actor: Hero, opponent: Hero | None, setting: ForgedSetting) -> Trial | Clash:
    names, theirs = _names(actor, ask.what, setting), None
    terms = _terms(actor, names, setting)
    if opponent:
        # Where the skill is the roller's own, the opponent has only its attribute.
        shared = all(find(name, abilities(opponent.sheet, setting)) for name in names)
        answer = _names(opponent, ask.against, setting) if ask.against else names if shared else [terms[0][1]]
        theirs = _pool(opponent, " + ".join(answer), _terms(opponent, answer, setting))
    return forged_rolls.trial_or_contest(ask, _pool(actor, " + ".join(names), terms, ask.modifier or 0), theirs, SIDES)


class Attack(Move):
    verb: ClassVar[str] = "forge.attack"
    repeatable: ClassVar[bool] = True
    weapon: str | None = None
    modifier: int = 0

    def plan(self, actor: Hero, other: Hero, scene: Scene[ForgedSetting]) -> Clash:
        if name := forged_rolls.weapon_named(actor, self.weapon):
            weapon = actor.sheet.weapons[name]
            terms = [*_terms(actor, [weapon.wielded_by], scene.setting), (weapon.rating, name)]
        else:
            terms = _terms(actor, [ATTRIBUTES[0]], scene.setting)
        own = _pool(actor, f"with {name}" if name else "unarmed", terms, self.modifier)
        protection = [
            (other.sheet.defence, "Defence"),
            *((rating, each) for each, rating in other.sheet.armour.items()),
        ]
        return forged_rolls.attack(own, _pool(other, f"{other.name} defends", protection), 1, scene)


def sheetless(pool: int, difficulty: int | None, defence: int | None, _setting: ForgedSetting) -> Trial | Clash:
    return forged_rolls.sheetless(_dice(pool), difficulty, None if defence is None else _dice(defence), SIDES)
