"""The keys that differ between two versions of a document, and the way back."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bot.engines.documents import Document
from bot.services.records import Delta, Shelf
from bot.services.state import Stored

Values = dict[str, Any]


def between(shelf: Shelf, key: str, old: Stored | None, new: Stored | None) -> list[Delta]:
    """Only what differs is turned into JSON's values, so that a large sheet costs little more than a small one."""
    if old is None or new is None:
        whole = [each.json_values() if each else None for each in (old, new)]
        return [Delta(shelf, key, (), whole[0], whole[1])] if old or new else []
    wanted = {name: inner for name, inner in _differing(old, new).items() if name not in old.UNTRACKED}
    before, after = (each.model_dump(mode="json", exclude_none=True, include=wanted) for each in (old, new))
    return [Delta(shelf, key, *change) for change in _differences((), before, after)]


def _differing(old: Any, new: Any) -> Any:
    """The keys in which two values differ, as pydantic's `include` takes them."""
    if isinstance(old, Document) and isinstance(new, Document):
        old, new = old.__dict__, new.__dict__
    elif type(old) is not dict or type(new) is not dict:
        return True
    pairs = ((name, old.get(name), new.get(name)) for name in old | new)
    return {name: _differing(was, now) for name, was, now in pairs if was is not now and was != now}


def _differences(path: tuple[str, ...], before: Any, after: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if type(before) is dict and type(after) is dict:
        for name in before | after:
            if (old := before.get(name)) != (new := after.get(name)):
                yield from _differences((*path, name), old, new)
    elif before != after:
        yield path, before, after


class ChangedSince(Exception):
    """A key no longer holds what the change left there."""


def reverted(values: Values | None, deltas: Iterable[Delta], untracked: Collection[str]) -> Values | None:
    """The document with one row's changes to it taken back. It changes `values` in place."""
    for _, _, path, before, after in deltas:
        if not path:
            if any(not where or where[0] not in untracked for where, _, _ in _differences((), values, after)):
                raise ChangedSince
            return before if isinstance(before, dict) else None
        holder: Any = values
        for name in path[:-1]:
            holder = holder.get(name) if holder else None
        if holder is None or holder.get(path[-1]) != after:
            raise ChangedSince
        if before is None:
            del holder[path[-1]]
        else:
            holder[path[-1]] = before
    return values
