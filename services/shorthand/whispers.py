"""Who a whisper is for.

It has a reader of its own, since a name of the text that was taken for a recipient's would tell
them the secret. So names count only when they are whole, and several need a colon after them.
"""

from contextlib import suppress

from ...domain.common.whispers import Whisper
from ...domain.core.refusals import Malformed, Missing
from ..engine.decoding import read
from .line import Line

_THE_STORYTELLER = dict.fromkeys(
    (f"{the}{title}" for the in ("", "the") for title in ("gm", "dm", "storyteller", "narrator")),
    True,
)


def read_whisper(line: Line) -> Whisper:
    """`line` is just past the command's name."""
    if line.known.is_player and not _is_addressed(line):
        return _whisper(line, [])
    line.at += _at_to(line)
    if line.known.is_player and (title := line.phrase(_THE_STORYTELLER)):
        line.at += title[1]
        return _whisper(line, [])
    if not (first := _recipient(line)):
        raise _nobody(line)
    return _whisper(line, _with_the_rest(line, first))


def read_note_to(line: Line) -> Whisper | None:
    """A Storyteller's `note to Ana …`. Any other note is left to be one."""
    if line.known.is_player or not _at_to(line):
        return None
    line.at += 1
    first = _recipient(line)
    return _whisper(line, _with_the_rest(line, first)) if first else None


def _at_to(line: Line) -> bool:
    return line.word.is_bare and line.word.key == "to"


def _is_addressed(line: Line) -> bool:
    """A player's needs no name, and may well begin with a character's, or with `to`."""
    with line.peeking():
        line.at += (to := _at_to(line))
        if line.phrase(_THE_STORYTELLER):
            return not line.word.key.startswith("the") or to or _colon_after(line, 2)
        member = line.mention("member")
        if member and member.whole:
            return True
        return bool(_recipient(line)) and (to or _colon_after(line, 0))


def _colon_after(line: Line, words: int) -> bool:
    return line.source[line.ahead(words - 1).end :].lstrip().startswith(":")


def _recipient(line: Line) -> str | None:
    """Take the whole name of a member, or of the character that one plays."""
    known, found = line.known, list[tuple[int, str]]()
    for kind in ("character", "member"):
        if (name := line.mention(kind)) and name.whole:
            with suppress(Missing):
                id = known.find(kind, name.text, kind)
                if member := id if kind == "member" else known.players.get(id):
                    found.append((name.length, member))
    if not found:
        return None
    length, member = max(reversed(found), key=lambda each: each[0])  # a member's name comes first
    line.at += length
    return member


def _with_the_rest(line: Line, first: str) -> list[str]:
    to, start = [first], line.at
    while not _colon_after(line, 0) and line.word.key in (",", "and", "&"):
        joint = line.at
        line.at += 2 if (line.word.key, line.ahead(1).key) == (",", "and") else 1
        if not (member := _recipient(line)):
            if _ends_a_list(line):
                raise _nobody(line)
            line.at = joint
            break
        to.append(member)
    if len(to) > 1 and not (_colon_after(line, 0) or line.word.quoted):
        doubted = line.between(start, line.at - 1).lstrip(", ").removeprefix("and ")
        raise Malformed(
            f'"{doubted[:80]}" could be who it is for, or part of what is said. '
            "Put a colon after the last who is to read it."
        )
    return to


def _ends_a_list(line: Line) -> bool:
    """Whether a colon follows within two words, as after a misspelt name."""
    return not line.done and (_colon_after(line, 1) or _colon_after(line, 2))


def _nobody(line: Line) -> Malformed:
    if line.done or line.word.quoted or not line.word.text.istitle():
        return Malformed(f"Say who it is for, as in: {Whisper.example}")
    members = line.known.of("member").values()
    return line.puzzled(f"No member or player's character is called {line.shown}.", members)


def _whisper(line: Line, to: list[str]) -> Whisper:
    line.at += line.word.is_comma
    if line.done:
        raise Malformed(f"Say what is whispered, as in: {Whisper.example}")
    if line.word.quoted and line.at + 1 == len(line.words):
        text = line.word.text
    else:
        text = line.source[line.word.start :].strip()
    return read({"type": Whisper.type(), "text": text, "to": to}, Whisper)
