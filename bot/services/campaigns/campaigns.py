"""Making and finding campaigns, and who runs them."""

import secrets

from bot.engines.core.menus import Option, Pick
from bot.engines.kinds.lists import NAME
from bot.engines.registry import SYSTEMS
from bot.engines.sheets.names import clean_name, look_alike, pick
from bot.refusal import Refusal
from bot.services.campaigns import definition_steps, options
from bot.services.characters.creation import new_character_button
from bot.services.core.actions import Action, Routes
from bot.services.core.context import require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import MAX_GMS, Campaign
from bot.services.models.records import Kind, UndoRight
from bot.services.models.replies import Card, Control, Form, Reply
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import Caller, Person
from bot.services.world.world_views import zero_button
from bot.text.markup import channel, code
from bot.text.wording import count, listing

CAMPAIGN = Action[int]("campaign")
NEW_CAMPAIGN = Action[()]("new-campaign")
CREATE = Action[()]("create-campaign")
routes = Routes()

MAX_CAMPAIGNS = 100
MAX_CAMPAIGNS_OF_A_MEMBER = 10


async def create(caller: Caller, name: str, game: str) -> Reply:
    system = SYSTEMS[game]
    campaign = Campaign(
        name=clean_name(name), system=game, setting=system.setting_type(), gms=(caller.user_id,), creator=caller.user_id
    )
    body = (
        f"This channel and its threads now play {system.title}, and {caller.name} is the GM.\n\n"
        f"Next, each player presses “New character” or runs {code('/character create')}. "
        f"{code('/help')} has the rules."
    )
    context = CampaignTransaction(caller, CampaignState(new_campaign_id(), caller.server(), campaign))
    buttons = [new_character_button()]
    if system.definitions and system.definitions.by_group:
        buttons += definition_steps.start_buttons(context)
        body += " To play with your own attributes and skills, define the game first."
    if system.first_option:
        body += f"\n\n{system.first_option.question} The GM chooses that from the menu."
    controls: list[Control] = [*buttons, zero_button(), *options.first_menu(context)]
    reply = context.record_and_reply(Card(campaign.name, body, "New campaign"), *controls, kind=Kind.NOTE)
    await commit_new(context)
    return reply


@routes.on(NEW_CAMPAIGN)
async def ask_for_campaign(caller: Caller) -> Form:
    caller.server()
    await refuse_if_bound(caller)
    games = [Option(system.title, key) for key, system in SYSTEMS.items()]
    return Form("New campaign", CREATE.id(), [NAME, Pick("Game", games)])


@routes.on(CREATE)
async def create_from_form(caller: Caller, *answers: str) -> Reply:
    name, game = answers
    if game not in SYSTEMS:
        raise Refusal("Choose a game from the list.")
    return await create(caller, name, game)


def new_campaign_id() -> int:
    return secrets.randbits(62) + 1


async def commit_new(context: CampaignTransaction) -> None:
    """Commit a new campaign, bound to the caller's channel."""
    caller = context.caller
    async with caller.runtime.locks.server(caller.server()), caller.runtime.locks.campaign(context.state.id):
        await refuse_if_bound(caller)
        await refuse_taken_name(caller, context.campaign.name)
        await refuse_if_too_many(caller)
        context.writes.bind(caller.channel_id)
        try:
            await context.commit()
        finally:
            await caller.runtime.rebound(caller.channel_id)


async def refuse_if_too_many(caller: Caller) -> None:
    """Refuse one more campaign where the server, or this member, has reached the limit."""
    database = caller.runtime.database
    existing = set((await database.campaigns_in(caller.server())).values())
    if len(existing) >= MAX_CAMPAIGNS:
        raise Refusal(f"A server holds at most {MAX_CAMPAIGNS} campaigns. Export and delete an old one first.")
    if caller.manages_server or len(existing) < MAX_CAMPAIGNS_OF_A_MEMBER:
        return
    joined = existing.intersection(await database.campaigns_of(caller.user_id))
    states = [await caller.runtime.read(campaign_id) for campaign_id in joined]
    if sum(state.campaign.creator == caller.user_id for state in states if state) >= MAX_CAMPAIGNS_OF_A_MEMBER:
        raise Refusal(
            f"A member makes at most {MAX_CAMPAIGNS_OF_A_MEMBER} campaigns in a server. "
            "Delete one of yours, or ask someone with Manage Server to make this one."
        )


async def refuse_if_bound(caller: Caller) -> None:
    """Refuse a channel that has a campaign, and a thread of a campaign that the caller does not run."""
    campaign_id = await caller.campaign_id()
    if not (state := campaign_id and await caller.runtime.read(campaign_id)):
        return
    if await caller.runtime.bound(caller.channel_id):
        raise Refusal(
            f"This channel plays {state.campaign.name} already. Use another channel, "
            f"or have its GM run {code('/campaign unbind')}."
        )
    if not caller.manages_server and caller.user_id not in state.campaign.gms:
        raise Refusal(
            f"This thread belongs to {state.campaign.name}. Only a GM of that, or someone with Manage Server, "
            "can give it a campaign of its own. Use another channel."
        )


async def refuse_taken_name(caller: Caller, name: str, own_id: int | None = None) -> dict[str, int]:
    existing = await caller.runtime.database.campaigns_in(caller.server())
    if (taken := look_alike(name, existing)) and existing[taken] != own_id:
        raise Refusal(
            f"This server has a campaign called {taken} already. Choose another name, "
            f"or bring that one here with {code(f'/campaign bind name:{taken}')}."
        )
    return existing


