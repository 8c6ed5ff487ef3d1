"""Replies say nothing that is empty or untrue."""

import pytest


async def test_a_pegasus_roll_gives_one_line_to_the_complexities_above_its_dice(table):
    _, p1, _ = await table.start("pegasus")
    seen = await p1("/roll what:Climbing", dice=[3, 1, 2, 1])
    assert seen.title == "3"
    assert seen.text.endswith("Complexity 2: 2 successes\nComplexity 3: 1 success\nComplexity 4 or more: 0 successes")
    assert (await p1("/roll what:Climbing", dice=[5, 1, 1, 1])).text.endswith("5: 1 success\nComplexity 6: 0 successes")


@pytest.mark.parametrize(("game", "skill"), [("pegasus", "Climbing"), ("forge", "Athletics")])
async def test_a_roll_of_no_dice_is_a_failure(table, game, skill):
    _, p1, _ = await table.start(game)
    seen = await p1(f"/roll what:{skill} modifier:-9", dice=[])
    assert seen.title == "Failure"
    assert "No dice to roll" in seen and "0 successes" not in seen


async def test_free_successes_are_named_wherever_they_count(table):
    _, p1, _ = await table.start("pegasus")
    seen = await p1("/roll what:Language", dice=[1, 1, 2])
    assert "Counting 2 automatic successes\nComplexity 2: 3 successes\nComplexity 3 or more: 2 successes" in seen
    seen = await p1("/roll what:Language modifier:-9", dice=[])
    assert seen.title == "Success"
    assert "2 automatic" in seen and "2 successes at any Complexity" in seen
    assert "2 automatic" in await p1("/odds what:Language complexity:4 difficulty:3")


@pytest.mark.parametrize(("amount", "state"), [(24, "Unconscious"), (31, "Dying")])
@pytest.mark.parametrize("balance", [3, 15])
async def test_whoever_collapses_is_not_shown_rolling_to_stay_up(table, amount, state, balance):
    gm, _, _ = await table.start("pendragon")
    seen = await gm(f"/pendragon damage amount:{amount} character:Bo", dice=[balance, 6])
    assert state in seen and "Needs Chirurgery" in seen
    assert "stay up" not in seen and "stands" not in seen
    assert "Recovers" not in await gm("/pendragon week patient:Bo", dice=[])


async def test_whoever_stays_conscious_rolls_to_stay_up(table):
    gm, _, _ = await table.start("pendragon")
    seen = await gm("/pendragon damage amount:23 character:Bo", dice=[3, 6])
    assert "To stay up, DEX 8: rolls 3, stands" in seen


async def test_a_skeleton_is_not_sent_to_a_chirurgeon_and_has_no_looks_to_lose(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/fight start foes:Skeleton who:Ida")
    seen = await p1.press("Attack", dice=[2, 14, 3, 6, 3, 3, 9, 5])
    assert "Major wound" in seen and "Lasting harm: rolls 5, none" in seen
    assert "Chirurgery" not in seen
    assert "Chirurgery" not in await gm("/fight show")


async def test_a_rest_that_heals_does_not_offer_patching_up(table):
    gm, p1, _ = await table.start("onyx")
    await gm("/character adjust entry:Health amount:-3 character:Bo")
    await p1("/onyx patch-up patient:Bo", dice=[1])
    seen = await gm("/onyx rest character:Bo")
    assert "Health 12/12" in seen and "patched" not in seen


@pytest.mark.parametrize("face", [1, 6])
async def test_an_only_roll_is_neither_best_nor_worst(table, face):
    gm, p1, _ = await table.start("essence")
    await gm("/session start")
    await p1("/roll what:Brawn difficulty:5", dice=[face])
    seen = await gm.press("End session")
    assert seen.title == "Session 1 has ended"
    assert "The only roll\nIda rolls Brawn" in seen and "Best" not in seen and "Worst" not in seen


async def test_a_recap_quotes_whole_lines_and_still_says_that_it_ended_after_an_award(table):
    gm, p1, _ = await table.start("pegasus")
    await gm("/session start")
    await p1("/roll what:Climbing", dice=[6, 4, 4, 4])
    await p1("/roll what:Climbing complexity:3", dice=[1, 1, 1, 1])
    seen = await gm("/session end")
    assert "Best roll\nIda rolls Climbing: 6" in seen and "Worst roll\nIda rolls Climbing: Failure" in seen
    assert "highest 6" in seen and "…" not in seen
    await gm.press("Give 1 advance")
    assert "Session 1 has ended" in gm.sees
