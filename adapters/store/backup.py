"""A backup is one SQLite file that holds a whole store, whichever database it came from."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ...services.engine.ports import Store
from . import open_database
from .database import BACKED_UP, RECORD, TABLES, Database, Sql, WrongStore
from .recorded import RecordedStore, translated
from .sqlite import refuse_companion

T = TypeVar("T")


@translated
def back_up(location: str, file: Path) -> int:
    """Copy one moment of a store while play goes on, and say how many campaigns it has."""
    with closing(open_database(location, create=False)) as source:
        refuse_companion(file)
        if file.exists():
            raise WrongStore(f"{file} exists already, and a backup replaces nothing.")
        if not file.parent.is_dir():
            raise WrongStore(f"There is no folder {file.parent}.")
        if not os.access(file.parent, os.W_OK):
            raise WrongStore(f"The folder {file.parent} cannot be written to.")
        # Write under a temporary name, so that a partial backup is never taken for a whole one.
        with TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as folder:
            draft = Path(folder, "backup")
            with closing(open_database(str(draft), create=True, served=False)) as copy:
                _copy(source, copy)
                store, now = RecordedStore(copy), datetime.now(UTC).isoformat(timespec="seconds")
                store.keep_setting(BACKED_UP, now, replace=True)
                campaigns = len(store.listings())
            draft.rename(file)
    _sync(file.parent)
    return campaigns


@translated
def restore(backup: str, location: str, prepare: Callable[[Store], T]) -> T:
    """Fill an empty store from a backup, all at once, after `prepare` has worked on a copy."""
    with (
        closing(open_database(backup, create=False, served=False)) as source,
        TemporaryDirectory(prefix="kiledger-restore.") as folder,
        closing(open_database(str(Path(folder, "store")), create=True)) as staged,
    ):
        _copy(source, staged)
        store = RecordedStore(staged)
        with staged.reading() as sql:
            half_imported = sql.rows("SELECT id FROM campaigns WHERE listed = 0")
        for (id,) in half_imported:
            store.discard(id)
        prepared = prepare(store)
        with closing(open_database(location, create=True)) as target:
            _copy(staged, target)
    return prepared


def _copy(source: Database, target: Database) -> None:
    with source.reading(frozen=True) as old, target.writing() as new:
        if new.rows("SELECT id FROM campaigns LIMIT 1"):
            raise WrongStore(
                f"{target.location} holds campaigns already, and a restore replaces nothing. "
                "Give --store a new file or an empty database."
            )
        new.rows("DELETE FROM events")  # at most, the markers of imports that failed
        new.rows("DELETE FROM settings")
        events = f"SELECT {RECORD}, {source.position_column} FROM events"
        _copy_rows(old, events, new, f"events ({RECORD}, {target.position_column})")
        for table in ("snapshots", *TABLES):
            _copy_rows(old, f"SELECT * FROM {table}", new, table)
        new.rows("DELETE FROM settings WHERE name = ?", BACKED_UP)
        target.continue_log(new)


def _copy_rows(old: Sql, select: str, new: Sql, table: str) -> None:
    for page in old.pages(select):
        new.many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(page[0]))})", page)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # not every system can sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
