"""The two posts of a turn order, which keep themselves current: the list, and whose turn it is."""

from bot.services.core import pings
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.models.replies import Button, Card, Reply, Style
from bot.services.models.turn_order import TurnEntry, TurnOrder
from bot.services.turns.turn_rules import acting, character_at, next_in_round, player_of, why_skipped
from bot.text.markup import bold, code, strike
from bot.text.wording import listing

NEXT = Action[str]("next")
_ORDER = "turn"
_ANNOUNCEMENT = "turn-now"
BOARDS = (_ORDER, _ANNOUNCEMENT)
routes = Routes()


def name_of(context: CampaignContext, place: TurnEntry) -> str:
    character = character_at(context, place)
    return character.name if character and character.is_public else place.name


def names_here(context: CampaignContext) -> list[str]:
    turn = context.campaign.turns.get(context.caller.channel_id)
    return [name_of(context, place) for place in turn.places] if turn else []


def board_name(kind: str, channel_id: int) -> str:
    return f"{kind}:{channel_id}"


def _next_button(turn: TurnOrder) -> Button:
    return Button("Next", NEXT.id(turn.step), Style.MAIN)


def _shown(context: CampaignContext, channel_id: int) -> object:
    if (turn := context.campaign.turns.get(channel_id)) is None:
        return None
    places = [(place, name_of(context, place), why_skipped(context, place)) for place in turn.places]
    return turn.step, turn.current, turn.expired, turn.progress.done, places


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    channels = before.campaign.turns | after.campaign.turns
    changed = [each for each in channels if _shown(before, each) != _shown(after, each)]
    return [board_name(kind, channel_id) for channel_id in changed for kind in BOARDS]


@routes.board(_ORDER, _outdated)
async def _draw_order(context: CampaignContext, key: str) -> Reply:
    return order_post(context, int(key))


@routes.board(_ANNOUNCEMENT)
async def _draw_announcement(context: CampaignContext, key: str) -> Reply:
    return announcement(context, int(key))


def order_post(context: CampaignContext, channel_id: int) -> Reply:
    # A post that cannot be edited is sent anew to the caller's channel, where only its own order belongs.
    is_here = channel_id == context.caller.channel_id
    if (turn := context.campaign.turns.get(channel_id)) is None:
        return Reply(Card("Turn order", "It has ended."), repost=is_here)
    lines = [_line(context, place, is_current=place is turn.current) for place in turn.places]
    body = "\n".join(lines) or f"Nobody is in it yet. Join like {code('/turn add name:Ada order:d20+2')}."
    card = Card("Turn order", body, f"Round {turn.round}" if turn.round else "")
    if labels := [place.name for place in turn.places if place.character is None]:
        card.footer = f"Only a label, with no sheet: {listing(labels, most=10)}"
    return Reply(card, [_next_button(turn)] if lines else (), board=board_name(_ORDER, channel_id), repost=is_here)


def _line(context: CampaignContext, place: TurnEntry, *, is_current: bool) -> str:
    name = name_of(context, place)
    marker = "▶ " if is_current else ""
    if reason := why_skipped(context, place):
        return f"{marker}{strike(name)} ({reason})"
    order = f" ({place.order})" if place.order and not place.secret else ""
    return f"{marker}{bold(name) if is_current else name}{order}"


def announcement(context: CampaignContext, channel_id: int) -> Reply:
    """Whose turn it is. Each new one takes the place of the last."""
    if (turn := context.campaign.turns.get(channel_id)) is None:
        return Reply(Card("No more turns"), final=True, repost=False)
    card = Card(name_of(context, turn.current) if turn.current else "Between turns", heading=f"Round {turn.round}")
    if positions := acting(context, turn):
        following = next_in_round(turn, positions)
        card.body = f"Then {name_of(context, turn.places[positions[0] if following is None else following])}."
    card.add("As the round began", turn.expired)
    return Reply(card, [_next_button(turn)], board=board_name(_ANNOUNCEMENT, channel_id), repost=False)


@routes.after_change
async def _tell_who_has_the_turn_now(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    """A turn passes to someone else where its character is given away, deleted or taken out of the order."""
    for channel_id, turn in after.campaign.turns.items():
        old = before.campaign.turns.get(channel_id)
        player = player_of(after, turn.current)
        if old and old.step == turn.step and player_of(before, old.current) != player:
            waited_for = [player] if player else after.campaign.gms
            users = [each for each in waited_for if each != after.caller.user_id]
            reply = pings.pinging(reply, users, Card("Your turn", "The turn order waits for you to press “Next”."))
    return reply
