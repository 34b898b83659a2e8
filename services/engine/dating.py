"""An entry's time, and what a wrong clock does to it."""

from datetime import datetime, timedelta

SUSPICIOUS_GAP = timedelta(days=400)  # longer than a game that meets once a year leaves
SUSPICIOUS_LAG = timedelta(hours=1)


def entry_time(now: datetime, last: str) -> str:
    """Never before the last entry's, so that a point can be found by its time."""
    return max(now.isoformat()[:19] + "Z", last)


def clock_warning(now: datetime, last: str) -> str | None:
    """What to say if the clock is far from the last entry's time: one of them may be wrong."""
    gap = now - datetime.fromisoformat(last) if last else timedelta()
    if gap > SUSPICIOUS_GAP:
        return (
            f"This is dated {now:%Y-%m-%d}, {gap.days:,} days after the entry before it, and no "
            "later entry can be dated earlier. If the clock is wrong, set it, and play on in a "
            "fork from the entry before this one."
        )
    if -gap > SUSPICIOUS_LAG:
        return (
            f"This is dated {last}, like the entry before it, though the clock says "
            f"{now:%Y-%m-%dT%H:%M:%SZ}. If the clock is right, a fork from before the first entry "
            "with that date gives true times again."
        )
    return None
