"""Tells a GM that a call waits no more, because its last character has retired, fallen or been deleted."""

from dataclasses import replace

from bot.services.calls import call_posts, call_state
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.models.replies import Reply
from bot.services.runtime.cache import CampaignState
from bot.services.runtime.caller import Caller
from bot.store.writing.repository import CampaignWrites

routes = Routes()


@routes.after_change
async def with_pings(reply: Reply, caller: Caller) -> Reply:
    """The reply, followed by a summary of each call that the caller's committed changes have finished."""
    before, after = caller.changes[0][0], caller.changes[-1][1]
    if before.id != after.id or not _loses_a_character(before, after):
        return reply
    summaries = []
    async with caller.runtime.locks.campaign(after.id):
        if (state := await caller.runtime.load(after.id)) is None:
            return reply
        earlier, context = CampaignContext(caller, before), CampaignContext(caller, state)
        writes = CampaignWrites(state.id)
        async for prompt in context.paced(await call_state.latest(context)):
            call = call_state.Call.model_validate(prompt.data)
            if (
                call.finished
                or not await call_state.late(earlier, call, most=1)
                or await call_state.late(context, call, most=1)
            ):
                continue
            finished = prompt.but(data=prompt.data | {"finished": True})
            writes.update_prompt(prompt.key, finished.model_dump_json())
            summaries.append(await call_posts.summary(context, prompt, call, "Nobody is left to roll"))
            caller.stale_boards.append(f"call:{prompt.key}")
        if summaries:
            # With no journal row, so that `/undo` still finds the change itself as the last thing done.
            await context.database.commit(writes)
    return replace(reply, then=[*reply.then, *summaries])


def _loses_a_character(before: CampaignState, after: CampaignState) -> bool:
    if before.characters is after.characters:
        return False
    for key, old in before.characters.items():
        new = after.characters.get(key)
        if new is not old and not old.npc and (new is None or new.retired or new.sheet.helpless):
            return True
    return False
