"""A family tree as rows, from its founder down: each marriage, followed by its children, eldest first."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from bot.engines.games.pendragon.dynasty.kin import Child, Kin
from bot.engines.games.pendragon.sheets.parts import Spouse
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.sheets.names import fold


class Relative(NamedTuple):
    name: str
    character: PendragonActor | None = None
    born: int | None = None
    died: int | None = None


class Row(NamedTuple):
    """A person with a spouse or else, with no person, siblings who have no sheets."""

    depth: int
    person: Relative | None = None
    spouse: Relative | None = None
    married: int | None = None
    is_remarriage: bool = False
    """Whether the person has a row above already."""
    siblings: tuple[Relative, ...] = ()


def founder(kin: Kin, character: PendragonActor) -> PendragonActor:
    """Sheets can name each other as parents, so each is visited once."""
    seen = {character.id}
    while parents := [each for each in kin.parents(character) if each.id not in seen]:
        character = parents[0]
        seen.add(character.id)
    return character


def rows(kin: Kin, first: PendragonActor) -> Iterator[Row]:
    depth = 0
    if not kin.parents(first) and (names := [Relative(link.name) for link in first.sheet.parents if not link.id]):
        yield Row(0, names[0], names[1] if len(names) > 1 else None)
        depth = 1
    seen = {first.id}
    # A list of what is still to come, since a long line of descent would be too deep for recursion.
    waiting = [_own_rows(kin, _relative(kin, first), depth)]
    while waiting:
        row = next(waiting[-1], None)
        if row is None:
            waiting.pop()
        elif isinstance(row, Row):
            yield row
        elif (child := row[0].character) and child.id not in seen:
            seen.add(child.id)
            waiting.append(_own_rows(kin, *row))


def _relative(kin: Kin, character: PendragonActor) -> Relative:
    return Relative(character.name, character, character.sheet.year_of_birth(kin.setting.year))


def _own_rows(kin: Kin, person: Relative, depth: int) -> Iterator[Row | tuple[Relative, int]]:
    """One character's rows, and in its place among them each child who has a sheet, with that child's depth."""
    character = person.character
    assert character
    marriages: dict[str, Spouse | None] = {fold(each.name): each for each in character.sheet.spouses}
    by_parent: dict[str, list[Child]] = {}
    for child in kin.children(character):
        by_parent.setdefault(fold(child.birth.other_parent), []).append(child)
    # Children of no marriage that the sheet lists come first.
    others = {key: Spouse(name=own[0].birth.other_parent) if key else None for key, own in by_parent.items()}
    households = {key: each for key, each in others.items() if key not in marriages} | marriages
    if not households:
        households[""] = None
    for number, (key, spouse) in enumerate(households.items()):
        partner = kin.sheet_of(character, spouse) if spouse else None
        other = Relative(spouse.name, died=spouse.died) if spouse else None
        if partner:
            other = _relative(kin, partner)
        yield Row(depth, person, other, spouse.married if spouse else None, is_remarriage=number > 0)
        for has_sheet, run in groupby(by_parent.get(key, ()), lambda child: child.character is not None):
            children = [
                Relative(
                    each.character.name if each.character else each.name, each.character, each.born, each.birth.died
                )
                for each in run
            ]
            if has_sheet:
                yield from ((child, depth + 1) for child in children)
            else:
                yield Row(depth + 1, siblings=tuple(children))
