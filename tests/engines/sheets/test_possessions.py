import pytest

from bot.engines.core.actor import Approval
from bot.engines.editing.edits import Adjust, RemoveEntry, SetEntries
from bot.engines.registry import SYSTEMS
from tests.engines.bench import Bench, refused

each_game = pytest.mark.parametrize("game", sorted(SYSTEMS))


@each_game
@pytest.mark.parametrize(
    "typed",
    [
        "gear Rope, gear 12 cows, gear 50 ft chain, gear Lamp (dented)",
        "Gear: Rope, cows 12, 50 ft chain, Lamp (dented)",
        "Equipment: 12 cows, Rope, 50 ft chain, Lamp (dented)",
        "## Equipment\n- Rope\n- cows x12\n- 50 ft chain\n- Lamp (dented)",
    ],
)
def test_gear_is_read_by_its_kind_or_its_heading(game, typed):
    assert Bench(game).make(typed).sheet.gear == {"Rope": "", "cows": 12, "50 ft chain": "", "Lamp (dented)": ""}


def test_the_games_own_entries_stay_so_under_a_heading_of_gear():
    sheet = Bench("pendragon").make("Gear: Ring mail 6, shield, spell Heal, Bow 12 (3d6), Sword, Leather armour").sheet
    assert (sheet.armour, sheet.shield, sheet.spells, sheet.skills) == (6, True, ("Heal",), {"Bow": 12})
    assert sheet.gear == {"Sword": "", "Leather armour": ""}


@each_game
@pytest.mark.parametrize("typed", ["12 cows", "broadsword"])
def test_a_refusal_suggests_gear(game, typed):
    with refused(f"gear {typed}"):
        Bench(game).make(typed)


def test_gear_is_counted_and_does_not_hide_a_skill():
    bench = Bench("pendragon")
    ida = bench.make("Sword 15, gear Sword, gear 12 cows")
    assert bench.set(ida, "cows -2, gear +1 Sword").sheet.gear == {"Sword": 2, "cows": 10}
    assert bench.set(ida, "cows 3").sheet.gear["cows"] == 3
    assert bench.adjust(ida, "Sword", 1).sheet.skills == {"Sword": 16}
    assert bench.remove(ida, "gear Sword").sheet.gear == {"cows": 12}
    with refused("the sheet has 12"):
        bench.adjust(ida, "cows", -13)


@each_game
def test_a_counter_stops_at_its_maximum_and_at_zero(game):
    bench = Bench(game)
    ida = bench.make("counter Arrows 12/20")
    assert "Arrows 20/20" in bench.shows(bench.adjust(ida, "Arrows", 50))
    assert "Arrows 0/20" in bench.shows(bench.set(ida, "Arrows -50"))
    assert "Arrows 7/20" in bench.shows(bench.set(ida, "counter arrows 7"))
    assert bench.remove(ida, "Arrows").sheet == bench.make().sheet
    with refused("from 0 to 20"):
        bench.make("counter Arrows 21/20")


@each_game
def test_gear_and_counters_are_free_for_their_owner(game):
    bench = Bench(game)
    ida = bench.make("gear 2 cows")
    ink = "1" if game == "freeform" else "1/2"  # There, a counter with a maximum can be rolled.
    edits = SetEntries(text=f"gear Rope, counter Ink {ink}"), Adjust(entry="cows", amount=9), RemoveEntry(entry="cows")
    assert {edit.apply(ida, bench.scene()).approval for edit in edits} == {Approval.NEVER}
