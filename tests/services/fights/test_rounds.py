"""Pairs and rounds. In PenDragon Pass, Ida has Sword 14 and 26 Hit points, Bo has Axe 12, and a Spy Spear 13."""

import asyncio

import pytest

from bot.refusal import Refusal
from bot.services.router import ROUTER
from bot.services.runtime.caller import Caller
from tests.support.table import readable

MISS = [19, 19]
"""An exchange in which both fail."""


def board_of(person):
    return readable(person.find("Next round")[0]).partition("Fight\n")[2]


def faced(person):
    """Whom each standing fighter faces, as the board says."""
    lines = (line.partition(" → ") for line in board_of(person).splitlines() if " → " in line)
    return {name[2:].partition(" · ")[0]: foes.removesuffix(" ✓") for name, _, foes in lines}


async def test_each_free_foe_and_then_each_free_member_takes_whoever_has_the_fewest(table):
    gm, p1, p2 = await table.start("pendragon")
    await table.restart()
    started = await gm("/fight start foes:3 Spy")
    assert started.pinged == [p1.id, p2.id]
    assert faced(p1) == {"Ida": "Spy 1, Spy 3", "Bo": "Spy 2", "Spy 1": "Ida", "Spy 2": "Bo", "Spy 3": "Ida"}
    await gm("/character adjust character:Spy 2 entry:Hit points amount:-25")
    await gm.press("Next round", dice=MISS * 2)
    assert faced(p1) == {"Ida": "Spy 1, Spy 3", "Bo": "Spy 1", "Spy 1": "Ida, Bo", "Spy 3": "Ida"}


