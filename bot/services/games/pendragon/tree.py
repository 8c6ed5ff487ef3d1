"""Family trees, as a picture and as text."""

from typing import NamedTuple

from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty import descent
from bot.engines.games.pendragon.dynasty.descent import Relative, Row
from bot.engines.games.pendragon.dynasty.kin import Kin
from bot.engines.games.pendragon.sheets.child_kinds import is_before_the_calendar
from bot.engines.sheets.names import fold
from bot.pictures import family_tree
from bot.pictures.charts import MAX_ALT_TEXT
from bot.pictures.family_tree import Branch, Colours, Person
from bot.services.characters import portraits
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.games.pendragon import actor_of, family, heirs, kin, setting_of
from bot.services.games.pendragon.winter import FAMILY_OF, has_family_step_left
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Control, File, Menu, Picture, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code, plain
from bot.text.wording import listing, shortened

_MOST_IN_THE_TEXT = 100


class FamilyTree(NamedTuple):
    title: str
    lines: list[str]
    picture: Picture


async def show(caller: Caller, name: str | None) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    character = context.characters.require_readable(name)
    families = kin.kin_of(context, npcs=character.npc)
    actor = actor_of(character)
    rows = [row async for row in context.paced(descent.rows(families, descent.founder(families, actor)))]
    tree = await _drawn(context, rows, family_tree.ON_SCREEN, character.id)
    card = Card(f"The family of {character.name}", "\n".join(tree.lines), f"The year {setting_of(context).year}")
    spouse = families.named(actor.sheet.spouse_name)
    if spouse and spouse.id != character.id and spouse not in families.partners(actor):
        card.body += (
            f"\n\nThey share their children once {spouse.name}'s sheet lists {code(f'spouse {character.name}')}."
        )
    elif not families.children(actor):
        example = code("/character set entries:child Orla aged 5")
        card.body += f"\n\nChildren are born in winter's “Family” step, or are added like {example}."
    return Reply(card, await _controls(context, families, character), private=character.npc, image=tree.picture)


async def _controls(context: CampaignContext, families: Kin, character: Character) -> list[Control]:
    controls = list[Control]()
    actor = actor_of(character)
    setting = setting_of(context)
    unplayed = await kin.never_heirs_in_any_release(context, families, actor)
    if of_age := kin.of_age(families, unplayed):
        controls.append(heirs.menu(character, of_age))
    if unplayed and not character.retired:
        youngest = [Option(each.name, each.name) for each in unplayed[-MOST_CHOICES:]]
        controls.append(Menu("Rename a child…", family.NAME_ONE.id(character.id), youngest))
    controls += heirs.hand_down_buttons(families, actor)
    if not character.retired and family.may_marry(context, character):
        controls.append(Button("Marry", family.MARRY.id(character.id)))
    if family.living_without_sheets(families, character):
        controls.append(Button("Has died", family.WHO_DIED.id(character.id)))
    if has_family_step_left(context, character):
        controls.append(Button("Roll this winter's family", FAMILY_OF.id(setting.year, character.id)))
    return controls


async def campaign_trees(context: CampaignContext) -> list[FamilyTree]:
    """A tree to print for each family of player characters that has more than one member. Other games have none."""
    if context.system is not SYSTEM:
        return []
    families = kin.kin_of(context)
    trees = []
    shown = set[str]()
    # Heirs come first, so that whoever married into a family gets no second tree.
    members = sorted(families.members.values(), key=lambda each: (not families.parents(each), fold(each.name)))
    async for member in context.paced(members):
        if member.id in shown:
            continue
        rows = [row async for row in context.paced(descent.rows(families, descent.founder(families, member)))]
        shown |= {row.person.character.id for row in rows if row.person and row.person.character}
        partners = (row.spouse.character for row in rows if row.spouse and row.spouse.character)
        # One who has a family of their own, from another marriage, still gets a tree.
        shown |= {each.id for each in partners if not families.parents(each) and len(each.sheet.spouses) == 1}
        if len(rows) > 1 or rows[0].spouse:
            trees.append(await _drawn(context, rows, family_tree.ON_PAPER))
    return trees


