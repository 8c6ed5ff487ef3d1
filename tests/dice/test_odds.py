from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings

from bot.dice import odds, odds_report
from bot.dice.report import percent
from bot.refusal import Refusal
from bot.text.markup import markdown, plain
from tests.dice.scripts import enumerated
from tests.dice.strategies import pools

TAIL = Fraction(1, 10**12)


@pytest.mark.parametrize(
    "text",
    [
        *["7", "0d6", "d1", "3d1+d4", "d%", "3d6", "3dF", "2d4+2d3-d6-2", "-(d4-2dF)", "d4*d6", "(d6-4)/d3", "d6/-4"],
        *["4d4kh3", "4d4kl2", "4d4dh1", "4d4dl1", "5d3dl1dh2", "5d3dh2dl2", "3d6kh1", "3d6kl1", "2d6k5", "2d6k0"],
        *["d20+1 adv", "d20 dis", "3d4ro1", "2d4ro<3ro4", "3d4mi2ma3", "2d4mi9", "3d4ro1kh2", "3d4kh2ro1", "3dFkh2"],
        *["3d4kh2mi3", "3d3kh2ro1kl1", "3d4kh1ro>2", "3d6t5", "3d6t5f1", "3d4cs2", "4d4kh2t3f2", "4d3kl3cs<2"],
        *["{d8,d6}kh1", "{d8,d6,3}kl1", "{d4,2d3,d6}kh2", "{d4,d4,d6}dl1dh1", "{d4,d6}", "{d4,d6}t3", "{d4,d6}k0"],
        *[
            "{d4*1000000,d6,d3}kh2",
            "{d4*1000000,d6,d3}dl1t3",
            "{d4,d4,d4}kh2t3",
            "{d4-9,d6,dF,d3}kl2",
            "{d4,d3,d6}kl2t3",
        ],
        *["{d4,d6}kh1t3", "{d4,d6,d3,d4}kh3dh1t3f1", "{d4,d6,d3}dl1t3", "2d6[fire]+3", "2d6 vs 7", "d4*1000000+2d3"],
    ],
)
def test_odds_equal_brute_force(text):
    assert odds(text) == enumerated(text)
    assert list(odds(text)) == sorted(odds(text))


def assert_bounded_by_brute_force(text, finest):
    """Brute force follows an endless roll only so far. What it leaves out is all that the odds may add."""
    found, computed = enumerated(text, finest), odds(text)
    assert sum(computed.values()) == 1
    assert all(chance <= computed.get(total, 0) + TAIL for total, chance in found.items())
    return 1 - sum(found.values())


@pytest.mark.parametrize(
    "text",
    [
        *["d6!", "2d4!", "2d4!!", "2d4!1", "2dF!", "2d4rr1", "2d4rr1kh1", "2d4!t3f1", "2d4!!t5", "2d4!mi2", "2d4ro1!"],
        *["3d4!kh2", "2d4!kl2", "2d4!dl1", "2d4!dh1", "3d4!!kh2", "2d4!1kh2", "2d4ro1!kh2", "3d4kh2!", "3d3kh2!kh1"],
    ],
)
def test_odds_of_endless_rolls_agree_with_brute_force(text):
    assert assert_bounded_by_brute_force(text, 4**13) < Fraction(1, 10_000)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(pools(most_dice=2))
def test_odds_of_any_run_of_modifiers_agree_with_brute_force(text):
    try:
        odds(text)
    except Refusal:
        return
    assert_bounded_by_brute_force(text, 4**7)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("30d6+20d8-5d4", lambda: 30 @ icepool.d6 + 20 @ icepool.d8 - 5 @ icepool.d4),
        ("20d6ro1", lambda: 20 @ icepool.d6.reroll([1], depth=1)),
        ("3d100rr<9", lambda: 3 @ icepool.d100.reroll(range(9), depth="inf")),
        ("40d6dl2", lambda: icepool.d6.highest(40, 38)),
        ("40d6dh3", lambda: icepool.d6.lowest(40, 37)),
        ("40d6dl3mi3", lambda: icepool.d6.clip(3, None).highest(40, 37)),
        ("{" + "d6,d8," * 8 + "3}kh9", lambda: icepool.highest(*[icepool.d6, icepool.d8] * 8, 3, keep=9)),
        ("{d20,d12,d10,3d6,d4}kl3", lambda: icepool.lowest(*map(icepool.d, (20, 12, 10, 4)), 3 @ icepool.d6, keep=3)),
        ("12d10kh5+9d12kl4", lambda: icepool.d10.highest(12, 5) + icepool.d12.lowest(9, 4)),
    ],
)
def test_large_questions_equal_icepool(text, die):
    reference = die()
    assert odds(text) == {total: reference.probability(total) for total in reference}


