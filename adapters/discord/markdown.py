"""Discord's Markdown: keeping users' text out of it, and fitting it into messages."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256

LONGEST_MESSAGE = 2000
FENCE = "```"

# Marks that work anywhere, the colon of an address, and what starts a quotation, heading or list.
_MARKS = re.compile(r"[\\*_~|`\[\]<@]|:(?=//)")
_LINE_STARTS = re.compile(r"^([^\S\n]*(?:(?=[>#+-])|\d+(?=\.\s)))", re.MULTILINE)


def escaped(text: object) -> str:
    """Text that Discord shows as it is: no formatting, link or mention."""
    return _LINE_STARTS.sub(r"\1\\", _MARKS.sub(r"\\\g<0>", str(text)))


def fenced(text: str) -> str:
    """A block in a fixed width. A zero-width space keeps backticks in it from closing it."""
    unbroken = text.replace("`", "`\u200b")
    return f"{FENCE}\n{unbroken}\n{FENCE}"


def size(text: str) -> int:
    """In UTF-16 units, which is the stricter way of counting an emoji."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clipped(text: str, most: int) -> str:
    return text if size(text) <= most else _head(text, most - 1) + "…"


def digest(*parts: object, length: int = 8) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:length]


def pages(lines: Iterable[str]) -> list[str]:
    """Messages that each fit. A block that runs over is closed, and opened again."""
    room = LONGEST_MESSAGE - 2 * len(f"{FENCE}\n")
    done, page, in_block = list[str](), "", False
    for line in (piece for whole in "\n".join(lines).split("\n") for piece in _cut(whole, room)):
        closes = in_block and line == FENCE
        if page and size(page + line) > room and not closes:
            done.append(page + FENCE * in_block)
            page = f"{FENCE}\n" * in_block
        page += f"{line}\n"
        in_block ^= line == FENCE
    return [text for each in (*done, page) if (text := each.strip())]


def _cut(line: str, most: int) -> Iterator[str]:
    while size(line) > most:
        head = _head(line, most)
        yield head
        line = "…" + line[len(head) :]  # or its first mark could start a heading or a list
    yield line


def _head(text: str, most: int) -> str:
    """A start of the text that ends at a word if one is near, and never inside an escape."""
    head = text.encode("utf-16-le", "replace")[: 2 * most].decode("utf-16-le", "ignore")
    if (space := head.rfind(" ")) > 0.9 * len(head):
        head = head[:space]
    return head[:-1] if (len(head) - len(head.rstrip("\\"))) % 2 else head
