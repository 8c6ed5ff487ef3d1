"""A rolled PenDragon Pass character."""

from collections.abc import Iterable

from bot.engines.core.scene import Tray
from bot.engines.core.starts import (
    STARTS,
    Allowance,
    Ask,
    Choose,
    Offer,
    Rate,
    StartRules,
    Step,
    best_of,
    one_of,
    shared_out,
    some_of,
)
from bot.engines.games.pendragon.setting import PAIRS, STATISTICS, TRAITS, PendragonSetting
from bot.engines.games.pendragon.sheets.abilities import stored_trait
from bot.engines.games.pendragon.sheets.ability_kinds import Training
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet
from bot.engines.sheets.names import find

START = STARTS["pendragon"]
_DICE = {name: START["size" if name == "SIZ" else "other_statistics"] for name in STATISTICS}
_ARMOUR = range(9)
_AGES = range(16, 41)


class PendragonStart(StartRules[PendragonSheet, PendragonSetting]):
    def roll(self, setting: PendragonSetting, tray: Tray) -> PendragonSheet:
        statistics = {
            name: max(START["lowest_statistic"], sum(tray.roll(each["dice"], 6)) + each["plus"])
            for name, each in _DICE.items()
        }
        skills = _skills(statistics, setting, tray)
        passions = (name for name in START["passion_names"] if not find(name, setting.skills))
        return PendragonSheet(
            statistics=statistics,
            age=START["age"],
            skills=skills,
            traits=stored_trait(one_of(tray, TRAITS), START["trait"]),
            passions=dict.fromkeys(some_of(tray, passions, START["passions"]), START["passion"]),
            armour=START["armour"],
            shield=True,
            spells=tuple(some_of(tray, setting.spells, START["spells"])),
        )

    def allowances(self, sheet: PendragonSheet, setting: PendragonSetting) -> list[Allowance]:
        def base(name: str) -> int:
            return setting.skills[name].base if name in setting.skills else 0

        # The best four skills stand for the weapon and the three others. All else comes out of the further points.
        targets = [START["weapon"], *[START["skill"]] * START["skills"]]
        best_first = sorted(sheet.skills, key=lambda name: sheet.skills[name], reverse=True)
        free = {name: max(target, base(name)) for name, target in zip(best_first, targets, strict=False)}
        points = sum(max(0, value - free.get(name, base(name))) for name, value in sheet.skills.items())
        average = sum(each["dice"] * 7 + each["plus"] * 2 for each in _DICE.values()) // 2
        famous = sum(max(sheet.trait(first), sheet.trait(PAIRS[first])) >= START["trait"] for first in sheet.traits)
        return [
            Allowance("statistic points (the average roll)", sum(sheet.statistics.values()), average),
            Allowance(f"skills (a weapon at {START['weapon']}, others at {START['skill']})", len(free), len(targets)),
            Allowance("further skill points", points, START["more_points"]),
            Allowance(f"trait at {START['trait']}", famous, 1),
            Allowance(f"passions at {START['passion']}", len(sheet.passions), START["passions"]),
            Allowance("points of armour", sheet.armour, START["armour"]),
            Allowance("shield", sheet.shield, 1),
            Allowance("Age", sheet.age is not None, 1),
            Allowance("spirit spell", len(sheet.spells), START["spells"]),
        ]

    def stages(self, sheet: PendragonSheet, setting: PendragonSetting) -> list[list[Step]]:
        statistics, _, further, *_ = self.allowances(sheet, setting)
        listed = [name for name, skill in setting.skills.items() if skill.arm]
        unlisted = [name for name in START["weapons"] if not find(name, setting.skills)]
        arms = sorted(listed or unlisted, key=lambda name: name not in START["weapons"])
        weapons = {name: (name, Training(START["weapon"])) for name in arms}
        peaceful = [name for name in sheet.skills if name not in arms]
        trait = START["trait"]
        return [
            [
                Ask("Statistics", "statistic", statistics),
                Offer("Weapon", "skill", weapons, label=f"A weapon at {START['weapon']}"),
                Choose("Skills", "skill", START["skills"], without=arms),
            ],
            [
                Rate("Skill values", "skill", peaceful, range(START["skill"], START["weapon"] + 1), further),
                Offer("Armour", "Armour", _numbered("Armour", _ARMOUR), str(START["armour"])),
                Offer("Shield", "Shield", {"Yes": ("Shield", True)}, "Yes", none="No"),
                Offer("Trait", "trait", _at(PAIRS, trait), label=f"A trait at {trait}"),
                Offer("Trait", "trait", _at(PAIRS.values(), trait), label=f"Or one of their opposites at {trait}"),
                Choose("Passions", "passion", START["passions"], first=START["passion_names"]),
                Choose("Spell", "spell", START["spells"]),
                Offer("Age", "Age", _numbered("Age", _AGES), str(START["age"])),
            ],
        ]


def _numbered(name: str, numbers: range) -> dict[str, tuple[str, int]]:
    return {str(number): (name, number) for number in numbers}


def _at(names: Iterable[str], value: int) -> dict[str, tuple[str, int]]:
    return {name: (name, value) for name in names}


def _skills(statistics: dict[str, int], setting: PendragonSetting, tray: Tray) -> dict[str, int]:
    def suitability(skill: str) -> int:
        return max((statistics[name] for name, suited in START["suited"].items() if skill in suited), default=0)

    def at_least(name: str, value: int) -> int:
        return max(value, setting.skills[name].base) if name in setting.skills else value

    listed = [name for name, skill in setting.skills.items() if skill.arm == "weapon"]
    # Where the campaign lists no weapon, the rules still know the usual ones by name.
    unlisted = [name for name in START["weapons"] if not find(name, setting.skills)]
    weapons = some_of(tray, [name for name in listed if name in START["weapons"]] or listed or unlisted, 1)
    peaceful = (name for name, skill in setting.skills.items() if not skill.arm)
    others = {name: at_least(name, START["skill"]) for name in best_of(tray, peaceful, START["skills"], suitability)}
    others = shared_out(tray, others, START["more_points"], lambda _: START["weapon"])
    return {name: at_least(name, START["weapon"]) for name in weapons} | others
