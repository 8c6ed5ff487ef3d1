"""Makes a single roll in a campaign, and answers with it: in public, behind a stub, or to the GM alone."""

from bot.engines.sharing.table_rolls import TableRoll
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.payloads import Withheld
from bot.services.models.records import Kind, PromptKind, RecordDetails
from bot.services.models.replies import Button, Card, Portrait, Reply, Style
from bot.services.rolling import consequences, roll_posts
from bot.services.rolling.resolving import PreparedRoll, ResolvedRoll, resolve
from bot.services.rolling.roll_posts import VIEW
from bot.store.journal import Audience

REVEAL = Action[str]("reveal")
routes = Routes()

_AUDIENCES = {"public": Audience.PUBLIC, "private": Audience.PRIVATE, "blind": Audience.GMS}


def perform(context: CampaignTransaction, roll: PreparedRoll) -> Reply:
    return post(context, resolve(context, roll))


def post(context: CampaignTransaction, resolved: ResolvedRoll) -> Reply:
    """Record a roll as the command's journal row, and answer with it."""
    roll = resolved.roll
    card = roll_posts.card_of(resolved)
    if roll.backstage:
        again = [roll.button] if roll.button and isinstance(roll.rollable, TableRoll) else []
        return context.record_and_reply(card, *again, secret=True, about=roll.involved)
    roller = roll.roller.id if roll.roller else None
    details: RecordDetails = {"roller": roller, "merit": resolved.merit, "again": roll.again, "rolled": roll.typed}
    if roll.call and roll.visibility == "private":
        details["called"] = True
    context.record(card, Kind.ROLL, _AUDIENCES[roll.visibility], roll.involved, **details)
    if roll.visibility != "public":
        return _hide(context, resolved, card)
    has_felled = roll.again and any(context.state.characters[each.id].sheet.fallen for each in roll.involved)
    waiting = resolved.consequences.open_prompts(card)
    reply = roll_posts.reply(context, card, waiting, context.caller.interaction_id, None if has_felled else roll.button)
    for character in roll.involved:
        if character.portrait and not character.is_public:
            reply.thumbnail = Portrait(context.state.id, character.id, character.name)
    return reply


def _hide(context: CampaignTransaction, resolved: ResolvedRoll, card: Card) -> Reply:
    roll = resolved.roll
    withheld = Withheld(
        effects=tuple(map(consequences.stored, resolved.withheld)),
        sequels=tuple(map(consequences.stored_follow_up, resolved.outcome.follow_ups)),
        button=(roll.button.label, roll.button.action) if roll.button else None,
        by_gm=resolved.consequences.by_gm,
        boards=(roll.call,) if roll.call else (),
    )
    prompt = context.open_prompt(PromptKind.SECRET, roll.roller, "", withheld)
    who = roll.roller.name if roll.roller and not roll.roller.npc else context.caller.name
    private = roll.visibility == "private"
    readers = "The roller and the GMs" if private else "Only the GMs"
    stub = Card("Private roll" if private else "Blind roll", f"{readers} can view it.", f"{who} rolls in secret")
    # The result is an ephemeral reply, so it reaches those whose direct messages are closed.
    result = card.as_seen(by_gm=all(context.rights.reads(each) for each in context.row.subjects.values()))
    if roll.call:
        # The call's post stands for the stub, and has its buttons.
        return Reply(result if private else stub, private=True)
    buttons = [
        Button("View", VIEW.id(context.caller.interaction_id)),
        Button("Reveal", REVEAL.id(prompt.key), Style.MAIN),
    ]
    then = [Reply(result, private=True)] if private else []
    return Reply(stub, buttons, board=f"stub:{context.seq}", repost=False, then=then)


@routes.board("stub")
async def _revealed_stub(_context: CampaignContext, _seq: str) -> Reply:
    """What a hidden roll's stub becomes once the roll is revealed."""
    return Reply(Card("Hidden roll", "It has been revealed."), final=True, repost=False)
