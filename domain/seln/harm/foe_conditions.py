"""A foe's Conditions. It has no Ki or Chakra for them to hold, so they change none of its dice."""

from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import asdict, replace

from ...core.events import Event, Events
from ...core.names import Names, fresh, pick
from ...core.refusals import Gone, Refusal
from ...core.state import Campaign
from ...core.values import Amount, without
from ...core.words import terms
from ..conditions import ConditionName, check_room
from ..encounters.durations import Lasts, Rounds, duration, lasting
from ..foes import OnFoe, SecretFoeEvent
from ..table import Foe, FoeCondition, Play, Table


class FoeConditionSet(SecretFoeEvent, tag="foe_condition_set"):
    """It is `veiled` while the foe's Defenses are hidden."""

    condition: str
    terms: FoeCondition
    veiled: bool

    @classmethod
    def on(cls, foe: Foe, name: str, terms: FoeCondition) -> Self:
        return cls(foe.id, name, terms, foe.hidden_defenses, secret=foe.hidden)

    def amend(self, foe: Foe) -> Foe:
        return replace(foe, conditions={**foe.conditions, self.condition: self.terms})

    def for_table(self) -> Self | None:
        public = replace(self, terms=self.terms.conceal()) if self.veiled else self
        return None if self.secret else public

    def narrate(self, names: Names) -> str:
        held = self.terms
        told = terms(
            held.severity and f"Severity {held.severity}",
            held.binds and f"{held.binds.title()} bound at Difficulty {held.difficulty}",
            lasting(held),
        )
        return f"{names[self.foe]} suffers {self.condition}{told}."


class FoeConditionEnded(SecretFoeEvent, tag="foe_condition_ended"):
    condition: str

    def amend(self, foe: Foe) -> Foe:
        return replace(foe, conditions=without(foe.conditions, self.condition))

    def narrate(self, names: Names) -> str:
        return f"{names[self.foe]} is free of {self.condition}."


class InflictOnFoe(OnFoe, tag="inflict_on_foe"):
    """Inflict a Condition on a foe."""

    positional = "foe condition severity"
    borrows = ("inflict", "inflict_condition")
    defers = True
    example = "inflict on foe Warden Blinded for 2 rounds"

    condition: ConditionName
    severity: Amount = 0
    rounds: Rounds = None
    until: Lasts = None

    def decide(self, play: Play) -> Events:
        foe = play.table.standing(self.foe)
        check_room(foe.conditions, "A foe")
        held = FoeCondition(self.severity, **asdict(duration(self.rounds, self.until)))
        yield FoeConditionSet.on(foe, fresh(self.condition, foe.conditions), held)


class CureFoe(OnFoe, tag="cure_foe"):
    """End a foe's Condition or Restraint."""

    positional = "foe condition"
    borrows = ("cure", "end_condition")
    defers = True
    example = "cure foe Warden Blinded"

    condition: ConditionName

    def decide(self, play: Play) -> Events:
        foe = play.table.foe(self.foe)
        name = pick(self.condition, foe.conditions, "Condition")
        yield FoeConditionEnded(foe.id, name, secret=foe.hidden)

    def check_keepable(self, campaign: Campaign[Any, Table], played: Iterable[Event]) -> None:
        foe = campaign.table.foes.get(self.foe)
        for ended in (event for event in played if isinstance(event, FoeConditionEnded)):
            if foe and ended.condition not in foe.conditions:
                try:
                    other = pick(self.condition, foe.conditions, "Condition")
                except Refusal:
                    continue  # as for a character, it can be kept with nothing to cure
                raise Gone("gone", f"{foe.name} has no {ended.condition}, but {other}.")
