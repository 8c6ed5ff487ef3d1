"""`/roll` and `/odds`, and the buttons and menus that roll."""

import secrets
from dataclasses import replace

from bot.dice.report import Detail
from bot.engines.core.scene import Tray
from bot.engines.sharing.table_rolls import TableRoll
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, find_campaign
from bot.services.core.transaction import CampaignTransaction, changing, changing_if_any
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Reply
from bot.services.rolling.calls import answering
from bot.services.rolling.performing import perform
from bot.services.rolling.planning import DICE, DICE_FOR, RollRequest, from_table, on_sheet, plan, prepare, written_out
from bot.services.rolling.resolving import PreparedRoll
from bot.services.rolling.roll_posts import worded
from bot.services.runtime.caller import Caller
from bot.services.world import tables, world_views
from bot.text.markup import code
from bot.text.wording import quoted, shortened

ROLL = Action[str]("roll")
FIGURES = Action[str]("figures")
routes = Routes()


async def roll(caller: Caller, request: RollRequest) -> Reply:
    macros = await caller.runtime.macros(caller.user_id)
    async with await changing_if_any(caller) as context:
        return await make(caller, context, *written_out(caller, context, request, macros))


async def make(
    caller: Caller, context: CampaignTransaction | None, character: Character | None, request: RollRequest
) -> Reply:
    """Make a roll whose saved rolls have been written out. In a campaign, it may answer a call."""
    if context:
        return await answering.roll(context, character, request)
    return roll_reply(caller, None, prepare(caller, None, character, request))


async def odds(caller: Caller, request: RollRequest) -> Reply:
    context = await find_campaign(caller)
    macros = await caller.runtime.macros(caller.user_id)
    return await odds_reply(caller, context, plan(caller, context, request, macros))


def roll_reply(caller: Caller, context: CampaignTransaction | None, roll: PreparedRoll) -> Reply:
    """Make a roll. Outside a campaign, nothing is recorded."""
    if context:
        return perform(context, roll)
    if roll.visibility == "blind":
        raise Refusal(
            "A blind roll is for a GM's eyes, so it needs a campaign.", typed=f"Try {code('visibility:private')}."
        )
    card = worded(roll, roll.rollable.roll(Tray(caller.runtime.dice)), caller.name)
    if roll.visibility == "private":
        return Reply(card, private=True)
    return Reply(card, [roll.button] if roll.button else ())


async def odds_reply(caller: Caller, context: CampaignContext | None, roll: PreparedRoll) -> Reply:
    for character in (roll.roller, *roll.others):
        if context and character and not context.rights.reads(character):
            raise Refusal(f"{character.name} is an NPC, and the odds would give their values away. Ask a GM.")
    if context and isinstance(roll.rollable, TableRoll):
        roll.rollable = tables.for_odds(context, roll.rollable)
    report = await caller.runtime.worker.run(roll.rollable.odds, server=caller.guild_id or caller.user_id)
    heading = f"If {roll.roller.name if roll.roller else caller.name} {roll.rollable.what}"
    whole = Card(report.title, "\n".join(report.lines), shortened(heading, 250)).as_seen(by_gm=True)
    leading = [line for line in report.lines if not isinstance(line, Detail)]
    reply = Reply(replace(whole, body="\n".join(leading)).as_seen(by_gm=True), private=True, chart=report.chart)
    if len(leading) < len(report.lines):
        key = secrets.token_urlsafe(9)
        caller.runtime.figures[caller.user_id, key] = replace(reply, card=whole, replaces=True)
        reply.controls = [Button("All figures", FIGURES.id(key))]
    return reply


@routes.on(FIGURES)
async def all_figures(caller: Caller, key: str) -> Reply:
    if (reply := caller.runtime.figures.get((caller.user_id, key))) is None:
        raise Refusal("Those odds are no longer kept. Ask for them again.")
    return replace(reply)


@routes.on(DICE)
async def dice_again(caller: Caller, text: str) -> Reply:
    return await dice_again_for(caller, "", text)


@routes.on(DICE_FOR)
async def dice_again_for(caller: Caller, character_id: str, text: str) -> Reply:
    """Anyone may roll the same dice. Whoever acts for the character that rolled them does so for that character."""
    async with await changing_if_any(caller) as context:
        character = _rolling_again(context, character_id) if context else None
        return await make(caller, context, character, RollRequest(what=text or caller.footer))


def _rolling_again(context: CampaignContext, character_id: str) -> Character | None:
    character = context.state.characters.get(character_id)
    # An NPC that has been hidden since is not revealed by a button.
    if character and character.is_public and not character.retired and context.rights.controls(character):
        return character
    return context.characters.default()


@routes.on(ROLL)
async def roll_from_menu(caller: Caller, character_id: str, *abilities: str) -> Reply:
    async with changing(caller) as context:
        request = RollRequest(what=abilities[0])
        character = context.characters.require_acting(key=character_id)
        if not on_sheet(context, character, request.what):
            raise Refusal(f"{quoted(request.what)} is no longer on that sheet. Run {code('/sheet')} again.")
        return await answering.roll(context, character, request)


@routes.on(world_views.CHOOSE_TABLE)
async def roll_chosen_table(caller: Caller, *entry_ids: str) -> Reply:
    return await roll_table(caller, entry_ids[0])


@routes.on(world_views.ROLL_TABLE)
async def roll_table(caller: Caller, entry_id: str) -> Reply:
    async with changing(caller) as context:
        table = tables.BUILT_IN.get(entry_id) or world_views.by_id(context, entry_id)
        return perform(context, from_table(context, context.characters.default(), table, RollRequest(what=table.name)))
