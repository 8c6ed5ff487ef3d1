"""`/pendragon skip`: quiet years."""

from bot.engines.core.actor import Change, Deed
from bot.engines.core.chronicle import AT_THE_END
from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty.family_step import UnusedNames
from bot.engines.games.pendragon.dynasty.kin import Kin
from bot.engines.games.pendragon.experience import check_line, improvements, roll_checks, status_deed
from bot.engines.games.pendragon.sheets.sheet import STATUS_UNIT
from bot.engines.games.pendragon.winter import years
from bot.refusal import Refusal
from bot.services.characters import sheet_changes
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.games.pendragon import actor_of, family, kin, offers, setting_of, sheet_of, winter
from bot.services.games.pendragon.training import SAVED_TRAINING
from bot.services.models.replies import Button, Card, Reply, Style
from bot.services.runtime.caller import Caller
from bot.store.pacing import Pace
from bot.text.markup import code, italic
from bot.text.wording import count, listing


async def skip(caller: Caller, length: int) -> Reply:
    async with changing(caller, SYSTEM.key) as context:
        context.rights.require_gm("let years pass")
        if setting_of(context).winter:
            raise Refusal(f"Years are skipped outside winter. End this one first, with {code('/pendragon spring')}.")
        winter.require_years_left(context, length)
        party = context.characters.party()
        if dying := [each.name for each in party if sheet_of(each).is_dying]:
            raise Refusal(
                f"No years can pass while a player character is Dying: {listing(dying)}. Treat them with "
                f"{code('/pendragon first-aid')} or {code('/pendragon week')}, or use {code('/character retire')}."
            )
        passed = f"{count(length, 'quiet year')} {'pass' if length > 1 else 'passes'}"
        context.chronicle(Deed("", f"{passed}.", AT_THE_END))

        lapsing = await offers.waiting(context)
        lines: dict[str, list[str]] = {}
        async for each in context.paced(party):
            sheet, rolls = roll_checks(actor_of(each), context.scene())
            lines[each.id] = list(map(check_line, rolls))
            context.apply(each, Change(sheet, (), chronicle=improvements(rolls)))
        families = kin.kin_of(context)
        names = UnusedNames(kin.names_in_use(context, families))
        pace = caller.runtime.database.pace()
        for number in range(1, length + 1):
            events = await _family_steps(context, families, names, list(lines), pace)
            # Only the last winter's event is still news when play goes on.
            if number == length:
                for key, event in events.items():
                    context.chronicle(Deed("", event), context.state.characters[key])
            await _springs(context, list(lines), pace)
        async for npc in context.paced([each for each in context.characters.not_retired() if each.npc]):
            sheet_changes.report(context, Card(), npc, Change(years.grown_older(sheet_of(npc), length), ()))
        await winter.pass_years_of_retired(context, length)

        advice = "Spend trainings while no session runs."
        card = Card(f"Spring of the year {setting_of(context).year}", f"{passed}. {advice}", context.campaign.name)
        async for each in context.paced(party):
            now = context.state.characters[each.id]
            told = [*lines[each.id], *years.quiet_years_lines(sheet_of(each), sheet_of(now))]
            card.add(each.name, [*told, f"Last winter: {italic(events[each.id])}"])
            if gain := sheet_of(now).status - sheet_of(each).status:
                fame = status_deed(gain, "the fame of the quiet years")
                context.apply(now, Change(now.sheet, (), earned={STATUS_UNIT: gain}, chronicle=[fame]))
        await offers.lapse(context, lapsing, card)
        reply = context.record_and_reply(card, about=kin.spouses_of(context, party))
        if not context.campaign.in_session and any(not each.sheet.helpless for each in context.characters.party()):
            reply.controls = [Button("Train", SAVED_TRAINING.id(), Style.MAIN)]
        reply.mention = winter.players(context)
        return reply


async def _family_steps(
    context: CampaignTransaction, families: Kin, names: UnusedNames, party: list[str], pace: Pace
) -> dict[str, str]:
    """Roll everyone's Family step, and return each character's event."""
    events = {}
    async for key in pace.each(party):
        events[key] = family.pass_year(context, families, names, context.state.characters[key]).event
    return events


async def _springs(context: CampaignTransaction, party: list[str], pace: Pace) -> None:
    async for key in pace.each(party):
        character = context.state.characters[key]
        context.apply(character, Change(years.quiet_year(actor_of(character), context.scene()), ()))
    context.save_campaign(context.campaign.but(setting=setting_of(context).after_years(1)))
