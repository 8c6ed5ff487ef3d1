"""The kinds of entry for Age, Status, and the points that wait to be spent."""

from collections.abc import Collection
from typing import Any

from bot.engines.core.in_play import EARNED, EARNED_ONCE_MADE, InPlay
from bot.engines.core.starts import STARTS
from bot.engines.games.pendragon.setting import MAX_YEAR
from bot.engines.games.pendragon.sheets.abilities import MAX_POINTS, STATUS_A_POINT
from bot.engines.games.pendragon.sheets.body_kinds import NUMBERS_MENU
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.fixed import Balance, Single
from bot.engines.kinds.shapes import Number
from bot.engines.sheets.documents import MAX_AMOUNT, unchecked
from bot.engines.sheets.layout import ALL, Heading

STANDING = Heading("Standing", ALL)


class _Status(Balance):
    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        """The Status that a sheet begins with gives no points."""
        used = view.sheet.status_used if view.actor.id else value // STATUS_A_POINT
        return unchecked(view.sheet, {"status": value, "status_used": used})


class _StatusPoints(Single[int]):
    """The sheet stores how many thousands of Status are used up."""

    def held(self, view: PendragonView) -> Collection[str]:
        return [self.word] if view.sheet.status_points else []

    def value(self, view: PendragonView, name: str) -> int:
        return view.sheet.status_points

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        return unchecked(view.sheet, {"status_used": view.sheet.status // STATUS_A_POINT - value})

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return self.put(view, name, 0)


class _EarnedPoints(InPlay):
    def is_earned(self, field: str, before: PendragonSheet, after: PendragonSheet) -> bool:
        return after.status_points > before.status_points

    def withheld(self, field: str, sheet: Any) -> tuple[Any, dict[str, Any]]:
        if points := sheet.status_points:
            return sheet.but(status_used=sheet.status_used + points), {field: -points}
        return sheet, {}


KINDS = (
    Single(
        "Age",
        "age",
        Number(0, MAX_YEAR, usual=STARTS["pendragon"]["age"], usually=range(15, 40)),
        section=STANDING,
        menu=NUMBERS_MENU,
    ),
    _Status(
        "Status",
        "status",
        Number(0, MAX_AMOUNT, usual=100, usually=range(0, 2300, 100)),
        section=STANDING,
        menu=NUMBERS_MENU,
        in_play=EARNED_ONCE_MADE,
        detail=f"Each {STATUS_A_POINT:,} gives a point to spend.",
    ),
    _StatusPoints(
        "Status points",
        "status_used",
        Number(0, MAX_POINTS),
        follows=("status",),
        section=STANDING,
        editable=False,
        in_play=_EarnedPoints(),
    ),
    Single(
        "Training points",
        "training_points",
        Number(0, MAX_AMOUNT),
        also_stores=("saved_points",),
        section=STANDING,
        editable=False,
        in_play=EARNED,
    ),
    Single(
        "Saved trainings",
        "saved_trainings",
        Number(0, MAX_AMOUNT),
        section=STANDING,
        editable=False,
        in_play=EARNED,
        detail="One from each skipped year.",
    ),
)
