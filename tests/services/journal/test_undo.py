import random
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engines.editing.edits import Adjust, RemoveEntry, SetEntries
from bot.engines.games.essence.advancement import Award, Swap
from bot.engines.games.forge.rolls import Attack
from bot.engines.games.pendragon.combat.attacks import Melee, TakeDamage
from bot.engines.games.pendragon.experience import GrantChecks
from bot.engines.games.pendragon.magic import Cast
from bot.refusal import Refusal
from bot.services.campaigns import definitions, options
from bot.services.characters import advancing, characters, creation, sheet_changes
from bot.services.games.pendragon import winter
from bot.services.journal import undo
from bot.services.rolling import game_rolls, planning, rolls
from bot.services.router import ROUTER
from bot.services.runtime.caller import Person
from bot.services.table import sessions
from bot.services.world import world_edits
from tests.support.direct import GM, P1, on_a_new_database


async def pick(person, words):
    """Choose the change whose label holds these words from the menu of `/undo`."""
    menu = next(
        each
        for row in (await person("/undo")).messages[0].components
        for each in row.children
        if hasattr(each, "options")
    )
    return await person.choose(next(option.value for option in menu.options if words in option.label))


async def test_a_player_undoes_their_own_changes_one_by_one(table):
    gm, p1, p2 = await table.start("essence")
    await p1("/character set entries:counter Ink 1")
    await p1("/character adjust entry:Ink amount:4")
    await p2("/character set entries:counter Rope 1")
    await gm("/essence award amount:1 character:Ida")
    await p1("/undo character:Bo", refused="Only Player 2")
    undone = await p1("/undo")
    assert not undone.private and "Ink 1 (was 5)" in undone
    await table.restart()
    await p1("/undo")
    sheet = await p1("/sheet")
    assert "Ink" not in sheet and "Essence 1" in sheet and "Rope 1" in await p2("/sheet")
    assert "undone" in await p1("/history")


async def test_a_player_cannot_undo_dice_harm_or_a_gms_change_and_a_gm_can(table):
    gm, p1, _ = await table.start("pendragon")
    await p1("/character set entries:note Mine")
    await p1("/roll what:Sword visibility:blind")
    asked = await p1("/undo")
    assert asked.private and "Dice stay as they fell" in asked and "Mine" in await p1("/sheet")
    await p1("/pendragon damage amount:5")
    blocked = await p1("/undo")
    assert "Only a GM can undo dice or harm" in blocked and not blocked.buttons
    await p1("/pendragon cast spell:Disruption target:Spy", dice=[5, 19, 3])
    undone = await gm("/undo")
    assert "Magic points 12/12" in undone and "25" not in undone
    assert "Hit points 25/25" in await table.sheet("Spy")
    await gm("/character set character:Spy entries:Spear 3")
    await gm("/undo character:Ida")
    assert "Hit points 26/26" in await p1("/sheet")
    assert (await gm("/undo")).private and "Spear 13" in await table.sheet("Spy")


async def test_what_has_changed_again_is_not_undone(table):
    gm, p1, p2 = await table.start("forge")
    await p1("/character set entries:Strength 4")
    await gm("/character set entries:Strength 5 character:Ida")
    assert "Strength was changed again after that" in await pick(p1, "Changed by Player 1")
    await p2("/character rename name:Bob")
    await p1("/character create name:Bo entries:Strength 1")
    assert "a character called Bo already" in await p2("/undo")
    assert (await table.stranger()("/undo")).title == "Nothing to undo"


async def test_an_undo_that_would_break_a_rule_says_so(table):
    gm, p1, _ = await table.start("essence")
    await p1("/character remove entry:Brawn")
    await gm("/character set character:Ida entries:Charisma d6")
    assert "both be a d6" in await pick(p1, "Changed by Player 1")


