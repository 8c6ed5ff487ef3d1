"""The keys that differ between two versions of a document, and the way back."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bot.services.records import Delta, Shelf

Values = dict[str, Any]


def between(
    shelf: Shelf, key: str, before: Values | None, after: Values | None, untracked: Collection[str]
) -> list[Delta]:
    changes = _differences((), before, after)
    return [Delta(shelf, key, path, old, new) for path, old, new in changes if not path or path[0] not in untracked]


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
            if between("campaign", "", values, after if isinstance(after, dict) else None, untracked):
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
