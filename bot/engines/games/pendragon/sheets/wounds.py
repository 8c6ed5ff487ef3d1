"""Taking wounds and healing them, and the conditions that follow."""

from collections.abc import Sequence
from typing import Any, ClassVar

from bot.engines.core.actor import Change, Deed
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.games.pendragon.setting import RULES
from bot.engines.games.pendragon.sheets.parts import Wound
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.sheets.spellcasting import BEFUDDLE
from bot.engines.sheets import effects
from bot.refusal import Refusal
from bot.text.markup import bold

TAKES_MAJOR_WOUND = Deed("takes", "a major wound", "major wound")
"""The chronicle's line. A second major wound changes no condition, so the blow itself has to state it."""
NEEDS_CHIRURGERY = "Needs Chirurgery"
_RECOVERIES = {"Dying": "Comes round", "Unconscious": "Comes round", NEEDS_CHIRURGERY: "Heals unaided from now on"}
"""These avoid the condition's name, which a reader could take to mean that it still applies."""


def next_number(wounds: Sequence[Wound]) -> int:
    return 1 + max((wound.number for wound in wounds), default=0)


def wounded(sheet: PendragonSheet, size: int, number: int | None = None) -> PendragonSheet:
    """The sheet with a new wound, or with wound `number` made worse. Either ends Befuddle."""
    if sheet.befuddled:
        sheet = effects.end(sheet, BEFUDDLE)
    if number:
        listed = [wound.but(size=wound.size + size) if wound.number == number else wound for wound in sheet.wounds]
    else:
        listed = [*sheet.wounds, Wound.checked({"number": next_number(sheet.wounds), "size": size})]
    return with_chirurgery_if_needed(sheet.but(wounds=listed))


def with_chirurgery_if_needed(sheet: PendragonSheet) -> PendragonSheet:
    """Set Needs Chirurgery for a major wound, or for wounds that leave one Unconscious or Dying. Never clear it."""
    if not sheet.needs_chirurgery and (sheet.major_wound or (sheet.wounds and sheet.helpless)):
        return sheet.but(needs_chirurgery=True)
    return sheet


def without_chirurgery(sheet: PendragonSheet) -> PendragonSheet:
    """Clear Major wound, and Needs Chirurgery unless the character is still Unconscious or Dying."""
    return with_chirurgery_if_needed(sheet.but(needs_chirurgery=False, major_wound=False))


def healed(sheet: PendragonSheet, points: int) -> PendragonSheet:
    """Heal the largest wound first. Points that are left over go to the next largest."""
    sizes = {}
    for wound in sorted(sheet.wounds, key=lambda wound: -wound.size):
        sizes[wound.number] = max(0, wound.size - points)
        points = max(0, points - wound.size)
    return sheet.but(wounds=[wound.but(size=sizes[wound.number]) for wound in sheet.wounds if sizes[wound.number]])


def with_hit_points_changed(sheet: PendragonSheet, hit_points: int) -> PendragonSheet:
    return wounded(sheet, -hit_points) if hit_points < 0 else healed(sheet, hit_points)


def lasting_harm(face: int) -> str | None:
    """The statistic that a d6 takes a point from."""
    table: list[str] = RULES["lasting_harm"]
    return table[face - 1] if face <= len(table) else None


def weakened(sheet: PendragonSheet, statistic: str | None) -> PendragonSheet:
    if statistic is None or not sheet.statistics.get(statistic):
        return sheet
    return with_chirurgery_if_needed(sheet.with_value(statistic, sheet.statistics[statistic] - 1))


def end_of_fall(sheet: PendragonSheet) -> str:
    """The line for the end of Knocked down. The Unconscious and the Dying do not get up."""
    return "The fall's penalty ends" if sheet.helpless else "Recovers from the fall"


def pressing_conditions(sheet: PendragonSheet) -> list[str]:
    """The conditions that matter in a fight. The need for Chirurgery matters only once weeks pass."""
    return [condition for condition in sheet.conditions if condition != NEEDS_CHIRURGERY]


def state_lines(actor: PendragonActor, after: PendragonSheet) -> list[str]:
    """The Hit points, and the conditions that have begun or ended."""
    before = actor.sheet.conditions
    now = after.conditions
    lines = []
    if after.hit_points is not None and after.hit_points_left != actor.sheet.hit_points_left:
        lines.append(actor.veil(f"Hit points {bold(f'{after.hit_points_left}/{after.hit_points}')}"))
    # Few NPCs are ever nursed, and a week of rest says so of one who needs it.
    told = pressing_conditions(after) if actor.npc else now
    if begun := [bold(condition) for condition in told if condition not in before]:
        lines.append(" · ".join(begun))
    if not after.helpless:
        lines += [words for condition, words in _RECOVERIES.items() if condition in before and condition not in now]
    return lines


class Hurt(SheetEdit):
    """The effects of a blow, whose dice are all rolled already."""

    verb: ClassVar[str] = "pendragon.hurt"
    wound: int = 0
    falls: bool = False
    major: bool = False
    loses: str | None = None
    worsens: int | None = None
    """The number of the wound that fumbled First Aid adds to."""

    def applied_to(self, sheet: PendragonSheet) -> PendragonSheet:
        if self.wound:
            sheet = wounded(sheet, self.wound, self.worsens)
        if self.falls:
            sheet = sheet.with_knocked_down(True)
        if self.major or self.worsens:
            sheet = sheet.but(major_wound=sheet.major_wound or self.major, needs_chirurgery=True)
        return weakened(sheet, self.loses)

    def apply(self, actor: PendragonActor, scene: Scene[Any]) -> Change:
        before = actor.sheet
        lines = []
        if self.worsens and not any(wound.number == self.worsens and wound.bandaged for wound in before.wounds):
            raise Refusal("The wound that the First Aid made worse has healed since.")
        after = self.applied_to(before)
        if self.wound and self.worsens:
            lines.append(f"Wound {self.worsens} grows by {bold(self.wound)}")
        elif self.wound:
            lines.append(f"Takes a wound{actor.veil(f' of {bold(self.wound)}')}")
        if self.major and before.major_wound:
            lines.append(f"{bold('Major wound')}, once more")
        lines += state_lines(actor, after)
        lines += effects.ended(before, after)
        if self.loses and after.statistics != before.statistics:
            lines.append(actor.veil(f"Loses a point of {self.loses}, down to {after.statistics[self.loses]}"))
        return Change(after, lines, hurt=self.wound, chronicle=[TAKES_MAJOR_WOUND] if self.major else [])
