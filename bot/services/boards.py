"""Posts that keep themselves current, such as the turn order. Each is drawn afresh from what is stored."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.services.caller import Caller
from bot.services.replies import Reply
from bot.services.view import View, glance
from bot.store import tables
from bot.store.writes import Writes

Draw = Callable[[View, str], Awaitable[Reply]]
Watch = Callable[[View], bool]


class Board(NamedTuple):
    draw: Draw
    outdated_by: Watch | None


_BOARDS: dict[str, Board] = {}


def board(kind: str, outdated_by: Watch | None = None) -> Callable[[Draw], Draw]:
    """Register how a board is drawn. Its name is `kind`, or `kind:key` where there are several.

    `outdated_by` is asked about every change, and finds what was before it in `view.state`.
    """

    def register(draw: Draw) -> Draw:
        _BOARDS[kind] = Board(draw, outdated_by)
        return draw

    return register


def outdated(changed: View) -> list[str]:
    return [kind for kind, each in _BOARDS.items() if each.outdated_by and each.outdated_by(changed)]


async def draw(view: View, name: str) -> Reply:
    kind, _, key = name.partition(":")
    reply = await _BOARDS[kind].draw(view, key)
    reply.board = name
    return reply


async def current(caller: Caller, name: str) -> tuple[Reply, tuple[int, int] | None] | None:
    """The board as it is now, and the channel and message where it was last posted."""
    if (view := await glance(caller)) is None:
        return None
    return await draw(view, name), await caller.hearth.database.post(view.state.id, name)


async def posted(caller: Caller, name: str, channel_id: int, message_id: int) -> None:
    if campaign_id := await caller.campaign_id():
        writes = Writes()
        where = {"campaign_id": campaign_id, "name": name}
        writes.replace(tables.posts, where, channel_id=channel_id, message_id=message_id)
        await caller.hearth.database.commit(writes)
