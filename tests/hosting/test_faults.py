"""Discord and the database misbehaving, with the bot on the wire."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from pydantic_core import from_json
from sqlalchemy import event

from bot.store import engine
from tests.standin.server import PATIENCE, Interaction
from tests.standin.tables import essence, seat
from tests.store.databases import sql


@pytest.fixture
async def bot(discord, running, sqlite_url, monkeypatch):
    monkeypatch.setattr(engine, "LOCK_WAIT_MS", 50)
    async with running(sqlite_url) as bot:
        await seat(discord)
        yield bot


@pytest.fixture
def table(discord):
    return discord.tables[0]


@pytest.fixture
def no_back_off(monkeypatch):
    """discord.py would wait 25 seconds in all between its five tries."""

    class Hurried:
        Lock = asyncio.Lock

        @staticmethod
        async def sleep(_seconds):
            await asyncio.sleep(0)

    monkeypatch.setattr("discord.webhook.async_.asyncio", Hurried)


def award(table, **trouble):
    return Interaction(table, "essence award", {"amount": 3}, **trouble)


async def agreed(discord, table, url):
    """The essence that memory and database both hold, after which the bot has to take another award."""
    rows = f"SELECT c.data FROM characters c JOIN bindings USING (campaign_id) WHERE channel_id = {table.channel_id}"
    shown, ((data,),) = await essence(discord, table), await sql(url, rows)
    assert shown == from_json(data)["sheet"].get("essence", 0)
    assert f"Essence **{shown + 1}**" in (await discord.ask(table, "essence award", amount=1)).text
    return shown


async def test_an_interaction_delivered_twice_changes_once(discord, running, either_url, table):
    async with running(either_url) as bot:
        await seat(discord)
        twice = await discord.send(await discord.send(award(table)))
        await twice.answer()
        assert await agreed(discord, table, either_url) == 3
    async with running(either_url) as restarted:
        await discord.send(twice)
        assert await agreed(discord, table, either_url) == 4
    assert (len(twice.answers), bot.desk.faults, restarted.desk.faults) == (1, 0, 0)


async def test_200_changes_to_one_sheet_at_once_all_count(discord, running, either_url, table):
    async with running(either_url):
        await seat(discord)
        answers = await asyncio.gather(*(discord.ask(table, "essence award", amount=1) for _ in range(200)))
        assert len({answer.text for answer in answers}) == 200
        assert await agreed(discord, table, either_url) == 200


@pytest.mark.parametrize("status", [429, 500])
async def test_an_answer_that_discord_puts_off_arrives_once(bot, discord, table, sqlite_url, no_back_off, status):
    put_off = await discord.send(award(table, failures=[status] * 2))
    assert "Earns 3 essences" in (await put_off.answer()).text
    assert await agreed(discord, table, sqlite_url) == 3
    assert (put_off.failures, len(put_off.answers), bot.desk.faults) == ([], 1, 0)


@pytest.mark.parametrize("status", [429, 500])
async def test_when_every_try_fails_the_user_hears_it_was_saved(bot, discord, table, sqlite_url, no_back_off, status):
    answer = await (await discord.send(award(table, failures=[status] * 5))).answer()
    assert "The change was saved" in answer.text and answer.private
    assert await agreed(discord, table, sqlite_url) == 3


@pytest.mark.parametrize("trouble", [{"expired": True}, {"failures": [500] * 10}])
async def test_when_no_answer_gets_through_the_channel_is_told(bot, discord, table, sqlite_url, no_back_off, trouble):
    await discord.send(award(table, **trouble))
    assert "Earns 3 essences" in await asyncio.wait_for(discord.posts[table.channel_id].get(), PATIENCE)
    assert await agreed(discord, table, sqlite_url) == 3


async def test_a_private_roll_whose_token_expired_stays_out_of_the_channel(bot, discord, table):
    await discord.send(Interaction(table, "roll", {"what": "d1+76542", "visibility": "private"}, expired=True))
    posts = discord.posts[table.channel_id]
    told = [await asyncio.wait_for(posts.get(), PATIENCE)]
    await bot.desk.close()
    told += [posts.get_nowait() for _ in range(posts.qsize())]
    assert "7654" not in str(told).replace(",", "").replace(str(table.user_id), "")


async def test_a_locked_database_saves_nothing_and_says_so(bot, discord, table, sqlite_url, file):
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        answer = await discord.ask(table, "essence award", amount=3)
    assert "Nothing was saved: another program has locked the database" in answer.text and answer.private
    assert await agreed(discord, table, sqlite_url) == 0


async def test_a_full_disk_saves_nothing_and_says_so(discord, running, table, sqlite_url):
    def no_room(connection, *_):
        connection.cursor().execute("PRAGMA max_page_count=1")

    async with running(sqlite_url):
        await seat(discord)
    async with running(sqlite_url, lambda bot: event.listen(_pool(bot), "connect", no_room)) as bot:
        saved = 0
        while "Earns" in (answer := await discord.ask(table, "essence award", amount=1)).text:
            assert (saved := saved + 1) < 100
        assert "Nothing was saved: the host's disk is full" in answer.text
        event.remove(_pool(bot), "connect", no_room)
        await bot.desk.hearth.database.engine.dispose()
        assert await agreed(discord, table, sqlite_url) == saved


def _pool(bot):
    return bot.desk.hearth.database.engine.sync_engine


async def test_commands_are_registered_only_when_they_changed(discord, running, sqlite_url):
    def without_roll(bot):
        add_commands = bot.add_commands

        async def all_but_roll():
            await add_commands()
            bot.tree.remove_command("roll")

        bot.add_commands = all_but_roll

    async def registrations(*prepare):
        async with running(sqlite_url, *prepare):
            return discord.registrations

    assert [await registrations(), await registrations(), await registrations(without_roll)] == [1, 1, 2]
    discord.commands = []
    assert await registrations(without_roll) == 3
