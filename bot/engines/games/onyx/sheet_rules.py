"""The rules of an Onyx Sky sheet as a whole."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.engines.forge_family.family_kinds import FamilySheets
from bot.engines.forge_family.family_sheets import ATTRIBUTES, FamilySetting
from bot.engines.games.onyx.kinds import KINDS
from bot.engines.games.onyx.sheet import OnyxSheet, verify
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.layout import Question


class OnyxSheets(FamilySheets[OnyxSheet]):
    sheet_type = OnyxSheet
    kinds = KINDS
    verify = staticmethod(verify)
    other_entries = ("skill {name} (Intelligence)", "weapon Spear 3", "armour Leathers d8", "technique Lunge")

    def notation(self, setting: FamilySetting) -> Vocabulary:
        return Vocabulary(headings={"defence": "defence"}, rewrite=partial(re.sub, r"(?<=\d)(\**) damage\b", r"\1"))

    def example_entries(self, setting: FamilySetting) -> str:
        skill = "Survival, specialization Forage (Survival), " if "Survival" in setting.skills else ""
        return f"Acuity d12, {skill}weapon Spear 3 (Strength) trained"

    def form(self, setting: FamilySetting) -> list[Question]:
        return [
            Question("Attributes, d6 to d30 (d8 is average)", start="\n".join(f"{name}: d8" for name in ATTRIBUTES)),
            Question("Trained skills (/campaign show lists them)", ", ".join(list(setting.skills)[:4])),
            Question("Specializations, each with its skill", "Forage (Survival)", "specialization"),
            Question(
                "Weapons, armour and techniques",
                "weapon Spear 3 (Strength) trained, armour Leathers d8, technique Lunge",
            ),
            Question("A short description", "A wanderer of the salt flats", "description"),
        ]

    def interpret(self, given: Sequence[Entry], sheet: OnyxSheet, setting: FamilySetting) -> list[Entry]:
        with_kinds = super().interpret(list(map(_with_evident_kind, given)), sheet, setting)
        return list(map(_without_shown_dice, with_kinds))


def _with_evident_kind(entry: Entry) -> Entry:
    """Armour is listed under Defence, and `Lunge ready` readies a technique."""
    if entry.kind:
        return entry
    if entry.heading == "defence" and entry.value and not entry.links and entry.key != "body":
        return replace(entry, kind="armour")
    return replace(entry, kind="ready") if "ready" in entry.flags and entry.heading != "technique" else entry


def _without_shown_dice(entry: Entry) -> Entry:
    """A pasted sheet shows the dice of skills, specializations and defences, which follow from their attributes."""
    is_derived = entry.heading in ("skill", "specialization", "defence") and entry.kind in ("", entry.heading)
    return replace(entry, value="") if is_derived and entry.links and "d" in entry.value else entry
