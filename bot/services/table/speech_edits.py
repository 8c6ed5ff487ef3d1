""" "Edit" and "Delete" under a post of `/say`. They rewrite its journal row, and never touch its dice."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engines.sheets.layout import Question
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.records import Kind, Prose, Record
from bot.services.models.replies import Button, Card, Form, Reply, Style, notice
from bot.services.rolling import inline
from bot.services.runtime.caller import Caller
from bot.store.journal import Audience, JournalRow, Search
from bot.text.markup import code
from bot.text.wording import listing

# The first argument of each is the id of the interaction that made the post.
EDIT_FORM = Action[int]("say-form")
EDIT = Action[int, str]("say-edit")
ASK_TO_DELETE = Action[int]("say-ask")
DELETE = Action[int]("say-delete")
routes = Routes()


def buttons(context: CampaignContext) -> list[Button]:
    post = context.caller.interaction_id
    return [Button("Edit", EDIT_FORM.id(post), new_row=True), Button("Delete", ASK_TO_DELETE.id(post))]


def post_of(actions: Sequence[str]) -> int | None:
    """The id by which `find` knows a post that has these buttons, if it is a post of `/say`."""
    start = EDIT_FORM.pager() + ":"
    return next((int(each.removeprefix(start)) for each in actions if each.startswith(start)), None)


async def find(context: CampaignContext, interaction_id: int) -> tuple[JournalRow, Record, Prose]:
    for row in await context.journal(Search(1, interaction_id=interaction_id)):
        record = Record.of(row)
        if record.prose and (record.inline_rolls or not row.undone):
            return row, record, record.prose
    raise Refusal("That post has been deleted or taken back, or belongs to another campaign.")


async def _own(context: CampaignContext, interaction_id: int) -> tuple[JournalRow, Record, Prose]:
    found = await find(context, interaction_id)
    if found[0].user_id != context.caller.user_id and not context.rights.is_gm:
        raise Refusal("Only its author or a GM can edit or delete a post.")
    return found


@routes.on(EDIT_FORM)
async def open_form(caller: Caller, interaction_id: int) -> Form:
    _, _, prose = await _own(await require_campaign(caller), interaction_id)
    label = "Text. Keep each [[roll]] as it is" if prose.results else "Text"
    return Form(
        "Edit the post", EDIT.id(interaction_id, stamp(prose.text)), [Question(label, start=prose.text, required=True)]
    )


@routes.on(EDIT)
async def edit(caller: Caller, interaction_id: int, shown: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        row, record, prose = await _own(context, interaction_id)
        if shown != stamp(prose.text):
            raise Refusal(
                "The post was changed while your form was open. Copy your text from “Try again”, and press “Edit”."
            )
        if inline.is_empty(answers[0]):
            raise Refusal("The text is empty. To take the post away, press “Delete”.")
        _, rolls = inline.split(prose.text)
        if inline.split(answers[0])[1] != rolls:
            kept = listing(code(f"[[{each}]]") for each in rolls)
            raise Refusal(
                f"An edit changes no dice. Keep {kept} as they were, in that order, and add no other."
                if rolls
                else f"An edit rolls no dice. Make a new post for that, with {code('/say')}."
            )
        card = _rewrite(context, row, record, prose.but(text=answers[0]), "edited")
    return replace(await _current(caller, row.seq, card), replaces=True)


async def _current(caller: Caller, seq: int, card: Card) -> Reply:
    return await routes.router.draw(caller, prompts.board_name(seq)) or Reply(card)


def _rewrite(context: CampaignTransaction, row: JournalRow, record: Record, prose: Prose, done: str) -> Card:
    """Store a post with other words. The row that records this holds none of them."""
    card = replace(record.card, body=inline.as_posted(prose))
    # Other words around a roll can change what it was for, so the table is told of that too.
    if row.user_id != context.caller.user_id or prose.results:
        card.heading = f"{done.capitalize()} by {context.caller.name}"
    rewritten = record.model_copy(update={"card": card, "prose": prose})
    context.writes.rewrite_row(row.seq, rewritten.model_dump_json(exclude_defaults=True))
    context.record(Card("A post", heading=f"{done.capitalize()} by {context.caller.name}"), Kind.NOTE, Audience.PRIVATE)
    return card


@routes.on(ASK_TO_DELETE)
async def ask_to_delete(caller: Caller, interaction_id: int) -> Reply:
    _, _, prose = await _own(await require_campaign(caller), interaction_id)
    what = (
        "Its words go, here and in the history, and its dice stay."
        if prose.results
        else "It goes, here and in the history."
    )
    confirm = Button("Delete", DELETE.id(interaction_id), Style.DANGER)
    return notice("Delete this post?", f"{what} That cannot be undone.", private=True, controls=[confirm])


@routes.on(DELETE)
async def delete(caller: Caller, interaction_id: int) -> Reply:
    async with changing(caller) as context:
        row, record, prose = await _own(context, interaction_id)
        board = prompts.board_name(row.seq)
        if prose.results:
            only_rolls = " ".join(f"[[{each}]]" for each in inline.split(prose.text)[1])
            _rewrite(context, row, record, prose.but(text=only_rolls), "deleted")
            caller.aftermath.stale_boards.append(board)
            return Reply(Card(body="The words are deleted, and the dice stay."), private=True, replaces=True)
        emptied = Record(card=replace(record.card, body="The post was deleted."), subjects=record.subjects)
        context.writes.blank_row(row.seq, row.user_id, emptied.model_dump_json(exclude_defaults=True))
        context.record(Card("A post", heading=f"Deleted by {caller.name}"), Kind.NOTE, Audience.PRIVATE)
        return Reply(Card(body="The post is deleted."), private=True, spent=DELETE.id(interaction_id), succeeds=board)
