"""What a campaign stores of its loot and its clocks."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bot.engines.fights.state import FighterKeys
from bot.engines.sharing.hauls import MAX_LOOT
from bot.engines.sheets.documents import Amount, Document, Name

MAX_CLOCKS = 10
"""How many clocks the players see, and as many secret ones again. One post has room for their buttons."""
FEWEST_SEGMENTS = 2
MOST_SEGMENTS = 12

Loot = Annotated[dict[Name, Amount | Literal[""]], Field(max_length=MAX_LOOT)]


class Spoils(Document):
    """What the fallen foes of a fight have, until a GM adds it to the loot."""

    gear: Loot = {}
    """The gear of the copies that went with the fight."""
    fallen: FighterKeys = ()
    """The foes whose sheets were kept, and still hold their gear."""


class Clock(Document):
    name: Name
    size: Annotated[int, Field(ge=FEWEST_SEGMENTS, le=MOST_SEGMENTS)]
    filled: Amount = 0
    secret: bool = False
    shared: bool = False
    """Whether it was made while everyone was a GM."""

    @model_validator(mode="after")
    def _within_size(self) -> Self:
        if self.filled > self.size:
            raise ValueError("a clock has more segments filled than it has")
        return self
