import asyncio

import pytest

from bot.ui import responder
from tests.hosting.conftest import discord, running  # noqa: F401
from tests.standin.players import Player
from tests.standin.tables import seat


@pytest.fixture
def slow(monkeypatch):
    """Makes a service take longer than the bot waits before it defers."""

    def slow_down(module, name):
        original = getattr(module, name)

        async def slowly(*arguments, **options):
            await asyncio.sleep(0.2)
            return await original(*arguments, **options)

        monkeypatch.setattr(responder, "DEFER_AFTER", 0.02)
        monkeypatch.setattr(module, name, slowly)

    return slow_down


@pytest.fixture
async def gm(discord, running, sqlite_path):  # noqa: F811
    """The GM of the stand-in's first table, who also plays Wren."""
    async with running(f"sqlite+aiosqlite:///{sqlite_path}") as bot:
        player = Player(discord, bot, discord.tables[0])
        await player.handled(seat(discord, [player.table]), 2)
        yield player


@pytest.fixture
def channel(gm):
    return gm.discord.watch(gm.table)
