"""Who a whisper is for.

It has a reader of its own, since a name in the text that was taken for a recipient's would tell
them the secret. A colon settles where the names end. Without one, any doubt is refused.
"""

import re
from difflib import get_close_matches

from ...domain.common.whispers import Whisper
from ...domain.core import names
from ...domain.core.refusals import Malformed
from ..engine.decoding import read
from .known import Known
from .line import DOUBLE_QUOTES

LONGEST_NAME = 4  # words, where no colon ends it
LAST_WORDS = 2  # in which a name may be the recipient's, put last

_QUOTE, _NO_QUOTE = f"[{DOUBLE_QUOTES}]", f"[^{DOUBLE_QUOTES}]"
_QUOTED = re.compile(rf"{_QUOTE}({_NO_QUOTE}*){_QUOTE}")
_TO = re.compile(r"to[\s:=]+", re.IGNORECASE)
_ADDRESSES = (
    re.compile(r"(?P<to>[^:]{1,400}):(?P<text>.*)", re.DOTALL),
    re.compile(rf"(?P<to>.{{1,400}}?)\s+(?:text[ =])?(?P<text>{_QUOTED.pattern})"),
)
_JOINT = re.compile(r"\s*(?:,?\s+and\s|[,&+/])\s*", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\s,.:;!?—–]+")
_OF_A_SUBJECT = re.compile(r"\s+(is|isn.t|was|has|had|will|lies|knows|and)\b")
_WORD = re.compile(r"\w+")
_THE_STORYTELLER = re.compile(
    r"(to (the )?(gm|dm|storyteller|narrator)s?\b|(gm|dm)(?=[\s:,])"
    r"|(the )?(storyteller|narrator):)[:,]?",
    re.IGNORECASE,
)
_ONLY_FOR = re.compile(
    r"(?i)[(\[]?(?:(?:just|only)(?: for| to)? (?P<after>[^:)\]]{1,80})[:)\]]"
    r"|(?:for )?(?P<before>[^:]{1,80}?)(?:.s eyes)? only ?(?:[:,)\]]|[-–—] )"
    r"|for (?P<led>[^:]{1,80}?)(?::|(?:.s eyes)? (?:only|alone)\b))"
)
_FOR = re.compile(r"for (\w+)[ ,]")
_COLON = f"Put a colon after whoever is to read it, as in: {Whisper.example}"


class _Readers:
    """The members, by their own names and by those of the characters that they play today."""

    def __init__(self, known: Known) -> None:
        known = known.today or known
        played = ((known.of("character")[id], member) for id, member in known.players.items())
        self._named = [(name, id) for id, name in known.of("member").items()] + [*played]

    def called(self, text: str) -> str | None:
        """By a whole name or its first word, and never by a few letters."""
        typed = names.loose_key(_unquoted(text.strip()).removeprefix("@"))
        whole = {id for name, id in self._named if typed in (names.loose_key(name), id)}
        found = whole or {
            id for name, id in self._named if names.loose_key(name.split()[0]) == typed
        }
        if len(found) > 1:
            raise Malformed(f"{text.strip()} could be more than one member: use another name.")
        return next(iter(found), None)

    def listed(self, text: str) -> list[str]:
        """Empty unless the text is nothing but their names."""
        found = (
            [self.called(text)] if self.called(text) else [*map(self.called, _JOINT.split(text))]
        )
        return [id for id in found if id] if all(found) else []

    def opening(self, text: str) -> tuple[str, str] | None:
        """The one whose name a text opens with, and the rest of it."""
        found: dict[str, int] = {}
        for word in [*_NAME_WORD.finditer(text[:400])][:LONGEST_NAME]:
            if id := self.called(text[: word.end()]):
                found[id] = word.end()
            if not text[word.end() :].startswith(" "):
                break
        if len(found) > 1:
            raise Malformed(f"It is not clear where the name ends. {_COLON}")
        return next(((id, text[end:]) for id, end in found.items()), None)

    def closing(self, text: str) -> set[str]:
        """Those who are named in a text's last few words."""
        keys = {names.loose_key(word) for word in _WORD.findall(text[-200:])[-LAST_WORDS:]}
        return {id for name, id in self._named if names.loose_key(name.split()[0]) in keys}

    def near(self, text: str) -> str | None:
        """The name that a text's first word may be a slip for."""
        word = _WORD.search(text[:80])
        firsts = {names.loose_key(name.split()[0]): name for name, _ in self._named}
        close = get_close_matches(names.loose_key(word[0]), firsts, 1, 0.75) if word else []
        return firsts[close[0]] if close else None


