"""The commands and events that every game has; and `calls`, for those that want it."""

from . import adjust, amend, characters, clock, ledger, members, notes, restate, reveal, void

COMMON = (characters, clock, notes, reveal, void, amend, restate, adjust, members, ledger)
