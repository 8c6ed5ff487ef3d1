"""The kinds of entry on an Onyx Sky sheet."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.engines.core.in_play import FREE, FREE_TO_LOWER
from bot.engines.core.kinds import Naming, NewValue, Page, SheetView, View
from bot.engines.core.menus import Pick
from bot.engines.editing import advances
from bot.engines.forge_family.family_kinds import (
    CONDITION,
    MISSILE,
    OWN_ATTRIBUTE,
    Skills,
    attributes,
    campaign_attribute,
    energy,
    health,
)
from bot.engines.forge_family.family_sheets import ARMOUR, ATTRIBUTES, BODY, FamilySetting
from bot.engines.games.onyx import techniques
from bot.engines.games.onyx.sheet import MAX_DAMAGE, RULES, STEPS, OnyxSheet, Skill, Weapon, step_die
from bot.engines.games.onyx.usual_start import START
from bot.engines.kinds.declaring import declare
from bot.engines.kinds.fixed import Fixed, Showing, Single
from bot.engines.kinds.lists import Listed, Names
from bot.engines.kinds.shapes import Flag, Form, Link, Number, Parts, Record, Shape
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Figure, Heading
from bot.engines.sheets.names import find, fold, misspelled
from bot.text.markup import code

OnyxView = SheetView[OnyxSheet, FamilySetting]


@dataclass(frozen=True)
class _Die(Shape[int]):
    """The sides of one die. Only armour may have a die that is no step."""

    is_armour: bool = False

    takes_value = True

    @property
    def sample(self) -> Parts:
        return self.parts(RULES["average"])

    def read(self, view: View, entry: Entry, earlier: int | None, example: str) -> int:
        number, sides, bonus = entry.dice(example)
        if number != 1 or bonus or not sides:
            raise entry.refusal("this takes a single die", example)
        if self.is_armour and sides > STEPS[-1]:
            raise entry.refusal(f"armour's die is at most a d{STEPS[-1]}", example)
        return sides if self.is_armour else step_die(sides)

    def parts(self, value: int) -> Parts:
        return Parts(f"d{value}")

    def form(self, view: View, name: str, start: int | None) -> Form[int]:
        offered = [4, *STEPS] if self.is_armour else STEPS
        pick = Pick.of("Die", (f"d{sides}" for sides in offered), f"d{start or START['armour_die']}")
        return Form([pick], lambda answer: int(answer.removeprefix("d")))

    def figure(self, value: int) -> Figure:
        return Figure.of_dice(1, value)


class _Skills(Skills[Skill]):
    """In the editor one tap trains a skill, and another takes it off."""

    def read(self, view: OnyxView, name: str, entry: Entry) -> Skill:
        if entry.value:
            weapon = code(f"weapon {entry.name} 3")
            raise entry.refusal(f"a skill is trained or not, and takes no value. A weapon is written like {weapon}")
        return super().read(view, name, entry)

    def chosen(self, view: OnyxView) -> Collection[str]:
        return _trained(view)

    def form(self, view: OnyxView, name: str, start: Skill | None) -> Form[Skill]:
        if name:
            return Form([], lambda: (start or Skill()).but(trained=True))
        return super().form(view, name, start)


class _Body(Single[int]):
    def take_one(self, view: OnyxView, entry: Entry) -> OnyxSheet:
        """A pasted Body that equals Stamina goes on following it."""
        sides = self.read(view, BODY, entry)
        follows_stamina = entry.heading == "defence" and sides == view.sheet.die("Stamina")
        return unchecked(view.sheet, {"body": None if follows_stamina else sides})


class _Techniques(Listed[bool]):
    """The value of a technique is whether it is ready."""

    def value(self, view: OnyxView, name: str) -> bool | None:
        return name in view.sheet.ready if name in view.sheet.techniques else None

    def put(self, view: OnyxView, name: str, value: bool) -> OnyxSheet:
        known = tuple(dict.fromkeys((*view.sheet.techniques, name)))
        ready = {*view.sheet.ready, name} if value else set(view.sheet.ready) - {name}
        in_order = tuple(each for each in known if each in ready)
        return unchecked(view.sheet, {"techniques": known, "ready": in_order})

    def form(self, view: OnyxView, name: str, start: bool | None) -> Form[bool]:
        """A technique for attack is never ready, so there is nothing to ask."""
        return Form([], lambda: False) if techniques.is_only_for_attack(name) else super().form(view, name, start)

    def pages(self, view: OnyxView) -> list[Page[NewValue]]:
        pages = super().pages(view)
        return [page._replace(hint=techniques.situation_of(page.label)) if page.offered else page for page in pages]


class _Ready(Names):
    """`ready Lunge` readies a technique that the sheet has. The technique's own entry shows and exports that."""

    def name_in(self, view: OnyxView, entry: Entry) -> str:
        return entry.pick(entry.name, view.sheet.techniques, "technique on the sheet")

    def put(self, view: OnyxView, name: str, value: bool) -> OnyxSheet:
        return _TECHNIQUES.put(view, name, True)

    def exported(self, view: OnyxView) -> list[str]:
        return []


