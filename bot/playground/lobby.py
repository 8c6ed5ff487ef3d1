"""The playground's first page, which lists the channels and some commands to try in each."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from html import escape
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from bot.engines.registry import SYSTEMS
from bot.playground.preview import open_preview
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
  li {{ margin: .6rem 0; }} li a {{ text-decoration: none; }}
  code {{ background: #1e1f22; border-radius: 4px; padding: .1rem .3rem; }}
</style>
<h1>Hearthroll playground</h1>
<p>This is the real bot, on a simulated Discord. Tap an example to run it, or open a channel and type <code>/</code>.
A sheet has buttons to roll from it and to edit it.
Switch between the GM and the two players at the top of a channel. Nothing is kept after you stop the program.</p>
{channels}
</html>"""
_EMPTY = {
    "about": "Start from nothing, as the GM, or paste the manual's examples. /campaign unbind frees it for another.",
    "try": ["/help", "/campaign create name:Lanterns system:essence"],
}


def _section(key: str, title: str, texts: dict[str, Any]) -> str:
    examples = "".join(
        f'<li><a href="{key}?{urlencode({"run": line})}"><code>{escape(line)}</code></a></li>' for line in texts["try"]
    )
    heading = f'<h2><a href="{key}">{escape(title)}</a></h2>'
    return f"<section>{heading}<p>{escape(texts['about'])}</p><ul>{examples}</ul></section>"


class Lobby:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._previews: dict[str, Any] = {}
        self._opening = asyncio.Lock()

    async def page(self, _request: web.Request) -> web.Response:
        sections = [_section(key, system.title, sample(key)) for key, system in SYSTEMS.items()]
        sections.append(_section("empty", "An empty channel", _EMPTY))
        return web.Response(text=_PAGE.format(channels="".join(sections)), content_type="text/html")

    async def open_channel(self, request: web.Request) -> web.Response:
        """Redirect to the page of a channel, named by its key or its id. The page reads the query."""
        stage = self._stage
        asked = request.match_info["channel"]
        key = next((key for key, channel in stage.channels.items() if str(channel.id) == asked), asked)
        if key not in stage.channels:
            raise web.HTTPNotFound
        async with self._opening:
            if key not in self._previews:
                order = ["gm", "p1", "p2"] if key == "empty" else ["p1", "p2", "gm"]
                viewers = [stage.people[who] for who in order]
                self._previews[key] = await open_preview(stage.env, stage.channels[key], viewers)
        query = urlencode({**request.query, "lobby": f"{request.url.parent}/"})
        raise web.HTTPFound(self._previews[key].url.replace("#", f"?{query}#"))


@asynccontextmanager
async def serve(stage: Stage, port: int = 0) -> AsyncIterator[str]:
    """Serve the lobby and yield its address. The address holds a secret, since any web page can reach loopback."""
    lobby = Lobby(stage)
    secret = secrets.token_urlsafe(9)
    app = web.Application()
    app.add_routes([web.get(f"/{secret}/", lobby.page), web.get(f"/{secret}/{{channel}}", lobby.open_channel)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, _HOST, port).start()
        yield f"http://{_HOST}:{runner.addresses[0][1]}/{secret}/"
    finally:
        await runner.cleanup()
