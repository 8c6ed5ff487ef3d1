"""The kinds of entry on a Pegasus sheet."""

from collections.abc import Collection, Iterable, Sequence

from bot.engines.core.kinds import Kind, Naming, NewValue, Page, Pages, Party, Takes
from bot.engines.core.menus import Option, Pick
from bot.engines.editing import advances
from bot.engines.games.pegasus.notation import bonus_words
from bot.engines.games.pegasus.pool_kinds import Characteristics, DiceLeft, Drawn, Karma, PegasusView, Traits, pools_of
from bot.engines.games.pegasus.setting import KARMA, PegasusSetting
from bot.engines.games.pegasus.sheet import MAX_KARMA, MAX_RANK, PegasusSheet
from bot.engines.games.pegasus.skill_kind import Skills, Trained
from bot.engines.games.pegasus.wording import scale_word
from bot.engines.kinds.declaring import declare
from bot.engines.kinds.fixed import Fixed, Showing
from bot.engines.kinds.shapes import Number
from bot.engines.sheets import entries
from bot.engines.sheets.documents import unchecked
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import ALL, Heading, Item
from bot.engines.sheets.names import by_key, find, fold
from bot.engines.sheets.problems import Problems
from bot.text.markup import code
from bot.text.wording import listing


class _Race(Kind[bool]):
    """A sheet has one race or none, under the race's name."""

    def held(self, view: PegasusView) -> Collection[str]:
        return [view.sheet.race] if view.sheet.race else []

    def take(self, view: PegasusView, entries: Sequence[Entry], problems: Problems) -> PegasusSheet:
        races = view.setting.races
        hint = "" if races else f"This campaign has none. {code('/campaign define')} adds one."
        named: list[str | None] = []
        for entry in entries:
            with problems.of(entry):
                is_none = entry.key == "none" and not find(entry.name, races)
                race = None if is_none else entry.pick(entry.name, races, "race", hint)
                if named and race != named[0]:
                    raise entry.refusal("a sheet has one race")
                named.append(race)
        return unchecked(view.sheet, {"race": named[0]}) if named else view.sheet

    def put(self, view: PegasusView, name: str, value: bool) -> PegasusSheet:
        return unchecked(view.sheet, {"race": name})

    def remove(self, view: PegasusView, name: str) -> PegasusSheet:
        return unchecked(view.sheet, {"race": None})

    def removable(self, view: PegasusView) -> Collection[str]:
        return ["Race", view.sheet.race] if view.sheet.race else []

    def hints(self, before: PegasusView, after: PegasusView, entries: Sequence[Entry]) -> list[str]:
        old = pools_of(before)
        new = pools_of(after)
        stated = [
            name for name in before.sheet.attributes if old.limits(name, npc=False) != new.limits(name, npc=False)
        ]
        return [f"The sheet states {listing(stated)}, and a race moves only what is not stated."] if stated else []

    def written(self, view: PegasusView, name: str) -> list[str]:
        return [entries.write(self.word, name)]

    def item(self, view: PegasusView, name: str) -> Item:
        bonuses = by_key(view.setting.races).get(fold(name), {})
        return Item(name, detail=f"Its average: {bonus_words(bonuses)}.")

    def in_editor(self, view: PegasusView) -> list[Pages]:
        return super().in_editor(view) if view.setting.races else []

    def pages(self, view: PegasusView) -> list[Page[NewValue]]:
        now = view.sheet.race or ""

        def edits(race: str) -> list[NewValue]:
            return [] if race == now else [NewValue(self, race, True if race else None)]

        races = [Option(f"{name} ({bonus_words(bonuses)})", name) for name, bonuses in view.setting.races.items()]
        return [Page("Race", [Pick("Race", [Option("None", ""), *races], now)], edits)]


class _Attributes(Fixed[int]):
    """The campaign defines their names, and the sheet's race moves their averages and limits."""

    def defined(self, setting: PegasusSetting) -> Iterable[str]:
        return setting.attributes

    def held(self, view: PegasusView) -> Collection[str]:
        return view.sheet.attributes

    def value(self, view: PegasusView, name: str) -> int:
        return pools_of(view).attribute(name)

    def shape_of(self, view: PegasusView, name: str) -> Number:
        pools = pools_of(view)
        return Number(*pools.limits(name, npc=view.actor.npc), usual=pools.for_race(name, 3), usually=range(13))

    def written(self, view: PegasusView, name: str) -> list[str]:
        # The kind keeps a name such as "Skill at Arms" whole.
        return [entries.write(self.word if " " in name else "", name, self.value(view, name))]


def _attribute_detail(view: PegasusView, name: str) -> str:
    return f"{scale_word('aptitudes', pools_of(view).attribute(name))}. It is never rolled itself."


_POOLS = Heading("Pools", 3)

KINDS = declare(
    PegasusSheet,
    _Race("race", "race", section=Heading("Race"), takes=Takes.PHRASE, naming=Naming.WITH_KIND),
    _Attributes(
        "attribute",
        "attributes",
        Number(0, MAX_RANK),
        follows=("race",),
        section=Heading("Attributes", 3),
        keyword=True,
        naming=Naming.FIRST_LETTERS,
        detail=_attribute_detail,
    ),
    Characteristics(
        "characteristic",
        "drawn",
        follows=("race", "attributes", "drawn"),
        section=_POOLS,
        editable=False,
        keyword=False,
        naming=Naming.FIRST_LETTERS,
        party=Party.NUMBERS,
    ),
    Karma(
        KARMA,
        "karma",
        Number(0, MAX_KARMA, usually=range(10)),
        follows=("drawn",),
        section=_POOLS,
        menu=Heading(KARMA),
        naming=Naming.FIRST_LETTERS,
        showing=Showing.ALWAYS,
        party=Party.NUMBERS,
    ),
    Skills(
        "skill",
        "skills",
        Trained(),
        follows=("race", "attributes", "traits", "drawn"),
        section=Heading("Skills"),
        naming=Naming.FIRST_LETTERS,
        guess=lambda view, entry: bool(entry.links),
        party=Party.NUMBERS,
        rolled_on_import=False,
        example="{name} 2",
    ),
    DiceLeft("pool", "drawn", keyword=False, naming=Naming.WITH_KIND, resource=True),
    Traits(
        "trait",
        "traits",
        Number(0, MAX_RANK),
        also_stores=("drawn",),
        follows=("drawn",),
        section=Heading("Traits", ALL),
        naming=Naming.FIRST_LETTERS,
        party=Party.NUMBERS,
    ),
    Drawn("drawn", "drawn", Number(0, MAX_KARMA), naming=Naming.WITH_KIND, example="drawn Karma 2"),
    advances.kind(),
)
