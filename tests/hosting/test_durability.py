"""The real `hearthroll serve`, under load."""

import signal

import pytest

from bot.settings import file_url
from bot.store import backup
from tests.hosting.crashes import Awards, crash
from tests.standin.process import serving
from tests.standin.tables import essence, seat
from tests.store.databases import sql


async def test_a_kill_loses_nothing_that_was_confirmed(discord, either_url):
    confirmed, _ = await crash(discord, either_url, rounds=2)
    assert confirmed >= 100


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_a_stop_answers_every_change_that_it_saves(discord, sqlite_url, file, how):
    awards = Awards(discord)
    async with serving(discord, sqlite_url) as bot:
        await seat(discord)
        async with awards.flowing(at_least=100):
            assert await bot.stop(how) == 0
        assert "Traceback" not in bot.log, bot.log
    assert not backup.companion(file, "wal").exists()
    kept, _ = await awards.audit(sqlite_url)
    assert kept == awards.confirmed


async def test_a_backup_while_serving_is_whole(discord, sqlite_url, hearthroll, home):
    awards = Awards(discord)
    async with serving(discord, sqlite_url):
        await seat(discord)
        async with awards.flowing(at_least=100):
            before = awards.confirmed
            assert (await hearthroll("backup", "copy.db", url=sqlite_url)).exit_code == 0
    await awards.audit(file_url(home / "copy.db"), before)


async def test_two_processes_with_a_shard_each_lose_nothing(discord, postgres_url):
    awards = Awards(discord)
    assert {table.shard(2) for table in discord.tables} == {0, 1}
    async with serving(discord, postgres_url, SHARD_COUNT=2, SHARD_IDS=1) as second:
        assert discord.registrations == 0
        async with serving(discord, postgres_url, SHARD_COUNT=2, SHARD_IDS=0) as first:
            await seat(discord)
            async with awards.flowing(at_least=600, in_flight=200):
                pass
            for award, _ in awards.sent.values():
                assert "Earns" in (await award.answer()).text
            shown = {table.guild_id: await essence(discord, table) for table in discord.tables}
            assert (await first.stop(), await second.stop(), discord.registrations) == (0, 0, 1)
    assert await awards.audit(postgres_url) == (awards.sent.keys(), shown)


async def test_the_audit_notices_a_lost_award_and_half_of_one(discord, sqlite_url, running):
    awards = Awards(discord)
    async with running(sqlite_url):
        await seat(discord)
        async with awards.flowing(at_least=10, in_flight=4):
            pass
    await sql(sqlite_url, f"DELETE FROM journal WHERE interaction_id = {min(awards.confirmed)}")
    with pytest.raises(AssertionError, match="1 confirmed awards are lost"):
        await awards.audit(sqlite_url)
    with pytest.raises(AssertionError, match="differ from their journals"):
        await awards.audit(sqlite_url, set())
