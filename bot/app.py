"""The Discord client: its start-up, its events and its shutdown."""

import inspect
import pkgutil
from importlib import import_module
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

import cogs
from bot.dice import Dice, system_dice
from bot.refusal import Refusal
from bot.services.models.replies import Answer
from bot.services.runtime.caller import Caller
from bot.services.runtime.runtime import Runtime
from bot.ui import presses, registration
from bot.ui.responder import Responder
from bot.ui.state import InteractionState
from bot.ui.tuning import FewerEventsBot, spare_the_collector, switch_threads_sooner
from cogs.context import context_menus

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
"""Answers need none. These are for the posts that keep themselves current."""


class CommandTree(app_commands.CommandTree["Hearthroll"]):
    async def on_error(self, interaction: discord.Interaction[Any], error: app_commands.AppCommandError, /) -> None:
        """Answer an error that discord.py raised before it called the command."""

        async def explain(_caller: Caller) -> Answer:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("This command has changed since Discord last listed it. Restart Discord, and try again.")
            raise error

        await Responder(interaction).run(explain)


class Hearthroll(FewerEventsBot):
    def __init__(self, database_url: str, dice: Dice, shard_count: int, shard_ids: list[int] | None) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=CommandTree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
            max_messages=None,
            shard_count=shard_count,
            shard_ids=shard_ids,  # type: ignore[arg-type]  # None is its default.
        )
        self.interactions = InteractionState(Runtime(database_url, dice))
        self.interactions.runtime.is_member = self._is_member

    async def _is_member(self, guild_id: int, user_id: int) -> bool:
        try:
            await (self.get_guild(guild_id) or await self.fetch_guild(guild_id)).fetch_member(user_id)
        except discord.NotFound:
            return False
        return True

    async def add_commands(self) -> None:
        """Add the cogs of every module in `cogs`."""
        for found in pkgutil.walk_packages(cogs.__path__, "cogs."):
            module = import_module(found.name)
            for _, cog in inspect.getmembers(module, inspect.isclass):
                if issubclass(cog, commands.Cog) and cog.__module__ == module.__name__:
                    await self.add_cog(cog())
        for menu in context_menus():
            self.tree.add_command(menu)

    async def setup_hook(self) -> None:
        await self.interactions.runtime.database.open()
        await self.add_commands()
        runtime = self.interactions.runtime
        registers = self.shard_ids is None or 0 in self.shard_ids
        known = await (registration.register(self.tree, runtime.database) if registers else self.tree.fetch_commands())
        runtime.command_ids = registration.ids_by_name(self.tree, known)
        spare_the_collector()
        switch_threads_sooner()

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        await presses.answer(interaction)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.interactions.resuming.add(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Discord says this after it has replayed all that the shard missed."""
        self.interactions.resuming.discard(shard_id)

    async def on_shard_connect(self, shard_id: int) -> None:
        """A new session, to which nothing is replayed."""
        self.interactions.resuming.discard(shard_id)

    async def close(self) -> None:
        await self.interactions.close()
        await super().close()


def create_bot(
    database_url: str, dice: Dice = system_dice, *, shard_count: int = 1, shard_ids: list[int] | None = None
) -> Hearthroll:
    """A bot that is not yet connected. With no `shard_ids`, it runs all of its shards."""
    return Hearthroll(database_url, dice, shard_count, shard_ids)
