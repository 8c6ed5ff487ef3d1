"""Births, names, heirs, saved trainings and the calendar."""

import pytest

from bot.engines.games.pendragon.dynasty import family_step, heirs
from bot.engines.games.pendragon.dynasty.family_step import FAMILY, UnusedNames
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet
from bot.engines.games.pendragon.winter import years
from bot.engines.games.pendragon.winter.training import RollTraining, Train
from bot.refusal import Refusal
from tests.engines.games.pendragon.vale import Vale


@pytest.mark.parametrize(
    ("entries", "dice", "born"),
    [
        ("spouse Eyvind", [11, 1], []),
        ("spouse Eyvind", [12, 5, 1], ["daughter"]),
        ("spouse Eyvind, Age 45", [19, 6, 20], ["son"]),
        ("spouse Eyvind", [20, 2, 3, 7], ["son", "daughter"]),
        ("spouse Eyvind, Age 46", [20], []),
        ("", [20], []),
    ],
)
def test_the_family_step_draws_a_birth_each_childs_sex_and_an_event(entries, dice, born):
    vale = Vale(entries)
    rolled = family_step.roll_family(
        vale.actors["Ann"], "" if entries else "No spouse", UnusedNames([]), PendragonSetting(), vale.scene(dice).tray
    )
    vale.dice.finish()
    assert [birth.sex for birth in rolled.births] == born
    assert rolled.event == FAMILY["events"][dice[-1] - 1]
    assert list(family_step.with_births(vale.Ann, rolled, 7).children.values()) == [7] * len(born)


def test_there_is_an_event_for_each_face_and_names_never_run_out():
    assert len(set(FAMILY["events"])) == len(FAMILY["events"]) == 20
    names = UnusedNames(["anwen", "Berrit II"])
    given = [names.take(sex) for sex in ("daughter", "son") for _ in range(200)]
    assert len(set(given)) == 400 and given[0] == "Berrit" and given[39:41] == ["Anwen II", "Cerys II"]


@pytest.mark.parametrize(
    ("name", "taken", "free"),
    [
        ("Aldric", [], "Aldric"),
        ("Aldric", ["aldric"], "Aldric II"),
        ("Aldric II", ["Aldric", "Aldric II", "Aldric III"], "Aldric IV"),
        ("x" * 64, ["x" * 64], "x" * 61 + " II"),
    ],
)
def test_a_namesake_gets_a_numeral(name, taken, free):
    assert heirs.with_numeral(name, taken) == free


def test_an_heir_is_a_usual_start_with_the_passions_and_a_tenth_of_the_status():
    vale = Vale("Hate Trolls 14, Status 12345")
    start = PendragonSheet(age=21, skills={"Axe": 15}, passions={"Honour": 15})
    heir = heirs.heir(start, "Orla", 16, vale.actors["Ann"], vale.actors["Ben"])
    assert (heir.age, heir.skills, heir.passions) == (16, {"Axe": 15}, {"Hate Trolls": 14})
    assert (heir.status, heir.status_points, heir.parent.name, heir.other_parent.name) == (1235, 0, "Ann", "Ben")
    assert heirs.heir(start, "Orla", 16, vale.actors["Ben"], None).passions == {"Honour": 15}
    heirs.require_of_age("Orla", 1330, 1345)
    for born, cause in ((1331, "aged 14, and an heir is 15"), (1346, "born in 1346")):
        with pytest.raises(Refusal, match=cause):
            heirs.require_of_age("Orla", born, 1345)


def test_renumbering_moves_past_births_and_leaves_future_ones():
    sheet, first = PendragonSheet(children={"Orla": -17, "Una": 1, "Finn": 1325}), PendragonSetting()
    assert heirs.after_option(sheet, first, first.but(year=1345)).children == {"Orla": 1327, "Una": 1345, "Finn": 1325}
    assert heirs.after_option(sheet, first, first.but(parry="standard")) is sheet
    with pytest.raises(Refusal, match="Orla would be born before the year -9999"):
        heirs.after_option(sheet, first, first.but(year=-9999))


def with_saved_trainings(number, **options):
    vale = Vale(**options)
    vale.actors["Ann"] = vale.actors["Ann"].with_sheet(vale.Ann.but(saved_trainings=number))
    return vale


def test_a_saved_training_is_any_one_choice():
    vale = with_saved_trainings(3)
    vale.do(Train(ability="Sword"))
    vale.do(Train(ability="spell Heal"))
    vale.do(RollTraining(), [2])
    vale.do(Train(ability="Riding", amount=3))
    assert (vale.Ann.skills["Sword"], vale.Ann.spells, vale.Ann.skills["Riding"]) == (16, ("Heal",), 11)
    assert not vale.Ann.trained
    with pytest.raises(Refusal, match="in winter"):
        vale.do(Train(ability="Sword"))


def test_winters_own_training_goes_first_and_spring_neither_awaits_nor_drops_the_saved():
    vale = with_saved_trainings(2, winter=True)
    vale.do(Train(ability="Sword"))
    assert (vale.Ann.saved_trainings, years.left_to_do(vale.Ann)) == (2, [])
    vale.do(Train(ability="Sword"))
    vale.spring()
    assert (vale.Ann.saved_trainings, vale.Ann.skills["Sword"]) == (1, 17)


def test_points_rolled_for_a_saved_training_outlast_a_skipped_year_and_leave_winters_choice():
    vale = with_saved_trainings(1)
    vale.do(RollTraining(), [1])
    vale.actors["Ann"] = vale.actors["Ann"].with_sheet(years.quiet_year(vale.actors["Ann"], vale.scene()))
    vale.setting = vale.setting.but(winter=True)
    vale.do(Train(ability="Riding", amount=2))
    assert (vale.Ann.saved_trainings, years.left_to_do(vale.Ann)) == (1, ["training to choose"])


@pytest.mark.parametrize(
    ("passion", "is_inherited"),
    [
        *((name, False) for name in ("Amor Elaine", "Amor (Family)", "Devotion (Orlanth)", "Love Elaine", "Love")),
        *((name, True) for name in ("Love Family", "Love (Homeland)", "love of family", "Loyalty Lord", "Lovelorn")),
    ],
)
def test_an_heir_has_no_passion_that_was_personal(passion, is_inherited):
    assert heirs.is_inherited(passion) is is_inherited


@pytest.mark.parametrize(
    ("events", "face", "comes"), [({5: 2}, 5, 6), ({5: 1}, 5, 5), ({19: 11, 20: 10}, 19, 1), ({5: 11}, 4, 4)]
)
def test_an_event_of_the_last_ten_years_gives_way_to_the_next(events, face, comes):
    vale = Vale("")
    actor = vale.actors["Ann"].with_sheet(vale.Ann.but(family_steps={"events": events}))
    rolled = family_step.roll_family(
        actor, "No spouse", UnusedNames([]), PendragonSetting(elapsed=12), vale.scene([face]).tray
    )
    assert rolled.event == FAMILY["events"][comes - 1]
