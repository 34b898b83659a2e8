"""Short-lived passes: a ticket that opens a stream, and a code that links an account.

Neither is stored. Each is signed with the hash of its member's token, so every process can check
it, and it dies with that token.
"""

import hmac
from base64 import b32encode
from datetime import timedelta
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from ...domain.common.members import MemberChanged, member_id, member_number
from ...domain.core.refusals import Forbidden, Refusal
from ...domain.core.values import Name, Value, doc
from ...projections import index
from ..engine.codec import encode
from ..engine.errors import Unauthenticated
from ..engine.history import Past
from ..engine.ledger import Draft
from ..engine.loaded_campaign import LoadedCampaign
from ..engine.ports import Person, World
from ..engine.seats import Caller, Seat, find_member
from .members import MemberSheet, keep_change, require_authority

TICKET_LIFE = timedelta(minutes=5)
CODE_LIFE = timedelta(days=1)


class Ticket(Value):
    ticket: str
    expires_in: Annotated[int, doc("Seconds. A stream that is open by then stays open")]


class LinkCode(Value):
    """Whoever gives `code` to a trusted bot plays as this `member` from their account."""

    code: str
    member: str
    expires_in: Annotated[int, doc("Seconds")]


class Claim(Value):
    code: Name
    external_id: Annotated[Name, doc("The account that gave the code")]


class _Pass(NamedTuple):
    """A signed pass. `scope`, what it is good for, is signed but is not in its text."""

    person: Person
    expiry: int
    scope: object

    def __str__(self) -> str:
        said = f"{member_number(self.person.id)}-{self.expiry:x}"
        mac = hmac.digest(
            (self.person.token_hash or "").encode(), encode((said, self.scope)), "sha256"
        )
        return f"{said}-{b32encode(mac[:15]).decode().lower()}"

    def is_good(self, given: str, world: World) -> bool:
        alive = self.person.token_hash and world.now().timestamp() < self.expiry
        return bool(alive) and hmac.compare_digest(
            str(self).encode(), given.encode(errors="replace")
        )


def _issue(person: Person, scope: object, life: timedelta, world: World) -> str:
    return str(_Pass(person, int((world.now() + life).timestamp()), scope))


def _parse(loaded: LoadedCampaign, text: str) -> tuple[Person, int] | None:
    """The member and the expiry that a pass names. Its signature is not checked here."""
    try:
        number, expiry, _ = text.split("-")
        return loaded.directory.people[member_id(int(number))], int(expiry, 16)
    except (ValueError, KeyError):
        return None


def ticket(seat: Seat, world: World) -> Ticket:
    """A ticket that opens the stream in this seat's view."""
    view = f"{member_number(seat.member.id)}{'s' if seat.sees_all else 't'}"
    holder = seat.loaded.directory.people[seat.holder.id]
    signed = _issue(holder, ("stream", seat.loaded.id, view), TICKET_LIFE, world)
    return Ticket(f"{view}.{signed}", int(TICKET_LIFE.total_seconds()))


def redeem(loaded: LoadedCampaign, text: str, world: World) -> Caller:
    view, _, signed = text.partition(".")
    if parsed := _parse(loaded, signed):
        holder, member = parsed[0], f"member_{view[:-1]}"
        if _Pass(*parsed, ("stream", loaded.id, view)).is_good(signed, world):
            for_whom = None if member == holder.id else member
            return Caller(None, for_whom, view.endswith("t"), ticket_for=holder.token_hash)
    raise Unauthenticated("That ticket has run out, or is not this campaign's: ask for another.")


def _link_scope(loaded: LoadedCampaign, person: Person) -> object:
    """A link code's scope. It names the member's last change, so a claim ends all older codes."""
    past = Past(loaded, sees_all=False)
    numbers = index.numbers(*past.find("event:member_changed"), descending=True)
    theirs = (
        n for n in numbers if (e := past.entry(n).first(MemberChanged)) and e.member == person.id
    )
    return "link", loaded.id, next(theirs, 0)


def link_code(seat: Seat, who: str, world: World) -> LinkCode:
    member = find_member(seat.loaded, who, whole=True)
    if member != seat.holder:
        require_authority(seat, member.role)
    person = seat.loaded.directory.people[member.id]
    if member.role == "bot" or not person.token_hash:
        why = "is a bot" if member.role == "bot" else "has no token: reissue it first"
        raise Refusal("not_linkable", f"{person.name} {why}.")
    code = _issue(person, _link_scope(seat.loaded, person), CODE_LIFE, world)
    return LinkCode(code, person.name, int(CODE_LIFE.total_seconds()))


def claim(draft: Draft, seat: Seat, asked: Claim) -> MemberSheet:
    if not seat.is_trusted_bot:
        raise Forbidden("That is for a trusted bot, acting for nobody.")
    code, loaded = asked.code.strip().lower(), seat.loaded
    if parsed := _parse(loaded, code):
        person = parsed[0]
        if _Pass(*parsed, _link_scope(loaded, person)).is_good(code, draft.ledger.world):
            linked = replace(person, external_id=asked.external_id)
            return keep_change(draft, seat, linked, claimed=True)
    raise Refusal("bad_code", "That code is wrong, used or over a day old: ask for another.")
