"""A campaign at one moment. Each game extends `Character`, `Table` and `Rules`."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from msgspec import field
from msgspec.structs import replace

from .names import fresh, same
from .values import V, Value, doc, without

Role = Literal["storyteller", "player", "spectator", "bot"]


class Identity(Value, kw_only=True):
    """Who a character is, in any game. `player` is a member's id; a sheet shows the name."""

    id: str
    name: str
    player: str | None = None
    npc: bool = False
    hidden: bool = False
    retired: bool = False
    external_id: Annotated[str | None, doc("Such as its token's id in a VTT")] = None

    def identity(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Identity.__struct_fields__}


class Character(Identity):
    """One character's aggregate.

    A field named `memo` holds bookkeeping, which is never narrated.
    """

    def sheet(self) -> Identity:
        """The character as shown: the stored values, and those worked out from them."""
        return self

    def conceal(self) -> Self:
        """The character with its secrets blanked."""
        return self

    def is_concealed(self) -> bool:
        """Whether `conceal` blanks values that the character would need in another campaign."""
        return False

    def check(self) -> None:
        """Refuse values set by hand that break a rule which their types cannot state."""

    def carried(self) -> Self:
        """The character as it arrives in another campaign: without what belonged to a Scene."""
        return self


class Rules(Value, kw_only=True):
    """A campaign's house rules."""

    trust_players: Annotated[bool, doc("Players may apply effects to their own characters")] = False


class Table(Value, kw_only=True):
    """What a game keeps that belongs to no one character."""

    rules: Rules = field(default_factory=Rules)

    def sheet(self) -> Value:
        """The table as shown. Its fields appear beside the characters in a campaign's overview."""
        return self

    def conceal(self) -> Self:
        """The table with its secrets blanked and its hidden things gone."""
        return self

    def things(self) -> Mapping[str, str]:
        """The names, by id, of what commands can refer to here, such as foes."""
        return {}

    def free_name(self, name: str, *, hidden: bool) -> str:
        """A new thing's name, refused if it is in use.

        Hidden things are never compared, since a refusal would give them away.
        """
        return fresh(name, () if hidden else self.conceal().things().values())


def oldest_first(things: Mapping[str, V]) -> list[V]:
    """By the entry in each one's id, since a thing that a void brings back is put in last."""

    def age(id: str) -> tuple[int, int, str]:
        return int(id.rpartition("_")[2]), len(id), id  # of one entry's, imp-9 is before imp-10

    return [things[id] for id in sorted(things, key=age)]


class Marks(Value):
    """The entries at which the latest Session started and the latest Scene ended."""

    session_started: int = 0
    scene_ended: int = 0


class Clock(Value):
    """The latest Session and Scene. Scenes count from 1 in each Session."""

    session: int = 0
    scene: int = 0
    running: bool = False
    session_title: str | None = None
    scene_title: str | None = None
    memo: Marks = Marks()

    def in_this_session(self, entry: int) -> bool:
        """A Session stays the current one until the next starts."""
        return entry >= self.memo.session_started

    def in_this_scene(self, entry: int) -> bool:
        return entry > self.memo.scene_ended


class Member(Value):
    id: str
    role: Role


class Flag(Value):
    """A member's doubt about an entry, until the Storyteller closes it."""

    flag: int
    flagged: int
    member: str
    reason: str | None


class Facts(Value):
    """What is true of the ledger itself, such as its members. No void changes it."""

    name: str = ""
    members: dict[str, Member] = {}
    commitment: str = ""
    flags: dict[int, Flag] = {}
    archived: bool = False
    trusted: tuple[str, ...] = ()  # the bots that may admit players, and act for any linked member


C = TypeVar("C", bound=Character)
T = TypeVar("T", bound=Table)


class Campaign(Value, Generic[C, T]):
    """Everything as it stands after entry number `entry`.

    `versions` counts the events in each character's stream, oldest character first. It outlives
    a voided character, so that no id is used twice.
    """

    system: str
    table: T
    entry: int = 0
    facts: Facts = Facts()
    clock: Clock = Clock()
    characters: dict[str, C] = {}
    versions: dict[str, int] = {}

    def cast(self) -> list[C]:
        """The characters, oldest first."""
        return [self.characters[id] for id in self.versions if id in self.characters]

    def names(self) -> dict[str, str]:
        return {id: character.name for id, character in self.characters.items()}

    def bound_to(self, external_id: str, *, hidden: bool = True) -> str | None:
        """The character with an external id, unless that is also someone's id or name."""
        known = [c for c in self.characters.values() if hidden or not c.hidden]
        bound = [c for c in known if c.external_id == external_id]
        if not bound or any(external_id == c.id or same(external_id, [c.name]) for c in known):
            return None
        return min(bound, key=attrgetter("hidden")).id

    def with_character(self, id: str, character: C | None) -> Self:
        """The campaign after one more event in a character's stream; None removes them."""
        characters = (
            {**self.characters, id: character} if character else without(self.characters, id)
        )
        versions = {**self.versions, id: self.versions.get(id, 0) + 1}
        return replace(self, characters=characters, versions=versions)

    def conceal(self) -> Self:
        """The campaign as the table may know it."""
        seen = {id: c.conceal() for id, c in self.characters.items() if not c.hidden}
        return replace(self, table=self.table.conceal(), characters=seen)
