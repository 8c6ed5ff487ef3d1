"""The keys that differ between two versions of a document, and how to revert them."""

import json
import zlib
from collections.abc import Container, Iterable, Iterator
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, JsonValue
from pydantic_core import to_jsonable_python

from bot.engines.sheets.documents import Document
from bot.services.models.stored import Stored

Values = dict[str, Any]
Collection = Literal["campaign", "characters", "lore"]

_WORTH_SPLICING = 100
"""Characters of JSON that two versions of a text or a list have in common."""


class Delta(NamedTuple):
    """One changed key. `None` is a key, or with no path a document, that is not there.

    Of a long text or list, `before` and `after` hold only the part that changed. The path then ends in an empty step,
    the index where that part starts, and a checksum of the whole value after the change. No key is empty.
    """

    collection: Collection
    id: str
    path: tuple[str, ...]
    before: JsonValue
    after: JsonValue


def between(collection: Collection, key: str, old: Stored | None, new: Stored | None) -> list[Delta]:
    """Only what differs is turned into JSON's values, so that a large sheet costs little more than a small one."""
    if old is None or new is None:
        whole = [each.json_values() if each else None for each in (old, new)]
        return [Delta(collection, key, (), whole[0], whole[1])] if old or new else []
    changed = []
    for path, before, after in _differences((), old, new):
        if path[0] in old.UNTRACKED:
            continue
        if len(path) == 1:
            # Ids are text in JSON, which only the field that holds them knows.
            before, after = (each.model_dump(mode="json", include={path[0]})[path[0]] for each in (old, new))
        changed.append(Delta(collection, key, *_spliced(path, _as_json(before), _as_json(after))))
    return changed


def _spliced(path: tuple[str, ...], before: Any, after: Any) -> tuple[tuple[str, ...], Any, Any]:
    if type(after) not in (str, list) or type(before) is not type(after):
        return path, before, after
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    if len(str(after[:start] + after[len(after) - end :])) < _WORTH_SPLICING:
        return path, before, after
    return (*path, "", str(start), _checksum(after)), before[start : len(before) - end], after[start : len(after) - end]


def _common_start(one: Any, other: Any) -> int:
    unequal = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(unequal, min(len(one), len(other)))


def _checksum(value: Any) -> str:
    return f"{zlib.crc32(json.dumps(value, sort_keys=True).encode()):x}"


def sharing_sheets(deltas: Iterable[Delta]) -> list[Delta]:
    """The deltas as they are stored.

    Where copies are made or removed together, a sheet that equals the one before it is left out.
    """
    shared = []
    last = None
    for delta in deltas:
        whole = _whole_character(delta)
        if whole and whole["sheet"] == last:
            bare = whole | {"sheet": None}
            delta = delta._replace(after=bare) if delta.before is None else delta._replace(before=bare)
        elif whole:
            last = whole["sheet"]
        shared.append(delta)
    return shared


def _with_sheets(deltas: tuple[Delta, ...]) -> tuple[Delta, ...]:
    last = None
    for delta in deltas:
        whole = _whole_character(delta)
        if "sheet" in whole:
            last = whole["sheet"] = whole["sheet"] or last
    return deltas


def _whole_character(delta: Delta) -> Values:
    """The character that a delta makes or removes, if it does."""
    whole = delta.after if delta.before is None else delta.before
    return whole if delta.collection == "characters" and not delta.path and isinstance(whole, dict) else {}


Deltas = Annotated[tuple[Delta, ...], AfterValidator(_with_sheets)]
"""A row's deltas as they are read, with the sheets that `sharing_sheets` left out."""


def _as_json(value: Any) -> Any:
    return value if type(value) is int else to_jsonable_python(value, exclude_none=True)


def _differences(path: tuple[str, ...], before: Any, after: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(before, Document) and isinstance(after, Document):
        before = before.__dict__
        after = after.__dict__
    if type(before) is not dict or type(after) is not dict:
        if before != after:
            yield path, before, after
        return
    for name, new in after.items():
        # An unchanged part is mostly the very same object, and comparing documents with `==` is slow.
        if (old := before.get(name)) is not new and (type(new) not in (dict, tuple) or old != new):
            yield from _differences((*path, str(name)), old, new)
    for name in before.keys() - after.keys():
        yield (*path, str(name)), before[name], None


class ChangedSince(Exception):
    """A key no longer holds what the change left there. Its argument is that key's delta."""


class _Splice(NamedTuple):
    """Where the changed part of a long text or list starts, and the checksum of the whole after the change."""

    start: int
    checksum: str


def _split_path(path: tuple[str, ...]) -> tuple[tuple[str, ...], _Splice | None]:
    """The keys that lead to a delta's value and, if the delta holds only a part of that value, which part."""
    match path:
        case (*keys, "", start, checksum):
            return tuple(keys), _Splice(int(start), checksum)
    return path, None


def key_name(delta: Delta) -> str:
    """The name of what a delta changed, such as "Sword" or "wounds", or nothing for a whole document."""
    path, _ = _split_path(delta.path)
    if path[:1] == ("fights",):
        return "the fight"
    if path[:1] == ("sessions",):
        return "the session"
    if path[:1] == ("spoils",):
        return "the loot"
    if path[:1] == ("clocks",):
        return "the clock"
    if path[:1] == ("drawn",):
        return "the deck"
    if path[:1] == ("loot",):
        return f"the loot ({path[-1]})"
    if len(path) > 2 and path[0] in ("sheet", "setting"):
        return path[2]
    return next((step for step in reversed(path) if not step.isdigit()), "").replace("_", " ")


def reverted(values: Values | None, deltas: Iterable[Delta], untracked: Container[str]) -> Values | None:
    """The document with one row's changes to it taken back. It changes `values` in place."""
    for delta in deltas:
        _, _, path, before, after = delta
        if not path:
            if any(not where or where[0] not in untracked for where, _, _ in _differences((), values, after)):
                raise ChangedSince(delta)
            return before if isinstance(before, dict) else None
        path, splice = _split_path(path)
        holder: Any = values
        for name in path[:-1]:
            holder = holder.get(name) if holder else None
        if holder and splice:
            whole = holder.get(path[-1])
            if _checksum(whole) != splice.checksum:
                raise ChangedSince(delta)
            before = _unspliced(whole, before, after, splice.start)
            after = whole
        if holder is None or holder.get(path[-1]) != after:
            raise ChangedSince(delta)
        if before is None:
            del holder[path[-1]]
        else:
            holder[path[-1]] = before
    return values


def _unspliced(whole: Any, removed: Any, added: Any, start: int) -> Any:
    return whole[:start] + removed + whole[start + len(added) :]
