"""The kinds of entry for spirit magic, divine magic, and the spells that a character is under."""

from collections.abc import Collection

from bot.engines.core.kinds import Naming, Party, View
from bot.engines.core.menus import Pick
from bot.engines.games.pendragon.setting import HIGHEST
from bot.engines.games.pendragon.sheets.parts import Uses
from bot.engines.games.pendragon.sheets.sheet import PendragonSheet, PendragonView
from bot.engines.kinds.lists import Listed, Names
from bot.engines.kinds.shapes import Form, Number, Parts, Shape
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets import effects
from bot.engines.sheets.documents import Effect
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Heading, Item
from bot.engines.sheets.names import pick
from bot.text.markup import code


def _spirit_spell(view: PendragonView, entry: Entry) -> str:
    hint = f"A GM adds one like {code(f'/campaign define entries:spell {entry.name} 2')}."
    return pick(entry.name, view.setting.spells, "spirit spell", hint=hint)


class _Spells(Names):
    def name_in(self, view: PendragonView, entry: Entry) -> str:
        return _spirit_spell(view, entry)


def _spell_detail(view: PendragonView, name: str) -> str:
    spell = view.setting.spells.get(name)
    return f"Points and effect: {spell.summary}." if spell else ""


class _UsesAYear(Shape[Uses]):
    takes_value = True

    def read(self, view: View, entry: Entry, earlier: Uses | None, example: str) -> Uses:
        left, most = entry.resource(1, HIGHEST, example)
        return _with_most(earlier, most) if left is None else Uses(most=most, spent=min(most, most - left))

    def parts(self, value: Uses) -> Parts:
        return Parts(str(value))

    def form(self, view: View, name: str, start: Uses | None) -> Form[Uses]:
        uses = Pick.number("Uses a year", start.most if start else 1, 1, HIGHEST, usually=range(1, 11))
        return Form([uses], lambda most: _with_most(start, int(most)))

    def amount(self, value: Uses) -> int:
        return value.most - value.spent


def _with_most(earlier: Uses | None, most: int) -> Uses:
    return Uses(most=most, spent=min(most, earlier.spent) if earlier else 0)


class _Divine(Listed[Uses]):
    def can_move(self, view: PendragonView, name: str) -> bool:
        return name in view.sheet.divine

    def move(self, view: PendragonView, name: str, by: int, entry: Entry) -> PendragonSheet:
        uses = view.sheet.divine[name]
        sheet: PendragonSheet = self.put(view, name, uses.but(spent=clamp(uses.spent - by, 0, uses.most)))
        return sheet

    def item(self, view: PendragonView, name: str) -> Item:
        uses = view.sheet.divine[name]
        return Item.of_resource(name, uses.most - uses.spent, uses.most)


class _Lasting(Listed[int]):
    """These are stored as effects that have points."""

    def held(self, view: PendragonView) -> Collection[str]:
        return view.sheet.lasting

    def value(self, view: PendragonView, name: str) -> int | None:
        return view.sheet.lasting.get(name)

    def name_in(self, view: PendragonView, entry: Entry) -> str:
        return _spirit_spell(view, entry)

    def put(self, view: PendragonView, name: str, value: int) -> PendragonSheet:
        return effects.with_effect(view.sheet, Effect(name=name, points=value))

    def remove(self, view: PendragonView, name: str) -> PendragonSheet:
        return effects.end(view.sheet, name)


SPELLS = _Spells(
    "spell",
    "spells",
    section=Heading("Spirit magic", ALL),
    naming=Naming.WITH_KIND,
    campaign=lambda setting: setting.spells,
    new="",
    detail=_spell_detail,
)
DIVINE = _Divine(
    "divine",
    "divine",
    _UsesAYear(),
    section=Heading("Divine magic", ALL),
    naming=Naming.WITH_KIND,
    resource=True,
    party=Party.NUMBERS,
    new="A new divine spell",
    example="divine Shield 2",
)
LASTING = _Lasting(
    "lasting",
    "effects",
    Number(1, HIGHEST),
    section=Heading("Under a spell", ALL),
    editable=False,
    naming=Naming.WITH_KIND,
    party=Party.EFFECTS,
    example="lasting Protection 2",
)
