"""Watching an example campaign being played."""

import re
import shlex
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.text import Text

from ....domain.games import SYSTEMS, game_of
from ...api.audit import get_entry, trace_entry
from ...api.campaigns import get_campaign, get_sheet
from ...demo import Cue, Performance
from ...store.database import WrongStore
from ...wiring import Settings, open_gateway
from ..backend import Backend, LocalBackend, Target
from ..declaring import command
from ..terminal import out, say
from ..views.entries import show_entry
from ..views.reasons import show_odds, show_trace
from ..views.sheets import show_sheet, show_table
from ..views.text import hang, text
from .mend import show_supposed, suppose
from .sending import preview_of


@command()
def demo(
    system: Annotated[str, typer.Option(help=f"The game: {', '.join(SYSTEMS)}.")] = "seln",
    keep: Annotated[
        str | None, typer.Option(help="A new store to keep it in, to explore.", metavar="FILE")
    ] = None,
) -> None:
    """Watch an example campaign being played, and a mistake in it mended."""
    game_of(system)
    with TemporaryDirectory(prefix="kiledger-") as scratch:
        store = keep or str(Path(scratch, "demo.db"))
        _perform(store, system)
    if keep:
        hint = f"Explore it, starting with: kiledger log --store {shlex.quote(keep)}"
    else:
        hint = (
            "Nothing was kept. To explore it, add --keep demo.db. To start your own: kiledger new"
        )
    say(f"\n{hint}", "dim")


def _perform(store: str, system: str) -> None:
    gateway = open_gateway(Settings(store=store, rate_limit=0))
    with closing(gateway.ledger.store):
        if gateway.ledger.store.listings():  # keep the example apart from real campaigns
            raise WrongStore("That store holds campaigns already. Give --keep a new file.")
        performance = Performance(gateway, system)
        for cue in performance.cues():
            target = Target(performance.example.campaign)
            _show(LocalBackend(store, target, gateway), cue, system)


def _show(backend: Backend, cue: Cue, system: str) -> None:
    match cue.kind:
        case "campaign":
            out.print(text(f"{cue.text}: a campaign of {game_of(system).title}", "bold"))
        case "narration":
            out.print()
            hang("", text(cue.text, "italic"))
            out.print()
        case "said":
            hang(text(f"{cue.entry['by']}> ", "dim"), text(cue.text, "bold"))
            show_entry(cue.entry, by=False)
        case _:
            _look(backend, cue, system)


def _look(backend: Backend, cue: Cue, system: str) -> None:
    typed = re.sub(r"^(after|without) ", r"--\1 ", cue.text)
    name = "sheet" if cue.kind == "table" else cue.kind
    hang(Text("$ ", "dim"), text(f"kiledger {name} {typed}", "bold"))
    match cue.kind, cue.text.split(maxsplit=2):
        case "sheet", _:
            show_sheet(backend.call(get_sheet, character=cue.text), system)
        case "table", []:
            show_table(backend.call(get_campaign))
        case "odds", _:
            show_odds(preview_of(backend, cue.text))
        case "show", [entry]:
            show_entry(backend.call(get_entry, entry=entry))
        case "trace", [entry]:
            show_trace(backend.call(trace_entry, entry=entry))
        case "what-if", ["without", entry]:
            show_supposed(backend, suppose(backend, [int(entry)]))
        case "what-if", ["after", entry, line]:
            show_supposed(backend, suppose(backend, (), int(entry), line))
        case _:
            raise ValueError(f"The script has no step @{cue.kind} {cue.text}")
