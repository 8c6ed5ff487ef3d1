"""Taking and giving by taps: a private panel of things and, for a gift, one of those who can receive it."""

from collections.abc import Sequence

from bot.engines.core.menus import MOST_CHOICES, Input, Option, Pick
from bot.engines.rolling.arithmetic import whole_number
from bot.engines.sharing.handing import Thing
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import find
from bot.refusal import Refusal
from bot.services.characters.sheet_views import GIVE
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.replies import Button, Card, Control, Form, Menu, Reply
from bot.services.runtime.caller import Caller
from bot.services.sharing import loot, loot_post
from bot.services.sharing.loot import Holder
from bot.text.markup import code
from bot.text.wording import quoted

# Each action's first two arguments are the giver and the receiver: a character's id, `_LOOT` or `_UNCHOSEN`.
THINGS = Action[str, str, int]("hand-page")
HAND = Action[str, str, str]("hand")
CHOOSE_THING = Action[str, str]("hand-thing")
CHOOSE_RECEIVER = Action[str, str]("hand-to")
SOME_FORM = Action[str, str]("hand-some")
SOME = Action[str, str]("hand-count")
routes = Routes()

_LOOT = "*"
_UNCHOSEN = "?"
_MOST_BUTTONS = 15
"""A longer list is a menu, which takes one more tap."""
_CHANGED = "That has been taken, or its count has changed, since it was shown. Nothing was moved."


@routes.on(loot_post.TAKE)
async def offer_loot(caller: Caller) -> Reply:
    return await show_things(caller, _LOOT, await _own_id(caller, "take"), 0)


@routes.on(loot_post.PUT_IN)
async def offer_to_put_in(caller: Caller) -> Reply:
    return await show_things(caller, await _own_id(caller, "give"), _LOOT, 0)


@routes.on(GIVE)
async def offer_to_give(caller: Caller, character_id: str) -> Reply:
    return await show_things(caller, character_id, _UNCHOSEN, 0)


async def _own_id(caller: Caller, command: str) -> str:
    context = await require_campaign(caller)
    if context.rights.is_gm and not context.characters.own():
        raise Refusal(
            f"That button is for a player's character. A GM adds with {code('/loot add')}, and acts for someone with "
            f"{code(f'/loot {command} character:')}."
        )
    return context.characters.require_acting().id


def _holders(context: CampaignContext, giver_id: str, receiver_id: str) -> tuple[Holder, Holder]:
    """The caller has to act for the giver or, where that is the loot, for the receiver."""
    if giver_id == _LOOT:
        return None, context.characters.require_editable(key=receiver_id)
    giver = context.characters.require_editable(key=giver_id)
    return giver, None if receiver_id in (_LOOT, _UNCHOSEN) else context.characters.require(key=receiver_id)


def _choices(menu: str, options: Sequence[Option], button_ids: Sequence[str]) -> list[Control]:
    if len(options) > _MOST_BUTTONS:
        return [Menu("Choose…", menu, options)]
    return [Button(option.label, button_id) for option, button_id in zip(options, button_ids, strict=True)]


@routes.on(THINGS)
async def show_things(caller: Caller, giver_id: str, receiver_id: str, page: int) -> Reply:
    context = await require_campaign(caller)
    giver, receiver = _holders(context, giver_id, receiver_id)
    things = [each for each in loot.things_of(context, giver) if _has_room(receiver, each)]
    if not things and receiver:
        raise Refusal(f"{receiver.name} has no room for any of what is left.")
    options = [Option(each.label, stamp(each)) for each in things]
    button_ids = [HAND.id(giver_id, receiver_id, option.value) for option in options]
    controls = _choices(CHOOSE_THING.id(giver_id, receiver_id), options, button_ids)
    if any(each.amount > 1 for each in things):
        controls.append(Button("Only some", SOME_FORM.id(giver_id, receiver_id), new_row=True))
    card = Card(_title(giver, receiver, receiver_id))
    return Reply(card, controls, private=True, pager=THINGS.pager(giver_id, receiver_id), page=page)


def _has_room(receiver: Holder, thing: Thing) -> bool:
    """A counter at its maximum takes no more. An NPC's counters are secret, so one is always offered."""
    if receiver is None or receiver.npc:
        return True
    sheet = receiver.sheet
    name = find(thing.name, sheet.counter_limits)
    return name is None or sheet.counters[name] < sheet.counter_limits[name]


