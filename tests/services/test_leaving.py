"""Changing what is kept of a member, and forgetting them."""

import pytest

from kiledger.adapters.api.problems import problem_of
from kiledger.domain.core.refusals import Refusal
from tests.support import postgres
from tests.support.remains import remains
from tests.support.table import Table

location, settings = postgres.location, postgres.settings


def change(place, member, **body):
    return place.call("change_member", body, path={"member": member})


def forget(place, member):
    return place.call("forget_member", path={"member": member})


def refusal(function, *arguments, **keywords):
    with pytest.raises(Refusal) as raised:
        function(*arguments, **keywords)
    return problem_of(raised.value)["code"]


def test_a_change_shows_in_old_entries_and_leaves_the_rest_as_it_was(seln, ana):
    note = ana.do("note", text="Hello")["number"]

    assert change(seln, "Ana", external_id="chat:7")["name"] == "Ana"
    assert change(ana, "Ana", name="Anna")["external_id"] == "chat:7"
    assert change(seln, "chat:7", external_id=None)["external_id"] is None

    assert (ana.entry(note)["by"], ana.sheet("Mei")["player"]) == ("Anna", "Anna")
    assert ana.entry(note + 2)["text"] == "Anna has a new name."
    assert [entry["number"] for entry in seln.entries(by="Anna")] == [note, note + 2]
    change(seln, "Anna", name="Anna")
    assert seln.last == note + 3


def test_a_change_that_is_not_ones_own_or_would_confuse_two_members_is_refused(seln, ana):
    ben = seln.admit("Ben", external_id="chat:7")
    last = seln.last

    assert refusal(change, ana, "Ben", name="Bo") == "forbidden"
    assert refusal(change, ben, "Ben", external_id="chat:8") == "forbidden"
    assert refusal(change, ana, "Ana", name="ben") == "name_taken"
    assert refusal(change, seln, "Ana", external_id="chat:7") == "name_taken"
    assert refusal(change, ana, "Ana", name="Former member 9") == "name_taken"
    assert refusal(change, seln, "Ana") == "malformed"
    assert seln.last == last


@pytest.mark.parametrize("by_herself", [True, False])
def test_a_forgotten_members_names_are_nowhere_and_their_entries_still_verify(seln, by_herself):
    player, store = seln.admit("Zenobia", external_id="chat:4711"), seln.gateway.ledger.store
    seln.say("hand over Mei to Zenobia")
    seln.do("reveal", entry=seln.say("whisper Zenobia: run")["number"])
    change(seln, "Zenobia", name="Xanthippe")
    for number in range(60):  # enough to move rows between pages, and to pass a checkpoint
        seln.admit(f"Extra {number:02}", external_id=f"{number:070}")
    roll = player.do("challenge", character="Mei", element="fire")["number"]
    assert seln.entries(q="Xanthippe")
    assert remains(store, "Xanthippe", "chat:4711") == ["Xanthippe", "chat:4711"]

    left = forget(player if by_herself else seln, "Xanthippe")

    assert remains(store, "Zenobia", "Xanthippe", "chat:4711") == []
    assert (
        seln.entry(roll)["by"] == seln.sheet("Mei")["player"] == left["name"] == "Former member 5"
    )
    assert "relay --reset" in " ".join(left["remains"])
    assert refusal(player.state) == "unauthenticated"
    assert seln.call("verify_campaign", rules=True)["ok"]
    last = seln.last
    assert (forget(seln, left["id"]), seln.last) == (left, last)
    for number in range(0, 60, 7):  # which rewrite only their own table
        forget(seln, f"Extra {number:02}")
    assert remains(store, *(f"Extra {number:02}" for number in range(0, 60, 7))) == []


def test_forgetting_takes_a_whole_name_the_right_to_and_leaves_a_storyteller(seln, ana):
    ben = seln.admit("Ben")
    bot = Table(seln.gateway, seln.id, seln.admit("Bot", "bot").token, on_behalf_of="Ana")

    assert refusal(forget, seln, "An") == "unknown_member"
    assert refusal(forget, ben, "Ana") == refusal(forget, bot, "Ana") == "forbidden"
    assert refusal(forget, seln, "Storyteller") == "last_storyteller"
