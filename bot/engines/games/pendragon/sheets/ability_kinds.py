"""The kinds of entry for statistics, skills and passions, and for the checks on abilities."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.engines.core.in_play import EARNED
from bot.engines.core.kinds import Naming, Takes, V, View
from bot.engines.core.menus import Pick
from bot.engines.core.starts import STARTS
from bot.engines.games.pendragon.setting import HIGHEST, RULES, STATISTICS, Damage
from bot.engines.games.pendragon.sheets.directed_names import direction
from bot.engines.games.pendragon.sheets.entry_names import DIRECTED, RESERVED, is_passion, is_qualified_figure
from bot.engines.games.pendragon.sheets.lookups import directed_trait, pick_ability
from bot.engines.games.pendragon.sheets.parts import USUAL_DAMAGE, USUAL_EXTRA_DICE, ExtraDice, Weapon
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.fixed import Fixed
from bot.engines.kinds.lists import Listed, Names
from bot.engines.kinds.shapes import Form, Number, Parts, Shape
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import GEAR, Entry, write
from bot.engines.sheets.headings import UNKNOWN
from bot.engines.sheets.layout import ALL, Heading, Item
from bot.engines.sheets.names import fold, nearest, without_name
from bot.engines.sheets.quoting import QUOTED, plain_figures, quote
from bot.refusal import Refusal
from bot.text.markup import code
from bot.text.wording import listing

AVERAGE = 11
_START = STARTS["pendragon"]
_NOT_SKILLS = frozenset(map(fold, RULES["not_skills"]))
_MOST_WORDS_IN_A_SKILL = 4
_MOST_TYPO_HINTS = 10
_MOST_COMPARED = 60
"""How many new names are compared with the known ones, which takes time."""
_SIGNED_DICE_IN_BRACKETS = re.compile(r"\( ?[+-] ?\d*d ?\d", re.IGNORECASE)


def how_it_rolls(view: PendragonView, name: str) -> str:
    value = view.sheet.value(name, view.setting)
    if value == 0:
        return "Nothing succeeds, and a 20 fumbles."
    if value >= 20:
        return "It cannot fail. What lies over 20 is added to the die, and 20 or more is a critical."
    return f"A d20 under {value} succeeds, exactly {value} is a critical, and a 20 fumbles."


class _Ability(Listed[V]):
    """Skills and passions take any name that means nothing else."""

    def refuse_reserved(self, view: PendragonView, name: str) -> None:
        if name not in self.held(view) and (reserved := RESERVED.get(fold(name))):
            raise Refusal(f"{reserved} cannot be the name of a {self.word}.")
        if name not in self.held(view) and (directed := directed_trait(view.sheet, name)):
            raise Refusal(f"{directed} is a directed trait on this sheet, so it cannot be a {self.word} too.")

    def put(self, view: PendragonView, name: str, value: V) -> PendragonSheet:
        self.refuse_reserved(view, name)
        sheet: PendragonSheet = super().put(view, name, value)
        return sheet

    def printed(self, view: PendragonView, name: str) -> Item | None:
        """A name that a paste would take for a directed trait, or for another figure, stands in quotes."""
        item = self.item(view, name)
        if item and (direction(name) or is_qualified_figure(name)):
            return item._replace(name=quote(name, always=True))
        return item

    def hints(self, before: PendragonView, after: PendragonView, entries: Sequence[Entry]) -> list[str]:
        """A new name may be a misspelling."""
        new = [name for name in self.held(after) if not before.spelling(self, name)]
        known = [*before.sheet.skills, *before.sheet.passions, *before.setting.skills, *RESERVED.values()]
        hints: list[str] = []
        unheard_of = []
        for index, name in enumerate(new):
            if len(hints) < _MOST_TYPO_HINTS and index < _MOST_COMPARED and (near := nearest(name, known, 80)):
                removal = f" {code(f'/character remove entry:{name}')} takes it off." if before.actor.id else ""
                hints.append(f"{name} is a new {self.word}. Did you mean {near[0]}?{removal}")
            else:
                unheard_of.append(name)
        if unheard_of and self is SKILLS:
            hints.append(f"New, and not among the campaign's skills: {listing(unheard_of, most=40)}.")
        return hints


class Training(NamedTuple):
    """A skill's value, and what the sheet says of it as a weapon."""

    value: int
    weapon: Weapon | None = None


