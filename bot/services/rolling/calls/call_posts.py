"""A call's post, and the summary that pings its GM."""

from bot.engines.core.menus import MOST_CHOICES, Option
from bot.services.core import boards
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.core.lookup import by_name
from bot.services.core.rights import Rights
from bot.services.models.documents import Character
from bot.services.models.records import Prompt, Record
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.rolling.calls.call_state import (
    Call,
    answer_rows,
    board_name,
    boards_of,
    late,
    takes_addition,
    unanswered,
)
from bot.services.rolling.hidden import REVEAL_ONE
from bot.services.rolling.performing import REVEAL
from bot.store.journal import PUBLIC_ROWS
from bot.text.markup import bold, italic
from bot.text.wording import listing, shortened

ANSWER = Action[str]("answer")
ANSWER_WITH = Action[str]("answer-with")
CLOSE_CALL = Action[str]("close-call")
CLOSE_LISTED = Action[str]("close-listed")
NUDGE = Action[str]("nudge")
ROLL_FOR_LATE = Action[str]("roll-for-late")
VIEW_ANSWERS = Action[str]("view-answers")

_LONGEST_CAPTION = 150
_NO_LONGER = "The GM called for"
"""An edit cannot take a caption off, so this one takes the place of "Roll"."""


def title(context: CampaignContext, call: Call) -> str:
    ask = call.ask
    opponent = context.state.characters.get(call.opponent or "")
    what = ask.what
    if opponent and opponent.is_public:
        what += f" against {opponent.name}" + (f"'s {ask.against}" if ask.against else "")
    return ", ".join([what, *(f"{name} {value}" for name, value in ask.numbers.items())])


def caption(words: str, call: Call) -> str:
    """Why a post pings, such as "Roll Stealth". It names neither an opponent nor a result."""
    return shortened(f"{words} {call.ask.what}", _LONGEST_CAPTION)


async def hidden_answers(context: CampaignContext, call: Call) -> list[Character]:
    """The characters whose result has not been revealed."""
    if not call.secrets:
        return []
    public = {row.seq for row in await answer_rows(context, call, PUBLIC_ROWS)}
    keys = (key for key, seq in call.answers.items() if key in call.secrets and seq not in public)
    return by_name(context.state.characters[key] for key in keys if key in context.state.characters)


def revealing_controls(call: Call, hidden: list[Character]) -> list[Control]:
    if len(hidden) == 1:
        return [Button("Reveal", REVEAL.id(call.secrets[hidden[0].id]))]
    options = [Option(each.name, call.secrets[each.id]) for each in hidden[: 2 * MOST_CHOICES]]
    return [Menu("Reveal a roll…", REVEAL_ONE.id(), options)] if options else []


async def _results(context: CampaignContext, call: Call) -> list[str]:
    public = await answer_rows(context, call, PUBLIC_ROWS)
    records = {row.seq: Record.of(row) async for row in context.paced(public)}
    lines = []
    for each in by_name(context.state.characters[key] for key in call.answers if key in context.state.characters):
        name = f"{each.name} (by a GM)" if each.id in call.rolled_for else each.name
        if record := records.get(call.answers[each.id]):
            rolls = record.rolls
            lines.append(f"{name}: {bold(rolls[min(call.in_prose.get(each.id, 0), len(rolls) - 1)].card.title)}")
        else:
            lines.append(f"{name}: {italic('rolled in secret')}")
    return lines


async def post(context: CampaignContext, prompt: Prompt) -> Reply:
    """The post of a call. It has buttons while it waits for someone, and while a result is hidden."""
    call = prompt.payload(Call)
    lines = await _results(context, call)
    if call.note:
        lines.insert(0, italic(" ".join(call.note.split())))
    card = Card(title(context, call), "\n".join(lines), "The GM calls for a roll")
    able = await late(context, call)
    card.add("Waiting for", [listing(each.name for each in able)])
    able_ids = {each.id for each in able}
    unable = [each for each in await unanswered(context, call) if each.id not in able_ids]
    card.add("Cannot roll this", [listing(each.name for each in unable)])
    missed = (context.state.characters.get(key) for key in call.left_out if key not in (*call.expected, *call.answers))
    card.add("Could not roll this", [listing(each.name for each in missed if each)])
    if call.closed:
        card.footer = "Closed"
    elif call.visibility != "public":
        card.footer = f"A {call.visibility} roll"
    controls: list[Control] = []
    if able:
        controls += rolling_buttons(context, prompt.key, call)
        controls += [*chasing_buttons(prompt.key), Button("Close", CLOSE_CALL.id(prompt.key))]
    if hidden := await hidden_answers(context, call):
        controls += [Button("View", VIEW_ANSWERS.id(prompt.key), new_row=True), *revealing_controls(call, hidden)]
    players = [each.owner for each in able if each.owner]
    words = caption("Roll" if able else _NO_LONGER, call)
    return Reply(card, controls, mention=players, board=board_name(prompt.key), caption=words)


async def reminder(context: CampaignContext, prompt: Prompt) -> Reply:
    """A short post that pings some of those whom a call waits for. Each takes the place of the last."""
    call = prompt.payload(Call)
    card = Card(title(context, call), "Nobody is left to roll.", "A called roll")
    reply = Reply(card, board=boards_of(prompt.key)[1], final=True, repost=False, caption=caption(_NO_LONGER, call))
    if waiting := await late(context, call):
        link = await boards.link(context.caller, board_name(prompt.key))
        card.body = f"Waiting for {listing(each.name for each in waiting)}.\n{link}"
        reply.controls = rolling_buttons(context, prompt.key, call)
        reply.final = False
        reply.caption = caption("Roll", call)
    return reply


def rolling_buttons(context: CampaignContext, key: str, call: Call) -> list[Button]:
    buttons = [Button("Roll", ANSWER.id(key), Style.MAIN)]
    if takes_addition(context, call):
        buttons.append(Button(context.system.roll_and_add, ANSWER_WITH.id(key)))
    return buttons


def chasing_buttons(key: str) -> list[Button]:
    return [Button("Nudge", NUDGE.id(key)), Button("GM rolls the rest", ROLL_FOR_LATE.id(key))]


def gms_of(context: CampaignContext, prompt: Prompt) -> list[int]:
    return [prompt.by] if Rights(prompt.by, context.state).is_gm else list(context.campaign.gms)


async def summary(context: CampaignContext, prompt: Prompt, finished: Call, heading: str) -> Reply:
    lines = [*await _results(context, finished), await boards.link(context.caller, board_name(prompt.key))]
    card = Card(title(context, finished), "\n".join(lines), heading)
    buttons = [Button("View", VIEW_ANSWERS.id(prompt.key))] if await hidden_answers(context, finished) else []
    return Reply(card, buttons, mention=gms_of(context, prompt), caption=caption(heading, finished))
