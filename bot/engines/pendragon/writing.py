"""A sheet of PenDragon Pass from entries."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bot.engines.documents import MAX_AMOUNT
from bot.engines.entries import Entry, Vocabulary
from bot.engines.names import MAX_NAME, find, fold, nearest, pick, with_name
from bot.engines.pendragon import wounds
from bot.engines.pendragon.setting import (
    ALIASES,
    HIGHEST,
    MAX_YEAR,
    PAIRS,
    RULES,
    STATISTICS,
    TRAITS,
    Damage,
    PendragonSetting,
)
from bot.engines.pendragon.sheet import (
    CONDITIONS,
    MAX_POINTS,
    PAIR_SUM,
    STATUS_A_POINT,
    Hero,
    Parent,
    PendragonSheet,
    Uses,
    Weapon,
    Wound,
    ability,
    lead,
)
from bot.markup import code
from bot.refusal import Refusal

SWITCHES = {"Shield": "shield", "Mounted": "mounted"} | CONDITIONS
NUMBERS = {
    "Age": ("age", 0, MAX_YEAR),
    "Status": ("status", 0, MAX_AMOUNT),
    "Armour": ("armour", 0, MAX_POINTS),
    "Foes": ("foes", 1, HIGHEST),
}
_DERIVED = ("Hit points", "Magic points", "Healing rate", "Unconscious", "Damage", "Status points", "Wound")
RESERVED = {fold(name): name for name in (*STATISTICS, *TRAITS, *SWITCHES, *NUMBERS, *_DERIVED)} | {
    alias: name for alias, name in ALIASES.items() if name not in RULES["skills"]
}
RESERVED |= {"faints below": "Unconscious", "unconscious below": "Unconscious"}
_KINDS = {"skill", "trait", "passion", "weapon", "spell", "divine", "child", "parent", "check", "lasting"}
WOUND_FLAGS = ("bandaged", "enchanted")
_FLAGS = {"weapon", *WOUND_FLAGS}
_PASSION_WORDS = tuple(fold(word) for word in RULES["passion_words"])


def vocabulary(setting: PendragonSetting) -> Vocabulary:
    return Vocabulary(_KINDS, _FLAGS, names={*RESERVED, *map(fold, setting.skills)}, openings=_PASSION_WORDS)


def is_passion(name: str) -> bool:
    return re.split(r"[ :]", fold(name))[0] in _PASSION_WORDS


class Writer:
    """Gathers entries as field values, so that the sheet is validated once."""

    def __init__(self, actor: Hero, setting: PendragonSetting) -> None:
        self.actor, self.setting = actor, setting
        self.values: dict[str, Any] = dict(actor.sheet.__dict__)
        self.values |= {"skills": dict(actor.sheet.skills), "passions": dict(actor.sheet.passions)}
        self.skill_names = {fold(name): name for name in (*setting.skills, *actor.sheet.skills)}
        self.passion_names = {fold(name): name for name in actor.sheet.passions}
        self.hints: list[str] = []
        self.traits: dict[str, int] = {}
        self.later: list[Callable[[PendragonSheet], PendragonSheet]] = []
        """What depends on the rest of the sheet."""

    def sheet(self, given: Sequence[Entry]) -> PendragonSheet:
        for entry in given:
            self._take(entry)
        if not self.actor.id:
            self.values["status_used"] = self.values["status"] // STATUS_A_POINT
        sheet = PendragonSheet.checked(self.values | {"traits": self.values["traits"] | self._pairs()})
        for step in self.later:
            sheet = step(sheet)
        return wounds.nursed(sheet)

    def _put(self, field: str, name: str, value: object) -> None:
        self.values[field] = with_name(self.values[field], name, value)

    def _take(self, entry: Entry) -> None:
        name = RESERVED.get(entry.key)
        if reader := _READERS.get(entry.kind):
            reader(self, entry)
        elif name in TRAITS or entry.kind == "trait":
            entry.allow()
            self.traits[pick(name or entry.name, TRAITS, "trait")] = entry.number(0, HIGHEST, "Honest 13")
        elif name and entry.kind:
            raise entry.refusal(f"{name} cannot be the name of a {entry.kind}")
        elif name:
            self._reserved(entry, name)
        else:
            self._ability(entry)

    def _reserved(self, entry: Entry, name: str) -> None:
        entry.allow(*(WOUND_FLAGS if name == "Wound" else ()), value=name not in SWITCHES)
        if name in STATISTICS:
            self._put("statistics", name, entry.number(0, HIGHEST, f"{name} 12"))
        elif name in SWITCHES:
            self.values[SWITCHES[name]] = True
        elif name in NUMBERS:
            field, low, high = NUMBERS[name]
            self.values[field] = entry.number(low, high, f"{name} 2")
        elif name == "Damage":
            self.later.append(partial(_state_damage, Damage.read(entry, "Damage 5d6")))
        elif name == "Status points":
            points = entry.number(0, MAX_POINTS)
            self.later.append(lambda sheet: sheet.but(status_used=sheet.status // STATUS_A_POINT - points))
        elif name == "Wound":
            flags = {flag: flag in entry.flags for flag in WOUND_FLAGS}
            size, listed = entry.number(1, MAX_AMOUNT, "wound 4"), self.values["wounds"]
            self.values["wounds"] = (*listed, Wound(number=wounds.next_number(listed), size=size, **flags))
        elif name in ("Hit points", "Magic points"):
            self.later.append(partial(_state_resource, name, *entry.resource(0, MAX_POINTS, f"{name} 20")))
        else:
            self._put("stated", name, entry.number(0, MAX_POINTS, f"{name} 3"))

    def _ability(self, entry: Entry) -> None:
        dice = [each for link in entry.links if (each := entry.with_value(link))]
        # Tables write `Hate (Trolls)` and `Lore (Dragons)`.
        name = " ".join([entry.name, *(link for link in entry.links if not entry.with_value(link))])[:MAX_NAME]
        name = ALIASES.get(fold(name), name)
        value = entry.number(0, HIGHEST, f"{name} 12" if entry.value else "Sword 12")
        key = fold(name)
        by_name = key in self.passion_names or (is_passion(name) and key not in self.skill_names)
        if entry.kind == "passion" or (not entry.kind and by_name):
            if dice or entry.flags or key in self.skill_names:
                raise entry.refusal("a passion has a name of its own and a value, and no more", "Hate Trolls 14")
            if key not in self.passion_names:
                self._point_out_slip(name, "passion")
            self.values["passions"][self.passion_names.setdefault(key, name)] = value
            return
        entry.allow("weapon", links=True)
        if key in self.passion_names:
            raise entry.refusal("that is a passion on this sheet")
        if key not in self.skill_names:
            self._point_out_slip(name, "skill")
        name = self.skill_names.setdefault(key, name)
        self.values["skills"][name] = value
        if dice or entry.flags or entry.kind == "weapon":
            earlier = self.values["weapons"].get(name, Weapon())
            damage = Damage.read(dice[0], "Bow 12 (3d6)") if dice else earlier.damage
            marked = earlier.hand_to_hand or bool(entry.flags) or entry.kind == "weapon"
            self._put("weapons", name, Weapon(hand_to_hand=marked, damage=damage))

    def _point_out_slip(self, name: str, kind: str) -> None:
        sheet = self.actor.sheet
        if near := nearest(name, [*sheet.skills, *sheet.passions, *self.setting.skills, *RESERVED.values()], 80):
            removal = code(f"/character remove entry:{name}")
            self.hints.append(f"{name} is a new {kind}. If you meant {near[0]}, {removal} takes it off.")

    def _pairs(self) -> dict[str, int]:
        for first, second in PAIRS.items():
            both = [self.traits[name] for name in (first, second) if name in self.traits]
            if len(both) == 2 and min(both) != max(0, PAIR_SUM - max(both)):
                raise Refusal(f"{first} and {second} add up to {PAIR_SUM}. Give one, and the other follows.")
        in_order = sorted(self.traits.items(), key=lambda trait: trait[1])
        return {first: value for name, given in in_order for first, value in lead(name, given).items()}

    def _spirit_spell(self, entry: Entry) -> str:
        hint = f"A GM adds one like {code(f'/campaign define entries:spell {entry.name} 2')}."
        return pick(entry.name, self.setting.spells, "spirit spell", hint=hint)

    def _spell(self, entry: Entry) -> None:
        entry.allow(value=False)
        self.values["spells"] = tuple(dict.fromkeys((*self.values["spells"], self._spirit_spell(entry))))

    def _lasting(self, entry: Entry) -> None:
        entry.allow()
        self._put("lasting", self._spirit_spell(entry), entry.number(1, HIGHEST, "lasting Protection 2"))

    def _divine(self, entry: Entry) -> None:
        entry.allow()
        left, most = entry.resource(1, HIGHEST, "divine Shield 2")
        earlier = self.values["divine"].get(find(entry.name, self.values["divine"]), Uses(most=most))
        spent = min(most, earlier.spent if left is None else most - left)
        self._put("divine", entry.name, Uses(most=most, spent=spent))

    def _child(self, entry: Entry) -> None:
        entry.allow()
        self._put("children", entry.name, entry.number(-MAX_YEAR, MAX_YEAR, "child Orla 1325"))

    def _parent(self, entry: Entry) -> None:
        self.values["parent"] = Parent.checked({"name": entry.phrase})

    def _check(self, entry: Entry) -> None:
        def checked(sheet: PendragonSheet) -> PendragonSheet:
            name = ability(self.actor.holding(sheet), entry.phrase, self.setting)
            return sheet.but(checks=tuple(dict.fromkeys((*sheet.checks, name))))

        self.later.append(checked)


_READERS = {
    "spell": Writer._spell,
    "divine": Writer._divine,
    "lasting": Writer._lasting,
    "child": Writer._child,
    "parent": Writer._parent,
    "check": Writer._check,
}


def _state_damage(damage: Damage, sheet: PendragonSheet) -> PendragonSheet:
    """A value that the statistics give anyway is not fixed, so a sheet that is pasted back still follows them."""
    derived = sheet.but(stated_damage=None)
    return derived if derived.damage == damage else sheet.but(stated_damage=damage)


def _state_resource(name: str, left: int | None, most: int, sheet: PendragonSheet) -> PendragonSheet:
    derived = sheet.but(stated={other: value for other, value in sheet.stated.items() if other != name})
    is_derived = most == (derived.hit_points if name == "Hit points" else derived.magic_points)
    sheet = derived if is_derived else sheet.but(stated=dict([*sheet.stated.items(), (name, most)]))
    if left is None:
        return sheet
    return wounds.moved(sheet, left - sheet.hit_points_left) if name == "Hit points" else sheet.with_magic(left)
