"""What one server's heaviest use costs another: its longest wait, and the host's memory and disk.

Run: python -m benchmarks.neighbours [SCENARIO...]. It needs the `bench` extra, and fails if a figure is over its goal.
`--list` names the scenarios.
Each has a process of its own. The quiet server's commands are due at fixed times and are timed from then, so
a blocked event loop counts against them. There is no network.
"""

import argparse
import asyncio
import base64
import gzip
import json
import logging
import random
import subprocess
import sys
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks import stock
from benchmarks.loopless import playing
from benchmarks.scale import FILLER
from benchmarks.two_servers import Servers, failed
from bot.pictures.portraits import shrink
from bot.text.wording import shortened
from bot.ui.tuning import spare_the_collector, switch_threads_sooner
from tests.support.table import SHEETS

GOALS = {
    "wait_s": 0.25,
    "odds_s": 1,
    "refused": 0,
    "growth_mb": 100,
    "roll_bytes": 250,
    "change_bytes": 2000,
    "evicted": 0,
}
JOURNAL_ROWS = 100_000
ROLLS = {
    "essence": "Knowledge difficulty:9",
    "pendragon": "Sword",
    "pegasus": "Climbing complexity:3",
    "onyx": "Survival difficulty:5",
    "forge": "Athletics difficulty:5",
}

CROWD_COMMANDS = {
    "pendragon": ["/pendragon winter", "/pendragon spring force:True", "/undo"],
    "pegasus": ["/campaign define entries:skill Juggling (Agility)", "/undo"],
    "forge": ["/campaign define entries:skill Juggling (Agility)", "/undo"],
}

PARTY_COMMANDS = [
    "/campaign show",
    "/campaign book",
    "/character list",
    "/session start",
    "/call what:Craft 001x",
    "/session end",
    "/pendragon winter",
    "/character set character:Knight 1 entries:Sword 9",
    "/pendragon spring force:True",
    "/history character:Knight 1",
    "/undo",
    "/pendragon skip years:30",
]


def prose(seed, length=3900):
    return "".join(random.Random(seed).choices("etaoinshrdlucmfw   ", k=length)).strip()


async def spreadsheets(servers):
    await servers.start("pendragon")
    numbers = "Ana\n" + "".join(f"{number}\n" for number in range(9900)) + "Skill,Rank\nSword,9\n"
    commas = "Name: Cy\n" + ("note a" + ", a" * 480 + "\n") * 20

    async def bring():
        await servers.noisy("/character import", ("a.csv", numbers.encode()))
        await servers.noisy("/character import", ("b.txt", commas.encode()))
        await servers.noisy("/character import", ("c.txt", b"Di" + b"\n" * 240_000 + b"Sword 9"))
        await servers.noisy("/character import", ("d.txt", b"Name: Ed\nSword 9" + b"," * 500_000), refused="more than")
        await servers.noisy("/character import", ("e.csv", b"7\n" * 260_000), refused="more than")

    yield "", await servers.beside(bring())


async def gzip_bombs(servers):
    bombs = [gzip.compress(b'{"members":[' + filler * 2**22) for filler in (b"{},[],", b" " * 10)]

    async def bring():
        for bomb in bombs:
            await servers.noisy("/campaign import", ("a.json.gz", bomb), refused="larger than")

    yield "", await servers.beside(bring())


async def slow_odds(servers):
    async def ask(number):
        await asyncio.sleep(number / 1.5)
        await servers.send(servers.player.command("gm", f"/odds what:70d20!kh35+{number}"))

    yield "", await servers.beside(asyncio.gather(*map(ask, range(9))))


async def roll_sizes(servers):
    for game, what in ROLLS.items():
        await servers.start(game)
        before = servers.stored()
        for _ in range(3000):
            await servers.noisy(f"/roll what:{what}")
        yield game, {"roll_bytes": (servers.stored() - before) / 3000}
        await servers.delete()


async def small_changes(servers):
    await servers.start("essence")
    for number in range(19):
        await servers.noisy(f"/character set entries:note {prose(number)}")
    before = servers.stored()

    async def change():
        for number in range(50):
            await servers.noisy("/character set entries:note y")
            await servers.noisy("/character remove entry:Note 20")
            await servers.noisy(f"/character set entries:description {prose('d')} {number}")

    yield "", await servers.beside(change()) | {"change_bytes": (servers.stored() - before) / 150}


