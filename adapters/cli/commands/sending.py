"""Commands that send a line of shorthand, explain it, or give its odds."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ....domain.core.refusals import Missing, Refusal
from ....services.engine.errors import Fault
from ....services.shorthand import grammar_of
from ...api.audit import get_entry
from ...api.campaigns import get_campaign
from ...api.members import who_am_i
from ...api.play import parse_shorthand, preview_roll, say
from ...api.problems import Problem
from ...store.database import WrongStore
from ..backend import Backend
from ..declaring import AsJson, command
from ..lines import Scribe, TakesShorthand, as_command, joined
from ..terminal import body_of, err, out, print_json, warn
from ..views.entries import INDENT, numbered, show_entry, show_remedies
from ..views.help import show_help, show_index, topic_of
from ..views.reasons import show_odds
from ..views.text import Json, hang, text
from ..where import CampaignBackend

MOST_DEPENDENTS = 10

LINE = typer.Argument(help="A line of shorthand, or JSON.", metavar="LINE")


@command(cls=TakesShorthand, add_help_option=False)
def do(
    backend: CampaignBackend,
    context: typer.Context,
    words: Annotated[list[str] | None, LINE] = None,
    expect: Annotated[
        int | None, typer.Option(help="Refuse unless this is the last entry.")
    ] = None,
    as_json: AsJson = False,
    help: Annotated[bool, typer.Option("--help", "-h", help="Explain this, or a command.")] = False,
) -> None:
    """Record what happens, such as: kiledger do challenge Mei fire vs 15 dice 7 6

    kiledger commands lists all that can be said, and kiledger do boost --help explains one.
    """
    if not words:
        out.print(context.get_help(), end="")
        raise typer.Exit(0 if help else 2)
    if help or words[0] == "help":
        _explain(backend, words[1:] if words[0] == "help" else words, as_json=as_json)
        return
    try:
        entry = backend.call(say, {"text": joined(words)}, expect=expect)
    except (Problem, Refusal) as error:
        if as_json or error.code != "has_dependents":
            raise
        _offer_choice(backend, joined(words), body_of(error))
        raise typer.Exit(1) from None
    if as_json:
        print_json(entry)
    else:
        show_entry(entry, by=False)
        if notice := entry.get("notice"):
            hang(INDENT, text(notice, "yellow"))
        if entry["remedies"]:
            show_remedies(entry["remedies"], Scribe(backend).pasteable, "remedies")


def _offer_choice(backend: Backend, line: str, problem: Json) -> None:
    err.print("Nothing was recorded, because later entries depend on that change:", style="red")
    for dependent in problem["dependents"][:MOST_DEPENDENTS]:
        told = backend.call(get_entry, entry=dependent["entry"])["text"]
        hang(numbered(dependent["entry"]), text(told), err)
        hang(INDENT, text(dependent["text"], "yellow"), err)
    if (more := len(problem["dependents"]) - MOST_DEPENDENTS) > 0:
        err.print(f"{INDENT}and {more} more.")
    command, scribe = backend.call(parse_shorthand, {"text": line})["command"], Scribe(backend)
    # A reason needs no quotes at the end of the line, unless another command is there.
    reason = command["reason"]
    closes = f" because {reason}" if reason and "command" not in command else ""
    choices = {"void": "To void them too"}
    if problem.get("can_keep", True):  # a server of release 1.0 does not say
        choices["keep"] = "To keep them as played"
    for choice, title in choices.items():
        again = scribe.line(command | {"dependents": choice, "reason": None if closes else reason})
        warn(f"{title}:\n  {as_command(f'{again}{closes}')}", style="")


@command()
def commands(
    backend: CampaignBackend,
    name: Annotated[list[str] | None, typer.Argument(help="One to explain in full.")] = None,
    system: Annotated[str | None, typer.Option(help="A game; else the campaign's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what you can say after kiledger do, or explain one command."""
    _explain(backend, name or [], system, as_json=as_json)


def _explain(
    backend: Backend, name: Sequence[str], system: str | None = None, *, as_json: bool
) -> None:
    system, allowed = (system, None) if system else _at_the_table(backend)
    grammar = grammar_of(system)
    if name:
        (print_json if as_json else show_help)(grammar.help(" ".join(name)))
        return
    index = [help for help in grammar.index() if allowed is None or help.type in allowed]
    if as_json:
        print_json({"commands": index})
    else:
        topics = {type: topic_of(kind) for type, kind in grammar.codec.commands.items()}
        show_index(grammar.codec.game.title, index, topics)


def _at_the_table(backend: Backend) -> tuple[str, list[str] | None]:
    """The game, and the commands that are this member's. Help can be had with no campaign."""
    try:
        return backend.call(get_campaign)["system"], backend.call(who_am_i)["commands"] or None
    except (Missing, WrongStore, Fault, OSError) as error:
        warn(f"{error}\nThis help is for the default game; kiledger commands --system has others.")
        return "seln", None


@command(cls=TakesShorthand)
def odds(
    backend: CampaignBackend, words: Annotated[list[str], LINE], as_json: AsJson = False
) -> None:
    """Show a roll's pool and exact odds, without making it."""
    preview = preview_of(backend, joined(words))
    (print_json if as_json else show_odds)(preview)


def preview_of(backend: Backend, line: str) -> Json:
    return backend.call(preview_roll, backend.call(parse_shorthand, {"text": line})["command"])
