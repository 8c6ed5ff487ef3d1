"""New characters: from entries, from the guided form, from a template, or from a file."""

from bot.engines import sheets
from bot.engines.documents import Sheet
from bot.engines.edits import BringEarnings
from bot.engines.layout import Question
from bot.engines.names import MAX_NAME, clean_name, fold
from bot.engines.outcomes import Approval
from bot.engines.scene import Actor
from bot.markup import code
from bot.refusal import Refusal
from bot.services import deeds, prompts, sheet_views
from bot.services.actions import action, token
from bot.services.caller import Caller
from bot.services.play import Play, changing
from bot.services.records import PromptKind
from bot.services.replies import Answer, Button, Card, Form, Reply, Style
from bot.services.state import MAX_CHARACTERS, Character, new_id
from bot.services.view import View, look
from bot.wording import listing


async def create(
    caller: Caller, name: str, entries: str | None, *, npc: bool | None, template: str | None, count: int | None
) -> Answer:
    name = clean_name(name)
    if template is not None and npc is False:
        raise Refusal(
            f"A template makes NPCs. Leave {code('npc:')} out, and hand one over with {code('/character give')}."
        )
    npc = bool(npc) or template is not None
    if count is not None and not npc:
        raise Refusal(f"Only NPCs are made in numbers. Add {code('npc:True')} or {code('template:')}.")
    if entries is None and template is None:
        return _form(await look(caller), name, npc, count or 0)
    async with changing(caller) as play:
        names = vacant_names(play, name, npc, count)
        sheet, hints = play.system.sheet_type(), list[str]()
        if template is not None:
            sheet = _template(play, template).sheet
        if entries is not None:
            sheet, hints = sheets.written(play.system, Actor("", name, sheet, npc), entries, play.setting)
        return admit(play, names, sheet, npc=npc, hints=hints)


def _template(view: View, name: str) -> Character:
    template = view.readable(view.known(name))
    if not template.npc:
        raise Refusal(f"{template.name} is a player character, and a template has to be an NPC.")
    return template


def _form(view: View, name: str, npc: bool, count: int) -> Form:
    vacant_names(view, name, npc, count or None)
    return Form(name, token("create", int(npc), count, name), view.system.form(view.setting))


@action("create")
async def create_from_form(caller: Caller, npc: str, count: str, name: str, *answers: str) -> Reply:
    async with changing(caller) as play:
        if len(answers) != len(play.system.form(play.setting)):
            raise Refusal(f"This form is for another game. Run {code('/character create')} again.")
        names, sheet, hints = (
            vacant_names(play, name, npc == "1", int(count) or None),
            play.system.sheet_type(),
            list[str](),
        )
        if text := sheets.answers_as_entries(play.system, list(answers), play.setting):
            sheet, hints = sheets.written(play.system, Actor("", name, sheet, npc == "1"), text, play.setting)
        return admit(play, names, sheet, npc=npc == "1", hints=hints)


@action("new-character")
async def ask_for_name(caller: Caller) -> Form:
    await look(caller)
    return Form("New character", token("named"), [Question("Name", required=True, longest=MAX_NAME)])


@action("named")
async def offer_form(caller: Caller, *answers: str) -> Reply:
    """Discord lets no form open another, so a button stands between the two."""
    name, view = clean_name(answers[0]), await look(caller)
    vacant_names(view, name, False, None)
    card = Card(name, f"Now the sheet, for {view.system.title}. Whatever you leave blank can be filled in later.")
    return Reply(card, [Button("Fill in the sheet", token("sheet-form", name), Style.MAIN)], private=True)


@action("sheet-form")
async def open_form(caller: Caller, name: str) -> Form:
    return _form(await look(caller), name, False, 0)


def vacant_names(view: View, name: str, npc: bool, count: int | None = None) -> list[str]:
    """The names of the characters to be made, or the reason why they cannot be. Numbers carry on from those taken."""
    if npc:
        view.require_gm("make an NPC")
    if len(view.characters) + (count or 1) > MAX_CHARACTERS:
        raise Refusal(f"A campaign holds at most {MAX_CHARACTERS} characters. Delete some first.")
    if count is None or count == 1:
        refuse_taken(view, name)
        return [name]
    taken = {fold(character.name) for character in view.characters.values()}
    numbered = (f"{name} {number}" for number in range(1, MAX_CHARACTERS + 1))
    free = [each for each in numbered if fold(each) not in taken]
    return [clean_name(each) for each in free[:count]]


def refuse_taken(view: View, name: str, own: Character | None = None) -> None:
    holder = view.named(name)
    if holder and not (own and own.id == holder.id):
        taken = f"There is a character called {holder.name} already" if view.knows(holder) else "That name is not free"
        raise Refusal(f"{taken}. Choose another.")


def admit(
    play: Play, names: list[str], sheet: Sheet, *, npc: bool, hints: list[str], owner: int | None = None
) -> Reply:
    """Add characters with this sheet. Whatever on it has to be earned becomes a request."""
    blank = {"npc": npc, "shared": npc and play.setting.gmless, "era": play.campaign.era}
    made = [
        Character(id=new_id(), name=name, sheet=sheet, owner=None if npc else owner or play.caller.user_id, **blank)
        for name in names
    ]
    character, earnings = made[0], None
    if deeds.must_ask(play, character, Approval.ALWAYS):
        sheet, earnings = sheet.split_earnings()
        character = made[0] = character.but(sheet=sheet)
    for each in made:
        play.put(each)
    if not npc:
        play.activate(character)
    play.tell(Card(listing(names, most=3), "A new character.", f"Created by {play.caller.name}"), secret=npc)

    reply = sheet_views.sheet_reply(play, character)
    first_roll = play.example_roll + (f" character:{character.name}" if npc else "")
    made_many = [f"Made {listing(names)}, each with this sheet."] if len(names) > 1 else []
    reply.card.body = "\n".join(
        [reply.card.body, *made_many, *hints, f"Roll from the menu, or like {code(first_roll)}."]
    )
    if earnings:
        intent = BringEarnings(earnings=earnings)
        text = "\n".join(intent.apply(character.actor, play.scene()).lines)
        waiting = prompts.hold(play, PromptKind.REQUEST, character, intent, text)
        card = Card(f"Request for {character.name}", text, footer="A GM decides, since it has to be earned.")
        reply.then = [Reply(card, waiting.buttons, mention=waiting.mention)]
    return reply
