"""Who may send what."""

from typing import Any, cast

import msgspec

from .commands import Access, Command
from .fields import fields_of
from .play import Play
from .refusals import Forbidden
from .state import Member, Rules


def may_send(member: Member, kind: type[Command], rules: Rules) -> bool:
    """Whether this kind of command is ever this member's to send."""
    if kind.access is Access.LEDGER or member.role not in ("storyteller", "player"):
        return False
    if member.role == "storyteller":
        return True
    if kind.is_withheld(rules):
        return False
    return (
        rules.trust_players if kind.access is Access.EFFECT else kind.access != Access.STORYTELLER
    )


def check_kind(member: Member, command: Command, rules: Rules) -> None:
    """The checks that need no names looked up, and so can come first."""
    if not may_send(member, type(command), rules):
        if member.role == "bot":
            raise Forbidden("A bot acts only on behalf of a player.")
        raise Forbidden(f"A {member.role} cannot {command.in_words()}.")
    if member.role == "player":
        _check_reserved(command)


def check_actors(play: Play[Any, Any], command: Command) -> None:
    """A player acts for their own characters only."""
    if play.sender.role == "storyteller":
        return
    if command.access is not Access.PLAYER:
        for id in command.actors():
            if id is None:
                raise Forbidden(f"A player can {command.in_words()} only for their own character.")
            check_owner(play, id)
    command.permit(play)


def check_owner(play: Play[Any, Any], id: str) -> None:
    character = play.character(id, even_retired=True)
    if character.player != play.sender.id:
        raise Forbidden(f"{character.name} is not your character.")


def _check_reserved(value: object) -> None:
    if isinstance(value, tuple):
        for item in cast("tuple[object, ...]", value):
            _check_reserved(item)
    elif isinstance(value, msgspec.Struct):
        for field in fields_of(type(value)):
            given = getattr(value, field.name)
            if field.shape.reserved and given != field.default:
                raise Forbidden(f"Only the Storyteller sets {field.name.replace('_', ' ')}.")
            _check_reserved(given)
