import asyncio
import gzip
import json
import sys
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engines.core.actor import Deed
from bot.engines.registry import SYSTEMS
from bot.refusal import Refusal
from bot.services.campaigns import campaigns, deletion
from bot.services.characters import sheet_views
from bot.services.core.transaction import changing
from bot.services.journal import history, stats
from bot.services.models.replies import Card
from bot.services.table import sessions
from bot.services.transfer import campaign_import, exports
from bot.services.world import world_views
from bot.store.journal import Search
from bot.store.writing import slices
from bot.ui.rendering import embeds
from tests.fixtures.generate import FIXTURES
from tests.store.databases import contents
from tests.support.direct import GM, direct, on_a_new_database
from tests.support.uploads import everyone, upload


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
    assert (await gm("/undo")).title == "Nothing to undo"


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


def prompt_of(kind, data):
    return {"key": "abcdefgh", "kind": kind, "seq": 1, "at": 0, "by": 1, "data": data}


def altered(change):
    values = json.loads((FIXTURES / "essence.json").read_bytes())
    change(values)
    return json.dumps(values).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "cut short"),
        (lambda: b"[1]", "not an export"),
        (lambda: b'{"campaign":' + b"[" * 100_000, "nested too deeply"),
        (lambda: b"\xff\xfe{\x00", "not UTF-8"),
        (lambda: gzip.compress(b"{}" * 5000)[:-20], "give all"),
        (lambda: gzip.compress(b" " * (129 * 2**20), 1), "larger than any export"),
        (lambda: gzip.compress(b'{"members": [' + b"[]," * 2**22), "larger than any export"),
        (lambda: altered(lambda v: v["journal"].append(v["journal"][0])), "twice"),
        (lambda: altered(lambda v: v.pop("lore")), "lacks its lore"),
        (lambda: altered(lambda v: v.update(prompts=[{"kind": "call"}])), "does not fit"),
        (lambda: altered(lambda v: v.update(prompts=[prompt_of("request", {"undo": "x"})])), "does not fit"),
        (lambda: altered(lambda v: v.update(prompts=[prompt_of("notice", {"shared": []})])), "does not fit"),
        (lambda: altered(lambda v: v.update(prompts=[{"data": {"x": [[]] * 2000}}])), "larger than any that"),
        (lambda: altered(lambda v: v.update(prompts=[{"text": "x" * 2**17}])), "larger than any that"),
        (lambda: altered(lambda v: None) + b"x", "damaged"),
        (lambda: (FIXTURES / "essence-character.json").read_bytes(), "/character import"),
        (lambda: altered(lambda v: v.update(format=3)), "newer release"),
        (lambda: altered(lambda v: v["campaign"].update(system="chess")), "does not know"),
        (lambda: altered(lambda v: v["characters"].append(v["characters"][0])), "twice"),
        (lambda: altered(lambda v: v["characters"][0]["sheet"].update(essence=-1)), "essence"),
        (lambda: altered(lambda v: v["characters"][0].update(name="a\x01b")), "name"),
        (lambda: altered(lambda v: v["lore"][0].update(parent=v["lore"][0]["id"])), "levels deep"),
        (lambda: altered(lambda v: v["journal"].append(7)), "journal"),
        (lambda: altered(lambda v: v["journal"][0]["record"]["card"].update(title="\ud800")), "is not text"),
    ],
)
async def test_a_bad_export_is_refused_and_changes_nothing(sqlite_table, content, cause):
    await sqlite_table.gm("/campaign import", file=("saga.json", content()), refused=cause)
    await sqlite_table.gm("/campaign show", refused="no campaign")
    assert not any(rows for name, rows in (await contents(sqlite_table.url)).items() if name != "facts")


