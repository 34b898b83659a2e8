"""A program written against a release keeps working in every later one."""

import pytest

from . import surface

THEN = {"route GET /a": {"campaign!", "at"}}


@pytest.mark.parametrize("path", surface.RELEASED, ids=lambda path: path.stem)
def test_nothing_that_was_released_has_been_removed_renamed_or_made_necessary(path):
    released = surface.read(path)

    assert released
    assert list(surface.breaks(released, surface.current())) == []


@pytest.mark.parametrize(
    ("now", "found"),
    [
        ({"route GET /b": {"campaign!", "at"}}, ["route GET /a is gone"]),
        ({"route GET /a": {"campaign!", "when"}}, ["route GET /a has lost at"]),
        ({"route GET /a": {"campaign!", "at!"}}, ["route GET /a now needs at!"]),
        ({"route GET /a": {"campaign", "at", "view"}, "route GET /b": {"id!"}}, []),
    ],
)
def test_what_counts_as_a_break(now, found):
    assert list(surface.breaks(THEN, now)) == found
