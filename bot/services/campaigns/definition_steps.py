"""Defining a game by buttons and forms, one kind of definition after another."""

from functools import reduce

from bot.engines.core.definition_kinds import DefinitionKind
from bot.engines.core.menus import MOST_CHOICES, MOST_QUESTIONS, Input, Option, Pick
from bot.engines.sheets import quoting
from bot.engines.sheets.documents import Setting
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import clean_name, fold
from bot.refusal import Refusal
from bot.services.campaigns import definitions
from bot.services.characters.answers import require_offered
from bot.services.characters.creation import new_character_button
from bot.services.core import gathering
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.records import Gathered
from bot.services.models.replies import Button, Card, Control, Form, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.text.markup import code, strike
from bot.text.wording import listing

STEP = Action[str, int]("define-step")
NEW_FORM = Action[str, bool]("define-new")
CHANGE_FORM = Action[str]("define-change")
DEFINE = Action[int, str, bool, str]("define-with")
REMOVE_FORM = Action[str]("define-drop")
REMOVE = Action[int, str]("undefine")
routes = Routes()

_POST = "defined"
_NAMES = Question("Name, or several with commas between them", required=True)
_LONGEST_LIST = 3000
"""Characters of a step's list. A longer one shows only names, which keeps its buttons on the first page."""


def start_buttons(context: CampaignContext) -> list[Button]:
    """The way in, if the game has definitions that can be made by forms."""
    return [Button("Define the game", STEP.id(kind.word, 0)) for kind in _kinds(context)[:1]]


def _kinds(context: CampaignContext) -> list[DefinitionKind]:
    return list(context.system.definitions.kinds(context.setting)) if context.system.definitions else []


def _kind(context: CampaignContext, word: str) -> DefinitionKind:
    definitions.require_definer(context)
    if (kind := next((each for each in _kinds(context) if each.word == word), None)) is None:
        raise Refusal(f"{context.system.title} has no such definitions. See {code('/campaign show')}.")
    return kind


def _title(kind: DefinitionKind) -> str:
    return f"{kind.word.capitalize()}s"


def _add_and_next(context: CampaignContext, kind: DefinitionKind) -> list[Button]:
    kinds = _kinds(context)
    later = kinds[[each.word for each in kinds].index(kind.word) + 1 :]
    onward = Button(f"Next: {_title(later[0])}", STEP.id(later[0].word, 0)) if later else new_character_button()
    return [Button(f"Add {kind.word}s", NEW_FORM.id(kind.word, False), Style.MAIN, new_row=True), onward]


def _after_change(context: CampaignContext, kind: DefinitionKind) -> list[Button]:
    return [*_add_and_next(context, kind), Button(f"All {kind.word}s", STEP.id(kind.word, 0))]


@routes.on(STEP)
async def show_step(caller: Caller, word: str, page: int) -> Reply:
    context = await require_campaign(caller)
    kind = _kind(context, word)
    kinds = _kinds(context)
    defined = context.system.defined(context.setting)
    number = [each.word for each in kinds].index(word) + 1
    names = sorted(kind.names, key=fold)
    lines = "\n".join(defined[name].removeprefix(f"{word} ") for name in names)
    listed = lines if len(lines) <= _LONGEST_LIST else ", ".join(names)
    card = Card(_title(kind), f"{kind.about}\n\n{listed or 'None yet.'}", f"Step {number} of {len(kinds)}")
    controls: list[Control] = [*_add_and_next(context, kind)]
    if context.rights.is_named_gm:
        if names:
            controls.append(Button("Remove", REMOVE_FORM.id(word), new_row=True))
        if number == 1:
            controls.append(Button("Start from nothing", NEW_FORM.id(word, True)))
    elif not context.setting.trust:
        card.footer = "What you define goes to a GM as a request."
    if number > 1:
        controls.append(Button("Back", STEP.id(kinds[number - 2].word, 0)))
    if names and kind.questions(names[0]):
        controls.append(Menu("Change…", CHANGE_FORM.id(word), [Option(name, stamp(defined[name])) for name in names]))
    return Reply(card, controls, private=True, replaces=True, pager=STEP.pager(word), page=page)


def _questions(kind: DefinitionKind, name: str) -> list[Input]:
    picks = kind.questions(name)
    if empty := next((pick for pick in picks if not pick.choices), None):
        raise Refusal(f"“{empty.label}” has nothing to choose from yet. Fill in the earlier steps first.")
    return [*picks] if name else [_NAMES, *picks]


@routes.on(NEW_FORM)
async def new_form(caller: Caller, word: str, replace: bool) -> Form:
    context = await require_campaign(caller)
    title = f"Replace all definitions with {word}s" if replace else f"New {word}s"
    return Form(title, DEFINE.id(context.state.id, word, replace, ""), _questions(_kind(context, word), ""))