def _trained(view: OnyxView) -> list[str]:
    return [name for name in view.sheet.skills if view.sheet.trained(name)]


def _skill_dice(view: OnyxView, skill: str) -> Figure:
    sides = view.sheet.die(view.sheet.attribute_of(skill, view.setting))
    return Figure.of_dice(2 if view.sheet.trained(skill) else 1, sides)


def _skill_note(view: OnyxView, skill: str) -> str:
    attribute = view.sheet.attribute_of(skill, view.setting)
    return f"({attribute})" if view.sheet.trained(skill) else f"({attribute}, untrained)"


def _skill_detail(view: OnyxView, skill: str) -> str:
    die = f"A die for {view.sheet.attribute_of(skill, view.setting)}"
    return f"{die}, and one for training." if view.sheet.trained(skill) else f"{die}."


def _specialization_dice(view: OnyxView, name: str) -> Figure:
    attribute = view.sheet.attribute_of(view.sheet.specializations[name], view.setting)
    return Figure.of_dice(3, view.sheet.die(attribute))


def _specialization_detail(view: OnyxView, name: str) -> str:
    skill = view.sheet.specializations[name]
    return f"A die for {view.sheet.attribute_of(skill, view.setting)}, one for {skill}, and one for the specialization."


def _usual_specializations(view: OnyxView) -> dict[str, str]:
    return {name: skill for skill in _trained(view) for name in START["specializations"].get(skill, ())}


def _names_a_skill(view: OnyxView, entry: Entry) -> bool:
    """Whether the brackets hold a skill, or at least nothing that could be meant as an attribute."""
    if len(entry.links) != 1:
        return False
    link = entry.links[0]
    is_attribute = any(fold(name).startswith(fold(link)) for name in ATTRIBUTES) or misspelled(link, ATTRIBUTES)
    return bool(find(link, view.sheet.skills)) or not is_attribute


def _weapon_note(view: OnyxView, name: str) -> str:
    weapon = view.sheet.weapons[name]
    remarks = [weapon.attribute, "trained" if weapon.trained else "untrained"]
    if weapon.missile:
        remarks.append("missile")
    return f"damage ({', '.join(remarks)})"


