"""A phone's notification shows only a message's content, so each ping of a fight says there why it was sent."""

import re

MISS = [19, 19]


def captions(seen):
    return [re.sub(r"<@\d+>", "", each.content).strip() for each in seen.messages if "<@" in each.content]


async def test_each_ping_of_a_round_says_why(table):
    gm, p1, p2 = await table.start("pendragon")
    assert captions(await gm("/fight start foes:Spy who:Ida")) == ["Round 1 has begun."]
    assert captions(await p1.press("Attack", dice=MISS)) == ["Round 1: everyone has acted."]
    assert captions(await gm.press("Next round", dice=[])) == ["Round 2 has begun."]
    assert captions(await gm("/fight add allies:Bo")) == ["Round 2: you join the fight."]
    await p1.press("Attack", dice=MISS)
    assert captions(await p2("/fight remove name:Bo")) == ["Round 2: everyone has acted."]


async def test_the_gm_is_told_when_a_side_is_beaten(table):
    gm, p1, _ = await table.start("onyx")
    await gm("/fight start foes:Spy who:Ida")
    fallen = await p1("/character adjust entry:Health amount:-10")
    assert captions(fallen) == ["Round 1: nobody of the party is standing."]
