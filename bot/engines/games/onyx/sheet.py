"""An Onyx Sky character."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

import data
from bot.engines.core.actor import Actor
from bot.engines.forge_family import family_sheets
from bot.engines.forge_family.family_sheets import ATTRIBUTES, Attribute, FamilySetting, FamilySheet
from bot.engines.sheets.documents import Document, Name
from bot.engines.sheets.names import fold, refuse_duplicate_names
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import listing

RULES: dict[str, Any] = data.load("onyx")
STEPS: list[int] = RULES["steps"]
MAX_DAMAGE = 100


def step_die(sides: int) -> int:
    if sides not in STEPS:
        raise Refusal(f"A d{sides} is not a step die. They are {listing(f'd{each}' for each in STEPS)}.")
    return sides


Step = Annotated[int, AfterValidator(step_die)]


class Skill(Document):
    attribute: Attribute | None = None
    """Set if the campaign lacks the skill, or this sheet rolls it with another attribute."""
    trained: bool = True


class Weapon(Document):
    damage: Annotated[int, Field(ge=1, le=MAX_DAMAGE)]
    attribute: Attribute
    trained: bool = False
    missile: bool = False


class OnyxSheet(FamilySheet):
    attributes: dict[Attribute, Step] = {}
    skills: dict[Name, Skill] = {}
    specializations: dict[Name, Name] = {}
    """The skill of each specialization."""
    weapons: dict[Name, Weapon] = {}
    body: Step | None = None
    armour: dict[Name, Annotated[int, Field(ge=1, le=STEPS[-1])]] = {}
    defences: dict[Name, Attribute] = {}
    techniques: tuple[Name, ...] = ()
    ready: tuple[Name, ...] = ()

    def die(self, attribute: Any) -> int:
        sides: int = self.attributes.get(attribute, RULES["average"])
        return sides

    @property
    def body_die(self) -> int:
        return self.body or self.die("Stamina")

    @property
    def usual_health(self) -> int:
        return self.body_die

    def own_abilities(self) -> list[str]:
        return [*sorted([*self.skills, *self.specializations], key=fold), *ATTRIBUTES]

    def weapon_names(self) -> list[str]:
        return list(self.weapons)

    def trained(self, skill: str) -> bool:
        return skill in self.skills and self.skills[skill].trained

    def attribute_of(self, skill: str, setting: FamilySetting) -> str:
        own = self.skills[skill].attribute if skill in self.skills else None
        return own or setting.attribute_of(skill) or ATTRIBUTES[0]

    def skill_names(self, setting: FamilySetting) -> list[str]:
        others = family_sheets.untrained([*self.skills, *self.specializations], setting)
        return [*sorted(self.skills, key=fold), *others]


OnyxActor = Actor[OnyxSheet]


def verify(actor: OnyxActor, setting: FamilySetting) -> None:
    sheet = actor.sheet
    from_campaign = (name for name, skill in sheet.skills.items() if not skill.attribute)
    family_sheets.refuse_undefined(actor, from_campaign, setting)
    refuse_duplicate_names(ATTRIBUTES, [family_sheets.HEALTH], sheet.skills, sheet.specializations)
    refuse_duplicate_names(sheet.techniques)
    for name, skill in sheet.specializations.items():
        if not sheet.trained(skill):
            raise Refusal(
                f"{name} is a specialization, so it needs {skill} trained.",
                typed=f"The entry for that is {code(skill)}.",
            )
    if not set(sheet.ready) <= set(sheet.techniques):
        raise Refusal("Only a technique on the sheet can be ready.")
