"""Commands for who is at the table."""

from typing import Annotated

import typer

from ....domain.core.refusals import Malformed
from ...api.campaigns import get_campaign
from ...api.members import admit_member, list_members, make_link_code, reissue_token, revoke_token
from ...api.members import change_member as change
from ..backend import Backend
from ..declaring import AsJson, command
from ..terminal import out, print_json, say
from ..views.text import Json, table
from ..views.tokens import show_token
from ..where import CampaignBackend

Member = Annotated[str, typer.Argument(help="One member's name, in quotes if it has a space.")]


@command()
def members(backend: CampaignBackend, as_json: AsJson = False) -> None:
    """List everyone who has been admitted."""
    found = backend.call(list_members)
    if as_json:
        print_json(found)
        return
    sheets = [sheet for sheet in backend.call(get_campaign)["characters"] if not sheet["retired"]]
    rows = (
        (
            member["name"],
            _role(member),
            ", ".join(sheet["name"] for sheet in sheets if sheet["player"] == member["name"]),
            member["external_id"] or "",
        )
        for member in found["members"]
    )
    out.print(table(("Name", "Role", "Plays", "External id"), rows))


def _role(member: Json) -> str:
    trusted = ", trusted" if member.get("trusted") else ""
    revoked = "" if member["active"] else ", revoked"
    return member["role"] + trusted + revoked


@command()
def invite(
    backend: CampaignBackend,
    name: Member,
    role: Annotated[str, typer.Option(help="player, storyteller, spectator or bot.")] = "player",
    external_id: Annotated[str | None, typer.Option(help="Such as a chat account.")] = None,
    trusted: Annotated[
        bool, typer.Option("--trusted", help="A bot that may admit players, and act for you.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Admit someone, and print their token."""
    body: Json = {"name": name, "role": role.lower(), "external_id": external_id}
    if trusted:
        body["trusted"] = True
    _show_invitation(backend, backend.call(admit_member, body), as_json=as_json)


@command()
def reissue(backend: CampaignBackend, name: Member, as_json: AsJson = False) -> None:
    """Give a member a new token. Their old one stops working."""
    _show_invitation(backend, backend.call(reissue_token, member=name), as_json=as_json)


def _show_invitation(backend: Backend, invitation: Json, *, as_json: bool) -> None:
    if as_json:
        print_json(invitation)
    else:
        show_token(invitation["name"], invitation["token"], backend.campaign(), backend.url)


@command()
def revoke(backend: CampaignBackend, name: Member, as_json: AsJson = False) -> None:
    """Shut a member out. Their entries stay."""
    member = backend.call(revoke_token, member=name)
    if as_json:
        print_json(member)
    else:
        say(f"{member['name']}'s token no longer works.")


@command()
def change_member(
    backend: CampaignBackend,
    who: Member,
    name: Annotated[str | None, typer.Option(help="Their new name.")] = None,
    external_id: Annotated[
        str | None, typer.Option(help='Such as a chat account. "" removes it.')
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Change a member's name or external id. Old entries then show the new name."""
    body: Json = {} if name is None else {"name": name}
    if external_id is not None:
        body["external_id"] = external_id or None
    if not body:
        raise Malformed("Give --name or --external-id.")
    changed = backend.call(change, body, member=who)
    if as_json:
        print_json(changed)
    else:
        linked = f"the external id {id}" if (id := changed["external_id"]) else "no external id"
        say(f"They are now {changed['name']}, with {linked}.")


@command()
def link_code(backend: CampaignBackend, name: Member, as_json: AsJson = False) -> None:
    """Make a one-time code with which a member links their chat account."""
    made = backend.call(make_link_code, member=name)
    if as_json:
        print_json(made)
    else:
        say(f"{made['member']}'s code, for their eyes only, and good for a day: {made['code']}")
