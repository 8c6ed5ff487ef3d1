import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bot.engines.core.actor import Actor
from bot.engines.editing import applying, whole_sheet
from bot.refusal import Refusal
from bot.services.transfer.character_files import CharacterReader
from bot.text.markup import CODE, markdown, plain
from tests.engines.bench import Bench, refused

VALE = Bench("pendragon")


def new(text, bench=VALE):
    return applying.set_entries(
        bench.system.sheets, Actor("", "Kay", bench.system.sheets.sheet_type()), text, bench.setting
    )


@pytest.mark.parametrize(
    ("meant", "spellings"),
    {
        "SIZ 14, DEX 11": [
            "SIZ 14 DEX 11",
            "SIZ 14 · DEX 11",
            "| SIZ | 14 | DEX | 11 |",
            "SIZ\t14\tDEX\t11",
            "SIZ:14 DEX:11",
            "SIZ14 DEX11",
            "SIZ (14) DEX (11)",
            "**SIZ** 14 **DEX** 11",
            "[b]Size:[/b] 14 [b]Dexterity:[/b] 11",
            "SIZ 14, DEX 11, Knockdown 14, Major Wound 14, Movement 3",
        ],
        "Valorous 16": [
            "Valorous 16/Cowardly 4",
            "Valorous (16)/Cowardly (4)",
            "-Valorous (16/Cowardly (4)",
            "Valorous/Cowardly 16/4",
            "Valorous / Cowardly: 16 / 4",
            "Valorous 16/4 Cowardly",
            "Valorous16/4",
            "Valorous 16 (Cowardly 4)",
            "Valorous 16 - Cowardly 4",
            "16 Valorous/Cowardly 4",
            "Cowardly 4/16 Valorous",
            "Personality traits: Valorous 16",
        ],
        "Chaste 7, Pious 13": ["Chaste 7/13 Lustful Spiritual 13/7 Worldly", "Lustful 13 Spiritual 13"],
        "skill Sword 15, skill Boating 3": [
            "Combat Skills: Sword 15, Boating 3",
            "Sword 15 Boating 3",
            "Passions:\nSkills Sword 15 Boating 3",
            "Sword......15\n[ ] Boating [3]",
            "| Skill | Value |\n|---|---|\n| Sword | 15 |\n| Boating | 3 |",
            "## Passions\n## Skills\nSword 15\nCompose:\nBoating 3",
            "**Attacks:** Sword 15; Boating 3",
        ],
        "passion Loyalty Lord 15": [
            "Loyalty (Lord) 15",
            "Loyalty (Lord): 15",
            "Loyalty(Lord) (15)",
            "Loyalty [Lord] 15",
            "Passions: Loyalty Lord 15",
        ],
        "passion Kinship 9, skill Boating 3": [
            "Passions: Kinship 9\nBoating 3",
            "Passions:\nKinship 9\nSkills\nBoating 3",
        ],
        "passion Honour 16, Riding 12": ["Honor 16, Horsemanship 12", "Passions:\nHonour 16\nRiding 12"],
        "skill Play Harp 3": ["Play (Harp): 3", "Play (Harp) (3)"],
        "Status 1200": ["Glory 1,200", "Glory 1.200", "Glory: 1 200", "Glory 1\u202f200"],
        "armour 10": [
            "Leather armour 10",
            "Armor 10 (chainmail)",
            "Mail (10 pts of armor)",
            "Armour: Norman chainmail 10",
            "Equipment:\nOld mail and helm (10 points)",
        ],
        "armour 10, shield": ["Armor 10 + shield", "Armor 10+6", "Armour 10 +shield (6)", "Armor 10 shield"],
        "spell Heal, spell Bladesharp": [
            "Heal, Bladesharp 2",
            "Spells: Heal, Bladesharp",
            "## Spells\nHeal\nBladesharp",
        ],
        "STR 12, CON 14": [
            "STR 12, CON 14, Healing rate: 3 HP per week",
            "**Name:** Kay\nSTR 12 CON 14",
            "Name: Kay  STR: 12  CON: 14",
        ],
    }.items(),
)
def test_a_layout_is_read_as_it_is_meant(meant, spellings):
    for typed in spellings:
        assert new(typed)[0] == new(meant)[0], typed


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Sword 15 16", "two values"),
        ("Sword 2 Handed 12", "two values"),
        ("Read/Write 5", "no slash"),
        ("SIZ 12, Size 30", "contradicts “SIZ 12”"),
        ("Valorous 16/Cowardly 5", "add up to 20, not 21"),
        ("SIZ 12\n## Horse\nDamage 6d6", "below “Horse”"),
        ("Horse: SIZ 30, Damage 6d6", "not this character's"),
        ("Culture: Cymric", "note Culture: Cymric"),
        ("[x] Lance 12", "no name with a value"),
        ("Ransom 12", "say what this is"),
        ("Equipment: Dagger 2", "gear Dagger 2"),
        ("Sword 15 (an heirloom)", "part in brackets"),
    ],
)
def test_what_is_not_understood_is_refused(typed, cause):
    with refused(cause):
        new(typed)


