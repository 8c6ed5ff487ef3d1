"""The one writer. It commits together whatever queued up during the last commit, so that they share one sync."""

import asyncio
from collections import defaultdict

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.writes import Statement, Values, Writes

_ROWS_AT_ONCE = 500
"""A large import is written in slices, so that the event loop gets its turns."""

# SQLite's name, and PostgreSQL's SQLSTATE.
_LOCKED, _FULL = ("SQLITE_BUSY", "55P03"), ("SQLITE_FULL", "53100")
_REASONS = {
    **dict.fromkeys(_LOCKED, "another program has locked the database"),
    **dict.fromkeys(_FULL, "the host's disk is full"),
}

_Job = tuple[Writes, asyncio.Future[None]]


class NotSaved(Exception):
    """Nothing of the write is in the database. The message says why, in words for a user."""


class Conflict(NotSaved):
    """A row that had to be unique is there already."""


class MaybeSaved(Exception):
    """The connection broke during the commit itself, so only a look at the data can tell."""


class Writer:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._connection: AsyncConnection | None = None
        self._queue: list[_Job] = []
        self._draining: asyncio.Task[None] | None = None
        self._closed = False
        self.turn = asyncio.Lock()
        """Held while a batch is written."""

    async def commit(self, writes: Writes) -> None:
        """Return once the writes are durable."""
        if self._closed:
            raise NotSaved("the bot is shutting down")
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._queue.append((writes, done))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        await done

    async def close(self) -> None:
        """Finish what is queued, and take no more."""
        self._closed = True
        if self._draining:
            await self._draining
        await self._disconnect()

    async def _drain(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue, []
                async with self.turn:
                    await self._settle(batch)
        finally:
            self._draining = None

    async def _settle(self, batch: list[_Job]) -> None:
        failure: Exception | None = None
        reused = self._connection is not None
        try:
            self._connection = self._connection or await self._engine.connect()
            await self._connection.run_sync(_write, [writes for writes, _ in batch])
        except Exception as error:
            await self._disconnect()
            if reused and isinstance(error, DBAPIError) and error.connection_invalidated:
                # The server was restarted since the last batch, and nothing of this one was committed.
                await self._settle(batch)
                return
            # One command's fault must not fail the others. Against a lock, though, each would only wait again.
            if len(batch) > 1 and not isinstance(error, MaybeSaved) and _code(error) not in _LOCKED:
                for job in batch:
                    await self._settle([job])
                return
            failure = error if isinstance(error, MaybeSaved) else _not_saved(error)
        for _, done in batch:
            if done.cancelled():
                continue
            if failure:
                done.set_exception(failure)
            else:
                done.set_result(None)

    async def _disconnect(self) -> None:
        """Closing rolls back, and a connection that failed is not trusted again."""
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.invalidate()
            await connection.close()


def _write(connection: Connection, batch: list[Writes]) -> None:
    rows: defaultdict[Statement, list[Values]] = defaultdict(list)
    for writes in batch:
        for statement, values in writes.steps:
            rows[statement].append(values)
    for statement in sorted(rows, key=lambda statement: statement.rank):
        for start in range(0, len(rows[statement]), _ROWS_AT_ONCE):
            connection.execute(statement.sql, rows[statement][start : start + _ROWS_AT_ONCE])
    try:
        connection.commit()
    except (DBAPIError, OSError) as error:
        if isinstance(error, OSError) or error.connection_invalidated:
            raise MaybeSaved from error
        raise


def _code(error: Exception) -> str:
    cause = getattr(error, "orig", None)
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", ""))


def _not_saved(error: Exception) -> NotSaved:
    if isinstance(error, IntegrityError):
        failure: NotSaved = Conflict("the same thing was changed elsewhere at that moment")
    else:
        failure = NotSaved(_REASONS.get(_code(error), "the database did not take it"))
    failure.__cause__ = error
    return failure
