import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engines.editing.edits import UpdateSheet
from bot.engines.games.freeform.scope import expander_of
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import plain, unveil
from tests.engines.bench import Bench, assert_odds_match, odds, refused, roll, told

GAME = Bench("freeform")
TAM = GAME.make("Str 3, Dex -1, Attack d20+Str+2, Damage 2d6+Str, Hit Attack+0 vs 15, counter HP 12/20", "Tam")


def name_of(number):
    return f"Roll{chr(97 + number // 26)}{chr(97 + number % 26)}"


@pytest.mark.parametrize(
    ("text", "name", "notation"),
    [
        ("Sneak Attack d20 + Str", "Sneak Attack", "1d20+3"),
        ("Shove Str + d20", "Shove", "3+1d20"),
        ("History: d20+Dex", "History", "1d20+(-1)"),
        ("Magic = Str", "Magic", "3"),
        ("Bonus (Str-10)/2", "Bonus", "(3-10)/2"),
        ("Pool = Str d6t5", "Pool", "3d6t5"),
        ("Wild {d8,d6}kh1+Str", "Wild", "{1d8,1d6}kh1+3"),
        ("Critical Damage*2", "Critical", "(2d6+3)*2"),
        ("Drain 10-Damage", "Drain", "10-(2d6+3)"),
        ("Lucky = Attack adv", "Lucky", "(2d20kh1+3+2)"),
        ("Parry d20 vs Str", "Parry", "1d20 vs 3"),
        ("Burn 2d6[Str]+Str # and Dex", "Burn", "2d6[Str]+3"),
        ("Know d20+Lore (Runes), Lore (Runes) 4", "Know", "1d20+4"),
        ("Two-handed 2, Swing d20+Two-handed, Trip d20+Str-Dex", "Swing", "1d20+2"),
        ('"Rank 2" 7, Order d20+"Rank 2"', "Order", "1d20+7"),
        ("description Tall, dark, Luck d4+Str", "Luck", "1d4+3"),
    ],
)
def test_a_roll_is_read_as_people_write_it_and_is_written_so_that_it_reads_back(text, name, notation):
    tam = GAME.set(TAM, text)
    assert expander_of(tam.sheet, GAME.setting).roll(name).notation == notation
    assert GAME.rewritten(tam).sheet == tam.sheet


def test_a_signed_number_is_a_change_and_a_fraction_is_a_counter():
    sheet = GAME.set(TAM, "str +1, Dex = -2, Luck 3/5, Damage 4").sheet
    assert sheet.numbers == {"Str": 4, "Dex": -2, "Damage": 4} and "Damage" not in sheet.rolls
    assert (sheet.counters["Luck"], sheet.counter_limits["Luck"]) == (3, 5)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Str = Damage+1", "circle: Str → Damage → Str"),
        ("Echo = Echo", "circle: Echo → Echo"),
        ("Shove d20+Brawn", "Shove needs a number or a roll called “Brawn”"),
        ("Shove d20+Str Bonus", "called “Str Bonus”"),
        ("Storm 600d6, Twice Storm+Storm", "Twice could not be rolled. A roll can ask for at most 1,000 dice"),
        ("Str 999d6", "Damage could not be rolled"),
        ("Share d20/(Str-3)", "divides by zero"),
        ("Again Hit+d4", "Hit is several rolls or has a target"),
        ("Con d6 wise words", "“wise words” is no part of the dice"),
        ("Attack +1", "a roll is changed by giving all of it"),
        ('"d6" 3', "would be read as dice"),
        ("Rope", "If it is gear"),
        ("Str 1000001", "whole number from"),
        (", ".join(f"{name_of(n)} d6" for n in range(101)), "at most 100 rolls"),
        (", ".join(f"{name_of(n + 1)} {name_of(n)}+{name_of(n)}" for n in range(90)) + ", Rollaa 1", "over 500"),
        (", ".join(f"{name_of(n)} d6{'+1' * 200}" for n in range(30)), "10,000 characters in all"),
    ],
    ids=lambda value: value[:30],
)
def test_a_sheet_whose_rolls_would_not_all_work_is_refused(text, why):
    with refused(why):
        GAME.set(TAM, text)


def test_no_other_change_can_break_a_roll():
    with refused("Attack needs a number or a roll called “Str”"):
        GAME.remove(TAM, "Str")
    with refused("The effect Clumsy is on Dex"):
        GAME.remove(GAME.set(TAM, "effect Clumsy -2 (Dex)"), "Dex")
    with refused("has to be one roll"):
        GAME.do(TAM, UpdateSheet(fields={"rolls": {"Both": "d6; d8"}}))
    close = GAME.set(TAM, "Share d20/(4-Str), Advances 1")
    with refused("divides by zero"):
        GAME.buy(close, "Str")
    with refused("divides by zero"):
        GAME.adjust(close, "Str", 1)


NAMES = st.sampled_from(["History", "Name", "Counter Attack", "Note", "Gear", "Skills", "a, b", 'x "y"', "Big d"])


