"""An HTTP client that costs little, so that it is the server that gets measured."""

import asyncio
import re
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from uvloop import run  # the loop that the server uses

from tests.support.processes import Server


@contextmanager
def serving(store, folder, **variables):
    program = sys.executable, "-m", "tests.benchmarks.stock"
    with Server(str(store), folder, program=program, **variables) as server:
        yield server.wait()


def message(method, path, token, body=b""):
    head = f"{method} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def command(table, body):
    return message("POST", f"/v1/campaigns/{table.id}/commands", table.token, body)


class Connection:
    @classmethod
    async def to(cls, url):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        return self

    async def exchange(self, request):
        """The seconds that a request took. It must succeed."""
        start = time.perf_counter()
        self.writer.write(request)
        head = await self.reader.readuntil(b"\r\n\r\n")
        body = await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head[9:11] == b"20", head + body
        return time.perf_counter() - start

    async def follow(self, table, after):
        path = f"/v1/campaigns/{table.id}/stream?after={after}"
        self.writer.write(message("GET", path, table.token))
        head = await self.reader.readuntil(b"\r\n\r\n")
        assert head[9:12] == b"200", head
        return self

    async def next_entry(self):
        while b"data: " not in await self.reader.readuntil(b"\n\n"):
            pass

    def close(self):
        self.writer.close()


def flood(urls, scripts):
    """Send each script of requests on a connection of its own: the rate, and each one's time."""

    async def send(connection, script):
        times = [await connection.exchange(request) for request in script]
        connection.close()
        return times

    async def flood():
        connections = [await Connection.to(urls[i % len(urls)]) for i in range(len(scripts))]
        start = time.perf_counter()
        each = await asyncio.gather(*map(send, connections, scripts))
        times = [seconds for times in each for seconds in times]
        return len(times) / (time.perf_counter() - start), times

    return run(flood())
