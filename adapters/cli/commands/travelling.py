"""Commands that take a character from one campaign to another."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ....domain.core.refusals import Malformed
from ...api import campaigns
from ...api.calling import importing
from ...api.play import LARGEST_BATCH_BODY, send_batch
from .. import files
from ..declaring import AsJson, command
from ..files import STANDARD, Force, Target
from ..points import At, point
from ..terminal import print_json
from ..text_files import Encoding, read_text
from ..views.entries import show_entry
from ..where import CampaignBackend


@command()
def export_character(
    backend: CampaignBackend,
    character: Annotated[str, typer.Argument(help="One name, in quotes if it has a space.")],
    file: Target = STANDARD,
    at: At = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write one character as JSON, for import-character in another campaign."""
    at = at and point(backend, at)
    document = backend.call(campaigns.export_character, character=character, at=at)
    # In ASCII, since a shell's redirect may take the bytes for any code page.
    written = json.dumps(document, indent=2).encode() + b"\n"
    files.deliver([written], file, force=force, as_json=as_json)


@command()
def import_character(
    backend: CampaignBackend,
    file: Annotated[Path, typer.Argument(help="An exported character; - for standard input.")],
    name: Annotated[str | None, typer.Option(help="Another name for them.")] = None,
    player: Annotated[str | None, typer.Option(help="The member who plays them.")] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Bring in a character from another campaign of the same game."""
    try:
        document = msgspec.json.decode(read_text(file, LARGEST_BATCH_BODY, encoding))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Malformed(f"{file} is not an exported character, or is damaged: {error}.") from None
    (entry,) = backend.call(send_batch, importing(document, name, player))["entries"]
    if as_json:
        print_json(entry)
    else:
        show_entry(entry, by=False)
