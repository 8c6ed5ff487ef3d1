"""Reading and writing the skills and spirit spells that a campaign of PenDragon Pass defines."""

import dataclasses
from typing import get_args

from bot.engines.core.system import DefinitionRules
from bot.engines.games.pendragon import definition_forms
from bot.engines.games.pendragon.setting import HIGHEST, Damage, PendragonSetting, Skill, Spell, SpellEffect
from bot.engines.games.pendragon.sheets.entry_names import RESERVED
from bot.engines.sheets import entries, reading
from bot.engines.sheets.entries import Entry, Vocabulary
from bot.engines.sheets.layout import ALL, Item, Section
from bot.engines.sheets.names import find, pick, refuse_duplicate_names, without_name

_VOCABULARY = Vocabulary({"skill", "spell"}, {"weapon", "missile", "variable", "resisted", "instant", "lasting"})
_EXAMPLE = "spell Slow 2 resisted; spell Ironhand (skill, damage) variable; skill Whip 2 weapon"


class PendragonDefinitions(DefinitionRules[PendragonSetting]):
    kinds = staticmethod(definition_forms.kinds)

    def define(self, setting: PendragonSetting, text: str, replace: bool) -> PendragonSetting:
        skills = {} if replace else dict(setting.skills)
        spells = {} if replace else dict(setting.spells)
        for entry in reading.definitions(text, _VOCABULARY, _EXAMPLE):
            if entry.kind == "spell":
                spells[find(entry.name, [*spells, *setting.spells]) or entry.name] = _spell(entry)
            else:
                skills[find(entry.name, [*skills, *setting.skills]) or entry.name] = _skill(entry)
        refuse_duplicate_names(skills, spells)
        return setting.but(skills=skills, spells=spells)

    def defined(self, setting: PendragonSetting) -> dict[str, str]:
        skills = {
            name: entries.write("skill", name, each.base, (), each.arm or "") for name, each in setting.skills.items()
        }
        return skills | {name: _spell_entry(name, spell) for name, spell in setting.spells.items()}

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


def _skill(entry: Entry) -> Skill:
    if entry.key in RESERVED:
        raise entry.refusal("on a sheet that word means something other than a skill", "skill Whip 2 weapon")
    entry.allow("weapon", "missile")
    base = entry.number(0, HIGHEST) if entry.value else 0
    if "missile" in entry.flags:
        return Skill(base=base, arm="missile")
    return Skill(base=base, arm="weapon" if entry.flags else None)


def _spell(entry: Entry) -> Spell:
    entry.allow("variable", "resisted", "instant", "lasting", links=True)
    if "d" in entry.value:
        entry = dataclasses.replace(entry, value="", links=(entry.value, *entry.links))
    if "variable" in entry.flags and entry.value:
        raise entry.refusal("a spell has a number of points or is variable, not both", "spell Slow 2 resisted")
    gives = []
    wound = None
    for link in entry.links:
        if dice := entry.with_value(link):
            wound = Damage.read(dice, "spell Spark 1 (1d4) resisted")
        else:
            gives.append(pick(link, get_args(SpellEffect), "effect of a spell"))
    if (wound and gives) or ("healing" in gives and len(set(gives)) > 1):
        raise entry.refusal("a spell heals, or wounds, or gives bonuses, and only one of those")
    points = None
    if "variable" not in entry.flags:
        points = entry.number(1, HIGHEST, "spell Slow 2") if entry.value else 1
    flags = {"resisted": "resisted" in entry.flags, "instant": "instant" in entry.flags}
    spell = Spell.checked({"points": points, "gives": tuple(dict.fromkeys(gives)), "wound": wound, **flags})
    if "lasting" in entry.flags and not spell.lasts:
        raise entry.refusal("a spell that heals, wounds or is instant does not last", "spell Slow 2 resisted")
    return spell


def _spell_entry(name: str, spell: Spell) -> str:
    links = [str(spell.wound)] if spell.wound else map(str.capitalize, spell.gives)
    return entries.write("spell", name, spell.points or "", links, *spell.flags)
