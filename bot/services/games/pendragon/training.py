"""Training, by command or by buttons and menus."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from bot.dice import MAX_DICE
from bot.engines.core.menus import Option
from bot.engines.core.outcomes import SheetEdit
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.experience import ability_menus, require_winter
from bot.engines.games.pendragon.winter.training import (
    LIMITS,
    FillSkills,
    RollTraining,
    Train,
    can_train,
    require_training_left,
    trainable,
    trainings,
)
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core import actions
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.double_taps import dropping_double_tap
from bot.services.core.transaction import changing
from bot.services.games.pendragon import actor_of, setting_of, sheet_of
from bot.services.games.pendragon.winter import (
    CHECKLIST,
    FAMILY_OF,
    TRAINING,
    TRAINING_OF,
    can_train_now,
    has_family_step_left,
    named_or_own,
    of_this_winter,
    with_something_left,
)
from bot.services.models.documents import Character
from bot.services.models.fitting import BUTTONS_IN_A_ROW
from bot.services.models.replies import Button, Card, Control, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import count

TRAIN_GROUP = Action[str, str, int]("train-group")
SPREAD = Action[str, str]("spread")
TRAIN = Action[str, str, int]("train")
TRAIN_MORE = Action[str, str, int, str]("train-more")
SPREAD_ALL = Action[str, str, int]("spread-all")
FILL = Action[str, str, int]("train-fill")
FILL_OWN = Action[str, str]("train-fill-own")
SAVED_TRAINING = Action[()]("saved-training")
routes = Routes()

_MOST_OF_ONE_ROLL = 7
"""With more points than one training gives, a choice fills a whole skill."""
_BY_THE_POINT = "point"
"""The view in which a choice spends one point, however many there are."""


async def train(caller: Caller, name: str | None, ability: str | None, amount: int | None, spread: bool) -> Reply:
    if spread and ability is not None:
        raise Refusal(f"Roll first, with {code('spread:True')} and no ability. Then spend with {code('ability:')}.")
    if ability is not None:
        return await sheet_changes.perform(caller, name, Train(ability=ability, amount=amount or 1))
    if amount is not None and not spread:
        raise Refusal(f"Say what to train too, like {code(f'/pendragon train ability:Sword amount:{amount}')}.")
    if spread:
        async with changing(caller, SYSTEM.key) as context:
            character = context.characters.require_acting(name)
            reply = sheet_changes.apply_or_request(context, character, RollTraining(number=amount or 1))
            reply.then = [_panel(context, context.state.characters[character.id])]
            return reply
    reading = await require_campaign(caller, SYSTEM.key)
    return _opened(reading, reading.characters.require_editable(name))


@routes.on(TRAINING)
async def open_panel(caller: Caller, year: int) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    of_this_winter(context, year)
    return await open_own_panel(caller)


@routes.on(SAVED_TRAINING)
async def open_own_panel(caller: Caller) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    return _opened(context, with_something_left(context, partial(can_train_now, context)))


@routes.on(TRAINING_OF)
async def open_panel_of(caller: Caller, year: int, character_id: str) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    of_this_winter(context, year)
    return _opened(context, named_or_own(context, character_id, partial(can_train_now, context)))


def _opened(context: CampaignContext, character: Character) -> Reply:
    require_training_left(actor_of(character), context.scene())
    return _panel(context, character)


def _stamp(context: CampaignContext, character: Character) -> str:
    """Changes with every point spent and every value shown, so that one choice sent twice counts once."""
    return actions.stamp(setting_of(context).year, context.system.sheets.kinds.guarded(character.sheet))


def _panel(context: CampaignContext, character: Character, group: str = "", last: str = "") -> Reply:
    """`group` is the kind of thing to offer, and `last` the skill that has just been trained.

    Each button that spends or rolls has a place where no other such button appears after it, so that the second
    half of a double tap does nothing new. The first row spends rolled points, and otherwise only leads elsewhere.
    """
    if not can_train_now(context, character):
        return _finished(context, character)
    sheet = sheet_of(character)
    setting = setting_of(context)
    where = (character.id, _stamp(context, character))
    groups = trainable(sheet, setting)
    controls: list[Control] = []
    if sheet.training_points > _MOST_OF_ONE_ROLL and group != _BY_THE_POINT:
        return _filling_panel(context, character, groups.get("skill", []))
    if sheet.training_points > _MOST_OF_ONE_ROLL:
        controls.append(Button("Whole skills", TRAIN_GROUP.id(character.id, "", 0)))
    if sheet.training_points:
        pager = TRAIN_GROUP.pager(character.id, _BY_THE_POINT)
        group = "skill"
        points = bold(count(sheet.training_points, "point"))
        body = f"You have {points} for skills, none past {LIMITS['spread']}. A choice from a menu spends one."
        if last in groups.get(group, ()):
            room = min(sheet.training_points, LIMITS["spread"] - sheet.value(last, setting), BUTTONS_IN_A_ROW)
            controls += [Button(f"{last} +{more}", TRAIN_MORE.id(*where, more, last)) for more in range(1, room + 1)]
    else:
        pager = TRAIN_GROUP.pager(character.id, group)
        body = (
            f"One choice a year. Either roll 1d6+1 points to spread among skills, none past {LIMITS['spread']}; "
            "or put a single point into one ability; or learn a spirit spell."
        )
        if sheet.saved_trainings:
            body += f"\n\nYou have {bold(count(sheet.saved_trainings, 'training'))} saved from skipped years."
        controls += [Button(each.capitalize(), TRAIN_GROUP.id(character.id, each, 0)) for each in groups]
        controls.append(Button("Roll 1d6+1", SPREAD.id(*where), Style.MAIN, new_row=True))
        if (held := min(trainings(sheet, context.scene()), MAX_DICE)) > 1:
            controls.append(Button(f"Roll all {held:,}", SPREAD_ALL.id(*where, held)))
        if any(last in names for names in groups.values()):
            controls.append(Button(f"{last} +1", TRAIN_MORE.id(*where, 1, last)))
    for number, (title, options) in enumerate(_options(context, character, group, groups.get(group, [])).items()):
        controls.append(Menu(title, TRAIN.id(*where, number), options))
    return Reply(Card(character.name, body, "Training"), controls, private=True, pager=pager)


def _filling_panel(context: CampaignContext, character: Character, skills: list[str]) -> Reply:
    sheet = sheet_of(character)
    setting = setting_of(context)
    where = (character.id, _stamp(context, character))
    limit = LIMITS["spread"]

    def cost(name: str) -> int:
        return int(limit - sheet.value(name, setting))

    controls: list[Control] = [Button("By the point", TRAIN_GROUP.id(character.id, _BY_THE_POINT, 0))]
    own = [name for name in skills if name in sheet.skills]
    if own and (total := sum(map(cost, own))) <= sheet.training_points:
        controls.append(
            Button(f"The sheet's skills to {limit} ({count(total, 'point')})", FILL_OWN.id(*where), Style.MAIN)
        )
    for number, (title, names) in enumerate(ability_menus(sheet, skills, setting).items()):
        options = [
            Option(name, name, f"{limit - cost(name)} → {limit}, for {count(cost(name), 'point')}") for name in names
        ]
        controls.append(Menu(title, FILL.id(*where, number), options, takes_several=True))
    body = (
        f"You have {bold(count(sheet.training_points, 'point'))} for skills. Tick any number in a menu, and each goes "
        f"to {limit}, for as long as the points last."
    )
    return Reply(
        Card(character.name, body, "Training"), controls, private=True, pager=TRAIN_GROUP.pager(character.id, "")
    )


def _finished(context: CampaignContext, character: Character) -> Reply:
    setting = setting_of(context)
    if not setting.winter:
        return Reply(Card(character.name, "Training is done.", "Training"), private=True)
    buttons = [Button("Checklist", CHECKLIST.id())]
    if has_family_step_left(context, character):
        buttons.append(Button("Family", FAMILY_OF.id(setting.year, character.id), Style.MAIN, new_row=True))
    return Reply(Card(character.name, "Training is done for this winter.", "Training"), buttons, private=True)


def _options(context: CampaignContext, character: Character, group: str, names: list[str]) -> dict[str, list[Option]]:
    if group == "spell" and names:
        return {
            "A spirit spell": [
                Option(name, f"spell {name}", setting_of(context).spells[name].summary) for name in names
            ]
        }
    sheet = sheet_of(character)

    def option(name: str) -> Option:
        now = sheet.value(name, setting_of(context))
        return Option(name, name, f"{now} → {now + 1}")

    return {
        title: list(map(option, listed)) for title, listed in ability_menus(sheet, names, setting_of(context)).items()
    }


@routes.on(TRAIN_GROUP)
async def show_group(caller: Caller, character_id: str, group: str, page: int) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    character = context.characters.require_editable(key=character_id)
    if can_train(sheet_of(character), setting_of(context)):
        require_training_left(actor_of(character), context.scene())
    else:
        require_winter(context.scene(), "Training is done")
    return replace(_panel(context, character, group), replaces=True, page=page)


@routes.on(SPREAD)
async def roll_spread(caller: Caller, character_id: str, stamp: str) -> Reply:
    return await _step(caller, character_id, stamp, RollTraining())


@routes.on(SPREAD_ALL)
async def roll_all(caller: Caller, character_id: str, stamp: str, number: int) -> Reply:
    return await _step(caller, character_id, stamp, RollTraining(number=number))


@routes.on(FILL)
async def fill(caller: Caller, character_id: str, stamp: str, _menu: int, *names: str) -> Reply:
    return await _step(caller, character_id, stamp, FillSkills(skills=names), names[-1])


@routes.on(FILL_OWN)
async def fill_own(caller: Caller, character_id: str, stamp: str) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    sheet = sheet_of(context.characters.require_editable(key=character_id))
    own = [name for name in trainable(sheet, setting_of(context)).get("skill", []) if name in sheet.skills]
    return await _step(caller, character_id, stamp, FillSkills(skills=tuple(own)))


@routes.on(TRAIN)
async def spend(caller: Caller, character_id: str, stamp: str, _menu: int, *names: str) -> Reply:
    return await _step(caller, character_id, stamp, Train(ability=names[0]), names[0])


@routes.on(TRAIN_MORE)
async def spend_more(caller: Caller, character_id: str, stamp: str, amount: int, name: str) -> Reply:
    return await _step(caller, character_id, stamp, Train(ability=name, amount=amount), name, repeats=True)


async def _step(
    caller: Caller, character_id: str, stamp: str, edit: SheetEdit, skill: str = "", *, repeats: bool = False
) -> Reply:
    """`repeats` says that the pressed button may be on the redrawn panel again, where a double tap would hit it."""
    async with changing(caller, SYSTEM.key) as context:
        character = context.characters.require_acting(key=character_id)
        if stamp != _stamp(context, character):
            raise Refusal(f"{character.name} has trained or changed since that was shown. Press “Train” again.")
        with dropping_double_tap(caller, f"train:{character_id}") if repeats else nullcontext():
            change = sheet_changes.apply_or_request(context, character, edit)
        view = _BY_THE_POINT if isinstance(edit, Train) else ""
        reply = _panel(context, context.state.characters[character_id], view, skill)
        reply.replaces = True
        reply.then = [change]
        return reply
