"""PenDragon Pass through its commands: who may do what, and what an NPC keeps secret."""

import re

import pytest

from bot.playground.stage import sample

OGRE = "SIZ 23, DEX 29, STR 35, CON 37, POW 33, Club 27 weapon, Poison 39, Damage 2d6, armour 21, spell Protection"


async def test_an_npcs_values_reach_a_gm_alone(table):
    gm, ida, _ = await table.start("pendragon")
    await gm(f"/character create name:Ogre npc:True entries:{OGRE}")
    await ida("/pendragon melee opponent:Ogre weapon:Sword", refused="no character")
    assert (await gm("/pendragon damage amount:9 character:Ogre ignore_armour:True")).private
    await gm("/character reveal character:Ogre")

    await ida("/pendragon melee opponent:Ogre weapon:Sword", dice=[14, 1, *[4] * 8, 2])
    await ida.press("View", refused="GM")
    viewed = await gm.press("View")
    assert viewed.private
    assert all(text in viewed for text in ("Club 27", "21 armour", "DEX 29", "wound 8", "Hit points 43/60"))

    await ida("/pendragon shoot target:Ogre weapon:Bow", dice=[1, 1, 1, 1])
    await ida("/pendragon cast spell:Disruption target:Ogre", dice=[12, 1, 1])
    await ida("/pendragon first-aid patient:Ogre", dice=[1, 1])
    await ida("/roll what:Stealth opponent:Ogre against:Awareness", dice=[1, 1])
    await gm("/pendragon melee character:Ogre opponent:Ida weapon:Club", dice=[1, 15, 1, 1])
    await gm("/pendragon cast character:Ogre spell:Protection", dice=[1])
    await gm("/pendragon week")
    await gm("/pendragon winter")
    await gm("/pendragon spring force:True")
    for line in (
        "/pendragon melee opponent:Ogre weapon:Sword odds:True",
        "/pendragon shoot target:Ogre weapon:Bow odds:True",
        "/pendragon cast spell:Befuddle target:Ogre odds:True",
        "/pendragon melee opponent:Ogre weapon:Sword against:Club",
        "/pendragon melee character:Ogre opponent:Ida weapon:Club",
        "/pendragon family character:Ogre",
        "/pendragon train character:Ogre",
        "/pendragon heir name:Imp character:Ogre",
    ):
        await ida(line, refused="GM")
    await ida("/history")
    assert not re.search(r"\b(21|23|27|29|33|35|37|39|43|60)\b", ida.sees)

    assert await ida.completions("/pendragon melee opponent:Ogre weapon:Sword against:Pois") != ["Poison"]
    assert await gm.completions("/pendragon melee opponent:Ogre weapon:Sword against:Pois") == ["Poison"]
    assert await ida.completions("/pendragon melee character:Ogre opponent:Ida weapon:") == []
    assert await ida.completions("/pendragon cast character:Ogre spell:") == []
    assert "Major wound to Ida" in await gm("/pendragon melee character:Ogre opponent:Ida weapon:Club odds:True")


async def test_harm_to_anothers_character_waits_for_apply(table):
    gm, ida, bo = await table.start("pendragon")
    fought = await ida("/pendragon melee opponent:Bo weapon:Sword", dice=[9, 17, 1, 1, 1, 2])
    assert (fought.buttons, fought.pinged) == (["Apply", "Decline", "Again"], [bo.id])
    assert "Hit points 31/31" in await table.sheet("Bo")
    _, apply = bo.find("Apply")
    await ida.press("Apply", refused="Only")
    await table.restart()
    assert "Hit points 26/31" in await bo.press("Apply")
    await gm.replay(apply, refused="settled")

    await bo.press("Again", refused="Only")
    lost = await ida.press("Again", dice=[15, 3, 1, 1, 1, 1, 1])
    assert (lost.title, lost.buttons) == ("Bo wins", ["Again"])
    assert "Hit points 24/26" in lost

    await ida("/pendragon cast spell:Befuddle target:Bo", dice=[5, 2])
    await bo.press("Decline")
    await ida("/pendragon first-aid patient:Bo", dice=[20, 2])
    await gm.press("Apply")
    await gm("/pendragon shoot character:Ida target:Bo weapon:Bow", dice=[2, 1, 1, 1])
    await gm("/campaign option name:trust value:on")
    await ida("/pendragon cast spell:Disruption target:Bo", dice=[5, 2, 1])
    sheet = await table.sheet("Bo")
    assert "Hit points 20/31" in sheet and "Needs Chirurgery" in sheet and "Befuddle" not in sheet


