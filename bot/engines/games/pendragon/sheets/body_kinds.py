"""The kinds of entry for wounds, conditions, armour, and the figures that follow from the statistics."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from bot.engines.core.in_play import FREE, FREE_TO_LOWER
from bot.engines.core.kinds import Kind, Naming, Party, View
from bot.engines.core.menus import Pick
from bot.engines.games.pendragon.setting import HIGHEST, Damage
from bot.engines.games.pendragon.sheets import wounds
from bot.engines.games.pendragon.sheets.abilities import MAX_POINTS
from bot.engines.games.pendragon.sheets.ability_kinds import AVERAGE
from bot.engines.games.pendragon.sheets.body import KNOCKED_DOWN
from bot.engines.games.pendragon.sheets.entry_names import FAINTS_BELOW, UNUSED, WOUND_FLAGS
from bot.engines.games.pendragon.sheets.lookups import require_values
from bot.engines.games.pendragon.sheets.parts import USUAL_DAMAGE, Wound
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.fixed import Conditions, Showing, Single, Switch
from bot.engines.kinds.shapes import Form, Number, Parts, Shape
from bot.engines.sheets.documents import MAX_AMOUNT, unchecked
from bot.engines.sheets.entries import Entry, write
from bot.engines.sheets.layout import ALL, Figure, Heading, Item
from bot.engines.sheets.names import without_name
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import listing

CONDITION = Heading("Condition", ALL)
BODY = Heading("Body", 2)
NUMBERS_MENU = Heading("Age, Status, Armour, Foes")
_SWITCHES_MENU = Heading("Shield, mount and conditions")
_FIGURES_MENU = Heading("Hit points and other figures")
_AS_STATED = "As the sheet states it."
_POINTS = Number(0, MAX_POINTS, usual=AVERAGE)


def _wounds_by_name(view: PendragonView) -> dict[str, Wound]:
    return {f"Wound {wound.number}": wound for wound in view.sheet.wounds}


class _Wounds(Kind[Wound]):
    """`wound 4` adds a wound of that size. A number in brackets says which wound it is."""

    has_fixed_names = True
    repeatable = True

    @property
    def flags(self) -> Collection[str]:
        return WOUND_FLAGS

    def held(self, view: PendragonView) -> Collection[str]:
        return view.derived(_wounds_by_name)

    def value(self, view: PendragonView, name: str) -> Wound | None:
        return view.derived(_wounds_by_name).get(name)

    def amount(self, view: PendragonView, name: str) -> int | None:
        wound = self.value(view, name)
        return wound.size if wound else None

    def claims(self, view: PendragonView, entry: Entry) -> bool:
        return entry.key == self.word

    def name_in(self, view: PendragonView, entry: Entry) -> str:
        if entry.links and not re.fullmatch(r"[1-9][0-9]{0,4}", entry.links[0]):
            raise entry.refusal("the part in brackets means nothing here", "wound 4")
        if entry.links:
            return f"Wound {entry.links[0]}"
        return view.spelling(self, entry.name) or f"Wound {wounds.next_number(view.sheet.wounds)}"

    def read(self, view: PendragonView, name: str, entry: Entry) -> Wound:
        entry.allow(*WOUND_FLAGS, links=True)
        size = entry.number(1, MAX_AMOUNT, "wound 4")
        earlier = self.value(view, name) or Wound.checked({"number": name.removeprefix("Wound "), "size": size})
        return earlier.but(size=size, **dict.fromkeys(entry.flags, True))

    def put(self, view: PendragonView, name: str, value: Wound) -> PendragonSheet:
        others = [wound for wound in view.sheet.wounds if wound.number != value.number]
        return unchecked(view.sheet, {"wounds": tuple(sorted([*others, value], key=lambda wound: wound.number))})

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return unchecked(view.sheet, {"wounds": tuple(without_name(_wounds_by_name(view), name).values())})

    def written(self, view: PendragonView, name: str) -> list[str]:
        wound = view.derived(_wounds_by_name)[name]
        return [write("", self.word, wound.size, (), *(flag for flag in WOUND_FLAGS if getattr(wound, flag)))]

    def item(self, view: PendragonView, name: str) -> Item:
        wound = view.derived(_wounds_by_name)[name]
        note = f"First Aid {'used' if wound.bandaged else 'open'}, magic {'used' if wound.enchanted else 'open'}"
        return Item(f"{name}:", str(wound.size), f"({note})")


@dataclass(frozen=True, eq=False)
class _Derived(Single[int]):
    """A figure that follows from the statistics, unless the sheet states it, as a monster's would."""

    _: KW_ONLY
    stated_as: str = ""
    """Its key in `stated`, if that is not its name."""
    follows: tuple[str, ...] = ("statistics", "stated")
    section: Heading | None = BODY
    menu: Heading | None = _FIGURES_MENU
    showing: Showing = Showing.ALWAYS

    @property
    def _key(self) -> str:
        return self.stated_as or self.word

    def held(self, view: PendragonView) -> Collection[str]:
        return [self.word] if self._key in view.sheet.stated else []

    def value(self, view: PendragonView, name: str) -> int | None:
        return self.otherwise(view)

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        """A figure equal to the derived one is not stored, so that a pasted sheet still follows its statistics."""
        derived = self.remove(view, name)
        if self.value(view.with_sheet(derived), name) == value:
            return derived
        return unchecked(view.sheet, {"stated": {**view.sheet.stated, self._key: value}})

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return unchecked(
            view.sheet, {"stated": {key: each for key, each in view.sheet.stated.items() if key != self._key}}
        )

    def exported(self, view: PendragonView) -> list[str]:
        return [write("", self._key, self.value(view, name)) for name in self.held(view)]

    def item(self, view: PendragonView, name: str) -> Item | None:
        item = super().item(view, name)
        return item._replace(detail=_AS_STATED) if item and self.held(view) else item


