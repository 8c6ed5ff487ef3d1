"""Checks and Status: earning them, and what they raise."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from bot.engines.core.actor import Approval, Change, Deed
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.games.pendragon.setting import HIGHEST, PAIRS, STATISTICS, TRAITS, PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import STATUS_A_POINT
from bot.engines.games.pendragon.sheets.lookups import pick_ability
from bot.engines.games.pendragon.sheets.sheet import STATUS_UNIT, PendragonActor, PendragonSheet
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.engines.sheets.layout import Purchase
from bot.engines.sheets.names import find, fold
from bot.refusal import AlreadySo, Refusal
from bot.text.markup import bold, code, italic
from bot.text.wording import count, listing

CERTAIN = 20
"""An experience roll of this face raises any value."""


def with_pre_winter_values(before: PendragonSheet, after: PendragonSheet, setting: PendragonSetting) -> PendragonSheet:
    """Checks are rolled against the values as winter began, so a change in winter stores the old value."""
    if not setting.winter or before.experienced:
        return after
    touched = (after.skills | after.passions).items() - (before.skills | before.passions).items()
    names = [*(name for name, _ in touched), *(TRAITS if after.traits != before.traits else ())]
    old = {name: before.value(name, setting) for name in names if before.has_ability(name, setting)}
    changed = {
        name: value
        for name, value in sorted(old.items())
        if value != after.value(name, setting) and name not in after.before_winter
    }
    return after.but(before_winter=after.before_winter | changed) if changed else after


def raised(sheet: PendragonSheet, name: str, points: int, setting: PendragonSetting) -> tuple[PendragonSheet, str]:
    value = sheet.value(name, setting)
    if value + points > HIGHEST:
        raise Refusal(f"{name} is at {value}, and values stop at {HIGHEST}.")
    after = with_pre_winter_values(sheet, sheet.with_value(name, value + points), setting)
    return after, f"{name} {bold(value + points)} (was {value})"


class GrantChecks(SheetEdit):
    verb: ClassVar[str] = "pendragon.check"
    abilities: str
    """Joined by `+`."""

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        typed = split_abilities(self.abilities, actor.sheet.abilities(scene.setting))
        return with_checks(actor, [pick_ability(actor, part, scene.setting) for part in typed])


def split_abilities(typed: str, known: Iterable[str]) -> list[str]:
    """The names that are joined by `+` or commas, unless the whole is one known name."""
    parts = [part.strip() for part in re.split("[+,;]", typed) if part.strip()]
    if len(parts) != 1 and (not parts or find(typed, known)):
        return [typed.strip()]
    return parts


def with_checks(actor: PendragonActor, abilities: Iterable[str]) -> Change:
    names = list(dict.fromkeys(abilities))
    if statistics := [name for name in names if name in STATISTICS]:
        raise Refusal(f"Checks go to skills, traits and passions, not to {listing(statistics)}.")
    held = [name for name in names if name in actor.sheet.checks]
    again = f"{actor.name} has a check on {listing(held)} already, and an ability holds one at most."
    if not (new := [name for name in names if name not in held]):
        raise AlreadySo(again)
    lines = [f"A check on {listing(map(bold, new))}", *([again] if held else [])]
    return Change(actor.sheet.but(checks=(*actor.sheet.checks, *new)), lines, Approval.ALWAYS, {"check": len(new)})


def require_winter(scene: Scene[PendragonSetting], action: str) -> None:
    if not scene.setting.winter:
        raise Refusal(f"{action} in winter, which a GM opens with {code('/pendragon winter')}.")


def has_checks_to_roll(sheet: PendragonSheet) -> bool:
    return bool(sheet.checks) and not sheet.experienced


class CheckRoll(NamedTuple):
    ability: str
    face: int
    against: int
    raised_to: int | None


def roll_checks(actor: PendragonActor, scene: Scene[PendragonSetting]) -> tuple[PendragonSheet, list[CheckRoll]]:
    """A d20 for each check. A roll over the value as winter began, or a 20, adds 1."""
    began = {name: actor.sheet.value(name, scene.setting) for name in actor.sheet.checks} | actor.sheet.before_winter
    sheet = actor.sheet.but(checks=(), experienced=True, before_winter={})
    rolls = []
    for name in sorted(actor.sheet.checks, key=fold):
        face = scene.tray.one(20, actor)
        value = sheet.value(name, scene.setting)
        if rises := (face > began[name] or face == CERTAIN) and value < HIGHEST:
            sheet = sheet.with_value(name, value + 1)
        rolls.append(CheckRoll(name, face, began[name], value + 1 if rises else None))
    return sheet, rolls


def check_line(roll: CheckRoll) -> str:
    result = f"{bold(roll.raised_to)}, up one" if roll.raised_to else "stays"
    return f"{roll.ability} {result}: rolls {bold(roll.face)} against {roll.against}"


class RollExperience(SheetEdit):
    verb: ClassVar[str] = "pendragon.experience"
    section: ClassVar[str] = "Experience"

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        require_winter(scene, "Checks are rolled")
        if actor.sheet.experienced:
            raise Refusal(f"{actor.name} has rolled this winter's checks. Any new ones are rolled next winter.")
        if not actor.sheet.checks:
            raise Refusal(f"{actor.name} has no checks to roll. The GM gives them with {code('/pendragon check')}.")
        sheet, rolls = roll_checks(actor, scene)
        return Change(sheet, list(map(check_line, rolls)))


def status_lines(before: PendragonSheet, after: PendragonSheet) -> list[str]:
    amount = after.status - before.status
    lines = [f"{'Gains' if amount > 0 else 'Loses'} {abs(amount):,}: Status {bold(f'{after.status:,}')}"]
    if after.status_points > before.status_points:
        lines.append(f"{bold(count(after.status_points, 'Status point'))} to spend, with {code('/advance')}")
    return lines


def status_deed(amount: int, note: str = "") -> Deed:
    return Deed("gains" if amount > 0 else "loses", f"{abs(amount):,} Status" + (f" ({note})" if note else ""))


def improvement(ability: str, value: int) -> Deed:
    return Deed("improves", f"{ability} to {value}", ability)


def improvements(rolls: Iterable[CheckRoll]) -> list[Deed]:
    return [improvement(roll.ability, roll.raised_to) for roll in rolls if roll.raised_to]


class GainStatus(SheetEdit):
    verb: ClassVar[str] = "pendragon.status"
    amount: int
    note: str = ""

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        if not self.amount or not 0 <= actor.sheet.status + self.amount <= MAX_AMOUNT:
            limits = f"Status runs from 0 to {MAX_AMOUNT:,}, and {actor.name} has {actor.sheet.status:,}"
            raise Refusal(f"{limits}. Give an amount other than 0 that keeps it there.")
        sheet = actor.sheet.but(status=actor.sheet.status + self.amount)
        note = [italic(" ".join(self.note.split()))] if self.note else []
        approval = Approval.ALWAYS if self.amount > 0 else Approval.NEVER
        lines = note + status_lines(actor.sheet, sheet)
        told = [status_deed(self.amount, "".join(note))]
        return Change(sheet, lines, approval, {STATUS_UNIT: self.amount}, chronicle=told)


def raisable(sheet: PendragonSheet, setting: PendragonSetting) -> list[str]:
    return [name for name in sheet.abilities(setting) if name in sheet.statistics or name not in STATISTICS]


def ability_menus(sheet: PendragonSheet, names: Iterable[str], setting: PendragonSetting) -> dict[str, list[str]]:
    """Abilities under titles, so that each menu is short and the sheet's own come first."""
    titles = ("From the sheet", "A trait", "An opposite trait", "A new skill", "A new weapon")
    menus: dict[str, list[str]] = {title: [] for title in titles}
    own, traits, opposites, skills, weapons = menus.values()
    for name in sorted(names, key=fold):
        if name in TRAITS:
            (traits if name in PAIRS else opposites).append(name)
        elif name in setting.skills and name not in sheet.skills:
            (weapons if setting.skills[name].arm else skills).append(name)
        else:
            own.append(name)
    return {title: listed for title, listed in menus.items() if listed}


def purchases(sheet: PendragonSheet, setting: PendragonSetting) -> list[Purchase]:
    if not sheet.status_points:
        return []
    return [
        Purchase(name, f"{name} {value} → {value + 1}", "1 point", title)
        for title, names in ability_menus(sheet, raisable(sheet, setting), setting).items()
        for name in names
        if (value := sheet.value(name, setting)) < HIGHEST
    ]


def spend_status_point(actor: PendragonActor, typed: str, setting: PendragonSetting) -> Change:
    if not actor.sheet.status_points:
        holding = f"{actor.name} has no Status point, and {actor.sheet.status:,} Status"
        raise Refusal(f"{holding}. Each {STATUS_A_POINT:,} gained gives 1.")
    sheet, line = raised(actor.sheet, pick_ability(actor, typed, setting), 1, setting)
    sheet = sheet.but(status_used=sheet.status_used + 1)
    return Change(sheet, [line, f"Spent a Status point: {bold(sheet.status_points)} left"], lasting=[line])
