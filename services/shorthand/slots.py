"""A struct's fields as shorthand sees them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...domain.core.fields import Field
from ...domain.core.values import Kind, plain
from .english import SYNONYMS, secretive
from .known import Known
from .line import fold
from .several import Many, Pairs
from .terms import Choice, Flag, Number, Reference, Term, spaced
from .text import Phrase, Prose


@dataclass(frozen=True, eq=False)
class Slot:
    field: Field
    term: Term

    @property
    def name(self) -> str:
        return self.field.name

    @cached_property
    def default(self) -> Any:
        return None if self.field.required else plain(self.field.default)

    @property
    def names(self) -> Kind | None:
        """What it takes the name of, or the names."""
        term = self.term.item if isinstance(self.term, Many) else self.term
        return term.kind if isinstance(term, Reference) else None

    @property
    def is_flag(self) -> bool:
        return isinstance(self.term, Flag)

    @property
    def is_main(self) -> bool:
        """Whether a key with no keyword is meant for this field, and not for its rivals."""
        return self.field.required or "like_a_needed_one" in self.field.shape.read

    @property
    def gives_way(self) -> bool:
        return "after_a_name" in self.field.shape.read

    @property
    def is_a_unit(self) -> bool:
        return "as_a_unit" in self.field.shape.read

    @cached_property
    def is_duration(self) -> bool:
        """Whether it says how long something lasts, as `rounds` and `until` do."""
        if isinstance(self.term, Choice):
            return self.keyword == "until"
        return self.is_a_unit and not self.field.required

    @property
    def repeats(self) -> bool:
        """Whether its keyword may come again, as in `bonus +2 bonus +1`."""
        return isinstance(self.term, Many) and not self.term.of_numbers

    @property
    def keyword(self) -> str:
        return spaced(self.field.shape.word or self.name)

    @cached_property
    def keywords(self) -> dict[str, str]:
        """Every keyword for it, by key."""
        return {fold(word): spaced(word) for word in (self.name, self.keyword)}

    @property
    def is_number(self) -> bool:
        return isinstance(self.term, Number)

    @property
    def takes_numbers(self) -> bool:
        return self.is_number or isinstance(self.term, Pairs)

    @property
    def may_be_negative(self) -> bool:
        return (getattr(self.field.shape.type, "ge", None) or 0) < 0

    @property
    def is_label(self) -> bool:
        """Whether it takes a few words of the sender's own, such as a new name."""
        return isinstance(self.term, Phrase) and not isinstance(self.term, Prose)

    @property
    def takes_a_sign(self) -> bool:
        """A bare +2 is never a Difficulty or an entry's number."""
        return self.keyword != "vs" and self.field.shape.names != "entry"

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """Everyday words for its keyword, by key."""
        return {fold(word): word for word in SYNONYMS.get(self.keyword, ())}

    @cached_property
    def secrets(self) -> dict[str, Any]:
        """Those of its values that hide something, by the key of each way to say so."""
        if self.is_flag:
            return {fold(way): True for way in secretive(self.keyword)}
        values = self.alone.values()
        return {fold(way): value for value in values for way in secretive(spaced(value))}

    @cached_property
    def alone(self) -> dict[str, Any]:
        """The values that say by themselves which field they are for, by key."""
        if self.is_flag:
            on = dict.fromkeys(self.keywords, True)
            return on if self.default is False else on | {f"no{key}": False for key in on}
        if isinstance(self.term, Choice):
            return {key: value for key, value in self.term.values.items() if value != self.default}
        return {}

    def spellings(self) -> list[str]:
        """What a slip of the finger might have been meant for."""
        values = (spaced(value) for value in self.alone.values() if isinstance(value, str))
        return [*self.keywords.values(), *values]

    def write(self, value: Any, known: Known, *, bare: bool) -> str:
        if self.is_flag:
            return self.keyword if value else f"no {self.keyword}"
        is_a_bonus = bare and self.keyword == "bonus" and self.is_number
        written = f"{value:+}" if is_a_bonus else self.term.write(value, known)
        return written if bare else f"{self.keyword} {written}"

    def usage(self, *, bare: bool) -> str:
        if self.is_flag:
            return f"no {self.keyword}" if self.default else self.keyword
        if not bare:
            return f"{self.keyword} {self.term.usage(self.name)}"
        return self.name.upper() + " …" * isinstance(self.term, Many | Pairs)
