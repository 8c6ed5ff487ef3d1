import json
import re
import shutil
import sqlite3

import pytest

from bot.engines.games.pendragon.experience import GainStatus
from bot.engines.registry import SYSTEMS
from bot.services.characters import sheet_changes
from bot.services.chronicle import pages
from bot.services.core.transaction import CampaignTransaction
from bot.services.models import chronicle
from bot.services.models.records import ChronicleEntry, Record
from bot.services.models.replies import Card
from bot.services.runtime.caller import Caller
from bot.services.transfer import campaign_import
from tests.fixtures.generate import FIXTURES
from tests.support.direct import direct
from tests.support.uploads import upload


def chapters(seen):
    return {
        field.name: re.split(r"(?<=\.)\s", field.value.replace("*", "")) for field in seen.messages[0].embeds[0].fields
    }


async def next_year(gm):
    await gm("/pendragon winter")
    await gm("/pendragon spring force:True")


async def test_a_game_with_no_calendar_goes_by_session(table):
    gm, p1, p2 = await table.start("forge")
    assert "Nothing is written yet" in await p1("/chronicle show")
    await p2("/chronicle add text:We met at the inn.")
    await gm("/session start")
    await gm("/session end advances:9")
    await p1("/advance ability:Athletics")
    await gm("/session start")
    await p2("/character retire")
    await p1("/character rename name:Ada")
    assert chapters(await p1("/chronicle show")) == {
        "Before the first session": ["We met at the inn."],
        "Session 1": ["Session 1 begins.", "Ada acquires Athletics 3 (was 2)."],
        "Session 2": ["Session 2 begins.", "Bo retires."],
    }
    await p1("/chronicle show year:3", refused="counts no years")


