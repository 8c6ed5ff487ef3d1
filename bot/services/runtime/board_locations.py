"""Where each board stands in Discord. A move is known at once, and is written without a commit of its own.

Discord names a new message only after the change that it shows has been committed. So a move waits in memory for its
campaign's next commit, for a few seconds to pass, or for shutdown. If the process is killed before that, the bot
does not know of the newest copy, which then stays as it is.
"""

import asyncio
import contextvars
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from cachetools import LRUCache

from bot.store.database import Database
from bot.store.writing.repository import CampaignWrites
from bot.store.writing.writer import Conflict, MaybeSaved, NotSaved

log = logging.getLogger(__name__)

WRITE_AFTER = 5.0
"""Seconds."""
_CACHED = 20_000


class Location(NamedTuple):
    channel_id: int
    message_id: int


class BoardLocations:
    """A server belongs to one process, so what this remembers is current on any database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: LRUCache[tuple[int, str], Location | None] = LRUCache(_CACHED)
        self._unwritten: dict[int, dict[str, Location | None]] = {}
        """The moves that wait, by campaign and board."""
        self._being_written: set[int] = set()
        """The campaigns whose moves are in a commit just now."""
        self._timer: asyncio.TimerHandle | None = None
        self._timed_write: asyncio.Task[None] | None = None
        self._closed = False

    async def find(self, campaign_id: int, name: str) -> Location | None:
        unwritten = self._unwritten.get(campaign_id, {})
        if name in unwritten:
            return unwritten[name]
        key = (campaign_id, name)
        if key in self._known:
            return self._known[key]
        stored = await self._database.post(campaign_id, name)
        # A move during the read is newer than what the read found.
        return self._known.setdefault(key, Location(*stored) if stored else None)

    def move(self, campaign_id: int, name: str, where: Location | None) -> None:
        """Record where a board now stands. None means that it has no post any more."""
        self._known[campaign_id, name] = where
        self._unwritten.setdefault(campaign_id, {})[name] = where
        self._start_timer()

    def written_with(self, writes: CampaignWrites) -> AbstractContextManager[None]:
        """Add a campaign's moves to the writes that the block commits. If the block fails, they go on waiting."""
        # Two commits may share a transaction, in which the writes of one board would not keep their order.
        if writes.id not in self._unwritten or writes.id in self._being_written:
            return nullcontext()
        return self._writing_moves(writes)

    @contextmanager
    def _writing_moves(self, writes: CampaignWrites) -> Iterator[None]:
        campaign_id = writes.id
        waiting = self._unwritten[campaign_id]
        moves = dict(waiting)
        for name, where in moves.items():
            if where is None:
                writes.delete_post(name)
            else:
                writes.save_post(name, *where)
        self._being_written.add(campaign_id)
        try:
            yield
        finally:
            self._being_written.remove(campaign_id)
        for name, where in moves.items():
            if waiting[name] == where:
                del waiting[name]
        if not waiting:
            del self._unwritten[campaign_id]

    async def close(self) -> None:
        """Write every move that waits."""
        self._closed = True
        if self._timer:
            self._timer.cancel()
        if self._timed_write:
            await self._timed_write
        await self._write_all()

    def _start_timer(self) -> None:
        if self._timer or self._timed_write or self._closed:
            return
        # The timer serves every campaign, so it does not belong to the context of the interaction that starts it.
        loop = asyncio.get_running_loop()
        self._timer = contextvars.Context().run(loop.call_later, WRITE_AFTER, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self._timed_write = asyncio.create_task(self._write_in_time())

    async def _write_in_time(self) -> None:
        try:
            await self._write_all()
        finally:
            self._timed_write = None
        if self._unwritten:
            self._start_timer()

    async def _write_all(self) -> None:
        await asyncio.gather(*(self._write(campaign_id) for campaign_id in self._unwritten))

    async def _write(self, campaign_id: int) -> None:
        writes = CampaignWrites(campaign_id)
        try:
            with self.written_with(writes):
                if writes.steps:
                    await self._database.commit(writes)
        except Conflict:
            # The campaign has been deleted.
            del self._unwritten[campaign_id]
        except (NotSaved, MaybeSaved) as error:
            log.warning("Where the boards of campaign %s stand could not be saved: %s", campaign_id, error)
