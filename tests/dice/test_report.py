from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from bot.dice.report import percent
from bot.dice.summary import odds_report
from bot.engines.rolling import reports
from bot.pictures.charts import alt_text
from bot.text.markup import bold


@given(st.fractions(Fraction(1, 1000), Fraction(999, 1000)))
def test_any_chance_is_written_as_its_nearest_tenth(chance):
    error = Fraction(percent(chance).strip("%")) - 100 * chance
    assert -Fraction(1, 20) < error <= Fraction(1, 20)


def test_a_chance_in_a_list_is_rounded_by_itself():
    report = odds_report("2d6")
    assert f"{bold(7)}: 16.7% (at least: 58.3%)" in report.lines
    assert "6: 13.9%; 7: 16.7%; 8: 13.9%" in alt_text(report.chart)


def test_a_tie_is_rounded_by_itself():
    report = reports.contest(("Ida", "Bo"), Fraction(5, 12), Fraction(5, 12), tie=Fraction(1, 6))
    assert report.lines[1] == f"Tie: {bold('16.7%')}"
    assert "Tie: 16.7%" in alt_text(report.chart)


def test_both_halves_round_up():
    assert f"Success {bold('6.3%')} · Failure 93.8%" in odds_report("d16", difficulty=16).lines
