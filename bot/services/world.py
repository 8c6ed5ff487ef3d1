"""Building the shared world. Anyone adds and edits; a GM keeps secrets, and can remove or undo anything."""

from bot.engines.layout import Question
from bot.engines.names import clean_name, fold
from bot.markup import code
from bot.refusal import Refusal
from bot.services import world_views
from bot.services.actions import action, token
from bot.services.caller import Caller
from bot.services.play import Play, changing
from bot.services.replies import Answer, Card, Form, Reply
from bot.services.state import MAX_DEPTH, MAX_LORE, Lore, LoreKind, lineage, new_id
from bot.services.view import View, look
from bot.services.world_views import QUESTIONS, is_secret

_DETAILS = ("Goals", "Dreams", "Structure")


@action("zero-form")
async def zero(caller: Caller) -> Form:
    premise = (await look(caller)).campaign.premise
    return Form("Session Zero", token("zero"), [Question(each, start=premise.get(each, "")) for each in QUESTIONS])


@action("zero")
async def answer_zero(caller: Caller, *answers: str) -> Reply:
    async with changing(caller) as play:
        # A blank keeps what is there: someone else may have answered while this form was open.
        given = {question: answer for question, answer in zip(QUESTIONS, answers, strict=True) if answer}
        play.amend(premise=play.campaign.premise | given)
        play.record(Card("Session Zero", heading=f"Answered by {caller.name}"))
        return world_views.overview(play, secrets=False)


def _new(view: View, kind: LoreKind, name: str, parent: Lore | None, secret: bool) -> Lore:
    if secret:
        view.require_gm("keep a secret in the world")
    if len(view.lore) >= MAX_LORE:
        raise Refusal(f"A world holds at most {MAX_LORE:,} entries. Remove some first.")
    if holder := next((each for each in view.lore.values() if fold(each.name) == fold(name)), None):
        if holder.name not in world_views.known(view):
            raise Refusal("That name is not free. Choose another.")
        raise Refusal(
            f"{holder.name} is in the world already. Change it with {code(f'/world edit name:{holder.name}')}."
        )
    if parent and len(list(lineage(view.lore, parent))) >= MAX_DEPTH:
        raise Refusal(f"Entries lie at most {MAX_DEPTH} deep. Choose a parent further out.")
    return Lore(
        id=new_id(),
        name=name,
        kind=kind,
        parent=parent.id if parent else None,
        author=view.caller.user_id,
        secret=secret,
        shared=view.setting.gmless,
    )


async def add(caller: Caller, kind: LoreKind, name: str, text: str | None, parent: str | None, secret: bool) -> Answer:
    async with changing(caller) as play:
        entry = _new(play, kind, clean_name(name), world_views.named(play, parent) if parent else None, secret)
        if kind == "faction" and text is None:
            return _form(entry, token("faction", entry.parent or "", "1" * secret, entry.name))
        return _save(play, entry.but(text=text or ""), "Added")


@action("faction")
async def add_faction(caller: Caller, parent_id: str, secret: str, name: str, *answers: str) -> Reply:
    async with changing(caller) as play:
        parent = world_views.by_id(play, parent_id) if parent_id else None
        return _save(play, _filled(_new(play, "faction", name, parent, bool(secret)), answers), "Added")


def _form(entry: Lore, submit: str) -> Form:
    details = dict[str, str](entry.details.items())
    more = [Question(each, start=details.get(each, "")) for each in _DETAILS if entry.kind == "faction"]
    return Form(entry.name, submit, [Question("Description", start=entry.text), *more])


def _filled(entry: Lore, answers: tuple[str, ...]) -> Lore:
    text, *details = answers
    return entry.but(text=text, details={title: each for title, each in zip(_DETAILS, details, strict=False) if each})


def _save(play: Play, entry: Lore, deed: str) -> Reply:
    play.put_lore(entry)
    secret = is_secret(play, entry)
    play.tell(Card(entry.name, entry.text, f"{deed} by {play.caller.name}"), secret=secret)
    return world_views.entry_reply(play, entry, secrets=secret)


async def edit(caller: Caller, name: str, text: str | None, secret: bool | None) -> Answer:
    async with changing(caller) as play:
        entry = world_views.named(play, name)
        if text is None and secret is None:
            return _form(entry, token("lore", entry.id))
        if secret is not None:
            play.require_gm("make or lift a secret")
            entry = entry if entry.secret == secret else entry.but(secret=secret, shared=play.setting.gmless)
        return _save(play, entry if text is None else entry.but(text=text), "Edited")


@action("lore-form")
async def open_form(caller: Caller, entry_id: str) -> Form:
    return _form(world_views.by_id(await look(caller), entry_id), token("lore", entry_id))


@action("lore")
async def edit_from_form(caller: Caller, entry_id: str, *answers: str) -> Reply:
    async with changing(caller) as play:
        return _save(play, _filled(world_views.by_id(play, entry_id), answers), "Edited")


async def remove(caller: Caller, name: str) -> Reply:
    async with changing(caller) as play:
        entry = world_views.named(play, name)
        if not play.gm and entry.author != caller.user_id:
            author = f"{play.who(entry.author)}, who added it, or " if entry.author else ""
            raise Refusal(f"Only {author}a GM can remove {entry.name}.")
        secret = is_secret(play, entry)
        # What lay inside moves out a level, and stays as secret as it was.
        for child in [each for each in play.lore.values() if each.parent == entry.id]:
            hidden = {"secret": True, "shared": entry.shared and child.shared} if entry.secret else {}
            play.put_lore(child.but(parent=entry.parent, **hidden))
        play.remove_lore(entry)
        return play.tell(
            Card(entry.name, f"{code('/undo')} brings it back.", f"Removed by {caller.name}"), secret=secret
        )
