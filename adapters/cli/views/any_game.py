"""A sheet or a table of any game, drawn from its JSON alone."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from rich.console import Group, RenderableType
from rich.padding import Padding

from ....domain.core.values import without
from .text import Json, facts, heading, inline, is_blank, label, table, text

WIDEST_TABLE = 58


def rows(values: Json, names: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if not is_blank(value):
            yield heading(key), _drawn(_named(value, names))


def briefly(sheet: Json) -> Iterator[str]:
    """A sheet's single values, and the names in each of its lists."""
    for key, value in sheet.items():
        if not is_blank(value):
            titles = [title for title, _ in _by_title(value)]
            yield heading(key) if value is True else f"{heading(key)} {inline(titles or value)}"


def _named(value: Any, names: Mapping[str, str]) -> Any:
    """The JSON with names in place of ids. A thing's own id is left out."""
    if isinstance(value, dict):
        fields = cast("Json", value)
        kept = (key for key in fields if key != "id" or "name" not in fields)
        return {names.get(key, key): _named(fields[key], names) for key in kept}
    if isinstance(value, list):
        return [_named(item, names) for item in cast("list[Any]", value)]
    return names.get(value, value) if isinstance(value, str) else value


def _drawn(value: Any) -> object:
    """Draw any JSON.

    Records go in columns if those would be narrow, and else take a few lines each.
    """
    records = _by_title(value)
    if not records:
        nested = isinstance(value, dict) and any(map(_by_title, cast("Json", value).values()))
        return facts(rows(cast("Json", value), {})) if nested else inline(value)
    columns = list(dict.fromkeys(k for _, r in records for k, v in r.items() if not is_blank(v)))
    cells = [
        [title, *("" if is_blank(record.get(c)) else inline(record[c]) for c in columns)]
        for title, record in records
    ]
    titles = ["", *map(label, columns)]
    width = sum(max(map(len, column)) + 3 for column in zip(titles, *cells, strict=True))
    if columns and width <= WIDEST_TABLE:
        return table(titles, cells)
    return Group(*(part for title, record in records for part in _record(title, record)))


def _by_title(value: Any) -> list[tuple[str, Json]]:
    """The records in a list or a mapping of them, each under its key or its first field."""
    if isinstance(value, dict):
        pairs = list(cast("Json", value).items())
        return pairs if all(isinstance(record, dict) for _, record in pairs) else []
    items = cast("list[Any]", value if isinstance(value, list) else [])
    return list(map(_titled, items)) if all(type(i) is dict and i != {} for i in items) else []


def _titled(record: Json) -> tuple[str, Json]:
    naming = [key for key in ("name", "character") if record.get(key)]
    first = (naming or [key for key in record if not is_blank(record[key])] or [*record])[0]
    return inline(record[first]), without(record, first)


def _record(title: str, record: Json) -> Iterator[RenderableType]:
    lists = {key: value for key, value in record.items() if _by_title(value)}
    rest = inline(without(record, *lists))
    yield text(title, "bold") + text("" if rest == "none" else f": {rest}")
    for value in lists.values():
        for name, inner in _by_title(value):
            yield Padding(Group(*_record(name, inner)), (0, 0, 0, 2))
