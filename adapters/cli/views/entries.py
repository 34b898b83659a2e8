"""Entries, and what they changed."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from itertools import groupby

import msgspec
from rich.text import Text

from ....domain.core.dice import shown
from ....domain.core.words import listed
from ..terminal import out
from .text import Json, facts, hang, inline, label, text

INDENT = " " * 7


def numbered(number: int) -> Text:
    return Text(f"{number:>5}  ", "cyan")


def when(entry: Json) -> str:
    if not entry["scene"]:
        return "Between Sessions" if entry["session"] else "Before the first Session"
    return f"Session {entry['session']}, Scene {entry['scene']}"


def _clock(time: datetime) -> str:
    return f"{time:%a %Y-%m-%d %H:%M %Z}"


def show_entry(entry: Json, *, by: bool = True) -> None:
    """Print an entry's number and story, marked if it is corrected, settled or voided."""
    body = Text.assemble(text(entry["text"], "dim strike" if entry["voided_by"] else ""))
    body.highlight_regex(re.compile(r"(?<=\. )[A-Z][a-z]+(?: [a-z]+)?!"), "bold")
    for match in entry.get("matches", ()):
        body.stylize("reverse", match["start"], match["end"])
    if by:
        body.append_text(text(f"  ({entry['by']})", "dim"))
    mark_mended(body, entry)
    if entry["settled_by"]:
        body.append(f"  [settled by {entry['settled_by']}]", "yellow")
    hang(numbered(entry["number"]), body)
    show_changes(entry.get("changes", ()), entry["names"], INDENT)


def mark_mended(body: Text, entry: Json) -> None:
    if entry["voided_by"]:
        how = "amended" if entry["amended_by"] else "voided"
        body.append(f"  [{how} by {entry['amended_by'] or entry['voided_by']}]", "red")
    elif entry["corrected_by"]:
        body.append(f"  [corrected by {listed(entry['corrected_by'])}]", "yellow")


def show_later(then: Json, now: Json) -> None:
    """What has become of an entry since, if anything, labelled as later."""
    news = [f"followed by {listed(now['followed_by'])}"] if now["followed_by"] else []
    if now["voided_by"]:
        news.append(f"voided by {now['voided_by']}")
    elif now["rolls"] != then["rolls"]:
        news.append(f"stands as {_standing(now)}")
    if news:
        hang(INDENT, text(f"Later: {'; '.join(news)}", "yellow"))


def _standing(entry: Json) -> str:
    rolls = (
        (entry["names"].get(r["character"]), r["result"], r["outcome"]) for r in entry["rolls"]
    )
    return label("; ".join(" ".join(str(x) for x in roll if x is not None) for roll in rolls))


def show_remedies(remedies: Iterable[Json], line: Callable[[Json], str], title: str) -> None:
    """Commands to paste, one to a line."""
    for i, command in enumerate(remedies):
        lead = Text(f"{INDENT}{'' if i else title:10}", "dim")
        out.print(Text.assemble(lead, text(line(command), "green")), soft_wrap=True)


class Log:
    """Entries in order, under a heading for each Scene and day, in the reader's time zone."""

    def __init__(self) -> None:
        self._under: tuple[str, date] | None = None

    def show(self, entry: Json) -> None:
        time = datetime.fromisoformat(entry["time"]).astimezone()
        if (under := (when(entry), time.date())) != self._under:
            gap = "\n" if self._under else ""
            out.print(Text.assemble(gap, (when(entry), "bold"), (f"  {_clock(time)}", "dim")))
            self._under = under
        show_entry(entry)


def show_changes(changes: Iterable[Json], names: Mapping[str, str], indent: str = "") -> None:
    for id, own in groupby(changes, lambda change: change["character"]):
        whose = names.get(id, id) if id else "Table"
        for change in own:
            hang(indent, Text.assemble(text(f"{whose}  ", "magenta"), _change(change, names)))


def _change(change: Json, names: Mapping[str, str]) -> Text:
    before, after = change["before"], change["after"]
    if not change["path"]:
        return Text("is gone" if after is None else "is new", "green")
    what = " ".join(names.get(key) or label(key) for key in change["path"].split("."))
    if None in (before, after) and isinstance(before or after, dict):
        return Text.assemble(text(what, "dim"), (" removed" if before else " added", "green"))
    was, now = text(inline(before), "red"), text(inline(after), "green")
    return Text.assemble(text(what, "dim"), " ", was, " → ", now)


def show_in_full(entry: Json, line: str | None) -> None:
    """Print all about one entry. `line` is its command as shorthand, for whoever may see that."""
    show_entry(entry, by=False)
    via = f" via {entry['via']}" if entry["via"] else ""
    dice = (f"{shown(t['pool'], t['dice'])} from the {t['dice_from']}" for t in entry["throws"])
    rows = {
        "When": f"{when(entry)}, {entry['time']}",
        "By": entry["by"] + via,
        "Command": line,
        "Dice": "; ".join(dice),
        "Stands as": _standing(entry),
        "Events": ", ".join(event["type"] for event in entry["events"]),
        "Concerns": listed(entry["concerns"]),
        "Followed by": listed(entry["followed_by"]),
        "Hash": entry["hash"],
    }
    out.print("", facts((name, value) for name, value in rows.items() if value), sep="")


def print_entries(entries: Iterable[Json]) -> None:
    """One JSON document, written as it comes. A refusal comes before any of it."""
    opening = b'{"entries":['
    for entry in entries:
        sys.stdout.buffer.write((opening or b",") + msgspec.json.encode(entry))
        opening = b""
    sys.stdout.buffer.write(opening + b"]}\n")
