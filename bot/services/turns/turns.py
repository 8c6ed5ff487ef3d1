"""The commands of a turn order. Each channel or thread runs its own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engines.core.actor import Change
from bot.engines.core.scene import Tray
from bot.engines.sheets import effects
from bot.engines.sheets.names import pick
from bot.refusal import Refusal
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.countdown import Countdown
from bot.services.core.double_taps import dropping_double_tap
from bot.services.core.fighting import CampaignFight
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import MAX_TURN_ORDERS, Character
from bot.services.models.records import Kind
from bot.services.models.replies import Card, Reply
from bot.services.models.stored import new_id
from bot.services.models.turn_order import MAX_EXPIRED, MAX_ROUNDS_BACK, EndedRound, Progress, TurnEntry, TurnOrder
from bot.services.runtime.caller import Caller
from bot.services.turns import turn_places, turn_posts, turn_rules
from bot.services.turns.adoption import changing_turns
from bot.services.turns.turn_posts import NEXT
from bot.services.turns.turn_rules import character_at
from bot.text.markup import bold, channel, code, veiled
from bot.text.wording import count, listing

routes = Routes()


def _running(context: CampaignContext) -> TurnOrder:
    if turn := context.campaign.turns.get(context.caller.channel_id):
        return turn
    elsewhere = f" There is one in {_channels(context)}." if context.campaign.turns else ""
    raise Refusal(f"No turn order is running here. A GM begins one with {code('/turn start')}.{elsewhere}")


def _channels(context: CampaignContext) -> str:
    return listing(map(channel, context.campaign.turns))


def _save(context: CampaignTransaction, turn: TurnOrder | None) -> None:
    context.save_campaign(context.campaign.with_turn(context.caller.channel_id, turn))


def _about(context: CampaignContext, *places: TurnEntry) -> list[Character]:
    return [character for place in places if (character := character_at(context, place))]


def _is_callers(context: CampaignContext, place: TurnEntry | None) -> bool:
    return turn_rules.player_of(context, place) == context.caller.user_id


async def start(caller: Caller, names: str | None) -> Reply:
    async with changing_turns(caller, starts_one=True) as context:
        context.rights.require_gm("start a turn order")
        campaign = context.campaign
        if caller.channel_id in campaign.turns:
            raise Refusal(f"A turn order is running here. Finish it with {code('/turn end')} first.")
        if len(campaign.turns) >= MAX_TURN_ORDERS:
            raise Refusal(
                f"A campaign runs at most {MAX_TURN_ORDERS} turn orders at once. End one in {_channels(context)}, "
                f"or all of them with {code('/turn end everywhere:True')}."
            )
        turn = TurnOrder(step=new_id())
        if names:
            for place in turn_places.named(context, names):
                turn = turn_places.with_place(turn, place)
        context.save_campaign(campaign.with_turn(caller.channel_id, turn))
        context.record(Card("Turn order", heading=f"Started by {caller.name}"), Kind.NOTE)
        return turn_posts.order_post(context, caller.channel_id)


async def show(caller: Caller) -> Reply:
    """Call the order's post to the foot of the channel."""
    async with changing_turns(caller) as context:
        _running(context)
        return turn_posts.order_post(context, caller.channel_id)


async def add(caller: Caller, names: str, order: str | None) -> Reply:
    async with changing_turns(caller) as context:
        turn = _running(context)
        places = turn_places.named(context, names)
        if not context.rights.is_gm and any(place.secret for place in turn.places):
            turn = _with_one_try(turn, places)
        trial = turn
        orders = []
        async for place in context.paced(places):  # Every refusal comes before a die is drawn.
            trial = turn_places.with_place(trial, place)
            orders.append(turn_places.order_of(context, place, order or "0"))
        fields = []
        async for place, its_order in context.paced(zip(places, orders, strict=True)):
            placed, text = _rolled(context, place, its_order)
            turn = turn_places.with_place(turn, placed)
            fields.append((place.name, text))
        _save(context, turn)
        card = (
            Card(*fields[0], "Joins the turn order")
            if len(fields) == 1
            else Card(listing((name for name, _ in fields), most=4), heading="Join the turn order", fields=fields)
        )
        reply = context.record_and_reply(card, kind=Kind.NOTE, about=_about(context, *places))
        reply.then = [Reply(card.as_seen(by_gm=True), private=True)] if card.has_secrets else []
        return reply


def _with_one_try(turn: TurnOrder, places: Sequence[TurnEntry]) -> TurnOrder:
    """A player who could try one number after another would find an NPC's secret number by its place."""
    placed = {*turn.self_placed, *(place.identity for place in turn.places)}
    if again := [place.name for place in places if place.identity in placed]:
        raise Refusal(f"This order has an NPC's secret number in it, so only a GM gives {again[0]} another place.")
    return turn.but(self_placed=(*turn.self_placed, *(place.identity for place in places)))


def _rolled(context: CampaignContext, place: TurnEntry, order: turn_places.Order) -> tuple[TurnEntry, str]:
    """The place with its order rolled, and how that came about."""
    tray = Tray(context.tray.dice)
    character = character_at(context, place)
    result = order.expression.roll(tray.roll)
    number = order.number(result.total)
    context.tray.throws += [replace(throw, by=place.character) for throw in tray.throws]
    values = f" ({', '.join(order.from_sheet)})" if order.from_sheet else ""
    text = f"Order {bold(number)}{values}" + (f"\n{result.working}" if tray.throws else "")
    if character is None:
        text += "\nNo known character has this name, so it is only a label."
    elif character.npc and order.from_sheet:
        return place.but(order=number, secret=True), f"Only the GM sees its number.\n{veiled(text)}"
    return place.but(order=number), text


