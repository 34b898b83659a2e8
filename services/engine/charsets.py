"""Turning a file's bytes into text."""

from collections.abc import Sequence
from typing import NamedTuple

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")


class Decoded(NamedTuple):
    """`marked` is whether a byte order mark named the encoding. `text` is without it."""

    text: str
    encoding: str
    marked: bool


def decode(data: bytes, encodings: Sequence[str]) -> Decoded | None:
    """Decode with whichever of these encodings fits best. None if none of them does.

    No detector tells code pages apart in a few lines, so the caller says which to try.
    """
    from charset_normalizer import from_bytes  # late, so that it slows no other command's start

    # With no threshold, text is not ruled out for having many signs and accents.
    best = from_bytes(data, cp_isolation=[*encodings], threshold=float("inf")).best()
    return None if best is None else Decoded(str(best), best.encoding, best.bom)
