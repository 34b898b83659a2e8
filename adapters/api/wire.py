"""Reading headers and query strings, alike for every transport.

In On-Behalf-Of and in a query, `%XX` stands for a byte of UTF-8. Other encodings are refused,
since a wrong guess could name another member.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

from ...domain.core.refusals import Malformed
from ...services.engine.errors import HeadersTooLarge, UrlTooLong
from ...services.engine.seats import Caller

LONGEST_URL = 32 * 1024  # bytes
LARGEST_HEADERS = 64 * 1024
MOST_HEADERS = 100

_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')  # a string of RFC 8941
_UNDECODED = "\N{REPLACEMENT CHARACTER}"  # a transport's stand-in for bytes that are not UTF-8


def check_head(url: bytes, headers: Collection[tuple[bytes, bytes]]) -> None:
    if len(url) > LONGEST_URL:
        raise url_too_long()
    size = sum(len(name) + len(value) for name, value in headers)
    if size > LARGEST_HEADERS or len(headers) > MOST_HEADERS:
        raise headers_too_large()


def url_too_long() -> UrlTooLong:
    return UrlTooLong(f"A path and its query are {LONGEST_URL:,} bytes at most.")


def headers_too_large() -> HeadersTooLarge:
    limits = f"{MOST_HEADERS} headers at most, of {LARGEST_HEADERS:,} bytes in all"
    return HeadersTooLarge(f"A request has {limits}.")


def key_of(headers: Mapping[str, str]) -> str | None:
    """The idempotency key. The standard quotes it and most clients do not: both are one key."""
    key = headers.get("idempotency-key")
    if key and (quoted := _QUOTED.fullmatch(key)):
        return re.sub(r"\\(.)", r"\1", quoted[1])
    return key


def caller_of(headers: Mapping[str, str]) -> Caller:
    """`headers` are looked up in lower case."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    for_whom = headers.get("on-behalf-of")
    return Caller(
        token.strip() if scheme.lower() == "bearer" else None,
        for_whom and _unquoted(for_whom, "On-Behalf-Of"),
    )


def query_of(text: str) -> dict[str, str]:
    if not text:
        return {}
    _unquoted(text, "The query")
    pairs = parse_qsl(text, keep_blank_values=True)
    if len(query := dict(pairs)) < len(pairs):
        raise Malformed("A query parameter is given twice.")
    return query


def _unquoted(text: str, what: str) -> str:
    """`text` with its `%XX` decoded. Raises `Malformed` unless it is UTF-8."""
    with suppress(UnicodeDecodeError):
        if _UNDECODED not in text:
            return unquote(text, errors="strict")
    raise Malformed(f"{what} is not UTF-8. Percent-encode its UTF-8 bytes, as in Zo%C3%AB.")
