"""Clearing the disk of what was erased or forgotten, before that is acknowledged."""

from .errors import Unavailable
from .ports import Store

KEPT_BY_POSTGRES = (
    "PostgreSQL, if that is the store, keeps old rows until a vacuum, and in its WAL."
)


def scrub(store: Store, done: str) -> None:
    try:
        store.scrub()
    except Unavailable as error:
        later = "A server finishes the job by itself, and so does the next start."
        raise Unavailable(f"{done}, but the disk is not yet clear. {error}. {later}") from error
