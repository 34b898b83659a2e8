"""Keeping one JetStream stream equal to the log.

The stream itself says how far the relay has got, since a broker may lose what it acknowledged.
Each publish names what it must follow, so a late or competing one is either right or rejected,
and any number of relays need no lock.
"""

import asyncio
import logging
import random
import time
from typing import Literal, NoReturn

from nats.aio.client import Client
from nats.errors import Error as NatsError
from nats.js import JetStreamContext
from nats.js.api import RawStreamMsg, StreamInfo
from nats.js.errors import APIError, NotFoundError

from ...services.engine.errors import Unavailable
from ...services.engine.ports import Store
from ..watch import within
from .messages import Message, MessageId
from .outbox import Halted, Outbox
from .progress import HEADER, Position, campaigns_in
from .purging import purge
from .streams import open_stream, reset_stream
from .subjects import STREAMS, View, all_events

IDLE = 2.0  # seconds between looks at a stream, to notice that it was purged
BACK_OFF = 1.0
MESSAGE_ID = "Nats-Msg-Id"
HEADER_ROOM = 1024  # bytes. The broker's limit counts headers, and it hangs up on a breach
WRONG_LAST = (10070, 10071)  # the broker's codes for a wrong last id and a wrong last sequence

State = Literal["disconnected", "catching_up", "current", "retrying", "halted"]

log = logging.getLogger("kiledger")


class Overtaken(Exception):
    """Another relay, or a purge, has changed the stream since this relay last saw it."""


