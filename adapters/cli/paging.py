"""Reading more entries than one page holds."""

from collections.abc import Iterator
from itertools import islice

from ..api.audit import list_entries
from .desk import Desk
from .views.text import Json

PAGE = 250


def entries(
    desk: Desk, filters: Json, *, newest: bool = False, most: int | None = None
) -> Iterator[Json]:
    query: Json = {
        **filters,
        "limit": min(most or PAGE, PAGE),
        "order": "desc" if newest else "asc",
    }
    while True:
        found = desk.call(list_entries, **query)
        yield from found["entries"]
        if found["next"] is None:
            return
        query["before" if newest else "after"] = found["next"]


def latest(desk: Desk, filters: Json, most: int) -> list[Json]:
    """The last few, oldest first."""
    return list(islice(entries(desk, filters, newest=True, most=most), most))[::-1]
