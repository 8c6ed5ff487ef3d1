"""The kind of entry for directed traits, such as `Suspicious (Saxons) 6`."""

from collections.abc import Set

from bot.engines.core.kinds import NewValue, Page
from bot.engines.core.menus import Pick
from bot.engines.games.pendragon.setting import HIGHEST, PAIRS
from bot.engines.games.pendragon.sheets.directed_names import direction, is_well_formed, trait_of
from bot.engines.games.pendragon.sheets.entry_names import DIRECTED
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Number
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Heading, Item, Question
from bot.engines.sheets.names import MAX_NAME, clean_name, fold
from bot.engines.sheets.quoting import quote
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

_EXAMPLE = "Suspicious (Saxons) 6"
_TARGET = Question("Toward whom or what", "Saxons", required=True, longest=MAX_NAME - len("Suspicious ()"))


class _DirectedTraits(Listed[int]):
    """Its value is what is added to the trait."""

    def claims(self, view: PendragonView, entry: Entry) -> bool:
        return is_well_formed(entry.name)

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        found = direction(name)
        if found is None or found.name != name:
            raise Refusal(
                f"{quoted(name)} is no directed trait.",
                typed=f"That is a trait and a target, like {code(_EXAMPLE)}.",
                tapped="Name its target in plain words.",
            )
        if taken := found.among([*view.sheet.skills, *view.sheet.passions, *view.setting.skills]):
            raise Refusal(f"{taken} is a skill or a passion here, so it cannot be a directed trait too.")
        sheet: PendragonSheet = super().put(view, name, value)
        return sheet

    def written(self, view: PendragonView, name: str) -> list[str]:
        return [f"{_as_written(view, name)} {view.sheet.directed_traits[name]}"]

    def printed(self, view: PendragonView, name: str) -> Item | None:
        item = self.item(view, name)
        return item._replace(name=_as_written(view, name)) if item else None

    def pages(self, view: PendragonView) -> list[Page[NewValue]]:
        """A menu cannot hold all the traits, so each side of the pairs has a page."""
        return [self._side_page(view, list(PAIRS)), self._side_page(view, list(PAIRS.values())), *super().pages(view)]

    def _side_page(self, view: PendragonView, traits: list[str]) -> Page[NewValue]:
        form = self.form(view, "", None)

        def edits(trait: str, target: str, amount: str) -> list[NewValue]:
            typed = f"{trait} ({clean_name(target)})"
            name = found.name if (found := direction(typed)) else typed
            return [NewValue(self, view.spelling(self, name) or name, form.value(amount))]

        label = f"A new one, from {traits[0]} to {traits[-1]}"
        return Page(label, [Pick.of("Trait", traits), _TARGET, *form.questions], edits)


def _flags(view: PendragonView) -> Set[str]:
    return view.game.vocabulary(view.setting).flags


def _as_written(view: PendragonView, name: str) -> str:
    """The name needs quotes only if a word in its brackets would be read as a flag."""
    words = fold(name).partition("(")[2].removesuffix(")").split(",")
    return quote(name) if any(word.strip() in view.derived(_flags) for word in words) else name


def _how_it_rolls(view: PendragonView, name: str) -> str:
    trait = trait_of(name)
    total = view.sheet.value(name, view.setting)
    return f"It is added to {trait} {view.sheet.trait(trait)}, and so rolled at {total}. It takes no checks."


DIRECTED_TRAITS = _DirectedTraits(
    DIRECTED,
    "directed_traits",
    Number(0, HIGHEST, "Added to the trait", 5, range(1, 11)),
    section=Heading("Directed traits", ALL),
    keyword=False,
    new="",
    alphabetical=True,
    example="{name} 6",
    detail=_how_it_rolls,
)
