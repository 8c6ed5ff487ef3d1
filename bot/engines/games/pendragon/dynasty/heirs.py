"""Heirs, and keeping a family's names and years true when a name or the calendar changes."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from bot.engines.games.pendragon.dynasty.family_step import FAMILY, numeral
from bot.engines.games.pendragon.dynasty.kin import without_numeral
from bot.engines.games.pendragon.setting import MAX_YEAR, RULES, PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import STATUS_A_POINT
from bot.engines.games.pendragon.sheets.family_kinds import with_spouse_renamed
from bot.engines.games.pendragon.sheets.parts import Heir, Parent
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.rolling.arithmetic import rounded
from bot.engines.sheets.names import MAX_NAME, appearance, fold
from bot.refusal import Refusal
from bot.text.markup import code

HEIR_AGE: int = FAMILY["heir_from_age"]


def require_of_age(name: str, born: int, year: int) -> None:
    if born > year:
        correct = code(f"/character set entries:child {name} aged {HEIR_AGE}")
        raise Refusal(f"{name} is born in {born}, and it is the year {year}. Correct that like {correct}.")
    if (age := year - born) < HEIR_AGE:
        skip = code(f"/pendragon skip years:{HEIR_AGE - age}")
        raise Refusal(f"{name} is aged {age}, and an heir is {HEIR_AGE} or more. A GM lets the years pass: {skip}.")


def is_inherited(passion: str) -> bool:
    first, *rest = re.findall(r"\w+", fold(passion)) or [""]
    return first not in FAMILY["personal_passions"] or (
        first == "love" and not set(rest).isdisjoint(FAMILY["inherited_loves"])
    )


def heir(
    start: PendragonSheet, child: str, age: int, parent: PendragonActor, other_parent: PendragonActor | None
) -> PendragonSheet:
    """A usual start, with what is inherited. Its own passions stay only if none is inherited."""
    status = rounded(parent.sheet.status, RULES["spring"]["inherited_share"])
    passions = {name: value for name, value in parent.sheet.passions.items() if is_inherited(name)} or start.passions
    return start.but(
        age=age,
        skills={name: value for name, value in start.skills.items() if fold(name) not in map(fold, passions)},
        passions=passions,
        status=status,
        status_used=status // STATUS_A_POINT,
        parent=Parent(name=parent.name, id=parent.id, child=child),
        other_parent=Parent(name=other_parent.name, id=other_parent.id, child=child) if other_parent else None,
    )


def remembered(child: str, children: Mapping[str, int], setting: PendragonSetting) -> Heir:
    """What the parents' sheets keep of a child who becomes an heir."""
    twins = tuple(name for name, born in children.items() if born == children[child] and name != child)
    return Heir(
        child=child, born=children[child] - setting.year + setting.elapsed, twins=twins, entered=setting.elapsed
    )


def listed_as(made: Heir, children: Mapping[str, int], setting: PendragonSetting) -> list[str]:
    """The names under which an heir is among the children now.

    That is the heir's own name. If it is not listed with the heir's year of birth, it is also any name with that year
    that is not a twin's, since a child can be taken off a sheet and added again under another name.
    """
    born = made.born - setting.elapsed + setting.year
    named = [name for name in children if appearance(name) == appearance(made.child)]
    if any(children[name] == born for name in named):
        return named
    twins = set(map(fold, made.twins))
    return named + [name for name, year in children.items() if year == born and fold(name) not in twins]


def with_numeral(name: str, taken: Iterable[str]) -> str:
    """The name if it is free, and otherwise with the first numeral that is: Aldric II, Aldric III."""
    keys = set(map(appearance, taken))
    if appearance(name) not in keys:
        return name
    stem = without_numeral(name)
    numerals = (f" {numeral(number)}" for number in count(2))
    names = (stem[: MAX_NAME - len(each)].rstrip() + each for each in numerals)
    return next(each for each in names if appearance(each) not in keys)


def after_option(sheet: PendragonSheet, before: PendragonSetting, after: PendragonSetting) -> PendragonSheet:
    """Births, marriages and deaths move with the calendar, unless they lay in its future."""
    if after.year == before.year or not (sheet.children or sheet.spouse):
        return sheet

    def moved(name: str, year: int) -> int:
        if year > before.year:
            return year
        year += after.year - before.year
        if year < -MAX_YEAR:
            raise Refusal(f"{name} would be born before the year {-MAX_YEAR}, where the years begin. Take a later one.")
        return year

    def moved_if_known(name: str, year: int | None) -> int | None:
        return None if year is None else moved(name, year)

    spouses = [
        each.but(married=moved_if_known(each.name, each.married), died=moved_if_known(each.name, each.died))
        for each in sheet.spouses
    ]
    changed = sheet.but(
        children={name: moved(name, born) for name, born in sheet.children.items()},
        births={name: birth.but(died=moved_if_known(name, birth.died)) for name, birth in sheet.births.items()},
        spouse=spouses[-1] if spouses else None,
        former_spouses=spouses[:-1],
    )
    return sheet if changed == sheet else changed


def after_rename(actor: PendragonActor, renamed: PendragonActor, old: str) -> PendragonSheet:
    """A relative who is listed only by name follows, unless the character had that name only through a rename."""
    sheet = actor.sheet
    changes = dict[str, object]()
    by_name = renamed.id not in sheet.namesakes
    is_mutual = any(fold(each.name) == fold(actor.name) for each in renamed.sheet.spouses)
    if any(fold(each.name) == fold(old) for each in sheet.spouses) and (by_name or is_mutual):
        followed = with_spouse_renamed(sheet, old, renamed.name)
        changes = {field: getattr(followed, field) for field in ("spouse", "former_spouses", "births")}
    for field, link in (("parent", sheet.parent), ("other_parent", sheet.other_parent)):
        if link and (link.id == renamed.id if link.id else by_name and fold(link.name) == fold(old)):
            changes[field] = link.but(name=renamed.name)
    names = [*(each.name for each in sheet.spouses), *(parent.name for parent in sheet.parents if not parent.id)]
    is_namesake = not changes and fold(renamed.name) in map(fold, names)
    if is_namesake and by_name:
        changes["namesakes"] = sorted({*sheet.namesakes, renamed.id})
    elif not is_namesake and not by_name:
        changes["namesakes"] = sorted(set(sheet.namesakes) - {renamed.id})
    return sheet.but(**changes) if changes else sheet
