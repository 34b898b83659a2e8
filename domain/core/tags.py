"""Finding a game's commands and events, and checking that each has a stored name of its own."""

import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from .commands import Command
from .entries import Sealed
from .events import Event, Message

_TAG = re.compile(r"[a-z][a-z0-9_]*")  # it goes into NATS subjects and schemas' names
_COMMON = "kiledger.domain.common."  # its bases are on offer, and a game need not use them all


def tagged(modules: Sequence[ModuleType]) -> list[type[Message]]:
    """The commands and events that these modules define. A wrong tag raises `TypeError`."""
    homes = {module.__name__ for module in modules}
    values: list[Any] = [value for module in modules for value in vars(module).values()]
    classes = dict.fromkeys(c for c in values if isinstance(c, type) and c.__module__ in homes)
    messages = [c for c in classes if issubclass(c, Command | Event)]
    bases = {base for message in messages for base in message.__mro__[1:]}
    found: dict[tuple[bool, str], type[Message]] = {}
    for message in messages:
        if not _has_own_tag(message):
            # An abstract base is one that others derive from, and that shows no way to send it.
            extended = message in bases and "example" not in vars(message)
            if extended or message.__module__.startswith(_COMMON):
                continue
            raise TypeError(
                f'{_path(message)} has no tag of its own. Declare it with tag="its_stored_name";'
                " only a base of the game's other commands or events goes without."
            )
        tag = message.type()
        if not _TAG.fullmatch(tag):
            raise TypeError(f"The tag of {_path(message)} is {tag!r}: use only a-z, 0-9 and _.")
        for name in getattr(message, "positional", "").split():
            if name not in message.__struct_fields__:
                raise TypeError(f"{_path(message)} has no field {name}, as its positional says.")
        key = issubclass(message, Event), tag
        if other := Sealed if key == (True, Sealed.type()) else found.get(key):
            raise TypeError(f"{_path(other)} and {_path(message)} have the same tag, {tag}.")
        found[key] = message
    return list(found.values())


def _has_own_tag(message: type[Message]) -> bool:
    """Without one, msgspec gives a class its parent's tag, or else its own name."""
    inherited = (base.type() for base in message.__bases__ if issubclass(base, Message))
    return message.type() not in (message.__name__, message.__qualname__, *inherited)


def _path(message: type[Message]) -> str:
    return f"{message.__module__}.{message.__name__}"
