"""Loading aggregates from their snapshots and streams, and taking those snapshots."""

import zlib
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from ...domain.core.events import Event
from ...domain.core.game import Game
from ...domain.core.state import Campaign
from ...domain.games import game_of
from .codec import Codec, Unreadable, encode
from .errors import Damaged
from .ports import Snapshot, Store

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
    shape = SHAPE if game.shape == 1 else f"{SHAPE}.{game.shape}"  # as release 1.0 wrote the first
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
    """It is damaged, missing or out of date. Snapshots can always be made again."""


@cache
def _decoders(game: Game) -> tuple[msgspec.json.Decoder[Any], msgspec.json.Decoder[Any]]:
    campaign = cast("Any", Campaign)[game.character, game.table]
    return msgspec.json.Decoder(campaign), msgspec.json.Decoder(game.character | None)


class Aggregates:
    """One campaign's aggregates, as far as the store has them."""

    def __init__(self, store: Store, codec: Codec, campaign: str) -> None:
        self._store, self._codec, self._id = store, codec, campaign
        self._campaigns, self._characters = _decoders(codec.game)

    def load(
        self, checkpoint: int, since: Iterable[tuple[int, Iterable[Event]]]
    ) -> Campaign[Any, Any]:
        """The campaign after `since`, the numbers and events of the entries past a checkpoint.

        The journal gives the campaign's own state, and how far each character's stream had got.
        """
        campaign = self._codec.game.blank()
        if checkpoint:
            snapshot = self._store.snapshot(self._id, None, checkpoint)
            if snapshot is None or snapshot.version != checkpoint:
                raise BadSnapshot
            campaign = _unpack(self._codec.game, snapshot, self._campaigns)
        versions = dict(campaign.versions)
        for number, events in since:
            campaign = replace(campaign, entry=number)
            for event in events:
                if id := event.subject():
                    versions[id] = versions.get(id, 0) + 1
                else:
                    campaign = event.apply(campaign)
        loaded = {
            id: self._character(id, version, campaign.entry) for id, version in versions.items()
        }
        return replace(
            campaign, versions=versions, characters={i: c for i, c in loaded.items() if c}
        )

    def _character(self, id: str, version: int, entry: int) -> Any:
        alone, after = self._codec.game.blank(), 0
        if snapshot := self._store.snapshot(self._id, id, version):
            alone = alone.with_character(id, _unpack(self._codec.game, snapshot, self._characters))
            after = snapshot.version
        for _, event in self.stream(id, after, version, entry):
            alone = event.apply(alone)
        return alone.characters.get(id)

    def stream(self, id: str, after: int, upto: int, entry: int) -> Iterator[tuple[int, Event]]:
        """A character's events between two versions, each with its entry's number."""
        while after < upto:
            page = self._store.stream(self._id, id, after, min(PAGE, upto - after))
            if not page or page[-1].version != after + len(page):
                raise Damaged(self._id, entry, f"an event up to it is missing from {id}'s stream")
            for stored in page:
                try:
                    yield stored.entry, self._codec.event(stored.data)
                except Unreadable as error:
                    raise Damaged(self._id, stored.entry, f"in {id}'s stream, {error}") from None
            after = page[-1].version
