"""`/call`: a GM asks for a roll, and one post gathers the results."""

from contextlib import suppress
from dataclasses import replace

from bot import dice
from bot.engines.core.actor import refuse_self
from bot.engines.core.menus import SECOND
from bot.engines.core.outcomes import RollOptions
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core import boards, prompts
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.records import Kind, PromptKind
from bot.services.models.replies import Card, Menu, Reply
from bot.services.rolling import hidden, planning, terms
from bot.services.rolling.calls import answering, call_posts
from bot.services.rolling.calls.call_posts import (
    ANSWER,
    ANSWER_WITH,
    CLOSE_CALL,
    CLOSE_LISTED,
    NUDGE,
    ROLL_FOR_LATE,
    VIEW_ANSWERS,
    post,
    title,
)
from bot.services.rolling.calls.call_state import (
    Call,
    OpenCall,
    ability_of,
    awaiting_caller,
    board_name,
    boards_of,
    late,
    own_unanswered,
    plan,
    revise,
    unanswered,
)
from bot.services.rolling.performing import perform
from bot.services.rolling.resolving import reveal_npcs
from bot.services.runtime.caller import Caller, made_up_interaction_id
from bot.store.journal import Search
from bot.text.markup import bold, code, moment
from bot.text.wording import count, listing

routes = Routes()

_NUDGE_SECONDS = 3600
_MOST_ROLLED_FOR = 10
"""How many characters one press rolls for, since each roll may be a message."""


async def start(caller: Caller, request: planning.RollRequest, who: str | None) -> Reply:
    macros = await caller.runtime.macros(caller.user_id)
    async with changing(caller) as context:
        context.rights.require_gm("call for a roll")
        what = terms.expanded(request.what, macros, set(map(fold, planning.common_abilities(context))))
        call = Call(
            ask=RollOptions(what=what, against=request.against, **request.numbers),
            visibility=request.visibility,
            who=tuple(each.id for each in _named(context, who)) if who else (),
            note=request.note or "",
            channel=caller.channel_id,
        )
        if request.opponent is not None:
            opponent = context.characters.require_readable(request.opponent).require_playing()
            for key in call.who:
                refuse_self(context.state.characters[key].actor, opponent.actor)
            if call.visibility != "blind":
                reveal_npcs(context, [opponent])
            call = call.but(opponent=opponent.id)
        call = await _rollable(context, call, await unanswered(context, call))
        prompt = context.open_prompt(PromptKind.CALL, None, "", call)
        reply = await post(context, prompt)
        context.record(Card(reply.card.title, call.note, f"{caller.name} calls for a roll"), Kind.NOTE)
        return reply


def _named(context: CampaignContext, who: str) -> list[Character]:
    called = context.characters.require_several(who)
    if npcs := [each.name for each in called if each.npc]:
        raise Refusal(f"A call is for player characters. Roll for {listing(npcs)} with {code('/roll')}.")
    return called


async def _rollable(context: CampaignContext, call: Call, called: list[Character]) -> Call:
    """The call with its names spelled out among all who are called, if any of them can roll it."""
    if not called:
        raise Refusal(f"Nobody has a character to roll with: {code('/character create')}.")
    ask = call.ask
    async for character in context.paced(called):
        context.abilities(character)  # Worked out here, where other servers get their turn between two sheets.
    if not all(planning.is_plain_dice(context, each, ask.what) for each in called):
        is_in_a_name = any(planning.with_modifier_apart(context, each, ask) is ask for each in called)
        if not (is_in_a_name or dice.cannot_be_name(ask.what)):
            ask = planning.with_modifier_apart(context, called[0], ask)
        call = call.but(ask=ask.but(what=planning.spelled_out(context, called, ask.what)))
    refusals = []
    async for character in context.paced(called):
        try:
            plan(context, character, call, "call")
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            if dice.cannot_be_name(call.ask.what) or planning.is_plain_dice(context, character, call.ask.what):
                return call
            return call.but(fallbacks=context.system.rolls.fallbacks(character.actor, call.ask.what, context.setting))
    raise refusals[0]


async def _open(context: CampaignContext, key: str) -> OpenCall:
    prompt = await prompts.find(context, key, PromptKind.CALL)
    call = prompt.payload(Call)
    if call.closed:
        raise Refusal("The GM has closed this call.")
    return OpenCall(prompt, call)


@routes.board("call")
async def _board(context: CampaignContext, key: str) -> Reply:
    prompt = await prompts.find(context, key, PromptKind.CALL)
    # A post that cannot be edited is sent anew, but never to another channel.
    is_here = prompt.payload(Call).channel in (None, context.caller.channel_id)
    return replace(await post(context, prompt), repost=is_here)


@routes.board("call-reminder")
async def _reminder_board(context: CampaignContext, key: str) -> Reply:
    return await call_posts.reminder(context, await prompts.find(context, key, PromptKind.CALL))


@routes.on(ANSWER)
async def answer(caller: Caller, key: str, *additions: str) -> Reply:
    async with changing(caller) as context:
        open_call = await _open(context, key)
        character = await _answering(context, open_call.call)
        return replace(_roll(context, open_call, character, "".join(additions)), spent=key)


@routes.on(ANSWER_WITH)
async def ask_for_addition(caller: Caller, key: str) -> Reply:
    context = await require_campaign(caller)
    _, call = await _open(context, key)
    character = await _answering(context, call)
    plan(context, character, call, "call")
    form = context.system.menus.roll_form(character.actor, ability_of(context, character, call), context.setting)
    if not (options := [each for each in form[SECOND].choices if each.value]):
        raise Refusal(f"{character.name} has nothing left to add. Press “Roll”.")
    card = Card(title(context, call), "Your choice makes the roll.", character.name)
    return Reply(card, [Menu(f"{form[SECOND].label}…", ANSWER.id(key), options)], private=True)


