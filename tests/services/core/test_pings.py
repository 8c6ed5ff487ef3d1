from types import SimpleNamespace

from bot.engines.sheets.documents import Sheet
from bot.services.core.pings import tell_victims
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Reply
from bot.services.runtime.aftermath import Aftermath


async def test_harm_pings_its_victims_player_unless_they_dealt_it(table):
    gm, p1, _ = await table.start("forge")
    assert (await gm("/character adjust entry:Health amount:-2 character:Ida")).pinged == [p1.id]
    assert (await gm("/character adjust entry:Health amount:1 character:Ida")).pinged == []
    assert (await p1("/character adjust entry:Health amount:-1")).pinged == []


async def test_an_attack_pings_and_so_does_apply_when_someone_else_presses_it(table):
    gm, p1, p2 = await table.start("pendragon")
    shot = [5, 2, 2, 2]
    assert (await gm("/pendragon shoot target:Bo weapon:Bow character:Ida", dice=shot)).pinged == [p2.id]
    for presser, pinged in ((gm, [p2.id]), (p2, [])):
        assert (await p1("/pendragon shoot target:Bo weapon:Bow", dice=shot)).pinged == [p2.id]
        assert (await presser.press("Apply")).pinged == pinged


async def test_a_reply_that_only_edits_a_post_is_followed_by_a_new_one():
    aftermath = Aftermath(harmed=[Character(id="a", name="Ida", sheet=Sheet(), owner=7)])
    context = SimpleNamespace(caller=SimpleNamespace(aftermath=aftermath))
    [added] = (await tell_victims(Reply(Card("Board"), replaces=True), context, context)).then
    assert (added.mention, added.card.title, added.private) == ([7], "Ida is hurt", False)
    told = Reply(Card("Board"), replaces=True, then=[Reply(Card("Blows"), mention=[7])])
    assert await tell_victims(told, context, context) == told
