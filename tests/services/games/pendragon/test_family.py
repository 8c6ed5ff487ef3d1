"""Winter's Family step, and skipped years."""

from tests.support.families import married


async def test_a_couple_rolls_once_shares_its_children_and_may_rename_them(table):
    gm, ida, bo = await married(table)
    await gm("/pendragon winter")
    twins = await ida.press("Family", dice=[20, 1, 2, 13])
    assert "a daughter, Anwen" in twins and "a son, Arnulf" in twins and "white calf" in twins
    assert twins.pinged == [bo.id]
    await ida.press("Family", refused="once a year")
    assert "Ida has rolled for this year's birth" in await bo.press("Family", dice=[20])

    await ida.fill(await ida.press("Rename Anwen"), "arnulf", refused="a child called arnulf already")
    _, rename = ida.find("Rename Anwen")
    await ida.fill(await ida.press("Rename Anwen"), "Orla, the 2nd")
    await ida.replay(rename, refused="no child called Anwen")
    for parent in ("Ida", "Bo"):
        sheet = await table.sheet(parent)
        assert "Orla, the 2nd 1300" in sheet and "Arnulf 1300" in sheet and "Anwen" not in sheet

    await gm("/pendragon spring force:True")
    await gm("/pendragon winter")
    assert "a daughter, Berrit" in await bo.press("Family", dice=[12, 3, 1])


async def test_the_younger_of_a_couple_rolls_for_the_birth(table):
    gm, ida, bo = await married(table)
    await gm("/character set entries:Age 46 character:Bo")
    await gm("/pendragon winter")
    assert "Past Age 45" in await bo.press("Family", dice=[20])
    assert "no birth this year" in await ida.press("Family", dice=[11, 1])


async def test_skipped_years_roll_checks_then_each_years_family_and_spring(table):
    gm, ida, bo = await table.start("pendragon")
    await gm("/character set entries:spouse Eyvind, check Sword, Just 16 character:Ida")
    await gm("/character set entries:Age 33 character:Bo")
    await gm("/character set entries:Age 50 character:Spy")
    checks, first_year, second_year, ageing = [15], [1, 12, 2, 1], [1, 11, 4], [2, 3, 4]
    skipped = await gm("/pendragon skip years:2", dice=checks + first_year + second_year + ageing)
    assert skipped.title == "Spring of the year 3" and sorted(skipped.pinged) == sorted([ida.id, bo.id])
    assert all(
        text in skipped for text in ("Sword 15", "CON 14 (was 15)", "Born: Arnulf (1)", "Status 32", "seed grain")
    )
    assert "Ida marries Eyvind and improves Sword to 15." in await gm("/chronicle show")
    assert "Spy" not in skipped and "Age 52" in await table.sheet("Spy")

    await gm("/session start")
    await ida.press("Train", refused="between sessions")
    await ida("/pendragon train ability:Sword", refused="between sessions")
    assert "2 saved trainings" in await gm("/session end")
    assert "Ida: 2 trainings" in await ida("/pending")
    await ida.press("Train")
    await ida.press("Skill")
    assert "1 training left" in await ida.choose("Sword")
    assert "Sword 17" in await ida.press("Sword +1")
    await ida("/pendragon train ability:Sword", refused="in winter")

    await gm("/pendragon winter")
    await gm("/pendragon skip years:1", refused="outside winter")
    await gm("/pendragon spring force:True")
    await gm("/campaign option name:year value:9990")
    await gm("/pendragon skip years:10", refused="The years end")
