"""Checking dice against their seeds, and secrets against their commitments.

A reveal may come any number of entries later, so unchecked dice and commitments wait in files.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from struct import Struct
from typing import IO, Any, cast

import msgspec
from msgspec.structs import asdict

from ...domain.common.ledger import Reopened, SeedCommitted, SeedRevealed
from ...domain.common.reveal import SecretRevealed
from ...domain.core.dice import MOST_DICE, MOST_SIDES, Throw
from ...domain.core.entries import Entry, Secret
from ...domain.core.events import Event
from ..engine import hashing
from .export import Failed

_HEX = re.compile("[0-9a-f]{64}")
_DIE = Struct("<QIHH")  # entry, index, sides, face
_COMMITMENT = Struct("<Q32s?")  # entry, digest, whether it has been opened


class Seeds:
    """Follows the seed in use, and checks its dice when it is revealed."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._commitment: str | None = None
        self._used = set[str]()
        self.revealed = self.checked = self.waiting = self.left_behind = 0

    def add(self, entry: Entry, throws: tuple[Throw, ...]) -> None:
        """Take the next entry, in the table's view, since only a public seed proves anything."""
        seeded = (t for t in throws if t.dice_from == "server" and not t.secret)
        for index, die in enumerate(d for t in seeded for d in zip(t.pool, t.dice, strict=True)):
            if self._commitment is None:
                raise Failed(entry.number, "it rolls with no seed committed to")
            self._spool.write(_DIE.pack(entry.number, index, *die))
            self.waiting += 1
        for event in entry.events:
            if isinstance(event, SeedRevealed):
                self._reveal(entry.number, event.seed)
            elif isinstance(event, SeedCommitted):
                self._commit(entry, event.commitment)

    def _reveal(self, number: int, seed: str) -> None:
        if not _HEX.fullmatch(seed) or hashing.seed_commitment(seed) != self._commitment:
            raise Failed(number, "the seed that it reveals is not the one committed to")
        self._spool.seek(0)
        for _ in range(self.waiting):
            entry, index, sides, face = _DIE.unpack(self._spool.read(_DIE.size))
            if face != (due := hashing.seeded_face(seed, entry, index, sides)):
                raise Failed(entry, f"a d{sides} shows {face} where its seed gives {due}")
        self.revealed += 1
        self.checked += self._take_waiting()
        self._commitment = None

    def _commit(self, entry: Entry, commitment: str) -> None:
        if commitment in self._used:
            raise Failed(entry.number, "it commits to a seed that was used before")
        if self._commitment is not None and not entry.first(Reopened):
            raise Failed(entry.number, "it drops the seed in use without revealing it")
        self.left_behind += self._take_waiting()
        self._commitment = commitment
        self._used.add(commitment)

    def _take_waiting(self) -> int:
        self._spool.seek(0)
        taken, self.waiting = self.waiting, 0
        return taken


