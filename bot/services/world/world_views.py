"""Reading the shared world."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import data
from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.sharing import table_text
from bot.engines.sheets.names import find, fold, pick
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.models import world
from bot.services.models.records import Record
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.models.world import WorldEntry, lineage
from bot.services.runtime.caller import Caller
from bot.services.world import tables
from bot.text.markup import bold, code
from bot.text.wording import count, listing

ZERO_FORM = Action[()]("zero-form")
EDIT_FORM = Action[str]("lore-form")
WORLD = Action[str, bool, int]("world")
NEW_FORM = Action[str, str]("world-new")
CHOOSE_KIND = Action[()]("world-kind")
ROLL_TABLE = Action[str]("table")
CHOOSE_TABLE = Action[()]("table-one")
SHUFFLE = Action[str]("shuffle")
SHEET_OF = Action[str]("world-sheet")
routes = Routes()

_DATA = data.load("world")
QUESTIONS: list[str] = _DATA["questions"]
KINDS: dict[str, dict[str, Any]] = _DATA["kinds"]


def is_secret(context: CampaignContext, entry: WorldEntry) -> bool:
    return world.is_secret(context.state.world, entry)


def known(context: CampaignContext) -> dict[str, WorldEntry]:
    """What the caller may see, by name."""
    return {entry.name: entry for entry in context.state.world.values() if context.rights.knows_entry(entry)}


def may_show(context: CampaignContext, record: Record) -> bool:
    """Whether a journal row may be shown. One about an entry that has since become secret, or is gone, may not."""
    about = record.entry_delta
    if about is None or context.rights.is_named_gm:
        return True
    entry = context.state.world.get(about.id)
    return context.rights.knows_entry(entry) if entry else not about.path and about.after is None


def named(context: CampaignContext, name: str) -> WorldEntry:
    entries = known(context)
    return entries[pick(name, entries, "entry in the world", hint=f"{code('/world show')} lists what there is.")]


def entry_of(context: CampaignContext, name: str) -> WorldEntry | None:
    """The entry that describes the NPC of this name, if the caller knows of one."""
    key = fold(name)
    described = (each for each in context.state.world.values() if each.may_have_sheet and fold(each.name) == key)
    return next(filter(context.rights.knows_entry, described), None)


def by_id(context: CampaignContext, entry_id: str) -> WorldEntry:
    entry = context.state.world.get(entry_id)
    if entry is None or not context.rights.knows_entry(entry):
        raise Refusal(f"That is not in the world any more. See {code('/world show')}.")
    return entry


async def show(caller: Caller, name: str | None) -> Reply:
    context = await require_campaign(caller)
    if name is None:
        return overview(context)
    built_in = None if find(name, known(context)) else tables.BUILT_IN.get(fold(name))
    return entry_reply(context, built_in or named(context, name))


@routes.on(WORLD)
async def turn_page(caller: Caller, entry_id: str, secrets: bool, page: int) -> Reply:
    context = await require_campaign(caller)
    if secrets:
        context.rights.require_gm("see the world's secrets")
    reply = entry_reply(context, by_id(context, entry_id), secrets) if entry_id else overview(context, secrets)
    reply.page = page
    return reply


def _seen(context: CampaignContext, secrets: bool) -> list[WorldEntry]:
    """What a reply may list: in the channel, never a secret, whoever asks."""
    entries = known(context).values()
    return sorted(
        (each for each in entries if secrets or not is_secret(context, each)), key=lambda each: fold(each.name)
    )


def outline(entries: list[WorldEntry], root: str | None, kind: str | None = None) -> list[tuple[WorldEntry, int]]:
    """The entries of a kind that lie in `root`, each followed by those inside it, and each with its depth."""
    inside = defaultdict(list)
    for entry in entries:
        inside[entry.parent].append(entry)

    def below(entry: WorldEntry, depth: int) -> Iterator[tuple[WorldEntry, int]]:
        yield entry, depth
        for child in inside[entry.id]:
            yield from below(child, depth + 1)

    return [each for entry in inside[root] if kind in (None, entry.kind) for each in below(entry, 0)]


def _outline_lines(entries: list[WorldEntry], root: str | None, kind: str | None = None) -> list[str]:
    parents = {entry.parent for entry in entries}
    lines = []
    for entry, depth in outline(entries, root, kind):
        name = bold(entry.name) if entry.id in parents else entry.name
        mark = " (secret)" if entry.secret else ""
        lines.append(f"{'· ' * depth}{name}{mark}")
    return lines


def overview(context: CampaignContext, secrets: bool | None = None) -> Reply:
    """The world's outline. If `secrets` is None, a GM who knows any secret gets them too, in a private reply."""
    if secrets is None:
        secrets = any(entry.secret for entry in known(context).values())
    entries = _seen(context, secrets)
    premise = context.campaign.premise
    card = Card(f"The world of {context.campaign.name}")
    card.fields += [(question, premise[question]) for question in QUESTIONS if question in premise]
    for kind, words in KINDS.items():
        card.add(words["many"], _outline_lines(entries, None, kind))
    add_what_is_lacking(context, card, secrets)
    card.body = (
        f"Anyone can {code('/world add')} and {code('/world edit')}. {code('/world show name:')} opens an entry."
    )
    controls: list[Control] = [*first_steps(context, secrets), kinds_menu()]
    rolled = sorted(tables.known(context, secrets=secrets).items())[:MOST_CHOICES]
    controls.append(Menu("Roll a table…", CHOOSE_TABLE.id(), [Option(each.name, each.id) for _, each in rolled]))
    return Reply(card, controls, private=secrets, pager=WORLD.pager("", secrets))


