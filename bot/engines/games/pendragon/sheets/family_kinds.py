"""The kinds of entry for spouses and parents."""

import re
from collections.abc import Collection, Sequence

from bot.engines.core.kinds import Kind, Naming, NewValue, Page, Takes
from bot.engines.games.pendragon.sheets.parts import Parent, Spouse
from bot.engines.games.pendragon.sheets.sheet import MAX_MARRIAGES, PendragonSheet, PendragonView
from bot.engines.kinds.fixed import text_page
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry, write
from bot.engines.sheets.layout import Heading, Item
from bot.engines.sheets.names import MAX_NAME, clean_name, fold, misspelled
from bot.engines.sheets.problems import Problems
from bot.refusal import Refusal

YEAR_OF = re.compile(r"(married|died)(?: in)? (-?[0-9]{1,4})", re.IGNORECASE)
_SPOUSE_WITH_YEARS = re.compile(rf"(.+?) ?\(((?:{YEAR_OF.pattern}(?:, )?)+)\)", re.IGNORECASE)


class _Relative(Kind[str]):
    """Its entries are people's names. Removing the kind's own word takes them all off."""

    def removable(self, view: PendragonView) -> Collection[str]:
        return [self.word.capitalize()] if self.held(view) else []

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return unchecked(view.sheet, dict.fromkeys(self.fields))

    def written(self, view: PendragonView, name: str) -> list[str]:
        return [write(self.word, name)]

    def item(self, view: PendragonView, name: str) -> Item:
        return Item(name)


class _Spouses(_Relative):
    """Removing the kind's word takes off the latest marriage."""

    def held(self, view: PendragonView) -> Collection[str]:
        return list(dict.fromkeys(spouse.name for spouse in view.sheet.spouses))

    def value(self, view: PendragonView, name: str) -> str | None:
        return next((_with_years(spouse) for spouse in reversed(view.sheet.spouses) if spouse.name == name), None)

    def take(self, view: PendragonView, entries: Sequence[Entry], problems: Problems) -> PendragonSheet:
        """Several entries are the whole list of marriages, in order."""
        given = []
        for entry in entries:
            with problems.of(entry):
                given.append(_spouse_in(entry.name, view.setting.year))
        if len(given) > 1:
            return with_spouses(view.sheet, given)
        return self._with_one(view, given[0]) if given else view.sheet

    def put(self, view: PendragonView, name: str, value: str) -> PendragonSheet:
        return self._with_one(view, _spouse_in(value, view.setting.year))

    def _with_one(self, view: PendragonView, given: Spouse) -> PendragonSheet:
        """A name like the present spouse's mends its spelling, and any other is a new marriage."""
        sheet = view.sheet
        spouses = sheet.spouses
        years = given.model_dump(exclude_none=True)
        same = [index for index, each in enumerate(spouses) if fold(each.name) == fold(given.name)]
        if same and (years.keys() != {"name"} or same[-1] == len(spouses) - 1):
            index = same[-1]
        elif sheet.spouse and _is_spelling_of(given.name, sheet.spouse.name):
            index = len(spouses) - 1
        else:
            is_news = view.actor.id and given.married is None and given.died is None
            return _married(sheet, given.but(married=view.setting.year) if is_news else given, view.setting.year)
        renamed = with_spouse_renamed(sheet, spouses[index].name, given.name)
        spouses[index] = spouses[index].but(**years)
        return with_spouses(renamed, spouses)

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return with_spouses(view.sheet, view.sheet.spouses[:-1])

    def exported(self, view: PendragonView) -> list[str]:
        return [write(self.word, _with_years(spouse)) for spouse in view.sheet.spouses]

    def item(self, view: PendragonView, name: str) -> Item:
        return Item(self.value(view, name) or name)

    def pages(self, view: PendragonView) -> list[Page[NewValue]]:
        return [text_page(self, "Spouse", view.sheet.spouse_name, MAX_NAME)]


