"""The changes to a sheet that every game has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bot.engines.core.actor import Actor, Approval, Change
from bot.engines.core.kinds import Address, NewValue
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.editing import addresses, applying, changes, dice_values, whole_sheet
from bot.engines.editing.approval import approval_for, only_spends
from bot.engines.editing.placing import Possessions
from bot.engines.kinds.declaring import COMMON
from bot.engines.kinds.effects import EFFECTS, affected
from bot.engines.sheets.documents import Effect, Setting, Sheet
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.names import clean_name, find
from bot.refusal import Refusal
from bot.text.markup import code


def changed_lines(actor: Actor[Sheet], sheet: Sheet, scene: Scene[Setting]) -> list[str]:
    """A line for each entry that `/sheet` would show differently."""
    return changes.lines(scene.sheets, actor, sheet, scene.setting)


def _edit(actor: Actor[Sheet], sheet: Sheet, scene: Scene[Setting], hints: list[str], lowers: bool = False) -> Change:
    before = actor.sheet
    whole_sheet.refuse_new_name_clashes(scene.sheets, actor.with_sheet(sheet), scene.setting, before, scene.setting)
    scene.sheets.verify_counters(before, actor.with_sheet(sheet), scene.setting)
    held = before.earnings()
    return Change(
        sheet,
        (changed_lines(actor, sheet, scene) or ["The sheet reads as it did."]) + hints,
        approval_for(scene.sheets, before, sheet, lowers=lowers),
        earned={unit: amount - held[unit] for unit, amount in sheet.earnings().items() if amount != held[unit]},
        hurt=sheet.harm_since(before),
    )


def allowing_spending(change: Change, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
    """The change, with no need of a GM if all that needed one is what a downward adjustment does too."""
    if change.approval is not Approval.IN_PLAY:
        return change
    if only_spends(scene.sheets, scene.sheets.view(actor, scene.setting), change.sheet):
        return replace(change, approval=Approval.NEVER)
    return change


@dataclass(frozen=True, slots=True)
class SetValues:
    """Set values, or take them off, by their kinds and names. It is never stored."""

    values: Sequence[NewValue]

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        rules = scene.sheets
        before = rules.view(actor, scene.setting)
        view = before
        hints = []
        for kind, name, value in self.values:
            earlier = view
            view = view.with_sheet(kind.remove(view, name) if value is None else kind.put(view, name, value))
            hints += kind.hints(earlier, view, ())
        if any(each.kind not in COMMON and each.value is not None for each in self.values):
            sheet = applying.completed(rules, before, view.sheet)
        else:
            sheet = view.sheet.but()
        if any(each.value is None for each in self.values):
            whole_sheet.refuse_orphaned_effect(rules, sheet, scene.setting, actor.sheet, scene.setting)
            rules.verify(actor.with_sheet(sheet), scene.setting)
        return _edit(actor, sheet, scene, hints)


@dataclass(frozen=True, slots=True)
class MoveValue:
    """Move a number by so much. It is never stored."""

    address: Address
    amount: int

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        kind, name = self.address
        view = scene.sheets.view(actor, scene.setting)
        sheet = kind.move(view, name, self.amount, Entry(f"{name} {self.amount:+}"))
        sheet = sheet.but() if kind.resource or kind in COMMON else applying.completed(scene.sheets, view, sheet)
        # Lowering any other number can be a gain: an age, a wound, or one of a pair of opposites.
        return _edit(actor, sheet, scene, [], lowers=kind.resource and self.amount < 0)


class EditOfSeveral(SheetEdit):
    """An edit by which a character may gain a counter or a counted thing that another of those named has."""

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        return self.apply_among({}, actor, scene)

    def apply_among(self, others: Possessions, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        raise NotImplementedError


class SetEntries(EditOfSeveral):
    verb: ClassVar[str] = "set"

    text: str
    faces: tuple[int, ...] = ()
    """How the dice among the values fell. With none, they are rolled when it is applied."""

    def apply_among(self, others: Possessions, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        dice = dice_values.replay(self.faces) if self.faces else scene.tray.roll
        applied = dice_values.typed_entries(scene.sheets, actor, self.text, scene.setting, dice, others)
        change = _edit(actor, applied.sheet, scene, applied.hints)
        # `HP -3` is an adjustment, while `HP 9/12` sets a value.
        return allowing_spending(change, actor, scene) if applied.spends else change

    def rolled(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Self:
        """This edit with its dice rolled, so that a request is granted as it was shown."""
        earlier = len(scene.tray.throws)
        dice_values.set_entries(scene.sheets, actor, self.text, scene.setting, scene.tray.roll)
        return self.but(faces=[face for throw in scene.tray.throws[earlier:] for face in throw.faces])


class RemoveEntry(SheetEdit):
    verb: ClassVar[str] = "remove"
    entry: str

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        rules = scene.sheets
        view = rules.view(actor, scene.setting)
        kind, name = addresses.named(rules, view, self.entry, addresses.removable(rules, view).values(), "entry")
        return SetValues([NewValue(kind, name, None)]).apply(actor, scene)


class Adjust(EditOfSeveral):
    verb: ClassVar[str] = "adjust"
    entry: str
    amount: int

    def apply_among(self, others: Possessions, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        if not self.amount:
            raise Refusal("An amount of 0 changes nothing.", typed=f"Try {code('amount:-2')} or {code('amount:3')}.")
        view = scene.sheets.view(actor, scene.setting)
        address = addresses.number_named(scene.sheets, view, self.entry, others.values())
        return MoveValue(address, self.amount).apply(actor, scene)


class AddEffect(SheetEdit):
    """Put a character under an effect, or change the one of that name."""

    verb: ClassVar[str] = "effect"

    name: str
    modifier: int = 0
    on: str = ""
    """Abilities, joined by `+` or commas."""
    rounds: int | None = None

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        is_one = find(self.on, scene.sheets.affectable(actor.sheet, scene.setting))
        typed = [self.on] if is_one else [part for part in re.split("[+,;]", self.on) if part.strip()]
        on = affected(scene.sheets.view(actor, scene.setting), typed)
        name = clean_name(self.name)
        effect = Effect.checked({"name": name, "modifier": self.modifier, "on": on, "rounds": self.rounds})
        return SetValues([NewValue(EFFECTS, name, effect)]).apply(actor, scene)


class UpdateSheet(SheetEdit):
    """Set the fields in which an imported file differs from the sheet, and leave the others alone."""

    verb: ClassVar[str] = "update"
    fields: dict[str, Any]
    """The new value of each field. Of a dictionary, only the keys that differ, with None for one that goes."""

    @classmethod
    def between(cls, before: Sheet, after: Sheet) -> Self:
        def difference(field: str, old: Any, new: Any) -> Any:
            if not isinstance(getattr(before, field), dict):
                return new
            return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}

        old = before.model_dump(mode="json")
        new = after.model_dump(mode="json")
        changed = [name for name in new if old[name] != new[name] and name not in before.BOOKKEEPING]
        return cls(fields={name: difference(name, old[name], new[name]) for name in changed})

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        return _edit(actor, self.updated(actor, scene), scene, [])

    def updated(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Sheet:
        def merged(held: object, new: Any) -> object:
            if not (isinstance(held, dict) and isinstance(new, dict)):
                return new
            return {key: value for key, value in (held | new).items() if value is not None}

        held = actor.sheet.__dict__ | actor.sheet.former_fields()
        # What an earlier release stored may hold bookkeeping.
        fields = {name: new for name, new in self.fields.items() if name not in actor.sheet.BOOKKEEPING}
        sheet = actor.sheet.but(**{name: merged(held.get(name), new) for name, new in fields.items()})
        scene.sheets.verify(actor.with_sheet(sheet), scene.setting)
        completed: Sheet = scene.sheets.after_update(actor, sheet, scene.setting)
        return completed


class BringEarnings(SheetEdit):
    """Grant the earnings that were held back from a new sheet: see `Kinds.split_earnings`."""

    verb: ClassVar[str] = "bring"
    earnings: dict[str, int | tuple[str, ...]]

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        def added(held: Any, brought: int | tuple[str, ...]) -> object:
            return held + brought if isinstance(brought, int) else tuple(dict.fromkeys(held + brought))

        totals = {field: added(getattr(actor.sheet, field), brought) for field, brought in self.earnings.items()}
        return _edit(actor, actor.sheet.but(**totals), scene, [])


class Advance(SheetEdit):
    verb: ClassVar[str] = "advance"
    spends: ClassVar[bool] = True
    section: ClassVar[str] = "Bought"
    name: str
    words: str = ""

    def apply(self, actor: Actor[Sheet], scene: Scene[Setting]) -> Change:
        return scene.advancement.advance(actor, self.name, self.words, scene)


SHARED_EDITS = (SetEntries, RemoveEntry, Adjust, AddEffect, UpdateSheet, BringEarnings, Advance)
