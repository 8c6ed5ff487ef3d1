"""The five ways to roll a number, counters as numbers, and a campaign's definitions."""

from dataclasses import replace

import pytest

from bot.dice.report import percent
from bot.engines.core.actor import Approval
from bot.engines.editing.edits import Adjust, SetEntries
from bot.text.markup import plain
from tests.engines.bench import Bench, assert_odds_match, enumerated, odds, refused, roll

MOVES = "Cool 0, Luck 2, Hold steady = Cool, Aim = Sight+1"


def bench(method, definitions=""):
    return Bench("freeform", definitions, roll=method)


def title(method, entries, what, *faces, **options):
    game = bench(method)
    return roll(game.plan(game.make(entries), what, **options), *faces).title


@pytest.mark.parametrize(
    ("method", "number", "faces", "options", "expected"),
    [
        ("none", 6, [], {}, "6"),
        ("d20", 6, [10], {}, "16"),
        ("d20", -2, [10], {"difficulty": 8}, "Success"),
        ("d20", 6, [10], {"difficulty": 16, "modifier": -1}, "Failure"),
        ("fate", 2, [1, 1, 1, 2], {}, "-1"),
        ("fate", 2, [1, 1, 2, 2], {"difficulty": 0}, "Success"),
        ("2d6", 1, [4, 5], {}, "Full success"),
        ("2d6", 1, [4, 4], {}, "Partial success"),
        ("2d6", -1, [4, 4], {}, "Partial success"),
        ("2d6", -1, [4, 3], {}, "Miss"),
        ("pool", 3, [6, 1, 6], {}, "Critical"),
        ("pool", 3, [6, 5, 5], {}, "Full success"),
        ("pool", 1, [4], {}, "Partial success"),
        ("pool", 1, [3, 2], {"modifier": 1}, "Miss"),
        ("pool", 0, [6, 6], {}, "Full success"),
        ("pool", 1, [6, 3], {"modifier": -3}, "Miss"),
        ("percentile", 0, [1], {}, "Critical"),
        ("percentile", 64, [12], {}, "Extreme success"),
        ("percentile", 64, [13], {}, "Hard success"),
        ("percentile", 65, [32], {}, "Hard success"),
        ("percentile", 65, [33], {}, "Success"),
        ("percentile", 60, [70], {"modifier": 10}, "Success"),
        ("percentile", 60, [61], {}, "Failure"),
        ("percentile", 600, [100], {}, "Fumble"),
    ],
)
def test_a_number_is_rolled_in_the_campaigns_way(method, number, faces, options, expected):
    assert title(method, f"Skill = {number}", "Skill", *faces, **options) == expected


@pytest.mark.parametrize("method", ["2d6", "pool", "percentile"])
def test_dice_that_set_their_own_results_take_no_difficulty(method):
    game = bench(method)
    ida = game.make("Skill 2, Swing d20+Skill")
    for what, options in [("Skill", {"difficulty": 5}), ("Skill vs 5", {})]:
        with refused("take no difficulty"):
            game.plan(ida, what, **options)
    assert roll(game.plan(ida, "Swing", difficulty=12), 10).title == "Success"


@pytest.mark.parametrize(
    ("what", "total"),
    [
        ("Might", "12"),
        ("Mig", "12"),
        ("Might + Trained", "13"),
        ("Might+3", "15"),
        ("Lift", "13"),
        ("Lift + Trained", "14"),
        ("Half", "17"),
        ("Wits", "13"),
        ("d20+Might", "24"),
        ("Might vs 13", "Failure"),
    ],
)
def test_a_mod_stands_in_for_a_score_that_is_added(what, total):
    sheet = "Might 14, Might mod 2, Trained 1, Lift = Might+Trained, Half = Might/2, Wits 16, Wits mod = (Wits-10)/2"
    assert title("d20", sheet, what, 10) == total


def test_a_mod_plays_no_part_where_the_number_is_not_added():
    assert title("percentile", "Might 14, Might mod 2", "Might", 14) == "Success"


def test_an_effect_counts_once_on_a_score_and_its_mod():
    assert title("d20", "Might 14, Might mod 2, effect Weak -3 (Might, Might mod)", "Might", 10) == "9"


