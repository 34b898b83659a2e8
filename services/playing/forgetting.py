"""Forgetting a member: their token, their name and their external id."""

from msgspec.structs import replace

from ...domain.common.members import ForgetMember, neutral_name
from ...domain.core.refusals import Forbidden, Refusal
from ..engine.ledger import Draft, Ledger
from ..engine.ports import Person
from ..engine.recording import record_internal
from ..engine.scrubbing import KEPT_BY_POSTGRES, scrub
from ..engine.seats import Caller, find_member, seat
from .members import MemberSheet, describe, is_last_storyteller, require_authority

BEYOND_REACH = (
    "Words typed into entries stay, such as a name in a note or a character's name.",
    "Earlier exports, backups and forks still have the name, and so may other programs.",
    "So do messages in the NATS streams, until kiledger relay --reset fills them again.",
    KEPT_BY_POSTGRES,
)


class Forgotten(MemberSheet):
    """The member under their neutral name. `remains` says where the old one may still be."""

    remains: tuple[str, ...]


def forget(ledger: Ledger, campaign: str, caller: Caller, who: str) -> Forgotten:
    """Forget a member. A repeat, by their neutral name, records nothing but finishes any scrub."""

    def job(draft: Draft) -> MemberSheet:
        asking = seat(draft.load(campaign), caller)
        member = find_member(asking.loaded, who, whole=True)
        if member != asking.holder:
            if asking.member.role != "storyteller":
                raise Forbidden("That is for the Storyteller, or that member with their own token.")
            require_authority(asking, member.role)
        if member.role == "storyteller" and is_last_storyteller(asking, member):
            detail = "That is the last Storyteller: admit another first, or erase the campaign."
            raise Refusal("last_storyteller", detail)
        nobody = Person(member.id, neutral_name(member.id))
        if asking.loaded.directory.people[member.id] != nobody:
            asking = record_internal(draft, asking, ForgetMember(member.id), people=[nobody])
            draft.writes[-1] = replace(draft.writes[-1], forgets=True)
        return describe(asking, member)

    left = ledger.write(job)
    scrub(ledger.store, f"They are forgotten, and now called {left.name}")
    return Forgotten(left.id, left.name, left.role, None, False, BEYOND_REACH)
