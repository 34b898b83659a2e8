"""The hashes and dice that let anyone check the record. All of this is stored format."""

import hashlib
import hmac
from itertools import count

from ...domain.core.dice import Faces, Pool, fit
from ...domain.core.entries import Secret
from .ports import World

GENESIS = "0" * 64


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def entry_hash(previous: str, public: bytes, private_digest: str) -> str:
    """The private bytes hold a random salt, so their digest gives no secret away."""
    return digest(b"%b\n%b\n%b" % (previous.encode(), public, private_digest.encode()))


def seed_commitment(seed: str) -> str:
    return digest(bytes.fromhex(seed))


def secret_commitment(secret: Secret) -> str:
    return digest(f"{secret.salt}:{secret.label}:{secret.value}".encode())


def seeded_face(seed: str, entry: int, index: int, sides: int) -> int:
    """The face of an entry's `index`th seeded die, counting from 0."""
    fair = 65536 - 65536 % sides  # draws from here up would favour the low faces
    key, attempt = bytes.fromhex(seed), 0
    while True:
        message = b"%d:%d:%d" % (entry, index, attempt)
        if (draw := int.from_bytes(hmac.digest(key, message, "sha256")[:2])) < fair:
            return draw % sides + 1
        attempt += 1


class ServerDice:
    """One entry's dice. A secret roll cannot use the seed, which everyone sees in the end."""

    def __init__(self, seed: str, entry: int, world: World) -> None:
        self._seed, self._entry, self._world = seed, entry, world
        self._indices = count()

    def throw(self, pool: Pool, typed: Faces | None, *, secret: bool) -> Faces:
        if typed is not None:
            return fit(pool, typed)
        if secret:
            return tuple(self._world.face(sides) for sides in pool)
        return tuple(seeded_face(self._seed, self._entry, next(self._indices), s) for s in pool)
