"""The Challenge Roll: for a Challenge set up step by step, or all in one command."""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from ..core import odds
from ..core.commands import Access, Command
from ..core.dice import Faces, Misfit, TypedDice
from ..core.events import Events
from ..core.refusals import Forbidden, Malformed, Refusal
from ..core.values import doc
from ..core.words import counted
from .declarations import Goal, SetKind, declared
from .endings import Narration, SceneNarrated, make_room, plays_one_of
from .outcomes import OUTCOMES, SIDES, Side, degree, outcome, winner
from .parts import MOST_PARTS, Participant, skill_for
from .rolls import ContestResolved, Contribution, leads, pool_of
from .stakes import MOST_CIRCUMSTANCES, Stakes
from .steps import OnChallenge, Step
from .table import Challenge, Circumstance, Kind, Part, Play
from .tiers import DIE

Participants = Annotated[tuple[Participant, ...], Meta(min_length=1, max_length=MOST_PARTS)]
EveryDie = Annotated[
    TypedDice, doc("A face for each participant, the Challengers first", reserved=True)
]


def _contribution(play: Play, part: Part) -> Contribution:
    """A Skill counts as it stands when the dice fall."""
    skill = skill_for(play, part)
    if part.character:
        character = play.character(part.character, even_retired=True)
        part = replace(part, hidden=part.hidden or character.secretive, unseen=character.hidden)
    fields = asdict(replace(part, tier=skill.tier))
    return Contribution(**fields, pool=(DIE[skill.tier],), bonus=skill.bonus)


def _assemble(play: Play, challenge: Challenge) -> list[Contribution]:
    for side in SIDES:
        if not challenge.side(side):
            detail = f"That Challenge has no {side.title()} yet: add a character or a Difficulty."
            raise Refusal("empty_side", detail)
    return [_contribution(play, part) for side in SIDES for part in challenge.side(side)]


def _kind(play: Play, challenge: Challenge) -> Kind:
    ids = filter(None, (part.character for part in challenge.side("targets")))
    targets = [play.character(id, even_retired=True) for id in ids]
    if any(not target.npc for target in targets):
        return "player"
    return "opposition" if targets else "environment"


def _dealt(dice: Faces | None, count: int) -> list[Faces | None]:
    if dice is None:
        return [None] * count
    if len(dice) != count:
        wanted = counted(count, "die", "dice")
        raise Misfit(f"Each participant rolls one die, which is {wanted}, not {len(dice)}.")
    return [(face,) for face in dice]


def _throw(play: Play, part: Contribution, typed: Faces | None) -> Contribution:
    try:
        dice = play.roll(part.pool, typed, part.character, secret=part.hidden)
    except Misfit:
        if part.hidden and not play.sees_all:
            raise Misfit("A face does not fit a hidden tier's die.") from None
        raise
    if part.hidden and part.tier:
        play.commit_to("tier", part.tier)
    return replace(part, dice=dice, dice_from=play.origin(typed), total=dice[0] + (part.bonus or 0))


def _resolve(
    play: Play, challenge: Challenge, typed: Sequence[Faces | None], steps: Sequence[int] = ()
) -> Events:
    parts = _assemble(play, challenge)
    # Typed dice go first, so that a misfit is refused before the server has rolled any.
    for i in sorted(range(len(parts)), key=lambda i: typed[i] is None):
        parts[i] = _throw(play, parts[i], typed[i])
    totals: dict[Side, int] = {
        side: sum(part.total for part in parts if part.side == side)
        + challenge.bonuses.get(side, 0)
        for side in SIDES
    }
    lead = totals["challengers"] - totals["targets"]
    yield ContestResolved(
        challenge.challenge,
        roll=play.entry,
        steps=tuple(steps),
        goal=challenge.goal,
        stakes=challenge.stakes,
        kind=challenge.kind or _kind(play, challenge),
        parts=tuple(parts),
        bonuses=challenge.bonuses,
        circumstances=challenge.circumstances,
        totals=totals,
        winner=winner(lead),
        margin=abs(lead),
        degree=degree(lead),
        outcome=outcome(lead),
    )


