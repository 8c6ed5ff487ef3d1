"""A GM's clocks."""

import pytest


@pytest.fixture
async def people(table):
    return await table.start("essence")


async def test_a_tap_ticks_a_clock_and_only_a_full_one_makes_a_post(table, people):
    gm, p1, _ = people
    await gm("/clock add name:Alarm size:3")
    posts = len(table.channel.history(viewer=p1.actor))
    await gm.press("Alarm −1")
    await gm.press("Alarm +1")
    await gm("/clock tick name:al")
    await p1.press("Alarm +1", refused="Only a GM")
    assert "Alarm 2/3 ▰▰▱" in p1.sees
    assert len(table.channel.history(viewer=table.p2.actor)) == posts
    await gm.press("Alarm +1")
    await gm.press("Alarm +1")
    assert p1.sees.count("Alarm is full") == 1
    assert "0/3" in await gm("/clock tick name:Alarm amount:-9")
    await gm("/undo")
    assert "Alarm 3/3" in p1.sees


async def test_a_tap_acts_on_the_figure_that_it_showed(people):
    gm, _, _ = people
    await gm("/clock add name:Alarm size:4")
    _, shown = gm.find("Alarm +1")
    await gm.press("Alarm +1")
    await gm.replay(shown, refused="moved to 1/4")


async def test_a_secret_clock_is_the_gms_until_it_is_revealed(people):
    gm, p1, _ = people
    await gm("/clock add name:Treason size:2 secret:True")
    await gm.press("Treason +1")
    assert "Treason is full" in await gm.press("Treason +1")
    await gm("/undo")
    assert "No clocks" in await p1("/clock show")
    assert await p1.completions("/clock tick name:T") == []
    assert "Treason" not in p1.sees
    await gm("/clock reveal name:Treason")
    assert "Treason 1/2" in p1.sees
    assert "stays seen" in await gm("/undo")


async def test_a_secret_clock_from_before_everyone_was_a_gm_stays_with_the_named_ones(table, people):
    gm, p1, _ = people
    await gm("/clock add name:Treason size:4 secret:True")
    await gm("/campaign option name:gmless value:on")
    await gm("/clock tick name:Treason")
    await p1("/clock add name:Storm size:4 secret:True")
    for line in ("/clock show", "/undo", "/undo"):
        await p1(line)
    assert "Storm" in p1.sees and "Treason" not in p1.sees


async def test_one_post_holds_every_clock_that_a_campaign_may_have(people):
    gm, _, _ = people
    for letter in "abcdefghij":
        seen = await gm(f"/clock add name:{letter * 64} size:12")
    assert len(seen.messages) == 1 and len(seen.buttons) == 20
    await gm("/clock add name:More size:2", refused="at most 10")
    await gm("/clock remove name:a")
    await gm(f"/clock add name:{'B' * 64} size:2", refused="already")
