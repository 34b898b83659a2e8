"""The options that say which store or server a command is for, and which campaign."""

from contextlib import closing
from typing import Annotated, Any

import typer

from ...domain.core.refusals import Malformed
from ..wiring import DEFAULT_STORE
from .backend import Backend, LocalBackend, Target
from .declaring import MadeBy


def _option(*flags: str, help: str, **more: Any) -> Any:
    return typer.Option(*flags, help=help, rich_help_panel="Where", **more)


Store = Annotated[
    str,
    _option(help="A SQLite file, or a PostgreSQL URL.", envvar="KILEDGER_STORE", metavar="FILE"),
]
Server = Annotated[
    str | None,
    _option(help="A server, or a member's link.", envvar="KILEDGER_SERVER", metavar="URL"),
]
Token = Annotated[str | None, _option(help="For the server.", envvar="KILEDGER_TOKEN")]
Campaign = Annotated[
    str | None,
    _option("--campaign", "-c", help="Its id or, in a store, name.", envvar="KILEDGER_CAMPAIGN"),
]


def _campaign_backend(
    context: typer.Context,
    store: Store = DEFAULT_STORE,
    server: Server = None,
    token: Token = None,
    campaign: Campaign = None,
    member: Annotated[str | None, _option("--as", help="Act as this member.")] = None,
    table: Annotated[bool, _option("--table", help="Show only what the table may see.")] = False,
) -> Backend:
    """The backend that the options name.

    A flag wins over an environment variable, which may be left over in the shell.
    """
    flags = {name for name in context.params if _is_flag(context, name)}
    if {"store", "server"} <= flags:
        raise Malformed("Give --store or --server, not both.")
    if "store" in flags or not server:
        if "token" in flags:
            raise Malformed("--token goes with --server. In a store, --as acts as a member.")
        return context.with_resource(closing(LocalBackend(store, Target(campaign, member, table))))

    from .remote import RemoteBackend, read_link

    url, link = read_link(server)
    given = {"campaign": campaign, "token": token}
    for name, value in link.items():
        if not given.get(name) or ("server" in flags and name not in flags):
            given[name] = value
    backend = RemoteBackend(url, given["token"], Target(given["campaign"], member, table))
    return context.with_resource(closing(backend))


def _admin_backend(
    context: typer.Context, store: Store = DEFAULT_STORE, server: Server = None, token: Token = None
) -> Backend:
    return _campaign_backend(context, store, server, token)


def _is_flag(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


CampaignBackend = Annotated[Backend, MadeBy(_campaign_backend)]
AdminBackend = Annotated[Backend, MadeBy(_admin_backend)]
