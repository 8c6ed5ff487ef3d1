"""First Aid, rest, and weeks under a chirurgeon."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from bot.dice.report import Report
from bot.engines.core.actor import Approval, Change
from bot.engines.core.outcomes import Consequence, Outcome, RollCommand, SheetEdit, Timing
from bot.engines.core.scene import Scene, Tray
from bot.engines.games.pendragon.rolls import AbilityRoll, Result, Roll, Side, extended
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.lookups import require_values, skill_spelling
from bot.engines.games.pendragon.sheets.parts import Wound
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.sheets.wounds import (
    Hurt,
    end_of_fall,
    healed,
    state_lines,
    without_chirurgery,
    wounded,
)
from bot.engines.sheets import effects
from bot.refusal import Refusal
from bot.text.markup import bold, code

Treatment = Literal["bandaged", "enchanted"]
_TREATMENTS = {"bandaged": "First Aid", "enchanted": "healing magic"}
CRITICAL_AID = 3


def treatable(patient: PendragonActor, number: int | None, treatment: Treatment) -> Wound:
    """The wound that is named, or else the largest that has not had this treatment."""
    listed = [wound for wound in patient.sheet.wounds if number in (None, wound.number)]
    if not listed:
        which = "no wounds" if number is None else f"no wound {number}: {code('/sheet')} numbers them"
        raise Refusal(f"{patient.name} has {which}.")
    if untreated := [wound for wound in listed if not getattr(wound, treatment)]:
        return max(untreated, key=lambda wound: wound.size)
    which = f"Each of {patient.name}'s wounds" if number is None else f"Wound {number}"
    raise Refusal(f"{which} has had {_TREATMENTS[treatment]} already, and a wound gets it once.")


def treated(sheet: PendragonSheet, wound: Wound, treatment: Treatment, points: int) -> PendragonSheet:
    """The wound shrinks by the points, or closes. It cannot have this treatment again."""
    index = sheet.wounds.index(wound)
    left = [wound.but(size=wound.size - points, **{treatment: True})] if wound.size > points else []
    return sheet.but(wounds=[*sheet.wounds[:index], *left, *sheet.wounds[index + 1 :]])


class Treat(SheetEdit):
    verb: ClassVar[str] = "pendragon.treat"
    number: int
    treatment: Treatment
    points: int = 0

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        wound = treatable(actor, self.number, self.treatment)
        sheet = treated(actor.sheet, wound, self.treatment, self.points)
        if self.points >= wound.size:
            line = f"Wound {wound.number} heals {bold(wound.size)}, and closes"
        elif self.points:
            line = f"Wound {wound.number} heals {bold(self.points)}, leaving {wound.size - self.points}"
        else:
            line = f"Wound {wound.number} is no better, and has had its {_TREATMENTS[self.treatment]}"
        # How much an NPC's wound heals, or that it closes, would tell its size.
        public = [f"A wound is {'treated' if self.points else 'no better'}"] if actor.npc else []
        return Change(sheet, [*public, actor.veil(line), *state_lines(actor, sheet)])


def first_aid_points(roll: Roll, d3: int) -> int:
    """A success heals 1d3, and a critical 1d3 + 3."""
    if not roll.succeeded:
        return 0
    return d3 + CRITICAL_AID if roll.critical else d3


@dataclass(frozen=True, slots=True)
class FirstAidRoll:
    side: Side
    patient: PendragonActor
    number: int

    @property
    def what(self) -> str:
        return f"gives First Aid to {self.patient.name}"

    def roll(self, tray: Tray) -> Outcome:
        roll = self.side.roll(tray)
        die = 0 if roll.result is Result.FAILURE else tray.one(3, self.side.actor)
        points = first_aid_points(roll, die)
        consequences = [Consequence(self.patient, Treat(number=self.number, treatment="bandaged", points=points))]
        if roll.result is Result.FUMBLE:
            consequences.append(Consequence(self.patient, Hurt(wound=die, worsens=self.number), Timing.HARM))
        working = f"{die} + {CRITICAL_AID} for the critical = {bold(points)}" if roll.critical else bold(die)
        return extended(AbilityRoll(self.side).outcome(roll), [f"1d3: {working}"] if die else [], consequences)

    def odds(self) -> Report:
        return self.side.odds()


class FirstAid(RollCommand):
    verb: ClassVar[str] = "pendragon.first-aid"
    wound: int | None = None
    modifier: int = 0

    def plan(self, actor: PendragonActor, other: PendragonActor, scene: Scene[PendragonSetting]) -> FirstAidRoll:
        side = Side.of(actor, skill_spelling(actor, "First Aid"), scene.setting, self.modifier)
        return FirstAidRoll(side, other, treatable(other, self.wound, "bandaged").number)


def rested(sheet: PendragonSheet) -> PendragonSheet:
    """Magic points return, lasting spells and inspiration end, and so does what is left of a fight."""
    sheet = effects.without(sheet, lambda effect: effect.points or effect.brief).with_knocked_down(False)
    return sheet.but(magic_spent=0, foes=1) if sheet.magic_spent or sheet.foes > 1 else sheet


def _rest_lines(sheet: PendragonSheet) -> list[str]:
    lines = effects.ended(sheet.with_knocked_down(False), rested(sheet))
    if sheet.magic_spent:
        lines.append(f"Magic points {bold(f'{sheet.magic_points}/{sheet.magic_points}')}")
    if sheet.knocked_down:
        lines.append(end_of_fall(sheet))
    if sheet.foes > 1:
        lines.append(f"No longer faces {sheet.foes} foes")
    return lines


class Rest(SheetEdit):
    verb: ClassVar[str] = "pendragon.rest"

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        sheet = rested(actor.sheet)
        lines = _rest_lines(actor.sheet)
        return Change(sheet, lines, Approval.IN_SESSION) if lines else Change(sheet, ["Is rested already."])


def can_heal(sheet: PendragonSheet) -> bool:
    """Whether the sheet has the statistics that its wounds need in order to heal."""
    return not sheet.wounds or None not in (sheet.healing_rate, sheet.hit_points)


def require_statistics(patient: PendragonActor) -> None:
    if not can_heal(patient.sheet):
        require_values(patient, "Healing rate", "Hit points")


class Week(NamedTuple):
    sheet: PendragonSheet
    chirurgery: Roll | None = None
    new_wound: int = 0


def heal_for_a_week(sheet: PendragonSheet, chirurgeon: Side | None, tray: Tray) -> Week:
    """A week heals the Healing rate. A patient who needs Chirurgery heals only if that roll succeeds."""
    rate = sheet.healing_rate or 0
    if not sheet.needs_chirurgery:
        return Week(healed(sheet, rate) if sheet.wounds else sheet)
    if chirurgeon is None:
        return Week(sheet)
    roll = chirurgeon.roll(tray)
    if roll.result is Result.FUMBLE:
        size = tray.one(6, chirurgeon.actor)
        return Week(wounded(sheet, size), roll, size)
    if roll.succeeded:
        sheet = healed(sheet, rate * (2 if roll.critical else 1))
        if 2 * sheet.hit_points_left >= (sheet.hit_points or 0):
            sheet = without_chirurgery(sheet)
    return Week(sheet, roll)


def heal_for_weeks(
    patient: PendragonActor, chirurgeon: PendragonActor | None, weeks: int, scene: Scene[PendragonSetting]
) -> tuple[Change, list[Consequence]]:
    """The change to the patient, and the checks that the chirurgeon's criticals offer."""
    side = Side.of(chirurgeon, skill_spelling(chirurgeon, "Chirurgery"), scene.setting) if chirurgeon else None
    sheet = rested(patient.sheet)
    lines = _rest_lines(patient.sheet)
    before = patient.with_sheet(sheet)
    hurt = 0
    offers = list[Consequence]()
    for number in range(1, weeks + 1):
        sheet, roll, new_wound = heal_for_a_week(sheet, side, scene.tray)
        if side and roll:
            lines.append(f"Week {number}, {side.line(roll)}, {roll.result.lower()}")
            offers += side.offers(roll)
        if new_wound:
            lines.append(f"A new wound of {bold(new_wound)}")
            hurt += new_wound
    if sheet.needs_chirurgery and not chirurgeon:
        lines.append(f"Needs Chirurgery, so nothing heals. That takes someone else as the {code('chirurgeon:')}.")
    return Change(sheet, [*lines, *state_lines(before, sheet)], hurt=hurt), offers
