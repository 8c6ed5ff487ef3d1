"""Who joins a fight, and who leaves it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

from bot.engines.core.actor import Actor
from bot.engines.core.menus import Option
from bot.engines.editing import dice_values
from bot.engines.fights.leaving import away
from bot.engines.fights.state import Side
from bot.engines.sheets.names import numbered, pick
from bot.refusal import Refusal
from bot.services.characters import templates
from bot.services.characters.templates import Template
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.fighting import CampaignFight, all_copies, other_fight, put_in_play, require_room
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.fights import board, leaving, name_lists, whole_odds
from bot.services.models.documents import Character
from bot.services.models.replies import Card, Menu, Reply
from bot.services.models.stored import new_id
from bot.services.runtime.caller import Caller
from bot.text.markup import code
from bot.text.wording import listing

OFFER_FOES = Action[str]("fight-offer")
ADD_FOE = Action[str, bool]("fight-add")
LEAVE = Action[str, str]("fight-leave")

routes = Routes()

_NPCS_OFFERED = 75


async def add(caller: Caller, foes: str | None, allies: str | None) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("add to a fight")
        fight = CampaignFight.require(context)
        before = fight.present()
        had_begun = fight.has_foes
        await add_named(context, fight, foes, "foes")
        await add_named(context, fight, allies, "party")
        if new := [key for key in fight.present() if key not in before]:
            record_joining(context, fight, "Joins the fight", new)
            if not had_begun:
                return board.pinging(fight)
            return board.welcoming(fight, new)
    return await foe_menus(fight)


def record_joining(context: CampaignTransaction, fight: CampaignFight, heading: str, keys: list[str]) -> None:
    fight.pair_up()
    fight.save(context)
    joined = [fight.character(key) for key in keys]
    context.record(Card(listing((each.name for each in joined), most=6), heading=heading), about=joined)


async def add_named(
    context: CampaignTransaction, fight: CampaignFight, typed: str | None, side: Side, *, unless_in: bool = False
) -> None:
    """Add a typed list of names to a side.

    With `unless_in`, someone who is on that side already is passed over rather than refused.
    """
    if typed is None:
        return
    async for piece in context.paced(name_lists.items(context, typed)):
        number, found = name_lists.read(context, piece)
        if isinstance(found, Template):
            _add_copies(context, fight, found, number, side)
        elif not (unless_in and found.id in fight.present(side)):
            join(context, fight, found, side)


def _add_copies(
    context: CampaignTransaction, fight: CampaignFight, template: Template, number: int, side: Side
) -> None:
    context.characters.require_room(number)
    taken = [each.name for each in context.state.characters.values()]
    original = Actor("", template.name, template.sheet, npc=True)
    for name in islice(numbered(template.name, taken), number):
        # Not through the tray: the fight's row is public, and its dice would give the copy's values away.
        sheet = dice_values.copy(context.system.sheets, original, context.setting, context.tray.dice)
        copy = Character(
            id=new_id(),
            name=name,
            sheet=sheet,
            npc=True,
            revealed=True,
            shared=context.setting.gmless,
            era=context.campaign.era,
        )
        join(context, fight, context.save(copy), side)
        fight.stored = fight.stored.but(
            copies=[*(key for key in fight.stored.copies if key in fight.fighters), copy.id]
        )


def join(context: CampaignTransaction, fight: CampaignFight, character: Character, side: Side) -> None:
    if fight.is_present(character.require_playing().id):
        another = f" For a copy, write {code(f'1 {character.name}')}." if character.npc else ""
        raise Refusal(f"{character.name} is in the fight already.{another}")
    require_room(fight, character, side)
    put_in_play(context, character)
    fight.admit(character, side)


def menus_of_foes(context: CampaignContext, action: Callable[[bool], str]) -> list[Menu]:
    """`action` gives a menu's id, from whether it is the bestiary's."""
    copies = all_copies(context)
    npcs = [each for each in templates.npcs(context).values() if not each.retired and each.id not in copies]
    beasts = [Option(name, name, each.compares) for name, each in templates.bestiary(context.system).items()]
    return [
        Menu("One of your NPCs…", action(False), [Option(each.name, each.id) for each in npcs[:_NPCS_OFFERED]]),
        Menu("From the bestiary…", action(True), beasts),
    ]


async def foe_menus(fight: CampaignFight) -> Reply:
    """Call it outside a transaction, since it waits for the odds."""
    menus = menus_of_foes(fight.context, partial(ADD_FOE.id, fight.key))
    foes = listing(fight.character(key).name for key in fight.present("foes"))
    body = f"So far: {foes}. Choose again for another." if foes else "Each choice adds one."
    card = Card("Choose the foes", body)
    if not fight.beaten:
        try:
            odds = await whole_odds.lines(fight)
        except Refusal as refusal:
            # The foe has joined by now, so the menu is shown all the same.
            odds = [str(refusal)]
        card.add(whole_odds.HEADING, odds)
    return Reply(card, menus, private=True)


def add_chosen(context: CampaignTransaction, fight: CampaignFight, chosen: str, *, from_bestiary: bool) -> None:
    """Add the foe that was picked from a menu. An NPC that is in a fight already is copied."""
    if from_bestiary:
        name = pick(chosen, templates.bestiary(context.system), "foe of the bestiary")
        _add_copies(context, fight, templates.from_bestiary(context, name), 1, "foes")
        return
    npc = context.characters.require_readable(key=chosen)
    if fight.is_present(npc.id) or other_fight(fight, npc.id):
        _add_copies(context, fight, Template.of(npc), 1, "foes")
    else:
        join(context, fight, npc, "foes")


@routes.on(OFFER_FOES)
async def offer_foes(caller: Caller, fight_key: str) -> Reply:
    context = await require_campaign(caller)
    context.rights.require_gm("add to a fight")
    return replace(await foe_menus(CampaignFight.require(context, fight_key)), replaces=True)


@routes.on(ADD_FOE)
async def add_foe(caller: Caller, fight_key: str, from_bestiary: bool, *chosen: str) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("add to a fight")
        fight = CampaignFight.require(context, fight_key)
        before = fight.present()
        had_begun = fight.has_foes
        add_chosen(context, fight, chosen[0], from_bestiary=from_bestiary)
        if fight.number == 1 and not (fight.is_under_way or any(each.foe for each in fight.fighters.values())):
            # Foes that are chosen one by one are paired as if they had been named together.
            fight.pairs = []
        record_joining(context, fight, "Joins the fight", [key for key in fight.present() if key not in before])
        posts = [] if had_begun else [board.pinging(fight)]
    return replace(await foe_menus(fight), replaces=True, then=posts)


def removable(fight: CampaignFight) -> list[str]:
    """The fighters who are present and, for a GM, those who have fled and are still held to the fight."""
    if not fight.context.rights.is_gm:
        return fight.present()
    return [*fight.present(), *away(fight)]


async def remove(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        fight = CampaignFight.require(context)
        fighters = {fight.character(key).name: key for key in removable(fight)}
        return await _leave(context, fight, fighters[pick(name, fighters, "fighter")])


@routes.on(LEAVE)
async def leave(caller: Caller, fight_key: str, key: str) -> Reply:
    async with changing(caller) as context:
        return replace(await _leave(context, CampaignFight.require(context, fight_key), key), spent=key)


async def _leave(context: CampaignTransaction, fight: CampaignFight, key: str) -> Reply:
    """A GM takes a fighter out at no cost. A player's character has to flee."""
    character = context.characters.require_controlled(key=key)
    if key not in removable(fight):
        raise Refusal(f"{character.name} is not in this fight any more.")
    if not context.rights.is_gm:
        return await leaving.flee(context, fight, key)
    fight.leave(key, excused=True)
    card = Card(character.name, heading="Leaves the fight")
    reply = context.record_and_reply(card, about=[character])
    # The board shows it.
    reply.private = True
    return board.save_and_call_gms(context, fight, reply)
