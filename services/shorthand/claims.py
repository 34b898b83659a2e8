"""Which of a struct's fields the next word could be for. Nothing here moves along the line."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import UNSET

from . import durations, english
from .line import Line
from .several import Many, Pairs
from .slots import Slot
from .terms import Choice, Reference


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

    @property
    def takes_several(self) -> bool:
        """Whether it can be for several characters at once."""
        return any(slot.name == "characters" for slot in self.slots)

    def keywords(self) -> Iterable[str]:
        slots = (slot for slot in self.open() if not (slot.gives_way and self.line.in_text))
        return (word for slot in slots for word in slot.spellings())

    def begins(self) -> bool:
        return bool(self.on_sight() or self.free() or self.by_spelling())

    def on_sight(self) -> Claim | None:
        """The best claim by a keyword, or by a value that shows what it is."""
        keyword, bare = self.by_keyword(), self.by_position(whole=True)
        if keyword and bare and self.whole_name(bare.slot) > keyword.skip:
            return bare
        if bare and bare.slot.names and isinstance(bare.slot.term, Many):
            # Part of a name goes where the whole would: in `attack Bram Rat`, Bram Oak attacks.
            first = self.by_position(whole=False)
            bare = first if first and first.slot.names == bare.slot.names else bare
        if claim := keyword or self.after_a_choice() or bare or self.standing_alone():
            return claim
        return self.by_position(whole=False) or self.by_sign() or self.by_synonym()

    def whole_name(self, slot: Slot) -> int:
        return slot.term.whole(self.line) if isinstance(slot.term, Reference) else 0

    def by_keyword(self) -> Claim | None:
        if duration := durations.exact(self.line, self.open()):
            return Claim(*duration)
        claims: dict[str, Claim] = {}
        for slot in self.slots:
            if slot.is_flag and slot.name not in self.values:
                claims |= {key: Claim(slot, value=value) for key, value in slot.alone.items()}
            elif slot.repeats or slot.name not in self.values:
                claims |= dict.fromkeys(slot.keywords, Claim(slot))
        if (found := self.line.phrase(claims)) is None:
            return None
        claim, length = found
        if self._is_part_of_a_name(claim.slot, length):
            return None
        value = self._value_alone()  # `hidden difficulty` is more than the flag `hidden`
        return value if value and value.skip > length else claim._replace(skip=length)

    def duration(self) -> str:
        """The words of any duration that comes next, in a struct that has one."""
        takes_one = any(slot.is_duration for slot in self.slots)
        return durations.comes_next(self.line) if takes_one else ""

    def _is_part_of_a_name(self, slot: Slot, keyword: int = 0) -> bool:
        """Whether a field gives way to a new name. `keyword` is its length in words, if it is next.

        Once text has begun, only a word in lower case with a value known on sight ends it.
        """
        line = self.line
        if not (slot.gives_way and line.in_text):
            return slot.gives_way and (due := self.free()) is not None and self.needs(due)
        if slot.is_flag or slot.term.free or not line.word.is_lower:
            return True
        with line.peeking(keyword):
            return line.word.is_signed or not slot.term.fits(line)

    def by_position(self, *, whole: bool) -> Claim | None:
        """The first bare field that the next word fits. With `whole`, not by part of a name."""
        slots = self.open_positional()
        if self.line.word.is_signed:
            bonuses = [slot for slot in slots if slot.keyword == "bonus"]
            slots = bonuses or [slot for slot in slots if slot.takes_a_sign]
        for slot in slots:
            term = slot.term
            fits = term.begins(self.line) if isinstance(term, Pairs) else term.fits(self.line)
            partly = isinstance(term, Reference) and not term.whole(self.line)
            yields = term.free or slot.is_flag or (whole and partly)
            if fits and not (yields or self._is_part_of_a_name(slot)):
                return Claim(slot)
        return None

    def after_a_choice(self) -> Claim | None:
        """The 5 5 of `wrong dice 5 5`: a value for a field that an earlier choice calls for."""
        chosen = self.values.values()
        due = [s for s in self.open() if any(choice in chosen for choice in s.field.shape.after)]
        due.sort(key=lambda slot: (slot.keyword == "bonus") != self.line.word.is_signed)
        return next((Claim(slot) for slot in due if slot.term.fits(self.line)), None)

    def by_sign(self) -> Claim | None:
        """A number with a sign is a bonus, in a struct that takes one."""
        takers = self.slots if self.line.word.is_signed else ()
        bonuses = (s for s in takers if s.keyword == "bonus" and (s.repeats or s in self.open()))
        return next(map(Claim, bonuses), None)

    def by_synonym(self) -> Claim | None:
        """An everyday word for a keyword, with a value after it; or a way to say `hidden`."""
        line = self.line
        for slot in self.open():
            if found := line.phrase(slot.secrets):
                return Claim(slot, found[1], found[0])
            if found := line.phrase(slot.synonyms):
                with line.peeking(found[1]):
                    if self._follows_a_synonym(slot):
                        return Claim(slot, found[1])
        return None

    def _follows_a_synonym(self, slot: Slot) -> bool:
        line = self.line
        is_a_name = line.ahead(-1).is_lower and line.word.text[:1].isupper()
        if slot.is_label:  # `using Wits`, and not `using the rope`
            return is_a_name
        # A slip in a member's name must be refused, and not become part of a new character's.
        elsewhere = any(value is UNSET and name != "name" for name, value in self.values.items())
        return bool(slot.names and is_a_name and not elsewhere) or slot.term.fits(line)

    def past_a_link(self) -> Claim | None:
        """A value after a word that only leads to it, as in `with fire` and `by 2`."""
        line, link = self.line, self.line.word
        if any(map(self.whole_name, self.open_positional())):  # someone may be called An
            return None
        with line.peeking(1):
            claim = self.on_sight() if link.is_bare else None
        if claim and link.key in self._links(claim):
            return claim._replace(skip=claim.skip + 1)
        return None

    def linked_choice(self) -> Claim | None:
        """`with strength` gives a choice that is needed, though `with` be another's keyword."""
        claim = self.past_a_link() if self.line.word.key in english.BEFORE_A_CHOICE else None
        if not (claim and claim.slot.field.required and isinstance(claim.slot.term, Choice)):
            return None
        with self.line.peeking(2):
            ends = self.line.done or self.by_keyword() or self.by_synonym()
        return claim if ends and not self.free() else None

    def _links(self, claim: Claim) -> set[str]:
        slot = claim.slot
        if slot.names and not claim.skip:
            # The one who acts is no target: `attack on Mei` is not Mei's attack.
            first = next((s for s in self.positional if s.names), None)
            acts = slot is first and not self.takes_several
            return set() if acts else english.BEFORE_A_TARGET
        is_a_level = slot.name in english.LEVELS and not claim.skip
        links = english.BEFORE_A_LEVEL if is_a_level else set[str]()
        if slot.is_number and not claim.skip and slot.keyword != "bonus":
            return links or (english.BEFORE_A_NUMBER if slot.takes_a_sign else set())
        return links | english.BEFORE_A_CHOICE | {"and"}

    def by_spelling(self) -> Claim | None:
        """A choice by another of its spellings, such as `weapon`. Text never ends at one."""
        choices = ((s, s.term) for s in self.open() if isinstance(s.term, Choice))
        hits = ((slot, self.line.phrase(term.spelt)) for slot, term in choices)
        return next((Claim(slot, hit[1], hit[0]) for slot, hit in hits if hit), None)

    def standing_alone(self) -> Claim | None:
        """A value, or a key and its value, that only one field could take."""
        tables = [s for s in self.open() if isinstance(s.term, Pairs) and s.term.begins(self.line)]
        tables = [slot for slot in tables if slot.is_main] or tables
        return self._value_alone() or (Claim(tables[0]) if len(tables) == 1 else None)

    def _value_alone(self) -> Claim | None:
        hits = ((slot, self.line.phrase(slot.alone)) for slot in self.open())
        claims = [Claim(slot, hit[1], hit[0]) for slot, hit in hits if hit]
        in_a_name = self.line.in_text  # where only its keyword tells it from more of the name
        claims = [c for c in claims if not (c.slot.gives_way and in_a_name)]
        claims = [claim for claim in claims if not self._is_part_of_a_name(claim.slot)]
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
