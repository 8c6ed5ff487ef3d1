"""Who is whose spouse, parent and child. The tree, the chronicle and the heirs all read a family through this."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.parts import Birth, Parent, Spouse
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.sheets.names import fold


class Child(NamedTuple):
    name: str
    """The name under which a parent's sheet lists the child, or else that of the child's own sheet."""
    born: int | None
    birth: Birth
    """Its `other_parent` is as the parent sees it whose child this is asked for."""
    character: PendragonActor | None = None
    listed_by: tuple[str, ...] = ()
    """The ids of the parents whose sheets list the child."""

    @property
    def is_living_without_sheet(self) -> bool:
        return self.character is None and self.birth.died is None


def without_numeral(name: str) -> str:
    return re.sub(r" [IVX]+$", "", name)


class Kin:
    """The families of these characters, with their sheets as they were when it was made."""

    def __init__(self, members: Iterable[PendragonActor], setting: PendragonSetting) -> None:
        self.setting = setting
        self.members = {each.id: each for each in members}
        self._by_name = {fold(each.name): each for each in self.members.values()}
        self._linked_to = defaultdict[str, list[PendragonActor]](list)
        self._children: dict[str, list[Child]] = {}
        for each in self.members.values():
            for parent in self.parents(each):
                self._linked_to[parent.id].append(each)

    def named(self, name: str) -> PendragonActor | None:
        return self._by_name.get(fold(name))

    def _linked(self, link: Parent) -> PendragonActor | None:
        """An imported sheet's link holds an id from another campaign, so the name is tried too."""
        return self.members.get(link.id or "") or self.named(link.name)

    def parents(self, child: PendragonActor) -> list[PendragonActor]:
        return [parent for link in child.sheet.parents if (parent := self._linked(link)) and parent.id != child.id]

    def sheet_of(self, character: PendragonActor, spouse: Spouse) -> PendragonActor | None:
        """The character who is this spouse, if their sheet lists the marriage too."""
        other = self.named(spouse.name)
        if other is None or other.id == character.id:
            return None
        return other if any(fold(each.name) == fold(character.name) for each in other.sheet.spouses) else None

    def partners(self, character: PendragonActor) -> list[PendragonActor]:
        """The characters to whom this one is or was married, by both sheets."""
        found = (self.sheet_of(character, spouse) for spouse in character.sheet.spouses)
        return list({each.id: each for each in found if each}.values())

    def partner(self, character: PendragonActor) -> PendragonActor | None:
        """The present spouse, if they have a sheet that names this character in turn."""
        other = self.sheet_of(character, character.sheet.spouse) if character.sheet.spouse else None
        return other if other and fold(other.sheet.spouse_name) == fold(character.name) else None

    def why_alone(self, character: PendragonActor) -> str:
        """Why the character has no spouse with whom a child could be born, or an empty string if there is one."""
        if (spouse := character.sheet.spouse) is None:
            return "No spouse"
        if spouse.died is not None:
            return f"{spouse.name} has died"
        other = self.named(spouse.name)
        if other and other.retired:
            return f"{spouse.name} has retired"
        if other and other.sheet.spouse and other.sheet.spouse.died is None and not self.partner(character):
            return f"{spouse.name} is married to {other.sheet.spouse_name}"
        return ""

    def children(self, character: PendragonActor) -> list[Child]:
        """Eldest first: those that the character's sheet lists, those born to them and a partner, and their heirs."""
        if character.id not in self._children:
            self._children[character.id] = self._find_children(character)
        return self._children[character.id]

    def _find_children(self, character: PendragonActor) -> list[Child]:
        sheet = character.sheet
        found = {
            fold(name): Child(name, born, sheet.birth_of(name), None, (character.id,))
            for name, born in sheet.children.items()
        }
        partners = self.partners(character)
        for partner in partners:
            for name, born in partner.sheet.children.items():
                birth = partner.sheet.birth_of(name)
                if fold(birth.other_parent) == fold(character.name):
                    own = found.get(fold(name), Child(name, born, birth.but(other_parent=partner.name)))
                    found[fold(name)] = own._replace(listed_by=(*own.listed_by, partner.id))
        unlisted = {}
        for parent in (character, *partners):
            for heir in self._linked_to[parent.id]:
                key = _listed_as(heir, found)
                child = found.get(key)
                is_listed = child and (parent is character or parent.id in child.listed_by or _is_of(child, parent))
                if child and is_listed and child.character in (None, heir):
                    by_age = heir.sheet.year_of_birth(self.setting.year)
                    found[key] = child._replace(character=heir, born=child.born if by_age is None else by_age)
                elif parent is character:
                    others = (each.name for each in heir.sheet.parents if fold(each.name) != fold(character.name))
                    birth = Birth(other_parent=next(others, ""))
                    unlisted[heir.id] = Child(heir.name, heir.sheet.year_of_birth(self.setting.year), birth, heir)
        return sorted([*found.values(), *unlisted.values()], key=lambda child: (child.born is None, child.born))

    def child(self, character: PendragonActor, name: str) -> Child | None:
        return next((each for each in self.children(character) if each.listed_by and each.name == name), None)

    def years_of_birth(self, character: PendragonActor) -> dict[str, int]:
        """The year of birth of each child whom a parent's sheet lists, by the name that it has there."""
        return {each.name: each.born for each in self.children(character) if each.listed_by and each.born is not None}

    def heirs(self, character: PendragonActor) -> list[PendragonActor]:
        """The children who have sheets."""
        return [each.character for each in self.children(character) if each.character]

    def other_parent(self, character: PendragonActor, child: Child) -> PendragonActor | None:
        return next((each for each in self.partners(character) if _is_of(child, each)), None)

    def names_in_use(self) -> Iterator[str]:
        """Each name that someone of these families has or had."""
        for each in self.members.values():
            sheet = each.sheet
            yield from (each.name, *sheet.children, *sheet.family_steps.names)
            yield from (spouse.name for spouse in sheet.spouses)
            yield from (made.child for made in sheet.heirs.values())


def _is_of(child: Child, parent: PendragonActor) -> bool:
    return fold(child.birth.other_parent) == fold(parent.name)


def _listed_as(heir: PendragonActor, listed: Iterable[str]) -> str:
    """The folded name under which a parent's sheet lists this character. A link that was typed holds none."""
    if (link := heir.sheet.parent) and link.child:
        return fold(link.child)
    return fold(heir.name) if fold(heir.name) in listed else fold(without_numeral(heir.name))
