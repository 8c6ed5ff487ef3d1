"""The user who sent an interaction, and the channel that it came from."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.refusal import Refusal
from bot.services.runtime.aftermath import Aftermath
from bot.services.runtime.runtime import Runtime
from bot.services.runtime.uploads import Upload
from bot.text.markup import code

NOBODY = 0
"""The user, and the interaction, of a change that must not be traced to anyone."""


def made_up_interaction_id() -> int:
    """An id for a journal row that has no interaction of its own. It is negative, and Discord's ids are positive."""
    return -1 - secrets.randbits(62)


class Person(NamedTuple):
    id: int
    name: str


@dataclass(slots=True)
class Caller:
    runtime: Runtime
    interaction_id: int
    user_id: int
    name: str
    milliseconds: int
    """When Discord took the command, as Unix time."""
    channel_id: int
    guild_id: int | None = None
    """None in direct messages, and in a server that does not have the bot."""
    parent_id: int | None = None
    """The channel that this thread or forum post is in."""
    manages_server: bool = False
    file_limit: int = 10 * 2**20
    footer: str = ""
    """The footer of the message whose button was pressed."""
    user_install: bool = False
    """Whether the bot is here only as an app that a user installed, and so can do nothing but answer."""
    message_id: int | None = None
    """The message whose button or menu was used, or opened the form."""
    uploads: Sequence[Upload] = ()
    """The files that came with a form."""
    aftermath: Aftermath = field(default_factory=Aftermath)

    @property
    def at(self) -> int:
        """When Discord took the command, in seconds."""
        return self.milliseconds // 1000

    async def campaign_id(self) -> int | None:
        if self.guild_id is None:
            return None
        own = await self.runtime.bound(self.channel_id)
        return await self.runtime.bound(self.parent_id) if own is None and self.parent_id else own

    def server(self) -> int:
        if self.guild_id is None:
            raise self.no_campaign()
        return self.guild_id

    def no_campaign(self) -> Refusal:
        if self.user_install:
            return Refusal(
                "A campaign needs a server that has added the bot, and here it is only a user's app. "
                f"You can still roll dice: {code('/roll what:2d6')}."
            )
        if self.guild_id is None:
            return Refusal(f"A campaign lives in a server's channel. Here you can roll dice: {code('/roll what:2d6')}.")
        return Refusal(f"This channel has no campaign. Start one with {code('/campaign create')}.")
