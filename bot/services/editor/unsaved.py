"""A sheet with one user's unsaved changes: reading it from their draft, and storing it there."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.engines.core.actor import Actor
from bot.engines.core.scene import Scene, Tray
from bot.engines.editing import mending, whole_sheet
from bot.engines.editing.mending import Misfit
from bot.engines.editing.merging import MergeChanges
from bot.engines.sheets.documents import Document, Sheet
from bot.refusal import Refusal
from bot.services.characters import drafts
from bot.services.core import actions
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.text.markup import code
from bot.text.wording import listing


class NewSheet(Document):
    """A sheet that is no character yet."""

    name: str
    npc: bool
    sheet: dict[str, Any]
    edited: bool = True
    """Whether it holds anything that the user typed or chose. Release 2.0.0 did not record this."""
    answered: tuple[str, ...] | None = None
    """The parts of a usual start that its builder has been asked for. With None, the editor does not lead the way."""
    portrait: str = ""
    """A WebP file in base64."""


_CHANGES = drafts.DraftKind("edit", MergeChanges)
"""A user's unsaved changes to one character."""
_NEW_SHEETS = drafts.DraftKind("edit", dict[str, NewSheet])
"""All of a user's new sheets, by their subjects. This draft belongs to no character."""
NEW = "+"
"""Begins the subject of a sheet that is no character yet. Any other subject is a character's id."""
_MOST_NEW = 5
GONE = "That sheet has been kept, discarded or replaced by a newer one."


@dataclass(slots=True)
class Draft:
    """A sheet with the caller's unsaved changes."""

    actor: Actor[Sheet]
    character: Character | None = None
    edited: bool = False
    """Whether a new sheet holds anything that the user has typed or chosen."""
    left_out: Sequence[Misfit] = ()
    """The changes that no longer fit. They stay stored until the draft is changed, saved or discarded."""
    answered: tuple[str, ...] | None = None
    portrait: bytes = b""
    """These two are as in `NewSheet`. A character's portrait is no part of its draft."""

    @property
    def subject(self) -> str:
        return self.actor.id or new_subject(self.actor.name, npc=self.actor.npc)


def new_subject(name: str, *, npc: bool) -> str:
    return NEW + actions.stamp(name, npc)


def scene(context: CampaignContext) -> Scene[Any]:
    """The campaign's scene with a tray of its own, so that a draft's dice are in nobody's statistics."""
    return replace(context.scene(), tray=Tray(context.tray.dice))


async def _new_sheets(context: CampaignContext) -> dict[str, NewSheet]:
    return await drafts.read(context, _NEW_SHEETS) or {}


async def new_sheet(context: CampaignContext, subject: str) -> NewSheet | None:
    return (await _new_sheets(context)).get(subject)


async def changes_to(context: CampaignContext, character_id: str) -> MergeChanges | None:
    return await drafts.read(context, _CHANGES, character_id)


async def load(context: CampaignContext, subject: str) -> Draft:
    if subject.startswith(NEW):
        return _new_draft(context, await new_sheet(context, subject))
    character = context.characters.require_editable(key=subject)
    changes = await changes_to(context, subject)
    if changes is None:
        return Draft(character.actor, character)
    sheet, left_out = mending.mend(character.actor, changes, scene(context))
    return Draft(character.actor.with_sheet(sheet), character, left_out=left_out)


def _new_draft(context: CampaignContext, new: NewSheet | None) -> Draft:
    if new is None:
        raise Refusal(GONE)
    rules = context.system.sheets
    blank = Actor("", new.name, rules.sheet_type(), new.npc)
    draft = Draft(blank.with_sheet(rules.sheet_type.checked(new.sheet)), edited=new.edited)
    draft.answered = new.answered
    draft.portrait = base64.b64decode(new.portrait)
    try:
        rules.verify(draft.actor, context.setting)
        whole_sheet.refuse_new_name_clashes(rules, draft.actor, context.setting, blank.sheet, context.setting)
    except Refusal:
        changes = MergeChanges.between(blank.sheet, draft.actor.sheet)
        sheet, draft.left_out = mending.mend(blank, changes, scene(context))
        draft.actor = blank.with_sheet(sheet.without_bookkeeping())
    return draft


async def being_edited(context: CampaignContext) -> set[str]:
    """The ids of the characters of which anyone has unsaved changes."""
    return await drafts.characters_with(context, _CHANGES)


async def store(context: CampaignTransaction, draft: Draft) -> None:
    actor = draft.actor
    if draft.character:
        changes = MergeChanges.between(draft.character.sheet, actor.sheet)
        await drafts.write(context, _CHANGES, draft.subject, changes if changes.now else None)
        return
    new = NewSheet(
        name=actor.name,
        npc=actor.npc,
        sheet=actor.sheet.model_dump(mode="json"),
        edited=draft.edited,
        answered=draft.answered,
        portrait=base64.b64encode(draft.portrait).decode(),
    )
    others = _with_room(await _new_sheets(context), draft.subject)
    await drafts.write(context, _NEW_SHEETS, None, others | {draft.subject: new})


async def forget(context: CampaignTransaction, subject: str) -> None:
    if not subject.startswith(NEW):
        await drafts.write(context, _CHANGES, subject, None)
        return
    sheets = await _new_sheets(context)
    sheets.pop(subject, None)
    await drafts.write(context, _NEW_SHEETS, None, sheets or None)


async def require_room(context: CampaignContext, subject: str) -> None:
    """Refuse a new sheet that could be stored only in the place of an edited one."""
    _with_room(await _new_sheets(context), subject)


async def rename(context: CampaignTransaction, draft: Draft, name: str) -> None:
    """Give a new sheet another name, and with that another subject."""
    sheets = await _new_sheets(context)
    new = sheets.pop(draft.subject)
    draft.actor = replace(draft.actor, name=name)
    if (namesake := sheets.get(draft.subject)) and namesake.edited:
        raise Refusal(f"You have another unsaved sheet called {name}. Choose another name.")
    await drafts.write(context, _NEW_SHEETS, None, sheets | {draft.subject: new.but(name=name, edited=True)})


def _with_room(sheets: dict[str, NewSheet], subject: str) -> dict[str, NewSheet]:
    """The other new sheets. If they are too many, the oldest that was never edited lapses."""
    sheets = {key: new for key, new in sheets.items() if key != subject}
    if len(sheets) < _MOST_NEW:
        return sheets
    for key, new in sheets.items():
        if not new.edited:
            del sheets[key]
            return sheets
    oldest = next(iter(sheets.values()))
    command = f"/character roll name:{oldest.name}" + (" npc:True" if oldest.npc else "")
    raise Refusal(
        f"You have {len(sheets)} unsaved sheets already: {listing(new.name for new in sheets.values())}. "
        f"Keep or discard one first. It opens again like {code(command)}."
    )
