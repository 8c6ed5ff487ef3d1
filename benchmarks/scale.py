"""Time every command, button and completion through the bot: in a small campaign, a large one, and a crowded database.

Run: python -m benchmarks.scale [--quick] [TEXT...], where each TEXT picks actions by a part of their game and name.
`--quick` is for a busy machine: it leaves out the crowded database, repeats less, and counts CPU time.
It needs the `bench` extra.
Each action is repeated from the same state, so its writes are rolled back: the figures leave out the sync, which
costs the same everywhere and would only flatter the ratios.
"""

import argparse
import asyncio
import gc
import logging
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

import psutil
from aiosqlite import Connection
from discord import app_commands

from benchmarks import stock
from benchmarks.loopless import HERE, playing
from bot.ui.rendering.controls import action_of
from bot.ui.tuning import spare_the_collector
from tests.support.command_matrix import CASES, Case, steps
from tests.support.table import SHEETS

CHARACTERS = 200
ENTRIES = 200
JOURNAL_ROWS = 100_000
CAMPAIGNS = 10_000
FILLER = {
    "essence": "counter {} 1",
    "pendragon": "{} 9",
    "pegasus": "skill {} 1 (Agility)",
    "onyx": "skill {} (Agility)",
    "forge": "skill {} 1 (Agility)",
    "freeform": '"{}" 1',
}
ROLLS = {
    "freeform": "Attack difficulty:15",
    "essence": "Brawn difficulty:5",
    "pendragon": "Sword",
    "pegasus": "Climbing complexity:3",
}
EVERY_GAME = ["/roll what:{roll}", "/roll what:2d6+1", "/sheet", "/character set entries:counter Ink 2"]
PEGASUS = ["character adjust entry:Karma amount:-1", "roll what:Climbing + Karma complexity:3", "roll what:clim"]
WAYS = ("d20", "fate", "2d6", "pool", "percentile")
TABLE = ("/world add kind:table name:Road text:Nobody\n[[1d4]] wolves\nA pedlar called [[Names]]",)
FEATURES = [
    *(
        Case("freeform", {"owner"}, f"/{command} what:Str+Dex+{number}", (f"/campaign option name:roll value:{way}",))
        for number, way in enumerate(WAYS)
        for command in ("roll", "odds")
    ),
    *(Case("freeform", {"gm"}, f"/campaign define entries:{entry}") for entry in ("Luck 2", "Dodge = d20+Dex")),
    Case("freeform", {"gm"}, "/campaign undefine name:Luck", ("/campaign define entries:Luck 2",)),
    Case("freeform", {"gm"}, "/campaign option name:roll value:d20"),
    Case("freeform", {"gm"}, "/campaign show"),
    Case("freeform", {"gm"}, "/call what:Attack"),
    Case("freeform", {"owner"}, "/character set entries:Str 4"),
    Case("freeform", {"owner"}, "/say text:I strike [[Attack]] for [[Damage]]."),
    *(Case(game, {"owner"}, "/roll") for game in SHEETS),
    *(Case("essence", {"owner"}, line, TABLE) for line in ("/roll what:Road", "/odds what:Road", "/say text:[[Road]]")),
]
"""Uses that the permissions test has no reason to tell apart."""
RICH = ("/session start", "/session end advances:3")

SEVERAL_COMMITS = ("/campaign import", "delete-campaign", "erase")
"""Rolling back their first commit changes what they do. `benchmarks.neighbours` times them."""
EDITS = {"pendragon": "Sword 15", "pegasus": "Strength 3", "onyx": "Agility d10", "forge": "Agility 3"}


async def build(database, game, large):
    async with playing(database) as player:
        await player.type("gm", f"/campaign create name:Saga system:{game}")
        for who, (name, entries) in zip(("p1", "p2", "gm"), SHEETS[game].items(), strict=True):
            filler = (
                [FILLER[game].format(f"Z{n:03}x") for n in range(ENTRIES - entries.count(",") - 1)] if large else []
            )
            await player.type(
                who, f"/character create name:{name} npc:{who == 'gm'} entries:{', '.join([entries, *filler])}"
            )
        await player.type("gm", "/character reveal character:Spy")
        for batch in range(4 * large):
            copies = (CHARACTERS - 3) // 4
            if batch == 0:
                copies += 1
            await player.type("gm", f"/character create name:Extra {batch} template:Spy count:{copies}")
        for line in _stock(game) if large else ():
            await player.type("gm", line)
        for number in range(10):
            await player.type("p1", f"/roll what:{ROLLS.get(game, 'Athletics difficulty:5')}")
            await player.type("p2", "/roll what:2d6+1")
            await player.type("p2", f"/character set entries:counter Rope {number}")
        await player.type("p1", "/character set entries:counter Rope 1")
    if large:
        _lengthen_journal(database)


