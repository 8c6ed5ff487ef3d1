async def test_one_who_is_down_is_offered_only_dice_and_tables(table):
    gm, p1, _ = await table.start("forge")
    await gm("/character adjust entry:Health amount:-99 character:Ida")
    offered = await p1("/roll")
    assert "Athletics" not in offered and "d20" in offered.buttons
