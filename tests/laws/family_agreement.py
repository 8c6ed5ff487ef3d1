"""The sheets, the family tree and the chronicle agree on every age and every parent."""

import re

from tests.laws.machine.play import Breach, Event, Law
from tests.laws.machine.steps import GM
from tests.laws.machine.stored import Stored

_FIELDS = ("age", "years_retired", "children", "births", "parent", "other_parent", "spouse", "former_spouses")


def _facts(stored: Stored):
    players = (each for each in stored.characters.values() if not each.npc)
    return [(each.name, each.retired, [getattr(each.sheet, field) for field in _FIELDS]) for each in players]


class FamiliesAgree(Law):
    async def check(self, event: Event) -> None:
        if self.play.game != "pendragon" or _facts(event.before) == _facts(event.after):
            return
        stored = event.after
        year = stored.campaign.setting.year
        for parent in stored.characters.values():
            if not parent.npc and parent.sheet.children:
                await self._check_children(stored, parent, year)

    async def _check_children(self, stored: Stored, parent, year: int) -> None:
        (tree,) = await self.play.ask(GM, f"/pendragon family character:{parent.name}")
        heirs = {
            link.child: each
            for each in stored.characters.values()
            for link in each.sheet.parents
            if link.id == parent.id and link.child and not each.npc and each.sheet.age is not None
        }
        for name, born in parent.sheet.children.items():
            heir = heirs.get(name)
            birth = parent.sheet.births.get(name)
            if heir and heir.sheet.year_of_birth(year) != born:
                raise Breach(
                    f"{parent.name}'s sheet has {name} born in {born}, and their own says Age {heir.sheet.age}."
                )
            shown = re.escape(heir.name if heir else name)
            age = heir.sheet.age if heir else year - born
            state = f"died in {birth.died}" if birth and birth.died is not None and not heir else f"Age {age}"
            if not re.search(rf"{shown}\b[^\n]{{0,60}}?{state}\b", tree.text):
                raise Breach(f"The tree does not show {name} with “{state}”: {tree.text}")
            if birth and birth.sex:
                (told,) = await self.play.ask(GM, f"/chronicle show year:{born}")
                sentences = re.findall(rf"[^.\n]*{shown}\b[^.\n]* born to ([^.\n]*)", told.text)
                if not any(parent.name in each and birth.other_parent in each for each in sentences):
                    raise Breach(f"The chronicle does not have {name} born to {parent.name} in {born}: {told.text}")