def _weapon_dice(entry: Entry, link: str) -> Damage | ExtraDice:
    """Dice with a sign change the character's Damage, and those without one are the weapon's own."""
    text = plain_figures(link).strip().lower().removesuffix(" damage")
    sign = text[:1] if text.startswith(("+", "-")) else ""
    unsigned = entry.with_value(text.removeprefix(sign).strip())
    if unsigned is None:
        raise entry.refusal("the part in brackets is neither damage nor a part of the name")
    if not sign:
        return Damage.read(unsigned, "Bow 12 (3d6)")
    dice = Damage.read(unsigned, "Great Axe 13 (+1d6)")
    return ExtraDice(count=dice.count if sign == "+" else -dice.count, sides=dice.sides, bonus=dice.bonus)


class _Trained(Shape[Training]):
    takes_value = True
    takes_links = True

    @property
    def flags(self) -> tuple[str, ...]:
        return ("weapon",)

    def read(self, view: View, entry: Entry, earlier: Training | None, example: str) -> Training:
        """The dice and the mark of a weapon stay unless the entry gives others."""
        dice = [_weapon_dice(entry, link) for link in entry.links]
        if len(dice) > 1:
            raise entry.refusal("a weapon takes one set of dice in brackets", "Bow 12 (3d6)")
        if "d" in entry.value and not dice and _SIGNED_DICE_IN_BRACKETS.search(plain_figures(entry.typed)):
            raise entry.refusal("give the skill's value before the dice", "Great Axe 13 (+1d6)")
        if not entry.kind:
            _refuse_ambiguous(entry, is_known=earlier is not None)
        value = entry.number(0, HIGHEST, example if entry.value or earlier else "")
        weapon = earlier.weapon if earlier else None
        if dice:
            weapon = (weapon or Weapon()).with_dice(dice[0])
        if entry.flags or entry.kind == "weapon":
            weapon = (weapon or Weapon()).but(hand_to_hand=True)
        return Training(value, weapon)

    def parts(self, value: Training) -> Parts:
        weapon = value.weapon or Weapon()
        links = (str(weapon.dice),) if weapon.dice else ()
        return Parts(value.value, links, ("weapon",) if weapon.hand_to_hand else ())

    def form(self, view: View, name: str, start: Training | None) -> Form[Training]:
        usual = view.setting.skills.get(name)
        start = start or Training(max(_START["skill"], usual.base if usual else 0))
        picks = [Pick.number("Value", start.value, 0, HIGHEST, usually=range(25))]
        if usual and not usual.arm and not start.weapon:
            return Form(picks, lambda value: Training(int(value)))
        own = start.weapon or Weapon()
        dice = {str(each): each for each in (*USUAL_DAMAGE, *USUAL_EXTRA_DICE, own.dice) if each}
        picks.append(Pick.of("Its own dice, or + or - on Damage", dice, str(own.dice or ""), none="None"))
        if not (usual and usual.arm):
            picks.append(Pick.of("Used hand to hand", ["weapon"], "weapon" if own.hand_to_hand else "", none="No"))

        def answered(value: str, damage: str, mark: str | None = None) -> Training:
            weapon = Weapon(hand_to_hand=own.hand_to_hand if mark is None else bool(mark))
            weapon = weapon.with_dice(dice.get(damage))
            return Training(int(value), None if weapon == Weapon() else weapon)

        return Form(picks, answered)

    def amount(self, value: Training) -> int:
        return value.value


def _refuse_ambiguous(entry: Entry, *, is_known: bool) -> None:
    """Refuse an entry with no kind that may well be something other than a skill."""
    key = entry.key
    is_gear = entry.heading in (GEAR, "armour") and not entry.links
    if is_known and not is_gear:
        return
    as_note = code(f"note {entry.typed}")
    if not entry.value and re.fullmatch(r"[\w' -]+", key):
        raise entry.refusal(f"this has no value. A skill is written like {code(write('skill', entry.name, 10))}")
    if not entry.value.isdigit() or re.search(r"^\W|[:\[\]<>]", key) or len(key.split()) > _MOST_WORDS_IN_A_SKILL:
        raise entry.refusal(f"this is no name with a value from 0 to {HIGHEST}. To keep it as text, write {as_note}")
    is_armour = key.endswith(" armour")
    if is_gear or is_armour or key in _NOT_SKILLS or entry.heading == UNKNOWN:
        ways = [
            f"armour {entry.value}" if is_armour else write(GEAR if is_gear else "counter", entry.name, entry.value)
        ]
        if int(entry.value) <= HIGHEST:
            ways.append(write("skill", entry.name, entry.value))
        raise entry.refusal(f"say what this is: {listing([*map(code, ways), as_note], 'or')}")
    if not re.match(QUOTED, entry.typed):
        _refuse_qualified(entry)


