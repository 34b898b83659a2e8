"""Unquoted text that has probably swallowed something else, and is refused until it is quoted."""

import re
from collections.abc import Iterator, Sequence

from ...domain.core import names
from ...domain.core.refusals import Malformed
from . import durations, english
from .line import Line, Word, fold
from .slots import Slot
from .terms import Number, spaced

_TIMES = r"[x×][0-9]+|[0-9]+[x×]"
_AMOUNT = re.compile(rf"[-+(]?[0-9]*d[0-9]+([-+*x×)].*)?|{_TIMES}|[0-9]+\.[0-9]+")
_BONUS = re.compile(r"[-+][0-9]+|\([-+][0-9]+\)|[a-z]{3,}\+[0-9]+")
_JOINED_UP = re.compile(r"(vs|dc|tn)\.?[0-9]+")
_OPENS_PRIVATELY = re.compile(rf"(?i)[(\[]?({english.NOT_FOR_THE_TABLE})\b")
_ENDS_PRIVATELY = re.compile(rf"(?i)[-–—,;.:!(\[] ?({english.NOT_FOR_THE_TABLE})\W*$")
_SECRECY = {fold(way) for way in english.secretive("secret")}
_ARTICLES = {"a", *english.BINDING}

# A word, and the rest of a sentence that says what else it could be.
Doubts = Iterator[tuple[Word, str]]


def has_words(words: Sequence[Word]) -> bool:
    """Whether these are more than figures and dice."""
    return any(word.key.isalpha() and len(word.key) > 2 for word in words)


def check_quoted(text: Word) -> None:
    """A shell makes it natural to quote a whole note, with the `secret:` that opens it."""
    opening, *rest = re.split(r":| (?=[A-Z])", text.text, maxsplit=1)
    if rest and fold(opening) in _SECRECY and (opening.islower() or f"{opening}:" in text.text):
        advice = "put it before the quotes. To publish it, send the command as JSON"
        raise Malformed(f'"{opening[:80]}" seems to ask for secrecy: {advice}.')


