"""The audit filters, as options."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from .declaring import MadeBy


def _only(help: str, **more: Any) -> Any:
    return typer.Option(help=help, rich_help_panel="Filters", **more)


def _stored_name(typed: str | None) -> str | None:
    """`end scene` and `end-scene` are `end_scene`."""
    return typed and "_".join(typed.replace("-", " ").split())


@dataclass(frozen=True)
class _Filters:
    character: Annotated[str | None, _only("Those that mention this character.")] = None
    by: Annotated[str | None, _only("Those sent by this member.")] = None
    type: Annotated[str | None, _only("Those of this command.", callback=_stored_name)] = None
    event: Annotated[str | None, _only("Those with this event.", callback=_stored_name)] = None
    outcome: Annotated[
        str | None, _only("Rolls with this outcome, as corrected.", callback=_stored_name)
    ] = None
    session: Annotated[int | None, _only("This Session's.")] = None
    scene: Annotated[str | None, _only("This Scene's, such as 2.3.")] = None
    after: Annotated[int | None, _only("Entries above this number.")] = None
    before: Annotated[int | None, _only("Entries below this number.")] = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


Filters = Annotated[_Filters, MadeBy(_Filters)]
