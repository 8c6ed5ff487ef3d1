"""Building Onyx Sky's pools: a die for the attribute, and one each for training, a specialization or a technique."""

import re
from fractions import Fraction
from typing import ClassVar, NamedTuple

from bot.engines.core.combat import Situation
from bot.engines.core.outcomes import Rollable, RollOptions
from bot.engines.core.scene import Scene, within_dice_limit
from bot.engines.forge_family import family_sheets, successes
from bot.engines.forge_family.family_sheets import ATTRIBUTES, FamilyRolls, FamilySetting
from bot.engines.forge_family.fighting import FamilyAttack, energy_in_words, energy_terms, held_terms
from bot.engines.forge_family.successes import DifficultyRoll, OpposedRoll, Pool
from bot.engines.games.onyx import techniques
from bot.engines.games.onyx.sheet import RULES, STEPS, OnyxActor, OnyxSheet, Weapon, step_die
from bot.engines.rolling import pools
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets import effects
from bot.engines.sheets.effects import Terms
from bot.engines.sheets.names import find, fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import count, listing, quoted

HARDEST: int = RULES["hardest"]
_UNARMED = Weapon(**RULES["unarmed"])
_TERM = re.compile(r"([1-9]\d{0,6})?d(\d{1,4})")


class RollParts(NamedTuple):
    """What a test is rolled with. The attribute is named only where it is not the skill's own."""

    attribute: str | None = None
    skill: str | None = None
    specialization: str | None = None


def _part_for(sheet: OnyxSheet, name: str) -> str:
    """The field of `RollParts` that an ability belongs in."""
    if name in ATTRIBUTES:
        return "attribute"
    return "specialization" if name in sheet.specializations else "skill"


def _roll_parts(actor: OnyxActor, what: str, setting: FamilySetting) -> RollParts:
    sheet = actor.sheet
    chosen = dict[str, str]()
    for name in successes.names_in(actor, what, setting, "/onyx attack"):
        kind = _part_for(sheet, name)
        if kind in chosen:
            raise Refusal(f"A test takes one {kind} at most, and this has {chosen[kind]} and {name}. Choose one.")
        chosen[kind] = name
    if specialization := chosen.get("specialization"):
        skill = sheet.specializations[specialization]
        if chosen.setdefault("skill", skill) != skill:
            raise Refusal(
                f"{specialization} goes with {skill}, not with {chosen['skill']}.",
                typed=f"Try {code(specialization)} alone.",
            )
    return RollParts(**chosen)


def _opposing_parts(opponent: OnyxActor, asked: RollParts, attribute: str, setting: FamilySetting) -> RollParts:
    """The roller's test, less any skill or specialization that the opponent lacks."""
    skill = find(asked.skill or "", opponent.sheet.skill_names(setting))
    specialization = find(asked.specialization or "", opponent.sheet.specializations)
    fits = specialization is not None and opponent.sheet.specializations[specialization] == skill
    return RollParts(asked.attribute if skill else attribute, skill, specialization if fits else None)


def _attribute(actor: OnyxActor, parts: RollParts, setting: FamilySetting) -> str:
    return parts.attribute or actor.sheet.attribute_of(parts.skill or "", setting)


def _stepped(sides: int, steps: int) -> int:
    return STEPS[clamp(STEPS.index(sides) + steps, 0, len(STEPS) - 1)]


def _steps_text(steps: int) -> str:
    return f"{count(abs(steps), 'step')} {'up' if steps > 0 else 'down'}"


def _effects_text(under: Terms) -> str:
    return "".join(f", {_steps_text(steps)} for {name}" for steps, name in under)


def _pool(
    actor: OnyxActor, name: str, attribute: str, helps: list[str], steps: int, uses: str | None, in_fight: Terms = ()
) -> Pool:
    """`uses` is the skill or the weapon, which an effect may name even where it adds no die."""
    usual = actor.sheet.die(attribute)
    under = effects.terms(actor.sheet, attribute, *helps, uses or "")
    terms = (*under, *in_fight)
    working = " + ".join([attribute, *helps]) + _effects_text(terms) + (f", {_steps_text(steps)}" if steps else "")
    if terms:
        working += f", from d{usual}"
    elif steps:
        working += f" from d{usual}"
    return Pool(name, (_stepped(usual, steps + effects.total(terms)),) * (1 + len(helps)), working, actor, under)


def _test_pool(actor: OnyxActor, parts: RollParts, setting: FamilySetting, steps: int = 0) -> Pool:
    helps = [parts.skill] if parts.skill and actor.sheet.trained(parts.skill) else []
    if parts.specialization:
        helps.append(parts.specialization)
    return _pool(actor, " + ".join(filter(None, parts)), _attribute(actor, parts, setting), helps, steps, parts.skill)


def _techniques(actor: OnyxActor, typed: str | None) -> list[str]:
    if not typed:
        return []
    known = actor.sheet.techniques
    parts = [typed] if find(typed, known) else re.split("[+,]", typed)
    names = [actor.pick(part.strip(), known, "technique") for part in parts]
    if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        raise Refusal(f"{listing(twice)} is named twice, and a technique adds one die.")
    return names


