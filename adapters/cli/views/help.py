"""Help on a game's shorthand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rich.text import Text

from ....domain.core.commands import Command
from ....services.shorthand import Help
from ..terminal import out
from .text import facts, heading, label, text

SHARED = "In every game"


def show_help(help: Help) -> None:
    known = {"Usage": help.usage, "Example": help.example, "Also": ", ".join(help.aliases)}
    out.print(text(f"{help.summary}\n", "bold"), facts(row for row in known.items() if row[1]))
    if help.fields:
        out.print("", facts(help.fields, style="cyan"), sep="")


def show_index(game: str, index: Iterable[Help], topics: Mapping[str, str] | None = None) -> None:
    """List the commands, under headings if `topics` gives one for each command's type."""
    index = list(index)
    uses = Counter(help.name for help in index)
    sections = defaultdict[str, list[Help]](list)
    for help in index:
        sections[topics[help.type] if topics else ""].append(help)
    rows: list[tuple[str | Text, object]] = []
    for topic in sorted(sections, key=lambda topic: topic == SHARED):
        if topic:
            rows += [("", ""), (text(topic, "bold default"), "")]
        for help in sections[topic]:
            # Commands that share a name are told apart by their types, which can be typed too.
            name = help.name if uses[help.name] == 1 else label(help.type)
            rows.append((name, text(help.summary) + text(f"\n{help.example}", "dim")))
    out.print(text(game, "bold"), facts(rows, style="cyan"))
    out.print("\nFor more on one: kiledger commands NAME")


def topic_of(command: type[Command]) -> str:
    """A command's heading: its module or folder within its game, such as `Harm`."""
    game, *modules = command.__module__.removeprefix("kiledger.domain.").split(".")
    return SHARED if game == "common" else heading(modules[0] if modules else game)
