"""Connecting to the NATS broker, and reconnecting whenever the connection is lost."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from nats.aio.client import Client
from nats.errors import Error as NatsError

from ...domain.core.refusals import Malformed
from ...services.engine.errors import Unavailable
from ..wiring import Settings

RETRY = 0.5  # seconds between attempts to connect
CHECK = 0.1  # seconds between checks that the connection is open

log = logging.getLogger("kiledger")


class Broker:
    """Connects to NATS. Invalid settings are refused at once, so that they are never retried."""

    def __init__(self, settings: Settings) -> None:
        self._options = _servers(settings.nats or "") | _credentials(settings) | _tls(settings)
        self._last_logged: str | None = None

    async def stay_connected(
        self, work: Callable[[Client], AbstractAsyncContextManager[object]]
    ) -> None:
        """Run `work` on each connection. Each has a new client, so no old message is sent late."""
        while True:
            try:
                async with self.connected() as client, work(client):
                    self._last_logged = None
                    log.info("connected to NATS")
                    while client.is_connected:  # noqa: ASYNC110, since it can close without a callback
                        await asyncio.sleep(CHECK)
                    self._report(client.last_error or "the connection closed")
            except Exception as error:
                self._report(error.__cause__ or error)
            await asyncio.sleep(RETRY)

    @asynccontextmanager
    async def connected(self) -> AsyncGenerator[Client]:
        """One connection. Raises `Unavailable` if no server accepts it."""
        client, errors = Client(), list[Exception]()

        async def on_error(error: Exception) -> None:
            errors[:] = [error]
            if client.is_connected:
                self._report(error)

        try:
            try:
                await client.connect(
                    name="kiledger",
                    error_cb=on_error,
                    allow_reconnect=False,
                    max_reconnect_attempts=1,  # 0 would mean for ever
                    reconnect_time_wait=0,
                    ping_interval=10,
                    **self._options,
                )
            except (NatsError, OSError) as error:
                cause = errors[0] if errors else error
                raise Unavailable(f"NATS cannot be reached: {_describe(cause)}") from cause
            yield client
        finally:
            with suppress(Exception):  # it may never have opened, or be gone already
                await asyncio.wait_for(client.close(), 2)

    def _report(self, cause: object) -> None:
        if _describe(cause) != self._last_logged:
            self._last_logged = _describe(cause)
            log.warning("trouble with NATS", extra={"cause": self._last_logged})


async def flush(client: Client) -> None:
    """Wait until the server has all that was sent."""
    # Twice, since nats-py sends the first ping ahead of what is still in its buffer.
    await client.flush()
    await client.flush()


def _describe(cause: object) -> str:
    return str(cause) or type(cause).__name__


def _servers(urls: str) -> dict[str, Any]:
    """Connection options from NATS URLs: the addresses, and the decoded user or token."""
    options: dict[str, Any] = {"servers": []}
    for text in map(str.strip, urls.split(",")):
        try:
            url = urlsplit(text if "://" in text else f"nats://{text}")
            if url.scheme not in ("nats", "tls") or not url.hostname or url.port == 0:
                raise ValueError
        except ValueError:
            raise Malformed("A NATS URL looks like nats://[user:password@]host:4222.") from None
        options["servers"].append(f"{url.scheme}://{url.netloc.rpartition('@')[2]}")
        if url.password is not None:
            options |= {"user": unquote(url.username or ""), "password": unquote(url.password)}
        elif url.username:
            options["token"] = unquote(url.username)
    return options


def _credentials(settings: Settings) -> dict[str, Any]:
    if not (path := settings.nats_credentials):
        return {}
    if not re.search(rb"BEGIN NATS USER JWT.*BEGIN USER NKEY SEED", Path(path).read_bytes(), re.S):
        raise Malformed(f"{path} is not a NATS .creds file, with a user's JWT and seed.")
    return {"user_credentials": path}


def _tls(settings: Settings) -> dict[str, Any]:
    ca, certificate, key = settings.nats_ca, settings.nats_certificate, settings.nats_key
    if not (paths := [path for path in (ca, certificate, key) if path]):
        return {}
    if key and not certificate:
        raise Malformed("--nats-key goes with --nats-certificate.")
    for path in paths:
        Path(path).open("rb").close()  # ssl's own error would not name the file
    try:
        context = ssl.create_default_context(cafile=ca)
        if certificate:
            context.load_cert_chain(certificate, key)
    except ssl.SSLError as error:
        raise Malformed(f"TLS cannot be set up from {', '.join(paths)}: {error}") from None
    return {"tls": context}
