"""Hands gear and counters from one sheet to another. No total changes: what does not fit stays where it was.

The party's loot takes part as a bare `Sheet` that holds only gear.
"""

from collections.abc import Iterable, Mapping
from typing import Generic, Literal, NamedTuple, TypeVar

from bot.engines.core.actor import Actor
from bot.engines.sheets.documents import MAX_AMOUNT, S, Sheet
from bot.engines.sheets.names import fold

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
    giver, sheet, moved = hand_over_all(giver, receiver, [thing])
    return Handed(giver, sheet, moved[0] if moved else thing._replace(amount=0))


def without(sheet: S, taken: Iterable[Thing]) -> S:
    """The sheet with so much less of each thing. Gear that runs out is taken off it, and a counter stays at 0."""
    gear = dict(sheet.gear)
    counters = dict(sheet.counters)
    for thing in taken:
        if thing.is_counter:
            counters[thing.name] -= thing.amount
        elif left := _amount(gear, thing.name) - thing.amount:
            gear[thing.name] = left
        else:
            gear.pop(thing.name, None)
    return sheet.but(gear=gear, counters=counters)


def with_things(gear: Gear, added: Iterable[Thing]) -> Gear:
    """Gear with more in it. The result is not checked against any limit."""
    pack = _Pack(gear)
    for thing in added:
        pack.add(thing)
    return pack.gear


class _Pack:
    """A copy of some gear, to which things are added by name however they are spelled."""

    def __init__(self, gear: Gear) -> None:
        self.gear = dict(gear)
        self._names = {fold(name): name for name in gear}

    def room_for(self, thing: Thing) -> int:
        return MAX_AMOUNT - _amount(self.gear, self._names.get(fold(thing.name), ""))

    def add(self, thing: Thing) -> None:
        name = self._names.setdefault(fold(thing.name), thing.name)
        is_single = name not in self.gear and not thing.is_counted
        self.gear[name] = "" if is_single else _amount(self.gear, name) + thing.amount


def _amount(gear: Gear, name: str) -> int:
    count = gear.get(name, 0)
    return 1 if count == "" else count


def _received(receiver: Actor[T], given: Iterable[Thing]) -> tuple[T, list[Thing]]:
    """The receiver's sheet with as much of each thing as fits, and what it took. The sheet is validated only once."""
    sheet = receiver.sheet
    pack = _Pack(sheet.gear)
    counters = dict(sheet.counters)
    counter_names = {fold(name): name for name in counters}
    taken = []
    for thing in given:
        if counter := counter_names.get(fold(thing.name)):
            amount = min(thing.amount, sheet.counter_limits.get(counter, MAX_AMOUNT) - counters[counter])
            counters[counter] += amount
            if receiver.npc and amount < thing.amount:
                # How much stayed behind would tell players what the NPC's counter holds.
                pack.add(thing._replace(amount=thing.amount - amount))
                amount = thing.amount
        else:
            amount = min(thing.amount, pack.room_for(thing))
            pack.add(thing._replace(amount=amount))
        if amount:
            taken.append(thing._replace(amount=amount))
    return sheet.but(gear=pack.gear, counters=counters), taken


def as_loot(gear: Gear) -> Actor[Sheet]:
    return Actor("", "the loot", Sheet.checked({"gear": gear}))


def shares(loot: Gear, receivers: int) -> list[Thing]:
    """Each receiver's even share of every thing that there is enough of."""
    counted = (each for each in gear_of(loot) if each.is_counted and each.amount >= receivers)
    return [each._replace(amount=each.amount // receivers) for each in counted]


def hand_over_all(giver: S, receiver: Actor[T], given: Iterable[Thing]) -> tuple[S, T, list[Thing]]:
    """Both sheets after several things have been handed over, and what changed hands."""
    sheet, moved = _received(receiver, given)
    return without(giver, moved), sheet, moved


def has_anything(sheet: Sheet) -> bool:
    return bool(gear_of(sheet.gear) or any(sheet.counters.values()))


def hand_down(giver: S, receiver: Actor[T]) -> tuple[S, T, list[Thing]]:
    """As `hand_over_all`, for all that the giver has. A counter that the receiver lacks passes with its maximum."""
    sheet = receiver.sheet
    held = set(map(fold, sheet.counters))
    names = dict.fromkeys(name for name in giver.counters if fold(name) not in held)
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
