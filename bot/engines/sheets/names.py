"""Names as people type them: in any case, with any apostrophe, or by their first letters."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, count
from typing import TypeVar

from bot.dice import holds_dice
from bot.refusal import Refusal
from bot.text.wording import listing, quoted

MAX_NAME = 64
V = TypeVar("V")

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# Phones paste these around text. They show nothing, and some would turn the rest of a reply backwards.
_INVISIBLE = re.compile("[\u200b\u202a-\u202e\u2066-\u2069\ufeff]")
# Unicode's default-ignorable code points, and the empty Braille cell. Some join emoji or shape a script.
_SHOWS_NOTHING = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_BLANK_CELLS = re.compile("[\u2800\u3164\uffa0]")
_LOOK_ALIKES = str.maketrans("’‘ʼ`“”−–—", "''''\"\"---")
_BRACKETS = str.maketrans("()[]:", "     ")
_SPELLINGS = {"armor": "armour", "defense": "defence", "specialisation": "specialization"}


def clean(text: str) -> str:
    """Strip invisible characters from a user's text, and refuse control characters."""
    if text.isprintable():
        return text.strip()
    if found := _UNPRINTABLE.search(text):
        raise Refusal(f"That holds a control character (U+{ord(found[0]):04X}). Type it again as plain text.")
    return _INVISIBLE.sub("", "\n".join(text.splitlines())).strip()


def clean_name(text: str, kind: str = "name") -> str:
    name = " ".join(visible(clean(text)).split())
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in appearance(name)):
        raise Refusal(f"The {kind} is empty, or shows nothing. Give it a letter or more.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A {kind} holds at most {MAX_NAME} characters, and {quoted(name)} has {len(name)}.")
    return name


@lru_cache(maxsize=16_384)
def fold(name: str) -> str:
    """The key on which names are compared, and are unique."""
    words = unicodedata.normalize("NFKC", name).casefold().translate(_LOOK_ALIKES).split()
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def visible(text: str) -> str:
    """The text without its invisible characters, unless it is in a script or holds emoji that may need them."""
    if text.isascii():
        return text
    text = _BLANK_CELLS.sub(" ", text)
    bare = _SHOWS_NOTHING.sub("", text)
    return bare if max(bare, default="") < "\u0590" else text


def appearance(name: str) -> str:
    """The folded name without invisible characters. It must be unique among names."""
    return fold(name if name.isascii() else _SHOWS_NOTHING.sub("", _BLANK_CELLS.sub(" ", name)))


def look_alike(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that a reader could not tell from `name`."""
    key = appearance(name)
    return next((each for each in names if appearance(each) == key), None)


def numbered(name: str, taken: Iterable[str], first: int = 1) -> Iterator[str]:
    """`Guard 1`, `Guard 2` and so on, without those that look like a name in `taken`. A long name is cut to fit."""
    keys = set(map(appearance, taken))
    names = (f"{name[: MAX_NAME - 1 - len(str(number))].rstrip()} {number}" for number in count(first))
    return (each for each in names if appearance(each) not in keys)


def misspelled(typed: str, names: Iterable[str]) -> list[str]:
    """The names that are one edit away from `typed`, or two if it is long."""
    from rapidfuzz.distance import OSA

    most_edits = 2 if len(typed) > 8 else 1
    return [name for name in names if OSA.distance(fold(typed), fold(name)) <= most_edits]


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that `typed` spells in full."""
    if isinstance(names, dict) and typed in names:
        return typed
    key = fold(typed)
    return next((name for name in names if fold(name) == key), None)


def unbracketed(name: str) -> str:
    """`Loyalty (Lord)` as `Loyalty Lord`."""
    return " ".join(name.translate(_BRACKETS).split())


def pick(
    typed: str, names: Collection[str], kind: str, aliases: Mapping[str, str] | None = None, hint: str = ""
) -> str:
    """The one name that `typed` spells or begins. `aliases` maps folded spellings to names."""
    if typed in names:
        return typed
    key = fold(typed)
    if exact := find(typed, names):
        return exact
    if aliases and aliases.get(key) in names:
        return aliases[key]
    if same := [name for name in names if unbracketed(fold(name)) == unbracketed(key)]:
        return same[0]
    begun = list(dict.fromkeys(name for name in names if key and fold(name).startswith(key)))
    if len(begun) == 1:
        return begun[0]
    if begun:
        raise Refusal(f"{quoted(typed)} could be {listing(begun, 'or', 8)}. Type more of the name.")
    missing = f"There is no {kind} called {quoted(typed)}."
    if near := nearest(typed, names):
        raise Refusal(f"{missing} Did you mean {listing(near, 'or')}?")
    listed = f"Try {listing(names, 'or', 8)}." if names else ""
    raise Refusal(missing, typed=hint or listed, tapped=listed)


def nearest(typed: str, names: Iterable[str], likeness: int = 65) -> list[str]:
    """Up to three names that `typed` may be a misspelling or a part of."""
    from rapidfuzz import fuzz, process  # Only an unknown name needs it, and it takes 3 MB.

    scorer = fuzz.WRatio if len(typed) > 3 and likeness < 80 else fuzz.ratio
    found = process.extract(typed, list(names), scorer=scorer, processor=fold, limit=3, score_cutoff=likeness)
    return [name for name, _, _ in found]


def completions(typed: str, names: Iterable[str]) -> list[str]:
    """Names that begin with what was typed, then those that hold it, or else the nearest."""
    key = fold(typed)
    known = list(dict.fromkeys(names))
    holding = [name for name in known if key in fold(name)]
    return sorted(holding, key=lambda name: not fold(name).startswith(key)) or nearest(typed, known)


def with_name(values: Mapping[str, V], name: str, value: V) -> dict[str, V]:
    """A copy with `name` set. A name that is there already keeps its spelling."""
    return {**values, find(name, values) or name: value}


def by_key(values: Mapping[str, V]) -> dict[str, V]:
    return {fold(name): value for name, value in values.items()}


def first_repeated(names: Iterable[str]) -> str | None:
    """The first name that equals an earlier one."""
    seen = set[str]()
    for name in names:
        if (key := fold(name)) in seen:
            return name
        seen.add(key)
    return None


def refuse_duplicate_names(*groups: Iterable[str]) -> None:
    """Refuse a name that occurs twice in these groups."""
    if (name := first_repeated(chain(*groups))) is not None:
        raise Refusal(f"Two things would be called {name}. Give one of them another name.")


def refuse_dice_names(names: Iterable[str], earlier: Iterable[str] = ()) -> None:
    """Refuse a name that would take the place of dice in `/roll`. Those in `earlier` are stored already, and stay."""
    held = set(earlier)
    for name in names:
        if name not in held and holds_dice(name):
            raise Refusal(f"{name} would be read as dice, so it cannot be a name. Choose another.")


def shared_names(names: Iterable[str], others: Iterable[str]) -> set[str]:
    """The names that are among `others` too."""
    keys = set(map(fold, others))
    return {name for name in names if fold(name) in keys} if keys else set()


def without_name(values: Mapping[str, V], name: str) -> dict[str, V]:
    return {other: value for other, value in values.items() if other != name}
