import re

import pytest

from bot.store.writing.repository import SavedRollWrites
from tests.support.table import SHEETS


async def test_a_number_after_a_name_is_a_modifier(table):
    gm, p1, _ = await table.start("pendragon")
    for what, die in (("Sword+5", 19), ("sword -5", 9), ("swo − 2 + 1 modifier:2", 15)):
        assert (await p1(f"/roll what:{what}", dice=[die])).title == "Critical"
    await gm("/call what:Stealth+3")
    assert (await p1.press("Roll", dice=[12])).title == "Critical"


async def test_saved_rolls_and_the_sheets_damage_are_terms(table):
    _, p1, _ = await table.start("pendragon")
    for name, what in (
        ("attack", "d20+5 # to hit"),
        ("big", "attack + d4"),
        ("edge", "Sword+2"),
        ("test", "d20 vs 15"),
    ):
        await p1(f"/macro save name:{name} what:{what}")
    assert (await p1("/roll what:30 - big # fire", dice=[10, 3])).title == "12"
    assert (await p1.at(None)("/roll what:Attack+d4", dice=[10, 3])).title == "18"
    assert (await p1("/roll what:edge + 1", dice=[17])).title == "Critical"
    await p1("/roll what:test + d4", refused="nothing can be added")
    assert (await p1("/roll what:Damage", dice=[1, 2, 3, 4])).title == "10"
    assert (await p1("/roll what:damage + 2", dice=[1, 2, 3, 4])).title == "12"


async def test_what_can_never_be_rolled_is_not_saved(table):
    _, p1, _ = await table.start("pegasus")
    for what, cause in (
        ("Sailing complexity:3", "holds no options"),
        ("/pendragon melee", "not a whole command"),
        ("???", "neither dice nor names"),
        ("Sailing +", "neither dice nor names"),
        ("Sailing + d4", "not to a name from a sheet"),
    ):
        await p1("/macro save name:helm", what=what, refused=cause)
    assert "a name on the sheet wins" in await p1("/macro save name:climbing what:d6")


async def test_saved_rolls_cannot_grow_without_bound(table):
    await table.p1("/macro save name:aa what:d6")
    await table.p1(f"/macro save name:bb what:{'+'.join(['aa'] * 40)}")
    await table.p1(f"/macro save name:cc what:{'+'.join(['bb'] * 40)}", refused="characters long")


async def test_a_mention_names_a_players_character(table):
    gm, p1, _ = await table.start("essence")
    assert (await gm(f"/sheet character:<@{p1.id}>")).title == "Ida"
    await p1(f"/sheet character:<@{gm.id}>", refused="has no character")


@pytest.mark.parametrize("game", [*SHEETS, "pegasus, redefined"])
async def test_every_whole_command_that_a_reply_suggests_works(table, game):
    gm = p1 = table.gm
    await gm(f"/campaign create name:Saga system:{game.partition(',')[0]}")
    if "," in game:
        await gm("/campaign define replace:True entries:attribute Climb Power; skill Sailing (Climb Power)")
    replies = [await p1("/help")]
    await table.p2("/help")
    rules = await table.p2.press("The rules")
    entries = rules.messages[0].embeds[0].fields[-1].value.strip("`")
    replies.append(await p1(f"/character create name:Ida entries:{entries}"))
    await gm("/session start")
    for line in (
        "/roll what:Climbing Power",
        "/roll what:+",
        "/advance",
        "/sheet",
        "/macro list",
        "/pending",
        "/turn next",
    ):
        replies.append(await p1(line, refused=...))
    assert "mean Climb Power" not in replies[2]
    texts = [
        f"{message.content}{[embed.to_dict() for embed in message.embeds]}"
        for seen in replies
        for message in seen.messages
    ]
    suggested = {line for text in texts for line in re.findall(r"`(/[^`]*\w:[^`\s][^`]*)`", text)}
    assert suggested
    for line in sorted(suggested):
        await p1(line)


