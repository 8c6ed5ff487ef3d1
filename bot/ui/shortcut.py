"""Answering an interaction without asking for the message back.

discord.py always asks for it and parses it, which is a seventh of a whole command's cost. This is the only module
that reaches into the library, and the reason why pyproject.toml holds it to one minor version.
"""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.ui.messages import Message

_MESSAGE = discord.InteractionResponseType.channel_message.value
_EPHEMERAL = discord.MessageFlags(ephemeral=True).value


async def respond(interaction: discord.Interaction[Any], message: Message) -> None:
    """For a message with no file, whose id is not needed."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    data = message.to_json() | {"flags": _EPHEMERAL} if message.private else message.to_json()
    await async_context.get().request(route, interaction._session, payload={"type": _MESSAGE, "data": data})
