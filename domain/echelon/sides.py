"""Filling a Challenge's sides: assists, Targets, Skills and Difficulty."""

from collections.abc import Iterable
from typing import Annotated, Self

from msgspec.structs import replace

from ..core.commands import Access
from ..core.events import Events
from ..core.names import Names
from ..core.refusals import Forbidden, Refusal
from ..core.values import CharacterRef, Name, doc
from ..core.words import aside, capitalised
from .outcomes import Side
from .parts import MOST_PARTS, Action, Difficulty, Hidden, Participant, SkillName, skill_for
from .steps import OnChallenge, Step
from .table import Challenge, Part, Play
from .tiers import DIE, rated


class PartEvent(Step):
    part: Part

    def amend(self, challenge: Challenge) -> Challenge:
        return challenge.with_part(self.part)

    def for_table(self) -> Self:
        return replace(self, part=self.part.conceal())

    def involves(self) -> Iterable[str | None]:
        return (self.part.character,)

    def who(self, names: Names) -> str:
        return capitalised(self.part.called(names))

    def means(self) -> str:
        part = self.part
        die = part.skill or (part.tier and f"tier {part.tier}, a d{DIE[part.tier]}")
        return f"{die or ('a hidden Skill' if part.hidden else 'no Skill')}{aside(part.action)}"


class ChallengeJoined(PartEvent, tag="challenge_joined"):
    def narrate(self, names: Names) -> str:
        side = f"the {self.part.side.title()} of Challenge {self.challenge}"
        return f"{self.who(names)} is among {side}, with {self.means()}."


class SkillChosen(PartEvent, tag="skill_chosen"):
    def narrate(self, names: Names) -> str:
        return f"{self.who(names)} meets Challenge {self.challenge} with {self.means()}."


class DifficultySet(PartEvent, tag="difficulty_set"):
    def narrate(self, names: Names) -> str:
        role = "opposes" if self.part.side == "targets" else "presses"
        tier = rated(self.part.tier) if self.part.tier else "a hidden tier"
        return f"{self.who(names)} {role} Challenge {self.challenge}: {tier}."


class ChallengeLeft(PartEvent, tag="challenge_left"):
    def amend(self, challenge: Challenge) -> Challenge:
        parts = tuple(part for part in challenge.parts if not part.stands_for(self.part))
        return replace(challenge, parts=parts)

    def narrate(self, names: Names) -> str:
        return f"{self.who(names)} takes no part in Challenge {self.challenge} after all."


def committed(play: Play, part: Part) -> Part:
    """The part, with its tier fixed now if that is hidden."""
    if part.hidden:
        play.commit_to("tier", skill_for(play, part).tier)
    return part


class OwnPart(OnChallenge):
    access = Access.OWNER
    positional = "challenge character"

    character: CharacterRef

    def taken(self, play: Play) -> tuple[Challenge, Part]:
        challenge = play.table.unrolled(self.challenge)
        part = challenge.part_of(self.character)
        if part is None:
            name = play.character(self.character).name
            raise Refusal("not_taking_part", f"{name} has no part in that Challenge.")
        return challenge, part


class WithSkill(OwnPart):
    positional = "challenge character skill"

    skill: SkillName = None
    action: Action = None
    tier: Difficulty | None = None
    hidden: Hidden = False

    def participant(self) -> Participant:
        fields = ("character", "skill", "action", "tier", "hidden")
        return Participant(**{name: getattr(self, name) for name in fields})

    def join(self, play: Play, side: Side) -> Events:
        challenge = play.table.unrolled(self.challenge)
        if challenge.part_of(self.character):
            name = play.character(self.character).name
            raise Refusal("taking_part", f"{name} has a part in that Challenge already.")
        if sum(bool(part.character) for part in challenge.side(side)) >= MOST_PARTS:
            raise Refusal("too_many_dice", f"A side has {MOST_PARTS} characters at most.")
        part = self.participant().part(play, side)
        yield ChallengeJoined(challenge.challenge, committed(play, part))


class Assist(WithSkill, tag="assist"):
    """Add a character's die to a Challenge, on either side."""

    example = 'assist 12 Jun Craft by "oiling the hinges"'

    side: Annotated[Side, doc("Whom they help", word="for")] = "challengers"

    def decide(self, play: Play) -> Events:
        yield from self.join(play, self.side)


class Oppose(WithSkill, tag="oppose"):
    """Make a character or an NPC a Target of a Challenge."""

    example = "oppose 12 Warden Wits hidden"

    def decide(self, play: Play) -> Events:
        yield from self.join(play, "targets")


class ChooseSkill(WithSkill, tag="choose_skill"):
    """Narrate what a participant does, and choose the Skill that fits. With none, it is tier 1."""

    aliases = ("choose",)
    example = 'choose 12 Ira Wits by "finding the counterweight"'

    def decide(self, play: Play) -> Events:
        challenge, was = self.taken(play)
        part = self.participant().part(play, was.side)
        part = replace(part, action=part.action or was.action, hidden=part.hidden or was.hidden)
        yield SkillChosen(challenge.challenge, committed(play, part))


class LeaveChallenge(OwnPart, tag="leave_challenge"):
    """Take a character's die back, before the roll."""

    aliases = ("leave",)
    example = "leave 12 Jun"

    def permit(self, play: Play) -> None:
        challenge, part = self.taken(play)
        joined_by = [
            entry.by
            for entry in play.recall(challenge.challenge).sequels
            if (joined := entry.first(ChallengeJoined)) and joined.part.stands_for(part)
        ]
        if part.side == "targets" and joined_by[-1:] != [play.sender.id]:
            raise Forbidden("Only the Storyteller releases someone whom they made a Target.")

    def decide(self, play: Play) -> Events:
        challenge, part = self.taken(play)
        yield ChallengeLeft(challenge.challenge, part)


class SetDifficulty(OnChallenge, tag="set_difficulty"):
    """Give the environment its tier. A second one on the same side replaces the first."""

    access = Access.STORYTELLER
    positional = "challenge tier name"
    aliases = ("difficulty",)
    example = 'difficulty 12 difficult "the gate"'

    tier: Difficulty
    name: Annotated[Name | None, doc("What it is", word="called")] = None
    side: Annotated[Side, doc("A sprung trap is a Challenger", word="for")] = "targets"
    hidden: Hidden = False

    def decide(self, play: Play) -> Events:
        challenge = play.table.unrolled(self.challenge)
        part = Participant(tier=self.tier, name=self.name, hidden=self.hidden).part(play, self.side)
        yield DifficultySet(challenge.challenge, committed(play, part))