async def test_an_export_too_large_for_discord_is_compressed_then_split_and_comes_back(database_url):
    async with direct(database_url) as bot:
        await bot.start("pendragon")
        bot.runtime.is_member = everyone
        [whole] = (await exports.campaign(bot.caller(GM))).files
        names = []
        for channel, limit in enumerate((len(whole.content) - 1, 1200), 10):
            caller = bot.caller(GM)
            caller.file_limit = limit
            reply = await exports.campaign(caller)
            files = [file for each in (reply, *reply.then) for file in each.files]
            assert all(len(file.content) <= limit for file in files)
            names.append([file.name for file in files][:2])
            await campaign_import.import_file(
                bot.caller(GM, channel), [upload(*file) for file in files], f"Copy {channel}"
            )
            assert (await bot.stored(channel)).state.characters == (await bot.view()).state.characters
        assert names == [["saga.json.gz"], ["saga.json.gz.001", "saga.json.gz.002"]]


async def test_a_gm_with_a_high_upload_limit_gets_parts_that_anyone_can_upload(database_url, monkeypatch):
    monkeypatch.setattr("bot.services.transfer.export_files._PART", 1200)
    async with direct(database_url) as bot:
        await bot.start("pendragon")
        reply = await exports.campaign(replace(bot.caller(GM), file_limit=500 * 2**20))
        sizes = [len(file.content) for each in (reply, *reply.then) for file in each.files]
        assert len(sizes) > 1 and max(sizes) <= 1200


def paths(value, path=()):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from paths(inner, (*path, key))


STRANGE = st.sampled_from([None, True, -1, 0, 1, 2**70, 0.5, "", "x", "1", "\x06", [], {}, ["x"], {"x": 1}, "x" * 5000])


