"""One command being decided: the state, who sent it, the dice, and the entries it names."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from typing import Any, Generic, Self

from msgspec.structs import replace

from .commands import Command
from .dice import Dice, DiceFrom, Faces, Misfit, Pool, Throw, check_size, origin
from .entries import Entry, History, Place, Record, Secret, recall
from .events import Event
from .game import Game
from .names import is_nameless, numbered_id
from .other_past import OtherPast
from .refusals import Gone, Missing, Refusal
from .state import C, Campaign, Clock, Member, T


class Play(Generic[C, T]):
    """The context in which one command is decided.

    It collects the events, throws and secrets for the entry.
    """

    def __init__(
        self,
        game: Game,
        campaign: Campaign[C, T],
        sender: Member,
        dice: Dice,
        history: History,
        *,
        sees_all: bool = True,
    ) -> None:
        self.game = game
        self.entry = campaign.entry + 1
        self.campaign = replace(campaign, entry=self.entry)
        self.sender = sender
        self.history = history
        self.sees_all = sees_all
        self.events: list[Event] = []
        self.throws: list[Throw] = []
        self.secrets: list[Secret] = []
        self.dice = dice
        self.place: Place = (self.entry,)
        self.kept: list[Throw] = []  # an amended entry's throws, to use again where they fit
        self.kept_ids: list[tuple[str, str]] = []  # likewise, what it created: by kind and id

    def at(self, entry: int, place: Place) -> Self:
        """Decide as entry number `entry`, which counts at `place` in the order of play."""
        if (entry, place) != (self.entry, self.place):
            self.entry, self.place = entry, place
            self.campaign = replace(self.campaign, entry=place[0])
        return self

    @property
    def table(self) -> T:
        return self.campaign.table

    @property
    def clock(self) -> Clock:
        return self.campaign.clock

    def decide(self, command: Command) -> None:
        if command.rolls:
            self.require_session()
        for event in command.decide(self):
            self.record(event)

    def record(self, event: Event) -> None:
        self.campaign: Campaign[Any, Any] = event.apply(self.campaign)
        self.events.append(event)

    def require_session(self) -> None:
        if not self.clock.running:
            raise Refusal("no_session", "No Session is running: start one first.")

    def in_this_scene(self, entry: int) -> bool:
        """Whether an earlier entry counts in the current Scene, wherever it was recorded."""
        return self._place_of(entry) > (self.clock.memo.scene_ended,)

    def in_this_session(self, entry: int) -> bool:
        """A Session stays the current one until the next starts."""
        return self._place_of(entry) >= (self.clock.memo.session_started,)

    def _place_of(self, entry: int) -> Place:
        return self.place if entry == self.entry else self.history.entry(entry).place

    def new_id(self, name: str, *, hidden: bool = False) -> str:
        """An id that only this entry can make, or an amendment of it."""
        return numbered_id(name, self.place[-1], hidden=hidden)

    def kept_id(self, kind: str, *, hidden: bool = False) -> str | None:
        """For an amendment, the next id that the old entry gave to one of this kind.

        Later entries go by it. Something hidden cannot have an id that spells a name.
        """
        for made, id in self.kept_ids:
            if made == kind and (is_nameless(id) or not hidden):
                self.kept_ids.remove((made, id))
                return id
        return None

    def character(self, id: str, *, even_retired: bool = False) -> C:
        character = self.campaign.characters.get(id)
        if character is None:
            raise Missing("unknown_character", f"There is no character {id}.")
        if character.retired and not even_retired:
            raise Refusal("retired", f"{character.name} has retired.")
        return character

    def in_view(self, id: str) -> C:
        """A character whom the table is about to be told of, and who so cannot be hidden."""
        character = self.character(id)
        if character.hidden:
            raise Refusal("hidden_character", f"{character.name} is hidden: reveal them first.")
        return character

    def is_hidden(self, id: str) -> bool:
        return self.character(id, even_retired=True).hidden

    def characters(self) -> list[C]:
        """All who are still in play, oldest first."""
        return [character for character in self.campaign.cast() if not character.retired]

    def party(self) -> list[C]:
        """The player characters who are still in play."""
        return [character for character in self.characters() if not character.npc]

    def recall(self, number: int) -> Record:
        """An earlier entry, which must still stand, with what has followed from it."""
        entry = self.history.entry(number)
        if entry.sealed and not self.sees_all:
            raise Missing("unknown_entry", f"Entry {number} is sealed.")
        if not self.sees_all:
            seen = (event for event in entry.events if event.subject() not in entry.unseen)
            entry = replace(entry, events=tuple(seen))
        record = recall(self.history, entry)
        if record.voided_by:
            raise Gone("voided", f"Entry {number} was voided by entry {record.voided_by}.")
        return record

    @contextmanager
    def mended_past(self, first: int) -> Generator[None, None, None]:
        """For a correction: have `history` hold the entries from `first` on as voids and
        amendments have left them. Their stored events may have had other effects.
        """
        from .rerun import Rerun  # a rerun is made of plays

        real = self.history
        if not isinstance(real, OtherPast):  # within a rerun it holds them so already
            with suppress(Refusal):  # too far back to play again
                rerun = Rerun(self.game, real, first, self.entry - 1)
                self.history = rerun.past() if rerun.is_mended() else real
        try:
            yield
        finally:
            self.history = real

    def so_far(self) -> Record:
        """The entry being made, as far as its events go."""
        return Record(Entry(self.entry, "", "", self.sender.id, 0, 0, tuple(self.events)))

    def roll(
        self, pool: Pool, typed: Faces | None, character: str | None = None, *, secret: bool = False
    ) -> Faces:
        """The typed faces if they fit the pool; without any, the server's.

        Pass `secret` when the table is not to see the faces. A hidden character's always are.
        """
        if not pool:
            if typed:
                raise Misfit("There are no dice to throw.")
            return ()
        check_size(len(pool), max(pool))
        secret = secret or (character is not None and self.campaign.characters[character].hidden)
        if typed is None and (kept := self._keep(pool, character)):
            self.throws.append(Throw(pool, kept.dice, "table", character, secret, kept.of))
            return kept.dice
        faces = self.dice.throw(pool, typed, secret=secret)
        self.throws.append(Throw(pool, faces, origin(typed), character, secret))
        return faces

    def _keep(self, pool: Pool, character: str | None) -> Throw | None:
        """Take a kept throw whose faces fit: the character's own, or else the next."""
        own = [throw for throw in self.kept if throw.character == character]
        for throw in (own or self.kept)[:1]:
            self.kept.remove(throw)
            if len(throw.dice) == len(pool) and all(map(int.__le__, throw.dice, pool)):
                return throw
        return None

    def origin(self, typed: Faces | None) -> DiceFrom:
        """Where the faces of the roll just made came from."""
        return "table" if self.throws and self.throws[-1].of else origin(typed)

    def commit_to(self, label: str, value: int) -> None:
        """Fix a hidden value now, so that its reveal can prove that it never changed."""
        self.secrets.append(Secret(label, value))
