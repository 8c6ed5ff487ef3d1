"""`/loot`: a GM adds to the party's loot, and characters take it, split it, and give things to each other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.engines.core.actor import Actor, Change
from bot.engines.editing.edits import changed_lines
from bot.engines.sharing import handing, hauls
from bot.engines.sharing.handing import Gear, Thing
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.names import pick
from bot.refusal import Refusal
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Reply
from bot.services.rolling.resolving import reveal_npcs
from bot.services.runtime.caller import Caller
from bot.services.sharing import loot_post
from bot.text.markup import code
from bot.text.wording import listing

routes = Routes()

_TITLE = "The party's loot"

Holder = Character | None
"""Who has a thing. None is the party's loot."""


async def add(caller: Caller, items: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("add to the loot")
        loot = context.campaign.loot
        blank = context.system.sheets.sheet_type().but(gear=loot)
        haul = hauls.read(context.system.sheets.view(Actor("", "", blank), context.setting), items)
        # With each die at its highest, any refusal comes before the dice are rolled.
        hauls.refuse_too_much(handing.with_things(loot, hauls.rolled(haul, lambda count, sides: [sides] * count)))
        add_haul(context, hauls.rolled(haul, context.tray.roll))
    return await loot_post.show(caller)


def add_haul(context: CampaignTransaction, things: Sequence[Thing]) -> None:
    _save_loot(context, handing.with_things(context.campaign.loot, things))
    context.record(Card(_TITLE, _phrases(things) or "Nothing", f"Added by {context.caller.name}"), is_haul=True)


def _save_loot(context: CampaignTransaction, loot: Gear) -> None:
    hauls.refuse_too_much(loot)
    context.save_campaign(context.campaign.but(loot=loot))


def _phrases(things: Iterable[Thing]) -> str:
    return listing(each.phrase for each in things)


def _actor(context: CampaignContext, holder: Holder) -> Actor[Sheet]:
    return context.state.characters[holder.id].actor if holder else handing.as_loot(context.campaign.loot)


def things_of(context: CampaignContext, holder: Holder) -> list[Thing]:
    """What a holder can hand over, or a refusal if that is nothing."""
    if things := handing.things(_actor(context, holder).sheet):
        return things
    if holder:
        raise Refusal(f"{holder.name} has no gear to give. Add some with “Edit” on the {code('/sheet')}.")
    raise Refusal(f"There is nothing in the loot. A GM adds to it with {code('/loot add')}.")


def _named(context: CampaignContext, holder: Holder, typed: str, amount: int | None) -> Thing:
    things = {each.name: each for each in reversed(things_of(context, holder))}
    kind = f"gear of {holder.name}'s" if holder else "thing in the loot"
    return part_of(things[pick(typed, list(reversed(things)), kind)], amount, holder)


def part_of(thing: Thing, amount: int | None, holder: Holder) -> Thing:
    """So many of a thing or, with no amount, all of it."""
    if amount is not None and amount > thing.amount:
        held = thing.phrase if thing.is_counted else f"one {thing.name}"
        raise Refusal(f"{holder.name if holder else 'The loot'} has only {held}.")
    return thing if amount is None else thing._replace(amount=amount)


async def remove(caller: Caller, item: str, amount: int | None) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("remove something from the loot")
        thing = _named(context, None, item, amount)
        _save_loot(context, handing.without(_actor(context, None).sheet, [thing]).gear)
        context.record(Card(_TITLE, f"The GM removed {thing.phrase}.", f"Changed by {caller.name}"))
    return await loot_post.show(caller)


async def take(caller: Caller, item: str, amount: int | None, name: str | None) -> Reply:
    async with changing(caller) as context:
        taker = context.characters.require_editable(name)
        hand_over(context, None, taker, _named(context, None, item, amount))
    return await loot_post.show(caller)


async def give(caller: Caller, item: str, to: str | None, amount: int | None, name: str | None) -> Reply:
    async with changing(caller) as context:
        giver = context.characters.require_editable(name)
        receiver = None if to is None or _is_the_party(context, to) else context.characters.require(to)
        reply = hand_over(context, giver, receiver, _named(context, giver, item, amount))
    return reply if receiver else await loot_post.show(caller)


def _is_the_party(context: CampaignContext, typed: str) -> bool:
    return typed.casefold() in ("party", "loot") and context.characters.find(typed) is None


def hand_over(context: CampaignTransaction, giver: Holder, receiver: Holder, thing: Thing) -> Reply:
    """Move a thing, and return the reply that says so. The caller's right to act has been checked."""
    if giver and receiver and giver.id == receiver.id:
        raise Refusal(
            f"{giver.name} has that already.",
            typed=f"Name someone else in {code('to:')}.",
            tapped="Choose someone else.",
        )
    characters = [each.require_playing() for each in (giver, receiver) if each]
    is_secret = len(characters) == 2 and all(each.npc for each in characters)
    if not is_secret:
        reveal_npcs(context, characters)
    given, received, moved = handing.hand_over(_actor(context, giver).sheet, _actor(context, receiver), thing)
    if not moved.amount:
        raise Refusal(f"{receiver.name if receiver else 'The loot'} has no room for more {thing.name}.")
    card = Card(_TITLE, _sentence(giver, receiver, moved, thing), f"Changed by {context.caller.name}")
    for holder, sheet in ((giver, given), (receiver, received)):
        lines = _store(context, holder, sheet)
        if giver and receiver and holder and moved.is_counted and (is_secret or not holder.npc):
            card.add(holder.name, lines)
    if giver and receiver:
        card.title = "A gift"
    reply = context.record_and_reply(card, secret=is_secret)
    if giver and receiver and receiver.owner and receiver.owner != context.caller.user_id:
        reply.mention = [receiver.owner]
        reply.caption = f"{giver.name} gives you {moved.phrase}"
    return reply


def _sentence(giver: Holder, receiver: Holder, moved: Thing, offered: Thing) -> str:
    if giver and receiver:
        done = f"{giver.name} gave {moved.phrase} to {receiver.name}"
    elif giver:
        done = f"{giver.name} put in {moved.phrase}"
    else:
        assert receiver
        done = f"{receiver.name} took {moved.phrase}"
    return f"{done}." if moved.amount == offered.amount else f"{done}, and no more would fit."


def _store(context: CampaignTransaction, holder: Holder, sheet: Sheet) -> list[str]:
    """Save what a holder has now, and return the lines that say what changed on their sheet."""
    if holder is None:
        _save_loot(context, sheet.gear)
        return []
    character = context.state.characters[holder.id]
    lines = changed_lines(character.actor, sheet, context.scene())
    context.apply(character, Change(sheet, lines))
    return lines


async def split(caller: Caller, item: str | None) -> Reply:
    async with changing(caller) as context:
        await _split(context, item)
    return await loot_post.show(caller)


@routes.on(loot_post.SPLIT)
async def split_from_post(caller: Caller, shown: str) -> Reply:
    async with changing(caller) as context:
        if shown != loot_post.split_stamp(context):
            caller.aftermath.stale_boards.append(loot_post.BOARD)
            raise Refusal("The loot has changed since that was shown, so nothing was split. Look at it again.")
        await _split(context, None)
    return replace(await loot_post.show(caller), replaces=True)


async def _split(context: CampaignTransaction, item: str | None) -> None:
    if not (context.rights.is_gm or context.characters.own()):
        raise Refusal(f"Only a GM, or someone with a character, can split the loot. See {code('/character create')}.")
    context.characters.require_party()
    if not (party := loot_post.sharers(context)):
        raise Refusal("Every character still waits for a GM's “Grant”, so nobody can get a share yet.")
    wanted = things_of(context, None) if item is None else [_named(context, None, item, None)]
    loot = _actor(context, None).sheet
    if not (shares := handing.shares({each.name: loot.gear[each.name] for each in wanted}, len(party))):
        what = "nothing in the loot" if item is None else f"not enough {wanted[0].name}"
        raise Refusal(f"There is {what} to give each of the party's {len(party)} a share. “Take” hands out the rest.")
    received: dict[tuple[Thing, ...], list[str]] = {}
    async for character in context.paced(party):
        try:
            loot, sheet, moved = handing.hand_over_all(loot, character.actor, shares)
        except Refusal as refusal:
            raise refusal.after(f"Nothing was split, because of {character.name}.") from None
        if moved:
            context.apply(character, Change(sheet, ()))
        received.setdefault(tuple(moved), []).append(character.name)
    if not any(received):
        raise Refusal(f"Nobody has room for more {listing((each.name for each in shares), 'or')}.")
    _save_loot(context, loot.gear)
    sentences = [
        f"{listing(names)} {'each ' if len(names) > 1 else ''}got {_phrases(moved)}."
        if moved
        else f"{listing(names)} had no room."
        for moved, names in received.items()
    ]
    context.record(Card(_TITLE, " ".join(sentences), f"Split by {context.caller.name}"))
