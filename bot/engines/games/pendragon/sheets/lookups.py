"""Finding what a command needs on a sheet, and refusing what is not there."""

from functools import cache
from itertools import chain

from bot.engines.games.pendragon.setting import (
    ALIASES,
    STATISTICS,
    TRAITS,
    PendragonSetting,
)
from bot.engines.games.pendragon.sheets.body import MADE_OF
from bot.engines.games.pendragon.sheets.directed_names import direction
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.names import find, refuse_duplicate_names
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import listing


@cache
def _parts_of(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(part for name in names for part in MADE_OF.get(name, (name,)))


def require_values(actor: PendragonActor, *names: str) -> None:
    """Refuse, naming the statistics that are missing for these statistics or derived values."""
    sheet = actor.sheet
    if sheet.statistics.keys() >= _parts_of(names):
        return
    single = {"Damage": sheet.stated_damage, "Age": sheet.age}
    given = {*sheet.statistics, *sheet.stated, *(name for name, value in single.items() if value is not None)}
    parts = (part for name in names if name not in given for part in MADE_OF.get(name, (name,)))
    if missing := [part for part in dict.fromkeys(parts) if part not in given]:
        example = code(f"/character set entries:{missing[0]} 12 character:{actor.name}")
        raise Refusal(
            f"This needs {actor.name}'s {listing(missing)}, which the sheet lacks.",
            typed=f"Add it like {example}.",
            tapped="Add that with “Edit” on the sheet.",
        )


def directed_trait(sheet: PendragonSheet, typed: str) -> str | None:
    """The sheet's directed trait that `typed` names in full, in any of the ways to write one."""
    found = direction(" ".join(typed.split())) if sheet.directed_traits else None
    return found.among(sheet.directed_traits) if found else None


def refuse_directed_trait(sheet: PendragonSheet, typed: str) -> None:
    if name := directed_trait(sheet, typed):
        raise Refusal(f"{name} is a directed trait, which takes no checks and no points. Name the plain trait.")


def pick_rolled(actor: PendragonActor, typed: str, setting: PendragonSetting) -> str:
    """An ability, or a directed trait. First letters never mean a directed trait."""
    if actor.sheet.has_ability(typed, setting):
        return typed
    return directed_trait(actor.sheet, typed) or pick_ability(actor, typed, setting)


def pick_ability(actor: PendragonActor, typed: str, setting: PendragonSetting) -> str:
    sheet = actor.sheet
    if sheet.has_ability(typed, setting):
        return typed
    refuse_directed_trait(sheet, typed)
    # Whole names are found without listing and sorting every ability.
    name = find(typed, chain(STATISTICS, sheet.skills, sheet.passions)) or actor.pick(
        typed, sheet.abilities(setting), "ability", ALIASES, sheet.own_abilities()
    )
    if name in STATISTICS:
        require_values(actor, name)
    return name


def skill_spelling(actor: PendragonActor, skill: str) -> str:
    """A skill that the rules name, as this sheet spells it."""
    return skill if skill in actor.sheet.skills else find(skill, actor.sheet.skills) or skill


def verify(sheet: PendragonSheet, setting: PendragonSetting) -> None:
    if unknown := [name for name in (*sheet.spells, *sheet.lasting) if name not in setting.spells]:
        raise Refusal(f"It has the spell {listing(dict.fromkeys(unknown))}, which this campaign would have to define.")
    refuse_duplicate_names(STATISTICS, TRAITS, sheet.skills, sheet.passions, sheet.directed_traits)
    if unknown := [name for name in sheet.checks if not sheet.has_ability(name, setting)]:
        raise Refusal(f"It has a check on {listing(unknown)}, which it could not roll.")
