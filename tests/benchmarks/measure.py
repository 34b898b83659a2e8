"""Measuring work beside its baseline, in turns, and printing the medians."""

import statistics
import time
from dataclasses import dataclass

ROUNDS = 5


def timed(work, *args):
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def in_turns(*measures, rounds=ROUNDS):
    """The median of each measure. They alternate, so that a busy moment costs them all alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


@dataclass
class Row:
    work: str
    unit: str
    measured: float
    baseline: float | None = None
    least: float | None = None  # the ratio that is aimed at, from above
    most: float | None = None  # or from below

    def __str__(self):
        cells = [self.work, self._amount(self.measured), "", "", ""]
        if self.baseline is not None:
            ratio = self.measured / self.baseline
            cells[2:4] = self._amount(self.baseline), f"{ratio:.2f}×"
            if self.least or self.most:
                met = ratio >= self.least if self.least else ratio <= self.most
                aim = f"≥ {self.least}×" if self.least else f"≤ {self.most}×"
                cells[4] = aim if met else f"{aim}, missed"
        return f"| {' | '.join(cells)} |"

    def _amount(self, value):
        return f"{value:,.0f}{self.unit}" if value >= 100 else f"{value:.2f}{self.unit}"


HEADER = "| Work | Measured | Baseline | Ratio | Target |\n|---|--:|--:|--:|---|"