def _refuse_qualified(entry: Entry) -> None:
    """A known name with further words is no new skill, unless the entry says that it is one."""
    as_note = code(f"note {entry.typed}")
    as_skill = code(write("skill", entry.name, entry.value))
    if is_qualified_figure(entry.name):
        raise entry.refusal(f"the sheet has no such figure. Write {as_note} to keep it, or {as_skill} for a skill")
    if found := direction(entry.name):
        ways = [code(f"{found.name} {entry.value}"), as_skill, as_note]
        raise entry.refusal(f"say what this is: {listing(ways, 'or')}")
    if entry.heading == DIRECTED:
        raise entry.refusal(f"a directed trait is a trait and a target. To keep this as text, write {as_note}")


class _Skills(_Ability[Training]):
    """Every sheet has the campaign's skills, at their base."""

    def known(self, view: PendragonView) -> Iterable[str]:
        """A passion that the sheet had before the campaign defined a skill of its name keeps that name."""
        passions = set(map(fold, view.sheet.passions))
        return [*(name for name in view.setting.skills if fold(name) not in passions), *view.sheet.skills]

    def value(self, view: PendragonView, name: str) -> Training | None:
        if name in view.sheet.skills:
            return Training(view.sheet.skills[name], view.sheet.weapons.get(name))
        usual = view.setting.skills.get(name)
        return Training(usual.base) if usual else None

    def name_in(self, view: PendragonView, entry: Entry) -> str:
        if view.spelling(PASSIONS, entry.name):
            raise entry.refusal("that is a passion on this sheet")
        return super().name_in(view, entry)

    def put(self, view: PendragonView, name: str, value: Training) -> PendragonSheet:
        self.refuse_reserved(view, name)
        sheet = view.sheet
        weapons = sheet.weapons
        if value.weapon != weapons.get(name):
            weapons = weapons | {name: value.weapon} if value.weapon else without_name(weapons, name)
        return unchecked(sheet, {"skills": sheet.skills | {name: value.value}, "weapons": weapons})

    def written(self, view: PendragonView, name: str) -> list[str]:
        """Dice with a sign need no quotes."""
        weapon = view.sheet.weapons.get(name)
        if name not in view.sheet.skills or weapon is None or weapon.extra is None:
            return super().written(view, name)
        line = f"{write(self.word, name, view.sheet.skills[name])} ({weapon.extra})"
        return [f"{line} weapon" if weapon.hand_to_hand else line]


class _Passions(_Ability[int]):
    def read(self, view: PendragonView, name: str, entry: Entry) -> int:
        if entry.links or entry.flags or view.spelling(SKILLS, name):
            raise entry.refusal("a passion has a name of its own and a value, and no more", "Hate Trolls 14")
        return super().read(view, name, entry)


class _Checks(Names):
    def name_in(self, view: PendragonView, entry: Entry) -> str:
        return pick_ability(view.actor, entry.name, view.setting)


def _checkable(view: PendragonView) -> dict[str, None]:
    return dict.fromkeys(name for name in view.sheet.own_abilities() if name not in STATISTICS)


STATISTIC_VALUES = Fixed(
    "statistic",
    "statistics",
    Number(0, HIGHEST, usual=AVERAGE, usually=range(3, 22)),
    names=STATISTICS,
    section=Heading("Statistics", 3),
    detail=how_it_rolls,
)
SKILLS = _Skills(
    "skill",
    "skills",
    _Trained(),
    also_stores=("weapons", "checks"),
    section=Heading("Skills", ALL),
    menu=Heading("Skills and weapons"),
    other_words=("weapon",),
    guess=lambda view, entry: not is_passion(entry.name),
    rolled_on_import=False,
    campaign=lambda setting: setting.skills,
    alphabetical=True,
    example="{name} 12",
    detail=how_it_rolls,
)
PASSIONS = _Passions(
    "passion",
    "passions",
    Number(0, HIGHEST, "Value", _START["passion"], range(1, 21)),
    also_stores=("checks",),
    section=Heading("Passions", ALL),
    guess=lambda view, entry: is_passion(entry.name),
    suggested=lambda view: dict.fromkeys(_START["passion_names"]),
    alphabetical=True,
    example="{name} 12",
    detail=how_it_rolls,
)
CHECKS = _Checks(
    "check",
    "checks",
    section=Heading("Checks", ALL),
    takes=Takes.PHRASE,
    naming=Naming.WITH_KIND,
    in_play=EARNED,
    suggested=_checkable,
    new="",
    alphabetical=True,
)
