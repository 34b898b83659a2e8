"""Loading aggregates from their snapshots and streams, and taking those snapshots."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar, cast

import msgspec
from msgspec.structs import replace

from ...domain.core.events import Event
from ...domain.core.game import Game
from ...domain.core.state import Campaign
from ...domain.games import game_of
from .codec import Codec, Unreadable, encode
from .errors import Damaged, Unavailable
from .ports import Snapshot, Store

T = TypeVar("T")

EVERY = 64  # entries between checkpoints
PAGE = 500
# Raise this when the state that all games share changes shape or meaning: older snapshots are then
# made again. `Game.shape` does the same for one game's.
SHAPE = 1


def checkpoint_before(number: int) -> int:
    return number - number % EVERY


def take(campaign: Campaign[Any, Any], changed: Iterable[str]) -> list[Snapshot]:
    """Snapshots of the campaign's own aggregate, and of the characters that have changed."""
    pack = partial(_pack, game_of(campaign.system))
    own = pack(None, campaign.entry, replace(campaign, characters={}))
    return [own, *(pack(id, campaign.versions[id], campaign.characters.get(id)) for id in changed)]


def _pack(game: Game, character: str | None, version: int, state: object) -> Snapshot:
    data = encode(state)
    return Snapshot(character, version, _checksum(game, character, version, data) + data)


def _checksum(game: Game, character: str | None, version: int, data: bytes) -> bytes:
    shape = SHAPE if game.shape == 1 else f"{SHAPE}.{game.shape}"  # shape 1 as in release 1.0
    return b"%08x" % zlib.crc32(data, zlib.crc32(f"{shape}/{character}/{version}".encode()))


def _unpack(game: Game, snapshot: Snapshot, decoder: msgspec.json.Decoder[Any]) -> Any:
    checksum, data = snapshot.data[:8], snapshot.data[8:]
    if checksum != _checksum(game, snapshot.character, snapshot.version, data):
        raise BadSnapshot
    try:
        return decoder.decode(data)
    except msgspec.MsgspecError:
        raise BadSnapshot from None


class BadSnapshot(Exception):
    """A snapshot or the index is damaged, missing or out of date. Both can always be made again."""


class BadStream(Damaged, BadSnapshot):
    """A character's stream is not what the journal says. It too can be made again."""


@cache
def _decoders(game: Game) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    campaign = cast("Any", Campaign)[game.character, game.table]
    return msgspec.json.Decoder(campaign), msgspec.json.Decoder(game.character | None)


@cache
def _decoder(kind: type[T]) -> msgspec.json.Decoder[T]:
    return msgspec.json.Decoder(kind)


class Aggregates:
    """One campaign's aggregates, as far as the store has them."""

    def __init__(self, store: Store, codec: Codec, campaign: str) -> None:
        self._store, self._codec, self._id = store, codec, campaign
        self._campaigns, self._characters = _decoders(codec.game)

    def load(
        self, checkpoint: int, since: Iterable[tuple[int, Iterable[Event]]]
    ) -> Campaign[Any, Any]:
        """The campaign after `since`, the numbers and events of the entries past a checkpoint.

        The journal gives the campaign's own state, and what each character's stream should hold.
        """
        campaign = self._codec.game.blank()
        if checkpoint:
            campaign = self._snapshot(None, checkpoint, self._campaigns)
        played = defaultdict[str, list[tuple[int, Event]]](list)
        for number, events in since:
            campaign = replace(campaign, entry=number)
            for event in events:
                if id := event.subject():
                    played[id].append((number, event))
                else:
                    campaign = event.apply(campaign)
        versions, characters = dict(campaign.versions), dict[str, Any]()
        for id in versions | played:
            version = versions.get(id, 0)
            if character := self._character(id, version, played[id], campaign.entry):
                characters[id] = character
            versions[id] = version + len(played[id])
        return replace(campaign, versions=versions, characters=characters)

    def alone(self, id: str | None, checkpoint: int) -> Campaign[Any, Any]:
        """The campaign at a checkpoint with only one character. With None, it has no characters."""
        blank = self._codec.game.blank()
        own = self._snapshot(None, checkpoint, self._campaigns) if checkpoint else blank
        if id is None:
            return own
        version = own.versions.get(id, 0)
        character = version and self._snapshot(id, version, self._characters)
        characters = {id: character} if character else {}
        return replace(blank, characters=characters, versions={id: version})

    def kept(self, name: str, kind: type[T]) -> T | None:
        """What was given to `keep` under a name, unless it is lost, damaged or out of date."""
        with suppress(BadSnapshot):
            if snapshot := self._store.snapshot(self._id, name, 1):
                return _unpack(self._codec.game, snapshot, _decoder(kind))
        return None

    def keep(self, name: str, derived: object) -> None:
        """Save what a read has worked out, beside the snapshots: a rebuild drops it.

        The name needs a slash, which no character's id has. A read goes on if it cannot write.
        """
        with suppress(Unavailable):
            self._store.keep_snapshots(self._id, [_pack(self._codec.game, name, 1, derived)])

    def _character(self, id: str, version: int, played: list[tuple[int, Event]], entry: int) -> Any:
        """Load a character from a snapshot and the stream after it, which must equal `played`."""
        alone = self._codec.game.blank()
        if version:
            alone = alone.with_character(id, self._snapshot(id, version, self._characters))
        rows = list(self.stream(id, version, version + len(played), entry))
        if rows != played:
            raise BadStream(self._id, entry, f"an event up to it was changed in {id}'s stream")
        for _, event in rows:
            alone = event.apply(alone)
        return alone.characters.get(id)

    def _snapshot(self, id: str | None, version: int, decoder: msgspec.json.Decoder[Any]) -> Any:
        snapshot = self._store.snapshot(self._id, id, version)
        if snapshot is None or snapshot.version != version:
            raise BadSnapshot
        return _unpack(self._codec.game, snapshot, decoder)

    def stream(self, id: str, after: int, upto: int, entry: int) -> Iterator[tuple[int, Event]]:
        """A character's events between two versions, with entry numbers no higher than `entry`."""
        while after < upto:
            page = self._store.stream(self._id, id, after, min(PAGE, upto - after))
            if not page or page[-1].version != after + len(page):
                raise BadStream(self._id, entry, f"an event up to it is missing from {id}'s stream")
            for stored in page:
                if not 1 <= stored.entry <= entry:
                    raise BadStream(self._id, entry, f"an event in {id}'s stream is misnumbered")
                try:
                    yield stored.entry, self._codec.event(stored.data)
                except Unreadable as error:
                    raise BadStream(self._id, stored.entry, f"in {id}'s stream, {error}") from None
            after = page[-1].version

    def check_ends(self, campaign: Campaign[Any, Any]) -> None:
        """Raise `BadStream` if a stream has a row past this state that no later entry explains."""
        for id, version in campaign.versions.items():
            for row in self._store.stream(self._id, id, version, 1):
                if not campaign.entry < row.entry <= self._store.last(self._id):
                    why = f"{id}'s stream holds an event that the journal does not"
                    raise BadStream(self._id, campaign.entry, why)