async def test_a_session_is_taken_back_only_after_asking_and_can_be_redone(table):
    gm, p1, _ = await table.start("essence")
    await gm("/session start")
    await p1("/roll what:Brawn")
    asked = await gm("/undo")
    assert asked.private and "Session 1 begins" in asked and "1 roll" in await p1("/session recap")
    await gm.press("Undo")
    await p1("/session recap", refused="No session")
    _, redo = gm.find("Redo")
    await p1.press("Redo", refused="GM's change")
    await gm.press("Redo")
    assert "1 roll" in await p1("/session recap")
    await gm.replay(redo, refused="taken back already")


async def test_an_undo_is_a_request_where_the_edit_would_be(table):
    gm, p1, _ = await table.start("pendragon")
    await p1("/character set entries:Sword 40")
    await p1("/character set entries:Sword 14")
    await gm("/session start")
    assert "Request for Ida" in await p1("/undo") and "Sword 14" in await p1("/sheet")
    await gm.press("Grant")
    assert "Sword 40" in await p1("/sheet")


async def test_a_redo_is_judged_as_the_change_would_be_now(table):
    gm, p1, p2 = await table.start("pendragon")
    await p1("/character set entries:Sword 40")
    await p1("/undo")
    await gm("/session start")
    await p2.press("Redo", refused="someone else's change")
    assert "Request for Ida" in await p1.press("Redo") and "Sword 14" in await p1("/sheet")


async def test_spending_comes_back_at_once_only_before_a_roll(table):
    gm, p1, _ = await table.start("forge")
    await gm("/session start")
    await gm("/session end advances:1")
    await p1("/advance ability:Athletics")
    assert (await p1("/undo")).title == "Undone"
    assert (await p1.press("Redo")).title == "Redone"
    await p1("/roll what:Athletics")
    await p1("/undo")
    assert "Request for Ida" in await p1.press("Undo") and "Advances 0" in await p1("/sheet")


async def test_a_granted_request_is_a_gms_change(table):
    gm, p1, _ = await table.start("forge")
    await p1("/character set entries:Strength 4")
    await gm("/session start")
    await p1("/character set entries:Athletics 5")
    await gm.press("Grant")
    asked = await p1("/undo")
    assert "That is a GM's change" in asked and not asked.buttons and "Strength 4" in await p1("/sheet")