async def remove(caller: Caller, name: str) -> Reply:
    async with changing_turns(caller) as context:
        turn = _running(context)
        names = turn_posts.names_here(context)
        index = names.index(pick(name, names, "place in the turn order"))
        if not _is_callers(context, turn.places[index]):
            context.rights.require_gm("remove someone else from the turn order")
        _save(context, turn.without(index))
        card = Card(names[index], heading="Leaves the turn order")
        return context.record_and_reply(card, kind=Kind.NOTE, about=_about(context, turn.places[index]))


@routes.on(NEXT)
async def press_next(caller: Caller, step: str) -> Reply:
    async with changing_turns(caller) as context:
        with dropping_double_tap(caller, f"turn:{caller.channel_id}"):
            return await _advance(context, step)


async def advance(caller: Caller) -> Reply:
    async with changing_turns(caller) as context:
        return await _advance(context, _running(context).step)


async def _advance(context: CampaignTransaction, step: str) -> Reply:
    turn = _running(context).but(expired=())
    if not _is_callers(context, turn.current):
        context.rights.require_gm("move on when it is someone else's turn")
    if step != turn.step:
        raise Refusal("That turn has passed. Press the latest “Next”.")
    positions = _require_acting(context, turn)
    if (following := turn_rules.next_in_round(turn, positions)) is not None:
        return _announce(context, turn_rules.moved_on(turn, following))
    countdown = Countdown(context)
    if turn.round > turn.counted:
        turn = await _end_round(context, turn, countdown)
    progress = Progress().passing(turn.places[: positions[0]])
    reply = _announce(context, turn.but(position=positions[0], round=turn.round + 1, this_round=progress))
    reply.then = countdown.tell_gms()
    return reply


async def back(caller: Caller) -> Reply:
    async with changing_turns(caller) as context:
        context.rights.require_gm("go back a turn")
        turn = _running(context).but(expired=())
        positions = _require_acting(context, turn)
        if turn.round and (earlier := turn_rules.moved_back(turn, turn.progress, positions)):
            return _announce(context, earlier)
        if turn.round <= 1:
            raise Refusal(f"There is no earlier turn to go back to. {code('/turn next')} moves on.")
        turn = turn.but(round=turn.round - 1)
        everyone = Progress(turns=tuple(place.identity for place in turn.places))
        progress = everyone
        if turn.ended and turn.ended[-1].round == turn.round:
            progress = turn.ended[-1].progress
            await _give_round_back(context, turn.ended[-1])
            turn = turn.but(ended=turn.ended[:-1], counted=turn.round - 1)
        earlier = turn_rules.moved_back(turn, progress, positions) or turn_rules.moved_back(turn, everyone, positions)
        assert earlier
        return _announce(context, earlier)


def _require_acting(context: CampaignContext, turn: TurnOrder) -> list[int]:
    if positions := turn_rules.acting(context, turn):
        return positions
    who = "Everyone in the turn order is fallen, retired or deleted" if turn.places else "Nobody is in the turn order"
    raise Refusal(f"{who}. Add someone with {code('/turn add')}, or finish with {code('/turn end')}.")


async def _end_round(context: CampaignTransaction, turn: TurnOrder, countdown: Countdown) -> TurnOrder:
    """Count down the effects of everyone in the order. A fight counts the rounds of its own fighters."""
    progress = turn.progress.after_turn_of(turn.current)
    counted = {}
    async for character in context.paced(_about(context, *turn.places)):
        fight = CampaignFight.of(context, character.id)
        if character.retired or (fight and fight.is_present(character.id)):
            continue
        spared = progress.spared.get(character.id, ())
        if losing := effects.counting(character.sheet, spared):
            counted[character.id] = tuple(losing)
            countdown.end_round(character, spared)
    expired = countdown.public
    if len(expired) > MAX_EXPIRED:
        expired = [*expired[: MAX_EXPIRED - 1], "Others wear off too"]
    ended = (*turn.ended, EndedRound(round=turn.round, progress=progress, counted=counted))
    return turn.but(counted=turn.round, expired=expired, ended=ended[-MAX_ROUNDS_BACK:])


async def _give_round_back(context: CampaignTransaction, ended: EndedRound) -> None:
    async for key, counted in context.paced(ended.counted.items()):
        if character := context.state.characters.get(key):
            context.apply(character, Change(effects.with_round_back(character.sheet, counted), ()))


def _announce(context: CampaignTransaction, turn: TurnOrder) -> Reply:
    _save(context, turn.but(vacant=False, step=new_id()))
    reply = turn_posts.announcement(context, context.caller.channel_id)
    place = turn.places[turn.position]
    context.record(replace(reply.card, body=""), Kind.NOTE, about=_about(context, place))
    player = turn_rules.player_of(context, place)
    reply.mention = [player] if player else context.campaign.gms
    return reply


async def end(caller: Caller, everywhere: bool = False) -> Reply:
    async with changing_turns(caller) as context:
        context.rights.require_gm("end the turn order")
        if everywhere and (running := len(context.campaign.turns)):
            context.save_campaign(context.campaign.but(turns={}))
            card = Card(f"{count(running, 'turn order')} ended", heading=caller.name)
        else:
            card = Card("Turn order ended", f"It reached round {_running(context).round}.", caller.name)
            _save(context, None)
        return context.record_and_reply(card, kind=Kind.NOTE)
