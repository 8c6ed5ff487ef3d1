async def test_a_sheet_that_waits_for_grant_gets_no_share(table):
    gm, _, p2 = await table.start("onyx")
    await gm("/session start")
    await p2("/character create name:Mule entries:Strength d8")
    await gm("/loot add items:90 coins")
    await p2.press("Split")
    assert "Bo and Ida each got 45 coins" in p2.sees


async def test_nobody_is_offered_what_their_counter_has_no_room_for(table):
    gm, p1, _ = await table.start("essence")
    await p1("/character set entries:counter Arrows 5/5")
    await gm("/loot add items:9 Arrows, Torc")
    assert (await p1.press("Take")).buttons == ["Torc"]
