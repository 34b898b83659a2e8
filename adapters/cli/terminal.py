"""Writing to the terminal. What users typed stays text: never markup, never an escape code."""

import re
import sys
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

import msgspec
from rich.console import Console

from ...domain.refusals import Refusal
from ...services.rebuild import Progress
from ..api.problems import Problem, problem_of

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def safe(text: object) -> str:
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "�", str(text)
    )


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def body_of(error: Problem | Refusal) -> dict[str, Any]:
    """The same problem, whether a store or a server refused."""
    return error.body if isinstance(error, Problem) else problem_of(error)


def complain(error: Exception, *, as_json: bool) -> None:
    if as_json and isinstance(error, Problem | Refusal):
        print_json(body_of(error))
    elif isinstance(error, OSError) and error.filename:
        err.print(safe(f"{error.filename}: {error.strerror}."), style="red", soft_wrap=True)
    elif not isinstance(error, BrokenPipeError):
        err.print(safe(error), style="red", soft_wrap=True)


@contextmanager
def progress(label: str) -> Generator[Progress]:
    """A bar on standard error, where that is a terminal. It goes when the work is done."""
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(escape(safe(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
