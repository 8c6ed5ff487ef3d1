"""How a number or a roll is written as an entry, so that it is read back as it is."""

import re

from bot import dice
from bot.engines.games.freeform import posted_numbers
from bot.engines.sheets import entries, headings, quoting, reading
from bot.engines.sheets.entries import Vocabulary
from bot.engines.sheets.names import fold
from bot.refusal import Refusal

VOCABULARY = Vocabulary(
    headings=dict.fromkeys(("numbers", "rolls"), headings.PLAIN),
    takes_any_name=True,
    rewrite_lines=posted_numbers.rewrite_lines,
    rewrite=posted_numbers.rewrite,
    split_formula=posted_numbers.split_formula,
)

_FREE_WORDS = re.compile(r'[#\["“]')
"""What begins a comment, a label or a quoted name, in which any character may stand."""
_CLOSERS = 'note ”)"'
_QUOTED_ROLL = re.compile(rf"roll ({quoting.QUOTED})")


def refuse_unusable_name(name: str) -> None:
    if dice.cannot_be_name(name):
        raise Refusal(f"{name} would be read as dice, so it cannot be a name. Choose another.")


def refuse_several(name: str, formula: str) -> None:
    """Refuse a formula that would be read as several entries."""
    if quoting.pieces_as_typed(f"x {formula}") != [f"x {formula}"] or re.search("[·•|]", formula):
        raise Refusal(f"{name} has to be one roll, with no comma or semicolon outside brackets.")


def written(name: str, value: int | str) -> str:
    """The entry that sets a number or a roll. A name that could be read as a kind or a label is quoted."""
    refuse_several(name, str(value))
    is_label = headings.heading_kind(name, VOCABULARY) or fold(name) in reading.NAME_LABELS
    is_unclear = is_label or entries.split_kind(f"{name} x", VOCABULARY)[0] or not name.isalpha()
    start = f"{quoting.quote(name, always=bool(is_unclear))} = "
    if isinstance(value, int):
        return f"{start}{value}"
    if entries.looks_like_number(value) or (_FREE_WORDS.search(value) and not _reads_back(start, value)):
        return f"{start}roll {quoting.quote(value, always=True)}"
    return f"{start}{value}"


def _reads_back(start: str, formula: str) -> bool:
    """Whether an entry gives exactly this formula, and leaves no quote or bracket open for a later line to close."""
    read = reading.read(f"{start}{formula}\n{_CLOSERS}", VOCABULARY)
    is_whole = len(read.lines) == 2 and [entry.value for entry in read.entries] == [formula, ""]
    return is_whole and not _QUOTED_ROLL.fullmatch(formula)


def formula_in(value: str) -> str:
    in_quotes = _QUOTED_ROLL.fullmatch(value)
    return quoting.unquote(in_quotes[1]) if in_quotes else value