def _stock(game):
    """Commands that bring a campaign near its other limits, and leave room for what an action adds."""
    lines = [stock.loot(80), *stock.clocks(8), *(stock.table(f"List {number}") for number in range(20))]
    if game == "freeform":
        lines += stock.definitions(numbers=195, rolls=95)
    if game == "pendragon":
        lines += [f"/character set character:{name} entries:{stock.children(name, 12)}" for name in ("Ida", "Bo")]
    return lines


def _lengthen_journal(database):
    """Repeats the latest rows, which are rolls and changes."""
    with closing(sqlite3.connect(database)) as connection, connection:
        [(last,)] = connection.execute("SELECT max(seq) FROM journal")
        laps = f"WITH RECURSIVE laps(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM laps WHERE n < {JOURNAL_ROWS // 30})"
        copied = "at, user_id, kind, audience, shared, undoable, undone, data, stored"
        connection.execute(
            f"{laps} INSERT INTO journal (campaign_id, seq, {copied}) "
            f"SELECT campaign_id, seq + 30 * n, {copied} FROM laps, journal WHERE seq > {last - 30} ORDER BY 2"
        )
        connection.execute(
            f"{laps} INSERT INTO subjects SELECT campaign_id, character_id, seq + 30 * n FROM laps, subjects "
            f"WHERE seq > {last - 30}"
        )


