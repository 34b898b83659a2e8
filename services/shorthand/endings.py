"""Where a struct's unquoted text ends: at a word that surely, or perhaps, begins another field."""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import UNSET

from . import doubts, english
from .claims import Claim, Claims
from .line import Line, Pull
from .slots import Slot


class TextKind(Enum):
    """What sort of text is being read, since that decides which words end it."""

    OTHER = auto()
    PROSE = auto()
    LOOSE_REASON = auto()  # prose that no keyword of the command's own has announced


class Endings(Claims):
    """A struct with one of its fields being read."""

    def __init__(self, line: Line, slots: Sequence[Slot], positional: Sequence[Slot]) -> None:
        super().__init__(line, slots, positional)
        self._outer = [scope for scope in line.scopes if isinstance(scope, Endings)]
        self._bare: Slot | None = None  # the field being read, if it came without a keyword
        self._reading = TextKind.OTHER
        self._takes_dice = False  # whether the field being read is dice or a number
        self._text_from = 0  # the first word of the text being read

    def pull(self) -> Pull:
        if self._reading is not TextKind.OTHER:
            claim = self.by_keyword()
            if self._reading is TextKind.LOOSE_REASON:
                claim = claim or self.by_sign() or self.by_synonym()
            elif not claim and (synonym := self.by_synonym()) and synonym.slot.is_label:
                claim = synonym
            ends = claim and not claim.slot.gives_way and self._is_complete(claim)
            return Pull.CLEAR if ends else Pull.NONE
        if (pull := self._pull()) or not (self.line.naming and self.line.word.is_lower):
            return pull
        if not self._ends_a_name():
            return Pull.NONE
        if self.line.word.key in english.PARTICLES:
            return Pull.NONE if self.line.ahead(-1).is_lower else Pull.DOUBTFUL
        return Pull.CLEAR

    def _pull(self) -> Pull:
        if self.duration() or self.says_each():
            return Pull.CLEAR
        if self._takes_dice and self.line.word.text == "because":
            return Pull.CLEAR
        claim = self.by_keyword() or self.after_a_choice()
        if not claim and (bare := self.by_position(whole=True)):
            return Pull.CLEAR if bare.slot in self._following() else Pull.DOUBTFUL
        if claim := claim or self.standing_alone() or self.by_sign():
            an_everyday_word = isinstance(claim.value, str) and claim.skip == 1
            return Pull.DOUBTFUL if an_everyday_word else Pull.CLEAR
        if claim := self.by_synonym():
            return self._pull_of_synonym(claim)
        if self._is_half_a_secret():
            return Pull.DOUBTFUL
        # Of two free fields side by side, the first takes one word.
        crowded = any(slot.term.free and slot.field.required for slot in self._following())
        return Pull.CLEAR if crowded else Pull.NONE

    def says_each(self) -> bool:
        """The last word of `20 gold each`, which only says what the command does anyway."""
        line = self.line
        if not (line.word.is_lower and line.word.key in english.EACH and self.takes_several):
            return False
        if line.in_text and not self._is_shared_out():
            return False
        with line.peeking(1):
            ends = line.done or line.word.key in (",", *english.REASONS) or self.on_sight()
        return bool(ends and self.values.keys() & {"character", "characters"})

    def _is_shared_out(self) -> bool:
        """Whether `each` may follow the text being read, as it does not in `a coin for each`."""
        line = self.line
        several = "characters" in self.values or any(slot.name == "count" for slot in self.slots)
        return line.naming and several and line.ahead(-1).key not in {"of", *english.LINKS}

    def _pull_of_synonym(self, claim: Claim) -> Pull:
        """`Shade secret` hides Shade, but `Deep Secret` is a name and `to stay hidden` a label."""
        line = self.line
        if claim.value is UNSET or claim.skip > 1 or not line.word.key.isalpha():
            return Pull.CLEAR
        if not self._is_a_last_word():
            return Pull.NONE
        before, is_noun = line.ahead(-1), line.word.key == "secret"
        if self._describes():
            return Pull.NONE
        if line.naming:
            return Pull.DOUBTFUL if is_noun and before.is_lower else Pull.CLEAR
        return Pull.DOUBTFUL if is_noun or before.is_lower else Pull.CLEAR

    def _is_half_a_secret(self) -> bool:
        """A closing `secret`, where only `secret difficulty` and the like would hide anything."""
        line = self.line
        if line.word.key not in english.SECRECY or not any(slot.secrets for slot in self.open()):
            return False
        if (someone := line.mention("character")) and someone.whole:
            return False
        return not self._describes() and self._is_a_last_word()

    def _describes(self) -> bool:
        """Whether the next word says how something is, as in `to keep the door hidden`."""
        recent = self.line.words[max(self._text_from, self.line.at - 4) : self.line.at]
        return any(word.key in english.OF_A_STATE for word in recent)

    def _is_a_last_word(self) -> bool:
        """Whether the next word has no capital, and the text would end after it."""
        line = self.line
        with line.peeking(1):
            ends = line.done or line.word.is_comma or self.on_sight()
        return bool(ends) and line.word.is_lower

    def _ends_a_name(self) -> bool:
        """Whether the next word leads to a reason or a value: `Wounded because`, `Warden with`."""
        line, key = self.line, self.line.word.key
        if key in english.REASONS and not self._outer and not line.ahead(1).is_comma:
            so_far = line.words[self._text_from : line.at]
            if line.ahead(1).key and (key == "because" or not doubts.has_words(so_far)):
                return True
        with line.peeking(1):
            return key in english.LINKS and not line.done and self._pull() is Pull.CLEAR

    def _following(self) -> list[Slot]:
        """The fields that could come right after the bare one being read."""
        after = self.positional[self.positional.index(self._bare) + 1 :] if self._bare else ()
        unfilled = [slot for slot in after if slot.name not in self.values]
        last = next((i for i, slot in enumerate(unfilled) if slot.field.required), len(unfilled))
        return unfilled[: last + 1]

    def _is_complete(self, claim: Claim) -> bool:
        """Whether a keyword has its value after it, or is a flag that ends the line."""
        with self.line.peeking(claim.skip):
            is_whole = claim.value is not UNSET and (claim.slot.is_flag or claim.skip > 1)
            if claim.slot.is_flag or (is_whole and self._reading is TextKind.LOOSE_REASON):
                return self.line.done
            return claim.slot.term.fits(self.line)
