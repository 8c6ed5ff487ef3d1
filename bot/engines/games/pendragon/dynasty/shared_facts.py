"""A birth is one fact, though a parent's sheet shows it as a year and the child's own as an Age.

Whichever of them a change sets, the others follow.
"""

from collections.abc import Sequence

from bot.engines.games.pendragon.dynasty.kin import Child, Kin
from bot.engines.games.pendragon.setting import MAX_YEAR, PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import MAX_AGE
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.names import find
from bot.refusal import Refusal

_FIELDS = ("age", "years_retired", "children", "births", "parent", "other_parent")


def concerns_relatives(before: PendragonSheet | None, after: PendragonSheet) -> bool:
    if not (after.children or after.parent):
        return False
    return before is None or any(getattr(before, field) != getattr(after, field) for field in _FIELDS)


def follow_relatives(
    before: Sequence[PendragonActor], after: Sequence[PendragonActor], then: PendragonSetting, now: PendragonSetting
) -> dict[str, PendragonSheet]:
    family = _Family(before, after, then, now)
    for parent in family.affected_parents():
        for child in family.kin.children(parent):
            if child.listed_by[:1] == (parent.id,):
                family.settle(parent, child)
    family.refuse_impossible()
    return {each.id: family.sheets[each.id] for each in after if family.sheets[each.id] is not each.sheet}


class _Family:
    def __init__(
        self,
        before: Sequence[PendragonActor],
        after: Sequence[PendragonActor],
        then: PendragonSetting,
        now: PendragonSetting,
    ) -> None:
        self.kin = Kin(after, now)
        self.sheets = {each.id: each.sheet for each in after}
        self._earlier = {each.id: each.sheet for each in before}
        self._year = now.year
        self._earlier_year = then.year
        self._shift = (now.year - now.elapsed) - (then.year - then.elapsed)
        """By how much the change renumbered the calendar."""
        self._moved: list[tuple[PendragonActor, Child, int]] = []

    def affected_parents(self) -> list[PendragonActor]:
        """Those whose sheet changed, or whose child's did, and their partners."""
        members = self.kin.members.values()
        changed = [each for each in members if each.sheet is not self._earlier.get(each.id)]
        parents = [*changed, *(parent for each in changed for parent in self.kin.parents(each))]
        ids = {each.id for parent in parents for each in (parent, *self.kin.partners(parent))}
        return [each for each in members if each.id in ids]

    def _was_born(self, character: PendragonActor) -> int | None:
        sheet = self._earlier.get(character.id)
        born = sheet.year_of_birth(self._earlier_year) if sheet else None
        return None if born is None else born + self._shift

    def _was_listed(self, parent_id: str, name: str) -> int | None:
        sheet = self._earlier.get(parent_id)
        born = sheet.children.get(name) if sheet else None
        return None if born is None else born + self._shift

    def settle(self, parent: PendragonActor, child: Child) -> None:
        """Give a child one year of birth, and of death, on every sheet that holds it."""
        names = {key: name for key in child.listed_by if (name := find(child.name, self.sheets[key].children))}
        listed = {key: self.kin.members[key].sheet.children[name] for key, name in names.items()}
        own = child.character.sheet.year_of_birth(self._year) if child.character else None
        # A year that was set wins. Otherwise the child's own Age does.
        set_years = [year for key, year in listed.items() if self._was_listed(key, names[key]) not in (None, year)]
        has_new_age = child.character and own is not None and own != self._was_born(child.character)
        born = own if own is not None and (has_new_age or not set_years) else [*set_years, *listed.values()][0]
        is_set = bool(set_years) or (has_new_age and child.character and child.character.id in self._earlier)
        if is_set or (has_new_age and any(year != born for year in listed.values())):
            self._moved.append((parent, child, born))
        self._list(names, born)
        if child.character and own not in (None, born):
            age = self._year - self.sheets[child.character.id].years_retired - born
            if not 0 <= age <= MAX_AGE:
                raise Refusal(f"{child.character.name} cannot be born in {born}, which would make their Age {age}.")
            self.sheets[child.character.id] = self.sheets[child.character.id].but(age=age)

    def _list(self, names: dict[str, str], born: int) -> None:
        deaths = [self.sheets[key].birth_of(name).died for key, name in names.items()]
        earlier = [
            self._earlier[key].birth_of(name).died if key in self._earlier else None for key, name in names.items()
        ]
        set_deaths = [died for died, was in zip(deaths, earlier, strict=True) if died != was]
        for key, name in names.items():
            sheet = self.sheets[key]
            if sheet.children[name] != born and abs(born) <= MAX_YEAR:
                sheet = sheet.but(children=sheet.children | {name: born})
            if set_deaths and sheet.birth_of(name).died != set_deaths[0]:
                sheet = sheet.but(births=sheet.births | {name: sheet.birth_of(name).but(died=set_deaths[0])})
            self.sheets[key] = sheet

    def refuse_impossible(self) -> None:
        """Only a birth that this change has moved is checked, so what an earlier release stored blocks nothing."""
        for parent, child, born in self._moved:
            name = child.character.name if child.character else child.name
            for each in filter(None, (parent, self.kin.other_parent(parent, child))):
                if (own := self.sheets[each.id].year_of_birth(self._year)) is not None and born < own:
                    raise Refusal(f"{name} would be born before {each.name}, who is their parent. Change both Ages.")
            grandchildren = self.sheets[child.character.id].children if child.character else {}
            for grandchild, year in grandchildren.items():
                if year < born:
                    raise Refusal(f"{name} would be born after {grandchild}, who is their child. Change both Ages.")