def _unchanged_name(context: CampaignContext, kind: DefinitionKind, key: str) -> str:
    """The name whose definition has this stamp."""
    defined = context.system.defined(context.setting)
    if (name := next((name for name in kind.names if stamp(defined[name]) == key), None)) is None:
        raise Refusal(f"That {kind.word} has been changed or removed since. Open the list of {kind.word}s again.")
    return name


@routes.on(CHANGE_FORM)
async def change_form(caller: Caller, word: str, *keys: str) -> Form:
    context = await require_campaign(caller)
    kind = _kind(context, word)
    name = _unchanged_name(context, kind, keys[0])
    return Form(name, DEFINE.id(context.state.id, word, False, keys[0]), _questions(kind, name))


@routes.on(DEFINE)
async def define(caller: Caller, campaign_id: int, word: str, replace: bool, key: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        definitions.require_same_campaign(context, campaign_id)
        kind = _kind(context, word)
        name = _unchanged_name(context, kind, key) if key else ""
        require_offered(_questions(kind, name), answers)
        if name:
            lines = [kind.entry(name, name, answers)]
        else:
            lines = [kind.entry("", clean_name(each), answers[1:]) for each in quoting.pieces(answers[0]) or [""]]
        setting = context.system.require_definitions().define(context.setting, "\n".join(lines), replace)
        if not name and not replace:
            _refuse_overwriting(context, setting)
        return await _save(context, setting, kind)


async def _save(context: CampaignTransaction, setting: Setting, kind: DefinitionKind) -> Reply:
    """A change joins the post of this sitting's definitions. A request has a post of its own."""
    changed, removed = definitions.difference(context, setting)
    reply = await definitions.redefine_or_request(context, setting, *_after_change(context, kind))
    if not changed and not removed:
        reply.private = True
    elif context.setting is not context.before.campaign.setting:
        lines = [f"Removed: {listing(map(strike, removed))}"] if removed else []
        text = "\n".join([*lines, *changed.values()])
        post = await gathering.sitting(context, _POST)
        reply.replaces = True
        gathering.gather(context, reply, Gathered(post, section=_title(kind), lines=text, about=kind.word))
    return reply


@routes.board(_POST)
async def _defined(context: CampaignContext, key: str) -> Reply:
    post = f"{_POST}:{key}"
    if not (parts := await gathering.standing(context, post)):
        return gathering.taken_back()
    card = Card(context.campaign.name, heading=f"Defined by {gathering.authors(context, parts)}")
    gathering.fill(card, [[(part.gathered.section, part.gathered.lines)] for part in parts])
    kind = next((each for each in _kinds(context) if each.word == parts[0].gathered.about), None)
    is_latest = post in await gathering.posts_of(context, _POST)
    return Reply(card, _after_change(context, kind) if kind and is_latest else [], repost=False)


def _refuse_overwriting(context: CampaignContext, setting: Setting) -> None:
    """A form that adds definitions has not shown those that exist, so it changes none of them."""
    after = context.system.defined(setting)
    for name, entry in context.system.defined(context.setting).items():
        if after.get(name) != entry:
            raise Refusal(f"{name} is defined already. Choose it under “Change…” in its list, or use another name.")


@routes.on(REMOVE_FORM)
async def remove_form(caller: Caller, word: str) -> Form:
    context = await require_campaign(caller)
    context.rights.require_named_gm("remove a definition")
    names = sorted(_kind(context, word).names, key=fold)
    parts = [names[start : start + MOST_CHOICES] for start in range(0, len(names), MOST_CHOICES)]
    if not parts:
        raise Refusal(f"There are no {word}s left to remove.")
    if len(parts) > MOST_QUESTIONS:
        raise Refusal(f"There are too many {word}s for a form. Use {code('/campaign undefine')}.")
    picks = [
        Pick.of(f"{part[0]} to {part[-1]}", part, "")._replace(most=MOST_CHOICES, required=False) for part in parts
    ]
    return Form(f"Remove {word}s", REMOVE.id(context.state.id, word), picks)


@routes.on(REMOVE)
async def remove(caller: Caller, campaign_id: int, word: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        definitions.require_same_campaign(context, campaign_id)
        context.rights.require_named_gm("remove a definition")
        kind = _kind(context, word)
        chosen = "\n".join(answers).split("\n")
        if not (names := [name for name in kind.names if name in chosen]):
            raise Refusal(f"Choose one or more of the campaign's {word}s.")
        setting = reduce(context.system.require_definitions().undefine, names, context.setting)
        return await _save(context, setting, kind)
