from typing import Annotated

from discord.ext import commands

from bot.services import completion
from bot.services.models.replies import Answer, Reply
from bot.services.models.world import WorldEntryKind
from bot.services.runtime.caller import Caller
from bot.services.world import world_edits, world_views
from bot.ui.commands import Completed, command
from bot.ui.options import NewName, Words

EntryName = Annotated[str, Completed(completion.world)]


class World(commands.GroupCog, description="Build the setting together."):
    @command()
    async def zero(self, caller: Caller) -> Answer:
        """Answer Session Zero's five questions, and see what the world still lacks."""
        return await world_edits.zero(caller)

    @command(
        kind="What it is. A point is a point of interest, and a template a kind of creature or foe.",
        name="Its name.",
        text="What there is to know. For a faction, a table or a deck, leave it out for a form.",
        parent="What it lies inside, or belongs to.",
        secret="GM: keep it from the players.",
    )
    async def add(
        self,
        caller: Caller,
        kind: WorldEntryKind,
        name: NewName,
        text: Words | None = None,
        parent: EntryName | None = None,
        secret: bool = False,
    ) -> Answer:
        """Add a place, a person, a faction, a note, a random table or a deck."""
        return await world_edits.add(caller, kind, name, text, parent, secret)

    @command(name="The entry.", text="Its new text. Leave it out for a form.", secret="GM: hide it, or show it.")
    async def edit(
        self, caller: Caller, name: EntryName, text: Words | None = None, secret: bool | None = None
    ) -> Answer:
        """Change an entry."""
        return await world_edits.edit(caller, name, text, secret)

    @command(name="An entry. By default, the whole world in outline.")
    async def show(self, caller: Caller, name: EntryName | None = None) -> Reply:
        """Read about the world."""
        return await world_views.show(caller, name)

    @command(name="The entry.")
    async def remove(self, caller: Caller, name: EntryName) -> Reply:
        """Remove an entry, as its author or a GM."""
        return await world_edits.remove(caller, name)