async def within_reach(caller: Caller) -> dict[str, int]:
    """The server's campaigns that the caller has used or, with Manage Server, all of them."""
    database = caller.runtime.database
    existing = await database.campaigns_in(caller.server())
    joined = set(await database.campaigns_of(caller.user_id))
    return {name: key for name, key in existing.items() if caller.manages_server or key in joined}


async def _named(caller: Caller, name: str) -> int:
    reachable = await within_reach(caller)
    return reachable[pick(name, reachable, "campaign of yours", hint=f"Start one with {code('/campaign create')}.")]


async def show(caller: Caller, page: int = 0) -> Reply:
    context = await require_campaign(caller)
    campaign = context.campaign
    sessions = len(context.campaign.sessions)
    stage = f"Session {sessions} is running." if campaign.in_session else f"{count(sessions, 'session')} played."
    channels = await caller.runtime.database.channels(context.state.id)
    card = Card(campaign.name, f"{stage} Played in {listing(map(channel, channels))}.", context.system.title)
    card.add("GMs", [listing(map(context.state.name_of, campaign.gms), most=MAX_GMS) or "None"])
    card.add(
        "Characters",
        [listing(each.name for each in context.characters.party()) or f"None yet: {code('/character create')}"],
    )
    card.add("Options", options.lines(campaign.setting))
    sections = context.system.definitions.setting_sections(campaign.setting) if context.system.definitions else []
    card.fields += [(section.title, section.text) for section in sections if section.items]
    controls: list[Control] = [*definition_steps.start_buttons(context), *options.first_menu(context)]
    return Reply(card, controls, pager=CAMPAIGN.pager(), page=page)


@routes.on(CAMPAIGN)
async def turn_page(caller: Caller, page: int) -> Reply:
    return await show(caller, page)


async def bind(caller: Caller, name: str) -> Reply:
    campaign_id = await _named(caller, name)
    async with caller.runtime.locks.server(caller.server()):
        await refuse_if_bound(caller)
        try:
            async with changing(caller, campaign_id=campaign_id) as context:
                context.rights.require_named_gm("bind this campaign to a channel")
                context.writes.bind(caller.channel_id)
                body = "This channel and its threads now play this campaign."
                return context.record_and_reply(Card(context.campaign.name, body, "Channel bound"), kind=Kind.NOTE)
        finally:
            await caller.runtime.rebound(caller.channel_id)


async def unbind(caller: Caller) -> Reply:
    outranks = caller.manages_server or await _runs_parent_channel(caller)
    try:
        async with changing(caller) as context:
            if not outranks:
                context.rights.require_named_gm("unbind a channel")
            if caller.parent_id and await caller.runtime.bound(caller.channel_id) is None:
                raise Refusal(f"This thread only follows its channel. Run the command in {channel(caller.parent_id)}.")
            context.writes.unbind(caller.channel_id)
            back = code(f"/campaign bind name:{context.campaign.name}")
            body = f"This channel no longer plays it. Nothing is deleted: {back} brings it back."
            return context.record_and_reply(Card(context.campaign.name, body, "Channel unbound"), kind=Kind.NOTE)
    finally:
        await caller.runtime.rebound(caller.channel_id)


async def _runs_parent_channel(caller: Caller) -> bool:
    campaign_id = caller.parent_id and await caller.runtime.bound(caller.parent_id)
    state = await caller.runtime.read(campaign_id) if campaign_id else None
    return state is not None and caller.user_id in state.campaign.gms


async def appoint(caller: Caller, person: Person, *, remove: bool, campaign: str | None) -> Reply:
    campaign_id = None if campaign is None else await _named(caller, campaign)
    async with changing(caller, campaign_id=campaign_id) as context:
        if not caller.manages_server:
            context.rights.require_named_gm("change who the GMs are")
        gms = context.campaign.gms
        user_id = person.id
        if remove and user_id not in gms:
            raise Refusal(f"{person.name} is not a GM in {context.campaign.name}.")
        if not remove and user_id in gms:
            raise Refusal(f"{person.name} is a GM already in {context.campaign.name}.")
        if remove and len(gms) == 1:
            raise Refusal(f"A campaign needs a GM. Appoint another first, with {code('/campaign gm')}.")
        if not remove and len(gms) >= MAX_GMS:
            raise Refusal(f"A campaign has at most {MAX_GMS} GMs. Remove one first.")
        context.save_campaign(
            context.campaign.but(gms=[gm for gm in gms if gm != user_id] if remove else [*gms, user_id])
        )
        context.remember_member(person)
        body = f"{person.name} is {'no longer' if remove else 'now'} a GM."
        return context.record_and_reply(
            Card(context.campaign.name, body, f"Changed by {caller.name}"), rank=UndoRight.NAMED_GM
        )


async def rename(caller: Caller, name: str) -> Reply:
    name = clean_name(name)
    async with caller.runtime.locks.server(caller.server()), changing(caller) as context:
        context.rights.require_named_gm("rename the campaign")
        await refuse_taken_name(caller, name, context.state.id)
        card = Card(name, f"This campaign was called {context.campaign.name}.", f"Renamed by {caller.name}")
        context.save_campaign(context.campaign.but(name=name))
        return context.record_and_reply(card, rank=UndoRight.NAMED_GM)
