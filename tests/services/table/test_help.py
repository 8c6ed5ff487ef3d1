import re


async def test_help_leads_to_a_campaign_and_a_character(table):
    assert re.search(r"</campaign create:\d+>", (await table.p1("/help")).text)
    await table.gm("/campaign create name:Saga system:pegasus")
    assert (await table.p1("/help")).buttons == ["New character", "The rules"]
    await table.p1("/character create name:Ida entries:Strength 3")
    await table.restart()
    home = await table.p1("/help")
    assert "/roll offers all" in home and re.search(r"</sheet:\d+>", home.text)
    assert (await table.p1.press("My sheet")).title == "Ida"
    assert "parr" not in (await table.p1("/help topic:essence")).text


async def test_a_gm_runs_an_evening_from_help_by_taps(table):
    gm, p1, _ = await table.start("forge")
    assert (await gm("/help")).buttons == ["Start session", "The rules"]
    await gm.press("Start session")
    await p1("/character set entries:Strength 5")
    assert (await gm("/help")).buttons == ["Waiting for you (1)", "End session", "Start a fight", "The rules"]
    await p1.press("End session", refused="Only a GM")
    await gm.press("End session")
    _, stale = gm.find("2 advances")
    assert "Ida earned 2 advances" in await gm.press("2 advances")
    assert "Advance" in (await p1("/help")).buttons
    await gm("/session start")
    await gm.replay(stale, refused="Session 1 is not running")


async def test_help_offers_winter_between_sessions(table):
    gm, _, _ = await table.start("pendragon")
    await gm("/session start")
    await gm.press("End session")
    await gm("/help")
    assert (await gm.press("Open winter")).title == "Winter of the year 1"
