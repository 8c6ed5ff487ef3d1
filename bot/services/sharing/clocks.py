"""`/clock`: a GM's clocks. The public ones share one post, and the secret ones a private panel."""

from dataclasses import replace

from bot.engines.rolling.arithmetic import clamp
from bot.engines.sheets.layout import EMPTY, FULL
from bot.engines.sheets.names import clean_name, fold, look_alike, pick, without_name
from bot.refusal import Refusal
from bot.services.core.actions import Action, Routes
from bot.services.core.context import CampaignContext, require_campaign
from bot.services.core.transaction import CampaignTransaction, changing
from bot.services.models.replies import Button, Card, Reply, Style, notice
from bot.services.models.shared import MAX_CLOCKS, Clock
from bot.services.models.stored import new_id
from bot.services.runtime.caller import Caller
from bot.text.markup import bold, code
from bot.text.wording import shortened

TICK = Action[str, int, int]("tick")
"""A clock's id, how many segments it showed filled, and the step."""
routes = Routes()

BOARD = "clocks"
_ROWS = 5
_LONGEST_LABEL = 24
_EXAMPLE = code("/clock add name:Alarm size:4")


def known(context: CampaignContext) -> dict[str, Clock]:
    """The clocks that the caller may see, by id and in alphabetical order."""
    clocks = sorted(context.campaign.clocks.items(), key=lambda pair: (fold(pair[1].name), pair[0]))
    return {key: each for key, each in clocks if not each.secret or context.rights.sees_secret(each.shared)}


def _on_post(context: CampaignContext, *, secret: bool) -> dict[str, Clock]:
    return {key: each for key, each in known(context).items() if each.secret == secret}


def drawing(clock: Clock) -> str:
    return (FULL * clock.filled).ljust(clock.size, EMPTY)


def _state(clock: Clock) -> str:
    return f"{bold(f'{clock.filled}/{clock.size}')} {drawing(clock)}"


def _post(context: CampaignContext, *, secret: bool) -> Reply:
    clocks = _on_post(context, secret=secret)
    lines = [f"{each.name} {_state(each)}" for each in clocks.values()]
    card = Card("Secret clocks" if secret else "Clocks", "\n".join(lines) or "There are none.")
    in_a_row = 1 if len(clocks) <= _ROWS else 2
    buttons = []
    for index, (key, clock) in enumerate(clocks.items()):
        name = shortened(clock.name, _LONGEST_LABEL)
        buttons.append(Button(f"{name} +1", TICK.id(key, clock.filled, 1), Style.MAIN, new_row=index % in_a_row == 0))
        buttons.append(Button(f"{name} −1", TICK.id(key, clock.filled, -1)))
    if secret:
        return Reply(card, buttons, private=True)
    return Reply(card, buttons, board=BOARD, final=not clocks, repost=bool(clocks))


def _outdated(before: CampaignContext, after: CampaignContext) -> list[str]:
    if before.campaign.clocks == after.campaign.clocks:
        return []
    return [BOARD] if _on_post(before, secret=False) != _on_post(after, secret=False) else []


@routes.board(BOARD, _outdated)
async def _draw(context: CampaignContext, _key: str) -> Reply:
    return _post(context, secret=False)


async def show(caller: Caller) -> Reply:
    context = await require_campaign(caller)
    posts = [_post(context, secret=secret) for secret in (False, True) if _on_post(context, secret=secret)]
    if not posts:
        return notice("No clocks", f"A GM adds one like {_EXAMPLE}.", private=True)
    return replace(posts[0], then=posts[1:])


def _save(context: CampaignTransaction, key: str, clock: Clock, done: str, *, keep: bool = True) -> Reply:
    """Store or remove a clock, and return a private reply that says how it stands."""
    clocks = context.campaign.clocks
    context.save_campaign(context.campaign.but(clocks=clocks | {key: clock} if keep else without_name(clocks, key)))
    context.repeats_old_secret = clock.secret and not clock.shared
    card = Card(clock.name, _state(clock), f"A clock, {done} by {context.caller.name}")
    return replace(context.record_and_reply(card, secret=clock.secret), private=True)


