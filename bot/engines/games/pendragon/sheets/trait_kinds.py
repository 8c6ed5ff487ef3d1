"""The kind of entry for traits, which come in opposed pairs."""

from collections.abc import Collection, Sequence

from bot.engines.core.kinds import Kind, NewValue, Page, Pages
from bot.engines.core.menus import Option, Pick
from bot.engines.games.pendragon.setting import HIGHEST, PAIRS, TRAITS
from bot.engines.games.pendragon.sheets.abilities import FIRST_OF_PAIR, PAIR_SUM, stored_trait
from bot.engines.games.pendragon.sheets.ability_kinds import how_it_rolls
from bot.engines.games.pendragon.sheets.entry_names import DIRECTED
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.fixed import Fixed
from bot.engines.kinds.shapes import Number
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry, write
from bot.engines.sheets.layout import Heading, Item
from bot.engines.sheets.names import without_name
from bot.engines.sheets.problems import Problem, Problems
from bot.text.wording import listing


class _Traits(Fixed[int]):
    """A pair is stored as one value, so setting a trait sets its opposite."""

    def held(self, view: PendragonView) -> Collection[str]:
        return [name for name in TRAITS if FIRST_OF_PAIR[name] in view.sheet.traits]

    def value(self, view: PendragonView, name: str) -> int:
        return view.sheet.trait(name)

    def take(self, view: PendragonView, entries: Sequence[Entry], problems: Problems) -> PendragonSheet:
        given: dict[str, int] = {}
        sources: list[tuple[str, Entry]] = []
        for entry in entries:
            with problems.of(entry):
                if entry.heading == DIRECTED and not entry.kind:
                    raise entry.refusal("a directed trait names its target", "Suspicious (Saxons) 6")
                name = self.name_in(view, entry)
                given[name] = self.read(view, name, entry)
                sources.append((name, entry))
        for pair in PAIRS.items():
            both = [given[name] for name in pair if name in given]
            if len(both) == 2 and min(both) != max(0, PAIR_SUM - max(both)):
                message = f"{listing(pair)} add up to {PAIR_SUM}, not {sum(both)}. Give one, and the other follows."
                problems += [Problem(entry, message) for name, entry in sources if name in pair]
                given = {name: value for name, value in given.items() if name not in pair}
        # Only the higher of a pair determines both values, since the lower stops at 0.
        for name in sorted(given, key=lambda name: given[name]):
            view = view.with_sheet(self.put(view, name, given[name]))
        return view.sheet

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        return unchecked(view.sheet, {"traits": view.sheet.traits | stored_trait(name, value)})

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return unchecked(view.sheet, {"traits": without_name(view.sheet.traits, FIRST_OF_PAIR[name])})

    def exported(self, view: PendragonView) -> list[str]:
        higher = (max(pair, key=view.sheet.trait) for pair in PAIRS.items() if pair[0] in view.sheet.traits)
        return [write("", name, view.sheet.trait(name)) for name in higher]

    def shown(self, view: PendragonView) -> Collection[str]:
        return self.held(view) if view.actor.npc else TRAITS

    def item(self, view: PendragonView, name: str) -> Item:
        value = view.sheet.trait(name)
        return Item(name, str(value), detail=how_it_rolls(view, name), foldable=2 * value == PAIR_SUM)

    def in_editor(self, view: PendragonView) -> list[Pages]:
        return Kind.in_editor(self, view)

    def pages(self, view: PendragonView) -> list[Page[NewValue]]:
        return [self._pair_page(view.sheet, first, second) for first, second in PAIRS.items()]

    def _pair_page(self, sheet: PendragonSheet, first: str, second: str) -> Page[NewValue]:
        even = PAIR_SUM // 2
        higher = max(first, second, key=sheet.trait)
        values = [(first, value) for value in range(PAIR_SUM, even - 1, -1)]
        values += [(second, value) for value in range(even + 1, PAIR_SUM + 1)]
        values.append((higher, sheet.trait(higher)))
        offered = {f"{name} {value}": NewValue(self, name, value) for name, value in values}
        choices = [Option(label, label) for label in offered]
        pick = Pick("The stronger of the two", choices, f"{higher} {sheet.trait(higher)}")
        hint = f"{sheet.trait(first)} / {sheet.trait(second)}"
        return Page(f"{first} / {second}", [pick], lambda answer: [offered[answer]], hint)


TRAIT_PAIRS = _Traits(
    "trait", "traits", Number(0, HIGHEST), names=TRAITS, section=Heading("Traits", 2), keyword=True, example="Honest 13"
)
