"""What a host can put right, each said in one line."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from bot.refusal import Refusal
from bot.store.engine import sqlite_file
from bot.store.writer import MaybeSaved, NotSaved


def place(url: str) -> str:
    """Where a database is, without the user and the password."""
    if file := sqlite_file(url):
        return str(file)
    parsed = make_url(url)
    port = f":{parsed.port}" if parsed.port else ""
    return f"PostgreSQL at {parsed.host or 'a local socket'}{port}/{parsed.database or ''}"


def damaged(file: Path, finding: object) -> Refusal:
    return Refusal(f"{file} is damaged ({finding}). Put a backup in its place with: hearthroll restore FILE")


@contextmanager
def using(url: str) -> Iterator[None]:
    """Turn what the database, its driver or the disk raises into a refusal."""
    try:
        yield
    except Exception as error:
        cause = error.__cause__ if isinstance(error, NotSaved | MaybeSaved) and error.__cause__ else error
        cause = cause.orig if isinstance(cause, DBAPIError) and cause.orig else cause
        if type(cause) is sqlite3.DatabaseError and (file := sqlite_file(url)):
            raise damaged(file, cause) from None
        # asyncpg is optional, so its errors are known by name.
        if not isinstance(cause, sqlite3.Error | OSError) and "asyncpg" not in type(cause).__module__:
            raise
        reason = str(cause).partition("\n")[0].rstrip(".") or "it did not answer in time"
        raise Refusal(f"The database ({place(url)}) cannot be used: {reason}.") from None