async def _answering(context: CampaignContext, call: Call) -> Character:
    """The caller's character for whom a press rolls."""
    if not (mine := await awaiting_caller(context, call) or await own_unanswered(context, call)):
        raise Refusal(_why_not(context, call))
    return mine[0]


def _roll(context: CampaignTransaction, open_call: OpenCall, character: Character, addition: str = "") -> Reply:
    prompt, call = open_call
    result = perform(context, plan(context, character, call, board_name(prompt.key), addition))
    # The post has the result. The dice go to the channel only with a change to a sheet, or a button to press.
    result.private = result.private or not (result.card.fields or result.controls)
    answering.note_answer(context, open_call, character)
    return result


@routes.on(ROLL_FOR_LATE)
async def roll_for_late(caller: Caller, key: str) -> Reply:
    """Each roll is a journal row of its own, so that it is hidden, revealed and undone as its player's would be."""
    replies = [await _roll_for_next(caller, key)]
    with suppress(Refusal):
        while len(replies) < _MOST_ROLLED_FOR:
            replies.append(await _roll_for_next(replace(caller, interaction_id=made_up_interaction_id()), key))
    context = await require_campaign(caller)
    if (await prompts.find(context, key, PromptKind.CALL)).payload(Call).visibility == "blind":
        # The replies show no result, so one says it for all.
        return replace(
            replies[0], card=replace(replies[0].card, heading=f"Rolled for {count(len(replies), 'character')}")
        )
    replies[0].then = [*replies[0].then, *replies[1:]]
    return replies[0]


async def _roll_for_next(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("roll for those who are late")
        open_call = await _open(context, key)
        if not (waiting := await late(context, open_call.call, most=1)):
            raise Refusal("Everyone who can roll this has rolled.")
        return _roll(context, open_call, waiting[0])


@routes.on(VIEW_ANSWERS)
async def view_answers(caller: Caller, key: str) -> Reply:
    """The hidden results that the caller may see: all of them for a GM, and their own for a private roll's player."""
    context = await require_campaign(caller)
    call = (await prompts.find(context, key, PromptKind.CALL)).payload(Call)
    if not (characters := await call_posts.hidden_answers(context, call)):
        return Reply(Card(title(context, call), "No result is hidden any more."), private=True)
    seen = [
        (each, card)
        for each in characters
        if (card := await hidden.viewed(context, Search(1, seqs=[call.answers[each.id]])))
    ]
    if not seen:
        raise Refusal(hidden.NOT_TO_VIEW)
    controls = call_posts.revealing_controls(call, [each for each, _ in seen]) if context.rights.is_gm else []
    if len(seen) == 1:
        return Reply(seen[0][1], controls, private=True)
    results = Card(title(context, call), heading="Hidden results")
    for each, card in seen:
        changes = (f"▸ {bold(name)}: {text}" for name, text in card.fields)
        results.add(f"{each.name}: {card.title}", [card.body or bold(card.title), *changes])
    return Reply(results, controls, private=True)


@routes.on(NUDGE)
async def nudge(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        if not context.characters.own():
            context.rights.require_gm("nudge without a character in the campaign")
        prompt, call = await _open(context, key)
        if not (others := [each for each in await late(context, call) if each.owner not in (None, caller.user_id)]):
            raise Refusal("This call waits for no other player.")
        if call.nudged_at and caller.at < (allowed := call.nudged_at + _NUDGE_SECONDS):
            raise Refusal(f"They have been nudged within the last hour. The next nudge is possible {moment(allowed)}.")
        revise(context, prompt, call.but(nudged_at=caller.at))
        context.record(Card(title(context, call), heading=f"{caller.name} nudges"), Kind.NOTE)
        reply = await call_posts.reminder(context, prompt)
        reply.card.heading = f"{caller.name} nudges"
        reply.card.body = (
            f"Waiting for {listing(each.name for each in others)}.\n{await boards.link(caller, board_name(key))}"
        )
        reply.mention = [each.owner for each in others if each.owner]
        return reply


def _why_not(context: CampaignContext, call: Call) -> str:
    own = context.characters.own()
    if any(each.id in call.rolled_for for each in own):
        return "A GM has rolled this for you already."
    if [each.id for each in own] == [call.opponent]:
        return "Your character is the opponent, and rolls whenever one of the others does."
    if call.finished and not any(each.id in call.answers for each in own):
        return "This call is over."
    if any(each.id in call.answers for each in own) or (own and not call.who):
        return "You have rolled for this call already."
    if own:
        return "This call is for other characters."
    return f"You have no character in {context.campaign.name}. Make one with {code('/character create')}."


@routes.on(CLOSE_CALL)
async def close(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("close a call")
        prompt = await prompts.find(context, key, PromptKind.CALL)
        call = prompt.payload(Call)
        if call.closed:
            raise Refusal("This call is closed already.")
        prompt = prompt.with_payload(call.but(closed=True))
        prompts.revise(context, prompt)
        reply = await post(context, prompt)
        context.record(Card(reply.card.title, heading=f"{caller.name} closes a call"), Kind.NOTE)
        reply.replaces = True
        caller.aftermath.stale_boards += boards_of(key)
        return reply


@routes.on(CLOSE_LISTED)
async def close_listed(caller: Caller, key: str) -> Reply:
    """Close a call from `/pending`, and leave the rest of that list in place."""
    closed = await close(caller, key)
    return Reply(Card(closed.card.title, "The call is closed."), private=True, spent=key)
