"""Renumbering the calendar, and the years of birth that move with it."""

from bot.services.core.transaction import changing
from bot.services.models.replies import Card
from bot.services.runtime.caller import Caller
from tests.support.families import married


async def test_skipped_years_and_a_renumbering_are_undone_whole(table):
    gm, ida, _ = await married(table)
    await ida("/character set entries:child Orla aged 3")
    before = (await ida("/pendragon family")).text
    for line in ("/pendragon skip years:30", "/campaign option name:year value:5"):
        await gm(line)
        assert (await ida("/pendragon family")).text != before
        if "Undo" in (await gm("/undo")).buttons:
            await gm.press("Undo")
        assert (await ida("/pendragon family")).text == before


async def test_the_chronicle_has_the_family_by_year_and_follows_the_calendar(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:spouse Eyvind, child Orla aged 14, Just 16")
    await gm("/pendragon winter")
    await ida.press("Family", dice=[12, 2, 13])
    await gm("/pendragon spring force:True")
    await gm("/pendragon skip years:2", dice=[1, 12, 1, 4, 1, 1, 20])
    await ida("/pendragon heir name:Orla")
    await gm("/campaign option name:year value:1304")
    for year, texts in {
        1301: ["Ida marries Eyvind", "A son, Arnulf, is born to Ida and Eyvind", "white calf"],
        1302: ["2 quiet years pass", "A daughter, Anwen, is born"],
        1303: ["Something old in the hills"],
        1304: ["gains 32 Status", "the heir of Ida"],
    }.items():
        shown = await ida(f"/chronicle show year:{year}")
        assert [text for text in texts if shown.text.count(text) != 1] == [], shown


async def test_an_impossible_birth_that_is_stored_stays_and_blocks_nothing(table):
    gm, ida, _ = await table.start("pendragon")
    caller = Caller(table.bot.interactions.runtime, 1, gm.id, "GM", 0, gm.channel.id, table.stage.guild.id)
    async with changing(caller) as context:
        stored = context.characters.require("Ida")
        context.save(stored.but(sheet=stored.sheet.but(children={"Orla": 1325, "Eldest": -500})))
        context.record(Card("As release 1.0.0 allowed"))
    await ida("/character set entries:Sword 15")
    await ida("/pendragon heir name:Orla", refused="born in 1325, and it is the year 1")
    await gm("/pendragon skip years:1")
    await gm("/campaign option name:year value:1345")
    assert "Eldest (843, Age 502) and Orla (1325, Age 20)" in await ida("/pendragon family")
    assert "Age 20" in await ida("/pendragon heir name:Orla")


async def test_undoing_a_renumbering_keeps_the_age_of_a_child_who_was_added_since(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:child Una aged 2")
    await gm("/campaign option name:year value:1300")
    await ida("/character set entries:child Orla aged 5")
    await gm("/character create name:Smith npc:True entries:child Tam aged 7")
    await gm("/undo")
    await gm.pick("Saga · Option set by GM")
    await gm.press("Undo")
    sheet = await table.sheet("Ida")
    assert "Una aged 2" in sheet and "Orla aged 5" in sheet and "Tam aged 7" in await table.sheet("Smith")
    await gm.press("Redo")
    sheet = await table.sheet("Ida")
    assert "Una 1298" in sheet and "Orla 1295" in sheet


async def test_a_sheet_or_a_child_that_comes_back_after_a_renumbering_has_the_right_age(table):
    gm, _, _ = await table.start("pendragon")
    for name in ("Ida", "Bo"):
        await gm(f"/character set entries:child Orla aged 5, child Una aged 2 character:{name}")
    await gm("/character remove entry:Orla character:Ida")
    await gm("/character delete character:Bo")
    await gm.press("Delete")
    await gm("/campaign option name:year value:1300")
    await gm("/undo character:Bo")
    await gm("/roll what:d6")
    await gm("/undo")
    await gm.pick("Ida · Changed by GM")
    await gm.press("Undo")
    for name in ("Ida", "Bo"):
        sheet = await table.sheet(name)
        assert "Orla 1295" in sheet and "Una 1298" in sheet