@pytest.mark.parametrize(
    ("method", "number"),
    [("d20", 3), ("fate", 1), ("2d6", 1), ("pool", 0), ("pool", 1), ("pool", 2), ("percentile", 7)],
)
def test_the_odds_are_those_of_every_way_in_which_the_dice_can_fall(method, number):
    game = bench(method)
    ida = game.make(f"Skill {number}")
    if method in ("d20", "fate"):
        tested = game.plan(ida, "Skill", difficulty=5)
        assert odds(tested)[0] == percent(enumerated(tested)["Success"])
    else:
        assert_odds_match(game.plan(ida, "Skill"))
    assert_odds_match(game.plan(ida, "Skill", game.make("Skill 1", "Bo")))


def test_the_odds_name_each_result():
    game = bench("percentile")
    _, shown = odds(game.plan(game.make("Notice 60"), "Notice"))
    for line in ("Critical: 1.0%", "Extreme success: 11.0%", "Hard success: 18.0%", "Failure: 39.0%", "Fumble: 1.0%"):
        assert line in shown


@pytest.mark.parametrize(
    ("method", "faces", "expected"),
    [
        ("2d6", [4, 4, 3, 4], "Ida wins"),
        ("pool", [4, 1, 5, 5], "Tie"),
        ("pool", [6, 1, 6, 6], "Bo wins"),
        ("percentile", [50, 99], "Tie"),
        ("percentile", [2, 3], "Ida wins"),
    ],
)
def test_a_contest_compares_totals_or_results(method, faces, expected):
    game = bench(method)
    assert roll(game.plan(game.make("Skill 2"), "Skill", game.make("Skill 2", "Bo")), *faces).title == expected


def test_a_total_is_not_compared_with_a_result():
    game = bench("percentile")
    ida = game.make("Notice 60")
    with refused("One side's result is a total"):
        game.plan(ida, "Notice", game.make("Notice d20+3", "Bo"))
    written = game.plan(ida, "Notice", game.make("Eyes 40, Notice = d100<=Eyes", "Bo"))
    assert roll(written, 61, 40).title == "Bo wins"
    assert_odds_match(written)


@pytest.mark.parametrize(
    ("entries", "faces", "expected"),
    [
        ("Stealth 5", [10, 8], "Tie"),
        ("Stealth 18, Stealth mod 4", [10, 9], "Tie"),
        ("Dex 9, Stealth d4+Dex", [10, 4], "Tie"),
        ("Dex 9", [10, 13], "Tie"),
        ("Dex 9, effect Slow -2", [10, 15], "Tie"),
    ],
)
def test_an_npc_answers_with_its_own_entry_or_with_0(entries, faces, expected):
    game = bench("d20")
    spy = replace(game.make(entries, "Spy", npc=True), concealed=True)
    outcome = roll(game.plan(game.make("Stealth 3"), "Stealth", spy), *faces)
    assert outcome.title == expected
    with refused("names one entry"):
        game.plan(game.make("Stealth 3, Dex 1"), "Stealth+Dex", spy)


def test_a_counter_with_a_maximum_is_a_number_at_its_present_value():
    game = bench("percentile")
    ida = game.make("Nerve = d100<=SAN, Share d6/SAN, counter SAN 45/50, counter Arrows 12")
    assert [roll(game.plan(ida, "Nerve"), face).title for face in (45, 46)] == ["Success", "Failure"]
    with refused("Arrows"):
        game.plan(ida, "Arrows")
    spent = game.adjust(ida, "SAN", -45)
    assert "Share" in game.shows(spent) and game.set(spent, "Luck 3").sheet.numbers == {"Luck": 3}
    with refused("needs a number or a roll called “SAN”"):
        game.remove(ida, "SAN")


@pytest.mark.parametrize(
    ("text", "approval"),
    [
        ("counter SAN 50/50", Approval.NEVER),
        ("counter SAN 40/40", Approval.NEVER),
        ("counter Arrows 30", Approval.NEVER),
        ("counter SAN 45/51", Approval.IN_PLAY),
        ("counter Arrows 12/20", Approval.IN_PLAY),
        ("counter Grit 0/0", Approval.IN_PLAY),
        ("SAN -1, counter Grit 9/9", Approval.IN_PLAY),
    ],
)
def test_a_new_or_higher_maximum_needs_a_gm(text, approval):
    game = bench("percentile")
    ida = game.make("counter SAN 45/50, counter Arrows 12")
    assert SetEntries(text=text).apply(ida, game.scene()).approval is approval


