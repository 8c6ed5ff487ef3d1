"""Reading JSON of any size a value at a time, in bounded memory and without holding the event loop."""

import json
import re
from collections.abc import AsyncIterator
from typing import Any

from bot.refusal import Refusal
from bot.store.pacing import Pace

_WINDOW = 2**18
"""The most characters that the decoder is sure to see at once. A longer list or object is read item by item."""
MOST_CHARACTERS = 2**25
MOST_ITEMS = 300_000
"""How many items one value may hold.

The largest that 1.0.0 wrote is a journal row that makes 50 copies of the fullest sheet.
"""
TOO_DEEP_OR_LONG = "That JSON is nested too deeply, or holds a number with too many digits. Export it again."
_DEEPEST = 8
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class JsonStream:
    def __init__(self, chunks: AsyncIterator[str], pace: Pace) -> None:
        self._chunks = chunks
        self._pace = pace
        self._text = ""
        self._at = 0
        self._lines_before = 0
        self._ended = False
        self._characters = 0
        self._items = 0

    async def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            await self._pace.rest_if_due()
            while len(self._text) - self._at < _WINDOW and not self._ended:
                chunk = await anext(self._chunks, None)
                self._lines_before += self._text.count("\n", 0, self._at)
                self._text = self._text[self._at :] + (chunk or "")
                self._at = 0
                self._ended = chunk is None
            space = _SPACE.match(self._text, self._at)
            if space is None or space.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._advance(space.end())

    async def value(self) -> Any:
        self._characters = 0
        self._items = 0
        return await self._value(0)

    async def keys(self) -> AsyncIterator[str]:
        """The keys of the object that comes next. The caller reads the value of each."""
        async for _ in self._members("{", "}"):
            if await self.peek() != '"':
                raise self.damaged()
            key = await self._value(_DEEPEST)
            await self._expect(":")
            yield key

    async def values(self) -> AsyncIterator[Any]:
        """The items of the list that comes next."""
        async for _ in self._members("[", "]"):
            yield await self.value()

    async def _members(self, opening: str, closing: str) -> AsyncIterator[None]:
        await self._expect(opening)
        if await self.peek() != closing:
            yield
            while await self.peek() == ",":
                self._advance(self._at + 1)
                yield
        await self._expect(closing)

    async def _value(self, depth: int) -> Any:
        first = await self.peek()
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            if self._ended or depth >= _DEEPEST or first not in ("[", "{"):
                raise self.damaged(error.pos) from None
        except (RecursionError, ValueError):
            raise Refusal(TOO_DEEP_OR_LONG) from None
        else:
            self._advance(end)
            return value
        if first == "[":
            return [await self._value(depth + 1) async for _ in self._members("[", "]")]
        return {key: await self._value(depth + 1) async for key in self.keys()}

    async def _expect(self, mark: str) -> None:
        if await self.peek() != mark:
            raise self.damaged()
        self._advance(self._at + 1)

    def _advance(self, end: int) -> None:
        self._characters += end - self._at
        self._items += self._text.count("[", self._at, end) + self._text.count("{", self._at, end)
        self._items += self._text.count(",", self._at, end)
        self._at = end
        if self._characters > MOST_CHARACTERS or self._items > MOST_ITEMS:
            raise Refusal(f"That JSON holds something larger than any export does, at line {self._line(end)}.")

    def _line(self, position: int) -> int:
        return self._lines_before + self._text.count("\n", 0, position) + 1

    def damaged(self, position: int | None = None) -> Refusal:
        line = self._line(self._at if position is None else position)
        return Refusal(f"That JSON is damaged or cut short, at line {line}. Export it again.")
