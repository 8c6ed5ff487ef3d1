"""Styled text that cannot be confused with what a user typed.

Styles are marked with control characters, which are refused in all input. Everything else is escaped
on its way out, so a name goes into a message as it is and nobody has to remember to escape it.
"""

import re
from collections.abc import Mapping

BOLD = "\x01"
ITALIC = "\x02"
STRIKE = "\x03"
CODE = "\x04"
TOKEN = "\x05"
VEIL = "\x06"
UNVEIL = "\x07"
SPOILER = "\x08"
MARKS = BOLD + ITALIC + STRIKE + CODE + TOKEN + VEIL + UNVEIL + SPOILER
CHAT_TOKEN = re.compile(r"(<a?:[A-Za-z0-9_]{2,32}:[0-9]{15,20}>|<(?:@[!&]?|#)[0-9]{15,20}>)")
"""A server's emoji or a mention, as Discord puts it in what a user types. A reply's allowed mentions keep it silent."""

_VEILED = re.compile(f"{VEIL}[^{UNVEIL}]*{UNVEIL}?")
_SPOILED = re.compile(f"{SPOILER}[^{SPOILER}]*{SPOILER}?")
_COVERED = "(spoiler)"
_UNKNOWN = {"@": "@member", "&": "@role", "#": "#channel"}
_MARK = re.compile(f"{TOKEN}[^{TOKEN}]*{TOKEN}|[{MARKS}]")
_LITERAL = re.compile(rf"({CODE}[^{CODE}]*{CODE}|{TOKEN}(?:[@#]\d+|/[a-z -]+:\d+|t:\d+:[a-zA-Z]|m\d+/\d+/\d+){TOKEN})")
_SPECIAL = re.compile(r"[\\*_~`|<>\[\]#]")
_ESCAPED_LINK = re.compile(r"https?://(?:[\w./?=&%+:-]|\\[_~#])+")
_LIST_ITEM = re.compile(r"^(\s*\d*)((?<!\d)-|(?<=\d)\.)(?=\s)", re.MULTILINE)


def bold(text: object) -> str:
    return f"{BOLD}{text}{BOLD}"


def italic(text: object) -> str:
    return f"{ITALIC}{text}{ITALIC}"


def strike(text: object) -> str:
    return f"{STRIKE}{text}{STRIKE}"


def code(text: object) -> str:
    """Something to type. It holds no other style."""
    return f"{CODE}{text}{CODE}"


def user(user_id: int) -> str:
    """A member's name. It pings only where a reply asks for that."""
    return f"{TOKEN}@{user_id}{TOKEN}"


def channel(channel_id: int) -> str:
    return f"{TOKEN}#{channel_id}{TOKEN}"


def command(name: str, command_id: int) -> str:
    """A mention of a slash command, which a tap puts in the message box."""
    return f"{TOKEN}/{name}:{command_id}{TOKEN}"


def moment(seconds: int) -> str:
    """A time, as each reader's own "3 hours ago"."""
    return f"{TOKEN}t:{seconds}:R{TOKEN}"


def post_link(guild_id: int, channel_id: int, message_id: int) -> str:
    return f"{TOKEN}m{guild_id}/{channel_id}/{message_id}{TOKEN}"


def veiled(text: object) -> str:
    """What only a GM may read. Every rendering drops it, unless `unveil` came first. Veils do not nest."""
    return f"{VEIL}{text}{UNVEIL}"


def unveil(text: str) -> str:
    return text.replace(VEIL, "").replace(UNVEIL, "")


def drop_veiled(text: str) -> str:
    """The text less what is veiled, and less any line that held nothing else."""
    if VEIL not in text:
        return text
    lines = _VEILED.sub(VEIL, text).split("\n")
    return "\n".join(line.replace(VEIL, "") for line in lines if not line or line.strip(VEIL))


def plain(text: str) -> str:
    """The text with no styles, for a terminal, a file, or a part of a message that takes none.

    A spoiler cannot be covered there, so it is left out.
    """
    return text if text.isprintable() else _MARK.sub("", _SPOILED.sub(_COVERED, drop_veiled(text)))


def in_words(text: str, members: Mapping[int, str] | None = None, *, keeps_emoji: bool = False) -> str:
    """The text for a place that would show a mention, or a server's emoji, as its long number."""
    if "<" not in text:
        return text

    def worded(found: re.Match[str]) -> str:
        token = found[0]
        if ":" in token:
            return token if keeps_emoji else f":{token.split(':')[1]}:"
        if "&" not in token and "#" not in token and (name := (members or {}).get(int(token.strip("<@!>")))):
            return f"@{name}"
        return _UNKNOWN["&" if "&" in token else token[1]]

    return CHAT_TOKEN.sub(worded, text)


def label(text: str) -> str:
    """The text for a button, a menu, a footer or another part of a message that takes no markdown."""
    return in_words(plain(text))


def markdown(text: str) -> str:
    """The text as Discord's markdown."""
    if text.isalnum():
        return text
    text = drop_veiled(text)
    if CODE not in text and TOKEN not in text:
        return _prose(text)
    parts = _LITERAL.split(text)
    return "".join(_literal(part) if index % 2 else _prose(part) for index, part in enumerate(parts))


def _literal(part: str) -> str:
    if part.startswith(f"{TOKEN}m"):
        return f"[Go to the post](https://discord.com/channels/{part[2:-1]})"
    if part[0] == TOKEN:
        return f"<{part[1:-1]}>"
    # Nothing escapes a backtick inside code, so it becomes its look-alike.
    return "`" + label(part[1:-1]).replace("`", "ˋ").replace("\n", " ") + "`"


def _prose(text: str) -> str:
    if "<" not in text:
        return _escaped(text)
    return "".join(part if index % 2 else _escaped(part) for index, part in enumerate(CHAT_TOKEN.split(text)))


def _escaped(text: str) -> str:
    text, escapes = _SPECIAL.subn(lambda found: "\\" + found[0], text)
    if escapes and "://" in text:
        # Discord reads no markdown in a link, and would take a backslash for a part of its address.
        text = _ESCAPED_LINK.sub(lambda found: found[0].replace("\\", ""), text)
    if "- " in text or ". " in text:
        text = _LIST_ITEM.sub(lambda found: f"{found[1]}\\{found[2]}", text)
    text = text.replace("@", "@\u200b").replace(BOLD, "**").replace(ITALIC, "*").replace(STRIKE, "~~")
    return text.replace(SPOILER, "||").replace(CODE, "").replace(TOKEN, "")
