"""Opening hidden tiers and Skills. The reasons for circumstances stay the Storyteller's."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ..common.reveal import open_secrets
from ..core.commands import Access, Command
from ..core.entries import Entry, Record
from ..core.events import CharacterEvent, Events, Open
from ..core.names import Names
from ..core.refusals import Refusal
from ..core.values import CharacterRef, Value
from ..core.words import listed
from .characters import CharacterCreated, told
from .outcomes import Side
from .rolls import ContestResolved
from .sides import PartEvent
from .state import Character, Skill
from .table import Part, Play
from .tiers import DIE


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
    """A roll also opens the step that fixed each of its tiers, which shows when that was."""
    entry = record.entry
    if contest := entry.first(ContestResolved):
        yield from _reveal_tiers(play, record, contest.parts)
        for fixing in _fixings(play, contest):
            yield from open_secrets(play, Record(fixing, tuple(play.history.about(fixing.number))))
    elif step := entry.first(PartEvent):
        yield from _reveal_tiers(
            play, record, (replace(step.part, tier=s.value) for s in entry.secrets)
        )
    elif (created := entry.first(CharacterCreated)) and not created.sheet.hidden:
        character = play.character(created.character, even_retired=True)
        if character.secretive:
            yield SkillsRevealed(character.id, character.skills)


def _fixings(play: Play, contest: ContestResolved) -> Iterator[Entry]:
    """The last step to set each part. A tier that was replaced or withdrawn stays secret."""
    numbers = (n for n in (contest.challenge, *contest.steps) if n != contest.roll)
    steps = [
        (e, step.part) for e in map(play.history.entry, numbers) if (step := e.first(PartEvent))
    ]
    for part in contest.parts:
        if fixings := [entry for entry, set_then in steps if set_then.stands_for(part)]:
            yield fixings[-1]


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
