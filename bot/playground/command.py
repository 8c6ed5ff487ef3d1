"""The `play` subcommand."""

import asyncio
import logging
import signal
import tempfile
import threading
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from bot.settings import file_url


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The first page's port. By default, a free one.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
def play(port: int, browser: bool) -> None:
    """Try the bot in a browser, with a sample campaign for each game. It needs no token, and listens on loopback."""
    if not find_spec("simcord"):
        raise click.ClickException("This needs the play extra. In Hearthroll's folder, run: pip install '.[play]'")
    logging.getLogger("discord").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="hearthroll-play-") as folder, suppress(KeyboardInterrupt):
        try:
            asyncio.run(_play(file_url(Path(folder) / "play.db"), port, browser))
        except OSError as error:
            raise click.ClickException(f"The playground could not start: {error.strerror}.") from None


async def _play(database_url: str, port: int, browser: bool) -> None:
    from bot.playground import lobby
    from bot.playground.stage import open_stage

    async with open_stage(database_url) as stage:
        await stage.add_samples()
        async with lobby.serve(stage, port) as address:
            click.echo(f"The playground is at {address}\nCtrl-C stops it.")
            if browser:
                # A text browser would not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            await asyncio.Event().wait()
