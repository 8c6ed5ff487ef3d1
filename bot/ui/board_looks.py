"""What was last sent to each board's message, so that an edit that would change nothing can be left out."""

from typing import NamedTuple

from cachetools import LRUCache
from pydantic_core import to_json

from bot.ui.rendering.messages import Message

_REMEMBERED = 20_000


class _Look(NamedTuple):
    content: str
    checksum: int
    """A checksum of the embed, the buttons and the files."""


def _checksum(message: Message) -> int:
    return hash((to_json([message.embed, message.rows]), *message.files))


class BoardLooks:
    """How each board's message last looked. A message that is not listed, as after a restart, is always edited."""

    def __init__(self) -> None:
        self._looks: LRUCache[int, _Look] = LRUCache(_REMEMBERED)

    def shows(self, message_id: int, message: Message) -> bool:
        look = self._looks.get(message_id)
        # An edit with no content leaves the content that is there.
        return look is not None and message.content in ("", look.content) and look.checksum == _checksum(message)

    def knows(self, message_id: int) -> bool:
        return message_id in self._looks

    def remember(self, message_id: int, message: Message) -> None:
        self._looks[message_id] = _Look(message.content, _checksum(message))

    def forget(self, message_id: int) -> None:
        self._looks.pop(message_id, None)