def _title(giver: Holder, receiver: Holder, receiver_id: str) -> str:
    if giver is None:
        assert receiver
        return f"What does {receiver.name} take?"
    return f"What does {giver.name} {'put in' if receiver_id == _LOOT else 'give'}?"


def _receivers(context: CampaignContext, giver_id: str) -> list[Option]:
    """The party first, then the loot, and then the NPCs that the players know of."""
    others = [each for each in context.characters.not_retired() if each.is_public and each.id != giver_id]
    players = [Option(each.name, each.id) for each in others if not each.npc]
    return [*players, Option("The party's loot", _LOOT), *(Option(each.name, each.id) for each in others if each.npc)]


def _shown(context: CampaignContext, giver: Holder, shown: str) -> Thing:
    if thing := next((each for each in loot.things_of(context, giver) if stamp(each) == shown), None):
        return thing
    raise Refusal(_CHANGED)


@routes.on(CHOOSE_THING)
async def choose_thing(caller: Caller, giver_id: str, receiver_id: str, *chosen: str) -> Reply:
    return await hand(caller, giver_id, receiver_id, chosen[0])


@routes.on(CHOOSE_RECEIVER)
async def choose_receiver(caller: Caller, giver_id: str, shown: str, *chosen: str) -> Reply:
    return await hand(caller, giver_id, chosen[0], shown)


@routes.on(HAND)
async def hand(caller: Caller, giver_id: str, receiver_id: str, shown: str) -> Reply:
    async with changing(caller) as context:
        giver, receiver = _holders(context, giver_id, receiver_id)
        thing = _shown(context, giver, shown)
        if receiver_id != _UNCHOSEN:
            return _hand_over(context, giver, receiver, thing)
        able = (
            each for each in _receivers(context, giver_id) if _has_room(context.state.characters.get(each.value), thing)
        )
        options = list(able)[: 4 * MOST_CHOICES]
        controls = _choices(
            CHOOSE_RECEIVER.id(giver_id, shown),
            options,
            [HAND.id(giver_id, option.value, shown) for option in options],
        )
        return Reply(Card(f"Who gets {thing.phrase}?"), controls, private=True, replaces=True)


def _hand_over(context: CampaignTransaction, giver: Holder, receiver: Holder, thing: Thing) -> Reply:
    """The panel says what was done. A gift is posted, and the loot's own post tells of the rest."""
    done = loot.hand_over(context, giver, receiver, thing)
    posts = [done] if giver and receiver and not done.private else []
    return Reply(Card("Done", done.card.body), private=True, replaces=True, then=posts)


def _key(thing: Thing) -> str:
    """What names a thing whatever its count is now."""
    return stamp(thing.name, thing.is_counter)


@routes.on(SOME_FORM)
async def ask_how_many(caller: Caller, giver_id: str, receiver_id: str) -> Form:
    context = await require_campaign(caller)
    giver, receiver = _holders(context, giver_id, receiver_id)
    counted = [Option(each.label, _key(each)) for each in loot.things_of(context, giver) if each.amount > 1]
    if not counted:
        raise Refusal(_CHANGED)
    questions: list[Input] = [
        Pick("What", counted[:MOST_CHOICES], counted[0].value),
        Question("How many", "1", required=True, longest=9),
    ]
    if receiver_id == _UNCHOSEN:
        receivers = _receivers(context, giver_id)[:MOST_CHOICES]
        questions.append(Pick("To whom", receivers, receivers[0].value))
    return Form(_title(giver, receiver, receiver_id), SOME.id(giver_id, receiver_id), questions)


@routes.on(SOME)
async def hand_some(caller: Caller, giver_id: str, receiver_id: str, *answers: str) -> Reply:
    key, typed, *chosen = answers
    if (amount := whole_number(typed)) is None or amount < 1:
        raise Refusal(f"“How many” takes a whole number from 1 up, not {quoted(typed)}.")
    async with changing(caller) as context:
        giver, receiver = _holders(context, giver_id, chosen[0] if chosen else receiver_id)
        if (thing := next((each for each in loot.things_of(context, giver) if _key(each) == key), None)) is None:
            raise Refusal(_CHANGED)
        return _hand_over(context, giver, receiver, loot.part_of(thing, amount, giver))
