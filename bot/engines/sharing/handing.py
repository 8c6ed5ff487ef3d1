"""Hands gear and counters from one sheet to another. No total changes: what does not fit stays where it was.

The party's loot takes part as a bare `Sheet` that holds only gear.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Generic, Literal, NamedTuple, TypeVar

from bot.engines.core.actor import Actor
from bot.engines.sheets.documents import MAX_AMOUNT, S, Sheet
from bot.engines.sheets.names import find, fold, without_name

Gear = dict[str, int | Literal[""]]
"""How many there are of each thing. One that is not counted has an empty count, and is one of its kind."""
T = TypeVar("T", bound=Sheet)


class Thing(NamedTuple):
    name: str
    amount: int = 1
    is_counted: bool = False
    is_counter: bool = False
    """Whether its holder has it as a counter, and not as gear."""

    @property
    def label(self) -> str:
        """The thing as a sheet lists it: `Torc`, or `coins 30`."""
        return f"{self.name} {self.amount:,}" if self.is_counted else self.name

    @property
    def phrase(self) -> str:
        """The thing as a sentence names it: `Torc`, `30 coins`, or `1 of the coins`."""
        if self.is_counted and self.amount == 1 and self.name.endswith("s"):
            return f"1 of the {self.name}"
        return f"{self.amount:,} {self.name}" if self.is_counted else self.name


class Handed(NamedTuple, Generic[S, T]):
    giver: S
    receiver: T
    thing: Thing
    """What changed hands. Its amount is 0 if there was no room for any."""


def gear_of(gear: Mapping[str, int | Literal[""]]) -> list[Thing]:
    """The things of which there is at least one, in alphabetical order."""
    found = (Thing(name) if count == "" else Thing(name, count, True) for name, count in gear.items())
    return sorted((each for each in found if each.amount), key=lambda each: fold(each.name))


def things(sheet: Sheet) -> list[Thing]:
    """All that a sheet can hand over: its gear, and then its counters that are above 0."""
    counters = [Thing(name, amount, True, True) for name, amount in sorted(sheet.counters.items()) if amount > 0]
    return [*gear_of(sheet.gear), *counters]


def hand_over(giver: S, receiver: Actor[T], thing: Thing) -> Handed[S, T]:
    """Move as much of a thing as the receiver has room for. The giver has to hold that much."""
    sheet, amount = _received(receiver, thing)
    thing = thing._replace(amount=amount)
    return Handed(without(giver, thing), sheet, thing)


def without(sheet: S, thing: Thing) -> S:
    """The sheet with so much less of a thing. Gear that runs out is taken off it, and a counter stays at 0."""
    if not thing.amount:
        return sheet
    if thing.is_counter:
        return sheet.but(counters=sheet.counters | {thing.name: sheet.counters[thing.name] - thing.amount})
    left = _amount(sheet.gear, thing.name) - thing.amount
    return sheet.but(gear=sheet.gear | {thing.name: left} if left else without_name(sheet.gear, thing.name))


def with_things(gear: Gear, added: Iterable[Thing]) -> Gear:
    """Gear with more in it. The result is not checked against any limit."""
    gear = dict(gear)
    for thing in added:
        name = find(thing.name, gear) or thing.name
        is_single = name not in gear and not thing.is_counted
        gear[name] = "" if is_single else _amount(gear, name) + thing.amount
    return gear


def _amount(gear: Gear, name: str) -> int:
    count = gear.get(name, 0)
    return 1 if count == "" else count


def _received(receiver: Actor[T], thing: Thing) -> tuple[T, int]:
    """The receiver's sheet with as much of the thing as fits, and how much that is."""
    sheet = receiver.sheet
    counter = find(thing.name, sheet.counters)
    if counter is None:
        held = _amount(sheet.gear, find(thing.name, sheet.gear) or "")
        amount = min(thing.amount, MAX_AMOUNT - held)
        return sheet.but(gear=with_things(sheet.gear, [thing._replace(amount=amount)])), amount
    held = sheet.counters[counter]
    amount = min(thing.amount, sheet.counter_limits.get(counter, MAX_AMOUNT) - held)
    sheet = sheet.but(counters=sheet.counters | {counter: held + amount})
    if receiver.npc and amount < thing.amount:
        # How much stayed behind would tell players what the NPC's counter holds.
        return sheet.but(gear=with_things(sheet.gear, [thing._replace(amount=thing.amount - amount)])), thing.amount
    return sheet, amount


def as_loot(gear: Gear) -> Actor[Sheet]:
    return Actor("", "the loot", Sheet.checked({"gear": gear}))


def shares(loot: Gear, receivers: int) -> list[Thing]:
    """Each receiver's even share of every thing that there is enough of."""
    counted = (each for each in gear_of(loot) if each.is_counted and each.amount >= receivers)
    return [each._replace(amount=each.amount // receivers) for each in counted]


def hand_over_all(giver: S, receiver: Actor[T], given: Iterable[Thing]) -> tuple[S, T, list[Thing]]:
    """Both sheets after several things have been handed over, and what changed hands."""
    moved = []
    for thing in given:
        giver, sheet, thing = hand_over(giver, receiver, thing)
        receiver = replace(receiver, sheet=sheet)
        if thing.amount:
            moved.append(thing)
    return giver, receiver.sheet, moved


def has_anything(sheet: Sheet) -> bool:
    return bool(gear_of(sheet.gear) or any(sheet.counters.values()))


def hand_down(giver: S, receiver: Actor[T]) -> tuple[S, T, list[Thing]]:
    """As `hand_over_all`, for all that the giver has. A counter that the receiver lacks passes with its maximum."""
    sheet = receiver.sheet
    names = [name for name in giver.counters if not find(name, sheet.counters)]
    counters = [Thing(name, giver.counters[name], True, True) for name in names]

    def parted(values: dict[str, int]) -> tuple[dict[str, int], dict[str, int]]:
        """The values that stay, and those that pass."""
        passing = {name: value for name, value in values.items() if name in names}
        return {name: value for name, value in values.items() if name not in passing}, passing

    kept, passed = parted(giver.counters)
    kept_limits, passed_limits = parted(giver.counter_limits)
    giver = giver.but(counters=kept, counter_limits=kept_limits)
    giver, sheet, moved = hand_over_all(giver, receiver, things(giver))
    sheet = sheet.but(counters=sheet.counters | passed, counter_limits=sheet.counter_limits | passed_limits)
    return giver, sheet, [*moved, *(each for each in counters if each.amount)]