def _preview(play: Play, challenge: Challenge) -> odds.Preview:
    """The odds of a Challenge.

    Its `results` are the Challengers' lead, so the Targets' bonuses are negative.
    """
    parts = [part if play.sees_all else part.conceal() for part in _assemble(play, challenge)]
    sign = {"challengers": 1, "targets": -1}
    bonuses = [(p.skill or "", p.bonus, p.side) for p in parts if p.bonus]
    bonuses += [("circumstances", bonus, side) for side, bonus in challenge.bonuses.items()]
    chances = leads(parts, challenge.bonuses)
    return odds.Preview(
        pool=pool_of(parts),
        odds=odds.written(odds.graded(chances, outcome, OUTCOMES)) if chances else None,
        results=odds.written(chances) if chances else None,
        bonuses=tuple(odds.Modifier(name, n * sign[side], True, side) for name, n, side in bonuses),
        owners=tuple(part.character for part in parts for _ in part.pool),
    )


class RollChallenge(OnChallenge, tag="roll_challenge"):
    """Roll every die of a declared Challenge. Nothing about it can change afterwards."""

    access = Access.PLAYER
    rolls = True
    positional = "challenge"
    aliases = ("roll",)
    example = "roll 12 dice 6 3 7"

    dice: EveryDie = None

    def permit(self, play: Play) -> None:
        if not plays_one_of(play, play.table.challenge(self.challenge).parts):
            raise Forbidden("Only those who take part in a Challenge roll it.")

    def decide(self, play: Play) -> Events:
        challenge = play.table.unrolled(self.challenge)
        parts = _assemble(play, challenge)
        if play.sender.role == "player" and not challenge.stakes:
            raise Refusal("no_stakes", "The Storyteller has yet to say what is at stake.")
        steps = [e.number for e in play.recall(challenge.challenge).sequels if e.first(Step)]
        yield from _resolve(play, challenge, _dealt(self.dice, len(parts)), steps)
        yield from make_room(play)

    def preview(self, play: Play) -> odds.Preview:
        return _preview(play, play.table.unrolled(self.challenge))


class WholeChallenge(Command, tag="challenge", kw_only=True):
    """Declare a Challenge, fill both sides and roll it, all at once."""

    access = Access.STORYTELLER
    rolls = True
    positional = "goal"
    example = 'challenge "Open the gate" challengers Ira with Brawn vs tier 4'

    goal: Goal
    challengers: Annotated[Participants, doc("Those who want it, and their assists")]
    targets: Annotated[Participants, doc("Who or what stands in the way", word="vs")]
    stakes: Stakes | None = None
    kind: SetKind = None
    circumstances: Annotated[
        tuple[Circumstance, ...],
        Meta(max_length=MOST_CIRCUMSTANCES),
        doc("The table sees only each side's sum", word="circumstance", reserved=True),
    ] = ()
    narration: Narration | None = None
    dice: EveryDie = None

    def _challenge(self, play: Play) -> Challenge:
        parts = (
            *(each.part(play, "challengers") for each in self.challengers),
            *(each.part(play, "targets") for each in self.targets),
        )
        ids = [part.character for part in parts if part.character]
        if twice := next((id for id in ids if ids.count(id) > 1), None):
            raise Refusal("taking_part", f"{play.character(twice).name} can roll only one die.")
        initiator = parts[0].conceal().character
        challenge = Challenge(play.entry, self.goal, initiator, self.kind, self.stakes, parts)
        return reduce(Challenge.with_circumstance, self.circumstances, challenge)

    def _typed(self) -> list[Faces | None]:
        own = [each.dice for each in (*self.challengers, *self.targets)]
        if self.dice is None:
            # Faces written after the last participant, one for each, can only be everyone's.
            trailing = len(own[-1] or ()) == len(own) and not any(own[:-1])
            return _dealt(own[-1], len(own)) if trailing else own
        if any(dice is not None for dice in own):
            raise Malformed("Give the dice with each participant or all together, not both.")
        return _dealt(self.dice, len(own))

    def decide(self, play: Play) -> Events:
        challenge, typed = self._challenge(play), self._typed()
        yield declared(play, challenge)
        yield from _resolve(play, challenge, typed)
        if self.narration:
            yield SceneNarrated(play.entry, play.entry, self.narration)
        yield from make_room(play)

    def preview(self, play: Play) -> odds.Preview:
        return _preview(play, self._challenge(play))
