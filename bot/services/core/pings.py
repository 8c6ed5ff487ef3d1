"""Pings that follow from a change, whichever command or button made it."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engines.core.outcomes import Tone
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.models.replies import Card, Reply
from bot.text.wording import listing

routes = Routes()


def _is_new_post(reply: Reply) -> bool:
    """Only a new public message notifies."""
    return not (reply.private or reply.replaces)


def not_pinged(reply: Reply, users: Iterable[int]) -> list[int]:
    pinged = {user_id for part in (reply, *reply.then) if _is_new_post(part) for user_id in part.mention}
    return [user_id for user_id in users if user_id not in pinged]


def pinging(reply: Reply, users: Iterable[int], otherwise: Card, caption: str = "") -> Reply:
    """The reply, pinging each of `users` once. If it has no new public message, `otherwise` is added as one."""
    if not (untold := not_pinged(reply, users)):
        return reply
    parts = [reply, *reply.then]
    index = next((index for index, part in enumerate(parts) if _is_new_post(part)), None)
    if index is None:
        parts.append(Reply(otherwise, mention=untold, caption=caption))
    else:
        post = parts[index]
        reason = post.caption or caption or ("" if post.mention else otherwise.title)
        parts[index] = replace(post, mention=[*post.mention, *untold], caption=reason)
    return replace(parts[0], then=parts[1:])


@routes.after_change
async def tell_victims(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    """Ping each player whose character was harmed."""
    harmed = after.caller.aftermath.harmed
    if not harmed:
        return reply
    players = not_pinged(reply, (each.owner for each in harmed if each.owner))
    names = list(dict.fromkeys(each.name for each in harmed if each.owner in players))
    return pinging(
        reply, players, Card(f"{listing(names, most=3)} {'are' if len(names) > 1 else 'is'} hurt", tone=Tone.BAD)
    )
