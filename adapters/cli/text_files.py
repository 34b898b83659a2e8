"""Reading text, however an editor or a spreadsheet saved it."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...domain.core.refusals import Malformed, Refusal
from ...services.engine.charsets import UNICODE, Decoded, decode
from .files import STANDARD, refuse_export
from .terminal import warn

MOST_WORDS_SHOWN = 12
USUAL = (*UNICODE, "cp1252")

Encoding = Annotated[
    str | None,
    typer.Option(help="How the file was saved, such as windows-1251.", show_default=False),
]

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b")
# Bytes in some other code page can pass for any of these.
_GUESSES = {"cp1252": "Windows-1252", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16"}
_ADVICE = "name its encoding, as in --encoding windows-1251, or save it as UTF-8"


def read_text(file: Path, largest: int, encoding: str | None = None) -> str:
    """A file's text, with LF line ends. The user is told if its encoding had to be guessed."""
    read = decode(_read_bytes(file, largest), [encoding] if encoding else USUAL)
    if read is None and encoding:
        detail = "Give the encoding that it was saved in, such as windows-1251 or shift-jis"
        raise Malformed(f"{file} cannot be read as {encoding}. {detail}.")
    if read is None:
        raise Malformed(f"{file} is not text in UTF-8, UTF-16 or Windows-1252: {_ADVICE}.")
    if not (encoding or read.marked) and read.encoding in _GUESSES:
        _check_guess(file, read)
    # Where two files were joined, the second's byte order mark is left at the start of a line.
    return re.sub(r"(?:\r*\n|\r)\ufeff?", "\n", read.text).rstrip("\x1a\x00")


def _read_bytes(file: Path, largest: int) -> bytes:
    refuse_export(file)
    with sys.stdin.buffer if file == STANDARD else file.open("rb") as opened:
        data = opened.read(largest + 1)
    if len(data) > largest:
        raise Malformed(f"{file} is over {largest:,} bytes: split it up.")
    if data.startswith(_NOT_TEXT):
        raise Malformed(f"{file} is not plain text: save it as text or CSV first.")
    return data


def _check_guess(file: Path, read: Decoded) -> None:
    """Show the words that depend on the guessed encoding. On a terminal, ask if they are right."""
    words = [*dict.fromkeys(w for w in re.split(r'[ \t\r\n,;|"]+', read.text) if not w.isascii())]
    if not words:
        return
    shown = [word[:40] for word in words[:MOST_WORDS_SHOWN]]
    more = f" and {len(words) - len(shown):,} more" if len(words) > len(shown) else ""
    warn(f"{file} is not UTF-8, and was read as {_GUESSES[read.encoding]}.")
    warn(f"Check these words: {', '.join(shown)}{more}.")
    warn(f"If they are wrong, {_ADVICE}.")
    can_ask = file != STANDARD and sys.stdin.isatty() and sys.stderr.isatty()
    if can_ask and not typer.confirm("Are they right?", err=True):
        raise Refusal("wrong_encoding", "Nothing was recorded.")
