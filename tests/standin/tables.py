"""Playing Essence at the stand-in's tables."""

import asyncio
import re

SHEET = (
    "Brawn d12, Charisma d4, Knowledge d8, Resolve d20, Understanding d6, "
    "strength Steady, strength Frank, flaw Stubborn, flaw Gruff, motivation Rebuild the mill"
)


async def seat(discord, tables=None):
    """A campaign at each table, whose GM plays Wren."""

    async def begin(table):
        for answer in (
            await discord.ask(table, "campaign create", name="Millrace", system="essence"),
            await discord.ask(table, "character create", name="Wren", entries=SHEET, npc=False),
        ):
            assert not answer.private, answer.text

    await asyncio.gather(*map(begin, tables or discord.tables))


async def essence(discord, table):
    """What Wren's sheet shows."""
    text = (await discord.ask(table, "sheet")).text
    found = re.search(r"Essence\W+(\d[\d,]*)", text)
    assert found, text
    return int(found[1].replace(",", ""))