async def test_a_share_of_skill_stays_as_it_was_when_the_first_exchange_began(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character set character:Spy entries:Hit points 5, armour 0")
    await gm("/fight start foes:2 Spy who:Ida")
    seen = await p1.press("Attack", dice=[6, 19, 2, 2, 2, 2, *MISS])
    assert "Dying" in seen and seen.text.count("Sword 14 − 7 for 2 foes = 7") == 2
    assert seen.pinged == [gm.id]
    assert "· ·" not in seen and "Round 2" in await gm.press("Next round", dice=[])
    assert "Sword 14: rolls" in await p1.press("Attack", dice=MISS)


async def test_one_who_falls_has_no_further_exchange(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:2 Spy who:Ida")
    seen = await p1.press("Attack", dice=[19, 5, 6, 6, 6, 6, 6, 1, 6])
    assert "Major wound" in seen and "Nobody of the party is standing" in board_of(p1)
    await p1.press("Attack", refused="out of the fight")
    assert (await gm.press("Next round", dice=[])).pinged == []


@pytest.mark.parametrize(
    ("command", "dice"), [("/pendragon shoot target:Spy weapon:Bow", [19]), ("/pendragon cast spell:Bladesharp", [19])]
)
async def test_whoever_shot_or_cast_only_defends_and_has_no_second_action(table, command, dice):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:Spy who:Ida")
    assert (await p1(command, dice=dice)).pinged == [gm.id]
    await p1.press("Attack", refused="has acted")
    await p1("/pendragon melee opponent:Spy weapon:Sword", refused="a GM's to roll")
    await gm(f"{command} character:Ida", dice=dice)
    assert "Ida ⚔ Spy: Ida wins, no harm" in await gm.press("Next round", dice=[10, 19])
    assert "Takes a wound" in await p1.press("Attack", dice=[10, 19, 2, 2, 2, 2])


async def test_a_typed_melee_is_the_pairs_exchange_and_takes_the_share(table):
    gm, p1, _ = await table.start("pendragon")
    await p1("/character set entries:foes 5")
    await gm("/fight start foes:2 Spy who:Ida")
    assert "for 2 foes" in await p1("/pendragon melee opponent:Spy 2 weapon:Sword", dice=MISS)
    assert "✅ Ida" in board_of(p1)
    seen = await gm.press("Next round", dice=MISS)
    assert "Ida ⚔ Spy 1" in seen and "Ida ⚔ Spy 2" not in seen


async def test_an_exchange_that_a_gm_typed_is_not_rolled_again(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:2 Spy who:Ida")
    await gm("/pendragon melee opponent:Ida weapon:Spear character:Spy 1", dice=MISS)
    await p1("/pendragon melee opponent:Spy 1 weapon:Sword", refused="have had this round's exchange")
    assert "Ida fights Spy 2" in await p1.press("Attack", dice=MISS)


async def test_an_npc_whose_best_weapon_is_a_missile_shoots_and_only_defends(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:Archer who:Ida")
    assert "Archer 1 only defends" in await p1.press("Attack", dice=[19, 3])
    assert "Archer 1 shoots at Ida" in await gm.press("Next round", dice=[5, 2, 2, 2])
    assert "23/26" in board_of(p1)


async def test_a_sheet_that_cannot_roll_holds_up_nobody_else(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character create name:Shade npc:True entries:Sword 9")
    await gm("/fight start foes:Shade, Spy")
    await p1.press("Attack", refused="which the sheet lacks")
    seen = await gm.press("Next round", dice=MISS)
    assert "No roll for Ida" in seen and "Bo ⚔ Spy" in seen


async def test_with_single_attacks_the_npcs_who_have_not_acted_attack_and_a_player_guards(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character set character:Spy entries:Strength 1")
    await gm("/fight start foes:3 Spy")
    await gm("/forge attack target:Bo character:Spy 2 modifier:-2", dice=[1] * 4)
    seen = await gm.press("Next round", dice=[9, 1, 2, 2, 2, 2] * 2)
    assert [line.partition(":")[0] for line in seen.text.splitlines() if " attacks " in line] == [
        "Spy 1 attacks Ida unarmed",
        "Spy 3 attacks Ida unarmed",
    ]
    assert "8/10" in board_of(p1)


async def test_presses_at_once_each_act_once(table):
    gm, p1, p2 = await table.start("forge")
    people = [p1, p2, table.stranger(), table.stranger()]
    for number, person in enumerate(people[2:]):
        await person(f"/character create name:Extra {number} entries:Strength 2")
    await gm("/fight start foes:4 Spy")
    table.dice.load(None)
    _, attack = p1.find("Attack")
    runtime, server = table.bot.interactions.runtime, table.stage.guild.id
    callers = [Caller(runtime, n, each.id, "X", 0, table.channel.id, server) for n, each in enumerate(people * 2, 1)]
    answers = await asyncio.gather(*(ROUTER.dispatch(each, attack, ()) for each in callers), return_exceptions=True)
    assert sum("has acted" in str(each) for each in answers if isinstance(each, Refusal)) == 4
    assert [board.mention for each in answers if not isinstance(each, Refusal) for board in each.then] == [[gm.id]]
    assert (await gm("/fight show")).text.count("✅") == 4
    _, next_round = gm.find("Next round")
    await gm.press("Next round")
    await gm.replay(next_round, refused="from round 1")
    await p1.replay(attack, refused="from round 1")


async def test_undo_takes_back_a_start_an_attack_a_round_and_an_end(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:2 Spy who:Ida")
    first = board_of(p1)
    await p1.press("Attack", dice=[6, 19, 2, 2, 2, 2, 19, 5, 1, 1, 1, 1, 1])
    second = board_of(p1)
    await gm.press("Next round", dice=[])
    third = board_of(p1)
    await gm.press("End")
    await gm("/undo")
    assert board_of(p1) == third
    await gm("/undo")
    assert board_of(p1) == second
    await gm("/undo")
    assert board_of(p1) == first != second
    await gm("/undo")
    await gm.press("Undo")
    assert "Spy 1" not in await gm("/character list")
    await gm("/fight end", refused="no fight here")


async def test_effects_count_down_show_on_the_board_and_end_with_the_fight(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character set character:Ida entries:effect Dazed -1 (1 round), effect Slow -2 (9 rounds), effect Cursed")
    await gm("/character set character:Spy entries:effect Fierce +7 (1 round)")
    await gm("/fight start foes:Spy who:Ida")
    assert "Dazed −1 (1 round)" in board_of(p1) and "Fierce +7" in await gm.press("View")
    assert "Dazed wears off" in await gm.press("Next round")
    assert "Slow −2 (8 rounds)" in board_of(p1) and "Fierce" not in p1.sees
    await gm.press("End")
    sheet = await table.sheet("Ida")
    assert "Cursed" in sheet and "Slow" not in sheet


async def test_a_knock_down_counts_in_the_next_exchange_and_ends_with_the_fight(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character set character:Ida entries:armour 12")
    await gm("/fight start foes:2 Spy who:Ida")
    seen = await p1.press("Attack", dice=[19, 5, 3, 3, 3, 3, 3, 19, 19, 5, 3, 3, 3, 3, 2, 19])
    assert "− 5 for being down" in seen and "Knocked down" in board_of(p1)
    await gm.press("End")
    assert "Knocked down" not in await table.sheet("Ida")


async def test_the_last_to_act_brings_the_one_board_to_the_foot_with_a_ping_for_the_gm(table):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/fight start foes:2 Spy")
    await p1.press("Attack", dice=MISS)
    assert (await p2.press("Attack", dice=MISS)).pinged == [gm.id]
    assert "All have acted" in readable(table.channel.history(viewer=gm.actor)[-1])
    assert gm.sees.count("Fight\nRound 1") == 1


async def test_harm_to_another_players_character_waits_for_apply(table):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/character set character:Bo entries:Hit points 30, armour 0")
    await gm("/fight start foes:Bo")
    assert p2.id in (await p1.press("Attack", dice=[9, 19, 1, 1, 1, 1])).pinged
    assert "30/30" in board_of(p1)
    await p2.press("Apply")
    assert "26/30" in board_of(p1)


async def test_one_who_joins_is_paired_at_once_only_until_someone_has_acted(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:1 Spy who:Ida")
    await gm("/fight add foes:1 Spy")
    await p1.press("Attack", dice=MISS * 2)
    await gm("/fight add foes:1 Spy")
    assert faced(p1)["Ida"] == "Spy 1, Spy 2"
    await gm.press("Next round", dice=[])
    assert faced(p1)["Spy 3"] == "Ida"


async def test_a_choice_does_not_bar_undoing_the_start(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:Spy who:Ida")
    await p1.press("More")
    await p1.choose("-3")
    assert "There is no fight now" in await gm("/undo")
    await gm("/fight end", refused="no fight here")
    await gm.press("Redo")
    assert "at −3" in await p1.press("More")


async def test_a_turn_order_beside_a_fight_does_not_count_its_rounds_again(table):
    gm, _, _ = await table.start("forge")
    await gm("/character effect name:Slow rounds:3 character:Ida, Bo")
    await gm("/fight start foes:Spy who:Ida")
    await gm("/turn start names:Ida, Bo")
    for _ in range(3):
        await gm("/turn next")
    await gm.press("Next round")
    assert "2 rounds" in await table.sheet("Ida") and "2 rounds" in await table.sheet("Bo")


async def test_hit_points_below_zero_have_a_true_minus(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:Spy who:Ida")
    await gm("/pendragon damage amount:29 character:Ida ignore_armour:True", dice=[1, 6])
    assert "❌ −3/26" in board_of(p1)
