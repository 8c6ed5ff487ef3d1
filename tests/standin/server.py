"""The gateway and the HTTP API."""

import asyncio
import itertools
import json
import struct
import time
from collections import defaultdict
from socket import SO_LINGER, SOL_SOCKET
from typing import NamedTuple

from aiohttp import web

from tests.standin import payloads
from tests.standin.channels import ARCHIVED, UNKNOWN_MESSAGE, Channel
from tests.standin.payloads import EPHEMERAL, TOKEN, Table

PATIENCE = 30
RESET, HANG_UP, UNCONFIRMED = "reset", "hang up", "unconfirmed"
"""Failures of the connection: a TCP reset, a plain close, and a reset after the request has been carried out."""
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 7, 10, 11
MESSAGE, DEFERRED, DEFERRED_UPDATE, UPDATE, CHOICES, FORM = 4, 5, 6, 7, 8, 9
# How Hearthroll fills a private placeholder when the answer itself is public, and follows.
_POINTER = "Done: the answer is in the channel."


class Answer(NamedTuple):
    text: str
    private: bool


class Interaction:
    """`failures` are the statuses or dropped connections that the first tries to answer it get.

    An `expired` one takes no answer at all.
    """

    def __init__(self, table, command, options=None, *, failures=(), expired=False):
        self.table, self.failures, self.expired = table, list(failures), expired
        self.payload = payloads.interaction(table, command, options or {})
        self.id, self.token = int(self.payload["id"]), self.payload["token"]
        self.answers, self.private = [], False
        self.later_failures = []
        """Like `failures`, for follow-ups and edits."""
        self.response = self.original_id = None
        """The body of the first response, and the id of the message that it made or belongs to."""
        self.sent_at = self.acknowledged_at = self.answered_at = None
        self._answered = asyncio.Event()

    @classmethod
    def press(cls, table, message, wanted, **trouble):
        pressed = cls(table, "none", **trouble)
        pressed.payload |= payloads.press(message, wanted)
        return pressed

    @classmethod
    def submit(cls, opener, *answers):
        """Send the form with which the bot answered a press or a command."""
        sent = cls(opener.table, "none")
        sent.payload |= payloads.submission(opener.response["data"], opener.payload.get("message"), answers)
        return sent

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


def _failure(status, request):
    if status in (RESET, UNCONFIRMED):
        # Closing with a linger time of zero sends a reset.
        connection = request.transport.get_extra_info("socket")
        connection.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
    if isinstance(status, str):
        request.transport.abort()
        return web.Response()
    if status == 429:
        return _json({"message": "You are being rate limited.", "retry_after": 0.01}, status, Via="1.1 google")
    return _error(status, 0, f"{status}: Failure")


async def _body(request):
    if request.content_type == "multipart/form-data":
        return json.loads((await request.post())["payload_json"])
    return await request.json() if request.body_exists else {}


