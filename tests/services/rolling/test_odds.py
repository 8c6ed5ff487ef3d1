async def test_odds_lead_with_the_answer_and_keep_the_rest_behind_a_button(table):
    seen = await table.p1("/odds what:4d2 vs 8")
    assert "Success 6.3% · Failure 93.8%" in seen and "Median" not in seen
    whole = await table.p1.press("All figures")
    assert "Median 6" in whole and "7: 25.0% (at least: 31.3%)" in whole
    assert (whole.title, whole.buttons, list(await whole.files())) == ("6.3%", [], ["chart.png"])
    await table.p1("/odds what:d6")
    await table.restart()
    await table.p1.press("All figures", refused="Ask for them again")


async def test_a_games_ladder_is_behind_the_button(table):
    _, p1, _ = await table.start("essence")
    seen = await p1("/odds what:Brawn difficulty:3")
    assert "Success: 66.7%\nFailure: 33.3%" in seen and "each difficulty" not in seen
    assert "each difficulty" in await p1.press("All figures")
