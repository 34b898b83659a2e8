from dataclasses import replace

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.services.playing.members import Admin
from tests.support.table import Table

FIRE = {"character": "Mei", "element": "fire"}


def test_a_revoked_token_stops_working_and_a_reissued_one_replaces_it(seln, ana):
    seln.call("revoke_token", path={"member": "Ana"})
    assert ana.refused("note", text="Hello")["status"] == 401

    again = replace(ana, token=seln.call("reissue_token", path={"member": "ana"})["token"])

    assert again.call("who_am_i")["characters"] == ["mei"]
    assert ana.refused("note", text="Hello")["status"] == 401


def test_the_last_storyteller_cannot_be_shut_out(seln):
    with pytest.raises(Refusal, match="last Storyteller"):
        seln.call("revoke_token", path={"member": "Storyteller"})


def test_no_token_or_members_name_is_in_an_entry_and_no_token_in_the_store(seln, ana, tmp_path):
    entries = b"".join(e.public + e.private for e in seln.loaded.journal.stored(0))
    files = b"".join(path.read_bytes() for path in tmp_path.iterdir())

    assert b"Ana" in files
    assert b"Ana" not in entries
    assert ana.token.encode() not in files


def test_a_bot_acts_for_a_player_by_name_or_external_id_and_sees_the_tables_view(seln):
    seln.admit("Ana", external_id="discord:42")
    seln.do("hand_over", character="Mei", player="Ana")
    bot = seln.admit("Dicebot", "bot")

    for whom in ("discord:42", "ANA"):
        entry = replace(bot, on_behalf_of=whom).do("challenge", **FIRE)
        assert (entry["by"], entry["via"], entry["command"]) == ("Ana", "Dicebot", None)


@pytest.mark.parametrize(("whom", "status"), [(None, 403), ("Storyteller", 403), ("An", 404)])
def test_a_bot_is_never_the_storyteller_and_never_guesses(seln, ana, whom, status):
    bot = replace(seln.admit("Dicebot", "bot"), on_behalf_of=whom)

    assert bot.refused("note", text="Hello")["status"] == status


def test_a_bot_cannot_act_for_a_revoked_player_nor_a_player_for_anyone(seln, ana):
    bo = replace(seln.admit("Bo"), on_behalf_of="Ana")
    bot = replace(seln.admit("Dicebot", "bot"), on_behalf_of="Ana")
    assert bo.refused("challenge", **FIRE)["status"] == 403

    seln.call("revoke_token", path={"member": "Ana"})

    assert bot.refused("challenge", **FIRE)["status"] == 403


def test_no_two_members_can_be_taken_for_each_other(seln):
    seln.admit("Ana", external_id="42")

    for clash in ({"name": "ana"}, {"name": "42"}, {"name": "Bo", "external_id": "Ana"}):
        with pytest.raises(Refusal, match="is a member already"):
            seln.call("admit_member", clash)


def test_a_house_rule_trusts_players_with_effects_on_their_own_characters(seln, ana):
    assert ana.refused("boost", **FIRE)["status"] == 403

    seln.do("adjust", path="trust_players", value=True)

    assert ana.do("boost", **FIRE)["by"] == "Ana"
    assert ana.refused("boost", characters=["Mei", "Tao"], element="fire")["status"] == 403


def test_an_unknown_system_or_house_rule_suggests_the_nearest(gateway):
    with pytest.raises(Refusal, match="Did you mean seln"):
        Table.create(gateway, "selm")
    with pytest.raises(Refusal, match="Did you mean trust_players"):
        Table.create(gateway, trust_player=True)


def test_without_a_given_admin_token_one_is_made_at_the_first_start_only(gateway):
    token = Admin(gateway.ledger).make()
    restarted = Admin(gateway.ledger)

    assert restarted.make() is None
    assert restarted.accepts(token)
    assert restarted.accepts(restarted.make(anew=True))
    assert not restarted.accepts(token)
