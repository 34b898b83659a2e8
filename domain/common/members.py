"""Admitting, changing and forgetting members. Names and tokens are kept outside the entries."""

from typing import Any, Literal

from ..core.events import Events
from ..core.names import Names
from ..core.play import Play
from ..core.state import Campaign, Member, Role
from .facts import Fact, InternalCommand

Detail = Literal["name", "linked", "unlinked"]
_TOLD = {"name": "has a new name", "linked": "links an account", "unlinked": "unlinks an account"}


def member_id(entry: int) -> str:
    """The id of whoever this entry admits."""
    return f"member_{entry}"


def member_number(member: str) -> str:
    return member.rpartition("_")[2]


def neutral_name(member: str) -> str:
    """What a member is called once they are forgotten."""
    return f"Former member {member_number(member)}"


class MemberEvent(Fact):
    member: str


class MemberAdmitted(MemberEvent, tag="member_admitted"):
    role: Role

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"members": {**campaign.facts.members, self.member: Member(self.member, self.role)}}

    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} joins as a {self.role}."


class BotTrusted(MemberEvent, tag="bot_trusted"):
    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"trusted": (*campaign.facts.trusted, self.member)}

    def narrate(self, names: Names) -> str:
        return "It is trusted to admit players, and to act for anyone who links an account."


class TokenReissued(MemberEvent, tag="token_reissued"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} is given a new token."


class TokenRevoked(MemberEvent, tag="token_revoked"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.member]}'s token is revoked."


class MemberChanged(MemberEvent, tag="member_changed"):
    """It says what was changed, but not from or to what, so that a name can be forgotten."""

    changed: tuple[Detail, ...]

    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} {' and '.join(_TOLD[detail] for detail in self.changed)}."


class MemberForgotten(MemberEvent, tag="member_forgotten"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} leaves, and their name is forgotten."


class AdmitMember(InternalCommand, tag="admit_member"):
    role: Role

    def decide(self, play: Play[Any, Any]) -> Events:
        yield MemberAdmitted(member_id(play.entry), self.role)


class AdmitTrustedBot(InternalCommand, tag="admit_trusted_bot"):
    def decide(self, play: Play[Any, Any]) -> Events:
        yield MemberAdmitted(member_id(play.entry), "bot")
        yield BotTrusted(member_id(play.entry))


class ReissueToken(InternalCommand, tag="reissue_token"):
    member: str

    def decide(self, play: Play[Any, Any]) -> Events:
        yield TokenReissued(self.member)


class RevokeToken(InternalCommand, tag="revoke_token"):
    member: str

    def decide(self, play: Play[Any, Any]) -> Events:
        yield TokenRevoked(self.member)


class ChangeMember(InternalCommand, tag="change_member"):
    member: str
    changed: tuple[Detail, ...]

    def decide(self, play: Play[Any, Any]) -> Events:
        yield MemberChanged(self.member, self.changed)


class ForgetMember(InternalCommand, tag="forget_member"):
    member: str

    def decide(self, play: Play[Any, Any]) -> Events:
        yield MemberForgotten(self.member)
