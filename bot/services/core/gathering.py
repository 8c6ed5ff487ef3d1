"""Posts that gather several changes, such as all that one character does in a winter, and keep themselves current.

Each change is a journal row of its own, so it can be undone alone. The post is drawn from the rows that stand.

A character's advancement has one post for each occasion, which is drawn here. Any other kind of post is a board of the
module that makes its rows, and lasts for a sitting: one channel, one session, and no long pause.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.services.core import boards
from bot.services.core.actions import Routes, stamp
from bot.services.core.context import CampaignContext
from bot.services.core.transaction import CampaignTransaction
from bot.services.models.documents import Character
from bot.services.models.records import Gathered, Record
from bot.services.models.replies import Card, Reply
from bot.store.journal import PUBLIC_ROWS, Search, gathered_in
from bot.text.wording import listing

routes = Routes()

_BOARD = "gathered"
_MOST_ROWS = 100
_MOST_CHARACTERS = 2500
_MOST_SECTIONS = 15
"""With every character escaped, so much still fits in one message."""
_LONGEST_PAUSE = 6 * 3600
"""Seconds without a change, after which nobody would notice that a post was edited."""


class Part(NamedTuple):
    """A row that stands in a post."""

    gathered: Gathered
    card: Card
    user_id: int | None


def board_name(post: str) -> str:
    return post if ":" in post else f"{_BOARD}:{post}"


async def posts_of(context: CampaignContext, kind: str, about: str = "") -> list[str]:
    """The latest post of a kind or, with `about`, each one that a row about that has joined."""
    search = Search(_MOST_ROWS, gathered_in(f"{kind} {about}")) if about else Search(1, gathered_in(kind))
    records = [Record.of(row) async for row in context.paced(await context.journal(search, PUBLIC_ROWS))]
    return list(dict.fromkeys(record.gathered.post for record in records if record.gathered))


async def sitting(context: CampaignTransaction, kind: str, occasion: str = "") -> str:
    """The post that a change joins now: the latest of its kind while that one's sitting lasts, or else a new one."""
    caller = context.caller
    campaign = context.campaign
    beginning = f"{kind}:{stamp(occasion, len(campaign.sessions), campaign.in_session, caller.channel_id)}."
    for row in await context.journal(Search(1, gathered_in(kind)), PUBLIC_ROWS):
        if latest := Record.of(row).gathered:
            if latest.post.startswith(beginning) and caller.at - row.at <= _LONGEST_PAUSE:
                return latest.post
            # Its buttons go on to the new post.
            caller.aftermath.stale_boards.append(latest.post)
    return f"{beginning}{context.seq}"


async def is_pressed(context: CampaignContext, post: str) -> bool:
    """Whether the caller came by a button or menu of this post."""
    where = await boards.location(context.caller, board_name(post))
    return where is not None and where.message_id == context.caller.message_id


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


async def standing(context: CampaignContext, post: str) -> list[Part]:
    """The rows of a post that have not been undone, newest first."""
    parts: list[Part] = []
    async for row in context.whole_journal(Search(0, gathered_in(post)), PUBLIC_ROWS):
        if not row.undone and (record := Record.of(row)).gathered:
            parts.append(Part(record.gathered, record.card, row.user_id))
        if len(parts) > _MOST_ROWS:
            break
    return parts


def authors(context: CampaignContext, parts: Sequence[Part]) -> str:
    user_ids = dict.fromkeys(part.user_id for part in reversed(parts) if part.user_id)
    return listing(map(context.state.name_of, user_ids), most=3)


def fill(card: Card, rows: Sequence[Iterable[tuple[str, str]]]) -> None:
    """Put on a card the lines that fit, by section. Each of `rows`, newest first, holds sections and their lines."""
    lines = [
        (section, line)
        for row in reversed(rows[:_MOST_ROWS])
        for section, text in row
        for line in text.split("\n")
        if line
    ]
    room = _MOST_CHARACTERS
    titles = set[str]()
    kept: list[tuple[str, str]] = []
    for section, line in reversed(lines):
        room -= len(line)
        titles.add(section)
        if kept and (room < 0 or len(titles) > _MOST_SECTIONS):
            break
        kept.append((section, line))
    sections: dict[str, list[str]] = {}
    for section, line in reversed(kept):
        sections.setdefault(section, []).append(line)
    card.body = "\n".join(sections.pop("", ()))
    for section, texts in sections.items():
        card.add(section, texts)
    if len(kept) < len(lines) or len(rows) > _MOST_ROWS:
        card.footer = "/history has the earlier changes."


def taken_back() -> Reply:
    """What a post becomes once none of its rows stands."""
    return Reply(Card(body="All of this has been taken back."), repost=False)


@routes.board(_BOARD, _outdated)
async def _draw_advancement(context: CampaignContext, post: str) -> Reply:
    if not (parts := await standing(context, post)):
        return taken_back()
    latest = parts[0].gathered
    character = context.state.characters.get(latest.character)
    card = Card(character.name if character else latest.title, heading=latest.heading)
    # Only the latest change says what is left.
    earlier = ([(part.gathered.section, part.gathered.lines)] for part in parts[1:])
    fill(card, [[(latest.section, parts[0].card.body)], *earlier])
    is_current = character is not None and advancement_post(context, character) == post
    buttons = routes.router.next_steps(context, character) if character and is_current else []
    return Reply(card, buttons, repost=False)


async def _is_in_sight(context: CampaignContext, post: str) -> bool:
    """Whether a post is in the caller's channel, and had its last change a short while before this one."""
    where = await boards.location(context.caller, board_name(post))
    if where is None or where.channel_id != context.caller.channel_id:
        return False
    rows = await context.journal(Search(2, gathered_in(post)), PUBLIC_ROWS)
    return all(context.caller.at - row.at <= _LONGEST_PAUSE for row in rows)


@routes.after_change
async def _in_place_of_the_change(reply: Reply, _before: CampaignContext, after: CampaignContext) -> Reply:
    """A change that is the reply brings its post to the foot of the channel. One made on a panel only updates it.

    A reply that `replaces` updates the post in place if that is what was pressed, and replaces no other message.
    """
    if (gathered := after.caller.aftermath.gathered) is None:
        return reply
    change = next(part for part in (reply, *reply.then) if part.board == board_name(gathered.post))
    others = [part for part in reply.then if part is not change]
    if change is not reply and not change.mention and await _is_in_sight(after, gathered.post):
        after.caller.aftermath.stale_boards.append(change.board)
        # The post may be out of sight, so the panel says what was done.
        card = replace(reply.card, body=f"{gathered.lines}\n\n{reply.card.body}".strip())
        return replace(reply, card=card, then=others)
    if (post := await routes.router.draw(after.caller, change.board)) is None:
        return reply
    post = replace(post, mention=change.mention, caption=change.caption, spent=change.spent)
    if change is reply:
        # Someone else may have a form of the pressed post open, so that post stays where it is.
        stays = change.replaces and await is_pressed(after, gathered.post)
        return replace(post, replaces=stays, then=others)
    # The panel moves below the post, which would push it off a phone's screen as it grows.
    panel = replace(reply, replaces=False, then=())
    return Reply(Card(body="Continued below."), private=True, replaces=True, then=[post, *others, panel])
