"""Which of a struct's fields the next word could be for. Nothing here moves along the line."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from .line import Line
from .several import Pairs
from .slots import Slot
from .terms import Reference


class Claim(NamedTuple):
    """A field's hold on the next words. `skip` of them are its keyword, or its whole `value`."""

    slot: Slot
    skip: int = 0
    value: Any = UNSET


class Claims:
    """A struct with some of its `values` read."""

    def __init__(self, line: Line, slots: Sequence[Slot], positional: Sequence[Slot]) -> None:
        self.line, self.slots, self.positional = line, slots, positional
        self.values: dict[str, Any] = {}

    def open(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.name not in self.values]

    def open_positional(self) -> list[Slot]:
        return [slot for slot in self.positional if slot.name not in self.values]

    def missing(self) -> list[Slot]:
        return [slot for slot in self.open() if slot.field.required]

    def needs(self, slot: Slot) -> bool:
        """Whether the line has to give it."""
        return slot.field.required and not (slot.name == "character" and self.line.known.own)

    def keywords(self) -> Iterable[str]:
        return (word for slot in self.open() for word in slot.spellings())

    def begins(self) -> bool:
        return bool(self.on_sight() or self.free())

    def on_sight(self) -> Claim | None:
        """The best claim by a keyword, or by a value that shows what it is."""
        keyword, bare = self.by_keyword(), self.by_position(whole=True)
        if keyword and bare and self.whole_name(bare.slot) > keyword.skip:
            return bare
        return keyword or bare or self.standing_alone() or self.by_position(whole=False)

    def whole_name(self, slot: Slot) -> int:
        return slot.term.whole(self.line) if isinstance(slot.term, Reference) else 0

    def by_keyword(self) -> Claim | None:
        claims: dict[str, Claim] = {}
        for slot in self.slots:
            if slot.is_flag and slot.name not in self.values:
                claims |= {key: Claim(slot, value=value) for key, value in slot.alone.items()}
            elif slot.repeats or slot.name not in self.values:
                claims |= dict.fromkeys(slot.keywords, Claim(slot))
        if (found := self.line.phrase(claims)) is None:
            return None
        claim, length = found
        value = self._value_alone()  # `hidden difficulty` is more than the flag `hidden`
        return value if value and value.skip > length else claim._replace(skip=length)

    def by_position(self, *, whole: bool) -> Claim | None:
        """The first bare field that the next word fits. With `whole`, not by part of a name."""
        for slot in self.open_positional():
            term = slot.term
            fits = term.begins(self.line) if isinstance(term, Pairs) else term.fits(self.line)
            partly = isinstance(term, Reference) and not term.whole(self.line)
            if fits and not (term.free or slot.is_flag or (whole and partly)):
                return Claim(slot)
        return None

    def standing_alone(self) -> Claim | None:
        """A value, or a key and its value, that only one field could take."""
        tables = [s for s in self.open() if isinstance(s.term, Pairs) and s.term.begins(self.line)]
        tables = [slot for slot in tables if slot.field.required] or tables
        return self._value_alone() or (Claim(tables[0]) if len(tables) == 1 else None)

    def _value_alone(self) -> Claim | None:
        hits = ((slot, self.line.phrase(slot.alone)) for slot in self.open())
        claims = [Claim(slot, hit[1], hit[0]) for slot, hit in hits if hit]
        longest = [claim for claim in claims if claim.skip == max(c.skip for c in claims)]
        return longest[0] if len(longest) == 1 else None

    def free(self) -> Slot | None:
        """The free-text field that is next, once all that is needed before it is there."""
        for slot in self.open_positional():
            if slot.term.free:
                return slot if slot.term.fits(self.line) else None
            if self.needs(slot):
                return None
        return None
