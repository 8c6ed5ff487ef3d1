"""`/call`: a GM asks for a roll, and one post gathers the results."""

from contextlib import suppress
from dataclasses import replace

from bot import dice
from bot.engines.core.actor import refuse_self
from bot.engines.core.outcomes import RollOptions
from bot.engines.sheets import quoting
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.calls.call_posts import (
    ANSWER,
    CLOSE_CALL,
    NUDGE,
    ROLL_FOR_LATE,
    gms_of,
    post,
    summary,
    title,
)
from bot.services.calls.call_state import (
    Call,
    awaiting_caller,
    late,
    own_unanswered,
    plan,
    unanswered,
)
from bot.services.core import boards, prompts
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.lookup import MENTION
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.records import Kind, Prompt, PromptKind
from bot.services.models.replies import Button, Card, Reply, Style
from bot.services.rolling import planning, terms
from bot.services.rolling.performing import perform, reveal_npcs
from bot.services.runtime.caller import Caller, made_up_interaction_id
from bot.text.markup import code, moment
from bot.text.wording import listing

routes = Routes()

_NUDGE_SECONDS = 3600
_MOST_ROLLED_FOR = 10
"""With one press, since each roll may be a message."""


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
        )
        if request.opponent is not None:
            opponent = context.characters.require_readable(request.opponent).require_playing()
            for key in call.who:
                refuse_self(context.state.characters[key].actor, opponent.actor)
            if call.visibility != "blind":
                reveal_npcs(context, [opponent])
            call = call.but(opponent=opponent.id)
        call = await _rollable(context, call, await unanswered(context, call))
        prompt = context.open_prompt(PromptKind.CALL, None, "", call.model_dump(mode="json"))
        reply = await post(context, prompt)
        context.record(Card(reply.card.title, call.note, f"{caller.name} calls for a roll"), Kind.NOTE)
        return reply


def _named(context: CampaignContext, who: str) -> list[Character]:
    mentioned = {int(user_id) for user_id in MENTION.findall(who)}
    names = [who] if context.characters.find(who) else quoting.pieces(MENTION.sub(",", who).replace("+", ","))
    called = [context.characters.require(name).require_playing() for name in names]
    called += [each for each in context.characters.party() if each.owner in mentioned]
    if npcs := [each.name for each in called if each.npc]:
        raise Refusal(f"A call is for player characters. Roll for {listing(npcs)} with {code('/roll')}.")
    if not called:
        raise Refusal(f"Nobody with a character is named in {code('who:')}. Write names with commas between them.")
    return called


async def _rollable(context: CampaignContext, call: Call, called: list[Character]) -> Call:
    """The call with its ability spelled out, if anyone can roll it."""
    refusals = []
    async for character in context.paced(called):
        try:
            plan(context, character, call, "call")
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            if dice.looks_like_dice(call.ask.what):
                return call
            ask = planning.with_modifier_apart(context, character, call.ask)
            ask = ask.but(what=planning.spelled_out(context, character, ask))
            return call.but(
                ask=ask, fallbacks=context.system.rolls.fallbacks(character.actor, ask.what, context.setting)
            )
    raise refusals[0] if refusals else Refusal(f"Nobody has a character to roll with: {code('/character create')}.")


def _revise(context: CampaignTransaction, prompt: Prompt, call: Call) -> None:
    prompts.revise(context, prompt.but(data=call.model_dump(mode="json")))


async def _open(context: CampaignContext, key: str) -> tuple[Prompt, Call]:
    prompt = await prompts.find(context, key, PromptKind.CALL)
    call = Call.model_validate(prompt.data)
    if call.closed:
        raise Refusal("The GM has closed this call.")
    return prompt, call


@routes.board("call")
async def _board(context: CampaignContext, key: str) -> Reply:
    return await post(context, await prompts.find(context, key, PromptKind.CALL))


