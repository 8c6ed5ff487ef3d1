import inspect
from collections.abc import Awaitable, Callable
from typing import Annotated

from discord.app_commands import Range
from discord.ext import commands

from bot.engines.registry import GAME_OPTIONS
from bot.services import completion
from bot.services.models.replies import Answer, Reply
from bot.services.rolling import hidden, roll_menu, rolls
from bot.services.rolling.calls import calls
from bot.services.rolling.planning import RollRequest
from bot.services.rolling.resolving import Visibility
from bot.services.runtime.caller import Caller
from bot.services.table import speech
from bot.ui.commands import Completed, anywhere, command
from bot.ui.options import Amount, Anyone, Note, Own, Words

What = Annotated[str, Completed(completion.what, 1000)]
Against = Annotated[str, Completed(completion.against)]

Method = Callable[..., Awaitable[Reply]]

_OPTIONS = {
    "what": "Names from your sheet joined by +, a saved roll, a table, or dice such as 2d6+1.",
    "difficulty": "What the roll has to reach or, in some games, how many dice have to succeed.",
    "opponent": "Who rolls against you.",
    "against": "What the opponent rolls. By default, the same as you.",
    **{name: option.description for name, option in GAME_OPTIONS.items()},
}


def _with_game_options(after: str) -> Callable[[Method], Method]:
    """Replace `**game_options` in a command's signature by the options that the games declare."""

    def decorate(method: Method) -> Method:
        *parameters, _ = inspect.signature(method).parameters.values()
        place = [each.name for each in parameters].index(after) + 1
        parameters[place:place] = [
            parameters[place - 1].replace(name=name, annotation=Range[int, option.lowest, option.highest] | None)
            for name, option in GAME_OPTIONS.items()
        ]
        method.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return method

    return decorate


class Roll(commands.Cog):
    @anywhere
    @command(**_OPTIONS)
    @_with_game_options(after="modifier")
    async def roll(
        self,
        caller: Caller,
        what: What | None = None,
        difficulty: Amount | None = None,
        modifier: Amount | None = None,
        opponent: Anyone | None = None,
        against: Against | None = None,
        character: Own | None = None,
        note: Note | None = None,
        visibility: Visibility = "public",
        **game_options: int | None,
    ) -> Reply:
        """Roll from your sheet, or any dice. With nothing typed, choose by a tap."""
        request = RollRequest(
            what=what or "",
            difficulty=difficulty,
            modifier=modifier,
            **game_options,
            against=against,
            opponent=opponent,
            character=character,
            note=note,
            visibility=visibility,
        )
        return await (roll_menu.show if what is None else rolls.roll)(caller, request)

    @anywhere
    @command(**_OPTIONS)
    @_with_game_options(after="modifier")
    async def odds(
        self,
        caller: Caller,
        what: What,
        difficulty: Amount | None = None,
        modifier: Amount | None = None,
        opponent: Anyone | None = None,
        against: Against | None = None,
        character: Own | None = None,
        **game_options: int | None,
    ) -> Reply:
        """See the exact chances of a roll, without making it."""
        request = RollRequest(
            what=what,
            difficulty=difficulty,
            modifier=modifier,
            **game_options,
            against=against,
            opponent=opponent,
            character=character,
        )
        return await rolls.odds(caller, request)

    @command(
        **_OPTIONS
        | {"opponent": "Who rolls against each of them.", "against": "What the opponent rolls. By default, the same."},
        who="The characters who roll, with commas between them. By default, every player.",
    )
    @_with_game_options(after="difficulty")
    async def call(
        self,
        caller: Caller,
        what: Annotated[str, Completed(completion.called)],
        difficulty: Amount | None = None,
        modifier: Amount | None = None,
        opponent: Anyone | None = None,
        against: Against | None = None,
        note: Note | None = None,
        who: Annotated[str, Completed(completion.several_players, 2000)] | None = None,
        visibility: Visibility = "public",
        **game_options: int | None,
    ) -> Reply:
        """GM: ask the players for a roll, and gather the results in one post."""
        request = RollRequest(
            what=what,
            difficulty=difficulty,
            modifier=modifier,
            **game_options,
            against=against,
            opponent=opponent,
            note=note,
            visibility=visibility,
        )
        return await calls.start(caller, request, who)

    @command(text="What the character says and does, with each roll in [[ ]]. Leave it out to write paragraphs.")
    async def say(self, caller: Caller, text: Words | None = None, character: Own | None = None) -> Answer:
        """Post as your character, with rolls in the text."""
        return await speech.say(caller, text, character)

    @command()
    async def secrets(self, caller: Caller) -> Reply:
        """GM: list the hidden rolls, with their results."""
        return await hidden.secrets(caller, 0)
