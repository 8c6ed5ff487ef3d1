"""A fighter's actions in place of an attack, such as a spell: choosing its points and its target under “More”."""

from dataclasses import replace
from typing import Any, NamedTuple

from bot.engines.core.character_actions import CharacterAction, Variant
from bot.engines.core.outcomes import RollCommand
from bot.engines.fights import attacks
from bot.engines.fights.state import OTHER_SIDE
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import require_campaign
from bot.services.core.fighting import CampaignFight, refuse_second_action
from bot.services.core.transaction import changing
from bot.services.fights import board, guarding
from bot.services.fights.settling import require_standing
from bot.services.models.documents import Character
from bot.services.models.fitting import FOLDED
from bot.services.models.replies import Answer, Button, Card, Control, Menu, Reply, Style
from bot.services.rolling import game_rolls
from bot.services.runtime.caller import Caller
from bot.text.wording import count, figure

OTHER = Action[str, str, str, int]("fight-other")
TARGET = Action[str, str, str, int]("fight-target")
routes = Routes()

_MOST_POINTS = 10
"""Two rows of buttons, which leaves room for both sides' menus."""


class Offered(NamedTuple):
    action: CharacterAction[Any, Any]
    variant: Variant


def offered(fight: CampaignFight, character: Character) -> dict[str, Offered]:
    """Each variant of the game's other actions that end in a roll, by its name."""
    context = fight.context
    return {
        variant.name or action.label: Offered(action, variant)
        for action in context.system.actions
        if action.rolls and action is not fight.rules.attack
        for variant in action.offered(character.actor, context.setting)
    }


def _chosen(
    fight: CampaignFight, character: Character, name_stamp: str, index: int
) -> tuple[str, Offered, RollCommand]:
    """A button holds a stamp of the name, since the name may be too long for its id.

    `index` says which of the variant's commands is meant.
    """
    for name, each in offered(fight, fight.context.rights.require_readable(character)).items():
        if stamp(name) == name_stamp and 0 <= index < len(each.variant.commands):
            command = each.variant.commands[index]
            assert isinstance(command, RollCommand)
            return name, each, attacks.with_modifier(fight, character.id, each.variant, command)
    raise Refusal(f"{character.name} cannot do that any more. Press “More” again.")


@routes.on(OTHER)
async def ask_for_target(caller: Caller, fight_key: str, key: str, name_stamp: str, index: int, *chosen: str) -> Answer:
    if chosen and chosen[0].startswith(FOLDED):
        return await routes.router.dispatch(caller, chosen[0].removeprefix(FOLDED), [])
    if chosen and chosen[0].startswith(guarding.GUARD):
        return await guarding.guard(caller, fight_key, key, chosen[0])
    fight = CampaignFight.require(await require_campaign(caller), fight_key)
    name_stamp = chosen[0] if chosen else name_stamp
    character = require_standing(fight, key)
    refuse_second_action(fight, character)
    name, (action, variant), command = _chosen(fight, character, name_stamp, index)
    if not action.target_label and len(variant.commands) == 1:
        return await act_on(caller, fight_key, key, name_stamp, index, key)
    candidates = _candidates(fight, key, variant) if action.target_label else [key]
    targets = await _possible_targets(fight, character, command, name, candidates)

    controls: list[Control] = []
    title = name
    if len(variant.commands) > 1:
        title = f"{name}, {count(index + 1, 'point')}"
        for each in range(min(len(variant.commands), _MOST_POINTS)):
            style = Style.MAIN if each == index else Style.PLAIN
            controls.append(Button(count(each + 1, "point"), OTHER.id(fight_key, key, name_stamp, each), style))
    controls.append(Menu("On whom?", TARGET.id(fight_key, key, name_stamp, index), board.options_for(fight, targets)))
    controls.append(Button("Back", board.MORE.id(fight_key, key)))
    card = Card(title, f"This is {character.name}'s action for the round.", f"Round {fight.number}")
    if character.npc and action is fight.rules.spell:
        card.body += (
            " Cast at an enemy, it is their action in each round until you choose a weapon, or they cannot pay."
        )
    if command != variant.commands[index]:
        card.body += f" It is rolled at {figure(fight.fighters[key].choices.modifier, plus=True)}."
    return Reply(card, controls, private=True, replaces=True)


def _candidates(fight: CampaignFight, key: str, variant: Variant) -> list[str]:
    own_side = fight.fighters[key].side
    enemies = fight.standing(OTHER_SIDE[own_side])
    return enemies if variant.hostile else [*fight.present(own_side), *enemies]


async def _possible_targets(
    fight: CampaignFight, character: Character, command: RollCommand, name: str, candidates: list[str]
) -> list[str]:
    targets = []
    refusals = []
    async for key in fight.context.paced(candidates):
        try:
            game_rolls.plan_command(fight.context, command, character, fight.character(key))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            targets.append(key)
    if not targets:
        raise Refusal(f"{name} can be used on nobody now. {refusals[0] if refusals else ''}")
    return targets


@routes.on(TARGET)
async def act_on(caller: Caller, fight_key: str, key: str, name_stamp: str, index: int, *targets: str) -> Reply:
    async with changing(caller) as context:
        fight = CampaignFight.require(context, fight_key)
        character = require_standing(fight, key)
        _, _, command = _chosen(fight, character, name_stamp, index)
        target = context.characters.require(key=targets[0]).require_playing()
        return replace(game_rolls.roll_command(context, command, character, target), spent=fight_key)
