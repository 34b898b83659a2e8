"""Sheets and the table, each in its frame."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from rich import box
from rich.console import RenderableType
from rich.panel import Panel
from rich.text import Text

from ....domain.core.state import Identity
from ....domain.core.values import without
from ....projections.sheets import Overview
from ..terminal import out
from . import any_game, seln
from .entries import when
from .text import Json, aligned, facts, hang, inline, text

FRAME = 4  # columns that a panel's border and padding take


def show_sheet(sheet: Json, system: str) -> None:
    npc = "NPC" if sheet["npc"] else ""
    marks = [f"played by {sheet['player']}" if sheet["player"] else npc]
    marks += [mark for mark in ("hidden", "retired") if sheet[mark]]
    title = Text(" · ").join([text(sheet["name"], "bold"), *(text(m) for m in marks if m)])
    own = without(sheet, *Identity.__struct_fields__)
    body = seln.sheet(own, _width() - FRAME) if system == "seln" else facts(any_game.rows(own, {}))
    out.print(_framed(title, body))


def show_briefly(sheets: Sequence[Json], system: str) -> None:
    told = seln.briefly if system == "seln" else any_game.briefly
    titles = (f"{s['name']} (hidden)" if s["hidden"] else s["name"] for s in sheets)
    names = aligned([[text(title, "bold")] for title in titles])
    for name, sheet in zip(names, sheets, strict=True):
        parts = told(without(sheet, *Identity.__struct_fields__))
        hang(name, text(" · ".join(filter(None, parts))))
    if not sheets:
        out.print("There are no characters yet.")


def show_table(state: Json) -> None:
    """The time, every character still in play, and what the game keeps beside them."""
    if state["running"]:
        marks = [when(state), *filter(None, (state["session_title"], state["scene_title"]))]
    else:
        marks = [when(state | {"scene": 0})]
    marks.append(f"entry {state['entry']}")
    if state["archived"]:
        marks.append("archived")
    out.print(text(state["name"], "bold"))
    out.print(text(" · ".join(marks), "dim"))
    for sheet in state["characters"]:
        if not sheet["retired"]:
            show_sheet(sheet, state["system"])
    own = without(state, *Overview.__struct_fields__, "rules")
    rows_of = seln.table_rows if state["system"] == "seln" else any_game.rows
    rows = list(rows_of(own, names_in(state)))
    if state["flags"]:
        rows.append(("Open flags", inline([flag["flagged"] for flag in state["flags"]])))
    if rows:
        out.print(_framed(Text("The table", "bold"), facts(rows)))


def names_in(state: Json) -> dict[str, str]:
    """The names, by id, of the characters and of whatever else lies on the table."""
    return {item["id"]: item["name"] for item in _records(state) if {"id", "name"} <= item.keys()}


def _records(state: Json) -> Iterator[Json]:
    for value in state.values():
        items = cast("list[Any]", value if isinstance(value, list) else [])
        yield from (item for item in items if isinstance(item, dict))


def _framed(title: Text, body: RenderableType) -> Panel:
    return Panel(body, box.ROUNDED, title=title, title_align="left", width=_width())


def _width() -> int:
    return min(out.width, 80)