class Discord:
    """`async with Discord(tables=3) as discord` listens on `discord.url`."""

    def __init__(self, tables=1):
        self.tables = [Table() for _ in range(tables)]
        self.commands, self.registrations = [], 0
        self.posts = defaultdict(asyncio.Queue)
        """The text of what the bot sends to each channel, outside any interaction."""
        self.sessions, self.shard_count = {}, 1
        self.interactions = {}
        self.application = dict(payloads.APPLICATION)
        self.on_step = lambda _step: None
        """Called with the path of each request as it arrives, and with "hello" and "identify" at the gateway."""
        self.latency = 0
        """The seconds that each request takes."""
        self.channels = {}
        """Only the channels that `watch` was called for keep their messages."""
        self.downloads = []
        """The ids of the attachments that the bot has fetched."""
        self._attachments = {}
        self._missed = []
        self._changed = asyncio.Condition()

    async def __aenter__(self):
        application = web.Application(middlewares=[self._authorize])
        commands, webhook = "/api/applications/{id}/commands", "/api/webhooks/{id}/{token}"
        application.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/attachments/{attachment}/{token}", self._download),
                web.get("/api/users/@me", self._constant(payloads.BOT)),
                web.get("/api/oauth2/applications/@me", self._constant(self.application)),
                web.get(commands, self._commands),
                web.put(commands, self._commands),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.post(webhook, self._follow_up),
                web.route("*", webhook + "/messages/{message}", self._follow_up),
                web.post("/api/channels/{id}/messages", self._post),
                web.route("*", "/api/channels/{id}/messages/{message}", self._post),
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
        await self._deliver(session, interaction)
        return interaction

    async def _deliver(self, session, interaction):
        if channel := self.channels.get(interaction.table.channel_id):
            channel.describe(interaction.payload)
        self.interactions[interaction.token] = interaction
        interaction.sent_at = time.perf_counter()
        await session.dispatch("INTERACTION_CREATE", interaction.payload)

    def watch(self, table, parent_id=None):
        """Keep the messages of a table's channel. With `parent_id`, it is a thread."""
        self.channels[table.channel_id] = channel = Channel(table, parent_id)
        return channel

    def attach(self, name, content, size=None):
        """An attachment that a user has uploaded. Like Discord's, its address holds all that is needed to fetch it."""
        key = str(payloads.snowflake())
        self._attachments[key] = content
        url = f"{self.url}/attachments/{key}/signature"
        return {"id": key, "filename": name, "size": size or len(content), "url": url, "proxy_url": url}

    async def _download(self, request):
        self.downloads.append(key := request.match_info["attachment"])
        return web.Response(body=self._attachments[key])

    async def resume(self, *missed):
        """Have shard 0 reconnect, and replay these interactions to it."""
        self._missed, old = list(missed), self.sessions[0]
        await old.socket.send_json({"op": _RECONNECT})
        async with asyncio.timeout(PATIENCE), self._changed:
            await self._changed.wait_for(lambda: self.sessions.get(0, old) is not old)

    async def ask(self, table, command, /, **options):
        return await (await self.send(Interaction(table, command, options))).answer()

    @web.middleware
    async def _authorize(self, request, handler):
        self.on_step(request.path)
        if self.latency:
            await asyncio.sleep(self.latency)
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
        self.on_step("hello")
        try:
            async for frame in socket:
                event = frame.json()
                if event["op"] == _HEARTBEAT:
                    await socket.send_json({"op": _HEARTBEAT_ACK})
                elif event["op"] == _IDENTIFY:
                    self.on_step("identify")
                    await self._identify(session, event["d"].get("shard", [0, 1]))
                elif event["op"] == _RESUME:
                    while self._missed:
                        await self._deliver(session, self._missed.pop(0))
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
            self.commands = [
                {"description": ""} | each | made | {"id": str(payloads.snowflake())} for each in await request.json()
            ]
        return _json(self.commands)

    def _create(self, channel_id, sent):
        message = payloads.message(channel_id, sent)
        if channel := self.channels.get(channel_id):
            channel.add(message, sent)
        return message

    def _change(self, method, channel_id, message_id, sent, *, by_bot=False):
        """Get, edit or delete a message."""
        if (channel := self.channels.get(channel_id)) is None:
            return _json(payloads.message(channel_id, sent))
        if message_id not in channel.messages:
            return _error(*UNKNOWN_MESSAGE)
        if method == "DELETE":
            del channel.messages[message_id]
            return web.Response(status=204)
        if method == "PATCH":
            channel.edit(message_id, sent, by_bot=by_bot)
        return _json(channel.messages[message_id])

    async def _callback(self, request):
        body, interaction = await _body(request), self.interactions.get(request.match_info["token"])
        if interaction is None or interaction.expired:
            return _error(404, 10062, "Unknown interaction")
        failure = interaction.failures.pop(0) if interaction.failures else None
        response = self._acknowledge(request, interaction, body) if failure in (None, UNCONFIRMED) else None
        return _failure(failure, request) if failure else response

    def _acknowledge(self, request, interaction, body):
        kind, sent, channel_id = body["type"], body.get("data") or {}, interaction.table.channel_id
        channel = self.channels.get(channel_id)
        if interaction.acknowledged_at:
            return _error(400, 40060, "Interaction has already been acknowledged.")
        if channel and channel.archived and (channel.locked or kind == UPDATE):
            return _error(*ARCHIVED)
        interaction.acknowledged_at, interaction.response = time.perf_counter(), body
        interaction.private = bool((sent.get("flags") or 0) & EPHEMERAL)
        message = interaction.payload.get("message")
        if kind in (MESSAGE, DEFERRED):
            message = self._create(channel_id, sent)
        elif kind == UPDATE:
            self._change("PATCH", channel_id, message["id"], sent)
        interaction.original_id = message and message["id"]
        resource = {"type": kind}
        if kind in (MESSAGE, UPDATE):
            resource["message"] = message
        if kind not in (DEFERRED, DEFERRED_UPDATE):
            interaction.hear(sent, interaction.private)
        if "with_response" not in request.query:
            return web.Response(status=204)
        about = {"id": str(interaction.id), "type": 2, "response_message_id": interaction.original_id}
        return _json({"interaction": about, "resource": resource})

    async def _follow_up(self, request):
        sent, interaction = await _body(request), self.interactions.get(request.match_info["token"])
        if interaction is None or interaction.expired or not interaction.acknowledged_at:
            return _error(401, 50027, "Invalid Webhook Token")
        if interaction.later_failures:
            return _failure(interaction.later_failures.pop(0), request)
        channel_id, message_id = interaction.table.channel_id, request.match_info.get("message")
        if message_id is None:
            interaction.hear(sent, bool((sent.get("flags") or 0) & EPHEMERAL))
            return _json(self._create(channel_id, sent))
        if message_id == "@original":
            message_id = interaction.original_id
            if sent:
                interaction.hear(sent, interaction.private)
        return self._change(request.method, channel_id, message_id, sent)

    async def _post(self, request):
        sent, channel_id = await _body(request), int(request.match_info["id"])
        if (channel := self.channels.get(channel_id)) and (refusal := channel.refusal(request.method)):
            return _error(*refusal)
        if message_id := request.match_info.get("message"):
            if channel and request.method == "PATCH":
                await channel.wait_for_rate_limit()
            return self._change(request.method, channel_id, message_id, sent, by_bot=True)
        self.posts[channel_id].put_nowait(payloads.text_of(sent))
        return _json(self._create(channel_id, sent))
