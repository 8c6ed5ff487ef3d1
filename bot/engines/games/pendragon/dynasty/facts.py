"""What the chronicle tells of families. It is read from the sheets each time, so it follows every correction."""

from collections.abc import Iterator, Sequence

from bot.engines.core.actor import Deed
from bot.engines.core.chronicle import AT_THE_END, Fact
from bot.engines.games.pendragon.dynasty.kin import Child, Kin
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.sheets.names import find, fold
from bot.text.wording import listing


def family_facts(players: Sequence[PendragonActor], setting: PendragonSetting) -> list[Fact]:
    """Marriages, births, deaths and heirs. What two sheets share is told once."""
    kin = Kin(players, setting)
    facts: dict[object, Fact] = {}
    # A marriage is told of whoever has married more often, so that it follows the death which came before it.
    for character in sorted(players, key=lambda each: (-len(each.sheet.spouses), fold(each.name))):
        for key, fact in (*_marriages(character), *_children(kin, character)):
            facts.setdefault(key, fact)
    return sorted(facts.values(), key=lambda fact: not fact.deed.verb)


def _marriages(character: PendragonActor) -> Iterator[tuple[object, Fact]]:
    for spouse in character.sheet.spouses:
        couple = _couple(character, spouse.name)
        if spouse.married is not None:
            yield ("marriage", couple), Fact(spouse.married, Deed("marries", spouse.name), character.id)
        if spouse.died is not None:
            yield (
                ("death", couple),
                Fact(spouse.died, Deed("mourns", f"the death of {spouse.name}"), character.id),
            )


def _children(kin: Kin, character: PendragonActor) -> Iterator[tuple[object, Fact]]:
    first_year = kin.setting.year - kin.setting.elapsed
    born_together: dict[tuple[int, str], list[Child]] = {}
    for child in kin.children(character):
        parents = _parents(character, child.birth.other_parent)
        # The journal has the births that release 2.0.0 listed. A child who was typed in may be older than the story.
        is_told = child.born is not None and (child.birth.sex or child.born >= first_year)
        if child.born is not None and is_told and find(child.name, character.sheet.births):
            born_together.setdefault((child.born, child.birth.other_parent), []).append(child)
        if child.birth.died is not None:
            aged = "" if child.born is None else f", aged {child.birth.died - child.born}"
            text = f"{child.name}, the {child.birth.sex or 'child'} of {parents}, dies{aged}."
            yield (
                ("death", fold(child.name), _couple(character, child.birth.other_parent)),
                Fact(child.birth.died, Deed("", text, AT_THE_END)),
            )
        made = character.sheet.heirs.get(child.character.id) if child.character else None
        if child.character and made and made.entered is not None:
            year = first_year + made.entered
            age = "" if child.born is None else f"at Age {year - child.born} "
            deed = Deed("enters the story", f"{age}as the heir of {parents}")
            yield ("heir", child.character.id), Fact(year, deed, child.character.id)
    for (year, other_parent), children in born_together.items():
        names = [child.character.name if child.character else child.name for child in children]
        parents = _parents(character, other_parent)
        if len(children) > 1:
            text = f"{listing(names)} are born to {parents}."
        elif sex := children[0].birth.sex:
            text = f"A {sex}, {names[0]}, is born to {parents}."
        else:
            text = f"{names[0]} is born to {parents}."
        yield ("birth", year, _couple(character, other_parent)), Fact(year, Deed("", text))


def _parents(character: PendragonActor, other_parent: str) -> str:
    return listing(filter(None, (character.name, other_parent)))


def _couple(character: PendragonActor, other: str) -> frozenset[str]:
    """The same from either one's sheet."""
    return frozenset(map(fold, (character.name, other)))
