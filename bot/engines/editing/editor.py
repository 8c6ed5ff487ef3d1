"""The editor's groups of pages, which follow from a game's kinds."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import Address, NewValue, Page, Pages, View
from bot.engines.core.menus import MOST_QUESTIONS, Pick, modifier_pick
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.core.system import GameSystem
from bot.engines.editing import addresses
from bot.engines.editing.edits import MoveValue, SetEntries, SetValues
from bot.engines.kinds.declaring import COMMON
from bot.engines.sheets.documents import MAX_AMOUNT, R, S
from bot.engines.sheets.layout import Heading, Question

Edit = SheetEdit | SetValues | MoveValue
EditorPage = Page[Edit]


class Group(NamedTuple):
    """A line of the editor's first menu. One with a single page opens that at once."""

    title: str
    pages: Callable[[], Sequence[EditorPage]]


def groups(system: GameSystem[S, R], actor: Actor[S], setting: R) -> list[Group]:
    rules = system.sheets
    view = rules.view(actor, setting)
    by_menu: dict[Heading, list[Pages]] = {}
    # The game's own kinds are edited most, so they come first.
    for kind in sorted(rules.kinds, key=lambda kind: kind in COMMON):
        for pages in kind.in_editor(view):
            by_menu.setdefault(pages.menu, []).append(pages)
    found = []
    for menu, parts in by_menu.items():
        if all(part.together for part in parts):
            found += _forms(menu.title, [page for part in parts for page in part.make()])
        else:
            found.append(Group(parts[0].label or menu.title, partial(_listed, parts)))
    typed = Question("Entries", rules.example_entries(setting), required=True)
    return [
        *found,
        Group("Spend or regain", partial(_adjusting, rules, view)),
        Group("Remove an entry", partial(_removing, rules, view)),
        _single(Page("Type entries", [typed], lambda text: [SetEntries(text=text)])),
    ]


def _single(page: EditorPage) -> Group:
    return Group(page.label, lambda: [page])


def _setting(values: Sequence[NewValue]) -> list[Edit]:
    return [SetValues(values)] if values else []


def _listed(parts: Sequence[Pages]) -> list[EditorPage]:
    """A page with a menu that has nothing to choose from is left out."""

    def edits(page: Page[NewValue], *answers: str) -> list[Edit]:
        return _setting(page.edits(*answers))

    return [
        Page(page.label, page.questions, partial(edits, page), page.hint, page.offered)
        for part in parts
        for page in part.make()
        if all(question.choices for question in page.questions if isinstance(question, Pick))
    ]


def _forms(title: str, pages: Sequence[Page[NewValue]]) -> list[Group]:
    """Pages of one menu each, in as few forms as they fit. Only the answers that differ are set."""

    def edits(shown: Sequence[Page[NewValue]], *answers: str) -> list[Edit]:
        values: list[NewValue] = []
        for page, answer in zip(shown, answers, strict=True):
            if answer not in ("", page.questions[0].start):
                values += page.edits(answer)
        return _setting(values)

    forms = ceil(len(pages) / MOST_QUESTIONS)
    found = []
    for number in range(forms):
        part = pages[len(pages) * number // forms : len(pages) * (number + 1) // forms]
        label = f"{title}: {', '.join(page.label for page in part)}" if forms > 1 else title
        found.append(_single(Page(label, [page.questions[0] for page in part], partial(edits, part))))
    return found


def _adjusting(rules: SheetRules[Any, Any], view: View) -> list[EditorPage]:
    def edits(address: Address, amount: str) -> list[Edit]:
        return [MoveValue(address, int(amount))] if int(amount) else []

    return [
        Page(label, [modifier_pick("Change by", MAX_AMOUNT)], partial(edits, address))
        for label, address in addresses.adjustable(rules, view).items()
        if address.kind.resource
    ]


def _removing(rules: SheetRules[Any, Any], view: View) -> list[EditorPage]:
    removable = addresses.removable(rules, view.with_sheet(view.sheet.without_bookkeeping()))
    return [Page(label, (), partial(_setting, [NewValue(*address, None)])) for label, address in removable.items()]
