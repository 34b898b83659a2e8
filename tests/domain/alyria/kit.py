"""Vane's rolls, in few words."""

from tests.support.table import event

CRUEL = {"name": "Cruel", "intensity": 2, "good_for": ["force"], "bad_for": ["virtue"]}
FATHERLY = {"name": "Fatherly", "good_for": ["determination", "virtue"]}
FORCE = {"character": "Vane", "stat": "force"}


def roll(table, dice=None, opposing_dice=None, **fields):
    """Vane's Force, against as many of the Narrator's dice as are given, or an opponent."""
    against = {} if "opponent" in fields else {"difficulty": len(opposing_dice)}
    return table.do("challenge", **FORCE | against | fields, dice=dice, opposing_dice=opposing_dice)


def contest(entry):
    return event(entry, "contest_resolved")


def trump(table, character="Vane", characteristic="Cruel"):
    return table.do("trump", character=character, characteristic=characteristic)


def next_session(table):
    table.do("end_session")
    table.do("start_session")
