"""Sheets and forms as plain data, for a reply to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.engines.sheets.documents import MAX_TEXT
from bot.text.markup import bold

ALL = 10_000
"""For `Section.across`: put all items on one line."""
FULL = "▰"
EMPTY = "▱"
BAR_LENGTH = 8


def filled(left: int, most: int, length: int) -> int:
    """How much of a bar is filled. It is full only at the maximum, and empty only when nothing is left."""
    if left <= 0:
        return 0
    if left >= most:
        return length
    return min(length - 1, math.ceil(left * length / most))


def bar(left: int, most: int) -> str:
    return (FULL * filled(left, most, BAR_LENGTH)).ljust(BAR_LENGTH, EMPTY)


class Figure(NamedTuple):
    """An entry as a number or dice, for a roll or a ranking."""

    notation: str
    size: int
    """The number, or the highest total of the dice."""

    @classmethod
    def of_number(cls, number: int) -> "Figure":
        return cls(str(number), number)

    @classmethod
    def of_dice(cls, count: int, sides: int, bonus: int = 0) -> "Figure":
        notation = f"d{sides}" if count == 1 else f"{count}d{sides}"
        return cls(f"{notation}{bonus:+}" if bonus else notation, count * sides + bonus)


@dataclass(eq=False)
class Heading:
    """A section of a game's sheets, or a line of its editor. Kinds share one by the object, whatever its title."""

    title: str
    across: int = 1
    prose: bool = False


class Item(NamedTuple):
    name: str
    value: str = ""
    note: str = ""
    """Shown after the value."""
    detail: str = ""
    """How the value comes about, for `/sheet entry:`."""
    foldable: bool = False
    """Whether it says so little that a sheet may leave it out until asked."""
    gauge: tuple[int, int] | None = None
    """What is left of a resource, and its maximum."""

    @classmethod
    def of_resource(cls, name: str, left: int, most: int, detail: str = "") -> "Item":
        return cls(name, f"{left}/{most}", detail=detail, gauge=(left, most))

    @property
    def line(self) -> str:
        line = f"{self.name} {bold(self.value)}" if self.value else self.name
        return f"{line} {self.note}" if self.note else line

    @property
    def bar(self) -> str:
        return bar(*self.gauge) if self.gauge else ""


class Section(NamedTuple):
    title: str
    items: Sequence[Item]
    across: int = 1
    """How many items share a line, so that a sheet is shorter on a phone."""
    prose: bool = False
    """Its one item is free text."""

    @classmethod
    def of_text(cls, title: str, text: str) -> "Section":
        return cls(title, [Item(text)] if text else [], prose=True)

    @property
    def text(self) -> str:
        """A resource has a line of its own, with its bar, above the other items."""
        bars = [f"{item.line} {item.bar}" for item in self.items if item.bar]
        lines = [item.line for item in self.items if not item.bar]
        across = self.across
        return "\n".join(
            [*bars, *(" · ".join(lines[start : start + across]) for start in range(0, len(lines), across))]
        )


def folded(sections: Sequence[Section]) -> list[Section]:
    """The sections without their foldable items, and without those that hold nothing else."""
    kept = (section._replace(items=[item for item in section.items if not item.foldable]) for section in sections)
    return [section for section in kept if section.items]


class Question(NamedTuple):
    """One of at most five boxes of a form."""

    label: str
    example: str = ""
    kind: str = ""
    """The kind of entry that each answer in this box is. With none, the box takes entries as they are."""
    start: str = ""
    """What the box holds when it opens."""
    required: bool = False
    longest: int = MAX_TEXT
    heading: str = ""
    """For a box of mixed entries, the heading that they are read under."""


class Purchase(NamedTuple):
    """Something that a character may buy now, and can afford."""

    name: str
    """What `AdvancementRules.advance` takes."""
    label: str
    cost: str
    group: str = "Spend"
    asks: str = ""
    """The label of a box to fill in first, if the purchase takes words."""
