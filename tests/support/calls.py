"""Measuring work without a clock."""

import sys
from itertools import count


def calls_in(function, *arguments):
    """How many calls it takes, whether in Python or in C."""
    calls = count()
    sys.setprofile(lambda *_: next(calls))
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return next(calls)
