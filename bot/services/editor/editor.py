"""The private editor, for a sheet that exists or a new one that is rolled or built. Saving makes one change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.engines.core.actor import Actor
from bot.engines.core.scene import Scene
from bot.engines.editing.editor import EditorPage
from bot.engines.editing.edits import changed_lines
from bot.engines.editing.guide import NextForm
from bot.engines.editing.merging import MergeChanges
from bot.engines.kinds.lists import NAME
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.names import clean_name
from bot.refusal import AlreadySo, Refusal
from bot.services.characters import creation, portraits, sheet_changes
from bot.services.characters.answers import require_offered
from bot.services.characters.creation import BUILD_ONE, ROLL_ONE
from bot.services.characters.sheet_views import EDIT
from bot.services.core import actions
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import changing
from bot.services.editor import editor_panel, unsaved
from bot.services.editor.editor_panel import (
    ANSWER,
    CHANGE,
    DISCARD,
    EDITOR,
    NEXT,
    OPEN_GROUP,
    OPEN_PAGE,
    PORTRAIT,
    RENAME,
    ROLL_AGAIN,
    SAVE,
)
from bot.services.editor.unsaved import Draft
from bot.services.models.replies import Answer, Button, Card, Form, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import code

routes = Routes()


async def roll(caller: Caller, name: str, *, npc: bool) -> Reply:
    """Roll a usual start, unless that would replace a sheet that the caller has worked on."""
    name = clean_name(name)
    async with changing(caller) as context:
        subject = unsaved.new_subject(name, npc=npc)
        if (earlier := await unsaved.new_sheet(context, subject)) and earlier.edited:
            remark = "You have not kept this sheet yet. To roll another of this name, discard it first."
            return _in_new_message(editor_panel.show(context, await unsaved.load(context, subject), remarks=[remark]))
        creation.free_names(context, name, npc)
        await unsaved.require_room(context, subject)
        draft = Draft(Actor("", name, context.system.usual_start(context.setting, unsaved.scene(context).tray), npc))
        await unsaved.store(context, draft)
    card = Card(
        name,
        "A usual start, rolled. Nobody sees it until you keep it.",
        fields=editor_panel.sheet_fields(context, draft),
    )
    buttons = [
        *editor_panel.closing_buttons(draft, []),
        Button("Roll again", ROLL_AGAIN.id(npc, name)),
        Button("Edit", EDITOR.id(draft.subject, "", 0)),
    ]
    return Reply(card, buttons, private=True, replaces=True)


def _in_new_message(reply: Reply) -> Reply:
    """Answer in a new message, so that "Keep" or "Discard" does not appear under a finger that has just pressed."""
    return replace(reply, replaces=False)


@routes.on(ROLL_ONE)
async def roll_one(caller: Caller, npc: bool, name: str) -> Reply:
    return _in_new_message(await roll(caller, name, npc=npc))


@routes.on(ROLL_AGAIN)
async def roll_again(caller: Caller, npc: bool, name: str) -> Reply:
    return await roll(caller, name, npc=npc)


@routes.on(BUILD_ONE)
async def build_one(caller: Caller, npc: bool, name: str) -> Reply:
    """Begin with a blank sheet, or carry on with the unsaved one of that name."""
    async with changing(caller) as context:
        draft = Draft(Actor("", name, context.system.sheets.sheet_type(), npc), answered=())
        if await unsaved.new_sheet(context, draft.subject):
            draft = await unsaved.load(context, draft.subject)
        else:
            creation.free_names(context, name, npc)
            await unsaved.store(context, draft)
        return _in_new_message(editor_panel.show(context, draft))


@routes.on(EDIT)
async def edit(caller: Caller, character_id: str) -> Reply:
    context = await require_campaign(caller)
    return _in_new_message(editor_panel.show(context, await unsaved.load(context, character_id)))


@routes.on(RENAME)
async def rename(caller: Caller, subject: str, *answers: str) -> Answer:
    """Ask for another name for a new sheet, whose name someone else may have taken meanwhile."""
    async with changing(caller) as context:
        draft = await unsaved.load(context, subject)
        if draft.character:
            raise Refusal(f"A character is renamed with {code('/character rename')}.")
        if not answers:
            question = NAME._replace(start=draft.actor.name)
            return Form("Rename", RENAME.id(subject), [question])
        name = clean_name(answers[0])
        creation.refuse_taken(context, name)
        await unsaved.rename(context, draft, name)
    return editor_panel.show(context, draft)


@routes.on(EDITOR)
async def turn_page(caller: Caller, subject: str, group_key: str, page: int) -> Reply:
    context = await require_campaign(caller)
    return replace(editor_panel.show(context, await unsaved.load(context, subject), group_key), page=page)


@routes.on(OPEN_GROUP)
async def open_group(caller: Caller, subject: str, *keys: str) -> Answer:
    context = await require_campaign(caller)
    draft = await unsaved.load(context, subject)
    pages = editor_panel.pages_of(context, draft, keys[0])
    if not pages:
        return editor_panel.show(context, draft, remarks=["The sheet has nothing of that kind yet."])
    if len(pages) == 1 and (only := next(iter(pages.values()))).questions:
        return editor_panel.page_form(draft, keys[0], only)
    return editor_panel.show(context, draft, keys[0])


@routes.on(OPEN_PAGE)
async def open_page(caller: Caller, subject: str, group_key: str, _offered: bool, *keys: str) -> Answer:
    context = await require_campaign(caller)
    draft = await unsaved.load(context, subject)
    page = editor_panel.require_page(context, draft, group_key, keys[0])
    return (
        editor_panel.page_form(draft, group_key, page)
        if page.questions
        else await change(caller, subject, group_key, keys[0])
    )


@routes.on(CHANGE)
async def change(caller: Caller, subject: str, group_key: str, page_key: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        draft = await unsaved.load(context, subject)
        page = editor_panel.require_page(context, draft, group_key, page_key)
        remarks = _apply(context, draft, page, answers)
        await unsaved.store(context, draft)
    return editor_panel.show(context, draft, group_key, remarks)


@routes.on(NEXT)
async def open_next(caller: Caller, subject: str) -> Answer:
    context = await require_campaign(caller)
    draft = await unsaved.load(context, subject)
    if (following := editor_panel.next_form(context, draft)) is None:
        return editor_panel.show(context, draft)
    return Form(following.page.label, ANSWER.id(subject, _stamp(following)), following.page.questions)


@routes.on(ANSWER)
async def answer_next(caller: Caller, subject: str, stamp: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        draft = await unsaved.load(context, subject)
        following = editor_panel.next_form(context, draft)
        if following is None or stamp != _stamp(following):
            raise Refusal(f"{draft.actor.name}'s sheet has changed since that form was opened. Press Next again.")
        remarks = _apply(context, draft, following.page, answers)
        draft.answered = (*(draft.answered or ()), *following.keys)
        await unsaved.store(context, draft)
    return editor_panel.show(context, draft, remarks=remarks)


def _stamp(following: NextForm) -> str:
    return actions.stamp(*following.keys)


def _apply(context: CampaignContext, draft: Draft, page: EditorPage, answers: Sequence[str]) -> list[str]:
    """Change the draft as the answers say, and return the remarks on that."""
    scene = unsaved.scene(context)
    remarks: list[str] = []
    require_offered(page.questions, answers)
    for step in page.edits(*answers):
        try:
            made = step.apply(draft.actor, scene)
        except AlreadySo as held:
            remarks.append(held.without_syntax)
            continue
        _refuse_bookkeeping(draft.actor, made.sheet, scene)
        # The changes are listed anyway. What else an edit says is a hint, or the dice that it rolled.
        listed = set(changed_lines(draft.actor, made.sheet, scene))
        remarks += [line for line in made.lines if line not in listed]
        draft.actor = draft.actor.with_sheet(made.sheet)
    draft.edited = True
    return remarks


@routes.on(PORTRAIT)
async def portrait(caller: Caller, subject: str, *answers: str) -> Answer:
    """A new sheet's portrait waits with it. A character's is set at once, since no request or undo holds a picture."""
    draft = await unsaved.load(await require_campaign(caller), subject)
    if not caller.uploads:
        return Form("Portrait", PORTRAIT.id(subject), [portraits.UPLOAD])
    content = await portraits.shrunk(caller, caller.uploads[0])
    async with changing(caller) as context:
        draft = await unsaved.load(context, subject)
        if draft.character is None:
            draft.portrait = content
            draft.edited = True
            await unsaved.store(context, draft)
            return editor_panel.show(context, draft)
        posted = portraits.change(context, context.characters.require_controlled(key=subject), content)
        draft = await unsaved.load(context, subject)
        shown = editor_panel.show(context, draft, remarks=["The portrait is set already, and needs no saving."])
        return replace(shown, then=[posted])


def _refuse_bookkeeping(actor: Actor[Sheet], after: Sheet, scene: Scene[Any]) -> None:
    """Saving would leave such a change out."""
    before = actor.sheet
    unchanged = after.model_copy(update={field: getattr(before, field) for field in before.BOOKKEEPING})
    saved = scene.sheets.after_update(actor, unchanged, scene.setting)
    typed = (field for field in before.BOOKKEEPING if getattr(after, field) != getattr(before, field))
    if any(getattr(after, field) != getattr(saved, field) for field in typed):
        raise Refusal(
            "The editor does not change the record of which steps of play a character has taken or has left. "
            f"To correct that, use {code('/character set')}."
        )


@routes.on(SAVE)
async def save(caller: Caller, subject: str, stamp: str) -> Reply:
    async with changing(caller) as context:
        draft = await unsaved.load(context, subject)
        actor = draft.actor
        character = draft.character
        changes = editor_panel.changes_of(context, draft)
        if stamp != editor_panel.stamp_of(draft, changes) and (changes or draft.left_out or character is None):
            return _not_as_shown(context, draft)
        if character and not changes:
            await unsaved.forget(context, subject)
            return _closed(actor.name, "There is nothing left to save.")
        if character is None:
            names = creation.free_names(context, actor.name, actor.npc)
            posted = creation.add(context, names, actor.sheet, npc=actor.npc, hints=[])
            if draft.portrait:
                made = portraits.store(context, context.characters.require_controlled(actor.name), draft.portrait)
                posted.thumbnail = portraits.of(context, made)
        else:
            posted = sheet_changes.apply_or_request(
                context, character, MergeChanges.between(character.sheet, actor.sheet)
            )
        await unsaved.forget(context, subject)
        return _closed(actor.name, "Saved." if context.row.touched else "Sent to the GM as a request.", [posted])


def _not_as_shown(context: CampaignContext, draft: Draft) -> Reply:
    remark = "Nothing was saved: the sheet has changed since. Check it again."
    reply = _in_new_message(editor_panel.show(context, draft, remarks=[remark]))
    if draft.left_out:
        reply.caption = "⚠️ Part of this sheet no longer fits. Mend it below, or go on without that part."
    return reply


@routes.on(DISCARD)
async def discard(caller: Caller, subject: str) -> Reply:
    """What one has not saved is one's own to discard, whatever has become of the character."""
    async with changing(caller) as context:
        if subject.startswith(unsaved.NEW):
            new = await unsaved.new_sheet(context, subject)
            if new is None:
                raise Refusal(unsaved.GONE)
            name = new.name
        elif await unsaved.changes_to(context, subject):
            character = context.state.characters.get(subject)
            name = character.name if character and context.rights.knows(character) else "Discarded"
        else:
            name = context.characters.require_controlled(key=subject).name
        await unsaved.forget(context, subject)
    return _closed(name, "Nothing was changed.")


def _closed(name: str, outcome: str, then: Sequence[Reply] = ()) -> Reply:
    return Reply(Card(name, outcome, "Editor"), private=True, replaces=True, then=then)
