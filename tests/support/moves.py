"""Random play in any of the five games, by the `moves.py` beside its tests."""

from importlib import import_module

from kiledger.testing import troupe


def moves_of(system):
    return import_module(f"tests.domain.{system.replace('-', '_')}.moves")


class Troupe(troupe.Troupe):
    def __init__(self, gateway, system, seed, **options):
        super().__init__(gateway, system, moves_of(system), seed, **options)
