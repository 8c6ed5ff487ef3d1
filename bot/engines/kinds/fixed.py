"""Kinds whose names are the game's: a set of values that every sheet has, a single value, a switch, a text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from bot.engines.core.kinds import Kind, Naming, NewValue, Page, Pages, Party, Takes, V, View
from bot.engines.kinds.lists import removal_page
from bot.engines.kinds.shaped import Shaped
from bot.engines.kinds.shapes import Nothing, Number, Shape
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets import entries
from bot.engines.sheets.documents import MAX_TEXT, unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import Item, Question
from bot.engines.sheets.names import clean, with_name, without_name


@dataclass(frozen=True, eq=False)
class _OnOneForm(Shaped[V]):
    """The editor asks for these values side by side, each in a menu that is labelled with its name."""

    _: KW_ONLY
    keyword: bool = False

    has_fixed_names = True

    def in_editor(self, view: View) -> list[Pages]:
        return [pages._replace(together=True) for pages in super().in_editor(view)]

    def pages(self, view: View) -> list[Page[NewValue]]:
        return [self._page(view, name) for name in self.defined(view.setting)]

    def _page(self, view: View, name: str) -> Page[NewValue]:
        value = self.value(view, name)
        form = self.shape_of(view, name).form(view, name, value)
        pick = form.questions[0]._replace(label=name)
        if value is None:
            pick = pick._replace(start="", required=False)
        return Page(name, [pick], lambda answer: [NewValue(self, name, form.value(answer))])


@dataclass(frozen=True, eq=False)
class Fixed(_OnOneForm[V]):
    """Its field is a dictionary, which holds those of `names` that the sheet states."""

    _: KW_ONLY
    names: Sequence[str] = ()
    default: V | None = None

    def defined(self, setting: Any) -> Iterable[str]:
        return self.names

    def held(self, view: View) -> Collection[str]:
        stored = getattr(view.sheet, self.field)
        return [name for name in self.names if name in stored]

    def value(self, view: View, name: str) -> V | None:
        value: V | None = getattr(view.sheet, self.field).get(name, self.default)
        return value

    def name_in(self, view: View, entry: Entry) -> str:
        return view.spelling(self, entry.name) or entry.pick(entry.name, list(self.defined(view.setting)), self.word)

    def put(self, view: View, name: str, value: V) -> Any:
        return unchecked(view.sheet, {self.field: with_name(getattr(view.sheet, self.field), name, value)})

    def remove(self, view: View, name: str) -> Any:
        return unchecked(view.sheet, {self.field: without_name(getattr(view.sheet, self.field), name)})

    def shown(self, view: View) -> Collection[str]:
        return [name for name in self.defined(view.setting) if self.value(view, name) is not None]


class Showing(Enum):
    """When a sheet shows a single value."""

    ALWAYS = auto()
    IF_SET = auto()
    IF_SET_OR_PLAYED = auto()
    """Shown always on a player's sheet, and on an NPC's if it is set."""


@dataclass(frozen=True, eq=False)
class Single(_OnOneForm[V]):
    """One value in a field of its own. Its word is its name, and removing it restores the field's default."""

    _: KW_ONLY
    showing: Showing = Showing.IF_SET
    otherwise: Callable[[View], V | None] = lambda view: None
    """The value while the field is None."""

    def defined(self, setting: Any) -> Iterable[str]:
        return [self.word]

    def known(self, view: View) -> Iterable[str]:
        return [self.word]

    def held(self, view: View) -> Collection[str]:
        return [] if getattr(view.sheet, self.field) == self._default(view) else [self.word]

    def _default(self, view: View) -> Any:
        return type(view.sheet).__pydantic_fields__[self.field].default

    def value(self, view: View, name: str) -> V | None:
        stored: V | None = getattr(view.sheet, self.field)
        return self.otherwise(view) if stored is None else stored

    def put(self, view: View, name: str, value: V) -> Any:
        return unchecked(view.sheet, {self.field: value})

    def remove(self, view: View, name: str) -> Any:
        return unchecked(view.sheet, {self.field: self._default(view)})

    def exported(self, view: View) -> list[str]:
        if self.showing is Showing.ALWAYS and self._default(view) is not None:
            return self.written(view, self.word)
        return super().exported(view)

    def shown(self, view: View) -> Collection[str]:
        is_played = self.showing is Showing.IF_SET_OR_PLAYED and not view.actor.npc
        if self.showing is Showing.ALWAYS or is_played:
            return [] if self.value(view, self.word) is None else [self.word]
        return self.held(view)


