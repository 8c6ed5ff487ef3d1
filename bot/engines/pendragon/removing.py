"""Taking entries off a sheet of PenDragon Pass, and moving its resources."""

from collections.abc import Callable
from functools import partial

from bot.engines.arithmetic import clamp
from bot.engines.names import without_name
from bot.engines.pendragon import wounds
from bot.engines.pendragon.setting import PAIRS
from bot.engines.pendragon.sheet import Hero, PendragonSheet, need
from bot.engines.pendragon.writing import NUMBERS, SWITCHES


def removals(sheet: PendragonSheet) -> dict[str, Callable[[], PendragonSheet]]:
    """Each entry that can be removed, and how. A name that two things share is told apart by its kind."""
    blank, ways = PendragonSheet(), dict[str, Callable[[], PendragonSheet]]()

    def offer(name: str, kind: str, way: Callable[[], PendragonSheet]) -> None:
        ways[f"{kind} {name}" if name in ways or kind in ("check", "lasting") else name] = way

    def without(name: str, *fields: str) -> PendragonSheet:
        held = {field: getattr(sheet, field) for field in fields}
        return sheet.but(
            **{
                field: without_name(values, name) if isinstance(values, dict) else [v for v in values if v != name]
                for field, values in held.items()
            }
        )

    singles = SWITCHES | {name: field for name, (field, *_) in NUMBERS.items()}
    for name, field in (singles | {"Damage": "stated_damage", "Parent": "parent"}).items():
        if getattr(sheet, field) != getattr(blank, field):
            offer(name, "", partial(sheet.but, **{field: getattr(blank, field)}))
    for first in sheet.traits:
        for name in (first, PAIRS[first]):
            offer(name, "trait", partial(without, first, "traits"))
    for kind, *fields in (
        ("", "statistics"),
        ("", "stated"),
        ("skill", "skills", "weapons", "checks"),
        ("passion", "passions", "checks"),
        ("spell", "spells"),
        ("divine", "divine"),
        ("child", "children"),
        ("check", "checks"),
        ("lasting", "lasting"),
    ):
        for name in getattr(sheet, fields[0]):
            offer(name, kind, partial(without, name, *fields))
    for wound in sheet.wounds:
        offer(f"Wound {wound.number}", "", partial(sheet.but, wounds=[w for w in sheet.wounds if w is not wound]))
    return ways


def resources(sheet: PendragonSheet) -> list[str]:
    return ["Hit points", "Magic points", "Status", *sheet.divine]


def adjust(actor: Hero, name: str, amount: int) -> PendragonSheet:
    sheet = actor.sheet
    if name == "Status":
        return sheet.but(status=max(0, sheet.status + amount))
    if name in sheet.divine:
        uses = sheet.divine[name]
        return sheet.but(divine=sheet.divine | {name: uses.but(spent=clamp(uses.spent - amount, 0, uses.most))})
    need(actor, name)
    return wounds.moved(sheet, amount) if name == "Hit points" else sheet.with_magic(sheet.magic_left + amount)
