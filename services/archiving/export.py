"""Writing and reading a campaign as JSON Lines. Later releases must still read these files."""

import codecs
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Literal, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Meta

from ...domain.core.refusals import Refusal
from ...domain.core.state import Role
from ...domain.core.values import Name, Value
from ..engine import hashing
from ..engine.charsets import UNICODE, decode
from ..engine.errors import Damaged
from ..engine.ports import StoredEntry
from ..engine.seats import Seat
from ..playing.members import MOST_MEMBERS, members

T = TypeVar("T")
View = Literal["storyteller", "table"]

FORMAT = "kiledger-export"
VERSION = 1
LONGEST_LINE = 4_000_000  # characters: room for the largest entry with all of it escaped
OPENING = 40  # bytes read to detect the encoding. They are the same in every export


class Failed(Exception):
    """Verification has failed. `entry` is None where no one entry is at fault."""

    def __init__(self, entry: int | None, why: str) -> None:
        super().__init__(f"Entry {entry} fails: {why}." if entry else f"The record fails: {why}.")
        self.entry = entry


class ChainEntry(NamedTuple):
    """An entry's bytes in one view. The table's view has only a digest of the private part."""

    number: int
    hash: str
    public: bytes
    private: bytes | None
    private_digest: str

    @classmethod
    def of(cls, stored: StoredEntry, *, sees_all: bool) -> Self:
        private = stored.private if sees_all else None
        return cls(
            stored.number, stored.hash, stored.public, private, hashing.digest(stored.private)
        )

    @property
    def stored(self) -> StoredEntry:
        return StoredEntry(self.number, self.hash, self.public, self.private or b"")


class ExportedMember(Value, omit_defaults=True):
    id: str
    name: Name
    role: Role
    external_id: Name | None = None


class Header(Value):
    format: str
    version: int
    id: str
    name: Name
    system: Name
    view: View
    members: Annotated[tuple[ExportedMember, ...], Meta(max_length=MOST_MEMBERS)]


class _Kind(msgspec.Struct):
    """What the first line holds in every version of the format."""

    format: str
    version: int


class _WholeLine(Value):
    number: int
    hash: str
    public: str
    private: str

    def chain_entry(self) -> ChainEntry:
        stored = StoredEntry(self.number, self.hash, self.public.encode(), self.private.encode())
        return ChainEntry.of(stored, sees_all=True)


class _TableLine(Value):
    number: int
    hash: str
    public: str
    private_digest: str

    def chain_entry(self) -> ChainEntry:
        return ChainEntry(self.number, self.hash, self.public.encode(), None, self.private_digest)


class _End(Value):
    """The closing line. `checksum` covers all lines above, as no entry's hash covers the header."""

    count: int
    hash: str
    checksum: str


def export(seat: Seat) -> Iterator[bytes]:
    """The lines of an export, in this seat's view."""
    loaded, checksum = seat.loaded, hashlib.sha256()
    entries = (_entry(seat, stored) for stored in loaded.journal.stored(0, loaded.number))
    for line in map(_line, chain([_header(seat)], entries)):
        checksum.update(line)
        yield line
    yield _line(_End(loaded.number, loaded.hash, checksum.hexdigest()))


def _header(seat: Seat) -> Header:
    loaded, view = seat.loaded, "storyteller" if seat.sees_all else "table"
    people = tuple(
        ExportedMember(m.id, m.name, m.role, m.external_id if seat.sees_all else None)
        for m in members(seat)
    )
    name, system = loaded.campaign.facts.name, loaded.game.system
    return Header(FORMAT, VERSION, loaded.id, name, system, view, people)


def _entry(seat: Seat, stored: StoredEntry) -> Value:
    try:
        shared = stored.number, stored.hash, stored.public.decode()
        if seat.sees_all:
            return _WholeLine(*shared, stored.private.decode())
        return _TableLine(*shared, hashing.digest(stored.private))
    except UnicodeDecodeError:
        raise Damaged(seat.loaded.id, stored.number, "it is not UTF-8") from None


def _line(value: Value) -> bytes:
    # ASCII only, since a shell's redirect may take the bytes for any code page.
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode() + b"\n"


class Export:
    """Reads an export in one pass. A file without an export's header is refused at once."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._lines = _lines(_decoded(chunks))
        first = next(self._lines, b"")
        self._checksum = hashlib.sha256(first)
        self.header = _read_header(first)

    def entries(self) -> Iterator[ChainEntry]:
        """The export's entries. Raises `Failed` at a damaged line, or a wrong closing line."""
        kind = _WholeLine if self.header.view == "storyteller" else _TableLine
        count, hash = 0, hashing.GENESIS
        for line in self._lines:
            if entry := _parse(line, kind):
                self._checksum.update(line)
                count, hash = count + 1, entry.hash
                yield entry.chain_entry()
            elif end := _parse(line, _End):
                return self._check(end, count, hash)
            else:
                raise Failed(count + 1, "its line is damaged, or cut short")
        raise Failed(count + 1, "the export is cut short there, with no closing line")

    def _check(self, end: _End, count: int, hash: str) -> None:
        if end.count > count:
            raise Failed(count + 1, f"it is missing from an export of {end.count} entries")
        if (end.count, end.hash) != (count, hash):
            raise Failed(None, "the closing line does not match the entries above it")
        if end.checksum != self._checksum.hexdigest():
            raise Failed(None, "its checksum is wrong, so the first line or another was changed")
        if next(self._lines, None):
            raise Failed(None, "there is more after the closing line")


def _read_header(line: bytes) -> Header:
    kind = _parse(line, _Kind)
    if kind is None or kind.format != FORMAT or kind.version < 1:
        why = "its first line does not say so" if line else "it is empty"
        raise Refusal("not_an_export", f"That is not a kiledger export: {why}.")
    if kind.version > VERSION:
        detail = f"That export has format version {kind.version}, and this release reads up to"
        raise Refusal("later_format", f"{detail} version {VERSION}: upgrade kiledger.")
    if header := _parse(line, Header):
        return header
    raise Refusal("not_an_export", "That export's first line is damaged.")


def _parse(line: bytes, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(line, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    """Decode Unicode, as a shell may save it. A bad byte is replaced, and fails a hash."""
    chunks, start = iter(chunks), b""
    while len(start) < OPENING and (more := next(chunks, None)) is not None:
        start += more
    if (opening := decode(start[:OPENING], UNICODE)) is None:
        raise Refusal("not_an_export", "That is not a kiledger export: it is not Unicode text.")
    encoding = "utf_8_sig" if opening.encoding == "utf_8" else opening.encoding
    return codecs.iterdecode(chain([start], chunks), encoding, "replace")


def _lines(text: Iterable[str]) -> Iterator[bytes]:
    """The non-blank lines, each ended by LF as it was exported. An overlong line stops reading."""
    rest = ""
    for piece in chain(text, "\n"):
        *whole, rest = re.split("[\r\n]", rest + piece)
        yield from (line.encode() + b"\n" for each in whole if (line := each.strip(" \t")))
        if len(rest) > LONGEST_LINE:
            yield b"\n"
            return
