"""Giving checks to several characters at once: to the party, or all that are on offer."""

from collections.abc import Sequence
from dataclasses import replace

from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.experience import GrantChecks, split_abilities, with_checks
from bot.engines.games.pendragon.setting import ALIASES
from bot.engines.games.pendragon.sheets.lookups import pick_ability
from bot.engines.sheets import quoting
from bot.engines.sheets.names import fold
from bot.refusal import AlreadySo, Refusal
from bot.services.characters import sheet_changes
from bot.services.core import gathering, groups, prompts
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.lookup import PARTY
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, offers, setting_of, sheet_of
from bot.services.models.documents import Character
from bot.services.models.records import Gathered
from bot.services.models.replies import Card, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import code
from bot.text.wording import listing

GIVEN = "awards"
"""The kind of post that gathers what a GM gives by winter's buttons."""
_MOST_TOLD = 10


async def give(caller: Caller, who: str | None, abilities: str) -> Reply:
    """A check for the party goes to those whose sheets list the ability. Whoever is named gets it in any case."""
    if who is None or not _means_party(await require_campaign(caller, SYSTEM.key), who):
        return await sheet_changes.perform(caller, who, GrantChecks(abilities=abilities))
    async with changing(caller, SYSTEM.key) as context:
        context.rights.require_gm("give a check to the party")
        characters = [context.rights.require_readable(each) for each in context.characters.require_several(who)]
        others = ", ".join(piece for piece in quoting.pieces(who) if fold(piece) != PARTY)
        named = {each.id for each in context.characters.require_several(others)} if others else set()
        names = _ability_names(context, characters, abilities)
        given = {
            each.id: [own for name in names if (own := _receives(context, each, name, is_named=each.id in named))]
            for each in characters
        }
        received = {fold(name) for own in given.values() for name in own}
        if nobodys := [name for name in names if fold(name) not in received]:
            raise Refusal(
                f"A check for the party goes to those whose sheet has the ability, and none has {listing(nobodys)}.",
                typed=f"Name who gets it in {code('character:')}.",
                tapped="Choose who gets it.",
            )
        receivers = [each for each in characters if given[each.id]]
        post = groups.GroupPost(context, receivers, f"Changed by {caller.name}")
        async for each in context.paced(receivers):
            with groups.all_or_nothing(each):
                post.card_for(each).add(each.name, _grant(context, each, given[each.id]))
        groups.refuse_if_nobody_changed(context)
        return post.record_and_reply()


def _means_party(context: CampaignContext, who: str) -> bool:
    if context.characters.find(who) or context.characters.find(PARTY):
        return False
    return PARTY in map(fold, quoting.pieces(who))


def _ability_names(context: CampaignContext, characters: Sequence[Character], typed: str) -> list[str]:
    """Each name is spelled out once for all of them, so that first letters mean the same on every sheet."""
    setting = setting_of(context)
    sheets = [sheet_of(each) for each in characters]
    own = {fold(name): name for sheet in sheets for name in sheet.own_abilities()}
    known = {fold(name): name for sheet in sheets for name in sheet.abilities(setting)} | own
    party = replace(actor_of(characters[0]), name="the party", npc=False)
    parts = split_abilities(typed, known.values())
    return list(dict.fromkeys(party.pick(part, known.values(), "ability", ALIASES, own.values()) for part in parts))


def _receives(context: CampaignContext, character: Character, name: str, *, is_named: bool) -> str | None:
    """The ability as this character's sheet spells it, if the character gets a check on it."""
    if is_named:
        return pick_ability(actor_of(character), name, setting_of(context))
    return sheet_of(character).listed_ability(name)


def _grant(context: CampaignTransaction, character: Character, names: Sequence[str]) -> list[str]:
    try:
        change = with_checks(actor_of(character), names)
    except AlreadySo as held:
        return [str(held)]
    context.apply(character, change)
    return list(change.lines)


async def grant_offered(context: CampaignTransaction, last_shown: int) -> Reply:
    """Grant the offers that were made up to that row of the journal."""
    shown = [offer for offer in await offers.waiting(context) if offer.prompt.seq <= last_shown]
    if not shown:
        raise Refusal("Those offers have all been decided already.")
    card = Card("Checks", heading=f"Granted by {context.caller.name}")
    async for key, names in context.paced(offers.by_character(shown).items()):
        character = context.state.characters[key]
        with groups.all_or_nothing(character):
            lines = _grant(context, character, names)
        if sheet_of(character).experienced:
            lines.append("This winter's checks have been rolled, so that keeps until the next.")
        card.add(character.name, lines)
    await prompts.settle_all(context, [offer.prompt for offer in shown], "granted")
    owners = (each.owner for each in context.row.subjects.values())
    pinged = [owner for owner in owners if owner and owner != context.caller.user_id]
    return await gather(context, replace(context.record_and_reply(card), mention=pinged, caption="You have new checks"))


async def gather(context: CampaignTransaction, reply: Reply) -> Reply:
    """Make a change whose card has a field for each character a part of the post of checks and Status."""
    post = await gathering.sitting(context, GIVEN, context.system.advancement.occasion(context.setting))
    fields = reply.card.fields
    lines = [f"{name}: {text}" for name, text in fields[:_MOST_TOLD]]
    if len(fields) > _MOST_TOLD:
        lines.append(f"And {len(fields) - _MOST_TOLD} more.")
    return gathering.gather(context, reply, Gathered(post, lines="\n".join(lines)))
