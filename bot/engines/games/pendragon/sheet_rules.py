"""The rules of a PenDragon Pass sheet as a whole."""

from collections.abc import Sequence

from bot.engines.core.sheet_rules import SheetRules
from bot.engines.games.pendragon import experience
from bot.engines.games.pendragon.dynasty import heirs, shared_facts
from bot.engines.games.pendragon.setting import ALIASES, STATISTICS, PendragonSetting
from bot.engines.games.pendragon.sheets import child_kinds, entry_names, notation, wounds
from bot.engines.games.pendragon.sheets.kinds import KINDS
from bot.engines.games.pendragon.sheets.lookups import verify
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.winter import years
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import shared_names


class PendragonSheets(SheetRules[PendragonSheet, PendragonSetting]):
    sheet_type = PendragonSheet
    kinds = KINDS
    aliases = ALIASES | {"unconscious": entry_names.FAINTS_BELOW}
    interpret = staticmethod(notation.interpret)
    notation = staticmethod(notation.notation)
    after_option = staticmethod(heirs.after_option)
    after_rename = staticmethod(heirs.after_rename)
    concerns_relatives = staticmethod(shared_facts.concerns_relatives)
    follow_relatives = staticmethod(shared_facts.follow_relatives)
    after_years_deleted = staticmethod(years.after_retired_years)
    after_return = staticmethod(years.after_return)
    as_imported = staticmethod(years.as_imported)

    def example_entries(self, setting: PendragonSetting) -> str:
        return "SIZ 12, DEX 11, STR 12, CON 14, POW 11, APP 10, Age 21, Sword 15, Honest 13, armour 4"

    def form(self, setting: PendragonSetting) -> Sequence[Question]:
        return (
            Question("Statistics and Age", start="SIZ 12, DEX 11, STR 12, CON 12, POW 11, APP 10, Age 21"),
            Question("Skills", "Sword 15, Awareness 10, First Aid 10, Bow 12 (3d6)", heading="Skills"),
            Question("Traits and passions", "Honest 13, Valorous 15, Hate Trolls 14", heading="Passions"),
            Question("Gear and magic", "armour 4, shield, spell Heal, divine Shield 2", heading="Gear"),
            Question("A short description", "A horse-breeder of the Vale", "description"),
        )

    def after_update(self, before: PendragonActor, after: PendragonSheet, setting: PendragonSetting) -> PendragonSheet:
        after = wounds.with_chirurgery_if_needed(after)
        return experience.with_pre_winter_values(before.sheet, after, setting) if before.id else after

    def verify_change(self, before: PendragonSheet, after: PendragonSheet, setting: PendragonSetting) -> None:
        child_kinds.refuse_if_born_after_child(before, after, setting.year)

    def relatives(self, sheet: PendragonSheet) -> list[str]:
        spouses = [spouse.name for spouse in sheet.spouses]
        return [*spouses, *(parent.name for parent in sheet.parents), *sheet.children]

    def is_own_value_moved(self, before: PendragonSheet, after: PendragonSheet) -> bool:
        return before.age != after.age

    def retirement(self, sheet: PendragonSheet, setting: PendragonSetting) -> str:
        age = "" if sheet.age is None else f", at Age {sheet.age}"
        return f" in the year {setting.year - sheet.years_retired}{age}"

    def verify(self, actor: PendragonActor, setting: PendragonSetting) -> None:
        verify(actor.sheet, setting)

    def lacks(self, actor: PendragonActor) -> list[str]:
        return [] if actor.npc else [name for name in STATISTICS if name not in actor.sheet.statistics]

    def fills_blanks(self, before: PendragonSheet, after: PendragonSheet) -> bool:
        """The blanks are the statistics and the Age."""
        filled = before.but(
            statistics=after.statistics | before.statistics, age=after.age if before.age is None else before.age
        )
        return KINDS.guarded(filled) == KINDS.guarded(after)

    def abilities(self, sheet: PendragonSheet, setting: PendragonSetting) -> list[str]:
        return sheet.with_directed_traits(sheet.abilities(setting))

    def name_clashes(self, sheet: PendragonSheet, setting: PendragonSetting) -> set[str]:
        return shared_names(setting.skills, [*sheet.passions, *sheet.directed_traits])
