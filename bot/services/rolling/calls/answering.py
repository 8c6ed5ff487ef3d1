"""A roll of the called ability answers a call, by whichever route it is made."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot import dice
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import PromptKind
from bot.services.models.replies import Reply
from bot.services.rolling import planning, terms
from bot.services.rolling.calls import call_posts, call_state
from bot.services.rolling.calls.call_state import Call, OpenCall
from bot.services.rolling.performing import perform
from bot.services.rolling.planning import RollRequest
from bot.services.rolling.resolving import PreparedRoll
from bot.text.markup import bold


class Planned(NamedTuple):
    roll: PreparedRoll
    answers: OpenCall | None = None
    remark: str = ""
    """A reminder that a call for this ability still waits, if the roll does not answer it."""


class _Reading(NamedTuple):
    """One way to read a roll's text as an ability and something more."""

    ability: str
    addition: str = ""
    has_modifier: bool = False


async def roll(context: CampaignTransaction, character: Character | None, request: RollRequest) -> Reply:
    """Make a roll whose saved rolls have been written out."""
    planned = await plan(context, character, request)
    reply = perform(context, planned.roll)
    if planned.answers and character:
        note_answer(context, planned.answers, character)
    if planned.remark:
        # The remark is true only now, so it stays out of the journal.
        reply.card = replace(reply.card, body=f"{reply.card.body}\n\n{planned.remark}")
    return reply


async def plan(
    context: CampaignContext,
    character: Character | None,
    request: RollRequest,
    *,
    in_prose: bool = False,
    answered: Container[str] = (),
) -> Planned:
    """The roll as the oldest call that it answers would have it. `answered` holds keys of calls to pass over."""
    remark = ""
    for open_call in await call_state.open_calls(context):
        prompt, call = open_call
        if planning.table_named(context, character, request.what):
            # Its name may also be the first letters of the called ability.
            break
        if character is None or prompt.key in answered or call.channel not in (None, context.caller.channel_id):
            continue
        reading = _as_called(context, character, call, request.what)
        if reading is None or character.id not in (each.id for each in await call_state.late(context, call)):
            continue
        if reading.has_modifier or not _agrees(context, call, request) or (in_prose and call.visibility != "public"):
            remark = remark or f"The call for {bold(call_posts.title(context, call))} still waits."
            continue
        called = call_state.plan(context, character, call, call_state.board_name(prompt.key), reading.addition)
        return Planned(replace(called, note=request.note), open_call)
    return Planned(planning.prepare(context.caller, context, character, request), remark=remark)


def note_answer(
    context: CampaignTransaction, open_call: OpenCall, character: Character, in_prose: int | None = None
) -> None:
    """Store that this transaction's roll is a character's answer. `in_prose` says which roll of a post it is."""
    prompt, call = open_call
    call = call.but(answers=call.answers | {character.id: context.seq})
    if character.owner != context.caller.user_id:
        call = call.but(rolled_for=(*call.rolled_for, character.id))
    if in_prose is not None:
        call = call.but(in_prose=call.in_prose | {character.id: in_prose})
    if secret := next((each for each in context.opened if each.kind is PromptKind.SECRET), None):
        call = call.but(secrets=call.secrets | {character.id: secret.key})
    call_state.revise(context, prompt, call)


def _as_called(context: CampaignContext, character: Character, call: Call, what: str) -> _Reading | None:
    """The reading of `what` in which it is the called ability, if there is one."""
    for reading in _readings(what, takes_addition=call_state.takes_addition(context, call)):
        with suppress(Refusal):
            called = _key(context, character, call_state.ability_of(context, character, call))
            if _key(context, character, reading.ability) == called:
                return reading
    return None


def _readings(what: str, *, takes_addition: bool) -> Iterator[_Reading]:
    yield _Reading(what)
    names, bonus = terms.without_modifier(what)
    if bonus is not None:
        yield _Reading(names, has_modifier=True)
    if takes_addition and "+" in names:
        ability, _, addition = names.partition("+")
        yield _Reading(ability.strip(), addition.strip(), has_modifier=bonus is not None)


def _key(context: CampaignContext, character: Character, what: str) -> list[str]:
    """The same for every spelling of one roll."""
    if planning.is_plain_dice(context, character, what):
        return [dice.parse(what).notation]
    return sorted(map(fold, planning.spelled_out(context, [character], what).split("+")))


def _agrees(context: CampaignContext, call: Call, request: RollRequest) -> bool:
    """Whether the roll has no modifier, and gives no option another value than the call does."""
    given = {name: value for name, value in request.numbers.items() if name != "modifier"}
    if request.modifier or not given.items() <= call.ask.numbers.items():
        return False
    if request.visibility not in ("public", call.visibility):
        return False
    if request.opponent is not None and context.characters.require(request.opponent).id != call.opponent:
        return False
    return request.against is None or fold(call.ask.against or call.ask.what).startswith(fold(request.against))
