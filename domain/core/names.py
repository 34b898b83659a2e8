"""Matching the names that people type."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from .refusals import Malformed, Misnamed, Refusal, suggest
from .values import LONGEST_NAME

_APOSTROPHES = dict.fromkeys(map(ord, "'`´ʹʻʼ‘’‛′"))
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What is left of a name once case, spacing, apostrophes and Unicode form are set aside."""
    folded = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()
    unmarked = folded.translate(_APOSTROPHES | _DASHES)
    return "".join(c for c in unmarked if not c.isspace() and unicodedata.category(c) != "Cf")


def tidy(name: str) -> str:
    """A new name as it is kept."""
    if not key(name):
        raise Malformed("A name cannot be blank.")
    kept = " ".join(unicodedata.normalize("NFC", name).split())
    if len(kept) > LONGEST_NAME:  # normalising can lengthen it
        raise Malformed(f"A name has {LONGEST_NAME} characters at most.")
    return kept


def slug(name: str) -> str:
    """The part of a name that is safe in a URL or a NATS subject. It may be empty."""
    letters = unicodedata.normalize("NFKD", name.translate(_APOSTROPHES)).encode("ascii", "ignore")
    return re.sub(r"[^a-z0-9]+", "-", letters.decode().lower())[:40].strip("-")


def numbered_id(name: str, entry: int, *, hidden: bool = False) -> str:
    """An id that only this entry can make, since no slug holds an underscore."""
    return f"{'unseen' if hidden else slug(name) or 'id'}_{entry}"


def match(text: str, names: Mapping[str, str], noun: str) -> str:
    """The id that `text` means among `names`: an id, else a whole name, else the start of one."""
    if text in names:
        return text
    wanted = key(text)
    found = [id for id, name in names.items() if key(name) == wanted]
    found = found or [id for id, name in names.items() if wanted and key(name).startswith(wanted)]
    if not found:
        detail = f"There is no {noun} called {text}.{suggest(text, names.values())}"
        raise Misnamed(f"unknown_{noun.lower().replace(' ', '_')}", detail)
    if len(found) > 1:
        options = " or ".join(
            names[id] if id == names[id] else f"{names[id]} ({id})" for id in found
        )
        candidates = [{"id": id, "name": names[id]} for id in found]
        raise Refusal("ambiguous_name", f"{text} could be {options}.", candidates=candidates)
    return found[0]


def pick(text: str, names: Iterable[str], noun: str) -> str:
    """The one of `names` that `text` means, for things that have a name and no id."""
    return match(text, {name: name for name in names}, noun)


def same(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is `name` in another spelling, if any."""
    return next((other for other in names if key(other) == key(name)), None)


def fresh(name: str, taken: Iterable[str]) -> str:
    """A new name as it is kept, refused if one of `taken` could be mistaken for it."""
    if clash := same(name, taken):
        raise Refusal("name_taken", f"The name {clash} is already taken.")
    return tidy(name)


class Names(dict[str, str]):
    """Names by id, for narration. It holds only what the reader may know."""

    quotation = ""  # whose the entry is that an event `quotes`, and what it said

    def __missing__(self, id: str) -> str:
        return "someone unseen"