async def long_campaign(servers):
    await servers.start("essence")
    await servers.noisy("/session start")
    while (await servers.campaign()).version < JOURNAL_ROWS:
        await asyncio.gather(*(servers.noisy(f"/roll what:{ROLLS['essence']}") for _ in range(100)))
    yield "recap", await servers.beside(servers.noisy("/session recap"))
    yield "history", await servers.beside(servers.noisy("/history"))
    yield "stats", await servers.beside(servers.noisy("/stats"))
    yield "privacy export", await servers.beside(servers.noisy("/privacy export"))
    export = asyncio.ensure_future(servers.noisy("/campaign export"))
    yield "export", await servers.beside(export)
    yield "delete", await servers.beside(servers.delete())
    yield "import", await servers.beside(servers.bring(export.result()["files"]))
    yield "privacy delete", await servers.beside(servers.erase())


async def many_npcs(game, servers):
    await servers.noisy(f"/campaign create name:Loud system:{game}")
    entries = "\n".join(FILLER[game].format(f"Craft {number:03}x") for number in range(450))
    await servers.add_sheet("Guard", entries, npc=True)
    async for step in _crowd(servers, CROWD_COMMANDS.get(game, [])):
        yield step


async def _guarded(servers, game):
    """Starts a campaign with an NPC called Guard, who has the fullest sheet."""
    await servers.start(game)
    entries = "\n".join(FILLER[game].format(f"Craft {number:03}x") for number in range(450))
    await servers.add_sheet("Guard", f"{SHEETS[game]['Ida']}\n{entries}", npc=True)


async def large_fight(game, servers):
    """25 a side, each with the fullest sheet."""

    async def press(label):
        [(key, fight)] = (await servers.campaign()).campaign.fights.items()
        ids = {
            "Next round": f"fight-next:{key}:{fight.round}",
            "View": f"fight-view:{key}:0",
            "End": f"fight-end:{key}",
        }
        said = await servers.send(servers.player.action("gm", ids.get(label, f"fight-attack:{key}:{fight.round}:")))
        assert not failed(said), said["text"]

    await _guarded(servers, game)
    yield "start", await servers.beside(servers.noisy("/fight start foes:25 Guard allies:24 Guard"))
    for label in ("Attack", "Next round", "Next round", "View", "End"):
        yield label, await servers.beside(press(label))
    yield "undo", await servers.beside(servers.noisy("/undo"))


async def large_world(servers):
    await servers.start("essence")
    for number in range(1000):
        inside = f" parent:Place {number - 1:03}" if number % 8 else ""
        await servers.noisy(f"/world add kind:location name:Place {number:03} text:{prose(number)}{inside}")
    servers.player.runtime.forget((await servers.campaign()).id)
    for line in (
        "/world show",
        "/world show name:Place 000",
        "/undo",
        "/privacy export",
        "/campaign book",
        "/campaign export",
    ):
        yield line, await servers.beside(servers.noisy(line))
    yield "completion", await servers.beside(servers.complete("/world show name:Palce"))
    yield "privacy delete", await servers.beside(servers.erase())


async def _edited_export(servers, edit):
    """Replaces the campaign by its export as `edit` leaves it, which is how one member gets the most in."""
    [(_, content)] = (await servers.noisy("/campaign export"))["files"]
    await servers.delete()
    edit(values := json.loads(content))
    return [("a.json.gz", gzip.compress(json.dumps(values).encode(), 1))]


def _five_hundred_knights(values):
    [knight] = values["characters"]
    values["characters"] = [knight | {"id": f"k{number}", "name": f"Knight {number}"} for number in range(500)]


async def _party_of(servers, entries):
    """Fills the campaign with 500 player characters who have these entries."""
    await servers.add_sheet("Knight", entries, npc=False)
    await servers.bring(await _edited_export(servers, _five_hundred_knights))


async def _each(servers, *lines):
    for line in lines:
        yield shortened(line.partition("\n")[0], 60), await servers.beside(servers.noisy(line))


async def large_party(servers):
    await servers.noisy("/campaign create name:Loud system:pendragon")
    entries = "".join(f"Craft {number:03}x 9\n" for number in range(450))
    entries += "".join(f"check Craft {number:03}x\n" for number in range(20))
    await _party_of(servers, entries)
    yield "completion", await servers.beside(servers.complete("/call what:Carft"))
    for line in PARTY_COMMANDS:
        yield line, await servers.beside(servers.noisy(line))
    export = asyncio.ensure_future(servers.noisy("/campaign export"))
    yield "export", await servers.beside(export)
    await servers.delete()
    yield "import", await servers.beside(servers.bring(export.result()["files"]))
    yield "privacy delete", await servers.beside(servers.erase())