class _Points(_Derived):
    """Its value is the maximum, and its amount is what is left."""

    def figure(self, view: PendragonView, name: str) -> Figure | None:
        return Kind.figure(self, view, name)

    def take_one(self, view: PendragonView, entry: Entry) -> PendragonSheet:
        entry.allow()
        left, most = entry.resource(0, MAX_POINTS, f"{self.word} 20")
        view = view.with_sheet(self.put(view, self.word, most))
        if left is None:
            return view.sheet
        sheet: PendragonSheet = self.move(view, self.word, left - (self.amount(view, self.word) or 0), entry)
        return sheet

    def item(self, view: PendragonView, name: str) -> Item | None:
        item = super().item(view, name)
        most = self.value(view, name)
        if item is None or most is None:
            return None
        return Item.of_resource(name, self.amount(view, name) or 0, most, item.detail)


class _HitPoints(_Points):
    def amount(self, view: PendragonView, name: str) -> int | None:
        return None if view.sheet.hit_points is None else view.sheet.hit_points_left

    def move(self, view: PendragonView, name: str, by: int, entry: Entry) -> PendragonSheet:
        require_values(view.actor, name)
        return wounds.with_hit_points_changed(view.sheet, by)


class _MagicPoints(_Points):
    def amount(self, view: PendragonView, name: str) -> int | None:
        return None if view.sheet.magic_points is None else view.sheet.magic_left

    def move(self, view: PendragonView, name: str, by: int, entry: Entry) -> PendragonSheet:
        require_values(view.actor, name)
        return view.sheet.with_magic(view.sheet.magic_left + by)

    def exported(self, view: PendragonView) -> list[str]:
        sheet = view.sheet
        lines = super().exported(view)
        if sheet.magic_spent and sheet.magic_points is not None:
            lines.append(write("", self.word, f"{sheet.magic_left}/{sheet.magic_points}"))
        return lines


def _faints_below(view: PendragonView) -> int | None:
    sheet = view.sheet
    return None if sheet.hit_points is None and "Unconscious" not in sheet.stated else sheet.faints_below


class _DamageDice(Shape[Damage]):
    takes_value = True

    def read(self, view: View, entry: Entry, earlier: Damage | None, example: str) -> Damage:
        return Damage.read(entry, example)

    def parts(self, value: Damage) -> Parts:
        return Parts(str(value))

    def form(self, view: View, name: str, start: Damage | None) -> Form[Damage]:
        dice = {str(each): each for each in (*USUAL_DAMAGE, start) if each}
        return Form([Pick.of(name, dice, str(start or ""))], lambda answer: dice[answer])

    def figure(self, value: Damage) -> Figure:
        return Figure.of_dice(value.count, value.sides, value.bonus)._replace(notation=str(value))


class _Damage(Single[Damage]):
    def put(self, view: PendragonView, name: str, value: Damage) -> PendragonSheet:
        derived: PendragonSheet = self.remove(view, name)
        return derived if derived.damage == value else unchecked(view.sheet, {self.field: value})


def _damage_detail(view: PendragonView, name: str) -> str:
    return _AS_STATED if view.sheet.stated_damage else "(SIZ + STR) / 6 dice, rounded."


