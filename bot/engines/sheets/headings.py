"""Which kind of entry a heading announces."""

import re
from dataclasses import replace

import data
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.names import MAX_NAME, fold

PLAIN = "plain"
UNRELATED = "unrelated"
UNKNOWN = "unknown"
_DATA = data.load("headings")
HEADINGS: dict[str, str] = {title: kind for kind, titles in _DATA["titles"].items() for title in titles}
CUSTOMS: dict[str, list[str]] = _DATA["customs"]
OPEN_LISTS = CUSTOMS["open_lists"]
NOTE_TITLE = re.compile(r"note \d{1,2}", re.IGNORECASE)


def heading_kind(title: str, vocabulary: Vocabulary, *, in_full: bool = False) -> str | None:
    """The kind that a heading gives, if it is a known one. Without `in_full`, its first or last word may tell."""
    if len(title) > MAX_NAME or not (key := fold(title.partition("(")[0].strip("#*_=-:[] \t"))):
        return None
    if key in vocabulary.headings:
        return vocabulary.headings[key]
    if NOTE_TITLE.fullmatch(key):
        return "note"
    first, last = (HEADINGS.get(word) for word in (key.partition(" ")[0], key.rpartition(" ")[2]))
    if key in HEADINGS or (in_full and last not in (*CUSTOMS["qualified"], PLAIN)):
        return HEADINGS.get(key)
    if in_full:
        return last if key.endswith("s") else None
    return UNRELATED if first == UNRELATED else last


def under_heading(entry: Entry, vocabulary: Vocabulary) -> Entry:
    """The entry with its heading's kind, unless it has a kind, or is a value that the game knows by name."""
    if entry.kind or entry.heading not in vocabulary.kinds:
        return entry
    is_known = entry.key in vocabulary.names and (entry.heading in OPEN_LISTS or (entry.value and not entry.links))
    return entry if is_known else replace(entry, kind=entry.heading)