async def _drawn(context: CampaignContext, rows: list[Row], colours: Colours, stressed: str = "") -> FamilyTree:
    year = setting_of(context).year
    numbers: dict[str, str] = {}
    """A number stands in the picture for each name that its font cannot write."""

    async def person(relative: Relative) -> Person:
        name = family_tree.drawable(relative.name) or numbers.setdefault(relative.name, f"#{len(numbers) + 1}")
        if relative.character is None:
            return Person(name, _years_in_short(relative, year))
        portrait = await portraits.read(context, context.state.characters[relative.character.id])
        return Person(name, _years_in_short(relative, year), portrait, relative.character.id == stressed)

    branches = []
    async for row in context.paced(rows[: family_tree.MOST_BRANCHES]):
        couple = [await person(one) for one in (row.person, row.spouse) if one]
        branches.append(Branch(row.depth, couple, [await person(one) for one in row.siblings], row.is_remarriage))
    left_out = len(rows) - len(branches)
    server = context.state.guild_id
    content = await context.caller.runtime.worker.run(family_tree.draw, branches, left_out, colours, server=server)

    lines = _lines(rows, numbers, year)
    assert rows[0].person
    title = f"The family of {rows[0].person.name}"
    alt_text = shortened(plain("; ".join([f"A tree: {title}", *(line.lstrip("│└ ") for line in lines)])), MAX_ALT_TEXT)
    return FamilyTree(title, lines, Picture(File("family.png", content), alt_text))


def _year_of_birth(relative: Relative, year: int) -> int | None:
    return None if relative.born is None or is_before_the_calendar(relative.born, year) else relative.born


def _state(relative: Relative, year: int) -> str:
    """How old a relative is, or when they retired or died."""
    if relative.died is not None:
        return f"died in {relative.died}"
    if relative.character and relative.character.retired:
        sheet = relative.character.sheet
        return f"retired in {year - sheet.years_retired}" + ("" if sheet.age is None else f" at Age {sheet.age}")
    return "" if relative.born is None or relative.born > year else f"Age {year - relative.born}"


def _years_in_short(relative: Relative, year: int) -> str:
    born = _year_of_birth(relative, year)
    if relative.died is not None:
        return f"d. {relative.died}" if born is None else f"{born}–{relative.died}"
    if relative.character is None:
        return _state(relative, year) if born is None else str(born)
    state = "retired" if relative.character.retired else _state(relative, year)
    return ", ".join(filter(None, ["" if born is None else f"b. {born}", state]))


def _lines(rows: list[Row], numbers: dict[str, str], year: int) -> list[str]:
    def named(relative: Relative) -> str:
        number = f" [{numbers[relative.name]} in the picture]" if relative.name in numbers else ""
        return (bold(relative.name) if relative.character else relative.name) + number

    def told(relative: Relative) -> str:
        born = _year_of_birth(relative, year)
        if relative.character is None:
            years = ", ".join(filter(None, ["" if born is None else str(born), _state(relative, year)]))
            return f"{named(relative)} ({years})" if years else named(relative)
        values = filter(None, [_state(relative, year), f"Status {relative.character.sheet.status:,}"])
        return f"{named(relative)}{'' if born is None else f', born in {born}'}: {', '.join(values)}"

    def line(row: Row) -> str:
        if row.person is None:
            return _indent(row.depth) + listing(map(told, row.siblings), most=family_tree.MOST_CHILDREN)
        when = "" if row.married is None else f" in {row.married}"
        if row.is_remarriage:
            spouse = f"then married{when} to {told(row.spouse)}" if row.spouse else "with no spouse"
            return f"{'│ ' * min(row.depth, 8)}{named(row.person)}, {spouse}"
        return _indent(row.depth) + told(row.person) + (f". Married{when} to {told(row.spouse)}" if row.spouse else "")

    lines = list(map(line, rows[:_MOST_IN_THE_TEXT]))
    more = len(rows) - _MOST_IN_THE_TEXT
    return [*lines, f"and {more:,} more"] if more > 0 else lines


def _indent(depth: int) -> str:
    return "│ " * (min(depth, 8) - 1) + "└ " if depth else ""
