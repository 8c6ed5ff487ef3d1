"""A bot written the usual way: d20 for the dice, and a SQLModel session and a commit for each command.

Its SQLite is in WAL mode and syncs each commit, as Hearthroll's does.
"""

import os
import re

import d20
from discord import Embed, Interaction, app_commands
from sqlalchemy import JSON
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlmodel import Field, SQLModel, select
from sqlmodel.ext.asyncio.session import AsyncSession

from benchmarks.reference import run


class Campaign(SQLModel, table=True):
    channel_id: int = Field(primary_key=True)
    name: str


class Character(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    channel_id: int = Field(index=True)
    user_id: int
    name: str
    dice: dict[str, str] = Field(sa_type=JSON)
    notes: str
    essence: int = 0


class Event(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    character_id: int = Field(index=True)
    text: str


engine = create_async_engine(os.environ["DATABASE_URL"])
Session = async_sessionmaker(engine, class_=AsyncSession, expire_on_commit=False)
campaign, character, essence = (
    app_commands.Group(name=name, description=name) for name in ("campaign", "character", "essence")
)


async def prepare() -> None:
    async with engine.begin() as connection:
        await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        await connection.run_sync(SQLModel.metadata.create_all)


async def played_by(session: AsyncSession, interaction: Interaction) -> Character:
    theirs = Character.channel_id == interaction.channel_id, Character.user_id == interaction.user.id
    return (await session.exec(select(Character).where(*theirs))).one()


async def say(interaction: Interaction, title: str, text: str) -> None:
    await interaction.response.send_message(embed=Embed(title=title, description=text))


@campaign.command(name="create")
async def create_campaign(interaction: Interaction, name: str, system: str) -> None:
    async with Session.begin() as session:
        session.add(Campaign(channel_id=interaction.channel_id, name=name))
    await say(interaction, name, system)


@character.command(name="create")
async def create_character(interaction: Interaction, name: str, entries: str, npc: bool) -> None:
    whose = {"channel_id": interaction.channel_id, "user_id": interaction.user.id}
    async with Session.begin() as session:
        session.add(Character(**whose, name=name, dice=dict(re.findall(r"(\w+) (d\d+)", entries)), notes=entries))
    await say(interaction, name, entries)


@app_commands.command()
async def roll(interaction: Interaction, what: str, difficulty: int = 0) -> None:
    if not what.isalpha():
        await say(interaction, what, str(d20.roll(what)))
        return
    async with Session.begin() as session:
        roller = await played_by(session, interaction)
        result = d20.roll(roller.dice[what])
        session.add(Event(character_id=roller.id, text=(text := f"{what}: {result}")))
    await say(interaction, "Success" if result.total >= difficulty else "Failure", text)


@app_commands.command()
async def sheet(interaction: Interaction) -> None:
    async with Session() as session:
        shown = await played_by(session, interaction)
    await say(interaction, shown.name, f"{shown.notes}\nEssence {shown.essence}")


@essence.command()
async def award(interaction: Interaction, amount: int) -> None:
    async with Session.begin() as session:
        earner = await played_by(session, interaction)
        earner.essence += amount
        session.add(Event(character_id=earner.id, text=(text := f"Essence {earner.essence}")))
    await say(interaction, earner.name, text)


if __name__ == "__main__":
    run(campaign, character, essence, roll, sheet, prepare=prepare)
