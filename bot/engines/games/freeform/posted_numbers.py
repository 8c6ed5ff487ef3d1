"""How other games' sheets write a number: as a percentage, with a unit, with a modifier, or as hit points."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bot.engines.games.freeform.formulas import split_entry
from bot.engines.sheets.entries import QUALIFIED, Entry
from bot.engines.sheets.names import fold

_HIT_POINTS = ("hp", "hit points", "hitpoints", "hits")
_PERCENT = re.compile(r"(?<=\d) ?%")
_UNIT = re.compile(r"(?<=[ :]\d)(\d*) ?(?:(?:ft|feet|m|met(?:er|re)s|yds?|yards|squares)\b\.?|['’])(?= *$| \()")
_WITH_ASIDE = re.compile(r"[-+−]?\d+(?:/\d+)? ?\([^()]*\)\.?|\d*d\d+(?:[-+]\d+)? \([^()\d]*\)\.?")
_ASIDE_AT_END = re.compile(r"\d\W* ?\([^()]*\)\W*$")
_WORD_AND_NUMBER = re.compile(r"(?P<word>[^\W\d]+) (?P<number>[-+]\d{1,7})")
_MODIFIER = re.compile(r"[-+−–] ?\d+|0")
_JOINED_MINUS = re.compile(r"(?<![^ ])([A-Z][a-z]{2,})([-−–][1-9])(?![^ ])")
_LADDER = re.compile(
    r"^[ *-]*(?:[^\W\d]+ ?\((?P<named>[-+]\d)\)|(?P<bare>[-+]\d):)[ :*–-]*(?P<names>[^\W\d][^\d\n:()=\"]*)$",
    re.MULTILINE,
)
_MOST_WORDS_OF_A_NAME = 3


def rewrite_lines(text: str) -> str:
    """A line with one rating for several names, such as `Good (+3): Lore, Crafts`, as an entry for each name."""

    def entries(found: re.Match[str]) -> str:
        names = [name.strip() for name in re.split("[,;]", found["names"].rstrip(". ")) if name.strip()]
        is_list = all(name[0].isupper() and len(name.split()) <= _MOST_WORDS_OF_A_NAME for name in names)
        rating = int(found["named"] or found["bare"])
        return ", ".join(f"{name} = {rating}" for name in names) if is_list else found[0]

    return _LADDER.sub(entries, text)


def rewrite(piece: str) -> str:
    """`Notice 45%` and `Speed 30 ft.` as plain numbers. A roll's comment and a quoted name stay as they are."""
    if re.search(r'["#=]', piece):
        return piece
    piece = _JOINED_MINUS.sub(r"\1 \2", piece)
    return _UNIT.sub(r"\1", _PERCENT.sub("", piece)).replace("::", ":")


def split_formula(typed: str) -> tuple[str, str] | None:
    """The name and the formula of an entry. `Might 14 (+2)` has none: it is a number with an aside."""
    found = split_entry(typed)
    return None if found and _WITH_ASIDE.fullmatch(found[1]) else found


def interpret(given: Sequence[Entry], held: Iterable[str]) -> list[Entry]:
    """`held` are the names of the sheet's numbers and rolls."""
    names = {*map(fold, held), *(entry.key for entry in given)}
    given = [_with_whole_name(entry, names) for entry in given]
    qualified = (QUALIFIED.fullmatch(entry.name) for entry in given if not entry.kind)
    with_remainder = {fold(found["name"]) for found in qualified if found and found["current"]}
    return [meant for entry in given for meant in _meanings(entry, with_remainder)]


def _with_whole_name(entry: Entry, names: set[str]) -> Entry:
    """`Dodge Dex +2` is a roll where there is a Dex, and `Animal Handling +1` is a number."""
    found = _WORD_AND_NUMBER.fullmatch(entry.value)
    if not found or fold(found["word"]) in names or re.search("[:=]", entry.typed):
        return entry
    value = found["number"].removeprefix("+")
    return replace(entry, name=f"{entry.name} {found['word']}", value=value, signed=True)


def _meanings(entry: Entry, with_remainder: set[str]) -> Iterator[Entry]:
    """`with_remainder` holds the names of which the text also gives the current amount."""
    if entry.kind:
        yield entry
        return
    aside = ""
    if entry.links and entry.value and _ASIDE_AT_END.search(entry.typed):
        aside = ", ".join(entry.links)
        entry = replace(entry, links=())
    elif entry.links:
        # Brackets before the value are a part of the name, as in `Lore (Dragons) 3`.
        entry = replace(entry, name=f"{entry.name} ({', '.join(entry.links)})", links=())
    qualifier = QUALIFIED.fullmatch(entry.name)
    name = qualifier["name"] if qualifier and not qualifier["current"] else entry.name
    is_maximum = fold(name) in with_remainder or (fold(name) in _HIT_POINTS and bool(aside))
    if is_maximum and entry.value.isdigit():
        entry = replace(entry, name=name, value=f"{entry.value}/{entry.value}")
    yield replace(entry, kind="counter") if re.fullmatch(r"\d+/\d+", entry.value) else entry
    if _MODIFIER.fullmatch(aside):
        modifier = int(re.sub("[−–]", "-", aside).replace(" ", ""))
        yield replace(entry, name=f"{entry.name} mod", value=str(modifier), signed=False)
    elif aside:
        yield Entry(entry.typed, "note", entry.typed, line=entry.line, is_aside=True)
