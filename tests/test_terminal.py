import pytest
from click.testing import CliRunner

from bot.terminal import odds, roll


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["2d1+3"], "2d1 [1, 1] + 3 = 5\n"),
        (["2d1", "-", "3", "to", "hit"], "to hit\n2d1 [1, 1] − 3 = -1\n"),
        (["-2d1kh1", "-4"], "−2d1kh1 [1, ~1~] − 4 = -5\n"),
        (["d1/2"], "1d1 [1] ÷ 2 = 0\nRead as: division rounds down.\n"),
    ],
)
def test_roll_prints_the_dice(arguments, output):
    result = CliRunner().invoke(roll, arguments)
    assert (result.exit_code, result.output) == (0, output)


def test_odds_prints_the_figures():
    result = CliRunner().invoke(odds, ["-2d6", "vs", "-7"])
    assert result.exit_code == 0
    assert result.output.startswith("58.3%\n-2d6 vs -7\n")
    assert "-12: 2.8%" in result.output


@pytest.mark.parametrize(
    ("command", "text", "said"),
    [(roll, "d1!", "never stop"), (odds, "d6\nkk1", "kk1"), (odds, "999d9999", "too large")],
)
def test_a_refusal_is_one_line_and_a_failure(command, text, said):
    result = CliRunner().invoke(command, [text])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert said in result.stderr
