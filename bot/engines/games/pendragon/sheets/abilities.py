"""The part of a PenDragon Pass sheet that is rolled, and the Age and Status that change it."""

from typing import Annotated, Literal, Self

from pydantic import Field

from bot.engines.games.pendragon.setting import (
    HIGHEST,
    MAX_YEAR,
    PAIRS,
    RULES,
    STATISTICS,
    TRAITS,
    PendragonSetting,
    Value,
)
from bot.engines.games.pendragon.sheets.directed_names import trait_of
from bot.engines.games.pendragon.sheets.parts import Weapon
from bot.engines.sheets.documents import MAX_AMOUNT, Amount, Name, Sheet
from bot.engines.sheets.names import find, fold

PAIR_SUM = 20
MAX_POINTS = 1000
MAX_AGE = 2 * MAX_YEAR
STATUS_A_POINT: int = RULES["spring"]["status_a_point"]
FIRST_OF_PAIR = {name: first for first, second in PAIRS.items() for name in (first, second)}

Group = Literal["statistic", "trait", "directed trait", "passion", "skill"]


class Abilities(Sheet):
    statistics: dict[str, Value] = {}
    age: Annotated[int, Field(ge=0, le=MAX_AGE)] | None = None
    status: Amount = 0
    status_used: Annotated[int, Field(ge=-MAX_POINTS, le=MAX_AMOUNT, title="Status points used up")] = 0
    """Thousands of Status that give no point: those that the sheet began with, and those spent."""
    skills: dict[Name, Value] = {}
    weapons: dict[Name, Weapon] = {}
    """The skills that this sheet marks as weapons, or gives damage dice."""
    traits: dict[str, Annotated[int, Field(ge=PAIR_SUM - HIGHEST, le=HIGHEST)]] = {}
    """The first of each pair. Below 0, its opposite is over 20."""
    directed_traits: dict[Name, Value] = {}
    """What each adds to its trait, by a name such as `Suspicious (Saxons)`."""
    passions: dict[Name, Value] = {}

    def trait(self, name: str) -> int:
        if name in PAIRS:
            return max(0, self.traits.get(name, PAIR_SUM // 2))
        return max(0, PAIR_SUM - self.traits.get(FIRST_OF_PAIR[name], PAIR_SUM // 2))

    def group(self, name: str) -> Group:
        if name in STATISTICS:
            return "statistic"
        if name in self.directed_traits:
            return "directed trait"
        if name in TRAITS:
            return "trait"
        return "passion" if name in self.passions else "skill"

    def value(self, name: str, setting: PendragonSetting) -> int:
        """The value of any ability. A skill that the sheet lacks is at its base."""
        match self.group(name):
            case "statistic":
                return self.statistics.get(name, 0)
            case "trait":
                return self.trait(name)
            case "directed trait":
                return self.trait(trait_of(name)) + self.directed_traits[name]
            case "passion":
                return self.passions[name]
        usual = setting.skills.get(name)
        return self.skills.get(name, usual.base if usual else 0)

    def with_value(self, name: str, value: int) -> Self:
        match self.group(name):
            case "statistic":
                return self.but(statistics=self.statistics | {name: value})
            case "trait":
                return self.but(traits=self.traits | stored_trait(name, value))
            case "passion":
                return self.but(passions=self.passions | {name: value})
        return self.but(skills=self.skills | {name: value})

    def own_abilities(self) -> list[str]:
        changed = (name for first in PAIRS if first in self.traits for name in (first, PAIRS[first]))
        statistics = (name for name in STATISTICS if name in self.statistics)
        return [*sorted(self.skills, key=fold), *sorted(self.passions, key=fold), *changed, *statistics]

    def abilities(self, setting: PendragonSetting) -> list[str]:
        own = {fold(name): name for name in self.own_abilities()}
        return [*own.values(), *(name for name in (*setting.skills, *TRAITS, *STATISTICS) if fold(name) not in own)]

    def with_directed_traits(self, names: list[str]) -> list[str]:
        """The names, and then each directed trait after its plain one. Only a roll takes a directed trait."""
        directed = (each for name in sorted(self.directed_traits, key=fold) for each in (trait_of(name), name))
        return list(dict.fromkeys([*names, *directed]))

    def has_ability(self, name: str, setting: PendragonSetting) -> bool:
        """Whether the name, as it is spelled, is a skill, trait or passion that can be rolled."""
        if name in self.skills or name in self.passions or name in TRAITS:
            return True
        return name in setting.skills and not find(name, [*self.skills, *self.passions])

    def listed_ability(self, name: str) -> str | None:
        """The ability as the sheet spells it, unless it lacks it or has it only at its base. All have each trait."""
        return find(name, [*self.skills, *self.passions, *TRAITS, *self.statistics])

    @property
    def status_points(self) -> int:
        return max(0, self.status // STATUS_A_POINT - self.status_used)


def stored_trait(trait: str, value: int) -> dict[str, int]:
    """A trait as it is stored: as the value of the first of its pair."""
    return {trait: value} if trait in PAIRS else {FIRST_OF_PAIR[trait]: PAIR_SUM - value}
