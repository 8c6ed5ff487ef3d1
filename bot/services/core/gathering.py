"""Posts that gather several changes, such as all that one character does in a winter, and keep themselves current.

Each change is a journal row of its own, so it can be undone alone. The post is drawn from the rows that stand.
"""

from dataclasses import replace

from bot.services.core import boards
from bot.services.core.actions import Routes, stamp
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Gathered, Record
from bot.services.models.replies import Card, Reply
from bot.store.journal import PUBLIC_ROWS, Search, gathered_in

routes = Routes()

_BOARD = "gathered"
_MOST_ROWS = 100
_MOST_CHARACTERS = 2500
_MOST_SECTIONS = 15
"""With every character escaped, so much still fits in one message."""


def board_name(post: str) -> str:
    return f"{_BOARD}:{post}"


def advancement_post(context: CampaignContext, character: Character) -> str:
    """The key of the post that gathers what a character spends now."""
    campaign = context.campaign
    occasion = context.system.advancement.occasion(context.setting)
    return stamp(character.id, occasion, len(campaign.sessions), campaign.era)


def as_advancement(context: CampaignContext, character: Character, section: str, lines: str) -> Gathered:
    heading = context.system.advancement.occasion(context.setting)
    return Gathered(advancement_post(context, character), character.name, heading, section, lines, character.id)


def gather(context: CampaignTransaction, reply: Reply, part: Gathered) -> Reply:
    """Make a public change, which has been recorded, a part of a post. That post is sent in the reply's place."""
    if not reply.private:
        context.row.details["gathered"] = context.caller.aftermath.gathered = part
        reply.board = board_name(part.post)
    return reply


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    """The posts of advancement whose buttons have changed, or whose time is over."""
    old = before.state.characters
    new = after.state.characters
    is_same_time = before.setting is after.setting and before.campaign.era == after.campaign.era
    if old is new and is_same_time:
        return []
    names = []
    for key, was in old.items():
        if not was.npc and not (is_same_time and new.get(key) is was):
            post = advancement_post(before, was)
            now = new.get(key)
            is_current = now is not None and advancement_post(after, now) == post
            buttons = routes.router.next_steps(after, now) if now and is_current else []
            if buttons != routes.router.next_steps(before, was):
                names.append(board_name(post))
    return names


@routes.board(_BOARD, _outdated)
async def _draw(context: CampaignContext, post: str) -> Reply:
    rows = await context.journal(Search(_MOST_ROWS, gathered_in(post)), PUBLIC_ROWS)
    parts: list[Gathered] = []
    room = _MOST_CHARACTERS
    is_cut = len(rows) == _MOST_ROWS
    async for row in context.paced(row for row in rows if not row.undone):
        record = Record.of(row)
        if (part := record.gathered) is None:
            continue
        if not parts:
            # Only the latest change says what is left.
            part = part._replace(lines=record.card.body)
        room -= len(part.lines)
        if parts and (room < 0 or len({each.section for each in parts}) > _MOST_SECTIONS):
            is_cut = True
            break
        parts.append(part)
    if not parts:
        return Reply(Card(body="All of this has been taken back."), repost=False)
    latest = parts[0]
    character = context.state.characters.get(latest.character)
    card = Card(character.name if character else latest.title, heading=latest.heading)
    sections: dict[str, list[str]] = {}
    for part in reversed(parts):
        sections.setdefault(part.section, []).append(part.lines)
    card.body = "\n".join(sections.pop("", ()))
    for section, lines in sections.items():
        card.add(section, filter(None, lines))
    if is_cut:
        card.footer = "/history has the earlier changes."
    is_current = character is not None and advancement_post(context, character) == post
    buttons = routes.router.next_steps(context, character) if character and is_current else []
    return Reply(card, buttons, board=board_name(post), repost=False)


@routes.after_change
async def _in_place_of_the_change(reply: Reply, _before: CampaignContext, after: CampaignContext) -> Reply:
    """A change that is the reply brings its post to the foot of the channel. One made on a panel only updates it."""
    if (gathered := after.caller.aftermath.gathered) is None:
        return reply
    change = next(part for part in (reply, *reply.then) if part.board == board_name(gathered.post))
    others = [part for part in reply.then if part is not change]
    where = await boards.location(after.caller, change.board)
    is_in_sight = where is not None and where.channel_id == after.caller.channel_id
    if change is not reply and is_in_sight and not change.mention:
        after.caller.aftermath.stale_boards.append(change.board)
        # The post may be out of sight, so the panel says what was done.
        card = replace(reply.card, body=f"{gathered.lines}\n\n{reply.card.body}".strip())
        return replace(reply, card=card, then=others)
    post = await _draw(after, gathered.post)
    post = replace(post, mention=change.mention, caption=change.caption, spent=change.spent)
    if change is reply:
        return replace(post, then=others)
    # The panel moves below the post, which would push it off a phone's screen as it grows.
    panel = replace(reply, replaces=False, then=())
    return Reply(Card(body="Continued below."), private=True, replaces=True, then=[post, *others, panel])
