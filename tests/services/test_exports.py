import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engines.registry import SYSTEMS
from bot.refusal import Refusal
from bot.services import campaign_import, exports, history, sessions, sheet_views, stats, world_views
from bot.services.replies import File
from bot.services.uploads import Upload
from bot.ui import embeds
from tests.direct import GM, direct, on_a_new_database
from tests.fixtures.evening import FIXTURES


def upload(name, content):
    async def fetch():
        return content

    return Upload(name, len(content), fetch)


async def export_of(gm):
    [(name, content)] = (await (await gm("/campaign export")).files()).items()
    return name, content


@pytest.mark.parametrize("game", SYSTEMS)
async def test_a_campaign_comes_back_the_same(table, game):
    gm, p1, _ = await table.start(game)
    await gm("/session start")
    await gm("/campaign option name:gmless value:off")
    await p1("/world add kind:location name:Town text:Small")
    await gm("/world add kind:point name:Well parent:Town secret:True")
    await p1("/roll what:d1000 visibility:blind", dice=[777])
    await p1('/character set entries:counter Ink 2, note 龍 "x"')
    await gm("/session end")
    file = await export_of(gm)
    recap = await p1("/session recap")
    await gm("/campaign delete")
    await gm.press("Delete")
    await gm("/campaign import", file=file)
    await table.restart()
    before, after = json.loads(file[1]), json.loads((await export_of(gm))[1])
    assert after["journal"].pop(0)["record"]["card"]["heading"] == "Imported"
    for each in (before, after):
        each["characters"].sort(key=str), each["lore"].sort(key=str)
    assert after == before
    assert (await p1("/session recap")).text == recap.text
    assert "777" in await gm("/history character:Ida") and "777" not in await p1("/history")
    await gm("/undo", refused="no change")


async def test_an_import_in_another_server_gives_nobody_rights(table):
    gm, _, _ = await table.start("essence")
    file, foreigner = await export_of(gm), table.foreigner()
    await gm("/campaign import", file=file, refused="plays Saga already")
    await gm.at(table.new_channel())("/campaign import", file=file, refused="called Saga already")
    assert "/character give" in await foreigner("/campaign import name:Ours", file=file)
    assert "GMs\nForeigner\n" in await foreigner("/campaign show")
    assert "Played by nobody" in await foreigner("/sheet character:Ida")
    await foreigner("/essence award amount:5 character:Ida")
    assert "Essence 0" in await table.sheet("Ida")


def altered(change):
    values = json.loads((FIXTURES / "essence.json").read_bytes())
    change(values)
    return json.dumps(values).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "cut short"),
        (lambda: b"[1]", "not an export"),
        (lambda: b"[" * 100_000, "nested too deeply"),
        (lambda: b"\xff\xfe{\x00", "not UTF-8"),
        (lambda: gzip.compress(b"{}" * 5000)[:-20], "give all"),
        (lambda: gzip.compress(b" " * (129 * 2**20), 1), "limit of 128 MiB"),
        (lambda: (FIXTURES / "essence-character.json").read_bytes(), "/character import"),
        (lambda: altered(lambda v: v.update(format=2)), "newer release"),
        (lambda: altered(lambda v: v["campaign"].update(system="chess")), "does not know"),
        (lambda: altered(lambda v: v["characters"].append(v["characters"][0])), "twice"),
        (lambda: altered(lambda v: v["characters"][0]["sheet"].update(essence=-1)), "essence"),
        (lambda: altered(lambda v: v["characters"][0].update(name="a\x01b")), "name"),
        (lambda: altered(lambda v: v["lore"][0].update(parent=v["lore"][0]["id"])), "too deep"),
        (lambda: altered(lambda v: v["journal"].append(7)), "journal"),
        (lambda: altered(lambda v: v["journal"][0]["record"]["card"].update(title="\ud800")), ""),
    ],
)
async def test_a_bad_export_is_refused_and_changes_nothing(sqlite_table, content, cause):
    await sqlite_table.gm("/campaign import", file=("saga.json", content()), refused=cause)
    await sqlite_table.gm("/campaign show", refused="no campaign")


async def test_an_export_too_large_for_discord_is_compressed_then_split_and_comes_back(database_url):
    async with direct(database_url) as bot:
        await bot.start("pendragon")
        [whole] = (await exports.campaign(bot.caller(GM))).files
        names = []
        for channel, limit in enumerate((len(whole.content) - 1, 1200), 10):
            caller = bot.caller(GM)
            caller.file_limit = limit
            reply = await exports.campaign(caller)
            files = [file for each in (reply, *reply.then) for file in each.files]
            assert all(len(file.content) <= limit for file in files)
            names.append([file.name for file in files][:2])
            await campaign_import.bring(bot.caller(GM, channel), [upload(*file) for file in files], f"Copy {channel}")
            assert (await bot.stored(channel)).characters == (await bot.view()).characters
        assert names == [["saga.json.gz"], ["saga.json.gz.001", "saga.json.gz.002"]]
    assert await exports.packed(File("a.json", b"{}"), 100) == [File("a.json", b"{}")]


def paths(value, path=()):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from paths(inner, (*path, key))


STRANGE = st.sampled_from([None, True, -1, 0, 1, 2**70, 0.5, "", "x", "1", "\x06", [], {}, ["x"], {"x": 1}, "x" * 5000])


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(sorted(SYSTEMS)), st.randoms(use_true_random=False), STRANGE)
def test_any_damage_to_an_export_gives_a_refusal_or_a_campaign_that_works(game, chance, strange):
    values = json.loads((FIXTURES / f"{game}.json").read_bytes())
    part = chance.choice(["campaign", "characters", "characters", "lore", "journal", "members"])
    *parents, last = chance.choice(list(paths(values[part], (part,))))
    holder = values
    for key in parents:
        holder = holder[key]
    holder[last] = strange

    async def play(bot):
        try:
            await campaign_import.bring(bot.caller(GM), [upload("a.json", json.dumps(values).encode())], None)
        except Refusal:
            return
        view = await bot.stored()
        replies = [world_views.overview(view), await history.show(bot.caller(GM), None)]
        replies += [sheet_views.sheet_reply(view, each) for each in view.characters.values()]
        with suppress(Refusal):
            replies += [await stats.show(bot.caller(GM), None), await sessions.recap(bot.caller(GM), None)]
        assert all(embeds.pages(reply.card) for reply in replies)

    on_a_new_database(play)
