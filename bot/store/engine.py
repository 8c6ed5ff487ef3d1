"""Opening a database, with the settings that make it safe."""

from pathlib import Path
from typing import Any

from sqlalchemy import event, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

_PRAGMAS = (
    "busy_timeout=2500",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    # What is deleted is overwritten, not left in a free page.
    "secure_delete=ON",
)


def sqlite_file(url: str) -> Path | None:
    """The database's file, or nothing for a database server."""
    parsed = make_url(url)
    return Path(parsed.database or "") if parsed.get_backend_name() == "sqlite" else None


def open_engine(url: str) -> AsyncEngine:
    # Parameters are users' text, which an error in the log must not repeat.
    if sqlite_file(url) is None:
        return create_async_engine(url, hide_parameters=True, pool_size=8, max_overflow=0)
    engine = create_async_engine(url, hide_parameters=True, pool_size=4, max_overflow=0)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in _PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine
