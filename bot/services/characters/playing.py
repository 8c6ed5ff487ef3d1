"""Playing from a sheet: "Roll", and the game's own buttons. A form remembers such answers as the weapon."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from bot.engines.core.menus import AGAINST, MOST_CHOICES, MOST_QUESTIONS, SECOND, Option, Pick
from bot.engines.core.outcomes import RollCommand
from bot.engines.sheets.names import fold
from bot.refusal import Refusal
from bot.services.characters import drafts, sheet_changes, sheet_views
from bot.services.characters.answers import require_offered
from bot.services.characters.sheet_views import ASK_ABILITY, SHEET_BUTTON, SheetButton
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.fighting import CampaignFight
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.replies import Answer, Button, Card, Control, Form, Menu, Reply, Style
from bot.services.rolling import game_rolls
from bot.services.rolling.calls import answering
from bot.services.rolling.planning import RollRequest
from bot.services.rolling.resolving import Visibility
from bot.services.runtime.caller import Caller
from bot.text.markup import code
from bot.text.wording import quoted

CHOOSE_ABILITY = Action[str, bool]("roll-what")
ROLL_FORM = Action[str, str]("roll-form")
ROLL_WITH = Action[str, str]("roll-with")
SHEET_BUTTON_FORM = Action[str, str]("move-with")

routes = Routes()

_LAST = drafts.DraftKind("last", dict[str, dict[str, str]])
"""The last answers to each of a sheet's forms, by the label of its button."""
_ROLL = "Roll"
_WHAT = "what"
_TARGET = "target"
_VARIANT = "variant"
_POINTS = "points"
_OPPONENT = "opponent"
_VERSUS = "against:"
"""Begins the value of an opponent that stands in the menu of difficulties."""
_SEEN_BY = dict(zip(get_args(Visibility), ("Everyone", "You and the GMs", "Only the GMs"), strict=True))
_VISIBILITY = Pick(
    "Who sees it", [Option(label, value) for value, label in _SEEN_BY.items()], "public", remembered=False
)

Questions = Mapping[str, Pick]


async def _last(context: CampaignContext, character: Character, label: str) -> dict[str, str]:
    kept = await drafts.read(context, _LAST, character.id) or {}
    return kept.get(label, {})


async def _remember(context: CampaignTransaction, character: Character, label: str, answers: dict[str, str]) -> None:
    kept = await drafts.read(context, _LAST, character.id) or {}
    await drafts.write(context, _LAST, character.id, kept | {label: answers})


def _to_ask(questions: Questions) -> Questions:
    """The questions that a form has to ask: those with more than one answer.

    A form always names its target, so that a stale one hits nobody else.
    """
    asked = {key for key, pick in questions.items() if len(pick.choices) > 1}
    return {key: pick for key, pick in questions.items() if key in asked or (asked and key == _TARGET)}


def _form(title: str, action: str, questions: Questions, last: Mapping[str, str]) -> Form:
    picks = [pick.starting_at(last.get(key)) if pick.remembered else pick for key, pick in _to_ask(questions).items()]
    return Form(title, action, picks)


def _answered(questions: Questions, answers: Sequence[str]) -> dict[str, str]:
    asked = _to_ask(questions)
    require_offered(list(asked.values()), answers)
    return {key: pick.start for key, pick in questions.items()} | dict(zip(asked, answers, strict=True))


@routes.on(ASK_ABILITY)
async def ask_ability(caller: Caller, character_id: str, page: int) -> Reply:
    context = await require_campaign(caller)
    character = context.characters.require_editable(key=character_id)
    own = context.system.rolls.menu(character.sheet, context.setting)
    others = sorted(set(context.abilities(character).values()).difference(own), key=fold)
    if not (own or others):
        raise Refusal(
            f"{character.name} has nothing to roll yet. Add something with “Edit”, or use {code('/roll')} for dice."
        )
    controls: list[Control] = []
    if (last := (await _last(context, character, _ROLL)).get(_WHAT, "")) in (*own, *others):
        controls.append(Button(last, ROLL_FORM.id(character.id, last), Style.MAIN))
    for is_own, title, names in ((True, "From the sheet…", own), (False, "Others…", others)):
        controls.append(Menu(title, CHOOSE_ABILITY.id(character.id, is_own), [Option(name, name) for name in names]))
    card = Card(character.name, "Which ability?", "A roll")
    return Reply(card, controls, private=True, pager=ASK_ABILITY.pager(character.id), page=page)


@routes.on(CHOOSE_ABILITY)
async def choose_ability(caller: Caller, character_id: str, _own: bool, *abilities: str) -> Form:
    return await roll_form(caller, character_id, abilities[0])


def _roll_questions(context: CampaignContext, character: Character, ability: str) -> Questions:
    if ability not in context.abilities(character).values():
        raise Refusal(f"{quoted(ability)} is no longer on that sheet. Run {code('/sheet')} again.")
    questions = dict(context.system.menus.roll_form(character.actor, ability, context.setting))
    against = questions.pop(AGAINST, None)
    questions["visibility"] = _VISIBILITY
    if not (opponents := _targets(context, character, hostile=True)):
        return questions
    if len(questions) < MOST_QUESTIONS:
        choices = [Option("Nobody", ""), *opponents][:MOST_CHOICES]
        questions[_OPPONENT] = Pick("Opponent", choices, remembered=False)
        if against and len(questions) < MOST_QUESTIONS:
            questions[AGAINST] = against._replace(remembered=False)
    elif difficulty := questions.get("difficulty"):
        # The form is full. An opposed roll has no difficulty, so the two can share a menu.
        versus = [Option(f"Against {each.label}", _VERSUS + each.value) for each in opponents]
        choices = [*difficulty.choices, *versus][:MOST_CHOICES]
        questions["difficulty"] = difficulty._replace(label=f"{difficulty.label}, or an opponent", choices=choices)
    return questions


