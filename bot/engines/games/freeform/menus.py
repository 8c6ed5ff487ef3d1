"""The form of a Freeform roll."""

from collections.abc import Mapping

from bot.engines.core.actor import Actor
from bot.engines.core.menus import MenuRules, Option, Pick, modifier_pick, modifier_pick_of
from bot.engines.games.freeform.methods import Method
from bot.engines.games.freeform.scope import expander_of
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet

_DIFFICULTIES = [Option(str(number), str(number)) for number in (*range(1, 21), 22, 25, 30, 50)]


class FreeformMenus(MenuRules[FreeformSheet, FreeformSetting]):
    def roll_form(self, actor: Actor[FreeformSheet], ability: str, setting: FreeformSetting) -> Mapping[str, Pick]:
        """Only what the roll can take: a roll with a target or with results of its own has no difficulty."""
        expander = expander_of(actor.sheet, setting)
        if not expander.has_dice(ability):
            return _number_form(setting.method)
        roll = expander.roll(ability)
        picks: dict[str, Pick] = {}
        if not any(each.target for each in roll.rolls):
            picks["difficulty"] = Pick("Difficulty", [Option("None", ""), *_DIFFICULTIES])
        if roll.takes_bonus:
            picks["modifier"] = modifier_pick()
        return picks


def _number_form(method: Method | None) -> dict[str, Pick]:
    picks = {}
    if method and method.difficulties:
        picks["difficulty"] = Pick.of("Difficulty", map(str, method.difficulties), none="None")
    picks["modifier"] = modifier_pick_of(method.modifiers) if method and method.modifiers else modifier_pick()
    return picks