async def test_a_change_that_cannot_be_undone_does_not_bar_earlier_ones(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character set character:Ida entries:Strength 5")
    await gm("/character create name:Rat template:Spy count:2")
    await gm("/turn start names:Rat 1")
    assert "Rat 1 has been in play since" in await gm("/undo")
    await pick(gm, "Ida · Changed")
    await gm.press("Undo")
    assert "Strength 3" in await p1("/sheet")


async def test_what_was_seen_stays_seen(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character create name:Rat npc:True entries:Strength 1")
    await gm("/forge attack character:Rat target:Ida", dice=[1, 10])
    assert (await gm("/undo")).title == "Undo?"
    await gm("/character create name:Bat npc:True entries:Strength 1")
    await gm("/forge attack character:Bat target:Ida", dice=[10, 1])
    assert "Health 10/10" in await gm("/undo")
    await gm("/roll what:d6 visibility:blind")
    await gm.press("Reveal")
    assert (await gm("/undo")).title == "Undo?" and "Only the GMs can view it" not in p1.sees
    listed = await p1("/character list")
    assert "Rat" in listed and "Bat" in listed


async def test_a_blow_at_the_fallen_does_not_undo_the_one_before(table):
    gm, _, _ = await table.start("forge")
    await gm("/character adjust character:Bo entry:Health amount:-10")
    await gm("/forge attack character:Spy target:Bo modifier:20")
    await gm("/undo")
    assert "Health 0/10" in await table.sheet("Bo")


async def test_withdrawn_text_is_not_repeated(table):
    gm, p1, _ = await table.start("essence")
    await gm("/world add kind:location name:Crypt text:Empty")
    for line in ("/world edit name:Crypt text:Mordred", "/character set character:Ida entries:note Mordred"):
        await gm(line)
        assert "Mordred" not in await gm("/undo")
    assert "Mordred" not in await p1("/history") and "Mordred" not in await table.stranger()("/history")


def change(name, intent):
    return lambda caller: sheet_changes.perform(caller, name, intent)


def move(order, name, target):
    return lambda caller: game_rolls.make(caller, order, name, target)


async def delete(caller):
    button = (await characters.ask_to_delete(caller, "Bo")).controls[0]
    await characters.delete(caller, button.action.partition(":")[2])


COMMON = [
    change("Ida", SetEntries(text="counter Ink 3, note One, description Tall")),
    change("Spy", SetEntries(text="note Two, counter Ink 0")),
    change("Ida", Adjust(entry="Ink", amount=-2)),
    change("Ida", RemoveEntry(entry="Note 1")),
    change("Ida", RemoveEntry(entry="Ink")),
    lambda caller: creation.create(caller, "Rat", None, npc=None, template="Spy", count=2),
    lambda caller: characters.rename(caller, "Bo", "Bob"),
    lambda caller: characters.retire(caller, "Bo", back=False),
    lambda caller: characters.give(caller, "Bo", Person(P1, "Player")),
    delete,
    sessions.start,
    lambda caller: sessions.end(caller, None),
    lambda caller: options.set_option(caller, "trust", "on"),
    lambda caller: world_edits.add(caller, "location", "Town", "Small", None, False),
    lambda caller: world_edits.add(caller, "point", "Well", None, "Town", True),
    lambda caller: world_edits.remove(caller, "Town"),
]
STEPS = {
    "essence": [
        change("Ida", Award(amount=3)),
        change("Ida", Swap(first="Br", second="Kn")),
        change("Bo", RemoveEntry(entry="Shy")),
    ],
    "pegasus": [
        lambda caller: rolls.roll(caller, planning.RollRequest(what="Climbing + Karma", complexity=3, character="Ida")),
        lambda caller: sessions.end(caller, 4),
        lambda caller: advancing.advance(caller, "Ida", "Stealth"),
        lambda caller: definitions.define(caller, "attribute Wits; skill Riddles (Wits)", replace=False),
        change("Ida", SetEntries(text="Wits 4, Riddles 3")),
    ],
    "forge": [move(Attack(), "Ida", "Spy"), move(Attack(), "Spy", "Bo"), change("Bo", SetEntries(text="Health 3"))],
    "pendragon": [
        move(Melee(weapon="Sword"), "Ida", "Spy"),
        move(TakeDamage(amount="6d6"), "Bo", None),
        move(Cast(spell="Bladesharp"), "Ida", None),
        change("Ida", GrantChecks(abilities="Sword + Just + Bow")),
        winter.begin,
        lambda caller: winter.spring(caller, force=True),
    ],
}


def picture(view):
    """Everything but the bookkeeping that an undo leaves alone."""
    sheets = {key: each.but(rolled=False, revealed=False) for key, each in view.state.characters.items()}
    return view.campaign.but(active={}), sheets, view.state.world


@settings(max_examples=40)
@given(st.sampled_from(sorted(STEPS)), st.lists(st.integers(0, 99), min_size=4, max_size=25), st.integers())
def test_any_changes_undone_in_reverse_restore_everything_exactly(game, choices, seed):
    steps, chance = COMMON + STEPS[game] * 3, random.Random(seed)

    async def play(direct):
        await direct.start(game)
        pictures = [picture(await direct.view())]
        for choice in choices:
            with suppress(Refusal):
                await steps[choice % len(steps)](direct.caller(GM))
            if (now := picture(await direct.view())) != pictures[-1]:
                pictures.append(now)
        assert picture(await direct.stored()) == pictures.pop()
        for earlier in reversed(pictures):
            reply = await undo.undo(direct.caller(GM), None)
            if reply.card.title == "Undo?":
                await ROUTER.dispatch(direct.caller(GM), reply.controls[0].action, ())
            assert picture(await direct.view()) == earlier == picture(await direct.stored())

    on_a_new_database(play, lambda count, sides: [chance.randint(1, sides) for _ in range(count)])


async def test_an_undo_withdraws_what_the_change_left_waiting(table):
    gm, p1, _ = await table.start("essence")
    await p1("/roll what:Knowledge difficulty:20", dice=[20])
    _, earlier = gm.find("Grant")
    await p1("/character create name:Rich entries:Brawn d4, Essence 5")
    _, withdrawn = gm.find("Grant")
    await p1("/undo")
    await p1.press("Undo")
    await gm.replay(withdrawn, refused="withdrawn")
    await gm.replay(earlier)
    assert "Essence 3" in await table.sheet("Ida")


async def test_the_harm_of_an_undone_attack_cannot_be_applied(table):
    gm, p1, p2 = await table.start("pendragon")
    assert "Apply" in (await p1("/pendragon cast spell:Disruption target:Bo", dice=[5, 20, 1])).buttons
    _, apply = p2.find("Apply")
    await gm("/undo")
    assert "Bo, withdrawn" in p2.sees
    await p2.replay(apply, refused="withdrawn")


async def test_a_session_is_not_reopened_once_the_next_has_begun(table):
    gm, _, _ = await table.start("forge")
    await gm("/session start")
    await gm("/session end advances:2")
    await gm("/session start")
    assert "Another session has begun since" in await gm("/undo character:Ida")
    assert (await gm("/session recap number:1")).title == "Session 1 has ended"
    for line in ("/undo", "/undo character:Ida"):
        assert (await gm(line)).title == "Undo?"
        await gm.press("Undo")
    assert "Advances 0" in await table.sheet("Ida")


async def test_a_player_cannot_undo_into_what_has_become_a_secret(table):
    gm, p1, _ = await table.start("essence")
    await gm("/world add kind:location name:Crypt text:Empty")
    await p1("/world edit name:Crypt text:Haunted")
    await gm("/world edit name:Crypt secret:True")
    assert "Crypt" not in await p1("/undo")
    assert "Haunted" in await gm("/world show name:Crypt")


async def test_a_player_brings_back_a_place_that_held_a_secret(table):
    gm, p1, _ = await table.start("essence")
    await p1("/world add kind:location name:Inn")
    await gm("/world add kind:point name:Cellar parent:Inn secret:True")
    await p1("/world remove name:Inn")
    await p1("/undo")
    assert "Cellar" in await gm("/world show name:Inn") and "Cellar" not in p1.sees


async def test_an_undo_does_not_nest_the_world_deeper_than_an_import_takes(table):
    gm, p1, _ = await table.start("essence")
    await p1("/world add kind:location name:L0")
    await gm("/world add kind:location name:L1 parent:L0")
    await p1("/world remove name:L0")
    for depth in range(2, 9):
        await gm(f"/world add kind:location name:L{depth} parent:L{depth - 1}")
    assert "more than 8 deep" in await p1("/undo")


async def test_undoing_an_old_hidden_roll_keeps_it_from_those_who_became_gms_since(table):
    gm, p1, _ = await table.start("pegasus")
    await p1("/roll what:Climbing + 1 Karma complexity:2 difficulty:1 visibility:blind", dice=[6] * 5)
    await gm("/campaign option name:gmless value:on")
    assert "Success" in await gm("/undo character:Ida")
    assert "Success" not in await p1("/history")


async def test_a_deleted_character_is_brought_back_by_name_past_later_changes(table):
    gm, p1, p2 = await table.start("essence")
    await p2("/character create name:Idaho entries:counter Ink 1")
    for name in ("Ida", "Spy"):
        await gm(f"/character delete character:{name}")
        await gm.press("Delete")
    await p2("/character adjust entry:Ink amount:4")
    await p1("/undo character:Spy", refused="no character called")
    assert "The sheet is back" in await gm("/undo character:ida")
    assert "Knowledge d20" in await p1("/sheet") and "Ink 5" in await p2("/sheet")