@settings(max_examples=settings().max_examples // 2)
@given(
    st.sampled_from([game for game in sorted(SYSTEMS) if (FIXTURES / f"{game}.json").exists()]),
    st.randoms(use_true_random=False),
    STRANGE,
)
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
            await campaign_import.import_file(bot.caller(GM), [upload("a.json", json.dumps(values).encode())], None)
        except Refusal:
            return
        view = await bot.stored()
        replies = [world_views.overview(view), await history.show(bot.caller(GM), None)]
        replies += [sheet_views.sheet_reply(view, each) for each in view.state.characters.values()]
        with suppress(Refusal):
            replies += [await stats.show(bot.caller(GM), None), await sessions.recap(bot.caller(GM), None)]
        assert all(embeds.pages(reply.card) for reply in replies)

    on_a_new_database(play)


async def test_requests_calls_and_hidden_rolls_work_after_an_import(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/session start")
    await p1("/character set entries:Essence 4")
    await gm("/call what:d100")
    await p1.press("Roll", dice=[61])
    await p1("/roll what:Brawn opponent:Spy visibility:blind")
    file, channel = await export_of(gm), table.new_channel()
    gm, p1, p2 = (each.at(channel) for each in (gm, p1, p2))
    await gm("/campaign import name:Copy", file=file)
    await gm("/pending")
    await gm.press("Grant 1")
    assert "Essence 4" in await p1("/sheet") and "Essence 0" in await table.sheet("Ida")
    await p2("/pending")
    await p2.press("Roll", dice=[62])
    [key] = (await gm("/secrets")).options
    assert "Revealed: Ida rolls Brawn" in await gm.choose(key)
    assert "d10" in await gm.press("View")
    assert "Request for Ida" in await table.gm("/pending")


async def test_an_edited_export_gives_nothing_to_someone_who_is_not_a_member(table):
    gm, p1, _ = await table.start("essence")
    await p1("/world add kind:note name:Planted text:Planted")
    await gm("/campaign gm user:p1")
    await p1("/roll what:d6 note:Planted visibility:private")
    (name, content), outsider = await export_of(gm), table.foreigner()
    edited = content.replace(str(p1.id).encode(), str(outsider.id).encode())
    there = gm.at(table.new_channel())
    assert "not in this server were left out" in await there("/campaign import name:Copy", file=(name, edited))
    assert "Played by nobody" in await there("/sheet character:Ida")
    assert "Player 2" in await there("/sheet character:Bo")
    assert "GMs\nGM\n" in await there("/campaign show")
    [theirs] = (await (await outsider("/privacy export")).files()).values()
    assert json.loads(theirs)["campaigns"] == []


async def test_discord_is_asked_about_a_bounded_number_of_users(database_url):
    def crowded(values):
        values["server"] = "5"
        values["journal"] = [values["journal"][0] | {"seq": seq, "user": str(seq)} for seq in range(1, 600)]

    asked = []

    async def is_member(_guild_id, user_id):
        asked.append(user_id)
        return True

    async with direct(database_url) as bot:
        bot.runtime.is_member = is_member
        await campaign_import.import_file(bot.caller(GM), [upload("a.json", altered(crowded))], None)
        assert len(asked) == campaign_import.MOST_USERS_CHECKED
        assert (await bot.stored()).state.members.keys() == {GM, *asked}


def lengthened(rows, **last):
    def lengthen(values):
        row = values["journal"][-1]
        values["journal"] = [
            row | {"seq": seq, "record": {"card": {"title": sha256(str(seq).encode()).hexdigest()}}}
            for seq in range(rows, 0, -1)
        ]
        values["journal"][-1] |= last

    return altered(lengthen)


async def test_an_import_that_fails_at_its_last_row_leaves_nothing(database_url):
    async with direct(database_url) as bot:
        with pytest.raises(Refusal, match="kind"):
            await campaign_import.import_file(bot.caller(GM), [upload("a.json", lengthened(3000, kind="x"))], None)
        assert not any((await contents(database_url)).values())


async def test_a_long_campaign_goes_in_and_out_and_away_in_small_commits(database_url):
    async with direct(database_url) as bot:
        database, sizes = bot.runtime.database, []
        commit = database.commit
        database.commit = lambda writes: sizes.append(len(writes.steps)) or commit(writes)
        await campaign_import.import_file(bot.caller(GM), [upload("a.json", lengthened(3000))], None)
        [file] = (await exports.campaign(bot.caller(GM))).files
        assert [row["seq"] for row in json.loads(file.content)["journal"]] == list(range(3001, 0, -1))
        await deletion.delete(bot.caller(GM), (await bot.view()).state.id)
        assert sum(sizes) > 6000 and max(sizes) <= slices.MOST_ROWS
        assert not any((await contents(database_url)).values())


async def test_history_that_does_not_fit_is_left_out_in_so_many_words_and_the_rest_imports(database_url):
    async with direct(database_url) as bot:
        await campaign_import.import_file(bot.caller(GM), [upload("a.json", lengthened(3000))], None)
        reply = await exports.campaign(replace(bot.caller(GM), file_limit=20_000))
        files = [file for each in (reply, *reply.then) for file in each.files]
        kept = len(json.loads(gzip.decompress(b"".join(file.content for file in files)))["journal"])
        assert len(files) == 5 and 500 < kept < 3000 and f"newest {kept:,} entries" in reply.card.body
        await campaign_import.import_file(bot.caller(GM, 8), [upload(*file) for file in files], "Copy")
        assert len(await (await bot.view(8)).journal(Search(9999))) == kept + 1


async def test_an_export_opens_with_its_keys_in_any_order_and_with_a_row_of_50_large_copies(database_url):
    def enlarge(values):
        made = next(row for row in values["journal"] if row["record"]["card"]["body"] == "A new character.")
        made["record"]["deltas"][0][4]["sheet"]["notes"] = ["word " * 790] * 20
        made["record"]["deltas"] *= 50

    content = json.dumps(json.loads(altered(enlarge)), sort_keys=True).encode()
    async with direct(database_url) as bot:
        await campaign_import.import_file(bot.caller(GM), [upload("a.json.gz", gzip.compress(content))], None)
        lines = await (await bot.view()).journal(Search(99))
        assert len(lines) == len(json.loads(content)["journal"]) + 1
        assert max(len(line.data) for line in lines) < 20_000


KILLED_IMPORT = """
import asyncio, os, sys
from bot.services.transfer import campaign_import
from tests.support.direct import GM, direct
from tests.support.uploads import upload

async def main():
    campaign_import._DISCARD_AFTER_SECONDS = 0
    async with direct(sys.argv[1]) as bot:
        commit, commits = bot.runtime.database.commit, iter(range(3))

        async def commit_or_die(writes):
            if next(commits, None) is None:
                os.kill(os.getpid(), 9)
            await commit(writes)

        bot.runtime.database.commit = commit_or_die
        await campaign_import.import_file(bot.caller(GM), [upload("a.json", sys.stdin.buffer.read())], None)

asyncio.run(main())
"""


async def test_a_killed_import_leaves_nothing_behind(database_url):
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_IMPORT, database_url, stdin=asyncio.subprocess.PIPE, cwd=FIXTURES.parents[2]
    )
    await child.communicate(lengthened(3000))
    assert child.returncode == -9 and len((await contents(database_url))["journal"]) > 1000
    async with direct(database_url) as bot:
        assert await bot.runtime.database.campaigns_in(5) == {}
        await bot.runtime.database._sweeping
        assert not any((await contents(database_url)).values())


async def test_an_import_counts_as_one_of_the_importers_campaigns(table, monkeypatch):
    monkeypatch.setattr(campaigns, "MAX_CAMPAIGNS_OF_A_MEMBER", 2)
    gm, p1, _ = await table.start("essence")
    file = await export_of(gm)
    for name in ("One", "Two"):
        await p1.at(table.new_channel())(f"/campaign import name:{name}", file=file)
    third = table.new_channel()
    await p1.at(third)("/campaign import name:Three", file=file, refused="at most 2 campaigns")
    await p1.at(third)("/campaign create name:Three system:onyx", refused="at most 2 campaigns")
    await gm.at(third)("/campaign import name:Three", file=file)
    manager = table.stranger(manager=True)
    for name in ("Four", "Five", "Six"):
        await manager.at(table.new_channel())(f"/campaign import name:{name}", file=file)


async def test_only_a_gm_or_a_manager_imports_into_a_thread_of_a_campaign(table):
    gm, p1, _ = await table.start("essence")
    file, thread = await export_of(gm), table.new_thread()
    await p1.at(thread)("/campaign import name:Mine", file=file, refused="This thread belongs to Saga")
    await gm.at(thread)("/campaign import name:Aside", file=file)
    await table.stranger(manager=True).at(table.new_thread())("/campaign import name:Other", file=file)


async def test_an_export_made_during_the_preview_of_a_large_sheet_imports(table, monkeypatch):
    monkeypatch.setattr("bot.services.transfer.campaign_archive._MOST_REQUEST_VALUES", 1)
    gm, p1, _ = await table.start("essence")
    assert "Not updated yet" in await p1("/character import", file=("a.txt", b"Name: Ida\ncounter Ink 2"))
    assert "Imported" in await gm.at(table.new_channel())("/campaign import name:Copy", file=await export_of(gm))


async def test_a_row_too_large_to_import_is_shortened(database_url, monkeypatch):
    fields = [(f"Rider {number}", "\n".join(["Sword stays: rolls 3 against 15"] * 500)) for number in range(75)]
    async with direct(database_url) as bot:
        await bot.start("pendragon")
        async with changing(bot.caller(GM)) as context:
            context.chronicle(Deed("", "Spring comes."))
            context.record(Card("Spring", fields=fields))
        (short,) = (await exports.campaign(bot.caller(GM))).files
        with monkeypatch.context() as as_in_release_1:
            as_in_release_1.setattr("bot.services.transfer.archives.MAX_ROW", 2**30)
            (whole,) = (await exports.campaign(bot.caller(GM))).files
        assert len(short.content) < 2**20 < len(whole.content)
        for channel, file in ((8, short), (9, whole)):
            await campaign_import.import_file(bot.caller(GM, channel), [upload(*file)], f"Copy {channel}")
            record = json.loads((await (await bot.view(channel)).journal(Search(2)))[1].data)
            assert [title for title, _ in record["card"]["fields"]] == [title for title, _ in fields]
            assert record["card"]["fields"][74][1].endswith("against 15 …")
            assert record["chronicle"][0][0] == "Spring comes."
