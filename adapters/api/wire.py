"""Reading headers and query strings, alike for every transport."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from ...domain.core.refusals import Malformed
from ...services.engine.seats import Caller


def caller_of(headers: Mapping[str, str]) -> Caller:
    """`headers` are looked up in lower case."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    for_whom = headers.get("on-behalf-of")
    return Caller(
        token.strip() if scheme.lower() == "bearer" else None, for_whom and _text(for_whom)
    )


def query_of(text: str) -> dict[str, str]:
    pairs = parse_qsl(text, keep_blank_values=True) if text else []
    if len(query := dict(pairs)) < len(pairs):
        raise Malformed("A query parameter is given twice.")
    return query


def _text(header: str) -> str:
    """A name in a header may come as UTF-8, as Latin-1, or percent-encoded."""
    try:
        return unquote(header.encode("latin-1").decode())
    except UnicodeError:
        return unquote(header)
