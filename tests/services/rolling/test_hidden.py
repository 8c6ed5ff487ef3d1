async def everything_a_player_can_ask(person):
    asked = ["/history", "/history character:Ida", "/stats character:Ida", "/session recap", "/pending", "/advance"]
    seen = [await person(line) for line in [*asked, "/sheet character:Ida"]]
    files = {
        **await (await person("/privacy export")).files(),
        **await (await person("/character export character:Ida")).files(),
    }
    return "\n".join([*(each.text for each in seen), *(content.decode() for content in files.values())])


async def test_a_blind_roll_leaks_nowhere_and_its_reward_waits_for_reveal(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/session start")
    before = [await everything_a_player_can_ask(each) for each in (p1, p2)]
    won = await p1("/roll what:Knowledge difficulty:20 visibility:blind note:xyzzy", dice=[20])
    assert [await everything_a_player_can_ask(each) for each in (p1, p2)] == before
    assert "Nothing" in await gm("/pending")
    _, reveal = gm.find("Reveal")
    lost = await p1("/roll what:Knowledge difficulty:20 visibility:blind", dice=[1])
    assert (won.text, won.buttons, won.pinged) == (lost.text, ["View", "Reveal"], [])
    assert won.messages[0].embeds[0].colour == lost.messages[0].embeds[0].colour
    for label in ("View", "Reveal"):
        await p1.press(label, refused="a GM")
    assert "no rolls" in await gm("/session recap")
    listed = await gm("/secrets")
    assert listed.private and "Success" in listed and "Failure" in listed
    await table.restart()
    revealed = await gm.replay(reveal)
    assert (revealed.title, revealed.private) == ("Success", False)
    assert "Essence 3" in await p1("/sheet")
    await gm.replay(reveal, refused="settled")
    assert "xyzzy" in await p2("/history character:Ida")
    assert (await gm.choose(listed.options[0])).title == "Failure"
    assert "No hidden rolls" in await gm("/secrets")


async def test_a_private_roll_reaches_the_roller_at_once_and_they_may_reveal_it(table):
    gm, p1, p2 = await table.start("essence")
    await gm("/session start")
    rolled = await p1("/roll what:Knowledge difficulty:18 visibility:private", dice=[19])
    assert [message.flags.ephemeral for message in rolled.messages] == [False, True]
    assert "Success" in p1.sees and "Success" in await p1("/history")
    await p2.press("View", refused="is for a GM")
    await p2.press("Reveal", refused="Only a GM can reveal")
    assert "Success" not in await everything_a_player_can_ask(p2) + p2.sees
    assert (await gm.press("View")).title == "Success"
    assert (await p1.press("Reveal")).buttons == ["Grant", "Decline"]
    assert "Essence 0" in await p1("/sheet")


async def test_further_buttons_wait_for_reveal_but_a_draw_is_spent_at_once(table):
    gm, p1, _ = await table.start("pegasus")
    await gm("/campaign option name:second_chance value:on")
    await p1("/roll what:Climbing + Karma complexity:5 visibility:blind", dice=[1] * 5)
    assert "Karma 2/3" in await p1("/sheet")
    assert (await p1("/roll what:Climbing complexity:5 visibility:private", dice=[1] * 4)).buttons == ["View", "Reveal"]
    assert (await gm.press("Reveal")).buttons == ["Second chance"]
    await p1("/roll what:d6 visibility:private")
    assert (await p1.press("Reveal")).buttons == ["Again"]


async def test_outside_a_campaign_there_is_no_gm_to_be_blind_for(table):
    assert (await table.p1("/roll what:d6 visibility:private")).private
    await table.p1("/roll what:d6 visibility:blind", refused="needs a campaign")
