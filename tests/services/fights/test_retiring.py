async def test_retiring_is_no_free_way_out_of_a_fight(table):
    gm, p1, _ = await table.start("forge")
    await gm("/fight start foes:Giant")
    await p1("/character retire", refused="Press “Flee” first")
    await gm("/character retire character:Ida")
    assert "Ida · left" in await gm("/fight end")
