import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.snapshots import EVERY
from kiledger.testing.twins import relayed
from tests.support.table import Table

SECRET = "The ferryman is lying"


@pytest.fixture
def ben(seln):
    player = seln.admit("Ben")
    seln.do("hand_over", character="Tao", player="Ben")
    return player


def whispers(place, **query):
    found = place.call("list_whispers", **query)["whispers"]
    return [(each["by"], each["to"], each["text"]) for each in found]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_member_gets_their_own_and_the_storyteller_all(gateway, system):
    table = Table.create(gateway, system)
    ana, ben, fan = table.admit("Ana"), table.admit("Ben"), table.admit("Fan", "spectator")
    bot = Table(gateway, table.id, table.admit("Bot", "bot").token, on_behalf_of="Ana")
    table.do("whisper", to=["Ana"], text=SECRET)
    ben.do("whisper", text="I take it")
    to_ana, from_ben = ("Storyteller", ["Ana"], SECRET), ("Ben", [], "I take it")

    assert whispers(table) == [to_ana, from_ben]
    assert whispers(ana) == whispers(bot) == [to_ana]
    assert whispers(ben) == [from_ben]
    assert whispers(fan) == whispers(table.shared) == whispers(ana.shared) == []


def test_the_table_sees_who_sent_something_and_no_more(seln, ana, ben):
    seln.do("whisper", to=["Ana"], text=SECRET)
    sent = ana.do("whisper", text=SECRET)

    assert (sent["text"], sent["by"]) == ("Ana records something in secret.", "Ana")
    assert "whisper is sent" in sent["notice"]
    assert "notice" not in ana.shared.do("whisper", text=SECRET)
    for place in (ana, ben, seln.shared):
        assert place.entries(q="ferryman") == place.entries(type="whisper") == []
        for route in ("export_campaign", "export_csv", "get_recap"):
            assert b"ferryman" not in place.call(route)
    assert "ferryman" not in str(relayed(seln.gateway.ledger.store))
    assert len(seln.entries(q="ferryman")) == 3


def test_a_player_whispers_only_to_a_storyteller_and_nobody_to_an_audience(seln, ana, ben):
    seln.admit("Fan", "spectator")

    assert ana.refused("whisper", to=["Ben"], text="Psst")["status"] == 403
    assert seln.refused("whisper", to=["Fan"], text="Psst")["code"] == "not_a_player"
    assert "Say who" in seln.refused("whisper", text="Psst")["detail"]


def test_a_reveal_tells_the_table_and_holds_no_members_name(seln, ana, ben):
    number = seln.do("whisper", to=["Ana"], text=SECRET)["number"]

    reveal = seln.do("reveal", entry=number)["number"]
    seln.call("change_member", {"name": "Anna"}, path={"member": "Ana"})

    assert ben.entry(reveal)["text"].endswith(f"Storyteller whispers to Anna: {SECRET}")
    assert ana.call("list_whispers")["whispers"][0]["revealed"]
    assert seln.refused("reveal", entry=number)["code"] == "nothing_hidden"


def test_a_void_takes_it_back_from_its_recipient_and_an_amendment_sends_it_on(seln, ana, ben):
    number = seln.do("whisper", to=["Ana"], text=SECRET)["number"]

    amendment = seln.say(f"amend {number} whisper Ben: {SECRET}")["number"]

    assert whispers(ana) == [("Storyteller", ["Ana"], None)]
    assert whispers(ben) == [("Storyteller", ["Ben"], SECRET)]
    assert [each["voided"] for each in seln.call("list_whispers")["whispers"]] == [True, False]
    assert ana.entry(amendment)["type"] == "sealed"
    assert whispers(ana, at=number - 1) == []
    assert whispers(ana, at=number) == [("Storyteller", ["Ana"], None)]  # no way round the void
    assert whispers(seln, at=number) == [("Storyteller", ["Ana"], SECRET)]


