"""Follows each open call through every change: its post stays true, and whoever it now waits for is pinged."""

from dataclasses import replace

from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.models.records import PromptKind
from bot.services.models.replies import Reply
from bot.services.rolling.calls import call_posts, call_state
from bot.services.rolling.calls.call_state import Call, OpenCall
from bot.store.writing.repository import CampaignWrites

routes = Routes()


@routes.after_change
async def _follow(reply: Reply, earlier: CampaignContext, later: CampaignContext) -> Reply:
    if not await call_state.open_calls(later):
        return reply
    caller = later.caller
    before = earlier.state
    after = later.state
    changed = set[str]()
    if before.characters is not after.characters:
        old = before.characters
        new = after.characters
        changed = {key for key in old.keys() | new.keys() if old.get(key) is not new.get(key)}
    async with caller.runtime.locks.campaign(after.id):
        if (state := await caller.runtime.load(after.id)) is None:
            return reply
        context = CampaignContext(caller, state)
        writes = CampaignWrites(state.id)
        async for each in context.paced(await call_state.open_calls(context)):
            answered = any(before.version < seq <= after.version for seq in each.call.answers.values())
            if answered or _is_affected(earlier, context, each.call, changed):
                reply = await _follow_one(earlier, context, each, writes, reply, answered=answered)
        if writes.steps:
            # With no journal row, so that `/undo` still finds the change itself as the last thing done.
            await context.database.commit(writes)
            state.forget_prompts([PromptKind.CALL])
    return reply


def _is_affected(earlier: CampaignContext, context: CampaignContext, call: Call, changed: set[str]) -> bool:
    def of_campaign(each: CampaignContext) -> object:
        return each.setting, each.campaign.active, each.campaign.in_session

    def of_character(each: CampaignContext, key: str) -> object:
        character = each.state.characters.get(key)
        if character is None or character.npc:
            return None
        return character.name, character.owner, character.retired, call_state.can_roll(each, character, call)

    if call.opponent in changed or of_campaign(earlier) != of_campaign(context):
        return True
    return any(of_character(earlier, key) != of_character(context, key) for key in changed)


async def _follow_one(
    earlier: CampaignContext,
    context: CampaignContext,
    open_call: OpenCall,
    writes: CampaignWrites,
    reply: Reply,
    *,
    answered: bool,
) -> Reply:
    prompt, call = open_call
    was = await call_posts.post(earlier, prompt)
    now = await call_posts.post(context, prompt)
    if answered or was.card != now.card:
        context.caller.aftermath.stale_boards += call_state.boards_of(prompt.key)
    if await call_state.late(context, call, most=1):
        if new := [user_id for user_id in now.mention if user_id not in was.mention]:
            reminder = replace(await call_posts.reminder(context, prompt), mention=new)
            return replace(reply, then=[*reply.then, reminder])
        return reply
    finished = await _finished(context, call)
    if finished != call:
        writes.update_prompt(prompt.key, prompt.with_payload(finished).model_dump_json())
        context.caller.aftermath.stale_boards += call_state.boards_of(prompt.key)
    if call.finished and not answered:
        return reply
    gms = call_posts.gms_of(context, prompt)
    if answered and context.caller.user_id in gms:
        return reply
    heading = "Everyone has rolled" if answered else "Nobody is left to roll"
    if answered and len(call.answers) == 1 and not reply.private:
        caption = " · ".join(filter(None, [reply.caption, call_posts.caption(heading, call)]))
        return replace(reply, mention=[*reply.mention, *gms], caption=caption)
    return replace(reply, then=[*reply.then, await call_posts.summary(context, prompt, call, heading)])


async def _finished(context: CampaignContext, call: Call) -> Call:
    unable = await call_state.unanswered(context, call)
    expected = [each.id for each in unable if context.campaign.awaits_grant(each)]
    # While its player uses another character, one that is expected is not among the unanswered.
    players = {each.owner for key in call.answers if (each := context.state.characters.get(key))}
    earlier = (context.state.characters.get(key) for key in call.expected)
    expected += [each.id for each in earlier if each and each.owner not in players and each not in unable]
    if not call.who:
        others = (other for each in unable for other in context.characters.own(each.owner))
        expected += [each.id async for each in context.paced(others) if call_state.can_roll(context, each, call)]
    return call.but(
        finished=True,
        left_out=list(dict.fromkeys([*call.left_out, *(each.id for each in unable)])),
        expected=list(dict.fromkeys(expected)),
    )
