"""The gateway and the HTTP API."""

import asyncio
import itertools
import json
import time
from collections import defaultdict
from typing import NamedTuple

from aiohttp import web

from tests.standin import payloads
from tests.standin.payloads import EPHEMERAL, TOKEN, Table

PATIENCE = 30
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11
_DEFERRED = 5
# How Hearthroll fills a private placeholder when the answer itself is public, and follows.
_POINTER = "Done: the answer is in the channel."


class Answer(NamedTuple):
    text: str
    private: bool


class Interaction:
    """`failures` are the statuses that the first tries to answer it get. An `expired` one takes no answer at all."""

    def __init__(self, table, command, options=None, *, failures=(), expired=False):
        self.table, self.failures, self.expired = table, list(failures), expired
        self.payload = payloads.interaction(table, command, options or {})
        self.id, self.token = int(self.payload["id"]), self.payload["token"]
        self.answers, self.private = [], False
        self.sent_at = self.acknowledged_at = self.answered_at = None
        self._answered = asyncio.Event()

    def hear(self, sent, private):
        if (text := payloads.text_of(sent)) != _POINTER:
            self.answers.append(Answer(text, private))
            self.answered_at = self.answered_at or time.perf_counter()
            self._answered.set()

    async def answer(self, patience=PATIENCE):
        async with asyncio.timeout(patience):
            await self._answered.wait()
        return self.answers[0]


class _Session:
    def __init__(self, socket):
        self.socket, self._sequence = socket, itertools.count(1)

    async def dispatch(self, event, data):
        await self.socket.send_json({"op": _DISPATCH, "t": event, "s": next(self._sequence), "d": data})


def _json(data, status=200, **headers):
    # discord.py compares the content type exactly, and so wants no charset in it.
    return web.Response(body=json.dumps(data).encode(), status=status, content_type="application/json", headers=headers)


def _error(status, code, message):
    return _json({"code": code, "message": message}, status)


def _failure(status):
    if status == 429:
        return _json({"message": "You are being rate limited.", "retry_after": 0.01}, status, Via="1.1 google")
    return _error(status, 0, f"{status}: Failure")


async def _body(request):
    if request.content_type == "multipart/form-data":
        return json.loads((await request.post())["payload_json"])
    return await request.json()


class Discord:
    """`async with Discord(tables=3) as discord` listens on `discord.url`."""

    def __init__(self, tables=1):
        self.tables = [Table() for _ in range(tables)]
        self.commands, self.registrations = [], 0
        self.posts = defaultdict(asyncio.Queue)
        """The text of what the bot sends to each channel, outside any interaction."""
        self.sessions, self.shard_count = {}, 1
        self.interactions = {}
        self._changed = asyncio.Condition()

    async def __aenter__(self):
        application = web.Application(middlewares=[self._authorize])
        commands, webhook = "/api/applications/{id}/commands", "/api/webhooks/{id}/{token}"
        application.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/api/users/@me", self._constant(payloads.BOT)),
                web.get("/api/oauth2/applications/@me", self._constant(payloads.APPLICATION)),
                web.get(commands, self._commands),
                web.put(commands, self._commands),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.post(webhook, self._follow_up),
                web.patch(f"{webhook}/messages/@original", self._follow_up),
                web.post("/api/channels/{id}/messages", self._post),
            ]
        )
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def connected(self, *shards):
        """Wait until just these shards are connected."""
        async with asyncio.timeout(PATIENCE), self._changed:
            await self._changed.wait_for(lambda: self.sessions.keys() == set(shards))

    async def send(self, interaction):
        """Deliver an interaction to the shard of its server."""
        if (session := self.sessions.get(interaction.table.shard(self.shard_count))) is None:
            raise ConnectionError("the server's shard is not connected")
        self.interactions[interaction.token] = interaction
        interaction.sent_at = time.perf_counter()
        await session.dispatch("INTERACTION_CREATE", interaction.payload)
        return interaction

    async def ask(self, table, command, /, **options):
        return await (await self.send(Interaction(table, command, options))).answer()

    @web.middleware
    async def _authorize(self, request, handler):
        needs_none = "token" in request.match_info or request.path == "/gateway"
        if needs_none or request.headers.get("Authorization") == f"Bot {TOKEN}":
            return await handler(request)
        return _error(401, 0, "401: Unauthorized")

    @staticmethod
    def _constant(data):
        async def handle(_request):
            return _json(data)

        return handle

    async def _gateway(self, request):
        session = _Session(socket := web.WebSocketResponse())
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        try:
            async for frame in socket:
                event = frame.json()
                if event["op"] == _HEARTBEAT:
                    await socket.send_json({"op": _HEARTBEAT_ACK})
                elif event["op"] == _IDENTIFY:
                    await self._identify(session, event["d"].get("shard", [0, 1]))
                elif event["op"] == _RESUME:
                    await session.dispatch("RESUMED", {})
                    await self._update(self.sessions | {int(event["d"]["session_id"]): session})
        finally:
            await self._update({shard: each for shard, each in self.sessions.items() if each is not session})
        return socket

    async def _identify(self, session, shard):
        number, self.shard_count = shard
        tables = [table for table in self.tables if table.shard(self.shard_count) == number]
        await session.dispatch("READY", payloads.ready(tables, shard, f"{self.url}/gateway"))
        for table in tables:
            await session.dispatch("GUILD_CREATE", payloads.guild(table))
        await self._update(self.sessions | {number: session})

    async def _update(self, sessions):
        self.sessions = sessions
        async with self._changed:
            self._changed.notify_all()

    async def _commands(self, request):
        if request.method == "PUT":
            self.registrations += 1
            made = {"application_id": request.match_info["id"], "version": "1"}
            self.commands = [each | made | {"id": str(payloads.snowflake())} for each in await request.json()]
        return _json(self.commands)

    async def _callback(self, request):
        body, interaction = await _body(request), self.interactions.get(request.match_info["token"])
        if interaction is None or interaction.expired:
            return _error(404, 10062, "Unknown interaction")
        if interaction.failures:
            return _failure(interaction.failures.pop(0))
        if interaction.acknowledged_at:
            return _error(400, 40060, "Interaction has already been acknowledged.")
        interaction.acknowledged_at, sent = time.perf_counter(), body.get("data") or {}
        interaction.private = bool((sent.get("flags") or 0) & EPHEMERAL)
        message = payloads.message(interaction.table.channel_id, sent)
        resource = {"type": body["type"]}
        if body["type"] != _DEFERRED:
            interaction.hear(sent, interaction.private)
            resource["message"] = message
        if "with_response" not in request.query:
            return web.Response(status=204)
        about = {"id": str(interaction.id), "type": 2, "response_message_id": message["id"]}
        return _json({"interaction": about, "resource": resource})

    async def _follow_up(self, request):
        sent, interaction = await _body(request), self.interactions.get(request.match_info["token"])
        if interaction is None or interaction.expired or not interaction.acknowledged_at:
            return _error(401, 50027, "Invalid Webhook Token")
        edit = request.method == "PATCH"
        interaction.hear(sent, interaction.private if edit else bool((sent.get("flags") or 0) & EPHEMERAL))
        return _json(payloads.message(interaction.table.channel_id, sent))

    async def _post(self, request):
        sent, channel_id = await _body(request), int(request.match_info["id"])
        self.posts[channel_id].put_nowait(payloads.text_of(sent))
        return _json(payloads.message(channel_id, sent))
