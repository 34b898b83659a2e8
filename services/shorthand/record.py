"""A struct as a term: a command, or something nested in one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

import msgspec
from msgspec import inspect

from ...domain.core.fields import Shape, fields_of, shape_of
from ...domain.core.names import noun_for
from ...domain.core.refusals import Malformed, Refusal
from ...domain.core.values import LONGEST_NAME
from ...domain.core.words import listed
from .dice import Face, Notation, TrailingLabel
from .filling import Filling
from .known import Known
from .line import Line
from .several import Either, Many, Pairs
from .slots import Slot
from .terms import Anything, Choice, Flag, Number, Reference, Sides, Term, spaced
from .text import Nested, Phrase, Prose

_DICE_TERMS = {"notation": Notation, "face": Face, "trailing_label": TrailingLabel}


def term_of(shape: Shape, thing: str) -> Term:
    """`thing` is what the game calls the things on its table."""
    match shape.type:
        case _ if shape.typed_as:
            return _DICE_TERMS[shape.typed_as]()
        case _ if shape.nested:
            return Nested()
        case inspect.BoolType():
            return Flag()
        case inspect.IntType():
            return (
                Number("an entry's number")
                if shape.names == "entry"
                else Number(spellings=shape.spellings)
            )
        case inspect.StrType() if shape.names:
            return Reference(shape.names, noun_for(shape.names, thing))
        case inspect.StrType(max_length=most):
            return Prose() if (most or 0) > LONGEST_NAME else Phrase()
        case inspect.LiteralType():
            return _choice(cast("Any", shape.type).values, shape.spellings)
        case inspect.EnumType(cls=kind):
            return _choice([member.value for member in cast("Any", kind)], shape.spellings)
        case inspect.UnionType(types=types) if all(
            isinstance(t, inspect.LiteralType) for t in types
        ):
            return _choice(
                [value for t in cast("Any", types) for value in t.values], shape.spellings
            )
        case inspect.UnionType(types=types):
            return Either([term_of(shape_of(type), thing) for type in types])
        case inspect.CollectionType(item_type=item):
            term = term_of(shape_of(item), thing)
            return Many(term, of_structs=isinstance(term, Record))
        case inspect.DictType(key_type=key, value_type=value):
            return Pairs(term_of(shape_of(key), thing), term_of(shape_of(value), thing))
        case inspect.StructType(cls=struct):
            return Record(struct, thing)
        case _:
            return Anything()


def _choice(values: Sequence[Any], spellings: Mapping[str, str]) -> Term:
    words = [value for value in values if isinstance(value, str)]
    numbers = [value for value in values if isinstance(value, int)]
    if words and numbers:
        return Either([Sides(numbers), Choice(words, spellings)])
    return Choice(words, spellings) if words else Sides(numbers)


class Record(Term):
    """Its `positional` fields need no keyword. A struct that declares none has them derived."""

    def __init__(self, struct: type[msgspec.Struct], thing: str) -> None:
        self.slots = [Slot(field, term_of(field.shape, thing)) for field in fields_of(struct)]
        by_name = {slot.name: slot for slot in self.slots}
        declared: str | None = getattr(struct, "positional", None)
        self.positional = (
            self._derived() if declared is None else [by_name[name] for name in declared.split()]
        )
        self.free = bool(self.positional) and self.positional[0].term.free
        self.wanted = self.positional[0].term.wanted if self.positional else self.usage("")

    @property
    def takes_dice(self) -> bool:
        """Whether dice such as `2d6` may come with no keyword."""
        return any(isinstance(slot.term, Notation | Sides) for slot in self.positional)

    def _derived(self) -> list[Slot]:
        """Those it needs, those that name something, and its number if it has only one."""
        numbers = [slot for slot in self.slots if slot.is_number and not slot.gives_way]
        return [
            slot
            for slot in self.slots
            if slot.field.required or slot.field.shape.names or [slot] == numbers
        ]

    def filling(self, line: Line) -> Filling:
        return Filling(line, self.slots, self.positional)

    def fits(self, line: Line) -> bool:
        return self.filling(line).begins()

    def read(self, line: Line) -> Any:
        filling, start = self.filling(line), line.at
        filling.fill()
        if line.at == start or (filling.missing() and super().fits(line) and not line.pull()):
            raise filling.stray()
        return self.finish(filling)

    def finish(self, filling: Filling) -> dict[str, Any]:
        values = filling.values
        for name, counts in filling.counted.items():
            if len(said := counts | {values.setdefault(name, min(counts))}) > 1:
                detail = f"The number of dice is the {spaced(name)}"
                raise Malformed(f"{detail}, so it cannot be both {listed(sorted(said))}.")
        if missing := filling.missing():
            needs = (f"{spaced(slot.name)} ({slot.term.wanted})" for slot in missing)
            raise Malformed(f"That still needs {listed(needs)}.")
        return values

    def write(self, value: Any, known: Known, *, keywords: bool = False) -> str:
        """With `keywords`, only the first field goes without."""
        given = [
            s for s in self.slots if s.field.required or value.get(s.name, s.default) != s.default
        ]
        order = [
            *(s for s in self.positional if s in given),
            *(s for s in given if s not in self.positional),
        ]
        # Whatever has keywords of its own goes last, so as to take none of these.
        order[1:] = sorted(order[1:], key=lambda slot: nested(slot) is not None)
        order.sort(key=lambda slot: isinstance(slot.term, Nested))
        return " ".join(self._written(order, value, known, keywords=keywords))

    def _written(
        self, order: list[Slot], value: Any, known: Known, *, keywords: bool
    ) -> Iterator[str]:
        for slot in order:
            bare = slot is order[0] if keywords else not slot.field.shape.word
            yield slot.write(value[slot.name], known, bare=bare and slot in self.positional)

    def parts(self) -> Iterator[tuple[Slot, bool]]:
        """Its fields in the order of their usage, and whether each is shown bare."""
        rest = [slot for slot in self.slots if slot not in self.positional]
        for slot in (*self.positional, *sorted(rest, key=lambda slot: not slot.field.required)):
            yield slot, slot in self.positional and not slot.field.shape.word

    def usage(self, name: str) -> str:
        """What it needs and what goes bare, with […] for the rest."""
        main = [(s, bare) for s, bare in self.parts() if s.field.required or s in self.positional]
        usages = [(slot.usage(bare=bare), slot.field.required) for slot, bare in main]
        more = ["[…]"] * (len(main) < len(self.slots))
        return " ".join([*(usage if needed else f"[{usage}]" for usage, needed in usages), *more])

    def choices(self, line: Line) -> Iterable[str]:
        return [choice for slot in self.positional[:1] for choice in slot.term.choices(line)]

    def misfit(self, line: Line, what: str) -> Refusal:
        first = self.positional[0].term if self.positional else super()
        return first.misfit(line, what)


def nested(slot: Slot) -> Record | None:
    """The struct that a field holds, or holds several of."""
    term = slot.term
    term = term.item if isinstance(term, Many) else term.value if isinstance(term, Pairs) else term
    return term if isinstance(term, Record) else None
