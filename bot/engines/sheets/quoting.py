"""Quotes, brackets and separators: which parts of a text belong together."""

import re
import unicodedata
from collections.abc import Iterator

QUOTED = r'"(?:[^"]|"")*+"|“[^“”]*+”'
# A quote opens only at the start of a word, so 5'10" is no quote; nor does the comma of 1,000 separate.
QUOTATION = rf"(?<![^\s:=,;(])(?:{QUOTED})"
INSIDE_BRACKETS = rf"(?:{QUOTATION}|[^()])*+"
_DICE_GROUP = r"\{\d*+[dD]\d[^{}\n;]*+\}"
_PIECE = re.compile(
    rf"((?:{QUOTATION}|\({INSIDE_BRACKETS}\)|{_DICE_GROUP}|(?<=\d),(?=\d{{3}}\b)|[^,;\n])*+)([,;\n]|\Z)"
)
_ENCLOSED = re.compile(rf"{QUOTATION}|\({INSIDE_BRACKETS}\)")
_BULLET = re.compile(r"^(?:[-–—*•·◦▪‣+>☐]+|\[ \]|\d{1,3}[.)](?=\s))\s*")


def separated(text: str) -> Iterator[tuple[str, str]]:
    """The text between commas, semicolons and line ends, each with the separator after it."""
    return ((found[1], found[2]) for found in _PIECE.finditer(text))


def masked(text: str) -> str:
    """The text with each character in quotes or brackets replaced by `"`, and with plain figures."""
    if text.isascii() and '"' not in text and "(" not in text:
        return text
    return plain_figures(_ENCLOSED.sub(lambda found: '"' * len(found[0]), text))


def without_bullet(text: str) -> str:
    text = text.strip()
    return text if text[:1].isalpha() else _BULLET.sub("", text)


def pieces(text: str) -> list[str]:
    """The items of a list that is separated as entries are, without their bullets."""
    return [unquote(item) for item in pieces_as_typed(text)]


def pieces_as_typed(text: str) -> list[str]:
    """The items with their quotes, so that each can be read again as one entry."""
    items = (without_bullet(piece) for piece, _ in separated(text))
    return [item for item in items if unquote(item)]


def quote(text: str, *, always: bool = False) -> str:
    """A name or free text, written so that it is read back whole."""
    is_plain = re.fullmatch(r"[^\W\d_](?:[^\W\d]|['’ -])*", text) and text[-1].isalpha()
    return text if is_plain and not always else '"' + text.replace('"', '""') + '"'


def as_list_item(name: str) -> str:
    """The name, in quotes if a list would take it apart, as it would one that holds a comma."""
    return name if pieces(name) == [name] else quote(name)


def plain_figures(text: str) -> str:
    """The text with full-width and typographic characters made plain, each in its place."""
    if text.isascii():
        return text
    return "".join(map(_plain_character, text))


def _plain_character(letter: str) -> str:
    if letter.isascii() or letter in "·•":
        return letter
    if "！" <= letter <= "～":
        return unicodedata.normalize("NFKC", letter)
    return "-" if letter in "−–—" else "?"


def unquote(text: str) -> str:
    text = text.strip()
    if re.fullmatch(QUOTED, text):
        return (text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]).strip()
    return text
