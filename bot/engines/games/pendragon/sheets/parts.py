"""The small documents inside a sheet."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from bot.engines.games.pendragon.setting import (
    HIGHEST,
    MAX_YEAR,
    Damage,
    Value,
)
from bot.engines.sheets.documents import MAX_AMOUNT, MAX_ENTRIES, Amount, Document, Name


class Wound(Document):
    number: Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
    size: Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
    bandaged: bool = False
    """Whether First Aid has been tried on it."""
    enchanted: bool = False
    """Whether magic has healed it."""


def merged_wounds(held: Sequence[Wound], was: Sequence[Wound], now: Sequence[Wound]) -> list[Wound]:
    """The wounds if one change takes them from `was` to `now`, and another has made them `held`. Both count."""
    before = {wound.number: wound for wound in was}
    after = {wound.number: wound for wound in now}
    wounds = {wound.number: wound for wound in held}
    for number, old in before.items():
        if (current := wounds.pop(number, None)) is None:
            continue
        new = after.get(number)
        size = current.size - old.size + (new.size if new else 0)
        treated = {name: value for name, value in new or () if value != getattr(old, name)}
        if size > 0:
            wounds[number] = current.but(**treated | {"size": size})
    for wound in now:
        if wound.number not in before:
            number = max(wounds) + 1 if wound.number in wounds else wound.number
            wounds[number] = wound.but(number=number)
    return [wounds[number] for number in sorted(wounds)]


class ExtraDice(Document):
    """Dice that a weapon adds to the character's Damage or, with a count below zero, takes from it."""

    count: Annotated[int, Field(ge=-100, le=100)]
    sides: Annotated[int, Field(ge=1, le=100)] = 6
    bonus: Annotated[int, Field(ge=-100, le=100)] = 0

    def __str__(self) -> str:
        return f"{self.count:+}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


class DamageRoll(NamedTuple):
    """What one blow rolls, before a critical doubles the dice."""

    count_of_dice: int
    sides: int
    bonus: int
    other_count: int = 0
    """Dice of another size, which are rolled apart. Below zero, their total is taken away."""
    other_sides: int = 0

    @classmethod
    def of(cls, damage: Damage, extra: ExtraDice | None = None) -> "DamageRoll":
        """Extra dice of the same size change the number of dice, of which one at least is left."""
        if extra is None:
            return cls(damage.count, damage.sides, damage.bonus)
        bonus = damage.bonus + extra.bonus
        if extra.sides == damage.sides:
            return cls(max(1, damage.count + extra.count), damage.sides, bonus)
        return cls(damage.count, damage.sides, bonus, extra.count, extra.sides)

    def doubled(self) -> "DamageRoll":
        return self._replace(count_of_dice=2 * self.count_of_dice, other_count=2 * self.other_count)

    @property
    def dice(self) -> str:
        other = f"{self.other_count:+}d{self.other_sides}" if self.other_count else ""
        return f"{self.count_of_dice}d{self.sides}{other}"

    def __str__(self) -> str:
        return f"{self.dice}{self.bonus:+}" if self.bonus else self.dice


USUAL_EXTRA_DICE = [ExtraDice(count=dice) for dice in (1, 2, 3, -1, -2, -3)]
USUAL_DAMAGE = [Damage(count=dice) for dice in range(1, 11)]
"""The dice that the editor offers."""


class Weapon(Document):
    hand_to_hand: bool = False
    damage: Damage | None = None
    """Its own dice, which take the place of the character's Damage."""
    extra: ExtraDice | None = None

    @property
    def dice(self) -> Damage | ExtraDice | None:
        return self.damage or self.extra

    def with_dice(self, dice: Damage | ExtraDice | None) -> "Weapon":
        if isinstance(dice, ExtraDice):
            return self.but(damage=None, extra=dice)
        return self.but(damage=dice, extra=None)


class Uses(Document):
    most: Annotated[int, Field(ge=1, le=HIGHEST)]
    spent: Value = 0

    def __str__(self) -> str:
        return f"{self.most - self.spent}/{self.most}"


class Parent(Document):
    name: Name
    id: Name | None = None
    child: Name | None = None
    """This character's name in the parent's list of children."""


Year = Annotated[int, Field(ge=-MAX_YEAR, le=MAX_YEAR)]
Sex = Literal["daughter", "son"]


class Spouse(Document):
    name: Name
    married: Year | None = None
    """The year of the marriage, unless the sheet began with it."""
    died: Year | None = None


class Birth(Document):
    """What is known of a child beside the year of birth."""

    other_parent: Name | Literal[""] = ""
    sex: Sex | None = None
    died: Year | None = None


class FamilySteps(Document):
    """What the Family steps so far have used up."""

    events: Annotated[dict[int, Amount], Field(max_length=20)] = {}
    """When each event last came to the character, counted as the setting's `elapsed` is."""
    names: Annotated[tuple[Name, ...], Field(max_length=MAX_ENTRIES)] = ()
    """The names that children had before they were renamed."""


class Heir(Document):
    """A child for whom an heir's sheet has been made."""

    child: Name
    born: Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
    """Counted as the setting's `elapsed` is, so that renumbering the calendar leaves it alone."""
    twins: Annotated[tuple[Name, ...], Field(max_length=MAX_ENTRIES)] = ()
    """The other children who were listed with that year of birth."""
    entered: Amount | None = None
    """When the sheet was made, counted as `born` is. For an heir of release 2.0.0, only the journal says."""