def crowd(database):
    """Copies the one campaign into as many other servers."""
    own = {"id": "n", "campaign_id": "n", "guild_id": "n", "channel_id": "n", "user_id": "n", "interaction_id": "NULL"}
    with closing(sqlite3.connect(database)) as connection, connection:
        others = f"WITH RECURSIVE others(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM others WHERE n < {CAMPAIGNS - 1})"
        for table in ("campaigns", "bindings", "characters", "journal", "subjects"):
            columns = [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(
                name if (table, name) == ("characters", "id") else own.get(name, name) for name in columns
            )
            connection.execute(f"{others} INSERT INTO {table} SELECT {values} FROM others, {table}")


async def prepare(player, case):
    """Plays the steps before an action, and returns what makes its interaction."""
    for who, verb, rest, dice in steps(case):
        if verb == "press":
            await player.send(
                player.action(who, next(c["custom_id"] for c in player.components() if c.get("label") == rest))
            )
        elif verb in ("choose", "pick"):
            key = "value" if verb == "choose" else "label"
            offered = ((menu, each) for menu in player.components() for each in menu.get("options", ()))
            menu, option = next((menu, each) for menu, each in offered if each[key] == rest)
            await player.send(player.action(who, menu["custom_id"], [option["value"]]))
        elif verb == "fill":
            form = player.wire.sent[-1]
            kept = [box["component"].get("value") or "" for box in form["components"][1:]]
            await player.send(player.action(who, form["custom_id"], [rest, *kept], form=True))
        else:
            await player.type(who, rest, dice)
    who = "p1" if "owner" in case.allowed else "gm"
    action = case.action
    if action.startswith(("/campaign create", "new-campaign", "create-campaign")):
        await player.type("gm", "/campaign unbind")
    if action.startswith("/"):
        return lambda: player.command(who, action.removesuffix("…"), typing=action.endswith("…"))
    if ":" in action:
        [campaign_id] = (await player.runtime.database.campaigns_in(HERE.guild_id)).values()
        state = await player.runtime.read(campaign_id)
        custom_id = action.format(**{each.name: key for key, each in state.characters.items()})
        return lambda: player.action(who, custom_id, case.values, form=bool(case.values))
    form = next((each["custom_id"] for each in player.wire.sent[::-1] if "custom_id" in each), "")
    if action_of(form).partition(":")[0] == action:
        return lambda: player.action(who, form, case.values, form=True)
    for each in player.components():
        if action_of(each["custom_id"]).removeprefix("page:").partition(":")[0] == action:
            values = case.values or [option["value"] for option in each.get("options", ())[:1]]
            return lambda: player.action(who, each["custom_id"], values, form=bool(values) and "options" not in each)
    if case.before:
        raise LookupError("its control is not in sight")
    return lambda: player.action(who, action)


async def measure(template, scratch, case, quick):
    shutil.copy(template, scratch)
    async with playing(scratch) as player:
        interaction = await prepare(player, case)
        runtime = player.runtime
        [campaign_id] = (await runtime.database.campaigns_in(HERE.guild_id)).values()
        state = await runtime.read(campaign_id)
        samples = []
        most = 3 if quick else 8
        with patch.object(Connection, "commit", Connection.rollback):
            while len(samples) < 2 or (len(samples) < most and sum(seconds for seconds, _ in samples) < 0.5):
                runtime._states.keep(state)
                payload = interaction()
                start = time.process_time()
                seconds, size = await player.send(payload)
                samples.append((time.process_time() - start if quick else seconds, size))
                await runtime.rebound(HERE.channel_id)
                await runtime.bound(HERE.channel_id)
    return 1000 * median(seconds for seconds, _ in samples[1:]), median(size for _, size in samples)


async def all_cases(database):
    """The actions of the permissions test, everyday ones in each game, and each way of completing an option."""
    cases = [case for case in CASES if not case.action.startswith(SEVERAL_COMMITS)]
    cases += FEATURES
    for game in SHEETS:
        lines = [line.format(roll=ROLLS.get(game, "Athletics difficulty:5")) for line in EVERY_GAME]
        lines += [f"/character set entries:{EDITS[game]}"] if game in EDITS else []
        cases += [Case(game, {"owner"}, line) for line in [*lines, "/roll what:s…"]]
    cases += [Case("pegasus", {"owner"}, f"/{line}") for line in PEGASUS]
    cases += [Case(game, {"owner"}, "/advance ability:Stealth", RICH) for game in ("pegasus", "onyx", "forge")]
    async with playing(database) as player:
        seen = set()
        for command in player.bot.tree.walk_commands():
            for option in command.parameters if isinstance(command, app_commands.Command) else ():
                completer = getattr(command._params[option.name]._annotation, "_completer", None)
                if completer and completer not in seen:
                    seen.add(completer)
                    game = (
                        command.root_parent.name
                        if command.root_parent and command.root_parent.name in SHEETS
                        else "pendragon"
                    )
                    filled = {"against": " opponent:Bo", "defence": " target:Bo", "value": " name:trust"}.get(
                        option.name, ""
                    )
                    cases.append(Case(game, {"owner"}, f"/{command.qualified_name}{filled} {option.display_name}:s…"))
    return cases


async def memory(database):
    """Resident megabytes as ever more campaigns are touched."""
    async with playing(database) as player:
        marks = {}
        for number in range(1, CAMPAIGNS):
            payload = player.command("p1", "/sheet character:Ida")
            await player.send(
                payload | {"channel_id": str(number), "channel": payload["channel"] | {"id": str(number)}}
            )
            player.wire.sent.clear()
            if number == 1 or not (number + 1) % 2500:
                marks[number + 1] = psutil.Process().memory_info().rss / 2**20
    print("\nMemory, by campaigns touched: " + ", ".join(f"{count:,}: {mb:.0f} MB" for count, mb in marks.items()))


async def timed_rows(folder, cases, sizes, quick):
    """For each action of one game: its milliseconds and the length of its answer, at each size."""
    rows = []
    for case in cases:
        figures = []
        try:
            for size in sizes:
                figures.append(await measure(folder / size, folder / "scratch", case, quick))
        except Exception as error:
            # This driver cannot set up or repeat some actions. They are listed, not dropped.
            small = f" ({figures[0][0]:.2f} ms when small)" if figures else ""
            print(f"Not timed when {size}: {case.game} {case.action}{small}: {error!r:.150}", flush=True)
        else:
            rows.append((case, *figures))
            print(case.game, repr(case.action), *(f"{ms:.1f}" for ms, _ in figures), file=sys.stderr)
        gc.collect()
    return rows


def report(rows):
    print(
        "\n| Game | Action (… is a completion) | Small, ms | Large ÷ small | Its answer ÷ small's | Crowded ÷ small |"
    )
    print("|---|---|--:|--:|--:|--:|")
    for case, (small, said), (large, said_large), *crowded in sorted(rows, key=lambda row: -row[2][0] / row[1][0]):
        among_many = f"{crowded[0][0] / small:.2f}" if crowded else ""
        ratios = f"{large / small:.2f} | {said_large / said:.1f} | {among_many}"
        print(f"| {case.game} | `{case.action}` | {small:.2f} | {ratios} |")
    print(f"\n{len(rows)} actions. Median of large ÷ small: {median(row[2][0] / row[1][0] for row in rows):.2f}.")


async def main(wanted, quick):
    sizes = ("small", "large") if quick else ("small", "large", "crowded")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        cases = await all_cases(Path(name, "empty"))
        if wanted:
            cases = [case for case in cases if any(text in f"{case.game} {case.action}" for text in wanted)]
        spare_the_collector()
        for game in dict.fromkeys(case.game for case in cases):
            folder = Path(tempfile.mkdtemp(dir=name))
            await build(folder / "small", game, large=False)
            await build(folder / "large", game, large=True)
            if not quick:
                shutil.copy(folder / "small", folder / "crowded")
                crowd(folder / "crowded")
                if game == "essence" and not wanted:
                    await memory(folder / "crowded")
            rows += await timed_rows(folder, [case for case in cases if case.game == game], sizes, quick)
    report(rows)


if __name__ == "__main__":
    logging.getLogger("discord").setLevel(logging.ERROR)
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("wanted", nargs="*", metavar="TEXT")
    arguments.add_argument("--quick", action="store_true")
    asyncio.run(main(**vars(arguments.parse_args())))