def _with_years(spouse: Spouse) -> str:
    years = [
        f"{word} {year}" for word, year in (("married", spouse.married), ("died", spouse.died)) if year is not None
    ]
    return f"{spouse.name} ({', '.join(years)})" if years else spouse.name


def _spouse_in(text: str, year: int) -> Spouse:
    """The inverse of `_with_years`."""
    if not (found := _SPOUSE_WITH_YEARS.fullmatch(text)):
        return Spouse(name=clean_name(text))
    years = {word.lower(): int(number) for word, number in YEAR_OF.findall(found[2])}
    if max(years.values()) > year:
        raise Refusal(f"It is the year {year}, so {max(years.values())} is in the future.")
    return Spouse.checked({"name": clean_name(found[1])} | years)


def _is_spelling_of(new: str, old: str) -> bool:
    """Whether a name differs from another only by a slip, or by words that are added to it or left off."""
    shorter, longer = sorted((set(fold(each).split()) for each in (new, old)), key=len)
    return shorter <= longer or bool(misspelled(new, [old]))


def with_spouses(sheet: PendragonSheet, spouses: Sequence[Spouse]) -> PendragonSheet:
    if len(spouses) > MAX_MARRIAGES:
        raise Refusal(f"A sheet lists at most {MAX_MARRIAGES} marriages.")
    return unchecked(sheet, {"spouse": spouses[-1] if spouses else None, "former_spouses": tuple(spouses[:-1])})


def _married(sheet: PendragonSheet, spouse: Spouse, year: int) -> PendragonSheet:
    """The sheet with a new marriage. A living spouse who has left no trace in the story is replaced."""
    earlier = sheet.spouses
    if (last := sheet.spouse) and last.died is None and last.married in (None, year):
        parents = {fold(sheet.birth_of(child).other_parent) for child in sheet.children}
        if fold(last.name) not in parents:
            earlier.pop()
    return with_spouses(sheet, [*earlier, spouse])


def with_spouse_renamed(sheet: PendragonSheet, old: str, new: str) -> PendragonSheet:
    """The sheet with a spouse's name changed in the marriages, and as the children's other parent."""
    spouses = [each.but(name=new) if fold(each.name) == fold(old) else each for each in sheet.spouses]
    births = {
        child: birth.but(other_parent=new) if fold(birth.other_parent) == fold(old) else birth
        for child, birth in sheet.births.items()
    }
    return unchecked(with_spouses(sheet, spouses), {"births": births})


class _Parents(_Relative):
    def held(self, view: PendragonView) -> Collection[str]:
        return [parent.name for parent in view.sheet.parents]

    def take(self, view: PendragonView, entries: Sequence[Entry], problems: Problems) -> PendragonSheet:
        """The same name again keeps the link to that character, and one new name replaces the first parent."""
        sheet = view.sheet
        listed = {parent.name: parent for parent in sheet.parents}
        given: dict[str, Parent] = {}
        for entry in entries:
            with problems.of(entry):
                if len(given) == 2:
                    raise entry.refusal("a sheet lists two parents at most")
                given[entry.name] = listed.get(entry.name) or Parent.checked({"name": entry.name})
        if given.keys() <= listed.keys():
            return sheet
        parents = [*given.values(), *sheet.parents[1:]]
        return unchecked(sheet, {"parent": parents[0], "other_parent": parents[1] if len(parents) > 1 else None})

    def title(self, view: PendragonView, name: str) -> str:
        title = super().title(view, name)
        return f"{title}s" if view.sheet.other_parent else title


PARENTS = _Parents(
    "parent",
    "parent",
    also_stores=("other_parent",),
    section=Heading("Parent"),
    editable=False,
    takes=Takes.PHRASE,
    naming=Naming.WITH_KIND,
)
SPOUSE = _Spouses(
    "spouse",
    "spouse",
    also_stores=("former_spouses",),
    section=Heading("Spouse"),
    takes=Takes.PHRASE,
    naming=Naming.WITH_KIND,
)
