"""Time each kind of action from its tap to its result, when Discord is slow.

Run: python -m benchmarks.taps [--only Fight]
Each request to the stand-in takes 100 ms. Each action is timed twice, at tables of their own: once with nothing under
way, and once just after another command, whose edit of a board is held for 4 s, as by a rate limit.
"""

import argparse
import asyncio
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bot.settings import file_url
from tests.standin import payloads
from tests.standin.process import serving
from tests.standin.server import FORM, PATIENCE, Discord, Interaction

ROUND_TRIP = 0.1
HELD = 4


class Step(NamedTuple):
    """A command with its options, a button's label, the label of a menu's option, or the answers to the open form."""

    who: str
    what: str | list[str]
    options: dict[str, Any] | None = None


def gm(what: str | list[str], /, **options: Any) -> Step:
    return Step("gm", what, options)


def ida(what: str | list[str], /, **options: Any) -> Step:
    return Step("Ida", what, options)


def bo(what: str | list[str], /, **options: Any) -> Step:
    return Step("Bo", what, options)


class Action(NamedTuple):
    name: str
    before: Sequence[Step]
    tap: Step
    result: str
    """A pattern for the words of the result."""
    other: Step
    """The step that edits a board just before the tap."""


SHEET = "Strength 1, Athletics 1, Health 100"
BEGINNING = [
    gm("/campaign create", name="Pit", system="forge"),
    ida("/character create", name="Ida", entries=SHEET),
    bo("/character create", name="Bo", entries=SHEET),
    gm("/character create", name="Ogre", entries=SHEET, npc=True),
]
FIGHT = [gm("/fight start", foes="2 Ogre")]
DAZE = gm("/character set", character="Bo", entries="Health 90")
CALL = [gm("/call", what="Strength")]
FOR_BO = bo("/roll", what="Strength")
TURNS = [gm("/turn start", names="Ida, Bo"), gm("Next")]
JOIN = gm("/turn add", name="Ogre")
LOOT = [gm("/loot add", items="60 coins, Torc, Rope"), bo("Take")]
TAKE = bo("Rope")
CLOCK = [gm("/clock add", name="Doom", size=6), gm("/clock add", name="Dawn", size=4)]
DAWN = gm("/clock tick", name="Dawn")
REQUEST = [gm("/session start"), ida("/character set", entries="Athletics 3")]
ZERO = [ida("/world zero"), ida(["The queen", "b", "c", "d", "e"])]
PLACE = bo("/world add", kind="location", name="York", text="Walled")
OWN_SHEET = [*FIGHT, ida("/sheet")]

ACTIONS = [
    Action("Fight: Attack", FIGHT, ida("Attack"), "Ida.* attacks", DAZE),
    Action("Fight: Next round", FIGHT, gm("Next round"), "End of round 1", DAZE),
    Action("Fight: More", FIGHT, ida("More"), "Attacks", DAZE),
    Action("Fight: a choice under More", [*FIGHT, ida("More")], ida("+1"), r"at \+1", DAZE),
    Action("Fight: Attack under More", [*FIGHT, ida("More")], ida("Attack"), "Ida.* attacks", DAZE),
    Action("Fight: View", FIGHT, gm("View"), "figures", DAZE),
    Action("Fight: End", FIGHT, gm("End"), "over", DAZE),
    Action("Call: /call", FIGHT, CALL[0], "Strength", DAZE),
    Action("Call: Roll", CALL, ida("Roll"), r"Ida.*(\d|rolls)", FOR_BO),
    Action("Call: Close", CALL, gm("Close"), "Strength", FOR_BO),
    Action("Turns: Next", TURNS, gm("Next"), "Bo", JOIN),
    Action("Turns: /turn next", TURNS, gm("/turn next"), "Bo", JOIN),
    Action("Loot: Split", LOOT, ida("Split"), "each got", TAKE),
    Action("Loot: Take", LOOT, ida("Take"), "What does", TAKE),
    Action("Loot: a thing under Take", [*LOOT, ida("Take")], ida("Torc"), "took.*Torc", TAKE),
    Action("Loot: /loot add", LOOT, gm("/loot add", items="Harp"), "Harp", TAKE),
    Action("Clock: +1", CLOCK, gm("Doom +1"), "1/6", DAWN),
    Action("Clock: /clock tick", CLOCK, gm("/clock tick", name="Doom"), "1/6", DAWN),
    Action("Request: asking", [*FIGHT, REQUEST[0]], REQUEST[1], "Athletics", DAZE),
    Action("Request: Grant", [*FIGHT, *REQUEST], gm("Grant"), "was 1", DAZE),
    Action("Request: Grant in /pending", [*FIGHT, *REQUEST, gm("/pending")], gm("Grant"), "was 1", DAZE),
    Action("Gathered post: a button", ZERO, ida("Add a location"), "", PLACE),
    Action("Gathered post: its form", [*ZERO, ida("Add a location")], ida(["Bath", "Warm"]), "Bath", PLACE),
    Action(
        "Gathered post: a command", ZERO, ida("/world add", kind="location", name="Bath", text="Warm"), "Bath", PLACE
    ),
    Action("Sheet: /sheet", FIGHT, ida("/sheet"), "Athletics", DAZE),
    Action("Sheet: Edit", OWN_SHEET, ida("Edit"), "Editor", DAZE),
    Action("Sheet: a roll from its menu", OWN_SHEET, ida("Athletics"), r"rolls", DAZE),
    Action("Roll: /roll", FIGHT, ida("/roll", what="2d6"), "2d6", DAZE),
    Action("Roll: Again", [*FIGHT, ida("/roll", what="2d6")], ida("Again"), "2d6", DAZE),
    Action("Roll: a button of /roll", [*FIGHT, ida("/roll")], ida("Athletics"), "rolls", DAZE),
    Action("Form: opening", FIGHT, ida("/say"), "", DAZE),
    Action("Form: sending", [*FIGHT, ida("/say")], ida(["I duck."]), "I duck", DAZE),
    Action("Undo", [*FIGHT, ida("/character set", entries="gear Rope")], ida("/undo"), "Rope", DAZE),
]


