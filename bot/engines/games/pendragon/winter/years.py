"""Spring, ageing, and years that are skipped.

Changes that cannot leave their range use `model_copy`, since validating a large sheet at each step slows a skip.
"""

from typing import NamedTuple

from bot.engines.core.actor import Change
from bot.engines.core.scene import Scene, Tray
from bot.engines.games.pendragon.combat.healing import rested
from bot.engines.games.pendragon.experience import (
    CheckRoll,
    check_line,
    has_checks_to_roll,
    improvements,
    roll_checks,
    status_lines,
)
from bot.engines.games.pendragon.setting import RULES, TRAITS, PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import MAX_AGE
from bot.engines.games.pendragon.sheets.parts import FamilySteps
from bot.engines.games.pendragon.sheets.sheet import STATUS_UNIT, WINTER_STEPS, PendragonActor, PendragonSheet
from bot.engines.games.pendragon.sheets.wounds import lasting_harm, weakened
from bot.engines.games.pendragon.winter.training import has_training_left
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.text.markup import bold
from bot.text.wording import count, listing

_SPRING = RULES["spring"]


def left_to_do(sheet: PendragonSheet) -> list[str]:
    """The character's tasks that spring waits for."""
    tasks = [f"{count(len(sheet.checks), 'check')} to roll"] if has_checks_to_roll(sheet) else []
    if not sheet.trained:
        tasks.append("training to choose")
    elif sheet.winter_points:
        tasks.append(f"{count(sheet.winter_points, 'training point')} to spend")
    return [] if sheet.helpless else tasks


def without_winter_progress(sheet: PendragonSheet) -> PendragonSheet:
    """Points that were rolled for saved trainings are kept."""
    flags = dict.fromkeys(WINTER_STEPS, False)
    points = sheet.training_points - sheet.winter_points
    return sheet.model_copy(update=flags | {"training_points": points, "saved_points": points, "before_winter": {}})


class Ageing(NamedTuple):
    dice: list[int]
    losses: list[tuple[int, str | None, int | None]]
    """For each point at risk: its d6, the statistic which that names, and its new value if the sheet has it."""


class NewYear(NamedTuple):
    sheet: PendragonSheet
    checks: list[CheckRoll]
    ageing: Ageing | None
    famous: dict[str, int]
    """The traits and passions that are high enough to give Status."""


def roll_ageing(actor: PendragonActor, tray: Tray) -> tuple[PendragonSheet, Ageing]:
    """2d6 give the points at risk. Each is then rolled like a major wound's lasting harm."""
    sheet = actor.sheet
    dice = tray.roll(2, 6, actor)
    losses = []
    for face in tray.roll(_SPRING["points_lost"].get(str(sum(dice)), 0), 6, actor):
        statistic = lasting_harm(face)
        sheet = weakened(sheet, statistic)
        losses.append((face, statistic, sheet.statistics.get(statistic or "")))
    return sheet, Ageing(dice, losses)


def turn_year(actor: PendragonActor, scene: Scene[PendragonSetting]) -> NewYear:
    """Checks that are left are rolled, and training that is left is lost. An NPC only grows a year older."""
    sheet = actor.sheet
    ageing = None
    checks: list[CheckRoll] = []
    if has_checks_to_roll(sheet) and not actor.npc:
        sheet, checks = roll_checks(actor, scene)
    sheet = grown_older(sheet, 1)
    if actor.npc:
        return NewYear(sheet, checks, ageing, {})
    if sheet.wounds and not sheet.needs_chirurgery:
        sheet = sheet.but(wounds=())
    if sheet.age is not None and sheet.age >= _SPRING["ageing_from"]:
        sheet, ageing = roll_ageing(actor.with_sheet(sheet), scene.tray)
    values = {name: sheet.trait(name) for name in TRAITS} | sheet.passions
    famous = {name: value for name, value in values.items() if value >= _SPRING["famous_from"]}
    status = min(sheet.status + sum(famous.values()), MAX_AMOUNT)
    divine = {name: uses.but(spent=0) for name, uses in sheet.divine.items()}
    return NewYear(rested(sheet).model_copy(update={"status": status, "divine": divine}), checks, ageing, famous)


def spring(actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
    """Turn the year for one character, and say what happened."""
    before = actor.sheet
    after, checks, ageing, famous = turn_year(actor, scene)
    age = [] if after.age is None else [f"Age {bold(after.age)}"]
    if actor.npc:
        return Change(after, age)
    lost = ["The training that was left is lost."] if has_training_left(before) else []
    lines = [*map(check_line, checks), *lost, *age]
    if before.needs_chirurgery:
        lines.append("Still needs Chirurgery, so nothing has healed.")
    elif before.wounds:
        lines.append("The wounds have healed.")
    if ageing:
        lines.append(f"Ageing: rolls {ageing.dice[0]} + {ageing.dice[1]}, {count(len(ageing.losses), 'point')} at risk")
        for face, name, value in ageing.losses:
            lines.append(f"Rolls {face}: {'spared' if value is None else f'a point lost, {name} {bold(value)}'}")
    if gain := after.status - before.status:
        lines.append(f"Famous for {listing(f'{name} {value}' for name, value in famous.items())}")
        lines += status_lines(before, after)
    return Change(after, lines, earned={STATUS_UNIT: gain}, chronicle=improvements(checks))


def _age_after(sheet: PendragonSheet, years: int) -> int | None:
    return None if sheet.age is None else min(sheet.age + years, MAX_AGE)


def grown_older(sheet: PendragonSheet, years: int) -> PendragonSheet:
    return without_winter_progress(sheet).model_copy(update={"age": _age_after(sheet, years)})


def after_retired_years(sheet: PendragonSheet, years: int) -> PendragonSheet:
    return without_winter_progress(sheet).but(years_retired=sheet.years_retired + years)


def after_return(sheet: PendragonSheet) -> PendragonSheet:
    """The Age catches up. Winter's steps were cleared as the years passed, so within one winter they stay taken."""
    if not sheet.years_retired:
        return sheet
    return sheet.but(age=_age_after(sheet, sheet.years_retired), years_retired=0)


def as_imported(sheet: PendragonSheet, setting: PendragonSetting) -> PendragonSheet:
    """The steps that an export has taken count only if it is winter here, since it may well be the same winter."""
    if not setting.winter:
        sheet = without_winter_progress(sheet)
    return sheet.but(before_winter={}, years_retired=0, family_steps=FamilySteps())


def quiet_year(actor: PendragonActor, scene: Scene[PendragonSetting]) -> PendragonSheet:
    """A spring with no winter before it, which saves the year's training for later."""
    sheet = turn_year(actor, scene).sheet
    return sheet.model_copy(update={"saved_trainings": min(sheet.saved_trainings + 1, MAX_AMOUNT)})


def quiet_years_lines(before: PendragonSheet, after: PendragonSheet) -> list[str]:
    lines = [] if after.age is None else [f"Age {bold(after.age)}"]
    if after.needs_chirurgery:
        lines.append("Still needs Chirurgery.")
    elif before.wounds:
        lines.append("The wounds have healed.")
    was = before.statistics
    if lost := [f"{name} {bold(now)} (was {was[name]})" for name, now in after.statistics.items() if now != was[name]]:
        lines.append(f"Ageing: {listing(lost)}")
    if born := [f"{name} ({year})" for name, year in after.children.items() if name not in before.children]:
        lines.append(f"Born: {listing(born, most=60)}")
    if after.status != before.status:
        lines += status_lines(before, after)
    return [*lines, f"{bold(count(after.saved_trainings, 'training'))} to spend"]
