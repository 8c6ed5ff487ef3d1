"""What new NPCs are copied from.

That is an NPC, the game's bestiary, an NPC of another campaign that the caller runs, or an entry of the world.
"""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

import data
from bot.dice import system_dice
from bot.engines.core.actor import Actor
from bot.engines.core.system import System
from bot.engines.editing import applying, dice_values
from bot.engines.sheets import quoting
from bot.engines.sheets.documents import Sheet
from bot.engines.sheets.names import find, pick
from bot.refusal import Refusal
from bot.services.core.context import CampaignContext
from bot.services.core.lookup import by_name
from bot.services.models.documents import Character
from bot.services.models.world import WorldEntry
from bot.services.world import world_views


class Template(NamedTuple):
    name: str
    sheet: Sheet
    """Fresh and unhurt."""

    @classmethod
    def of(cls, npc: Character) -> "Template":
        return cls(npc.name, npc.sheet.fresh())


class Beast(NamedTuple):
    """An entry of a bestiary."""

    description: str
    beaten: int
    """How many duels in ten a usual start wins against it."""
    two_beaten: int
    """The same against two of it at once."""
    entries: str

    @property
    def compares(self) -> str:
        return f"Alone, a usual start wins {self.beaten} in 10 against one, and {self.two_beaten} in 10 against two"


@cache
def bestiary(system: System) -> dict[str, Beast]:
    """A game with no rules for combat has none."""
    listed = data.load(f"bestiary/{system.key}") if system.combat else {}
    return {name: Beast(**values) for name, values in listed.items()}


def from_bestiary(context: CampaignContext, name: str) -> Template:
    beast = bestiary(context.system)[name]
    rules = context.system.sheets
    sheet, _ = applying.set_entries(rules, Actor("", name, rules.sheet_type(), True), beast.entries, context.setting)
    return Template(name, sheet.but(description=f"{beast.description} {beast.compares}."))


def _entries(context: CampaignContext) -> dict[str, WorldEntry]:
    return {name: each for name, each in world_views.known(context).items() if each.may_have_sheet}


def from_entry(context: CampaignContext, entry: WorldEntry) -> Template:
    """The sheet that an entry's text spells out as entries. Any other text becomes a blank sheet's description."""
    rules = context.system.sheets
    blank = Actor("", entry.name, rules.sheet_type(), True)
    sheet = blank.sheet.but(description=entry.text)
    # One phrase that ends in a number, such as an address, is no list of values.
    if len(quoting.pieces(entry.text)) > 1 or dice_values.may_hold_dice(entry.text):
        with suppress(Refusal):
            # Each copy rolls any dice again, with the campaign's own.
            sheet, _ = dice_values.set_entries(rules, blank, entry.text, context.setting, system_dice)
    return Template(entry.name, sheet)


def npcs(context: CampaignContext) -> dict[str, Character]:
    """The campaign's NPCs whose sheets the caller may read."""
    everyone = context.state.characters.values()
    return {each.name: each for each in by_name(each for each in everyone if each.npc and context.rights.reads(each))}


async def _npcs_elsewhere(context: CampaignContext) -> dict[str, Character]:
    """The NPCs of this server's other campaigns of the same game, where the caller is a named GM."""
    caller = context.caller
    found: dict[str, Character] = {}
    joined = set(await caller.runtime.database.campaigns_of(caller.user_id)) - {context.state.id}
    for campaign_id in (await caller.runtime.database.campaigns_in(caller.server())).values():
        if campaign_id in joined and (state := await caller.runtime.read(campaign_id)):
            other = CampaignContext(caller, state)
            if other.system is context.system and other.rights.is_named_gm:
                found = npcs(other) | found
    return found


async def names(context: CampaignContext) -> list[str]:
    """What `resolve` takes, for a completion."""
    if not context.rights.is_gm:
        return []
    return [*npcs(context), *bestiary(context.system), *await _npcs_elsewhere(context), *_entries(context)]


async def resolve(context: CampaignContext, typed: str) -> Template:
    """Call it outside a transaction: it may wait for another campaign's lock."""
    context.rights.require_gm("make an NPC")
    if character := context.characters.find(typed):
        if not context.rights.require_readable(character).npc:
            raise Refusal(f"{character.name} is a player character, and a template has to be an NPC.")
        return Template.of(character)
    if name := find(typed, bestiary(context.system)):
        return from_bestiary(context, name)
    here = npcs(context)
    elsewhere = await _npcs_elsewhere(context)
    entries = {name: each for name, each in _entries(context).items() if not find(name, [*here, *elsewhere])}
    known = dict.fromkeys([*here, *bestiary(context.system), *elsewhere, *entries])
    name = pick(typed, known, "NPC or foe of the bestiary")
    if name in here:
        return Template.of(here[name])
    if name in bestiary(context.system):
        return from_bestiary(context, name)
    if name in entries:
        return from_entry(context, entries[name])
    sheet = elsewhere[name].sheet.fresh()
    try:
        context.system.sheets.verify(Actor("", name, sheet, True), context.setting)
    except Refusal as refusal:
        raise refusal.after(f"{name} is from another campaign, and does not fit this one.") from None
    return Template(name, sheet)
