"""The audit filters, as options."""

from typing import Annotated, Any

import typer


def _only(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Filters")


def _stored_name(typed: str | None) -> str | None:
    """`end scene` and `end-scene` are `end_scene`."""
    return typed and "_".join(typed.replace("-", " ").split())


def _only_named(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Filters", callback=_stored_name)


Character = Annotated[str | None, _only("Those that mention this character.")]
By = Annotated[str | None, _only("Those sent by this member.")]
Type = Annotated[str | None, _only_named("Those of this command.")]
Event = Annotated[str | None, _only_named("Those with this event.")]
Outcome = Annotated[str | None, _only_named("Rolls with this outcome, as corrected.")]
Session = Annotated[int | None, _only("This Session's.")]
Scene = Annotated[str | None, _only("This Scene's, such as 2.3.")]
After = Annotated[int | None, _only("Entries above this number.")]
Before = Annotated[int | None, _only("Entries below this number.")]
