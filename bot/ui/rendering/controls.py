"""Renders buttons and menus as Discord's components, and reads those of a sent message."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import discord

from bot.engines.core.menus import Option
from bot.services.models.fitting import BUTTONS_IN_A_ROW
from bot.services.models.replies import Button, Control, Menu, Style
from bot.text.markup import label
from bot.text.wording import shortened

OPTIONS = 25
LABEL = 80
OPTION_TEXT = 100
PLACEHOLDER = 150

_ROW = 1
_BUTTON = 2
_MENU = 3
_STYLES = {Style.MAIN: 1, Style.PLAIN: 2, Style.YES: 3, Style.DANGER: 4}
PART = "\N{SECTION SIGN}"
"""Ends the serial at the start of an id."""
_SERIAL = re.compile(rf"^[\w-]+{PART}")

Row = dict[str, Any]


def numbered(serial: str, action: str) -> str:
    """An id of its own for one of the menus or forms that share an action."""
    return f"{serial}{PART}{action}"


def action_of(custom_id: str) -> str:
    """The action of a button, menu or form, without the serial that `numbered` put before it."""
    return _SERIAL.sub("", custom_id)


def rows(controls: Iterable[Control]) -> list[Row]:
    laid: list[list[Row]] = []
    for control in controls:
        if isinstance(control, Menu):
            laid += ([menu] for menu in _menus(control))
        elif control.new_row or not laid or laid[-1][0]["type"] == _MENU or len(laid[-1]) == BUTTONS_IN_A_ROW:
            laid.append([_button(control)])
        else:
            laid[-1].append(_button(control))
    return [{"type": _ROW, "components": components} for components in laid]


def _button(button: Button) -> Row:
    text = shortened(label(button.label), LABEL)
    return {"type": _BUTTON, "style": _STYLES[button.style], "label": text, "custom_id": button.action}


def _menus(menu: Menu) -> Iterator[Row]:
    for start in range(0, len(menu.options), OPTIONS):
        options = [_option(option) for option in menu.options[start : start + OPTIONS]]
        placeholder = menu.placeholder
        if len(menu.options) > OPTIONS:
            placeholder += f" {options[0]['label']}"
            if len(options) > 1:
                placeholder += f" to {options[-1]['label']}"
        yield {
            "type": _MENU,
            "custom_id": numbered(str(start), menu.action),
            "placeholder": shortened(placeholder, PLACEHOLDER),
            "options": options,
        } | ({"max_values": len(options)} if menu.takes_several else {})


def _option(option: Option) -> Row:
    laid = {"label": label(option.label)[:OPTION_TEXT], "value": option.value}
    if option.hint:
        laid["description"] = label(option.hint)[:OPTION_TEXT]
    return laid


def view(laid: Iterable[Row]) -> discord.ui.View:
    """Rows in the form that discord.py's methods take."""
    built = discord.ui.View(timeout=None)
    for number, row in enumerate(laid):
        for each in row["components"]:
            common = {"custom_id": each["custom_id"], "row": number}
            if each["type"] == _MENU:
                options = [discord.SelectOption(**option) for option in each["options"]]
                most = each.get("max_values", 1)
                built.add_item(
                    discord.ui.Select(placeholder=each["placeholder"], options=options, max_values=most, **common)
                )
            else:
                style = discord.ButtonStyle(each["style"])
                built.add_item(discord.ui.Button(label=each["label"], style=style, **common))
    # discord.py keeps no stopped view in memory. `bot.ui.presses` answers its buttons, also after a restart.
    built.stop()
    return built


def view_of(message: discord.Message) -> discord.ui.View:
    """The buttons and menus of a sent message."""
    built = discord.ui.View.from_message(message, timeout=None)
    built.stop()
    return built


def actions_of(message: discord.Message) -> list[str]:
    """The actions of a sent message's buttons."""
    return [item.custom_id or "" for item in view_of(message).children if isinstance(item, discord.ui.Button)]


def has_menu(message: discord.Message) -> bool:
    return any(isinstance(item, discord.ui.Select) for item in view_of(message).children)


def remaining(message: discord.Message, spent: str) -> discord.ui.View:
    """A message's components, without the buttons and menus whose id holds the key `spent`."""
    kept = view_of(message)
    for item in kept.children:
        if spent and isinstance(item, discord.ui.Button | discord.ui.Select) and spent in (item.custom_id or ""):
            kept.remove_item(item)
    return kept
