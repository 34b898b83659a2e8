import random
from contextlib import suppress

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.shorthand import grammar_of
from kiledger.testing.contract import names_in

NOISE = [*"\"“',;:=-+.[{#\n\0", "2d8", "-2", "0", "9" * 30, "and", "no", "the", "é", "\ud800", "²"]

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


def test_every_command_has_help_by_each_of_its_names(system):
    grammar = grammar_of(system)
    for help in grammar.index():
        assert help.summary
        assert help.usage.startswith(help.name)
        assert all(grammar.help(name) == help for name in (help.type, *help.aliases))


def test_a_garbled_line_is_refused_or_else_read_as_what_can_be_written_back(system):
    grammar, chance = grammar_of(system), random.Random(1)
    helps = grammar.index()
    everything = " ".join(f"{h.example} {' '.join(dict(h.fields)).lower()}" for h in helps)
    known, spare, read = names_in(" ".join(h.example for h in helps)), everything.split(), 0
    for _ in range(600):
        words = chance.choice(helps).example.split()
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(1, len(words))
            words[at : at + chance.randint(0, 1)] = [chance.choice(chance.choice([spare, NOISE]))]
        command = None
        with suppress(Refusal):
            command = grammar.parse(" ".join(words), known)
        if command:
            assert grammar.parse(grammar.write(command, known), known) == command
            read += 1
    assert 0 < read < 600
