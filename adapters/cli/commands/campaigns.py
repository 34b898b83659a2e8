"""Commands that start and list campaigns."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from ....domain.core.refusals import Malformed
from ....domain.core.values import plain
from ....domain.core.words import listed
from ....domain.games import SYSTEMS
from ....services.shorthand import Known
from ....services.shorthand.line import Line
from ....services.shorthand.terms import Anything
from ...api.campaigns import create_campaign, list_campaigns
from ...api.systems import describe, get_system
from ..declaring import AsJson, command
from ..terminal import out, print_json, say
from ..views.text import table
from ..views.tokens import show_token
from ..where import AdminBackend


@command()
def new(
    backend: AdminBackend,
    name: Annotated[list[str], typer.Argument(help="The campaign's name.")],
    system: Annotated[str, typer.Option(help=f"The game: {', '.join(SYSTEMS)}.")] = "seln",
    rule: Annotated[
        list[str] | None, typer.Option(help="A house rule, such as trust_players=yes. Repeatable.")
    ] = None,
    storyteller: Annotated[str, typer.Option(help="Your name in the record.")] = "Storyteller",
    as_json: AsJson = False,
) -> None:
    """Start a campaign. On a server this takes the admin token."""
    # A server may have games that are not installed here. A local store may not be there yet.
    game = backend.call(get_system, system=system) if backend.url else plain(describe(system))
    rules = dict(_house_rule(given, [*game["rules"]["properties"]]) for given in rule or ())
    body = {"name": " ".join(name), "system": system, "rules": rules, "storyteller": storyteller}
    opened = backend.call(create_campaign, body)
    if as_json:
        print_json(opened)
        return
    say(f"Started {opened['name']} ({opened['id']}), in {game['title']}.")
    show_token(storyteller, opened["token"], opened["id"], backend.url)
    say("Next, make a character: kiledger commands create shows how.")


def _house_rule(given: str, known: Sequence[str]) -> tuple[str, Any]:
    name, has_value, value = given.partition("=")
    line = Line(value if has_value else "yes", Known())
    if len(line.words) != 1:
        raise Malformed(f"Give a house rule as NAME=VALUE, not {given}.")
    if (name := name.strip().replace("-", "_")) not in known:
        raise Malformed(f"There is no house rule {name}. This game has {listed(known)}.")
    return name, Anything().read(line)


@command()
def campaigns(backend: AdminBackend, as_json: AsJson = False) -> None:
    """List the campaigns. On a server this takes the admin token."""
    found = backend.call(list_campaigns)
    rows = [(c["name"], c["id"], c["system"]) for c in found["campaigns"]]
    if as_json:
        print_json(found)
    else:
        out.print(table(("Name", "Id", "System"), rows) if rows else "There are no campaigns yet.")
