"""An advance raises a number by one."""

from bot.engines.core.actor import Actor, Change
from bot.engines.core.scene import Scene
from bot.engines.editing import advances
from bot.engines.games.freeform.scope import inherited
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.engines.sheets.layout import Purchase
from bot.engines.sheets.names import find
from bot.refusal import Refusal


class FreeformAdvancement(advances.AdvanceRules[FreeformSheet, FreeformSetting]):
    price_list = f"An advance raises a number by one. {advances.HOW_TO_EARN}"

    def purchases(self, actor: Actor[FreeformSheet], scene: Scene[FreeformSetting]) -> list[Purchase]:
        return [
            Purchase(name, f"{name} {value + 1:,}", advances.price(1), "Raise a number")
            for name, value in (actor.sheet.numbers | inherited(actor.sheet, scene.setting).numbers).items()
            if actor.sheet.advances and value < MAX_AMOUNT
        ]

    def advance(self, actor: Actor[FreeformSheet], name: str, words: str, scene: Scene[FreeformSetting]) -> Change:
        defined = inherited(actor.sheet, scene.setting)
        numbers = actor.sheet.numbers | defined.numbers
        if roll := find(name, actor.sheet.rolls | defined.rolls):
            raise Refusal(f"{roll} is a roll, and an advance raises a number. Name one that it uses.")
        name = actor.pick(name, numbers, "number")
        line = advances.raised(name, numbers[name], numbers[name] + 1)
        change = advances.spend(actor, 1, line, numbers=actor.sheet.numbers | {name: numbers[name] + 1})
        scene.sheets.verify(actor.with_sheet(change.sheet), scene.setting)
        return change
