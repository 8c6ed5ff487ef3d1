"""Bringing a database up to this release's schema."""

import asyncio
import logging
import threading
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, NullPool, String, Table, create_engine, inspect, text

from bot.refusal import Refusal
from bot.store import backup, tables
from bot.store.engine import bare_engine, sqlite_file

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).with_name("migrations")
REVISIONS = ("0001", "0002", "0003")
"""Every revision, oldest first; each is a number. Listing them here spares an ordinary start from loading Alembic."""

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
_ADVISORY_LOCK = 0x4845_4152_5448
# Alembic keeps the running migration in globals.
_ONE_AT_A_TIME = threading.Lock()


async def migrate(url: str) -> None:
    """Create or upgrade the schema. A database from a newer release is refused, untouched."""
    await asyncio.to_thread(_migrate_alone, url)


def _migrate_alone(url: str) -> None:
    with _ONE_AT_A_TIME:
        asyncio.run(_migrate(url))


async def _migrate(url: str) -> None:
    file = sqlite_file(url)
    if file:
        _create_privately(file)
        backup.tidy(file)
        # A connection that may write folds a leftover log into the file as it closes, even if it only read.
        if backup.companion(file, "wal").exists():
            file_revision(file)
    engine = bare_engine(url)
    try:
        async with engine.begin() as connection:
            await connection.run_sync(_bring_up, file)
    finally:
        await engine.dispose()


def _create_privately(file: Path) -> None:
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)


async def stored_revision(url: str) -> str | None:
    """The revision of a database that exists, found without writing to it."""
    if file := sqlite_file(url):
        return await asyncio.to_thread(file_revision, file)
    async with bare_engine(url).connect() as connection:
        return await connection.run_sync(revision)


def file_revision(file: Path) -> str | None:
    with create_engine("sqlite://", creator=lambda: backup.read_only(file), poolclass=NullPool).connect() as connection:
        return revision(connection)


def revision(connection: Connection) -> str | None:
    """The database's revision, or nothing if it is empty."""
    names = inspect(connection).get_table_names()
    found: str | None = connection.scalar(_VERSION.select()) if _VERSION.name in names else None
    # Other programs use Alembic too, but their revisions are hashes.
    if set(names) - {_VERSION.name} and found not in REVISIONS and not (found or "").isdecimal():
        raise Refusal("The database holds another program's tables. Give Hearthroll a database of its own.")
    if found is None or found in REVISIONS:
        return found
    raise Refusal(
        f"The database has schema {found}, from a newer release of Hearthroll; this one knows up to "
        f"{REVISIONS[-1]}. Upgrade Hearthroll, or restore an older backup."
    )


def _bring_up(connection: Connection, file: Path | None) -> None:
    if file is None:
        connection.execute(text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
    current = revision(connection)
    if current is None:
        _create(connection)
    elif current != REVISIONS[-1]:
        if file:
            copy = backup.before_upgrade(file, current)
            log.info("Upgrading the database. A copy is in %s", copy)
        upgrade(connection)
        if file and connection.execute(text("PRAGMA foreign_key_check")).first():
            raise Refusal("Upgrading would have left rows without their campaign, so the database was left as it was.")


def _create(connection: Connection) -> None:
    """What the migrations would make, as a test holds, without the 10 MB that Alembic takes once it is loaded."""
    for table in (*tables.ALL, _VERSION):
        table.create(connection, checkfirst=True)
    connection.execute(_VERSION.insert().values(version_num=REVISIONS[-1]))


def upgrade(connection: Connection) -> None:
    """Run the migrations that are due, inside the caller's transaction."""
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, REVISIONS[-1])
