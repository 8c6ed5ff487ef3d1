"""The rules of a Forge Engine sheet as a whole."""

from bot.engines.forge_family.family_kinds import FamilySheets
from bot.engines.forge_family.family_sheets import ATTRIBUTES, FamilySetting
from bot.engines.games.forge.kinds import KINDS
from bot.engines.games.forge.sheet import ForgeSheet, verify
from bot.engines.sheets.entries import Vocabulary
from bot.engines.sheets.layout import Question


class ForgeSheets(FamilySheets[ForgeSheet]):
    sheet_type = ForgeSheet
    kinds = KINDS
    verify = staticmethod(verify)
    other_entries = ("skill {name} 2 (Agility)", "weapon Knife 1", "armour Vest 2")

    def notation(self, setting: FamilySetting) -> Vocabulary:
        return Vocabulary(names={"armour"}, headings={"protection": "armour"})

    def example_entries(self, setting: FamilySetting) -> str:
        skill = "Athletics 2, " if "Athletics" in setting.skills else ""
        return f"Strength 3, {skill}skill Blades 2 (Agility), weapon Knife 1 (Blades), armour Vest 2"

    def form(self, setting: FamilySetting) -> list[Question]:
        return [
            Question("Attributes, 1 to 5 (2 is average)", start="\n".join(f"{name}: 2" for name in ATTRIBUTES)),
            Question("Skills, 1 to 5 (/campaign show lists them)", "Athletics 2, Perception 1, Blades 2 (Agility)"),
            Question("Weapons, each with its skill", "Knife 1 (Blades)", "weapon"),
            Question("Armour", "Vest 2", "armour"),
            Question("A short description", "A courier who never opens the parcel", "description"),
        ]
