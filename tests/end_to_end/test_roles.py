"""Every route and every command, tried as every role.

The rules are written out again here, so that a new route or command fails until it has one.
"""

import pytest

from kiledger.adapters.api.registry import ROUTES
from kiledger.domain.core.commands import Access
from kiledger.domain.core.fields import fields_of
from kiledger.domain.core.refusals import Forbidden, Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of
from tests.support.moves import Troupe
from tests.support.table import ADMIN, Table

MEMBERS = {"storyteller", "player", "bot for a player", "bot", "spectator"}
EVERYONE = MEMBERS | {"admin", "another campaign's storyteller", "nobody"}
ROUTE_RULES = {
    frozenset(EVERYONE): "list_systems get_system",
    frozenset({"admin"}): "create_campaign list_campaigns import_campaign",
    frozenset(MEMBERS): """get_campaign get_sheet get_timeline get_difference list_entries get_entry
        trace_entry who_am_i list_members follow_entries get_statistics verify_campaign
        export_campaign export_csv get_recap list_names get_history get_character_history
        export_character list_whispers make_stream_ticket""",
    frozenset({"storyteller", "admin"}): "erase_campaign",
    frozenset({"storyteller", "player", "bot for a player"}): """send_command say parse_shorthand
        preview_roll""",
    frozenset({"storyteller"}): """admit_member reissue_token revoke_token send_batch ask_what_if
        fork_campaign change_member forget_member make_link_code""",  # or those three for oneself
    frozenset(): "claim_seat",  # a trusted bot's alone
}
BODIES = {"change_member": {"name": "Guest"}, "claim_seat": {"code": "x", "external_id": "y"}}
# What a player of Seln Alora may send. Every other command is the Storyteller's.
ANY_PLAYERS = "create_character note flag whisper"
FOR_THEIR_OWN = """rename_character advance mark_element convert_compensation_ki spend_charge aid
    sync unsync choose_chakra challenge answer_challenge decline_challenge attack assess roll
    free_roll correct_roll sync_owned leave_encounter start_turn take_link leave_link pass_item
    remove_item learn_art use_art add_chakra raise_attribute raise_charge_limit raise_limit describe
    free_ally bind_character"""
IF_TRUSTED = """boost break heal_break grant_bonus_ki lock_ki unlock_ki grant_compensation_ki
    grant_charge grant_boon remove_boon lock_chakra unlock_chakra inflict_condition end_condition
    damage change_counter give_item heal treat wound"""
STORYTELLERS = """grade call_challenge withdraw_challenge allow_element close_group group_challenge
    complicate create_foe change_defense reveal_foe dismiss_foe foe_attack settle_mistake
    spend_dissonance hand_over retire_character start_session end_scene title_scene end_session
    bookmark close_flag reveal void undo redo amend insert adjust archive import_character
    start_encounter next_round end_encounter create_chain worsen_chain end_chain downtime restrain
    inflict_on_foe cure_foe prepare_foe summon_foe prepare_chain start_chain add_links prepare_call
    post_call discard"""


def test_every_route_lets_in_exactly_whom_it_should(seln, ana, http):
    bot = seln.admit("Dicebot", "bot").token
    guest = seln.admit("Guest").call("who_am_i")["id"]
    tokens = {
        "storyteller": seln.token,
        "player": ana.token,
        "bot for a player": bot,
        "bot": bot,
        "spectator": seln.admit("Fan", "spectator").token,
        "admin": ADMIN,
        "another campaign's storyteller": Table.create(seln.gateway).token,
        "nobody": None,
    }
    parts = {
        "campaign": seln.id,
        "character": "Mei",
        "entry": 2,
        "member": guest,
        "system": "seln",
    }
    rules = {name: allowed for allowed, names in ROUTE_RULES.items() for name in names.split()}
    assert set(rules) == set(ROUTES)

    for name, route in ROUTES.items():
        for who, token in tokens.items():
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            headers |= {"On-Behalf-Of": "Ana"} if who == "bot for a player" else {}
            body = BODIES.get(name)
            with http.stream(route.method, route.url(parts), headers=headers, json=body) as reply:
                status = reply.status_code
            if who in rules[name]:
                assert status in (200, 201, 400, 422), (name, who, status)
            else:
                known = who in MEMBERS and "{campaign}" in route.path
                assert status == (403 if known else 401), (name, who, status)


def test_every_command_of_seln_alora_has_its_rule():
    rules = {
        Access.PLAYER: ANY_PLAYERS,
        Access.OWNER: FOR_THEIR_OWN,
        Access.EFFECT: IF_TRUSTED,
        Access.STORYTELLER: STORYTELLERS,
    }

    declared = {name: kind.access for name, kind in codec_of("seln").commands.items()}

    assert declared == {name: access for access, names in rules.items() for name in names.split()}


def refusal(place, command):
    last = place.last
    with pytest.raises(Refusal) as raised:
        place.call("send_command", command)
    assert place.last == last
    return raised.value


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_is_closed_to_all_whose_it_is_not(gateway, system):
    troupe = Troupe(gateway, system, 0)
    troupe.play(30)
    table, kinds = troupe.table, codec_of(system).commands
    readers = table.admit("Fan", "spectator"), table.admit("Dicebot", "bot")
    newcomer = table.admit("Bo")  # a player with no character
    stranger = Table(gateway, table.id, Table.create(gateway, system).token)
    trusted = table.loaded.campaign.table.rules.trust_players

    for type, kind in kinds.items():
        command = {"type": type, **troupe.moves[type][1](troupe.moment())}
        assert refusal(stranger, command).code == "unauthenticated"
        for reader in readers:
            assert isinstance(refusal(reader, command), Forbidden), command
        if kind.access is Access.STORYTELLER or (kind.access is Access.EFFECT and not trusted):
            assert isinstance(refusal(troupe.ana, command), Forbidden), command
        if kind.access is Access.OWNER and "character" in command:
            refusal(newcomer, command)


@pytest.mark.parametrize(
    "fields",
    [{"difficulty": 1}, {"penalty": 1}, {"secrecy": "hidden_outcome"}, {"hint": "easy"}],
)
def test_a_player_cannot_set_what_is_the_storytellers_to_set(ana, fields):
    problem = ana.refused("challenge", character="Mei", element="fire", **fields)

    assert problem["detail"] == f"Only the Storyteller sets {next(iter(fields))}."


def test_every_difficulty_that_a_player_could_send_is_reserved():
    for kind in codec_of("seln").commands.values():
        for field in fields_of(kind):
            if field.name in ("difficulty", "penalty", "secrecy", "waive", "private", "secret"):
                assert field.shape.reserved, (kind, field.name)
