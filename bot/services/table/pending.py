"""`/pending`: what waits for the caller. Other modules add their own items with `@routes.waiting`."""

from collections.abc import AsyncIterator
from contextlib import suppress

from bot.engines import registry
from bot.engines.core.outcomes import SheetEdit, StoredForm
from bot.refusal import Refusal
from bot.services.characters import sheet_views
from bot.services.core import boards, prompts
from bot.services.core.actions import Action, PendingItem, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.previews import Preview, preview
from bot.services.journal import taking_back
from bot.services.models.payloads import Notice, UndoRequest
from bot.services.models.records import Prompt, PromptKind
from bot.services.models.replies import Button, Card, Reply
from bot.services.rolling.calls import call_posts, call_state
from bot.services.runtime.caller import Caller
from bot.services.table.decisions import DISMISS
from bot.services.turns import turn_posts, turn_rules
from bot.text.markup import bold, code, moment
from bot.text.wording import listing, shortened

PENDING = Action[int]("pending")
routes = Routes()

_PAGE = 4
"""Each has a row of buttons, and the fifth row turns the page."""
_LATEST_NOTICES = 50
_LATE_NAMED = 5
_LONGEST_TITLE = 200


@routes.on(PENDING)
async def show(caller: Caller, start: int = 0) -> Reply:
    context = await require_campaign(caller)
    items = await waiting(context)
    first = start if start < len(items) else 0
    card = Card("Waiting for you", heading=context.campaign.name)
    buttons = list[Button]()
    for number, (title, text, own, board, prompt) in enumerate(items[first : first + _PAGE], first + 1):
        if prompt:
            now = await _preview(context, prompt)
            text = f"{now.text or await _as_posted(context, prompt)}\n{text}"
            own = prompts.usable(own, prompt, now)
        card.add(f"{number}. {title}", [text, await boards.link(caller, board)])
        suffix = f" {number}" if len(items) > 1 else ""
        buttons += [each._replace(label=each.label + suffix, new_row=not index) for index, each in enumerate(own)]
    if not items:
        card.body = "Nothing."
        if context.rights.is_gm:
            card.body += f" Hidden rolls are under {code('/secrets')}."
    if len(items) > _PAGE:
        card.footer = f"{len(items)} in all"
        buttons.append(Button("More", PENDING.id(first + _PAGE), new_row=True))
    return Reply(card, buttons, private=True, replaces=bool(start))


async def _preview(context: CampaignContext, prompt: Prompt) -> Preview:
    decision = prompt.decision
    if (
        isinstance(decision, UndoRequest)
        and context.rights.is_gm
        and (refusal := await taking_back.refusal_to_grant(context, decision))
    ):
        return Preview(f"{prompt.text}\nThis can no longer be granted. {refusal}", can_accept=False)
    return preview(context, prompt)


async def _as_posted(context: CampaignContext, prompt: Prompt) -> str:
    """A request's whole text. The prompt holds only its beginning."""
    record = await prompts.public_record(context, prompt.seq) if prompt.field is None else None
    return (record and record.card.body) or prompt.text


async def waiting(context: CampaignContext) -> list[PendingItem]:
    """What holds others up comes first, and within each kind the oldest."""
    items = [item async for item in _calls_to_answer(context)] + [item async for item in _decisions(context)]
    items += await routes.router.waiting(context)
    if context.rights.is_gm:
        for source in (_new_sheets, _open_calls, _offers, _notices):
            items += [item async for item in source(context)]
    return items


@routes.waiting
async def _turns(context: CampaignContext) -> AsyncIterator[PendingItem]:
    """A player's own turn and, for a GM, one that belongs to no player."""
    for key, turn in context.campaign.turns.items():
        player = turn_rules.player_of(context, turn.current)
        if turn.round and (player == context.caller.user_id or (player is None and context.rights.is_gm)):
            post = turn_posts.announcement(context, key)
            yield PendingItem("Your turn", f"{bold(post.card.title)}, in round {turn.round}", board=post.board)