@given(st.dictionaries(NAMES | st.text("aZ é-()'=:*#2+", min_size=1, max_size=8), st.integers(-2000, 2000) | st.none()))
def test_any_sheet_reads_back_from_its_entries(values):
    values = {fold(name): (" ".join(name.split()), value) for name, value in values.items()}.values()
    numbers = {name: value for name, value in values if value is not None}
    rolls = {name: "d20 + Str" for name, value in values if value is None}
    try:
        tam = GAME.do(TAM, UpdateSheet(fields={"numbers": numbers, "rolls": rolls}))
    except Refusal:
        return
    assert GAME.rewritten(tam).sheet == tam.sheet


@pytest.mark.parametrize(
    ("what", "options", "faces", "title"),
    [
        ("Attack", {"difficulty": 15}, [10], "Success"),
        ("att", {"difficulty": 15, "modifier": -1}, [10], "Failure"),
        ("Attack + 2", {"modifier": 1}, [10], "18"),
        ("d20+2+Str-Dex", {}, [4], "10"),
        ("Attack+Damage", {}, [1, 2, 3], "14"),
        ("Hit+1", {}, [9], "Success"),
        ("2#Attack", {}, [1, 2], "6 · 7"),
        ("Str", {}, [], "3"),
    ],
)
def test_a_roll_takes_its_values_from_the_sheet(what, options, faces, title):
    assert roll(GAME.plan(TAM, what, **options), *faces).title == title


def test_first_letters_are_spelled_out_only_on_the_sheet_of_whoever_typed_them():
    ida, bo = GAME.make("Int 1"), GAME.make("Intimidation 5", "Bo")
    assert GAME.plan(bo, "d20+Int").what == "rolls d20+Intimidation"
    with refused("Bo has no number or roll called “Int”"):
        GAME.plan(ida, "d20+Int", bo)
    with refused("Bo has no number or roll called “Int”"):
        GAME.plan(bo, "d20+Int", called=True)


@pytest.mark.parametrize(
    ("what", "spelled"),
    [("d20+st-de # st", 'd20+Str-"Rank 2" # st'), ("de", "Rank 2"), ("d20 st, de", "d20 st, de")],
)
def test_the_names_of_a_formula_are_spelled_as_a_call_asks(what, spelled):
    spelling = {"st": "Str", "de": "Rank 2"}
    assert GAME.system.rolls.with_names(what, TAM.sheet, GAME.setting, spelling.__getitem__) == spelled


def test_an_effect_counts_once_in_each_roll_that_uses_what_it_is_on():
    tam = GAME.set(TAM, "effect Mighty +2 (Str), effect Dazed -1 (Attack)")
    assert [roll(GAME.plan(tam, what), 10).title for what in ("Attack", "d20+Str+Str", "d20+Dex")] == ["16", "18", "9"]
    assert told(roll(GAME.plan(tam, "Attack"), 10)).startswith("d20+Str+2 + 2 Mighty − 1 Dazed\n")
    assert odds(GAME.plan(tam, "Attack", difficulty=15))[0] == "60.0%"


def test_the_higher_total_wins_and_the_odds_say_how_often():
    wren = GAME.make("Str 1, Dex 4, Attack d6+Dex*3", "Wren")
    assert [roll(GAME.plan(TAM, "Attack", wren), 10, face).title for face in (2, 3, 4)] == [
        "Tam wins",
        "Tie",
        "Wren wins",
    ]
    assert len(assert_odds_match(GAME.plan(TAM, "Damage", wren, against="d8+Str", modifier=-1))) == 3
    with refused("compares two totals"):
        GAME.plan(TAM, "Hit", wren, against="Attack")


def test_a_bonus_raises_a_target_that_the_roll_has_to_stay_under():
    ida = GAME.make('Notice 60, Spot = d100<=Notice, "Sixth-sense" = Spot, effect Blinded -20 (Notice, Spot)')
    assert odds(GAME.plan(ida, "Spot"))[0] == "40.0%"
    assert [roll(GAME.plan(ida, "Spot"), face).title for face in (40, 41)] == ["Success", "Failure"]
    for what, modifier in (
        ("Spot", 10),
        ("Spot+10", 0),
        ("spo + 15 − 5", 0),
        ("Sixth-sense+5", 5),
        ("d100<=Notice", 10),
    ):
        assert odds(GAME.plan(ida, what, modifier=modifier))[0] == "50.0%"


def test_a_roll_that_has_to_be_exact_gets_no_effect_and_takes_no_modifier():
    ida = GAME.make("Luck 7, Gamble = 2d6=Luck, effect Cursed -1")
    assert roll(GAME.plan(ida, "Gamble"), 3, 4).title == "Success"
    with refused("exactly its target"):
        GAME.plan(ida, "Gamble+1")


@pytest.mark.parametrize("what", ["Str", "Str+Dex", "Bonus"])
def test_a_number_is_shown_alone_and_is_refused_where_it_would_count(what):
    tam = GAME.set(TAM, "Dex = 0, Bonus = Str*1")
    wren = GAME.make("Str 1, Dex 1, Bonus 1", "Wren")
    assert roll(GAME.plan(tam, what)).title == "3"
    for how in ({"difficulty": 2}, {"opponent": wren}, {"opponent": npc("Str 1")}, {"called": True}):
        with refused(re.escape(f"d20+{what}")):
            GAME.plan(tam, what, **how)
    with refused(re.escape(f"against:d20+{what}")):
        GAME.plan(tam, "Attack", wren, against=what)
    with refused("no dice to roll"):
        GAME.plan(tam, f"{what} vs 2")


