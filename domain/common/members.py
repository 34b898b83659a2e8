"""Admitting members, and changing their tokens. Names and tokens are kept outside the entries."""

from typing import Any

from ..core.events import Events
from ..core.names import Names
from ..core.play import Play
from ..core.state import Campaign, Member, Role
from .facts import Fact, InternalCommand


def member_id(entry: int) -> str:
    """The id of whoever this entry admits."""
    return f"member_{entry}"


class MemberEvent(Fact):
    member: str


class MemberAdmitted(MemberEvent, tag="member_admitted"):
    role: Role

    def alter(self, campaign: Campaign[Any, Any]) -> dict[str, Any]:
        return {"members": {**campaign.facts.members, self.member: Member(self.member, self.role)}}

    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} joins as a {self.role}."


class TokenReissued(MemberEvent, tag="token_reissued"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.member]} is given a new token."


class TokenRevoked(MemberEvent, tag="token_revoked"):
    def narrate(self, names: Names) -> str:
        return f"{names[self.member]}'s token is revoked."


class AdmitMember(InternalCommand, tag="admit_member"):
    role: Role

    def decide(self, play: Play[Any, Any]) -> Events:
        yield MemberAdmitted(member_id(play.entry), self.role)


class ReissueToken(InternalCommand, tag="reissue_token"):
    member: str

    def decide(self, play: Play[Any, Any]) -> Events:
        yield TokenReissued(self.member)


class RevokeToken(InternalCommand, tag="revoke_token"):
    member: str

    def decide(self, play: Play[Any, Any]) -> Events:
        yield TokenRevoked(self.member)
