"""The `Store` port, on eventsourcing's recorders."""

import re
from importlib.util import find_spec

from ...services.engine.ports import Store
from .database import Database, WrongStore
from .recorded import RecordedStore


def open_store(location: str, *, create: bool = True) -> Store:
    """The store in a SQLite file, or at a PostgreSQL URL."""
    return RecordedStore(open_database(location, create=create))


def open_database(location: str, *, create: bool, served: bool = True) -> Database:
    """The database at a location. A backup is refused if it is to be `served`."""
    if is_postgres(location):
        from .postgres import open_postgres

        return open_postgres(location, create=create, served=served)
    from .sqlite import open_sqlite

    return open_sqlite(location, create=create, served=served)


def is_postgres(location: str) -> bool:
    """Whether a location is a PostgreSQL URL, and not a file's path.

    Raises `WrongStore` for a URL that cannot be used.
    """
    if location.startswith(("postgresql://", "postgres://")):
        if not (find_spec("psycopg") and find_spec("psycopg_pool")):
            raise WrongStore(
                "A PostgreSQL store needs kiledger's postgres extra. "
                "Install it from the source folder with: pip install '.[postgres]'"
            )
        return True
    if scheme := re.match(r"[\w+]{2,}://", location):
        raise WrongStore(f"A store is a file's path or a postgresql:// URL, not {scheme[0]}.")
    return False
