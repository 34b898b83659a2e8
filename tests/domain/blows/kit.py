"""Ash against the Vault, in few words."""

from tests.domain.kit import player_of
from tests.support.table import event


def aim(severity, resistance="Sigils", **fields):
    return {
        "character": "Ash",
        "opposition": "Vault",
        "resistance": resistance,
        "severity": severity,
        **fields,
    }


def strike(table, severity, *dice, **fields):
    return table.do("strike", **aim(severity, dice=list(dice) or None, **fields))


def suffer(table, severity, *dice, **fields):
    dice = list(dice) or None
    return table.do("suffer_blow", character="Ash", severity=severity, dice=dice, **fields)


def outcome(entry):
    return event(entry, "blow_struck")["outcome"]


def resistance(table, name="Sigils"):
    (vault,) = table.state()["oppositions"]
    return next(each for each in vault["resistances"] if each["name"] == name)


def hold(table):
    return table.sheet("Ash")["hold"]


def player(table):
    return player_of(table, "Ash")
