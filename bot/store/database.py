"""The store as services see it: every read, and the writer."""

from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Executable, bindparam, func, select, text
from sqlalchemy.exc import DBAPIError

from bot.store import journal, schema, tables
from bot.store.engine import open_engine, sqlite_file
from bot.store.journal import Line, Reader, Search
from bot.store.writer import Writer

_PAGE = 1000
_CAMPAIGN = bindparam("campaign_id", type_=tables.campaigns.c.id.type)
_VERSION = select(func.max(tables.journal.c.seq)).where(tables.journal.c.campaign_id == _CAMPAIGN)
_HEAD = select(tables.campaigns.c.guild_id, tables.campaigns.c.data, _VERSION.scalar_subquery()).where(
    tables.campaigns.c.id == _CAMPAIGN
)
_CHARACTERS, _LORE, _CHANNELS = (
    select(column).where(column.table.c.campaign_id == _CAMPAIGN)
    for column in (tables.characters.c.data, tables.lore.c.data, tables.bindings.c.channel_id)
)
_MEMBERS = select(tables.members.c.user_id, tables.members.c.name).where(tables.members.c.campaign_id == _CAMPAIGN)
_BINDING = select(tables.bindings.c.campaign_id).where(tables.bindings.c.channel_id == bindparam("channel_id"))
_MACROS = select(tables.macros.c.name, tables.macros.c.what).where(tables.macros.c.user_id == bindparam("user_id"))
_PROMPT = select(tables.prompts.c.data).where(
    tables.prompts.c.campaign_id == _CAMPAIGN, tables.prompts.c.key == bindparam("key")
)


@dataclass(frozen=True, slots=True)
class StoredCampaign:
    guild_id: int
    data: str
    version: int
    characters: list[str]
    lore: list[str]
    members: dict[int, str]


class Database:
    def __init__(self, url: str) -> None:
        self._url = url
        self.engine = open_engine(url)
        self._reads = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._writer = Writer(self.engine)
        self.commit = self._writer.commit
        self.shared = sqlite_file(url) is None
        """Whether other processes may write too, so that what is cached has to be checked."""

    async def open(self) -> None:
        await schema.migrate(self._url)

    async def close(self) -> None:
        await self._writer.close()
        await self.engine.dispose()

    async def _rows(self, query: Executable, **values: object) -> Sequence[Any]:
        try:
            async with self._reads.connect() as connection:
                return (await connection.execute(query, values)).all()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        # The server was restarted, and the pool has now dropped its dead connections.
        async with self._reads.connect() as connection:
            return (await connection.execute(query, values)).all()

    async def _column(self, query: Executable, **values: object) -> list[Any]:
        return [row[0] for row in await self._rows(query, **values)]

    async def _value(self, query: Executable, **values: object) -> Any:
        return next(iter(await self._column(query, **values)), None)

    async def campaign(self, campaign_id: int) -> StoredCampaign | None:
        # The version comes first: should another process write meanwhile, this copy looks stale, never current.
        for guild_id, data, version in await self._rows(_HEAD, campaign_id=campaign_id):
            characters, lore = [await self._column(query, campaign_id=campaign_id) for query in (_CHARACTERS, _LORE)]
            members = dict(await self._rows(_MEMBERS, campaign_id=campaign_id))
            return StoredCampaign(guild_id, data, version or 0, characters, lore, members)
        return None

    async def version(self, campaign_id: int) -> int:
        return int(await self._value(_VERSION, campaign_id=campaign_id) or 0)

    async def bound_campaign(self, channel_id: int) -> int | None:
        campaign_id: int | None = await self._value(_BINDING, channel_id=channel_id)
        return campaign_id

    async def channels(self, campaign_id: int) -> list[int]:
        return await self._column(_CHANNELS, campaign_id=campaign_id)

    async def campaigns_in(self, guild_id: int) -> dict[str, int]:
        """Each campaign's name, and its id."""
        row = tables.campaigns.c
        return dict(await self._rows(select(row.name, row.id).where(row.guild_id == guild_id)))

    async def campaigns_of(self, user_id: int) -> list[int]:
        return await self._column(select(tables.members.c.campaign_id).where(tables.members.c.user_id == user_id))

    async def macros(self, user_id: int) -> dict[str, str]:
        return dict(await self._rows(_MACROS, user_id=user_id))

    async def prompt(self, campaign_id: int, key: str) -> str | None:
        data: str | None = await self._value(_PROMPT, campaign_id=campaign_id, key=key)
        return data

    async def prompts(self, campaign_id: int, kinds: Collection[str], limit: int | None = None) -> list[str]:
        """Newest first."""
        row = tables.prompts.c
        wanted = select(row.data).where(row.campaign_id == campaign_id, row.kind.in_(kinds))
        return await self._column(wanted.order_by(row.seq.desc()).limit(limit))

    async def post(self, campaign_id: int, name: str) -> tuple[int, int] | None:
        """The channel and the message."""
        row = tables.posts.c
        wanted = select(row.channel_id, row.message_id).where(row.campaign_id == campaign_id, row.name == name)
        return next(((channel, message) for channel, message in await self._rows(wanted)), None)

    async def fact(self, name: str) -> str | None:
        value: str | None = await self._value(select(tables.facts.c.value).where(tables.facts.c.name == name))
        return value

    async def journal(self, campaign_id: int, reader: Reader, search: Search) -> list[Line]:
        return [Line(*row) for row in await self._rows(journal.query(campaign_id, reader, search))]

    async def whole_journal(
        self, campaign_id: int, reader: Reader, search: Search | None = None
    ) -> AsyncIterator[Line]:
        """Every row that is searched for, read a page at a time so that others get their turns."""
        search = replace(search or Search(_PAGE), limit=_PAGE)
        while page := await self.journal(campaign_id, reader, search):
            for line in page:
                yield line
            if len(page) < _PAGE:
                return
            search = replace(search, before=page[-1].seq)

    async def scrub(self) -> bool:
        """Empty SQLite's write-ahead log of what was deleted. That fails while another program reads the file."""
        if self.shared:
            return True
        # Before SQLite 3.51.3, a checkpoint that races another connection's commit can corrupt the file.
        async with self._writer.turn:
            return not await self._value(text("PRAGMA wal_checkpoint(TRUNCATE)"))