async def large_rows(servers):
    def enlarge(values):
        request, secret = sorted(values["prompts"], key=lambda prompt: prompt["kind"])
        [roll] = [row for row in values["journal"] if row["kind"] == "roll"]
        record = roll["record"] | {"throws": [{"by": None, "sides": 6, "faces": [1] * 80_000}]}
        record["card"] |= {"body": prose(0, 200_000), "heading": prose(1, 200_000)}
        values["journal"] += [roll | {"seq": seq, "record": record} for seq in range(100, 180)]
        values["prompts"] = [secret | {"key": f"s{seq}", "seq": seq} for seq in range(100, 180)]
        padded = request | {"data": request["data"] | {"text": prose(1, 100_000), "more": [[]] * 1900}}
        values["prompts"] += [padded | {"key": f"r{number}"} for number in range(200)]

    await servers.start("essence")
    await servers.noisy("/session start")
    await servers.noisy("/roll what:Knowledge visibility:blind")
    await servers.send(servers.player.command("p1", "/character create name:Bo entries:Essence 5"))
    files = await _edited_export(servers, enlarge)
    yield "import", await servers.beside(servers.bring(files))
    for line in ("/history", "/stats", "/secrets", "/pending", "/session recap"):
        yield line, await servers.beside(servers.noisy(line))
    yield "reveal", await servers.beside(servers.send(servers.player.action("gm", "reveal:s100")))


