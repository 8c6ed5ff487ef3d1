"""New characters: from entries, from the guided form, from a template, or from a file."""

from collections.abc import Sequence
from itertools import islice

from bot.engines.core.actor import Actor, Approval
from bot.engines.core.outcomes import Consequence, Timing
from bot.engines.editing import dice_values, whole_sheet
from bot.engines.editing.edits import BringEarnings
from bot.engines.kinds.lists import NAME
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.names import clean_name, look_alike, numbered
from bot.refusal import Refusal
from bot.services.characters import sheet_views, templates
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.replies import Answer, Button, Card, Form, Reply, Style
from bot.services.models.stored import new_id
from bot.services.rolling import roll_posts
from bot.services.rolling.consequences import Consequences
from bot.services.runtime.caller import Caller
from bot.services.world import world_views
from bot.text.markup import bold, code
from bot.text.wording import listing

PASTE_FORM = Action[bool, str]("paste-form")
CREATE = Action[bool, int, str]("create")
NEW_CHARACTER = Action[()]("new-character")
NAMED = Action[()]("named")
SHEET_FORM = Action[str]("sheet-form")
ROLL_ONE = Action[bool, str]("roll-one")
BUILD_ONE = Action[bool, str]("build-one")
FROM_ENTRY = Action[str]("from-entry")
TYPE_ONE = Action[str]("type-one")
routes = Routes()


async def create(
    caller: Caller, name: str, entries: str | None, *, npc: bool | None, template: str | None, count: int | None
) -> Answer:
    name = clean_name(name)
    if template is not None and npc is False:
        raise Refusal(
            f"A template makes NPCs. Leave {code('npc:')} out, and hand one over with {code('/character give')}."
        )
    npc = bool(npc) or template is not None
    if count is not None and not npc:
        raise Refusal(f"Only NPCs are made in numbers. Add {code('npc:True')} or {code('template:')}.")
    if entries is None and template is None:
        return _form(await require_campaign(caller), name, npc, count or 0)
    copied = None if template is None else await templates.resolve(await require_campaign(caller), template)
    async with changing(caller) as context:
        names = free_names(context, name, npc, count)
        return await _add_written(context, names, copied.sheet if copied else None, entries, npc=npc)


async def _add_written(
    context: CampaignTransaction, names: list[str], template: Sheet | None, text: str | None, *, npc: bool
) -> Reply:
    """Add characters from a template, from entries or from both. Each rolls its own of the values that are dice."""
    rules = context.system.sheets
    setting = context.setting
    dice = context.tray.roll
    hints = list[str]()
    first = Actor("", names[0], template or rules.sheet_type(), npc)
    first = first.with_sheet(dice_values.copy(rules, first, setting, dice))
    if text is not None:
        sheet, hints = dice_values.set_entries(rules, first, text, setting, dice)
        whole_sheet.refuse_new_name_clashes(rules, first.with_sheet(sheet), setting, first.sheet, setting)
        rules.verify_counters(first.sheet, first.with_sheet(sheet), setting)
        first = first.with_sheet(sheet)
    others = [dice_values.copy(rules, first, setting, dice) async for _ in context.paced(names[1:])]
    return add(context, names, first.sheet, npc=npc, hints=hints, others=others)


def _form(context: CampaignContext, name: str, npc: bool, count: int) -> Form:
    free_names(context, name, npc, count or None)
    return Form(name, CREATE.id(npc, count, name), context.system.sheets.form(context.setting))


