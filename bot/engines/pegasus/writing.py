"""A Pegasus sheet to and from entries, and how it reads."""

from collections.abc import Sequence

from bot.engines import advances, entries
from bot.engines.advances import ADVANCES
from bot.engines.arithmetic import clamp
from bot.engines.documents import MAX_AMOUNT
from bot.engines.entries import Entry, Vocabulary
from bot.engines.layout import ALL, Item, Section
from bot.engines.names import find, fold, with_name, without_name
from bot.engines.pegasus.setting import CATEGORIES, KARMA, RULES, PegasusSetting, category_of, linked
from bot.engines.pegasus.sheet import (
    HUMAN_LIMIT,
    MAX_KARMA,
    MAX_RANK,
    Hero,
    PegasusSheet,
    Pool,
    Pools,
    Training,
    refuse_past_aptitude,
    spelled,
    verify,
)
from bot.markup import code
from bot.wording import count, listing


def vocabulary(setting: PegasusSetting) -> Vocabulary:
    names = {fold(name) for name in (*setting.attributes, *setting.links(), KARMA, ADVANCES)}
    return Vocabulary({"skill", "trait", "attribute", "drawn"}, {*CATEGORIES, "natural"}, names=names)


def write(actor: Hero, given: Sequence[Entry], setting: PegasusSetting) -> PegasusSheet:
    before, highest = actor.sheet, MAX_RANK if actor.npc else HUMAN_LIMIT
    attributes, skills, traits, drawn = before.attributes, before.skills, before.traits, before.drawn
    karma, earned = before.karma, before.advances
    for entry in given:
        if entry.kind == "drawn":
            entry.allow()
            drawn = with_name(drawn, entry.name, entry.number(1, MAX_KARMA, "drawn Karma 2"))
            continue
        name = _name(entry, [*skills, *traits], setting)
        if entry.kind == "trait" or name in traits:
            entry.allow()
            traits = with_name(traits, name, entry.number(0, highest) if entry.value else 0)
        elif name == KARMA:
            entry.allow()
            left, karma = entry.resource(0, MAX_KARMA, "Karma 3")
            drawn = drawn if left is None else short_by(drawn, KARMA, karma - max(0, left))
        elif name == ADVANCES:
            entry.allow()
            earned = entry.number(0, MAX_AMOUNT, "Advances 2")
        elif name in setting.attributes:
            entry.allow()
            attributes = with_name(attributes, name, entry.number(0, highest, f"{name} 3"))
        elif name in setting.characteristics:
            raise entry.refusal(
                f"a characteristic follows from its attributes, {listing(setting.characteristics[name])}"
            )
        else:
            skills = with_name(skills, name, _training(entry, skills.get(spelled(name, skills)), setting, highest))
    sheet = before.but(attributes=attributes, skills=skills, traits=traits, karma=karma, advances=earned, drawn=drawn)
    verify(actor.holding(sheet), setting)
    pools = Pools(sheet, setting)
    for name, training in sheet.skills.items():
        if name not in before.skills or training.rank > before.skills[name].rank:
            refuse_past_aptitude(pools, name, training.rank)
    if drawn != before.drawn:
        sheet = sheet.but(drawn={find(name, pools.names()) or name: short for name, short in drawn.items()})
    return sheet


def short_by(drawn: dict[str, int], name: str, dice: int) -> dict[str, int]:
    return drawn | {name: dice} if dice > 0 else without_name(drawn, name)


def _name(entry: Entry, own: list[str], setting: PegasusSetting) -> str:
    known = [*own, *setting.attributes, *setting.links(), KARMA, ADVANCES]
    if entry.kind == "trait" or entry.links:
        return find(entry.name, known) or entry.name
    example = code(f"skill {entry.name} 2 ({', '.join(setting.attributes[:2])}) uncommon")
    return entry.pick(
        entry.name, known, "attribute or skill", f"A skill of the sheet's own names its attributes: {example}."
    )


