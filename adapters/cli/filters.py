"""The audit filters, as options."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Annotated, Any

import typer

from ...domain.core.values import without
from .declaring import MadeBy


def _only(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Filters", **more)


def _stored_name(typed: str | None) -> str | None:
    """`end scene` and `end-scene` are `end_scene`."""
    return typed and "_".join(typed.replace("-", " ").split())


def _local(typed: str | None) -> date | str | None:
    """Parse a date or a time, to be read in the local zone. Other text is left for the API."""
    for read in (date.fromisoformat, datetime.fromisoformat):
        with suppress(ValueError):
            return typed and read(typed)
    return typed


@dataclass(frozen=True)
class _Filters:
    search: Annotated[str | None, _only("Those that have all of these words.")] = None
    character: Annotated[
        str | None, _only("Those that mention this character or foe, by any name that it has had.")
    ] = None
    by: Annotated[str | None, _only("Those sent by this member.")] = None
    type: Annotated[str | None, _only("Those of this command.", callback=_stored_name)] = None
    event: Annotated[str | None, _only("Those with this event.", callback=_stored_name)] = None
    outcome: Annotated[
        str | None, _only("Rolls with this outcome, as corrected.", callback=_stored_name)
    ] = None
    rolled: Annotated[bool, _only("Those that hold a roll, of any kind.", "--rolled")] = False
    session: Annotated[int | None, _only("This Session's.")] = None
    scene: Annotated[str | None, _only("This Scene's, by its title or such as 2.3.")] = None
    after: Annotated[int | None, _only("Entries above this number.")] = None
    before: Annotated[int | None, _only("Entries below this number.")] = None
    since: Annotated[str | None, _only("From this date or time on, such as 2026-03-01.")] = None
    until: Annotated[str | None, _only("Up to this date or time, inclusive.")] = None

    def given(self) -> dict[str, Any]:
        """The filters that were given, as the API's parameters."""
        query = without(asdict(self), "search") | {"q": self.search, "rolled": self.rolled or None}
        query |= {"since": _local(self.since), "until": _local(self.until)}
        return {name: value for name, value in query.items() if value is not None}


Filters = Annotated[_Filters, MadeBy(_Filters)]
