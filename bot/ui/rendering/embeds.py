"""Renders a card as embeds within Discord's limits. Text that does not fit continues on the next page."""

import re
from functools import lru_cache
from typing import Any

import discord

from bot.engines.core.outcomes import Tone
from bot.services.models.replies import Card
from bot.text.markup import in_words, label, markdown
from bot.text.wording import shortened

TITLE = 256
DESCRIPTION = 4096
FIELD_VALUE = 1024
FIELDS = 25
FOOTER = 2048
WHOLE = 6000
_PAGE_NUMBER = len(" · Page 999 of 999")

_SPOILER = "||"
_ESCAPE = re.compile(r"\\.|`[^`]*`")

_COLOURS = {
    Tone.PLAIN: 0xD98E3F,
    Tone.GREAT: 0xF5C518,
    Tone.GOOD: 0x3BA55D,
    Tone.EVEN: 0x8E9297,
    Tone.BAD: 0xD9534F,
    Tone.AWFUL: 0x8B1A1A,
}
_EMOJI = {Tone.GREAT: "🌟 ", Tone.GOOD: "✅ ", Tone.EVEN: "⚖️ ", Tone.BAD: "❌ ", Tone.AWFUL: "💥 "}

Embed = dict[str, Any]


def pages(card: Card) -> list[Embed]:
    frame: Embed = {"color": _COLOURS[card.tone]}
    title = _line(_EMOJI.get(card.tone, "") + card.title)
    heading = shortened(label(card.heading), TITLE)
    footer = shortened(label(card.footer), FOOTER - _PAGE_NUMBER - 600)
    if title:
        frame["title"] = title
    if heading:
        frame["author"] = {"name": heading}
    room = WHOLE - len(title) - len(heading) - len(footer) - _PAGE_NUMBER

    bodies = split(markdown(card.body), min(DESCRIPTION, room))
    embeds: list[Embed] = [frame | {"description": body} for body in bodies] or [dict(frame)]
    left = room - (len(bodies[-1]) if bodies else 0)
    for name, text in card.fields:
        for field in _fields(name, text):
            size = len(field["name"]) + len(field["value"])
            if size > left or len(embeds[-1].get("fields", ())) == FIELDS:
                embeds.append(dict(frame))
                left = room
            embeds[-1].setdefault("fields", []).append(field)
            left -= size

    for number, embed in enumerate(embeds, 1):
        numbered = f"Page {number} of {len(embeds)}" if len(embeds) > 1 else ""
        if footer or numbered:
            embed["footer"] = {"text": " · ".join(filter(None, (footer, numbered)))}
    return embeds


def card_footer(message: discord.Message | None) -> str:
    """The footer of the card that a message shows, without its page number."""
    if message is None or not message.embeds:
        return ""
    return re.sub(r"( · )?Page \d+ of \d+$", "", message.embeds[0].footer.text or "")


@lru_cache(maxsize=512)
def _fields(name: str, text: str) -> list[dict[str, Any]]:
    """Cached, since a sheet is shown far more often than it changes."""
    first = _line(name)
    continued = _line(f"{shortened(name, 100)} (continued)")
    parts = split(markdown(text), FIELD_VALUE)
    return [{"name": continued if index else first, "value": part} for index, part in enumerate(parts)]


def _line(text: str) -> str:
    """A title. Escaping can double a text, so one that comes out too long is shortened before it."""
    line = markdown(in_words(text, keeps_emoji=True))
    return line if len(line) <= TITLE else markdown(shortened(label(text), TITLE // 2))


def split(text: str, limit: int) -> list[str]:
    """Markdown in parts of at most `limit`, broken between lines, items or words where it can be."""
    parts = []
    text = text.strip()
    while len(text) > limit:
        most = limit - len(_SPOILER) if _SPOILER in text else limit
        cut, gap = next(
            ((found, len(mark)) for mark in ("\n", " · ", " ") if (found := text.rfind(mark, limit // 4, most)) > 0),
            (most, 0),
        )
        # An escape stays with the character that it escapes.
        cut -= 0 if gap else (cut - len(text[:cut].rstrip("\\"))) % 2
        # A spoiler that is cut in two stays covered in both parts.
        bars = _ESCAPE.sub("", text[:cut]).count("|")
        cut -= bars % 2
        cover = _SPOILER if bars // 2 % 2 else ""
        parts.append(text[:cut] + cover)
        text = cover + text[cut + gap :].lstrip()
    return [*parts, text] if text else parts