@dataclass(frozen=True, eq=False)
class Balance(Single[int]):
    """A single number that is gained and spent. A change stops at the ends of its range."""

    shape: Number
    _: KW_ONLY
    resource: bool = True
    party: Party | None = Party.NUMBERS
    showing: Showing = Showing.IF_SET_OR_PLAYED

    def move(self, view: View, name: str, by: int, entry: Entry) -> Any:
        total = getattr(view.sheet, self.field) + by
        return unchecked(view.sheet, {self.field: clamp(total, self.shape.low, self.shape.high)})


@dataclass(frozen=True, eq=False)
class Switch(Single[bool]):
    """Something that a character has or has not. Its name alone sets it."""

    shape: Shape[bool] = Nothing()  # noqa: RUF009 (it has no state)

    def value(self, view: View, name: str) -> bool | None:
        return True if self.held(view) else None

    def written(self, view: View, name: str) -> list[str]:
        return [name]

    def in_editor(self, view: View) -> list[Pages]:
        return [pages._replace(together=False) for pages in super().in_editor(view)]

    def pages(self, view: View) -> list[Page[NewValue]]:
        if self.held(view):
            return [removal_page(NewValue(self, self.word, None))]
        return [Page(self.word, (), lambda: [NewValue(self, self.word, True)], offered=True)]


@dataclass(frozen=True, eq=False)
class Text(Kind[str]):
    """One free text in a field of its own. Its name is its word."""

    _: KW_ONLY
    takes: Takes = Takes.TEXT
    naming: Naming = Naming.WITH_KIND

    def held(self, view: View) -> Collection[str]:
        return [self.word.capitalize()] if getattr(view.sheet, self.field) else []

    def value(self, view: View, name: str) -> str | None:
        return getattr(view.sheet, self.field) or None

    def name_in(self, view: View, entry: Entry) -> str:
        return self.word.capitalize()

    def interpret(self, view: View, entry: Entry) -> Entry:
        """The text is its value, so that two different ones contradict each other."""
        return Entry(entry.typed, self.word, entry.phrase, self.word, entry.phrase, line=entry.line)

    def read(self, view: View, name: str, entry: Entry) -> str:
        return entry.phrase

    def put(self, view: View, name: str, value: str) -> Any:
        return unchecked(view.sheet, {self.field: value})

    def remove(self, view: View, name: str) -> Any:
        return self.put(view, name, "")

    def written(self, view: View, name: str) -> list[str]:
        return [entries.write(self.word, getattr(view.sheet, self.field))]

    def item(self, view: View, name: str) -> Item | None:
        return Item(getattr(view.sheet, self.field))

    def pages(self, view: View) -> list[Page[NewValue]]:
        name = self.word.capitalize()
        return [text_page(self, name, getattr(view.sheet, self.field), MAX_TEXT)]


def text_page(kind: Kind[str], name: str, now: str, longest: int) -> Page[NewValue]:
    """A box that takes the entry off if it is left empty."""
    return Page(name, [Question(name, start=now, longest=longest)], partial(_rewritten, kind, name, now))


def _rewritten(kind: Kind[str], name: str, now: str, answer: str) -> list[NewValue]:
    text = clean(answer)
    return [] if text == now else [NewValue(kind, name, text or None)]


@dataclass(frozen=True, eq=False)
class Conditions(Kind[bool]):
    """Conditions that follow from the rest of the sheet."""

    word: str = "condition"
    field: str = ""
    _: KW_ONLY
    keyword: bool = False
    editable: bool = False
    naming: Naming = Naming.WITH_KIND
    party: Party | None = Party.CONDITIONS

    def known(self, view: View) -> Iterable[str]:
        return self.shown(view)

    def shown(self, view: View) -> Collection[str]:
        return [view.sheet.helpless] if view.sheet.helpless else []

    def item(self, view: View, name: str) -> Item | None:
        return Item(name)
