from typing import Annotated

import discord
from discord.app_commands import Range
from discord.ext import commands

from bot.engines.editing.edits import AddEffect, Adjust, RemoveEntry
from bot.engines.sheets.documents import MAX_MODIFIER, MAX_ROUNDS
from bot.services import completion
from bot.services.characters import characters, creation, portraits, set_entries, sheet_changes
from bot.services.editor import editor
from bot.services.models.replies import Answer, Reply
from bot.services.runtime.caller import Caller
from bot.services.transfer import character_import, exports
from bot.ui.commands import Completed, command
from bot.ui.options import SEVERAL, Amount, Entries, NewName, Own, Readable, Several, person, upload

_NPC = "GM: make an NPC, which is unknown to the players."


class Character(commands.GroupCog, description="Make and change characters."):
    @command(
        name="The character's name.",
        entries="The sheet, with commas between its entries. Leave it out for a form.",
        npc=_NPC,
        template="GM: an NPC to copy, or a foe of the bestiary.",
        count="GM: how many numbered NPCs to make.",
    )
    async def create(
        self,
        caller: Caller,
        name: NewName,
        entries: Entries | None = None,
        npc: bool | None = None,
        template: Annotated[str, Completed(completion.templates)] | None = None,
        count: Range[int, 1, 50] | None = None,
    ) -> Answer:
        """Make a character, by a form or from entries."""
        return await creation.create(caller, name, entries, npc=npc, template=template, count=count)

    @command(name="The character's name.", npc=_NPC)
    async def roll(self, caller: Caller, name: NewName, npc: bool = False) -> Reply:
        """Roll a character who is ready to play, to keep or roll again."""
        return await editor.roll(caller, name, npc=npc)

    @command(
        entries="What to add or change, with commas between entries. A sign changes a number by that much.",
        character=SEVERAL,
    )
    async def set(self, caller: Caller, entries: Entries, character: Several | None = None) -> Reply:
        """Add to a sheet, or change what is on it."""
        return await set_entries.perform(caller, character, entries)

    @command(entry="What to take off the sheet.", character=SEVERAL)
    async def remove(
        self, caller: Caller, entry: Annotated[str, Completed(completion.removable)], character: Several | None = None
    ) -> Reply:
        """Take an entry off a sheet."""
        return await sheet_changes.perform(caller, character, RemoveEntry(entry=entry))

    @command(
        entry="Any number on the sheet.", amount="How much to add or, below zero, to take away.", character=SEVERAL
    )
    async def adjust(
        self,
        caller: Caller,
        entry: Annotated[str, Completed(completion.adjustable)],
        amount: Amount,
        character: Several | None = None,
    ) -> Reply:
        """Move a number on a sheet up or down."""
        return await sheet_changes.perform(caller, character, Adjust(entry=entry, amount=amount))

    @command(
        name="What it is called, such as Dazed. The same name again changes it.",
        modifier="What it adds to a roll, or takes away, as the modifier of /roll does.",
        on="The abilities that it applies to, joined by +. By default, all.",
        rounds="How many rounds of a fight or a turn order it lasts. By default, until removed.",
        character=SEVERAL,
    )
    async def effect(
        self,
        caller: Caller,
        name: NewName,
        modifier: Range[int, -MAX_MODIFIER, MAX_MODIFIER] = 0,
        on: Annotated[str, Completed(completion.affectable, 1000)] = "",
        rounds: Range[int, 1, MAX_ROUNDS] | None = None,
        character: Several | None = None,
    ) -> Reply:
        """Put a character under an effect, which counts in their rolls."""
        edit = AddEffect(name=name, modifier=modifier, on=on, rounds=rounds)
        return await sheet_changes.perform(caller, character, edit)

    @command(name="One of your characters.")
    async def use(self, caller: Caller, name: Annotated[str, Completed(completion.own)]) -> Reply:
        """Choose which of your characters your commands mean."""
        return await characters.use(caller, name)

    @command("list")
    async def roster(self, caller: Caller) -> Reply:
        """List the campaign's characters."""
        return await characters.roster(caller, 0)

    @command(character="The NPC.")
    async def reveal(self, caller: Caller, character: Annotated[str, Completed(completion.hidden_npcs)]) -> Reply:
        """GM: make an NPC known to the players. Its sheet stays private."""
        return await characters.reveal(caller, character)

    @command(character="The NPC.")
    async def hide(self, caller: Caller, character: Annotated[str, Completed(completion.revealed_npcs)]) -> Reply:
        """GM: make a revealed NPC unknown to the players again."""
        return await characters.hide(caller, character)

    @command(name="The new name.")
    async def rename(self, caller: Caller, name: NewName, character: Own | None = None) -> Reply:
        """Rename a character."""
        return await characters.rename(caller, character, name)

    @command(image="A JPEG, PNG, WebP, AVIF or GIF. Leave it out to see or remove the portrait.")
    async def portrait(
        self, caller: Caller, image: discord.Attachment | None = None, character: Own | None = None
    ) -> Reply:
        """Give a character a portrait."""
        if image is None:
            return await portraits.show(caller, character)
        return await portraits.upload(caller, character, upload(image))

    @command(user="The new player.")
    async def give(self, caller: Caller, user: discord.User, character: Own | None = None) -> Reply:
        """Hand a character to another player. An NPC becomes theirs to play."""
        return await characters.give(caller, character, person(user))

    @command(back="Bring a retired character back instead. A player asks a GM.")
    async def retire(self, caller: Caller, character: Own | None = None, back: bool = False) -> Reply:
        """End a character's story. The sheet can still be read."""
        return await characters.retire(caller, character, back=back)

    @command(character="The character.")
    async def delete(self, caller: Caller, character: Own) -> Reply:
        """Delete a character. It asks first, and can be undone."""
        return await characters.ask_to_delete(caller, character)

    @command()
    async def export(self, caller: Caller, character: Readable | None = None) -> Reply:
        """Get a sheet as JSON and as text."""
        return await exports.character(caller, character)

    @command(
        "import",
        file="An export, a text file or a CSV. Leave it out to paste a sheet.",
        name="The character's name. By default, the one in the file.",
        npc=_NPC,
    )
    async def import_file(
        self,
        caller: Caller,
        file: discord.Attachment | None = None,
        name: NewName | None = None,
        npc: bool | None = None,
    ) -> Answer:
        """Make or update a character from a file, or from a sheet that you paste."""
        return await character_import.import_file(caller, upload(file) if file else None, name, npc)
