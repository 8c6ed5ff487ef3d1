"""All the kinds of entry of one game, and what follows from them for a whole sheet."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.engines.core.in_play import FREE, EarnedOnceMade
from bot.engines.core.kinds import Kind, Takes
from bot.engines.sheets.documents import S, Sheet
from bot.engines.sheets.entries import COMMON_KINDS, Vocabulary
from bot.engines.sheets.headings import HEADINGS
from bot.engines.sheets.layout import Heading
from bot.engines.sheets.names import first_repeated, fold

_ROLLED = "rolled"
"""The record of an NPC's dice belongs to no kind, and anyone who sets a value changes it."""


class Kinds:
    """Entries are read, exported and edited in the order of their kinds, so a kind comes after those that it names."""

    def __init__(self, sheet_type: type[Sheet], kinds: Sequence[Kind[Any]], layout: Sequence[Heading]) -> None:
        _check(sheet_type, kinds)
        self._all = tuple(kinds)
        self._by_word = {word: kind for kind in kinds for word in (kind.word, *kind.other_words)}
        self.by_precedence = sorted(kinds, key=lambda kind: not kind.has_fixed_names)
        """Where several kinds know a name, it means the first of these."""
        self.by_section = {heading: [kind for kind in kinds if kind.section is heading] for heading in layout}
        self.earned_fields = frozenset(kind.field for kind in kinds if isinstance(kind.in_play, EarnedOnceMade))
        self._free_fields = {_ROLLED, *(field for kind in kinds if kind.in_play is FREE for field in kind.fields)}
        self._words = _words(kinds, self.by_section)

    def __iter__(self) -> Iterator[Kind[Any]]:
        return iter(self._all)

    def __getitem__(self, word: str) -> Kind[Any]:
        return self._by_word[word]

    def vocabulary(self, setting: Any) -> Vocabulary:
        names: set[str] = set()
        valueless: set[str] = set()
        for kind in self:
            keys = list(map(fold, kind.defined(setting)))
            names.update(keys)
            if keys and kind.is_whole_without_value:
                valueless.update(keys)
        return self._words.with_words(Vocabulary(names=names, valueless=valueless))

    def affected(self, before: Sheet, after: Sheet) -> set[Kind[Any]]:
        """The kinds whose entries may differ between two sheets."""
        fields = changed_fields(before, after)
        return {kind for kind in self if not fields.isdisjoint((*kind.fields, *kind.follows))}

    def guarded(self, sheet: Sheet) -> dict[str, Any]:
        """The fields that a player may need approval to change in play."""
        fields = {field: value for field, value in sheet.__dict__.items() if field not in self._free_fields}
        return fields | {"counter_limits": sheet.rollable_counters} if sheet.rollable_counters else fields

    def changed_freely(self, before: Sheet, after: Sheet) -> bool:
        """Whether two sheets differ only in what the owner may change in play."""
        if any(most > before.rollable_counters.get(name, -1) for name, most in after.rollable_counters.items()):
            return False
        return all(
            any(kind.field == field and kind.in_play.is_free(field, before, after) for kind in self)
            for field in changed_fields(before, after) - self._free_fields
        )

    def is_earned(self, before: Sheet, after: Sheet) -> bool:
        return any(kind.in_play.is_earned(kind.field, before, after) for kind in self)

    def split_earnings(self, sheet: S) -> tuple[S, dict[str, Any]]:
        """A new sheet without its earnings, and those earnings, which a GM has to grant."""
        earnings: dict[str, Any] = {}
        for kind in self:
            sheet, withheld = kind.in_play.withheld(kind.field, sheet)
            earnings |= withheld
        return sheet, earnings


def changed_fields(before: Sheet, after: Sheet) -> set[str]:
    new = after.__dict__
    return {field for field, old in before.__dict__.items() if old != new[field]}


def _check(sheet_type: type[Sheet], kinds: Sequence[Kind[Any]]) -> None:
    """A mistake in a declaration stops the import of its game."""
    fields = set(sheet_type.model_fields)
    for kind in kinds:
        if unknown := {*kind.fields, *kind.follows} - fields:
            raise TypeError(f"The kind {kind.word!r} names {min(unknown)!r}, which {sheet_type.__name__} lacks.")
    stored = {field for kind in kinds for field in kind.fields}
    if undeclared := fields - stored - sheet_type.BOOKKEEPING - {_ROLLED}:
        raise TypeError(f"No kind stores the field {min(undeclared)!r} of {sheet_type.__name__}.")
    if word := first_repeated(word for kind in kinds for word in (kind.word, *kind.other_words)):
        raise TypeError(f"Two kinds of {sheet_type.__name__} are called {word!r}.")


def _words(kinds: Sequence[Kind[Any]], by_section: dict[Heading, list[Kind[Any]]]) -> Vocabulary:
    """The part of a game's vocabulary that no campaign changes."""
    typed = [kind for kind in kinds if kind.keyword]
    headings = {}
    for heading, below in by_section.items():
        # So that a printed sheet can be pasted back, a section of one kind is a heading that gives that kind.
        title = fold(heading.title)
        if len(below) == 1 and below[0].keyword and title not in HEADINGS and title != below[0].word:
            headings[title] = below[0].word
    words = {word for kind in typed if kind.takes is not Takes.TEXT for word in (kind.word, *kind.other_words)}
    return Vocabulary(
        kinds=words - COMMON_KINDS,
        flags={flag for kind in kinds for flag in kind.flags},
        texts={kind.word for kind in typed if kind.takes is Takes.TEXT},
        phrases={kind.word for kind in typed if kind.takes is Takes.PHRASE},
        repeatable={kind.word for kind in kinds if kind.repeatable},
        headings=headings,
    )
