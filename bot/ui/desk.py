"""What the Discord side of one bot keeps between interactions."""

import asyncio
from typing import Any

import discord
from cachetools import LRUCache
from discord.app_commands import Cooldown

from bot.markup import plain
from bot.refusal import Refusal
from bot.services.caller import Caller
from bot.services.hearth import Hearth
from bot.ui.deadlines import Deadlines
from bot.ui.embeds import card_footer
from bot.ui.forms import Drafts

_MANAGES = discord.Permissions(manage_guild=True, administrator=True).value


class Desk:
    def __init__(self, hearth: Hearth) -> None:
        self.hearth = hearth
        self.drafts = Drafts()
        self.deadlines = Deadlines()
        self.commands_a_minute: int | None = None
        self.busy: set[asyncio.Task[Any]] = set()
        self.closing = False
        self.answered = 0
        self.faults = 0
        self._cooldowns: LRUCache[int, Cooldown] = LRUCache(20_000)

    def admit(self, user_id: int) -> None:
        if self.closing:
            raise Refusal("The bot is restarting. Nothing was changed: try again in a minute.")
        if limit := self.commands_a_minute:
            cooldown = self._cooldowns.get(user_id) or self._cooldowns.setdefault(user_id, Cooldown(limit, 60))
            if wait := cooldown.update_rate_limit():
                raise Refusal(f"That is more than {limit} commands in a minute. Try again in {wait:.0f} s.")

    async def close(self, patience: float = 10) -> None:
        """Let the commands under way finish and answer."""
        self.closing = True
        if under_way := self.busy - {asyncio.current_task()}:
            await asyncio.wait(under_way, timeout=patience)
        await self.hearth.close()


def desk_of(interaction: discord.Interaction[Any]) -> Desk:
    desk: Desk = interaction.client.desk
    return desk


def name_of(user: discord.User | discord.Member) -> str:
    return plain(user.display_name)


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    channel = interaction.channel
    return Caller(
        desk_of(interaction).hearth,
        interaction.id,
        interaction.user.id,
        name_of(interaction.user),
        ((interaction.id >> 22) + discord.utils.DISCORD_EPOCH) // 1000,
        interaction.channel_id or 0,
        interaction.guild_id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        manages_server=bool(interaction.permissions.value & _MANAGES),
        file_limit=interaction.filesize_limit,
        footer=card_footer(interaction.message),
    )
