"""Advances: handed out at the end of a session, and spent one purchase at a time."""

from typing import TypeVar

from bot.engines.core.actor import Actor, Change
from bot.engines.core.chronicle import purchase
from bot.engines.core.in_play import EARNED
from bot.engines.core.scene import AdvancementRules, Scene
from bot.engines.kinds.fixed import Balance, Showing
from bot.engines.kinds.shapes import Number
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets.documents import MAX_AMOUNT, Amount, R, Sheet
from bot.engines.sheets.layout import Heading
from bot.refusal import Refusal
from bot.text.markup import bold
from bot.text.wording import count

ADVANCES = "Advances"
HOW_TO_EARN = "The GM hands them out when a session ends."


class AdvancingSheet(Sheet):
    advances: Amount = 0

    def earnings(self) -> dict[str, int]:
        return {"advance": self.advances}


A = TypeVar("A", bound=AdvancingSheet)


def price(amount: int) -> str:
    return count(amount, "advance")


class AdvanceRules(AdvancementRules[A, R]):
    """The base of a game whose characters buy everything with advances."""

    gives_advances = True
    price_list: str

    def prices(self, scene: Scene[R]) -> str:
        return self.price_list

    def balance(self, sheet: A) -> str:
        return price(sheet.advances) if sheet.advances else ""

    def end_session(self, actor: Actor[A], earned: int, setting: R) -> Change | None:
        return earn(actor.sheet, earned) if earned else None


def kind(showing: Showing = Showing.IF_SET_OR_PLAYED) -> Balance:
    return Balance(
        ADVANCES,
        "advances",
        Number(0, MAX_AMOUNT, usual=2),
        section=Heading("To spend"),
        editable=False,
        in_play=EARNED,
        showing=showing,
        detail=HOW_TO_EARN,
    )


def earn(sheet: AdvancingSheet, amount: int) -> Change:
    after = sheet.but(advances=clamp(sheet.advances + amount, 0, MAX_AMOUNT))
    return Change(after, [f"Earns {price(amount)}"], earned={"advance": amount})


def raised(name: str, before: object, after: object) -> str:
    return f"{name} {bold(after)} (was {before})"


def spend(actor: Actor[AdvancingSheet], cost: int, line: str, **changes: object) -> Change:
    held = actor.sheet.advances
    if held < cost:
        raise Refusal(f"That costs {price(cost)}, and {actor.name} has {held}. {HOW_TO_EARN}")
    spent = f"Spent {price(cost)}: {ADVANCES} {bold(held - cost)}"
    return Change(
        actor.sheet.but(advances=held - cost, **changes), [line, spent], chronicle=[purchase(line)], lasting=[line]
    )
