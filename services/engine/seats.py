"""Who is asking, and so what they may see."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...domain.core import names
from ...domain.core.refusals import Forbidden
from ...domain.core.state import Campaign, Member
from ...domain.core.values import Value
from . import hashing
from .errors import Unauthenticated
from .history import Past
from .loaded_campaign import LoadedCampaign


class Caller(Value):
    """A request's credentials.

    An `operator` holds the store itself and needs no token: they sit as the first Storyteller,
    or as whoever `on_behalf_of` names. One who names a `member` has just that member's rights.
    """

    token: str | None = None
    on_behalf_of: str | None = None
    table_view: bool = False
    operator: bool = False
    member: str | None = None
    ticket_for: str | None = None  # the hash of the token that a valid ticket stands for

    @property
    def token_hash(self) -> str:
        return self.ticket_for or hash_token(self.token or "")

    def __repr__(self) -> str:
        return "Caller(…)"  # never the token


@dataclass(frozen=True)
class Seat:
    """A member at one campaign, with the view that they get.

    `via` is the bot that speaks for them, if any. A `shared` seat has asked for replies that are
    fit to show to the whole table.
    """

    loaded: LoadedCampaign
    member: Member
    sees_all: bool
    via: Member | None = None
    shared: bool = False

    @cached_property
    def past(self) -> Past:
        return Past(self.loaded, sees_all=self.sees_all)

    @cached_property
    def campaign(self) -> Campaign[Any, Any]:
        return self.past.campaign_at(self.loaded.number)

    @property
    def members(self) -> dict[str, str]:
        return self.loaded.directory.names

    @property
    def holder(self) -> Member:
        """The member whose token was sent: the bot, if there is one."""
        return self.via or self.member

    def at(self, loaded: LoadedCampaign) -> "Seat":
        return Seat(loaded, self.member, self.sees_all, self.via, self.shared)

    @property
    def is_trusted_bot(self) -> bool:
        """Whether this is a trusted bot acting as itself, and not for a member."""
        return self.member.id in self.loaded.campaign.facts.trusted

    def require_storyteller(self) -> None:
        if self.member.role != "storyteller":
            raise Forbidden("That is for the Storyteller.")

    def require_in_person(self) -> None:
        """Refuse a bot, for acts that would outlast the bot's token or cannot be undone."""
        if self.via:
            raise Forbidden("That takes a Storyteller's own token, and not a bot.")


def hash_token(token: str) -> str:
    # Tokens are long and random, so a fast hash is enough.
    return hashing.digest(token.encode(errors="replace"))


def find_member(loaded: LoadedCampaign, text: str, *, whole: bool = False) -> Member:
    """A member by id, external id or name. With `whole`, the start of a name will not do."""
    members = loaded.campaign.facts.members
    if text in members:
        return members[text]
    people = [person for id, person in loaded.directory.people.items() if id in members]
    external = [person.id for person in people if person.external_id == text]
    known = {p.id: p.name for p in people if not whole or names.same(text, [p.name])}
    return members[external[0] if external else names.match(text, known, "member")]


def seat(loaded: LoadedCampaign, caller: Caller) -> Seat:
    member, via = _acting(loaded, caller)
    shared = caller.table_view
    return Seat(loaded, member, member.role == "storyteller" and not shared, via, shared)


def _acting(loaded: LoadedCampaign, caller: Caller) -> tuple[Member, Member | None]:
    """Who acts, and through which bot."""
    holder = _holder(loaded, caller)
    if caller.on_behalf_of is None:
        return holder, None
    as_anyone = caller.operator and caller.member is None
    if not as_anyone and holder.role != "bot":
        raise Forbidden("Only a bot acts on behalf of others.")
    member = find_member(loaded, caller.on_behalf_of, whole=not as_anyone)
    if as_anyone:
        return member, None
    person = loaded.directory.people[member.id]
    is_trusted = holder.id in loaded.campaign.facts.trusted
    is_linked = is_trusted and person.external_id and member.role != "bot"
    if not (person.token_hash and (member.role == "player" or is_linked)):
        whom = "a player, or a member with a linked account," if is_trusted else "a player"
        raise Forbidden(f"A bot acts only for {whom} whose token has not been revoked.")
    return member, holder


def _holder(loaded: LoadedCampaign, caller: Caller) -> Member:
    members = loaded.campaign.facts.members
    if caller.operator and caller.member is not None:
        return find_member(loaded, caller.member, whole=True)
    if caller.operator:
        storytellers = [member for member in members.values() if member.role == "storyteller"]
        active = (m for m in storytellers if loaded.directory.people[m.id].token_hash)
        return next(active, storytellers[0])
    person = loaded.directory.by_token.get(caller.token_hash)
    if person is None or person.id not in members:
        raise Unauthenticated("That token does not open this campaign.")
    return members[person.id]