@pytest.mark.parametrize(
    "typed",
    ["Juggling 5 Tumbling 7", "Read/Write 5", "Troll armour 4", "Home: Vale", "Ransom 6", "12 cows", "broadsword"],
)
def test_every_suggestion_is_accepted(typed):
    with pytest.raises(Refusal) as refusal:
        new(typed)
    suggestions = str(refusal.value).split(CODE)[1::2]
    assert suggestions
    for suggestion in suggestions:
        assert new(suggestion)[0] != VALE.system.sheets.sheet_type()


@pytest.mark.parametrize(
    ("game", "typed", "problems"),
    [
        ("pendragon", "Sword 12, Sword 5, Stealth 99, Honest 3/12 Deceitful, check Flying, counter Ink", 5),
        ("pegasus", "Strength 9, Flying 2, Climbing 6", 3),
        ("onyx", "Strength d7, Flying, Health 0", 3),
        ("forge", "Strength 9, Flying 2, weapon Axe 1 (Axes)", 3),
        ("essence", "Brawn 3, Luck d6, 12", 3),
    ],
)
def test_every_problem_is_named_at_once(game, typed, problems):
    with pytest.raises(Refusal) as refusal:
        new(typed, Bench(game))
    assert len(str(refusal.value).splitlines()) == problems


def test_a_new_skill_is_listed_and_the_hint_fits_whether_the_character_exists():
    hints = plain("\n".join(new("Juggling 5, Sord 3")[1]))
    assert "skills: Juggling." in hints and "Did you mean Sword?" in hints and "/character" not in hints


def test_a_sheets_own_name_wins_over_pendragons_other_names():
    ida = VALE.make("skill Horsemanship 5, skill Honor 6")
    assert VALE.set(ida, "Horsemanship 7, Honor +1").sheet.skills == {"Horsemanship": 7, "Honor": 7}


@pytest.mark.parametrize(
    ("game", "start", "change", "shown"),
    [
        ("pendragon", "Sword 15", "Sword +1, Sword+2", "Sword 18"),
        ("pendragon", "Sword 15", "Awareness +1", "Awareness 6"),
        ("pendragon", "Status 1200", "Glory +50", "Status 1,250"),
        ("pendragon", "SIZ 12, CON 12, wound 5", "HP +3", "Hit points 22/24"),
        ("pendragon", "Valorous 16", "Cowardly +1", "Valorous 15"),
        ("pendragon", "counter Arrows 12", "counter Arrows -1, Arrows -1", "Arrows 10"),
        ("pendragon", "counter Debt 12", "counter Debt = -3", "Debt -3"),
        ("pendragon", "Sword 15", "counter Debt -3", "Debt -3"),
        ("pegasus", "Climbing 1", "Climbing +1", "Climbing 2"),
        ("forge", "weapon Knife 1", "weapon Knife +1, Health -2", "Knife 2"),
        ("onyx", "weapon Pike 3 (Agility) trained", "Pike -1", "Pike 2 damage (Agility, trained)"),
        ("essence", "Essence 2", "Essence +1", "Essence 3"),
    ],
)
def test_a_sign_changes_a_number_by_that_much(game, start, change, shown):
    bench = Bench(game)
    assert shown in bench.shows(bench.set(bench.make(start), change))


def test_adjust_moves_any_number_within_its_range():
    ida = VALE.make("Sword 15, Age 21, Hate Trolls 9, child Una -3, lasting Protection 2")
    for name, shown in {
        "Sword": 17,
        "Age": 23,
        "Hate Trolls": 11,
        "Una": "aged 2",
        "Protection": 4,
        "Just": 12,
    }.items():
        assert f"{name} {shown}" in VALE.shows(VALE.adjust(ida, name, 2))
    assert "Wound 2: 3" in VALE.shows(VALE.adjust(VALE.make("wound 5, wound 2"), "Wound 2", 1))
    with refused("Sword -16, which makes -1”: this takes a whole number from 0 to 40"):
        VALE.adjust(ida, "Sword", -16)


@pytest.mark.parametrize("game", ["pendragon", "onyx", "freeform"])
def test_gear_is_shown_without_quotes(game):
    bench = Bench(game)
    shown = bench.shows(bench.make("gear 50 ft rope, gear Lamp (dented), gear Shield, gear Survival, gear Sword +2"))
    assert "50 ft rope · Lamp (dented) · Shield · Survival · Sword +2" in shown


