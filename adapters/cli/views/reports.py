"""Statistics and verifications, drawn for the terminal."""

from collections.abc import Iterator

from rich.table import Column, Table

from ....domain.core.words import counted
from ....projections.statistics import DieStatistics, Sample, Statistics
from ....projections.verification import RuleFinding, Verification
from ..terminal import out, safe, say

MOST_FACES = 20  # of a die whose counts are listed one by one


def show_verification(found: Verification) -> None:
    say(found.text, "bold green" if found.ok else "bold red")
    if rules := found.rules:
        _show_rulings("Not by the rules", rules.broken, rules.broken_count)
        _show_rulings("By an earlier release's ruling", rules.earlier, rules.earlier_count)
    if not found.ok:
        return
    for heading, lines in (("Checked", found.findings), ("Not checked", found.caveats)):
        if lines:
            out.print(f"\n{heading}", style="bold")
            say("\n".join(f"- {line}" for line in lines))
    say(f"\nNote the last hash, to give as --head next time:\n{found.hash}")


def _show_rulings(heading: str, found: list[RuleFinding], count: int) -> None:
    if found:
        out.print(f"\n{heading}", style="bold")
        say("\n".join(f"- Entry {each.entry}: {each.text}" for each in found))
    if count > len(found):
        say(f"- And {count - len(found):,} more.")


def show_statistics(found: Statistics) -> None:
    for table in (_dice(found, "server"), _dice(found, "table"), _outcomes(found)):
        if table.row_count:
            out.print(table, "")
    if found.without_odds:
        left_out = counted(found.without_odds, "outcome")
        say(f"Left out, since the odds are not known here: {left_out}.")
    say(found.text, "bold red" if found.fairness == "suspect" else "bold")


def _samples(found: Statistics) -> Iterator[tuple[str, Sample]]:
    yield from ((safe(sample.name), sample) for sample in found.characters)
    if len(found.characters) > 1:
        yield "Everyone", found


def _table(title: str, *columns: str) -> Table:
    whole = (Column(name, overflow="fold") for name in ("", *columns))
    return Table(*whole, title=title, title_justify="left", title_style="bold", box=None)


def _dice(found: Statistics, dice_from: str) -> Table:
    title = "Server dice" if dice_from == "server" else "Typed dice"
    table = _table(title, "Die", "Throws", "Mean (fair)", "Faces from 1 (fair)", "Verdict")
    for name, sample in _samples(found):
        dice = (die for die in sample.dice if die.dice_from == dice_from)
        for row, die in enumerate(dice):
            table.add_row("" if row else name, f"d{die.sides}", str(die.count), *_figures(die))
    return table


def _figures(die: DieStatistics) -> tuple[str, str, str]:
    listed = " ".join(map(str, die.faces))
    faces = listed if die.sides <= MOST_FACES else f"{min(die.faces)} to {max(die.faces)}"
    verdict = {"too_few": "too few", "fair": "looks fair", "suspect": "UNEVEN"}[die.fairness]
    return f"{die.mean:.2f} ({die.expected_mean})", f"{faces} ({die.expected:.1f})", verdict


def _outcomes(found: Statistics) -> Table:
    names = [outcome.outcome for outcome in found.outcomes]
    headings = (safe(name).replace("_", " ").capitalize() for name in names)
    table = _table("Outcomes (expected)", "Rolls", *headings)
    for name, sample in _samples(found):
        cells = {o.outcome: f"{o.observed} ({o.expected:.1f})" for o in sample.outcomes}
        if sample.rolls:
            table.add_row(name, str(sample.rolls), *(cells.get(each, "") for each in names))
    return table