class Wait(NamedTuple):
    seconds: float
    round_trips: int
    """The requests that the bot had made for the table by then. A busy machine does not change this."""


class Scene:
    """A table with a GM and two players."""

    def __init__(self, discord: Discord, table: payloads.Table, requests: list[tuple[float, str]]) -> None:
        self.discord = discord
        self.requests = requests
        self.channel = discord.watch(table)
        self.people = {"gm": table} | {name: replace(table, user_id=payloads.snowflake()) for name in ("Ida", "Bo")}
        self.last: dict[str, Interaction] = {}
        self.readers: dict[str, str] = {}
        """Who sees each private message."""

    def _interaction(self, step: Step) -> Interaction:
        table = self.people[step.who]
        if isinstance(step.what, list):
            opener = self.last[step.who]
            blanks = [""] * (len(opener.response["data"]["components"]) - len(step.what))
            return Interaction.submit(opener, *step.what, *blanks)
        if step.what.startswith("/"):
            return Interaction(table, step.what[1:], step.options)
        for key, message in reversed(self.channel.messages.items()):
            if self.readers.get(key, step.who) != step.who:
                continue
            for control in payloads.components(message):
                for each in control.get("options", [control]):
                    if each["label"] == step.what:
                        return Interaction.press(table, message, each.get("value", step.what))
        raise LookupError(f"Nothing offers {step.what}: {self._shown()}")

    def _shown(self) -> dict[str, str]:
        return {key: payloads.text_of(message) for key, message in self.channel.messages.items()}

    async def take(self, step: Step, result: str = ".") -> Wait:
        """Wait until a form opens, or a message is posted or changed whose words match `result`."""
        before = self._shown()
        sent = self.last[step.who] = await self.discord.send(self._interaction(step))
        while (waited := time.perf_counter() - sent.sent_at) < PATIENCE:
            news = [text for key, text in self._shown().items() if text != before.get(key)]
            if any(text.startswith("⚠️") for text in news):
                break
            if any(re.search(result, text) for text in news) or (sent.response and sent.response["type"] == FORM):
                return Wait(waited, self._round_trips(sent))
            await asyncio.sleep(0.004)
        raise LookupError(f"{step.what} did not lead to {result!r}: {news}")

    def _round_trips(self, sent: Interaction) -> int:
        ours = (sent.token, str(sent.table.channel_id))
        latest = time.perf_counter() - ROUND_TRIP / 2
        return sum(sent.sent_at < at < latest and any(each in path for each in ours) for at, path in self.requests)

    async def prepare(self, action: Action, turn: asyncio.Semaphore) -> None:
        async with turn:
            for step in [*BEGINNING, *action.before]:
                await self.take(step)
                # What follows the first answer has to be there for the next step.
                await asyncio.sleep(0.2)
                for key, message in self.channel.messages.items():
                    if message["flags"] & payloads.EPHEMERAL:
                        self.readers.setdefault(key, step.who)

    async def hold_an_edit(self) -> None:
        with self.channel.slow_edits():
            await self.channel.edit_waits.wait()
            await asyncio.sleep(HELD)


async def timed(action: Action, quiet: Scene, busy: Scene) -> str:
    waits = [await quiet.take(action.tap, action.result)]
    holding = asyncio.create_task(busy.hold_an_edit())
    await busy.take(action.other)
    await asyncio.wait_for(busy.channel.edit_waits.wait(), PATIENCE)
    waits.append(await busy.take(action.tap, action.result))
    holding.cancel()
    figures = (f"{1000 * wait.seconds:,.0f} | {wait.round_trips}" for wait in waits)
    return f"| {action.name} | {' | '.join(figures)} |"


async def measure(actions: Sequence[Action]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Discord(tables=2 * len(actions)) as discord, serving(discord, file_url(Path(folder, "taps.db"))):
            requests: list[tuple[float, str]] = []
            tables = (Scene(discord, table, requests) for table in discord.tables)
            scenes = [(action, next(tables), next(tables)) for action in actions]
            turn = asyncio.Semaphore(12)
            await asyncio.gather(*(scene.prepare(action, turn) for action, *both in scenes for scene in both))
            discord.latency = ROUND_TRIP
            discord.on_step = lambda path: requests.append((time.perf_counter(), path))
            print("| Action | Nothing under way, ms | Round trips | An edit held, ms | Round trips |")
            print("|---|--:|--:|--:|--:|")
            for action, quiet, busy in scenes:
                print(await timed(action, quiet, busy), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="time only the actions whose name matches this pattern")
    only = parser.parse_args().only
    asyncio.run(measure([action for action in ACTIONS if re.search(only, action.name)]))


if __name__ == "__main__":
    main()
