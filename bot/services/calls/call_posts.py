"""A call's post, and the summary that pings its GM."""

from bot.services.calls.call_state import (
    Call,
    answer_rows,
    can_roll,
    unanswered,
)
from bot.services.core import boards
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.core.lookup import by_name
from bot.services.core.rights import Rights
from bot.services.models.records import Prompt, Record
from bot.services.models.replies import Button, Card, Reply, Style
from bot.store.journal import PUBLIC_ROWS
from bot.text.markup import bold, italic
from bot.text.wording import listing

ANSWER = Action[str]("answer")
CLOSE_CALL = Action[str]("close-call")
NUDGE = Action[str]("nudge")
ROLL_FOR_LATE = Action[str]("roll-for-late")


def title(context: CampaignContext, call: Call) -> str:
    ask, opponent = call.ask, context.state.characters.get(call.opponent or "")
    what = ask.what
    if opponent and opponent.is_public:
        what += f" against {opponent.name}" + (f"'s {ask.against}" if ask.against else "")
    return ", ".join([what, *(f"{name} {value}" for name, value in ask.numbers.items())])


async def _results(context: CampaignContext, call: Call) -> list[str]:
    public = await answer_rows(context, call, PUBLIC_ROWS)
    results = {row.seq: bold(Record.of(row).card.title) async for row in context.paced(public)}
    answered = by_name(context.state.characters[key] for key in call.answers if key in context.state.characters)
    return [
        f"{each.name}{' (by a GM)' * (each.id in call.rolled_for)}: "
        + (results.get(call.answers[each.id]) or italic("rolled in secret"))
        for each in answered
    ]


async def post(context: CampaignContext, prompt: Prompt) -> Reply:
    call = Call.model_validate(prompt.data)
    lines = [italic(" ".join(call.note.split()))] * bool(call.note) + await _results(context, call)
    card = Card(title(context, call), "\n".join(lines), "The GM calls for a roll")
    waiting = await unanswered(context, call)
    able = {each.name: can_roll(context, each, call) async for each in context.paced(waiting)}
    card.add("Waiting for", [listing(name for name in able if able[name])])
    card.add("Cannot roll this", [listing(name for name in able if not able[name])])
    card.footer = "Closed" if call.closed else "" if call.visibility == "public" else f"A {call.visibility} roll"
    buttons = [Button("Roll", ANSWER.id(prompt.key), Style.MAIN), Button("Close", CLOSE_CALL.id(prompt.key))]
    if any(able.values()):
        buttons[1:1] = chasing_buttons(prompt.key)
    players = [each.owner for each in waiting if each.owner and able[each.name]]
    return Reply(card, () if call.closed else buttons, mention=players, board=f"call:{prompt.key}")


def chasing_buttons(key: str) -> list[Button]:
    return [Button("Nudge", NUDGE.id(key)), Button("GM rolls the rest", ROLL_FOR_LATE.id(key))]


def gms_of(context: CampaignContext, prompt: Prompt) -> list[int]:
    return [prompt.by] if Rights(prompt.by, context.state).is_gm else list(context.campaign.gms)


async def summary(context: CampaignContext, prompt: Prompt, finished: Call, heading: str) -> Reply:
    lines = [*await _results(context, finished), await boards.link(context.caller, f"call:{prompt.key}")]
    return Reply(Card(title(context, finished), "\n".join(lines), heading), mention=gms_of(context, prompt))