def test_text_is_kept_word_for_word():
    essence = Bench("essence")
    boxes = ["", "strength of will, strength Top 10 lists", "Combat", "", "Win, strength of arm · resolve 4 us"]
    sheet, _ = new(whole_sheet.answers_as_entries(essence.system.sheets, boxes, essence.setting), essence)
    assert (sheet.strengths, sheet.flaws, sheet.motivation) == (
        ("strength of will", "Top 10 lists"),
        ("Combat",),
        boxes[4],
    )
    sheet, _ = new("strength of will; motivation Win, strength of arm least, resolve", essence)
    assert new("note Lacks social skills\nnote Wants:")[0].notes == ("Lacks social skills", "Wants:")
    assert new("Flaws\nShy\nPeople skills", essence)[0].flaws == ("Shy", "People skills")
    assert (sheet.strengths, sheet.motivation) == (("strength of will",), "Win, strength of arm least, resolve")


ENTRIES = {
    "pendragon": "SIZ #;CON #;STR #;POW #;Age 2#;Status #000;Status points #;Sword #;Bow # (3d6);Sting # weapon;Just #;"
    "Lazy 2#;Hate Broos #;passion Kin #;armour #;shield;mounted;foes #;wound #;wound # bandaged;Major wound;spell Heal;"
    "spell Protection;divine Shield #;lasting Protection #;check Sword;child Una aged #;parent Old Tom;"
    "spouse Ernalda;Damage #d6;"
    "Healing rate #;Hit points 2#;Magic points 0/#;Knocked down;Training points #;skill Play Pipes #",
    "pegasus": "Strength #;Agility #;Climbing 1;Forgery 1 natural;trait Keen Nose #;trait Calm;Karma #;drawn Karma #;"
    "drawn Climbing 1;skill Sailing 1 (Agility, Intellect) uncommon;Advances #",
    "onyx": "Strength d10;Stamina d12;Body d16;Survival;Lore untrained;skill Salvage (Intelligence);Health 0/#;"
    "specialization Tracking (Survival);weapon Pike # (Agility) trained;weapon Stone #;armour Plates d10;armour d6;"
    "defence Duck (Agility);technique Feint ready;technique Low Sweep;Advances #",
    "forge": "Strength #;Athletics #;skill Swords # (Agility);weapon Sabre # (Brawling);armour Coat #;armour #;"
    "Defence #;Health 0/#;Advances #",
    "essence": "Brawn d4;Resolve d20-#;strength Combat;strength of will;flaw Top # lists;flaw Shy;Essence #;"
    "motivation Win, and win # times",
}
WORDS = "SIZ Sword Juggling Hate Valorous Strength skill trait weapon counter armour (Lord) (Agility) "
WORDS += "3 12 (4) +2 2d6 d8 1,200 3/4 / · : - ="
COMMON = ";counter Arrows #;counter Debt = -#;description Tall, and # feet wide;note Owes # cows;note Home: the Vale"
COMMON += ';effect Dazed -# (# rounds);effect Bold +# (until the fight ends);effect "Plan #";effect Hidden'
COMMON += ";effect Spell ward;effect Magic;effect Shield +#;counter Darts #/9;gear Rope;gear # cows;gear Horse"
COMMON += (
    ";gear Mail #;gear Spell book;gear Note from Kay;gear 50 ft rope;gear Lamp (dented);gear Sword #;gear Survival"
)


@st.composite
def characters(draw):
    game = draw(st.sampled_from(sorted(ENTRIES)))
    bench = Bench(game)
    actor = bench.make(name="Kay")
    for entry in draw(st.lists(st.sampled_from((ENTRIES[game] + COMMON).split(";")), min_size=1, max_size=14)):
        try:
            actor = bench.set(actor, entry.replace("#", str(draw(st.integers(1, 5)))))
        except Refusal:
            continue
    return bench, actor


@given(characters(), st.sampled_from([plain, markdown]))
def test_any_sheet_that_is_printed_or_exported_reads_back_the_same(character, style):
    bench, actor = character
    exported = whole_sheet.as_entries(bench.system.sheets, actor.sheet, bench.setting)
    assume(exported)
    printed = [
        f"{each.title}\n{style(each.text)}" for each in whole_sheet.sections(bench.system.sheets, actor, bench.setting)
    ]
    for lines in (["Name: Kay", *exported], ["Kay", "Played by Ann.", *printed, f"Saga · {bench.system.title}"]):
        [read] = CharacterReader(bench.system, bench.setting).read("kay.txt", "\n".join(lines))
        assert (read.actor.name, read.unread) == ("Kay", [])
        assert bench.shows(read.actor) == bench.shows(actor)


@given(
    st.sampled_from(sorted(ENTRIES)),
    st.lists(
        st.sampled_from(WORDS.split()),
        max_size=7,
    ),
)
def test_any_name_that_is_accepted_holds_no_value(game, words):
    bench = Bench(game)
    try:
        sheet, _ = new(" ".join(words), bench)
    except Refusal:
        return
    names = [name for field in sheet.__dict__.values() if isinstance(field, dict) for name in field]
    assert not [name for name in names if re.search(r"\d|/", name)]
