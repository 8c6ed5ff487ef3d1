"""Whom a fight waits for, and the pings for those whom it begins to wait for."""

from collections.abc import Iterator

from bot.engines.fights import attacks
from bot.services.core import pings
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.fighting import CampaignFight
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Reply

routes = Routes()


def can_attack(fight: CampaignFight, key: str) -> bool:
    """Planning an attack is slow, so the answer is kept until the fighter or their foes change."""
    character = fight.character(key)
    if not (opponents := fight.opponents(key)):
        return attacks.attack_refusal(fight, key) is None
    foes = [(fight.fighters[each].choices, fight.actors[each].sheet) for each in opponents]
    situation = [fight.fighters[key].choices, fight.foe_of(key), fight.unmet(key), foes]
    kept: list[tuple[object, bool]] = fight.context.derive(character, "can attack", list)
    if not kept or kept[0][0] != situation:
        kept[:] = [(situation, attacks.attack_refusal(fight, key) is None)]
    return kept[0][1]


def waiting(fight: CampaignFight) -> Iterator[Character]:
    """The players' characters who have yet to act, and can."""
    if fight.beaten:
        return
    for key, fighter in fight.fighters.items():
        if not fighter.acted and fight.stands(key) and fight.character(key).owner and can_attack(fight, key):
            yield fight.character(key)


def has_idle_player(fight: CampaignFight) -> bool:
    """Whether a player's character is standing and has not acted, whether or not they can attack."""
    return any(fight.character(key).owner and not fight.fighters[key].acted for key in fight.standing())


def caption_for_players(fight: CampaignFight) -> str:
    return f"Round {fight.number} has begun."


def caption_for_gms(fight: CampaignFight) -> str:
    """Why no player is left to wait for."""
    if "party" in fight.beaten:
        reason = "nobody of the party is standing"
    elif fight.beaten:
        reason = "no foe is standing"
    elif has_idle_player(fight):
        reason = "no other player can attack"
    else:
        reason = "everyone has acted"
    return f"Round {fight.number}: {reason}"


def gms_to_ping(before: CampaignContext, now: CampaignFight) -> list[int]:
    """The GMs, if a change has left no player to wait for."""
    context = now.context
    gms = [gm for gm in context.campaign.gms if gm != context.caller.user_id]
    if not gms or any(waiting(now)):
        return []
    return gms if any(waiting(CampaignFight.require(before, now.key))) else []


def _players_to_ping(before: CampaignContext, now: CampaignFight) -> list[int]:
    """The players whom the fight has begun to wait for in mid-round.

    All who stood as the round began were pinged then.
    """
    if before.campaign.fights[now.key].round != now.number:
        return []
    earlier = CampaignFight.require(before, now.key)
    owed = set() if earlier.beaten else {key for key in earlier.standing() if not earlier.fighters[key].acted}
    if owed.issuperset(key for key in now.standing() if not now.fighters[key].acted):
        return []
    players = (each.owner for each in waiting(now) if each.id not in owed)
    return [player for player in players if player and player != now.context.caller.user_id]


@routes.after_change
async def _tell_who_is_waited_for(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    for key in before.campaign.fights.keys() & after.campaign.fights.keys():
        now = CampaignFight.require(after, key)
        title = f"Round {now.number}"
        if gms := gms_to_ping(before, now):
            card = Card(title, "No player is left to act.", "⚔️ Fight")
            reply = pings.pinging(reply, gms, card, caption_for_gms(now))
        if players := _players_to_ping(before, now):
            card = Card(title, "The fight waits for you.", "⚔️ Fight")
            reply = pings.pinging(reply, players, card, caption_for_players(now))
    return reply
