"""What follows from declaring a kind, and the mistakes that a declaration cannot hold."""

import dataclasses

import pytest

from bot.engines.core.actor import Approval
from bot.engines.core.kinds import Kind
from bot.engines.editing import editor, whole_sheet
from bot.engines.editing.edits import Adjust, SetEntries
from bot.engines.games.forge.kinds import KINDS
from bot.engines.games.forge.sheet import ForgeSheet, Weapon
from bot.engines.games.forge.sheet_rules import ForgeSheets
from bot.engines.kinds.declaring import COMMON, declare
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Number, Record
from bot.engines.registry import SYSTEMS
from bot.engines.sheets import reading
from bot.engines.sheets.documents import Name, Sheet
from bot.engines.sheets.layout import Heading
from bot.text.markup import plain
from tests.engines.bench import Bench, refused
from tests.support.table import SHEETS


class TalentedSheet(ForgeSheet):
    talents: dict[Name, int] = {}


class TalentedSheets(ForgeSheets):
    sheet_type = TalentedSheet
    kinds = declare(
        TalentedSheet,
        *(kind for kind in KINDS if kind not in COMMON),
        Listed("talent", "talents", Number(1, 3), section=Heading("Talents")),
    )


def test_a_new_kind_takes_one_field_and_one_declaration():
    bench = Bench("forge")
    bench.system = dataclasses.replace(bench.system, sheets=TalentedSheets())
    ida = bench.make("talent Luck 2")
    assert ida.sheet.talents == {"Luck": 2}
    with refused("from 1 to 3"):
        bench.set(ida, "talent Luck 4")

    assert bench.adjust(ida, "Luck", -1).sheet.talents == {"Luck": 1}
    request = SetEntries(text="Luck +1").apply(ida, bench.scene())
    assert request.approval is Approval.IN_PLAY
    assert list(map(plain, request.lines)) == ["Luck 3 (was 2)"]

    [group] = (group for group in editor.groups(bench.system, ida, bench.setting) if group.title == "Talents")
    new, luck = group.pages()
    assert bench.do(ida, *luck.edits("1")).sheet.talents == {"Luck": 1}
    assert bench.do(ida, *new.edits("Wit, 2", "3")).sheet.talents == {"Luck": 2, "Wit, 2": 3}

    [section] = (
        each for each in whole_sheet.sections(bench.system.sheets, ida, bench.setting) if each.title == "Talents"
    )
    assert plain(section.text) == "Luck 2"
    assert bench.make("Talents\nLuck 2") == ida
    assert bench.rewritten(ida) == ida
    assert bench.remove(ida, "Luck") == bench.make()


class FlawedSheet(Sheet):
    flaws: dict[Name, int] = {}


FLAWS = Listed("flaw", "flaws", Number(1, 3))


@pytest.mark.parametrize(
    ("kinds", "mistake"),
    [
        ([dataclasses.replace(FLAWS, field="flwas")], "names 'flwas'"),
        ([dataclasses.replace(FLAWS, follows=("ntoes",))], "names 'ntoes'"),
        ([dataclasses.replace(FLAWS, also_stores=("gaer",))], "names 'gaer'"),
        ([], "No kind stores the field 'flaws'"),
        ([FLAWS, Kind("flaw", "")], "Two kinds"),
    ],
)
def test_a_mistake_in_a_declaration_fails_at_once(kinds, mistake):
    with pytest.raises(TypeError, match=mistake):
        declare(FlawedSheet, *kinds)


def test_a_record_has_a_shape_for_each_field_of_its_document():
    with pytest.raises(TypeError, match="ratnig"):
        Record(Weapon, ratnig=Number(0, 1), wielded_by=Number(0, 1))


@pytest.mark.parametrize(
    ("line", "is_understood"),
    [
        ("weapon Knife 1 (Brawling)", True),
        ("weapon Knife 99", False),
        ("weapon Knife 1 (an heirloom)", False),
        ("armour Vest 2 (dented)", False),
        ("gear Vest (dented)", True),
    ],
)
def test_a_kind_tells_whether_it_understands_all_of_a_line(line, is_understood):
    bench = Bench("forge")
    rules = bench.system.sheets
    [entry] = reading.parse(line, rules.vocabulary(bench.setting))
    assert rules.kinds[entry.kind].understands(rules.view(bench.make(), bench.setting), entry) is is_understood


@pytest.mark.parametrize("game", sorted(SYSTEMS))
def test_a_change_to_a_counter_words_no_other_entry(game, monkeypatch):
    bench = Bench(game)
    ida = bench.make(f"{SHEETS[game]['Ida']}; counter Ink 5")
    for kind in bench.system.sheets.kinds:
        if kind not in COMMON:
            monkeypatch.setitem(kind.__dict__, "item", None)
    assert list(map(plain, Adjust(entry="Ink", amount=-1).apply(ida, bench.scene()).lines)) == ["Ink 4 (was 5)"]
