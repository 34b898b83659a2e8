"""Trumping a roll once a Session, and the development that comes of it."""

from typing import Annotated

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.entries import Record
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names, pick
from ..core.refusals import Gone, Refusal
from ..core.values import CharacterRef, Name, Text, doc
from ..core.words import aside
from .characters import NatureChanged, stats_moved
from .hands import Hand, Trump
from .reveals import is_secret
from .rolls import Contest, ContestTrumped
from .state import Character
from .table import Play

How = Annotated[Text | None, doc("How the trump's characteristic shows in the story")]


class TrumpSpent(CharacterEvent[Character], Open, tag="trump_spent"):
    characteristic: str
    how: str | None

    def evolve(self, character: Character) -> Character:
        return replace(character, trump_spent=True)

    def narrate(self, names: Names) -> str:
        who = names[self.character]
        return (
            f"{who} has spent this Session's trump on being {self.characteristic}{aside(self.how)}."
        )


class DevelopmentGained(CharacterEvent[Character], Open, tag="development_gained"):
    characteristic: str
    development: int
    rises_at: int

    def evolve(self, character: Character) -> Character:
        developed = character.characteristic(self.characteristic).developed()
        return character.with_characteristic(self.characteristic, developed)

    def narrate(self, names: Names) -> str:
        return f"{self.characteristic} develops: {self.development} of {self.rises_at}."


class IntensityRose(NatureChanged, tag="intensity_rose"):
    """Notice that the development point before it raised an Intensity.

    It changes nothing itself, since a void may move the rise to another point.
    """

    intensity: int

    def narrate(self, names: Names) -> str:
        whose = f"{names[self.character]}'s {self.characteristic}"
        return f"{whose} rises to Intensity {self.intensity}{self.moved()}"


def trump_of(character: Character, characteristic: str) -> Trump:
    """The trump that a character would play, if they still can."""
    name = pick(characteristic, character.characteristics, "characteristic")
    if character.trump_spent:
        raise Refusal("trump_spent", f"{character.name} has trumped once this Session already.")
    return Trump(name, character.characteristics[name].intensity)


def spend(play: Play, hand: Hand, how: str | None) -> Events:
    """What follows from a hand's trump, if it has one."""
    if not (hand.character and hand.trump):
        return
    id, name = hand.character, hand.trump.characteristic
    before = play.character(id)
    was = before.characteristic(name)
    yield TrumpSpent(id, name, how)
    yield DevelopmentGained(id, name, was.development + 1, was.rises_at)
    if (intensity := was.developed().intensity) > was.intensity:
        stats = stats_moved(before, play.character(id))
        yield IntensityRose(id, intensity, characteristic=name, stats=stats)


def _just_made(play: Play, character: Character) -> tuple[Record, Contest]:
    """A character's latest roll as it stands, if it was in this Scene."""
    number = character.memo.latest_roll
    record = play.recall(number) if number and play.in_this_scene(number) else None
    contest = record.last(Contest) if record else None
    ids = [hand.character for hand in contest.hands()] if contest else []
    if not (record and contest and character.id in ids):
        raise Gone("no_roll", f"{character.name} has made no roll in this Scene to trump.")
    if record.entry.sealed and not all(play.character(id).hidden for id in ids if id):
        raise Refusal("sealed_roll", f"Entry {number} is sealed, and a trump would give it away.")
    return record, contest


class TrumpRoll(Command, tag="trump"):
    """Trump the roll just made: its dice times a characteristic's Intensity, in successes."""

    access = Access.OWNER
    positional = "character characteristic"
    example = "trump Vane Cruel how he threatens the guard's family"

    character: CharacterRef
    characteristic: Annotated[Name, doc("The characteristic to trump with", word="with")]
    how: How = None

    def decide(self, play: Play) -> Events:
        play.require_session()
        character = play.character(self.character)
        trump = trump_of(character, self.characteristic)
        record, contest = _just_made(play, character)
        hands = contest.hands()
        own = 0 if contest.character == character.id else 1
        if hands[own].trump:
            raise Refusal("trump_spent", f"{character.name} has trumped that roll already.")
        hands[own] = hands[own].trumped(trump)
        yield ContestTrumped.between(*hands, roll=contest.roll, secret=is_secret(record))
        yield from spend(play, hands[own], self.how)
