"""The kinds of entry on an Essence sheet."""

from collections.abc import Sequence
from functools import partial

from bot.engines.core.in_play import EARNED
from bot.engines.core.kinds import Naming, NewValue, Page, Pages, SheetView, Takes, View
from bot.engines.core.menus import Pick
from bot.engines.games.essence.sheet import (
    ASPECT_FIELDS,
    ATTRIBUTES,
    DICE,
    MAX_BONUS,
    MAX_SIDES,
    Die,
    EssenceSetting,
    EssenceSheet,
    with_essence_changed,
)
from bot.engines.games.essence.usual_start import START
from bot.engines.kinds.declaring import declare
from bot.engines.kinds.fixed import Balance, Fixed, Text
from bot.engines.kinds.lists import Names
from bot.engines.kinds.shapes import Number, Parts, Shape
from bot.engines.sheets.documents import MAX_AMOUNT
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Figure, Heading
from bot.engines.sheets.names import clean_name
from bot.refusal import Refusal
from bot.text.wording import listing

EssenceView = SheetView[EssenceSheet, EssenceSetting]
_NPC_DICE = [4, 6, 8, 10, 12, 20, 30, 100]
_DICE_MENU = Heading("Attributes")
_MODIFIERS_MENU = Heading("Standing modifiers")


class _OneDie(Shape[Die]):
    takes_value = True

    @property
    def sample(self) -> Parts:
        return Parts("d20")

    def read(self, view: View, entry: Entry, earlier: Die | None, example: str) -> Die:
        number, sides, bonus = entry.dice(example)
        if number != 1 or not 1 <= sides <= MAX_SIDES or abs(bonus) > MAX_BONUS:
            limits = f"this takes one die of up to {MAX_SIDES:,} sides, and a modifier of up to {MAX_BONUS}"
            raise entry.refusal(limits, f"{example}+1")
        return Die(sides=sides, bonus=bonus)

    def parts(self, value: Die) -> Parts:
        return Parts(str(value))

    def figure(self, value: Die) -> Figure:
        return Figure.of_dice(1, value.sides, value.bonus)


class _Attributes(Fixed[Die]):
    """The editor shares out all the dice on one form."""

    def in_editor(self, view: EssenceView) -> list[Pages]:
        held = view.sheet.attributes
        return [
            Pages(_DICE_MENU, lambda: [self._dice_page(view)], label=_dice_label(view)),
            Pages(_MODIFIERS_MENU, lambda: [self._modifier_page(name, die) for name, die in held.items()]),
        ]

    def _dice_page(self, view: EssenceView) -> Page[NewValue]:
        held = view.sheet.attributes
        offered = [f"d{sides}" for sides in (_NPC_DICE if view.actor.npc else DICE)]
        picks = [Pick.of(name, offered, f"d{held[name].sides}" if name in held else "") for name in ATTRIBUTES]
        optional = [pick._replace(required=False) for pick in picks]
        return Page(_dice_label(view), optional, partial(self._dice_chosen, view))

    def _dice_chosen(self, view: EssenceView, *answers: str) -> list[NewValue]:
        dice = view.sheet.attributes
        held = {name: die.sides for name, die in dice.items()}
        asked = {name: int(answer[1:]) for name, answer in zip(ATTRIBUTES, answers, strict=True) if answer}
        changed = {name: sides for name, sides in asked.items() if sides != held.get(name)}
        if not view.actor.npc:
            changed = _shared_out(held, changed)
        return [
            NewValue(self, name, Die(sides=sides, bonus=dice[name].bonus if name in dice else 0))
            for name, sides in changed.items()
        ]

    def _modifier_page(self, name: str, die: Die) -> Page[NewValue]:
        pick = Pick.number("Standing modifier", die.bonus, -MAX_BONUS, MAX_BONUS, signed=True, usually=range(-4, 6))
        return Page(name, [pick], lambda bonus: [NewValue(self, name, die.but(bonus=int(bonus)))], str(die))


def _dice_label(view: EssenceView) -> str:
    return _DICE_MENU.title if view.actor.npc else f"{_DICE_MENU.title}: each die once"


def _shared_out(held: dict[str, int], changed: dict[str, int]) -> dict[str, int]:
    """An attribute whose die is taken by another gets one that is free, and so does a last one without any."""
    for sides in DICE:
        if len(rivals := [name for name in changed if changed[name] == sides]) > 1:
            raise Refusal(f"{listing(rivals)} cannot share the d{sides}. Give each die once.")
    kept = {name: sides for name, sides in held.items() if name not in changed and sides not in changed.values()}
    without = [name for name in ATTRIBUTES if name not in kept | changed]
    free = [sides for sides in DICE if sides not in (kept | changed).values()]
    given_one = [name for name in without if name in held or len(without) == 1]
    return changed | dict(zip(given_one, free, strict=False))


def _range_text(view: EssenceView, name: str) -> str:
    die = view.sheet.attributes[name]
    return f"A check rolls this die, for a result from {1 + die.bonus} to {die.sides + die.bonus}."


class _Aspects(Names):
    def name_in(self, view: EssenceView, entry: Entry) -> str:
        return view.spelling(self, entry.name) or clean_name(entry.name, self.word)


def _aspects(word: str, field: str) -> _Aspects:
    usual: Sequence[str] = [name for names in START[field].values() for name in names]
    return _Aspects(
        word,
        field,
        section=Heading(field.capitalize(), ALL),
        takes=Takes.PHRASE,
        naming=Naming.WITH_KIND,
        suggested=lambda view: dict.fromkeys(usual),
    )


class _Essence(Balance):
    def move(self, view: EssenceView, name: str, by: int, entry: Entry) -> EssenceSheet:
        return with_essence_changed(view.actor, by)


KINDS = declare(
    EssenceSheet,
    _Attributes(
        "attribute",
        "attributes",
        _OneDie(),
        names=ATTRIBUTES,
        section=Heading("Attributes"),
        naming=Naming.FIRST_LETTERS,
        detail=_range_text,
    ),
    *(_aspects(word, field) for word, field in ASPECT_FIELDS.items()),
    Text("motivation", "motivation", section=Heading("Motivation", prose=True)),
    _Essence(
        "Essence",
        "essence",
        Number(0, MAX_AMOUNT, usual=3),
        section=Heading("To spend"),
        editable=False,
        in_play=EARNED,
        detail="Earned by succeeding at difficulty 17 or more, and spent between sessions.",
    ),
)
