"""An Essence character."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

import data
from bot.engines.core.actor import Actor
from bot.engines.sheets.documents import MAX_AMOUNT, Amount, Document, Name, Setting, Sheet, Text
from bot.engines.sheets.names import first_repeated, fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import count, listing

RULES: dict[str, Any] = data.load("essence")
ATTRIBUTES: tuple[str, ...] = tuple(RULES["attributes"])
ALIASES: dict[str, str] = {fold(short): name for name, short in RULES["attributes"].items()}
DICE: list[int] = RULES["dice"]
LEAST_ASPECTS = RULES["aspects"]["least"]
MOST_ASPECTS = RULES["aspects"]["most"]
ASPECT_FIELDS = {"strength": "strengths", "flaw": "flaws"}
MAX_SIDES = 1000
MAX_BONUS = 100


class EssenceSetting(Setting):
    combine: Literal["highest", "sum"] = Field(default="highest", description="how several attributes' dice count")


class Die(Document):
    sides: Annotated[int, Field(ge=1, le=MAX_SIDES)]
    bonus: Annotated[int, Field(ge=-MAX_BONUS, le=MAX_BONUS)] = 0

    def __str__(self) -> str:
        return f"d{self.sides}{self.bonus:+}" if self.bonus else f"d{self.sides}"


class EssenceSheet(Sheet):
    attributes: dict[str, Die] = {}
    strengths: tuple[Name, ...] = ()
    flaws: tuple[Name, ...] = ()
    motivation: Text = ""
    essence: Amount = 0

    @model_validator(mode="after")
    def _by_the_rules(self) -> Self:
        if not self.attributes.keys() <= RULES["attributes"].keys():
            raise Refusal(f"The attributes of Essence are {listing(ATTRIBUTES)}.")
        for field, aspects in (("strengths", self.strengths), ("flaws", self.flaws)):
            if len(aspects) > MOST_ASPECTS:
                raise Refusal(
                    f"A character has at most {MOST_ASPECTS} {field}, and {aspects[MOST_ASPECTS]} would be one more.",
                    typed=f"Make room with {code(f'/character remove entry:{aspects[0]}')}.",
                    tapped="Take one off first.",
                )
        if aspect := first_repeated(self.aspects):
            raise Refusal(f"{aspect} is an aspect of this character already. Choose another.")
        return self

    @property
    def aspects(self) -> tuple[str, ...]:
        return self.strengths + self.flaws

    def earnings(self) -> dict[str, int]:
        return {"essence": self.essence}


def with_essence_changed(actor: Actor[EssenceSheet], amount: int) -> EssenceSheet:
    held = actor.sheet.essence
    if not 0 <= held + amount <= MAX_AMOUNT:
        raise Refusal(f"{actor.name} has {count(held, 'essence')}, and can hold 0 to {MAX_AMOUNT:,}.")
    return actor.sheet.but(essence=held + amount)
