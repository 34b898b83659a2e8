"""The test kit's campaign to play at, and ways to look into its replies."""

from kiledger.testing.table import ADMIN, Table
from kiledger.testing.world import START, SeededWorld

__all__ = ["ADMIN", "START", "SeededWorld", "Table", "event", "holds", "types"]


def event(entry, type):
    """The one event of a type in an entry."""
    (found,) = [event for event in entry["events"] if event["type"] == type]
    return found


def types(entry):
    return [event["type"] for event in entry["events"]]


def holds(part, whole):
    """Whether `whole` has all of `part`, at any depth. A null matches what is absent."""
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(holds(v, whole.get(k)) for k, v in part.items())
    return part == whole
