"""The bot's one file: each channel's campaign, its token, and how far it has been posted."""

import os
import secrets
from pathlib import Path
from tempfile import mkstemp

import msgspec
from msgspec import Struct, field

from ...domain.core.refusals import Malformed

MOST_POSTED = 1000  # how many of a channel's latest messages can still be edited


def new_epoch() -> str:
    return secrets.token_hex(4)


class Posted(Struct, array_like=True):
    """An entry's message. `hash` is a prefix of the entry's; `digest` hashes what is shown."""

    message: int
    hash: str
    digest: str


class Link(Struct):
    """A channel's campaign.

    `epoch` changes on a new link or a restore, so that buttons with old entry numbers stop working.
    """

    campaign: str
    token: str
    after: int
    hash: str
    last_message: int
    epoch: str = field(default_factory=new_epoch)
    posted: dict[int, Posted] = {}
    calls: list[int] = []  # the entries whose messages have a Roll button
    revoked: bool = False

    def __repr__(self) -> str:
        return f"Link({self.campaign})"  # never the token

    def remember(self, entry: int, posted: Posted) -> None:
        self.posted[entry], self.last_message = posted, posted.message
        for old in sorted(self.posted)[:-MOST_POSTED]:
            del self.posted[old]


class _File(Struct):
    channels: dict[int, Link]


class Links:
    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self.channels: dict[int, Link] = {}
        if path.exists():
            try:
                self.channels = msgspec.json.decode(path.read_bytes(), type=_File).channels
            except (msgspec.DecodeError, UnicodeError):
                raise Malformed(f"{path} is not the bot's file of links, or is damaged.") from None
        self.save()  # so that a file which cannot be written stops the bot before it posts

    def save(self) -> None:
        """Replace the file whole or not at all. `mkstemp` makes it its owner's alone."""
        try:
            descriptor, partial = mkstemp(".part", f".{self._path.name}.", self._path.parent)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(msgspec.json.encode(_File(self.channels)))
                file.flush()
                os.fsync(file.fileno())
            Path(partial).replace(self._path)
        finally:
            Path(partial).unlink(missing_ok=True)
