"""Declaring a command, with the options that say which campaign it is for."""

import inspect
from collections.abc import Callable
from contextlib import closing
from functools import wraps
from typing import Annotated, Any

import typer

from ...domain.refusals import Refusal
from ...services.errors import Fault
from ..api.problems import Problem
from ..store.database import WrongStore
from ..wiring import DEFAULT_STORE
from .desk import Desk, LocalDesk, Place, RemoteDesk
from .terminal import complain

app = typer.Typer(
    help="The record of a tabletop campaign: rules, history, corrections and replay.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _where(*flags: str, help: str, envvar: str | None = None) -> Any:
    return typer.Option(*flags, help=help, envvar=envvar, rich_help_panel="Where")


StoreOption = Annotated[
    str, _where("--store", help="A SQLite file, or a PostgreSQL URL.", envvar="KILEDGER_STORE")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _desk(
    *,
    store: StoreOption = DEFAULT_STORE,
    server: Annotated[
        str | None,
        _where(
            help="A server's URL or a member's link, in place of a store.", envvar="KILEDGER_SERVER"
        ),
    ] = None,
    token: Annotated[str | None, _where(help="For the server.", envvar="KILEDGER_TOKEN")] = None,
    campaign: Annotated[
        str | None,
        _where(
            "--campaign",
            "-c",
            help="Its name or id, if there are several.",
            envvar="KILEDGER_CAMPAIGN",
        ),
    ] = None,
    member: Annotated[str | None, _where("--as", help="Act as this member.")] = None,
    table: Annotated[bool, _where("--table", help="Show only what the table may see.")] = False,
) -> Desk:
    place = Place(campaign, member, table)
    return RemoteDesk(server, token, place) if server else LocalDesk(store, place)


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., None]], None]:
    """Declare a command that ends with a plain message, not a traceback, when it is refused.

    If its first parameter is `desk`, the options that make a `Desk` take that one's place.
    """

    def declare(run: Callable[..., None]) -> None:
        own = dict(inspect.signature(run).parameters)
        where = {**inspect.signature(_desk).parameters}
        if own.pop("desk", None) is None:
            where.clear()

        @wraps(run)
        def guarded(**given: Any) -> None:
            try:
                if not where:
                    return run(**given)
                with closing(_desk(**{option: given.pop(option) for option in where})) as desk:
                    return run(desk, **given)
            except (Problem, Refusal, Fault, WrongStore, OSError) as error:
                complain(error, as_json=given.get("as_json", False))
                raise typer.Exit(1) from None

        parameters = [*own.values(), *where.values()]
        guarded.__signature__ = inspect.Signature(parameters)  # pyright: ignore[reportAttributeAccessIssue]
        guarded.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(name or run.__name__.replace("_", "-"), **settings)(guarded)

    return declare
