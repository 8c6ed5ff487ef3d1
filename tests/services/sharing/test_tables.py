"""Random tables and decks, and the sheets of the world's people."""

import pytest

WEATHER = "/world add kind:table name:Weather text:Rain\nFog\nSun"
OMENS = "/world add kind:deck name:Omens text:Raven\nComet\nEclipse"
PLOTS = "/world add kind:table name:Plots secret:True text:Poison\nArson"


@pytest.fixture
async def people(table):
    return await table.start("essence")


async def test_a_table_is_rolled_alike_by_command_button_menu_saved_roll_and_prose(people):
    gm, p1, _ = people
    await gm.fill(await gm("/world add kind:table name:Weather"), "Rain\nFog\nSun")
    await p1("/macro save name:sky what:Weather")
    await p1("/world show")
    seen = [
        await p1.pick("Weather", dice=[2]),
        await p1.press("Again", dice=[2]),
        await p1.press("Roll", dice=[2]),
        await p1("/roll what:weather", dice=[2]),
        await p1("/roll what:sky", dice=[2]),
    ]
    assert {(each.title, each.text.splitlines()[0]) for each in seen} == {("Fog", "Ida rolls Weather")}
    assert "Out in the 🎲 Fog." in await p1("/say text:Out in the [[Weather]].", dice=[2])
    assert await p1.completions("/roll what:wea") == ["Weather"]
    await p1("/roll what:Weather modifier:1", refused="takes no modifier")


async def test_a_name_on_the_sheet_wins_over_a_table_and_a_table_over_first_letters(people):
    gm, p1, _ = people
    await gm("/world add kind:table name:Brawn text:A\nB")
    await gm("/world add kind:table name:Know text:A\nB")
    await gm("/call what:Knowledge")
    assert (await p1("/roll what:Brawn", dice=[2])).title == "2"
    assert (await p1("/roll what:Know", dice=[2])).title == "B"
    await gm("/world add kind:table name:2d6 text:A\nB", refused="read as dice")


async def test_the_odds_are_those_of_the_tables_dice(people):
    gm, p1, _ = people
    await gm("/world add kind:table name:Road text:2d6\n2-6 Nobody\n7-11 Wolves\n12 A dragon")
    seen = await p1("/odds what:Road")
    assert "41.7% (2-6) Nobody\n55.6% (7-11) Wolves\n2.8% (12) A dragon" in seen


async def test_every_campaign_has_an_oracle_and_names_until_it_makes_its_own(people):
    gm, p1, _ = people
    assert (await p1("/roll what:Oracle", dice=[7])).title == "Yes"
    assert (await p1("/roll what:Names", dice=[50])).title == "Zinnia"
    assert (await p1("/world show name:oracle")).buttons == ["Roll"]
    await gm("/world add kind:table name:Oracle secret:True text:Never")
    assert (await p1("/roll what:Oracle", dice=[2])).title == "No"
    await p1("/world add kind:table name:Names text:Ann\nBen")
    assert (await p1("/roll what:Names", dice=[2])).title == "Ben"


async def test_a_circle_and_an_unknown_table_are_refused(people):
    gm, p1, _ = people
    await gm(WEATHER)
    await gm("/world add kind:table name:Loop text:[[loop]]", refused="Loop → Loop")
    await gm("/world add kind:table name:Road text:[[Wether]]", refused="neither dice nor a table")
    await gm("/world add kind:table name:Road text:[[2d6 wolves", refused="does not close")
    await gm("/world add kind:table name:Road text:In the [[Weather]]")
    await gm("/world edit name:Weather text:[[Road]]", refused="Weather → Road → Weather")
    await gm("/world remove name:Weather")
    await p1("/roll what:Road", refused="“Weather”")
    assert "Roll" not in (await p1("/world show name:Road")).buttons


async def test_depth_rolls_and_size_have_limits(people):
    gm, _, _ = people
    await gm(f"/world add kind:table name:Ta text:{'x' * 500}")
    for name, inner in zip("bcde", "abcd", strict=True):
        await gm(f"/world add kind:table name:T{name} text:[[T{inner}]]")
    await gm("/world add kind:table name:Deep text:[[Te]]", refused="at most 5 deep")
    await gm(f"/world add kind:table name:Long text:{'[[Ta]]' * 9}", refused="4,000 characters")
    await gm(f"/world add kind:table name:Many text:{'[[d6]] ' * 50}", refused="at most 50 rolls")
    await gm("/world add kind:table name:Heavy text:[[600d6]] [[600d6]]", refused="1,000 dice")
    assert "x" * 500 in await gm("/roll what:Te")


async def test_tables_within_a_table_have_a_limit_on_their_lines(people):
    gm, _, _ = people
    names = [f"T{letter}" for letter in "abcdefghij"]
    for name in names:
        await gm(f"/world add kind:table name:{name} text:" + "\n".join(["Elk"] * 500))
    rolls = [f"[[{name}]]" for name in names]
    await gm(f"/world add kind:table name:All text:{' '.join(rolls)}", refused="over 5,000 lines in all")
    await gm(f"/world add kind:table name:All text:{' '.join(rolls[1:] * 2)}")
    assert "Elk Elk" in await gm("/roll what:All")


