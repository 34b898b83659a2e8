"""Routes for a campaign's members, their tokens and their whispers."""

from ...domain.core.access import may_send
from ...domain.core.values import Value
from ...services.auditing import whispers
from ...services.playing import forgetting, members, passes
from ...services.playing.members import Invitation, MemberChange, MemberSheet, NewMember
from .routes import C, Call, Nothing, Who, route


class Members(Value):
    members: list[MemberSheet]


class Me(MemberSheet):
    """`commands` are the types that this member can send, for their own `characters`."""

    view: str
    characters: list[str]
    commands: list[str]


@route("GET", C + "/me", Who.MEMBER, reply=Me)
def who_am_i(call: Call[Nothing, Nothing]) -> object:
    """Whose token this is, and what they can do."""
    seat, rules = call.seat, call.seat.campaign.table.rules
    me = members.describe(seat, seat.member)
    own = [c.id for c in seat.campaign.cast() if c.player == me.id and not c.retired]
    kinds = seat.loaded.codec.commands.items()
    commands = [name for name, kind in kinds if may_send(seat.member, kind, rules)]
    view = "storyteller" if seat.sees_all else "table"
    return Me(
        me.id, me.name, me.role, me.external_id, me.active, view, own, commands, trusted=me.trusted
    )


@route("GET", C + "/whispers", Who.MEMBER, query=whispers.WhichWhispers, reply=whispers.Whispers)
def list_whispers(call: Call[whispers.WhichWhispers, Nothing]) -> object:
    """The whispers that the caller sent or received.

    A Storyteller gets all of them. With `view=table` there are none. To get them live, ask with
    `after` whenever the stream brings a sealed entry or an amendment.
    """
    return whispers.whispers(call.seat, call.query)


@route("GET", C + "/members", Who.MEMBER, reply=Members)
def list_members(call: Call[Nothing, Nothing]) -> object:
    """Everyone who has been admitted."""
    return Members(members.members(call.seat))


@route(
    "POST",
    C + "/members",
    Who.HOST,
    body=NewMember,
    reply=Invitation,
    status=201,
    writes=True,
)
def admit_member(call: Call[Nothing, NewMember]) -> object:
    """Admit someone, and get their token. A bot admits only players."""
    return members.admit(call.draft, call.seat, call.body)


@route(
    "POST",
    C + "/members/{member}/token",
    Who.STORYTELLER,
    reply=Invitation,
    status=201,
    writes=True,
)
def reissue_token(call: Call[Nothing, Nothing]) -> object:
    """Give a member a new token. Their old one stops working."""
    return members.reissue(call.draft, call.seat, call.request.path["member"])


@route("DELETE", C + "/members/{member}/token", Who.STORYTELLER, reply=MemberSheet, writes=True)
def revoke_token(call: Call[Nothing, Nothing]) -> object:
    """Revoke a member's token. Their entries stay, and so does their name."""
    return members.revoke(call.draft, call.seat, call.request.path["member"])


@route(
    "PATCH", C + "/members/{member}", Who.MEMBER, body=MemberChange, reply=MemberSheet, writes=True
)
def change_member(call: Call[Nothing, MemberChange]) -> object:
    """Change a member's name or external id. Old entries then show the new name.

    A Storyteller can change anyone's. A player can change their own name, and a trusted bot can
    change a player's external id.
    """
    return members.change(call.draft, call.seat, call.request.path["member"], call.body)


@route(
    "POST",
    C + "/members/{member}/forget",
    Who.MEMBER,
    reply=forgetting.Forgotten,
    lengthy=True,
    counts_as="command",
)
def forget_member(call: Call[Nothing, Nothing]) -> object:
    """Revoke a member's token, and remove their name and external id. Their entries stay.

    Only a Storyteller or that member may do this. A name in the path must be given in full.
    """
    caller, who = call.request.caller, call.request.path["member"]
    return forgetting.forget(call.ledger, call.seat.loaded.id, caller, who)


@route("POST", C + "/members/{member}/link-codes", Who.MEMBER, reply=passes.LinkCode, status=201)
def make_link_code(call: Call[Nothing, Nothing]) -> object:
    """Make a code with which a member can link an account, once and within a day.

    Only a Storyteller or that member may do this. Nothing is recorded until the code is claimed.
    """
    return passes.link_code(call.seat, call.request.path["member"], call.ledger.world)


@route("POST", C + "/claims", Who.HOST, body=passes.Claim, reply=MemberSheet, writes=True)
def claim_seat(call: Call[Nothing, passes.Claim]) -> object:
    """Redeem a link code: link the account that gave it to the member it was made for."""
    return passes.claim(call.draft, call.seat, call.body)
