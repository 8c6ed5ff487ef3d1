"""A channel's page: simcord's preview, with the changes in `data/playground.toml`. This uses simcord's internals."""

import math
import time
from typing import Any
from weakref import WeakKeyDictionary

from aiohttp import web
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._server import PreviewServer

import data

PATCHES = data.load("playground")["patches"]

# Discord shows a mention in an embed by its name, where simcord would show the id.
for _field in ("embed_description", "embed_field_value"):
    _FIELD_POLICIES[_field]["mentions"] = True

_LONGEST_PAUSE = 60
"""Seconds. A longer pause would make an open form expire, which the preview does not explain."""
_last_actions: WeakKeyDictionary[Any, float] = WeakKeyDictionary()


def _let_time_pass(env: Any) -> None:
    """simcord's clock stands still by itself, and every second press would then count as a double tap."""
    now = time.monotonic()
    env.backend.advance_clock(min(now - _last_actions.get(env, -math.inf), _LONGEST_PAUSE))
    _last_actions[env] = now


class _PatchedServer(PreviewServer):
    # The book opens under this page's policy, and has its styles and pictures inline. Its scripts would still not run.
    _SECURITY_HEADERS = PreviewServer._SECURITY_HEADERS | {
        "Content-Security-Policy": PreviewServer._SECURITY_HEADERS["Content-Security-Policy"]
        .replace("style-src", "style-src 'unsafe-inline'")
        .replace("img-src", "img-src data:")
    }

    async def _static(self, request: web.Request) -> Any:
        response = await super()._static(request)
        for patch in PATCHES:
            if request.path == f"/{patch['file']}":
                response.text = response.text.replace(patch["old"], patch["new"].replace("$old", patch["old"]))
        if request.path.startswith("/fonts/"):
            response.headers["Cache-Control"] = "max-age=86400"
            del response.headers["Pragma"]
        return response

    async def _pages(self, request: web.Request) -> Any:
        """Open a page. Pages never expire, so at simcord's limit the one that was silent longest makes room."""
        pages = [page for page in self.preview._pages.values() if page is not self.preview._python]
        if len(pages) >= self.preview._MAX_PAGES and self._authorized(request):
            self.preview._close_page(min(pages, key=lambda page: page.last_activity).id)
        return await super()._pages(request)

    async def _action(self, request: web.Request) -> Any:
        # simcord reports an action's progress to the one preview that it knows of.
        self.preview.env._preview = self.preview
        _let_time_pass(self.preview.env)
        page = self.preview._pages.get(request.headers.get("X-Simcord-Context", ""))
        if page is None or page.window_end_id is None:
            return await super()._action(request)
        # The page shows earlier messages. If the action posts something, it moves on to that.
        channel = self.preview.channel
        viewer = page.viewer
        known = {message.id for message in channel.history(viewer=viewer)}
        response = await super()._action(request)
        posted = [message.id for message in channel.history(viewer=viewer) if message.id not in known]
        if posted and page.id in self.preview._pages:
            page.window_end_id = None
            page.target_id = posted[0]
            self.preview._publish(page, reason="navigation")
        return response


async def open_preview(env: Any, channel: Any, viewers: list[Any]) -> Any:
    """Serve a channel until `env` shuts down. Its page opens as the first viewer."""
    env._preview = None  # simcord would refuse a second open preview.
    preview = env.preview(channel, viewers=viewers, layout="channel")
    preview._PAGE_LEASE_SECONDS = math.inf  # A phone may sleep for any time.
    preview._server = _PatchedServer(preview)
    return await preview.__aenter__()
