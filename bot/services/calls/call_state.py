"""A stored call: who has answered, who is late, and what each of them would roll."""

from dataclasses import replace

from bot.engines.core.actor import refuse_if_helpless
from bot.engines.core.outcomes import RollOptions
from bot.engines.sheets.documents import Document, Text
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.context import CampaignContext
from bot.services.models.documents import Character
from bot.services.models.records import Prompt, PromptKind
from bot.services.models.stored import Count, Key
from bot.services.rolling import planning
from bot.services.rolling.performing import PreparedRoll, Visibility
from bot.store.journal import ALL_ROWS, JournalRow, Reader, Search

_LATEST = 50


class Call(Document):
    ask: RollOptions
    visibility: Visibility = "public"
    who: tuple[Key, ...] = ()
    """With none, every player rolls once, for the character that they use."""
    answers: dict[Key, int] = {}
    """Each character who has rolled, and the journal row."""
    closed: bool = False

    fallbacks: tuple[str, ...] = ()
    """What a character rolls who lacks the ability, the nearest first."""
    opponent: Key | None = None
    note: Text = ""
    rolled_for: tuple[Key, ...] = ()
    """The characters for whom a GM has rolled."""
    finished: bool = False
    """Whether everyone who was waited for has rolled, and the GM has been told."""
    nudged_at: Count = 0


async def latest(context: CampaignContext) -> list[Prompt]:
    """The calls that may still wait for someone, oldest first."""
    return (await prompts.latest(context, PromptKind.CALL, limit=_LATEST))[::-1]


async def unanswered(context: CampaignContext, call: Call) -> list[Character]:
    if call.closed:
        return []
    party = [each for each in context.characters.party() if each.id not in call.answers and each.id != call.opponent]
    if call.who:
        return [each for each in party if each.id in call.who]
    # By the journal, since a player may have changed characters after rolling.
    by_gm = {call.answers.get(key) for key in call.rolled_for}
    answered = {row.user_id for row in await answer_rows(context, call, ALL_ROWS) if row.seq not in by_gm}
    answered |= {each.owner for key in call.rolled_for if (each := context.state.characters.get(key))}
    in_use = context.campaign.active
    return [
        each
        for each in party
        if each.owner and each.owner not in answered and _in_use(context, each, in_use.get(each.owner))
    ]


async def answer_rows(context: CampaignContext, call: Call, reader: Reader) -> list[JournalRow]:
    wanted = Search(len(call.answers), seqs=list(call.answers.values()))
    return await context.journal(wanted, reader) if call.answers else []


def can_roll(context: CampaignContext, character: Character, call: Call) -> bool:
    try:
        plan(context, character, call, "call")
    except Refusal:
        return False
    return True


async def late(context: CampaignContext, call: Call, most: int | None = None) -> list[Character]:
    """Those who can roll and have not."""
    found: list[Character] = []
    async for character in context.paced(await unanswered(context, call)):
        if len(found) == most:
            break
        if can_roll(context, character, call):
            found.append(character)
    return found


def _in_use(context: CampaignContext, character: Character, active_id: str | None) -> bool:
    active = context.state.characters.get(active_id or "")
    return active is None or active is character or active.retired or active.owner != character.owner


def plan(context: CampaignContext, character: Character, call: Call, board: str) -> PreparedRoll:
    context.campaign.refuse_if_awaiting_grant(character)
    request = planning.RollRequest(**dict(call.ask), visibility=call.visibility)
    if planning.is_plain_dice(context, character, call.ask.what):
        roll = planning.plain_dice(request.but(opponent=call.opponent), character)
        return replace(roll, call=board, button=None, footer="")
    refuse_if_helpless(character.actor, by_gm=bool(call.who))
    requests = [request.but(what=what) for what in (call.ask.what, *call.fallbacks)]
    ask = next((each for each in requests if planning.on_sheet(context, character, each.what)), request)
    opponent = _opponent(context, call)
    try:
        return planning.from_sheet(context, character, ask, board, opponent)
    except Refusal:
        if opponent and not context.rights.knows(opponent):
            raise Refusal(f"{character.name} cannot roll this. Ask a GM.") from None
        raise


def _opponent(context: CampaignContext, call: Call) -> Character | None:
    if call.opponent is None:
        return None
    opponent = context.state.characters.get(call.opponent)
    # Only a blind roll keeps an opponent hidden, and a player's press must not reveal one.
    if opponent is None or opponent.retired or not (opponent.is_public or call.visibility == "blind"):
        raise Refusal("The opponent of this call is no longer in play. A GM can close it, and call again.")
    context.campaign.refuse_if_awaiting_grant(opponent)
    return opponent


async def awaiting_caller(context: CampaignContext, call: Call) -> list[Character]:
    return [each async for each in context.paced(await own_unanswered(context, call)) if can_roll(context, each, call)]


async def own_unanswered(context: CampaignContext, call: Call) -> list[Character]:
    return [each for each in await unanswered(context, call) if each.owner == context.caller.user_id]
