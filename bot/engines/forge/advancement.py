"""Spending advances in Forge Engine."""

from bot.engines import advances
from bot.engines.forge.rolls import abilities, own_abilities
from bot.engines.forge.sheet import HIGHEST, Hero
from bot.engines.forged import ATTRIBUTES, COSTS, ForgedSetting
from bot.engines.layout import Purchase
from bot.engines.outcomes import Change
from bot.refusal import Refusal

PRICES = (
    f"{advances.price(COSTS['skill'])} raises a skill by one, and {advances.price(COSTS['attribute'])} an attribute, "
    f"up to {HIGHEST}. {advances.HOW_TO_EARN}"
)


def _cost(name: str) -> int:
    return COSTS["attribute" if name in ATTRIBUTES else "skill"]


def purchases(actor: Hero, setting: ForgedSetting) -> list[Purchase]:
    sheet = actor.sheet
    ratings = {name: sheet.rating(name) for name in abilities(sheet, setting) if _cost(name) <= sheet.advances}
    return [
        Purchase(
            name,
            f"{name} {now} → {now + 1}",
            advances.price(_cost(name)),
            "Raise an attribute" if name in ATTRIBUTES else "Raise a skill",
        )
        for name, now in ratings.items()
        if now < HIGHEST
    ]


def advance(actor: Hero, typed: str, setting: ForgedSetting) -> Change:
    sheet = actor.sheet
    name = actor.pick(typed, abilities(sheet, setting), "attribute or skill", own=own_abilities(sheet))
    if (rating := sheet.rating(name) + 1) > HIGHEST:
        raise Refusal(f"{name} is at {HIGHEST}, the highest rating.")
    line = advances.raised(name, rating - 1, rating)
    if name in ATTRIBUTES:
        return advances.spend(actor, _cost(name), line, attributes=sheet.attributes | {name: rating})
    return advances.spend(actor, _cost(name), line, skills=sheet.skills | {name: sheet.skill(name).but(rating=rating)})
