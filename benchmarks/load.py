"""Load Hearthroll over the wire, beside a bot that does nothing and one written the usual way.

A fight's presses are also compared with a bot that only makes the same requests.

Run: python -m benchmarks.load [--seconds 3] [--rounds 3] [--only fight]. It needs the `bench` extra.
Each bot has its own process. They take turns, round by round, so that a busy moment does not fall on one alone.
"""

import argparse
import asyncio
import gc
import math
import os
import platform
import re
import sqlite3
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from benchmarks.fights import Fight, NoFight, ReplayedFight
from bot.settings import file_url
from tests.standin.payloads import Table
from tests.standin.process import serving
from tests.standin.server import Discord, Interaction
from tests.standin.tables import essence, seat

IN_FLIGHT = 200
SERVERS = 50
ACKNOWLEDGE_SECONDS = 3
ANSWER_SECONDS = 10
BOTS = {
    "Floor": ("benchmarks.reference.floor",),
    "Usual": ("benchmarks.reference.usual",),
    "Same requests": ("benchmarks.reference.replay",),
    "Hearthroll": ("bot", "serve"),
}
KEEPING_SHEETS = ("Usual", "Hearthroll")


class Workload(NamedTuple):
    command: str
    options: dict[str, Any]
    expected: str


WORKLOADS = {
    "Plain dice": Workload("roll", {"what": "4d6kh3+2"}, "4d6"),
    "Roll from a sheet": Workload("roll", {"what": "Brawn", "difficulty": 5}, "Brawn"),
    "/sheet": Workload("sheet", {}, "Essence"),
    "/essence award": (AWARD := Workload("essence award", {"amount": 1}, "Essence")),
    'A fight\'s "Attack" and "Next round"': None,
}


class Round(NamedTuple):
    per_second: float
    p99_ms: float
    cpu_ms: float
    errors: int


FIGURES = [
    ("commands a second", 0, median),
    ("p99, ms", 0, median),
    ("CPU a command, ms", 2, median),
    ("errors", 0, sum),
]
"""For each field of a `Round`: its name, its decimals, and how rounds are combined."""


@dataclass
class Contender:
    discord: Discord
    process: psutil.Process
    idle_mb: float = 0
    lost: int | None = None
    fights: list[Fight | NoFight] = field(default_factory=list)
    rounds: dict[str, list[Round]] = field(default_factory=lambda: defaultdict(list))

    async def _one(self, interaction: Interaction, expected: str) -> tuple[float, bool]:
        """How long the answer took, and whether it was right, public and acknowledged in time."""
        sent = await self.discord.send(interaction)
        try:
            answer = await sent.answer(ANSWER_SECONDS)
        except TimeoutError:
            return ANSWER_SECONDS, False
        # A press goes on to send more messages.
        if "message" not in sent.payload:
            del self.discord.interactions[sent.token]
        in_time = sent.acknowledged_at - sent.sent_at <= ACKNOWLEDGE_SECONDS
        return sent.answered_at - sent.sent_at, in_time and expected in answer.text and not answer.private

    async def _command(self, table: Table, workload: Workload) -> tuple[float, bool]:
        return await self._one(Interaction(table, workload.command, workload.options), workload.expected)

    async def _press(self, fight: Fight | NoFight) -> tuple[float, bool]:
        return await self._one(await fight.next_press(), "")

    async def burst(self, workload: Workload | None, seconds: float) -> Round:
        """With no workload, each table presses its fight's buttons, one after the other."""
        if workload is None:
            askers = [partial(self._press, fight) for fight in self.fights]
        else:
            askers = [partial(self._command, self.discord.tables[n % SERVERS], workload) for n in range(IN_FLIGHT)]
        waits = []
        errors = 0

        async def keep_asking(ask: Callable[[], Awaitable[tuple[float, bool]]]) -> None:
            nonlocal errors
            while True:
                wait, right = await ask()
                waits.append(wait)
                errors += not right
                if time.perf_counter() - start > seconds:
                    return

        start = time.perf_counter()
        cpu = sum(self.process.cpu_times()[:2])
        await asyncio.gather(*map(keep_asking, askers))
        elapsed = time.perf_counter() - start
        cpu = sum(self.process.cpu_times()[:2]) - cpu
        p99 = sorted(waits)[math.ceil(0.99 * len(waits)) - 1]
        return Round(len(waits) / elapsed, 1000 * p99, 1000 * cpu / len(waits), errors)

    async def lost_updates(self) -> int:
        """Of simultaneous awards to one character, those that were confirmed and are not on its sheet."""
        table = self.discord.tables[0]
        before = await essence(self.discord, table)
        confirmed = sum(
            right for _, right in await asyncio.gather(*(self._command(table, AWARD) for _ in range(IN_FLIGHT)))
        )
        return max(0, before + confirmed - await essence(self.discord, table))


