"""Reads the few styles that prose may have: italics, bold, strikethrough and spoilers. All else stays text."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from bot.text.markup import BOLD, CHAT_TOKEN, CODE, ITALIC, SPOILER, STRIKE, plain

_INSERT = "\x0e"
_KEPT = "\x0f"
_COVERED = "\x10"
"""These three stand for text that no style may reach, while the styles are read. No input can hold them."""

_LITERAL = re.compile(rf"\\([*_~|\\])|https?://[\w./?=&%+:#-]+|{CHAT_TOKEN.pattern}")
_SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
_STYLES = (
    (STRIKE, re.compile(r"~~([^~]++)~~")),
    (BOLD, re.compile(r"\*\*((?:[^*]|\*(?!\*))+?\*?)\*\*(?!\*)")),
    (ITALIC, re.compile(r"\*(?=\S)([^*\n]++)(?<=\S)\*")),
    (ITALIC, re.compile(r"(?<!\w)_(?=\S)([^_\n]++)(?<=\S)_(?!\w)")),
)
_MARKS = re.compile(f"([{BOLD}{ITALIC}{STRIKE}{SPOILER}{_INSERT}])")
_TAGS = {
    BOLD: ("<b>", "</b>"),
    ITALIC: ("<i>", "</i>"),
    STRIKE: ("<s>", "</s>"),
    CODE: ("<code>", "</code>"),
    SPOILER: ('<span class="spoiler" tabindex="0">', "</span>"),
}


def styled(pieces: Sequence[str], inserts: Sequence[str] = ()) -> str:
    """Prose in our markup, with an insert between each two pieces. A style stops at an insert, and goes on after it."""
    kept = []

    def keep(found: re.Match[str]) -> str:
        kept.append(found[1] or found[0])
        return _KEPT

    # A style lies inside a spoiler or around it, and never across its edge.
    parts = _SPOILER.split(_LITERAL.sub(keep, _INSERT.join(pieces)))
    spoilers = (f"{SPOILER}{_marked(each)}{SPOILER}" for each in parts[1::2])
    text = re.sub(_COVERED, lambda _: next(spoilers), _marked(_COVERED.join(parts[::2])))
    literals = iter(kept)
    return re.sub(_KEPT, lambda _: next(literals), "".join(_nested(text, iter(inserts))))


def _marked(text: str) -> str:
    for mark, pattern in _STYLES:
        text = pattern.sub(rf"{mark}\1{mark}", text)
    return text


def _nested(text: str, inserts: Iterator[str]) -> Iterator[str]:
    """The text with its styles properly nested, and with none that begins or ends on a space, as Discord needs them."""
    wanted: list[str] = []
    shown: list[str] = []
    space = ""
    previous = ""
    for part in filter(None, _MARKS.split(text)):
        if part in _TAGS:
            wanted = [mark for mark in wanted if mark != part] if part in wanted else [*wanted, part]
            continue
        if part.isspace():
            space += part
            continue
        if part == previous == _INSERT:
            space = space or " "
        previous = part
        marks = [] if part == _INSERT else wanted
        while shown != marks[: len(shown)]:
            yield shown.pop()
        yield space + part[: len(part) - len(part.lstrip())]
        yield from marks[len(shown) :]
        shown = list(marks)
        yield next(inserts) if part == _INSERT else part.strip()
        space = part[len(part.rstrip()) :]
    yield from reversed(shown)


def as_html(text: str) -> str:
    """A text in our markup as HTML. Every tag is closed, also where the text has been cut short."""
    parts = []
    opened: list[str] = []
    for part in re.split(f"([{''.join(_TAGS)}])", text):
        if part not in _TAGS:
            parts.append(escape(plain(part)))
        elif part in opened:
            while (mark := opened.pop()) != part:
                parts.append(_TAGS[mark][1])
            parts.append(_TAGS[part][1])
        else:
            opened.append(part)
            parts.append(_TAGS[part][0])
    return "".join([*parts, *(_TAGS[mark][1] for mark in reversed(opened))])
