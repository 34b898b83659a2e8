"""A file with the stored JSON of one of each command and event, so that no change goes unseen."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
import pytest

from ..domain.core.events import Message
from ..services.engine.codec import codec_of
from .troupe import Troupe

SHARED = ("kiledger.domain.core.", "kiledger.domain.common.")
CHANGED = (
    "The stored JSON of the {} has changed. Raise its version and give the game an upcaster,"
    " then delete its line from {}."
)


def stored_kinds(system: str, *, shared: bool) -> dict[str, type[Message]]:
    """What a game must pin, by the start of its line."""
    codec = codec_of(system)
    every: dict[str, type[Message]] = {f"event {tag}": k for tag, k in codec.events.items()}
    every |= {f"command {tag}": kind for tag, kind in codec.stored_commands.items()}
    return {label: k for label, k in every.items() if shared or not k.__module__.startswith(SHARED)}


def check_pins(path: Path, kinds: Mapping[str, type[Message]], troupes: Iterable[Troupe]) -> None:
    """Where a line is lacking, add it and fail, so that the file cannot be left uncommitted."""
    lines = _read(path)
    assert not lines.keys() - kinds.keys(), "A command or an event that was stored has gone."
    for label, line in lines.items():
        try:
            again = msgspec.json.encode(msgspec.json.decode(line, type=kinds[label])).decode()
        except msgspec.ValidationError as error:
            again = str(error)
        assert again == line, CHANGED.format(label, path)
    if wanted := kinds.keys() - lines.keys():
        lines |= _find(wanted, troupes)
        text = "".join(f"{label} {line}\n" for label, line in sorted(lines.items()))
        path.write_text(text, encoding="utf-8")
        if missing := ", ".join(sorted(wanted - lines.keys())):
            pytest.fail(f"Random play never made these, so write their lines in {path}: {missing}")
        pytest.fail(f"Pinned {', '.join(sorted(wanted))} in {path}. Commit it, and run this again.")


def _read(path: Path) -> dict[str, str]:
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    rows = (line.split(" ", 2) for line in text.split("\n") if line)
    return {f"{sort} {tag}": json for sort, tag, json in rows}


def _find(wanted: set[str], troupes: Iterable[Troupe]) -> dict[str, str]:
    found: dict[str, str] = {}
    for troupe in troupes:
        troupe.play(150)
        for entry in troupe.table.entries():
            stored = ("command", entry["command"]), *(("event", e) for e in entry["events"])
            for sort, value in stored:
                if (label := f"{sort} {value['type']}") in wanted:
                    found.setdefault(label, msgspec.json.encode(value).decode())
        if found.keys() == wanted:
            break
    return found
