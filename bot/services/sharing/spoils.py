"""The fallen foes' gear: a fight's summary offers it, and a GM's tap adds it to the loot."""

from collections.abc import Sequence
from contextlib import suppress

from bot.engines.core.actor import Change
from bot.engines.sharing import handing, hauls
from bot.engines.sharing.handing import Gear
from bot.engines.sheets.layout import Question
from bot.engines.sheets.names import without_name
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.documents import MAX_FIGHTS, Character
from bot.services.models.replies import Answer, Button, Form, Reply
from bot.services.models.shared import Spoils
from bot.services.runtime.caller import Caller
from bot.services.sharing import loot, loot_post
from bot.text.markup import code

SPOILS = Action[str]("spoils")
HAUL = Action[()]("haul")
routes = Routes()


def offer(context: CampaignTransaction, fallen: Sequence[Character]) -> list[Button]:
    """Keep what the fallen have, once a fight's copies are deleted. The button never says whether that is anything."""
    if not fallen:
        return []
    gear: Gear = {}
    for each in fallen:
        if each.id not in context.state.characters:
            # The copies are gone in any case, so what the loot could never hold goes with them.
            with suppress(Refusal):
                more = handing.with_things(gear, handing.gear_of(each.sheet.gear))
                hauls.refuse_too_much(more)
                gear = more
    spoils = Spoils(gear=gear, fallen=tuple(each.id for each in fallen if each.id in context.state.characters))
    earlier = sorted(context.campaign.spoils.items(), key=lambda pair: (len(pair[0]), pair[0]))[1 - MAX_FIGHTS :]
    key = str(context.seq)
    context.save_campaign(context.campaign.but(spoils=dict(earlier) | {key: spoils}))
    return [Button("Loot", SPOILS.id(key))]


@routes.on(SPOILS)
async def add_spoils(caller: Caller, key: str) -> Answer:
    async with changing(caller) as context:
        context.rights.require_gm("add the fallen foes' gear to the loot")
        if (spoils := context.campaign.spoils.get(key)) is None:
            raise Refusal(f"That gear has been added already, or the fight is too long ago. See {code('/loot show')}.")
        characters = context.state.characters
        kept = [characters[each] for each in spoils.fallen if each in characters and characters[each].sheet.gear]
        kept = list(filter(context.rights.reads, kept))
        things = [
            thing for gear in (spoils.gear, *(each.sheet.gear for each in kept)) for thing in handing.gear_of(gear)
        ]
        if not things:
            question = Question("They carried no gear. What is found?", hauls.EXAMPLE, required=True)
            return Form("Loot", HAUL.id(), [question])
        for each in kept:
            context.apply(each, Change(each.sheet.but(gear={}), ()))
        context.save_campaign(context.campaign.but(spoils=without_name(context.campaign.spoils, key)))
        loot.add_haul(context, handing.gear_of(handing.with_things({}, things)))
    return await loot_post.show(caller)


@routes.on(HAUL)
async def add_from_form(caller: Caller, *answers: str) -> Reply:
    return await loot.add(caller, answers[0])
