"""A stored call: who has answered, who is late, and what each of them would roll."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot import dice
from bot.engines.core.actor import refuse_if_helpless
from bot.engines.core.identifiers import Count, Key
from bot.engines.core.outcomes import RollOptions
from bot.engines.sheets.documents import Document, Text
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Prompt, PromptKind
from bot.services.models.stored import Snowflake
from bot.services.rolling import planning
from bot.services.rolling.resolving import PreparedRoll, Visibility
from bot.store.journal import ALL_ROWS, JournalRow, Reader, Search
from bot.text.wording import quoted

_LATEST = 50


class Call(Document):
    ask: RollOptions
    visibility: Visibility = "public"
    who: tuple[Key, ...] = ()
    """The characters who are called. If it is empty, every player rolls once, for the character that they use."""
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
    left_out: tuple[Key, ...] = ()
    """The characters who could not roll when the call finished."""
    expected: tuple[Key, ...] = ()
    """The characters for whom a finished call would wait again, once their sheet is granted or in use."""
    nudged_at: Count = 0
    channel: Snowflake | None = None
    """The channel in which a roll answers the call. If it is None, as after an import, any channel will do."""
    in_prose: dict[Key, Count] = {}
    """For each answer that was one of the rolls in a post of `/say`, which of them."""
    secrets: dict[Key, str] = {}
    """For each answer that was hidden, the key of the prompt that reveals it."""

    @property
    def is_open(self) -> bool:
        return not self.closed and (not self.finished or bool(self.expected))


class OpenCall(NamedTuple):
    prompt: Prompt
    call: Call


def board_name(key: str) -> str:
    return f"call:{key}"


def boards_of(key: str) -> list[str]:
    """A call's post, and the latest reminder of it."""
    return [board_name(key), f"call-reminder:{key}"]


def revise(context: CampaignTransaction, prompt: Prompt, call: Call) -> None:
    prompts.revise(context, prompt.with_payload(call))


async def open_calls(context: CampaignContext) -> list[OpenCall]:
    """The calls that may still wait for someone, oldest first."""

    def still_open(stored: list[Prompt]) -> list[OpenCall]:
        calls = (OpenCall(prompt, prompt.payload(Call)) for prompt in reversed(stored))
        return [each for each in calls if each.call.is_open]

    return await prompts.cached(context, PromptKind.CALL, _LATEST, still_open)


async def unanswered(context: CampaignContext, call: Call) -> list[Character]:
    if call.closed:
        return []
    party = [each for each in context.characters.party() if each.id not in call.answers and each.id != call.opponent]
    if call.finished:
        party = [each for each in party if each.id in call.expected]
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
    """The called characters who can roll and have not."""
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


def plan(context: CampaignContext, character: Character, call: Call, board: str, addition: str = "") -> PreparedRoll:
    """`addition` is what the player adds to the called ability, where the game lets them."""
    context.campaign.refuse_if_awaiting_grant(character)
    request = planning.RollRequest(**dict(call.ask), visibility=call.visibility)
    if planning.is_plain_dice(context, character, call.ask.what):
        roll = planning.plain_dice(request.but(opponent=call.opponent), character)
        return replace(roll, call=board, button=None, footer="")
    refuse_if_helpless(character.actor, by_gm=bool(call.who))
    what = ability_of(context, character, call)
    if not planning.on_sheet(context, character, what):
        _refuse_first_letters(context, character, what)
    opponent = _opponent(context, call)
    try:
        request = request.but(what=f"{what} + {addition}" if addition else what)
        return planning.from_sheet(context, character, request, board, opponent)
    except Refusal:
        if opponent and not context.rights.knows(opponent):
            raise Refusal(f"{character.name} cannot roll this. Ask a GM.") from None
        raise


def ability_of(context: CampaignContext, character: Character, call: Call) -> str:
    """What the call asks of this character."""
    names = (call.ask.what, *call.fallbacks)
    return next((what for what in names if planning.on_sheet(context, character, what)), call.ask.what)


def _refuse_first_letters(context: CampaignContext, character: Character, what: str) -> None:
    """A call's names were spelled out when it was made. On a sheet that lacks one, it must not begin another name."""
    with suppress(Refusal):
        if fold(planning.spelled_out(context, [character], what)) == fold(what):
            return
    raise Refusal(f"The call is for {quoted(what)}, and {character.name}'s sheet does not have exactly that.")


def takes_addition(context: CampaignContext, call: Call) -> bool:
    what = call.ask.what
    if not context.system.roll_and_add or len(call.ask.parts) != 1 or dice.cannot_be_name(what):
        return False
    known = (character for character in context.state.characters.values() if not character.npc)
    return not dice.looks_like_dice(what) or any(planning.on_sheet(context, each, what) for each in known)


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
