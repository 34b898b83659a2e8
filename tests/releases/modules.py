"""Every public module of the package, with its classes, functions, methods and their arguments.

A line of a `modules*.txt` is a module and its names, as in `Gateway.open(0:route!,1:request!)`.
Arguments are marked as in `surface.py`. Release 1.0 listed its names alone.
"""

import inspect
import pkgutil
from contextlib import suppress
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import kiledger

from .surface import arguments, breaks

RELEASED = sorted(Path(__file__).parent.glob("modules*.txt"))


def lines():
    """Today's listing."""
    for path in _paths(kiledger):
        yield " ".join([path, *(_spelt(*found) for found in _names(import_module(path)))])


def lost(listing):
    """What a program written against `listing` could trip over."""
    for path, *names in map(str.split, listing):
        for spelt in names or ["__name__"]:
            name, listed, taken = spelt.removesuffix(")").partition("(")
            owner = f"{path}:{name}"
            try:
                found = attrgetter(name)(import_module(path))
            except (ImportError, AttributeError):
                yield f"{owner} is gone"
                continue
            if listed:
                then = set(taken.split(",")) - {""}
                yield from breaks({owner: then}, {owner: set(arguments(found))})


def _paths(package):
    yield package.__name__
    below = {m.name: m.ispkg for m in pkgutil.iter_modules(package.__path__)}
    if package is kiledger:  # these are installed inside it, but lie beside it in a checkout
        below |= dict.fromkeys(("adapters", "domain", "projections", "services"), True)
    for name in sorted(name for name in below if not name.startswith("_")):
        path = f"{package.__name__}.{name}"
        yield from _paths(import_module(path)) if below[name] else [path]


def _names(module):
    """What it defines, and what it passes on in `__all__`."""
    passed_on = getattr(module, "__all__", ())
    for name in sorted({*vars(module), *passed_on}):
        found = getattr(module, name)
        is_code = inspect.isclass(found) or inspect.isfunction(found)
        is_own = is_code and (found.__module__, found.__name__) == (module.__name__, name)
        if is_own and not name.startswith("_"):
            yield name, found
            yield from _members(name, found)
        elif name in passed_on:
            yield name, None  # its arguments are listed where it is defined


def _members(name, kind):
    for member in vars(kind) if inspect.isclass(kind) else ():
        if not member.startswith("_"):
            found = getattr(kind, member)
            if inspect.isfunction(found) or inspect.ismethod(found):
                yield f"{name}.{member}", found


def _spelt(name, found):
    with suppress(TypeError, ValueError):  # it has no signature
        return f"{name}({','.join(arguments(found))})"
    return name
