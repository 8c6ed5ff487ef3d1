"""Building the shared world. Anyone adds and edits; a GM keeps secrets, and can remove or undo anything."""

from collections.abc import Sequence
from typing import get_args

from bot.engines.core.menus import MOST_CHOICES, MOST_QUESTIONS, Input, Option, Pick
from bot.engines.kinds.lists import NAME
from bot.engines.sheets.documents import MAX_TEXT
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import clean_name, fold, look_alike
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.replies import Answer, Button, Card, Form, Reply, notice
from bot.services.models.stored import new_id
from bot.services.models.world import MAX_DEPTH, MAX_WORLD_ENTRIES, Detail, WorldEntry, WorldEntryKind, lineage
from bot.services.runtime.caller import Caller
from bot.services.world import tables, world_post, world_views
from bot.services.world.world_views import CHOOSE_KIND, EDIT_FORM, KINDS, NEW_FORM, QUESTIONS, ZERO_FORM, is_secret
from bot.text.markup import code
from bot.text.wording import count

PREMISE = Action[str]("premise")
FACTION = Action[str, bool, str]("faction")
NAMED_ENTRY = Action[str, str, bool, str]("named-entry")
WORLD_EDIT = Action[str, str]("world-edit")
ADD = Action[str, bool]("world-add")
routes = Routes()

_DETAILS: tuple[Detail, ...] = ("Goals", "Dreams", "Structure")


_SEEN_BY = Pick("Who sees it", [Option("Everyone", ""), Option("Only the GMs", "secret")])
_TABLE_EXAMPLE = "1-3 Nobody\n4-5 [[1d6]] wolves\n6 A pedlar called [[Names]]"
_KEPT_BOTH = "Someone else changed this while your form was open. Both texts are kept, theirs first."


def _stamps(questions: Sequence[Question]) -> str:
    """What each box of a form held when it was opened."""
    return ".".join(stamp(question.start) for question in questions)


def _merged(questions: Sequence[Question], stamps: str, answers: Sequence[str]) -> tuple[list[str], bool]:
    """A form's answers on top of what is stored now, and whether any box had to keep two texts."""
    texts = []
    clash = False
    for question, opened, answer in zip(questions, stamps.split("."), answers, strict=True):
        if stamp(question.start) == opened or question.start in answer:
            texts.append(question.start if stamp(answer) == opened else answer)
        elif stamp(answer) == opened or not answer:
            texts.append(question.start)
        else:
            texts.append(f"{question.start}\n\n{answer}")
            clash = True
    if any(len(text) > MAX_TEXT for text in texts):
        raise Refusal(
            "Someone else changed this while your form was open, and the two texts are too long to keep both. "
            "Read theirs, and shorten yours."
        )
    return texts, clash


def _zero_questions(context: CampaignContext) -> list[Question]:
    return [Question(each, start=context.campaign.premise.get(each, "")) for each in QUESTIONS]


@routes.on(ZERO_FORM)
async def zero(caller: Caller) -> Form:
    questions = _zero_questions(await require_campaign(caller))
    return Form("Session Zero", PREMISE.id(_stamps(questions)), questions)


