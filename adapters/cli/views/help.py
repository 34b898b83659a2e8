"""Help on a game's shorthand."""

from collections.abc import Iterable

from ....services.shorthand import Help
from ..terminal import out
from .text import facts, text


def show_help(help: Help) -> None:
    known = {"Usage": help.usage, "Example": help.example, "Also": ", ".join(help.aliases)}
    out.print(text(f"{help.summary}\n", "bold"), facts(row for row in known.items() if row[1]))
    if help.fields:
        out.print("", facts(help.fields, style="cyan"), sep="")


def show_index(game: str, index: Iterable[Help]) -> None:
    rows = [(help.name, text(help.summary) + text(f"\n{help.example}", "dim")) for help in index]
    out.print(text(f"{game}\n", "bold"), facts(rows, style="cyan"))
    out.print("\nFor more on one: kiledger commands NAME")