def test_they_come_in_pages_from_either_end_and_from_the_stored_index(seln, ana, ben):
    seln.call("send_batch", [f"whisper {('Ana', 'Ben')[n % 2]}: {n}" for n in range(EVERY + 6)])
    seln.gateway.ledger = Ledger(seln.gateway.ledger.store)

    first = ana.call("list_whispers", limit=2)
    latest = ana.call("list_whispers", limit=1, order="desc")

    assert [text for *_, text in whispers(ana, after=first["next"], limit=2)] == ["4", "6"]
    older = whispers(ana, before=latest["next"], order="desc", limit=1)
    assert older == [("Storyteller", ["Ana"], str(EVERY + 2))]


@pytest.mark.parametrize(
    ("line", "to", "text"),
    [
        ("whisper Ana: Ben lies", ["Ana"], "Ben lies"),
        ("whisper to Ana Ben and Tao lie", ["Ana"], "Ben and Tao lie"),
        ("whisper Ana, you hear a click", ["Ana"], "you hear a click"),
        ("whisper Mei and Ben: run", ["Ana", "Ben"], "run"),
        ('whisper Ana, Ben "run"', ["Ana", "Ben"], "run"),
        ("note to Ana you feel watched", ["Ana"], "you feel watched"),
        ("note to Tao: private matters", ["Ben"], "private matters"),
        ("whisper Ana: Maria is the spy", ["Ana"], "Maria is the spy"),
        ("whisper Ana. Maria is the spy", ["Ana"], "Maria is the spy"),
        ("whisper Ana Maria + Ben: run", ["Ana Maria", "Ben"], "run"),
        ("note to Cara—he lies", ["Cara Diaz"], "he lies"),
        ('note "to @Ana: he lies"', ["Ana"], "he lies"),
        ('whisper to=Ana text="he lies"', ["Ana"], "he lies"),
        ("whisper Ana, listen: he lies", ["Ana"], "listen: he lies"),
    ],
)
def test_a_storytellers_line(seln, ana, ben, line, to, text):
    seln.admit("Ana Maria"), seln.admit("Cara Diaz")

    seln.say(line)

    assert whispers(seln) == [("Storyteller", to, text)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("whisper Ana, Ben is the traitor", "colon"),
        ("note to Ana and Ben is the traitor", "colon"),
        ("whisper Ana, Benn: run", "Did you mean Ben?"),
        ("whisper An obvious lie", "No member"),
        ("whisper Ana", "Say what"),
        ("whisper Ben is the traitor", "colon"),
        ("whisper Tao stole it, to Ana", "colon"),
        ('whisper Ana, Tao "the Blade" is the traitor', "colon"),
        ("whisper Ana Ben: he lies", "commas"),
        ("note to Anna: he lies", "whisper to Ana?"),
        ("note to anna: he lies", "whisper to Ana?"),
        ("note to mei's player: he lies", "whisper to Mei?"),
        ("note to (Ana) he lies", "whisper to Ana?"),
        ('whisper "Tao killed him" Ana', "Say who"),
        ("whisper Tao killed him to: Ana", "colon"),
        ("whisper Ben did it, to Ana only", "colon"),
        ("whisper Ana, benn: run", "colon"),
    ],
)
def test_a_line_that_could_tell_the_wrong_player_is_refused(seln, ana, ben, line, cause):
    with pytest.raises(Refusal) as raised:
        seln.say(line)

    assert cause in raised.value.detail


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("whisper Tao is lying", "Tao is lying"),
        ("whisper DM's dice are loaded", "DM's dice are loaded"),
        ("whisper Storyteller is cheating", "Storyteller is cheating"),
        ("whisper to the GM: I take it", "I take it"),
        ("whisper to be honest I lied", "to be honest I lied"),
        ('whisper "Ben is lying"', "Ben is lying"),
    ],
)
def test_a_players_line(ana, ben, line, text):
    ana.say(line)

    assert whispers(ana) == [("Ana", [], text)]


def test_other_notes_stay_notes(seln, ana, ben):
    assert seln.say("note to self: buy rope")["type"] == "note"
    assert ana.say("note to Ben: thanks")["type"] == "note"
