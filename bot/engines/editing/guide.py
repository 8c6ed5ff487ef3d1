"""The forms that lead through a usual start. They follow from a game's steps and from its kinds' own pages."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any, NamedTuple

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import Kind, NewValue, Page, View
from bot.engines.core.menus import MOST_CHOICES, MOST_IN_SIGHT, MOST_QUESTIONS, Input, Option, Pick
from bot.engines.core.starts import Ask, Choose, Offer, Rate, Step
from bot.engines.core.system import GameSystem
from bot.engines.editing.editor import Edit, EditorPage
from bot.engines.editing.edits import SetValues
from bot.engines.sheets.documents import R, S
from bot.refusal import Refusal
from bot.text.markup import plain

_MOST_CHECKBOX_GROUPS = 3


class _Part(NamedTuple):
    """Questions that stay together on one form."""

    key: str
    step: Step
    page: Page[NewValue]


class NextForm(NamedTuple):
    page: EditorPage
    keys: list[str]
    """The keys of its parts. Once they are answered, the next form follows."""


def next_form(system: GameSystem[S, R], actor: Actor[S], setting: R, answered: Collection[str]) -> NextForm | None:
    """As many of the unanswered parts of one stage as a form holds."""
    if system.starts is None:
        return None
    view = system.sheets.view(actor, setting)
    kinds = {kind.word: kind for kind in system.sheets.kinds}
    for stage in system.starts.stages(actor.sheet, setting):
        shown: list[_Part] = []
        for step in stage:
            for page in _pages(step, kinds[step.kind], view):
                key = f"{step.title}: {page.label}"
                if key not in answered:
                    shown.append(_Part(key, step, page))
        while sum(len(part.page.questions) for part in shown) > MOST_QUESTIONS:
            shown.pop()
        if shown:
            title = ", ".join(dict.fromkeys(part.step.title for part in shown))
            return NextForm(Page(title, _questions(shown), partial(_edits, shown)), [part.key for part in shown])
    return None


def _questions(parts: Sequence[_Part]) -> list[Input]:
    """The first question of a step says how much is left to share out."""
    questions: list[Input] = []
    earlier = None
    for _, step, page in parts:
        first, *rest = page.questions
        if step is not earlier and isinstance(step, Ask | Rate) and step.allowance and isinstance(first, Pick):
            first = first._replace(hint=plain(step.allowance.standing))
        questions += [first, *rest]
        earlier = step
    return questions


def _edits(parts: Sequence[_Part], *answers: str) -> list[Edit]:
    left = iter(answers)
    values: list[NewValue] = []
    offers: dict[str, str] = {}
    for part in parts:
        given = [next(left) for _ in part.page.questions]
        if any(given):
            # Offers with one title are one choice, spread over several menus.
            if isinstance(part.step, Offer) and (first := offers.setdefault(part.step.title, given[0])) != given[0]:
                raise Refusal(f"A usual start has one {part.step.title.lower()}. Choose either {first} or {given[0]}.")
            values += part.page.edits(*given)
    return [SetValues(values)] if values else []


def _pages(step: Step, kind: Kind[Any], view: View) -> Iterator[Page[NewValue]]:
    if isinstance(step, Offer):
        yield from _offering(step, kind, view)
        return
    pages = [page for menu in kind.in_editor(view)[:1] for page in menu.make()]
    if isinstance(step, Ask):
        yield from (page._replace(edits=partial(_if_changed, page)) for page in pages)
    elif isinstance(step, Choose):
        yield from _choosing(step, kind.held(view), pages)
    else:
        yield from (_rating(step, page) for page in pages if page.label in step.names)


def _if_changed(page: Page[NewValue], *answers: str) -> Sequence[NewValue]:
    return [] if list(answers) == _starts(page) else page.edits(*answers)


def _starts(page: Page[NewValue]) -> list[str]:
    return [question.start for question in page.questions]


def _offering(step: Offer, kind: Kind[Any], view: View) -> Iterator[Page[NewValue]]:
    values = {label: NewValue(kind, name, value) for label, (name, value) in step.entries.items()}
    if values and not any(value.name in kind.held(view) for value in values.values()):
        pick = Pick.of(step.label or step.title, values, step.start, none=step.none)._replace(required=False)
        yield Page(pick.label, [pick], lambda answer: [values[answer]])


def _choosing(step: Choose, held: Collection[str], pages: Sequence[Page[NewValue]]) -> Iterator[Page[NewValue]]:
    offered = {page.label: page for page in pages if page.offered}
    names = [name for name in dict.fromkeys([*step.first, *offered]) if name in offered and name not in step.without]
    missing = step.wanted - sum(name not in step.without and name not in offered for name in held)
    if missing <= 0 or not names:
        return

    def edits(*answers: str) -> list[NewValue]:
        chosen = [offered[name] for answer in answers for name in answer.splitlines()]
        return [value for page in chosen for value in page.edits(*_starts(page))]

    picks: list[Pick] = []
    for group in _groups(names, takes_several=missing > 1):
        label = f"{step.title}, continued" if picks else f"{step.title}: choose {missing}"
        choices = [Option(name, name, offered[name].hint) for name in group]
        picks.append(Pick(label, choices, most=len(group) if missing > 1 else 1, required=False))
    yield Page(step.title, picks, edits)


def _groups(names: Sequence[str], *, takes_several: bool) -> list[Sequence[str]]:
    """Lists of even length: short enough to be checkboxes if a few such hold the names, and otherwise menus."""
    is_short = takes_several and len(names) <= _MOST_CHECKBOX_GROUPS * MOST_IN_SIGHT
    count = ceil(len(names) / (MOST_IN_SIGHT if is_short else MOST_CHOICES))
    groups = [names[len(names) * number // count : len(names) * (number + 1) // count] for number in range(count)]
    return groups[:MOST_QUESTIONS]


def _rating(step: Rate, page: Page[NewValue]) -> Page[NewValue]:
    """Only the number of an entry is asked for, which is its page's first question."""
    pick = page.questions[0]
    assert isinstance(pick, Pick)
    choices = [each for each in pick.choices if int(each.value) in step.numbers or each.value == pick.start]
    return Page(
        page.label,
        [pick._replace(label=page.label, choices=choices)],
        lambda answer: _if_changed(page, answer, *_starts(page)[1:]),
    )
