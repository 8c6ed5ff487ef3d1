from typing import Annotated

from discord.app_commands import Range
from discord.ext import commands

from bot.services import completion
from bot.services.models.replies import Reply
from bot.services.models.shared import FEWEST_SEGMENTS, MOST_SEGMENTS
from bot.services.runtime.caller import Caller
from bot.services.sharing import clocks
from bot.ui.commands import Completed, command
from bot.ui.options import Modifier, NewName

ClockName = Annotated[str, Completed(completion.clock_names)]


class Clock(commands.GroupCog, description="Count down to something that is coming."):
    @command(name="What it counts towards.", size="How many segments it has.", secret="Keep it from the players.")
    async def add(
        self, caller: Caller, name: NewName, size: Range[int, FEWEST_SEGMENTS, MOST_SEGMENTS], secret: bool = False
    ) -> Reply:
        """GM: add a clock."""
        return await clocks.add(caller, name, size, secret)

    @command(name="The clock.", amount="How many segments to fill or, below zero, to empty. By default, 1.")
    async def tick(self, caller: Caller, name: ClockName, amount: Modifier = 1) -> Reply:
        """GM: move a clock on, or back."""
        return await clocks.tick(caller, name, amount)

    @command(name="The clock.")
    async def remove(self, caller: Caller, name: ClockName) -> Reply:
        """GM: remove a clock."""
        return await clocks.remove(caller, name)

    @command(name="A secret clock.")
    async def reveal(self, caller: Caller, name: ClockName) -> Reply:
        """GM: show the players a secret clock."""
        return await clocks.reveal(caller, name)

    @command()
    async def show(self, caller: Caller) -> Reply:
        """Bring the clocks to the foot of the channel. A GM also gets the secret ones."""
        return await clocks.show(caller)
