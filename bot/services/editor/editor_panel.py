"""What the editor shows: the sheet, its unsaved changes, and the menus and forms that change it."""

from collections.abc import Iterable, Sequence

from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.core.starts import Allowance
from bot.engines.editing import editor, guide
from bot.engines.editing.editor import EditorPage, Group
from bot.engines.editing.edits import changed_lines
from bot.refusal import Refusal
from bot.services.characters import portraits, sheet_views
from bot.services.core import actions
from bot.services.core.actions import Action
from bot.services.core.context import CampaignContext
from bot.services.editor import unsaved
from bot.services.editor.unsaved import Draft
from bot.services.models.replies import Button, Card, Control, File, Form, Menu, Picture, Portrait, Reply, Style
from bot.text.markup import italic
from bot.text.wording import shortened

EDITOR = Action[str, str, int]("editor")
OPEN_GROUP = Action[str]("edit-group")
OPEN_PAGE = Action[str, str, bool]("edit-page")
CHANGE = Action[str, str, str]("edit-form")
SAVE = Action[str, str]("edit-save")
DISCARD = Action[str]("edit-discard")
RENAME = Action[str]("edit-name")
NEXT = Action[str]("edit-next")
ANSWER = Action[str, str]("edit-answer")
PORTRAIT = Action[str]("edit-portrait")
ROLL_AGAIN = Action[bool, str]("roll-again")

_LONGEST_SHOWN = 3500
"""A longer sheet is left out of the editor, so that the changes stay on its first page."""
_LONGEST_NEXT = 34
"""A longer label does not fit a phone's width."""


def _groups(context: CampaignContext, draft: Draft) -> dict[str, Group]:
    return {actions.stamp(each.title): each for each in editor.groups(context.system, draft.actor, context.setting)}


def _key(page: EditorPage) -> str:
    """A page with no questions acts at once, so its key also tells whether it adds or removes."""
    return actions.stamp(page.label, "" if page.questions else page.hint)


def pages_of(context: CampaignContext, draft: Draft, group_key: str) -> dict[str, EditorPage]:
    group = _groups(context, draft).get(group_key)
    return {_key(page): page for page in group.pages()} if group else {}


def require_page(context: CampaignContext, draft: Draft, group_key: str, page_key: str) -> EditorPage:
    if (page := pages_of(context, draft, group_key).get(page_key)) is None:
        raise Refusal(f"That has changed on {draft.actor.name}'s sheet since it was offered. Choose it again.")
    return page


def page_form(draft: Draft, group_key: str, page: EditorPage) -> Form:
    return Form(page.label, CHANGE.id(draft.subject, group_key, _key(page)), page.questions)


def next_form(context: CampaignContext, draft: Draft) -> guide.NextForm | None:
    if draft.answered is None:
        return None
    return guide.next_form(context.system, draft.actor, context.setting, draft.answered)


def changes_of(context: CampaignContext, draft: Draft) -> list[str]:
    if draft.character is None or draft.character.sheet == draft.actor.sheet:
        return []
    return changed_lines(draft.character.actor, draft.actor.sheet, unsaved.scene(context)) or [
        "The sheet reads as it did."
    ]


def stamp_of(draft: Draft, changes: list[str]) -> str:
    shown = changes if draft.character else draft.actor.sheet.model_dump_json()
    return actions.stamp(shown, *(misfit.change for misfit in draft.left_out))


def closing_buttons(draft: Draft, changes: list[str]) -> list[Button]:
    """The buttons that close the editor.

    They come first on every panel, also while nothing has changed, so that no control moves.
    """
    save = SAVE.id(draft.subject, stamp_of(draft, changes))
    return [
        Button("Save" if draft.character else "Keep", save, Style.YES),
        Button("Discard", DISCARD.id(draft.subject)),
    ]


def _left_out(draft: Draft) -> list[str]:
    return [f"{change.line(type(draft.actor.sheet))}\n{italic(reason)}" for change, reason in draft.left_out]


def sheet_fields(context: CampaignContext, draft: Draft) -> list[tuple[str, str]]:
    return sheet_views.fields_of(context.sections(draft.actor))


def show(context: CampaignContext, draft: Draft, group_key: str = "", remarks: Sequence[str] = ()) -> Reply:
    """The sheet, and below it, next to the menus, what is left to do and what is not saved."""
    actor = draft.actor
    character = draft.character
    groups = _groups(context, draft)
    fields = sheet_fields(context, draft)
    changes = changes_of(context, draft)
    card = Card(actor.name, heading="Editor", fields=fields if len(str(fields)) <= _LONGEST_SHOWN else [])
    if (starts := context.system.starts) and not (character and (actor.npc or context.campaign.in_play(character))):
        card.add("Against a usual start", _standing(starts.allowances(actor.sheet, context.setting)))
    card.add("Not saved yet", changes)
    card.add("Left out, since it no longer fits", _left_out(draft))
    card.add("Please note", remarks)
    following = next_form(context, draft)
    advice = "Press Next, or choose what to edit" if following else "Choose what to edit"
    card.footer = f"{advice}. Nothing counts until you press {'Save' if character else 'Keep'}."

    controls: list[Control] = [*closing_buttons(draft, changes)]
    if character is None:
        controls.append(Button("Rename", RENAME.id(draft.subject)))
    controls.append(Button("Portrait", PORTRAIT.id(draft.subject)))
    if following:
        label = shortened(f"Next: {following.page.label}", _LONGEST_NEXT)
        controls.append(Button(label, NEXT.id(draft.subject), Style.MAIN, new_row=True))
    parts = [Option(shortened(group.title, 100), key) for key, group in groups.items()]
    controls.append(Menu("Edit…", OPEN_GROUP.id(draft.subject), parts))
    if group_key in groups:
        controls += _page_menus(draft, group_key, groups[group_key])
    pager = EDITOR.pager(draft.subject, group_key)
    return Reply(card, controls, private=True, replaces=True, pager=pager, thumbnail=_portrait(context, draft))


def _portrait(context: CampaignContext, draft: Draft) -> Picture | Portrait | None:
    if draft.character:
        return portraits.of(context, draft.character)
    if not draft.portrait:
        return None
    return Picture(File("portrait.webp", draft.portrait), f"A portrait of {draft.actor.name}")


def _page_menus(draft: Draft, group_key: str, group: Group) -> list[Menu]:
    pages = {_key(page): page for page in group.pages()}
    if len(pages) == 1 and next(iter(pages.values())).questions:
        return []
    options: dict[bool, list[Option]] = {}
    for key, page in pages.items():
        options.setdefault(page.offered and len(pages) > MOST_CHOICES, []).append(Option(page.label, key, page.hint))
    return [
        Menu(
            "Add…" if offered else f"{group.title}: choose one…", OPEN_PAGE.id(draft.subject, group_key, offered), each
        )
        for offered, each in options.items()
    ]


def _standing(allowances: Iterable[Allowance]) -> list[str]:
    return [each.standing for each in allowances if each.used != each.usual] or ["It matches a usual start."]
