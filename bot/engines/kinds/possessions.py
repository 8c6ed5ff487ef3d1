"""Gear and counters, which every sheet takes."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from bot.engines.core.in_play import FREE
from bot.engines.core.kinds import Party, View
from bot.engines.core.menus import Pick
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Form, Parts, Shape
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets import entries, quoting
from bot.engines.sheets.documents import MAX_AMOUNT, unchecked
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.layout import ALL, Figure, Heading, Item
from bot.engines.sheets.names import clean_name, without_name
from bot.refusal import Refusal
from bot.text.markup import code

_AMOUNTS = [str(number) for number in (*range(1, 17), 20, 24, 25, 30, 40, 50, 100)]
_UNITS = "ft|foot|feet|m|met(?:er|re)s?|yds?|yards?|lbs?|pounds?|kg|inch(?:es)?"
_COUNT_FIRST = re.compile(
    r"(?:(?P<sign>[-+−–]) ?)?(?P<count>[0-9][0-9,]*+(?:d[0-9]+(?:[+-][0-9]+)?)?)"
    rf" ?[x×]? (?!(?:{_UNITS})\b)(?P<name>.+)",
    re.IGNORECASE,
)
_COUNT_LAST = re.compile(r"(?P<name>.+) [x×] ?(?P<count>[0-9][0-9,]*)")

Count = int | Literal[""]
"""An empty one is that of a thing that is not counted."""


class _Counted(Shape[Count]):
    takes_value = True

    def read(self, view: View, entry: Entry, earlier: Count | None, example: str) -> Count:
        if entry.value:
            return entry.number(0, MAX_AMOUNT, example)
        return "" if earlier is None else earlier

    def parts(self, value: Count) -> Parts:
        return Parts(value)

    def form(self, view: View, name: str, start: Count | None) -> Form[Count]:
        if isinstance(start, int):
            return Form([Pick.number("How many", start, 0, MAX_AMOUNT)], int)
        return Form([Pick.of("How many", _AMOUNTS, none="Not counted")], _count_in)

    def amount(self, value: Count) -> int:
        return 1 if value == "" else value

    def figure(self, value: Count) -> Figure | None:
        return None if value == "" else Figure.of_number(value)


def _count_in(answer: str) -> Count:
    return int(answer) if answer else ""


class _Gear(Listed[Count]):
    is_possession = True

    def is_counted(self, view: View, typed: str) -> bool:
        return isinstance(self.value(view, view.spelling(self, typed) or typed), int)

    def interpret(self, view: View, entry: Entry) -> Entry:
        """The count is in `12 cows`, `+3 cows`, `cows 12` or `cows x12`. Any other number is a part of the name."""
        if not entry.kind:
            return entry
        plain = replace(entry, links=(), flags=frozenset())
        if not re.search('["“]', entry.typed):
            if found := _COUNT_FIRST.fullmatch(entry.phrase):
                count = found["count"].replace(",", "").lower()
                if found["sign"] not in (None, "+"):
                    count = f"-{count}"
                return replace(plain, name=found["name"], value=count, signed=bool(found["sign"]))
            if found := _COUNT_LAST.fullmatch(entry.phrase):
                return replace(plain, name=found["name"], value=found["count"].replace(",", ""), signed=False)
        is_remark = (
            entry.links or entry.flags or "/" in entry.value or ("d" in entry.value and entry.phrase.endswith(")"))
        )
        if is_remark:
            return replace(plain, name=entry.phrase, value="", signed=False)
        if entry.signed and not self.is_counted(view, entry.name):
            bonus = entry.value if entry.value.startswith("-") else f"+{entry.value}"
            return replace(plain, name=f"{entry.name} {bonus}", value="", signed=False)
        return entry

    def claims(self, view: View, entry: Entry) -> bool:
        return self.is_counted(view, entry.name) and not entry.heading and not entry.links

    def name_in(self, view: View, entry: Entry) -> str:
        return view.spelling(self, entry.name) or clean_name(entry.name)

    def put(self, view: View, name: str, value: Count) -> Any:
        """Naming a thing again does not drop its count."""
        return view.sheet if value == "" and name in view.sheet.gear else super().put(view, name, value)

    def move(self, view: View, name: str, by: int, entry: Entry) -> Any:
        entry.allow()
        held = self.amount(view, name) or 0
        if not 0 <= held + by <= MAX_AMOUNT:
            raise entry.refusal(f"the sheet has {held:,}, and gear is counted from 0 to {MAX_AMOUNT:,}")
        return self.put(view, name, held + by)

    def printed(self, view: View, name: str) -> Item | None:
        """A count has `×` before it where a paste would take it for something else, as it would `Mail 4`."""
        item = self.item(view, name)
        assert item
        if not item.value:
            return item
        entry = Entry(f"{name} {item.value}", name=name, value="1")
        is_clear = quoting.quote(name) == name and entries.is_gear(entry, view.derived(vocabulary_of))
        return item if is_clear else item._replace(value=f"×{item.value}")


def vocabulary_of(view: View) -> Vocabulary:
    return view.game.vocabulary(view.setting)


class Tally(NamedTuple):
    """A counter's value."""

    amount: int
    most: int | None = None

    def at(self, amount: int) -> "Tally":
        """A counter with a maximum stops there, and at 0."""
        return Tally(amount if self.most is None else clamp(amount, 0, self.most), self.most)


