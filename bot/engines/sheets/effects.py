"""Effects: putting one on a sheet, what they add to a roll, and how they end."""

from collections.abc import Callable

from bot.engines.sheets.documents import MAX_EFFECTS, Effect, S, Sheet
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import signed

Terms = tuple[tuple[int, str], ...]
"""Modifiers to a roll, each with its reason."""


def named(sheet: Sheet, name: str) -> Effect | None:
    return next((effect for effect in sheet.effects if fold(effect.name) == fold(name)), None)


def with_effect(sheet: S, effect: Effect) -> S:
    """The sheet with this effect, which takes the place of any of the same name."""
    earlier = named(sheet, effect.name)
    return sheet.but(
        effects=[effect if each is earlier else each for each in sheet.effects] if earlier else [*sheet.effects, effect]
    )


def refuse_too_many(before: Sheet, after: Sheet) -> None:
    """The limit is on effects added by hand. One that follows from a roll always lands."""
    if len(after.effects) > max(MAX_EFFECTS, len(before.effects)):
        raise Refusal(f"A sheet holds at most {MAX_EFFECTS} effects. End one with {code('/character remove')}.")


def terms(sheet: Sheet, *abilities: str) -> Terms:
    """The modifier and the name of each effect on a roll that uses these abilities."""
    if not sheet.effects:
        return ()
    return tuple(
        (effect.modifier, effect.name)
        for effect in sheet.effects
        if effect.modifier and (not effect.on or not set(map(fold, effect.on)).isdisjoint(map(fold, abilities)))
    )


def total(modifiers: Terms) -> int:
    return sum(amount for amount, _ in modifiers)


def working(modifiers: Terms) -> str:
    """To append to a sum: ` − 5 Dazed + 2 modifier`."""
    return "".join(f"{signed(amount)} {why}" for amount, why in modifiers if amount)


def without(sheet: S, ends: Callable[[Effect], object]) -> S:
    kept = [effect for effect in sheet.effects if not ends(effect)]
    return sheet if len(kept) == len(sheet.effects) else sheet.but(effects=kept)


def end(sheet: S, name: str) -> S:
    return without(sheet, lambda effect: fold(effect.name) == fold(name))


def after_round(sheet: S) -> S:
    """The sheet once a round has ended. It is the same object if none of its effects counts rounds."""
    if not any(effect.rounds for effect in sheet.effects):
        return sheet
    left = (effect for effect in sheet.effects if effect.rounds != 1)
    return sheet.but(effects=[effect.but(rounds=effect.rounds - 1) if effect.rounds else effect for effect in left])


def after_fight(sheet: S) -> S:
    """The sheet without the effects that count rounds or end with a fight. It is the same object if it has none."""
    return without(sheet, lambda effect: effect.rounds or effect.brief)


def ended(before: Sheet, after: Sheet) -> list[str]:
    """A line for each effect that has ended."""
    return [f"{effect.name} wears off" for effect in before.effects if not named(after, effect.name)]