def zero_button() -> Button:
    return Button("Session Zero", ZERO_FORM.id())


def kinds_menu() -> Menu:
    kinds = [Option(words["one"][0].upper() + words["one"][1:], kind) for kind, words in KINDS.items()]
    return Menu("Add…", CHOOSE_KIND.id(), kinds)


def first_steps(context: CampaignContext, secrets: bool) -> list[Button]:
    """Buttons for the questions that have no answer, and for the first kind that the world lacks."""
    buttons = [zero_button()] if len(context.campaign.premise) < len(QUESTIONS) else []
    lacking = _lacking(context, _counts(context, secrets))
    return buttons + [_add_button("Add a", kind, style=Style.MAIN) for kind in lacking[:1]]


def has_session_zero(context: CampaignContext) -> bool:
    """Whether the game begins with Session Zero, or the table has begun it anyway."""
    return context.system.begins_with_session_zero or bool(context.campaign.premise)


def add_what_is_lacking(context: CampaignContext, card: Card, secrets: bool) -> None:
    if has_session_zero(context):
        have = _counts(context, secrets)
        lacks = [f"An answer to “{question}”" for question in QUESTIONS if question not in context.campaign.premise]
        card.add("Still lacking", [*lacks, *(_progress(kind, have) for kind in _lacking(context, have))])


def _counts(context: CampaignContext, secrets: bool) -> Counter[str]:
    return Counter(entry.kind for entry in _seen(context, secrets))


def _lacking(context: CampaignContext, have: Counter[str]) -> list[str]:
    return [kind for kind, words in KINDS.items() if have[kind] < words["wanted"]] if has_session_zero(context) else []


def _progress(kind: str, have: Counter[str]) -> str:
    words = KINDS[kind]
    return f"{words['many']}: " + (f"{have[kind]} of about {words['wanted']}" if words["wanted"] > 1 else "none yet")


def _add_button(words: str, kind: str, parent: str | None = None, style: Style = Style.PLAIN) -> Button:
    return Button(f"{words} {KINDS[kind]['short']}", NEW_FORM.id(kind, parent or ""), style)


def added_reply(context: CampaignContext, entry: WorldEntry) -> Reply:
    """A new entry, with buttons for another like it, and for the next kind that the world lacks."""
    secret = is_secret(context, entry)
    reply = entry_reply(context, entry, secret)
    if entry.is_rolled:
        return reply
    have = _counts(context, secret)
    reply.card.footer = _progress(entry.kind, have) if entry.kind in _lacking(context, have) else ""
    reply.controls = [*reply.controls, *next_steps(context, entry)]
    return reply


