"""The names that a game's commands go by."""

from collections import defaultdict
from collections.abc import Collection

from ...domain.core.commands import Access, Command
from .english import third_person
from .line import Line, fold
from .terms import spaced

Kinds = list[type[Command]]


class Verbs:
    """Several commands can answer to one name. The one whose own name it is comes first."""

    def __init__(self, kinds: Collection[type[Command]]) -> None:
        owned = [(spaced(n), kind) for kind in kinds for n in (*kind.aliases, kind.type())]
        borrowed = [(spaced(n), kind) for kind in kinds for n in kind.borrows]
        self.owners = dict(owned)
        self.owners |= {name: kind for name, kind in borrowed if name not in self.owners}
        self._answering = defaultdict[str, Kinds](list)
        for name, kind in (*self.owners.items(), *owned, *borrowed):
            if kind not in self._answering[fold(name)]:
                self._answering[fold(name)].append(kind)
        if "roll" in self._answering:  # as dice bots have it
            self._answering.setdefault("r", self._answering["roll"])
        self._said_of = {fold(form): n for n in self.owners for form in (n, third_person(n))}

    def at(self, line: Line) -> tuple[Kinds, int] | None:
        """The commands that the next words name, and how many words those are."""
        return line.phrase(self._answering)

    def said_of_someone(self, line: Line) -> tuple[str, int] | None:
        """The name of the command that comes next, as `rolls` does in `Mei rolls`."""
        return line.phrase(self._said_of)

    def is_done_by_someone(self, name: str) -> bool:
        """Whether a command of this name is a character's own act."""
        return any(kind.access is Access.OWNER for kind in self._answering[fold(name)])

    def akin(self, kind: type[Command]) -> Kinds:
        """The other commands with a word in common, as `foe attack` has with `attack`."""
        words = set(kind.type().split("_"))
        others = dict.fromkeys(other for other in self.owners.values() if other is not kind)
        return [other for other in others if words & set(other.type().split("_"))]
