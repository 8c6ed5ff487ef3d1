import asyncio
import os
import socket
from contextlib import asynccontextmanager

import pytest
from click.testing import CliRunner

from bot.app import create_bot
from bot.cli import main
from bot.settings import Settings
from tests.standin.child import redirect
from tests.standin.payloads import TOKEN
from tests.standin.server import Discord
from tests.store.databases import either_url, file, postgres_url, sqlite_url  # noqa: F401


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the settings, the .env or the data of whoever runs it."""
    for name in [name for name in os.environ if name.lower() in Settings.model_fields]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
async def discord():
    async with Discord(tables=4) as stand_in:
        yield stand_in


@pytest.fixture
def running(discord, monkeypatch):
    """Connects a bot in this process to the stand-in. That is quicker than a process, and lets a test reach in."""
    redirect(discord.url, monkeypatch.setattr)

    @asynccontextmanager
    async def run(url, prepare=lambda _bot: None):
        async with create_bot(url) as bot:
            prepare(bot)
            await bot.login(TOKEN)
            connection = asyncio.create_task(bot.connect())
            await discord.connected(0)
            yield bot
        await connection
        await discord.connected()

    return run


@pytest.fixture
def hearthroll():
    """Runs a subcommand other than `serve`, in a thread because it starts an event loop of its own."""

    async def run(*arguments, url=None, typed=None):
        environment, words = {"DATABASE_URL": url}, list(map(str, arguments))
        return await asyncio.to_thread(CliRunner().invoke, main, words, typed, environment, catch_exceptions=False)

    return run
