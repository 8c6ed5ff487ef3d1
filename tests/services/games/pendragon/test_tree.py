"""The family tree, and the names by which relatives are linked."""

import re
from io import BytesIO

from PIL import Image

from bot.services.core.context import require_campaign
from bot.services.games.pendragon import tree
from bot.services.runtime.caller import Caller
from tests.support.families import married
from tests.support.uploads import picture


async def test_the_tree_follows_renames_and_deletions(table):
    gm, ida, bo = await married(table)
    await gm("/character set entries:Age 40, child Orla aged 18, child 太郎 aged 2 character:Ida")
    await ida("/pendragon heir name:Orla")
    await ida("/character rename name:Orla the Red character:Orla")
    await ida("/character rename name:Old Ida")
    await bo("/character create name:Ida entries:SIZ 9")
    tree = await bo("/pendragon family character:Orla")
    assert (
        "Old Ida, born in 1260: Age 40, Status 0. Married in 1300 to Bo, born in 1270: Age 30, Status 0\n"
        "└ Orla the Red, born in 1282: Age 18, Status 0\n└ 太郎 [#1 in the picture] (1298, Age 2)"
    ) in tree
    assert (await tree.files())["family.png"].startswith(b"\x89PNG")
    assert "Orla the Red" in await bo("/pendragon family character:Bo")
    assert "Orla" not in (await bo("/pendragon family character:Ida")).text.partition("Children are")[0]

    await ida("/character delete character:Old Ida")
    await ida.press("Delete")
    assert "Bo, born in 1270: Age 30, Status 0. Married in 1300 to Old Ida\n└ Orla the Red" in await ida(
        "/pendragon family"
    )
    await ida("/undo")
    await gm("/character delete character:Orla")
    await gm.press("Delete")
    assert "└ Orla (1282, Age 18)" in await bo("/pendragon family character:Bo")


async def test_a_player_can_undo_a_rename_that_a_spouses_sheet_followed(table):
    _, ida, _ = await married(table)
    await ida("/character rename name:Ada")
    assert "Spouse\nAda" in await table.sheet("Bo")
    await ida("/undo")
    assert "Spouse\nIda" in await table.sheet("Bo")


async def test_no_hidden_npc_shows_in_a_players_tree_or_sways_a_name(table):
    gm, ida, _ = await table.start("pendragon")
    await ida("/character set entries:spouse Eyvind, parent Harald")
    before = await ida("/pendragon family")
    assert "Harald\n└ Ida" in before
    await gm("/character create name:Eyvind npc:True entries:Age 77, spouse Ida, child Changeling aged 20")
    await gm("/character create name:Harald npc:True entries:Age 88")
    await gm("/character create name:Anwen npc:True entries:parent Ida")
    assert (await gm("/pendragon heir name:Changeling character:Eyvind")).private
    secret = await gm("/pendragon family character:Eyvind")
    assert secret.private and "Changeling" in secret
    await gm("/character rename name:Traitor character:Eyvind")
    await gm("/character retire character:Traitor")
    after = await gm("/pendragon family character:Ida")
    assert after.text == before.text and await after.files() == await before.files()
    await gm("/pendragon winter")
    assert "Anwen" in await ida.press("Family", dice=[12, 1, 1])
    assert not re.search("Traitor|Changeling", ida.sees)


async def test_sheets_that_name_each_other_as_parents_make_a_finite_tree(table):
    _, ida, bo = await table.start("pendragon")
    await ida("/character set entries:parent Bo, spouse Ida")
    await bo("/character set entries:parent Ida")
    assert (await ida("/pendragon family")).text.count("Status") == 2


async def test_a_campaigns_trees_show_each_family_once_with_portraits_and_no_npc(table):
    gm, ida, bo = await married(table)
    await ida("/character set entries:Age 40, child Orla aged 18")
    await ida("/pendragon heir name:Orla")
    await bo("/character create name:Alf entries:spouse Orla")
    await ida("/character set entries:spouse Alf character:Orla")
    await bo("/character create name:Loner entries:SIZ 9")
    await bo("/character create name:Widow entries:child Tam aged 3")
    await gm("/character set entries:spouse Mole, child Imp aged 1 character:Spy")
    caller = Caller(table.bot.interactions.runtime, 1, bo.id, "Bo", 0, bo.channel.id, table.stage.guild.id)
    await bo("/character portrait character:Alf", image=("alf.png", picture("lime")))
    trees = await tree.campaign_trees(await require_campaign(caller))
    assert [each.title for each in trees] == ["The family of Ida", "The family of Widow"]
    colours = [Image.open(BytesIO(each.picture.file.content)).getcolors(2**16) for each in trees]
    assert [any(green > 240 and red < 20 for _, (red, green, _) in each) for each in colours] == [True, False]


async def test_taking_a_relatives_name_and_leaving_it_again_changes_no_other_sheet(table):
    _, ida, bo = await table.start("pendragon")
    await ida("/character set entries:spouse Eyvind, parent Harald")
    for name in ("Eyvind", "Harald", "Bo", "Eyvind"):
        await bo(f"/character rename name:{name}")
    await bo("/undo")
    assert "Parent\nHarald\nSpouse\nEyvind" in await table.sheet("Ida")

    await bo("/character rename name:Eyvind")
    await bo("/character set entries:spouse Ida")
    await bo("/character rename name:Eyvind the Tall")
    assert "Spouse\nEyvind the Tall" in await table.sheet("Ida")
