"""Reading text, however an editor or a spreadsheet saved it."""

import codecs
import re
import sys
from pathlib import Path

from ...domain.core.refusals import Malformed
from .files import STANDARD, refuse_export

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b")


def read_text(file: Path, largest: int) -> str:
    refuse_export(file)
    with sys.stdin.buffer if file == STANDARD else file.open("rb") as opened:
        data = opened.read(largest + 1)
    if len(data) > largest:
        raise Malformed(f"{file} is over {largest:,} bytes: split it up.")
    if data.startswith(_NOT_TEXT):
        raise Malformed(f"{file} is not plain text: save it as text or CSV first.")
    try:
        decoded = _decoded(data)
    except UnicodeError:
        raise Malformed(f"{file} is not text in UTF-8, UTF-16 or Windows-1252.") from None
    return re.sub(r"\r*\n|\r", "\n", decoded.replace("\ufeff", "")).rstrip("\x1a\x00")


def _decoded(data: bytes) -> str:
    if marked := next((name for mark, name in _MARKS if data.startswith(mark)), None):
        return data.decode(marked)
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4:
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    # Line by line, since a file that two people have edited can hold both.
    return "".join(map(_decoded_line, data.splitlines(keepends=True)))


def _decoded_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeError:
        return line.decode("cp1252")