@pytest.mark.parametrize("name", ["d20", "2D6 + 1", "4dF", "d%", "ｄ２０", "d20 adv"])
async def test_a_saved_roll_cannot_be_named_like_dice(table, name):
    await table.p1("/macro save what:3d6", name=name, refused="would be read as dice")


async def test_a_saved_roll_that_an_earlier_release_named_like_dice_never_takes_their_place(table):
    p1, writes = table.p1, SavedRollWrites(table.p1.id)
    writes.save("d20", "d20", "3d6")
    writes.save("d20+1", "d20+1", "3d6")
    await table.bot.interactions.runtime.database.commit(writes)
    await p1("/macro save name:attack what:d20")
    for what, title in (("d20", "19"), ("D20+1", "20"), ("attack", "19")):
        assert (await p1(f"/roll what:{what}", dice=[19])).title == title
    assert "d20+1" in await p1("/macro list")
    assert "Deleted" in await p1("/macro delete name:d20")


async def _store(table, saved):
    writes = SavedRollWrites(table.p1.id)
    for name, what in saved.items():
        writes.save(name.casefold(), name, what)
    await table.bot.interactions.runtime.database.commit(writes)


async def test_local_letters_are_dice_wherever_a_roll_is_typed(table):
    gm, p1, _ = await table.start("pendragon")
    assert (await p1("/roll what:2W6", dice=[3, 4])).title == "7"
    assert (await p1("/odds what:Д6 vs 4")).title == "50.0%"
    assert "11" in await p1("/say text:I swing [[2к6]].", dice=[5, 6])
    await p1("/macro save name:skada what:2T6+1")
    assert (await p1("/roll what:skada+T4", dice=[3, 4, 2])).title == "10"
    await p1("/macro save name:2W6 what:d4", refused="would be read as dice")
    await gm("/call what:W20")
    await p1.press("Roll", dice=[17])
    assert "Ida: 17" in gm.sees


async def test_a_stored_saved_roll_that_is_named_like_local_dice_keeps_its_meaning(table):
    p1 = table.p1
    await _store(table, {"W6": "d20+1", "2T6": "d100", "T800 rifle": "d12"})
    for what, face, title in (("w6", 19, "20"), ("W6+2", 19, "22"), ("2T6", 77, "77"), ("T8", 12, "12")):
        assert (await p1(f"/roll what:{what}", dice=[face])).title == title
    assert "It was" in await p1("/macro save name:W6 what:d4")


async def test_a_name_on_a_sheet_wins_over_local_dice(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character set character:Ida entries:skill T2 15")
    await _store(table, {"shoot": "T2"})
    for what in ("T2", "T2+1", "shoot", "shoot+1"):
        assert (await p1(f"/roll what:{what}", dice=[9])).title == "Success"
    await gm("/turn start")
    assert "Order 18" in await p1("/turn add name:Ida order:T2+W6", dice=[3])


async def test_each_of_two_rolls_has_its_comment_and_its_saved_rolls(table):
    _, p1, _ = await table.start("pendragon")
    await p1("/macro save name:bless what:d4")
    reply = await p1("/roll", what="d20+5 # hit; d8+bless # d6 more if prone", dice=[7, 4, 1])
    assert reply.title == "12 · 5" and "hit, d6 more if prone" in reply
    assert (await p1.press("Again", dice=[1, 2, 3])).title == "6 · 5"
    assert "9 · 6" in await p1("/say", text="[[d20 # hit; d8 modifier:2 # damage]]", dice=[7, 4])
    await p1("/macro save name:both", what="d20 # hit; d8 modifier:2", refused="holds no options")


async def test_a_stored_saved_roll_with_a_semicolon_in_its_comment_still_rolls(table):
    await _store(table, {"both": "d20 # hit; d8 # damage", "noted": "d20 # hit; d8 slashing + 2d6"})
    assert (await table.p1("/roll what:both", dice=[7, 4])).title == "7 · 4"
    assert (await table.p1("/roll what:noted+1", dice=[7])).title == "8"
