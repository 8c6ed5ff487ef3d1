"""Races, which simcord cannot stage: it takes one action at a time."""

import asyncio
from dataclasses import replace

import pytest

from bot.engines.editing.edits import SetEntries
from bot.engines.games.essence.advancement import Award
from bot.refusal import Refusal
from bot.services.campaigns import campaigns
from bot.services.characters import creation, sheet_changes
from bot.services.core.commit import AlreadyDone
from bot.services.core.transaction import changing
from bot.services.rolling import macros
from bot.services.rolling.calls import calls
from bot.services.rolling.planning import RollRequest
from bot.services.router import ROUTER
from bot.services.runtime import cache
from bot.store.journal import Search
from bot.store.writing.writer import Conflict
from tests.support.direct import GM, P1, direct
from tests.support.postgres import fresh_database, needs_postgres


@pytest.fixture
async def bot(database_url):
    async with direct(database_url) as opened:
        await opened.start("essence")
        yield opened


async def essence(bot):
    cached, stored = (await bot.view()).characters.find("Ida"), (await bot.stored()).characters.find("Ida")
    assert cached == stored
    return stored.sheet.essence


async def succeeded(*attempts, otherwise=Refusal):
    results = await asyncio.gather(*attempts, return_exceptions=True)
    assert all(isinstance(each, otherwise) for each in results if isinstance(each, Exception)), results
    return sum(not isinstance(each, Exception) for each in results)


async def test_200_changes_to_one_sheet_at_once_all_count(bot):
    before = (await bot.view()).state.version
    await asyncio.gather(*(sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1)) for _ in range(200)))
    assert await essence(bot) == 200
    assert len(await (await bot.view()).journal(Search(999, after=before))) == 200


async def test_a_change_that_fails_or_is_cancelled_frees_its_campaign(bot):
    with pytest.raises(Refusal, match="command of Pegasus"):
        async with changing(bot.caller(GM), "pegasus"):
            pass
    for error in (Refusal("No."), asyncio.CancelledError()):
        with pytest.raises(type(error)):
            async with changing(bot.caller(GM)):
                raise error
    await asyncio.wait_for(sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1)), 30)
    assert await essence(bot) == 1


async def test_a_button_pressed_many_times_at_once_acts_once(bot):
    await sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1))
    grant, decline = (await sheet_changes.perform(bot.caller(P1), None, SetEntries(text="Essence 6"))).controls
    assert await succeeded(*(ROUTER.dispatch(bot.caller(GM), each.action, []) for each in [grant, decline] * 5)) == 1
    assert await essence(bot) == 6
    roll = (await calls.start(bot.caller(GM), RollRequest(what="Brawn"), None)).controls[0]
    assert await succeeded(*(ROUTER.dispatch(bot.caller(P1), roll.action, []) for _ in range(5))) == 1


async def test_an_interaction_delivered_twice_is_carried_out_once(bot):
    caller = bot.caller(GM)
    twins = (sheet_changes.perform(replace(caller), "Ida", Award(amount=3)) for _ in range(2))
    assert await succeeded(*twins, otherwise=AlreadyDone) == 1
    assert await essence(bot) == 3


async def test_one_name_and_one_channel_go_to_one_of_many_who_ask_at_once(bot):
    makers = (
        creation.create(bot.caller(user), "Twin", "Brawn d4", npc=None, template=None, count=None)
        for user in range(1, 6)
    )
    assert await succeeded(*makers) == 1
    assert await succeeded(*(campaigns.create(bot.caller(GM, 8), f"New {n}", "onyx") for n in range(5))) == 1
    assert await succeeded(*(campaigns.create(bot.caller(GM, 20 + n), "Same", "onyx") for n in range(5))) == 1
    assert await succeeded(*(macros.save(bot.caller(P1), "boom", f"{n}d6") for n in range(5))) == 5


async def test_a_reader_never_sees_what_is_not_committed(bot):
    change = asyncio.create_task(sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1)))
    state = (await bot.view()).state
    while not change.done():
        assert all(each.sheet.essence == 0 for each in state.characters.values())
        await asyncio.sleep(0)
    assert await essence(bot) == 1


async def test_the_cache_stays_within_its_bound_and_loses_nothing(sqlite_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE_WEIGHT", 10_000)
    async with direct(f"sqlite+aiosqlite:///{sqlite_path}") as bot:
        await bot.start("essence")
        for channel in range(100, 130):
            await campaigns.create(bot.caller(channel, channel), f"Game {channel}", "essence")
            await asyncio.gather(
                bot.view(channel - 1 if channel > 100 else 7),
                sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1)),
            )
        assert len(bot.runtime._states) <= 6 and not bot.runtime.locks._locks
        assert await essence(bot) == 30


@needs_postgres
async def test_two_processes_on_one_campaign_lose_nothing():
    with fresh_database() as url:
        async with direct(url) as one, direct(url) as other:
            await one.start("essence")
            other._interactions = iter(range(10_000, 20_000))
            awards = [sheet_changes.perform(bot.caller(GM), "Ida", Award(amount=1)) for bot in (one, other) * 20]
            landed = await succeeded(*awards, otherwise=Conflict)
            assert await essence(one) == await essence(other) == landed >= 20
