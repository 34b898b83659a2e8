"""Turning an entry, in one view, into a NATS message for each of its events. It does no I/O."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, NamedTuple, Self

from ...domain.core.entries import Entry
from ...domain.core.values import Value, doc
from ...projections.audit import narrate
from ...services.engine.codec import encode
from .subjects import EVENT_SUBJECT, NO_CHARACTER, View

LONGEST_TEXT = 20_000  # characters, so that the largest event and its text fit in a message


class Envelope(Value):
    """What a message adds to its event. No event has a field of any of these names."""

    campaign: str
    entry: Annotated[int, doc("The entry's number")]
    hash: Annotated[str, doc("The entry's hash")]
    by: Annotated[str, doc("The member who sent the command")]
    session: int
    scene: int
    index: Annotated[int, doc("Its place among the entry's events in this view, from 0")]
    count: Annotated[int, doc("How many events the entry has in this view")]
    text: Annotated[str, doc("The whole entry's narration in this view")]


class MessageId(NamedTuple):
    """The entry and event that a message holds. A relay resumes from a stream's last id."""

    campaign: str
    entry: int
    event: int
    hash: str

    def __str__(self) -> str:
        return f"{self.campaign}/{self.entry}/{self.event}/{self.hash}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        found = re.fullmatch(r"([a-z0-9-]+)/([0-9]{1,9})/([0-9]{1,9})/([0-9a-f]+)", text)
        return cls(found[1], int(found[2]), int(found[3]), found[4]) if found else None


class Message(NamedTuple):
    id: MessageId
    subject: str
    headers: dict[str, str]  # CloudEvents, in binary mode
    body: bytes


def messages(
    view: View,
    campaign: str,
    entry: Entry,
    members: Mapping[str, str],
    earlier: Callable[[int], Entry | None] | None = None,
) -> list[Message]:
    """An entry's messages. `entry`, and what `earlier` returns, must already be in `view`."""
    text = narrate(entry, members, earlier)
    text = text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"
    about = campaign, entry.number, entry.hash, members[entry.by], entry.session, entry.scene
    made: list[Message] = []
    for index, event in enumerate(entry.events):
        id, character = MessageId(campaign, entry.number, index, entry.hash), event.subject()
        subject = EVENT_SUBJECT.format(
            view=view, campaign=campaign, character=character or NO_CHARACTER, event=event.type()
        )
        headers = {
            "ce-specversion": "1.0",
            "ce-id": str(id),
            "ce-source": f"/v1/campaigns/{campaign}",
            "ce-type": f"kiledger.{event.type()}",
            "ce-time": entry.time,
            **({"ce-subject": character} if character else {}),
            "ce-datacontenttype": "application/json",
            "content-type": "application/json",
        }
        envelope = Envelope(*about, index, len(entry.events), text)
        body = encode(event)[:-1] + b"," + encode(envelope)[1:]  # merges the two JSON objects
        made.append(Message(id, subject, headers, body))
    return made
