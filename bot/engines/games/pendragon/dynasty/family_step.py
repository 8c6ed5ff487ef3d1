"""Winter's Family step: births, and an event for the story."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import data
from bot.engines.core.scene import Tray
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.parts import Birth, Sex
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.names import fold
from bot.text.markup import bold, italic

FAMILY: dict[str, Any] = data.load("pendragon_family")
MOST_SKIPPED: int = FAMILY["most_skipped_years"]
_NUMERALS = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_NUMERALS |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}


def numeral(number: int) -> str:
    written = ""
    for letters, value in _NUMERALS.items():
        times, number = divmod(number, value)
        written += letters * times
    return written


class UnusedNames:
    """Gives out the listed names in order. Once a list is used up, it starts again with numerals."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(fold, taken))
        self._names = {"daughter": self._unused(FAMILY["daughters"]), "son": self._unused(FAMILY["sons"])}

    def _unused(self, listed: list[str]) -> Iterator[str]:
        names = (name if turn == 1 else f"{name} {numeral(turn)}" for turn in count(1) for name in listed)
        return (name for name in names if fold(name) not in self._taken)

    def take(self, sex: str) -> str:
        return next(self._names[sex])


class Newborn(NamedTuple):
    face: int
    sex: Sex
    name: str


class FamilyYear(NamedTuple):
    birth_roll: int | None
    why_not_rolled: str
    """Why no birth was rolled for, if none was."""
    births: list[Newborn]
    event_roll: int
    event_number: int
    """The event that comes, which is a later one than was rolled if that has come lately."""

    @property
    def event(self) -> str:
        return str(FAMILY["events"][self.event_number - 1])


def _why_no_birth(sheet: PendragonSheet, why_alone: str) -> str:
    if why_alone:
        return f"{why_alone}, so no roll for a birth."
    if sheet.birth_rolled:
        return f"{sheet.spouse_name} has rolled for this year's birth."
    if (sheet.age or 0) > FAMILY["last_age_for_births"]:
        return f"Past Age {FAMILY['last_age_for_births']}, so no roll for a birth."
    return "Dying, so no roll for a birth." if sheet.is_dying else ""


def _event_for(face: int, sheet: PendragonSheet, elapsed: int) -> int:
    recent = {event for event, when in sheet.family_steps.events.items() if 0 <= elapsed - when <= FAMILY["event_gap"]}
    total = len(FAMILY["events"])
    following = ((face - 1 + step) % total + 1 for step in range(total))
    return next((event for event in following if event not in recent), face)


def roll_family(
    actor: PendragonActor, why_alone: str, names: UnusedNames, setting: PendragonSetting, tray: Tray
) -> FamilyYear:
    """Dice, in order: the d20 for a birth, a d6 for each child, and the d20 for the event."""
    birth_roll = None
    births = []
    if not (why_not := _why_no_birth(actor.sheet, why_alone)):
        birth_roll = tray.one(20, actor)
        for face in tray.roll(_children_born(birth_roll), 6, actor):
            sex: Sex = "daughter" if face % 2 else "son"
            births.append(Newborn(face, sex, names.take(sex)))
    face = tray.one(20, actor)
    return FamilyYear(birth_roll, why_not, births, face, _event_for(face, actor.sheet, setting.elapsed))


def after_step(sheet: PendragonSheet, rolled: FamilyYear, setting: PendragonSetting) -> PendragonSheet:
    """The sheet of the character who rolled."""
    steps = sheet.family_steps.but(events=sheet.family_steps.events | {rolled.event_number: setting.elapsed})
    return with_births(sheet, rolled, setting.year).model_copy(update={"family_rolled": True, "family_steps": steps})


def with_births(sheet: PendragonSheet, rolled: FamilyYear, year: int) -> PendragonSheet:
    """The sheet with the year's births: that of the character who rolled, or of a spouse who is a character too."""
    if not rolled.births:
        return sheet if rolled.birth_roll is None else sheet.model_copy(update={"birth_rolled": True})
    births = {each.name: Birth(other_parent=sheet.spouse_name, sex=each.sex) for each in rolled.births}
    return sheet.but(
        birth_rolled=True, children=sheet.children | dict.fromkeys(births, year), births=sheet.births | births
    )


def family_lines(before: PendragonSheet, rolled: FamilyYear) -> list[str]:
    birth = rolled.why_not_rolled
    if rolled.birth_roll is not None:
        result = ("no birth this year", "a child", "twins")[len(rolled.births)]
        birth = f"With {before.spouse_name}: rolls {bold(rolled.birth_roll)}, {result}"
    children = [f"Rolls {birth.face}: a {birth.sex}, {bold(birth.name)}" for birth in rolled.births]
    event = f"Event: rolls {bold(rolled.event_roll)}"
    if rolled.event_number != rolled.event_roll:
        event += f", which has come lately, so {rolled.event_number}"
    return [birth, *children, event, italic(rolled.event)]


def _children_born(birth_roll: int) -> int:
    if birth_roll >= FAMILY["twins_from"]:
        return 2
    return 1 if birth_roll >= FAMILY["child_from"] else 0
