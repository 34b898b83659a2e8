"""A proxy on loopback that mistreats each connection as it is told to."""

import asyncio
import math
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Fate:
    """A connection carries so many bytes each way, and is then closed, reset or left silent."""

    up: float = math.inf
    down: float = math.inf
    end: str = "close"
    answer: bytes = b""  # given in the service's place, which never hears the request


@dataclass
class Cutter:
    """Each new connection meets the next of `fates`; when they run out, none is harmed."""

    port: int
    url: str = ""
    fates: object = field(default_factory=lambda: iter(()))
    connections: int = 0
    cuts: list = field(default_factory=list)
    tasks: set = field(default_factory=set)

    def plan(self, fates):
        self.fates, self.connections = iter(fates), 0

    async def serve(self, client_in, client_out):
        self.tasks.add(asyncio.current_task())
        self.connections += 1
        fate = next(self.fates, Fate())
        try:
            with suppress(OSError, asyncio.CancelledError):
                if fate.answer:
                    await client_in.readuntil(b"\r\n\r\n")
                    client_out.write(fate.answer)
                else:
                    await self._relay(fate, client_in, client_out)
                if fate.answer or fate.end == "silence":
                    await client_in.read()
        finally:
            client_out.transport.abort() if fate.end == "reset" else client_out.close()

    async def _relay(self, fate, client_in, client_out):
        server_in, server_out = await asyncio.open_connection("127.0.0.1", self.port)
        pumps = [
            asyncio.create_task(self._pump(client_in, server_out, fate.up, ("up", fate.end))),
            asyncio.create_task(self._pump(server_in, client_out, fate.down, ("down", fate.end))),
        ]
        try:
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for pump in pumps:
                pump.cancel()
            server_out.close()
            await asyncio.gather(*pumps, return_exceptions=True)

    async def _pump(self, reader, writer, room, how):
        while data := await reader.read(65536):
            writer.write(data[: min(room, len(data))])
            await writer.drain()
            if (room := room - len(data)) < 0:
                self.cuts.append(how)
                return


@asynccontextmanager
async def cutting(url):
    cutter = Cutter(urlsplit(url).port)
    server = await asyncio.start_server(cutter.serve, "127.0.0.1", 0)
    cutter.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield cutter
    finally:
        server.close()
        for task in cutter.tasks:
            task.cancel()
        await asyncio.gather(*cutter.tasks)
