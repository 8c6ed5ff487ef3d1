"""The frozen, validated documents that are stored: what every game's sheet and setting have in common."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from bot.engines.sheets import misfits
from bot.engines.sheets.names import MAX_NAME, refuse_duplicate_names
from bot.refusal import Refusal

MAX_ENTRIES = 500
MAX_DEFINITIONS = 300
MAX_TEXT = 4000
MAX_NOTES = 20
MAX_AMOUNT = 1_000_000
MAX_ROLLED_VALUES = 20
MAX_VALUE_DICE = 20
MAX_EFFECTS = 20
MAX_MODIFIER = 100
MAX_ROUNDS = 100
MAX_AFFECTED = 10

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT, pattern=r"^[^\x00-\x08\x0b-\x1f\x7f-\x9f]*$")]
Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]


class Document(BaseModel):
    """Never changed in place, its dictionaries included: `but` makes the changed copy."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def checked(cls, values: object) -> Self:
        """A document of these values, or a refusal that names the first that does not fit."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise Refusal(misfits.explained(error)) from None

    def but(self, **changes: object) -> Self:
        return self.checked(self.__dict__ | (self.__pydantic_extra__ or {}) | changes)


class Effect(Document):
    """Something that a character is under for a while. A sheet has one effect of each name."""

    name: Name
    modifier: Annotated[int, Field(ge=-MAX_MODIFIER, le=MAX_MODIFIER)] = 0
    """It counts as the `modifier` of a roll does in that game."""
    on: Annotated[tuple[Name, ...], Field(max_length=MAX_AFFECTED)] = ()
    """The abilities that it applies to. With none, it applies to every roll."""
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    """How many rounds are left, the present one included."""
    brief: bool = False
    """Whether it ends with a fight or a rest."""
    points: Annotated[int, Field(ge=0, le=MAX_MODIFIER)] = 0
    """The strength of a spell. The game's rules say what that does."""


class RolledValue(Document):
    entry: Annotated[Text, StringConstraints(max_length=300)]
    """Such as `SIZ 2d6+6`."""
    faces: Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_AMOUNT)], ...], Field(max_length=MAX_VALUE_DICE)]


class Sheet(Document):
    """A character's game values. Each game adds its own fields."""

    BOOKKEEPING: ClassVar[frozenset[str]] = frozenset()
    """Fields in which play records what has been done, such as a year's training. No import or editor changes them."""
    SPENT: ClassVar[frozenset[str]] = frozenset()
    """Numbers that count how much of a resource is gone, so that two changes to one of them add up."""

    description: Text = ""
    notes: Annotated[tuple[Text, ...], Field(max_length=MAX_NOTES)] = ()
    counters: dict[Name, Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]] = {}
    counter_limits: dict[Name, Amount] = {}
    """The maximum of each counter that has one."""
    gear: dict[Name, Amount | Literal[""]] = {}
    """How many there are of each thing, where they are counted."""
    effects: tuple[Effect, ...] = ()
    rolled: Annotated[dict[Name, RolledValue], Field(max_length=MAX_ROLLED_VALUES)] = {}
    """An NPC's values that were given as dice, so that its copies can roll their own."""

    @model_validator(mode="after")
    def _within_size(self) -> Self:
        if sum([len(value) for value in self.__dict__.values() if type(value) in (dict, tuple)]) > MAX_ENTRIES:
            raise Refusal(f"A sheet holds at most {MAX_ENTRIES} entries. Remove some first.")
        for name, most in self.counter_limits.items():
            if not 0 <= self.counters.get(name, -1) <= most:
                raise Refusal(f"The counter {name} has to be from 0 to its maximum of {most:,}.")
        if self.effects:
            refuse_duplicate_names(effect.name for effect in self.effects)
        return self

    @property
    def fallen(self) -> str:
        """The condition that puts the character out of a fight, if there is one."""
        return ""

    @property
    def helpless(self) -> str:
        """The condition that stops the character from acting at all, if there is one."""
        return ""

    @property
    def harm_taken(self) -> int:
        return 0

    def harm_since(self, before: "Sheet") -> int:
        """The points of harm that a change by hand has done."""
        return max(0, self.harm_taken - before.harm_taken)

    @property
    def rollable_counters(self) -> Mapping[str, int]:
        """The maximum of each counter that rolls can use. In play, a new or a higher one needs a GM."""
        return {}

    @property
    def shared_effects(self) -> tuple[Effect, ...]:
        """The effects that are written `effect Name`. A game leaves out those that it has entries of its own for."""
        return self.effects

    def former_fields(self) -> dict[str, Any]:
        """This sheet's values in fields that an earlier release had. A change stored then is applied to these."""
        return {}

    def earnings(self) -> dict[str, int]:
        """How much the sheet holds of each thing that a recap counts, by its unit."""
        return {}

    def fresh(self) -> Self:
        """This sheet without wounds, effects or spent resources, for a copy of the character."""
        return self.but(effects=())

    def without_bookkeeping(self) -> Self:
        return self.model_copy(update={field: type(self).model_fields[field].default for field in self.BOOKKEEPING})

    @classmethod
    def merged(cls, field: str, held: Any, was: Any, now: Any) -> Any:
        """A field's value, as JSON, if one change takes it from `was` to `now` and another has made it `held`.

        A list keeps what the other change added to it or took from it, and what is spent adds up. Any other value
        is replaced.
        """
        if field in cls.SPENT:
            return max(0, held + now - was)
        if not isinstance(held, list):
            return now
        added = [each for each in now if each not in was]
        kept = [each for each in held if each in now or each not in was]
        if field == "effects":
            # An effect is known by its name, since its rounds run down meanwhile.
            changed = {each["name"] for each in (*added, *(each for each in was if each not in now))}
            kept = [each for each in kept if each["name"] not in changed]
        return kept + [each for each in added if each not in kept]


class Setting(Document):
    """What a campaign has chosen for its game. A field with a description is an option of `/campaign option`."""

    trust: bool = Field(default=False, description="players' changes, rewards and harm land without asking")
    gmless: bool = Field(default=False, description="everyone with a character acts as a GM in play")


S = TypeVar("S", bound=Sheet)
R = TypeVar("R", bound=Setting)
S_co = TypeVar("S_co", bound=Sheet, covariant=True)
S_contra = TypeVar("S_contra", bound=Sheet, contravariant=True)
R_contra = TypeVar("R_contra", bound=Setting, contravariant=True)


def unchecked(sheet: S, fields: dict[str, Any]) -> S:
    """A changed copy for a step of a longer change, whose result is validated once, by `but()`."""
    return sheet.model_copy(update=fields)
