"""The command line shows the past as it was known then."""

import pytest

PLAY = (
    "break Mei air",  # 5
    "challenge Mei fire vs 30 hidden outcome dice 5 5",  # 6
    "void 5",
    "reveal 6",
    "rename Mei to Lin",
)


@pytest.fixture
def live(seln):
    """Each entry as the table read it when it was the latest."""
    return [seln.shared.entry(seln.call("say", {"text": line})["number"]) for line in PLAY]


def test_a_replay_shows_each_entry_as_it_was_made(kiledger, live):
    assert kiledger.json("replay --from 5 --table")["entries"] == live

    shown = kiledger("replay --from 5 --to 6 --table")
    assert "Mei  elements air" in shown
    assert not [word for word in ("voided", "isaster", "Lin", "Later") if word in shown]


def test_later_knowledge_is_labelled_as_later(local, live):
    shown = local("replay --from 5 --to 6 --table --later")

    assert "Later: followed by 7; voided by 7" in shown
    assert "Later: followed by 8; stands as Mei 12 disaster" in shown
    assert local.json("replay --from 5 --later")["entries"][0]["voided_by"] == 7


def test_log_and_show_take_a_point(local, live):
    assert "voided by 7" in local("log")
    assert "voided" not in local("log --at 6")
    assert local.json("log -n 1 --at 6 --changes --table")["entries"] == [live[1]]
    assert local.json("show --at 6 --table") == live[1]
    assert "break Mei air" in local("show 5 --at 6").lower().replace("mei", "Mei")
    assert "cannot go with --at" in local.fails("log --follow --at 6")
