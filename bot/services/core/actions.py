"""Buttons, menus, forms and boards: their ids, and which function answers each."""

import inspect
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar, TypeVarTuple, get_args

from bot.refusal import Refusal
from bot.services.core.context import CampaignContext, find_campaign
from bot.services.models.documents import Character
from bot.services.models.records import Prompt
from bot.services.models.replies import Answer, Button, Reply
from bot.services.runtime.caller import Caller
from bot.text.markup import code

Arguments = TypeVarTuple("Arguments")
First = TypeVarTuple("First")
T = TypeVar("T")
H = TypeVar("H", bound=Callable[..., Awaitable[Answer]])
Draw = Callable[[CampaignContext, str], Awaitable[Reply]]
Watch = Callable[[CampaignContext, CampaignContext], Iterable[str]]

_PARSERS: dict[type, Callable[[str], object]] = {
    str: str,
    int: lambda text: int(text or 0),
    bool: lambda text: text == "1",
}


def _written(argument: object) -> str:
    """An argument as it stands in an id."""
    if isinstance(argument, bool):
        return "1" if argument else ""
    return str(argument)


@dataclass
class Action(Generic[*Arguments]):
    """A kind of button, menu or form. Its id holds only its verb and arguments, so it works after a restart."""

    verb: str

    def id(self, *arguments: *Arguments) -> str:
        """At most 100 characters. Only the last argument may hold a colon."""
        return ":".join([self.verb, *map(_written, arguments)])

    def pager(self: "Action[*First, int]", *arguments: *First) -> str:
        """The id without its last argument, which is a page number."""
        return self.id(*arguments, 0).removesuffix(":0")


def stamp(*shown: object) -> str:
    """A short checksum of what a button or form shows, by which it can tell later that it is stale."""
    return f"{zlib.crc32(repr(shown).encode()):x}"


class Handler(NamedTuple):
    function: Callable[..., Awaitable[Answer]]
    types: list[type]


class Board(NamedTuple):
    draw: Draw
    outdated_by: Watch | None


class PendingItem(NamedTuple):
    """Something that waits for the caller, as `/pending` lists it."""

    title: str
    text: str
    buttons: Sequence[Button] = ()
    """At most five."""
    board: str = ""
    """The name of its post, which is linked."""
    prompt: Prompt | None = None
    """The request or harm that it is. What that would do now is worked out only for the page that is shown."""


Suggest = Callable[[CampaignContext], list[Button]]
NextSteps = Callable[[CampaignContext, Character], list[Button]]
AddPings = Callable[[Reply, CampaignContext, CampaignContext], Awaitable[Reply]]
ListPending = Callable[[CampaignContext], AsyncIterator[PendingItem]]


class Routes:
    """One module's handlers and boards, and what it adds to `/pending` and `/help`."""

    router: "Router"
    """Set by the router that lists the module."""

    def __init__(self) -> None:
        self.handlers: list[tuple[str, Handler]] = []
        self.boards: list[tuple[str, Board]] = []
        self.pending: list[ListPending] = []
        self.suggestions: list[Suggest] = []
        self.pings: list[AddPings] = []
        self.steps: list[NextSteps] = []

    def on(self, action: Action[*tuple[Any, ...]]) -> Callable[[H], H]:
        """A handler takes the caller, the action's arguments, and in `*values` what was chosen or filled in.

        Anyone who sees a button can press it, so a handler checks rights as a command would.
        """

        def add(function: H) -> H:
            _caller, *rest = inspect.signature(function).parameters.values()
            types = [each.annotation for each in rest if each.kind is each.POSITIONAL_OR_KEYWORD]
            if types != list(get_args(vars(action)["__orig_class__"])):
                raise TypeError(f"{function.__name__} does not take the arguments of the action {action.verb}")
            self.handlers.append((action.verb, Handler(function, types)))
            return function

        return add

    def board(self, kind: str, outdated_by: Watch | None = None) -> Callable[[Draw], Draw]:
        """A board is a post that keeps itself current. Its name is `kind`, or `kind:key` where there are several.

        `outdated_by` gets the campaign before and after each change, and names the boards to draw again.
        """

        def add(draw: Draw) -> Draw:
            self.boards.append((kind, Board(draw, outdated_by)))
            return draw

        return add

    def waiting(self, items: ListPending) -> ListPending:
        """Add to `/pending`. The function is asked in every campaign, whatever its game."""
        self.pending.append(items)
        return items

    def suggests(self, buttons: Suggest) -> Suggest:
        """Add to the next steps that `/help` offers. The function is asked in every campaign, whatever its game."""
        self.suggestions.append(buttons)
        return buttons

    def next_steps(self, buttons: NextSteps) -> NextSteps:
        """Add to the buttons under the post of a character's advancement. The function is asked in every campaign."""
        self.steps.append(buttons)
        return buttons

    def after_change(self, with_pings: AddPings) -> AddPings:
        """Add to the reply of any command or button that changed a document, to ping those whom that concerns.

        The function gets the reply, and the campaign before and after all that the command changed in it.
        """
        self.pings.append(with_pings)
        return with_pings


class Router:
    def __init__(self, *modules: Routes) -> None:
        self.handlers = _unique(pair for routes in modules for pair in routes.handlers)
        self._boards = _unique(pair for routes in modules for pair in routes.boards)
        self._watches = [board.outdated_by for board in self._boards.values() if board.outdated_by]
        self._pending = [items for routes in modules for items in routes.pending]
        self.suggestions = [buttons for routes in modules for buttons in routes.suggestions]
        self._pings = [with_pings for routes in modules for with_pings in routes.pings]
        self._steps = [buttons for routes in modules for buttons in routes.steps]
        for routes in modules:
            routes.router = self

    async def waiting(self, context: CampaignContext) -> list[PendingItem]:
        return [item for items in self._pending async for item in items(context)]

    def next_steps(self, context: CampaignContext, character: Character) -> list[Button]:
        return [button for buttons in self._steps for button in buttons(context, character)]

    async def dispatch(self, caller: Caller, pressed: str, values: Sequence[str]) -> Answer:
        verb, _, rest = pressed.partition(":")
        try:
            function, types = self.handlers[verb]
            texts = rest.split(":", len(types) - 1) if types else []
            arguments = [_PARSERS[kind](text) for kind, text in zip(types, texts, strict=True)]
        except (KeyError, ValueError):
            raise Refusal(
                f"This button is from another version of the bot. Run its command again, or see {code('/help')}."
            ) from None
        return await function(caller, *arguments, *values)

    async def with_pings(self, reply: Reply, caller: Caller) -> Reply:
        old, new = caller.aftermath.whole_change()
        before = CampaignContext(caller, old)
        after = CampaignContext(caller, new)
        for with_pings in self._pings:
            reply = await with_pings(reply, before, after)
        return reply

    def outdated_boards(self, caller: Caller) -> list[str]:
        """The boards that the caller's committed changes have outdated."""
        names = list(caller.aftermath.stale_boards)
        for old, new in caller.aftermath.changes:
            before = CampaignContext(caller, old)
            after = CampaignContext(caller, new)
            names += [name for watch in self._watches for name in watch(before, after)]
        return names

    async def draw(self, caller: Caller, name: str) -> Reply | None:
        """The board as it is now, or None if the channel has no campaign any more."""
        if (context := await find_campaign(caller)) is None:
            return None
        kind, _, key = name.partition(":")
        return replace(await self._boards[kind].draw(context, key), board=name)


def _unique(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for name, value in pairs:
        if found.setdefault(name, value) is not value:
            raise ValueError(f"{name} is registered twice")
    return found
