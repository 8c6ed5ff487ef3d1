"""Law 7: nothing is lost unasked.

What someone typed is removed only by an action that says so first, or that names or undoes it. A sheet's text export
imports as the same sheet. An unsaved sheet can always be opened, mended and discarded.
"""

import json
import re

from tests.laws.machine.play import Breach, Event, Law
from tests.laws.machine.stored import Stored, differences, sheet_values

_INK = re.compile(r"ink\d{6}", re.IGNORECASE)
"""The machine's moves write every made-up text like this."""

_ONE_TEXT = ("description", "motivation")
"""A command that names one of these fields replaces its text."""


def _inks(text: str) -> set[str]:
    return {each.lower() for each in _INK.findall(text)}


def _effects(stored: Stored) -> list:
    return [effect for each in stored.characters.values() for effect in each.sheet.effects]


def _is_old_motivation(event: Event, ink: str) -> bool:
    """Whether the step bought a new motivation in the place of this one."""
    for key, before in event.before.characters.items():
        if ink in sheet_values(before).get("motivation", "") and (after := event.after.characters.get(key)):
            return after.sheet.essence < before.sheet.essence
    return False


class TypedTextStays(Law):
    async def check(self, event: Event) -> None:
        if event.after == event.before or event.undoes:
            return
        for ink in sorted(_inks(event.before.text()) - _inks(event.after.text())):
            if not self._was_asked_for(event, ink):
                raise Breach(f"The text {ink} is gone, and nobody asked for that: {event.text}")

    def _was_asked_for(self, event: Event, ink: str) -> bool:
        documents = event.before.documents().values()
        holders = [each.get("name", "") for each in documents if ink in json.dumps(each).lower()]
        if any(effect.rounds and ink in effect.name.lower() for effect in _effects(event.before)):
            # It was made to wear off.
            return True
        if event.verb == "fight-end" or event.step.is_command("fight end"):
            # The effects on a copy are part of the fight, and go with it.
            gone = [each for key, each in event.before.characters.items() if key not in event.after.characters]
            if any(ink in effect.name.lower() for each in gone for effect in each.sheet.effects):
                return True
        if event.sent and _is_old_motivation(event, ink):
            return True
        if event.sent:
            return ink in _inks(json.dumps(event.sent)) or (event.verb == "edit-form" and not holders)
        if event.control:
            return self._did_the_post_say_so(event, ink, holders)
        step = event.step
        if step.is_command("world edit", "world remove"):
            named = {entry.name for entry in event.before.world.values() if ink in _inks(entry.json_text())}
            return "$secret" in step.rest or any(f"name:{name}" in step.rest for name in named)
        if step.is_command("character set", "essence motivation"):
            sheets = [sheet_values(each) for each in event.before.characters.values()]
            return any(field in step.rest and ink in sheet.get(field, "") for sheet in sheets for field in _ONE_TEXT)
        if step.is_command("character rename"):
            return ink in map(str.lower, holders)
        # A new sheet of the same name takes the place of one that was not kept.
        return not holders and step.is_command("character roll", "character import")

    def _did_the_post_say_so(self, event: Event, ink: str, holders: list[str]) -> bool:
        if event.verb in ("delete-character", "accept", "edit-save", "import"):
            # Such a post asks first. That it lists all that it changes is law 2.
            return not holders or any(name in event.pressed.text for name in holders)
        if event.verb in ("edit-discard", "decline", "roll-one", "build-one"):
            return not holders
        return event.verb == "edit-page" and not holders


_BOOKKEEPING = (
    *("experienced", "trained", "training_points", "family_rolled", "birth_rolled", "before_winter"),
    *("years_retired", "namesakes", "heirs", "patched_up", "saved_points", "family_steps"),
)
"""What a campaign notes of steps already taken, which belongs to the character and not to its sheet's text."""

_LINKS = ("id", "child")
"""These tie a parent or a spouse to another sheet. A copy is not that person's heir or spouse."""


def _in_order(character) -> dict:
    """A sheet's values. The order of its effects means nothing."""
    values = sheet_values(character)
    return values | {"effects": sorted(values["effects"], key=lambda effect: effect["name"])}


class TextExportsAreWhole(Law):
    def __init__(self, play):
        super().__init__(play)
        self.export: Event | None = None

    async def check(self, event: Event) -> None:
        export, self.export = self.export, None
        if event.step.is_command("character export") and not event.refused:
            self.export = event
        if export is None or not event.step.is_command("character import file:txt name:Copy"):
            return
        original = export.after.named(export.step.rest.partition("character:")[2])
        if original is None or event.before.named("Copy"):
            return
        if (copy := event.after.named("Copy")) is None:
            raise Breach(f"A text export does not import: {event.text}\n{self.play.exports['txt'].decode()}")
        changed = differences(_in_order(original), _in_order(copy))
        if lost := {
            path: values for path, values in changed.items() if path[-1] not in _LINKS and path[0] not in _BOOKKEEPING
        }:
            raise Breach(f"A text export imports as another sheet: {lost}\n{self.play.exports['txt'].decode()}")


def _unsaved(stored: Stored, user_id: int) -> set[str]:
    """The editor's subjects of which a user has unsaved changes: characters' ids, and keys of sheets not yet kept."""
    subjects = set()
    for prompt in stored.prompts.values():
        if prompt.kind == "draft" and prompt.by == user_id and prompt.key.startswith("edit"):
            subjects |= {prompt.character} if prompt.character else set(prompt.data)
    return subjects


class UnsavedSheetsOpen(Law):
    async def check(self, event: Event) -> None:
        if not event.control or event.verb not in ("edit", "editor", "edit-group", "edit-discard"):
            return
        user_id = next(key for key, who in self.play.people.items() if who == event.who)
        subject = event.control.action.split(":")[1]
        if subject not in _unsaved(event.before, user_id):
            return
        if not subject.startswith("+"):
            character = event.before.characters.get(subject)
            is_theirs = character and (character.owner == user_id or user_id in event.before.campaign.gms)
            if not is_theirs or character.retired:
                return
        if event.verb == "edit-discard":
            if subject in _unsaved(event.after, user_id):
                raise Breach(f"An unsaved sheet cannot be discarded: {event.text}")
        elif event.refused or (event.posts and not any(post.offers("edit-group") for post in event.posts)):
            raise Breach(f"An unsaved sheet cannot be opened and mended: {event.text}")


class FormsAreFresh(Law):
    """Discord may show a form with the text that it first held under that id, and sending it then drops newer text."""

    def __init__(self, play):
        super().__init__(play)
        self.ids: set[str] = set()

    async def check(self, event: Event) -> None:
        if form := event.opened:
            ids = {form["custom_id"], *(row["component"]["custom_id"] for row in form["components"])}
            if ids & self.ids:
                raise Breach(f"The form “{form['title']}” uses ids again: {sorted(ids & self.ids)}")
            self.ids |= ids
