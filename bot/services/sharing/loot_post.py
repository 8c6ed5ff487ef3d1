"""The one post that lists the party's loot, and says where the rest of the latest haul went."""

from bot.engines.sharing import handing
from bot.engines.sheets.layout import Item
from bot.services.core.actions import Action, Routes, stamp
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.models.documents import Character
from bot.services.models.records import Kind, Record
from bot.services.models.replies import Button, Card, Reply, Style
from bot.services.runtime.caller import Caller
from bot.store.journal import PUBLIC_ROWS, Search
from bot.text.markup import code
from bot.text.wording import shortened

TAKE = Action[()]("loot-take")
SPLIT = Action[str]("loot-split")
PUT_IN = Action[()]("loot-put")
routes = Routes()

BOARD = "loot"
_SEARCHED = 25
"""How many of the latest changes are searched for those that moved the loot."""
_MOST_MOVES = 8
_ROOM_FOR_MOVES = 900
_LONGEST_MOVE = 300
_ON_ONE_LINE = 12
"""Past so many things, they share lines."""


def sharers(context: CampaignContext) -> list[Character]:
    """The party, without the sheets that wait for "Grant". A player could otherwise make more to get more shares."""
    return [each for each in context.characters.party() if not context.campaign.awaits_grant(each)]


def split_stamp(context: CampaignContext) -> str:
    """What "Split" would share out."""
    return stamp(handing.shares(context.campaign.loot, len(sharers(context)) or 1))


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    if before.campaign.loot != after.campaign.loot:
        return [BOARD]
    is_resized = after.campaign.loot and len(sharers(before)) != len(sharers(after))
    return [BOARD] if is_resized and split_stamp(before) != split_stamp(after) else []


@routes.board(BOARD, _outdated)
async def _draw(context: CampaignContext, _key: str) -> Reply:
    things = handing.gear_of(context.campaign.loot)
    items = [Item(each.name, f"{each.amount:,}" if each.is_counted else "").line for each in things]
    listed = ("\n" if len(items) <= _ON_ONE_LINE else " · ").join(items)
    card = Card("The party's loot", listed or "There is nothing.")
    card.add("Lately", await _moves(context))
    buttons = [Button("Put in", PUT_IN.id())]
    if things:
        buttons[:0] = [Button("Take", TAKE.id(), Style.MAIN), Button("Split", SPLIT.id(split_stamp(context)))]
    elif not card.fields:
        card.body += f" A GM adds to it with {code('/loot add')}."
    return Reply(card, buttons, board=BOARD)


async def _moves(context: CampaignContext) -> list[str]:
    """What has been done with the loot, oldest first, since the last haul was added."""
    moves: list[str] = []
    async for row in context.paced(await context.journal(Search(_SEARCHED, kind=Kind.CHANGE.value), PUBLIC_ROWS)):
        if row.undone or '"loot"' not in row.data:
            continue
        record = Record.of(row)
        if any(delta.path[:1] == ("loot",) for delta in record.deltas):
            if record.is_haul or len(moves) == _MOST_MOVES or sum(map(len, moves)) > _ROOM_FOR_MOVES - _LONGEST_MOVE:
                break
            moves.append(shortened(record.card.body, _LONGEST_MOVE))
    return moves[::-1]


async def show(caller: Caller) -> Reply:
    """The post, at the foot of the channel. After a change, call this once that is committed."""
    return await _draw(await require_campaign(caller), "")
