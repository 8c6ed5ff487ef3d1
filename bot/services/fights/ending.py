"""The end of a fight: what it cost, and the offers of aid and of checks."""

from bot.engines.core.actor import Change
from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.core.outcomes import Consequence, RollCommand, Timing
from bot.engines.fights import leaving
from bot.engines.fights.state import Side
from bot.engines.sheets import effects
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.fighting import CampaignFight, combat_rules
from bot.services.core.previews import can_be_treated
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.fights import board, copies
from bot.services.models.documents import MAX_CHARACTERS, Character
from bot.services.models.records import PromptKind
from bot.services.models.replies import Button, Card, Menu, Reply, Style
from bot.services.rolling import game_rolls
from bot.services.rolling.consequences import Consequences
from bot.services.runtime.caller import Caller
from bot.services.sharing import spoils
from bot.text.markup import bold
from bot.text.wording import count, listing

OFFERED_AID = Action[str]("fight-treat")
AID = Action[str]("fight-aid")

routes = Routes()

# A message has room for 25 buttons.
_PATIENTS = 10
_CHECKS = 14

_NAMES_ON_A_LINE = 8


@routes.on(board.END)
async def end(caller: Caller, fight_key: str = "") -> Reply:
    async with changing(caller) as context:
        combat_rules(context)
        context.rights.require_gm("end a fight")
        fight = CampaignFight.require(context, fight_key)
        characters = context.state.characters
        # A hidden NPC is not named.
        known = [key for key in fight.fighters if key in characters and characters[key].is_public]
        others = {key: each for key, each in context.campaign.fights.items() if key != fight.key}
        fights_on = {key for each in others.values() for key, fighter in each.fighters.items() if not fighter.left}
        rounds = fight.number if fight.is_under_way else fight.number - 1
        card = Card("The fight is over", heading=f"After {count(rounds, 'round')}" if rounds else "")
        async for key in context.paced([key for key in fight.fighters if key in characters]):
            character = characters[key]
            if key not in fights_on and (sheet := effects.after_fight(character.sheet)) is not character.sheet:
                context.apply(character, Change(sheet, ()))
        for side, title in board.TITLES.items():
            card.add(title, _costs(fight, known, side))
        players = [fight.character(key) for key in known if not characters[key].npc and not characters[key].retired]
        buttons = [*await _aid_buttons(context, fight, players), *_check_buttons(context, fight, players)]
        fallen = _fallen_foes(fight, [key for key in known if key not in fights_on])
        await _remove_copies(context, fight, [key for key in fight.stored.copies if key not in fights_on], card)
        buttons += spoils.offer(context, fallen)
        context.save_campaign(context.campaign.but(fights=others))
        reply = prompts.keep_current(context, context.record_and_reply(card, *buttons, about=players))
        reply.succeeds = board.name_of(fight.key)
        return reply


def _fallen_foes(fight: CampaignFight, keys: list[str]) -> list[Character]:
    foes = (fight.character(key) for key in keys if fight.fighters[key].side == "foes")
    return [each for each in foes if each.npc and leaving.fate(fight.fighters[each.id], each.sheet) == "fallen"]


async def _remove_copies(context: CampaignTransaction, fight: CampaignFight, keys: list[str], card: Card) -> None:
    """Delete the copies that the fight made, except those that surrendered or were changed by hand, and say so."""
    made = [each for key in keys if (each := context.state.characters.get(key)) and each.npc]
    captives = {key for key, fighter in fight.fighters.items() if fighter.departure == "surrendered"}
    edited = await copies.changed_by_hand(context, [each for each in made if each.id not in captives])
    kept = captives | edited
    for each in made:
        if each.id not in kept:
            context.delete(each)
    named = [each for each in made if each.is_public]
    lines = []
    if gone := listing((each.name for each in named if each.id not in kept), most=6):
        lines.append(f"Made for this fight, and now off the lists: {gone}.")
    if staying := listing((each.name for each in named if each.id in edited), most=6):
        lines.append(f"Renamed or edited, and so kept: {staying}.")
    if surrendered := listing((each.name for each in named if each.id in captives), most=6):
        lines.append(f"Surrendered, and so kept: {surrendered}.")
    card.footer = " ".join(lines)