@pytest.mark.parametrize(("text", "die", "count"), [("d6!", icepool.d6, 1), ("5d4!", icepool.d4, 5)])
def test_explosions_are_followed_to_one_in_a_trillion(text, die, count):
    reference, computed = count @ die.explode(depth=26), odds(text)
    assert sum(max(0, reference.probability(total) - computed.get(total, 0)) for total in reference) < TAIL


def test_a_thousand_dice():
    chances = odds("1000d6")
    assert len(chances) == 5001
    assert chances[1000] == chances[6000] == Fraction(1, 6**1000)
    assert chances[1002] == Fraction(1000 * 1001 // 2, 6**1000)


@pytest.mark.parametrize(
    "text",
    [
        "1000d1000000",
        "1000d100kh500",
        "d1000000*d1000000",
        "d1000!>=2",
        "{d99999,d99998,d99997}kh2",
        "30d20kh20!kl9",
        "d10000kl1rr<5000dh2",
    ],
)
def test_too_large_a_question_is_refused(text):
    with pytest.raises(Refusal, match="too large"):
        odds(text)


@pytest.mark.parametrize(
    ("text", "said"),
    [("6/(d2-1)", "zero"), ("d2*500000000000000", "15 digits"), ("d4+(d2-1)" + "*999999999999999" * 25, "15 digits")],
)
def test_odds_are_refused_if_the_roll_could_be(text, said):
    with pytest.raises(Refusal, match=said):
        odds_report(text)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("4d6kh3", "Mean 12.24"),
        ("d6!", "Mean 4.20"),
        ("1000d6", "Mean 3500.00"),
        ("d4-8", "Mean -5.50"),
        ("d8t8", "Mean 0.13"),
        ("d9!t9", "Mean 0.13"),
        ("2d6 vs 7", "58.3%"),
        ("d6 vs 1", "100.0%"),
        ("d6 vs 7", "0.0%"),
        ("10d6 vs 60", "<0.1%"),
        ("10d6 vs 11", ">99.9%"),
        ("d6! vs 900", "<0.1%"),
        ("(d6!)<900", ">99.9%"),
        ("-d6! vs -900", ">99.9%"),
        ("d6! vs 1", "100.0%"),
        ("d6rr1! vs 2", "100.0%"),
        ("d6!!ma9 vs 10", "0.0%"),
    ],
)
def test_the_title_is_the_chance_or_the_mean(text, title):
    assert odds_report(text).title == title


@pytest.mark.parametrize("text", ["2d6>7", "2d6<7", "2d6<=7", "2d6=7", "3d6t5 vs 2", "d6+1 vs 2d4", "d6<d8", "d6=d4"])
def test_the_chance_of_a_test_equals_brute_force(text):
    chance, report = enumerated(text, of=lambda result: result.success)[True], odds_report(text)
    assert report.title == percent(chance)
    assert sum(bar.chance for bar in report.chart.bars if bar.stressed) == pytest.approx(float(chance))


def test_a_report_takes_a_modifier_and_a_difficulty():
    assert odds_report("2d6", 1, 8).title == "58.3%"


def test_a_report_lists_few_results_and_gives_a_ladder_for_many():
    assert "3: 25.0% (at least: 50.0%)" in map(plain, odds_report("d4").lines)
    lines = [*map(plain, odds_report("d100").lines)]
    assert {"Median 50", "Range 1 to 100 · Deviation 28.87", "At least 90: 11.0%"} <= {*lines}


def test_a_report_covers_repeats_and_further_rolls():
    lines = [*map(plain, odds_report("3#d2 vs 2; 2d6").lines)]
    assert {"At least one succeeds: 87.5%", "All 3 succeed: 12.5%", "2d6: Mean 7.00"} <= {*lines}


@pytest.mark.parametrize(
    "text", ["5", "d20", "d100", "d41", "d6!", "1000d6 vs 3533", "d6*1000", "d100*d100", "d100=50"]
)
def test_a_chart_has_a_readable_number_of_bars_that_hold_nearly_everything(text):
    report = odds_report(text)
    assert 1 <= len(report.chart.bars) <= 42
    assert sum(bar.chance for bar in report.chart.bars) == pytest.approx(1, abs=0.0011)
    assert len(markdown("\n".join(report.lines))) < 1000
