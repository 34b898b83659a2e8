"""Reading more entries than one page holds."""

from collections.abc import Iterator
from itertools import islice

from ..api.audit import list_entries
from .backend import Backend
from .views.text import Json

PAGE = 250


def entries(
    backend: Backend, filters: Json, *, newest: bool = False, most: int | None = None
) -> Iterator[Json]:
    query: Json = {
        **filters,
        "limit": min(most or PAGE, PAGE),
        "order": "desc" if newest else "asc",
    }
    while True:
        found = backend.call(list_entries, **query)
        yield from found["entries"]
        if found["next"] is None:
            return
        query["before" if newest else "after"] = found["next"]


def latest(backend: Backend, filters: Json, most: int) -> list[Json]:
    """The last few, oldest first."""
    return list(islice(entries(backend, filters, newest=True, most=most), most))[::-1]