def _training(entry: Entry, earlier: Training | None, setting: PegasusSetting, highest: int) -> Training:
    """What the entry leaves out stays as it was."""
    earlier = earlier or Training()
    keeps_rank = not entry.value and (entry.flags or entry.links)
    return Training(
        rank=earlier.rank if keeps_rank else entry.number(0, highest, f"{entry.name} 2"),
        attributes=linked(entry, list(setting.attributes)) or earlier.attributes,
        category=category_of(entry) or earlier.category,
        natural=earlier.natural or "natural" in entry.flags,
    )


def as_entries(sheet: PegasusSheet) -> list[str]:
    write = entries.write
    return [
        *(write("", name, rank) for name, rank in sheet.attributes.items()),
        *(
            write("skill", name, each.rank, each.attributes, each.category or "", "natural" * each.natural)
            for name, each in sorted(sheet.skills.items())
        ),
        *(write("trait", name, rank or "") for name, rank in sheet.traits.items()),
        write("", KARMA, sheet.karma),
        *(write("drawn", name, short) for name, short in sheet.drawn.items()),
        *[write("", ADVANCES, sheet.advances)] * bool(sheet.advances),
    ]


def adjust(sheet: PegasusSheet, name: str, amount: int, setting: PegasusSetting) -> PegasusSheet:
    if name == ADVANCES:
        return sheet.but(advances=max(0, sheet.advances + amount))
    pool = Pools(sheet, setting)[name]
    return sheet.but(drawn=short_by(sheet.drawn, name, pool.size - clamp(pool.left + amount, 0, pool.size)))


def sections(actor: Hero, setting: PegasusSetting) -> list[Section]:
    sheet, pools = actor.sheet, Pools(actor.sheet, setting)
    attributes = [
        Item(name, str(rank := pools.attribute(name)), detail=f"{_word('aptitudes', rank)}. It is never rolled itself.")
        for name in setting.attributes
    ]
    general = [_resource(pools[name], _mean(pools, links)) for name, links in setting.characteristics.items()]
    skills = [name for name in pools.skills() if name in sheet.skills or name in sheet.drawn]
    traits = [_resource(pools[name], "An inborn gift.") if rank else Item(name) for name, rank in sheet.traits.items()]
    return [
        Section("Attributes", attributes, 3),
        Section("Pools", [*general, _resource(pools[KARMA], "It can help any roll.")], 3),
        Section("Skills", [_skill(pools, name) for name in sorted(skills, key=fold)]),
        Section("Traits", traits, ALL),
        advances.section(actor),
    ]


def _word(scale: str, rank: int) -> str:
    words: list[str] = RULES[scale]
    return words[rank] if rank < len(words) else "Beyond the human scale"


def _mean(pools: Pools, links: tuple[str, ...]) -> str:
    aptitude, ranks = pools.aptitude(links), ", ".join(f"{link} {pools.attribute(link)}" for link in links)
    return f"Aptitude {aptitude} ({_word('aptitudes', aptitude)}), the mean of {ranks}."


def _resource(pool: Pool, detail: str) -> Item:
    return Item(pool.name, f"{pool.left}/{pool.size}", detail=detail)


def _skill(pools: Pools, name: str) -> Item:
    pool, training, category = pools[name], pools.training(name), pools.category(name)
    dice = f"{pool.left}/{pool.size} dice left" if pool.short else count(pool.size, "die", "dice")
    marks = [
        dice,
        *[category] * (training.category is not None or category in ("impossible", "automatic")),
        *["natural"] * training.natural,
        *[f"counts as {pool.aptitude}"] * (training.rank > (pool.aptitude or 0)),
    ]
    detail = f"{_word('ranks', training.rank)}, {category}. {_mean(pools, pools.links(name))}\n{pool.working}"
    return Item(name, str(training.rank), f"({', '.join(marks)})", detail)
