"""The shape of a value: which parts of an entry give it, how it is written, and which menus ask for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from bot.engines.core.kinds import V, View
from bot.engines.core.menus import Pick
from bot.engines.sheets.documents import Document
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import Figure

D = TypeVar("D", bound=Document)


class Parts(NamedTuple):
    """What follows the name in `kind Name value (links) flags`."""

    value: int | str = ""
    links: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()


class Form(NamedTuple, Generic[V]):
    questions: Sequence[Pick]
    value: Callable[..., V]
    """Takes the answers, one argument each."""


class Shape(Generic[V]):
    takes_value: ClassVar[bool] = False
    takes_links: ClassVar[bool] = False

    @property
    def flags(self) -> tuple[str, ...]:
        return ()

    @property
    def leaves(self) -> "Sequence[Shape[Any]]":
        """The shapes that it is made of."""
        return [self]

    @property
    def sample(self) -> Parts:
        """The parts of a typical value, for the example in a refusal."""
        return Parts()

    def is_given(self, entry: Entry) -> bool:
        """Whether the entry says anything of this value."""
        return bool(self.takes_value and entry.value) or bool(self.takes_links and entry.links)

    def read(self, view: View, entry: Entry, earlier: V | None, example: str) -> V:
        raise NotImplementedError

    def parts(self, value: V) -> Parts:
        raise NotImplementedError

    def form(self, view: View, name: str, start: V | None) -> Form[V]:
        """The menus open with `start`. `name` is empty for an entry whose name is yet to be typed."""
        raise NotImplementedError

    def amount(self, value: V) -> int | None:
        return None

    def figure(self, value: V) -> Figure | None:
        amount = self.amount(value)
        return None if amount is None else Figure.of_number(amount)


@dataclass(frozen=True)
class Number(Shape[int]):
    low: int
    high: int
    label: str = "Rating"
    usual: int = 1
    """Where the menu of a new entry opens."""
    usually: range = range(0)
    """The numbers that its menu offers, if most of its range is only for monsters and oddities."""

    takes_value = True

    @property
    def sample(self) -> Parts:
        return Parts(self.usual)

    def read(self, view: View, entry: Entry, earlier: int | None, example: str) -> int:
        return entry.number(self.low, self.high, example)

    def parts(self, value: int) -> Parts:
        return Parts(value)

    def form(self, view: View, name: str, start: int | None) -> Form[int]:
        opens_at = self.usual if start is None else start
        return Form([Pick.number(self.label, opens_at, self.low, self.high, usually=self.usually)], int)

    def amount(self, value: int) -> int:
        return value


@dataclass(frozen=True)
class Link(Shape[Any]):
    """One name in brackets, out of those that `options` gives."""

    noun: str
    options: Callable[[View], Collection[str]]
    _: KW_ONLY
    label: str = ""
    offered: Callable[[View], Collection[str]] | None = None
    """The options in the editor, if they are fewer."""
    default: Callable[[View, str], str | None] = lambda view, name: None
    """The link of a new entry that gives none."""
    needless: Callable[[View, str], bool] = lambda view, name: False
    """Whether the entry of that name does without a link, so that the editor asks for none."""
    hint: Callable[[str], str] = lambda link: ""

    takes_links = True

    def read(self, view: View, entry: Entry, earlier: str | None, example: str) -> str:
        if len(entry.links) > 1:
            raise entry.refusal(f"this takes one {self.noun} in brackets", example)
        if entry.links:
            return entry.pick(entry.links[0], self.options(view), self.noun, self.hint(entry.links[0]))
        if link := earlier or self.default(view, entry.name):
            return link
        raise entry.refusal(f"name its {self.noun} in brackets", example)

    def parts(self, value: str | None) -> Parts:
        return Parts(links=(value,) if value else ())

    def form(self, view: View, name: str, start: str | None) -> Form[str | None]:
        if start is None and self.needless(view, name):
            return Form([], lambda: None)
        options = (self.offered or self.options)(view)
        return Form([Pick.of(self.label or self.noun.capitalize(), options, start)], str)


@dataclass(frozen=True)
class Flag(Shape[bool]):
    """Yes or no, by a word at the end of the entry."""

    yes: str
    no: str = ""
    _: KW_ONLY
    label: str = ""
    """The label of the editor's menu. If it is empty, the editor does not ask, and the value is `unsaid`."""
    unsaid: bool | None = None
    """What an entry with neither word means. With None, the value stays as it was."""

    @property
    def flags(self) -> tuple[str, ...]:
        return (self.yes, self.no) if self.no else (self.yes,)

    def is_given(self, entry: Entry) -> bool:
        return self.unsaid is not None or not entry.flags.isdisjoint(self.flags)

    def read(self, view: View, entry: Entry, earlier: bool | None, example: str) -> bool:
        if self.yes in entry.flags and self.no in entry.flags:
            raise entry.refusal(f"this cannot be both {self.yes} and {self.no}")
        if not entry.flags.isdisjoint(self.flags):
            return self.yes in entry.flags
        return bool(earlier) if self.unsaid is None else self.unsaid

    def parts(self, value: bool) -> Parts:
        if value == self.unsaid or not (value or self.no):
            return Parts()
        return Parts(flags=(self.yes if value else self.no,))

    def form(self, view: View, name: str, start: bool | None) -> Form[bool]:
        if not self.label:
            return Form([], lambda: bool(self.unsaid))
        pick = Pick.of(self.label, self.flags, self.yes if start else self.no, none="" if self.no else "No")
        return Form([pick], lambda answer: answer == self.yes)