async def test_years_move_with_the_calendar_and_survive_an_export(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/campaign option name:year value:1325")
    await gm("/pendragon status amount:120 character:Ida note:Held the ford")
    await gm("/pendragon damage amount:17 character:Ida", dice=[1, 6])
    await next_year(gm)
    await gm("/pendragon check ability:Axe character:Bo")
    await gm("/pendragon winter")
    await gm("/pendragon experience character:Bo", dice=[20])
    await gm("/campaign option name:year value:1400")
    first = ["Ida gains 120 Status (Held the ford) and takes a major wound."]
    whole = chapters(await p1("/chronicle show"))
    assert whole["The year 1399"] == first
    assert whole["The year 1400"][-1] == "Bo improves Axe to 13."
    assert "Nothing is written for the year 1325" in await p1("/chronicle show year:1325")

    (file,) = (await (await gm("/campaign export")).files()).items()
    elsewhere = gm.at(table.new_channel())
    await elsewhere("/campaign import name:Copy", file=file)
    assert chapters(await elsewhere("/chronicle show")) == whole
    assert chapters(await elsewhere("/chronicle show year:1399")) == {"The year 1399": whole["The year 1399"]}


async def test_it_holds_nothing_of_an_npc_or_of_a_request_that_waits(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/pendragon status amount:500 character:Spy note:Betrayed the king")
    await gm("/pendragon damage amount:30 character:Spy")
    await gm("/character retire character:Spy")
    await gm("/character give user:p2 character:Spy")
    await p1("/pendragon status amount:9 note:Boasted")
    assert chapters(await gm("/chronicle show")) == {}
    await gm.press("Grant")
    assert list(chapters(await gm("/chronicle show")).values()) == [["Ida gains 9 Status (Boasted)."]]


async def test_it_follows_undo_redo_and_erasure(table):
    gm, p1, p2 = await table.start("pendragon")
    await p1("/chronicle add text:A typo")
    assert "A typo" not in await p1("/undo")
    assert "A typo" not in await p2("/chronicle show")
    await p1.press("Redo")
    assert "A typo" in await p2("/chronicle show")
    await gm("/character retire character:Bo")
    await gm("/undo")
    assert "etire" not in await p2("/chronicle show")
    await gm("/pendragon status amount:5 character:party note:Won")
    await p1("/privacy delete")
    await p1.press("Delete")
    assert list(chapters(await p2("/chronicle show")).values()) == [["Bo gains 5 Status (Won)."]]


async def test_pages_hold_every_line_once_and_text_stays_text(table):
    _, p1, _ = await table.start("essence")
    texts = [f"{number} {'*_' * 490}" for number in range(5)]
    for text in texts:
        await p1(f"/chronicle add text:{text}")
    shown = [await p1("/chronicle show"), await p1.press("Earlier"), await p1.press("Earlier")]
    assert [seen.buttons for seen in shown] == [["Earlier"], ["Earlier", "Later"], ["Later"]]
    assert [seen.text.count("_") for seen in shown] == [980, 980, 490]
    assert "\n0 *_" in shown[2] and (await p1.press("Later")).text == shown[1].text


def rows_of_release_1(suboti):
    """Newest first: a note on Status in 1346, and a spring and a major wound before it."""

    def row(title, body, *deltas):
        return {"card": {"title": title, "body": body}, "deltas": deltas}

    return [
        row("Suboti", "\x02Held the ford\x02\nGains 50", ["characters", suboti, ["sheet", "status"], 0, 50]),
        row("Spring", "", *(["campaign", "", ["setting", key], 1, 0] for key in ("year", "winter"))),
        row("20", "", ["characters", suboti, ["sheet", "major_wound"], False, True]),
    ]


@pytest.mark.parametrize("way", ["database", "export"])
async def test_what_release_1_stored_is_told_and_dated(way, sqlite_path):
    ids, exported = (json.loads((FIXTURES / f"{name}.json").read_bytes()) for name in ("ids", "pendragon"))
    channel = ids["games"]["pendragon"]["channel"]
    suboti = next(each["id"] for each in exported["characters"] if each["name"] == "Suboti")
    records = list(zip((24, 23, 21), rows_of_release_1(suboti), strict=True))
    if way == "database":
        shutil.copy(FIXTURES / "database.sqlite", sqlite_path)
        with sqlite3.connect(sqlite_path) as connection:
            rewrite = "UPDATE journal SET data = ? WHERE seq = ?"
            connection.executemany(rewrite, [(json.dumps(record), seq) for seq, record in records])
        connection.close()
    async with direct(f"sqlite+aiosqlite:///{sqlite_path}") as bot:

        def gm(interaction):
            return Caller(bot.runtime, interaction, ids["gm"], "GM", 0, channel, ids["server"])

        if way == "export":
            for row in exported["journal"]:
                row["record"] = dict(records).get(row["seq"], row["record"])
            await campaign_import.import_file(gm(1), [upload("old.json", json.dumps(exported).encode())], None)
        await sheet_changes.perform(gm(2), "Suboti", GainStatus(amount=-1))
        earlier = ("The year 1344", "Session 1 begins. \x01Suboti\x01 takes a major wound.")
        assert (await pages.show(gm(3), 1344)).card.fields == [earlier]
        assert (await pages.show(gm(4), None)).card.fields == [
            earlier,
            (
                "The year 1345",
                "\x01Suboti\x01 gains 50 Status and loses 1 Status.",
            ),
        ]


async def test_a_gms_erasure_leaves_sessions_and_years_and_takes_their_own_words(table):
    gm, p1, _ = await table.start("pendragon")
    for line in ("/session start", "/session end", "/chronicle add text:Mine", "/pendragon winter"):
        await gm(line)
    await gm("/pendragon spring force:True")
    await gm("/pendragon skip years:2")
    await gm("/privacy delete")
    await gm.press("Delete")
    shown = await p1("/chronicle show")
    assert "Session 1 begins" in shown and "2 quiet years pass" in shown and "Mine" not in shown


@pytest.fixture
def reworded(monkeypatch):
    """Every card in the journal says something else."""
    record = CampaignTransaction.record

    def in_other_words(context, _card, *arguments, **details):
        record(context, Card("Titel", "Zeile", "Kopf", [("Feld", "Zeile")]), *arguments, **details)

    monkeypatch.setattr(CampaignTransaction, "record", in_other_words)


async def test_wounds_and_status_are_told_however_the_cards_are_worded(table, reworded):
    gm, p1, _ = await table.start("pendragon")
    await gm("/pendragon status amount:120 character:Bo note:Held the ford")
    for amount in (15, 1, 15):
        await gm(f"/pendragon damage amount:{amount} character:Bo")
    assert list(chapters(await p1("/chronicle show")).values()) == [
        ["Bo gains 120 Status (Held the ford) and takes a major wound."]
    ]


async def test_a_purchase_is_told_however_its_card_is_worded(table, reworded):
    gm, p1, _ = await table.start("forge")
    await gm("/session start")
    await gm("/session end advances:9")
    await p1("/advance ability:Athletics")
    assert chapters(await p1("/chronicle show"))["Session 1"][-1] == "Ida acquires Athletics 3 (was 2)."


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({("advances",): (3, 1), ("skills", "Swords", "rating"): (2, 3)}, ["Swords 3"]),
        ({("advances",): (3, 1), ("techniques",): (["Feint"], ["Feint", "Brace"])}, ["Brace"]),
        ({("advances",): (3, 1), ("weapons", "Pike", "trained"): (False, True)}, ["Pike"]),
        ({("advances",): (1, 3), ("skills", "Swords", "rating"): (2, 3)}, []),
        ({("advances",): (3, 1)}, []),
    ],
)
def test_a_purchase_that_states_nothing_is_told_from_its_keys(changes, told):
    system = SYSTEMS["onyx"]
    assert [deed.text for deed in system.chronicle.deeds(system.sheets.kinds, changes)] == told


@pytest.mark.parametrize("imported", [False, True])
async def test_erasure_knows_time_from_a_members_words_however_either_is_worded(table, reworded, imported):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/chronicle add text:Session 7 begins.")
    await gm(f"/chronicle add text:<@{p1.id}> was late.")
    await next_year(gm)
    await gm("/pendragon skip years:2")
    if imported:
        (file,) = (await (await gm("/campaign export")).files()).items()
        p2 = p2.at(table.new_channel())
        await gm.at(p2.channel)("/campaign import name:Copy", file=file)

    async def lines_without(member):
        await member("/privacy delete")
        await member.press("Delete")
        shown = chapters(await p2("/chronicle show"))
        return [*shown.get("The year 1", ()), *shown["The year 2"]]

    assert await lines_without(p1) == ["Session 7 begins.", "2 quiet years pass."]
    assert await lines_without(gm) == ["2 quiet years pass."]


@pytest.mark.parametrize(("text", "is_time"), [("Spring comes.", True), ("<@123456789012345678> was late.", False)])
def test_a_row_that_release_2_emptied_keeps_only_the_time(text, is_time):
    entry = ChronicleEntry(text)
    assert chronicle.tells_only_the_time(entry, Record(card=Card("Erased"), chronicle=[entry])) is is_time
