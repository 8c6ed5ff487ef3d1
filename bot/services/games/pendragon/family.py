"""Winter's Family step, and a family's own controls: marrying, naming, and recording a death."""

from dataclasses import replace

from bot.engines.core.actor import Change, Deed
from bot.engines.core.menus import Option
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty import family_step
from bot.engines.games.pendragon.dynasty.family_changes import Marry, with_child_renamed
from bot.engines.games.pendragon.dynasty.family_step import FamilyYear, UnusedNames
from bot.engines.games.pendragon.dynasty.kin import Kin
from bot.engines.games.pendragon.winter.training import has_training_left
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import MAX_NAME, clean_name, find, look_alike
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core import gathering
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.double_taps import dropping_double_tap
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, kin, setting_of, sheet_of
from bot.services.games.pendragon.winter import (
    FAMILY,
    FAMILY_OF,
    TRAINING_OF,
    named_or_own,
    of_this_winter,
    with_something_left,
)
from bot.services.models.documents import Character
from bot.services.models.replies import Answer, Button, Card, Control, Form, Menu, Reply, Style
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code

MARRY = Action[str]("marry")
NAME_CHILD = Action[str, str]("name-child")
NAME_ONE = Action[str]("name-one")
WHO_DIED = Action[str]("who-died")
DIED = Action[str, str]("died")
DIED_ONE = Action[str]("died-one")
routes = Routes()

_SECTION = "Family"
_MOST_BUTTONS = 10
_MOST_NEWBORN = 3


def pass_year(context: CampaignTransaction, family: Kin, names: UnusedNames, character: Character) -> FamilyYear:
    """Roll one character's Family step, and write it to the sheets."""
    setting = setting_of(context)
    actor = actor_of(character)
    rolled = family_step.roll_family(actor, kin.why_alone(context, family, character), names, setting, context.tray)
    sheet = family_step.after_step(actor.sheet, rolled, setting)
    context.apply(character, Change(sheet, ()))
    if rolled.birth_roll and (partner := family.partner(actor)):
        other = context.state.characters[partner.id]
        context.apply(other, Change(family_step.with_births(sheet_of(other), rolled, setting.year), ()))
    return rolled


@routes.on(FAMILY)
async def roll_own(caller: Caller, year: int) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        of_this_winter(context, year)
        # A second tap would roll for the player's next character.
        with dropping_double_tap(caller, f"family:{caller.user_id}"):
            return _roll(context, with_something_left(context, lambda each: not sheet_of(each).family_rolled))


@routes.on(FAMILY_OF)
async def roll_for(caller: Caller, year: int, character_id: str) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        of_this_winter(context, year)
        return _roll(context, named_or_own(context, character_id, lambda each: not sheet_of(each).family_rolled))


def _roll(context: CampaignTransaction, character: Character) -> Reply:
    sheet = sheet_of(character)
    if character.npc:
        raise Refusal(f"{character.name} is an NPC, and NPCs only grow older.")
    if sheet.family_rolled:
        raise Refusal(
            f"{character.name} has rolled for the family, which is once a year. See {code('/pendragon family')}."
        )
    family = kin.kin_of(context)
    rolled = pass_year(context, family, UnusedNames(kin.names_in_use(context, family)), character)
    context.chronicle(Deed("", rolled.event), character)
    lines = "\n".join(family_step.family_lines(sheet, rolled))
    card = Card(character.name, lines, f"Family, in the year {setting_of(context).year}")
    reply = context.record_and_reply(card, about=kin.spouses_of(context, [character]))
    partner = family.partner(actor_of(character)) if rolled.births else None
    if partner and (owner := context.state.characters[partner.id].owner) and owner != context.caller.user_id:
        reply.mention = [owner]
        reply.caption = f"A child is born to {character.name} and {partner.name}."
    return gathering.gather(context, reply, gathering.as_advancement(context, character, _SECTION, lines))


def may_marry(context: CampaignContext, character: Character) -> bool:
    """Whether the character has no spouse who is living and in play."""
    spouse = sheet_of(character).spouse
    if spouse is None or spouse.died is not None:
        return True
    return context.characters.find(spouse.name) is not None and bool(
        kin.why_alone(context, kin.kin_of(context), character)
    )


@routes.next_steps
def _rest_of_winter(context: CampaignContext, character: Character) -> list[Button]:
    """What is left of a character's winter, under its post, since the checklist has scrolled away by then."""
    if context.system is not SYSTEM or not setting_of(context).winter or character.retired:
        return []
    sheet = sheet_of(character)
    year = setting_of(context).year
    buttons = []
    if has_training_left(sheet) and not sheet.helpless:
        buttons.append(Button("Train", TRAINING_OF.id(year, character.id), Style.MAIN))
    if not sheet.family_rolled:
        return [*buttons, Button("Family", FAMILY_OF.id(year, character.id), Style.MAIN)]
    newborn = [name for name, born in sheet.children.items() if born == year and sheet.birth_of(name).died is None]
    buttons += [Button(f"Rename {name}", NAME_CHILD.id(character.id, name)) for name in newborn[:_MOST_NEWBORN]]
    if may_marry(context, character):
        buttons.append(Button("Marry", MARRY.id(character.id)))
    return buttons


@routes.on(MARRY)
async def marry(caller: Caller, character_id: str, *answers: str) -> Answer:
    async with changing(caller, SYSTEM.key) as context:
        character = context.characters.require_editable(key=character_id)
        if not may_marry(context, character):
            change = code("/character set entries:spouse Name")
            spouse = sheet_of(character).spouse_name
            raise Refusal(f"{character.name} is married to {spouse} already. To change that, use {change}.")
        if not answers:
            question = Question("The spouse's name", required=True, longest=MAX_NAME)
            return Form(f"{character.name} marries", MARRY.id(character_id), [question])
        return sheet_changes.apply_or_request(context, character, Marry(name=clean_name(answers[0])))


