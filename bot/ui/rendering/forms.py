"""Renders forms as Discord's modals, reads their answers, and keeps the answers of a refused form."""

import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import discord
from cachetools import LRUCache

from bot.engines.core.menus import MOST_IN_SIGHT, Input, Pick
from bot.engines.sheets.layout import Question
from bot.services.models.replies import FileBox, Form
from bot.text.wording import shortened
from bot.ui.rendering import controls

TITLE = 45
LABEL = 45
PLACEHOLDER = 100
_ONE_LINE = _CHOICE = _HINT = 100
_FREE_TEXT = "-text"
"""Ends the id of a box that is long enough for entries, dice and the like."""
_NOTHING = "\N{EMPTY SET}"
"""Stands for a choice whose value is empty, which Discord does not allow."""


def modal(form: Form) -> discord.ui.Modal:
    """The form and its inputs get new ids, since a phone may show what it first held under an id that it has seen."""
    serial = secrets.token_urlsafe(3)
    built = discord.ui.Modal(
        title=shortened(form.title, TITLE), custom_id=controls.numbered(serial, form.action), timeout=None
    )
    for number, question in enumerate(form.questions):
        hint = "" if isinstance(question, Question) else shortened(question.hint, _HINT)
        box = _input(f"{number}-{serial}", question)
        built.add_item(discord.ui.Label(text=shortened(question.label, LABEL), description=hint or None, component=box))
    # Stopped, so that discord.py does not keep it: `bot.ui.presses` answers it, also after a restart.
    built.stop()
    return built


def _input(key: str, question: Input | FileBox) -> discord.ui.Item[Any]:
    if isinstance(question, FileBox):
        return discord.ui.FileUpload(custom_id=key, required=True, min_values=1, max_values=1)
    return _choice(key, question) if isinstance(question, Pick) else _box(key, question)


def _box(key: str, question: Question) -> discord.ui.TextInput[Any]:
    is_short = question.longest <= _ONE_LINE
    return discord.ui.TextInput(
        custom_id=key if is_short else key + _FREE_TEXT,
        style=discord.TextStyle.short if is_short else discord.TextStyle.paragraph,
        placeholder=shortened(question.example, PLACEHOLDER) or None,
        default=question.start or None,
        required=question.required,
        max_length=question.longest,
    )


def _choice(key: str, pick: Pick) -> discord.ui.Item[Any]:
    """A short list is radio buttons or checkboxes, which take one tap. A menu takes another to open it."""
    chosen = pick.start.split("\n")
    options: list[dict[str, Any]] = [
        {
            "label": shortened(label, _CHOICE),
            "value": value or _NOTHING,
            "description": shortened(hint, _HINT) or None,
            "default": value in chosen,
        }
        for label, value, hint in pick.choices
    ]
    is_short = len(options) <= MOST_IN_SIGHT
    if is_short and pick.most == 1 and len(options) > 1:
        buttons = [discord.RadioGroupOption(**each) for each in options]
        return discord.ui.RadioGroup(custom_id=key, options=buttons, required=pick.required)
    most = max(1, min(pick.most, len(options)))
    limits: dict[str, Any] = {"min_values": int(pick.required), "max_values": most, "required": pick.required}
    if is_short:
        boxes = [discord.CheckboxGroupOption(**each) for each in options]
        return discord.ui.CheckboxGroup(custom_id=key, options=boxes, **limits)
    return discord.ui.Select(custom_id=key, options=[discord.SelectOption(**each) for each in options], **limits)


def answers(components: Sequence[Any]) -> list[str]:
    """A sent form's answers as text, in the order of their ids.

    A menu or a group of checkboxes gives one choice on each line, and a single checkbox gives "on" or nothing.
    """
    return [_answer(each) for each in sorted(_inputs(components), key=lambda each: str(each["custom_id"]))]


def _inputs(components: Sequence[Any]) -> Iterator[Any]:
    for each in components:
        if "custom_id" in each:
            yield each
        else:
            # A label holds one input, an action row a list of them, and plain text none.
            yield from _inputs([each["component"]] if "component" in each else each.get("components", ()))


def _answer(component: Any) -> str:
    value = component.get("value")
    if value is True:
        return "on"
    if component.get("type") == discord.ComponentType.file_upload.value:
        return ""
    chosen = [value] if value else component.get("values") or []
    is_typed = component.get("type") == discord.ComponentType.text_input.value
    return "\n".join(each for each in chosen if is_typed or each != _NOTHING)


def takes_free_text(components: Sequence[Any]) -> bool:
    """Whether a sent form has a box in which advice on what to type could be followed."""
    return any(str(each["custom_id"]).endswith(_FREE_TEXT) for each in _inputs(components))


class OpenForms:
    """Each user's latest form, so that "Try again" reopens it as they left it."""

    def __init__(self) -> None:
        self._forms: LRUCache[int, Form] = LRUCache(500)

    def opened(self, user_id: int, form: Form) -> None:
        self._forms[user_id] = form

    def refused(self, user_id: int, action: str, typed: Sequence[str]) -> bool:
        """Keep the answers, and say whether the form can be reopened."""
        form = self._forms.get(user_id)
        if form is None or form.action != action or len(form.questions) != len(typed):
            return False
        filled = [
            question if isinstance(question, FileBox) else question._replace(start=text)
            for question, text in zip(form.questions, typed, strict=True)
        ]
        self._forms[user_id] = form._replace(questions=filled)
        return True

    def latest(self, user_id: int) -> Form | None:
        return self._forms.get(user_id)

    def done(self, user_id: int) -> None:
        self._forms.pop(user_id, None)
