"""What a Freeform campaign has chosen: how its game rolls, and the numbers and rolls that every sheet has."""

from typing import Self

from pydantic import Field, model_validator

from bot.engines.games.freeform.methods import METHODS, Method, MethodName
from bot.engines.games.freeform.sheet import MAX_ROLLS, Formula, Value
from bot.engines.sheets.documents import MAX_DEFINITIONS, Name, Setting
from bot.engines.sheets.names import refuse_duplicate_names
from bot.refusal import Refusal


class FreeformSetting(Setting):
    roll: MethodName = Field(default="none", description="how a number on a sheet is rolled")
    numbers: dict[Name, Value] = {}
    rolls: dict[Name, Formula] = {}

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if len(self.rolls) > MAX_ROLLS or len(self.numbers) + len(self.rolls) > MAX_DEFINITIONS:
            raise Refusal(f"A campaign has at most {MAX_DEFINITIONS} definitions, of which {MAX_ROLLS} are rolls.")
        refuse_duplicate_names(self.numbers, self.rolls)
        return self

    @property
    def method(self) -> Method | None:
        return METHODS.get(self.roll)
