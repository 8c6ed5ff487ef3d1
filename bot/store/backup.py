"""Copying a SQLite database, also while it is being written to."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.refusal import Refusal


def beside(file: Path, label: str, folder: Path | None = None) -> Path:
    """A dated name for a copy, by default in `backups` next to the database."""
    name = f"{file.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{label}.db"
    return (folder or file.with_name("backups")) / name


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


def damage(file: Path) -> list[str]:
    """What SQLite finds wrong with a file."""
    try:
        with closing(read_only(file)) as database:
            found = [row[0] for row in database.execute("PRAGMA integrity_check(10)") if row[0] != "ok"]
            orphans = {row[0] for row in database.execute("PRAGMA foreign_key_check")}
    except sqlite3.DatabaseError as error:
        return [str(error)]
    return found + [f"{table} has rows of a campaign that is gone" for table in sorted(orphans)]
