"""Requests, harm and offers: changes that wait for someone's button."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from typing import NamedTuple, TypeVar

from bot.refusal import Refusal
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.core.previews import Preview, name_to_restore, preview
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.payloads import Decision
from bot.services.models.records import Kind, Prompt, PromptKind, Record
from bot.services.models.replies import Button, Card, Reply, Style
from bot.store.journal import PUBLIC_ROWS, Search
from bot.text.markup import code, plain
from bot.text.wording import shortened

ACCEPT = Action[str]("accept")
DECLINE = Action[str]("decline")

_ACCEPT = {PromptKind.REQUEST: "Grant", PromptKind.OFFER: "Grant", PromptKind.HARM: "Apply"}
_LATEST_UNDECIDED = 200
_LATEST_OFFERS = 25
_OF_A_ROW = (PromptKind.REQUEST, PromptKind.HARM, PromptKind.OFFER, PromptKind.SEQUEL, PromptKind.AID)
"""The kinds that wait under a row's post, and that undoing the row withdraws."""
_WITHDRAWN = "withdrawn"
"""The kind under which the store lists a withdrawn prompt, so that no search for its own kind finds it."""
T = TypeVar("T")


class Waiting(NamedTuple):
    buttons: list[Button]
    mention: list[int]


def hold(
    context: CampaignTransaction,
    kind: PromptKind,
    character: Character | None,
    decision: Decision,
    text: str,
    field: int | None = None,
) -> Waiting:
    """Store a request or harm for a button to carry out, and say who has to press it."""
    prompt = context.open_prompt(kind, character, shortened(" · ".join(plain(text).splitlines()), 400), decision, field)
    return Waiting(buttons(prompt), deciders(context, prompt))


def deciders(context: CampaignContext, prompt: Prompt) -> list[int]:
    """Whom a request or harm waits for. Any other prompt holds nobody up."""
    character = context.state.characters.get(prompt.character or "")
    if prompt.kind is PromptKind.HARM and character and character.owner:
        return [character.owner]
    return list(context.campaign.gms) if prompt.kind in (PromptKind.REQUEST, PromptKind.HARM) else []


def request(
    context: CampaignTransaction, character: Character | None, decision: Decision, text: str, reason: str
) -> Reply:
    """Post a change as a request to the GMs. With no character, it is a change to the campaign."""
    waiting = hold(context, PromptKind.REQUEST, character, decision, text)
    card = Card(f"Request for {(character or context.campaign).name}", text, f"{context.caller.name} asks")
    card.footer = f"Nothing has changed yet. A GM decides, since {reason}."
    reply = context.record_and_reply(card, *waiting.buttons, kind=Kind.NOTE, about=[character] if character else [])
    reply.mention = waiting.mention
    reply.caption = card.title
    return keep_current(context, reply)


async def refuse_if_asked(context: CampaignContext, character: Character, decision: Decision) -> None:
    """Refuse to ask again for a change that can be granted only once, as when its button is pressed twice."""
    if any(each.character == character.id and each.decision == decision for each in await undecided(context)):
        raise Refusal(f"That has been asked for already, and waits for a GM. See {code('/pending')}.")


def board_name(seq: int) -> str:
    return f"row:{seq}"


def keep_current(context: CampaignTransaction, reply: Reply) -> Reply:
    """If a public reply has a button for a prompt that this row opened, make it the row's post."""
    if any(prompt.key in control.action for prompt in context.opened for control in reply.controls):
        context.row.details["buttons"] = reply.controls
        reply.board = board_name(context.seq)
        reply.repost = False
    return reply


def revise(context: CampaignTransaction, prompt: Prompt) -> None:
    context.writes.update_prompt(prompt.key, prompt.model_dump_json())
    context.row.prompt_kinds.add(prompt.kind)


def close(context: CampaignTransaction, prompt: Prompt) -> None:
    context.writes.delete_prompt(prompt.key, prompt.model_dump_json())
    context.row.prompt_kinds.add(prompt.kind)


def buttons(prompt: Prompt) -> list[Button]:
    return [
        Button(_ACCEPT[prompt.kind], ACCEPT.id(prompt.key), Style.YES, new_row=True),
        Button("Decline", DECLINE.id(prompt.key)),
    ]


def usable(shown: Iterable[Button], prompt: Prompt, now: Preview) -> list[Button]:
    """The buttons without those of this prompt that would only be refused."""

    def is_usable(button: Button) -> bool:
        if prompt.key not in button.action:
            return True
        return now.can_decline if button.action == DECLINE.id(prompt.key) else now.can_accept

    return list(filter(is_usable, shown))


async def find(context: CampaignContext, key: str, *kinds: PromptKind) -> Prompt:
    stored = await context.database.prompt(context.state.id, key)
    prompt = Prompt.model_validate_json(stored) if stored else None
    if prompt is None or prompt.kind not in kinds:
        raise Refusal(f"That has been settled already. {code('/pending')} shows what still waits.")
    if prompt.withdrawn:
        raise Refusal(f"That has been withdrawn by an undo. {code('/pending')} shows what still waits.")
    return prompt


async def latest(context: CampaignContext, *kinds: PromptKind, limit: int | None) -> list[Prompt]:
    stored = await context.database.prompts(context.state.id, [kind.value for kind in kinds], limit)
    return [Prompt.model_validate_json(data) async for data in context.paced(stored)]


def every(context: CampaignContext) -> AsyncIterator[Prompt]:
    """All prompts of the campaign, the withdrawn ones too."""
    return (Prompt.model_validate_json(data) async for data in context.database.all_prompts(context.state.id))


