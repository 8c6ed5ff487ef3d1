"""A game's roll that a GM makes for each of several characters, such as the damage of a rockfall."""

from dataclasses import replace

from bot.engines.core.outcomes import Consequence, RollCommand, Timing
from bot.engines.core.scene import Tray
from bot.services.core import groups, prompts
from bot.services.core.transaction import changing
from bot.services.models.records import Kind
from bot.services.models.replies import Card, Reply
from bot.services.rolling import game_rolls
from bot.services.rolling.consequences import Consequences
from bot.services.runtime.caller import Caller
from bot.text.markup import bold


async def make(caller: Caller, command: RollCommand, names: str | None) -> Reply:
    """Each character gets dice of their own, in the order named."""
    async with changing(caller, command.game) as context:
        characters = context.characters.require_several(names)
        if len(characters) == 1:
            return game_rolls.roll_command(context, command, characters[0], characters[0])
        checks = []
        async for character in context.paced(characters):
            with groups.all_or_nothing(character):
                context.campaign.refuse_if_awaiting_grant(context.rights.require_readable(character))
                checks.append(game_rolls.plan_command(context, command, character, character).check)
        post, offers = groups.GroupPost(context, characters, f"Each {checks[0].what}"), list[Consequence]()
        async for character, check in context.paced(zip(characters, checks, strict=True)):
            tray, card = Tray(context.tray.dice), post.card_for(character)
            outcome = check.roll(tray)
            context.tray.throws += [replace(throw, by=throw.by or character.id) for throw in tray.throws]
            card.add(character.name, outcome.lines or [bold(outcome.title)])
            offered = [each for each in outcome.consequences if each.timing is Timing.OFFER]
            Consequences(context, card, by_gm=True).apply(each for each in outcome.consequences if each not in offered)
            offers += [replace(each, label=f"{each.label}: {character.name}", subject="") for each in offered]
        consequences = Consequences(context, Card(), by_gm=True)
        consequences.apply(each for each in offers if not each.actor.npc)
        return prompts.keep_current(context, post.record_and_reply(*consequences.buttons, kind=Kind.ROLL))
