"""The kinds of entry that are pools of dice, apart from skills, and the dice that are drawn from any pool."""

from collections.abc import Collection, Iterable

from bot.engines.core.kinds import Kind, SheetView
from bot.engines.games.pegasus.setting import KARMA, PegasusSetting
from bot.engines.games.pegasus.sheet import HUMAN_LIMIT, MAX_KARMA, MAX_RANK, PegasusSheet, Pool, Pools, short_by
from bot.engines.games.pegasus.wording import aptitude_text
from bot.engines.kinds.fixed import Single
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Number
from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets import entries
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import Figure, Item
from bot.engines.sheets.names import find
from bot.text.wording import listing

PegasusView = SheetView[PegasusSheet, PegasusSetting]


def pools_of(view: PegasusView) -> Pools:
    return view.derived(_pools)


def _pools(view: PegasusView) -> Pools:
    return Pools(view.sheet, view.setting)


def highest_rank(view: PegasusView) -> int:
    return MAX_RANK if view.actor.npc else HUMAN_LIMIT


def _short_by(sheet: PegasusSheet, pool: str, dice: int) -> PegasusSheet:
    return unchecked(sheet, {"drawn": short_by(sheet.drawn, pool, dice)})


def _item(pool: Pool, detail: str) -> Item:
    return Item.of_resource(pool.name, pool.left, pool.size, detail)


class Characteristics(Kind[int]):
    """Their sizes follow from the attributes. An entry says only what is left, as `Stamina 1/2` does."""

    has_fixed_names = True

    def defined(self, setting: PegasusSetting) -> Iterable[str]:
        return setting.characteristics

    def shown(self, view: PegasusView) -> Collection[str]:
        return view.setting.characteristics

    def figure(self, view: PegasusView, name: str) -> Figure:
        return Figure.of_number(pools_of(view)[name].left)

    def take_one(self, view: PegasusView, entry: Entry) -> PegasusSheet:
        name = self.name_in(view, entry)
        if "/" not in entry.value:
            links = listing(view.setting.characteristics[name])
            raise entry.refusal(f"a characteristic follows from its attributes, {links}. Set those")
        entry.allow()
        left, size = entry.resource(0, MAX_KARMA)
        return _short_by(view.sheet, name, size - max(0, left or 0))

    def item(self, view: PegasusView, name: str) -> Item:
        pools = pools_of(view)
        return _item(pools[name], aptitude_text(pools, view.setting.characteristics[name]))


class Karma(Single[int]):
    """Its value is the size of the pool. A sign moves the dice that are left."""

    def can_move(self, view: PegasusView, name: str) -> bool:
        return False

    def figure(self, view: PegasusView, name: str) -> Figure:
        return Figure.of_number(pools_of(view)[KARMA].left)

    def take_one(self, view: PegasusView, entry: Entry) -> PegasusSheet:
        entry.allow()
        left, size = entry.resource(0, MAX_KARMA, "Karma 3")
        sheet: PegasusSheet = self.put(view, KARMA, size)
        return sheet if left is None else _short_by(sheet, KARMA, size - max(0, left))

    def item(self, view: PegasusView, name: str) -> Item:
        return _item(pools_of(view)[KARMA], "It can help any roll.")


class Traits(Listed[int]):
    """A trait of rank 0 is a gift that is not rolled."""

    def shape_of(self, view: PegasusView, name: str) -> Number:
        return Number(0, highest_rank(view), "Dice (0 for a gift that is not rolled)", usual=0, usually=range(10))

    def figure(self, view: PegasusView, name: str) -> Figure | None:
        return Figure.of_number(pools_of(view)[name].left) if view.sheet.traits[name] else None

    def take_one(self, view: PegasusView, entry: Entry) -> PegasusSheet:
        entry.allow()
        name = self.name_in(view, entry)
        left, rank = entry.resource(0, highest_rank(view)) if entry.value else (None, 0)
        sheet = self.put(view, name, rank)
        return sheet if left is None else _short_by(sheet, name, rank - max(0, left))

    def put(self, view: PegasusView, name: str, value: int) -> PegasusSheet:
        sheet: PegasusSheet = super().put(view, name, value)
        return sheet if value else _short_by(sheet, name, 0)

    def written(self, view: PegasusView, name: str) -> list[str]:
        return [entries.write(self.word, name, view.sheet.traits[name] or "")]

    def item(self, view: PegasusView, name: str) -> Item:
        return _item(pools_of(view)[name], "An inborn gift.") if view.sheet.traits[name] else Item(name)

    def in_party(self, view: PegasusView) -> Iterable[str]:
        return (name for name, rank in view.sheet.traits.items() if rank)


class DiceLeft(Kind[int]):
    """What is left of any pool, which is spent and regained."""

    def known(self, view: PegasusView) -> Iterable[str]:
        return pools_of(view).names

    def amount(self, view: PegasusView, name: str) -> int:
        return pools_of(view)[name].left

    def move(self, view: PegasusView, name: str, by: int, entry: Entry) -> PegasusSheet:
        pool = pools_of(view)[name]
        return _short_by(view.sheet, name, pool.size - clamp(pool.left + by, 0, pool.size))


class Drawn(Listed[int]):
    """`drawn Karma 2` says how many dice a pool is short."""

    def known(self, view: PegasusView) -> Iterable[str]:
        return self.held(view)

    def held(self, view: PegasusView) -> Collection[str]:
        return [name for name in view.sheet.drawn if name in pools_of(view).names]

    def removable(self, view: PegasusView) -> Collection[str]:
        return ()

    def can_move(self, view: PegasusView, name: str) -> bool:
        return True

    def name_in(self, view: PegasusView, entry: Entry) -> str:
        hint = "A pool is a skill, a characteristic, Karma or a trait with dice."
        unranked = [name for name, rank in view.sheet.traits.items() if not rank]
        if find(entry.name, [*view.setting.attributes, *unranked]):
            raise entry.refusal("only a pool can be drawn on", self.example)
        return entry.pick(entry.name, pools_of(view).names, "pool", hint)

    def put(self, view: PegasusView, name: str, value: int) -> PegasusSheet:
        return _short_by(view.sheet, name, value)
