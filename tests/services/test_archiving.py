"""Closing a finished campaign to play."""

from tests.support.table import Table, types

ROLL = {"character": "Mei", "element": "water", "difficulty": 9}


def test_an_archived_campaign_is_read_but_not_played(seln, ana):
    seln.do("challenge", **ROLL)
    before = ana.sheet("Mei")

    archived = seln.do("archive")

    for member, type, fields in (
        (seln, "challenge", ROLL),
        (seln, "undo", {}),
        (ana, "note", {"text": "One more thing"}),
    ):
        assert member.refused(type, **fields)["code"] == "archived"
    assert ana.sheet("Mei") == before
    assert ana.entries()[-1]["number"] == archived["number"]
    assert ana.call("export_campaign")


def test_archiving_reveals_the_seed_so_every_roll_can_be_checked(seln, ana):
    seln.do("challenge", **ROLL)
    assert ana.call("verify_campaign")["checked"]["dice"] == 0
    assert "seed_revealed" in types(seln.do("archive"))
    assert ana.call("verify_campaign")["checked"]["dice"] == 2


def test_only_the_storyteller_archives_and_only_once(seln, ana):
    assert ana.refused("archive")["status"] == 403
    assert seln.refused("archive", reopen=True)["code"] == "no_change"
    seln.do("archive")
    assert seln.refused("archive")["code"] == "no_change"


def test_play_goes_on_when_it_is_reopened_or_in_a_fork(seln):
    seln.do("archive")
    fork = seln.call("fork_campaign", {})
    assert Table(seln.gateway, fork["id"], fork["token"]).do("challenge", **ROLL)["events"]
    seln.do("archive", reopen=True)
    assert "challenge_rolled" in types(seln.do("challenge", **ROLL))


def test_a_token_can_still_be_revoked(seln, ana):
    seln.do("archive")
    assert not seln.call("revoke_token", path={"member": "Ana"})["active"]
