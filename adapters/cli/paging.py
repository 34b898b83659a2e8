"""Reading more entries than one page holds."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from ..api.audit import list_entries
from .backend import Backend
from .terminal import progress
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
        found = _page(backend, query)
        yield from found["entries"]
        if found["next"] is None:
            return
        query["before" if newest else "after"] = found["next"]


def _page(backend: Backend, query: Json) -> Json:
    """One page of entries, with a progress bar if a search has to index the campaign first."""
    if not query.keys() & {"q", "character"}:
        return backend.call(list_entries, **query)
    ask = partial(backend.call, list_entries, wait=False, **query)
    if "indexing" in (found := ask()):
        with progress("Indexing, this once") as report:
            while step := found.get("indexing"):
                report(step["done"], step["total"])
                found = ask()
    return found


def latest(backend: Backend, filters: Json, most: int) -> list[Json]:
    """The last `most` entries that pass the filters, oldest first."""
    return list(islice(entries(backend, filters, newest=True, most=most), most))[::-1]
