"""Reading a struct, field by field, and refusing whatever is in doubt."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, inspect

from ...domain.core import names
from ...domain.core.fields import Field, Shape
from ...domain.core.refusals import Malformed, Refusal
from . import durations, english
from .claims import Claim
from .dice import Notation, TrailingLabel, opens_with_dice
from .doubts import Unquoted, check_quoted
from .endings import Endings, TextKind
from .line import Line
from .party import check_for_a_name, claim_for_party, name_or_text
from .several import Either, Many
from .slots import Slot
from .terms import Choice, Reference, spaced
from .text import Advice, Nested, Phrase, Prose, check_spelling, in_doubt

# Holds the reason for a command that has no field for one.
SPARE_REASON = Slot(Field("a reason", Shape(inspect.StrType()), False, None), Prose())


class Filling(Endings):
    """Keywords come first, then bare values known on sight, then free text, and asides last."""

    def __init__(self, line: Line, slots: Sequence[Slot], positional: Sequence[Slot]) -> None:
        super().__init__(line, slots, positional)
        self.counted: dict[str, set[int]] = {}  # what the dice say of other fields
        self.bare_names: list[Slot] = []  # the fields given a name with no keyword, as typed

    def fill(self) -> None:
        """Read for as long as the next word is one of this struct's."""
        while not self.line.done:
            if (self.line.word.is_comma and not self._outer) or self.says_each():
                self.line.take()
            elif (said := self.duration()) and not self._takes(said):
                raise durations.refusal(said, self.slots)
            elif claim := claim_for_party(self) or self._next() or self._aside():
                self._read(claim)
            else:
                return

    def _takes(self, duration: str) -> bool:
        """Whether a field has a use for it: as a duration, or as the start of a name."""
        exact = durations.exact(self.line, self.slots)
        if exact and exact[0].name in self.values:
            raise Malformed(f'"{duration[:80]}" gives a second duration.')
        return bool(exact or self.free())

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
        values |= {slot.name: own for slot in self.missing() if slot.names == "actor"}

    def _further_characters(self) -> Slot | None:
        needed = (slot for slot in self.open_positional() if self.needs(slot))
        return next((slot for slot in needed if slot.names == "character"), None)

    def stray(self) -> Refusal:
        """Why the next word has no place."""
        line, unfilled = self.line, self.open_positional()
        if found := line.phrase({key: slot for slot in self.slots for key in slot.keywords}):
            return Malformed(f"{spaced(found[0].name).capitalize()} is given twice.")
        needed = [slot for slot in unfilled if self.needs(slot)]
        with line.peeking(1):
            goes_on = self.on_sight()
        if line.word.key == "to" and goes_on and goes_on.slot.is_number and not goes_on.skip:
            what = spaced(goes_on.slot.name).capitalize()
            return Malformed(f'{what} takes a number alone, not "to": that could mean a new total.')
        first = [slot for slot in unfilled[:1] if slot.names and line.word.text[:1].isalpha()]
        # A player need give no name, so theirs is more likely a slip for something else.
        unnamed = line.known.own and line.word.is_lower and goes_on and goes_on.slot not in needed
        if first and goes_on and goes_on.slot is not first[0] and not unnamed:  # the rest is sound
            return first[0].term.misfit(line, spaced(first[0].name))
        named = self.bare_names[-1:]  # as in `damage Mei, Xavier 2`
        if named and line.ahead(-1).is_comma and line.word.text.istitle() and goes_on:
            if line.called(named[0].names or "character"):
                return Malformed(f"This command takes one name: {line.shown} needs another line.")
            return named[0].term.misfit(line, named[0].name)
        suspects = needed if line.word.is_lower else first or needed
        if suspects and not line.nearest(self.keywords(), 0.8):
            near = [slot for slot in unfilled if line.nearest(slot.term.choices(line))]
            slot = (near or suspects)[0]
            return slot.term.misfit(line, spaced(slot.name))
        side_by_side = line.ahead(-1).figures[-1:].isdecimal() and line.word.figures.isdecimal()
        if side_by_side and "dice" in self.keywords():
            return Malformed(f"{line.shown} has no place here. Put dice before the faces thrown.")
        choices = [*self.keywords(), *(c for slot in unfilled for c in slot.term.choices(line))]
        if line.word.key in english.SECRECY:
            choices = [way for way in choices if way.partition(" ")[0] in english.SECRECY]
            if choices:
                return Malformed(
                    f"{line.shown} is not enough here. Did you mean {' or '.join(choices)}?"
                )
        return line.puzzled(f"{line.shown} has no place here.", choices)

    def _aside(self) -> Claim | None:
        """What a word that no field wants may still be: a link, a spelling, or a reason."""
        line = self.line
        if any(outer.on_sight() for outer in self._outer):
            return None
        return (
            self.by_spelling()
            or self.past_a_link()
            or self._reason(line.word.key * line.word.is_bare)
        )

    def _reason(self, key: str) -> Claim | None:
        if self._outer:  # as in `+2 for the high ground`
            sources = (
                s for s in self.open() if key == "for" and s.keyword == "from" and s.is_label
            )
            return next((Claim(slot, 1) for slot in sources), None)
        slot = next((slot for slot in self.slots if slot.keyword == "because"), SPARE_REASON)
        return Claim(slot, 1) if key in english.REASONS and slot.name not in self.values else None

    def _next(self) -> Claim | None:
        sure, free = self.linked_choice() or self.on_sight(), self.free()
        if sure and self._only_gives_a_reason(sure):
            return None
        if free and isinstance(free.term, Nested) and not self.by_keyword():
            return Claim(free)  # its first word is a command's name, though it be `void`
        theirs = [claim.skip for outer in self._outer if (claim := outer.by_keyword())]
        if sure and sure.skip >= max(theirs, default=0):
            return self._beside_text(sure, free) if free else sure
        if free is None or (self.values and any(outer.pull() for outer in self._outer)):
            return None
        return self._text(free)

    def _only_gives_a_reason(self, claim: Claim) -> bool:
        """Whether `for` leads to a reason, in a command where it is also a choice's keyword."""
        line, term = self.line, claim.slot.term
        if not (line.word.key in english.REASONS and claim.skip and isinstance(term, Choice)):
            return False
        with line.peeking(1):
            meant = line.done or term.fits(line) or line.nearest(term.choices(line))
        return claim.value is UNSET and not meant

    def _text(self, free: Slot) -> Claim | None:
        """The claim of the free field that is next, unless the word only leads up to something."""
        line, word = self.line, self.line.word
        if isinstance(free.term, Either) and word.text == "because":
            return None
        if free.is_label and word.is_lower and line.ahead(1).key and not self._outer:
            if word.key == "because":
                return None
            if isinstance(free.term, TrailingLabel) and free.term.is_introduced(line):
                line.take()
            elif word.key in english.REASONS and not free.field.required:
                raise in_doubt(line, f"{line.shown} could begin a reason: write because.")
            self._pass_a_lead(free)
        if line.word.is_bare:
            self._check_spelling(free)
        if line.word.is_bare and free.is_label and free.field.required:
            check_for_a_name(self, self.bare_names)
        return Claim(free)

    def _pass_a_lead(self, free: Slot) -> None:
        """The `with` of `inflict Mei with Dazed`. In `with a bang` it may be part of the name."""
        line, leads = self.line, english.BEFORE_A_NEW_NAME
        if line.word.key not in (english.BEFORE_A_TITLE if free.name == "title" else leads):
            return
        if line.ahead(1).is_lower and line.ahead(2).is_lower and line.ahead(2).key.isalpha():
            raise in_doubt(line, f"{line.shown} could lead to the {spaced(free.name)}: omit it.")
        line.take()

    def _beside_text(self, sure: Claim, free: Slot) -> Claim:
        """Keep another field from taking the first word of some text: `create Hidden Blade`."""
        line, what = self.line, spaced(free.name)
        if isinstance(sure.slot.term, Reference) and not (sure.skip or self.whole_name(sure.slot)):
            return self._part_of_a_name(sure, free)
        if sure.skip and not self.by_keyword() and self._is_text(sure, free):
            return Claim(free)
        if self._could_count(sure, free):
            raise in_doubt(line, f"{line.shown} looks like a count: give the {what} first.")
        is_no_text = isinstance(free.term, Nested | Notation)
        if not sure.skip or line.ahead(sure.skip).quoted or is_no_text:
            return sure
        its_own_name = sure.slot is free and not free.field.shape.word
        if its_own_name and isinstance(free.term, Prose):
            return Claim(free)
        if its_own_name or (free.field.required and sure.slot not in self.positional):
            why = f"{line.shown} could be a keyword, or part of the {what}."
            raise Malformed(f"{why} Give the {what} first, and put it in quotes if need be.")
        return sure

    def _could_count(self, sure: Claim, free: Slot) -> bool:
        """`equip Bram 2 Daggers` does not give them an Attack Power of 2."""
        line, left_out = self.line, sure.slot.field.shape.word and not sure.skip
        last = line.ahead(-2 if line.ahead(-1).is_comma else -1)
        left_out = left_out or (sure.slot.keyword == "bonus" and last.figures.isdecimal())
        before_a_name = free.is_label and free.field.required and line.ahead(1).key.isalpha()
        return bool(left_out and before_a_name) and line.word.figures.isdecimal()

    def _part_of_a_name(self, sure: Claim, free: Slot) -> Claim:
        line = self.line
        kind = sure.slot.names or "character"
        name = line.mention(kind)
        assert name
        owns = names.owner(name.text) != name.text
        if line.called(kind) and not line.word.quoted and self._needs_a_name(sure.slot, free):
            return sure
        # A word from the middle of a name is taken for it only if it is written as a name.
        midst = not line.name_from(names.loose_key(names.owner(name.text)), kind)
        if (
            line.word.quoted
            or (owns and line.known.own)
            or (midst and not line.word.text[0].isupper())
        ):
            return Claim(free)
        if owns or line.ahead(name.length).quoted:
            return sure
        if line.ahead(name.length).is_comma and self.takes_several and line.called(kind):
            return sure
        raise name_or_text(line, kind)

    def _needs_a_name(self, slot: Slot, free: Slot) -> bool:
        """Whether the line would be for nobody, if its next word were text: `give Mei rope`."""
        line, keywords = self.line, {*slot.keywords, "characters"}
        if line.known.own or not (self.takes_several and free.field.required):
            return False
        return not any(word.key in keywords for word in line.words[line.at :])

    def _is_text(self, synonym: Claim, free: Slot) -> bool:
        """`create Secret Agent` names someone, and so does `note Hidden Blade is here`."""
        line, word, following = self.line, self.line.word, self.line.ahead(1)
        if not synonym.slot.secrets or self.standing_alone():
            return False
        if synonym.slot not in self.positional and not word.is_lower:
            return True
        mentions = filter(None, map(line.mention, ("character", "thing")))
        if any(name.whole and name.length > synonym.skip for name in mentions):
            return True
        runs_on = following.is_bare and not line.source[word.end : following.start].strip()
        could_open = word.text.istitle() or (free.is_label and following.is_lower)
        if runs_on and could_open and word.text.lower() in english.SECRECY:
            with line.peeking(1):
                ends = not isinstance(free.term, Prose) and self.on_sight()
            if not ends:
                raise in_doubt(line, f"{line.shown} could ask for secrecy: put a colon after it.")
        return False

    def _check_spelling(self, free: Slot) -> None:
        """Keep text from swallowing a misspelt name or keyword."""
        line, length = self.line, len(self.line.word.text)
        for slot in self.open_positional()[: self.open_positional().index(free)]:
            alike = [name for name in slot.term.choices(line) if abs(len(name) - length) < 2]
            renamed = slot.names and line.known.bearers(line.word.text).keys() & line.known.of(
                slot.names
            )
            if slot.names and (renamed or line.nearest(alike, 0.66)):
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
        self._check_sign(slot)
        earlier, self.values[slot.name] = self.values.get(slot.name), UNSET
        self._bare = slot if slot in self.positional and not claim.skip else None
        if self._bare and slot.names:
            self.bare_names.append(slot)
        line.scopes.append(self)
        # Fields give way to a name, but not to dice or to each other.
        is_text = isinstance(getattr(slot.term, "item", slot.term), Phrase)
        self._takes_dice = isinstance(slot.term, Either) or (is_text and opens_with_dice(line))
        line.in_text = is_text and not (slot.gives_way or self._takes_dice)
        value = self._value(slot)
        line.in_text = self._takes_dice = False
        line.scopes.pop()
        self.values[slot.name] = earlier + value if earlier else value
        self.count(slot, line.counts)
        line.counts = set()

    def _check_sign(self, slot: Slot) -> None:
        """A +2 asks to add, so it must not fill a field that replaces what is there."""
        line, what = self.line, spaced(slot.name)
        if isinstance(slot.term, Either) and slot.term.free and line.word.figures[:1] in ("+", "-"):
            why = f"{line.shown} would replace the {what}, and not add to it."
            raise Advice(f"{why} Give the whole {what}: dice such as 2d8+4, or a number.")
        is_set = slot.is_number and slot.keyword == "to" and line.ahead(-1).key != "to"
        if is_set and line.word.figures.startswith("+"):
            raise Malformed(
                f"{line.shown} would be the new {what}, and not add to it: give the total."
            )

    def _value(self, slot: Slot) -> Any:
        line, term = self.line, slot.term
        due = (
            self.needs(s) or (s.is_main and not s.field.required and slot is SPARE_REASON)
            for s in self.open()
        )
        if isinstance(term, Prose) and not (self._outer or any(due)):
            return self._prose(slot, term)
        if slot.is_label and not line.word.quoted:
            return self._label(slot)
        by_sign = line.word.is_signed and not (self._bare or line.ahead(-1).key in slot.keywords)
        if isinstance(term, Many) and slot.repeats and by_sign:
            return [term.item.read(line)]  # one only, or `+2 5 5` would be three
        return None if slot.names and self._read_several(slot) else term.read(line)

    def _prose(self, slot: Slot, term: Prose) -> str:
        line, first = self.line, self.line.at
        public = not any(self.values.get(other.name) for other in self.slots if other.secrets)
        if line.word.quoted:
            if public and any(other.secrets for other in self.positional):
                check_quoted(line.word)
            return term.read_to_end(line)
        announced = not self._bare and line.ahead(-1).key in slot.keywords
        self._reading = TextKind.PROSE if self._bare or announced else TextKind.LOOSE_REASON
        prose = term.read_to_end(line)
        self._reading, text = TextKind.OTHER, Unquoted(line, first, slot, self.slots)
        if public:
            text.refuse(text.as_public())
        if slot.keyword == "because" or slot is SPARE_REASON:
            text.refuse(text.as_duration(is_spare=slot is SPARE_REASON))
            self._check_reason(text, first)
        return prose

    def _check_reason(self, text: Unquoted, first: int) -> None:
        lead = self.line.words[first - 1].key
        announced = lead in ("because", "reason", "from", "source")
        lacks = any(slot.is_number and slot.takes_a_sign for slot in self.open_positional())
        text.refuse(text.as_reason(announced=announced, lacks_a_number=lacks))
        for slot in self.open():
            if slot.keyword == "for" and isinstance(slot.term, Choice) and not announced:
                text.refuse(text.as_side(slot))

    def _label(self, slot: Slot) -> str:
        line, first = self.line, self.line.at
        line.naming, self._text_from = bool(self._bare), first
        label = slot.term.read(line)
        line.naming, text = False, Unquoted(line, first, slot, self.slots)
        line.guesses += bool(self._bare)
        if any(other.name == "dice" for other in self.slots):
            text.refuse(text.as_label())
        if self._bare and slot.name != "title":
            text.refuse(text.as_name(self._following()))
        elif slot.keyword == "from":
            self._check_reason(text, first)
        return label

    def _read_several(self, slot: Slot) -> bool:
        """`boost Mei, Tao` fills `characters`; a player's `attack Rat, Ogre` fills `targets`."""
        line, start, guesses = self.line, self.line.at, self.line.guesses
        plural = next((other for other in self.open() if other.name == f"{slot.name}s"), None)
        if plural is None and slot.name == "character" and line.known.own:
            plural = self._further_characters()
        if plural is None or not isinstance(plural.term, Many):
            return False
        items = plural.term.read(line)
        if len(items) < 2 or (plural.field.required and items[0] == line.known.own):
            line.at, line.guesses = start, guesses
            return False
        self.values[plural.name] = items
        return True
