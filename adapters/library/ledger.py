"""A store as a whole: its games, its campaigns, and the way in to each."""

import os
from collections.abc import Iterable, Mapping
from typing import IO, Any, Literal, Self, TypeVar, overload

from ...domain.seln.state import Sheet
from ...services.archiving.erasing import Erasure
from ...services.archiving.temporary import temporary_file
from ...services.playing.members import OpenedCampaign
from ..api.campaigns import Campaigns, Listed
from ..api.gateway import Gateway
from ..api.problems import Problem, problem
from ..api.replies import Reader
from ..api.systems import System, Systems, SystemTitle
from ..wiring import Settings, open_gateway
from .campaign import Campaign, join
from .connection import Connection, as_problems, outlasting_outages
from .durable import DurableProjection
from .local import OPERATOR, find_campaign
from .projector import projecting

T = TypeVar("T")

Location = str | os.PathLike[str]  # a SQLite file, or a PostgreSQL URL


def open(store: Location, *, create: bool = True) -> "Ledger":
    """Open the ledger in a SQLite file or at a PostgreSQL URL. `create` makes a missing one."""
    with as_problems():
        settings = Settings(store=_located(store), rate_limit=0)
        return Ledger(open_gateway(settings, create=create))


def _located(location: Location) -> str:
    if (text := os.fspath(location)) == ":memory:":
        detail = "A database is kept on disk here. For one to throw away, use a temporary folder."
        raise Problem(problem(400, "wrong_store", detail))
    return text


class Ledger:
    """Use it in `with`, or call `close`. Threads can share it, and its campaigns.

    Every method raises `Problem` when it is refused, or the store cannot be used.
    """

    def __init__(self, gateway: Gateway) -> None:
        self._connection = Connection(gateway)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the store. Whatever follows it, on any thread, comes to an end."""
        self._connection.close()

    def campaign(self, id: str | None = None, *, member: str | None = None) -> Campaign[Any]:
        """A campaign by its id or whole name, or the only one, as a member or the Storyteller."""
        with self._connection.using():
            store = self._connection.gateway.ledger.store
            id = find_campaign(store, None if id is None else str(id), whole=True)
        return join(self._connection, id, member=None if member is None else str(member))

    def systems(self) -> list[SystemTitle]:
        """The games that a campaign can be of."""
        return self._call("list_systems", Systems).systems

    def system(self, system: str) -> System:
        """A game's commands and house rules, with their JSON Schemas."""
        return self._call("get_system", System, system=system)

    def campaigns(self) -> list[Listed]:
        return self._call("list_campaigns", Campaigns).campaigns

    @overload
    def create_campaign(
        self,
        name: str,
        *,
        system: Literal["seln"] = ...,
        rules: Mapping[str, Any] | None = ...,
        storyteller: str = ...,
    ) -> Campaign[Sheet]: ...

    @overload
    def create_campaign(
        self,
        name: str,
        *,
        system: str,
        rules: Mapping[str, Any] | None = ...,
        storyteller: str = ...,
    ) -> Campaign[Any]: ...

    def create_campaign(
        self,
        name: str,
        *,
        system: str = "seln",
        rules: Mapping[str, Any] | None = None,
        storyteller: str = "Storyteller",
    ) -> Campaign[Any]:
        """A new campaign, as its Storyteller. Names need not be unique, so each call makes one."""
        new = {"name": name, "system": system, "rules": {**(rules or {})}}
        opened = self._call("create_campaign", OpenedCampaign, new | {"storyteller": storyteller})
        return join(self._connection, opened.id, token=opened.token)

    def import_campaign(
        self, export: bytes | Iterable[bytes], *, name: str | None = None, key: str | None = None
    ) -> Campaign[Any]:
        """Start a campaign from a Storyteller's export: its bytes, its chunks or an open file."""
        with as_problems(), temporary_file() as upload:
            try:
                upload.writelines([export] if isinstance(export, bytes) else export)
            except TypeError:
                detail = 'An export is given as bytes, or as a file opened with "rb".'
                raise Problem(problem(400, "malformed", detail)) from None
            upload.seek(0)
            opened = self._call(
                "import_campaign", OpenedCampaign, upload=upload, key=key, name=name
            )
        return join(self._connection, opened.id, token=opened.token)

    def erase_campaign(self, id: str) -> Erasure:
        """Remove a campaign for good, even one that cannot be opened. It takes the whole id."""
        return self._call("erase_campaign", Erasure, campaign=id, confirm=id)

    # Durable projections. `into` is the database for their tables, which is not the store.

    def catch_up(self, projection: DurableProjection, *, into: Location) -> int:
        """Give a projection every entry that it has not had yet, and say how many there were."""
        with projecting(self._connection, projection, _located(into)) as projector:
            projector.prepare()
            return projector.catch_up()

    def keep_up(self, projection: DurableProjection, *, into: Location) -> None:
        """`catch_up`, and then with each new entry, until the ledger is closed."""
        with projecting(self._connection, projection, _located(into)) as projector:
            projector.prepare()
            for _ in self._connection.turns():
                with outlasting_outages():
                    projector.catch_up()

    def rebuild(self, projection: DurableProjection, *, into: Location) -> int:
        """Drop a projection's tables, make them anew, and `catch_up` from the start."""
        with projecting(self._connection, projection, _located(into)) as projector:
            projector.prepare(anew=True)
            return projector.catch_up()

    def _call(
        self,
        route: str,
        reply: type[T],
        body: object = None,
        upload: IO[bytes] | None = None,
        key: str | None = None,
        **given: object,
    ) -> T:
        answer = self._connection.call(OPERATOR, route, given, body, key=key, upload=upload)
        return Reader().read(answer, reply)
