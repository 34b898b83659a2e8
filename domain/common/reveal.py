"""Opening a secret. The old entry stays as it was; the reveal is a new one."""

from collections.abc import Iterable
from typing import Any

from ..core.commands import Access, Command
from ..core.entries import Entry, LeftStanding, Record, recall
from ..core.events import Event, Events
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Malformed, Refusal
from ..core.values import CharacterRef, EntryRef
from .characters import reveal_character
from .facts import Fact
from .reasons import ReasonGiven
from .restate import Restated
from .whispers import Whispered, told


class SecretRevealed(Fact, tag="secret_revealed"):
    """What it takes to check a hidden value against the commitment in entry `of`."""

    of: int
    label: str
    value: int
    salt: str

    def concerns(self) -> Iterable[int]:
        return (self.of,)

    def attempted(self) -> None:
        """Its `label` only says which value this is."""

    def narrate(self, names: Names) -> str:
        return ""


class EntryRevealed(Fact, tag="entry_revealed"):
    """An account of the events that the table saw nothing of."""

    of: int
    account: str

    def concerns(self) -> Iterable[int]:
        return (self.of,)

    def narrate(self, names: Names) -> str:
        return f"Entry {self.of} is revealed. {self.account}"


class WhisperRevealed(EntryRevealed, tag="whisper_revealed"):
    """Its members are ids and not part of the `account`, so that their names can be forgotten."""

    sender: str
    to: tuple[str, ...]

    def narrate(self, names: Names) -> str:
        return f"Entry {self.of} is revealed. {told(self.sender, self.to, self.account, names)}"


class Retelling(Event):
    """An event that tells how the roll that it concerns came out, as one that `mends` does."""


def check_nothing_retold(play: Play[Any, Any]) -> None:
    """Refuse to tell the table of a roll that someone now in view made while they were hidden.

    This is asked of a new entry, and is no rule of play: one that is recorded already stands.
    """
    for event in play.events:
        if not (event.mends or isinstance(event, Retelling)):
            continue
        if (id := event.subject()) is None or play.is_hidden(id) or event.for_table() is None:
            continue
        for roll in (number for number in event.concerns() if number and number < play.entry):
            record = recall(play.history, play.history.entry(roll))
            played = (e for e in record.sequels if e.voidable and not e.is_void)
            grades = (e for e in played if any(v.of == roll for v in e.verdicts()))
            for entry in (record.entry, *grades):
                if id in entry.unseen and not recall(play.history, entry).last(EntryRevealed):
                    detail = f"That would give a secret away: reveal entry {entry.number} first."
                    raise Refusal("sealed_roll", detail)


def _withheld(play: Play[Any, Any], entry: Entry) -> Events:
    """What an entry kept from the table of its own play.

    What a void or an amendment restates, and what a correction leaves standing, are the secrets of
    other entries. Of whoever is still hidden, an unsealed entry gives only a secret roll.
    """
    seen = play.campaign.conceal()
    hidden = {*entry.unseen} - {*seen.characters, *seen.table.things()}
    reasons = (event for event in entry.events if isinstance(event, ReasonGiven))
    own = (event for event in entry.played_events if not isinstance(event, ReasonGiven))
    # The void in an amendment may be public, though what it plays is sealed.
    sealed = entry.sealed or all(
        event.for_table() is None or event.subject() in entry.unseen
        for event in entry.played_events
    )
    for event in (*own, *reasons):
        if isinstance(event, LeftStanding) or (entry.is_void and isinstance(event, Restated)):
            continue
        public = event.for_table()
        if sealed or (public is None and event.verdict()):
            yield event
        elif (public is None or event.subject() in entry.unseen) and (
            event.introduces or hidden.isdisjoint((event.subject(), *event.involves()))
        ):
            yield public or event


def account_of(entry: Entry, withheld: Iterable[Event]) -> str:
    retold = (event for event in withheld if not (event.introduces or isinstance(event, Whispered)))
    return " ".join(filter(None, (event.narrate(Names(entry.names)) for event in retold)))


def _disclose(play: Play[Any, Any], record: Record) -> Events:
    entry = record.entry
    withheld = list(_withheld(play, entry))
    account = account_of(entry, withheld)
    if not record.last(EntryRevealed):
        if whisper := entry.first(Whispered):
            account = f"{whisper.whisper} {account}".strip()
            yield WhisperRevealed(entry.number, account, whisper.sender, whisper.to)
        elif account:
            yield EntryRevealed(entry.number, account)
    for id in (event.subject() for event in withheld if event.introduces):
        if id and play.is_hidden(id):
            yield from reveal_character(play, id)


def open_secrets(play: Play[Any, Any], record: Record) -> Events:
    """Open the values that an entry committed to, unless they are open already."""
    entry = record.entry
    events = (*record.events(SecretRevealed), *play.events)
    opened = {event.salt for event in events if isinstance(event, SecretRevealed)}
    for secret in entry.secrets:
        if secret.salt not in opened:
            yield SecretRevealed(entry.number, secret.label, secret.value, secret.salt)


class Reveal(Command, tag="reveal"):
    """Show the table a hidden character, or what an entry kept from them."""

    access = Access.STORYTELLER
    voidable = False
    positional = "entry character"
    example = "reveal 12"

    entry: EntryRef | None = None
    character: CharacterRef | None = None

    def decide(self, play: Play[Any, Any]) -> Events:
        if self.character and not self.entry:
            yield from reveal_character(play, self.character)
            return
        if self.character or not self.entry:
            raise Malformed("Name either an entry or a character to reveal.")
        record = play.recall(self.entry)
        yield from _disclose(play, record)
        yield from play.game.on_reveal(play, record)
        yield from open_secrets(play, record)
        if not play.events:
            raise Refusal("nothing_hidden", f"Entry {self.entry} has nothing left to reveal.")

    def keep(self, play: Play[Any, Any], played: Iterable[Event]) -> Events:
        """Give what waited for the reveal, even if the entry that the command named has been
        voided.
        """
        for verdict in filter(None, (event.verdict() for event in played)):
            if verdict.of:
                yield from play.game.on_reveal(play, play.recall(verdict.of))
