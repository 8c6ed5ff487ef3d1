"""Opening a database, with the settings that make it safe."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from sqlalchemy import URL, NullPool, event, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

LOCK_WAIT_MS = 2500
_CONNECT_SECONDS = 10
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    # On macOS a plain sync stops at the drive's cache. Elsewhere this does nothing.
    "fullfsync=ON",
    "foreign_keys=ON",
    # What is deleted is overwritten, not left in a free page.
    "secure_delete=ON",
)


def sqlite_file(url: str) -> Path | None:
    """The database's file, or nothing for a database server."""
    parsed = make_url(url)
    return Path(parsed.database or "") if parsed.get_backend_name() == "sqlite" else None


def open_engine(url: str) -> AsyncEngine:
    if sqlite_file(url) is None:
        # By default PostgreSQL waits for a lock for ever, and every command would wait behind the writer.
        return _postgres(url, {"lock_timeout": str(LOCK_WAIT_MS)}, pool_size=8, max_overflow=0)
    engine = _engine(url, pool_size=4, max_overflow=0)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        for pragma in (f"busy_timeout={LOCK_WAIT_MS}", *_PRAGMAS):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def bare_engine(url: str) -> AsyncEngine:
    """An engine that sets no pragma. Foreign keys stay off, or rebuilding a table would delete its children."""
    if sqlite_file(url) is None:
        return _postgres(url, {}, poolclass=NullPool)
    engine = _engine(url, poolclass=NullPool)

    # Left to itself the driver commits each DDL statement alone, and a crash would leave half a migration.
    @event.listens_for(engine.sync_engine, "connect")
    def take_over_transactions(connection: Any, _record: object) -> None:
        connection.isolation_level = None

    event.listen(engine.sync_engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine


def _postgres(url: str, server_settings: dict[str, str], **pooling: Any) -> AsyncEngine:
    """asyncpg reads libpq's options, such as sslmode, from a DSN only; SQLAlchemy would pass them as keywords."""
    parsed = make_url(url)
    options = {"sslmode" if name == "ssl" else name: values[-1] for name, values in parsed.normalized_query.items()}
    timeout = int(options.pop("connect_timeout", 0)) or _CONNECT_SECONDS
    dsn = f"postgresql://?{urlencode(options, quote_via=quote)}"
    arguments = {"dsn": dsn, "timeout": timeout, "server_settings": server_settings}
    return _engine(parsed.set(query={}), connect_args=arguments, **pooling)


def _engine(url: str | URL, **options: Any) -> AsyncEngine:
    # Parameters are users' text, which an error in the log must not repeat.
    return create_async_engine(url, hide_parameters=True, **options)
