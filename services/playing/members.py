"""Starting a campaign, admitting people to it, and changing what is kept of them."""

import hmac
import re
from typing import Annotated, Any

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from ...domain.common.ledger import CreateCampaign
from ...domain.common.members import (
    AdmitMember,
    AdmitTrustedBot,
    ChangeMember,
    Detail,
    ReissueToken,
    RevokeToken,
    member_id,
)
from ...domain.core import names
from ...domain.core.refusals import Conflict, Forbidden, Malformed, Refusal
from ...domain.core.state import Member, Role
from ...domain.core.values import Name, Value, doc, plain
from ..engine.codec import codec_of
from ..engine.decoding import read
from ..engine.journal import Journal
from ..engine.ledger import Draft, Ledger
from ..engine.loaded_campaign import LoadedCampaign
from ..engine.ports import Listing, Person
from ..engine.recording import record_internal
from ..engine.seats import Seat, find_member, hash_token

MOST_MEMBERS = 200


class NewCampaign(Value):
    name: Name
    system: Annotated[Name, doc("The game")] = "seln"
    rules: Annotated[dict[str, Any], doc("House rules")] = {}
    storyteller: Annotated[Name, doc("The first Storyteller's name")] = "Storyteller"


class OpenedCampaign(Value):
    """`token` is the first Storyteller's. It is shown this once."""

    id: str
    name: str
    system: str
    token: str


class NewMember(Value):
    name: Name
    role: Role = "player"
    external_id: Annotated[Name | None, doc("Such as a chat account, for On-Behalf-Of")] = None
    trusted: Annotated[bool, doc("A bot that may admit players, and act for any linked member")] = (
        False
    )


class MemberChange(Value):
    """What is left out stays as it is."""

    name: Name | UnsetType = UNSET
    external_id: Annotated[Name | UnsetType | None, doc("Null removes it")] = UNSET


class _Trust(Value, kw_only=True):
    trusted: Annotated[bool, doc("Whether it is a trusted bot")] = False


class MemberSheet(_Trust):
    """`active` is false once their token is revoked."""

    id: str
    name: str
    role: Role
    external_id: str | None
    active: bool


class Invitation(MemberSheet):
    """The token is shown this once."""

    token: str


def campaign_id(name: str, ledger: Ledger) -> str:
    return f"{names.slug(name) or 'campaign'}-{ledger.world.suffix()}"


def create_campaign(draft: Draft, new: NewCampaign) -> OpenedCampaign:
    ledger, codec, name = draft.ledger, codec_of(new.system), names.tidy(new.name)
    rules = plain(read(new.rules, type(codec.game.table().rules)))
    listing = Listing(campaign_id(name, ledger), name, new.system)
    token, founder = ledger.world.token(), Member(member_id(1), "storyteller")
    person = Person(founder.id, names.tidy(new.storyteller), None, hash_token(token))
    seat = Seat(
        LoadedCampaign.blank(Journal(ledger.store, codec, listing.id)), founder, sees_all=True
    )
    record_internal(draft, seat, CreateCampaign(name, rules), people=[person], listing=listing)
    return OpenedCampaign(listing.id, name, new.system, token)


def describe(seat: Seat, member: Member) -> MemberSheet:
    person = seat.loaded.directory.people[member.id]
    # A chat account is nobody's business but its owner's, the Storyteller's and a bot's.
    told = seat.sees_all or seat.holder.role == "bot" or seat.member == member
    external_id = person.external_id if told else None
    active, trusted = bool(person.token_hash), member.id in seat.loaded.campaign.facts.trusted
    return MemberSheet(person.id, person.name, member.role, external_id, active, trusted=trusted)


def members(seat: Seat) -> list[MemberSheet]:
    return [describe(seat, member) for member in seat.loaded.campaign.facts.members.values()]


def require_authority(seat: Seat, over: Role) -> None:
    """Require a Storyteller. One who acts through a bot may manage only players."""
    seat.require_storyteller()
    if over != "player":
        seat.require_in_person()


def admit(draft: Draft, seat: Seat, new: NewMember) -> Invitation:
    if not (seat.is_trusted_bot and new.role == "player"):
        require_authority(seat, new.role)
    if new.trusted and new.role != "bot":
        raise Refusal("not_a_bot", "Only a bot can be trusted.")
    if len(seat.loaded.directory.people) >= MOST_MEMBERS:
        raise Refusal("too_many_members", f"A campaign has {MOST_MEMBERS} members at most.")
    token = draft.ledger.world.token()
    id = member_id(seat.loaded.number + 1)
    person = Person(id, names.tidy(new.name), new.external_id, hash_token(token))
    _check_unique(seat, person)
    record_internal(
        draft, seat, AdmitTrustedBot() if new.trusted else AdmitMember(new.role), people=[person]
    )
    return Invitation(id, person.name, new.role, new.external_id, True, token, trusted=new.trusted)


