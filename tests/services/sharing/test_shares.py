async def test_a_sheet_that_waits_for_grant_gets_no_share(table):
    gm, _, p2 = await table.start("onyx")
    await gm("/session start")
    await p2("/character create name:Mule entries:Strength d8")
    await gm("/loot add items:90 coins")
    await p2.press("Split")
    assert "Bo and Ida each got 45 coins" in p2.sees