@routes.on(NAME_ONE)
async def name_chosen(caller: Caller, character_id: str, *children: str) -> Answer:
    return await name_child(caller, character_id, children[0])


def _acting_parent(context: CampaignContext, character_id: str) -> Character:
    """The parent that a button names or, for the player of a couple's other half, that one."""
    named = context.characters.require(key=character_id)
    if not (named.npc or context.rights.controls(named)) and (partner := kin.kin_of(context).partner(actor_of(named))):
        character_id = partner.id
    return context.characters.require_editable(key=character_id)


@routes.on(NAME_CHILD)
async def name_child(caller: Caller, character_id: str, typed: str, *answers: str) -> Answer:
    """A name changes no value, so a parent needs no GM for it."""
    async with changing(caller, SYSTEM.key) as context:
        parent = _acting_parent(context, character_id)
        family = kin.kin_of(context, npcs=parent.npc)
        actor = actor_of(parent)
        if (child := family.child(actor, typed)) is None:
            raise Refusal(f"{parent.name} has no child called {typed} any more. See {code('/pendragon family')}.")
        if child.character:
            raise Refusal(f"{typed} has a sheet, which {code('/character rename')} renames.")
        if child.birth.died is None and child not in await kin.never_heirs_in_any_release(context, family, actor):
            raise Refusal(f"{typed} has been an heir, and so keeps that name in the family.")
        if not answers:
            question = Question("The child's name", start=typed, required=True, longest=MAX_NAME)
            return Form(f"Rename {typed}", NAME_CHILD.id(character_id, typed), [question])
        name = clean_name(answers[0])
        listers = [each for key in child.listed_by if (each := context.state.characters[key]).npc == parent.npc]
        siblings = {each.name for each in family.children(actor)}.union(*(sheet_of(each).children for each in listers))
        if name == typed or look_alike(name, siblings - {typed}):
            raise Refusal(f"{parent.name} has a child called {name} already. Choose another name.")
        for each in listers:
            context.apply(each, Change(with_child_renamed(sheet_of(each), typed, name), ()))
        if not any(find(name, sheet_of(context.state.characters[each.id]).births) for each in listers):
            # The journal has this birth under the old name.
            context.chronicle(Deed("renames", f"{typed} {name}"), parent)
        line = f"{typed} is now called {bold(name)}."
        reply = context.record_and_reply(Card(parent.name, line, f"Named by {caller.name}"), secret=parent.npc)
        if not setting_of(context).winter:
            return reply
        return gathering.gather(context, reply, gathering.as_advancement(context, parent, _SECTION, line))


def living_without_sheets(family: Kin, character: Character) -> list[Option]:
    """The spouse and the children whose death can be recorded. One who has a sheet is retired instead."""
    actor = actor_of(character)
    spouse = actor.sheet.spouse
    found = []
    if spouse and spouse.died is None and not family.named(spouse.name):
        found.append(Option(spouse.name, stamp("spouse", spouse.name), "Spouse"))
    unplayed = (each for each in family.children(actor) if each.is_living_without_sheet)
    return found + [Option(each.name, stamp("child", each.name), "Child") for each in unplayed]


@routes.on(WHO_DIED)
async def ask_who_died(caller: Caller, character_id: str) -> Reply:
    context = await require_campaign(caller, SYSTEM.key)
    character = context.rights.require_readable(context.characters.require_controlled(key=character_id))
    if not (living := living_without_sheets(kin.kin_of(context, npcs=character.npc), character)):
        raise Refusal(f"{character.name} has no living spouse or child without a sheet.")
    controls: list[Control] = [Menu("Choose…", DIED_ONE.id(character_id), living)]
    if len(living) <= _MOST_BUTTONS:
        controls = [Button(each.label, DIED.id(character_id, each.value)) for each in living]
    body = (
        f"This records the year {setting_of(context).year}. For someone with a sheet, use {code('/character retire')}."
    )
    return Reply(Card("Who has died?", body, f"The family of {character.name}"), controls, private=True)


@routes.on(DIED_ONE)
async def record_chosen_death(caller: Caller, character_id: str, *chosen: str) -> Reply:
    return await record_death(caller, character_id, chosen[0])


@routes.on(DIED)
async def record_death(caller: Caller, character_id: str, shown: str) -> Reply:
    """A death changes no value, so it needs no GM."""
    async with changing(caller, SYSTEM.key) as context:
        character = context.rights.require_readable(context.characters.require_controlled(key=character_id))
        family = kin.kin_of(context, npcs=character.npc)
        name = next((each.label for each in living_without_sheets(family, character) if each.value == shown), None)
        if name is None:
            raise Refusal(
                f"That death is recorded already, or the family has changed. See {code('/pendragon family')}."
            )
        year = setting_of(context).year
        sheet = sheet_of(character)
        if shown == stamp("spouse", name) and sheet.spouse:
            context.apply(character, Change(sheet.but(spouse=sheet.spouse.but(died=year)), ()))
        elif child := family.child(actor_of(character), name):
            # Any other sheet that lists the child follows.
            lister = context.state.characters[child.listed_by[0]]
            sheet = sheet_of(lister)
            births = sheet.births | {name: sheet.birth_of(name).but(died=year)}
            context.apply(lister, Change(sheet.but(births=births), ()))
        card = Card(f"{name} has died", f"In the year {year}.", f"The family of {character.name}")
        post = context.record_and_reply(card, secret=character.npc, about=[character])
        if post.private:
            return replace(post, replaces=True)
        return Reply(Card(body="Recorded."), private=True, replaces=True, then=[post])
