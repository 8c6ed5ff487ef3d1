"""A stored turn order."""

from collections.abc import Iterable
from functools import reduce
from typing import Annotated, Self

from pydantic import Field, FiniteFloat

from bot.engines.core.identifiers import Count, Key
from bot.engines.sheets.documents import Document, Effect, Name, Text
from bot.engines.sheets.names import fold

MAX_TURNS = 50
MAX_EXPIRED = 10
MAX_ROUNDS_BACK = 5
"""How many rounds' ends can be taken back with what they did to effects."""
_MOST_REMEMBERED = 4 * MAX_TURNS
"""How many places can have been in the order during one round, counting those that were removed."""
_Identities = Annotated[tuple[Text, ...], Field(max_length=_MOST_REMEMBERED)]


class TurnEntry(Document):
    name: Name
    order: int | FiniteFloat = 0
    """The highest goes first. Decimals break a tie."""
    character: Key | None = None
    secret: bool | None = None
    """Whether `order` came from an NPC's sheet, and so is not shown."""

    @property
    def identity(self) -> str:
        """The character's id or, for a label, its folded name after a space, which no id holds."""
        return self.character or f" {fold(self.name)}"


class Progress(Document):
    """How far a round has come. It goes by who, and not by place, since places move."""

    turns: _Identities = ()
    """The places whose turn is over, in the order in which they had it."""
    passed: _Identities = ()
    """The places that get no turn in this round: they were fallen when it came, or joined after it."""
    spared: Annotated[dict[Key, tuple[Name, ...]], Field(max_length=_MOST_REMEMBERED)] = {}
    """Each character's effects that began after their turn, for which this round does not count."""

    @property
    def done(self) -> set[str]:
        return {*self.turns, *self.passed}

    def after_turn_of(self, place: TurnEntry | None) -> Self:
        return self.but(turns=(*self.turns, place.identity)[-_MOST_REMEMBERED:]) if place else self

    def passing(self, places: Iterable[TurnEntry]) -> Self:
        new = [place.identity for place in places if place.identity not in self.done]
        return self.but(passed=(*self.passed, *new)[-_MOST_REMEMBERED:])


class EndedRound(Document):
    """What `/turn back` needs to return to a round."""

    round: Count
    progress: Progress
    counted: Annotated[dict[Key, tuple[Effect, ...]], Field(max_length=MAX_TURNS)] = {}
    """Each character's effects that lost a round, as they were before."""


class TurnOrder(Document):
    places: Annotated[tuple[TurnEntry, ...], Field(max_length=MAX_TURNS)] = ()
    round: Count = 0
    position: int = -1
    """Whose turn it is. Below 0, nobody's."""
    vacant: bool = False
    """Whether the one whose turn it is has left, so that `position` is the place before."""
    step: Key = "start"
    """New with each turn, so that a "Next" button acts once."""
    counted: Count = 0
    """The last round that effects stand counted down for, so that going back never counts one twice."""
    expired: Annotated[tuple[Text, ...], Field(max_length=MAX_EXPIRED)] = ()
    """A line for each effect that wore off as this turn began."""
    this_round: Progress | None = None
    """None in an order of release 2.0.0 or earlier. Read it as `progress`."""
    self_placed: _Identities = ()
    """The places that their players have added while a secret number stood in the order."""
    ended: Annotated[tuple[EndedRound, ...], Field(max_length=MAX_ROUNDS_BACK)] = ()

    @property
    def progress(self) -> Progress:
        if self.this_round:
            return self.this_round
        over = self.position + 1 if self.vacant else self.position
        return Progress(turns=tuple(place.identity for place in self.places[: max(0, over)]))

    def with_progress(self, progress: Progress) -> Self:
        return self.but(this_round=progress)

    @property
    def current(self) -> TurnEntry | None:
        return self.places[self.position] if 0 <= self.position < len(self.places) and not self.vacant else None

    def without(self, index: int) -> Self:
        """One who leaves during their turn has had it."""
        leaves_own_turn = self.places[index] is self.current
        return self.but(
            places=self.places[:index] + self.places[index + 1 :],
            position=self.position - 1 if index <= self.position else self.position,
            vacant=self.vacant or leaves_own_turn,
            this_round=self.progress.after_turn_of(self.current if leaves_own_turn else None),
        )

    def without_characters(self, character_ids: set[str]) -> Self:
        leaving = [index for index, place in enumerate(self.places) if place.character in character_ids]
        if not leaving:
            return self
        ended = [
            each.but(counted={key: lost for key, lost in each.counted.items() if key not in character_ids})
            for each in self.ended
        ]
        return reduce(type(self).without, reversed(leaving), self.but(expired=(), ended=ended))
