"""Whom a command is for, where it takes several: `everyone`, or names that text could swallow."""

from collections.abc import Sequence
from itertools import pairwise

from ...domain.core import names
from ...domain.core.refusals import Malformed
from ...domain.core.values import Kind
from .claims import Claim, Claims
from .english import AND, THE_PARTY
from .line import Line, fold
from .several import Many
from .slots import Slot
from .text import Advice, in_doubt

_KEYS = dict.fromkeys(map(fold, THE_PARTY))


def claim_for_party(claims: Claims) -> Claim | None:
    """The player characters who are in play, if the next words stand for them."""
    line, party = claims.line, claims.line.known.party
    if not (found := line.phrase(_KEYS)) or not (slot := _for_several(claims)):
        return None
    length, name = found[1], line.mention("character")
    if (name and (name.whole or name.length > length)) or (
        claims.free() and line.word.text == "All"
    ):
        return None
    if name and name.length == length:
        raise Malformed(f"{line.shown} could be short for a name, or mean the whole party.")
    # In a fight, everyone may well include the Storyteller's own characters.
    rolls = any(other.name == "dice" for other in claims.slots)
    if (
        rolls
        and line.known.of("character").keys() - party
        and line.ahead(length - 1).key != "party"
    ):
        raise Malformed(f"{line.shown} is not clear here: name them, or write the party.")
    if not party:
        raise Malformed("There is nobody in the party.")
    return Claim(slot, length, list(party))


def _for_several(claims: Claims) -> Slot | None:
    """The field that several names would fill, if they came next."""
    several = (s for s in claims.open() if s.names == "character" and isinstance(s.term, Many))
    if claims.values.get("character"):
        return next((s for s in several if s in claims.positional), None)
    return next((s for s in several if s in claims.positional or s.name == "characters"), None)


def check_for_a_name(claims: Claims, named: Sequence[Slot]) -> None:
    """Refuse text that may open with one more name, as in `give Tao, Mei rope`.

    `named` are the fields that have been given names so far.
    """
    line, word = claims.line, claims.line.word
    if not (claims.takes_several or any(slot.names == "thing" for slot in named)):
        return
    if names.owner(word.text) != word.text or not line.ahead(1).key:
        return
    _check_rest_of_name(claims, named)
    listed, things = line.ahead(-1).is_comma, line.called("thing")
    # A player who names nobody means their own character, but not in `inflict captain Dazed`.
    aimed = not claims.values and any(t.lower().endswith(f" {word.key}") for t in things)
    if things and (listed or aimed):
        raise in_doubt(line, f"{line.shown} could be {things[0]}, who needs another line.")
    if not claims.takes_several:  # it is for one thing, and no character
        with line.peeking(word.key in AND):
            if (listed or word.key in AND) and (others := line.called("character")):
                raise in_doubt(line, f"{line.shown} could be {others[0]}, who needs another line.")
        return
    name, cast = line.mention("character"), line.known.of("character")
    party = [cast[id].split()[0] for id in line.known.party if id in cast]
    if name and name.whole:
        return
    if name and listed and (word.text.istitle() or line.called("character")):
        raise name_or_text(line, "character")
    if name and word.text in party:
        raise name_or_text(line, "character", " after a comma")
    people = [*party, *line.known.of("member").values()]
    if listed and word.text.istitle() and line.nearest(people, 0.66):
        raise in_doubt(line, f"{line.shown} is not a character's name.")


def _check_rest_of_name(claims: Claims, named: Sequence[Slot]) -> None:
    """Refuse `inflict Mei Lyn prone`, where a slip for Lin would begin the text."""
    line = claims.line
    if not (named and (kind := named[-1].names) and line.ahead(1).key.isalpha()):
        return
    given = claims.values.get(named[-1].name) or claims.values.get("characters") or [""]
    name = line.known.of(kind).get(given if isinstance(given, str) else given[-1], "")
    for typed, rest in pairwise(map(fold, name.split())):
        is_as_long = abs(len(rest) - len(line.word.key)) < 2
        if typed == line.ahead(-1).key and is_as_long and line.nearest([rest], 0.66):
            raise in_doubt(line, f"{line.shown} could be a slip in the name {name}.")


def name_or_text(line: Line, kind: Kind, where: str = "") -> Advice:
    """The refusal for part of a name that could as well begin some text."""
    name = line.mention(kind)
    assert name
    whole = dict(line.known.all_of(kind))[line.known.find(kind, name.text, "character")]
    why = f"{line.shown} could be short for {whole}: if so, write {whole}{where}."
    return Advice(in_doubt(line, why).detail)