@routes.on(ANSWER)
async def answer(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        prompt, call = await _open(context, key)
        if not (mine := await awaiting_caller(context, call) or await own_unanswered(context, call)):
            raise Refusal(_why_not(context, call))
        character = mine[0] if call.who else context.characters.require_acting()
        result, finished = await _roll(context, prompt, call, character)
    caller.stale_boards.append(f"call:{key}")
    return await _with_summary(context, prompt, finished, result)


async def _roll(
    context: CampaignTransaction, prompt: Prompt, call: Call, character: Character
) -> tuple[Reply, Call | None]:
    """One character's answer, and the call if this answer has finished it."""
    result = perform(context, plan(context, character, call, f"call:{prompt.key}"))
    # The post has the result. The dice go to the channel only with a change to a sheet, or a button to press.
    result.private = not (result.card.fields or result.controls)
    call = call.but(answers=call.answers | {character.id: context.seq})
    # The journal does not hold this answer yet, so it is counted by its character's owner.
    counted = call.but(rolled_for=(*call.rolled_for, character.id))
    finishes = not call.finished and not await late(context, counted, most=1)
    _revise(context, prompt, call.but(finished=call.finished or finishes))
    return result, call if finishes else None


async def _with_summary(context: CampaignContext, prompt: Prompt, finished: Call | None, result: Reply) -> Reply:
    """Add the message that pings the GM of a finished call, unless a roll of their own finished it."""
    caller, gms = context.caller, gms_of(context, prompt)
    if finished is None or caller.user_id in gms or not gms:
        return result
    if len(finished.answers) == 1 and not result.private:
        result.mention = [*result.mention, *gms]
    else:
        result.then = [*result.then, await summary(context, prompt, finished, "Everyone has rolled")]
    return result


@routes.on(ROLL_FOR_LATE)
async def roll_for_late(caller: Caller, key: str) -> Reply:
    """Each roll is a journal row of its own, so that it is hidden, revealed and undone as its player's would be."""
    replies = [await _roll_for_next(caller, key)]
    caller.stale_boards.append(f"call:{key}")
    with suppress(Refusal):
        while len(replies) < _MOST_ROLLED_FOR:
            replies.append(await _roll_for_next(replace(caller, interaction_id=made_up_interaction_id()), key))
    replies[0].then = [*replies[0].then, *replies[1:]]
    return replies[0]


async def _roll_for_next(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("roll for those who are late")
        prompt, call = await _open(context, key)
        if not (waiting := await late(context, call, most=1)):
            raise Refusal("Everyone who can roll this has rolled.")
        call = call.but(rolled_for=(*call.rolled_for, waiting[0].id))
        result, finished = await _roll(context, prompt, call, waiting[0])
    return await _with_summary(context, prompt, finished, result)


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
        _revise(context, prompt, call.but(nudged_at=caller.at))
        card = Card(title(context, call), heading=f"{caller.name} nudges")
        context.record(card, Kind.NOTE)
        body = f"Waiting for {listing(each.name for each in others)}.\n{await boards.link(caller, f'call:{key}')}"
        owners = [each.owner for each in others if each.owner]
        return Reply(replace(card, body=body), [Button("Roll", ANSWER.id(key), Style.MAIN)], mention=owners)


def _why_not(context: CampaignContext, call: Call) -> str:
    own = context.characters.own()
    if any(each.id in call.rolled_for for each in own):
        return "A GM has rolled this for you already."
    if [each.id for each in own] == [call.opponent]:
        return "Your character is the opponent, and rolls whenever one of the others does."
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
        if prompt.data.get("closed"):
            raise Refusal("This call is closed already.")
        prompt = prompt.but(data=prompt.data | {"closed": True})
        prompts.revise(context, prompt)
        reply = await post(context, prompt)
        context.record(Card(reply.card.title, heading=f"{caller.name} closes a call"), Kind.NOTE)
        reply.replaces = True
        return reply