def _costs(fight: CampaignFight, keys: list[str], side: Side) -> list[str]:
    """How the fight went for each of a side who took part. An NPC's harm is given in words."""
    lines = []
    npcs = dict[str, list[str]]()
    for key in keys:
        fighter = fight.fighters[key]
        if fighter.side != side or not leaving.took_part(fighter):
            continue
        character = fight.character(key)
        fate = leaving.fate(fighter, character.sheet)
        if character.retired and fate == "standing":
            fate = "left"
        lost = leaving.harm_at_end(fighter, character.sheet) - fighter.harm_before
        if character.npc:
            harm = "wounded" if lost > 0 else "unhurt"
            if lost <= 0 and leaving.harm_at_end(fighter, character.sheet):
                harm = "no new wound"
            state = character.sheet.fallen if fate == "fallen" else harm
            npcs.setdefault(f"{fate} · {state}", []).append(bold(character.name))
            continue
        lines += [f"{bold(character.name)} · {fate} · {f'lost {lost}' if lost > 0 else 'lost nothing'}"]
        if fighter.left:
            # The sheet may show what has happened since.
            continue
        lines += [board.health(fight, character.sheet)]
        if states := board.states(fight, character):
            lines.append(f"❗ {listing(states, most=6)}")
    for state, names in npcs.items():
        for start in range(0, len(names), _NAMES_ON_A_LINE):
            lines.append(f"{listing(names[start : start + _NAMES_ON_A_LINE])} · {state}")
    return lines


def _aid(context: CampaignContext, aider: Character) -> RollCommand:
    if (aid := combat_rules(context).aid) is None:
        raise Refusal(f"{context.system.title} has no roll to treat a wound.")
    command = aid.command(aider.actor, aid.variants(aider.actor, context.setting)[0], {})
    assert isinstance(command, RollCommand)
    return command


async def _aid_buttons(context: CampaignTransaction, fight: CampaignFight, players: list[Character]) -> list[Button]:
    """Offer aid for each wounded player character. An offer replaces any that an earlier fight left."""
    if (aid := fight.rules.aid) is None:
        return []
    ids = {each.id for each in players}
    earlier = await prompts.latest(context, PromptKind.AID, limit=MAX_CHARACTERS)
    await prompts.settle_all(context, (prompt for prompt in earlier if prompt.character in ids))
    patients = [each for each in players if can_be_treated(context, each)][:_PATIENTS]
    buttons = []
    for patient in patients:
        prompt = context.open_prompt(PromptKind.AID, patient, "")
        label = f"{aid.label}: {patient.name}" if len(patients) > 1 else aid.label
        buttons.append(Button(label, OFFERED_AID.id(prompt.key), Style.MAIN))
    return buttons


def _check_buttons(context: CampaignTransaction, fight: CampaignFight, players: list[Character]) -> list[Button]:
    """One that has been granted already is not offered again."""
    offers = [
        Consequence(each.actor, edit, Timing.OFFER, "Grant check", f"{subject} ({each.name})")
        for each in players
        for subject in fight.fighters[each.id].earned
        if (edit := fight.rules.reward(subject))
    ]
    consequences = Consequences(context, by_gm=True)
    consequences.apply(offers[:_CHECKS])
    return consequences.open_prompts(Card()).buttons


@routes.on(OFFERED_AID)
async def give_offered_aid(caller: Caller, key: str) -> Reply:
    prompt = await prompts.find(await require_campaign(caller), key, PromptKind.AID)
    return await give_aid(caller, prompt.character or "")


@routes.on(AID)
async def give_aid(caller: Caller, patient_key: str, *chosen: str) -> Reply:
    """The presser's character gives it. A GM who has none chooses who does."""
    async with changing(caller) as context:
        patient = context.characters.require(key=patient_key).require_playing()
        if context.rights.is_gm and not chosen and context.characters.default() is None:
            able = [Option(each.name, each.id) for each in context.characters.party() if not each.sheet.helpless]
            if not able:
                raise Refusal(f"Nobody of the party can treat {patient.name}. An NPC can, by the game's command.")
            menu = Menu("Who gives it?", AID.id(patient_key), able[:MOST_CHOICES])
            return Reply(Card(f"Who treats {patient.name}?"), [menu], private=True)
        aider = context.characters.require_acting(key=chosen[0] if chosen else None)
        return game_rolls.roll_command(context, _aid(context, aider), aider, patient)
