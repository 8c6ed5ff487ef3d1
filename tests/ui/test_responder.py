import asyncio
import logging
import re
import sqlite3
from contextlib import closing

import discord

from bot.services.characters import sheet_views
from bot.services.rolling import rolls
from bot.ui.sender import Sender


async def test_a_slow_command_is_deferred_privately_and_its_answer_is_still_public(sqlite_table, slow):
    _, p1, p2 = await sqlite_table.start("essence")
    assert not (await p1("/roll what:d1000", dice=[555])).private
    slow(rolls, "roll")
    assert [each.flags.ephemeral for each in (await p1("/roll what:d1000", dice=[777])).messages] == [True, False]
    assert "777" in p2.sees
    await p1("/roll what:Nonsense", refused="Nonsense")
    slow(sheet_views, "show")
    assert "d30" in await sqlite_table.gm("/sheet character:Spy")
    assert "d30" not in p2.sees and "Nonsense" not in p2.sees


async def test_a_deadline_that_passes_after_the_answer_defers_nothing(sqlite_table, monkeypatch):
    deferrals, send = [], Sender.send

    async def send_and_run_late(sender, message):
        await send(sender, message)
        sender.defer_if_unanswered()
        await asyncio.sleep(0)

    monkeypatch.setattr(discord.InteractionResponse, "defer", lambda *_, **options: deferrals.append(options))
    monkeypatch.setattr(Sender, "send", send_and_run_late)
    assert (await sqlite_table.p1("/roll what:d1000", dice=[555])).title == "555"
    assert not deferrals


async def test_a_fault_has_a_reference_in_the_log_and_says_truly_what_was_saved(sqlite_table, monkeypatch, caplog):
    gm, _, _ = await sqlite_table.start("essence")
    sqlite_table.expects_faults = True
    with monkeypatch.context() as patch, caplog.at_level(logging.ERROR):
        patch.setattr("bot.services.characters.sheet_changes.apply_or_request", None)
        before = await gm("/essence award amount:1 character:Ida")
    assert before.private and "Something went wrong. Nothing was saved." in before
    assert re.search(r"Reference: (\w+)", before.text)[1] in caplog.text
    with monkeypatch.context() as patch:
        patch.setattr("bot.ui.rendering.messages.render", None)
        assert "The change was saved." in await gm("/essence award amount:2 character:Ida")
    assert "Essence 2" in await sqlite_table.sheet("Ida")


async def test_a_locked_database_and_a_full_disk_are_told_and_the_bot_carries_on(sqlite_table, sqlite_path):
    gm, p1, _ = await sqlite_table.start("essence")
    sqlite_table.expects_faults = True
    with closing(sqlite3.connect(sqlite_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        locked = await gm("/essence award amount:1 character:Ida")
        assert "Nothing was saved: another program has locked" in locked
        assert "Essence 0" in await p1("/sheet")
    await gm("/essence award amount:2 character:Ida")
    writer = sqlite_table.bot.interactions.runtime.database._writer
    await writer._connection.exec_driver_sql("PRAGMA max_page_count=1")
    assert "Nothing was saved: the host's disk is full" in await p1(f"/character set entries:note {'龍' * 4000}")
    assert "龍" not in await p1("/sheet")
    await gm("/essence award amount:2 character:Ida")
    await sqlite_table.restart()
    assert "Essence 4" in await p1("/sheet")


async def test_the_limit_on_commands_is_each_users_own_and_is_off_unless_a_host_sets_it(sqlite_table):
    p1, interactions = sqlite_table.p1, sqlite_table.bot.interactions
    assert interactions.commands_a_minute is None
    interactions.commands_a_minute = 2
    await p1("/roll what:d6")
    await p1.press("Again")
    await p1("/roll what:d6", refused="more than 2 commands in a minute")
    await sqlite_table.p2("/roll what:d6")


async def test_completions_have_a_limit_of_their_own(sqlite_table):
    _, p1, p2 = await sqlite_table.start("essence")
    sqlite_table.bot.interactions.commands_a_minute = 2
    assert [await p1.completions("/roll what:Bra") for _ in range(7)] == [["Brawn"]] * 6 + [[]]
    assert await p2.completions("/roll what:Bra") == ["Brawn"]
    await p1("/roll what:Brawn")


async def test_a_button_of_another_release_is_refused(sqlite_table):
    await sqlite_table.p1.replay("no-such-verb:1", refused="another version")


async def test_a_private_page_never_takes_the_place_of_a_public_one(sqlite_table):
    gm, p1, _ = await sqlite_table.start("essence")
    await p1(f"/world add kind:note name:Plot text:{'*' * 4000}")
    await gm("/world edit name:Plot secret:True text:" + "*" * 3000 + "xyzzy")
    await p1.press("Next page", refused="not in the world")
    public_button = p1.find("Next page")
    await gm.actor.click(public_button[0], custom_id=public_button[1])
    assert "xyzzy" in gm.sees and "xyzzy" not in p1.sees


async def test_a_large_file_is_uploaded_only_after_discord_has_had_its_answer(sqlite_table, monkeypatch):
    gm, _, _ = await sqlite_table.start("essence")
    deferrals, defer = [], discord.InteractionResponse.defer
    monkeypatch.setattr(discord.InteractionResponse, "defer", lambda *a, **k: deferrals.append(k) or defer(*a, **k))
    await gm("/campaign export")
    assert not deferrals
    for number in range(3):
        await gm(f"/world add kind:note name:Tome {number} text:{'龍' * 4000}")
    export = await gm("/campaign export")
    assert len(deferrals) == 1 and export.private
    assert "龍" * 4000 in (await export.files())["saga.json"].decode()
