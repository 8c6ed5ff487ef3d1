"""A simulated server with a GM and two players, who type commands as people do in Discord."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import discord
import simcord
from discord import app_commands

import data
from bot.app import create_bot
from bot.dice import Dice, system_dice
from bot.engines.registry import SYSTEMS

PEOPLE = {"gm": "GM", "p1": "Player 1", "p2": "Player 2"}
_TYPES = discord.AppCommandOptionType


def read(tree: Any, line: str, people: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Split a line into its command name and options, as for `/roll what:Knowledge + Resolve difficulty:9`."""
    found = tree
    rest = line.removeprefix("/")
    while not isinstance(found, app_commands.Command):
        word, _, rest = rest.partition(" ")
        if (found := found.get_command(word)) is None:
            raise ValueError(f"There is no such command: {line}")
    readers: dict[Any, Any] = {
        _TYPES.boolean: lambda text: text.lower() == "true",
        _TYPES.integer: int,
        _TYPES.user: people.get,
    }
    declared = {parameter.display_name: readers.get(parameter.type, str) for parameter in found.parameters}
    unnamed, *parts = re.split(rf"(?:^| )({'|'.join(declared) or '$^'}):", rest)
    if unnamed:
        raise ValueError(f"There is no such option: {line}")
    return found.qualified_name, {
        name: declared[name](text) for name, text in zip(parts[::2], parts[1::2], strict=True)
    }


class Stage:
    """The simulated server, its three members and its channels."""

    def __init__(self, env: simcord.Env) -> None:
        self.env = env
        self.guild = env.create_guild("Hearthroll playground")
        self.people = {key: self.guild.add_member(env.create_user(name)) for key, name in PEOPLE.items()}
        self.channels: dict[str, Any] = {}

    def read(self, line: str) -> tuple[str, dict[str, Any]]:
        bot: Any = self.env.bot
        return read(bot.tree, line, self.people)

    async def run(self, who: str, channel: Any, line: str) -> simcord.InteractionResult:
        name, options = self.read(line)
        return await self.people[who].slash(channel, name, **options)

    async def add_samples(self) -> None:
        """Create a channel with each game's sample campaign, and an empty one."""
        for key, system in SYSTEMS.items():
            channel = self.channels[key] = self.guild.create_text_channel(system.title.lower().replace(" ", "-"))
            for who, line in sample(key)["script"]:
                result = await self.run(who, channel, line)
                if result.response is None or not result.response.embeds:
                    raise ValueError(f"The sample's {line} got: {result.response and result.response.content}")
        self.channels["empty"] = self.guild.create_text_channel("empty")


def sample(game: str) -> dict[str, Any]:
    return data.load(f"samples/{game}")


@asynccontextmanager
async def open_stage(database_url: str, dice: Dice = system_dice) -> AsyncIterator[Stage]:
    env = simcord.Env(create_bot(database_url, dice), settle_timeout=30)
    env.backend.bot_user.name = "Hearthroll"
    await env.start()
    try:
        yield Stage(env)
    finally:
        await env.shutdown()
        await env.bot.close()
