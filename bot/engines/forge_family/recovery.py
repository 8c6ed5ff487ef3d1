"""Patching up and rest, in Onyx Sky and Forge Engine."""

from dataclasses import dataclass
from typing import Any, ClassVar

from bot.dice.report import Report
from bot.engines.core.actor import Actor, Approval, Change
from bot.engines.core.character_actions import CharacterAction, only
from bot.engines.core.outcomes import Consequence, Outcome, RollCommand, RollOptions, SheetEdit
from bot.engines.core.scene import Scene, Tray
from bot.engines.forge_family.family_sheets import HEALTH, RULES, FamilyRolls, FamilySetting, FamilySheet, abilities
from bot.engines.forge_family.successes import DifficultyRoll
from bot.engines.rolling import pools
from bot.engines.sheets import effects
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.text.markup import bold

_PATCH_UP: dict[str, Any] = RULES["patch_up"]
_GETS_UP = "Gets up again"
SUMMARY = (
    f"“Patch up” is a {_PATCH_UP['skill']} test against {_PATCH_UP['difficulty']}, once between rests, "
    "and each success heals 1. “Rest” restores all Health."
)


def _require_treatable(patient: Actor[FamilySheet]) -> None:
    if not patient.sheet.harm:
        raise Refusal(f"{patient.name} is not hurt.")
    if patient.sheet.patched_up:
        raise Refusal(f"{patient.name} has been patched up already, and can be again only after a rest.")


def _health(sheet: FamilySheet) -> str:
    return f"{HEALTH} {bold(f'{sheet.health_left}/{sheet.full_health}')}"


class BePatchedUp(SheetEdit):
    verb: ClassVar[str] = "be-patched-up"
    points: int = 0

    def apply(self, actor: Actor[FamilySheet], scene: Scene[Any]) -> Change:
        _require_treatable(actor)
        before = actor.sheet
        sheet = before.with_health(before.health_left + self.points).but(patched_up=True)
        if not self.points:
            return Change(sheet, ["Is no better, and cannot be patched up again before a rest"])
        # How much an NPC heals would tell how much it had lost.
        figures = actor.veil(f", and heals {bold(sheet.health_left - before.health_left)}: {_health(sheet)}")
        return Change(sheet, [f"Is patched up{figures}", *([_GETS_UP] if before.fallen else [])])


@dataclass(frozen=True, slots=True)
class PatchUpRoll:
    test: DifficultyRoll
    patient: Actor[FamilySheet]

    @property
    def what(self) -> str:
        return f"patches up {self.patient.name}"

    def roll(self, tray: Tray) -> Outcome:
        """Each success heals 1. A failure uses up the try too."""
        rolled = self.test.pool.roll(tray)
        outcome = self.test.outcome(rolled)
        points = pools.successes(rolled, _PATCH_UP["difficulty"])
        outcome.consequences = [Consequence(self.patient, BePatchedUp(points=points))]
        return outcome

    def odds(self) -> Report:
        return self.test.odds()


class FamilyPatchUp(RollCommand):
    """Each game gives it a verb, and its own way of rolling a test."""

    rolls: ClassVar[FamilyRolls[Any]]

    def plan(self, actor: Actor[FamilySheet], other: Actor[FamilySheet], scene: Scene[FamilySetting]) -> PatchUpRoll:
        _require_treatable(other)
        # A campaign may have removed the skill.
        what = find(_PATCH_UP["skill"], abilities(actor.sheet, scene.setting)) or _PATCH_UP["attribute"]
        test = self.rolls.plan(RollOptions(what=what, difficulty=_PATCH_UP["difficulty"]), actor, None, scene)
        assert isinstance(test, DifficultyRoll)
        return PatchUpRoll(test, other)


def rested(sheet: FamilySheet) -> FamilySheet:
    """All Health returns, brief effects end, and the character can be patched up again."""
    sheet = effects.without(sheet, lambda effect: effect.brief)
    return sheet.but(harm=0, patched_up=False) if sheet.harm or sheet.patched_up else sheet


class FamilyRest(SheetEdit):
    """Each game gives it a verb."""

    def apply(self, actor: Actor[FamilySheet], scene: Scene[Any]) -> Change:
        before = actor.sheet
        sheet = rested(before)
        lines = effects.ended(before, sheet)
        if before.harm:
            lines.append(_health(sheet))
        if before.fallen:
            lines.append(_GETS_UP)
        if before.patched_up and not before.harm:
            # Nothing else shows that the rest changed the sheet.
            lines.append("Can be patched up again")
        return Change(sheet, lines, Approval.IN_SESSION) if lines else Change(sheet, ["Is rested already."])


def patch_up_action(command: type[FamilyPatchUp]) -> CharacterAction[Any, FamilySetting]:
    return CharacterAction[FamilySheet, FamilySetting](
        label="Patch up",
        commands=(command,),
        variants=lambda actor, setting: only(command()),
        target_label="Patient",
        suits=lambda sheet: sheet.harm > 0 and not sheet.patched_up,
    )


def rest_action(command: type[FamilyRest]) -> CharacterAction[Any, FamilySetting]:
    return CharacterAction[FamilySheet, FamilySetting](
        label="Rest",
        commands=(command,),
        variants=lambda actor, setting: only(command()),
        is_able=lambda actor: rested(actor.sheet) != actor.sheet,
    )