def _roll_request(context: CampaignContext, ability: str, answers: Mapping[str, str]) -> RollRequest:
    given = dict(answers)
    if given.get("difficulty", "").startswith(_VERSUS):
        given[_OPPONENT] = given.pop("difficulty").removeprefix(_VERSUS)
    opponent = given.pop(_OPPONENT, "")
    options = {
        "what": " + ".join(filter(None, [ability, *given.pop(SECOND, "").splitlines()])),
        "visibility": given.pop("visibility"),
        "opponent": context.characters.require(key=opponent).name if opponent else None,
        "against": given.pop(AGAINST, "") or None,
    }
    # A difficulty of 0 is one, while any other 0 means that the option is left out.
    numbers = {key: int(value) for key, value in given.items() if value and (int(value) or key == "difficulty")}
    return RollRequest.checked(options | numbers)


@routes.on(ROLL_FORM)
async def roll_form(caller: Caller, character_id: str, ability: str) -> Form:
    context = await require_campaign(caller)
    character = context.characters.require_editable(key=character_id)
    questions = _roll_questions(context, character, ability)
    last = await _last(context, character, _ROLL)
    # The last difficulty serves a second try at the same task. A draw or a second ability would be spent unseen.
    last.pop(SECOND, None)
    if last.get(_WHAT) != ability:
        last = {}
    return _form(ability, ROLL_WITH.id(character.id, ability), questions, last)


@routes.on(ROLL_WITH)
async def roll_with(caller: Caller, character_id: str, ability: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_editable(key=character_id)
        given = _answered(_roll_questions(context, character, ability), answers)
        reply = await answering.roll(context, character, _roll_request(context, ability, given))
        await _remember(context, character, _ROLL, given | {_WHAT: ability})
        return reply


def _sheet_button(context: CampaignContext, character: Character, label: str) -> tuple[SheetButton, Questions]:
    if (button := sheet_views.sheet_buttons(context, character).get(label)) is None:
        raise Refusal(f"{character.name} has no use for {label} now. {code('/sheet')} shows what there is.")
    action, variants = button
    questions: dict[str, Pick] = {}
    if action.target_label:
        hostile = all(each.hostile for each in variants)
        if not (targets := _targets(context, character, hostile=hostile, suits=action.suits)):
            advice = f" A GM brings in foes with {code('/fight start')}." if hostile else ""
            raise Refusal(f"There is nobody for {character.name} to choose as the target.{advice}")
        # In a fight the form opens on the present foe, so that it does what the board's "Attack" would.
        fight = CampaignFight.of(context, character.id) if hostile else None
        foe = fight.foe_of(character.id) if fight else None
        if foe and any(each.value == foe for each in targets):
            questions[_TARGET] = Pick(action.target_label, targets, foe, remembered=False)
        else:
            questions[_TARGET] = Pick(action.target_label, targets, targets[0].value)
    if action.variant_label:
        choices = [Option(each.label or each.name, each.name) for each in variants[:MOST_CHOICES]]
        questions[_VARIANT] = Pick(action.variant_label, choices, choices[0].value)
    most_points = max(len(each.commands) for each in variants)
    questions[_POINTS] = Pick.number("Points, if it is variable", 1, 1, most_points)
    return button, questions | dict(action.questions(character.actor))


def _targets(
    context: CampaignContext, character: Character, *, hostile: bool, suits: Callable[[Any], bool] | None = None
) -> list[Option]:
    """The likeliest first: the other side for an attack, and otherwise the character and then their own side."""
    known = [each for each in context.characters.not_retired() if context.rights.knows(each)]
    if hostile:
        # That a character has fallen is known only from their sheet, or from a fight's board.
        fallen = {
            each.id
            for each in known
            if each.sheet.fallen and (context.rights.reads(each) or context.campaign.fight_of(each.id))
        }
        known = [each for each in known if each.id != character.id and each.id not in fallen]
    if suits:
        known = [each for each in known if context.rights.reads(each) and suits(each.sheet)]

    def is_hidden(each: Character) -> bool:
        return not each.is_public

    known.sort(key=lambda each: (each.id != character.id, is_hidden(each), (each.npc == character.npc) == hostile))
    return [
        Option(f"{each.name} (this reveals them)" if is_hidden(each) else each.name, each.id)
        for each in known[:MOST_CHOICES]
    ]


@routes.on(SHEET_BUTTON)
async def press_sheet_button(caller: Caller, character_id: str, label: str) -> Answer:
    context = await require_campaign(caller)
    character = context.characters.require_editable(key=character_id)
    _, questions = _sheet_button(context, character, label)
    if not _to_ask(questions):
        return await carry_out(caller, character_id, label)
    return _form(label, SHEET_BUTTON_FORM.id(character.id, label), questions, await _last(context, character, label))


@routes.on(SHEET_BUTTON_FORM)
async def carry_out(caller: Caller, character_id: str, label: str, *answers: str) -> Reply:
    async with changing(caller) as context:
        character = context.characters.require_editable(key=character_id)
        button, questions = _sheet_button(context, character, label)
        given = _answered(questions, answers)
        variant = next((each for each in button.variants if each.name == given.get(_VARIANT)), button.variants[0])
        command = button.action.command(character.actor, variant, given, int(given.get(_POINTS, 1)))
        if not isinstance(command, RollCommand):
            return sheet_changes.apply_or_request(context, character, command)
        target = context.characters.require(key=given.get(_TARGET, character.id))
        reply = game_rolls.roll_command(context, command, character, target)
        await _remember(context, character, label, given)
        return reply
