"""Looking at hidden rolls, and revealing them."""

from bot.engines.core.menus import Option
from bot.engines.core.outcomes import FollowUp
from bot.refusal import Refusal
from bot.services.core import prompts
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import changing
from bot.services.models.payloads import Withheld
from bot.services.models.records import Kind, PromptKind, Record, UndoRight, author_of
from bot.services.models.replies import Button, Card, Menu, Reply, notice
from bot.services.rolling import roll_posts
from bot.services.rolling.consequences import Consequences, restored
from bot.services.rolling.performing import REVEAL
from bot.services.rolling.resolving import reveal_npcs
from bot.services.rolling.roll_posts import VIEW
from bot.services.runtime.caller import Caller
from bot.services.world import tables
from bot.store.journal import ALL_ROWS, Audience, Search
from bot.text.markup import bold, code, moment
from bot.text.wording import shortened

REVEAL_ONE = Action[()]("reveal-one")
SECRETS = Action[int]("secrets")
routes = Routes()

NOT_TO_VIEW = "“View” is for a GM, or for the roller of a private roll. It shows what the others may not see."
_LISTED = 75


@routes.on(VIEW)
async def view_roll(caller: Caller, interaction_id: int) -> Reply:
    context = await require_campaign(caller)
    if (card := await viewed(context, Search(1, interaction_id=interaction_id))) is None:
        raise Refusal(NOT_TO_VIEW)
    return Reply(card, private=True)


async def viewed(context: CampaignContext, wanted: Search) -> Card | None:
    """A roll with what the others may not see of it, if the caller may."""
    for row in await context.journal(wanted):
        card = Record.of(row).card
        by_gm = context.rights.sees_secret(row.shared)
        if by_gm or row.audience != Audience.PUBLIC or not card.has_secrets:
            return card.as_seen(by_gm=by_gm)
    for row in await context.journal(wanted, ALL_ROWS):
        record = Record.of(row)
        roller = context.state.characters.get(record.roller or "")
        if record.called and row.audience == Audience.PRIVATE and roller and roller.owner == context.caller.user_id:
            return record.card.as_seen(by_gm=False)
    return None


@routes.on(REVEAL)
async def reveal(caller: Caller, key: str) -> Reply:
    async with changing(caller) as context:
        prompt = await prompts.find(context, key, PromptKind.SECRET)
        rows = await context.journal(Search(1, seqs=[prompt.seq]))
        if not rows:
            raise Refusal("Only a GM can reveal this, or the roller if it is a private roll.")
        row = rows[0]
        record = Record.of(rows[0])
        if row.undone:
            raise Refusal("That roll has been undone, so there is nothing to reveal.")
        involved = [context.state.characters[key] for key in record.subjects if key in context.state.characters]
        reveal_npcs(context, involved)
        context.writes.make_row_public(row.seq)
        prompts.close(context, prompt)
        tables.reveal_cards(context, row.seq)

        withheld = prompt.payload(Withheld)
        consequences = Consequences(context, by_gm=context.rights.is_gm or withheld.by_gm)
        consequences.apply(restored(context, withheld.effects))
        sequels = [withheld.sequel] if withheld.sequel else withheld.sequels
        follow_ups = (FollowUp(each.label, each.action, each.data, each.character) for each in sequels)
        consequences.follow_with(follow_ups, context.state.characters.get(prompt.character or ""))

        card = record.card
        card.heading = f"Revealed: {card.heading}"
        card.fields += consequences.changes
        context.record(card, Kind.CHANGE, about=involved, rank=UndoRight.GM, quotes=author_of(row))
        again = Button(*withheld.button) if withheld.button else None
        reply = roll_posts.reply(context, card, consequences.open_prompts(card), row.interaction_id, again)
        reply.spent = key
        caller.aftermath.stale_boards += [*withheld.boards, f"stub:{row.seq}"]
        return reply


@routes.on(REVEAL_ONE)
async def reveal_chosen(caller: Caller, *keys: str) -> Reply:
    return await reveal(caller, keys[0])


@routes.on(SECRETS)
async def secrets(caller: Caller, page: int) -> Reply:
    context = await require_campaign(caller)
    context.rights.require_gm("list the hidden rolls")
    waiting = {prompt.seq: prompt for prompt in await prompts.latest(context, PromptKind.SECRET, limit=_LISTED)}
    rows = []
    options = []
    async for row in context.whole_journal(Search(0, seqs=list(waiting))):
        if not row.undone:
            card = Record.of(row).card
            heading = shortened(card.heading, 200)
            title = shortened(card.title, 200)
            rows.append(f"{heading}: {bold(title)} · {moment(row.at)}")
            options.append(Option(heading, waiting[row.seq].key, title))
    if not rows:
        return notice("No hidden rolls", f"Make one with {code('/roll what:d20 visibility:blind')}.", private=True)
    text = "\n".join(rows)
    listed = Card(
        "Hidden rolls", text, footer=f"Only the newest {_LISTED} are listed." if len(waiting) == _LISTED else ""
    )
    menu = Menu("Reveal a roll", REVEAL_ONE.id(), options)
    return Reply(listed, [menu], private=True, pager=SECRETS.pager(), page=page)