async def measure(seconds: float, rounds: int, only: str = "") -> dict[str, Contender]:
    contenders = {}
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, command in BOTS.items():
            discord = await stack.enter_async_context(Discord(tables=SERVERS))
            process = await stack.enter_async_context(serving(discord, file_url(folder / f"{name}.db"), command))
            contender = contenders[name] = Contender(discord, psutil.Process(process.pid))
            if name in KEEPING_SHEETS:
                for table in discord.tables:
                    await seat(discord, [table])
            contender.idle_mb = contender.process.memory_info().rss / 2**20
        # A pause of the stand-in's would count against the bot whose turn it is.
        gc.freeze()
        gc.set_threshold(50_000, 50, 50)
        floor = contenders["Floor"]
        ours = contenders["Hearthroll"]
        floor.fights = [NoFight(table) for table in floor.discord.tables]
        ours.fights = [await Fight(ours.discord, table).start() for table in ours.discord.tables]
        replay = contenders["Same requests"]
        recording = await ours.fights[0].record_round()
        replay.fights = [await ReplayedFight(replay.discord, table).start(recording) for table in replay.discord.tables]
        for label, workload in WORKLOADS.items():
            if only not in label:
                continue
            taking_part = [floor, contenders["Usual"] if workload else replay, ours]
            for contender in taking_part:
                await contender.burst(workload, 0)
            for _ in range(rounds):
                for contender in taking_part:
                    contender.rounds[label].append(await contender.burst(workload, seconds))
        for name in KEEPING_SHEETS:
            contenders[name].lost = await contenders[name].lost_updates()
    return contenders


def table_of(contenders: dict[str, Contender]) -> str:
    def row(workload: str, figure: str, values: list[Any], digits: int = 0, *, ratios: bool = True) -> str:
        shown = ["" if value is None else f"{value:,.{digits}f}" for value in values]
        against = [f"{values[-1] / other:.2f}" if ratios and other else "" for other in values[:-1]]
        return f"| {' | '.join([workload, figure, *shown, *against])} |"

    lines = [f"| Workload | Figure | {' | '.join(BOTS)} | ÷ floor | ÷ usual | ÷ same requests |"]
    lines.append("|---|---|" + "--:|" * 7)
    for label in contenders["Hearthroll"].rounds:
        for figure, (name, digits, summary) in enumerate(FIGURES):
            rounds = [[one[figure] for one in each.rounds[label]] for each in contenders.values()]
            values = [summary(each) if each else None for each in rounds]
            lines.append(row("" if figure else label, name, values, digits, ratios=summary is median))
    lost, idle = zip(*((each.lost, each.idle_mb) for each in contenders.values()), strict=True)
    lines.append(row(f"{IN_FLIGHT} awards at once", "lost updates", list(lost), ratios=False))
    return "\n".join([*lines, row("Idle", "memory, MiB", list(idle))])


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())[0]
    syncs = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(50):
            file.write(bytes(4096))
            start = time.perf_counter()
            os.fsync(file.fileno())
            syncs.append(time.perf_counter() - start)
    return (
        f"{processor}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"fsync {1000 * median(syncs):.2f} ms; {platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="the length of a round")
    parser.add_argument("--rounds", type=int, default=3, help="how many rounds each bot gets of each workload")
    parser.add_argument("--only", default="", help="run only the workloads whose name holds this text")
    options = parser.parse_args()
    print(table_of(asyncio.run(measure(options.seconds, options.rounds, options.only))))
    print(
        f"\n{IN_FLIGHT} commands in flight over {SERVERS} servers; medians of {options.rounds} rounds of "
        f"{options.seconds:g} s. An error is an answer that is wrong, private, not acknowledged in "
        f"{ACKNOWLEDGE_SECONDS} s or not there in {ANSWER_SECONDS} s.\n{hardware()}"
    )


if __name__ == "__main__":
    main()
