"""The end of a fight: what it cost, and the offers of aid and of checks."""

from bot.engines.core.actor import Change
from bot.engines.core.menus import MOST_CHOICES
from bot.engines.core.outcomes import Consequence, RollCommand, Timing
from bot.engines.sheets import effects
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.fight_round import Round, combat_rules
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.fights import board
from bot.services.models.documents import Character
from bot.services.models.fight import Side
from bot.services.models.replies import Button, Card, Menu, Option, Reply, Style
from bot.services.rolling import game_rolls
from bot.services.rolling.consequences import Consequences
from bot.services.runtime.caller import Caller
from bot.text.markup import bold
from bot.text.wording import count, listing

AID = Action[str]("fight-aid")

routes = Routes()

_PATIENTS, _CHECKS = 10, 15
"""The most that the summary's buttons can offer."""


@routes.on(board.END)
async def end(caller: Caller, fight_key: str = "") -> Reply:
    async with changing(caller) as context:
        combat_rules(context)
        context.rights.require_gm("end a fight")
        fight, characters = Round.require(context, fight_key), context.state.characters
        # A hidden NPC is not named.
        known = [key for key in fight.fighters if key in characters and characters[key].is_public]
        others = {key: each for key, each in context.campaign.fights.items() if key != fight.key}
        fights_on = {key for each in others.values() for key, fighter in each.fighters.items() if not fighter.left}
        rounds = fight.number - (not fight.is_under_way)
        card = Card("The fight is over", heading=f"After {count(rounds, 'round')}" if rounds else "")
        async for key in context.paced([key for key in fight.fighters if key in characters]):
            character = characters[key]
            if key not in fights_on and (sheet := effects.after_fight(character.sheet)) is not character.sheet:
                context.apply(character, Change(sheet, ()))
        for side, title in board.TITLES.items():
            card.add(title, _costs(fight, known, side))
        players = [fight.character(key) for key in known if not characters[key].npc and not characters[key].retired]
        buttons = [*_aid_buttons(fight, players), *_check_buttons(context, fight, players)]
        for key in fight.fight.copies:
            if (copy := context.state.characters.get(key)) and copy.npc and key not in fights_on:
                context.delete(copy)
        context.save_campaign(context.campaign.but(fights=others))
        reply = context.record_and_reply(card, *buttons, about=players)
        reply.board, reply.final = board.name_of(fight.key), True
        return reply


def _costs(fight: Round, keys: list[str], side: Side) -> list[str]:
    lines, npcs = [], dict[str, list[str]]()
    for key in keys:
        fighter, character = fight.fighters[key], fight.character(key)
        lost = character.sheet.harm_taken - fighter.harm_before
        if fighter.side != side or (fighter.left and lost <= 0):
            continue
        if character.npc:
            npcs.setdefault(character.sheet.fallen or board.npc_in_words(character), []).append(character.name)
            continue
        lines += [f"{bold(character.name)} · {f'lost {lost}' if lost > 0 else 'lost nothing'}"]
        lines += [board.health(fight, character.sheet)]
        if states := board.states(fight, character):
            lines.append(f"❗ {listing(states, most=6)}")
    return lines + [f"{bold(state.capitalize())}: {listing(names)}" for state, names in npcs.items()]


def _aid(context: CampaignTransaction) -> RollCommand:
    if (aid := combat_rules(context).aid) is None:
        raise Refusal(f"{context.system.title} has no roll to treat a wound.")
    return aid.strengths[""]


def _aid_buttons(fight: Round, players: list[Character]) -> list[Button]:
    if (aid := fight.rules.aid) is None:
        return []

    def can_be_treated(patient: Character) -> bool:
        try:
            aid.strengths[""].plan(patient.actor, patient.actor, fight.context.scene(by_gm=True))
        except Refusal:
            return False
        return True

    patients = list(filter(can_be_treated, players))[:_PATIENTS]
    return [
        Button(f"{aid.name}: {each.name}" if len(patients) > 1 else aid.name, AID.id(each.id), Style.MAIN)
        for each in patients
    ]


def _check_buttons(context: CampaignTransaction, fight: Round, players: list[Character]) -> list[Button]:
    """One that has been granted already is not offered again."""
    offers = [
        Consequence(each.actor, edit, Timing.OFFER, "Grant check", f"{subject} ({each.name})")
        for each in players
        for subject in fight.fighters[each.id].earned
        if (edit := fight.rules.reward(subject))
    ]
    consequences = Consequences(context, Card(), by_gm=True)
    consequences.apply(offers[:_CHECKS])
    return consequences.buttons


@routes.on(AID)
async def give_aid(caller: Caller, patient_key: str, *chosen: str) -> Reply:
    """The presser's character gives it. A GM who has none chooses who does."""
    async with changing(caller) as context:
        command, patient = _aid(context), context.characters.require(key=patient_key).require_playing()
        if context.rights.is_gm and not chosen and context.characters.default() is None:
            able = [Option(each.name, each.id) for each in context.characters.party() if not each.sheet.helpless]
            if not able:
                raise Refusal(f"Nobody of the party can treat {patient.name}. An NPC can, by the game's command.")
            menu = Menu("Who gives it?", AID.id(patient_key), able[:MOST_CHOICES])
            return Reply(Card(f"Who treats {patient.name}?"), [menu], private=True)
        aider = context.characters.require_acting(key=chosen[0] if chosen else None)
        return game_rolls.roll_command(context, command, aider, patient)