@routes.on(PREMISE)
async def answer_zero(caller: Caller, stamps: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        texts, clash = _merged(_zero_questions(context), stamps, answers)
        given = {question: text for question, text in zip(QUESTIONS, texts, strict=True) if text}
        context.save_campaign(context.campaign.but(premise=given))
        context.record(Card("Session Zero", heading=f"Answered by {caller.name}"))
        return await _gathered(context, world_post.PREMISE, clash=clash)


async def _gathered(context: CampaignTransaction, about: str, *, clash: bool = False) -> Reply:
    reply = await world_post.gather(context, about)
    if clash:
        reply.then = [Reply(Card(body=_KEPT_BOTH), private=True)]
    return reply


def _can_be_gathered(context: CampaignContext, entry: WorldEntry) -> bool:
    """A table or a deck has a post of its own, which shows how it was read."""
    return not (entry.is_rolled or is_secret(context, entry))


def _new(
    context: CampaignContext, kind: WorldEntryKind, name: str, parent: WorldEntry | None, secret: bool
) -> WorldEntry:
    if secret:
        context.rights.require_gm("keep a secret in the world")
    if kind in ("table", "deck"):
        tables.refuse_dice_name(name)
    if len(context.state.world) >= MAX_WORLD_ENTRIES:
        raise Refusal(f"A world holds at most {MAX_WORLD_ENTRIES:,} entries. Remove some first.")
    if holder := look_alike(name, world_views.known(context)):
        raise Refusal(f"{holder} is in the world already. Change it with {code(f'/world edit name:{holder}')}.")
    if parent and len(list(lineage(context.state.world, parent))) >= MAX_DEPTH:
        raise Refusal(f"Entries lie at most {MAX_DEPTH} deep. Choose a parent further out.")
    return WorldEntry(
        id=new_id(),
        name=name,
        kind=kind,
        parent=parent.id if parent else None,
        author=context.caller.user_id,
        secret=secret,
        shared=context.setting.gmless,
    )


async def add(
    caller: Caller, kind: WorldEntryKind, name: str, text: str | None, parent: str | None, secret: bool
) -> Answer:
    async with changing(caller) as context:
        entry = _new(context, kind, clean_name(name), world_views.named(context, parent) if parent else None, secret)
        if kind == "faction" and text is None:
            return Form(entry.name, FACTION.id(entry.parent or "", secret, entry.name), _questions(entry))
        if entry.is_rolled and text is None:
            return Form(entry.name, NAMED_ENTRY.id(kind, entry.parent or "", secret, entry.name), _questions(entry))
        return _save_new(context, entry.but(text=text or ""))


@routes.on(FACTION)
async def add_faction(caller: Caller, parent_id: str, secret: bool, name: str, *answers: str) -> Reply:
    return await add_named(caller, "faction", parent_id, secret, name, *answers)


@routes.on(NAMED_ENTRY)
async def add_named(caller: Caller, kind: str, parent_id: str, secret: bool, name: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        parent = world_views.by_id(context, parent_id) if parent_id else None
        return _save_new(context, _filled(_new(context, _blank(kind).kind, name, parent, secret), answers))


def _blank(word: str) -> WorldEntry:
    if word not in get_args(WorldEntryKind):
        raise Refusal(f"The world has no entries of that kind. See {code('/world add')}.")
    return WorldEntry.checked({"id": "new", "name": word, "kind": word})


@routes.on(CHOOSE_KIND)
async def choose_kind(caller: Caller, *kinds: str) -> Form:
    return await new_form(caller, kinds[0], "")


@routes.on(NEW_FORM)
async def new_form(caller: Caller, kind: str, parent_id: str) -> Form:
    context = await require_campaign(caller)
    questions: list[Input] = [NAME, *_questions(_blank(kind))]
    places = _places(context, parent_id) if KINDS[kind]["placed"] else []
    if places:
        questions.append(Pick("Inside", [Option("Nothing else", ""), *places], parent_id))
    if context.rights.is_gm and len(questions) < MOST_QUESTIONS:
        questions.append(_SEEN_BY)
    return Form(f"A new {KINDS[kind]['one']}", ADD.id(kind, bool(places)), questions)


def _places(context: CampaignContext, parent_id: str) -> list[Option]:
    """The locations that a menu has room for, with the chosen one first."""
    chosen = [world_views.by_id(context, parent_id)] if parent_id else []
    others = [each for each in world_views.known(context).values() if each.kind == "location" and each.id != parent_id]
    listed = [*chosen, *sorted(others, key=lambda each: (each.parent is not None, fold(each.name)))][: MOST_CHOICES - 1]
    return [Option(f"{each.name} (secret)" if is_secret(context, each) else each.name, each.id) for each in listed]


@routes.on(ADD)
async def add_from_form(caller: Caller, kind: str, placed: bool, *answers: str) -> Reply:
    blank = _blank(kind)
    name, *rest = answers
    texts = rest[: len(_questions(blank))]
    picks = rest[len(_questions(blank)) :]
    parent_id = picks.pop(0) if placed else ""
    async with changing(caller) as context:
        parent = world_views.by_id(context, parent_id) if parent_id else None
        entry = _filled(_new(context, blank.kind, clean_name(name), parent, any(picks)), texts)
        reply = _save_new(context, entry)
        return await _gathered(context, entry.id) if _can_be_gathered(context, entry) else reply


def _questions(entry: WorldEntry) -> list[Question]:
    if entry.kind == "table":
        return [Question("One result on each line", _TABLE_EXAMPLE, start=entry.text, required=True)]
    if entry.kind == "deck":
        return [Question("One card on each line", "Leave it empty for playing cards.", start=entry.text)]
    details = dict[str, str](entry.details.items())
    more = [Question(each, start=details.get(each, "")) for each in _DETAILS if entry.kind == "faction"]
    return [Question("Description", start=entry.text), *more]


def _edit_form(entry: WorldEntry) -> Form:
    return Form(entry.name, WORLD_EDIT.id(entry.id, _stamps(_questions(entry))), _questions(entry))


def _filled(entry: WorldEntry, answers: Sequence[str]) -> WorldEntry:
    text, *details = answers
    return entry.but(text=text, details={title: each for title, each in zip(_DETAILS, details, strict=False) if each})


def _save(context: CampaignTransaction, entry: WorldEntry, what: str) -> Reply:
    earlier = context.state.world.get(entry.id, entry)
    is_rewritten = (entry.text, entry.details) != (earlier.text, earlier.details)
    if entry.is_rolled and (is_rewritten or entry.id not in context.state.world):
        entry = tables.checked(context, entry)
    if is_rewritten and (entry.editor or entry.author != context.caller.user_id):
        entry = entry.but(editor=context.caller.user_id)
    context.save_entry(entry)
    secret = is_secret(context, entry)
    context.record_and_reply(Card(entry.name, entry.text, f"{what} by {context.caller.name}"), secret=secret)
    return world_views.entry_reply(context, entry, secrets=secret)


def _save_new(context: CampaignTransaction, entry: WorldEntry) -> Reply:
    _save(context, entry, "Added")
    return world_views.added_reply(context, context.state.world[entry.id])


async def edit(caller: Caller, name: str, text: str | None, secret: bool | None) -> Answer:
    async with changing(caller) as context:
        entry = world_views.named(context, name)
        if text is None and secret is None:
            return _edit_form(entry)
        if secret is not None:
            context.rights.require_gm("make or lift a secret")
            entry = entry if entry.secret == secret else entry.but(secret=secret, shared=context.setting.gmless)
        return _save(context, entry if text is None else entry.but(text=text), "Edited")


@routes.on(EDIT_FORM)
async def open_form(caller: Caller, entry_id: str) -> Form:
    return _edit_form(world_views.by_id(await require_campaign(caller), entry_id))


@routes.on(WORLD_EDIT)
async def edit_from_form(caller: Caller, entry_id: str, stamps: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        entry = world_views.by_id(context, entry_id)
        texts, clash = _merged(_questions(entry), stamps, answers)
        if clash and entry.is_rolled:
            # With both texts kept, each line would be there twice.
            raise Refusal(
                f"Someone else changed {entry.name} while your form was open. Copy your text from “Try again”, and "
                "press “Edit” to see theirs."
            )
        reply = _save(context, _filled(entry, texts), "Edited")
        if _can_be_gathered(context, entry) and await world_post.is_pressed(context):
            return await _gathered(context, entry.id, clash=clash)
        reply.card.footer = _KEPT_BOTH if clash else ""
        return reply


async def remove(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        entry = world_views.named(context, name)
        if not context.rights.is_gm and entry.author != caller.user_id:
            author = f"{context.state.name_of(entry.author)}, who added it, or " if entry.author else ""
            raise Refusal(f"Only {author}a GM can remove {entry.name}.")
        secret = is_secret(context, entry)
        take_out(context, entry)
        return context.record_and_reply(
            Card(entry.name, f"{code('/undo')} brings it back.", f"Removed by {caller.name}"), secret=secret
        )


@routes.on(world_views.SHUFFLE)
async def shuffle(caller: Caller, entry_id: str) -> Reply:
    async with changing(caller) as context:
        entry = world_views.by_id(context, entry_id)
        if not entry.drawn:
            return notice(entry.name, "No card is out, so it needs no shuffle.", private=True)
        entry = entry.but(drawn=())
        context.save_entry(entry)
        card = Card(entry.name, f"{count(tables.cards_left(entry), 'card')} to draw.", f"Shuffled by {caller.name}")
        draw = Button("Roll", world_views.ROLL_TABLE.id(entry.id))
        return context.record_and_reply(card, draw, secret=is_secret(context, entry))


def take_out(context: CampaignTransaction, entry: WorldEntry) -> None:
    """Remove an entry. What lay inside it moves out a level, and stays as secret as it was."""
    for child in [each for each in context.state.world.values() if each.parent == entry.id]:
        hidden = {"secret": True, "shared": entry.shared and child.shared} if entry.secret else {}
        context.save_entry(child.but(parent=entry.parent, **hidden))
    context.delete_entry(entry)
