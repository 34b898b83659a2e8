"""Small pieces that every view is built from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, cast

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ....domain.core.words import capitalised
from ..terminal import out, safe

Json = dict[str, Any]


def text(value: object, style: str = "") -> Text:
    return Text(safe(value), style)


def label(key: object) -> str:
    return str(key).replace("_", " ")


def heading(key: str) -> str:
    return label(capitalised(key))


def is_blank(value: object) -> bool:
    return value is None or value is False or value in ("", [], {})


def inline(value: Any, *, nested: bool = False) -> str:
    """Any JSON in a few words."""
    if isinstance(value, dict):
        pairs = [(k, v) for k, v in cast("Json", value).items() if not is_blank(v)]
        told = ", ".join(
            label(k) if v is True else f"{label(k)} {inline(v, nested=True)}" for k, v in pairs
        )
        return f"({told})" if nested and told else told or "none"
    if isinstance(value, list):
        items = [inline(item, nested=True) for item in cast("list[Any]", value)]
        return (" / " if nested else ", ").join(items) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def hang(lead: Text | str, body: Text, console: Console = out) -> None:
    """A paragraph that wraps beside its lead on a terminal, and stays on one line in a pipe."""
    lead = Text(lead) if isinstance(lead, str) else lead
    for line in beside(lead, body, console.width if console.is_terminal else None):
        console.print(line, soft_wrap=True)


def beside(lead: Text, body: Text, width: int | None) -> Iterator[Text]:
    lines = body.wrap(out, max(10, width - lead.cell_len)) if width else body.split("\n")
    for line in lines:
        line.rstrip()
        yield Text.assemble(lead, line)
        lead = Text(" " * lead.cell_len)


def table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for column in columns:
        drawn.add_column(text(column), overflow="fold")
    for row in rows:
        drawn.add_row(*map(_cell, row))
    return drawn


def aligned(rows: Sequence[Sequence[Text]]) -> Iterator[Text]:
    """Short cells in columns, as a line for each row: far quicker to draw than a `table`."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = (" " * (width + 3 - cell.cell_len) for cell, width in zip(row, widths, strict=True))
        yield Text.assemble(*chain.from_iterable(zip(row, gaps, strict=True)))


def facts(pairs: Iterable[tuple[str | Text, object]], style: str = "dim") -> Table:
    """Labels down the left, with their values beside them."""
    drawn = Table.grid(padding=(0, 2))
    drawn.add_column(style=style, overflow="fold", max_width=40)
    drawn.add_column(overflow="fold")
    for pair in pairs:
        drawn.add_row(*map(_cell, pair))
    return drawn


def _cell(value: object) -> RenderableType:
    return value if isinstance(value, Text | Table | Group) else text(value)