class Secrets:
    """Keeps every commitment, in the order of their entries, and checks each reveal."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._as_played = bytearray(1)  # by entry: whether it shows a roll that nothing has mended
        self.committed = self.revealed = 0

    def add(self, seen: Entry, whole: Entry | None) -> None:
        if whole and tuple(map(hashing.secret_commitment, whole.secrets)) != seen.commitments:
            raise Failed(seen.number, "its secrets are not the ones that it commits to")
        for commitment in seen.commitments:
            if not _HEX.fullmatch(commitment):
                raise Failed(seen.number, "one of its commitments is not a hash")
            self._put(self.committed, seen.number, bytes.fromhex(commitment), opened=False)
            self.committed += 1
        self._as_played.append(bool(seen.verdicts()))
        for mended in (n for event in seen.events if event.mends for n in event.concerns()):
            if mended and 0 < mended <= seen.number:
                self._as_played[mended] = False
        reveals = [event for event in seen.events if isinstance(event, SecretRevealed)]
        for reveal in reveals:
            self._reveal(seen.number, reveal)
            self._compare(seen, reveal.label, [r.value for r in reveals if r.label == reveal.label])

    def _compare(self, entry: Entry, label: str, opened: list[int]) -> None:
        """Check that a field named `label`, in an event about an unmended roll, is as revealed."""
        for event in entry.events:
            verdict, told = event.verdict(), asdict(event).get(label)
            roll = verdict.of if verdict else None
            unmended = roll and 0 < roll < entry.number and self._as_played[roll]
            if unmended and told not in (None, *opened):
                raise Failed(entry.number, f"it tells of another {label} than the one fixed")

    def _reveal(self, number: int, event: SecretRevealed) -> None:
        secret = Secret(event.label, event.value, event.salt)
        digest, indexes = bytes.fromhex(hashing.secret_commitment(secret)), range(self.committed)
        for index in indexes[bisect_left(indexes, event.of, key=lambda i: self._get(i)[0]) :]:
            entry, committed, opened = self._get(index)
            if entry != event.of:
                break
            if committed == digest:
                self._put(index, entry, digest, opened=True)
                if not opened:
                    self.revealed += 1
                return
        raise Failed(number, f"the secret that it reveals is not one fixed in entry {event.of}")

    def _get(self, index: int) -> tuple[int, bytes, bool]:
        self._spool.seek(index * _COMMITMENT.size)
        return _COMMITMENT.unpack(self._spool.read(_COMMITMENT.size))

    def _put(self, index: int, entry: int, digest: bytes, *, opened: bool) -> None:
        self._spool.seek(index * _COMMITMENT.size)
        self._spool.write(_COMMITMENT.pack(entry, digest, opened))


def check_throws(entry: Entry) -> None:
    """Check that an entry's throws are possible, and that its events show no other dice."""
    if not all(map(_possible, entry.throws)):
        raise Failed(entry.number, "it holds a throw that no dice could make")
    for event in entry.events:
        if _retells(event, entry.number):
            continue
        for shown in _dice_in(msgspec.to_builtins(event)):
            if not _among(shown, entry.throws):
                raise Failed(entry.number, f"{event.type()} shows dice that were not thrown")


def _possible(throw: Throw) -> bool:
    if not len(throw.pool) == len(throw.dice) <= MOST_DICE:
        return False
    dice = zip(throw.pool, throw.dice, strict=True)
    return all(1 <= face <= sides <= MOST_SIDES for sides, face in dice)


def _retells(event: Event, number: int) -> bool:
    """Whether an event's dice belong to an earlier roll, or to a correction of one."""
    if event.mends:
        return True
    if verdict := event.verdict():
        return verdict.of not in (None, number)
    return any(earlier not in (None, number) for earlier in event.concerns())


def _dice_in(value: Any) -> Iterator[dict[str, Any]]:
    """The objects with `dice` and `dice_from` at any depth, which is how every game shows dice."""
    if isinstance(value, dict):
        fields = cast("dict[str, Any]", value)
        if isinstance(fields.get("dice"), tuple) and fields.get("dice_from") in ("server", "table"):
            yield fields
        value = tuple(fields.values())
    if isinstance(value, tuple):
        for item in cast("tuple[Any, ...]", value):
            if isinstance(item, dict | tuple):
                yield from _dice_in(item)


def _among(shown: dict[str, Any], throws: tuple[Throw, ...]) -> bool:
    alike = [throw for throw in throws if throw.dice_from == shown["dice_from"]]
    thrown = [die for throw in alike for die in zip(throw.pool, throw.dice, strict=True)]
    pool, faces = shown.get("pool"), shown["dice"]
    if isinstance(pool, tuple) and len(shown["pool"]) == len(faces):
        return Counter(zip(shown["pool"], faces, strict=True)) <= Counter(thrown)
    return Counter(faces) <= Counter(face for _, face in thrown)
