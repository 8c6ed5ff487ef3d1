import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engines.core.actor import Actor
from bot.engines.core.menus import MOST_CHOICES, MOST_QUESTIONS, MenuRules, Pick
from bot.engines.core.scene import Tray
from bot.engines.editing import applying, editor
from bot.engines.registry import SYSTEMS
from bot.refusal import AlreadySo, Refusal
from tests.support.table import SHEETS

BY_THE_RULES = (
    "a skill stops at its aptitude",
    "needs Survival trained",
    "is no directed trait",
    "can hold 0 to",
    "has to define that",
    "which the sheet lacks",
    "has to be one roll",
    "needs a number or a roll called",
)


def played(system, name):
    setting, blank = system.setting_type(), Actor("id", name, system.sheets.sheet_type(), name == "Spy")
    text = SHEETS[system.key].get(name)
    sheet = applying.set_entries(system.sheets, blank, text, setting)[0] if text else blank.sheet
    return blank.with_sheet(sheet), system.scene(setting, Tray(lambda count, sides: [1] * count))


def after(page, answers, actor, scene):
    for edit in page.edits(*answers):
        actor = actor.with_sheet(edit.apply(actor, scene).sheet)
    return actor.sheet


@pytest.mark.parametrize("name", ["Ida", "Spy", "Blank"])
@pytest.mark.parametrize("key", SHEETS)
def test_every_page_fits_a_form_and_its_last_choices_are_understood(key, name):
    system = SYSTEMS[key]
    actor, scene = played(system, name)
    for group in editor.groups(system, actor, scene.setting):
        for page in group.pages() if group.title != "Type entries" else ():
            picks = [each for each in page.questions if isinstance(each, Pick)]
            assert len(page.questions) <= MOST_QUESTIONS
            for pick in picks:
                values = [choice.value for choice in pick.choices]
                assert 0 < len(set(values)) == len(values) <= MOST_CHOICES, (page.label, pick.label)
                assert set(pick.start.splitlines()) <= set(values), (page.label, pick.label)
            answers = [each.choices[-1].value if each in picks else "Odd, 7 name" for each in page.questions]
            try:
                after(page, answers, actor, scene)
            except AlreadySo:
                continue
            except Refusal as refusal:
                assert any(rule in str(refusal) for rule in (*BY_THE_RULES, "cannot share")), (page.label, refusal)


@given(st.integers(-2000, 2000), st.integers(0, 3000), st.integers(0, 3000))
def test_any_menu_of_numbers_holds_its_start_and_neighbours_within_its_range(start, below, above):
    values = [int(each.value) for each in Pick.number("N", start, start - below, start + above).choices]
    assert len(values) <= MOST_CHOICES
    assert {start - min(below, 1), start, start + min(above, 1)} <= set(values)
    assert start - below <= min(values) <= max(values) <= start + above


def test_a_game_with_no_menus_of_its_own_still_has_its_numbers_edited():
    system = dataclasses.replace(SYSTEMS["forge"], menus=MenuRules())
    actor, scene = played(system, "Ida")
    [skills] = (group for group in editor.groups(system, actor, scene.setting) if group.title == "Skills")
    pages = {page.label: page for page in skills.pages()}
    assert after(pages["Athletics"], ["4"], actor, scene).rating("Athletics") == 4


@pytest.mark.parametrize("name", ["Ida", "Blank"])
@pytest.mark.parametrize("key", SHEETS)
def test_no_menu_offers_a_number_that_is_far_from_any_that_is_played(key, name):
    system = SYSTEMS[key]
    actor, scene = played(system, name)
    groups = editor.groups(system, actor, scene.setting)
    questions = [question for group in groups for page in group.pages() for question in page.questions]
    for pick in (
        each for each in questions if isinstance(each, Pick) and each.label not in ("Status", "Year of birth")
    ):
        numbers = [int(each.value) for each in pick.choices if each.value.removeprefix("-").isdigit()]
        most = {"Armour": 16, "Age": 39}.get(pick.label, 100)
        assert all(abs(number) <= most for number in numbers), pick.label


def test_a_long_range_adds_round_numbers_to_the_nearby_ones():
    values = [int(each.value) for each in Pick.number("How many", 12, 0, 10**6).choices]
    assert values == [0, *range(3, 22), 25, 30, 40, 50]
