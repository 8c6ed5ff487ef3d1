"""The playground's first page. simcord shows one channel at a time, so this is where one is chosen."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from html import escape
from typing import Any

from aiohttp import web

from bot.engines.registry import SYSTEMS
from bot.playground.stage import Stage, sample

_HOST = "127.0.0.1"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hearthroll playground</title>
<style>
  body {{ font: 16px/1.5 system-ui, sans-serif; background: #1e1f22; color: #dbdee1; max-width: 42rem;
          margin: 0 auto; padding: 1rem; }}
  section {{ background: #2b2d31; border-left: 4px solid #d98e3f; border-radius: 6px; padding: .2rem 1rem;
             margin: 1rem 0; }}
  a {{ color: #f0b232; }} h2 {{ margin: .6rem 0 0; }} p, ul {{ margin: .5rem 0; }} ul {{ padding-left: 1.2rem; }}
  code {{ background: #1e1f22; border-radius: 4px; padding: .1rem .3rem; }}
</style>
<h1>Hearthroll playground</h1>
<p>This is the real bot, on a simulated Discord. Open a channel, type <code>/</code>, and switch between the GM and
the two players at the top. Your browser's Back button returns here. Nothing is kept after you stop the program.</p>
{channels}
</html>"""


class Lobby:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._preview: Any = None
        self._switching = asyncio.Lock()

    async def page(self, _request: web.Request) -> web.Response:
        channels = [(key, system.title, sample(key)) for key, system in SYSTEMS.items()]
        blank = {"about": "Start from nothing.", "try": ["/help", "/campaign create"]}
        sections = "".join(
            f'<section><h2><a href="{key}">{escape(title)}</a></h2><p>{escape(words["about"])}</p><ul>'
            + "".join(f"<li><code>{escape(line)}</code></li>" for line in words["try"])
            + "</ul></section>"
            for key, title, words in [*channels, ("empty", "An empty channel", blank)]
        )
        return web.Response(text=_PAGE.format(channels=sections), content_type="text/html")

    async def enter(self, request: web.Request) -> web.Response:
        if (channel := self._stage.channels.get(request.match_info["channel"])) is None:
            raise web.HTTPNotFound
        async with self._switching:
            await self.close()
            people = self._stage.people
            viewers = [people["p1"], people["p2"], people["gm"]]
            self._preview = await self._stage.env.preview(channel, viewers=viewers, layout="channel").__aenter__()
            raise web.HTTPFound(self._preview.url)

    async def close(self) -> None:
        if self._preview:
            await self._preview.close()


@asynccontextmanager
async def serve(stage: Stage, port: int = 0) -> AsyncIterator[str]:
    """The lobby's address. It holds a secret, since any page in the browser can reach a loopback port."""
    lobby, secret, app = Lobby(stage), secrets.token_urlsafe(9), web.Application()
    app.add_routes([web.get(f"/{secret}/", lobby.page), web.get(f"/{secret}/{{channel}}", lobby.enter)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, _HOST, port).start()
        yield f"http://{_HOST}:{runner.addresses[0][1]}/{secret}/"
    finally:
        await lobby.close()
        await runner.cleanup()
