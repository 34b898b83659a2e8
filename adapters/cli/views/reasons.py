"""Traces, what-ifs and odds."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import groupby
from operator import itemgetter

from rich.text import Text

from ....domain.core.dice import notation
from ....domain.core.words import listed
from ..terminal import out
from .entries import INDENT, numbered, show_changes, show_remedies
from .text import Json, hang, heading, label, table, text

BAR = 30
MOST_RESULTS = 40


def show_trace(trace: Json) -> None:
    for title, links in (("Causes", trace["causes"]), ("Depend on it", trace["dependents"])):
        if links:
            out.print(title, style="bold")
        for link in links:
            hang(numbered(link["entry"]), text(link["text"]))
            hang(INDENT, text(link["why"], "yellow"))
    if trace["note"]:
        out.print(text(trace["note"]))
    elif not (trace["causes"] or trace["dependents"]):
        out.print("No other entry is shown to bear on it, or to depend on it.")


def show_what_if(found: Json, names: Mapping[str, str], remedy: Callable[[Json], str]) -> None:
    if found["inserted"]:
        lead = numbered(found["recorded_by"]) if found["recorded_by"] else Text("  new  ", "cyan")
        hang(lead, text(found["inserted"], "green"))
    if not found["affected"]:
        out.print("No later entry would have gone otherwise.")
    for entry, rows in groupby(found["affected"], itemgetter("entry")):
        rolls = list(rows)
        hang(numbered(entry), text(rolls[0]["text"]))
        for affected in rolls:
            if len(rolls) > 1:
                whose = affected["was"]["character"]
                hang(INDENT, text(names.get(whose, whose or "Together"), "bold"))
            _show_affected(affected, remedy)
    if found["changes"]:
        out.print("With every roll kept as played, the sheets would differ so:", style="bold")
        show_changes(found["changes"], names, INDENT)
        show_remedies(filter(None, [found["record"]]), remedy, "record it")


def _show_affected(affected: Json, remedy: Callable[[Json], str]) -> None:
    was, would_be = _roll(affected["was"]), _roll(affected["would_be"])
    if was == would_be:  # something other than the roll differs, and `why` says what
        was = would_be = ""
    if was:
        hang(Text(f"{INDENT}was       ", "dim"), text(was))
    hang(Text(f"{INDENT}would be  ", "dim"), text(would_be or affected["why"], "yellow"))
    if affected["mended"]:
        hang(INDENT, text(f"Already mended by {listed(affected['corrected_by'])}.", "yellow"))
    if affected["settled_by"]:
        hang(INDENT, text(f"Settled by {affected['settled_by']}.", "yellow"))
    show_remedies(affected["remedies"], remedy, "remedies")


def _roll(roll: Json) -> str:
    if roll.get("refused"):
        return f"refused: {roll['refused']}"
    span = " to ".join(map(str, roll.get("range") or ()))
    parts = (
        None if roll["pool"] is None else notation(roll["pool"]),
        span if roll["result"] is None else str(roll["result"]),
        label(roll["outcome"] or " or ".join(roll.get("outcomes", ()))),
    )
    return ", ".join(filter(None, parts))


def show_odds(preview: Json) -> None:
    against = "" if preview["difficulty"] is None else f" against {preview['difficulty']}"
    out.print(notation(preview["pool"]) + against, style="bold")
    for bonus in preview["bonuses"]:
        if bonus["value"]:
            told = f"{bonus['value']:+} {bonus['source']}"
            out.print(text(told) if bonus["counts"] else text(f"{told} (does not count)", "dim"))
    if preview["odds"]:
        _show_chances("Outcome", preview["odds"])
    elif results := preview["results"]:
        if len(results) <= MOST_RESULTS:
            _show_chances("Result", results)
        mean = sum(int(result) * Fraction(chance) for result, chance in results.items())
        low, high = min(map(int, results)), max(map(int, results))
        out.print(f"From {low} to {high}, and {float(mean):.1f} on average.")
    else:
        out.print("The odds are hidden.")
    besides: dict[str, dict[str, str]] = preview.get("besides") or {}
    for title, chances in besides.items():
        _show_chances(heading(title), chances)


def _show_chances(title: str, chances: Mapping[str, str]) -> None:
    shares = {name: float(Fraction(chance)) for name, chance in chances.items()}
    rows = (
        (heading(name), f"{share:6.1%}", chances[name], Text("█" * round(share * BAR), "cyan"))
        for name, share in shares.items()
    )
    out.print(table((title, "Chance", "Exactly", ""), rows))
