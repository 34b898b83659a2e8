"""The commands and events that every game has; and `calls`, for those that want it."""

from . import (
    adjust,
    amend,
    characters,
    clock,
    free_rolls,
    ledger,
    members,
    notes,
    reasons,
    restate,
    reveal,
    travelling,
    void,
    whispers,
)

COMMON = (
    characters,
    clock,
    notes,
    reasons,
    reveal,
    void,
    amend,
    restate,
    adjust,
    members,
    ledger,
    free_rolls,
    whispers,
    travelling,
)
