"""One process to a SQLite file: a second would not see the first one's changes in its cache."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from bot.refusal import Refusal
from bot.store.engine import sqlite_file


@contextmanager
def exclusive(url: str) -> Iterator[None]:
    """The system frees the lock when its process dies, so a crash leaves nothing to clear. PostgreSQL needs none."""
    if (file := sqlite_file(url)) is None:
        yield
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(f"{file.resolve()}.lock").acquire(blocking=False)
    except Timeout:
        raise Refusal(f"Another Hearthroll is running on {file}. Stop it first.") from None
    with held:
        yield
