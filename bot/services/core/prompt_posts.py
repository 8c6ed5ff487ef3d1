"""Keeps the post of a journal row true while its buttons wait: to its prompts, and to the sheets that they change."""

from bot.engines.registry import SYSTEMS
from bot.services.core import prompts
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.previews import preview
from bot.services.models.records import Prompt, PromptKind
from bot.services.models.replies import Portrait, Reply
from bot.services.runtime.cache import CampaignState

routes = Routes()

_LATEST = 200


@routes.board("row")
async def _post(context: CampaignContext, seq: str) -> Reply:
    record = await prompts.public_record(context, int(seq))
    assert record
    waiting = await prompts.of_row(context, int(seq))
    buttons = prompts.reword(record, [each for each in waiting if each.withdrawn], "withdrawn")
    final = True
    for prompt in waiting:
        now = preview(context, prompt)
        # Aid that has been given is not offered again for a later wound.
        if now.can_accept or prompt.kind is not PromptKind.AID:
            final = False
        if not prompt.withdrawn:
            prompts.show_text(record.card, prompt, now.text)
            buttons = prompts.usable(buttons, prompt, now)
    reply = Reply(record.card, buttons, final=final, repost=False)
    if record.prose:
        # It can still be edited, and a redo posts it again.
        reply.final = False
        reply.repost = not record.inline_rolls
    if (record.inline_rolls or record.prose) and (speaker := context.state.characters.get(record.roller or "")):
        reply.thumbnail = Portrait(context.state.id, speaker.id, speaker.name)
    return reply


@routes.after_change
async def _outdate(reply: Reply, earlier: CampaignContext, context: CampaignContext) -> Reply:
    """Mark the posts whose buttons would now do something else than they say."""
    before = earlier.state
    after = context.state
    if before.characters is after.characters:
        return reply
    for kind in (PromptKind.REQUEST, PromptKind.HARM, PromptKind.OFFER, PromptKind.AID):
        concerned = await prompts.cached(context, kind, _LATEST, _characters)
        if changed := {key for key in concerned if _bears_on(kind, before, after, key)}:
            async for prompt in context.paced(await prompts.latest(context, kind, limit=_LATEST)):
                is_old = prompt.seq <= before.version
                if is_old and prompt.character in changed and preview(earlier, prompt) != preview(context, prompt):
                    context.caller.aftermath.stale_boards.append(prompts.board_name(prompt.seq))
    return reply


def _characters(waiting: list[Prompt]) -> set[str]:
    return {prompt.character for prompt in waiting if prompt.character}


def _bears_on(kind: PromptKind, before: CampaignState, after: CampaignState, key: str) -> bool:
    """Whether a character has changed in a way that prompts of this kind may depend on."""
    old = before.characters.get(key)
    new = after.characters.get(key)
    if old is None or new is None or old.retired != new.retired:
        return old is not new
    if kind is PromptKind.OFFER:
        earned = SYSTEMS[after.campaign.system].sheets.kinds.earned_fields
        return any(getattr(old.sheet, field) != getattr(new.sheet, field) for field in earned)
    if kind is PromptKind.AID:
        return old is not new and bool(old.sheet.harm_taken)
    return old is not new