@dataclass(frozen=True, eq=False)
class _Condition(Switch):
    _: KW_ONLY
    section: Heading | None = CONDITION
    menu: Heading | None = _SWITCHES_MENU
    party: Party | None = Party.CONDITIONS


class _KnockedDown(_Condition):
    """Being knocked down is stored as an effect that ends with the fight."""

    def held(self, view: PendragonView) -> Collection[str]:
        return [self.word] if view.sheet.knocked_down else []

    def put(self, view: PendragonView, name: str, value: bool) -> PendragonSheet:
        return view.sheet.with_knocked_down(True)

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return view.sheet.with_knocked_down(False)


class _NeedsChirurgery(_Condition):
    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        after = wounds.without_chirurgery(view.sheet)
        if after.needs_chirurgery:
            heal = code("/character adjust entry:Hit points")
            helpless = view.sheet.helpless
            raise Refusal(f"A character who is {helpless} needs Chirurgery. Heal some wounds first, with {heal}.")
        return after

    def exported(self, view: PendragonView) -> list[str]:
        # `Major wound` reads back as a condition because this is beside it.
        return [self.word] if wounds.with_chirurgery_if_needed(view.sheet).needs_chirurgery else []


class _Unused(Kind[int]):
    """A stat block's figures that no rule here needs. They are left out, and the reply says so."""

    def take_one(self, view: PendragonView, entry: Entry) -> PendragonSheet:
        return view.sheet

    def interpret(self, view: PendragonView, entry: Entry) -> Entry:
        return replace(entry, signed=False)

    def hints(self, before: PendragonView, after: PendragonView, entries: Sequence[Entry]) -> list[str]:
        return [f"Left out, since the rules need no entry for it: {listing(entry.typed for entry in entries)}."]


WOUNDS = _Wounds("wound", "wounds", section=Heading("Wounds"), editable=False, keyword=False)
KINDS: Iterable[Kind[Any]] = (
    WOUNDS,
    _HitPoints(
        "Hit points",
        "stated",
        _POINTS,
        follows=("statistics", "stated", "wounds"),
        otherwise=lambda view: view.sheet.hit_points,
        resource=True,
        party=Party.NUMBERS,
        detail="SIZ + CON, less the wounds.",
    ),
    _Damage(
        "Damage",
        "stated_damage",
        _DamageDice(),
        follows=("statistics",),
        section=BODY,
        menu=_FIGURES_MENU,
        showing=Showing.ALWAYS,
        otherwise=lambda view: view.sheet.damage,
        example="Damage 5d6",
        detail=_damage_detail,
    ),
    _MagicPoints(
        "Magic points",
        "stated",
        _POINTS,
        also_stores=("magic_spent",),
        follows=("statistics", "stated", "magic_spent"),
        otherwise=lambda view: view.sheet.magic_points,
        resource=True,
        party=Party.NUMBERS,
        detail="POW. They return with rest.",
    ),
    Single(
        "Armour",
        "armour",
        Number(0, MAX_POINTS, usual=4, usually=range(17)),
        section=BODY,
        menu=NUMBERS_MENU,
        in_play=FREE_TO_LOWER,
        detail="It comes off all damage, after the parry.",
    ),
    _Derived(
        "Healing rate",
        "stated",
        Number(0, MAX_POINTS, usual=3, usually=range(10)),
        otherwise=lambda view: view.sheet.healing_rate,
        detail="(STR + CON) / 10, rounded.",
    ),
    _Derived(
        FAINTS_BELOW,
        "stated",
        Number(0, MAX_POINTS, usual=3),
        stated_as="Unconscious",
        editable=False,
        otherwise=_faints_below,
        detail="Hit points / 4, rounded.",
    ),
    Switch("Shield", "shield", section=BODY, menu=_SWITCHES_MENU, in_play=FREE),
    Switch("Mounted", "mounted", section=BODY, menu=_SWITCHES_MENU, in_play=FREE),
    Single(
        "Foes",
        "foes",
        Number(1, HIGHEST, usual=2, usually=range(1, 7)),
        section=BODY,
        menu=NUMBERS_MENU,
        in_play=FREE,
        detail="The weapon skill is shared among them.",
    ),
    Conditions(follows=("statistics", "stated", "wounds"), section=CONDITION),
    _Condition("Major wound", "major_wound"),
    _KnockedDown(KNOCKED_DOWN.name, "effects"),
    _NeedsChirurgery("Needs Chirurgery", "needs_chirurgery"),
    _Unused(UNUSED, "", keyword=False, naming=Naming.WITH_KIND),
)
