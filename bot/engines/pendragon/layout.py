"""How a sheet of PenDragon Pass reads."""

from bot.engines.layout import ALL, Item, Section
from bot.engines.names import fold
from bot.engines.pendragon.setting import PAIRS, STATISTICS, PendragonSetting
from bot.engines.pendragon.sheet import STATUS_A_POINT, Hero, PendragonSheet, Wound


def sections(actor: Hero, setting: PendragonSetting) -> list[Section]:
    sheet = actor.sheet
    pairs = [first for first in PAIRS if first in sheet.traits or not actor.npc]
    traits = [_rolled(name, sheet.trait(name)) for first in pairs for name in (first, PAIRS[first])]
    statistics = [_rolled(name, sheet.statistics[name]) for name in STATISTICS if name in sheet.statistics]
    spells = [Item(name, detail=f"Points and effect: {setting.spells[name].summary}.") for name in sheet.spells]
    divine = [Item(name, f"{uses.most - uses.spent}/{uses.most}") for name, uses in sheet.divine.items()]
    family = [Item(name, str(born), detail="The year of birth.") for name, born in sheet.children.items()]
    return [
        Section("Condition", [Item(name) for name in sheet.conditions], ALL),
        Section("Statistics", statistics, 3),
        Section("Body", _body(sheet), 2),
        Section("Wounds", [_wound(wound) for wound in sheet.wounds]),
        Section("Skills", [_skill(sheet, name) for name in sorted(sheet.skills, key=fold)], ALL),
        Section("Passions", [_rolled(name, sheet.passions[name]) for name in sorted(sheet.passions, key=fold)], ALL),
        Section("Spirit magic", spells, ALL),
        Section("Divine magic", divine, ALL),
        Section("Under a spell", [Item(name, str(points)) for name, points in sheet.lasting.items()], ALL),
        Section("Checks", [Item(name) for name in sorted(sheet.checks, key=fold)], ALL),
        Section("Standing", _standing(actor), ALL),
        Section("Parent", [Item(sheet.parent.name)] if sheet.parent else []),
        Section("Children, and when they were born", family, ALL),
        Section("Traits", traits, 2),
    ]


def _rolled(name: str, value: int, note: str = "") -> Item:
    return Item(name, str(value), note, _HOW_IT_ROLLS[min(value, 20)])


_HOW_IT_ROLLS = [
    "Nothing succeeds, and a 20 fumbles.",
    *(f"A d20 under {value} succeeds, exactly {value} is a critical, and a 20 fumbles." for value in range(1, 20)),
    "It cannot fail. What lies over 20 is added to the die, and 20 or more is a critical.",
]


def _skill(sheet: PendragonSheet, name: str) -> Item:
    weapon = sheet.weapons.get(name)
    marks = [str(weapon.damage or ""), "weapon" * weapon.hand_to_hand] if weapon else []
    return _rolled(name, sheet.skills[name], f"({', '.join(filter(None, marks))})" if marks else "")


def _body(sheet: PendragonSheet) -> list[Item]:
    def derived(name: str, value: object, formula: str, stated: bool) -> list[Item]:
        return (
            [] if value is None else [Item(name, str(value), detail="As the sheet states it." if stated else formula)]
        )

    health, magic = sheet.hit_points, sheet.magic_points
    hit_points = None if health is None else f"{sheet.hit_points_left}/{health}"
    magic_points = None if magic is None else f"{sheet.magic_left}/{magic}"
    faints = None if health is None else sheet.faints_below
    return [
        *derived("Hit points", hit_points, "SIZ + CON, less the wounds.", "Hit points" in sheet.stated),
        *derived("Damage", sheet.damage, "(SIZ + STR) / 6 dice, rounded.", bool(sheet.stated_damage)),
        *derived("Magic points", magic_points, "POW. They return with rest.", "Magic points" in sheet.stated),
        *[Item("Armour", str(sheet.armour), detail="It comes off all damage, after the parry.")] * bool(sheet.armour),
        *derived("Healing rate", sheet.healing_rate, "(STR + CON) / 10, rounded.", "Healing rate" in sheet.stated),
        *derived("Faints below", faints, "Hit points / 4, rounded.", "Unconscious" in sheet.stated),
        *[Item("Shield")] * sheet.shield,
        *[Item("Mounted")] * sheet.mounted,
        *[Item("Foes", str(sheet.foes), detail="The weapon skill is shared among them.")] * (sheet.foes > 1),
    ]


def _wound(wound: Wound) -> Item:
    note = f"First Aid {'used' if wound.bandaged else 'open'}, magic {'used' if wound.enchanted else 'open'}"
    return Item(f"Wound {wound.number}:", str(wound.size), f"({note})")


def _standing(actor: Hero) -> list[Item]:
    sheet = actor.sheet
    status = Item("Status", f"{sheet.status:,}", detail=f"Each {STATUS_A_POINT:,} gives a point to spend.")
    return [
        *[Item("Age", str(sheet.age))] * (sheet.age is not None),
        *[status] * (not actor.npc or sheet.status > 0),
        *[Item("Status points", str(sheet.status_points))] * bool(sheet.status_points),
        *[Item("Training points", str(sheet.training_points))] * bool(sheet.training_points),
    ]