@routes.on(CREATE)
async def create_from_form(caller: Caller, npc: bool, count: int, name: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        if len(answers) != len(context.system.sheets.form(context.setting)):
            raise Refusal(f"This form is for another game. Run {code('/character create')} again.")
        names = free_names(context, name, npc, count or None)
        text = whole_sheet.answers_as_entries(context.system.sheets, list(answers), context.setting)
        return await _add_written(context, names, None, text or None, npc=npc)


@routes.on(NEW_CHARACTER)
async def ask_for_name(caller: Caller) -> Form:
    await require_campaign(caller)
    return Form("New character", NAMED.id(), [NAME])


@routes.on(NAMED)
async def offer_ways(caller: Caller, *answers: str) -> Reply:
    name = clean_name(answers[0])
    typed = (Button("Type or paste", TYPE_ONE.id(name)), "for a sheet that you have already.")
    return _ways(await require_campaign(caller), name, [typed], npc=False)


def _ways(context: CampaignContext, name: str, more: list[tuple[Button, str]], *, npc: bool) -> Reply:
    """The ways to make a sheet, each as a button and what it is for."""
    free_names(context, name, npc, None)
    ways = [(Button("Build one", BUILD_ONE.id(npc, name)), "choose everything from menus."), *more]
    if context.system.starts:
        rolled = Button("Roll one", ROLL_ONE.id(npc, name), Style.MAIN)
        ways.insert(0, (rolled, "ready to play at once, and yours to edit."))
    card = Card(name, "\n".join(f"{bold(button.label)}: {text}" for button, text in ways), context.system.title)
    return Reply(card, [button for button, _ in ways], private=True)


@routes.on(world_views.SHEET_OF)
async def sheet_of_entry(caller: Caller, entry_id: str) -> Reply:
    """The sheet of the NPC that an entry of the world describes or, if there is none yet, the ways to make it."""
    context = await require_campaign(caller)
    context.rights.require_gm("see or make an NPC's sheet")
    entry = world_views.by_id(context, entry_id)
    if character := context.characters.find(entry.name):
        if not character.npc:
            raise Refusal(f"{character.name} is a player character, so no NPC can have that name.")
        return sheet_views.sheet_reply(context, context.rights.require_readable(character), private=True)
    ways = [
        (Button("From the entry", FROM_ENTRY.id(entry.id)), "its text gives the values, or else the description."),
        (Button("Paste a sheet", PASTE_FORM.id(True, entry.name)), "for a sheet that you have already."),
    ]
    return _ways(context, entry.name, ways, npc=True)


@routes.on(FROM_ENTRY)
async def create_from_entry(caller: Caller, entry_id: str) -> Reply:
    async with changing(caller) as context:
        entry = world_views.by_id(context, entry_id)
        names = free_names(context, entry.name, True)
        return await _add_written(context, names, templates.from_entry(context, entry).sheet, None, npc=True)


@routes.on(TYPE_ONE)
async def offer_forms(caller: Caller, name: str) -> Reply:
    context = await require_campaign(caller)
    card = Card(name, f"Now the sheet, for {context.system.title}. Whatever you leave blank can be filled in later.")
    fill = Button("Fill in the sheet", SHEET_FORM.id(name), Style.MAIN)
    return Reply(card, [fill, Button("Paste a sheet", PASTE_FORM.id(False, name))], private=True)


@routes.on(SHEET_FORM)
async def open_form(caller: Caller, name: str) -> Form:
    return _form(await require_campaign(caller), name, False, 0)


def free_names(context: CampaignContext, name: str, npc: bool, count: int | None = None) -> list[str]:
    """The names of the characters to be made, or the reason why they cannot be. Numbers carry on from those taken."""
    if npc:
        context.rights.require_gm("make an NPC")
    context.characters.require_room(count or 1)
    if count is None or count == 1:
        refuse_taken(context, name)
        return [name]
    taken = (each.name for each in context.characters.known())
    return list(islice(numbered(name, taken), count))


def refuse_taken(context: CampaignContext, name: str, own: Character | None = None) -> None:
    """Refuse the name of a character that the caller knows. A hidden one gives up its name."""
    others = (each.name for each in context.characters.known() if not (own and own.id == each.id))
    if holder := look_alike(name, others):
        raise Refusal(f"There is a character called {holder} already. Choose another name.")


def add(
    context: CampaignTransaction,
    names: list[str],
    sheet: Sheet,
    *,
    npc: bool,
    hints: list[str],
    owner: int | None = None,
    others: Sequence[Sheet] = (),
    by_the_rules: bool = False,
) -> Reply:
    """Add characters. `others` are the sheets of all but the first. Whatever has to be earned becomes a request.

    A sheet that is made `by_the_rules`, with no choice of the player's, needs no "Grant" in a session.
    """
    blank = {"npc": npc, "shared": npc and context.setting.gmless, "era": context.campaign.era}
    is_unseen = context.campaign.in_session and not (context.rights.is_gm or context.setting.trust)
    if is_unseen:
        blank["granted_as_made" if by_the_rules else "waits_in"] = len(context.campaign.sessions)
    waits = is_unseen and not by_the_rules
    made = [
        Character(id=new_id(), name=name, sheet=own, owner=None if npc else owner or context.caller.user_id, **blank)
        for name, own in zip(names, [sheet, *others], strict=True)
    ]
    character = made[0]
    earnings = None
    if context.rights.must_ask(character, Approval.ALWAYS):
        sheet, earnings = context.system.sheets.kinds.split_earnings(sheet)
        character = made[0] = character.but(sheet=sheet)
    for each in made:
        context.save(each)
    if not npc:
        context.save_campaign(context.campaign.with_active(character.owner or context.caller.user_id, character))
    card = Card(listing(names, most=3), "A new character.", f"Created by {context.caller.name}")
    context.record_and_reply(card, secret=npc)
    reply = sheet_views.sheet_reply(context, character)
    lines = [reply.card.body, *hints]
    if len(names) > 1:
        alike = all(each == sheet for each in others)
        lines.append(f"Made {listing(names)}, each with {'this sheet' if alike else 'dice of its own'}.")
    if npc and (combat := context.system.combat) and (weapon := combat.best_weapon(character.actor, context.setting)):
        lines.append(f"Fights with {weapon}.")
    if waits:
        reply.board = f"new-sheet:{character.id}"
        reply.mention = context.campaign.gms
    else:
        first_roll = context.example_roll + (f" character:{character.name}" if npc else "")
        lines.append(f"Roll from the menu, or like {code(first_roll)}.")
    reply.card.body = "\n".join(lines)
    if earnings:
        consequences = Consequences(context, by_gm=False)
        consequences.apply([Consequence(character.actor, BringEarnings(earnings=earnings), Timing.REWARD)])
        reply.then = [roll_posts.reply(context, card, consequences.open_prompts(card), None)]
    return reply


def new_character_button() -> Button:
    return Button("New character", NEW_CHARACTER.id(), Style.MAIN)
