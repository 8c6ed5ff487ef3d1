"""A rolled Onyx Sky character."""

from bot.engines.core.scene import Tray
from bot.engines.core.starts import STARTS, Allowance, Ask, Choose, StartRules, Step, best_of, one_of, some_of
from bot.engines.forge_family.family_sheets import ATTRIBUTES, FamilySetting
from bot.engines.forge_family.fighting import is_missile
from bot.engines.games.onyx.sheet import STEPS, OnyxSheet, Skill
from bot.engines.sheets.names import MAX_NAME, find

START = STARTS["onyx"]


def specializations_of(skill: str) -> list[str]:
    suggested: list[str] = START["specializations"].get(skill, [f"{skill} under pressure"[-MAX_NAME:].strip()])
    return suggested


class OnyxStart(StartRules[OnyxSheet, FamilySetting]):
    def roll(self, setting: FamilySetting, tray: Tray) -> OnyxSheet:
        dice = dict(zip(some_of(tray, ATTRIBUTES, len(ATTRIBUTES)), START["dice"], strict=True))
        skills = best_of(tray, setting.skills, START["skills"], lambda name: dice[setting.skills[name]])
        narrower = [
            (name, skill) for skill in skills for name in specializations_of(skill) if not find(name, setting.skills)
        ]
        wielded_by = max(START["weapons"], key=lambda attribute: dice[attribute])
        weapon = {"damage": START["damage"], "attribute": wielded_by, "trained": True}
        specializations = dict(some_of(tray, narrower, 1))
        weapon_name = one_of(tray, START["weapons"][wielded_by])
        suitable = START["missile_techniques" if is_missile(weapon_name) else "techniques"]
        return OnyxSheet.checked(
            {
                "attributes": {name: dice[name] for name in ATTRIBUTES},
                "skills": dict.fromkeys(skills, Skill()),
                "specializations": specializations,
                "weapons": {weapon_name: weapon},
                "techniques": some_of(tray, suitable, 1),
                "armour": {one_of(tray, START["armour"]): START["armour_die"]},
            }
        )

    def allowances(self, sheet: OnyxSheet, setting: FamilySetting) -> list[Allowance]:
        average = len(ATTRIBUTES) * STEPS.index(OnyxSheet().body_die)
        steps = sum(STEPS.index(sheet.die(name)) for name in ATTRIBUTES)
        return [
            Allowance("attribute steps", steps - average, sum(map(STEPS.index, START["dice"])) - average),
            Allowance("skills", sum(skill.trained for skill in sheet.skills.values()), START["skills"]),
            Allowance("specialization", len(sheet.specializations), 1),
            Allowance("weapon", len(sheet.weapons), 1),
            Allowance("technique", len(sheet.techniques), 1),
            Allowance("armour", len(sheet.armour), 1),
        ]

    def stages(self, sheet: OnyxSheet, setting: FamilySetting) -> list[list[Step]]:
        steps, *_ = self.allowances(sheet, setting)
        best = max(START["weapons"], key=sheet.die)
        return [
            [
                Ask("Attributes", "attribute", steps),
                Choose("Skills", "skill", START["skills"]),
                Choose("Armour", "armour"),
            ],
            [
                Choose("Specialization", "specialization"),
                Choose("Weapon", "weapon", first=START["weapons"][best]),
                Choose("Technique", "technique", first=START["techniques"]),
            ],
        ]
