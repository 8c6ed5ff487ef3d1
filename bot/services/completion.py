"""What each option offers as it is typed. Nothing is offered that its command would keep from the caller."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from bot import dice
from bot.engines.editing import addresses
from bot.engines.sharing import handing
from bot.engines.sheets.names import completions, fold
from bot.engines.sheets.quoting import as_list_item
from bot.services.campaigns import campaigns, options
from bot.services.characters import sheet_views
from bot.services.characters.templates import names as template_names
from bot.services.core.context import CampaignContext, find_campaign, require_campaign
from bot.services.core.lookup import PARTY, by_name
from bot.services.models.documents import Character
from bot.services.rolling import planning
from bot.services.runtime.caller import Caller
from bot.services.sharing import clocks
from bot.services.turns import turn_posts
from bot.services.world import tables, world_views

_MOST_NAMES = 1000
"""A limit, since a misspelling is compared with every name on the event loop."""

Filled = Mapping[str, Any]
"""The command's other options, so far."""
Completer = Callable[[Caller, str, Filled], Awaitable[list[str]]]


def of_campaign(names: Callable[[CampaignContext, Filled], Iterable[str]], joined_by: str = "") -> Completer:
    """Completes from a campaign's names; with `joined_by`, the last of a list of them."""

    async def complete(caller: Caller, typed: str, filled: Filled) -> list[str]:
        return _completed(typed, names(await require_campaign(caller), filled), joined_by)

    return complete


def of_sheet(
    names: Callable[[CampaignContext, Character], Iterable[str]],
    game: str = "",
    joined_by: str = "",
    whose: str = "character",
) -> Completer:
    """Completes from the sheet of the character that the option `whose` names, or the first of a list."""

    def own(context: CampaignContext, filled: Filled) -> Iterable[str]:
        context.expect(game)
        first = context.characters.listed(filled[whose])[0] if filled.get(whose) else None
        return names(context, context.characters.require_readable(first))

    return of_campaign(own, joined_by)


def _completed(typed: str, names: Iterable[str], joined_by: str) -> list[str]:
    head, _, last = typed.rpartition(joined_by.strip()) if joined_by else ("", "", typed)
    # A count may stand before a name, as in `Climbing + 2 Karma`.
    number, _, rest = last.lstrip().partition(" ")
    counted = ""
    if head and number.isdigit():
        counted = f"{number} "
        last = rest
    start = f"{head.strip()}{joined_by}{counted}" if head else ""
    return [start + name for name in completions(last.strip(), names)]


def _characters(wanted: Callable[[CampaignContext, Character], bool], joined_by: str = "") -> Completer:
    def names(context: CampaignContext, _filled: Filled) -> list[str]:
        found = [each.name for each in by_name(context.characters.known()) if wanted(context, each)]
        return list(map(as_list_item, found)) if joined_by else found

    return of_campaign(names, joined_by)


readable = _characters(lambda context, each: context.rights.reads(each))
controlled = _characters(lambda context, each: context.rights.controls(each))
own = _characters(lambda context, each: each.owner == context.caller.user_id and not each.retired)
in_the_story = _characters(lambda _, each: not each.retired)
several_players = _characters(lambda _, each: not each.retired and not each.npc, ", ")
hidden_npcs = _characters(lambda _, each: not each.is_public)
revealed_npcs = _characters(lambda _, each: each.npc and each.revealed)

entries = of_sheet(sheet_views.entries_of)
removable = of_sheet(lambda context, each: addresses.removable(context.system.sheets, context.view(each)))
adjustable = of_sheet(lambda context, each: addresses.adjustable(context.system.sheets, context.view(each)))
affectable = of_sheet(
    lambda context, each: context.system.sheets.affectable(each.sheet, context.setting), joined_by=" + "
)
purchases = of_sheet(
    lambda context, each: (
        buy.name for buy in context.system.advancement.purchases(each.actor, context.scene()) if not buy.asks
    )
)

option_names = of_campaign(lambda context, _: options.declared(context.setting))
option_values = of_campaign(
    lambda context, filled: options.choices(
        options.declared(context.setting)[options.named(context.setting, filled.get("name", ""))]
    )
)
definitions = of_campaign(lambda context, _: context.system.defined(context.setting))
world = of_campaign(lambda context, _: world_views.known(context))
clock_names = of_campaign(lambda context, _: (each.name for each in clocks.known(context).values()))
loot = of_campaign(lambda context, _: (each.name for each in handing.gear_of(context.campaign.loot)))
things = of_sheet(lambda _, each: (thing.name for thing in handing.things(each.sheet)))
places = of_campaign(lambda context, _: turn_posts.names_here(context))


async def group(caller: Caller, typed: str, filled: Filled) -> list[str]:
    """The characters for whom the caller acts. A GM is also offered `party`, and more names after a comma."""
    context = await require_campaign(caller)
    if not context.rights.is_gm:
        return await controlled(caller, typed, filled)
    head, _, last = typed.rpartition(",")
    names = [each.name for each in context.characters.not_retired() if context.rights.knows(each)]
    if not head or any(fold(name).startswith(fold(typed)) for name in names):
        offers_party = len(context.characters.party()) > 1 and not context.characters.find(PARTY)
        return completions(typed, [PARTY, *names] if offers_party else names)
    named = set(map(fold, context.characters.listed(head)))
    left = completions(last.strip(), (name for name in names if fold(name) not in named))
    return [f"{head.strip()}, {as_list_item(name)}" for name in left]


def _opponents_abilities(context: CampaignContext, filled: Filled) -> Iterable[str]:
    opponent = context.characters.require(filled.get("opponent") or "")
    return (
        context.abilities(opponent).values() if context.rights.reads(opponent) else planning.common_abilities(context)
    )


def _party_abilities(context: CampaignContext, _filled: Filled) -> Iterable[str]:
    names = dict.fromkeys(planning.common_abilities(context))
    for character in context.characters.party()[:25]:
        if len(names) < _MOST_NAMES:
            names |= dict.fromkeys(context.abilities(character).values())
    return names


against = of_campaign(_opponents_abilities, " + ")
called = of_campaign(_party_abilities, " + ")
party_abilities = of_campaign(_party_abilities)


async def what(caller: Caller, typed: str, filled: Filled) -> list[str]:
    """What was typed comes first where it is dice, so that a tap on the list does not replace it."""
    if dice.looks_like_dice(typed):
        return [typed]
    names = list(await caller.runtime.macros(caller.user_id))
    if context := await find_campaign(caller):
        character = (
            context.characters.require(filled["character"]) if filled.get("character") else context.characters.default()
        )
        if character and context.rights.reads(character):
            names = [
                *context.abilities(character).values(),
                *context.system.rolls.named_dice(character.sheet, context.setting),
                *names,
            ]
        if "+" not in typed:
            names += [each.name for each in tables.known(context).values()]
    return _completed(typed, names, " + ")


async def macros(caller: Caller, typed: str, _filled: Filled) -> list[str]:
    return completions(typed, await caller.runtime.macros(caller.user_id))


async def campaign_names(caller: Caller, typed: str, _filled: Filled) -> list[str]:
    return completions(typed, await campaigns.within_reach(caller))


async def templates(caller: Caller, typed: str, _filled: Filled) -> list[str]:
    return completions(typed, await template_names(await require_campaign(caller)))
