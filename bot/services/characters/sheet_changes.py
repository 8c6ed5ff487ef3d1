"""Changing sheets: at once where the caller may, and otherwise as a request to the GM."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bot.engines.core.actor import Actor, Approval, Change
from bot.engines.core.kinds import Address
from bot.engines.core.outcomes import SheetEdit
from bot.engines.core.scene import Scene
from bot.engines.editing import field_changes
from bot.engines.editing.approval import approval_for
from bot.engines.editing.edits import EditOfSeveral
from bot.engines.editing.placing import possessions_of
from bot.engines.sheets.documents import Sheet
from bot.refusal import AlreadySo
from bot.services.core import gathering, groups, prompts
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Reply
from bot.services.runtime.caller import Caller

REASONS = {
    Approval.IN_SESSION: "a session or a fight is running",
    Approval.IN_PLAY: "the sheet is in play",
    Approval.ALWAYS: "it has to be earned",
}


async def perform(caller: Caller, name: str | None, edit: SheetEdit) -> Reply:
    """`name` may be a GM's list or `party`, unless the edit spends what a character has earned."""
    async with changing(caller, edit.game) as context:
        if edit.gm_only:
            context.rights.require_gm("do that")
        if edit.spends:
            return apply_or_request(context, context.characters.require_acting(name), edit)
        return await _change_named(context, name, edit)


async def rest(caller: Caller, name: str | None, edit: SheetEdit) -> Reply:
    """A GM who names nobody rests everyone."""
    async with changing(caller, edit.game) as context:
        if name is not None or not context.rights.is_gm:
            return await _change_named(context, name, edit)
        card = Card("Everyone rests", heading=f"Called by {caller.name}")
        for character in context.characters.not_retired():
            report(context, card, character, edit.apply(character.actor, context.scene()))
        return context.record_and_reply(card)


async def _change_named(context: CampaignTransaction, name: str | None, edit: SheetEdit) -> Reply:
    characters = context.characters.require_several(name)
    if len(characters) == 1:
        return apply_or_request(context, characters[0], edit)
    post = groups.GroupPost(context, characters, f"Changed by {context.caller.name}")
    apply = await _for_several(context, characters, edit)
    async for character in context.paced(characters):
        with groups.all_or_nothing(character):
            try:
                change = apply(context.rights.require_readable(character).actor, context.scene())
            except AlreadySo as held:
                post.card_for(character).add(character.name, [str(held)])
                continue
        context.apply(character, change)
        _note_relatives(context, character.sheet, change.sheet)
        post.card_for(character).add(character.name, change.lines)
    groups.refuse_if_nobody_changed(context)
    return post.record_and_reply()


async def _for_several(
    context: CampaignTransaction, characters: Sequence[Character], edit: SheetEdit
) -> Callable[[Actor[Sheet], Scene[Any]], Change]:
    """How to apply an edit to each. Where one of them has a counter or counted gear, the others can gain it."""
    if not isinstance(edit, EditOfSeveral):
        return edit.apply
    others: dict[str, Address] = {}
    async for character in context.paced(filter(context.rights.reads, characters)):
        others = possessions_of(context.system.sheets, context.view(character)) | others
    return partial(edit.apply_among, others)


def report(context: CampaignTransaction, card: Card, character: Character, change: Change) -> None:
    """Apply one of many changes, and add it to a public card unless it is an NPC's."""
    if change.sheet != character.sheet:
        context.apply(character, change)
    if change.lines and not character.npc:
        card.add(character.name, change.lines)
        context.row.subjects.setdefault(character.id, character)


def apply_or_request(context: CampaignTransaction, character: Character, edit: SheetEdit) -> Reply:
    """Change the sheet, or post a request. The caller's right to act for the character has been checked."""
    change = edit.apply(context.rights.require_readable(character).actor, context.scene())
    _note_relatives(context, character.sheet, change.sheet)
    if context.rights.must_ask(character, change.approval):
        text = "\n".join([*every_line(context, character, change), *_on_relatives(context, character, change)])
        return prompts.request(context, character, edit.stored(), text, REASONS[change.approval])
    if change.approval is Approval.IN_PLAY and _was_granted_as_made(context, character):
        character = character.but(waits_in=character.granted_as_made)
    context.apply(character, change)
    card = Card(character.name, "\n".join(change.lines), f"Changed by {context.caller.name}")
    # An undo or a redo judges by the two sheets, unless that would give another answer.
    special = not context.rights.is_gm and (
        edit.spends or change.approval is not approval_for(context.system.sheets, character.sheet, change.sheet)
    )
    reply = context.record_and_reply(card, secret=character.npc, edit=edit.stored() if special else None)
    if not edit.section:
        return reply
    lasting = "\n".join(change.lines if change.lasting is None else change.lasting)
    return gathering.gather(context, reply, gathering.as_advancement(context, character, edit.section, lasting))


def _was_granted_as_made(context: CampaignContext, character: Character) -> bool:
    """Whether the rules made the sheet in this session, so that a player's edit makes it wait for "Grant" now."""
    is_of_this_session = context.campaign.in_session and character.granted_as_made == len(context.campaign.sessions)
    return is_of_this_session and context.rights.must_ask(character, Approval.ALWAYS)


def _on_relatives(context: CampaignTransaction, character: Character, change: Change) -> list[str]:
    """What granting a change would do to other sheets. It is refused now if they could not follow it."""
    if not context.system.sheets.concerns_relatives(character.sheet, change.sheet):
        return []
    trial = CampaignTransaction(context.caller, context.state)
    trial.apply(character, change)
    card = Card()
    trial.record(card)
    trial.follow_relatives(is_asking=True)
    return [f"{name}: {text}" for name, text in card.fields]


def every_line(context: CampaignContext, character: Character, change: Change) -> list[str]:
    """The lines for whoever decides on a change: its own, and one for each thing that `/sheet` would not show."""
    return [*change.lines, *field_changes.unshown_lines(character.actor, change.sheet, context.scene())]


def _note_relatives(context: CampaignTransaction, before: Sheet, after: Sheet) -> None:
    """Make the row about the player characters whom its lines name, so that an erasure finds it."""
    rules = context.system.sheets
    for name in sorted(set(rules.relatives(before)) ^ set(rules.relatives(after))):
        if (relative := context.characters.find(name)) and not relative.npc:
            context.row.subjects.setdefault(relative.id, relative)
