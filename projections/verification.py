"""What checking a record found, as figures and in plain words."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from ..domain.core.values import Value, doc
from ..domain.core.words import counted


class Checked(Value):
    entries: Annotated[int, doc("Entries that match their hashes")]
    dice: Annotated[int, doc("Server dice that match a revealed seed")]
    seeds: Annotated[int, doc("Revealed seeds that match their commitments")]
    secrets: Annotated[int, doc("Revealed secrets that match their commitments")]


class Unchecked(Value):
    seed_in_use: Annotated[int, doc("Server dice whose seed is not revealed yet")]
    seed_left_behind: Annotated[int, doc("Server dice whose seed stayed with the original")]
    secret_dice: Annotated[int, doc("Server dice that were rolled in secret, from no seed")]
    typed_dice: Annotated[int, doc("Dice that were thrown at the table")]
    secrets: Annotated[int, doc("Secrets that are committed to and not revealed")]
    sealed: Annotated[int, doc("Entries of which this view sees nothing")]


class Failure(Value):
    """`entry` is the first that fails, or null where no one entry is at fault."""

    entry: int | None
    text: str


class RuleFinding(Value):
    entry: int
    text: str


class RulesChecked(Value):
    """An audit of the rules. Each list holds the first 200 at most."""

    decided: Annotated[int, doc("Entries that were decided again, in the Storyteller's view")]
    rejudged: Annotated[int, doc("Rolls worked out again from their figures, in the table's view")]
    unchecked: Annotated[int, doc("Rolls whose outcome the table's view cannot work out")]
    broken: Annotated[list[RuleFinding], doc("Entries that do not follow from the rules")]
    broken_count: int
    earlier: Annotated[list[RuleFinding], doc("Entries made under an earlier release's ruling")]
    earlier_count: int


class Verification(Value):
    """`hash` is that of the last entry read, and `head` the entry whose hash was asked about.

    `findings` say in words what holds, and `caveats` what cannot be checked.
    """

    ok: bool
    text: str
    failure: Failure | None
    hash: str
    head: int | None
    checked: Checked
    unchecked: Unchecked
    findings: list[str]
    caveats: list[str]
    rules: Annotated[RulesChecked | None, doc("Only where that was asked for")] = None


def verification(
    hash: str, head: int | None, checked: Checked, unchecked: Unchecked, failure: Failure | None
) -> Verification:
    figures = hash, head, checked, unchecked
    if failure:
        return Verification(False, failure.text, failure, *figures, [], [])
    text = f"The record holds: {counted(checked.entries, 'entry', 'entries')} in an unbroken chain."
    words = list(_findings(checked, head)), list(_caveats(unchecked, head))
    return Verification(True, text, None, *figures, *words)


def with_rules(found: Verification, rules: RulesChecked) -> Verification:
    """A verification, with what an audit of the rules adds to it."""
    found = replace(found, rules=rules)
    if not found.ok:
        return found
    if rules.broken:
        first = rules.broken[0]
        text = f"Entry {first.entry} breaks the rules. {first.text}"
        if more := rules.broken_count - 1:
            text += f" {counted(more, 'later entry breaks', 'later entries break')} them too."
        failure = Failure(first.entry, text)
        return replace(found, ok=False, text=text, failure=failure, findings=[], caveats=[])
    findings = [*found.findings, *_rules_hold(rules)]
    caveats = [*_rules_caveats(rules), *found.caveats]
    return replace(found, findings=findings, caveats=caveats)


def _rules_hold(rules: RulesChecked) -> Iterator[str]:
    if count := rules.decided - rules.earlier_count:
        yield f"Decided again by the rules, {counted(count, 'entry', 'entries')} came out the same."
    if count := rules.earlier_count:
        yield f"{counted(count, 'entry', 'entries')} followed an earlier release's ruling."
    if count := rules.rejudged:
        yield f"In {counted(count, 'roll')}, the Result and the outcome follow from the dice."


def _rules_caveats(rules: RulesChecked) -> Iterator[str]:
    if count := rules.unchecked:
        yield f"The outcome of {counted(count, 'roll')}, for want of the number to beat."
    if not rules.decided:
        yield "Whether pools, bonuses and effects were due: that takes the Storyteller's view."


def _dice(count: int, kind: str) -> str:
    return counted(count, f"{kind} die", f"{kind} dice")


def _findings(checked: Checked, head: int | None) -> Iterator[str]:
    if head:
        yield f"The hash given is entry {head}'s, so nothing up to there has changed since."
    if checked.dice:
        seeds = counted(checked.seeds, "revealed seed")
        yield f"{_dice(checked.dice, 'server')} came from {seeds}, committed to beforehand."
    if checked.secrets:
        yield f"{counted(checked.secrets, 'revealed secret')} had been fixed from the start."


def _caveats(unchecked: Unchecked, head: int | None) -> Iterator[str]:
    if count := unchecked.seed_in_use:
        yield f"{_dice(count, 'server')} from the seed in use, until the Session's end reveals it."
    if count := unchecked.seed_left_behind:
        copy = "a fork, an import or a restore"
        yield f"{_dice(count, 'server')} from a seed left behind by {copy}: check the original."
    if count := unchecked.secrets:
        yield f"{counted(count, 'secret')} not yet revealed."
    if count := unchecked.secret_dice:
        yield f"{_dice(count, 'secret')}, which no seed can vouch for."
    if count := unchecked.typed_dice:
        yield f"{_dice(count, 'typed')}, which only the table can vouch for."
    if count := unchecked.sealed:
        yield f"What lies in {counted(count, 'sealed entry', 'sealed entries')}."
    if not head:
        yield "Whether the whole chain was written anew: that takes a hash noted earlier."
