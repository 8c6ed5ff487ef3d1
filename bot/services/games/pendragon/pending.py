"""What winter waits for: its items in `/pending`, and the post that pings the GM once all are ready."""

from collections.abc import AsyncIterator
from dataclasses import replace

from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.experience import has_checks_to_roll
from bot.engines.games.pendragon.winter import years
from bot.engines.games.pendragon.winter.training import has_training_left
from bot.services.core.actions import PendingItem, Routes
from bot.services.core.context import CampaignContext
from bot.services.games.pendragon import setting_of, sheet_of
from bot.services.games.pendragon.training import SAVED_TRAINING
from bot.services.games.pendragon.winter import EXPERIENCE, FAMILY, SPRING, TRAINING, can_train_now
from bot.services.models.records import Record
from bot.services.models.replies import Button, Card, Reply, Style
from bot.store.journal import PUBLIC_ROWS, Search
from bot.text.wording import count, listing

routes = Routes()

_NAMED = 5


@routes.waiting
async def _winter(context: CampaignContext) -> AsyncIterator[PendingItem]:
    if context.system is not SYSTEM or not setting_of(context).winter:
        return
    year = setting_of(context).year
    title = f"Winter of the year {year}"
    tasks = _late(context)
    late = [context.state.characters[key] for key in tasks]
    if own := [each for each in late if each.owner == context.caller.user_id]:
        lines = [f"{each.name}: {listing(tasks[each.id])}" for each in own[:_NAMED]]
        steps = (
            (Button("Experience", EXPERIENCE.id(year), Style.MAIN), has_checks_to_roll),
            (Button("Train", TRAINING.id(year), Style.MAIN), has_training_left),
            (Button("Family", FAMILY.id(year)), lambda sheet: not sheet.family_rolled),
        )
        buttons = [button for button, is_left in steps if any(is_left(sheet_of(each)) for each in own)]
        yield PendingItem(title, "\n".join(lines), buttons, "winter")
    elif context.rights.is_gm and late:
        yield PendingItem(title, f"Waiting for {listing((each.name for each in late), most=_NAMED)}", [], "winter")
    elif context.rights.is_gm:
        yield PendingItem(title, "All are ready for spring.", [Button("Spring", SPRING.id(year), Style.MAIN)], "winter")


@routes.waiting
async def _saved_trainings(context: CampaignContext) -> AsyncIterator[PendingItem]:
    if context.system is not SYSTEM or context.campaign.in_session:
        return
    saved = {
        each.name: sheet_of(each).saved_trainings for each in context.characters.own() if can_train_now(context, each)
    }
    if lines := [f"{name}: {count(number, 'training')}" for name, number in saved.items() if number]:
        train = Button("Train", SAVED_TRAINING.id(), Style.MAIN)
        yield PendingItem("Saved from skipped years", "\n".join(lines[:_NAMED]), [train])


def _late(context: CampaignContext) -> dict[str, list[str]]:
    """What spring waits for, by the id of each player character who has something left."""
    if context.system is not SYSTEM or not setting_of(context).winter:
        return {}
    return {each.id: tasks for each in context.characters.party() if (tasks := years.left_to_do(sheet_of(each)))}


@routes.after_change
async def _ping_newly_late(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    """Ping a player for whom spring has begun to wait, as when the GM gives a check to a character who was ready."""
    if not (late := _late(after)):
        return reply
    waited_for = {(key, before.state.characters[key].owner) for key in _late(before)}
    public = [part for part in (reply, *reply.then) if not (part.private or part.replaces)]
    told = {after.caller.user_id, *(user_id for part in public for user_id in part.mention)}
    characters = (after.state.characters[key] for key in late)
    untold = [each for each in characters if each.owner not in told and (each.id, each.owner) not in waited_for]
    if not (players := [each.owner for each in untold if each.owner]):
        return reply
    lines = [f"{each.name}: {listing(late[each.id])}" for each in untold]
    card = Card(f"Winter of the year {setting_of(after).year}", "\n".join(lines))
    return replace(reply, then=[*reply.then, Reply(card, mention=players, caption="Spring waits for you.")])


def _all_are_ready(context: CampaignContext) -> bool:
    return setting_of(context).winter and bool(context.characters.party()) and not _late(context)


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    if after.system is not SYSTEM:
        return []
    if _all_are_ready(before) != _all_are_ready(after):
        return ["ready"]
    # Its button holds the year.
    return ["ready"] if setting_of(before).year != setting_of(after).year and _all_are_ready(after) else []


@routes.board("ready", _outdated)
async def _ready(context: CampaignContext, _key: str) -> Reply:
    """The post that says that spring can come. It is posted only if a player was the last to act."""
    if not _all_are_ready(context):
        return Reply(Card(body="Spring no longer waits for the GM."), final=True, repost=False)
    card = Card(body="All are ready, and spring waits for the GM.")
    button = Button("Bring spring", SPRING.id(setting_of(context).year), Style.MAIN)
    return Reply(card, [button], mention=await _gms_of_winter(context), repost=not context.rights.is_gm)


async def _gms_of_winter(context: CampaignContext) -> list[int]:
    """Whoever opened it or, if that is no GM any more, all of them."""
    gms = list(context.campaign.gms)
    if len(gms) > 1:
        changes = Search(0, undoable=True)
        async for row in context.whole_journal(changes, PUBLIC_ROWS):
            deltas = Record.of(row).deltas
            if any(each.path == ("setting", "winter") and each.after for each in deltas):
                return [each for each in gms if each == row.user_id] or gms
    return gms