async def cached(context: CampaignContext, kind: PromptKind, limit: int, work: Callable[[list[Prompt]], T]) -> T:
    """What `work` makes of the latest committed prompts of a kind, kept until one of that kind changes.

    It spares every roll and every change a read of the database. Each kind is used with only one `work`.
    """
    kept = context.state.from_prompts
    if kind not in kept:
        kept[kind] = work(await latest(context, kind, limit=limit))
    result: T = kept[kind]
    return result


async def of_row(context: CampaignContext, seq: int) -> list[Prompt]:
    """What waits under a row's post, or has been withdrawn from there."""
    stored = await context.database.prompts_of_row(context.state.id, [*map(str, _OF_A_ROW), _WITHDRAWN], seq)
    return [Prompt.model_validate_json(data) for data in stored]


async def settle(context: CampaignTransaction, prompt: Prompt) -> None:
    """Close a prompt, and have its row and its post say what became of it."""
    await settle_all(context, [prompt])


async def settle_all(context: CampaignTransaction, settled: Iterable[Prompt], outcome: str = "") -> None:
    """As `settle`, for several. A row is read from the database, so it can be reworded only once in a transaction."""
    by_row = defaultdict[int, list[Prompt]](list)
    for prompt in settled:
        close(context, prompt)
        by_row[prompt.seq].append(prompt)
    for seq, of_row in by_row.items():
        await _reword_row(context, seq, of_row, outcome)


async def set_withdrawn(context: CampaignTransaction, seq: int, *, withdrawn: bool) -> list[Prompt]:
    """Withdraw whatever a journal row left waiting or, for a redo, bring it back. Returns those prompts."""
    waiting = await of_row(context, seq)
    for prompt in waiting:
        listed_as = _WITHDRAWN if withdrawn else prompt.kind.value
        context.writes.refile_prompt(prompt.key, listed_as, prompt.but(withdrawn=withdrawn).model_dump_json())
        context.row.prompt_kinds.add(prompt.kind)
    if waiting and (record := await public_record(context, seq)) and record.buttons:
        context.caller.aftermath.stale_boards.append(board_name(seq))
    return waiting


async def _reword_row(context: CampaignTransaction, seq: int, settled: list[Prompt], outcome: str) -> None:
    if not (record := await public_record(context, seq)) or not record.buttons:
        return
    as_decided = CampaignContext(context.caller, context.before)
    for prompt in settled:
        show_text(record.card, prompt, preview(as_decided, prompt).text)
    left = tuple(reword(record, settled, outcome))
    context.writes.rewrite_row(seq, record.model_copy(update={"buttons": left}).model_dump_json(exclude_defaults=True))
    context.caller.aftermath.stale_boards.append(board_name(seq))


def reword(record: Record, settled: Iterable[Prompt], outcome: str) -> list[Button]:
    """Make a row's card say what became of these prompts. Returns the row's other buttons."""
    card = record.card
    left = list(record.buttons)
    for prompt in settled:
        left = [button for button in left if prompt.key not in button.action]
        if prompt.field is not None:
            title, text = card.fields[prompt.field]
            card.fields[prompt.field] = (f"{title.rpartition(', ')[0]}, {outcome}", text)
        elif prompt.kind is PromptKind.REQUEST:
            card.footer = f"This was {outcome}."
    return left


def show_text(card: Card, prompt: Prompt, text: str) -> None:
    """Put `text`, unless it is empty, where a row's card says what a request or harm would do."""
    if text and prompt.field is not None:
        card.fields[prompt.field] = (card.fields[prompt.field][0], text)
    elif text and prompt.kind is PromptKind.REQUEST:
        card.body = text


async def public_record(context: CampaignContext, seq: int) -> Record | None:
    rows = await context.journal(Search(1, seqs=[seq]), PUBLIC_ROWS)
    return Record.of(rows[0]) if rows else None


async def undecided(context: CampaignContext) -> list[Prompt]:
    """Requests and harm, newest first. Those of a deleted character are left out, but stay stored for an undo."""
    asked = await latest(context, PromptKind.REQUEST, PromptKind.HARM, limit=_LATEST_UNDECIDED)
    return [
        prompt
        for prompt in asked
        if prompt.character is None or prompt.character in context.state.characters or name_to_restore(prompt)
    ]


async def offers(context: CampaignContext) -> list[Prompt]:
    """What the latest rolls let a GM grant, newest first."""
    return await latest(context, PromptKind.OFFER, limit=_LATEST_OFFERS)


def character_of(context: CampaignContext, prompt: Prompt) -> Character:
    """The character that a prompt is about. A request to bring a deleted one back holds a blank in its place."""
    if prompt.character not in context.state.characters and (name := name_to_restore(prompt)):
        return Character(id=prompt.character or "", name=name, sheet=context.system.sheets.sheet_type())
    return context.characters.require(key=prompt.character)


def subject_of(context: CampaignContext, prompt: Prompt) -> Character | None:
    """None for a request to change the campaign's definitions."""
    return None if prompt.character is None else character_of(context, prompt)


def may_accept(context: CampaignContext, prompt: Prompt, character: Character | None) -> bool:
    if character is None:
        return context.rights.is_named_gm
    return context.rights.controls(character) if prompt.kind is PromptKind.HARM else context.rights.is_gm


def may_decline(context: CampaignContext, prompt: Prompt, character: Character | None) -> bool:
    withdraws = prompt.by == context.caller.user_id and prompt.kind is not PromptKind.OFFER
    return withdraws or may_accept(context, prompt, character)
