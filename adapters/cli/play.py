"""Commands for play."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

import typer

from ...domain.refusals import Missing, Refusal
from ...services.errors import Fault
from ...services.shorthand import grammar_of
from ..api.problems import Problem
from ..store.database import WrongStore
from .app import JsonOption, command
from .desk import Desk
from .lines import TakesShorthand, as_command, joined
from .points import AtOption, point
from .terminal import body_of, err, out, print_json
from .views.entries import INDENT, numbered, show_entry
from .views.reasons import show_odds
from .views.sheets import show_sheet, show_table
from .views.text import Json, facts, hang, text

PANEL = "Play"
MOST_DEPENDENTS = 10

Words = Annotated[list[str], typer.Argument(help="A line of shorthand, or JSON.", metavar="LINE")]


@command(rich_help_panel=PANEL, cls=TakesShorthand, add_help_option=False)
def do(
    desk: Desk,
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(help="A line of shorthand, or JSON.", metavar="LINE")
    ] = None,
    expect: Annotated[
        int | None, typer.Option(help="Refuse unless this is the last entry.")
    ] = None,
    as_json: JsonOption = False,
    help: Annotated[bool, typer.Option("--help", help="Explain this, or a command.")] = False,
) -> None:
    """Record what happens, such as: kiledger do challenge Mei fire vs 15 dice 7 6

    kiledger commands lists all that can be said, and kiledger do boost --help explains one.
    """
    if not words:
        out.print(context.get_help(), end="")
        raise typer.Exit(0 if help else 2)
    if help or words[0] == "help":
        return _explain(_system(desk), words[words[0] == "help" :], as_json=as_json)
    try:
        entry = desk.call("say", {"text": joined(words)}, expect=expect)
    except (Problem, Refusal) as error:
        if as_json or error.code != "has_dependents":
            raise
        _offer_choice(desk, joined(words), body_of(error))
        raise typer.Exit(1) from None
    return print_json(entry) if as_json else show_entry(entry, by=False)


def _offer_choice(desk: Desk, line: str, problem: Json) -> None:
    err.print("Nothing was voided, because later entries depend on it:", style="red")
    for dependent in problem["dependents"][:MOST_DEPENDENTS]:
        told = desk.call("get_entry", path={"entry": dependent["entry"]})["text"]
        hang(numbered(dependent["entry"]), text(told), err)
        hang(INDENT, text(dependent["text"], "yellow"), err)
    if (more := len(problem["dependents"]) - MOST_DEPENDENTS) > 0:
        err.print(f"{INDENT}and {more} more.")
    void = desk.call("parse_shorthand", {"text": line})["command"]
    reason = f" because {void['reason']}" if void["reason"] else ""
    for choice, title in (("void", "To void them too"), ("keep", "To keep them as played")):
        again = as_command(f"void {void.get('entry', 'ENTRY')} dependents {choice}{reason}")
        err.print(text(f"{title}:\n  {again}"), soft_wrap=True)


@command(rich_help_panel=PANEL)
def commands(
    desk: Desk,
    name: Annotated[list[str] | None, typer.Argument(help="One to explain in full.")] = None,
    system: Annotated[str | None, typer.Option(help="A game; else the campaign's.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List what kiledger do can say, or explain one command."""
    _explain(system or _system(desk), name or [], as_json=as_json)


def _system(desk: Desk) -> str:
    """Help can be had before there is a campaign."""
    with suppress(Missing, WrongStore, Fault, OSError):
        return desk.call("get_campaign")["system"]
    return "seln"


def _explain(system: str, name: Sequence[str], *, as_json: bool) -> None:
    grammar = grammar_of(system)
    if as_json:
        print_json(grammar.help(" ".join(name)) if name else {"commands": grammar.index()})
    elif name:
        help = grammar.help(" ".join(name))
        known = {"Usage": help.usage, "Example": help.example, "Also": ", ".join(help.aliases)}
        out.print(text(f"{help.summary}\n", "bold"), facts(row for row in known.items() if row[1]))
        if help.fields:
            out.print("", facts(help.fields, style="cyan"), sep="")
    else:
        rows = [(h.name, text(h.summary) + text(f"\n{h.example}", "dim")) for h in grammar.index()]
        out.print(text(f"{grammar.codec.game.title}\n", "bold"), facts(rows, style="cyan"))
        out.print("\nFor more on one: kiledger commands NAME")


@command(rich_help_panel=PANEL, cls=TakesShorthand)
def odds(desk: Desk, words: Words, as_json: JsonOption = False) -> None:
    """Show a roll's pool and exact odds, without making it."""
    preview = preview_of(desk, joined(words))
    (print_json if as_json else show_odds)(preview)


def preview_of(desk: Desk, line: str) -> Json:
    return desk.call("preview_roll", desk.call("parse_shorthand", {"text": line})["command"])


@command(rich_help_panel=PANEL)
def sheet(
    desk: Desk,
    name: Annotated[list[str] | None, typer.Argument(help="A character; else everyone.")] = None,
    at: AtOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a character's sheet or the whole table, now or at any point."""
    at = at and point(desk, at)
    if not name:
        return (print_json if as_json else show_table)(desk.call("get_campaign", at=at))
    found = desk.call("get_sheet", path={"character": " ".join(name)}, at=at)
    return print_json(found) if as_json else show_sheet(found, desk.call("get_campaign")["system"])
