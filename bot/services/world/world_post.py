"""The post that gathers what a table adds to its world by buttons, as in Session Zero.

Its rows say only what they are about. The words come from the world as it is now, so that the post never keeps an
entry that has become secret, or a text that has been withdrawn.
"""

from bot.services.core import gathering
from bot.services.core.actions import Routes
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.records import Gathered
from bot.services.models.replies import Card, Control, Reply
from bot.services.models.world import WorldEntry
from bot.services.world import world_views
from bot.services.world.world_views import KINDS, QUESTIONS, is_secret
from bot.text.markup import bold
from bot.text.wording import shortened

PREMISE = "premise"
"""What a row of Session Zero's answers is about. Any other row is about an entry's id."""
routes = Routes()

_POST = "world"
_LONGEST_ANSWER = 200
_LONGEST_EARLIER_TEXT = 80
_LONGEST_LATEST_TEXT = 400
_LONGEST_DETAIL = 120


async def gather(context: CampaignTransaction, about: str) -> Reply:
    """Make the public change that has been recorded a part of the post, and answer with that."""
    post = await gathering.sitting(context, _POST)
    return gathering.gather(context, Reply(Card(), replaces=True), Gathered(post, about=about))


async def is_pressed(context: CampaignContext) -> bool:
    return any([await gathering.is_pressed(context, post) for post in await gathering.posts_of(context, _POST)])


def _public(context: CampaignContext, entry_id: str) -> WorldEntry | None:
    entry = context.state.world.get(entry_id)
    return entry if entry and not is_secret(context, entry) else None


def _lines(context: CampaignContext, entry: WorldEntry, *, is_latest: bool) -> str:
    parent = context.state.world.get(entry.parent or "")
    line = bold(entry.name) + (f", in {parent.name}" if parent else "")
    if entry.text:
        line += f": {shortened(entry.text, _LONGEST_LATEST_TEXT if is_latest else _LONGEST_EARLIER_TEXT)}"
    details = entry.details if is_latest else {}
    return "\n".join([line, *(f"· {title}: {shortened(text, _LONGEST_DETAIL)}" for title, text in details.items())])


@routes.board(_POST)
async def _draw(context: CampaignContext, key: str) -> Reply:
    post = f"{_POST}:{key}"
    about = list(dict.fromkeys(part.gathered.about for part in await gathering.standing(context, post)))
    entries = [entry for each in about if (entry := _public(context, each))]
    if not entries and PREMISE not in about:
        return gathering.taken_back()
    latest = entries[0] if entries and about[0] != PREMISE else None
    heading = "Session Zero" if PREMISE in about else "New in the world"
    card = Card(f"The world of {context.campaign.name}", heading=heading)
    premise = context.campaign.premise if PREMISE in about else {}
    answers = [
        ("", f"{bold(each)} {shortened(premise[each], _LONGEST_ANSWER)}") for each in QUESTIONS if each in premise
    ]
    rows = [[(KINDS[each.kind]["many"], _lines(context, each, is_latest=each is latest))] for each in entries]
    gathering.fill(card, [*rows, answers] if latest else [answers, *rows])
    card.footer = "/world show has all of it, in full."
    controls: list[Control] = []
    if post in await gathering.posts_of(context, _POST):
        world_views.add_what_is_lacking(context, card, secrets=False)
        if latest:
            controls += [*world_views.entry_buttons(context, latest), *world_views.next_steps(context, latest)]
        else:
            controls += world_views.first_steps(context, secrets=False)
        controls.append(world_views.kinds_menu())
    return Reply(card, controls, repost=False)


@routes.after_change
async def _follow(reply: Reply, before: CampaignContext, after: CampaignContext) -> Reply:
    """Draw again each post that shows something that has changed, however old it is and whatever changed it."""
    changed = [PREMISE] if before.campaign.premise != after.campaign.premise else []
    if before.state.world is not after.state.world:
        async for key in after.paced(before.state.world.keys() | after.state.world.keys()):
            if _shown(before, key) != _shown(after, key):
                changed.append(key)
    if changed:
        stale = after.caller.aftermath.stale_boards
        # The latest post also says what the world lacks.
        stale += await gathering.posts_of(after, _POST)
        for about in changed:
            stale += await gathering.posts_of(after, _POST, about)
    return reply


def _shown(context: CampaignContext, entry_id: str) -> object:
    """All that a post may show of an entry."""
    entry = _public(context, entry_id)
    return entry and (entry.name, entry.text, entry.details, entry.parent)