async def test_checks_status_rest_and_weeks_are_the_gms_to_give(table):
    gm, ida, bo = await table.start("pendragon")
    await ida("/roll what:Sword", dice=[14])
    await ida.press("Grant check", refused="GM")
    await gm.press("Grant check")
    for line in ("/pendragon check ability:Just + Hate", "/pendragon status amount:1000 note:The raid"):
        assert "Request" in await ida(line)
        await gm.press("Grant")
    sheet = await table.sheet("Ida")
    assert "Hate Broos · Just · Sword" in sheet and "Status points 1" in sheet

    await gm("/session start")
    await ida("/pendragon cast spell:Bladesharp points:2", dice=[3])
    assert "Request" in await ida("/pendragon rest")
    assert "Magic points 12/12" in await gm("/pendragon rest")

    for line in (
        "/pendragon week",
        "/pendragon winter",
        "/pendragon spring",
        "/pendragon damage amount:1 character:Ida",
    ):
        await bo(line, refused="GM")
    await ida("/pendragon damage amount:13 ignore_armour:True", dice=[6])
    assert "chirurgeon:" in await gm("/pendragon week")
    mended = await gm("/pendragon week chirurgeon:Bo weeks:2", dice=[13])
    assert "Hit points 19/26" in mended and "major" not in mended.text.lower()
    assert "A check on Chirurgery" in await gm.press("Grant check")


async def test_a_chirurgeons_check_that_is_granted_in_pending_loses_its_button_on_the_weeks_post(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/pendragon damage amount:13 ignore_armour:True", dice=[6])
    await gm("/pendragon week chirurgeon:Bo", dice=[13])
    assert "Grant check" in ida.sees
    await gm("/pending")
    await gm.press("Grant")
    assert "Grant check" not in ida.sees


async def test_the_sheetless_roll_works_in_a_direct_message(table):
    alone = table.p1.at(None)
    assert (await alone("/pendragon roll value:10 modifier:2", dice=[12])).title == "Critical"
    assert (await alone("/pendragon roll value:10 against:8", dice=[2, 4])).title == "Opponent wins"


async def test_the_sample_can_be_tried_line_by_line(table):
    people, pendragon = {"gm": table.gm, "p1": table.p1, "p2": table.p2}, sample("pendragon")
    for who, line in pendragon["script"]:
        await people[who](line)
    for line in pendragon["try"]:
        assert (await table.p1(line)).title
    for line in ("/pendragon week", "/pendragon winter", "/pendragon spring force:True"):
        assert (await table.gm(line)).title


@pytest.mark.parametrize(("wound", "condition"), [(21, "Unconscious"), (26, "Dying")])
async def test_the_helpless_take_no_action_by_any_route(table, wound, condition):
    gm, ida, _ = await table.start("pendragon")
    await gm("/character set entries:wound 3, Major wound character:Bo")
    await gm("/character set entries:divine Shield 2 character:Ida")
    await gm("/pendragon winter")
    await ida("/sheet")
    await ida.press("Train")
    await gm(f"/character set entries:wound {wound} character:Ida")
    for line in (
        "/roll what:Stealth",
        "/roll what:Chirurgery",
        "/say text:I creep [[Stealth]]",
        "/pendragon cast spell:Heal",
        "/pendragon cast spell:Shield",
        "/pendragon first-aid patient:Bo",
        "/pendragon shoot target:Spy weapon:Bow",
        "/pendragon train ability:DEX",
        "/pendragon train spread:True",
    ):
        await ida(line, refused=condition)
    await ida.press("Roll 1d6+1", refused="changed since")
    for label in ("Trait", "Train"):
        await ida.press(label, refused=condition)
    await ida.choose("Stealth", refused=condition)
    for line in ("/pendragon week chirurgeon:Ida", "/pendragon week chirurgeon:Ida patient:Bo"):
        await gm(line, refused="nobody's chirurgeon")
    assert (await gm("/roll what:Stealth character:Ida", dice=[2])).title == "Success"
