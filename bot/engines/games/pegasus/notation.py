"""The parts of entries that definitions and sheets use: attributes, categories, Complexities and bonuses."""

import re
from collections.abc import Collection, Mapping

from bot.engines.games.pegasus.setting import CATEGORIES, EASY, IMPOSSIBLE, MAX_BONUS, Category
from bot.engines.sheets import entries, quoting
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.names import fold
from bot.text.wording import listing

NO_COMPLEXITY = "complexity none"
USUAL_CATEGORY = "usual-category"
"""The flag by which a sheet drops its own category for a skill, and follows the campaign's."""
CAPPED = "capped"
"""Flags a rank above its aptitude, left when an attribute fell, so that the sheet can be exported and read back."""
_FLAG = "complexity-"
COMPLEXITY_FLAGS = frozenset(f"{_FLAG}{each}" for each in ("none", *range(100)))
"""A flag is one word, so `complexity 3` is read as `complexity-3`. Numbers out of range get a refusal of their own."""
_COMPLEXITY = re.compile(r"(?<=\S) +complexity[ :=]{0,3}(\d{1,2}|none)\b", re.IGNORECASE)
_BONUS = re.compile(r"(?P<name>.*[^ ]) ?(?P<amount>[-+−–] ?\d{1,3})|(?P<first>[-+−–]\d{1,3}) (?P<last>.+)")
_SKILL = Vocabulary({"skill", "trait", "attribute", "characteristic", "drawn", "race"})


def with_complexity_flags(piece: str, names: Collection[str]) -> str:
    """Each `complexity 3` after a skill as one word. It stays where it is the end of a name and its rank."""
    masked = quoting.masked(piece)
    for found in reversed(list(_COMPLEXITY.finditer(masked))):
        before = masked[: found.start()].rpartition("·")[2]
        kind, name, _ = entries.split_kind(f"{before} complexity", _SKILL)
        is_name = fold(name) in names or name == "complexity" or masked[found.end() :].lstrip().startswith('"')
        if kind in ("", "skill") and (re.search(r'[\d"]', before) or not is_name):
            piece = f"{piece[: found.start()]} {_FLAG}{found[1].lower()}{piece[found.end() :]}"
    return piece


def complexity_flag(number: str) -> str:
    return _FLAG + number


def complexity_words(complexity: int | None) -> str:
    return f"complexity {complexity}" if complexity else ""


def complexity_of(entry: Entry, earlier: int | None) -> int | None:
    given = [flag.removeprefix(_FLAG) for flag in entry.flags & COMPLEXITY_FLAGS]
    if len(given) > 1:
        raise entry.refusal("a skill has one usual Complexity")
    if not given:
        return earlier
    if given == ["none"]:
        return None
    if not EASY <= int(given[0]) <= IMPOSSIBLE:
        raise entry.refusal(f"Complexity runs from {EASY} to {IMPOSSIBLE}")
    return int(given[0])


def linked(entry: Entry, attributes: Collection[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(entry.pick(link, attributes, "attribute") for link in entry.links))


def category_of(entry: Entry) -> Category | None:
    given = [category for category in CATEGORIES if category in entry.flags]
    if len(given) > 1:
        raise entry.refusal(f"a skill cannot be both {listing(given)}")
    return given[0] if given else None


def bonuses_of(entry: Entry, attributes: Collection[str]) -> dict[str, int]:
    bonuses: dict[str, int] = {}
    example = race_entry(entry.name, dict(zip(attributes, (1, -1), strict=False)))
    for link in entry.links:
        if not (found := _BONUS.fullmatch(link)):
            raise entry.refusal("each attribute in the brackets needs a bonus or a penalty, with its sign", example)
        name = entry.pick(quoting.unquote(found["name"] or found["last"]), attributes, "attribute")
        amount = int(re.sub("[−–]", "-", found["amount"] or found["first"]).replace(" ", ""))
        if name in bonuses:
            raise entry.refusal(f"{name} is there twice", example)
        if abs(amount) > MAX_BONUS:
            raise entry.refusal(f"a race moves an attribute by {MAX_BONUS} at most")
        bonuses[name] = amount
    return {name: bonuses[name] for name in attributes if bonuses.get(name)}


def race_entry(name: str, bonuses: Mapping[str, int]) -> str:
    bracket = ", ".join(f"{quoting.quote(attribute)} {amount:+}" for attribute, amount in bonuses.items())
    return entries.write("race", name) + (f" ({bracket})" if bracket else "")


def bonus_words(bonuses: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {amount:+}" for name, amount in bonuses.items()) or "as a human"
