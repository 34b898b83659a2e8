"""The past that a correction builds on."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from typing import Any

from .other_past import OtherPast
from .play import Play
from .refusals import Refusal
from .rerun import Rerun


@contextmanager
def mended_past(play: Play[Any, Any], first: int) -> Generator[None, None, None]:
    """Have `play.history` hold the entries from `first` on as voids and amendments have left them.

    Their stored events may have had other effects. Within a rerun it holds them so already.
    """
    real = play.history
    if not isinstance(real, OtherPast):
        with suppress(Refusal):  # too far back to play again
            rerun = Rerun(play.game, real, first, play.entry - 1)
            play.history = rerun.past() if rerun.is_mended() else real
    try:
        yield
    finally:
        play.history = real
