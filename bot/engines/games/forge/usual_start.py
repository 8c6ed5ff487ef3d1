"""A rolled Forge Engine character."""

from bot.engines.core.scene import Tray
from bot.engines.core.starts import STARTS, Allowance, Ask, Choose, Rate, StartRules, Step, best_of, one_of, shared_out
from bot.engines.forge_family.family_sheets import ATTRIBUTES, RULES, FamilySetting
from bot.engines.games.forge.sheet import HIGHEST, ForgeSheet
from bot.engines.sheets.names import find

START = STARTS["forge"]


class ForgeStart(StartRules[ForgeSheet, FamilySetting]):
    def roll(self, setting: FamilySetting, tray: Tray) -> ForgeSheet:
        defaults = dict.fromkeys(ATTRIBUTES, RULES["average"])
        attributes = shared_out(tray, defaults, START["attribute_points"], lambda _: START["highest_attribute"])
        style = max(
            START["fighting"], key=lambda each: attributes[setting.attribute_of(each["skill"]) or each["attribute"]]
        )
        fighting = find(style["skill"], setting.skills) or style["skill"]
        others = (name for name in setting.skills if name != fighting)
        chosen = [fighting, *best_of(tray, others, START["skills"] - 1, lambda name: attributes[setting.skills[name]])]
        ratings = shared_out(
            tray, dict.fromkeys(chosen, 1), START["ratings"] - len(chosen), lambda _: START["highest_skill"]
        )
        return ForgeSheet.checked(
            {
                "attributes": attributes,
                "skills": {
                    name: {"rating": rating, "attribute": None if name in setting.skills else style["attribute"]}
                    for name, rating in ratings.items()
                },
                "weapons": {one_of(tray, style["weapons"]): {"rating": START["gear_rating"], "wielded_by": fighting}},
                "armour": {one_of(tray, START["armour"]): START["gear_rating"]},
            }
        )

    def allowances(self, sheet: ForgeSheet, setting: FamilySetting) -> list[Allowance]:
        points = sum(sheet.rating(name) - RULES["average"] for name in ATTRIBUTES)
        return [
            Allowance("attribute points", points, START["attribute_points"]),
            Allowance("skill ratings", sum(skill.rating for skill in sheet.skills.values()), START["ratings"]),
            Allowance("weapon", len(sheet.weapons), 1),
            Allowance("armour", len(sheet.armour), 1),
        ]

    def stages(self, sheet: ForgeSheet, setting: FamilySetting) -> list[list[Step]]:
        points, ratings, *_ = self.allowances(sheet, setting)
        fighting = [style["skill"] for style in START["fighting"]]
        wielded = [name for style in START["fighting"] if style["skill"] in sheet.skills for name in style["weapons"]]
        return [
            [
                Ask("Attributes", "attribute", points),
                Choose("Skills", "skill", START["skills"], first=fighting),
                Choose("Armour", "armour"),
            ],
            [
                Rate("Ratings", "skill", sheet.skills, range(1, HIGHEST + 1), ratings),
                Choose("Weapon", "weapon", first=wielded),
            ],
        ]
