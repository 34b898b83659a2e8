"""Reading the longest lines that shorthand takes."""

from contextlib import suppress
from functools import partial

from kiledger.domain.core.refusals import Refusal
from kiledger.services.shorthand import Known, grammar_of

from .measure import Row, in_turns, timed


def _read(line):
    with suppress(Refusal):
        grammar_of("seln").parse(line, Known())


def long_lines(folder):
    """The fuzzer counts calls, and so cannot see what a regular expression costs."""
    lines = [f"note {word * 1300}" for word in ('"a ', "aa ")]
    unclosed, plain = in_turns(*(partial(timed, _read, line) for line in lines))
    work = "A line of 1,300 unclosed quotes, against plain words"
    yield Row(work, " ms", unclosed * 1000, plain * 1000, most=1.5)
