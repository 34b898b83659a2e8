"""Reading what a caller sent, and saying in plain words what is wrong with it."""

from contextlib import suppress
from typing import Any, TypeVar, cast

import msgspec

from ...domain.core.refusals import Malformed
from ...domain.core.spellings import respelt
from ...domain.core.validation_messages import find_fault
from .errors import TooLarge

T = TypeVar("T")

DEEPEST = 16
MOST_COMMAS = 100_000  # a quick bound on the values, since decoding them holds the GIL throughout


def parse_json(data: bytes) -> Any:
    if data.count(b",") > MOST_COMMAS:
        raise TooLarge(f"The JSON has over {MOST_COMMAS:,} commas: send it in parts.")
    try:
        value = msgspec.json.decode(data.decode("utf-8-sig"))
    except RecursionError:
        raise Malformed(f"The JSON nests more than {DEEPEST} deep.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = str(error).removeprefix("JSON is malformed: ") if data.strip() else "it is empty"
        raise Malformed(f"The body is not JSON: {cause}.") from None
    if data.count(b"{") + data.count(b"[") > DEEPEST and _deeper(value, DEEPEST):
        raise Malformed(f"The JSON nests more than {DEEPEST} deep.")
    return value


def _deeper(value: Any, room: int) -> bool:
    if type(value) not in (dict, list):
        return False
    items: Any = cast("Any", value).values() if type(value) is dict else value
    return room == 0 or any(_deeper(item, room - 1) for item in items)


def read(value: Any, kind: type[T], *, strict: bool = True) -> T:
    """Plain data as a typed value. Without `strict`, text may stand for numbers, as in a URL."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(value, kind, strict=strict)
    value = respelt(value, kind)
    try:
        return msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError as error:
        if error.__cause__:  # a struct's own `__post_init__` has said why
            raise Malformed(str(error.__cause__)) from None
        raise Malformed(find_fault(value, kind, strict=strict).sentence()) from None
