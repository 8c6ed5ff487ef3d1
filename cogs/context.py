"""The commands under “Apps” on a member and on a message. Discord sends their target along, so they need no intent."""

from typing import Any

import discord
from discord import app_commands

from bot.engines.sheets.names import clean
from bot.services.characters import sheet_views
from bot.services.chronicle import pages
from bot.services.chronicle.pages import Quotation
from bot.services.models.replies import Reply
from bot.services.runtime.caller import Caller
from bot.ui.callers import name_of
from bot.ui.rendering import controls
from bot.ui.responder import Responder


async def _sheet(interaction: discord.Interaction[Any], member: discord.Member | discord.User) -> None:
    await Responder(interaction).run(lambda caller: sheet_views.show_of_player(caller, member.id))


async def _add_to_chronicle(interaction: discord.Interaction[Any], message: discord.Message) -> None:
    async def add(caller: Caller) -> Reply:
        if message.author.id == interaction.client.application_id or message.author == interaction.client.user:
            cards = [": ".join(filter(None, (each.author.name, each.title))) for each in message.embeds]
            return await pages.add_own_post(caller, clean(" ".join(cards)), controls.actions_of(message))
        quotation = Quotation(message.author.id, name_of(message.author), clean(message.content))
        return await pages.add_quotation(caller, quotation)

    await Responder(interaction).run(add)


def context_menus() -> list[app_commands.ContextMenu]:
    return [
        app_commands.ContextMenu(name="Sheet", callback=_sheet),
        app_commands.ContextMenu(name="Add to chronicle", callback=_add_to_chronicle),
    ]
