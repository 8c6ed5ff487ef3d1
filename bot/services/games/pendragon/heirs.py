"""Making an heir's sheet, and handing a retired parent's things down."""

from dataclasses import replace

from bot.engines.core.actor import Change
from bot.engines.core.menus import MOST_CHOICES, Option
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty import heirs
from bot.engines.games.pendragon.dynasty.kin import Child, Kin
from bot.engines.games.pendragon.sheets.parts import Parent
from bot.engines.games.pendragon.sheets.sheet import PendragonActor
from bot.engines.sharing import handing
from bot.refusal import Refusal
from bot.services.characters import creation
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, kin, setting_of, sheet_of
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Menu, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import listing

HEIR = Action[str, str]("heir")
HEIR_ONE = Action[str]("heir-one")
HAND_DOWN = Action[str, str]("hand-down")
"""The parent, and the heir. With no heir, it asks which."""
routes = Routes()


async def make(caller: Caller, name: str, character: str | None) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        return await _make(context, context.characters.require_controlled(character), name)


@routes.on(HEIR)
async def make_pressed(caller: Caller, parent_id: str, name: str) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        parent = context.rights.require_readable(context.characters.require_controlled(key=parent_id))
        if not kin.kin_of(context, npcs=parent.npc).child(actor_of(parent), name):
            raise Refusal(f"{parent.name} has no child called {name} any more. See {code('/pendragon family')}.")
        return await _make(context, parent, name)


@routes.on(HEIR_ONE)
async def make_chosen(caller: Caller, parent_id: str, *names: str) -> Reply:
    return await make_pressed(caller, parent_id, names[0])


async def _require_possible(context: CampaignContext, family: Kin, parent: PendragonActor, typed: str) -> Child:
    if not (children := {each.name: each for each in family.children(parent) if each.listed_by}):
        example = code(f"/character set entries:child {typed} aged {heirs.HEIR_AGE}")
        raise Refusal(
            f"{parent.name}'s sheet lists no child.",
            typed=f"Add one like {example}.",
            tapped="Add one with “Edit” on the sheet.",
        )
    child = children[parent.pick(typed, children, "child")]
    if child.character:
        raise Refusal(f"{child.name} has a sheet already. See {code('/pendragon family')}.")
    if child.birth.died is not None:
        raise Refusal(f"{child.name} died in the year {child.birth.died}.")
    assert child.born is not None
    heirs.require_of_age(child.name, child.born, family.setting.year)
    if child not in await kin.never_heirs_in_any_release(context, family, parent):
        raise Refusal(
            f"{child.name} has been an heir already, and a child is an heir once. "
            f"A GM can bring a deleted sheet back, or take back its making, with {code('/undo')}."
        )
    return child


async def _make(context: CampaignTransaction, parent: Character, typed: str) -> Reply:
    actor = actor_of(context.rights.require_readable(parent))
    setting = setting_of(context)
    family = kin.kin_of(context, npcs=parent.npc)
    child = await _require_possible(context, family, actor, typed)
    births = family.years_of_birth(actor)
    known = (each.name for each in context.characters.known())
    names = creation.free_names(context, heirs.with_numeral(child.name, known), parent.npc)

    other = family.other_parent(actor, child)
    sheet = heirs.heir(
        SYSTEM.usual_start(setting, context.tray), child.name, setting.year - births[child.name], actor, other
    )
    if other is None and child.birth.other_parent:
        sheet = sheet.but(other_parent=Parent(name=child.birth.other_parent, child=child.name))
    inherited: list[handing.Thing] = []
    earlier = [each for each in family.heirs(actor) if actor in family.parents(each)[:1]]
    if parent.retired and not earlier:
        left, sheet, inherited = handing.hand_down(actor.sheet, replace(actor, sheet=sheet))
        context.save(parent.but(sheet=left))
    owner = parent.owner or context.caller.user_id
    played = context.characters.default(owner)
    reply = creation.add(context, names, sheet, npc=parent.npc, hints=[], owner=parent.owner, by_the_rules=True)
    made = context.characters.require(names[0])
    for each in (context.state.characters[one.id] for one in (actor, other) if one):
        listed = sheet_of(each).heirs | {made.id: heirs.remembered(child.name, births, setting)}
        context.save(each.but(sheet=sheet_of(each).but(heirs=listed)))
    if parent.npc:
        return reply

    sentences = [f"The heir of {listing(link.name for link in sheet.parents)}."]
    if inherited:
        sentences.append(f"{made.name} inherits {listing(each.phrase for each in inherited)}.")
    if parent.retired or not parent.owner:
        sentences.append(f"{bold(made.name)} is now the active character.")
    else:
        played = played or parent
        context.save_campaign(context.campaign.with_active(owner, played))
        switch = code(f"/character use name:{made.name}")
        sentences.append(f"{bold(played.name)} stays the active character. To switch: {switch}.")
    reply.card.body = f"{' '.join(sentences)}\n{reply.card.body}"
    return reply


def choices(context: CampaignContext, parent: Character) -> list[str]:
    """The names that are offered as someone types an heir's name."""
    return [each.name for each in kin.never_heirs(kin.kin_of(context, npcs=parent.npc), actor_of(parent))]


def menu(parent: Character, children: list[Child]) -> Menu:
    options = [Option(each.name, each.name) for each in children[:MOST_CHOICES]]
    return Menu("Start an heir's sheet…", HEIR_ONE.id(parent.id), options)


def _receivers(family: Kin, parent: PendragonActor) -> list[PendragonActor]:
    """The heirs to whom a parent's things can be handed down now."""
    if not (parent.retired and handing.has_anything(parent.sheet)):
        return []
    return [each for each in family.heirs(parent) if not each.retired and each.npc == parent.npc]


def hand_down_buttons(family: Kin, parent: PendragonActor) -> list[Button]:
    receivers = _receivers(family, parent)
    chosen = receivers[0].id if len(receivers) == 1 else ""
    return [Button("Hand down", HAND_DOWN.id(parent.id, chosen))] if receivers else []


@routes.on(HAND_DOWN)
async def hand_down(caller: Caller, parent_id: str, heir_id: str) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        parent = context.rights.require_readable(context.characters.require_controlled(key=parent_id))
        receivers = {each.id: each for each in _receivers(kin.kin_of(context, npcs=parent.npc), actor_of(parent))}
        if not receivers or (heir_id and heir_id not in receivers):
            raise Refusal(f"{parent.name} has nothing left to hand down, or no such heir in play.")
        if not heir_id:
            buttons = [Button(each.name, HAND_DOWN.id(parent_id, key)) for key, each in receivers.items()]
            return Reply(Card(f"Who gets the things of {parent.name}?"), buttons[:MOST_CHOICES], private=True)
        heir = context.state.characters[heir_id]
        left, sheet, things = handing.hand_down(sheet_of(parent), heir.actor)
        if not things:
            raise Refusal(f"{heir.name} has no room for what {parent.name} has left.")
        context.apply(parent, Change(left, ()))
        context.apply(heir, Change(sheet, ()))
        body = f"{heir.name} inherits {listing(each.phrase for each in things)}."
        reply = context.record_and_reply(Card(heir.name, body, f"Handed down by {parent.name}"), secret=parent.npc)
        if heir.owner and heir.owner != caller.user_id:
            reply.mention = [heir.owner]
            reply.caption = f"{heir.name} inherits from {parent.name}."
        return reply
