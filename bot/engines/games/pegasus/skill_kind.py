"""Skills as a kind of entry: a rank, and what the sheet says otherwise than the campaign does."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from bot.engines.core.kinds import View
from bot.engines.core.menus import Option, Pick
from bot.engines.games.pegasus import notation
from bot.engines.games.pegasus.definition_forms import complexities
from bot.engines.games.pegasus.notation import CAPPED, COMPLEXITY_FLAGS, USUAL_CATEGORY
from bot.engines.games.pegasus.pool_kinds import PegasusView, highest_rank, pools_of
from bot.engines.games.pegasus.setting import CATEGORIES, PegasusSetting
from bot.engines.games.pegasus.sheet import PegasusSheet, SkillRating, Training, refuse_past_aptitude
from bot.engines.games.pegasus.wording import aptitude_text, scale_word, working
from bot.engines.kinds.lists import Listed
from bot.engines.kinds.shapes import Form, Parts, Shape
from bot.engines.sheets import entries
from bot.engines.sheets.entries import Entry
from bot.engines.sheets.layout import Figure, Item
from bot.engines.sheets.names import find, fold
from bot.text.markup import code
from bot.text.wording import count

_MOST_LINKS = 5
_USUAL = "As the campaign has it"


def unknown_skill_hint(entry: Entry, setting: PegasusSetting) -> str:
    example = code(entries.write("skill", entry.name, 2, setting.attributes[:2], "uncommon"))
    return f"{code('/campaign show')} lists them. A skill of the sheet's own names its attributes: {example}."


class Trained(Shape[Training]):
    takes_value = True
    takes_links = True

    @property
    def flags(self) -> tuple[str, ...]:
        return (*CATEGORIES, *COMPLEXITY_FLAGS, USUAL_CATEGORY, "natural", CAPPED)

    def read(self, view: View, entry: Entry, earlier: Training | None, example: str) -> Training:
        """What the entry leaves out stays as it was."""
        earlier = earlier or Training()
        keeps_rank = not entry.value and (entry.flags or entry.links)
        kept_category = None if USUAL_CATEGORY in entry.flags else earlier.category
        return Training(
            rank=earlier.rank if keeps_rank else entry.number(0, highest_rank(view), example),
            attributes=notation.linked(entry, view.setting.attributes) or earlier.attributes,
            category=notation.category_of(entry) or kept_category,
            natural=earlier.natural or "natural" in entry.flags,
            complexity=notation.complexity_of(entry, earlier.complexity),
        )

    def parts(self, value: Training) -> Parts:
        flags = (value.category or "", "natural" if value.natural else "", notation.complexity_words(value.complexity))
        return Parts(value.rank, value.attributes, flags)

    def form(self, view: View, name: str, start: Training | None) -> Form[Training]:
        own = start or Training()
        most = pools_of(view).rating(name).aptitude if name else highest_rank(view)
        rank = own.rank if start else min(1, most)
        picks = {"rank": Pick.number("Rank, up to its aptitude", rank, 0, most, usually=range(10))}
        if own.attributes or not name:
            links = Pick.of("Attributes", [*own.attributes, *view.setting.attributes])
            picks["attributes"] = links._replace(start="\n".join(own.attributes), most=_MOST_LINKS)
        picks["category"] = Pick.of("Category", CATEGORIES, own.category or "", none=_USUAL)
        if view.setting.base == "natural" and not own.natural:
            picks["natural"] = Pick.of("Natural Ability", ["natural"], none="No")
        # The form of a new skill also has its name, and holds five questions.
        if name or "natural" not in picks:
            choices = [Option(_USUAL, ""), *complexities(str)]
            picks["complexity"] = Pick("Usual Complexity", choices, str(own.complexity or ""))

        def value(*answers: str) -> Training:
            given = dict(zip(picks, answers, strict=True))
            return own.but(
                rank=int(given["rank"]),
                attributes=given.get("attributes", "").splitlines(),
                category=next((each for each in CATEGORIES if each == given["category"]), None),
                natural=own.natural or bool(given.get("natural")),
                complexity=int(given["complexity"]) if given.get("complexity") else None,
            )

        return Form(list(picks.values()), value)

    def amount(self, value: Training) -> int:
        return value.rank


class Skills(Listed[Training]):
    def defined(self, setting: PegasusSetting) -> Iterable[str]:
        return setting.skills

    def known(self, view: PegasusView) -> Iterable[str]:
        """A trait that the sheet had before the campaign defined a skill of its name keeps that name."""
        traits = set(map(fold, view.sheet.traits))
        return [*(name for name in view.setting.skills if not traits or fold(name) not in traits), *view.sheet.skills]

    def value(self, view: PegasusView, name: str) -> Training | None:
        return pools_of(view).training(name) if name in view.sheet.skills or name in view.setting.skills else None

    def amount(self, view: PegasusView, name: str) -> int | None:
        return None if self.value(view, name) is None else pools_of(view).rating(name).rank

    def figure(self, view: PegasusView, name: str) -> Figure:
        return Figure.of_number(pools_of(view).rating(name).rank)

    def name_in(self, view: PegasusView, entry: Entry) -> str:
        if trait := find(entry.name, view.sheet.traits):
            raise entry.refusal(f"{trait} is a trait on this sheet, so a skill needs another name")
        if name := view.spelling(self, entry.name):
            return name
        if entry.links:
            return entry.name
        name = entry.pick(entry.name, list(self.known(view)), self.word, unknown_skill_hint(entry, view.setting))
        return view.spelling(self, name) or name

    def take_one(self, view: PegasusView, entry: Entry) -> PegasusSheet:
        name = self.name_in(view, entry)
        training = self.read(view, name, entry)
        is_capped = CAPPED in entry.flags and name not in view.sheet.skills
        sheet: PegasusSheet = super().put(view, name, training) if is_capped else self.put(view, name, training)
        return sheet

    def put(self, view: PegasusView, name: str, value: Training) -> PegasusSheet:
        """A rank may stay above its aptitude, but not rise past it."""
        sheet: PegasusSheet = super().put(view, name, value)
        earlier = view.sheet.skills.get(name)
        is_defined = value.attributes or find(name, view.setting.skills)
        if is_defined and (earlier is None or value.rank > earlier.rank):
            refuse_past_aptitude(pools_of(view.with_sheet(sheet)), name, value.rank)
        return sheet

    def written(self, view: PegasusView, name: str) -> list[str]:
        is_capped = view.sheet.skills[name].rank > pools_of(view).rating(name).aptitude
        return [f"{line} {CAPPED}" if is_capped else line for line in super().written(view, name)]

    def shown(self, view: PegasusView) -> Collection[str]:
        pools = pools_of(view)
        return sorted([*pools.known, *(name for name in pools.untrained if name in view.sheet.drawn)], key=fold)

    def in_party(self, view: PegasusView) -> Iterable[str]:
        """A skill is worth a mention only while part of its pool is drawn."""
        pools = pools_of(view)
        return (name for name in self.shown(view) if name in view.sheet.drawn and pools[name].size)

    def item(self, view: PegasusView, name: str) -> Item:
        pools = pools_of(view)
        rating = pools.rating(name)
        own = pools.training(name)
        usual = notation.complexity_words(pools.complexity(name))
        complexity = f"usual {usual}" if usual and not own.complexity else usual
        short = view.sheet.drawn.get(name, 0)
        aptitude = aptitude_text(pools, rating.links)
        return _item(name, rating, short, own.category is not None, own.attributes, aptitude, complexity)


# A change to an attribute words every skill before and after, and few of them differ.
@lru_cache(maxsize=4096)
def _item(
    name: str,
    rating: SkillRating,
    short: int,
    own_category: bool,
    own_links: tuple[str, ...],
    aptitude: str,
    complexity: str,
) -> Item:
    pool = rating.pool(name, short)
    marks = [f"{pool.left}/{pool.size} dice left" if pool.left < pool.size else count(pool.size, "die", "dice")]
    if own_category or rating.category in ("impossible", "automatic"):
        marks.append(rating.category)
    if rating.natural:
        marks.append("natural")
    if rating.rank > rating.aptitude:
        marks.append(f"counts as {rating.aptitude}")
    if complexity:
        marks.append(complexity)
    detail = f"{scale_word('ranks', rating.rank)}, {rating.category}. {aptitude}\n{working(pool)}"
    return Item(name, str(rating.rank), f"({', '.join([*marks, *own_links])})", detail)
