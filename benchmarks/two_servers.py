"""Plays a noisy server beside a quiet one in one bot, and measures what the quiet one waits."""

import asyncio
import sqlite3
import time
from contextlib import closing
from itertools import count, pairwise

import psutil
from discord.webhook.async_ import async_context

from benchmarks.loopless import HERE, PEOPLE, Wire
from tests.standin import payloads
from tests.support.table import SHEETS

QUIET = payloads.Table(5 << 40, 6 << 40, 7 << 40)


class Answers(Wire):
    """Keeps each interaction's words, files and controls apart."""

    def __init__(self):
        super().__init__()
        self.by_token = {}

    async def request(self, route, session=None, **options):
        self.file = None
        response = await super().request(route, session, **options)
        said = self.by_token.setdefault(route.webhook_token, {"text": "", "files": [], "controls": []})
        data = self.sent.pop()
        said["text"] += payloads.text_of(data)
        said["controls"] += [each for row in data.get("components") or () for each in row.get("components", ())]
        said["files"] += [self.file] if self.file else []
        return response


class Servers:
    def __init__(self, player, database):
        self.player = player
        self.database = database
        self.answers = Answers()
        player.dice.load(None)
        async_context.set(self.answers)

    async def send(self, payload):
        before = asyncio.all_tasks()
        self.player.bot._connection.parse_interaction_create(payload)
        await asyncio.gather(*(asyncio.all_tasks() - before))
        return self.answers.by_token.pop(payload["token"])

    async def noisy(self, line, file=None, refused=None):
        self.player.wire.file = file
        said = await self.send(self.player.command("gm", line))
        assert refused in said["text"] if refused else not failed(said), said["text"]
        return said

    async def press(self, said, label):
        """Presses the button of an answer whose label begins so."""
        button = next(each for each in said["controls"] if each.get("label", "").startswith(label))
        said = await self.send(self.player.action("gm", button["custom_id"]))
        assert not failed(said), said["text"]
        return said

    async def add_sheet(self, name, entries, *, npc):
        """Imports a character, and keeps it if the bot asks first."""
        said = await self.noisy(f"/character import name:{name} npc:{npc}", ("a.txt", entries.encode()))
        if any(each.get("label") == "Keep" for each in said["controls"]):
            await self.press(said, "Keep")

    async def quiet(self, command, **options):
        return await self.send(payloads.interaction(QUIET, command, options))

    async def start(self, game):
        await self.noisy(f"/campaign create name:Loud system:{game}")
        await self.noisy(f"/character create name:Ida npc:False entries:{SHEETS[game]['Ida']}")

    async def campaign(self, table=HERE):
        return await self.player.runtime.read(await self.player.runtime.bound(table.channel_id))

    async def delete(self):
        said = await self.send(self.player.action("gm", f"delete-campaign:{(await self.campaign()).id}"))
        assert not failed(said), said["text"]

    async def erase(self):
        said = await self.send(self.player.action("gm", f"erase:{PEOPLE['gm'].user_id}"))
        assert not failed(said), said["text"]

    async def complete(self, line):
        await self.send(self.player.command("gm", line, typing=True))

    async def bring(self, files):
        """Imports an export from all of its parts."""
        payload = payloads.interaction(PEOPLE["gm"], "campaign import", {})
        options = []
        attachments = {}
        for number, (name, content) in enumerate(files, 1):
            key = str(number)
            options.append({"name": f"part{key}" if number > 1 else "file", "type": 11, "value": key})
            attachments[key] = {"id": key, "filename": name, "size": len(content), "url": key, "proxy_url": ""}
        payload["data"]["options"][0]["options"] = options
        payload["data"]["resolved"] = {"attachments": attachments}
        self.player.bot.http.get_from_cdn = lambda url: asyncio.sleep(0, files[int(url) - 1][1])
        said = await self.send(payload)
        assert not failed(said), said["text"]

    def stored(self):
        with closing(sqlite3.connect(self.database)) as connection:
            used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count"
            return connection.execute(f"{used}, pragma_page_size").fetchone()[0]

    async def beside(self, noise):
        async def timed(due, command, **options):
            said = await self.quiet(command, **options)
            return command, time.perf_counter() - due, failed(said)

        process = psutil.Process()
        state = await self.campaign(QUIET)
        before = peak = process.memory_info().rss
        loud = asyncio.ensure_future(noise)
        asked = []
        start = time.perf_counter()
        loop_times = [time.thread_time()]
        for tick in count():
            due = start + tick / 40
            await asyncio.sleep(due - time.perf_counter())
            loop_times.append(time.thread_time())
            asked.append(asyncio.create_task(timed(due, "roll", what="Knowledge")))
            if tick % 20 == 0:
                asked.append(asyncio.create_task(timed(due, "odds", what=f"3d6+{tick}")))
            peak = max(peak, process.memory_info().rss)
            if tick and loud.done():
                break
        await loud
        seconds = time.perf_counter() - start
        results = await asyncio.gather(*asked)
        return {
            "took_s": seconds,
            "wait_s": max(wait for command, wait, _ in results if command == "roll"),
            # The most CPU that the event loop took between two rolls. Unlike a wait, it holds on a busy machine.
            "held_s": max(later - earlier for earlier, later in pairwise(loop_times)),
            "odds_s": max(wait for command, wait, _ in results if command == "odds"),
            "refused": sum(refused for _, _, refused in results),
            # Each commit makes a new state, but its weights stay the same object until it is read again.
            "evicted": int((await self.campaign(QUIET)).weights is not state.weights),
            "growth_mb": (peak - before) / 1e6,
        }


def failed(said):
    return said["text"].startswith(("⚠️", "Something went wrong"))
