"""The `Store` port, on eventsourcing's recorders."""

from ...services.ports import Store


def open_store(location: str, *, create: bool = True) -> Store:
    """The store in a SQLite file."""
    from .sqlite import open_sqlite

    return open_sqlite(location, create=create)