def test_the_form_of_a_roll_offers_only_what_it_can_take():
    tam = GAME.set(TAM, "Gamble = d6=Str")
    forms = [list(GAME.system.menus.roll_form(tam, name, GAME.setting)) for name in ("Attack", "Str", "Hit", "Gamble")]
    assert forms == [["difficulty", "modifier"], ["modifier"], ["modifier"], []]


def npc(entries):
    """An NPC as a player meets it."""
    return replace(GAME.make(entries, "Troll", npc=True), concealed=True)


@pytest.mark.parametrize(
    ("what", "options", "faces", "title", "total"),
    [
        ("Str", {}, [], "For the GM", "37"),
        ("Attack", {}, [4], "For the GM", "41"),
        ("Attack", {"difficulty": 20}, [4], "Success", "41"),
        ("d100<=Str", {}, [38], "Failure", "38"),
    ],
)
def test_of_an_npcs_own_roll_players_see_only_whether_it_passed(what, options, faces, title, total):
    troll = GAME.make("Str 37, Attack d30+Str", "Troll", npc=True)
    outcome = roll(GAME.plan(troll, what, by_gm=True, **options), *faces)
    assert (outcome.title, told(outcome).strip()) == (title, "")
    assert total in told(outcome, to_gm=True)


@pytest.mark.parametrize(
    ("entries", "answer"),
    [
        ("Str 37, Smite d30+Str, effect Enraged +2", "1d30+37+2"),
        ("Str 37, Bonus 9, Attack d30, effect Enraged +2", "1d20+0+2+1d4+0"),
        ("Smite 37", "1d20+0+2+1d4+0"),
        ("Str 37, Smite = Str*2", "1d20+0+2+1d4+0"),
        ("Smite d100<=37", "1d20+0+2+1d4+0"),
        ("Smiter d30", "1d20+0+2+1d4+0"),
    ],
)
def test_an_npc_answers_with_its_own_roll_or_else_with_the_players_dice_and_no_numbers(entries, answer):
    tam = GAME.set(TAM, "Bonus (Str-10)/2, Smite = Attack+d4+Bonus, effect Blessed +1")
    assert GAME.plan(tam, "smi+3", npc(entries), modifier=1).other.plain.expression.notation == answer


@pytest.mark.parametrize("what", ["Str", "d1+Str", "d2+1000*Dex", "Attack+Str", "Attack+d4", "Hit", "Share"])
def test_a_players_formula_is_refused_in_the_same_words_whatever_the_npc_has(what):
    tam, refusals = GAME.set(TAM, "Share d20/Str"), set()
    for entries in ("Str 37, Dex 1, Attack d30, Hit d30, Share d30", "Poison 3d4"):
        with pytest.raises(Refusal) as refusal:
            GAME.plan(tam, what, npc(entries))
        refusals.add(str(refusal.value))
    assert len(refusals) == 1
    with refused("Only a GM names what an NPC rolls"):
        GAME.plan(tam, "Attack", npc("Str 37"), against="d1+Str")


def test_players_see_who_won_and_nothing_of_the_npcs_side():
    outcomes = [roll(GAME.plan(TAM, "Attack", npc(entries)), 1, 19) for entries in ("Attack d30+37", "Poison 3d4")]
    assert {(outcome.title, told(outcome)) for outcome in outcomes} == {
        ("Troll wins", "Tam\nd20+Str+2\n1d20 [1] + 3 + 2 = 6\n")
    }
    assert "56" in told(outcomes[0], to_gm=True)


@pytest.mark.parametrize("how", [{"by_gm": True}, {"called": True}])
def test_a_gms_formula_is_worked_out_on_both_sheets(how):
    troll = GAME.make("Str 37, Dexterity d6", "Troll", npc=True)
    assert roll(GAME.plan(TAM, "d100+Str", troll, **how), 35, 1).title == "Tie"
    with pytest.raises(Refusal) as refusal:
        GAME.plan(TAM, "d20+Dex", troll, **how)
    assert plain(str(refusal.value)).strip() == "Troll cannot oppose that."
    assert "no number or roll called “Dex”" in unveil(str(refusal.value))


def test_an_advance_raises_a_number_by_one():
    tam = GAME.set(TAM, "Advances 1")
    assert [offer.label for offer in GAME.offers(tam)] == ["Str 4", "Dex 0"]
    GAME.assert_offers_can_be_bought(tam, "advances")
    with refused("Attack is a roll"):
        GAME.buy(tam, "Attack")
    stronger = GAME.buy(tam, "st")
    assert roll(GAME.plan(stronger, "Attack"), 10).title == "16"
    with refused("costs 1 advance"):
        GAME.buy(stronger, "Str")
