"""The buttons that decide what waits: Grant, Apply, Decline and Dismiss."""

from collections.abc import Callable

from bot.engines import registry
from bot.engines.core.outcomes import SheetEdit, StoredForm, Tone
from bot.refusal import Refusal
from bot.services.campaigns import definitions
from bot.services.characters import characters, sheet_views
from bot.services.characters.sheet_views import GRANT_SHEET
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.prompts import ACCEPT, DECLINE
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.journal import taking_back
from bot.services.models.documents import Character
from bot.services.models.payloads import DeleteRequest, Proposal, ReturnRequest, UndoRequest
from bot.services.models.records import Kind, Prompt, PromptKind, UndoRight
from bot.services.models.replies import Card, Reply
from bot.services.runtime.caller import Caller

DISMISS = Action[str]("dismiss")
routes = Routes()


@routes.on(ACCEPT)
async def accept(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        prompt, character = await _to_decide(context, key, prompts.may_accept)
        reply = await _carry_out(context, prompt, character)
        return await _settled(context, prompt, "applied" if prompt.kind is PromptKind.HARM else "granted", reply)


async def _carry_out(context: CampaignTransaction, prompt: Prompt, character: Character | None) -> Reply:
    if character is None:
        return await definitions.grant(context, prompt.payload(Proposal))
    match prompt.decision:
        case UndoRequest(undo=seq):
            return await taking_back.grant(context, seq)
        case ReturnRequest():
            return characters.bring_back(context, character)
        case DeleteRequest():
            return characters.remove(context, character)
        case _:
            return _apply(context, prompt, character)


def _apply(context: CampaignTransaction, prompt: Prompt, character: Character) -> Reply:
    try:
        change = registry.restored(SheetEdit, prompt.payload(StoredForm)).apply(
            character.require_playing().actor, context.scene(by_gm=True)
        )
    except Refusal as refusal:
        raise refusal.after(f"This no longer fits {character.name}'s sheet.") from None
    context.apply(character, change)
    harm = prompt.kind is PromptKind.HARM
    heading = f"{'Applied' if harm else 'Granted'} by {context.caller.name}"
    card = Card(character.name, "\n".join(change.lines), heading, tone=Tone.BAD if harm else Tone.GOOD)
    return context.record_and_reply(card, secret=character.npc, rank=UndoRight.GM)


@routes.on(DECLINE)
async def decline(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        prompt, character = await _to_decide(context, key, prompts.may_decline)
        if prompt.kind is PromptKind.OFFER:
            card = Card("Offer declined", heading=caller.name)
        else:
            stays = "The sheet stays as it is" if character else "The definitions stay as they are"
            body = f"{stays}. Not applied:\n{prompt.text}"
            card = Card((character or context.campaign).name, body, f"Declined by {caller.name}")
        reply = context.record_and_reply(
            card, kind=Kind.NOTE, secret=prompt.kind is PromptKind.OFFER, about=[character] if character else []
        )
        return await _settled(context, prompt, "declined", reply)


async def _settled(context: CampaignTransaction, prompt: Prompt, outcome: str, reply: Reply) -> Reply:
    """Close the prompt, and ping the player who waited for the decision."""
    settled = {prompt.key: prompt}
    if prompt.kind is PromptKind.OFFER:
        # The same offer from another roll is decided with it, or it would be listed again.
        for other in await prompts.offers(context):
            if (other.character, other.data) == (prompt.character, prompt.data):
                settled[other.key] = other
    await prompts.settle_all(context, settled.values(), outcome)
    character = context.before.characters.get(prompt.character or "")
    player = (character and character.owner) or prompt.by
    if prompt.kind is not PromptKind.HARM and player != context.caller.user_id and not reply.private:
        reply.mention = [*reply.mention, player]
    reply.spent = prompt.key
    return reply


async def _to_decide(
    context: CampaignContext, key: str, may: Callable[[CampaignContext, Prompt, Character | None], bool]
) -> tuple[Prompt, Character | None]:
    prompt = await prompts.find(context, key, PromptKind.REQUEST, PromptKind.HARM, PromptKind.OFFER)
    character = prompts.subject_of(context, prompt)
    if may(context, prompt, character):
        return prompt, character
    if character is None:
        raise Refusal(f"Only a named GM of {context.campaign.name} can decide its definitions.")
    deciders = f"a GM of {context.campaign.name}"
    if character.owner and prompt.kind is PromptKind.HARM:
        deciders = f"{context.state.name_of(character.owner)} or {deciders}"
    raise Refusal(f"Only {deciders} can decide this.")


@routes.on(GRANT_SHEET)
async def grant_sheet(caller: Caller, character_id: str, stamp: str) -> Reply:
    """Put a sheet that was made during the session in play."""
    async with changing(caller) as context:
        context.rights.require_gm("let a new character into a running session")
        character = context.characters.require(key=character_id)
        if not context.campaign.awaits_grant(character):
            raise Refusal(f"{character.name} can roll already.")
        if stamp != sheet_views.stamp_of(context, character):
            raise Refusal(f"{character.name}'s sheet has changed since that was shown. Read it again, and grant that.")
        context.save(character.but(waits_in=None, rolled=True))
        card = Card(character.name, "The sheet is in play, and can be rolled.", f"Granted by {caller.name}")
        reply = context.record_and_reply(card, kind=Kind.NOTE)
        reply.mention = [character.owner] if character.owner else []
        reply.spent = stamp
        return reply


@routes.on(DISMISS)
async def dismiss(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("dismiss a notice")
        prompt = await prompts.find(context, key, PromptKind.NOTICE)
        prompts.close(context, prompt)
        reply = context.record_and_reply(Card("Notice dismissed", heading=caller.name), kind=Kind.NOTE, secret=True)
        reply.spent = key
        return reply
