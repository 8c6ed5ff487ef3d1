"""A fight at each of the stand-in's tables, for `benchmarks.load`. Its GM plays the party, and nobody falls."""

import asyncio
import json
from dataclasses import replace

from tests.standin import payloads
from tests.standin.server import Interaction

BUTTONS = ("Attack", "Next round")
STURDY = "Strength 1, Health 1000"


def _is_board(message):
    return set(BUTTONS) <= {each.get("label") for each in payloads.components(message)}


def _contents(message):
    return {"embed": message["embeds"][0], "rows": message["components"]}


class Fight:
    """One against two in Forge Engine, in a second channel of a table's server."""

    def __init__(self, discord, table):
        self.discord = discord
        self.table = replace(table, channel_id=payloads.snowflake())
        self.channel = discord.watch(self.table)
        self.presses = 0
        self.pressed = None

    async def start(self):
        ask = self.discord.ask
        table = self.table
        await ask(table, "campaign create", name="Pit", system="forge")
        await ask(table, "character create", name="Wren", entries=STURDY, npc=False)
        await ask(table, "character create", name="Ogre", entries=STURDY, npc=True)
        begun = await ask(table, "fight start", foes="2 Ogre")
        assert not begun.private, begun.text
        return self

    def _board(self):
        return next(filter(_is_board, reversed(self.channel.messages.values())), None)

    def _lags(self, label):
        """Whether the board that was pressed last has yet to be replaced or, after "Attack", edited."""
        return label == "Attack" or not self.channel.edits

    async def next_press(self):
        """Both "Attack" and "Next round" in turn, each on the board of the present round."""
        label = BUTTONS[self.presses % 2]
        while (board := self._board()) is None or (board is self.pressed and self._lags(label)):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        self.channel.edits.clear()
        self.presses = self.presses + 1
        self.pressed = board
        for message_id in list(self.channel.messages)[:-8]:
            del self.channel.messages[message_id]
        # By the ids' clock, a second "Next round" within a second would be a double tap.
        payloads.pause()
        return Interaction.press(self.table, board, label)

    async def record_round(self):
        """Play a round. Return the result that each press posts, and the board after it."""
        recording = {}
        for label in BUTTONS:
            before = payloads.text_of(self._board())
            await self.discord.send(await self.next_press())
            while payloads.text_of(self._board()) == before:  # noqa: ASYNC110
                await asyncio.sleep(0.005)
            results = (each for each in reversed(self.channel.messages.values()) if not _is_board(each))
            recording[label] = [_contents(next(results)), _contents(self._board())]
        return recording


class ReplayedFight(Fight):
    """A fight of the bot that only makes the same requests."""

    async def start(self, recording):
        await self.discord.ask(self.table, "replay", recording=json.dumps(recording))
        return self


class NoFight:
    """A button of the bot that only answers."""

    def __init__(self, table):
        self.table = table
        button = {"type": 2, "style": 1, "label": "Attack", "custom_id": "Attack"}
        self.board = payloads.message(table.channel_id, {"components": [{"type": 1, "components": [button]}]})

    async def next_press(self):
        return Interaction.press(self.table, self.board, "Attack")
