"""The command that lists whispers."""

from collections.abc import Iterator
from typing import Annotated

import typer

from ....domain.core.words import listed
from ...api.members import list_whispers
from ..backend import Backend
from ..declaring import AsJson, command
from ..points import At, point
from ..terminal import print_json, say
from ..views.entries import numbered
from ..views.text import Json, hang, text
from ..where import CampaignBackend


@command()
def whispers(
    backend: CampaignBackend,
    after: Annotated[int, typer.Option(help="Only those above this entry.")] = 0,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """List your whispers, oldest first. To send one: kiledger do whisper Ana: He is lying"""
    found = [*_all(backend, after, at and point(backend, at))]
    show = print_json if as_json else _show
    for whisper in found:
        show(whisper)
    if not (found or as_json):
        say("The table sees no whispers." if backend.target.table_view else "There are none.")


def _all(backend: Backend, after: int | None, at: str | None) -> Iterator[Json]:
    while after is not None:
        page = backend.call(list_whispers, after=after, at=at)
        yield from page["whispers"]
        after = page["next"]


def _show(whisper: Json) -> None:
    marks = "".join(f" [{mark}]" for mark in ("voided", "revealed") if whisper[mark])
    whom, words = listed(whisper["to"]) or "the Storyteller", whisper["text"] or "(taken back)"
    told = f"{whisper['by']} to {whom}: {words}{marks}"
    hang(numbered(whisper["entry"]), text(told, "dim" if whisper["voided"] else ""))
