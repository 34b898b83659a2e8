"""The command that tells how a value came to be what it is."""

from typing import Annotated

import typer

from ....services.auditing.audit import LARGEST_PAGE
from ...api.campaigns import get_history
from ..declaring import AsJson, command
from ..points import At, point
from ..terminal import print_json
from ..views.history import show_history
from ..where import CampaignBackend


@command()
def why(
    backend: CampaignBackend,
    words: Annotated[
        list[str] | None,
        typer.Argument(help="Whose, and which value: Mei aura, Bandit taken, dissonance, or Mei."),
    ] = None,
    last: Annotated[
        int, typer.Option("--last", "-n", min=1, max=LARGEST_PAGE, help="This many entries.")
    ] = 20,
    before: Annotated[int | None, typer.Option(help="Only entries below this number.")] = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Show the entries that made a value what it is, newest first."""
    value, at = " ".join(words or ()) or None, at and point(backend, at)
    found = backend.call(get_history, value=value, limit=last, before=before, at=at)
    if as_json:
        print_json(found)
    else:
        show_history(found, past=bool(at))
