"""Writing a large export piece by piece, into files that Discord takes."""

import zlib
from collections.abc import AsyncIterator

from bot.services.models.replies import Card, File, Reply
from bot.services.runtime.caller import Caller
from bot.services.transfer.archives import MAX_PARTS, MAX_UNPACKED

_PART = 10 * 2**20
"""What anyone may upload, so that whoever holds an export can import it."""
_ENVELOPE = 16 * 1024
"""Room for the rest of the request that carries a file."""
_GZIP = 31
_ENDING = 128
"""Room for what closes the JSON and the gzip."""


class ExportFiles:
    """One plain file, or that compressed, or that in numbered parts: whichever first fits."""

    def __init__(self, caller: Caller, name: str) -> None:
        limit = min(caller.file_limit, _PART)
        self.part_size = limit - min(_ENVELOPE, limit // 2)
        self._name = name
        self._pace = caller.runtime.database.pace()
        self._plain = bytearray()
        self._packer = zlib.compressobj(6, zlib.DEFLATED, _GZIP)
        self._packed = bytearray()
        self._parts: list[bytes] = []
        self._written = 0
        self._unflushed = 0
        self.is_cut = False
        """Whether something was left out for want of room."""

    @property
    def is_in_parts(self) -> bool:
        return bool(self._parts)

    async def write(self, text: bytes) -> None:
        for start in range(0, len(text), 2**16):
            await self._pace.rest_if_due()
            self._take(self._packer.compress(text[start : start + 2**16]))
        self._written += len(text)
        self._unflushed += len(text)
        if self._written <= self.part_size:
            self._plain += text
        else:
            self._plain.clear()

    async def write_list(self, items: AsyncIterator[bytes]) -> int:
        """A JSON list of as many of the items as fit, one on each line. Returns how many."""
        await self.write(b"[")
        written = 0
        async for item in items:
            if not self._has_room(len(item)):
                self.is_cut = True
                break
            await self.write((b",\n" if written else b"\n") + item)
            written += 1
        await self.write(b"\n]")
        return written

    def _has_room(self, size: int) -> bool:
        def fits() -> bool:
            # Deflate can make text a little longer.
            at_worst = len(self._packed) + (self._unflushed + size) * 1.01 + _ENDING
            return at_worst <= (MAX_PARTS - len(self._parts)) * self.part_size

        if not fits():
            self._take(self._packer.flush(zlib.Z_SYNC_FLUSH))
            self._unflushed = 0
        return fits() and self._written + size + _ENDING <= MAX_UNPACKED

    def _take(self, packed: bytes) -> None:
        self._packed += packed
        while len(self._packed) > self.part_size:
            self._parts.append(bytes(self._packed[: self.part_size]))
            del self._packed[: self.part_size]

    def finish(self) -> list[File]:
        if self._plain:
            return [File(self._name, bytes(self._plain))]
        self._take(self._packer.flush())
        parts = [*self._parts, bytes(self._packed)]
        if len(parts) == 1:
            return [File(f"{self._name}.gz", parts[0])]
        return [File(f"{self._name}.gz.{number:03}", part) for number, part in enumerate(parts, 1)]


def in_parts(card: Card, files: list[File]) -> Reply:
    """One message for each file, since Discord limits the size of a whole request too."""
    rest = [Reply(Card(f"Part {number}"), private=True, files=[file]) for number, file in enumerate(files[1:], 2)]
    return Reply(card, private=True, files=files[:1], then=rest)
