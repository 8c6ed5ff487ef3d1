"""A marriage, and a child's new name."""

from typing import ClassVar, TypeVar

from bot.engines.core.actor import Approval, Change
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.games.pendragon.setting import PendragonSetting
from bot.engines.games.pendragon.sheets.family_kinds import with_spouses
from bot.engines.games.pendragon.sheets.parts import Spouse
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.sheets.documents import MAX_ENTRIES, Name
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.text.markup import bold

V = TypeVar("V")


class Marry(SheetEdit):
    """A new marriage, even to someone whose name is like the last spouse's."""

    verb: ClassVar[str] = "pendragon.marry"
    name: Name

    def apply(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> Change:
        if fold(self.name) == fold(actor.sheet.spouse_name):
            raise Refusal(f"{actor.name}'s sheet lists a marriage to {self.name} already.")
        spouse = Spouse(name=self.name, married=scene.setting.year)
        sheet = with_spouses(actor.sheet, [*actor.sheet.spouses, spouse]).but()
        return Change(sheet, [f"Marries {bold(self.name)}"], Approval.IN_PLAY)


def with_child_renamed(sheet: PendragonSheet, old: str, new: str) -> PendragonSheet:
    """The old name is not given out again."""

    def renamed(values: dict[str, V]) -> dict[str, V]:
        return {new if fold(name) == fold(old) else name: value for name, value in values.items()}

    steps = sheet.family_steps.but(names=(*sheet.family_steps.names, old)[-MAX_ENTRIES:])
    return sheet.but(children=renamed(sheet.children), births=renamed(sheet.births), family_steps=steps)
