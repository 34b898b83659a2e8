"""Matching the names that people type."""

import re
import unicodedata
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import NamedTuple

from .refusals import Malformed, Misnamed, Refusal, suggest
from .values import LONGEST_NAME, Kind

_APOSTROPHES = dict.fromkeys(map(ord, "'`´ʹʻʼ‘’‛′"))
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")
# Accents, and the letters with a stroke, which Unicode does not take apart.
_PLAIN = dict.fromkeys(range(0x300, 0x370)) | dict(zip(map(ord, "øłđı"), "oldi", strict=True))
_SMALL_WORDS = frozenset(
    ("a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to")
)

# For a name, all who have ever had it: by id, what each is called now, or None if they have left.
Bearers = Callable[[str], Mapping[str, str | None]]


class Match(NamedTuple):
    """What a typed name was taken to mean."""

    noun: str
    id: str
    name: str


_matches = ContextVar[list[Match] | None]("matches", default=None)


@contextmanager
def noting_matches() -> Generator[list[Match]]:
    """Collects every match made within it, so a rerun can tell if a name now means another."""
    noted: list[Match] = []
    token = _matches.set(noted)
    try:
        yield noted
    finally:
        _matches.reset(token)


def nobody(name: str) -> Mapping[str, str | None]:
    return {}


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What is left of a name once case, spacing, apostrophes and Unicode form are set aside."""
    folded = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()
    unmarked = folded.translate(_APOSTROPHES | _DASHES)
    return "".join(c for c in unmarked if not c.isspace() and unicodedata.category(c) != "Cf")


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFKD", name.translate(_DASHES)).casefold().translate(_PLAIN)


@lru_cache(maxsize=4096)
def loose_key(name: str) -> str:
    """The `key` without accents or punctuation. `Orc 12`, `Orc 1 2` and `Orc -12` still differ."""
    apart = re.sub(r"(?<=\d)\s(?=\d)|\s-\s?(?=\d)", "/", " ".join(_unaccented(name).split()))
    return re.sub(r"[-.,;:!?=]|_(?!\d)", "", key(apart))  # only an id ends in _12


@lru_cache(maxsize=4096)
def spelt_out(name: str) -> str:
    """A name's words with a space around each, so that `in` finds only whole ones."""
    plain = _unaccented(name.translate(_APOSTROPHES))
    words = re.findall(r"(?:(?<=\s)[-+])?\w+", plain)
    return f" {' '.join(words)} "


def is_telling(text: str) -> bool:
    """Whether some words could pick out a name from its middle, as `of` and `2` could not."""
    first, *_ = spelt_out(text).split() or [""]
    is_plain = not re.search(r"[/\\+*?%]|\.\.", text)
    return is_plain and len(first) > 1 and first not in _SMALL_WORDS and not first.isdecimal()


def owner(text: str) -> str:
    """`Mei`, for `Mei's`. Any other text is left as it is."""
    return re.sub(r"(?<=\w)['’ʼ][sS]$", "", text)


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


def is_nameless(id: str) -> bool:
    """Whether it is the id of something hidden, or of a numbered copy of that."""
    return bool(re.fullmatch(r"unseen(-\d+)?_\d+", id))


def noun_for(kind: Kind, thing: str) -> str:
    """What a message calls one of a kind. `thing` is the game's word for its things."""
    return {"thing": thing, "actor": f"character or {thing}"}.get(kind, kind)


def match(text: str, names: Mapping[str, str], noun: str, bearers: Bearers = nobody) -> str:
    """The id that `text` means among `names`: an id, else a whole name, else part of one.

    A name that has `bearers` is never taken for part of someone else's.
    """
    id = text if text in names else _match_name(text, names, noun, bearers)
    if (noted := _matches.get()) is not None:
        noted.append(Match(noun, id, names[id]))
    return id


def _match_name(text: str, names: Mapping[str, str], noun: str, bearers: Bearers) -> str:
    found = _having(key, text, names)
    if not found:
        alike = _having(loose_key, text, names)
        if not alike and owner(text) != text:
            return match_typed(owner(text), names, noun, bearers)
        found = _starting(key, text, names) | alike if alike else _holding(text, names)
        others = {} if alike else {id: now for id, now in bearers(text).items() if id not in found}
        if others or not found:
            raise unknown(text, names, noun, others)
    return _only(text, found)


def match_typed(text: str, names: Mapping[str, str], noun: str, bearers: Bearers = nobody) -> str:
    """As `match`, for a word in a typed line: it may spell one's id and mean another's name."""
    if text not in names or key(names[text]) == key(text):
        return match(text, names, noun, bearers)
    rivals = _having(key, text, names)
    if loose_key(names[text]) != loose_key(text):  # renamed since the id was made
        rivals |= _starting(loose_key, text, names)
        rivals |= {id: now or "one who has left" for id, now in bearers(text).items()}
    return _only(text, {text: names[text]} | rivals)


def _having(form: Callable[[str], str], text: str, names: Mapping[str, str]) -> dict[str, str]:
    wanted = form(text)
    return {id: name for id, name in names.items() if wanted and form(name) == wanted}


def _starting(form: Callable[[str], str], text: str, names: Mapping[str, str]) -> dict[str, str]:
    """`Orc 1` is not the start of `Orc 10`."""
    start = form(text)
    return {
        id: name
        for id, name in names.items()
        if start and form(name).startswith(start) and not _splits_number(form(name), len(start))
    }


def _splits_number(name: str, at: int) -> bool:
    return name[at - 1].isdecimal() and name[at : at + 1].isdecimal()


def _holding(text: str, names: Mapping[str, str]) -> dict[str, str]:
    """The names that `text` starts. Unless it is whole words of one, those with such words too."""
    starts = _starting(key, text, names) or _starting(loose_key, text, names)
    words = spelt_out(text) if is_telling(text) else None
    worded = {id: name for id, name in names.items() if words and words in spelt_out(name)}
    return starts if starts.keys() & worded.keys() else starts | worded


def unknown(
    text: str, names: Mapping[str, str], noun: str, bearers: Mapping[str, str | None]
) -> Misnamed:
    """Why `text` is none of `names`, given those who have had it."""
    if renamed := [now for id, now in bearers.items() if now and id in names]:
        detail = f"{text} is now called {renamed[-1]}."
    elif bearers and not any(bearers.values()):
        detail = f"{text} has left the table."
    else:
        begun = [*_starting(loose_key, text, names).values()]
        hint = f" Did you mean {begun[0]}?" if begun else suggest(text, names.values())
        detail = f"There is no {noun} called {text}.{hint}"
    return Misnamed(f"unknown_{noun.lower().replace(' ', '_')}", detail)


def _only(text: str, found: Mapping[str, str]) -> str:
    if len(found) > 1:
        options = " or ".join(
            name if id == name else f"{name} ({id})" for id, name in found.items()
        )
        candidates = [{"id": id, "name": name} for id, name in found.items()]
        raise Refusal("ambiguous_name", f"{text} could be {options}.", candidates=candidates)
    return next(iter(found))


def pick(text: str, names: Iterable[str], noun: str) -> str:
    """The one of `names` that `text` means, for things that have a name and no id."""
    return match(text, {name: name for name in names}, noun)


def same(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is `name` in another spelling, if any."""
    return next((other for other in names if key(other) == key(name)), None)


def singular(text: str, names: Collection[str]) -> str:
    """`Potion` for `Potions`, if only that is among `names`. Any other text is left as it is."""
    return same(text, names) or same(text.removesuffix("s"), names) or text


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
