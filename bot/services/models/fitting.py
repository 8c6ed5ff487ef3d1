"""How many controls one message holds, and how a panel with too many is fitted into one."""

from collections.abc import Collection, Sequence

from bot.engines.core.menus import MOST_CHOICES, Option
from bot.services.models.replies import Button, Control, Menu

ROWS = 5
BUTTONS_IN_A_ROW = 5
FOLDED = "button:"
"""Begins the value of an option that stands for a button. The rest is its action, which the menu's handler runs."""


def in_one_message(controls: Sequence[Control], foldable: Collection[Button]) -> Sequence[Control]:
    """If the menus leave too few rows for the buttons, the foldable ones become options of the last menu."""
    menus = [each for each in controls if isinstance(each, Menu) and each.options]
    buttons = [each for each in controls if isinstance(each, Button)]
    if not menus or len(buttons) <= (ROWS - len(menus)) * BUTTONS_IN_A_ROW:
        return controls
    options = [Option(each.label, FOLDED + each.action) for each in foldable]
    last = menus.pop()
    last = last._replace(options=[*last.options[: MOST_CHOICES - len(options)], *options])
    return [*menus, last, *(each for each in buttons if each not in foldable)]