class Unquoted:
    """The text just read for `slot`, from the word `first` on. `slots` are its struct's."""

    def __init__(self, line: Line, first: int, slot: Slot, slots: Sequence[Slot]) -> None:
        self._line, self._slot, self._slots = line, slot, slots
        self._words = line.words[first : line.at]

    def refuse(self, doubts: Doubts) -> None:
        for word, why in doubts:
            what = spaced(self._slot.name) if self._slot.is_label else "text"
            advice = f"If it is part of the {what}, put that in quotes."
            raise Malformed(f'"{word.text[:80]}" {why}. {advice}')

    def as_label(self) -> Doubts:
        """A roll's label must not swallow a bonus or a Difficulty."""
        words = self._words
        first = next((at for at, word in enumerate(words) if has_words([word])), len(words))
        for at, word in enumerate(words):
            in_words = at > first or (self._slot.keyword == "to" and (at or not word.is_signed))
            if in_words and _BONUS.fullmatch(word.figures):
                takes_one = any(slot.keyword == "bonus" for slot in self._slots)
                advice = "give it a space, and no brackets" if takes_one else "there is none here"
                yield word, f"looks like a bonus: {advice}"
            if _JOINED_UP.fullmatch(word.figures):
                yield word, "looks like a Difficulty: put a space before its number"
        meant = english.SHORT_FOR.get(words[-1].key)
        if any(meant in slot.spellings() for slot in self._slots):
            yield words[-1], f"could be short for {meant}: spell it out"

    def as_public(self) -> Doubts:
        """Prose that the table will read must not open or close by asking for secrecy."""
        source, words = self._line.source, self._words
        hides = any(slot.secrets for slot in self._slots)
        remedy = ": move it earlier" if hides else ", and this command hides nothing"
        if hides and english.PERHAPS_FOR_THE_GM.match(source, words[0].start):
            yield words[0], "could ask for secrecy: begin with secret"
        last = words[-1].end
        opening = _OPENS_PRIVATELY.match(source, words[0].start)
        asks = opening if opening and opening.end() < last else None
        asks = asks or _ENDS_PRIVATELY.search(source, max(words[0].start, last - 80))
        if hides and asks:
            how = "whisper it" if self._line.known.is_player else "begin with secret"
            yield words[0]._replace(text=asks[1]), f"could ask for secrecy: {how}"
        ended = re.compile(r":| because\b").match(source, words[0].end)
        if ended and words[0].key in _SECRECY:
            yield words[0], f"could ask for secrecy{remedy}"
        for at in range(max(1, len(words) - 4), len(words)):
            closing, before = words[at:], source[: words[at].start].rstrip()[-1]
            apart = len(closing) > 1 or before in ",;.:!-–—" or not closing[0].key.isalpha()
            if apart and "".join(word.key for word in closing) in _SECRECY:
                yield closing[0], f"could ask for secrecy{remedy}"

    def as_name(self, following: Sequence[Slot]) -> Doubts:
        """A name that came with no keyword. `following` are the fields that could come next."""
        words = self._words
        if all(word.is_signed for word in words):
            yield words[0], "looks like a bonus, and has no place here"
        if len(words) > 1:
            creates = self._slot is self._slots[0] and self._slot.name == "name"
            if creates:
                yield from self._of_someone_new()
            if self._slot.name == "name" or any(slot.takes_numbers for slot in following):
                yield from self._amounts()
            if any(slot.name == "characters" for slot in self._slots):
                yield from self._another_name()
                yield from self._words_beside()
            elif any(slot.name == "character" for slot in self._slots):
                yield from self._one_name_too_many()
            if any(slot.keyword == "after" for slot in self._slots):
                yield from self._several_steps()
            yield from self._value_within(following)
            yield from self._reason_within()
            yield from self._secrecy_within()
        if self._slot.name == "name" and any(slot.name == "count" for slot in self._slots):
            yield from self._of_something_counted()
        if any(slot.name == "amount" and slot.may_be_negative for slot in following):
            yield from self._direction()

    def as_reason(self, *, announced: bool, lacks_a_number: bool) -> Doubts:
        """`announced` is whether it has a keyword of its own, such as `because`."""
        words = [word for word in self._words if not word.is_comma]
        counts = [word for word in words if _is_count(word)]
        others = [w for w in words if not (_is_count(w) or w.key in english.AROUND_A_COUNT)]
        if counts and not (announced or others):
            yield counts[0], "is a number that has no place here"
        last = words[-1]
        if lacks_a_number and re.fullmatch(_TIMES, last.figures):
            yield last, "could be a count: give it as a number, before the reason"
        if lacks_a_number and last.figures.isdecimal() and not self._slot.is_label:
            yield last, "could be a value: move it earlier"
        if any(slot.name == "characters" for slot in self._slots):
            yield from self._another_with_a_number(announced=announced)

    def as_duration(self, *, is_spare: bool) -> Doubts:
        """A reason must not swallow a duration. `is_spare` if the command has no field for it."""
        line, length = self._line, len(self._words)
        if any(slot.is_duration for slot in self._slots):
            for at, word in enumerate(self._words):
                with line.peeking(at - length):
                    said = durations.comes_next(line)
                if said[:1].isalpha():
                    yield word._replace(text=said), "could say how long it lasts: move it earlier"
        with line.peeking(-length - 1):  # at the `for` that led to it
            word, said = line.word, durations.comes_next(line)
        is_all_of_it = said.count(" ") == length and (word.key == "for" or said.endswith("s"))
        if (is_spare or is_all_of_it) and re.search("(round|turn|scene)s?$", said):
            yield word._replace(text=said), "is a duration, and this command takes none"

    def as_side(self, slot: Slot) -> Doubts:
        """Neither `+2 to the challengers` nor `-2 for Ira` is a reason. `slot` says whose it is."""
        line = self._line
        with line.peeking(-len(self._words)):
            line.at += line.word.key in ("to", "for")
            is_led = line.ahead(-1).key in ("to", "for")
            line.at += line.word.key == "the"
            word, name = line.word, line.mention("character")
            is_someone = name and line.called("character") and not line.ahead(name.length).key
            is_whose = is_someone or line.phrase(slot.alone)
        if is_led and is_whose:
            ways = " or ".join(f"for {way}" for way in slot.term.choices(line))
            yield word, f"could say which {slot.name} it is for: write {ways}"

    def _of_something_counted(self) -> Doubts:
        """One line gives one thing, to those named first, and its count is in figures."""
        line, words = self._line, self._words
        if count := english.A_COUNT_OF.match(line.source, words[0].start, words[-1].end):
            yield words[0]._replace(text=count[0].strip()), "looks like a count: give it in figures"
        if re.fullmatch(r"\([0-9]+\)", words[-1].text):
            yield words[-1], "looks like a count: give it without brackets"
        if len(words) == 1 and words[0].key in english.HARM:
            yield words[0], "would be given as an item: use the command that deals it"
        if (before := line.ahead(-len(words) - 1)).is_signed:
            raise Malformed(
                f'"{before.text}" is not clear: a count has no sign, and a bonus goes last.'
            )
        for at, word in enumerate(words[1:], 1):
            after_a_count = word.text == "with" and before.figures.isdecimal()
            if word.text in (*english.AND, "+", "plus") or after_a_count:
                yield word, "could join two things, and each needs a line of its own"
            if word.text in english.SHARING:
                yield word, "could ask to share it out: give what each one gets"
            if word.text == "to" and at + 1 < len(words) and self._is_in_play(at + 1):
                yield word, "could say who gets it, and someone is named already"

    def _of_someone_new(self) -> Doubts:
        first, *rest = self._words
        if first.figures.isdecimal() or (first.is_lower and first.key in english.COUNTS):
            yield first, "looks like a count, and each needs a line of its own"
        for word in rest[:-1]:
            if word.is_lower and word.key in english.BEFORE_A_TITLE:
                yield word, "seems to lead to the name: give only that"
            if word.text == "for" and any(slot.names == "member" for slot in self._slots):
                yield word, "could say who plays them, and no member is called that"
        flags = (slot for slot in self._slots if slot.is_flag and not slot.gives_way)
        if any(slot.keyword == rest[-1].text for slot in flags):
            yield rest[-1], "could be a keyword: put it straight after the name"

    def _another_name(self) -> Doubts:
        """The Xavier of `inflict Mei, Xavier Dazed`, whether or not there is one."""
        line, (first, second, *_) = self._line, self._words
        with line.peeking(-len(self._words)):
            name, after_a_comma = line.mention("character"), line.ahead(-1).is_comma
        if first.text in english.AND:
            yield second, "is not a character's name"
        if name and name.whole and name.length < len(self._words):
            yield first, "could be a second character: put a comma before it"
        if any(slot.name == "count" for slot in self._slots):
            like_a_name = first.text[0].isupper() or first.key not in _ARTICLES
        else:  # release 1.0 read `inflict Mei, Broken arm`
            like_a_name = first.text.istitle() and second.text.istitle()
        if after_a_comma and like_a_name and names.owner(first.text) == first.text:
            yield first, "is not a character's name, though it follows a comma"

    def _one_name_too_many(self) -> Doubts:
        """`equip Bram and Cora dagger`, in a command that is for one character."""
        line, first = self._line, self._words[0]
        with line.peeking(-len(self._words)):
            # `Mei learns Old Fist` is read as `learn "Mei", Old Fist`.
            listed = line.ahead(-1).is_comma and not line.ahead(-2).quoted
            is_someone = listed and not first.is_lower and line.called("character")
        if first.text in english.AND and self._words[1].text[0].isupper():
            yield self._words[1], "could be a second character, who needs another line"
        if is_someone and names.owner(first.text) == first.text:
            yield first, "could be a second character, who needs another line"

    def _words_beside(self) -> Doubts:
        words = self._words
        if found := english.BESIDE_A_NAME.search(" ".join(word.text for word in words)):
            yield words[0]._replace(text=found[0]), "would go into the name: omit it"

    def _several_steps(self) -> Doubts:
        """`links Gate then Guard` is not one link."""
        for word in self._words[1:-1]:
            if word.text in english.THEN | english.AND:
                yield word, "could join two: part them with a comma, and order them with after"

    def _value_within(self, following: Sequence[Slot]) -> Doubts:
        """The `a round` of `stunned a round`, and the `sev` of `bleeding sev 3`."""
        last = self._words[-1]
        if any(s.is_duration for s in self._slots) and (said := durations.closing(self._words)):
            yield last._replace(text=said), "could say how long it lasts: write as in for 2 rounds"
        if last.is_lower and self._line.word.figures.isdecimal():
            for slot in (s for s in following if s.is_number and not s.field.required):
                is_short = len(last.key) > 2 and slot.keyword.startswith(last.key)
                if is_short or (last.key in ("level", "lvl") and slot.name == "severity"):
                    yield last, f"could stand for {slot.keyword}: write that"

    def _amounts(self) -> Doubts:
        last = self._words[-1]
        in_brackets = re.fullmatch(r"\([0-9]+\)", last.text)
        if self._slot.name != "name" and (in_brackets or last.text in english.COUNTS):
            yield last, "looks like an amount: give it in figures alone"
        for at, word in enumerate(self._words):
            if _AMOUNT.fullmatch(word.figures):
                yield word, "looks like an amount, and only a whole number can be given"
            if at and word.text == "with" and last.figures.isdecimal():
                yield word, "seems to lead to values, and each needs its keyword"

    def _reason_within(self) -> Doubts:
        """`Cut from the fall` has a reason, but `Gift from the Gods` is a name."""
        words = self._words
        links = (at for at, w in enumerate(words[1:-1], 1) if w.text in ("from", "for"))
        if not self._line.done or (at := next(links, None)) is None:
            return
        if words[-1].is_lower or any(map(self._is_in_play, range(at + 1, len(words)))):
            yield words[at], "could begin a reason: write because"

    def _is_in_play(self, at: int) -> bool:
        line, word = self._line, self._words[at]
        with line.peeking(at - len(self._words)):
            mentioned = line.mention("character") or line.mention("thing")
        return bool((mentioned and not word.is_lower) or line.known.bearers(word.text))

    def _secrecy_within(self) -> Doubts:
        """`Cursed secret` and `a hidden Assassin`, though not `the secret door`."""
        words, hides = self._words, any(slot.secrets for slot in self._slots)
        for at, word in enumerate(words):
            if not (at and word.is_lower and word.key in english.SECRECY):
                continue
            if at + 1 == len(words) and not (hides or words[at - 1].is_lower):
                yield word, "could ask for secrecy, and this command hides nothing"
            if at + 1 < len(words) and hides and words[at + 1].text.istitle():
                yield word, "could ask for secrecy: put it after the name"

    def _direction(self) -> Doubts:
        """Neither `stress down 1` nor `stress = 3` adds to a counter."""
        line, last = self._line, self._words[-1]
        if not line.word.figures.isdecimal():
            return
        if last.is_lower and last.key in english.DIRECTIONS and len(self._words) > 1:
            yield last, "could say which way: give the change with + or -"
        if "=" in line.source[last.end : line.word.start]:
            raise Malformed("That number is a change, and not a new value: give it with + or -.")

    def _another_with_a_number(self, *, announced: bool) -> Doubts:
        """The `and Tao 3` of `damage Mei 2 and Tao 3`."""
        line, words = self._line, self._words
        for at, word in enumerate(words):
            if words[at - 1].key in ("and", ",") if at else not announced:
                with line.peeking(at - len(words)):
                    name = line.mention("character")
                    line.at += name.length if name else 0
                    numbered = name and name.whole and Number().fits(line)
                if numbered:
                    yield word, "seems to have a number too, and needs a line of their own"


def _is_count(word: Word) -> bool:
    in_figures = re.fullmatch(r"[-+#]?[0-9]+", word.figures) or _AMOUNT.fullmatch(word.figures)
    return bool(in_figures) or word.key in english.COUNTS
