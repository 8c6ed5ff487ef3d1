"""A sheet of named numbers and named rolls."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from bot import dice
from bot.engines.editing.advances import ADVANCES, AdvancingSheet
from bot.engines.sheets.documents import MAX_AMOUNT, Name, Sheet
from bot.engines.sheets.names import fold, refuse_duplicate_names
from bot.refusal import Refusal

MAX_ROLLS = 100
_HEALTH = ("hp", "hit points", "health")

Value = Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Formula = Annotated[
    str, StringConstraints(min_length=1, max_length=dice.MAX_CHARACTERS, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")
]


class FreeformSheet(AdvancingSheet):
    numbers: dict[Name, Value] = {}
    rolls: dict[Name, Formula] = {}

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if len(self.rolls) > MAX_ROLLS:
            raise Refusal(f"A sheet holds at most {MAX_ROLLS} rolls. Remove some first.")
        refuse_duplicate_names([ADVANCES], self.numbers, self.rolls)
        return self

    @property
    def rollable_counters(self) -> Mapping[str, int]:
        return self.counter_limits

    @property
    def health(self) -> dict[str, int]:
        """The counters whose loss is harm."""
        return {name: left for name, left in self.counters.items() if fold(name) in _HEALTH}

    def harm_since(self, before: Sheet) -> int:
        return sum(max(0, before.counters.get(name, left) - left) for name, left in self.health.items())
