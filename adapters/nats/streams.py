"""Making a view's JetStream stream, and making it anew."""

# pyright: reportUnknownMemberType=false

import asyncio
from dataclasses import replace

from nats.js import JetStreamContext
from nats.js.api import RetentionPolicy, StorageType, StreamConfig, StreamInfo
from nats.js.errors import APIError, NotFoundError

from .outbox import Halted
from .subjects import STREAMS, View, all_events

DELETING = 1.0  # seconds allowed for a broker to remove a deleted stream's files
NAME_IN_USE = 10058  # the broker's code for a stream that exists with another configuration


def new_config(view: View, replicas: int | None) -> StreamConfig:
    return StreamConfig(
        name=STREAMS[view],
        subjects=[all_events(view)],
        storage=StorageType.FILE,
        num_replicas=replicas,
        # Sequences keep duplicates out. A long window would only stall a refill.
        duplicate_window=1,
    )


async def open_stream(
    js: JetStreamContext, view: View, replicas: int | None, *, seen: bool
) -> StreamInfo:
    """The stream as it is now. It is made if there is none, after a pause if one was `seen`."""
    try:
        info = await js.stream_info(STREAMS[view])
    except NotFoundError:
        if not seen:
            return await js.add_stream(new_config(view, replicas))
        # nats-server 2.9 says "not found" while still deleting, and would delete the new files too.
        await asyncio.sleep(DELETING)
        return await open_stream(js, view, replicas, seen=False)
    if info.config.retention != RetentionPolicy.LIMITS:
        raise Halted(
            f"{STREAMS[view]} has {info.config.retention} retention, which drops the message that"
            " the relay goes on from. kiledger relay --reset makes it anew with limits retention."
        )
    return info


async def reset_stream(js: JetStreamContext, view: View, replicas: int | None) -> None:
    """Make the stream anew, empty and with no consumers, as its operator configured it."""
    try:
        old = (await js.stream_info(STREAMS[view])).config
        await js.delete_stream(STREAMS[view])
    except NotFoundError:
        old = new_config(view, replicas)
    config = replace(
        old,
        subjects=[all_events(view)],
        retention=RetentionPolicy.LIMITS,
        num_replicas=replicas or old.num_replicas,
        sealed=False,
    )
    try:
        await js.add_stream(config)
    except APIError as error:
        if error.err_code != NAME_IN_USE:
            raise
        await js.update_stream(config)  # a running relay has made it first
