"""A whole PenDragon Pass sheet. It adds winter's record and the family to the abilities, the body and the magic."""

from itertools import zip_longest
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import SheetView
from bot.engines.games.pendragon.setting import (
    HIGHEST,
    PAIRS,
    RULES,
    PendragonSetting,
    Value,
)
from bot.engines.games.pendragon.sheets.body import KNOCKED_DOWN
from bot.engines.games.pendragon.sheets.directed_names import is_well_formed
from bot.engines.games.pendragon.sheets.parts import (
    Birth,
    FamilySteps,
    Heir,
    Parent,
    Spouse,
    Wound,
    Year,
    merged_wounds,
)
from bot.engines.games.pendragon.sheets.spellcasting import Spellcasting
from bot.engines.sheets import effects
from bot.engines.sheets.documents import Amount, Document, Effect, Name
from bot.refusal import Refusal

MAX_MARRIAGES = 20
STATUS_UNIT = "Status/Status"
WINTER_STEPS = ("experienced", "trained", "family_rolled", "birth_rolled")
"""The fields that say whether a step of this winter has been taken."""


class _FormerEffects(Document):
    """The fields in which release 1.0.0 stored effects."""

    knocked_down: bool = False
    lasting: dict[Name, Annotated[int, Field(ge=1, le=HIGHEST)]] = {}


class PendragonSheet(Spellcasting):
    BOOKKEEPING: ClassVar[frozenset[str]] = frozenset(
        {*WINTER_STEPS, "before_winter", "training_points", "saved_trainings", "years_retired", "namesakes", "heirs"}
        | {"saved_points", "family_steps"}
    )
    SPENT: ClassVar[frozenset[str]] = frozenset({"magic_spent"})

    checks: tuple[Name, ...] = ()
    experienced: bool = False
    """Whether this winter's checks have been rolled."""
    trained: bool = False
    """Whether this winter's training has been chosen."""
    training_points: Amount = 0
    saved_points: Amount = 0
    """How many of the training points were rolled for saved trainings. They are spent last, and never lapse."""
    saved_trainings: Amount = 0
    """One from each skipped year."""
    family_rolled: bool = False
    birth_rolled: bool = False
    """Whether this winter's birth has been rolled for, by this character or by the spouse."""
    before_winter: dict[Name, Value] = {}
    """The earlier value of each ability that has changed this winter."""

    family_steps: FamilySteps = FamilySteps()
    children: dict[Name, Year] = {}
    """Each child's year of birth."""
    births: dict[Name, Birth] = {}
    """More about each of `children`, except those that release 2.0.0 or an earlier one listed."""
    parent: Parent | None = None
    other_parent: Parent | None = None
    """The second parent of a child of two characters. `parent` is the one whose heir this is."""
    years_retired: Amount = 0
    """The years that have passed while the Age stood still, so that the year of birth stays known."""
    spouse: Spouse | None = None
    former_spouses: Annotated[tuple[Spouse, ...], Field(max_length=MAX_MARRIAGES - 1)] = ()
    namesakes: tuple[Name, ...] = ()
    """The ids of characters who were renamed to a relative's name, and so are not that relative."""
    heirs: dict[Name, Heir] = {}
    """The children who became heirs, by the id of the sheet that was made, which may be gone by now."""

    @model_validator(mode="before")
    @classmethod
    def _read_former_fields(cls, values: Any) -> Any:
        if not isinstance(values, dict) or not ("lasting" in values or "knocked_down" in values):
            return values
        sheet = cls.checked({name: value for name, value in values.items() if name not in _FormerEffects.model_fields})
        former = _FormerEffects.checked({name: values.get(name, held) for name, held in sheet.former_fields().items()})
        sheet = effects.without(sheet, lambda effect: effect.points and effect.name not in former.lasting)
        for name, points in former.lasting.items():
            sheet = effects.with_effect(sheet, Effect(name=name, points=points))
        return sheet.with_knocked_down(former.knocked_down).__dict__

    def former_fields(self) -> dict[str, Any]:
        return {"knocked_down": self.knocked_down, "lasting": self.lasting}

    @model_validator(mode="after")
    def _refuse_invalid(self) -> Self:
        if not self.statistics.keys() <= RULES["statistics"].keys() or not self.traits.keys() <= PAIRS.keys():
            raise Refusal("That sheet has a statistic or a trait that PenDragon Pass does not.")
        if not all(map(is_well_formed, self.directed_traits)):
            raise Refusal("That sheet has a directed trait whose name is not a trait with a target in brackets.")
        if len(set(self.checks)) < len(self.checks) or len({each.number for each in self.wounds}) < len(self.wounds):
            raise Refusal("That sheet lists a check or a wound twice.")
        return self

    @classmethod
    def merged(cls, field: str, held: Any, was: Any, now: Any) -> Any:
        if field != "wounds":
            return super().merged(field, held, was, now)
        versions = ([Wound.checked(each) for each in wounds] for wounds in (held, was, now))
        return [wound.model_dump() for wound in merged_wounds(*versions)]

    @property
    def spouse_name(self) -> str:
        return self.spouse.name if self.spouse else ""

    @property
    def spouses(self) -> list[Spouse]:
        """Everyone whom the character has married, in order."""
        return [*self.former_spouses, self.spouse] if self.spouse else list(self.former_spouses)

    def spouse_in(self, year: int) -> Spouse | None:
        """Whose child one who is born in this year is taken to be. A child may be born the year after a death."""
        for spouse, following in zip_longest(self.spouses, self.spouses[1:]):
            is_replaced = following and following.married is not None and following.married <= year
            if not is_replaced and (spouse.died is None or year <= spouse.died + 1):
                return spouse
        return None

    def birth_of(self, child: str) -> Birth:
        if known := self.births.get(child):
            return known
        # An earlier release listed the child, so any marriage whose year is known came later.
        spouse = next((each for each in self.spouses if each.married is None), None)
        return Birth(other_parent=spouse.name if spouse else "")

    @property
    def winter_points(self) -> int:
        """The training points that spring would drop. Any rolled before this winter's choice are saved ones."""
        return max(0, self.training_points - self.saved_points) if self.trained else 0

    @property
    def parents(self) -> list[Parent]:
        return [parent for parent in (self.parent, self.other_parent) if parent]

    def year_of_birth(self, year: int) -> int | None:
        return None if self.age is None else year - self.age - self.years_retired

    def earnings(self) -> dict[str, int]:
        return {STATUS_UNIT: self.status, "check": len(self.checks)}

    def fresh(self) -> Self:
        divine = {name: uses.but(spent=0) for name, uses in self.divine.items()}
        well = super().fresh().but(wounds=(), major_wound=False, needs_chirurgery=False)
        return well.but(magic_spent=0, divine=divine, foes=1)

    @property
    def shared_effects(self) -> tuple[Effect, ...]:
        return tuple(effect for effect in self.effects if not effect.points and effect != KNOCKED_DOWN)


PendragonActor = Actor[PendragonSheet]
PendragonView = SheetView[PendragonSheet, PendragonSetting]
