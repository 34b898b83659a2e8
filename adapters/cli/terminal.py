"""Writing to the terminal. What users typed stays text: never markup, never an escape code."""

import re
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager
from typing import Any

import msgspec
from rich.console import Console

from ...domain.core.refusals import Refusal
from ..api.problems import Problem, problem_of

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def safe(text: object) -> str:
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "�", str(text)
    )


def say(text: str, style: str = "") -> None:
    """Print text without wrapping it, so that a token or a command in it can be copied."""
    out.print(safe(text), style=style, soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    err.print(safe(text), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def body_of(error: Problem | Refusal) -> dict[str, Any]:
    """A refusal as a problem's JSON, whether a store or a server gave it."""
    return error.body if isinstance(error, Problem) else problem_of(error)


def complain(error: Exception, *, as_json: bool) -> None:
    if as_json and isinstance(error, Problem | Refusal):
        print_json(body_of(error))
    elif isinstance(error, BrokenPipeError):
        return
    elif isinstance(error, OSError) and error.strerror:
        warn(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.",
            "red",
        )
    else:
        warn(str(error), "red")


@contextmanager
def progress(label: str) -> Generator[Callable[[int, int], None]]:
    """A bar on standard error, where that is a terminal. It goes when the work is done."""
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(escape(safe(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
