async def test_a_recap_tells_the_evening(table):
    gm, p1, p2 = await table.start("forge")
    await gm("/session end", refused="/session start")
    await gm("/session recap", refused="No session")
    await p1("/roll what:Strength difficulty:2", dice=[10, 10, 10])
    await gm("/session start")
    await gm("/session start", refused="still running")
    await p1("/forge attack target:Spy weapon:Unarmed", dice=[10, 9, 9, 1, 1, 1, 1])
    await p2("/roll what:Agility difficulty:9", dice=[1, 2])
    await gm("/forge attack target:Bo character:Spy", dice=[6, 6, 1, 1, 1])
    await gm("/forge attack target:Ida character:Spy", dice=[6, 6, 1])
    await gm("/undo")
    recap = await gm("/session end advances:2")
    for told in (
        "3 rolls",
        "Best roll\nIda attacks Spy unarmed: 3 successes",
        "Worst roll\nBo rolls Agility: Failure",
        "Bo earned 2 advances\nIda earned 2 advances\nHurt",
        "Bo took 2 damage\nSpy was hurt",
        "Ida has 2 advances",
    ):
        assert told in recap
    assert "Ida took" not in recap and "Advances" not in await table.sheet("Spy")
    await gm("/session start")
    assert (await p2("/session recap number:1")).text == recap.text
    assert "no rolls" in await p2("/session recap")
    await p2("/session recap number:3", refused="number:2")


async def test_the_advance_button_opens_each_players_own_choices(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/session start")
    await gm("/essence award amount:8 character:Ida")
    await gm("/session end advances:1", refused="no advances")
    assert "Ida earned 8 essences" in await gm("/session end")
    assert "nothing to spend" in await p2.press("Advance")
    assert (await p1.press("Advance")).private
    bought = await p1.fill(await p1.choose("aspect Pride"), "Envy")
    assert not bought.private and "New flaw: Envy" in bought
    _, button = p1.find("Change motivation (5 essences)")
    await p2.replay(button, refused="Only Player 1")
    await p1.choose("swap Brawn ↔ Knowledge")
    await p1.replay(button, refused="spent, earned or changed since")
    assert "Essence 3" in await p1("/sheet")


async def test_history_is_paged_and_statistics_count_a_characters_own_dice(table):
    gm, p1, p2 = await table.start("essence")
    assert "No dice" in await p1("/stats")
    for face in range(1, 13):
        await p1("/roll what:Knowledge", dice=[face])
    await p2("/roll what:Brawn opponent:Ida against:Knowledge", dice=[1, 13])
    await p2("/roll what:Brawn opponent:Spy", dice=[1, 10])
    first = await p2("/history character:Ida")
    assert "Knowledge: 12\n" in first and "Knowledge: 3\n" not in first
    older = await p2.press("Older")
    assert "Knowledge: 3\n" in older and older.buttons == ["Newest"]
    stats = await p2("/stats character:Ida")
    assert "d20: 13 dice, mean 7.00 against 10.50, unusually low" in stats and await stats.files()
    everyone = await table.stranger()("/stats")
    assert "d20: 15 dice" in everyone and "d10" not in everyone
    assert "Spy" in await gm("/history")


async def test_a_recap_does_not_wait_for_the_request_of_a_deleted_character(table):
    gm, p1, _ = await table.start("essence")
    await gm("/session start")
    await p1("/character set entries:Essence 4")
    assert "Still open" in await gm("/session recap")
    await gm("/character delete character:Ida")
    await gm.press("Delete")
    assert "Still open" not in await gm("/session end")


async def test_a_campaign_has_a_limit_on_its_sessions(table, monkeypatch):
    monkeypatch.setattr("bot.services.table.sessions.MAX_SESSIONS", 1)
    gm, _, _ = await table.start("essence")
    await gm("/session start")
    await gm("/session end")
    await gm("/session start", refused="at most 1 sessions")


async def test_a_session_that_ended_without_advances_lets_a_gm_give_them_once(table):
    gm, p1, _ = await table.start("forge")
    await gm("/session start")
    assert (await gm("/session end")).buttons == ["Give none", "Give 1 advance", "Give 2 advances", "Give 3 advances"]
    _, give = gm.find("Give 2 advances")
    await p1.press("Give 2 advances", refused="Only a GM")
    await gm.press("Give 2 advances")
    assert "Ida earned 2 advances" in p1.sees and "Give none" not in p1.sees
    await gm.replay(give, refused="have been decided")
    assert "Advances 2" in await table.sheet("Bo")
    assert (await p1("/session recap")).buttons == ["Advance"]


async def test_the_history_has_a_sessions_advances(table):
    gm, p1, _ = await table.start("forge")
    await gm("/session start")
    assert (await gm("/session end advances:3")).buttons == ["Advance"]
    history = await p1("/history")
    assert "Ida earned 3 advances" in history and "Bo" not in history


async def test_a_double_tap_buys_one_advance(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/character set entries:Advances 3 character:Ida")
    first, second = (await p1("/advance")).buttons
    await p1.press(first)
    await p1.press(second, after=0.4)
    assert "Advances 2" in await table.sheet("Ida")


async def test_a_recap_quotes_a_roll_without_what_it_offered(table):
    gm, ida, _ = await table.start("essence")
    await gm("/session start")
    assert "if a GM grants it" in await ida("/roll what:Knowledge difficulty:17", dice=[20])
    recap = await gm("/session recap")
    assert "extraordinary" in recap
    assert "if a GM grants it" not in recap
