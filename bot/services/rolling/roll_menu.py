"""`/roll` with nothing typed: a private panel of all that a character can roll, the latest first."""

from bot import dice
from bot.engines.core.menus import Option
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, find_campaign, require_campaign
from bot.services.models.documents import Character
from bot.services.models.records import Kind, Record
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.rolling import planning, rolls
from bot.services.rolling.planning import RollRequest
from bot.services.runtime.caller import Caller
from bot.services.world import tables
from bot.store.journal import Search
from bot.text.markup import code

PANEL = Action[str, int]("roll-panel")
ROLL_NOW = Action[str, str]("roll-now")
ROLL_CHOSEN = Action[str, bool]("roll-chosen")
routes = Routes()

_USUAL_DICE = ("d20", "d6", "2d6", "d10", "d100")
_SEARCHED = 20
_ALL_AS_BUTTONS = 15
_FIRST_AS_BUTTONS = 5
"""Of a longer list, so many have a button too. The menus need the other rows."""
_LONGEST = 70


async def show(caller: Caller, request: RollRequest) -> Reply:
    if given := sorted(request.model_dump(exclude_defaults=True, exclude_none=True).keys() - {"what", "character"}):
        raise Refusal(
            f"{code(f'{given[0]}:')} needs {code('what:')} too. With nothing at all, {code('/roll')} offers a menu."
        )
    context = await find_campaign(caller)
    if request.character is not None:
        character: Character | None = (await require_campaign(caller)).characters.require_editable(request.character)
    else:
        character = context.characters.default() if context else None
    return await _panel(caller, context, character)


@routes.on(PANEL)
async def turn_page(caller: Caller, character_id: str, page: int) -> Reply:
    context = await find_campaign(caller)
    character = context.characters.require_editable(key=character_id) if context and character_id else None
    reply = await _panel(caller, context, character)
    reply.page = page
    return reply


async def _panel(caller: Caller, context: CampaignContext | None, character: Character | None) -> Reply:
    others = list(await caller.runtime.macros(caller.user_id))
    own = list(_USUAL_DICE)
    if context:
        others += [each.name for each in tables.known(context).values()]
    if context and character and _can_use_sheet(context, character):
        rules = context.system.rolls
        others += [*context.abilities(character).values(), *rules.named_dice(character.sheet, context.setting)]
        own = [*await _latest(context, character), *rules.menu(character.sheet, context.setting)] or own
    first = {fold(name): name for name in reversed(own)}
    own = [first[key] for key in dict.fromkeys(map(fold, own))]
    others = [name for key, name in sorted({fold(name): name for name in others}.items()) if key not in first]
    key = character.id if character else ""
    is_short = len(own) <= _ALL_AS_BUTTONS and len(others) <= _ALL_AS_BUTTONS
    controls: list[Control] = [
        Button(name, ROLL_NOW.id(key, name), Style.PLAIN if index else Style.MAIN)
        for index, name in enumerate(own if is_short else own[:_FIRST_AS_BUTTONS])
    ]
    if not is_short:
        controls.append(Menu("From the sheet…", ROLL_CHOSEN.id(key, True), [Option(name, name) for name in own]))
    controls.append(Menu("Others…", ROLL_CHOSEN.id(key, False), [Option(name, name) for name in others]))
    card = Card(f"What does {character.name} roll?" if character else "Which dice?")
    return Reply(card, controls, private=True, pager=PANEL.pager(key))


def _can_use_sheet(context: CampaignContext, character: Character) -> bool:
    is_helpless = character.sheet.helpless and not context.rights.is_gm
    return not (is_helpless or context.campaign.awaits_grant(character))


async def _latest(context: CampaignContext, character: Character) -> list[str]:
    """What the character has rolled lately, and can still roll."""
    rows = await context.journal(Search(_SEARCHED, character.id, kind=Kind.ROLL.value))
    records = [Record.of(row) async for row in context.paced(rows)]
    typed = dict.fromkeys(each.rolled for each in records if each.roller == character.id and each.rolled)
    spelled = [_as_it_rolls_now(context, character, each) for each in typed]
    return [each for each in spelled if each and len(each) <= _LONGEST][:_FIRST_AS_BUTTONS]


def _as_it_rolls_now(context: CampaignContext, character: Character, what: str) -> str:
    if planning.table_named(context, character, what) or dice.cannot_be_name(what):
        return what
    try:
        spelled = planning.spelled_out(context, [character], what)
    except Refusal:
        return ""
    return spelled if planning.on_sheet(context, character, spelled) else ""


@routes.on(ROLL_CHOSEN)
async def roll_chosen(caller: Caller, character_id: str, _is_own: bool, *chosen: str) -> Reply:
    return await roll_now(caller, character_id, chosen[0])


@routes.on(ROLL_NOW)
async def roll_now(caller: Caller, character_id: str, what: str) -> Reply:
    name = (await require_campaign(caller)).characters.require_acting(key=character_id).name if character_id else None
    return await rolls.roll(caller, RollRequest(what=what, character=name))
