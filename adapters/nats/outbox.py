"""The log, read as the messages that one stream should hold.

The messages depend on the store alone, so every relay makes the same ones, in the log's order. If
a game is not installed, its campaigns are skipped until a relay that has the game fills them in.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from ...domain.core.entries import Entry
from ...services.engine import hashing
from ...services.engine.codec import Unreadable, codec_of, is_playable
from ...services.engine.errors import Damaged, Fault, Unavailable
from ...services.engine.journal import check_hash
from ...services.engine.ports import Logged, Store, StoredEntry
from .messages import Message, MessageId, messages
from .progress import HEADER, Behind, Headers, Position
from .subjects import View

PAGE = 100  # entries

log = logging.getLogger("kiledger")


class Halted(Fault):
    """The relay has stopped, since going on would make the stream differ from the log."""

    code = "halted"


class Batch(NamedTuple):
    messages: list[Message]
    end: Position
    more: bool


class Page:
    """A page of the log, with a cache of its campaigns' games and members."""

    def __init__(self, store: Store, after: int) -> None:
        self.entries = store.log(after, PAGE)
        self.full = len(self.entries) == PAGE
        self.hashes = {(e.campaign, e.entry.number): e.entry.hash for e in self.entries}
        self.headers = Headers(store)
        self._store = store
        self.system, self.members = cache(self._system), cache(self._members)

    def _system(self, campaign: str) -> str | None:
        listing = self._store.listing(campaign)
        return listing.system if listing else None

    def _members(self, campaign: str) -> dict[str, str]:
        return {person.id: person.name for person in self._store.people(campaign)}

    def with_progress(self, place: Position, message: Message) -> Message:
        """The message, with a progress header if any game is behind."""
        if not place.behind:
            return message
        return message._replace(headers=message.headers | {HEADER: self.headers.write(place)})


class Outbox:
    def __init__(self, store: Store, view: View) -> None:
        self.damaged = set[int]()  # the positions that were passed over
        self.missing_games = set[str]()  # whose campaigns are left for a relay that has them
        self._store = store
        self._view: View = view
        self._first: MessageId | None = None

    def place_after(self, id: MessageId, progress: str | None = None) -> Position | None:
        """Where to resume a stream that ends with this message. None if it is another store's."""
        stored = self._store.entries(id.campaign, id.entry - 1, 1)
        if [(entry.number, entry.hash) for entry in stored] != [(id.entry, id.hash)]:
            return None
        if progress:
            return Headers(self._store).read(progress)
        position = self._store.position(id.campaign, id.entry)
        return None if position is None else Position(position - 1, id.event + 1)

    def has_any_before(self, id: MessageId, progress: str | None = None) -> bool:
        """Whether any message should come before this one, the first in the stream."""
        if id == self._first or (place := self.place_after(id, progress)) is None:
            return False
        after = 0
        while after <= place.position and (page := Page(self._store, after)).entries:
            for logged in page.entries:
                system = page.system(logged.campaign)
                held = place.held(system, logged.position)
                made = [] if held == 0 or self._lacks(system) else self._messages(logged, page)
                if any(message.id != id for message in made[:held]):
                    return True
            after = page.entries[-1].position
        self._first = id
        return False

    def read(self, place: Position) -> Batch:
        for game in place.behind:
            if not self._lacks(game.system):
                return self._fill_in(place, game)
        page, unsent = Page(self._store, place.position), list[Message]()
        for logged in page.entries:
            system, before = page.system(logged.campaign), logged.position - 1
            sent = place.sent if before == place.position else 0
            if not (system and self._lacks(system)):
                for message in self._messages(logged, page)[sent:]:
                    reached = Position(before, message.id.event + 1, place.behind)
                    unsent.append(page.with_progress(reached, message))
            elif not place.is_behind(system):
                place = place.with_behind(Behind(system, before, sent))
        end = Position(page.entries[-1].position, 0, place.behind) if page.entries else place
        return Batch(unsent, end, more=page.full)

    def _fill_in(self, place: Position, game: Behind) -> Batch:
        """The next skipped entries of one game, no further than the other games have reached."""
        page, unsent = Page(self._store, game.position), list[Message]()
        due = [logged for logged in page.entries if logged.position <= place.position]
        for logged in due:
            if page.system(logged.campaign) == game.system:
                sent = place.held(game.system, logged.position)
                for message in self._messages(logged, page)[sent:]:
                    reached = Behind(game.system, logged.position - 1, message.id.event + 1)
                    unsent.append(page.with_progress(place.with_behind(reached), message))
        if len(due) < PAGE:
            return Batch(unsent, place.without(game.system), more=True)
        further = Behind(game.system, page.entries[-1].position, 0)
        return Batch(unsent, place.with_behind(further), more=True)

    def _lacks(self, system: str | None) -> bool:
        if system and system not in self.missing_games and not is_playable(system):
            self.missing_games.add(system)
            message = "the relay lacks the game %s: its campaigns wait until that is installed"
            log.warning(message, system, extra={"view": self._view})
        return system in self.missing_games

    def _messages(self, logged: Logged, page: Page) -> list[Message]:
        _, campaign, stored = logged
        system = page.system(campaign)
        try:
            self._check(logged, page.hashes.get((campaign, stored.number - 1)))
            if system is None:
                raise Damaged(campaign, 1, "its campaign is not listed")
            codec = codec_of(system)
            read = codec.seen if self._view == "table" else codec.whole
            earlier = partial(self._quoted, logged, read)
            return messages(self._view, campaign, read(stored), page.members(campaign), earlier)
        except Unreadable:
            # It matches its hash, so a later release wrote it. To pass it over would lose it.
            what = f"Entry {stored.number} of campaign {campaign}"
            raise Halted(
                f"{what} needs a later release of kiledger, or of the game {system}."
            ) from None
        except Unavailable:
            raise
        except Exception:
            erased = self._store.erased_by(campaign) is not None  # since the page was read
            if not erased and logged.position not in self.damaged:
                self.damaged.add(logged.position)
                where = {"campaign": campaign, "entry": stored.number, "view": self._view}
                log.exception("the relay passed over a damaged entry", extra=where)
            return []

    def _quoted(
        self, void: Logged, read: Callable[[StoredEntry], Entry], number: int
    ) -> Entry | None:
        """The entry that a void quotes. None if it is damaged: the void is sent with no quote."""
        with suppress(Damaged, Unreadable, IndexError):
            stored = self._store.entries(void.campaign, number - 1, 1)[0]
            self._check(void._replace(entry=stored), None)
            return read(stored)
        return None

    def _check(self, logged: Logged, previous: str | None) -> None:
        _, campaign, stored = logged
        if stored.number == 1:
            previous = hashing.GENESIS
        previous = previous or self._store.entries(campaign, stored.number - 2, 1)[0].hash
        check_hash(campaign, stored, previous)