async def long_chronicle(servers):
    """Every row is in the chronicle: the newer half as this release writes it, and the older as 1.0.0 did."""

    def fill(values):
        row = values["journal"][0]
        [knight] = values["characters"]
        values["campaign"]["setting"] |= {"year": 1400, "elapsed": 50}
        card = {"title": "Ida", "body": "Gains 5"}
        half = JOURNAL_ROWS // 2
        status = [["characters", knight["id"], ["sheet", "status"], 0, 5]]
        spring = [["campaign", "", ["setting", key], 1, 0] for key in ("year", "winter")]
        records = [{"card": card, "deltas": status if number % 1000 else spring} for number in range(half)]
        records += [{"card": card, "chronicle": [[prose(number, 80), number // 1000]]} for number in range(half)]
        values["journal"] = [row | {"seq": seq, "record": record} for seq, record in enumerate(records, 1)]

    await servers.start("pendragon")
    await servers.bring(await _edited_export(servers, fill))
    for line in ("/chronicle show", *(f"/chronicle show year:{year}" for year in (1351, 1300)), "/campaign book"):
        yield line, await servers.beside(servers.noisy(line))


async def portraits(servers):
    Image.effect_noise((320, 320), 30).save(noise := BytesIO(), "PNG")
    Image.effect_noise((1250, 1250), 30).resize((5000, 5000)).convert("RGB").save(photo := BytesIO(), "JPEG")

    def multiply(values):
        [knight] = values["characters"]
        portrait = base64.b64encode(shrink(noise.getvalue())).decode()
        values["characters"] = [
            knight | {"id": f"k{number}", "name": f"Knight {number}", "portrait": portrait} for number in range(500)
        ]

    await servers.start("pendragon")
    await servers.noisy("/character set entries:spouse Ernalda")
    payload = servers.player.command("gm", "/character portrait image:")
    servers.player.bot.http.get_from_cdn = lambda _url: asyncio.sleep(0, photo.getvalue())
    yield "upload", await servers.beside(servers.send(payload))
    yield "import", await servers.beside(servers.bring(await _edited_export(servers, multiply)))
    for line in ("/campaign book", "/campaign export"):
        yield line, await servers.beside(servers.noisy(line))


async def long_notes(servers):
    await servers.noisy("/campaign create name:Loud system:essence")
    await servers.noisy("/character create name:Guard npc:True entries:Brawn d6")
    for number in range(20):
        await servers.noisy(f"/character set character:Guard entries:note {prose(number)}")
    async for step in _crowd(servers, []):
        yield step
    yield "book", await servers.beside(servers.noisy("/campaign book", refused="Even compressed"))


async def much_loot(servers):
    """100 things, split among 500 sheets that they fill."""
    await servers.noisy("/campaign create name:Loud system:essence")
    await _party_of(servers, "\n".join(FILLER["essence"].format(f"Craft {number:03}x") for number in range(390)))
    thing = f"{stock.word(0)} silver trinkets"
    async for step in _each(
        servers,
        stock.loot(100),
        "/loot show",
        f"/loot take item:{thing} amount:5 character:Knight 1",
        f"/loot give item:{thing} amount:2 to:Knight 2 character:Knight 1",
        f"/loot split item:{thing}",
        "/loot split",
        "/history",
        "/undo",
    ):
        yield step
    yield "completion", await servers.beside(servers.complete(f"/loot give item:{thing} to:Knihgt"))
    said = await servers.noisy("/sheet character:Knight 1")
    yield "Give", await servers.beside(servers.press(said, "Give"))


async def many_tables(servers):
    """A world of tables of 500 lines, ten that each roll nine of them, and one result of 50 rolls, 5 deep."""

    async def fill():
        for number in range(490):
            await servers.noisy(stock.table(stock.word(number), "deck" if number % 2 else "table", tag=number))
            await servers.noisy(stock.table(f"Spare {number}", tag=number))

    await servers.start("essence")
    yield "add 980", await servers.beside(fill())
    wide = ["\n".join(f"[[{stock.word(9 * group + number)}]]" for number in range(9)) for group in range(11)]
    for group in range(10):
        await servers.noisy(f"/world add kind:table name:Wide {group} text:{wide[group]}")
    await servers.noisy("/world add kind:table name:Deep 1 text:" + "[[Qab]] " * 41 + "[[200d6]] " * 5)
    for depth in (2, 3, 4):
        await servers.noisy(f"/world add kind:table name:Deep {depth} text:[[Deep {depth - 1}]]")
    async for step in _each(
        servers,
        f"/world add kind:table name:Wide text:{wide[10]}",
        "/roll what:Wide",
        "/say text:" + " ".join(f"[[Wide {group}]]" for group in range(10)),
        "/roll what:Deep 4",
        "/say text:" + "[[Deep 4]] " * 10,
        "/odds what:Wide",
        "/world show",
        "/world show name:Wide",
        "/world edit name:Qaa text:Nothing",
        "/undo",
        "/campaign book",
    ):
        yield step
    yield "completion", await servers.beside(servers.complete("/roll what:Spaer"))
    export = asyncio.ensure_future(servers.noisy("/campaign export"))
    yield "export", await servers.beside(export)
    await servers.delete()
    yield "import", await servers.beside(servers.bring(export.result()["files"]))
    yield "the first roll after it", await servers.beside(servers.noisy("/roll what:Wide"))


async def many_clocks(servers):
    async def tick():
        for line in stock.clocks(10):
            await servers.noisy(line)
        for number in range(120):
            await servers.noisy(f"/clock tick name:{stock.word(number % 10)} nears")

    await servers.start("essence")
    yield "add 20, and fill 10", await servers.beside(tick())
    async for step in _each(servers, "/clock show", "/undo"):
        yield step


async def large_families(servers):
    """500 player characters, each with 20 marriages and 210 children, which leaves room for 30 years of births."""
    await servers.noisy("/campaign create name:Loud system:pendragon")
    marriages = [f"spouse {stock.word(number)} (married 1300, died 1300)" for number in range(19)]
    await _party_of(servers, "\n".join(["Age 30", *marriages, "spouse Ernalda", stock.children("Kin", 210)]))
    async for step in _each(
        servers,
        "/pendragon family character:Knight 1",
        "/character set character:Knight 2 entries:spouse Knight 3",
        "/character rename name:Hero character:Knight 3",
        "/pendragon winter",
        "/pendragon spring force:True",
        "/pendragon skip years:30",
        "/chronicle show",
        "/undo",
        "/character set character:Knight 1 entries:child Una aged 16",
        "/campaign book",
    ):
        yield step


async def whole_fights(servers):
    """The odds of 25 a side, each with the fullest sheet, in each game with combat."""
    for game in ("pendragon", "onyx", "forge"):
        await _guarded(servers, game)
        line = "/fight start foes:25 Guard allies:24 Guard"
        yield f"{game}, before it starts", await servers.beside(servers.noisy(f"{line} odds:True"))
        board = await servers.noisy(line)
        view = await servers.press(board, "View")
        yield f"{game}, as it stands", await servers.beside(servers.press(view, "Odds"))
        await servers.delete()


async def many_definitions(servers):
    """300 Freeform definitions over 500 sheets, each with 100 rolls of its own that use them."""
    await servers.noisy("/campaign create name:Loud system:freeform")
    for line in stock.definitions(numbers=200, rolls=100):
        await servers.noisy(line)
    numbers = [FILLER["freeform"].format(f"Craft {number:03}x") for number in range(350)]
    rolls = [f"Own {stock.word(number)} = Move {stock.word(number)}+{number}" for number in range(100)]
    await _party_of(servers, "\n".join(["Str 3", *numbers, *rolls]))
    async for step in _each(
        servers,
        "/campaign define entries:Qaa 2",
        "/undo",
        "/campaign undefine name:Qhr",
        "/campaign option name:roll value:2d6",
        "/campaign show",
        "/sheet character:Knight 1",
        "/roll what:Own Qaa character:Knight 2",
        "/call what:Move Qaa",
        "/party",
        "/campaign book",
    ):
        yield step
    yield "completion", await servers.beside(servers.complete("/call what:Mvoe"))


async def large_pools(servers):
    await servers.start("freeform")
    await servers.noisy("/campaign option name:roll value:pool")
    await servers.noisy("/character set entries:Horde 1000")
    await servers.noisy("/character create name:Bo npc:False entries:Horde 999")
    async for step in _each(
        servers,
        "/roll what:Horde character:Ida",
        "/odds what:Horde character:Ida",
        "/roll what:Horde character:Ida opponent:Bo",
        "/odds what:Horde character:Ida opponent:Bo",
        "/say character:Ida text:" + "[[Horde]] " * 10,
    ):
        yield step
    await servers.noisy("/campaign unbind")
    for pool in (
        "/pegasus roll pool:1000 complexity:4 difficulty:500",
        "/forge roll pool:500 defence:500",
        "/onyx roll dice:1000d12 difficulty:7",
    ):
        async for step in _each(servers, pool, f"{pool} odds:True"):
            yield step


async def _crowd(servers, commands):
    """Fills the campaign with copies of Guard, and does all that touches every sheet."""

    async def copy():
        for batch in range(10):
            copies = 50 if batch else 49
            await servers.noisy(f"/character create name:Troop {batch} template:Guard count:{copies}")

    yield "make 500", await servers.beside(copy())
    servers.player.runtime.forget((await servers.campaign()).id)
    yield "load", await servers.beside(servers.noisy("/sheet character:Guard"))
    everyday = ["/history", "/undo", "/character list", "/stats", "/session start", "/session end"]
    for line in (*everyday, *commands):
        yield line, await servers.beside(servers.noisy(line))
    yield "/undo of a stranger", await servers.beside(servers.noisy("/undo character:Nobody", refused="no character"))
    yield "completion", await servers.beside(servers.complete("/sheet character:Tropo"))
    export = asyncio.ensure_future(servers.noisy("/campaign export"))
    yield "export", await servers.beside(export)
    yield "delete", await servers.beside(servers.delete())
    yield "import", await servers.beside(servers.bring(export.result()["files"]))


SCENARIOS = {
    each.__name__: each
    for each in (
        spreadsheets,
        gzip_bombs,
        slow_odds,
        roll_sizes,
        small_changes,
        long_campaign,
        long_notes,
        large_world,
        large_party,
        large_rows,
        long_chronicle,
        portraits,
        much_loot,
        many_tables,
        many_clocks,
        large_families,
        whole_fights,
        many_definitions,
        large_pools,
    )
}
SCENARIOS |= {f"{game}_npcs": partial(many_npcs, game) for game in FILLER}
SCENARIOS |= {f"{game}_fight": partial(large_fight, game) for game in ("pendragon", "onyx", "forge")}


async def run(name):
    """Whether all figures met their goals."""
    over = []
    with tempfile.TemporaryDirectory() as folder:
        async with playing(database := Path(folder, "bot.db")) as player:
            player.runtime.is_member = lambda _server, _user: asyncio.sleep(0, True)
            servers = Servers(player, database)
            await servers.quiet("campaign create", name="Quiet", system="essence")
            await servers.quiet("character create", name="Ida", entries=SHEETS["essence"]["Ida"], npc=False)
            await servers.quiet("odds", what="3d6")
            spare_the_collector()
            switch_threads_sooner()
            async for step, figures in SCENARIOS[name](servers):
                missed = [figure for figure, value in figures.items() if value > GOALS.get(figure, value)]
                shown = ", ".join(f"{figure} {round(value, 3):g}" for figure, value in figures.items())
                if missed:
                    shown += f"  OVER: {', '.join(missed)}"
                print(f"{name} {step}".strip() + f": {shown}", flush=True)
                over += missed
    return not over


if __name__ == "__main__":
    logging.getLogger("discord").setLevel(logging.ERROR)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO")
    parser.add_argument("--list", action="store_true")
    arguments = parser.parse_args()
    if arguments.list:
        print(*SCENARIOS, sep="\n")
        sys.exit()
    if unknown := [name for name in arguments.names if name not in SCENARIOS]:
        parser.error(f"There is no scenario called {unknown[0]}. --list names them.")
    names = arguments.names or list(SCENARIOS)
    if len(names) == 1:
        sys.exit(not asyncio.run(run(names[0])))
    sys.exit(max([subprocess.run([sys.executable, "-m", __spec__.name, name]).returncode for name in names]))
