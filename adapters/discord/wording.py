"""Entries, odds, histories and recaps, as lines of Discord's Markdown."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from ...domain.core.dice import notation
from ...domain.core.odds import Preview
from ...domain.core.words import listed
from ...projections.value_history import ValueChange
from ...services.auditing.tracing import Trace
from ...services.auditing.whispers import WhisperSheet
from ...services.auditing.why import ValueHistory
from ..cli.views.text import heading, inline
from ..client import AuditEntry
from .markdown import clipped, escaped, size

_ENTITIES = {"&lt;": r"\<", "&gt;": r"\>", "&amp;": "&"}


def numbered(entry: int) -> str:
    """How an entry's line starts. No user's text can pass for it, since theirs is escaped."""
    return f"`{entry}` "


def entry_line(entry: AuditEntry, most: int | None = None) -> str:
    """An entry with its marks, in `most` characters if that is given."""
    strike, marks = "~~" * bool(entry.voided_by), clipped(_marks(entry), 400)
    before = numbered(entry.number) + strike
    after = f"{strike}  *({escaped(entry.by)})*" + (f"\n> {marks}" if marks else "")
    story = escaped(entry.text)
    return before + (clipped(story, most - size(before + after)) if most else story) + after


def _marks(entry: AuditEntry) -> str:
    if entry.amended_by:
        return f"**Amended** by entry {entry.amended_by}."
    if entry.voided_by:
        return f"**Voided** by entry {entry.voided_by}."
    marks: list[str] = []
    if entry.corrected_by:
        which = f"{'entries' if entry.corrected_by[1:] else 'entry'} {listed(entry.corrected_by)}"
        marks.append(f"**Corrected** by {which}{_standing(entry)}.")
    if entry.settled_by:
        marks.append(f"**Settled** by entry {entry.settled_by}.")
    return " ".join(marks)


def _standing(entry: AuditEntry) -> str:
    rolls: list[str] = []
    for roll in entry.rolls:
        whose = entry.names.get(roll.character or "") if entry.rolls[1:] else None
        parts = (whose, roll.result, roll.outcome and heading(roll.outcome))
        rolls.append(", ".join(str(part) for part in parts if part is not None))
    return f": now {escaped('; '.join(filter(None, rolls)))}" if any(rolls) else ""


def whisper(found: WhisperSheet) -> str:
    between = f"{found.by} to {listed(found.to) if found.to else 'the Storyteller'}"
    words = "" if found.text is None else f" {escaped(found.text)}"
    marks = " *(taken back)*" * found.voided + " *(revealed to the table)*" * found.revealed
    return f"{numbered(found.entry)}**{escaped(between)}:**{words}{marks}"


def chances(preview: Preview) -> str:
    """A roll's pool and odds in one line. Against a secret, that is only the range of Results."""
    against = "" if preview.difficulty is None else f" against {preview.difficulty}"
    pool = notation(preview.pool) + against
    if preview.odds:
        return f"{pool}: {_shares(preview.odds)}"
    if results := preview.results:
        mean = float(sum(result * Fraction(chance) for result, chance in results.items()))
        return f"{pool}: a Result from {min(results)} to {max(results)}, {mean:.1f} on average"
    return f"{pool or 'The roll'}: the odds are hidden"


def odds(preview: Preview) -> Iterator[str]:
    yield chances(preview)
    for bonus in preview.bonuses:
        if bonus.value:
            idle = " (does not count)" * (not bonus.counts)
            yield f"- {escaped(f'{bonus.value:+} {bonus.source}')}{idle}"
    for title, shares in (preview.besides or {}).items():
        yield f"{escaped(heading(title))}: {_shares(shares)}"


def _shares(odds: Mapping[str, str]) -> str:
    shares = (f"{heading(name)} {_percent(Fraction(chance))}" for name, chance in odds.items())
    return escaped(" · ".join(shares))


def _percent(chance: Fraction) -> str:
    """Only what is impossible is 0%, and only what is certain 100%."""
    whole = round(100 * chance)
    if whole in (0, 100) and 0 < chance < 1:
        return "over 99%" if whole else "under 1%"
    return f"{whole}%"


def history(found: ValueHistory) -> Iterator[str]:
    whose = f"{found.name}'s " if found.name else ""
    now = whose + found.label + f" now: {inline(found.value)}" * (type(found.value) is not dict)
    title = now if found.path else f"Changes to {found.name or 'the table'}"
    yield f"**{escaped(title)}**"
    if not found.changes:
        yield "No entry that you can see has changed it."
    for number, group in groupby(found.changes, lambda change: change.entry):
        changes = list(group)
        moves = escaped("; ".join(_move(change, found.path) for change in changes))
        voided = f" (voided by entry {by})" if (by := changes[0].voided_by) else ""
        yield f"{numbered(number)}**{clipped(moves, 300)}** {escaped(changes[0].text)}{voided}"
    if found.next:
        yield "-# These are the latest changes. The console has the earlier ones."


def _move(change: ValueChange, asked: str) -> str:
    what = "" if change.path == asked else f"{change.label} "
    if None in (change.before, change.after) and isinstance(change.before or change.after, dict):
        return (what + ("gone" if change.before else "new")).strip()
    return f"{what}{inline(change.before)} → {inline(change.after)}".strip()


def trace(found: Trace) -> Iterator[str]:
    for title, links in (("Behind it", found.causes), ("Depend on it", found.dependents)):
        if links:
            yield f"**{title}**"
        for link in links:
            yield f"{numbered(link.entry)}{escaped(link.text)} *({escaped(link.why)})*"
    if found.note:
        yield escaped(found.note)
    elif not (found.causes or found.dependents):
        yield "No other entry is shown to bear on it."


def recap(markdown: str) -> Iterator[str]:
    """The service's recap, without what Discord cannot draw: tables, rules and HTML entities."""
    columns: list[str] = []
    for line in re.sub("&(lt|gt|amp);", lambda m: _ENTITIES[m[0]], markdown).split("\n"):
        if line.startswith("| "):
            name, *cells = line[2:-2].split(" | ")
            if columns:
                counts = (f"{c} {n}" for c, n in zip(columns, cells, strict=True) if n != "0")
                yield f"- **{name}**: {', '.join(counts)}"
            columns = columns or cells
        elif not line:
            columns = []
        elif not line.startswith(("|---", "---")):
            yield line
