"""The names that a roll can use on one sheet: its own, its counters with a maximum, and the campaign's definitions."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from bot import dice
from bot.engines.games.freeform.formulas import Expander
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.sheets.names import fold

V = TypeVar("V")


class Inherited(NamedTuple):
    """The campaign's definitions that stand on a sheet, because it has nothing of those names."""

    numbers: dict[str, int]
    rolls: dict[str, str]


def inherited(sheet: FreeformSheet, setting: FreeformSetting) -> Inherited:
    if not (setting.numbers or setting.rolls):
        return Inherited({}, {})
    own = set(map(fold, (*sheet.numbers, *sheet.rolls, *sheet.counter_limits)))
    return Inherited(_without(setting.numbers, own), _without(setting.rolls, own))


def expander_of(sheet: FreeformSheet, setting: FreeformSetting) -> Expander:
    """Each counter stands for its present value."""
    return _with_counters(sheet, setting, {name: sheet.counters[name] for name in sheet.counter_limits})


def expander_when_full(sheet: FreeformSheet, setting: FreeformSetting) -> Expander:
    """Each counter stands for its maximum. Sheets are verified so, since a counter can always be spent."""
    return _with_counters(sheet, setting, {name: max(1, most) for name, most in sheet.counter_limits.items()})


def _with_counters(sheet: FreeformSheet, setting: FreeformSetting, counters: dict[str, int]) -> Expander:
    defined = inherited(sheet, setting)
    # A sheet of an earlier release may have a number and a counter of one name. The number keeps its meaning.
    usable = _without(counters, set(map(fold, (*sheet.numbers, *sheet.rolls)))) if counters else {}
    usable = {name: value for name, value in usable.items() if not dice.holds_dice(name)}
    numbers = sheet.numbers | defined.numbers | usable
    return _expander(tuple(numbers.items()), tuple(sheet.rolls.items()), tuple(defined.rolls.items()))


def _without(values: Mapping[str, V], folded: set[str]) -> dict[str, V]:
    return {name: value for name, value in values.items() if fold(name) not in folded}


@lru_cache(maxsize=32)
def _expander(
    numbers: tuple[tuple[str, int], ...], own: tuple[tuple[str, str], ...], defined: tuple[tuple[str, str], ...]
) -> Expander:
    """One command checks, shows and rolls a sheet, and its rolls are worked out once for all of that."""
    return Expander(dict(numbers), dict(own + defined), uncounted=dict(defined))
