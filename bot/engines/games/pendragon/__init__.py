"""PenDragon Pass, by David Dunham."""

from collections.abc import Sequence

from bot.engines.core.actor import Change
from bot.engines.core.scene import AdvancementRules, Scene
from bot.engines.core.sheet_rules import SheetRules
from bot.engines.core.system import Calendar, DefinitionRules, GameSystem, RollRules
from bot.engines.games.pendragon import definition_forms, experience, magic, rolls
from bot.engines.games.pendragon import setting as settings
from bot.engines.games.pendragon.actions import ACTIONS
from bot.engines.games.pendragon.chronicle import PendragonChronicle
from bot.engines.games.pendragon.combat import attacks, healing
from bot.engines.games.pendragon.dynasty import family_changes, heirs, shared_facts
from bot.engines.games.pendragon.fighting import PendragonCombat
from bot.engines.games.pendragon.menus import PendragonMenus
from bot.engines.games.pendragon.setting import STATISTICS, PendragonSetting
from bot.engines.games.pendragon.sheets import entry_names, family_kinds, notation, wounds
from bot.engines.games.pendragon.sheets.abilities import STATUS_A_POINT
from bot.engines.games.pendragon.sheets.kinds import KINDS
from bot.engines.games.pendragon.sheets.lookups import verify
from bot.engines.games.pendragon.sheets.sheet import PendragonActor, PendragonSheet
from bot.engines.games.pendragon.usual_start import PendragonStart
from bot.engines.games.pendragon.winter import training, years
from bot.engines.sheets.layout import ALL, Item, Purchase, Question, Section
from bot.engines.sheets.names import shared_names, without_name
from bot.text.markup import code
from bot.text.wording import count, listing


class PendragonSheets(SheetRules[PendragonSheet, PendragonSetting]):
    sheet_type = PendragonSheet
    kinds = KINDS
    aliases = settings.ALIASES | {"unconscious": entry_names.FAINTS_BELOW}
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
        family_kinds.refuse_if_born_after_child(before, after, setting.year)

    def relatives(self, sheet: PendragonSheet) -> list[str]:
        spouses = [spouse.name for spouse in sheet.spouses]
        return [*spouses, *(parent.name for parent in sheet.parents), *sheet.children]

    def is_own_value_moved(self, before: PendragonSheet, after: PendragonSheet) -> bool:
        return before.age != after.age

    def retirement(self, sheet: PendragonSheet, setting: PendragonSetting) -> str:
        return f" in the year {setting.year - sheet.years_retired}" + (
            "" if sheet.age is None else f", at Age {sheet.age}"
        )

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


class PendragonRolls(RollRules[PendragonSheet, PendragonSetting]):
    options = ("modifier",)
    plan = staticmethod(rolls.plan)
    fallbacks = staticmethod(rolls.fallbacks)

    def example_roll(self, setting: PendragonSetting) -> str:
        return "what:Awareness"

    def menu(self, sheet: PendragonSheet, setting: PendragonSetting) -> list[str]:
        return sheet.with_directed_traits(sheet.own_abilities())

    def named_dice(self, sheet: PendragonSheet, setting: PendragonSetting) -> dict[str, str]:
        return {"Damage": str(sheet.damage)} if sheet.damage else {}


class PendragonAdvancement(AdvancementRules[PendragonSheet, PendragonSetting]):
    def balance(self, sheet: PendragonSheet) -> str:
        held = {"Status point": sheet.status_points, "saved training": sheet.saved_trainings}
        return listing(count(amount, unit) for unit, amount in held.items() if amount)

    def purchases(self, actor: PendragonActor, scene: Scene[PendragonSetting]) -> list[Purchase]:
        return experience.purchases(actor.sheet, scene.setting)

    def prices(self, scene: Scene[PendragonSetting]) -> str:
        if scene.setting.winter:
            winter = f"It is winter, so there are also {code('/pendragon experience')} and {code('/pendragon train')}."
        else:
            winter = f"Checks and training wait for {code('/pendragon winter')}."
            winter += f" Trainings saved from skipped years are spent with {code('/pendragon train')}."
        return f"Each {STATUS_A_POINT:,} Status gives a point for any skill, trait, passion or statistic. {winter}"

    def occasion(self, setting: PendragonSetting) -> str:
        return f"{'Winter of the' if setting.winter else 'The'} year {setting.year}"

    def advance(self, actor: PendragonActor, name: str, words: str, scene: Scene[PendragonSetting]) -> Change:
        return experience.spend_status_point(actor, name, scene.setting)


class PendragonDefinitions(DefinitionRules[PendragonSetting]):
    defined = staticmethod(settings.defined)
    kinds = staticmethod(definition_forms.kinds)

    def define(self, setting: PendragonSetting, text: str, replace: bool) -> PendragonSetting:
        return settings.define(setting, text, replace, entry_names.RESERVED)

    def undefine(self, setting: PendragonSetting, name: str) -> PendragonSetting:
        return setting.but(skills=without_name(setting.skills, name), spells=without_name(setting.spells, name))

    def setting_sections(self, setting: PendragonSetting) -> list[Section]:
        def bases(title: str, arm: str | None) -> Section:
            skills = [Item(name, str(skill.base)) for name, skill in setting.skills.items() if skill.arm == arm]
            return Section(f"{title}, at their base", skills, ALL)

        return [
            Section.of_text("Season", "It is winter." if setting.winter else ""),
            bases("Skills", None),
            bases("Weapons", "weapon"),
            bases("Missiles", "missile"),
            Section("Spirit spells", [Item(name, note=f"({spell.summary})") for name, spell in setting.spells.items()]),
        ]


SYSTEM = GameSystem(
    key="pendragon",
    title="PenDragon Pass",
    setting_type=PendragonSetting,
    summary=(
        "Roll a d20 under your value; exactly the value is a critical. When two roll, the higher success wins: "
        f"{code('/roll')} with {code('opponent:')} and {code('against:')}.\n\n"
        "In a fight, “Attack” settles a whole exchange, down to the wound. Each wound can have "
        f"{code('/pendragon first-aid')} once and the spell Heal once.\n\n"
        f"The GM gives checks with {code('/pendragon check')}. {code('/pendragon winter')} posts a checklist for "
        "experience, training and family, and spring turns the year. "
        f"{code('/pendragon skip')} lets the children grow up, and {code('/pendragon heir')} gives one a sheet."
    ),
    sheets=PendragonSheets(),
    rolls=PendragonRolls(),
    advancement=PendragonAdvancement(),
    definitions=PendragonDefinitions(),
    combat=PendragonCombat(),
    starts=PendragonStart(),
    menus=PendragonMenus(),
    calendar=lambda setting: Calendar(setting.year, setting.elapsed),
    chronicle=PendragonChronicle(),
    actions=ACTIONS,
    commands=(
        *(attacks.GetUp, attacks.TakeDamage, healing.Treat),
        *(experience.GrantChecks, experience.RollExperience, experience.GainStatus),
        *(magic.SpendMagic, magic.AddLastingSpell, magic.UseDivineSpell),
        wounds.Hurt,
        family_changes.Marry,
        *(training.RollTraining, training.Train, training.FillSkills),
    ),
)
