"""The tables of PenDragon Pass, and what a campaign adds to them: options, skills and spirit spells."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field

import data
from bot.engines.sheets.documents import MAX_AMOUNT, MAX_DEFINITIONS, Document, Name, Setting
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.names import fold
from bot.text.markup import code

RULES: dict[str, Any] = data.load("pendragon")
HIGHEST: int = RULES["highest_value"]
STATISTICS: tuple[str, ...] = tuple(RULES["statistics"])
PAIRS: dict[str, str] = dict(RULES["traits"])
TRAITS: tuple[str, ...] = tuple(name for pair in RULES["traits"] for name in pair)
ABBREVIATIONS: dict[str, str] = {fold(long): short for short, long in RULES["statistics"].items()} | {
    "hp": "Hit points",
    "mp": "Magic points",
    "first-aid": "First Aid",
    "valourous": "Valorous",
}
ALIASES: dict[str, str] = ABBREVIATIONS | {fold(other): name for other, name in RULES["other_names"].items()}
MAX_YEAR = 9999

Value = Annotated[int, Field(ge=0, le=HIGHEST)]
SpellEffect = Literal["healing", "skill", "damage", "armour"]


class Damage(Document):
    count: Annotated[int, Field(ge=1, le=100)]
    sides: Annotated[int, Field(ge=1, le=100)] = 6
    bonus: Annotated[int, Field(ge=-100, le=100)] = 0

    @classmethod
    def read(cls, entry: Entry, example: str) -> Self:
        count, sides, bonus = entry.dice(example)
        if not (1 <= count <= 100 and 1 <= sides <= 100 and abs(bonus) <= 100):
            raise entry.refusal("damage is at most 100 dice of up to 100 sides, give or take 100", example)
        return cls(count=count, sides=sides, bonus=bonus)

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


class Skill(Document):
    base: Value = 0
    arm: Literal["weapon", "missile"] | None = None


class Spell(Document):
    points: Annotated[int, Field(ge=1, le=HIGHEST)] | None = None
    """None for a variable spell."""
    resisted: bool = False
    gives: tuple[SpellEffect, ...] = ()
    wound: Damage | None = None
    instant: bool = False

    @property
    def lasts(self) -> bool:
        return not (self.instant or self.wound or "healing" in self.gives)

    @property
    def summary(self) -> str:
        wound = f"wound of {self.wound}" if self.wound else ""
        return ", ".join(filter(None, [str(self.points or ""), *self.flags, *self.gives, wound]))

    @property
    def flags(self) -> list[str]:
        flags = {"variable": self.points is None, "resisted": self.resisted, "instant": self.instant}
        return [flag for flag, holds in flags.items() if holds]


_SKILLS = {name: Skill(**values) for name, values in RULES["skills"].items()}
_SPELLS = {name: Spell(**values) for name, values in RULES["spells"].items()}
_YEAR = (
    "the year in the story. Setting it only renumbers the calendar: nobody ages, and the chronicle and past births "
    f"move with it. A birth that lay in the future stays where it is. {code('/pendragon skip')} lets years pass"
)


class PendragonSetting(Setting):
    parry: Literal["pass", "standard"] = Field(
        default="pass", description="pass (shield 9, weapon 3) or standard (shield 6 only)"
    )
    year: int = Field(default=1, ge=-MAX_YEAR, le=MAX_YEAR, description=_YEAR)
    elapsed: int = Field(default=0, ge=0, le=MAX_AMOUNT)
    """The years that have passed in play. Renumbering the calendar leaves it alone, so the chronicle dates by it."""
    winter: bool = False
    skills: dict[Name, Skill] = Field(default_factory=_SKILLS.copy, max_length=MAX_DEFINITIONS)
    spells: dict[Name, Spell] = Field(default_factory=_SPELLS.copy, max_length=MAX_DEFINITIONS)

    def after_years(self, years: int) -> Self:
        return self.but(winter=False, year=self.year + years, elapsed=self.elapsed + years)