def _defence(target: OnyxActor, named: list[str], situation: Situation | None) -> Pool:
    """Effects and held Energy move the defender's own dice, and leave the armour's as they are."""
    sheet = target.sheet
    counted = techniques.in_defence(sheet, named, situation)
    under = effects.terms(target.sheet, family_sheets.DEFENCE)
    terms = (*under, *held_terms(situation, counted.energy))
    steps = effects.total(terms)
    body = _stepped(sheet.body_die, steps)
    parts = [
        (family_sheets.BODY, body),
        *sheet.armour.items(),
        *((name, _stepped(sheet.die(attribute), steps)) for name, attribute in sheet.defences.items()),
        *((name, body) for name in counted.names),
    ]
    working = " + ".join(name for name, _ in parts) + _effects_text(terms)
    return Pool(f"{target.name} defends", tuple(sides for _, sides in parts), working, target, under)


def best_weapon(sheet: OnyxSheet) -> str | None:
    """The weapon that deals the most damage, on average, against an average body die."""

    def mean_damage(name: str) -> Fraction:
        weapon = sheet.weapons[name]
        hits = pools.chances_against([sheet.die(weapon.attribute)], [RULES["average"]])[1]
        return hits * (2 if weapon.trained else 1) * weapon.damage

    return max(sheet.weapons, key=mean_damage, default=None)


class Attack(FamilyAttack):
    verb: ClassVar[str] = "onyx.attack"
    weapon: str | None = None
    technique: str | None = None
    defence: str | None = None
    modifier: int = 0

    def weapon_of(self, actor: OnyxActor, setting: FamilySetting) -> str | None:
        return successes.weapon_named(actor, self.weapon, best_weapon(actor.sheet) if self.weapon is None else None)

    def plan(
        self, actor: OnyxActor, other: OnyxActor, scene: Scene[FamilySetting], situation: Situation | None = None
    ) -> OpposedRoll:
        if self.defence is not None and not scene.by_gm:
            raise Refusal(
                f"Only a GM may give {code('defence')}. A player flags their own: {code('technique Parry ready')}."
            )
        named = _techniques(actor, self.technique)
        named_in_defence = _techniques(other, self.defence)
        if wrong := [name for name in named if techniques.is_for_defence(name, actor.sheet)]:
            raise Refusal(f"{wrong[0]} is a technique for defence, so an attack cannot name it.")
        if wrong := list(filter(techniques.is_only_for_attack, named_in_defence)):
            raise Refusal(f"{wrong[0]} is a technique for attack, so it does not count in a defence.")
        name = self.weapon_of(actor, scene.setting)
        weapon = actor.sheet.weapons[name] if name else _UNARMED
        counted = techniques.in_attack(actor.sheet, named, other.sheet, situation)
        helps = ["training", *counted.names] if weapon.trained else counted.names
        in_fight = energy_terms(situation, counted.energy)
        own = _pool(
            actor, f"with {name}" if name else "unarmed", weapon.attribute, helps, self.modifier, name, in_fight
        )
        defence = _defence(other, named_in_defence, situation)
        passed_over = (_why_not_counted(each) for each in named if each not in counted.names)
        return successes.attack(own, defence, weapon.damage, scene, energy_in_words(situation), *passed_over)


def _why_not_counted(technique: str) -> str:
    if when := techniques.FOR_ATTACK.get(find(technique, techniques.FOR_ATTACK) or ""):
        return f"{technique} counts only {when}."
    return f"{technique} does not count: no added Energy is left for it."


def _dice(typed: str) -> tuple[int, ...]:
    terms = [_TERM.fullmatch(term) for term in re.split(r"[\s,;+]+", fold(typed).strip(" ,;"))]
    if not all(term and 1 <= int(term[2]) <= HARDEST for term in terms):
        raise Refusal(
            f"{quoted(typed)} is not a pool of dice up to d{HARDEST}. Write it like {code('3d12')} or {code('d8 d6')}."
        )
    groups = [(int(term[1] or 1), int(term[2])) for term in terms if term]
    within_dice_limit(sum(number for number, _ in groups))
    return tuple(sides for number, sides in groups for _ in range(number))


def sheetless(
    dice: str, difficulty: int | None, defence: str | None, _setting: FamilySetting
) -> DifficultyRoll | OpposedRoll:
    # Armour names its own die, so only the roller's have to be step dice.
    own = tuple(map(step_die, _dice(dice)))
    return successes.sheetless(own, difficulty, None if defence is None else _dice(defence), HARDEST)


class OnyxRolls(FamilyRolls[OnyxSheet]):
    def fallbacks(self, actor: OnyxActor, what: str, setting: FamilySetting) -> list[str]:
        """The same test without its specialization, and then without its skill too."""
        parts = _roll_parts(actor, what, setting)
        return [" + ".join(filter(None, (parts.attribute, parts.skill))), _attribute(actor, parts, setting)]

    def plan(
        self, options: RollOptions, actor: OnyxActor, opponent: OnyxActor | None, scene: Scene[FamilySetting]
    ) -> Rollable:
        setting = scene.setting
        parts = _roll_parts(actor, options.what, setting)
        theirs = None
        if opponent and options.against:
            theirs = _test_pool(opponent, _roll_parts(opponent, options.against, setting), setting)
        elif opponent:
            answer = _opposing_parts(opponent, parts, _attribute(actor, parts, setting), setting)
            theirs = _test_pool(opponent, answer, setting)
        return successes.difficulty_or_opposed(
            options, _test_pool(actor, parts, setting, options.modifier or 0), theirs, HARDEST
        )
