import pytest


async def test_names_mix_with_dice_wherever_a_roll_is_typed(table):
    gm, p1, p2 = await table.start("freeform")
    await p1("/macro save name:bless what:d4")
    for what, dice, title in [
        ("d20 + Str", [4], "7"),
        ("Attack+bless", [4, 2], "11"),
        ("d20+1 Str, then run", [4], "5"),
    ]:
        assert (await p1(f"/roll what:{what}", dice=dice)).title == title
    await p1("/roll what:d20+Strr", refused="Did you mean Str?")
    assert (await p1("/odds what:Attack difficulty:15")).title == "55.0%"
    assert (await p1("/roll what:d20+Dex opponent:Bo", dice=[9, 7])).title == "Bo wins"
    assert "15" in await p1("/say text:I swing [[Attack]] for [[2d6+Str]].", dice=[10, 1, 1])
    await p1("/roll what:Attack visibility:private", dice=[18])
    assert "23" in p1.sees and "23" not in p2.sees
    assert "Bo 4\nIda 1" in await p1("/party ability:Dex") and "HP 12/20" in await p1("/party")

    await gm("/call what:d20+Dex difficulty:12")
    await p1.press("Roll", dice=[10])
    await p2.press("Roll", dice=[10])
    assert "Bo: Success\nIda: Failure" in gm.sees
    assert "Cannot roll this\nBo" in await gm("/call what:Damage")


async def test_a_saved_roll_may_mix_the_sheets_names_with_dice(table):
    gm, p1, _ = await table.start("freeform")
    await p1("/macro save name:shove what:d20+Str")
    assert (await p1("/roll what:shove", dice=[4])).title == "7"
    assert (await p1("/roll what:shove + d4", dice=[4, 2])).title == "9"
    await p1("/macro panel")
    assert (await p1.press("shove", dice=[5])).title == "8"
    await p1("/macro save name:broken what:d20+Str+", refused="missing")
    await p1("/macro save name:unknown what:d20+Luck", refused="missing")
    await gm("/macro save name:bless what:d4")
    await gm("/call what:d20+bless")
    await p1.press("Roll", dice=[4, 2])
    assert "Ida: 6" in gm.sees


async def test_a_counter_is_changed_from_the_sheet_and_a_new_score_is_one_choice(table):
    _, p1, p2 = await table.start("freeform")
    await p1("/character set entries:counter Arrows 5")
    assert {"Change HP", "Change Arrows"} <= set((await p1("/sheet")).buttons)
    assert "HP 7/20 (was 12/20)" in await p1.fill(await p1.press("Change HP"), "-5")
    await p2.press("Change Arrows", refused="Only")
    await p1.press("Edit")
    await p1.pick("Numbers")
    assert "Wits 14" in await p1.fill(await p1.pick("A new number"), "Wits", "14")
    await p1.pick("Counters")
    assert "Luck 20/20" in await p1.fill(await p1.pick("A new counter"), "Luck", "20", "20")


async def test_a_turn_order_takes_a_number_or_a_roll_from_the_sheet(table):
    gm, p1, p2 = await table.start("freeform")
    await gm("/turn start")
    assert "12" in await p1("/turn add name:Ida order:Initiative", dice=[11])
    assert "17" in await p2("/turn add name:Bo order:d20+Dex", dice=[13])
    await gm("/turn add name:Spy order:Attack", dice=[4])
    assert "Spy" in p1.sees and "41" not in p1.sees and "37" not in p1.sees


