"""Opening hidden tiers and Skills. The reasons for circumstances stay the Storyteller's."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..commands import Access, Command
from ..common.reveal import open_secrets
from ..entries import Record
from ..events import CharacterEvent, Events, Open
from ..names import Names
from ..refusals import Refusal
from ..values import CharacterRef, Value
from ..words import listed
from .characters import CharacterCreated, told
from .contests import ContestResolved
from .sides import PartEvent
from .state import Character, Skill
from .table import Part, Play
from .tiers import DIE, Side


class SkillsRevealed(CharacterEvent[Character], Open, tag="skills_revealed"):
    permanent = True

    skills: dict[str, Skill]

    def evolve(self, character: Character) -> Character:
        return replace(character, hidden_tiers=False)

    def narrate(self, names: Names) -> str:
        return f"{names[self.character]}'s Skills are known: {told(self.skills) or 'none'}."


class OpenTier(Value):
    """`called` is who or what it was, as far as the table knows."""

    side: Side
    called: str
    tier: int


class TiersRevealed(Open, tag="tiers_revealed"):
    permanent = True

    of: int
    tiers: tuple[OpenTier, ...]

    def concerns(self) -> Iterable[int]:
        return (self.of,)

    def narrate(self, names: Names) -> str:
        tiers = (f"{t.called} had tier {t.tier} (d{DIE[t.tier]})" for t in self.tiers)
        return f"Revealed: in entry {self.of}, {listed(tiers)}."


def reveal(play: Play, record: Record) -> Events:
    """A roll opens the steps that led to it too, which shows when each tier was fixed."""
    entry = record.entry
    if contest := entry.first(ContestResolved):
        yield from _reveal_tiers(play, record, contest.parts)
        for step in contest.steps:
            earlier = play.history.entry(step)
            yield from open_secrets(play, Record(earlier, tuple(play.history.about(step))))
    elif step := entry.first(PartEvent):
        yield from _reveal_tiers(
            play, record, (replace(step.part, tier=s.value) for s in entry.secrets)
        )
    elif (created := entry.first(CharacterCreated)) and not created.sheet.hidden:
        character = play.character(created.character, even_retired=True)
        if character.secretive:
            yield SkillsRevealed(character.id, character.skills)


def _reveal_tiers(play: Play, record: Record, parts: Iterable[Part]) -> Events:
    known = Names(play.campaign.conceal().names())
    tiers = tuple(OpenTier(p.side, p.called(known), p.tier) for p in parts if p.hidden and p.tier)
    if tiers and not record.last(TiersRevealed):
        yield TiersRevealed(record.entry.number, tiers)


class RevealSkills(Command, tag="reveal_skills"):
    """Show the table an NPC's hidden Skills."""

    access = Access.STORYTELLER
    voidable = False
    positional = "character"
    example = "reveal skills Warden"

    character: CharacterRef

    def decide(self, play: Play) -> Events:
        character = play.character(self.character, even_retired=True)
        if not character.secretive:
            raise Refusal("nothing_hidden", f"{character.name}'s Skills are not hidden.")
        yield SkillsRevealed(character.id, character.skills)
