"""Commands that start a campaign, and say who is at its table."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from ...domain.games import SYSTEMS, game_of
from ...domain.refusals import Malformed
from ...domain.words import listed
from ...services.shorthand import Known
from ...services.shorthand.line import Line
from ...services.shorthand.terms import Anything
from .app import JsonOption, command
from .desk import Desk, RemoteDesk
from .terminal import out, print_json
from .views.text import Json, table, text

PANEL = "Get started"

Member = Annotated[str, typer.Argument(help="A member's name.")]


@command(rich_help_panel=PANEL)
def new(
    desk: Desk,
    name: Annotated[list[str], typer.Argument(help="The campaign's name.")],
    system: Annotated[str, typer.Option(help=f"The game: {', '.join(SYSTEMS)}.")] = "seln",
    rule: Annotated[
        list[str] | None, typer.Option(help="A house rule, such as trust_players=yes. Repeatable.")
    ] = None,
    storyteller: Annotated[str, typer.Option(help="Your name in the record.")] = "Storyteller",
    as_json: JsonOption = False,
) -> None:
    """Start a campaign. On a server this takes the admin token."""
    game = game_of(system)
    rules = dict(_house_rule(given, game.table().rules.__struct_fields__) for given in rule or ())
    body = {"name": " ".join(name), "system": system, "rules": rules, "storyteller": storyteller}
    opened = desk.call("create_campaign", body)
    if as_json:
        return print_json(opened)
    out.print(text(f"Started {opened['name']} ({opened['id']}), in {game.title}."), soft_wrap=True)
    _show_token(desk, opened["id"], storyteller, opened["token"])
    return out.print("Next, make a character: kiledger commands create shows how.")


def _house_rule(given: str, known: Sequence[str]) -> tuple[str, Any]:
    name, has_value, value = given.partition("=")
    line = Line(value if has_value else "yes", Known())
    if len(line.words) != 1:
        raise Malformed(f"Give a house rule as NAME=VALUE, not {given}.")
    if (name := name.strip().replace("-", "_")) not in known:
        raise Malformed(f"There is no house rule {name}. This game has {listed(known)}.")
    return name, Anything().read(line)


def _show_token(desk: Desk, campaign: str, member: str, token: str) -> None:
    out.print(text(f"{member}'s token, shown this once: {token}"), soft_wrap=True)
    if isinstance(desk, RemoteDesk):
        out.print(text(f"Link: {desk.url}/#campaign={campaign}&token={token}"), soft_wrap=True)


@command(rich_help_panel=PANEL)
def campaigns(desk: Desk, as_json: JsonOption = False) -> None:
    """List the campaigns. On a server this takes the admin token."""
    found = desk.call("list_campaigns")
    rows = [(c["name"], c["id"], c["system"]) for c in found["campaigns"]]
    if as_json:
        print_json(found)
    else:
        out.print(table(("Name", "Id", "System"), rows) if rows else "There are no campaigns yet.")


@command(rich_help_panel=PANEL)
def members(desk: Desk, as_json: JsonOption = False) -> None:
    """List everyone who has been admitted."""
    found = desk.call("list_members")
    if as_json:
        return print_json(found)
    sheets = [sheet for sheet in desk.call("get_campaign")["characters"] if not sheet["retired"]]
    rows = (
        (
            member["name"],
            member["role"] + ", revoked" * (not member["active"]),
            ", ".join(sheet["name"] for sheet in sheets if sheet["player"] == member["name"]),
            member["external_id"] or "",
        )
        for member in found["members"]
    )
    return out.print(table(("Name", "Role", "Plays", "External id"), rows))


@command(rich_help_panel=PANEL)
def invite(
    desk: Desk,
    name: Member,
    role: Annotated[str, typer.Option(help="player, storyteller, spectator or bot.")] = "player",
    external_id: Annotated[str | None, typer.Option(help="Such as a chat account.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Admit someone, and print their token."""
    body = {"name": name, "role": role.lower(), "external_id": external_id}
    _show_invitation(desk, desk.call("admit_member", body), as_json=as_json)


@command(rich_help_panel=PANEL)
def reissue(desk: Desk, name: Member, as_json: JsonOption = False) -> None:
    """Give a member a new token. Their old one stops working."""
    _show_invitation(desk, desk.call("reissue_token", path={"member": name}), as_json=as_json)


def _show_invitation(desk: Desk, invitation: Json, *, as_json: bool) -> None:
    if as_json:
        print_json(invitation)
    else:
        _show_token(desk, desk.campaign, invitation["name"], invitation["token"])


@command(rich_help_panel=PANEL)
def revoke(desk: Desk, name: Member, as_json: JsonOption = False) -> None:
    """Shut a member out. Their entries stay."""
    member = desk.call("revoke_token", path={"member": name})
    if as_json:
        print_json(member)
    else:
        out.print(text(f"{member['name']}'s token no longer works."))
