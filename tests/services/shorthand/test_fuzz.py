"""Garbled and repetitive lines: none crashes the grammar, and its work is linear in the line."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.shorthand import english, grammar_of
from kiledger.services.shorthand.grammar import LONGEST_LINE
from kiledger.testing.contract import names_in
from tests.faults.load import SOAK
from tests.support.calls import calls_in

NOISE = [
    *"\"“”'‘«,;:=-+.[({#/!\n\0_",
    '"a',
    "'a",
    'a"',
    "Mei's",
    "'s",
    "é",
    "\u0301",
    "²",
    "٣",
    "ß",
]
NOISE += [
    "2d8",
    "4+4",
    "+2",
    "- 2",
    "0",
    "12",
    "9" * 30,
    "d10",
    "x3",
    "amend 3",
    "insert 3",
    "rolls",
]
EVERYDAY = [*english.LINKS, *english.SECRECY, *english.THE_PARTY, "because", "the", "dc", "gm only"]

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


class Fuzzer:
    def __init__(self, system):
        self.grammar, self.rng = grammar_of(system), random.Random(system)
        self.helps = self.grammar.index()
        known = names_in(" ".join(help.example for help in self.helps))
        party = tuple(known.of("character"))[:2]
        self.seats = [replace(known, party=party, own=own) for own in (None, party[0])]

    def word(self, help):
        own = f"{help.example} {' '.join(dict(help.fields)).lower()}".split()
        return self.rng.choice(self.rng.choice([own, own, NOISE, sorted(EVERYDAY)]))

    def garbled(self):
        help = self.rng.choice(self.helps)
        words = help.example.split()
        for _ in range(self.rng.randint(1, 4)):
            at = self.rng.randint(0, len(words))
            words[at : at + self.rng.randint(0, 2)] = [self.word(help)]
        return self.rng.choice([" "] * 9 + [""]).join(words)

    def repetitive(self):
        """What comes before a few words that repeat, those words, and what comes after."""
        help = self.rng.choice(self.helps)
        words = help.example.split()
        at = self.rng.randint(1, len(words))
        motif = "".join(
            self.word(help) + self.rng.choice([" ", " ", ""]) for _ in range(self.rng.randint(1, 3))
        )
        return " ".join(words[:at]) + " ", motif, " " + " ".join(words[at:])

    def read(self, line, known):
        with suppress(Refusal):
            return self.grammar.parse(line, known)

    def work(self, line):
        return calls_in(self.read, line, self.seats[0])


def test_a_garbled_line_is_refused_or_else_read_as_what_can_be_written_back(system):
    fuzzer, lines, read = Fuzzer(system), 6_000 if SOAK else 250, 0
    for _ in range(lines):
        known = fuzzer.rng.choice(fuzzer.seats)
        if command := fuzzer.read(fuzzer.garbled(), known):
            written = fuzzer.grammar.write(command, known)
            assert fuzzer.grammar.parse(written, fuzzer.seats[0]) == command
            read += 1
    assert lines / 20 < read < lines


def test_four_times_the_line_is_little_more_than_four_times_the_work(system):
    fuzzer, longest = Fuzzer(system), LONGEST_LINE - 200 if SOAK else 400
    for _ in range(60 if SOAK else 4):
        before, motif, after = fuzzer.repetitive()
        times = max(3, longest // 4 // len(motif))
        short, long = (before + motif * times * n + after for n in (1, 4))
        # Fills the grammar's caches, but with neither line, or that one would look cheap.
        fuzzer.read(before + motif + after, fuzzer.seats[0])
        little, much = fuzzer.work(short), fuzzer.work(long)
        if fuzzer.read(short, fuzzer.seats[0]) and not fuzzer.read(long, fuzzer.seats[0]):
            much /= 2  # before it is refused, a line is read again with the name first

        assert much < 5 * little + 20_000, (before, motif, after)
