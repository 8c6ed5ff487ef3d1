"""Advances: handed out at the end of a session, and spent one purchase at a time."""

from typing import Any, ClassVar

from bot.engines.documents import MAX_AMOUNT, Amount, Sheet
from bot.engines.layout import Item, Section
from bot.engines.outcomes import Change
from bot.engines.scene import Actor
from bot.markup import bold, code
from bot.refusal import Refusal
from bot.wording import count

ADVANCES = "Advances"
HOW_TO_EARN = f"The GM hands them out with {code('/session end advances:1')}."


class AdvancingSheet(Sheet):
    EARNED: ClassVar[frozenset[str]] = frozenset({"advances"})

    advances: Amount = 0


def price(amount: int) -> str:
    return count(amount, "advance")


def purse(sheet: AdvancingSheet) -> str:
    return price(sheet.advances) if sheet.advances else ""


def section(actor: Actor[Any]) -> Section:
    held = actor.sheet.advances
    return Section("To spend", [Item(ADVANCES, f"{held:,}", detail=HOW_TO_EARN)] * (held > 0 or not actor.npc))


def earn(sheet: AdvancingSheet, amount: int) -> Change:
    after = sheet.but(advances=min(sheet.advances + amount, MAX_AMOUNT))
    return Change(after, [f"Earns {price(amount)}"], earned=(amount, "advance") if amount else None)


def spend(actor: Actor[Any], cost: int, line: str, **changes: object) -> Change:
    held = actor.sheet.advances
    if held < cost:
        raise Refusal(f"That costs {price(cost)}, and {actor.name} has {held}. {HOW_TO_EARN}")
    spent = f"Spent {price(cost)}: {ADVANCES} {bold(held - cost)}"
    return Change(actor.sheet.but(advances=held - cost, **changes), [line, spent])