class Nothing(Shape[bool]):
    """The shape of an entry that is only a name."""

    def read(self, view: View, entry: Entry, earlier: bool | None, example: str) -> bool:
        return True

    def parts(self, value: bool) -> Parts:
        return Parts()

    def form(self, view: View, name: str, start: bool | None) -> Form[bool]:
        return Form([], lambda: True)


class Record(Shape[D]):
    """A document with a shape for each field. What an entry leaves out stays as it was."""

    def __init__(self, document: type[D], **shapes: Shape[Any]) -> None:
        if shapes.keys() != document.model_fields.keys():
            raise TypeError(f"{document.__name__} has the fields {list(document.model_fields)}, not {list(shapes)}.")
        self.document = document
        self.shapes = shapes

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple(flag for shape in self.leaves for flag in shape.flags)

    @property
    def leaves(self) -> Sequence[Shape[Any]]:
        return list(self.shapes.values())

    @property
    def sample(self) -> Parts:
        return _joined([shape.sample for shape in self.leaves])

    def read(self, view: View, entry: Entry, earlier: D | None, example: str) -> D:
        says_nothing = not any(shape.is_given(entry) for shape in self.leaves)
        values = dict(earlier or {})
        for field, shape in self.shapes.items():
            is_missing = field not in values and self.document.model_fields[field].is_required()
            if shape.is_given(entry) or is_missing or (says_nothing and shape.takes_value):
                values[field] = shape.read(view, entry, values.get(field), example)
        return self.document.checked(values)

    def parts(self, value: D) -> Parts:
        return _joined([shape.parts(getattr(value, field)) for field, shape in self.shapes.items()])

    def form(self, view: View, name: str, start: D | None) -> Form[D]:
        forms = {field: shape.form(view, name, getattr(start, field, None)) for field, shape in self.shapes.items()}

        def value(*answers: str) -> D:
            left = iter(answers)
            values = {field: form.value(*[next(left) for _ in form.questions]) for field, form in forms.items()}
            return self.document.checked(values)

        return Form([question for form in forms.values() for question in form.questions], value)

    def amount(self, value: D) -> int | None:
        for field, shape in self.shapes.items():
            if shape.takes_value:
                return shape.amount(getattr(value, field))
        return None


def _joined(parts: Sequence[Parts]) -> Parts:
    return Parts(
        next((each.value for each in parts if each.value != ""), ""),
        tuple(link for each in parts for link in each.links),
        tuple(flag for each in parts for flag in each.flags),
    )
