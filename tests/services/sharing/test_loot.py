"""The party's loot, and gifts."""

import asyncio

import pytest

from bot.refusal import Refusal
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from tests.support.table import SHEETS


@pytest.fixture
async def people(table):
    return await table.start("essence")


def public_posts(table):
    return len(table.channel.history(viewer=table.stranger().actor))


@pytest.mark.parametrize("game", SHEETS)
async def test_a_haul_takes_one_command_a_tap_to_split_and_two_to_take_in_one_post(table, game):
    gm, p1, p2 = await table.start(game)
    before = public_posts(table)
    await gm("/loot add items:61 bolgs, Torc, 3 cows")
    await p2.press("Split")
    await p1.press("Take")
    await p1.press("Torc")
    assert public_posts(table) == before + 1
    assert "bolgs 1\ncows 1\nLately\nBo and Ida each got 30 bolgs and 1 of the cows.\nIda took Torc." in p2.sees
    assert "bolgs 30 · cows 1 · Torc" in await table.sheet("Ida")
    assert "Torc" not in await table.sheet("Bo")


@pytest.mark.parametrize(
    "items",
    [
        "1,200 coins, Sword +2",
        "- coins 1200\n- Sword +2",
        "gear coins x1200; Sword +2",
        "1000 coins, Sword +2, 200 COINS",
    ],
)
async def test_a_haul_is_read_as_gear_is(people, items):
    assert "coins 1,200\nSword +2" in await people[0](f"/loot add items:{items}")


async def test_a_count_may_be_dice_which_no_refusal_wastes(people):
    gm, _, _ = people
    await gm("/loot add items:2d6 cows, 0 goats", refused="from 1 to")
    await gm("/loot add items:-3 cows", refused="/loot remove")
    assert "cows 7" in await gm("/loot add items:2d6 cows", dice=[3, 4])
    await gm("/loot add items:12 gp 5 sp", refused="two counts")
    assert "gp 100" in await gm("/loot add items:2d6x10 gp, 30gp", dice=[3, 4])
    assert "cows 5" in await gm("/loot remove item:cow amount:2")


async def test_the_loot_has_limits(people):
    gm, _, _ = people
    await gm("/loot add items:1000000 coins")
    await gm("/loot add items:1 coins", refused="at most 1,000,000")
    await gm(
        f"/loot add items:{', '.join(f'Gem {a}{b}' for a in 'abcdefghij' for b in 'abcdefghij')}",
        refused="100 different",
    )


async def test_what_does_not_fit_a_counter_stays_where_it_was(table, people):
    gm, p1, p2 = people
    await p1("/character set entries:counter Arrows 17/20")
    await gm("/loot add items:20 arrows")
    seen = await p2("/loot split item:arrows")
    assert "arrows 7" in seen and "Bo got 10 arrows. Ida got 3 arrows." in seen
    await p1("/loot take item:arrows", refused="no room")
    await p2("/loot give item:arrows to:Ida", refused="no room")
    await p1("/loot give item:Arrows amount:4 to:Bo")
    assert "Bo gave 4 arrows to Ida, and no more would fit." in await p2("/loot give item:arrows to:Ida")
    assert "arrows 10" in await table.sheet("Bo")


async def test_two_things_of_one_name_are_counted(table, people):
    gm, p1, _ = people
    await p1("/character set entries:gear Rope")
    await gm("/loot add items:rope")
    await p1("/loot take item:rope amount:2", refused="only one rope")
    await p1("/loot take item:rope")
    assert "Rope 2" in await table.sheet("Ida")


async def test_of_two_who_take_the_last_thing_at_once_one_is_told(table, people):
    gm, p1, p2 = people
    await gm("/loot add items:Torc, Rope")
    presses = []
    for number, player in enumerate((p1, p2), 1):
        await player.press("Take")
        caller = Caller(
            table.bot.interactions.runtime, number, player.id, "X", 0, table.channel.id, table.stage.guild.id
        )
        presses.append(ROUTER.dispatch(caller, player.find("Torc")[1], ()))
    answers = await asyncio.gather(*presses, return_exceptions=True)
    assert ["has been taken" in str(each) for each in answers if isinstance(each, Refusal)] == [True]
    assert ["Torc" in await table.sheet(name) for name in ("Ida", "Bo")].count(True) == 1


async def test_split_acts_only_on_what_it_showed(people):
    gm, p1, _ = people
    await gm("/loot add items:10 coins")
    _, shown = p1.find("Split")
    await gm("/loot add items:4 cows")
    await p1.replay(shown, refused="has changed")


