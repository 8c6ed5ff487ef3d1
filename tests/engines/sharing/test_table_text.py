"""Tables as people paste them."""

import pytest

from bot.engines.sharing import table_text
from bot.refusal import Refusal

WEATHER = ("d4", [(1, 2, "Rain"), (3, 3, "Fog"), (4, 4, "Sun")])
EVEN = ("d3", [(1, 1, "Rain"), (2, 2, "Fog"), (3, 3, "Sun")])


def read(text):
    table = table_text.read(table_text.with_title_marked(text, "Weather"))
    return table.dice, [tuple(line) for line in table.lines]


@pytest.mark.parametrize(
    "text",
    [
        "1-2 Rain\n3 Fog\n4 Sun",
        "1–2. Rain\n\n3. Fog\n\n4. Sun\n",
        "1 - 2: Rain\n3: Fog\n4: Sun",
        "01–02 Rain\n03 Fog\n04 Sun",
        "1 to 2 - Rain\n3 - Fog\n4 - Sun",
        "d4\n1-2\tRain\n3\tFog\n4\tSun",
        "D4\tSky\n1-2\tRain\t\n3\tFog\t\n4\tSun\t",
        "The sky today\nRoll 1d4\n1-2 Rain\n3 Fog\n4 Sun",
        "Skies (d4)\n2 or less Rain\n3 Fog\n4+ Sun",
        "| d4 | Sky |\n|:--|---|\n| 1-2 | Rain |\n| 3 | Fog |\n| **4** | Sun |",
        "d4 | Sky\n--|--\n1-2 | Rain\n3 | Fog\n4 | Sun",
        "Roll,Sky\n1-2,Rain\n3,Fog\n4,Sun",
        "1,2 Rain\n3 Fog\n4 Sun",
        "1 or 2 Rain\n3 Fog\n4 Sun",
        "1-2 Rain    4 Sun\n3 Fog",
        "1-2. Rain 4. Sun\n3. Fog",
        "Sky\td4\nRain\t1-2\nFog\t3\nSun\t4",
        "4 Sun\n3 Fog\n1-2 Rain",
        "1-2\nRain\n3\nFog\n4\nSun",
        "d4\tSky\td4\tSky\n1-2\tRain\t4\tSun\n3\tFog",
        "```\n(1-2) Rain\n(3) Fog\n(4) Sun\n```",
    ],
)
def test_a_numbered_table_reads_the_same_however_it_is_laid_out(text):
    assert read(text) == WEATHER


@pytest.mark.parametrize(
    "text",
    [
        "Rain\nFog\nSun",
        "Rain\n\nFog\nSun",
        "- Rain\n- Fog\n• Sun",
        "1. Rain\n2. Fog\n3. Sun",
        "1) Rain\n2) Fog\n3) Sun",
        "d3\nRain\nFog\nSun",
        "WEATHER\nRain\nFog\nSun",
        "Weather (d3)\nRain\nFog\nSun",
        "## Skies\nRain\nFog\nSun",
        "Skies:\nRain\nFog\nSun",
        "Skies\n1W3\nRain\nFog\nSun",
        "Skies\n1 Rain\n2 Fog\n3 Sun",
        "| Sky |\n|---|\n| Rain |\n| Fog |\n| Sun |",
    ],
)
def test_equal_lines_take_one_die_with_that_many_sides(text):
    assert read(text) == EVEN


def test_a_percentile_die_shows_100_as_00():
    assert read("01–15 Rain\n16-95 Fog\n96-00 Sun") == ("d100", [(1, 15, "Rain"), (16, 95, "Fog"), (96, 100, "Sun")])
    assert read("d%\n01-99 Rain\n00 Sun") == ("d100", [(1, 99, "Rain"), (100, 100, "Sun")])


def test_dice_on_top_say_what_is_rolled():
    assert read("2d6\n2-6 A\n7-12 B") == ("2d6", [(2, 6, "A"), (7, 12, "B")])
    assert read("d8 + d12\n2-6 A\n7-20 B")[0] == "d8+d12"
    assert read("d66\n11-36 A\n41-66 B")[0] == "d6*10+d6"
    assert read("2d2\nA\nB\nC") == ("2d2", [(2, 2, "A"), (3, 3, "B"), (4, 4, "C")])


@pytest.mark.parametrize(
    "results",
    [
        ["3 wolves", "A bear", "2 goats"],
        ["Nothing", "3 wolves", "5 bears"],
        ["1d6 wolves", "2d4 bears", "A dragon"],
        ["10", "20", "50"],
        ["1,000 coins", "A 10-foot pole"],
        ["Rain | sleet", "Fog"],
    ],
)
def test_a_count_is_part_of_its_result(results):
    assert [text for _, _, text in read("\n".join(results))[1]] == results


def test_further_columns_belong_to_the_result():
    assert read("1\tWolf\t4\tfierce\n2\tBear\t9\tsleepy")[1][1] == (2, 2, "Bear · 9 · sleepy")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1-2 One\n4-6 Two", "Line 2, “4-6 Two”: no line before this one has 3"),
        ("1-3 One\n\n3-6 Two", "Line 3, “3-6 Two”: 3 is on line 1 too"),
        ("2-6 One\n7-12 Two", "put them on top"),
        ("d8\n1-3 One\n4-6 Two", "Line 3.* no line has 7"),
        ("d4\n1-3 One\n4-6 Two", "Line 3.* d4 cannot give 6"),
        ("2d6\n1-6 One\n7-12 Two", "Line 2.* 2d6 cannot give 1"),
        ("d8\nOne\nTwo", "Line 1.* 8 totals, and 2 lines follow"),
        ("1. A long line that\nwraps\n2. Another", "Line 2, “wraps”"),
        ("1 Rain\n2 Fog\nSun", "Line 3"),
        ("10 gold\n50 gold", "begin each line with a dash"),
        ("1 Rat 4 Bat\n2 Cat 5 Dog\n3 Elk 6 Fox", "two columns side by side"),
        ("50% Rain\n30% Sun", "add up to 80"),
        ("1-Feb\tRain\n3-Apr\tSun", "into a date"),
        ("6-1 One", "runs backwards"),
        ("1. One\n2.", "Line 2.* no result"),
        ("1-3 Wolves 4-6 Bears", "paste the table into the form"),
        ("1-99999 One", "go up to 10,000"),
        ("0d6\nOne", "totals from 0 to 10,000"),
        ("x\n" * 501, "at most 500 lines"),
        ("2d6", "needs its results"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_percentages_are_ranges_of_a_percentile_die():
    assert read("50% Rain\n30% Sun\n20% Fog") == ("d100", [(1, 50, "Rain"), (51, 80, "Sun"), (81, 100, "Fog")])


def test_a_result_may_begin_with_a_figure():
    results = ["1,000 gp", "2d6 × 10 sp", "-1 to hit"]
    assert [text for _, _, text in read("1 1,000 gp\n2 2d6 × 10 sp\n3 -1 to hit")[1]] == results