class _Tallied(Shape[Tally]):
    takes_value = True

    def read(self, view: View, entry: Entry, earlier: Tally | None, example: str) -> Tally:
        """The maximum stays unless the entry gives another."""
        if "/" not in entry.value:
            return (earlier or Tally(0)).at(entry.number(-MAX_AMOUNT, MAX_AMOUNT, example))
        left, _, limit = entry.value.partition("/")
        most = replace(entry, value=limit).number(0, MAX_AMOUNT, f"{example}/20")
        return Tally(replace(entry, value=left).number(0, most, f"{example}/20"), most)

    def parts(self, value: Tally) -> Parts:
        return Parts(value.amount if value.most is None else f"{value.amount}/{value.most}")

    def form(self, view: View, name: str, start: Tally | None) -> Form[Tally]:
        if start is None:
            # These are the choices of the maximum too, so that a new counter can start full.
            amount = Pick.of("Amount", ["0", *_AMOUNTS])
        else:
            lowest = 0 if start.amount >= 0 else -MAX_AMOUNT
            amount = Pick.number("Amount", start.amount, lowest, MAX_AMOUNT if start.most is None else start.most)
        most = "" if start is None or start.most is None else str(start.most)
        return Form([amount, Pick.of("Maximum", _AMOUNTS, most, none="None")], _tally_in)

    def amount(self, value: Tally) -> int:
        return value.amount


def _tally_in(amount: str, most: str) -> Tally:
    return Tally(0, int(most) if most else None).at(int(amount))


class _Counters(Listed[Tally]):
    is_possession = True

    def value(self, view: View, name: str) -> Tally | None:
        sheet = view.sheet
        return Tally(sheet.counters[name], sheet.counter_limits.get(name)) if name in sheet.counters else None

    def put(self, view: View, name: str, value: Tally) -> Any:
        limits = view.sheet.counter_limits
        if value.most != limits.get(name):
            limits = without_name(limits, name) if value.most is None else limits | {name: value.most}
        return unchecked(view.sheet, {"counters": view.sheet.counters | {name: value.amount}, "counter_limits": limits})

    def move(self, view: View, name: str, by: int, entry: Entry) -> Any:
        entry.allow()
        held = self.value(view, name) or Tally(0)
        moved = held.at(held.amount + by)
        if abs(moved.amount) > MAX_AMOUNT:
            raise Refusal(f"A counter such as {code(name)} runs from −{MAX_AMOUNT:,} to {MAX_AMOUNT:,}.")
        return self.put(view, name, moved)

    def shown(self, view: View) -> Collection[str]:
        return sorted(self.held(view))

    def item(self, view: View, name: str) -> Item | None:
        value = self.value(view, name)
        if value is None or value.most is None:
            return super().item(view, name)
        return Item.of_resource(name, value.amount, value.most)


GEAR = _Gear(
    entries.GEAR,
    "gear",
    _Counted(),
    section=Heading("Gear", ALL),
    in_play=FREE,
    alphabetical=True,
    new="New gear",
    example="gear 12 cows",
)
COUNTERS = _Counters(
    "counter",
    "counters",
    _Tallied(),
    also_stores=("counter_limits",),
    section=Heading("Counters", ALL),
    in_play=FREE,
    party=Party.NUMBERS,
    example="counter {name} 12",
)