async def test_a_gift_takes_three_taps_from_the_sheet(table, people):
    _, p1, p2 = people
    await p1("/character set entries:gear Rope, gear 9 coins")
    await p1("/sheet private:True")
    await p1.press("Give")
    await p1.press("Rope")
    seen = await p1.press("Bo")
    assert seen.pinged == [p2.id]
    assert "Ida gives you Rope" in seen.messages[0].content
    assert "Rope" in await table.sheet("Bo") and "Rope" not in await table.sheet("Ida")


async def test_some_of_a_thing_is_handed_over_by_a_form(table, people):
    gm, p1, _ = people
    await gm("/loot add items:9 coins")
    await p1.press("Take")
    form = await p1.press("Only some")
    await p1.fill(form, None, "ten", refused="whole number")
    await p1.fill(await p1.press("Try again"), None, "4")
    await p1.press("Put in")
    await p1.fill(await p1.press("Only some"), None, "1")
    assert "coins 6\nLately\nIda took 4 coins.\nIda put in 1 of the coins." in gm.sees


async def test_a_player_takes_back_a_take_at_once_and_a_gift_by_request(table, people):
    gm, p1, _ = people
    await gm("/loot add items:Torc")
    await p1("/loot take item:Torc")
    assert "Now: Torc" in await p1("/undo")
    assert "Ida took" not in await p1("/loot show")
    await p1("/loot take item:Torc")
    await p1("/loot give item:Torc to:Bo")
    asked = await p1("/undo")
    assert "Grant" in asked.buttons and "Bo: Removed: Torc" in asked
    await gm.press("Grant")
    assert "Torc" in await table.sheet("Ida") and "Torc" not in await table.sheet("Bo")


async def test_a_gift_to_an_npc_tells_nothing_of_its_sheet(table, people):
    gm, p1, _ = people
    await gm("/character set character:Spy entries:counter coins 77/80")
    await p1("/character set entries:gear 9 coins")
    seen = await p1("/loot give item:coins to:Spy")
    assert "Ida gave 9 coins to Spy." in seen and "80" not in seen
    assert "coins 80/80" in (sheet := await table.sheet("Spy")) and "coins 6" in sheet
    assert "only a GM can take it back" in await p1("/undo")
    await p1("/loot give item:coins character:Spy to:Ida", refused="Only a GM")


async def test_the_summary_of_a_fight_offers_the_fallen_foes_gear_once(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character create name:Mugger npc:True entries:Health 3, gear 5 coins, gear Knife")
    await gm("/character set character:Spy entries:gear Cipher")
    await gm("/fight start foes:3 Mugger, Spy")
    await gm("/character adjust entry:Health amount:-37 character:Mugger 1, Mugger 2, Spy")
    assert "Knife" not in await gm("/fight end")
    await p1.press("Loot", refused="Only a GM")
    assert "Cipher\ncoins 10\nKnife 2" in await gm.press("Loot")
    assert "Cipher" not in await table.sheet("Spy")
    await gm.press("Loot", refused="added already")
    await gm("/undo")
    assert "coins 10" in await gm.press("Loot")


async def test_where_the_fallen_carried_nothing_the_gm_is_asked(table):
    gm, _, _ = await table.start("forge")
    await gm("/fight start foes:Spy")
    await gm("/character adjust entry:Health amount:-37 character:Spy")
    await gm("/fight end")
    assert "Map" in await gm.fill(await gm.press("Loot"), "Map")


async def test_all_that_is_shared_is_in_the_history_the_export_and_the_book(table, people):
    gm, p1, _ = people
    await gm("/loot add items:Torc, 3 cows")
    await gm("/clock add name:Alarm size:4")
    await gm("/clock add name:Treason size:6 secret:True")
    await gm("/world add kind:deck name:Omens text:Raven\nComet")
    await p1("/roll what:Omens", dice=[1])
    await p1("/loot take item:Torc")
    history = await p1("/history")
    assert "Ida took Torc" in history and "Raven" in history
    (book,) = (await (await p1("/campaign book")).files()).values()
    assert b"cows" in book and b"Alarm" in book and b"Comet" in book and b"Treason" not in book
    (export,) = (await (await gm("/campaign export")).files()).items()
    there = gm.at(table.new_channel())
    await there("/campaign import name:Copy", file=export)
    assert "cows 3" in await there("/loot show")
    assert "Treason 0/6" in await there("/clock show")
    assert (await there("/roll what:Omens", dice=[1])).title == "Comet"
