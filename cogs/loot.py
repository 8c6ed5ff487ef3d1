from typing import Annotated

from discord.app_commands import Range
from discord.ext import commands

from bot.engines.sheets.documents import MAX_AMOUNT
from bot.services import completion
from bot.services.models.replies import Reply
from bot.services.runtime.caller import Caller
from bot.services.sharing import loot, loot_post
from bot.ui.commands import Completed, command
from bot.ui.options import Anyone, Own, Words

InLoot = Annotated[str, Completed(completion.loot)]
HowMany = Range[int, 1, MAX_AMOUNT]
_HOW_MANY = "How many. By default, all of it."


class Loot(commands.GroupCog, description="Share out what the party finds, and hand things over."):
    @command(items="What is found, with commas between the things: 60 coins, Torc, 2d6 cows.")
    async def add(self, caller: Caller, items: Words) -> Reply:
        """GM: add to the party's loot."""
        return await loot.add(caller, items)

    @command()
    async def show(self, caller: Caller) -> Reply:
        """Bring the party's loot to the foot of the channel."""
        return await loot_post.show(caller)

    @command(item="A thing in the loot.", amount=_HOW_MANY)
    async def take(
        self, caller: Caller, item: InLoot, amount: HowMany | None = None, character: Own | None = None
    ) -> Reply:
        """Take something from the party's loot."""
        return await loot.take(caller, item, amount, character)

    @command(item="A counted thing in the loot. By default, each of them.")
    async def split(self, caller: Caller, item: InLoot | None = None) -> Reply:
        """Share counted things evenly among the party, and leave the remainder."""
        return await loot.split(caller, item)

    @command(item="Gear or a counter on your sheet.", to="Who gets it. By default, the party's loot.", amount=_HOW_MANY)
    async def give(
        self,
        caller: Caller,
        item: Annotated[str, Completed(completion.things)],
        to: Anyone | None = None,
        amount: HowMany | None = None,
        character: Own | None = None,
    ) -> Reply:
        """Hand something to another character, or put it in the party's loot."""
        return await loot.give(caller, item, to, amount, character)

    @command(item="A thing in the loot.", amount=_HOW_MANY)
    async def remove(self, caller: Caller, item: InLoot, amount: HowMany | None = None) -> Reply:
        """GM: remove something that the party leaves behind or loses."""
        return await loot.remove(caller, item, amount)
