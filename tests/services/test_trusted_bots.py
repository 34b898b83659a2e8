from dataclasses import replace
from datetime import timedelta

import pytest

from kiledger.domain.core.refusals import Refusal


@pytest.fixture
def bot(seln):
    return seln.admit("Herald", "bot", trusted=True)


def acting(bot, account):
    return replace(bot, on_behalf_of=account)


def code_for(place, member):
    return place.call("make_link_code", path={"member": member})["code"]


def claim(bot, code, account):
    return bot.call("claim_seat", {"code": code, "external_id": account})


def refusal(function, *arguments, **keywords):
    with pytest.raises(Refusal) as raised:
        function(*arguments, **keywords)
    return raised.value.code


def test_it_admits_and_links_players_and_no_others(seln, ana, bot):
    bot.admit("Ben", external_id="chat:2")
    bot.call("change_member", {"external_id": "chat:1"}, path={"member": "Ana"})

    assert acting(bot, "chat:1").do("note", text="Hi")["via"] == "Herald"
    assert [m["trusted"] for m in bot.call("list_members")["members"]] == [
        False,
        False,
        True,
        False,
    ]
    assert refusal(bot.admit, "Sam", "storyteller") == "forbidden"
    for member, change in (("Storyteller", {"external_id": "chat:3"}), ("Ana", {"name": "Bo"})):
        assert refusal(bot.call, "change_member", change, path={"member": member}) == "forbidden"
    assert refusal(acting(bot, "chat:1").admit, "Cy") == "forbidden"
    assert refusal(seln.admit, "Cy", trusted=True) == "not_a_bot"


def test_it_acts_for_a_storyteller_in_their_view_once_they_have_linked_an_account(seln, bot):
    secret = seln.say("secret note The abbot lies")["number"]
    assert refusal(acting(bot, "Storyteller").state) == "forbidden"

    claim(bot, code_for(seln, "Storyteller"), "chat:1")

    teller = acting(bot, "chat:1")
    assert "abbot" in teller.entry(secret)["text"]
    assert "abbot" not in teller.shared.entry(secret)["text"] + bot.entry(secret)["text"]
    assert teller.say("boost Mei fire")["by"] == "Storyteller"
    assert refusal(acting(seln.admit("Plain", "bot"), "chat:1").state) == "forbidden"


def test_it_gains_nothing_through_a_storyteller_that_would_outlast_its_token(seln, ana, bot):
    claim(bot, code_for(seln, "Storyteller"), "chat:1")
    teller, themself = acting(bot, "chat:1"), {"member": "Storyteller"}

    assert code_for(teller, "Ana")
    assert refusal(teller.admit, "Sam", "storyteller") == "forbidden"
    assert refusal(teller.call, "reissue_token", path={"member": "Ana"}) == "forbidden"
    assert refusal(teller.call, "fork_campaign", {}) == "forbidden"
    assert refusal(teller.call, "erase_campaign", confirm=seln.id) == "forbidden"
    for route in ("reissue_token", "revoke_token", "forget_member", "make_link_code"):
        assert refusal(teller.call, route, path=themself) == "forbidden"


def test_a_code_works_once_for_a_day_and_only_with_its_members_token(seln, ana, bot, monkeypatch):
    used = code_for(ana, "Ana")
    assert refusal(claim, seln.admit("Plain", "bot"), used, "chat:1") == "forbidden"
    assert claim(bot, f" {used.upper()} ", "chat:1")["name"] == "Ana"
    reissued = code_for(seln, "Ana")
    seln.call("reissue_token", path={"member": "Ana"})
    forged = "1-" + code_for(seln, "Ana").partition("-")[2]

    for code in (used, reissued, forged, "Ana", "9-9-9"):
        assert refusal(claim, bot, code, "chat:2") == "bad_code"
    old, world = code_for(seln, "Ana"), seln.gateway.ledger.world
    monkeypatch.setattr(world, "now", lambda then=world.now(): then + timedelta(days=1))  # noqa: B008
    assert refusal(claim, bot, old, "chat:2") == "bad_code"


def test_a_used_code_stays_dead_whatever_becomes_of_the_link(seln, ana, bot):
    first = code_for(seln, "Ana")
    claim(bot, first, "chat:1")
    claim(bot, second := code_for(seln, "Ana"), "chat:1")
    assert refusal(claim, bot, second, "chat:2") == "bad_code"

    seln.call("change_member", {"external_id": None}, path={"member": "Ana"})

    assert refusal(claim, bot, first, "chat:2") == "bad_code"


def test_a_members_id_wins_over_anothers_external_id(seln, ana, bot):
    id = ana.call("who_am_i")["id"]
    seln.admit("Sam", "storyteller", external_id=id)

    assert acting(bot, id).call("who_am_i")["name"] == "Ana"


def test_a_character_answers_to_its_external_id(seln, ana):
    ana.say('bind character Mei "Actor.x7"')
    ki = dict.fromkeys(("air", "water", "earth", "fire"), 8)
    seln.do("create_character", name="Shade", hidden=True, external_id="Actor.y8", ki=ki)

    assert seln.do("boost", character="Actor.x7", element="air")["command"]["character"] == "mei"
    assert (ana.sheet("Actor.x7")["external_id"], seln.sheet("Actor.y8")["name"]) == (
        "Actor.x7",
        "Shade",
    )
    assert refusal(ana.sheet, "Actor.y8") == "unknown_character"
    assert (
        seln.refused("bind_character", character="Tao", external_id="Actor.x7")["code"]
        == "name_taken"
    )
    ana.do("bind_character", character="Mei", external_id="Tao")
    assert seln.sheet("Tao")["name"] == "Tao"
