"""Staying under Discord's daily limit of gateway logins, past which it resets the bot's token.

Discord keeps the count, so it holds across restarts, processes and supervisors, whatever the host's clock says.
"""

import asyncio
import logging

import discord

log = logging.getLogger(__name__)

RESERVE = 10
"""Logins that are never used, since several processes may read the same count at once."""
_IDENTIFY_SECONDS = 5


def delay(limit: discord.SessionStartLimits, shards: int) -> float:
    """Seconds to wait before a start. Once half the logins are used, the rest are spread over the time to the reset."""
    starts_left = (limit.remaining - RESERVE) // shards
    if starts_left > 0 and limit.remaining > limit.total / 2:
        return 0
    return limit.reset_after / 1000 / max(starts_left, 1)


class LoginLimit:
    def __init__(self, bot: discord.AutoShardedClient) -> None:
        self._bot = bot

    async def before_start(self) -> None:
        """Slow a crash loop down."""
        # Every process restarts in a crash loop, so all the shards count, not only this one's.
        if (limit := await self._fetch()) and (seconds := delay(limit, self._bot.shard_count)):
            await self._wait(limit, seconds)

    async def before_identify(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Replaces discord.py's hook, so that a loop of reconnections stops short of the limit too."""
        if not initial:
            await asyncio.sleep(_IDENTIFY_SECONDS)
            if (limit := await self._fetch()) and limit.remaining <= RESERVE:
                await self._wait(limit, limit.reset_after / 1000)

    async def _fetch(self) -> discord.SessionStartLimits | None:
        try:
            return await self._bot.fetch_session_start_limits()
        except discord.GatewayNotFound:
            log.warning("Discord did not say how many logins are left today. Connecting anyway.")
            return None

    @staticmethod
    async def _wait(limit: discord.SessionStartLimits, seconds: float) -> None:
        log.warning(
            "Only %d of the day's %d logins are left, and Discord resets the token when they run out. "
            "Waiting %.0f seconds before connecting. Look earlier in this log for why the bot keeps restarting.",
            limit.remaining,
            limit.total,
            seconds,
        )
        await asyncio.sleep(seconds)
