"""`/say`: prose as a character or as the narrator, with its rolls made in place."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot import dice
from bot.engines.core.scene import Tray
from bot.engines.rolling.plain import PlainDice
from bot.engines.sharing.table_rolls import TableOutcome, TableRoll
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import find, fold
from bot.refusal import Refusal
from bot.services.characters import portraits
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.records import Kind, Prose
from bot.services.models.replies import Answer, Card, Form, Reply
from bot.services.rolling import inline, planning, roll_posts
from bot.services.rolling.calls import answering
from bot.services.rolling.resolving import ResolvedRoll, resolve, reveal_npcs
from bot.services.rolling.roll_posts import Part
from bot.services.runtime.caller import Caller
from bot.services.table import speech_edits
from bot.text.markup import code, unveil, veiled
from bot.text.wording import shortened

SAY = Action[str]("say")
routes = Routes()

_LONGEST_LABEL = 60
_NARRATOR = "The narrator"
_NARRATOR_NAMES = ("narrator", "the narrator")


async def say(caller: Caller, text: str | None, name: str | None) -> Answer:
    if text is None:
        # A hidden NPC's name is checked now, on a copy that is not committed, and it is revealed by the post.
        trial = CampaignTransaction(caller, (await require_campaign(caller)).state)
        speaker = _speaker(trial, name)
        reveal_npcs(trial, [speaker] if speaker else [])
        question = Question("Text", "I creep along the wall [[2d6+1]].", required=True)
        return Form(f"{speaker.name} says" if speaker else "Narrate", SAY.id(speaker.id if speaker else ""), [question])
    async with changing(caller) as context:
        return await _post(context, _speaker(context, name), text)


def _speaker(context: CampaignContext, name: str | None) -> Character | None:
    """None is a GM who narrates: one who has no character, or who names the narrator."""
    if context.rights.is_gm:
        if name is None and not context.characters.own():
            return None
        taken = [each.name for each in context.state.characters.values()]
        if name and fold(name) in _NARRATOR_NAMES and not find(name, taken):
            return None
    return context.characters.require_acting(name)


@routes.on(SAY)
async def say_from_form(caller: Caller, character_id: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        if not character_id:
            context.rights.require_gm("narrate")
        speaker = context.characters.require_acting(key=character_id) if character_id else None
        return await _post(context, speaker, answers[0])


async def _post(context: CampaignTransaction, speaker: Character | None, text: str) -> Reply:
    if inline.is_empty(text):
        raise Refusal(f"The text is empty. Try {code('/say text:Who goes there?')}")
    _, typed_rolls = inline.split(text)
    macros = await context.caller.runtime.macros(context.caller.user_id)
    speakers = [speaker] if speaker else []
    reveal_npcs(context, speakers)
    await _rehearse(context, speaker, typed_rolls, macros)

    card = Card(speaker.name) if speaker else Card(heading=_NARRATOR)
    parts: list[Part] = []
    results = []
    answered: set[str] = set()
    async for typed in context.paced(typed_rolls):
        with _naming(typed):
            planned = await _plan(context, speaker, typed, macros, answered)
            part = _labelled(speaker, typed, resolve(context, planned.roll))
        if planned.answers and speaker:
            answering.note_answer(context, planned.answers, speaker, in_prose=len(parts))
        results.append(_in_prose(typed, part))
        card.add(part.label, [*roll_posts.working(part), *filter(None, [planned.remark])])
        parts.append(part)
    prose = Prose(text=text, results=tuple(results))
    card.body = inline.as_posted(prose)
    roller = speaker.id if speaker else None
    summaries = roll_posts.summaries(parts, roller)
    for part, summary in zip(parts, summaries, strict=True):
        # The dice of a name on an NPC's sheet are among its values.
        roll = part.resolved.roll
        is_open_table = isinstance(roll.rollable, TableRoll) and not roll.backstage
        what = roll.rollable.what if is_open_table else f"rolls {part.label}"
        summary.card.heading = f"{speaker.name if speaker else _NARRATOR} {what}"
    involved = [*speakers, *(each for part in parts for each in part.resolved.roll.involved)]
    kind = Kind.ROLL if parts else Kind.CHANGE
    context.record(card, kind, about=involved, roller=roller, inline_rolls=summaries, prose=prose)
    reply = roll_posts.reply(context, card, roll_posts.open_prompts(card, parts), context.caller.interaction_id)
    reply.controls = context.row.details["buttons"] = [*reply.controls, *speech_edits.buttons(context)]
    reply.board = prompts.board_name(context.seq)
    reply.thumbnail = portraits.of(context, speaker) if speaker else None
    return reply


async def _rehearse(
    context: CampaignContext, speaker: Character | None, typed_rolls: list[str], macros: dict[str, str]
) -> None:
    """Refuse before any die is drawn. A roll may need what an earlier one costs, so they are tried on a copy."""
    trial = CampaignTransaction(context.caller, context.state)
    trial.tray = Tray(dice.system_dice)
    answered: set[str] = set()
    async for typed in context.paced(typed_rolls):
        with _naming(typed):
            roll = (await _plan(trial, speaker, typed, macros, answered)).roll
            if not isinstance(roll.rollable, PlainDice):
                resolve(trial, roll)


async def _plan(
    context: CampaignContext, speaker: Character | None, typed: str, macros: dict[str, str], answered: set[str]
) -> answering.Planned:
    """`answered` gathers the keys of the calls that the post's rolls answer, so that none is answered twice."""
    character, request = planning.written_out(
        context.caller, context, inline.request(typed).but(character=speaker.name if speaker else None), macros
    )
    planned = await answering.plan(context, character, request, in_prose=True, answered=answered)
    if planned.answers:
        answered.add(planned.answers.prompt.key)
    return planned


@contextmanager
def _naming(typed: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        roll = code(f"[[{shortened(typed, _LONGEST_LABEL)}]]")
        raise Refusal(f"Nothing was rolled or posted, because of {roll}. {refusal}") from None


def _in_prose(typed: str, part: Part) -> str:
    """A roll's result as it stands in the prose. That of dice or of a table needs no name."""
    outcome = part.resolved.outcome
    if isinstance(outcome, TableOutcome):
        return outcome.result
    rollable = part.resolved.roll.rollable
    if isinstance(rollable, PlainDice) and not rollable.expression.has_dice:
        return f"{outcome.title}, with no dice"
    return outcome.title if dice.looks_like_dice(typed) else f"{part.label}: {outcome.title}"


def _labelled(speaker: Character | None, typed: str, resolved: ResolvedRoll) -> Part:
    """A roll with what the prose calls it."""
    rollable = resolved.roll.rollable
    label = rollable.what.removeprefix("rolls ")
    if isinstance(rollable, TableRoll):
        label = rollable.source.name
        if resolved.roll.backstage:
            # The GM has chosen to tell the result, but the table stays secret.
            label = "a table"
            resolved.outcome.lines = []
        elif isinstance(resolved.outcome, TableOutcome):
            resolved.outcome.lines = resolved.outcome.working
    if isinstance(rollable, PlainDice) and rollable.asked[0] != (what := inline.request(typed).what):
        # Dice that were asked for by name. Those of an NPC's sheet, such as its damage, are among its values.
        label = what
        if speaker and speaker.npc:
            resolved.outcome.lines = [veiled(unveil(line)) for line in resolved.outcome.lines]
    return Part(shortened(label, _LONGEST_LABEL), resolved)
