"""Weeks of healing."""

from bot.engines.pendragon import SYSTEM, healing
from bot.services import deeds
from bot.services.caller import Caller
from bot.services.effects import Aftermath
from bot.services.play import changing
from bot.services.replies import Card, Reply
from bot.services.throwing import reveal_npcs, view_buttons
from bot.wording import count


async def pass_weeks(caller: Caller, patient: str | None, chirurgeon: str | None, weeks: int) -> Reply:
    async with changing(caller, SYSTEM.key) as play:
        play.require_gm("let a week pass")
        patients = play.cast() if patient is None else [play.acting(patient)]
        healer = None if chirurgeon is None else play.acting(chirurgeon)
        for each in patients:
            if play.knows(each):
                healing.ready_for_weeks(each.actor)
        secret = patient is not None and patients[0].npc
        card = Card(f"{count(weeks, 'week')} of rest", heading=f"Called by {caller.name}")
        offers = []
        for each in patients:
            change, offered = healing.weeks_pass(each.actor, healer.actor if healer else None, weeks, play.scene())
            deeds.report(play, card, each, change)
            if secret and play.reads(each):
                card.add(each.name, change.lines)
            if secret or not each.npc:
                offers += offered
        after = Aftermath(play, card, by_gm=True)
        after.land(offers[:1])
        if healer and any(each.actor.sheet.needs_chirurgery and not each.npc for each in patients):
            reveal_npcs(play, [healer])
            card.body = f"{healer.name} is the chirurgeon."
        elif not card.fields:
            card.body = "The time passes, with nothing to tell."
        buttons = [] if secret else view_buttons(card, caller.interaction_id)
        return play.tell(card, *after.buttons, *buttons, secret=secret, about=[healer] if healer else [])
