"""Reading shorthand from a shell's arguments, and writing it so that it can be pasted there."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from typer.core import TyperCommand

from ...services.shorthand import Known, grammar_of
from ...services.shorthand.terms import quoted
from ..api.campaigns import get_campaign
from ..api.members import list_members
from .backend import Backend
from .views.sheets import names_in
from .views.text import Json


class TakesShorthand(TyperCommand):
    """A command among whose words `-2` is a number, and not an option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {a}" if re.match(r"-[0-9]", a) else a for a in args])


def joined(words: Sequence[str]) -> str:
    """The line that was typed, with the quotes that the shell took off put back."""
    first, *rest = [word.strip() for word in words] or [""]
    return " ".join([first, *(quoted(word) if _was_quoted(word) else word for word in rest)])


def _was_quoted(word: str) -> bool:
    is_plain = re.fullmatch(r'[0-9\s,]*|[\[{].*|".*"', word, re.DOTALL)
    return " " in word and not is_plain


def as_command(line: str) -> str:
    """A line as it can be pasted into a shell."""
    safe_as_it_is = re.fullmatch(r"[\w .,+-]*", line) and " --" not in line
    return f"kiledger do {line if safe_as_it_is else shlex.quote(line)}"


class Scribe:
    """Writes a campaign's commands as shorthand, with the names in play now or `at`."""

    def __init__(self, backend: Backend, at: str | None = None) -> None:
        state = backend.call(get_campaign, at=at)
        self.names = names_in(state)
        characters = {sheet["id"]: sheet["name"] for sheet in state["characters"]}
        things = {id: name for id, name in self.names.items() if id not in characters}
        members = {m["id"]: m["name"] for m in backend.call(list_members)["members"]}
        self._known = Known({"character": characters, "thing": things, "member": members})
        self._grammar = grammar_of(state["system"])

    def line(self, command: Json | None) -> str | None:
        """A command as shorthand; None for the ledger's own commands, which nobody can send."""
        codec = self._grammar.codec
        if command is None or command["type"] not in codec.commands:
            return None
        return self._grammar.write(codec.command(command), self._known)

    def pasteable(self, command: Json) -> str:
        return as_command(self.line(command) or "")
