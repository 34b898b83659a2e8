"""A Group Challenge rolled all at once."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from ..core import odds
from ..core.commands import Access, Command, Reconsidered
from ..core.dice import check_size
from ..core.entries import Record
from ..core.events import Events
from ..core.refusals import Refusal
from ..core.values import Label, doc
from .attempts import Attempt, Hint, Penalty, SetDifficulty, SetSecrecy, by_difficulty
from .group_rolls import GroupChallengeResolved
from .ki_mistakes import corrections, reconsider
from .outcomes import OUTCOMES, grade
from .rolls import ChallengeRolled, roll_in
from .state import Element
from .table import Play


class GroupChallenge(Command, tag="group_challenge"):
    """Everyone rolls, and the exact mean is graded."""

    access = Access.STORYTELLER
    rolls = True
    positional = "element difficulty participants"
    aliases = ("group",)
    example = "group earth vs 12 with Mei dice 4 4, Tao"

    element: Element
    difficulty: SetDifficulty
    participants: Annotated[
        tuple[Attempt, ...], Meta(min_length=1, max_length=20), doc("Each one's roll", word="with")
    ]
    penalty: Penalty = 0
    secrecy: SetSecrecy = "open"
    hint: Hint = None
    label: Label = None

    def _assemble(self, play: Play, attempts: Iterable[Attempt]) -> list[ChallengeRolled]:
        if len({attempt.character for attempt in self.participants}) < len(self.participants):
            raise Refusal("already_attempted", "Each character rolls once in a Group Challenge.")
        for attempt in self.participants:
            play.in_view(attempt.character)
        return [attempt.assemble(play, self.element, {"group": True}) for attempt in attempts]

    def decide(self, play: Play) -> Events:
        results: dict[str, int] = {}
        parts = self._assemble(play, self.participants)
        for attempt, part in zip(self.participants, parts, strict=True):
            results[attempt.character] = (yield from attempt.make(play, part)).result
        if self.secrecy != "open":
            play.commit_to("difficulty", self.difficulty + self.penalty)
        group = GroupChallengeResolved(
            roll=play.entry,
            element=self.element,
            parts=dict.fromkeys(results, play.entry),
            results=results,
            difficulty=self.difficulty + self.penalty,
            secrecy=self.secrecy,
            hint=self.hint,
            label=self.label,
        ).judged()
        yield group
        yield from group.follow(play)

    def preview(self, play: Play) -> odds.Preview:
        parts = self._assemble(play, self.participants)
        pool = tuple(sides for part in parts for sides in part.pool)
        owners = tuple(part.character for part in parts for _ in part.pool)
        check_size(len(pool))
        sums = odds.totals(())
        for part in parts:
            sums = odds.graded(odds.paired(sums, part.results()), sum)
        means = odds.graded(sums, lambda total: Fraction(total, len(parts)))
        if not play.sees_all and self.secrecy != "open":
            return odds.Preview(pool, None, owners=owners)
        difficulty = self.difficulty + self.penalty
        chances = odds.graded(means, lambda mean: grade(mean, difficulty), OUTCOMES)
        table = by_difficulty(means) if play.sees_all else None
        return odds.Preview(
            pool, odds.written(chances), difficulty=difficulty, by_difficulty=table, owners=owners
        )

    def reconsider(self, play: Play, record: Record) -> Iterable[Reconsidered]:
        attempts = (attempt.within_means(play, self.element) for attempt in self.participants)
        for part in self._assemble(play, attempts):
            if corrections(play, roll_in(Record(record.entry), part.character), part):
                yield reconsider(play, record, part)
