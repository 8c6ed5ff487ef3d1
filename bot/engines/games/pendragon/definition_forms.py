"""The forms by which a campaign of PenDragon Pass defines its skills and spirit spells."""

from collections.abc import Sequence
from typing import get_args

from bot.engines.core.definition_kinds import DefinitionKind
from bot.engines.core.menus import Pick
from bot.engines.games.pendragon.setting import HIGHEST, PendragonSetting, Skill, Spell, SpellEffect
from bot.engines.sheets import entries

_POINTS = ["variable", *map(str, range(1, 11))]
_WOUNDS = ("1d3", "1d4", "1d6", "2d6", "3d6")


def kinds(setting: PendragonSetting) -> list[DefinitionKind]:
    def skill(name: str) -> list[Pick]:
        now = setting.skills.get(name, Skill())
        return [
            Pick.number("Base value", now.base, 0, HIGHEST, usually=range(16)),
            Pick.of("Used to attack", ["weapon", "missile"], now.arm, none="No"),
        ]

    def spell(name: str) -> list[Pick]:
        now = setting.spells.get(name, Spell(points=1))
        effects = get_args(SpellEffect)
        gives = [str(now.wound)] if now.wound else [each.capitalize() for each in now.gives]
        does = Pick.of("What it gives, or the wound that it deals", [*gives, *map(str.capitalize, effects), *_WOUNDS])
        return [
            Pick.of("Points", _POINTS, str(now.points or "variable")),
            does._replace(start="\n".join(gives), most=len(effects), required=False),
            Pick.of("The target may resist", ["resisted"], "resisted" if now.resisted else "", none="No"),
            Pick.of("It is over at once", ["instant"], "instant" if now.instant else "", none="No"),
        ]

    def spell_entry(_opened: str, name: str, answers: Sequence[str]) -> str:
        points, does, *flags = answers
        value, variable = (points, "") if points.isdecimal() else ("", points)
        return entries.write("spell", name, value, does.splitlines(), variable, *flags)

    return [
        DefinitionKind(
            "skill",
            "Everyone has each at its base value.",
            setting.skills,
            skill,
            lambda _, name, answers: entries.write("skill", name, answers[0], (), answers[1]),
        ),
        DefinitionKind("spell", "The spirit spells that a character can learn.", setting.spells, spell, spell_entry),
    ]
