"""A Chain, and the state of each of its links."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from ...core.values import Amount, Name, Natural, Value, doc, read
from ..outcomes import Secrecy
from ..state import Difficulty, Element

MOST_LINKS = 50

LinkKind = Literal["challenge", "time", "participation"]
LinkState = Literal["waiting", "open", "filled", "passed", "closed"]
Ending = Literal["passed", "closed"]


class LinkPlan(Value):
    """A link as the Storyteller states it."""

    positional: ClassVar[str] = "name kind element"

    name: Name
    kind: Annotated[LinkKind, read("after_a_name")] = "challenge"
    element: Annotated[
        Element | None, doc("Any that the taker likes, if left out"), read("after_a_name")
    ] = None
    difficulty: Annotated[Difficulty | None, doc("Or grade it once it is rolled", word="vs")] = None
    after: Annotated[
        tuple[Name, ...], Meta(max_length=MOST_LINKS), doc("It opens once any of these is passed")
    ] = ()
    penalty: Annotated[
        Amount, doc("On this Challenge; or on all of them, while this participation link is empty")
    ] = 0
    hidden: Annotated[bool, doc("A secret until it opens")] = False
    secrecy: Annotated[Secrecy, doc("What the table may not see of its roll")] = "open"
    hint: Annotated[Name | None, doc("What the table is told of a hidden Difficulty")] = None


class Link(Value, kw_only=True):
    """A link on the table. `taken_by` rolled it or fills it, from entry `taken_in`.

    A time or participation link has `passed` as its `ending` from when it was first filled.
    """

    name: str
    kind: LinkKind
    element: Element | None
    difficulty: Difficulty | None
    after: tuple[str, ...]
    penalty: Natural | None
    hidden: bool
    secrecy: Secrecy
    hint: str | None
    state: LinkState = "waiting"
    taken_by: str | None = None
    taken_in: int | None = None
    ending: Ending | None = None
    worsened_in: tuple[int, ...] = ()

    @property
    def is_secret(self) -> bool:
        return self.hidden and self.state == "waiting"

    @property
    def imposes_penalty(self) -> bool:
        """An empty participation link puts its Penalty on all the Chain's Challenges."""
        return self.kind == "participation" and self.state == "open"

    def settled(self, passed: set[str]) -> Self:
        """With its state worked out, given the links that have been passed."""
        if self.taken_by:
            state = self.ending if self.ending and self.kind == "challenge" else "filled"
        else:
            state = "open" if not self.after or passed & set(self.after) else "waiting"
        return replace(self, state=state)


class ChainSheet(Value):
    """`penalty` is what empty participation links add to each of its Challenges just now."""

    id: str
    name: str
    penalty: int
    links: tuple[Link, ...]


class Chain(Value):
    """It came to the table in entry `begun_in`."""

    id: str
    name: str
    begun_in: int
    links: tuple[Link, ...]

    def link(self, name: str) -> Link | None:
        return next((link for link in self.links if link.name == name), None)

    def with_links(self, links: Iterable[Link]) -> Self:
        links = tuple(links)
        passed = {link.name for link in links if link.ending == "passed"}
        return replace(self, links=tuple(link.settled(passed) for link in links))

    def change(self, name: str, **changes: Any) -> Self:
        return self.with_links(
            replace(link, **changes) if link.name == name else link for link in self.links
        )

    def penalty(self) -> int:
        return sum(link.penalty or 0 for link in self.links if link.imposes_penalty)

    def conceal(self) -> Self:
        seen = {link.name: link for link in self.links if not link.is_secret}

        def concealed(link: Link) -> Link:
            link = replace(link, after=tuple(name for name in link.after if name in seen))
            return link if link.secrecy == "open" else replace(link, difficulty=None, penalty=None)

        return replace(self, links=tuple(map(concealed, seen.values())))

    def sheet(self) -> ChainSheet:
        return ChainSheet(self.id, self.name, self.penalty(), self.links)
