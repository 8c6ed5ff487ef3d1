"""The kinds of entry on a Forge Engine sheet."""

from bot.engines.core.in_play import FREE_TO_LOWER
from bot.engines.core.kinds import Naming, SheetView
from bot.engines.editing import advances
from bot.engines.forge_family.family_kinds import CONDITION, MISSILE, OWN_ATTRIBUTE, Skills, energy, health
from bot.engines.forge_family.family_sheets import ARMOUR, ATTRIBUTES, DEFENCE, RULES, FamilySetting, abilities
from bot.engines.games.forge.sheet import HIGHEST, MAX_GEAR, UNTRAINED, ForgeSheet, Skill, Weapon
from bot.engines.games.forge.usual_start import START
from bot.engines.kinds.declaring import declare
from bot.engines.kinds.fixed import Fixed, Showing, Single
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Link, Number, Record
from bot.engines.sheets.layout import ALL, Heading
from bot.text.markup import code
from bot.text.wording import count

ForgeView = SheetView[ForgeSheet, FamilySetting]


def _diamonds(view: ForgeView, name: str) -> str:
    rating = view.sheet.rating(name)
    return "◆" * rating + "◇" * (HIGHEST - rating)


def _skill_note(view: ForgeView, name: str) -> str:
    return f"{_diamonds(view, name)} ({view.sheet.attribute_of(name, view.setting)})"


def _pool(view: ForgeView, skill: str) -> str:
    attribute = view.sheet.attribute_of(skill, view.setting)
    base = view.sheet.rating(attribute)
    rating = view.sheet.rating(skill)
    return f"{base} {attribute} + {rating} {skill} = {count(base + rating, 'die', 'dice')}."


def _fighting_skills(view: ForgeView) -> dict[str, Skill]:
    styles = (style for style in START["fighting"] if not view.setting.attribute_of(style["skill"]))
    return {style["skill"]: Skill(rating=1, attribute=style["attribute"]) for style in styles}


def _usual_weapons(view: ForgeView) -> dict[str, Weapon]:
    weapons: dict[str, Weapon] = {}
    for style in START["fighting"]:
        wielded_by = style["skill"] if style["skill"] in view.sheet.skills else style["attribute"]
        weapons |= dict.fromkeys(style["weapons"], Weapon(rating=START["gear_rating"], wielded_by=wielded_by))
    return weapons


_ATTRIBUTES = Heading("Attributes")
_PROTECTION = Heading("Protection", ALL)
_DEFENCE_AND_HEALTH = Heading("Defence and Health")
_GEAR_RATING = Number(0, MAX_GEAR, usual=START["gear_rating"], usually=range(HIGHEST + 1))
_WIELDED_BY = Link(
    "skill",
    lambda view: abilities(view.sheet, view.setting),
    label="Wielded with",
    offered=lambda view: [*view.sheet.skills, *ATTRIBUTES],
    default=lambda view, name: RULES["unarmed"],
    hint=lambda link: f"Add the skill too, like {code(f'skill {link} 2 (Agility)')}.",
)

KINDS = declare(
    ForgeSheet,
    Fixed(
        "attribute",
        "attributes",
        Number(1, HIGHEST, usual=3),
        names=ATTRIBUTES,
        default=RULES["average"],
        section=_ATTRIBUTES,
        naming=Naming.FIRST_LETTERS,
        note=_diamonds,
    ),
    Skills(
        "skill",
        "skills",
        Record(Skill, rating=Number(0, HIGHEST), attribute=OWN_ATTRIBUTE),
        untrained=UNTRAINED,
        section=Heading("Skills"),
        suggested=_fighting_skills,
        note=_skill_note,
        detail=_pool,
    ),
    Listed(
        "weapon",
        "weapons",
        Record(Weapon, rating=_GEAR_RATING, wielded_by=_WIELDED_BY, missile=MISSILE),
        section=Heading("Weapons"),
        suggested=_usual_weapons,
        example="weapon {name} 1 (Brawling)",
    ),
    Single(
        DEFENCE,
        "defence",
        _GEAR_RATING,
        section=_PROTECTION,
        menu=_DEFENCE_AND_HEALTH,
        naming=Naming.FIRST_LETTERS,
        showing=Showing.ALWAYS,
    ),
    Listed(
        "armour",
        "armour",
        _GEAR_RATING,
        section=_PROTECTION,
        menu=Heading("Armour"),
        in_play=FREE_TO_LOWER,
        unnamed=ARMOUR,
        suggested=lambda view: dict.fromkeys(START["armour"]),
        new="New armour",
    ),
    *health(_DEFENCE_AND_HEALTH),
    energy(_DEFENCE_AND_HEALTH),
    advances.kind(),
    shown_first=(_ATTRIBUTES, CONDITION),
)
