"""Reading from an interaction who sent it, and from where."""

from typing import Any

import discord

from bot.services.runtime.caller import Caller
from bot.text.markup import plain
from bot.ui.state import state_of

_MANAGES = discord.Permissions(manage_guild=True, administrator=True).value


def name_of(user: discord.User | discord.Member) -> str:
    return plain(user.display_name)


def caller_of(interaction: discord.Interaction[Any]) -> Caller:
    channel = interaction.channel
    user_install = _only_user_installed(interaction)
    return Caller(
        state_of(interaction).runtime,
        interaction.id,
        interaction.user.id,
        name_of(interaction.user),
        (interaction.id >> 22) + discord.utils.DISCORD_EPOCH,
        interaction.channel_id or 0,
        None if user_install else interaction.guild_id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        manages_server=bool(interaction.permissions.value & _MANAGES),
        file_limit=interaction.filesize_limit,
        user_install=user_install,
        message_id=interaction.message.id if interaction.message else None,
    )


def _only_user_installed(interaction: discord.Interaction[Any]) -> bool:
    if interaction.guild_id is None:
        return interaction.context.private_channel
    if interaction.is_guild_integration():
        return False
    # Whoever presses a button on someone else's roll need not have installed the app.
    return interaction.is_user_integration() or interaction.client.get_guild(interaction.guild_id) is None
