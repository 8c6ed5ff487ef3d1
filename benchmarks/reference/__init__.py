"""Bots to measure Hearthroll against. Each has the commands that benchmarks/load.py sends, and no others."""

import os
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands


class Buttons(discord.ui.View):
    @discord.ui.button(label="Attack", custom_id="Attack")
    async def attack(self, interaction: discord.Interaction, _button: discord.ui.Button) -> None:
        await interaction.response.send_message("Attack")


def run(
    *commands: app_commands.Command | app_commands.Group,
    prepare: Callable[[], Awaitable[None]] | None = None,
    client: type[discord.Client] = discord.Client,
):
    class Bot(client):
        async def setup_hook(self) -> None:
            if prepare:
                await prepare()
            self.add_view(Buttons(timeout=None))
            await tree.sync()

    bot = Bot(intents=discord.Intents(guilds=True), max_messages=None)
    tree = app_commands.CommandTree(bot)
    for command in commands:
        tree.add_command(command)
    bot.run(os.environ["DISCORD_TOKEN"])