def _refuse_if_full(context: CampaignContext, *, secret: bool) -> None:
    if sum(each.secret == secret for each in context.campaign.clocks.values()) >= MAX_CLOCKS:
        raise Refusal(
            f"A campaign has at most {MAX_CLOCKS} {'secret clocks' if secret else 'clocks that the players see'}. "
            f"Make room with {code('/clock remove')}."
        )


def refuse_clashes(context: CampaignTransaction) -> None:
    """Refuse an undo that brings back a clock for which there is no room, or whose name has been taken."""
    before = CampaignContext(context.caller, context.before)
    for key in context.campaign.clocks.keys() - before.campaign.clocks.keys():
        _refuse_new(before, context.campaign.clocks[key])


def _refuse_new(context: CampaignContext, clock: Clock) -> None:
    if holder := look_alike(clock.name, (each.name for each in known(context).values())):
        raise Refusal(f"There is a clock called {holder} already. Choose another name, or remove that one.")
    _refuse_if_full(context, secret=clock.secret)


async def add(caller: Caller, name: str, size: int, secret: bool) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("add a clock")
        clock = Clock(name=clean_name(name), size=size, secret=secret, shared=context.setting.gmless)
        _refuse_new(context, clock)
        _save(context, new_id(), clock, "added")
        return _post(context, secret=secret)


def _named(context: CampaignContext, name: str, what: str) -> tuple[str, Clock]:
    context.rights.require_gm(what)
    by_name = {each.name: (key, each) for key, each in known(context).items()}
    return by_name[pick(name, by_name, "clock", hint="" if by_name else f"Add one like {_EXAMPLE}.")]


async def remove(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        return _save(context, *_named(context, name, "remove a clock"), "removed", keep=False)


async def reveal(caller: Caller, name: str) -> Reply:
    async with changing(caller) as context:
        key, clock = _named(context, name, "reveal a clock")
        if not clock.secret:
            raise Refusal(f"The players see {clock.name} already.")
        _refuse_if_full(context, secret=False)
        _save(context, key, clock.but(secret=False), "revealed")
        return _post(context, secret=False)


async def tick(caller: Caller, name: str, amount: int) -> Reply:
    async with changing(caller) as context:
        key, clock = _named(context, name, "tick a clock")
        if not amount:
            raise Refusal(f"An amount of 0 changes nothing. Try {code('amount:2')} or {code('amount:-1')}.")
        reply = _tick(context, key, clock, amount)
        return _full(context, key) or reply


def _tick(context: CampaignTransaction, key: str, clock: Clock, amount: int) -> Reply:
    filled = clamp(clock.filled + amount, 0, clock.size)
    if filled == clock.filled:
        return notice(clock.name, _state(clock), f"It is {'full' if filled else 'empty'} already.", private=True)
    return _save(context, key, clock.but(filled=filled), "ticked" if amount > 0 else "turned back")


def _full(context: CampaignTransaction, key: str) -> Reply | None:
    """The news that this change has filled a clock, if it has."""
    clock = context.campaign.clocks[key]
    if clock.filled < clock.size or clock == context.before.campaign.clocks[key]:
        return None
    return Reply(Card(f"{clock.name} is full", _state(clock), "A clock"), private=clock.secret)


@routes.on(TICK)
async def tick_from_post(caller: Caller, key: str, shown: int, step: int) -> Reply:
    async with changing(caller) as context:
        context.rights.require_gm("tick a clock")
        if (clock := known(context).get(key)) is None:
            raise Refusal(f"That clock has been removed. {code('/clock show')} lists the others.")
        if clock.filled != shown:
            if not clock.secret:
                caller.aftermath.stale_boards.append(BOARD)
            raise Refusal(
                f"{clock.name} has moved to {clock.filled}/{clock.size} since that was shown, so this tap did nothing. "
                f"{code('/clock show')} has it as it is now."
            )
        _tick(context, key, clock, step)
        full = _full(context, key)
        return replace(_post(context, secret=clock.secret), replaces=True, then=[full] if full else [])