async def _calls(context: CampaignContext) -> AsyncIterator[tuple[Prompt, call_state.Call, str]]:
    """Each open call, with the text that lists it."""
    async for prompt, call in context.paced(await call_state.open_calls(context)):
        lines = [bold(shortened(call_posts.title(context, call), _LONGEST_TITLE)), shortened(call.note, 100)]
        yield prompt, call, "\n".join(filter(None, [*lines, _origin(context, prompt)]))


async def _calls_to_answer(context: CampaignContext) -> AsyncIterator[PendingItem]:
    if context.characters.own():
        async for prompt, call, text in _calls(context):
            if await call_state.awaiting_caller(context, call):
                buttons = call_posts.rolling_buttons(context, prompt.key, call)
                yield PendingItem("A called roll", text, buttons, call_state.board_name(prompt.key))


async def _open_calls(context: CampaignContext) -> AsyncIterator[PendingItem]:
    async for prompt, call, text in _calls(context):
        late = await call_state.late(context, call, most=_LATE_NAMED + 1)
        if names := [each.name for each in late if each.owner != context.caller.user_id]:
            if len(names) > _LATE_NAMED:
                names = [*names[:_LATE_NAMED], "others"]
            buttons = [*call_posts.chasing_buttons(prompt.key), Button("Close", call_posts.CLOSE_LISTED.id(prompt.key))]
            yield PendingItem(
                "An open call", f"{text}\nWaiting for {listing(names)}", buttons, call_state.board_name(prompt.key)
            )


async def _decisions(context: CampaignContext) -> AsyncIterator[PendingItem]:
    for prompt in reversed(await prompts.undecided(context)):
        if (known := context.state.characters.get(prompt.character or "")) and not context.rights.knows(known):
            continue
        character = prompts.subject_of(context, prompt)
        buttons = prompts.buttons(prompt)
        if prompts.may_decline(context, prompt, character):
            name = (character or context.campaign).name
            title = f"{'Harm to' if prompt.kind is PromptKind.HARM else 'Request for'} {name}"
            own = buttons if prompts.may_accept(context, prompt, character) else buttons[1:]
            yield PendingItem(title, _origin(context, prompt), own, prompts.board_name(prompt.seq), prompt)


async def _offers(context: CampaignContext) -> AsyncIterator[PendingItem]:
    """The offers that the sheets can still take. Of equal offers, only the newest is listed."""
    newest = {(each.character, str(each.data)): each for each in reversed(await prompts.offers(context))}
    async for prompt in context.paced(newest.values()):
        with suppress(Refusal):
            character = context.characters.require_editable(key=prompt.character or "")
            change = registry.restored(SheetEdit, prompt.payload(StoredForm)).apply(character.actor, context.scene())
            text = "\n".join([*change.lines, _origin(context, prompt)])
            yield PendingItem(
                f"On offer for {character.name}", text, prompts.buttons(prompt), prompts.board_name(prompt.seq)
            )


async def _new_sheets(context: CampaignContext) -> AsyncIterator[PendingItem]:
    async for character in context.paced(filter(context.campaign.awaits_grant, context.characters.party())):
        text = f"Made during this session. Read it with {code(f'/sheet character:{character.name}')}."
        grant = sheet_views.grant_button(context, character)
        yield PendingItem(f"New sheet: {character.name}", text, [grant], f"new-sheet:{character.id}")


async def _notices(context: CampaignContext) -> AsyncIterator[PendingItem]:
    for prompt in reversed(await prompts.latest(context, PromptKind.NOTICE, limit=_LATEST_NOTICES)):
        notice = prompt.payload(Notice)
        if context.rights.sees_secret(notice.shared):
            yield PendingItem(notice.title, prompt.text, [Button("Dismiss", DISMISS.id(prompt.key))])


def _origin(context: CampaignContext, prompt: Prompt) -> str:
    return f"From {context.state.name_of(prompt.by)}, {moment(prompt.at)}"
