"""A Freeform sheet's buttons for its counters, which stand in for the hit points that other games change by rule."""

from bot.engines.core.actor import Actor
from bot.engines.core.character_actions import CharacterAction, Variant
from bot.engines.core.menus import Pick
from bot.engines.editing.edits import Adjust
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.sheets import entries
from bot.engines.sheets.documents import MAX_AMOUNT

_COUNTER_BUTTONS = 3
_USUAL_CHANGE = -1
_CHANGE_BY = Pick.number("Change by", _USUAL_CHANGE, -MAX_AMOUNT, MAX_AMOUNT, signed=True)


def _counters(actor: Actor[FreeformSheet], setting: FreeformSetting) -> list[Variant]:
    """A variant for each counter. Those with a maximum come first."""
    names = list(dict.fromkeys([*actor.sheet.counter_limits, *actor.sheet.counters]))[:_COUNTER_BUTTONS]
    return [Variant(name, [Adjust(entry=entries.write("counter", name), amount=_USUAL_CHANGE)]) for name in names]


CHANGE_COUNTER = CharacterAction[FreeformSheet, FreeformSetting](
    label="Change", commands=(), variants=_counters, questions=lambda actor: {"amount": _CHANGE_BY}
)
ACTIONS = (CHANGE_COUNTER,)
