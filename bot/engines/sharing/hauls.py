"""Reads a haul, such as `60 bolgs, Torc, 2d6 cows`, as a sheet's gear is read."""

from dataclasses import replace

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


def read(view: View, text: str) -> list[Entry]:
    """An entry for each thing. `view` shows a sheet whose gear is the loot so far."""
    pieces = [piece.strip() for piece, _ in quoting.separated(text) if quoting.unquote(quoting.without_bullet(piece))]
    if not pieces:
        raise Refusal(f"That names nothing. Write it like {code(EXAMPLE)}.")
    if len(pieces) > MAX_LOOT:
        raise Refusal(f"The loot holds at most {MAX_LOOT} different things, and that names {len(pieces):,}.")
    found = [_entry(view, piece) for piece in pieces]
    if sum("d" in entry.value for entry in found) > MAX_ROLLED_VALUES:
        raise Refusal(f"At most {MAX_ROLLED_VALUES} counts can be dice at a time.")
    return found


def _entry(view: View, typed: str) -> Entry:
    if len(typed) > entries.LONGEST_ENTRY:
        raise Refusal(f"{quoted(typed)} is too long for one thing. Put commas between the things.")
    is_negative = typed[0] in "-−–" and typed[1:2].isdigit()
    piece = typed if is_negative else quoting.without_bullet(typed)
    if entries.split_kind(piece, Vocabulary())[0] != entries.GEAR:
        piece = (
            f"{entries.GEAR} {piece}" if not piece.startswith(("of ", "in ")) else entries.write(entries.GEAR, piece)
        )
    entry = replace(GEAR.interpret(view, entries.read_entry(piece, Vocabulary())), typed=typed)
    if entry.value.startswith("-"):
        raise entry.refusal(f"this takes something away, which {code('/loot remove')} does")
    return entry


def rolled(haul: list[Entry], dice: Dice) -> list[Thing]:
    """The things of a haul, with each count that is dice rolled."""

    def total(count: int, sides: int, bonus: int) -> int:
        return sum(dice(count, sides)) + bonus

    def thing(entry: Entry) -> Thing:
        if not entry.value:
            return Thing(clean_name(entry.name))
        # Dice may come to nothing, as `d6-1` does.
        lowest = 0 if "d" in entry.value else 1
        return Thing(clean_name(entry.name), replace(entry, roll=total).number(lowest, MAX_AMOUNT), True)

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