def read_whisper(rest: str, known: Known) -> Whisper:
    """`rest` is the line after the command's name."""
    readers, rest = _Readers(known), rest.strip()
    if known.is_player:
        return _to_the_storyteller(rest, readers)
    announced, rest = _past_to(_unquoted(rest))
    if whisper := _addressed(rest, readers, announced=announced):
        return whisper
    raise _nobody(rest, readers)


def read_note_to(rest: str, known: Known) -> Whisper | None:
    """A Storyteller's `note to Ana …`. Any other note is left to be one."""
    if known.is_player:
        return None
    readers = _Readers(known)
    _check_public(rest.strip(), readers)
    announced, rest = _past_to(_unquoted(rest.strip()))
    if not announced:
        return None
    whisper = _addressed(rest, readers, announced=True)
    is_an_address = not rest[:1].islower() or ":" in rest[:40]
    if not whisper and is_an_address and (near := readers.near(rest)):
        raise Malformed(f"Did you mean to whisper to {near}? To publish it, leave out the to.")
    return whisper


def _check_public(note: str, readers: _Readers) -> None:
    """Refuse a note that opens with `Ana only:` or `for Ana`, or closes with `(Ana only)`."""
    closing = note[note.rfind("(") :] if note.rstrip(".").endswith(")") else ""
    marks = (_ONLY_FOR.match(note), _ONLY_FOR.match(closing), _FOR.match(note))
    for found in filter(None, marks):
        if readers.listed(who := found[found.lastindex or 0]):
            why = f"That note could be a secret for {who}."
            raise Malformed(f"{why} Write whisper {who}: and the text, or quote it to publish it.")


def _to_the_storyteller(rest: str, readers: _Readers) -> Whisper:
    """A player's needs no name, and so may begin with one. The rules refuse any other reader."""
    if title := _THE_STORYTELLER.match(rest):
        return _whisper([], rest[title.end() :])
    announced, address = _past_to(rest)
    if whisper := _plainly_addressed(address, readers):
        return whisper
    opening = announced and readers.opening(address)
    return _whisper([opening[0]], opening[1]) if opening else _whisper([], rest)


def _plainly_addressed(text: str, readers: _Readers) -> Whisper | None:
    """Names, and then a colon or the whole of the text in quotes."""
    for address in filter(None, (each.fullmatch(text) for each in _ADDRESSES)):
        if to := readers.listed(address["to"]):
            return _whisper(to, address["text"])
    return None


def _addressed(text: str, readers: _Readers, *, announced: bool) -> Whisper | None:
    """`announced` is whether a `to` has said that a recipient comes first."""
    if whisper := _plainly_addressed(text, readers):
        return whisper
    if text[:1] in DOUBLE_QUOTES or (opening := readers.opening(text)) is None:
        return None
    reader, rest = opening
    head, colon, _ = rest.partition(":")
    if (
        colon
        and (others := _NAME_WORD.findall(_JOINT.sub(" ", head)))
        and all(map(str.istitle, others))
    ):
        raise _nobody(next((name for name in others if not readers.called(name)), ""), readers)
    joint = _JOINT.match(rest)
    if joint and (readers.opening(rest[joint.end() :]) or (colon and readers.near(head))):
        raise Malformed(f"The second name could be a reader's, or part of what is said. {_COLON}")
    if joint and joint[0].strip() != "," and (name := rest[joint.end() :])[:1].isupper():
        raise _nobody(name, readers)
    if not announced and (_OF_A_SUBJECT.match(rest) or readers.closing(rest) - {reader}):
        raise Malformed(f"The first name could be part of what is said. {_COLON}")
    return _whisper([reader], rest)


def _nobody(text: str, readers: _Readers) -> Malformed:
    if not ((word := _NAME_WORD.match(text)) and word[0][0].isupper()):
        return Malformed(
            f"Say who it is for, with commas between several, as in: {Whisper.example}"
        )
    meant = f" Did you mean {near}?" if (near := readers.near(text)) else ""
    return Malformed(f'No member or player\'s character is called "{word[0][:80]}".{meant}')


def _past_to(text: str) -> tuple[bool, str]:
    """Whether a text opens with `to`, and the rest of it."""
    to = _TO.match(text)
    return bool(to), text[to.end() :] if to else text


def _unquoted(text: str) -> str:
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(text)) else text


def _whisper(to: list[str], text: str) -> Whisper:
    if not (text := _unquoted(re.sub(r"^\s*(?:[,:;—–]|[-.!]\s)?", "", text).strip())):
        raise Malformed(f"Say what is whispered, as in: {Whisper.example}")
    return read({"type": Whisper.type(), "text": text, "to": to}, Whisper)