async def test_players_see_neither_the_dice_nor_the_total_of_an_npc(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/roll what:Attack character:Spy", dice=[4])
    assert (await p1("/roll what:Attack opponent:Spy", dice=[20, 5])).title == "Spy wins"
    await p1("/odds what:Attack opponent:Spy", refused="Spy is an NPC")
    await p1("/history")
    assert "42" in await gm.press("View")
    await gm("/roll what:Str character:Spy")
    await gm("/say text:It bites [[Attack]] character:Spy", dice=[4])
    assert "41" in await gm.press("View")
    for hidden in ("41", "42", "37", "d30"):
        assert hidden not in p1.sees


async def test_no_route_works_a_players_formula_out_on_an_npcs_sheet(table):
    gm, p1, _ = await table.start("freeform")
    await p1("/macro save name:probe what:d1+Str")
    for line in ("what:d1+Str", "what:Str", "what:probe", "what:d1+Str visibility:private", "what:Attack against:Str"):
        await p1(f"/roll {line} opponent:Spy", refused="Against an NPC")
    await p1("/say", text="I stare [[d1+Str opponent:Spy]]", refused="Against an NPC")
    # Spy has no Damage, so it rolls 2d6 and adds no Str.
    assert (await p1("/roll what:Damage opponent:Spy", dice=[1, 1, 2, 2])).title == "Ida wins"
    await gm("/call what:d20+Str opponent:Spy who:Ida")
    assert (await p1.press("Roll", dice=[20, 1])).title == "Spy wins"
    assert "37" not in p1.sees and "38" not in p1.sees


async def test_an_undo_that_would_break_a_roll_is_refused(table):
    gm, p1, _ = await table.start("freeform")
    await p1("/character set entries:Wis 2")
    await gm("/character set entries:Listen d20+Wis character:Ida")
    await p1("/undo")
    assert "Listen needs a number or a roll called “Wis”" in await p1.pick("Ida · Changed by Player 1")
    assert "Wis 2" in await p1("/sheet")


async def test_a_shown_or_exported_sheet_makes_the_same_character(table):
    gm, p1, _ = await table.start("freeform")
    await p1("/character set entries:description Tall, Dodge = Dex, Bonus (Str-10)/2, Sneak Attack Attack*2, gear Rope")
    shown = await p1("/sheet")
    fields = shown.messages[0].embeds[0].fields
    text = "\n".join(f"{field.name}\n{field.value}" for field in fields).replace("**", "").replace("\\", "")
    await gm("/character create name:Twin npc:True", entries=text)
    assert (await table.sheet("Twin")).messages[0].embeds[0].fields == fields
    for number, file in enumerate((await (await p1("/character export")).files()).items()):
        await gm(f"/character import name:Copy{number}", file=file)
        assert (await table.sheet(f"Copy{number}")).messages[0].embeds[0].fields == fields


async def test_a_roll_is_added_and_made_by_taps(table):
    _, p1, _ = await table.start("freeform")
    await p1("/sheet")
    await p1.press("Edit")
    await p1.pick("Rolls")
    await p1.fill(await p1.pick("A new roll"), "History", "d20 + Dex")
    await p1.press("Save")
    await p1("/sheet")
    await p1.press("Roll")
    assert (await p1.fill(await p1.choose("History"), "12", "+1", dice=[10])).title == "Success"


async def test_a_sheet_with_no_names_has_nothing_to_roll_and_still_takes_an_effect(table):
    _, p1, _ = await table.start("freeform")
    await p1("/character create name:Una entries:gear Rope")
    await p1.press("Roll", refused="Una has nothing to roll yet")
    await p1.press("Edit")
    assert "Dazed" in await p1.fill(await p1.pick("Effects"), "Dazed", "-1", "Every roll")


async def test_a_formula_takes_local_letters_and_a_semicolon_in_an_aside(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/character set character:Ida", entries="Hieb = 2W6+Str, Stab = d20 # hit (then; d8 fire)")
    assert (await p1("/roll what:Hieb+1T4", dice=[3, 4, 1])).title == "11"
    assert (await p1("/roll what:Stab+Str", dice=[4])).title == "7"


async def test_a_local_die_needs_no_count_and_a_name_like_one_wins(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/character set character:Ida", entries='Hieb W20+Str, Stich W8, "T2" = 5, Schuss = d20+T2')
    await p1("/macro save name:shoot what:d20+T2")
    for what, dice, title in [
        ("Hieb", [4], "7"),
        ("Stich", [8], "8"),
        ("W20+Str adv", [4, 9], "12"),
        ("Schuss+к6", [4, 1], "10"),
        ("shoot+1", [4], "10"),
        ("d20+Str # hit; d8+Str # damage", [4, 2], "7 · 5"),
    ]:
        assert (await p1("/roll", what=what, dice=dice)).title == title


async def test_a_table_gets_from_nothing_to_a_first_roll_by_a_menu_and_a_paste(table):
    gm, p1, _ = table.gm, table.p1, table.p2
    await gm("/campaign create name:Keep system:freeform")
    await p1.pick("d20 + the number", refused="Only a GM")
    await gm.pick("d20 + the number")
    await gm("/campaign define entries:Luck 2")
    await p1("/character create name:Ida entries:Might 14 (+2), Stealth +6, Luck +1, Hit Points 9 (2d8)")
    await p1("/roll")
    assert (await p1.press("Might", dice=[10])).title == "12"
    assert (await p1("/roll what:Luck", dice=[10])).title == "11"


async def test_a_recap_has_the_harm_and_the_best_and_worst_rolls(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/campaign option name:roll value:percentile")
    await p1("/character set entries:Notice 60")
    await gm("/session start")
    await p1("/roll what:Notice", dice=[97])
    await p1("/roll what:Notice", dice=[3])
    await gm("/character adjust entry:HP amount:-20 character:Ida")
    await gm("/session end")
    best, _, worst = gm.sees.rpartition("Best roll")[2].partition("Worst roll")
    assert "Extreme success" in best and "Failure" in worst and "Ida took 12 damage" in gm.sees


async def test_the_form_of_a_roll_takes_a_difficulty_of_0(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/campaign option name:roll value:fate")
    await p1("/sheet")
    await p1.press("Roll")
    form = await p1.choose("Str")
    assert (await p1.fill(form, "0", dice=[1, 1, 1, 2])).title == "Success"


@pytest.mark.parametrize(
    ("posted", "shown"),
    [
        ("Skills\nGreat (+4): Lore\n**Good (+3):** Rapport, Crafts", "Lore 4 · Rapport 3 · Crafts 3"),
        ("Charm=0, Cool+2, Sharp-1, Weird-1", "Charm 0 · Cool 2 · Sharp -1 · Weird -1"),
    ],
)
async def test_ratings_are_read_as_their_games_write_them(table, posted, shown):
    await table.gm("/campaign create name:Keep system:freeform")
    await table.p1("/character import name:Ida", file=("ida.txt", posted.encode()))
    assert shown in table.p1.sees


async def test_a_player_cannot_find_an_npcs_number_by_trying_places_in_the_turn_order(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/character create name:Ghoul npc:True entries:Dex 65")
    await gm("/turn start")
    await gm("/turn add name:Ghoul order:Dex")
    await p1("/turn add name:Ida order:50")
    await p1("/turn add name:Ida order:70", refused="only a GM gives Ida another place")
    await p1("/turn remove name:Ida")
    await p1("/turn add name:Ida order:70", refused="only a GM gives Ida another place")


async def test_a_definition_stays_while_an_effect_is_on_it(table):
    gm, p1, _ = await table.start("freeform")
    await gm("/campaign define entries:Cool 0, Steady = Cool")
    await gm("/campaign undefine name:Cool")
    await p1("/character effect name:Shaken modifier:-1 on:Steady")
    await gm("/campaign undefine name:Steady", refused="The effect Shaken is on Steady")
