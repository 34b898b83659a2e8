"""Declaring a command, and the groups of options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from ...domain.core.refusals import Refusal
from ...services.engine.errors import Fault
from ..api.problems import Problem
from ..store.database import WrongStore
from .terminal import complain

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@dataclass(frozen=True)
class MadeBy:
    """Annotates a parameter that stands for several options: those that `make` takes."""

    make: Callable[..., object]


def command(**settings: Any) -> Callable[[Callable[..., None]], typer.Typer]:
    """Declare a command that ends with a plain message, not a traceback, when it is refused."""

    def declare(run: Callable[..., None]) -> typer.Typer:
        @wraps(run)
        def guarded(**given: Any) -> None:
            try:
                _call(run, given)
            except (Problem, Refusal, Fault, WrongStore, OSError) as error:
                complain(error, as_json=given.get("as_json", False))
                raise typer.Exit(1) from None

        options = _options(run)
        guarded.__signature__ = Signature(list(options.values()))  # pyright: ignore[reportAttributeAccessIssue]
        guarded.__annotations__ = {name: option.annotation for name, option in options.items()}
        declared = typer.Typer(add_completion=False)
        declared.command(**settings)(guarded)
        return declared

    return declare


def _options(function: Callable[..., object]) -> dict[str, Parameter]:
    options: dict[str, Parameter] = {}
    for name, parameter in signature(function).parameters.items():
        make = _maker(parameter)
        options |= (
            _options(make) if make else {name: parameter.replace(kind=Parameter.KEYWORD_ONLY)}
        )
    return options


def _call(function: Callable[..., object], given: Mapping[str, Any]) -> object:
    makers = {name: _maker(each) for name, each in signature(function).parameters.items()}
    return function(**{n: _call(make, given) if make else given[n] for n, make in makers.items()})


def _maker(parameter: Parameter) -> Callable[..., object] | None:
    notes = getattr(parameter.annotation, "__metadata__", ())
    return next((note.make for note in notes if isinstance(note, MadeBy)), None)
