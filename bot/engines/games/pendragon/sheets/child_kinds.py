"""The kind of entry for children, and the years in which they can have been born."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from bot.engines.core.kinds import Naming
from bot.engines.games.pendragon.setting import MAX_YEAR, RULES
from bot.engines.games.pendragon.sheets.entry_names import YEAR_OF_BIRTH
from bot.engines.games.pendragon.sheets.family_kinds import YEAR_OF
from bot.engines.games.pendragon.sheets.parts import Birth, Sex
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Number
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry, write
from bot.engines.sheets.layout import Heading, Item
from bot.engines.sheets.names import clean_name, fold
from bot.engines.sheets.problems import Problems
from bot.refusal import Refusal
from bot.text.markup import code

_YOUNGEST_PARENT: int = RULES["children"]["youngest_parent"]
_OLDEST_CHILD: int = RULES["children"]["oldest"]
_AGE_IN_BRACKETS = re.compile(r"aged?[ :]*([0-9]{1,5})", re.IGNORECASE)
_NUMBER_IN_BRACKETS = re.compile(r"[(\[]\s*[0-9]+[^()\[\]]*[)\]]\W*$")
_NOBODY = "nobody"
_AGED = re.compile(r"\saged?[\s:=(]*[0-9]+\W*$", re.IGNORECASE)


class _Children(Listed[int]):
    """A child's value is the year of birth."""

    def shape_of(self, view: PendragonView, name: str) -> Number:
        year = view.setting.year
        return Number(-MAX_YEAR, year, "Year of birth", year, range(year - 24, year + 1))

    def take(self, view: PendragonView, entries: Sequence[Entry], problems: Problems) -> PendragonSheet:
        """Where one number in brackets can only be an age, so are the others that could be ages."""
        unclear = [entry for entry in entries if _is_in_brackets(entry) and _could_be_age(view, entry)]
        has_ages = any(not _could_be_year(view, entry) for entry in unclear)
        for entry in entries:
            with problems.of(entry):
                view = view.with_sheet(self._with_child(view, entry, is_age=has_ages and entry in unclear))
        return view.sheet

    def take_one(self, view: PendragonView, entry: Entry) -> PendragonSheet:
        return self._with_child(view, entry, is_age=False)

    def _with_child(self, view: PendragonView, entry: Entry, *, is_age: bool) -> PendragonSheet:
        year = view.setting.year
        is_year = YEAR_OF_BIRTH in entry.links
        entry, details = _without_details(entry)
        if len(entry.links) == 1 and not entry.value and (aged := _AGE_IN_BRACKETS.fullmatch(entry.links[0])):
            entry = replace(entry, value=aged[1], links=())
            is_age = True
        elif not is_year and " " in entry.name and _AGED.search(entry.typed):
            entry = replace(entry, name=entry.name.rpartition(" ")[0])
            is_age = True
        elif not (is_age or is_year) and _is_bare_age(view, entry):
            ways = [code(f"child {entry.name} {words}{entry.value}") for words in ("aged ", "")]
            raise entry.refusal(f"write {ways[0]} for an age, or {ways[1]} for a year of birth")
        entry.allow()
        if is_age:
            born = year - entry.number(0, year + MAX_YEAR, "child Orla aged 5")
        else:
            born = entry.number(-MAX_YEAR, MAX_YEAR, f"child Orla {year}")
        name = self.name_in(view, entry)
        # A retired parent's Age has stood still, so a new sheet takes a past year that is called a year of birth.
        is_brought = is_year and not view.actor.id and born <= year
        if not is_brought and (cause := _why_impossible(view, name, born)):
            raise entry.refusal(cause, f"child {name} aged 1")
        if "died" in details and not born <= int(details["died"]) <= year:
            raise entry.refusal(f"a death lies between the birth and the present year, {year}")
        sheet = self._with_birth(view, name, born)
        if not details:
            return sheet
        return unchecked(sheet, {"births": sheet.births | {name: Birth.checked(dict(sheet.birth_of(name)) | details)}})

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        if cause := _why_impossible(view, name, value):
            raise Refusal(f"{name} cannot be born in {value}: {cause}.")
        return self._with_birth(view, name, value)

    def _with_birth(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        sheet: PendragonSheet = super().put(view, name, value)
        if name in view.sheet.children:
            return sheet
        return unchecked(sheet, {"births": sheet.births | {name: _usual_birth(sheet, value)}})

    def written(self, view: PendragonView, name: str) -> list[str]:
        sheet = view.sheet
        birth = sheet.birth_of(name)
        remarks: list[str] = [birth.sex] if birth.sex else []
        if birth.other_parent != _usual_birth(sheet, sheet.children[name]).other_parent:
            remarks.append(f"with {birth.other_parent or _NOBODY}")
        if birth.died is not None:
            remarks.append(f"died {birth.died}")
        if sheet.years_retired:
            remarks.append(YEAR_OF_BIRTH)
        return [write(self.word, name, sheet.children[name], remarks)]

    def item(self, view: PendragonView, name: str) -> Item:
        sheet = view.sheet
        birth = sheet.birth_of(name)
        born = sheet.children[name]
        remarks = [f"with {birth.other_parent}"] if birth.other_parent and sheet.former_spouses else []
        if birth.died is not None:
            remarks.append(f"died {birth.died}")
        elif is_before_the_calendar(born, view.setting.year):
            return Item(f"{name} aged", str(view.setting.year - born), f"({remarks[0]})" if remarks else "")
        return Item(name, str(born), note=f"({', '.join([YEAR_OF_BIRTH, *remarks])})")


def is_before_the_calendar(born: int, year: int) -> bool:
    """Whether a birth lies before the year 1 of a table that counts from there. Only its age is shown then."""
    return born < 1 <= year


def _usual_birth(sheet: PendragonSheet, born: int) -> Birth:
    spouse = sheet.spouse_in(born)
    return Birth(other_parent=spouse.name if spouse else "")


def _without_details(entry: Entry) -> tuple[Entry, dict[str, str | int]]:
    """A child's entry without the remarks in its brackets that are fields of a `Birth`, and those fields."""
    details: dict[str, str | int] = {}
    others = []
    for link in entry.links:
        first, _, rest = link.partition(" ")
        if fold(link) in get_args(Sex):
            details["sex"] = fold(link)
        elif fold(first) == "with" and rest:
            details["other_parent"] = "" if rest == _NOBODY else clean_name(rest)
        elif fold(first) == "died" and (found := YEAR_OF.fullmatch(link)):
            details["died"] = int(found[2])
        elif link != YEAR_OF_BIRTH:
            others.append(link)
    if len(others) == len(entry.links):
        return entry, details
    return replace(entry, links=tuple(others), typed=entry.typed.rpartition("(")[0]), details


def _is_in_brackets(entry: Entry) -> bool:
    return not entry.links and not _AGED.search(entry.typed) and bool(_NUMBER_IN_BRACKETS.search(entry.typed))


def _could_be_age(view: PendragonView, entry: Entry) -> bool:
    oldest = _OLDEST_CHILD if view.sheet.age is None else view.sheet.age
    return entry.value.isdecimal() and int(entry.value) <= oldest


def _could_be_year(view: PendragonView, entry: Entry) -> bool:
    """Whether this parent could have had the child in that year, or lists that birth already."""
    year = view.setting.year
    own = view.sheet.year_of_birth(year)
    earliest = year - _OLDEST_CHILD if own is None else own + _YOUNGEST_PARENT
    born = int(entry.value)
    return earliest <= born <= year or view.sheet.children.get(entry.name) == born


def _is_bare_age(view: PendragonView, entry: Entry) -> bool:
    """Whether a number that only a heading makes a child's looks like an age. It may be an unknown skill's value."""
    is_under_heading = entry.heading == "child" and not fold(entry.typed).startswith("child ")
    return is_under_heading and _could_be_age(view, entry) and not _could_be_year(view, entry)


def _why_impossible(view: PendragonView, name: str, born: int) -> str:
    """A birth that the sheet lists already is not checked again."""
    year = view.setting.year
    own = view.sheet.year_of_birth(year)
    if view.sheet.children.get(name) == born:
        return ""
    if born > year:
        return f"it is the year {year}, so that birth is in the future"
    if own is not None and born < own:
        return f"that birth is before the parent's own, in the year {own}"
    return ""


def refuse_if_born_after_child(before: PendragonSheet, after: PendragonSheet, year: int) -> None:
    """Refuse a lower Age that makes a birth impossible. One that was impossible already may stay."""
    was = before.year_of_birth(year)
    now = after.year_of_birth(year)
    for name, born in after.children.items():
        if was is not None and now is not None and was <= born < now:
            raise Refusal(
                f"At Age {after.age}, the birth of {name} in {born} would be before the parent's own.",
                typed=f"Change both at once, like {code(f'Age {after.age}, child {name} aged 0')}.",
                tapped="Change the year of birth first.",
            )


CHILDREN = _Children(
    "child",
    "children",
    Number(-MAX_YEAR, MAX_YEAR),
    also_stores=("births",),
    follows=("births", "former_spouses"),
    section=Heading("Children"),
    naming=Naming.WITH_KIND,
)
