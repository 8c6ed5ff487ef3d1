"""Offers an heir: when a parent retires, when a child comes of age after that, and in `/help` and `/pending`."""

from collections.abc import AsyncIterator
from dataclasses import replace

from bot.engines.games.pendragon import SYSTEM
from bot.engines.games.pendragon.dynasty.heirs import HEIR_AGE
from bot.engines.games.pendragon.dynasty.kin import Child
from bot.services.core.actions import PendingItem, Routes
from bot.services.core.context import CampaignContext
from bot.services.games.pendragon import actor_of, heirs, kin, setting_of, sheet_of
from bot.services.models.documents import Character
from bot.services.models.replies import Button, Card, Control, Reply, Style
from bot.text.wording import listing

routes = Routes()

_FEW = 5
"""Up to this many children are buttons, and more are a menu."""


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    """The offers of parents who have retired, come back or changed, or whose heir was made or deleted."""
    old = before.state.characters
    new = after.state.characters
    if after.system is not SYSTEM or old is new:
        return []
    # An import brings retired characters too, and offers nothing for them.
    parents = {key for key, each in old.items() if each.retired != (key in new and new[key].retired)}
    for key in old.keys() ^ new.keys():
        sheet = sheet_of(new.get(key) or old[key])
        linked = (old.get(link.id or "") for link in sheet.parents)
        parents |= {each.id for each in linked if each and each.retired}
    others = {key for key, each in old.items() if each.retired and key in new and new[key] is not each} - parents
    names = [f"heir:{key}" for key in sorted(parents) if not old[key].npc]
    return names + [f"heir:{key}" for key in sorted(others) if not old[key].npc and _is_news(old[key], new[key])]


def _is_news(old: Character, new: Character) -> bool:
    """Whether a retired parent's things or children have changed. Years that pass are announced apart."""
    before = sheet_of(old)
    after = sheet_of(new)
    return (before.gear, before.counters, before.births) != (after.gear, after.counters, after.births)


def _play_buttons(parent: Character, children: list[Child]) -> list[Button]:
    return [Button(f"Play {each.name}", heirs.HEIR.id(parent.id, each.name), Style.MAIN) for each in children]


@routes.board("heir", _outdated)
async def _offer(context: CampaignContext, parent_id: str) -> Reply:
    """The post that offers a choice of heir, or to hand down. It is posted only while there is something to choose."""
    parent = context.state.characters.get(parent_id)
    if parent is None or parent.npc or not parent.retired:
        return Reply(Card("Heir", "No heir is needed any more."), final=True, repost=False)
    family = kin.kin_of(context)
    actor = actor_of(parent)
    year = setting_of(context).year
    title = f"The heir of {parent.name}"
    mention = [parent.owner] if parent.owner else []
    in_play = (context.state.characters[each.id] for each in family.heirs(actor) if not each.retired)
    if playing := [each.name for each in in_play if each.owner == parent.owner]:
        card = Card(title, f"The story goes on with {listing(playing)}.")
        if buttons := heirs.hand_down_buttons(family, actor):
            card.body += f" “Hand down” passes on the gear and counters of {parent.name}."
            return Reply(card, buttons, mention=mention, caption=f"{parent.name} has things to hand down.")
        return Reply(card, final=True, repost=False)
    children = kin.of_age(family, await kin.never_heirs_in_any_release(context, family, actor))
    if not children:
        return Reply(Card(title, "No child can become an heir now."), final=True, repost=False)
    controls: list[Control] = [heirs.menu(parent, children)]
    if len(children) <= _FEW:
        controls = [*_play_buttons(parent, children)]
    body = f"{parent.name} has retired. Of age: {listing(each.name for each in children)}."
    caption = f"Choose the heir of {parent.name}."
    came_of_age = (children[0].born or 0) + HEIR_AGE
    if len(children) == 1 and came_of_age > year - actor.sheet.years_retired:
        caption = body = f"{children[0].name} has come of age."
        controls = [Button("Play", heirs.HEIR.id(parent.id, children[0].name), Style.MAIN)]
    return Reply(Card(title, body), controls, mention=mention, caption=caption, board=f"heir:{parent_id}")


def _waiting_parents(context: CampaignContext) -> dict[str, list[Child]]:
    """The children who could be played now, by the id of each retired parent whose player has no character in play."""
    if context.system is not SYSTEM:
        return {}
    everyone = context.state.characters.values()
    playing = {each.owner for each in everyone if not each.retired}
    if not (parents := [each for each in everyone if each.retired and each.owner and each.owner not in playing]):
        return {}
    family = kin.kin_of(context)
    found = {each.id: kin.of_age(family, kin.never_heirs(family, actor_of(each))) for each in parents}
    return {key: children for key, children in found.items() if children}


@routes.after_change
async def _tell_of_coming_of_age(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    if after.system is not SYSTEM or setting_of(after).elapsed <= setting_of(before).elapsed:
        return reply
    earlier = _waiting_parents(before)
    posts = {}
    for key, children in _waiting_parents(after).items():
        known = {each.name for each in earlier.get(key, ())}
        if any(each.name not in known for each in children) and (post := await _offer(after, key)).board:
            # One ping is enough for a player with several retired characters.
            posts[after.state.characters[key].owner] = post
    return replace(reply, then=[*reply.then, *posts.values()]) if posts else reply


def _own_offers(context: CampaignContext) -> list[tuple[Character, list[Child]]]:
    if context.system is not SYSTEM or context.characters.own():
        return []
    offers = ((context.state.characters[key], children) for key, children in _waiting_parents(context).items())
    own = [(parent, children) for parent, children in offers if parent.owner == context.caller.user_id]
    return sorted(own, key=lambda offer: sheet_of(offer[0]).years_retired)


@routes.suggests
def _play_on(context: CampaignContext) -> list[Button]:
    return [button for parent, children in _own_offers(context)[:1] for button in _play_buttons(parent, children[:2])]


@routes.waiting
async def _heirs_to_choose(context: CampaignContext) -> AsyncIterator[PendingItem]:
    for parent, children in _own_offers(context)[:1]:
        text = f"Of age: {listing(each.name for each in children)}"
        yield PendingItem(
            f"The heir of {parent.name}", text, _play_buttons(parent, children[:_FEW]), f"heir:{parent.id}"
        )
