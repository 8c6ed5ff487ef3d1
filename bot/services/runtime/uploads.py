"""A file that a user has attached to a command or a form."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.refusal import Refusal


class Upload(NamedTuple):
    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]

    async def read(self, limit: int) -> bytes:
        """Refuses a large file by its stated size, without fetching it."""
        if self.size > limit:
            raise Refusal(f"That file has {self.size // 1024:,} KiB, and the limit here is {limit // 1024:,} KiB.")
        return await self.fetch()
