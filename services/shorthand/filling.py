"""Reading a struct: deciding, word by word, which field comes next."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from ...domain.refusals import Malformed, Refusal
from .line import Line, Pull
from .several import Many, Pairs
from .slots import Slot
from .terms import Reference, spaced
from .text import Phrase, Prose, check_spelling


class Claim(NamedTuple):
    """A field's hold on the next words. `skip` of them are its keyword, or its whole `value`."""

    slot: Slot
    skip: int = 0
    value: Any = UNSET


class Filling:
    """Keywords come first, then bare values known on sight, and free text last."""

    def __init__(self, line: Line, slots: Sequence[Slot], positional: Sequence[Slot]) -> None:
        self.line, self.slots, self.positional = line, slots, positional
        self.values: dict[str, Any] = {}
        self.counted: dict[str, set[int]] = {}  # what the dice say of other fields
        self._outer = [scope for scope in line.scopes if isinstance(scope, Filling)]
        self._bare: Slot | None = None  # the field being read, if it came without a keyword
        self._in_prose = False

    def fill(self) -> None:
        """Read for as long as the next word is one of this struct's."""
        line = self.line
        while not line.done:
            if line.word.is_comma and not self._outer:
                line.take()
            elif claim := self._next():
                self._read(claim)
            else:
                return

    def missing(self) -> list[Slot]:
        return [slot for slot in self._open() if slot.field.required]

    def begins(self) -> bool:
        return self._sure() is not None or self._free() is not None

    def pull(self) -> Pull:
        if claim := self._keyword():
            return self._pull_in_prose(claim) if self._in_prose else self._pull_of(claim)
        if self._in_prose:
            return Pull.NONE
        if claim := self._positional(whole=True):
            return Pull.CLEAR if claim.slot in self._following() else Pull.DOUBTFUL
        if claim := self._standing_alone():
            return self._pull_of(claim)
        # Of two free fields side by side, the first takes one word.
        return (
            Pull.CLEAR
            if any(s.term.free and s.field.required for s in self._following())
            else Pull.NONE
        )

    def keywords(self) -> Iterable[str]:
        return (word for slot in self._open() for word in slot.spellings())

    def stray(self) -> Refusal:
        """Why the next word has no place."""
        line, unfilled = self.line, self._unfilled()
        if found := line.phrase({key: slot for slot in self.slots for key in slot.keywords}):
            return Malformed(f"{spaced(found[0].name).capitalize()} is given twice.")
        needed = [slot for slot in unfilled if self._needed(slot)]
        if needed and not line.nearest(self.keywords(), 0.8):
            near = [slot for slot in unfilled if line.nearest(slot.term.choices(line))]
            slot = (near or needed)[0]
            return slot.term.misfit(line, spaced(slot.name))
        choices = [*self.keywords(), *(c for s in unfilled for c in s.term.choices(line))]
        return line.puzzled(f"{line.shown} has no place here.", choices)

    def _needed(self, slot: Slot) -> bool:
        return slot.field.required and not (slot.name == "character" and self.line.known.own)

    def _open(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.name not in self.values]

    def _unfilled(self) -> list[Slot]:
        return [slot for slot in self.positional if slot.name not in self.values]

    def _following(self) -> list[Slot]:
        """The fields that could come right after the bare one being read."""
        after = self.positional[self.positional.index(self._bare) + 1 :] if self._bare else ()
        unfilled = [slot for slot in after if slot.name not in self.values]
        last = next((i for i, slot in enumerate(unfilled) if slot.field.required), len(unfilled))
        return unfilled[: last + 1]

    def _pull_of(self, claim: Claim) -> Pull:
        one_of_a_few = isinstance(claim.value, str) and claim.skip == 1
        return Pull.DOUBTFUL if one_of_a_few else Pull.CLEAR

    def _pull_in_prose(self, claim: Claim) -> Pull:
        line = self.line
        line.at += claim.skip
        complete = line.done if claim.slot.is_flag else claim.slot.term.fits(line)
        line.at -= claim.skip
        return Pull.CLEAR if complete else Pull.NONE

    def _next(self) -> Claim | None:
        sure, free = self._sure(), self._free()
        theirs = [claim.skip for outer in self._outer if (claim := outer._keyword())]
        if sure and (not theirs or sure.skip >= max(theirs)):
            return self._checked(sure, free)
        if free is None or (self.values and any(o.pull() for o in self._outer)):
            return None
        if self.line.word.is_bare:
            self._check_free(free)
        return Claim(free)

    def _sure(self) -> Claim | None:
        keyword, whole = self._keyword(), self._positional(whole=True)
        if keyword and whole and self._name_length(whole.slot) > keyword.skip:
            return whole
        return keyword or whole or self._standing_alone() or self._positional(whole=False)

    def _name_length(self, slot: Slot) -> int:
        return slot.term.whole(self.line) if isinstance(slot.term, Reference) else 0

    def _checked(self, sure: Claim, free: Slot | None) -> Claim:
        """Keep a keyword from taking the first word of some text: `create Hidden Blade`."""
        if free is None or not sure.skip or self.line.ahead(sure.skip).quoted:
            return sure
        own_name = (
            sure.slot is free and self.line.phrase(free.keywords) and not free.field.shape.word
        )
        if own_name and isinstance(free.term, Prose):
            return Claim(free)
        if own_name or (free.field.required and sure.slot not in self.positional):
            what = spaced(free.name)
            why = f"{self.line.shown} could be a keyword, or part of the {what}."
            raise Malformed(f"{why} Give the {what} first, and put it in quotes if need be.")
        return sure

    def _keyword(self) -> Claim | None:
        claims: dict[str, Claim] = {}
        for slot in self.slots:
            if slot.is_flag and slot.name not in self.values:
                claims |= {key: Claim(slot, value=value) for key, value in slot.alone.items()}
            elif slot.repeats or slot.name not in self.values:
                claims |= dict.fromkeys(slot.keywords, Claim(slot))
        found, value = self.line.phrase(claims), self._value_alone()
        if found is None or (value and value.skip > found[1]):
            return value if found else None
        return found[0]._replace(skip=found[1])

    def _value_alone(self) -> Claim | None:
        found = [(s, hit) for s in self._open() if (hit := self.line.phrase(s.alone))]
        longest = [(s, hit) for s, hit in found if hit[1] == max(n for _, (_, n) in found)]
        if len(longest) != 1:
            return None
        slot, (value, length) = longest[0]
        return Claim(slot, length, value)

    def _standing_alone(self) -> Claim | None:
        """A value, or a key and its value, that only one field could take."""
        tables = [s for s in self._open() if isinstance(s.term, Pairs) and s.term.begins(self.line)]
        tables = [slot for slot in tables if slot.field.required] or tables
        return self._value_alone() or (Claim(tables[0]) if len(tables) == 1 else None)

    def _positional(self, *, whole: bool) -> Claim | None:
        """The first bare field that the next word fits. Only a last try takes part of a name."""
        for slot in self._unfilled():
            if slot.term.free or slot.is_flag or not slot.term.fits(self.line):
                continue
            if isinstance(slot.term, Pairs) and not slot.term.begins(self.line):
                continue
            if not (whole and isinstance(slot.term, Reference)) or slot.term.whole(self.line):
                return Claim(slot)
        return None

    def _free(self) -> Slot | None:
        """The free field that is next, once all that is needed before it is there."""
        for slot in self._unfilled():
            if slot.term.free:
                return slot if slot.term.fits(self.line) else None
            if self._needed(slot):
                return None
        return None

    def _check_free(self, free: Slot) -> None:
        """Keep text from swallowing a misspelt name or keyword."""
        line = self.line
        for slot in self.positional[: self.positional.index(free)]:
            if slot.name not in self.values and isinstance(slot.term, Reference):
                alike = [
                    n for n in slot.term.choices(line) if abs(len(n) - len(line.word.text)) < 2
                ]
                if line.nearest(alike, 0.66):
                    raise slot.term.misfit(line, slot.name)
        if isinstance(free.term, Prose) or not free.field.required:
            self.values[free.name] = UNSET
            line.scopes.append(self)
            check_spelling(line)
            line.scopes.pop()
            del self.values[free.name]

    def _read(self, claim: Claim) -> None:
        line, slot = self.line, claim.slot
        line.at += claim.skip
        if claim.value is not UNSET:
            self.values[slot.name] = claim.value
            return
        if not slot.term.fits(line):
            raise slot.term.misfit(line, slot.keyword)
        earlier = self.values.get(slot.name)
        self.values[slot.name] = UNSET
        self._bare = slot if slot in self.positional and not claim.skip else None
        line.scopes.append(self)
        value = self._value(slot)
        line.scopes.pop()
        self.values[slot.name] = earlier + value if earlier else value
        self._count(slot)

    def _value(self, slot: Slot) -> Any:
        term = slot.term
        if isinstance(term, Prose) and not (self._outer or any(map(self._needed, self._open()))):
            self._in_prose = not self.line.word.quoted
            text = term.read_to_end(self.line)
            self._in_prose = False
            return text
        several = [
            s for s in self._open() if s.name == f"{slot.name}s" and isinstance(s.term, Many)
        ]
        if several and not isinstance(term, Phrase) and self._several(several[0]):
            return None
        return term.read(self.line)

    def _several(self, plural: Slot) -> bool:
        """`boost Mei, Tao fire` fills `characters` in place of `character`."""
        start = self.line.at
        items = plural.term.read(self.line)
        if len(items) > 1:
            self.values[plural.name] = items
        else:
            self.line.at = start
        return len(items) > 1

    def _count(self, slot: Slot) -> None:
        """The 2 of `2d8` is never dropped: it states another field, or has to agree with it."""
        counts, self.line.counts = self.line.counts, set()
        other = slot.field.shape.counted_by
        if other is None and counts - {1}:
            raise Malformed(f"{slot.keyword.capitalize()} takes one die, such as d8.")
        if other and counts:
            self.counted.setdefault(other, set()).update(counts)
