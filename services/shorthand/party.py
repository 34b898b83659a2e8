"""`everyone`, in a field that takes several characters."""

from ...domain.core.refusals import Malformed
from .claims import Claim, Claims
from .english import THE_PARTY
from .line import fold
from .several import Many
from .slots import Slot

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
