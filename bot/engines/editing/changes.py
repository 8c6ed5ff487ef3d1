"""What differs between two states of a sheet, and the lines that say so."""

from typing import Any

from bot.engines.core.actor import Actor
from bot.engines.core.kinds import Address, Changed, View
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.editing import addresses
from bot.engines.sheets.documents import Setting, Sheet
from bot.engines.sheets.names import find
from bot.text.markup import strike
from bot.text.wording import shortened

_LONGEST_TEXT = 300


def between(rules: SheetRules[Any, Any], before: View, after: View) -> list[Changed]:
    """The entries that differ, in the order of the sheet. Only the kinds whose fields differ are asked."""
    affected = rules.kinds.affected(before.sheet, after.sheet)
    shown = (kind for kinds in rules.kinds.by_section.values() for kind in kinds if kind in affected)
    return [changed for kind in shown for changed in kind.changes(before, after)]


def lines(rules: SheetRules[Any, Any], actor: Actor[Sheet], sheet: Sheet, setting: Setting) -> list[str]:
    """A line for each entry that is new or changed, and then for each that is gone. Text that is gone is only named."""
    before = rules.view(actor, setting)
    after = before.with_sheet(sheet)
    present = []
    gone = []
    for changed in between(rules, before, after):
        if changed.now:
            present.append(_line(rules, after, changed))
        else:
            address = Address(changed.kind, changed.name)
            has_namesake = any(each.section and find(changed.name, each.held(after)) for each in rules.kinds)
            is_unclear = has_namesake or addresses.is_misleading(rules, before, address)
            name = addresses.in_full(address) if is_unclear else changed.name
            gone.append(f"Removed: {strike(name)}")
    return present + gone


def _line(rules: SheetRules[Any, Any], after: View, changed: Changed) -> str:
    kind, name, was, now = changed
    assert now
    assert kind.section
    if kind.section.prose or (was is None and not now.value):
        return f"{kind.title(after, name)}: {shortened(now.line, _LONGEST_TEXT)}"
    if addresses.is_misleading(rules, after, Address(kind, name)):
        now = now._replace(name=f"{kind.word} {now.name}")
    if was and was.value and was.value != now.value:
        now = now._replace(note=f"(was {was.value}) {now.note}".strip())
    elif was and changed.now and not now.value and was.name != changed.now.name:
        now = now._replace(note=f"(was {was.name}) {now.note}".strip())
    return now.line
