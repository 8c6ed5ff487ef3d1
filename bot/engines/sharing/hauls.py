"""Reads a haul, such as `60 bolgs, Torc, 2d6 cows`, as a sheet's gear is read."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.dice import Dice
from bot.engines.core.kinds import View
from bot.engines.kinds.possessions import GEAR
from bot.engines.sharing.handing import Gear, Thing
from bot.engines.sheets import entries, quoting
from bot.engines.sheets.documents import MAX_AMOUNT, MAX_ROLLED_VALUES
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.names import clean_name
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import quoted

MAX_LOOT = 100
"""How many different things the party's loot holds."""
MAX_LETTERS = 2000
"""How many characters their names have together, so that they fit one post."""
EXAMPLE = "60 coins, Torc, 3 cows"

_MULTIPLIED = re.compile(r"([0-9]*d[0-9]+) ?[x×*] ?([0-9][0-9,]{0,8})( .+)", re.IGNORECASE)
_JOINED_COUNT = re.compile(r"^([0-9][0-9,]*)(?=[^\W\d]+$)")
_SECOND_COUNT = re.compile(r"\S+ (?:and |& )?[0-9][0-9,]* ?[^\W\d]")


class Find(NamedTuple):
    """One thing of a haul, whose count may still have to be rolled."""

    entry: Entry
    times: int = 1
    """What its dice are multiplied by, as in `2d6×10`."""


def read(view: View, text: str) -> list[Find]:
    """`view` shows a sheet whose gear is the loot so far."""
    pieces = [piece.strip() for piece, _ in quoting.separated(text) if quoting.unquote(quoting.without_bullet(piece))]
    if not pieces:
        raise Refusal(f"That names nothing. Write it like {code(EXAMPLE)}.")
    if len(pieces) > MAX_LOOT:
        raise Refusal(f"The loot holds at most {MAX_LOOT} different things, and that names {len(pieces):,}.")
    found = [_find(view, piece) for piece in pieces]
    if sum("d" in entry.value for entry, _ in found) > MAX_ROLLED_VALUES:
        raise Refusal(f"At most {MAX_ROLLED_VALUES} counts can be dice at a time.")
    return found


def _find(view: View, typed: str) -> Find:
    if len(typed) > entries.LONGEST_ENTRY:
        raise Refusal(f"{quoted(typed)} is too long for one thing. Put commas between the things.")
    is_negative = typed[0] in "-−–" and typed[1:2].isdigit()
    piece = typed if is_negative else quoting.without_bullet(typed)
    piece = _JOINED_COUNT.sub(r"\1 ", piece)
    times = 1
    if multiplied := _MULTIPLIED.fullmatch(piece):
        piece = multiplied[1] + multiplied[3]
        times = int(multiplied[2].replace(",", ""))
    if entries.split_kind(piece, Vocabulary())[0] != entries.GEAR:
        needs_quotes = piece.startswith(("of ", "in "))
        piece = entries.write(entries.GEAR, piece) if needs_quotes else f"{entries.GEAR} {piece}"
    entry = replace(GEAR.interpret(view, entries.read_entry(piece, Vocabulary())), typed=typed)
    if entry.value.startswith("-"):
        raise entry.refusal(f"this takes something away, which {code('/loot remove')} does")
    if entry.value and '"' not in typed and _SECOND_COUNT.match(entry.name):
        one = entries.write("", entry.name, entry.value)
        raise entry.refusal(f"this holds two counts. Put a comma between two things, or write {code(one)} for one")
    return Find(entry, times)


def rolled(haul: list[Find], dice: Dice) -> list[Thing]:
    """The things of a haul, with each count that is dice rolled."""

    def total(count: int, sides: int, bonus: int) -> int:
        return sum(dice(count, sides)) + bonus

    def thing(find: Find) -> Thing:
        entry, times = find
        if not entry.value:
            return Thing(clean_name(entry.name))
        # Dice may come to nothing, as `d6-1` does.
        lowest = 0 if "d" in entry.value else 1
        return Thing(clean_name(entry.name), times * replace(entry, roll=total).number(lowest, MAX_AMOUNT), True)

    return [each for each in map(thing, haul) if each.amount]


def refuse_too_much(loot: Gear) -> None:
    if len(loot) > MAX_LOOT or sum(map(len, loot)) > MAX_LETTERS:
        raise Refusal(
            f"The loot holds at most {MAX_LOOT} different things, whose names have {MAX_LETTERS:,} characters in all. "
            f"Hand some out, or use {code('/loot remove')}."
        )
    for name, count in loot.items():
        if count != "" and count > MAX_AMOUNT:
            raise Refusal(f"The loot holds at most {MAX_AMOUNT:,} of one thing, and {name} would be more.")