@pytest.mark.parametrize("name", ["Str", "swing", "Cool", "Hold steady"])
def test_no_counter_newly_takes_a_name(name):
    game = bench("2d6", MOVES)
    with refused("both a counter and a number or a roll"):
        game.set(game.make("Str 1, Swing d6"), f"counter {name} 3")


def test_an_old_sheet_keeps_a_counter_that_has_a_numbers_name():
    game = bench("d20")
    ida = game.make("Luck 3")
    ida = ida.with_sheet(ida.sheet.but(counters={"Luck": 9}, counter_limits={"Luck": 9}))
    assert roll(game.plan(game.adjust(ida, "counter Luck", -1), "Luck"), 10).title == "13"


@pytest.mark.parametrize(("name", "hurt"), [("HP", 5), ("hit points", 5), ("Health", 5), ("Mana", 0)])
def test_losing_health_is_harm(name, hurt):
    game = bench("none")
    ida = game.make(f"counter {name} 5/20")
    assert Adjust(entry=name, amount=-9).apply(ida, game.scene()).hurt == hurt
    assert SetEntries(text=f"counter {name} 5/30").apply(ida, game.scene()).hurt == 0


def test_a_definition_stands_on_each_sheet_that_lacks_its_own():
    game = bench("2d6", MOVES)
    ida = game.make("Cool 1, Sight 2")
    bo = game.make("Hard 2", "Bo")
    assert [roll(game.plan(each, "Hold steady"), 3, 3).title for each in (ida, bo)] == ["Partial success", "Miss"]
    assert "Cool 0" in game.shows(bo) and game.rewritten(bo).sheet == bo.sheet
    assert game.adjust(bo, "Luck", 1).sheet.numbers == {"Hard": 2, "Luck": 3}
    assert game.buy(game.set(bo, "Advances 1"), "Cool").sheet.numbers == {"Hard": 2, "Cool": 1}
    assert ["Aim" in game.system.rolls.menu(each.sheet, game.setting) for each in (ida, bo)] == [True, False]
    with refused("Aim needs a number or a roll called “Sight”"):
        game.plan(bo, "Aim")


def test_definitions_are_written_so_that_they_read_back():
    game = bench("2d6", f'{MOVES}, "Rank 2" -1, Burn 2d6+"Rank 2" # hot')
    rules = game.system.definitions
    assert rules.define(game.setting, "\n".join(rules.defined(game.setting).values()), True) == game.setting
    assert "Hold steady = Cool" in plain(rules.setting_sections(game.setting)[1].text)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Cool = Hold steady", "circle"),
        ("counter HP 5/5", "a definition is a name with a number or a roll"),
        ("Rope", "a definition is a name with a number or a roll"),
        ("Storm 2000d6", "at most 1,000 dice"),
        ('"d6" 3', "would be read as dice"),
        ("Advances 3", "Two things would be called"),
    ],
)
def test_a_definition_that_could_never_be_rolled_is_refused(text, why):
    game = bench("2d6", MOVES)
    with refused(why):
        game.system.definitions.define(game.setting, text, False)


@pytest.mark.parametrize("what", ["Might mod", "Smash"])
def test_an_effect_on_a_score_counts_wherever_its_mod_does(what):
    assert title("d20", "Might 14, Might mod 2, Smash d20+Might mod, effect Weak -3 (Might)", what, 10) == "9"


def test_a_pools_bonus_may_be_written_as_dice():
    assert title("pool", "Prowl 1", "Prowl+1d", 6, 6) == "Critical"


@pytest.mark.parametrize(
    ("what", "options", "expected"),
    [
        ("Stealth adv", {}, "24"),
        ("Stealth+1 with disadvantage", {}, "10"),
        ("Stealth dis", {"difficulty": 10}, "Failure"),
        ("Swing adv", {"modifier": 1}, "21"),
    ],
)
def test_a_d20_that_the_campaign_adds_can_have_advantage(what, options, expected):
    assert title("d20", "Stealth 6, Swing d20+2", what, 18, 3, **options) == expected
