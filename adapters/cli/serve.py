"""Commands that keep running."""

from contextlib import closing
from typing import Annotated

import typer

from ..wiring import DEFAULT_STORE, Settings, open_gateway
from .app import StoreOption, command
from .terminal import out


@command(rich_help_panel="Operate")
def serve(
    host: Annotated[str, typer.Option(envvar="KILEDGER_HOST")] = Settings.host,
    port: Annotated[int, typer.Option(envvar="KILEDGER_PORT")] = Settings.port,
    admin_token: Annotated[str | None, typer.Option(envvar="KILEDGER_ADMIN_TOKEN")] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Serve the API."""
    from ..server import server

    settings = Settings(store, host, port, admin_token)
    gateway = open_gateway(settings)
    with closing(gateway.ledger.store):
        if made := gateway.admin.make():
            out.print(f"Admin token, shown this once: {made}", soft_wrap=True)
        server(gateway, settings).run()