def next_steps(context: CampaignContext, entry: WorldEntry) -> list[Button]:
    """Buttons for another entry like this one, and for the next kind that the world lacks."""
    secret = is_secret(context, entry)
    lacking = _lacking(context, _counts(context, secret))
    order = list(KINDS)
    wants_more = entry.kind in lacking
    style = Style.PLAIN if wants_more else Style.MAIN
    # A location has a button of its own for a point of interest.
    later = [kind for kind in lacking if order.index(kind) > order.index(entry.kind) and kind != "point"]
    onward = (
        _add_button("Next: a", later[0], style=style) if later else Button("The world", WORLD.id("", False, 0), style)
    )
    if secret:
        # Another would not be secret.
        return [onward]
    another = _add_button("Another", entry.kind, entry.parent, Style.MAIN if wants_more else Style.PLAIN)
    return [another._replace(new_row=True), onward]


def entry_card(context: CampaignContext, entry: WorldEntry, secrets: bool) -> Card:
    within = [each.name for each in lineage(context.state.world, entry)][1:]
    kind = KINDS[entry.kind]["one"]
    if is_secret(context, entry):
        kind = f"Secret {kind}"
    heading = kind + "".join(f", in {name}" for name in within[:2])
    card = Card(entry.name, entry.text, heading[0].upper() + heading[1:], list(entry.details.items()))
    card.add("Inside", _outline_lines(_seen(context, secrets), entry.id))
    card.add("Added by", [context.state.name_of(entry.author)] if entry.author else [])
    card.add("Last changed by", [context.state.name_of(entry.editor)] if entry.editor else [])
    return card


def entry_reply(context: CampaignContext, entry: WorldEntry, secrets: bool | None = None) -> Reply:
    if secrets is None:
        secrets = any(each.secret and entry in lineage(context.state.world, each) for each in known(context).values())
    secrets = secrets or is_secret(context, entry)
    pager = WORLD.pager(entry.id, secrets)
    card = entry_card(context, entry, secrets)
    buttons = _as_table(context, entry, card) if entry.is_rolled else []
    return Reply(card, [*buttons, *entry_buttons(context, entry)], private=secrets, pager=pager)


def entry_buttons(context: CampaignContext, entry: WorldEntry) -> list[Button]:
    buttons = [edit_button(entry)] if entry.id in context.state.world else []
    if entry.may_have_sheet:
        # It is there whether or not the NPC is, which players may not know.
        buttons.append(Button("Sheet", SHEET_OF.id(entry.id)))
    if entry.kind == "location":
        buttons += [Button("Add a part", NEW_FORM.id("location", entry.id)), _add_button("Add a", "point", entry.id)]
    return buttons


def _as_table(context: CampaignContext, entry: WorldEntry, card: Card) -> list[Button]:
    """Put a table on its card as it was read, and return its buttons."""
    buttons = [Button("Shuffle", SHUFFLE.id(entry.id))] if entry.kind == "deck" else []
    try:
        table = table_text.read(entry.text)
        card.body = _table_lines(entry, table)
        tables.plan(context, entry)
    except Refusal as refusal:
        card.add("It cannot be rolled now", [str(refusal)])
        return buttons
    if len(table.lines) == 1:
        card.footer = "It has only one line. “Edit” takes more, each on a line of its own."
    elif table.titles:
        card.footer = f"Read as a title, and not as a result: {listing(table.titles)}"
    return [Button("Roll", ROLL_TABLE.id(entry.id), Style.MAIN), *buttons]


def _table_lines(entry: WorldEntry, table: table_text.Table) -> str:
    if entry.kind == "deck":
        cards = " · ".join(line.text for line in table.lines)
        return f"{bold(count(len(table.lines), 'card'))}\n{cards}"
    return "\n".join([bold(table.dice), *(f"{bold(line.numbers)} {line.text}" for line in table.lines)])


def edit_button(entry: WorldEntry) -> Button:
    return Button("Edit", EDIT_FORM.id(entry.id))
