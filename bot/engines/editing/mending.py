"""Applies as much of some unsaved changes as still fits, after the sheet or the campaign has changed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from bot.engines.core.actor import Actor
from bot.engines.core.scene import Scene
from bot.engines.editing import whole_sheet
from bot.engines.editing.field_changes import FieldChange
from bot.engines.editing.merging import MergeChanges
from bot.engines.sheets.documents import Setting, Sheet
from bot.refusal import Refusal


class Misfit(NamedTuple):
    change: FieldChange
    reason: str


class Mended(NamedTuple):
    sheet: Sheet
    left_out: list[Misfit]


def mend(actor: Actor[Sheet], changes: MergeChanges, scene: Scene[Setting]) -> Mended:
    """The actor's sheet with the changes that fit, and the others with the reason why they do not."""
    try:
        return Mended(_applied(actor, changes, scene), [])
    except Refusal:
        sheet, left_out = _fit(actor, list(_single_changes(actor.sheet, changes)), scene)
    # A change may depend on one that came after it, as a counter does on its maximum.
    return _fit(actor.with_sheet(sheet), [misfit.change for misfit in left_out], scene)


def _applied(actor: Actor[Sheet], changes: MergeChanges, scene: Scene[Setting]) -> Sheet:
    sheet = changes.as_update(actor.sheet).updated(actor, scene)
    setting = scene.setting
    whole_sheet.refuse_new_name_clashes(scene.sheets, actor.with_sheet(sheet), setting, actor.sheet, setting)
    return sheet


def _fit(actor: Actor[Sheet], changes: Sequence[FieldChange], scene: Scene[Setting]) -> Mended:
    """Changes are tried together before they are tried apart, since some fit only together, as a swap does."""
    if not changes:
        return Mended(actor.sheet, [])
    try:
        return Mended(_applied(actor, _joined(actor.sheet, changes), scene), [])
    except Refusal as refusal:
        if len(changes) == 1:
            return Mended(actor.sheet, [Misfit(changes[0], refusal.without_syntax)])
    parts = [list(group) for _, group in groupby(changes, lambda change: change.field)]
    if len(parts) == 1:
        middle = len(changes) // 2
        parts = [parts[0][:middle], parts[0][middle:]]
    left_out = []
    for part in parts:
        sheet, misfits = _fit(actor, part, scene)
        actor = actor.with_sheet(sheet)
        left_out += misfits
    return Mended(actor.sheet, left_out)


def _single_changes(sheet: Sheet, changes: MergeChanges) -> Iterator[FieldChange]:
    """One for each key of a dictionary, each name or text that joins or leaves a list, and each other field."""
    for field, now in changes.now.items():
        was: Any = changes.was.get(field)
        if isinstance(getattr(sheet, field), dict):
            yield from (FieldChange(field, name, was.get(name), value) for name, value in now.items())
        elif isinstance(now, list) and all(isinstance(each, str) for each in (*was, *now)):
            yield from (FieldChange(field, each, each, None) for each in was if each not in now)
            yield from (FieldChange(field, each, None, each) for each in now if each not in was)
        else:
            yield FieldChange(field, "", was, now)


def _joined(sheet: Sheet, changes: Sequence[FieldChange]) -> MergeChanges:
    was: dict[str, Any] = {}
    now: dict[str, Any] = {}
    for change in changes:
        for fields, value in ((was, change.was), (now, change.now)):
            if not change.name:
                fields[change.field] = value
            elif isinstance(getattr(sheet, change.field), dict):
                fields.setdefault(change.field, {})[change.name] = value
            else:
                listed = fields.setdefault(change.field, [])
                if value is not None:
                    listed.append(value)
    return MergeChanges(was=was, now=now)
