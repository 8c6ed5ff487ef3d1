async def test_session_zero_asks_five_questions_and_says_what_is_lacking(table):
    _, p1, p2 = await table.start("onyx")
    mine, theirs = await p1("/world zero"), await p2("/world zero")
    assert len(mine.form["components"]) == 5
    await p1.fill(mine, "The Water Board")
    shown = await p2.fill(theirs, "", "Salt")
    assert "The Water Board" in shown and "Salt" in shown
    assert "Where are we?”" in shown and "Factions: 0 of about 3" in shown
    await p2("/undo")
    assert "Salt" not in await p1("/world show")


async def test_anyone_adds_and_edits_and_the_author_or_a_gm_removes(table):
    gm, p1, p2 = await table.start("essence")
    await p1("/world add kind:location name:London text:Big")
    await p1("/world add kind:location name:Southwark parent:lon")
    await p2("/world add kind:point name:The Rose parent:Southwark")
    await p2("/world add kind:note name:london", refused="/world edit")
    assert "London\n· Southwark\n· · The Rose" in await p2("/world show")
    await p2.fill(await p2("/world edit name:London"), "Bigger")
    assert "Bigger" in await p1("/world show name:London")
    await p2("/world remove name:Southwark", refused="Player 1, who added it")
    await p1("/world remove name:Southwark")
    assert "in London" in await p1("/world show name:The Rose")
    await p1("/undo")
    assert "in Southwark" in await p1("/world show name:The Rose")
    await gm("/undo")
    await gm("/world remove name:The Rose")
    assert "Big\n" in await p1("/world show name:London")


async def test_a_faction_has_a_form(table):
    _, p1, p2 = await table.start("essence")
    made = await p1.fill(await p1("/world add kind:faction name:Guild: North"), "Printers", "Money", "", "A master")
    assert made.title == "Guild: North" and "Goals\nMoney" in made and "Dreams" not in made
    edited = await p2.fill(await p2.press("Edit"), None, None, "Fame")
    assert "Money\nDreams\nFame\nStructure\nA master" in edited


async def test_a_secret_and_what_lies_in_it_stay_with_the_gm(table):
    gm, p1, _ = await table.start("essence")
    await p1("/world add kind:note name:Mine secret:True", refused="Only a GM")
    await p1("/world add kind:location name:Town")
    assert (await gm("/world add kind:location name:Crypt parent:Town secret:True")).private
    assert (await gm("/world add kind:npc name:Ghoul parent:Crypt")).private
    assert (await gm("/world show")).private and (await gm("/world show name:Town")).private
    assert not (await gm("/world edit name:Town text:Quiet")).private
    for line in ("/world show name:Cry", "/world edit name:Gho text:x", "/world add kind:note name:x parent:Crpt"):
        await p1(line, refused="no entry")
    await p1("/world show")
    await p1("/world edit name:Town secret:True", refused="Only a GM")
    assert (await gm("/world remove name:Crypt")).private
    await p1("/world show name:Town")
    assert await p1.completions("/world show name:") == ["Town"]
    assert "Crypt" not in p1.sees and "Ghoul" not in p1.sees
    await gm("/world edit name:Ghoul secret:False")
    assert "Ghoul" in await p1("/world show name:Town")


async def test_session_zero_leads_from_one_form_to_the_next(table):
    gm, p1 = table.gm, table.p1
    await gm("/campaign create name:Saga system:essence")
    await p1.fill(await p1.press("Session Zero"), *"abcde")
    await p1.fill(await p1.press("Add a location"), "London", "Big")
    assert "in London" in await p1.fill(await p1.press("Add a part"), "Southwark")
    assert "in Southwark" in await p1.fill(await p1.press("Add a point of interest"), "The Rose")
    assert "in London" in await p1.fill(await p1.press("Next: a friendly NPC"), "Meg", "", "London")
    assert "1 of about 4" in await p1.fill(await p1.press("Next: a creature or foe"), "Rat")
    await p1.fill(await p1.press("Another creature or foe"), "rat", refused="in the world already")
    for name in ("Bear", "Thief", "Ghost"):
        await p1.fill(await p1.press("Another creature or foe"), name)
    assert "Goals: Money" in await p1.fill(await p1.press("Next: a faction"), "Guild", "Printers", "Money")
    for name in ("Crown", "Church"):
        await p1.fill(await p1.press("Another faction"), name)
    shown = await p1.press("The world")
    assert "London\n· Meg\n· Southwark\n· · The Rose" in shown and "Still lacking" not in shown


async def test_a_gms_form_can_keep_an_entry_secret(table):
    gm, p1, _ = await table.start("essence")
    await gm("/world show")
    made = await gm.fill(await gm.choose("location"), "Crypt", "", "Only the GMs")
    assert made.private and "Another location" not in made.buttons
    assert (await gm.fill(await gm.press("Add a part"), "Vault")).private
    await p1("/world show")
    assert len((await p1.choose("location")).form["components"]) == 2
    assert "Crypt" not in p1.sees and "Vault" not in p1.sees


async def test_an_entry_says_who_last_changed_it(table):
    gm, p1, _ = await table.start("essence")
    assert "Last changed" not in await gm("/world add kind:location name:Mill text:Flour")
    assert "Added by\nGM\nLast changed by\nPlayer 1" in await p1("/world edit name:Mill text:Ashes")
    assert "Last changed by\nGM" in await gm("/world edit name:Mill text:Rebuilt")


async def test_an_answer_of_session_zero_can_be_cleared(table):
    gm, _, _ = await table.start("essence")
    await gm.fill(await gm("/world zero"), "The queen", "Magic")
    cleared = await gm.fill(await gm("/world zero"), "")
    assert "The queen" not in cleared and "Magic" in cleared
