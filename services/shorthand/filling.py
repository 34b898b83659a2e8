"""Reading a struct, field by field, and refusing whatever is in doubt."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET

from ...domain.core.refusals import Malformed, Refusal
from .claims import Claim, Claims
from .line import Line, Pull
from .several import Many
from .slots import Slot
from .terms import Reference, spaced
from .text import Nested, Prose, check_spelling


class Filling(Claims):
    """Keywords come first, then bare values known on sight, and free text last."""

    def __init__(self, line: Line, slots: Sequence[Slot], positional: Sequence[Slot]) -> None:
        super().__init__(line, slots, positional)
        self.counted: dict[str, set[int]] = {}  # what the dice say of other fields
        self._outer = [scope for scope in line.scopes if isinstance(scope, Filling)]
        self._bare: Slot | None = None  # the field being read, if it came without a keyword
        self._in_prose = False

    def fill(self) -> None:
        """Read for as long as the next word is one of this struct's."""
        while not self.line.done:
            if self.line.word.is_comma and not self._outer:
                self.line.take()
            elif claim := self._next():
                self._read(claim)
            else:
                return

    def count(self, slot: Slot, counts: set[int]) -> None:
        """The 2 of `2d8` is never dropped: it states another field, or has to agree with it."""
        other = slot.field.shape.counted_by
        if other is None and counts - {1}:
            raise Malformed(f"{slot.keyword.capitalize()} takes one die, such as d8.")
        if other and counts:
            self.counted.setdefault(other, set()).update(counts)

    def default_to(self, own: str) -> None:
        """Give a player's own character to a command that names none."""
        values, further = self.values, self._further_characters()
        if further and values.get("character") not in (None, own):
            # In `aid Mei air`, the one name given is the second that it needs.
            named = values.pop("character")
            values[further.name] = [named] if isinstance(further.term, Many) else named
        takes_one = any(slot.name == "character" for slot in self.slots)
        if takes_one and not (values.get("character") or values.get("characters")):
            values["character"] = own

    def _further_characters(self) -> Slot | None:
        needed = (slot for slot in self.open_positional() if self.needs(slot))
        return next((slot for slot in needed if slot.names == "character"), None)

    def stray(self) -> Refusal:
        """Why the next word has no place."""
        line, unfilled = self.line, self.open_positional()
        if found := line.phrase({key: slot for slot in self.slots for key in slot.keywords}):
            return Malformed(f"{spaced(found[0].name).capitalize()} is given twice.")
        needed = [slot for slot in unfilled if self.needs(slot)]
        if needed and not line.nearest(self.keywords(), 0.8):
            near = [slot for slot in unfilled if line.nearest(slot.term.choices(line))]
            slot = (near or needed)[0]
            return slot.term.misfit(line, spaced(slot.name))
        side_by_side = line.ahead(-1).figures.isdecimal() and line.word.figures.isdecimal()
        if side_by_side and "dice" in self.keywords():
            return Malformed(f"{line.shown} has no place here. Put dice before the faces thrown.")
        choices = [*self.keywords(), *(c for slot in unfilled for c in slot.term.choices(line))]
        return line.puzzled(f"{line.shown} has no place here.", choices)

    def pull(self) -> Pull:
        claim = self.by_keyword()
        if self._in_prose:
            return Pull.CLEAR if claim and self._is_complete(claim) else Pull.NONE
        if not claim and (bare := self.by_position(whole=True)):
            return Pull.CLEAR if bare.slot in self._following() else Pull.DOUBTFUL
        if claim := claim or self.standing_alone():
            an_everyday_word = isinstance(claim.value, str) and claim.skip == 1
            return Pull.DOUBTFUL if an_everyday_word else Pull.CLEAR
        # Of two free fields side by side, the first takes one word.
        crowded = any(slot.term.free and slot.field.required for slot in self._following())
        return Pull.CLEAR if crowded else Pull.NONE

    def _following(self) -> list[Slot]:
        """The fields that could come right after the bare one being read."""
        after = self.positional[self.positional.index(self._bare) + 1 :] if self._bare else ()
        unfilled = [slot for slot in after if slot.name not in self.values]
        last = next((i for i, slot in enumerate(unfilled) if slot.field.required), len(unfilled))
        return unfilled[: last + 1]

    def _is_complete(self, claim: Claim) -> bool:
        """Whether a keyword has its value after it, or is a flag that ends the line."""
        with self.line.peeking(claim.skip):
            return self.line.done if claim.slot.is_flag else claim.slot.term.fits(self.line)

    def _next(self) -> Claim | None:
        sure, free = self.on_sight(), self.free()
        if free and isinstance(free.term, Nested) and not self.by_keyword():
            return Claim(free)  # its first word is a command's name, though it be `void`
        theirs = [claim.skip for outer in self._outer if (claim := outer.by_keyword())]
        if sure and sure.skip >= max(theirs, default=0):
            return self._beside_text(sure, free) if free else sure
        if free is None or (self.values and any(outer.pull() for outer in self._outer)):
            return None
        if self.line.word.is_bare:
            self._check_spelling(free)
        return Claim(free)

    def _beside_text(self, sure: Claim, free: Slot) -> Claim:
        """Keep another field from taking the first word of some text: `create Hidden Blade`."""
        line, what = self.line, spaced(free.name)
        if isinstance(sure.slot.term, Reference) and not (sure.skip or self.whole_name(sure.slot)):
            if line.word.quoted:
                return Claim(free)
            why = f"{line.shown} could be short for a name, or part of the {what}."
            raise Malformed(f"{why} Spell the name out, or put the {what} in quotes.")
        if not sure.skip or line.ahead(sure.skip).quoted or isinstance(free.term, Nested):
            return sure
        its_own_name = sure.slot is free and not free.field.shape.word
        if its_own_name and isinstance(free.term, Prose):
            return Claim(free)
        if its_own_name or (free.field.required and sure.slot not in self.positional):
            why = f"{line.shown} could be a keyword, or part of the {what}."
            raise Malformed(f"{why} Give the {what} first, and put it in quotes if need be.")
        return sure

    def _check_spelling(self, free: Slot) -> None:
        """Keep text from swallowing a misspelt name or keyword."""
        line, length = self.line, len(self.line.word.text)
        for slot in self.open_positional()[: self.open_positional().index(free)]:
            alike = [name for name in slot.term.choices(line) if abs(len(name) - length) < 2]
            if slot.names and line.nearest(alike, 0.66):
                raise slot.term.misfit(line, slot.name)
        if isinstance(free.term, Prose) or not free.field.required:
            check_spelling(line, (k for s in self.open() if s is not free for k in s.spellings()))

    def _read(self, claim: Claim) -> None:
        line, slot = self.line, claim.slot
        line.count_part()
        line.at += claim.skip
        if claim.value is not UNSET:
            self.values[slot.name] = claim.value
            return
        if not slot.term.fits(line):
            raise slot.term.misfit(line, slot.keyword)
        earlier, self.values[slot.name] = self.values.get(slot.name), UNSET
        self._bare = slot if slot in self.positional and not claim.skip else None
        line.scopes.append(self)
        value = self._value(slot)
        line.scopes.pop()
        self.values[slot.name] = earlier + value if earlier else value
        self.count(slot, line.counts)
        line.counts = set()

    def _value(self, slot: Slot) -> Any:
        term = slot.term
        if isinstance(term, Prose) and not (self._outer or any(map(self.needs, self.open()))):
            self._in_prose = not self.line.word.quoted
            text = term.read_to_end(self.line)
            self._in_prose = False
            return text
        return None if slot.names and self._read_several(slot) else term.read(self.line)

    def _read_several(self, slot: Slot) -> bool:
        """`boost Mei, Tao` fills `characters`; a player's `attack Rat, Ogre` fills `targets`."""
        line, start = self.line, self.line.at
        plural = next((other for other in self.open() if other.name == f"{slot.name}s"), None)
        if plural is None and slot.name == "character" and line.known.own:
            plural = self._further_characters()
        if plural is None or not isinstance(plural.term, Many):
            return False
        items = plural.term.read(line)
        if len(items) < 2 or (plural.field.required and items[0] == line.known.own):
            line.at = start
            return False
        self.values[plural.name] = items
        return True