class Relay:
    def __init__(self, store: Store, view: View, replicas: int | None = None) -> None:
        self.view: View = view
        self.stream = STREAMS[view]
        self.outbox = Outbox(store, view)
        self.state: State = "disconnected"
        self.trouble: str | None = None
        self._replicas = replicas
        self._woken = asyncio.Event()
        self._behind_since: float | None = time.monotonic()
        self._woken_at = 0.0
        self._place: Position | None = None
        self._next_look = 0.0
        self._extent = 0, 0  # the stream's last sequence and its length, as this relay left it
        self._purged_to = 0  # the position in the log of the last erasure that it has dealt with
        self._store = store

    @property
    def lag(self) -> float:
        """For how many seconds the stream has been behind the log, or may have been."""
        return 0.0 if self._behind_since is None else time.monotonic() - self._behind_since

    def wake(self, _: object = None) -> None:
        if not self._woken.is_set():
            self._woken_at = time.monotonic()
            self._behind_since = self._behind_since or self._woken_at
            self._woken.set()

    def look_now(self, _: object = None) -> None:
        self._next_look = 0.0
        self.wake()

    async def run(self, client: Client) -> None:
        """Relay for as long as this connection lasts."""
        self.state, self._place, self._purged_to = "catching_up", None, 0
        try:
            while True:
                try:
                    await self._keep_up(client)
                    await within(self._next_look - time.monotonic(), self._woken)
                except Exception as error:
                    self._report(error)
                    await asyncio.sleep(BACK_OFF)
        finally:
            self.state, self.trouble = "disconnected", None

    async def catch_up(self, client: Client) -> None:
        """Publish until the stream has all that the log had."""
        self._place = None
        await self._keep_up(client)

    async def _keep_up(self, client: Client) -> None:
        while True:
            self._woken.clear()
            try:
                await self._advance(client)
                break
            except Overtaken:
                # Another relay is at work: give it time to get ahead, then follow.
                await asyncio.sleep(random.uniform(0.02, 0.2))
            self.state = "catching_up"
        if self.trouble:
            log.info("the relay has caught up", extra={"stream": self.stream})
        self.state, self.trouble = "current", None
        self._behind_since = self._woken_at if self._woken.is_set() else None

    async def reset(self, client: Client) -> None:
        await reset_stream(_jetstream(client), self.view, self._replicas)

    async def _advance(self, client: Client) -> None:
        """Find where the stream ends, and publish the rest of the log."""
        place, self._place = self._place, None  # after any failure, ask the stream again
        if place is None or time.monotonic() >= self._next_look:
            js, self._next_look = _jetstream(client), time.monotonic() + IDLE
            info = await open_stream(js, self.view, self._replicas, seen=any(self._extent))
            if erased := await asyncio.to_thread(self._store.erased, self._purged_to):
                await purge(client, self.view, erased)
                self._purged_to = erased.position
                raise Overtaken
            if place is None or (info.state.last_seq, info.state.messages) != self._extent:
                place = await self._locate(js, info)
                self._extent = info.state.last_seq, info.state.messages
        batch = await asyncio.to_thread(self.outbox.read, place)
        while batch.more:
            self.state = "catching_up"
            ahead = asyncio.create_task(asyncio.to_thread(self.outbox.read, batch.end))
            try:
                await self._publish(client, batch.messages)
                batch = await ahead
            finally:
                ahead.cancel()
        await self._publish(client, batch.messages)
        self._place = batch.end

    async def _locate(self, js: JetStreamContext, info: StreamInfo) -> Position:
        state = info.state
        if not state.messages:
            return Position()
        try:
            last = await js.get_msg(self.stream, state.last_seq)
        except NotFoundError:  # the very last one was deleted
            last = await js.get_last_msg(self.stream, all_events(self.view))
        id, progress = _source_of(last)
        place = await asyncio.to_thread(self.outbox.place_after, id, progress) if id else None
        if place is None and id:
            erased = await asyncio.to_thread(self._store.erased)
            if id.campaign in erased:  # since the last purge, or published late by another relay
                self._purged_to = 0
                raise Overtaken
            if progress and any(campaign in erased for campaign in campaigns_in(progress)):
                await self._refill(js, info)  # its header points into an erased campaign
        if place is None:
            raise Halted(
                f"Message {last.seq}, the last in {self.stream}, is not from this store."
                " kiledger relay --reset makes the streams anew."
            )
        if await self._lacks_its_start(js, info):
            await self._refill(js, info)
        return place

    async def _refill(self, js: JetStreamContext, info: StreamInfo) -> NoReturn:
        # Purge only the messages seen, in case another relay has begun to refill the stream.
        await js.purge_stream(self.stream, seq=info.state.last_seq + 1)
        raise Overtaken

    async def _lacks_its_start(self, js: JetStreamContext, info: StreamInfo) -> bool:
        """Whether the stream's first messages are missing.

        A purge keeps the last sequence, so a publish in flight still lands in the emptied stream.
        """
        config = info.config
        limits = config.max_age, config.max_msgs, config.max_bytes, config.max_msgs_per_subject
        if info.state.first_seq <= 1 or any(limit and limit > 0 for limit in limits):
            return False
        id, progress = _source_of(await js.get_msg(self.stream, info.state.first_seq))
        return id is not None and await asyncio.to_thread(self.outbox.has_any_before, id, progress)

    async def _publish(self, client: Client, messages: list[Message]) -> None:
        """Publish messages, waiting for the acknowledgements of only the first and the last.

        Each names the one before it, so if the last is stored then all are. A message that the
        broker refuses comes first at the next try, and its acknowledgement then says why.
        """
        limit, (sequence, length) = client.max_payload, self._extent
        if large := next((m for m in messages if _size(m) > limit), None):
            raise Halted(f"Message {large.id} needs a max_payload above the broker's {limit:,}.")
        # A broker forgets the last id when it restarts, so the first cannot name one.
        follows: dict[str, str] = {}
        for last, message in enumerate(messages, sequence):
            id = message.headers["ce-id"]
            # Not Nats-Expected-Stream: it is stored, and a mirror would refuse the message for it.
            place = {"Nats-Expected-Last-Sequence": str(last)}
            headers = {**message.headers, MESSAGE_ID: id, **place, **follows}
            follows = {"Nats-Expected-Last-Msg-Id": id}
            if message is messages[0] or message is messages[-1]:
                await _publish_and_confirm(client, message, headers, last + 1)
            else:
                await client.publish(message.subject, message.body, headers=headers)
        self._extent = sequence + len(messages), length + len(messages)

    def _report(self, error: Exception) -> None:
        known = isinstance(error, Halted | Unavailable | NatsError | OSError)
        self.state = "halted" if isinstance(error, Halted) else "retrying"
        self._behind_since = self._behind_since or time.monotonic()
        trouble = str(error) if known else type(error).__name__
        if trouble != self.trouble:
            self.trouble = trouble
            about = {"stream": self.stream, "cause": trouble}
            level = logging.ERROR if self.state == "halted" else logging.WARNING
            log.log(level, "the relay is %s", self.state, extra=about, exc_info=not known)


async def _publish_and_confirm(
    client: Client, message: Message, headers: dict[str, str], sequence: int
) -> None:
    try:
        ack = await _jetstream(client).publish(message.subject, message.body, headers=headers)
    except APIError as error:
        raise Overtaken if error.err_code in WRONG_LAST else error from None
    if ack.duplicate or ack.seq != sequence:
        raise Overtaken


def _size(message: Message) -> int:
    return len(message.body) + len(message.headers.get(HEADER, "")) + HEADER_ROOM


def _source_of(message: RawStreamMsg) -> tuple[MessageId | None, str | None]:
    """A stored message's id and progress header."""
    headers: dict[str, str] = message.headers or {}  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]
    return MessageId.parse(headers.get(MESSAGE_ID, "")), headers.get(HEADER)


def _jetstream(client: Client) -> JetStreamContext:
    return client.jetstream()  # pyright: ignore[reportUnknownMemberType]