def _check_unique(seat: Seat, person: Person) -> None:
    """A name or an external id can follow On-Behalf-Of, so neither may be anyone else's."""
    others = [other for other in seat.loaded.directory.people.values() if other.id != person.id]
    taken = [text for other in others for text in (other.name, other.external_id) if text]
    for text in filter(None, (person.name, person.external_id)):
        if clash := names.same(text, taken):
            what = "name" if text == person.name else "account"  # a clash may be with either
            unnamed = f"That {what} is another member's already."
            raise Conflict(
                "name_taken", f"{clash} is a member already." if seat.sees_all else unnamed
            )


def change(draft: Draft, seat: Seat, who: str, asked: MemberChange) -> MemberSheet:
    """A Storyteller changes anyone, a player their own name, and a trusted bot a player's link."""
    member = find_member(seat.loaded, who, whole=True)
    renames_self = member == seat.holder and asked.external_id is UNSET
    links = seat.is_trusted_bot and asked.name is UNSET
    if not (member.role == "player" and (renames_self or links)):
        if seat.member.role == "player":
            raise Forbidden("That is for the Storyteller. A player can change only their own name.")
        require_authority(seat, member.role)
    if not (given := {field: new for field, new in asdict(asked).items() if new is not UNSET}):
        raise Malformed("Give a new name, or a new external_id.")
    new = replace(seat.loaded.directory.people[member.id], **given)
    return keep_change(draft, seat, replace(new, name=names.tidy(new.name)))


def keep_change(draft: Draft, seat: Seat, new: Person, *, claimed: bool = False) -> MemberSheet:
    """Record a member's new details. A claim is always recorded, since that uses up its code."""
    old, member = seat.loaded.directory.people[new.id], seat.loaded.campaign.facts.members[new.id]
    _check_unique(seat, new)
    if new.name != old.name and re.fullmatch(r"(?i)(former )?member[ _][0-9]+", new.name):
        raise Conflict("name_taken", "Such names are kept for ids, and for forgotten members.")
    changed: list[Detail] = ["name"] if new.name != old.name else []
    if claimed or new.external_id != old.external_id:
        changed.append("linked" if new.external_id else "unlinked")
    if changed:
        seat = record_internal(draft, seat, ChangeMember(member.id, (*changed,)), people=[new])
    return describe(seat, member)


def reissue(draft: Draft, seat: Seat, who: str) -> Invitation:
    """Give a member a new token. Their old one stops working."""
    seat.require_storyteller()
    seat.require_in_person()
    member, token = find_member(seat.loaded, who), draft.ledger.world.token()
    person = replace(seat.loaded.directory.people[member.id], token_hash=hash_token(token))
    seat = record_internal(draft, seat, ReissueToken(member.id), people=[person])
    sheet = replace(describe(seat, member), external_id=person.external_id)
    return Invitation(**asdict(sheet), token=token)


def revoke(draft: Draft, seat: Seat, who: str) -> MemberSheet:
    member = find_member(seat.loaded, who)
    require_authority(seat, member.role)
    if is_last_storyteller(seat, member):
        raise Refusal(
            "last_storyteller", "That is the last Storyteller: reissue their token instead."
        )
    person = replace(seat.loaded.directory.people[member.id], token_hash=None)
    return describe(record_internal(draft, seat, RevokeToken(member.id), people=[person]), member)


def is_last_storyteller(seat: Seat, member: Member) -> bool:
    others = (other for other in members(seat) if other.id != member.id and other.active)
    return not any(other.role == "storyteller" for other in others)


class Admin:
    """The token that creates, lists, imports and erases campaigns: one given, or the store's."""

    def __init__(self, ledger: Ledger, token: str | None = None) -> None:
        self._ledger = ledger
        self._given = hash_token(token) if token else None

    def make(self, *, anew: bool = False) -> str | None:
        """Make the store's admin token if it needs one, and return it this once."""
        if self._given:
            return None
        token = self._ledger.world.token()
        self._ledger.store.keep_setting("admin_token", hash_token(token), replace=anew)
        return token if self.accepts(token) else None

    def accepts(self, token: str) -> bool:
        known = self._given or self._ledger.store.setting("admin_token") or ""
        return hmac.compare_digest(known, hash_token(token))
