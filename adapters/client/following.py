"""Following a campaign's stream, through whatever happens to the connection."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any

import msgspec

from ..api.problems import Problem
from .wire import Ask, Unreachable, Wire, pause_after

log = logging.getLogger("kiledger.client")


async def follow(wire: Wire, ask: Ask, after: int, hash: str | None = None) -> AsyncGenerator[Any]:
    """Each entry above `after`, once and in order, until the service refuses to go on."""
    pauses = wire.patience.pauses()
    while True:
        failure: Problem = Unreachable("The stream ended.")
        resumed = replace(ask, query={**ask.query, "after": after, "hash": hash})
        try:
            async with aclosing(wire.once(resumed, wire.patience.silence)) as chunks:
                async for data in messages(chunks):
                    number, entry = _numbered(wire, data)
                    if number > after + 1:
                        raise Unreachable(f"The stream left out entry {after + 1}.")
                    if number > after:
                        after, hash, pauses = number, entry.get("hash"), wire.patience.pauses()
                        yield entry
        except Problem as problem:
            if not ask.may_follow(problem):
                raise
            failure = problem
        log.info("%s Resuming after entry %d.", failure.detail, after)
        await asyncio.sleep(pause_after(failure, pauses))


def _numbered(wire: Wire, data: bytes) -> tuple[int, Any]:
    try:
        entry = msgspec.json.decode(data)
        return int(entry["number"]), entry
    except (msgspec.DecodeError, KeyError, TypeError, ValueError):
        raise wire.stranger("a stream of something other than entries") from None


async def messages(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The data of each whole server-sent event of the default type.

    Lines are split as bytes, because httpx would also split at a U+2028 in someone's note.
    """
    rest, kind, data = b"", b"message", list[bytes]()
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in (line.removesuffix(b"\r") for line in lines):
            name, _, value = line.partition(b":")
            if name == b"data":
                data.append(value.removeprefix(b" "))
            elif name == b"event":
                kind = value.strip()
            elif not line:
                if data and kind == b"message":
                    yield b"\n".join(data)
                kind, data = b"message", []
