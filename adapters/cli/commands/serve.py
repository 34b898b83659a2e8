"""Commands that keep running."""

import gc
import re
import signal
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Annotated, Any, Literal

import typer

from ....domain.core.refusals import Malformed
from ... import logs
from ...wiring import DEFAULT_STORE, Settings, open_gateway
from ..declaring import MadeBy, command
from ..listening import allow_many_connections, listen, url_of
from ..terminal import say
from ..where import Store

EXAMPLE_STORE = "kiledger-example.db"
EXAMPLE_TOKENS = Path(f"{EXAMPLE_STORE}-tokens")


def _setting(name: str, help: str, panel: str | None = None, **more: Any) -> Any:
    """An option that the environment can also give."""
    variable = "KILEDGER_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", help=help, envvar=variable, rich_help_panel=panel, **more)


def _nats_file(name: str, help: str) -> Any:
    return _setting(f"nats-{name}", help, "NATS", metavar="FILE")


NATS = _setting("nats", "The broker's URL, or several with commas between.", "NATS", metavar="URL")
LogLevel = Annotated[Literal["info", "warning", "error"], _setting("log-level", "What to log.")]


def _signing_in(
    nats_credentials: Annotated[
        str | None, _nats_file("credentials", "A user's .creds file.")
    ] = None,
    nats_ca: Annotated[
        str | None, _nats_file("ca", "The authority that signed the broker.")
    ] = None,
    nats_certificate: Annotated[
        str | None, _nats_file("certificate", "A client certificate.")
    ] = None,
    nats_key: Annotated[str | None, _nats_file("key", "The client certificate's key.")] = None,
    nats_replicas: Annotated[
        int | None,
        _setting("nats-replicas", "Copies of each new stream, in a cluster.", "NATS", min=1, max=5),
    ] = None,
) -> Settings:
    return Settings(
        nats_credentials=nats_credentials,
        nats_ca=nats_ca,
        nats_certificate=nats_certificate,
        nats_key=nats_key,
        nats_replicas=nats_replicas,
    )


SigningIn = Annotated[Settings, MadeBy(_signing_in)]


@command()
def serve(
    signing_in: SigningIn,
    host: Annotated[str, _setting("host", "The address to listen on.")] = Settings.host,
    port: Annotated[int, _setting("port", "0 for any.", min=0, max=65535)] = Settings.port,
    store: Annotated[
        str | None,
        _setting("store", "A SQLite file, or a PostgreSQL URL.", show_default=DEFAULT_STORE),
    ] = None,
    example: Annotated[
        bool, typer.Option("--example", help=f"Open an example campaign, in {EXAMPLE_STORE}.")
    ] = False,
    admin_token: Annotated[
        str | None, _setting("admin-token", "Creates, lists, imports and erases campaigns.")
    ] = None,
    new_admin_token: Annotated[
        bool, typer.Option("--new-admin-token", help="Replace the store's own, and show it.")
    ] = False,
    cors_origins: Annotated[
        list[str] | None,
        _setting("cors-origins", "Web origins that may call, with commas between.", metavar="URLS"),
    ] = None,
    rate_limit: Annotated[
        int, _setting("rate-limit", "Commands a second for each token; 0 for no limit.", min=0)
    ] = Settings.rate_limit,
    log_level: LogLevel = "info",
    nats: Annotated[str | None, NATS] = None,
) -> None:
    """Serve the API and the console, and with --nats relay every event."""
    from ...server import server
    from ..example import open_example

    logs.configure(log_level, hide=[admin_token])
    if admin_token and new_admin_token:
        raise Malformed("--new-admin-token has no use while an admin token is given.")
    settings = replace(
        signing_in,
        store=store or (EXAMPLE_STORE if example else DEFAULT_STORE),
        host=host,
        port=port,
        admin_token=admin_token,
        cors_origins=_origins(cors_origins or []),
        rate_limit=rate_limit,
        nats=nats,
    )
    allow_many_connections()
    # The admin token is shown only once, so it is made after everything that can fail.
    with listen(host, port) as listening:
        gateway = open_gateway(settings)
        with closing(gateway.ledger.store):
            service = server(gateway, settings)
            # uvicorn raises a signal again once it has shut down, which would skip the rest.
            _on_stop(service.handle_exit)
            if made := gateway.admin.make(anew=new_admin_token):
                say(f"Admin token, shown this once: {made}")
            say(f"Listening on {url_of(listening)}")
            if example:
                say(open_example(gateway, url_of(listening), None if store else EXAMPLE_TOKENS))
            # Collect garbage seldom: what is loaded by now stays, and play makes few cycles.
            gc.freeze()
            gc.set_threshold(20_000)
            service.run([listening])


@command()
def relay(
    signing_in: SigningIn,
    nats: Annotated[str, NATS],
    store: Store = DEFAULT_STORE,
    reset: Annotated[
        bool, typer.Option("--reset", help="First make both streams anew, with no consumers.")
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Stop when both have caught up.")] = False,
    log_level: LogLevel = "info",
) -> None:
    """Relay every event to NATS JetStream, without serving the API."""
    import asyncio

    from ....services.engine.ledger import Ledger
    from ...nats.bridge import NatsBridge
    from ...store import open_store
    from ...watch import Watch

    logs.configure(log_level)
    settings = replace(signing_in, nats=nats)

    async def until_stopped(bridge: NatsBridge, watch: Watch) -> None:
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()
        _on_stop(lambda _signal, _frame: loop.call_soon_threadsafe(stopped.set))
        async with watch.running(), bridge.running(watch):
            say(f"Relaying to {logs.scrub(nats)}")
            await stopped.wait()

    with closing(open_store(store, create=False)) as opened:
        bridge = NatsBridge(settings, opened)
        if reset or once:
            asyncio.run(bridge.once(reset=reset, relay=once))
        if once:
            say("Both streams have caught up.")
        else:
            asyncio.run(until_stopped(bridge, Watch(Ledger(opened))))


def _on_stop(handler: Callable[[int, FrameType | None], object]) -> None:
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)


def _origins(given: list[str]) -> tuple[str, ...]:
    """The web origins as a browser sends them: in lower case, with no slash at the end."""
    origins = tuple(o.rstrip("/").lower() for o in " ".join(given).replace(",", " ").split())
    for origin in origins:
        if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/?#]+", origin):
            raise Malformed(f"{origin} is not an origin, such as https://vtt.example:8443.")
    return origins
