"""Reading headers and query strings, alike for every transport.

A name in a header and a value in a query are UTF-8, in which `%XX` stands for a byte. Any other
encoding is refused, since a wrong guess could name another member.
"""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import parse_qsl, unquote

from ...domain.core.refusals import Malformed
from ...services.engine.seats import Caller

_UNDECODED = "\N{REPLACEMENT CHARACTER}"  # a transport's stand-in for bytes that are not UTF-8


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