async def test_a_tables_text_stays_text(people):
    gm, p1, _ = people
    await gm(f"/world add kind:table name:Noise text:**loud** @everyone <@{p1.id}>")
    seen = await p1("/roll what:Noise")
    assert seen.messages[0].embeds[0].title.startswith(r"\*\*loud\*\* @" + "\u200b")
    assert not seen.pinged


async def test_a_secret_table_is_a_gms(people):
    gm, p1, _ = people
    unknown = [
        (await p1(line, refused="Plots")).text
        for line in ("/roll what:Plots", "/world add kind:table name:Mine text:[[Plots]]")
    ]
    await gm(PLOTS)
    assert unknown == [
        (await p1(line, refused="Plots")).text
        for line in ("/roll what:Plots", "/world add kind:table name:Mine text:[[Plots]]")
    ]
    await gm("/world add kind:table name:Open text:[[Plots]]", refused="Only a secret table")
    await gm("/world add kind:table name:Schemes secret:True text:[[Plots]] at dawn")
    assert (await gm("/roll what:Schemes", dice=[1, 1])).private
    assert (await gm.press("Again", dice=[1, 1])).title == "Poison at dawn"
    seen = await gm("/say character:Spy text:I smell [[Schemes]]", dice=[1, 2])
    assert "Arson at dawn" in seen and "Schemes" not in seen and "Plots" not in seen
    assert "Poison" not in p1.sees


async def test_a_deck_gives_each_card_once_until_it_is_shuffled(people):
    gm, p1, _ = people
    await gm(OMENS)
    assert (await p1("/roll what:Omens", dice=[2])).title == "Comet"
    assert "50.0% Raven\n50.0% Eclipse" in await p1("/odds what:Omens")
    await p1("/say text:[[Omens]] [[Omens]] [[Omens]]", refused="no card left")
    assert (await p1("/roll what:Omens", dice=[2])).title == "Eclipse"
    await gm("/undo")
    await gm("/world edit name:Omens text:Comet\nRaven")
    last = await p1("/roll what:Omens", dice=[1])
    assert (last.title, last.buttons) == ("Raven", ["Shuffle"])
    assert "2 cards to draw" in await p1.press("Shuffle")


async def test_an_empty_form_makes_playing_cards(people):
    gm, p1, _ = people
    assert "54 cards" in await gm.fill(await gm("/world add kind:deck name:Cards"))
    assert (await p1("/roll what:Cards", dice=[40])).title == "Ace of Spades"
    assert (await p1("/roll what:Cards", dice=[53])).title == "Black Joker"


async def test_a_card_drawn_in_secret_stays_in_a_players_odds_until_it_is_revealed(people):
    gm, p1, _ = people
    await gm(OMENS)
    await gm("/roll what:Omens visibility:blind", dice=[2])
    assert "Comet" in await p1("/odds what:Omens")
    assert "Comet" not in await gm("/odds what:Omens")
    await gm.press("Reveal")
    assert "Comet" not in await p1("/odds what:Omens")


async def test_a_template_of_the_world_becomes_a_sheet_and_each_leads_to_the_other(table, people):
    gm, p1, _ = people
    await p1("/world add kind:template name:Goblin text:Brawn d6, Resolve d4")
    await gm("/character create name:Raider template:Goblin count:2")
    assert "Resolve d4" in await table.sheet("Raider 2")
    await p1.press("Sheet", refused="Only a GM")
    await gm.press("Sheet")
    assert "Brawn d6" in await gm.press("From the entry")
    assert "Added by" in await gm.press("In the world")
    sheet = await gm.press("Sheet")
    assert sheet.private and "hidden from the players" in sheet


async def test_an_entry_that_is_prose_becomes_the_description(people):
    gm, p1, _ = people
    await p1("/world add kind:npc name:Miller text:She knows everyone, and owes most of them.")
    assert "owes most of them" in await gm("/character create name:Miller template:Miller")


async def test_secret_tables_follow_one_whose_name_a_player_takes(people):
    gm, p1, _ = people
    await gm(PLOTS)
    await gm("/world add kind:table name:Schemes secret:True text:[[plots]] at dawn")
    await p1("/world add kind:table name:Plots text:Cake")
    assert (await gm("/roll what:Schemes", dice=[1, 1])).title == "Poison at dawn"
    assert "Plots 2" in await gm("/pending")


async def test_a_question_after_a_tables_name_is_pointed_to_the_note(people):
    await people[1]("/roll what:Oracle is it locked?", refused="what:Oracle note:is it locked?")


async def test_a_card_that_is_drawn_in_prose_is_told_as_a_draw(table):
    gm, p1, _ = await table.start("essence")
    await gm("/world add kind:deck name:Omens text:Raven")
    await p1("/say text:I look [[Omens]]")
    assert "Ida draws from Omens" in await p1("/history")
