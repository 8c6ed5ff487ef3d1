import pytest

from tests.support.uploads import picture


async def test_rolls_are_made_in_place_and_are_in_the_history_statistics_and_recap(table):
    gm, p1, p2 = await table.start("pendragon")
    await gm("/session start")
    said = await p1(
        f"/say text:{'I creep. ' * 30}[[Stealth]] and drop [[2d6[feet]]], then [[sw+1]]", dice=[9, 3, 4, 20]
    )
    assert said.title == "Ida" and not said.private and said.buttons == ["Grant check", "Edit", "Delete"]
    assert "Stealth: Critical and drop 🎲 7, then 🎲 Sword: Fumble" in said and "Stealth 9: rolls 9" in said
    history = await p2("/history character:Ida")
    assert "Ida rolls Stealth: Critical" in history and "Ida rolls Sword: Fumble" in history
    stats = await p1("/stats")
    assert "d20: 2 dice" in stats and "d6: 2 dice" in stats and "3 rolls" in stats
    recap = await gm("/session recap")
    assert "3 rolls" in recap and "Best roll\nIda rolls Stealth" in recap and "Worst roll\nIda rolls Sword" in recap


async def test_the_text_stays_text(table):
    _, p1, p2 = await table.start("essence")
    said = await p1(f"/say text:**Loud** <@{p2.id}> @everyone [a](b) ]]", dice=[])
    assert said.pinged == [] and said.messages[0].embeds[0].description.startswith(f"**Loud** <@{p2.id}> @\u200bevery")
    assert "Loud" in await p1("/history") and "No dice" in await p1("/stats")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[Brawn]] [[Nonsense]]", "because of [[Nonsense]]"),
        ("[[d6]] [[ ]]", "nothing to roll"),
        ("[[d6]] [[d6", "not closed"),
        ("[[d6 [[d6]]", "not closed"),
        ("[[d6]]" * 11, "at most 10 rolls"),
        ("[[d6]] [[1001d6]]", "1,000"),
        (f"[[{'d6+' * 200}1]]", "at most 500 characters"),
        ("[[Brawn difficulty:hard]]", "takes a number"),
        ("[[Brawn modifier:1 modifier:2]]", "twice"),
        ("[[Brawn opponent:]]", "needs a name"),
        ("[[Brawn complexity:2]]", "no complexity"),
        ("[[Brawn visibility:blind]]", "takes no visibility"),
    ],
    ids=lambda value: value[:30],
)
async def test_one_bad_roll_refuses_the_post_before_any_die_is_drawn(table, text, cause):
    _, p1, _ = await table.start("essence")
    await p1("/say", text=text, refused=cause)


async def test_two_draws_on_one_pool_see_each_other(table):
    _, p1, _ = await table.start("pegasus")
    draw = "[[Climbing + {} Karma complexity:2]]".format
    await p1("/say", text=draw(2) + draw(2), refused="Karma")
    assert "Karma 3/3" in await p1("/sheet")
    await p1("/say", text=draw(2) + draw(1))
    assert "Karma 0/3" in await p1("/sheet")


async def test_rewards_wait_for_the_gm_and_each_has_its_own_buttons(table):
    gm, p1, _ = await table.start("essence")
    said = await p1("/say", text="[[Knowledge difficulty:17]] [[Kn + Re difficulty:17]]", dice=[18, 17, 12])
    assert said.pinged == [gm.id] and "Essence 0" in await p1("/sheet")
    await table.restart()
    await gm.press("Grant: Knowledge")
    assert "Essence 1" in await p1("/sheet") and "Ida, granted" in p1.sees and "Ida, if a GM grants it" in p1.sees


async def test_a_gm_speaks_as_an_npc_without_its_figures(table):
    gm, p1, _ = await table.start("pendragon")
    await gm("/character hide character:Spy")
    await gm("/say character:Sp", refused="only the exact name")
    await gm("/say character:Spy", text="[[Nonsense]]", refused="Nonsense")
    assert "Spy" not in await p1("/character list")
    said = await gm("/say character:Spy", text="Halt! [[Awareness]] [[Damage]]", dice=[17, 1, 1, 1, 1, 1])
    assert "Halt! 🎲 Awareness: Critical 🎲 Damage: 5" in said and "17" not in said and "d6" not in said
    assert "Spy" in await p1("/character list")
    await p1.press("View", refused="for a GM")
    viewed = await gm.press("View")
    assert "Awareness 17" in viewed and "5d6" in viewed


async def test_with_no_text_a_form_takes_paragraphs_and_keeps_them_when_refused(table):
    _, p1, _ = await table.start("essence")
    refused = await p1.fill(await p1("/say"), "One.\n\nTwo [[Brwan]].", refused="Did you mean Brawn")
    assert refused.buttons == ["Try again"]
    opened = await p1.press("Try again")
    assert "One.\n\nTwo 🎲 1." in await p1.fill(opened, "One.\n\nTwo [[d1]].")


async def test_the_longest_post_is_shown_whole(table):
    _, p1, _ = await table.start("essence")
    said = await p1("/say", text=("[[1000d1000]]" * 10).ljust(3997, "_") + "End")
    assert said.text.count("_") == 3997 - 130 and "End" in said and said.text.count("more] = ") == 10


async def test_a_post_survives_an_export_and_is_erased_with_its_player(table):
    gm, p1, _ = await table.start("essence")
    await p1("/say text:Zebra [[Brawn]]", dice=[5])
    [file] = (await (await gm("/campaign export")).files()).items()
    copy = gm.at(table.new_channel())
    await copy("/campaign import name:Copy", file=file)
    assert "Ida rolls Brawn: 5\nZebra" in await copy("/history")
    await p1("/privacy delete")
    await p1.press("Delete")
    history = await gm("/history")
    assert "Zebra" not in history and "Brawn" not in history


async def test_results_side_by_side_do_not_run_together(table):
    _, p1, _ = await table.start("essence")
    assert "Ida\n🎲 1 🎲 2\n" in await p1("/say text:[[d6]][[d6]]", dice=[1, 2])


async def test_the_portrait_stays_when_the_post_is_drawn_again(table):
    gm, p1, _ = await table.start("pendragon")
    await p1("/character portrait", image=("ida.png", picture()))
    said = await p1("/say text:I spare him [[Just]]", dice=[3])
    [name] = await said.files()
    assert name in said.messages[0].embeds[0].thumbnail.url
    await gm.press("Grant check")
    [post] = [each for each in table.channel.history(viewer=p1.actor) if each.id == said.messages[0].id]
    assert name in post.embeds[0].thumbnail.url and len(post.attachments) == 1 and "Grant check" not in p1.sees
