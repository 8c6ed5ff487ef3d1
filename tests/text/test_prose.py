"""The styles of prose, and a server's emoji and mentions in any text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.markup import SPOILER, code, in_words, label, markdown, plain
from bot.text.prose import as_html, styled
from bot.ui.rendering import embeds

SWORD = "<:big_sword:1234567890123456789>"
MEMBER = "<@1234567890123456789>"


@pytest.mark.parametrize(
    ("typed", "posted"),
    [
        ("*draws her blade*", "*draws her blade*"),
        ("_softly_ and **loud** or ~~not~~", "*softly* and **loud** or ~~not~~"),
        ("***both***", "***both***"),
        ("*a **b** c*", "*a **b** c*"),
        ("||I *pocket*\nthe key||", "||I *pocket*\nthe key||"),
        (f"{SWORD} for {MEMBER}", f"{SWORD} for {MEMBER}"),
        ("2 * 3 * 4, snake_case_name", r"2 \* 3 \* 4, snake\_case\_name"),
        (r"\*not\* `code` [a](b) # c", r"\*not\* \`code\` \[a\](b) \# c"),
        ("https://a.example/_x_/y", "https://a.example/_x_/y"),
        ("||open", r"\|\|open"),
    ],
)
def test_only_four_styles_get_through(typed, posted):
    assert markdown(styled([typed])) == posted


def test_a_style_stops_at_a_roll_and_goes_on_after_it():
    assert markdown(styled(["||I ~~try ", " it~~ now||"], [code("7")])) == "||I ~~try~~|| `7` ||~~it~~ now||"


@given(st.lists(st.text("*_~|\\` a\n", max_size=12), min_size=2, max_size=2))
def test_no_prose_leaves_a_style_open_at_a_roll_or_makes_code(pieces):
    before, after = styled(pieces, ["R"]).split("R")
    assert all(part.count(mark) % 2 == 0 for part in (before, after) for mark in "\x01\x02\x03\x08")
    assert "\x04" not in before + after


def test_a_spoiler_stays_covered_where_there_are_no_styles_and_across_pages():
    assert plain(styled(["I bow ||and steal||."])) == "I bow (spoiler)."
    assert as_html(styled(["*a* ||<b>||"])) == '<i>a</i> <span class="spoiler" tabindex="0">&lt;b&gt;</span>'
    for word in ("secret ", "x"):
        parts = embeds.split(markdown(f"{SPOILER}{word * 300}end{SPOILER}"), 100)
        assert all(part.startswith("||") and part.endswith("||") and len(part) <= 100 for part in parts)


def test_where_discord_would_show_a_number_there_are_words():
    assert label(f"{SWORD} {MEMBER} <#1234567890123456789>") == ":big_sword: @member #channel"
    assert in_words(MEMBER, {1234567890123456789: "Ann"}) == "@Ann"


def test_no_style_crosses_the_edge_of_a_spoiler():
    assert styled(["||2*3 gold|| and ||4*5 silver||"]) == f"{SPOILER}2*3 gold{SPOILER} and {SPOILER}4*5 silver{SPOILER}"
