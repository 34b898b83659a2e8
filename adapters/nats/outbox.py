"""The log, read as the messages that one stream should hold.

They depend on the store alone, so any relay at any time makes the same ones in the same order.
"""

import logging
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ...domain.core.refusals import Malformed
from ...services.engine import hashing
from ...services.engine.codec import Unreadable, codec_of
from ...services.engine.errors import Damaged, Fault, Unavailable
from ...services.engine.ports import Logged, Store
from .messages import Message, MessageId, messages
from .subjects import View

PAGE = 100  # entries

log = logging.getLogger("kiledger")


class Halted(Fault):
    """To go on would make the stream something other than a copy of the log."""

    code = "halted"


class Position(NamedTuple):
    """A position in the log, and how many messages of the entry after it are in the stream."""

    position: int = 0
    sent: int = 0


class Batch(NamedTuple):
    messages: list[Message]
    end: Position
    more: bool


class Outbox:
    def __init__(self, store: Store, view: View) -> None:
        self.damaged = set[int]()  # the positions that were passed over
        self._store = store
        self._view: View = view
        self._first: MessageId | None = None

    def place_after(self, id: MessageId) -> Position | None:
        """Where a stream that ends with this message goes on, if the message is this store's."""
        stored = self._store.entries(id.campaign, id.entry - 1, 1)
        if [(entry.number, entry.hash) for entry in stored] != [(id.entry, id.hash)]:
            return None
        position = self._store.position(id.campaign, id.entry)
        return None if position is None else Position(position - 1, id.event + 1)

    def has_any_before(self, id: MessageId) -> bool:
        """Whether a stream that begins with this message of the store's lacks earlier ones."""
        if id == self._first:
            return False
        batch = self.read(Position())
        while batch.more and not batch.messages:
            batch = self.read(batch.end)
        self._first = batch.messages[0].id if batch.messages else None
        first, given = self._first and self.place_after(self._first), self.place_after(id)
        return first is not None and given is not None and first < given

    def read(self, place: Position) -> Batch:
        page = self._store.log(place.position, PAGE)
        hashes = {(logged.campaign, logged.entry.number): logged.entry.hash for logged in page}
        describe = cache(self._describe)
        made = [self._messages(logged, hashes, describe) for logged in page]
        if not made:
            return Batch([], place, more=False)
        made[0] = made[0][place.sent :]
        unsent = [message for of_entry in made for message in of_entry]
        return Batch(unsent, Position(page[-1].position), more=len(page) == PAGE)

    def _messages(
        self,
        logged: Logged,
        hashes: dict[tuple[str, int], str],
        describe: Callable[[str], tuple[str, dict[str, str]]],
    ) -> list[Message]:
        _, campaign, stored = logged
        try:
            self._check(logged, hashes.get((campaign, stored.number - 1)))
            system, members = describe(campaign)
            codec = codec_of(system)
            entry = codec.seen(stored) if self._view == "table" else codec.whole(stored)
            return messages(self._view, campaign, entry, members)
        except (Unreadable, Malformed):
            # It matches its hash, so a later release wrote it. To pass it over would lose it.
            what = f"Entry {stored.number} of campaign {campaign}"
            raise Halted(f"{what} needs a later release of kiledger.") from None
        except Unavailable:
            raise
        except Exception:
            if logged.position not in self.damaged:
                self.damaged.add(logged.position)
                where = {"campaign": campaign, "entry": stored.number, "view": self._view}
                log.exception("the relay passed over a damaged entry", extra=where)
            return []

    def _check(self, logged: Logged, previous: str | None) -> None:
        _, campaign, stored = logged
        if stored.number == 1:
            previous = hashing.GENESIS
        previous = previous or self._store.entries(campaign, stored.number - 2, 1)[0].hash
        if (
            hashing.entry_hash(previous, stored.public, hashing.digest(stored.private))
            != stored.hash
        ):
            raise Damaged(campaign, stored.number, "it does not match its hash")

    def _describe(self, campaign: str) -> tuple[str, dict[str, str]]:
        """Its game, and its members' names."""
        if (listing := self._store.listing(campaign)) is None:
            raise Damaged(campaign, 1, "its campaign is not listed")
        return listing.system, {person.id: person.name for person in self._store.people(campaign)}