_USUAL_WEAPONS = {
    name: Weapon(damage=START["damage"], attribute=attribute, trained=True)
    for attribute, names in START["weapons"].items()
    for name in names
}
_OWN_TECHNIQUE = (
    "For defence while it is ready, and otherwise for an attack that names it. In a fight it takes 1 Energy"
)
_ATTRIBUTES = Heading("Attributes", 2)
_DEFENCE = Heading("Defence", ALL)
_BODY_AND_HEALTH = Heading("Body and Health")
_TECHNIQUES = _Techniques(
    "technique",
    "techniques",
    Flag("ready", label="Ready for defence", unsaid=False),
    also_stores=("ready",),
    section=Heading("Techniques", ALL),
    naming=Naming.WITH_KIND,
    idle_flags=("trained",),
    suggested=lambda view: dict.fromkeys([*techniques.FOR_ATTACK, *techniques.FOR_DEFENCE]),
    detail=lambda view, name: f"{techniques.situation_of(name) or _OWN_TECHNIQUE}.",
)

KINDS = declare(
    OnyxSheet,
    Fixed(
        "attribute",
        "attributes",
        _Die(),
        names=ATTRIBUTES,
        default=RULES["average"],
        section=_ATTRIBUTES,
        naming=Naming.FIRST_LETTERS,
    ),
    _Skills(
        "skill",
        "skills",
        Record(Skill, attribute=OWN_ATTRIBUTE, trained=Flag("trained", "untrained", unsaid=True)),
        untrained=Skill(trained=False),
        follows=("attributes",),
        section=Heading("Skills"),
        guess=lambda view, entry: bool(entry.links) and not _names_a_skill(view, entry),
        rolls_as=_skill_dice,
        note=_skill_note,
        detail=_skill_detail,
    ),
    Listed(
        "specialization",
        "specializations",
        Link("skill", lambda view: view.sheet.skill_names(view.setting), offered=_trained),
        follows=("attributes", "skills"),
        section=Heading("Specializations"),
        guess=_names_a_skill,
        idle_flags=("trained",),
        suggested=_usual_specializations,
        example="specialization {name} (Survival)",
        rolls_as=_specialization_dice,
        detail=_specialization_detail,
    ),
    Listed(
        "weapon",
        "weapons",
        Record(
            Weapon,
            damage=Number(1, MAX_DAMAGE, "Damage", START["damage"], range(1, 9)),
            attribute=Link("attribute", attributes, default=lambda view, name: RULES["unarmed"]["attribute"]),
            trained=Flag("trained", "untrained", label="Training"),
            missile=MISSILE,
        ),
        section=Heading("Weapons"),
        suggested=lambda view: _USUAL_WEAPONS,
        example="weapon {name} 3 (Strength) trained",
        note=_weapon_note,
    ),
    _Body(
        BODY,
        "body",
        _Die(),
        follows=("attributes",),
        section=_DEFENCE,
        menu=_BODY_AND_HEALTH,
        naming=Naming.FIRST_LETTERS,
        showing=Showing.ALWAYS,
        otherwise=lambda view: view.sheet.body_die,
        detail="Stamina's die, unless the sheet names another.",
    ),
    Listed(
        "armour",
        "armour",
        _Die(is_armour=True),
        section=_DEFENCE,
        menu=Heading("Armour"),
        in_play=FREE_TO_LOWER,
        unnamed=ARMOUR,
        suggested=lambda view: dict.fromkeys(START["armour"]),
        new="New armour",
    ),
    Listed(
        "defence",
        "defences",
        Link("attribute", attributes, default=campaign_attribute),
        follows=("attributes",),
        section=_DEFENCE,
        menu=Heading("Defence skills"),
        naming=Naming.WITH_KIND,
        idle_flags=("trained",),
        suggested=lambda view: {"Dodge": "Agility"},
        new="A new defence skill",
        example="defence {name} (Agility)",
        rolls_as=lambda view, name: Figure.of_dice(1, view.sheet.die(view.sheet.defences[name])),
    ),
    _TECHNIQUES,
    _Ready("ready", "ready", naming=Naming.WITH_KIND, in_play=FREE, idle_flags=("ready",)),
    *health(_BODY_AND_HEALTH, "attributes", "body"),
    energy(_BODY_AND_HEALTH),
    advances.kind(),
    shown_first=(_ATTRIBUTES, CONDITION),
)
