"""Copying a SQLite database, also while it is being written to."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.refusal import Refusal


def beside(file: Path, label: str, folder: Path | None = None) -> Path:
    """A dated name for a copy, by default in `backups` next to the database."""
    name = f"{file.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{label}.db"
    return (folder or file.with_name("backups")) / name


def companion(file: Path, kind: str) -> Path:
    """A file that SQLite keeps next to a database. It follows links to find the place."""
    return Path(f"{file.resolve()}-{kind}")


def read_only(file: Path) -> sqlite3.Connection:
    if not file.is_file():
        raise Refusal(f"There is no database at {file}.")
    return sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)


def copy(source: Path, target: Path) -> Path:
    """Copy all that is committed. The copy gets its name only once it is whole."""
    partial = target.with_name(f"{target.name}.partial")
    with closing(read_only(source)) as original:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(partial)) as duplicate:
                original.backup(duplicate)
                # One file, with no log beside it to be forgotten.
                duplicate.execute("PRAGMA journal_mode=DELETE")
            return partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def restore(source: Path, file: Path) -> Path | None:
    """Put a copy of `source` in the place of a database that nobody has open. Returns where the old one is kept."""
    incoming = copy(source, file.with_name(f"{file.name}.incoming"))
    try:
        kept = _keep(file) if file.exists() else None
        # SQLite would replay the old database's log onto the new one.
        for kind in ("wal", "shm", "journal"):
            companion(file, kind).unlink(missing_ok=True)
        incoming.replace(file)
    finally:
        incoming.unlink(missing_ok=True)
    return kept


def _keep(file: Path) -> Path:
    """Byte for byte and with its log, since SQLite may be unable to read it."""
    kept = beside(file, "replaced")
    kept.parent.mkdir(exist_ok=True)
    shutil.copy(file, kept)
    for kind in ("wal", "journal"):
        if (log := companion(file, kind)).exists() and log.stat().st_size:
            shutil.copy(log, companion(kept, kind))
    return kept


def damage(file: Path, *, quick: bool = False) -> str:
    """The first thing that SQLite finds wrong with a file. A quick look leaves out indexes and foreign keys."""
    try:
        with closing(read_only(file)) as database:
            (found,) = database.execute("PRAGMA quick_check(1)" if quick else "PRAGMA integrity_check(1)").fetchone()
            orphan = None if quick else database.execute("PRAGMA foreign_key_check").fetchone()
    except sqlite3.OperationalError:
        # A lock or a missing permission is no damage.
        raise
    except sqlite3.DatabaseError as error:
        return str(error)
    if found != "ok":
        return str(found).splitlines()[-1]
    return f"{orphan[0]} has rows of a campaign that is gone" if orphan else ""
