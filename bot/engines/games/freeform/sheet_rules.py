"""The rules of a Freeform sheet as a whole."""

from collections.abc import Sequence

from bot.engines.core.actor import Actor
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.games.freeform import posted_numbers, scope
from bot.engines.games.freeform.kinds import KINDS
from bot.engines.games.freeform.notation import VOCABULARY, refuse_several, refuse_unusable_name
from bot.engines.games.freeform.setting import FreeformSetting
from bot.engines.games.freeform.sheet import FreeformSheet
from bot.engines.sheets import entries
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import shared_names
from bot.refusal import Refusal


class FreeformSheets(SheetRules[FreeformSheet, FreeformSetting]):
    sheet_type = FreeformSheet
    kinds = KINDS

    def example_entries(self, setting: FreeformSetting) -> str:
        if setting.method:
            return f"{setting.method.example}, Damage 2d6, counter HP 20/20"
        return "Str 3, Attack d20+Str+2, Damage 2d6+Str, counter HP 20/20"

    def form(self, setting: FreeformSetting) -> Sequence[Question]:
        method = setting.method
        return (
            Question("A short description", "A caravan guard, far from home", "description"),
            Question("Numbers", method.example if method else "Str 3, Dex 1"),
            Question(
                "Rolls, which may use those numbers",
                "Attack d20+Str+2, Damage 2d6+Str",
                start="" if method else "Check d20",
            ),
            Question("Counters", "HP 20/20, Arrows 12", "counter"),
            Question("Gear", "Rope, 3 torches", entries.GEAR),
        )

    def notation(self, setting: FreeformSetting) -> Vocabulary:
        return VOCABULARY

    def interpret(self, given: Sequence[Entry], sheet: FreeformSheet, setting: FreeformSetting) -> list[Entry]:
        return posted_numbers.interpret(given, self.abilities(sheet, setting))

    def verify(self, actor: Actor[FreeformSheet], setting: FreeformSetting) -> None:
        """Every roll can be rolled, and can be written as one entry."""
        sheet = actor.sheet
        expander = scope.expander_when_full(sheet, setting)
        for name in (*sheet.numbers, *sheet.rolls):
            refuse_unusable_name(name)
        for name, formula in sheet.rolls.items():
            expander.roll(name)
            refuse_several(name, formula)

    def abilities(self, sheet: FreeformSheet, setting: FreeformSetting) -> list[str]:
        expander = scope.expander_of(sheet, setting)
        rolls = [name for name in expander.rolls if name in sheet.rolls or expander.usable(name)]
        return [*rolls, *expander.numbers]

    def affectable(self, sheet: FreeformSheet, setting: FreeformSetting) -> list[str]:
        """An effect stays on a defined roll while that lacks one of its names."""
        return list(scope.expander_of(sheet, setting).names.values())

    def verify_counters(self, before: FreeformSheet, actor: Actor[FreeformSheet], setting: FreeformSetting) -> None:
        """A counter that took a name would stand in for a value that only a GM lets a player change."""
        sheet = actor.sheet
        if sheet.counter_limits != before.counter_limits:
            self.verify(actor, setting)
        new = _counters_with_taken_names(sheet, setting) - _counters_with_taken_names(before, setting)
        # A sheet that comes with both keeps both, as an export of an earlier release may. The number is what rolls.
        if taken := shared_names(new, [*before.counters, *_names(before, setting)]):
            raise Refusal(
                f"{min(taken)} would be both a counter and a number or a roll. "
                "Remove the one that is there first, or choose another name."
            )


def _counters_with_taken_names(sheet: FreeformSheet, setting: FreeformSetting) -> set[str]:
    return shared_names(sheet.counters, _names(sheet, setting))


def _names(sheet: FreeformSheet, setting: FreeformSetting) -> list[str]:
    return [*sheet.numbers, *sheet.rolls, *setting.numbers, *setting.rolls]
