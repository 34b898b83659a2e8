"""Taking erased campaigns out of a stream.

The store no longer has their ids, so they are found among the stream's own subjects. That needs no
note of what has been purged: any relay can do it at any time.
"""

import msgspec
from nats.aio.client import Client
from nats.js.errors import APIError

from ...services.engine.ports import Erased
from .subjects import STREAMS, View, all_events, campaign_of, events_of

PATIENCE = 30  # seconds for the broker to list a page of subjects, or to purge a campaign


async def purge(client: Client, view: View, erased: Erased) -> None:
    js = client.jetstream(timeout=PATIENCE)  # pyright: ignore[reportUnknownMemberType]
    for campaign in await _campaigns(client, view):
        if campaign in erased:
            await js.purge_stream(STREAMS[view], subject=events_of(view, campaign))


async def _campaigns(client: Client, view: View) -> set[str]:
    """The campaigns in a stream. nats-py's `stream_info` would give only the first page."""
    found, offset = set[str](), 0
    while True:
        asked = msgspec.json.encode({"subjects_filter": all_events(view), "offset": offset})
        reply = await client.request(f"$JS.API.STREAM.INFO.{STREAMS[view]}", asked, PATIENCE)
        info = msgspec.json.decode(reply.data)
        if "error" in info:
            raise APIError.from_error(info["error"])
        subjects = info["state"].get("subjects", ())
        found.update(map(campaign_of, subjects))
        offset += len(subjects)
        if not subjects or offset >= info["total"]:
            return found
