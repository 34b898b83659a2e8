import pytest

from kiledger.domain.core.refusals import Refusal

FIRE = {"character": "Mei", "element": "fire"}


@pytest.fixture
def story(seln):
    seln.do("boost", **FIRE)  # 5
    seln.do("end_scene")  # 6, by accident
    seln.do("undo")  # 7
    seln.do("bookmark", title="Before the duel")  # 8
    seln.do("end_scene", title="The toll house")  # 9
    seln.do("break", **FIRE)  # 10
    seln.do("end_session")  # 11
    seln.do("note", text="Between Sessions")  # 12
    seln.do("start_session", title="Salt")  # 13
    seln.do("title_scene", title="The ferry")  # 14
    return seln


@pytest.mark.parametrize(
    ("at", "entry"),
    [
        ("5", 5),
        ("scene:1.1", 8),
        ("scene:1.2", 10),
        ("session:1", 10),
        ("scene:2.1", 14),
        ("session:2", 14),
        ("scene:the toll", 10),
        ("Session:salt", 14),
        ("bookmark:Before the duel", 8),
        ("2026-03-01T19:05:30Z", 5),
        ("2026-03-01T20:06:00+01:00", 6),
        ("2026-03-01T20:06:00 01:00", 6),
        ("2030-01-01t00:00:00z", 14),
    ],
)
def test_a_point_names_an_entry(story, at, entry):
    assert story.state(at=at)["entry"] == entry


@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ("99", "There is no entry 99"),
        ("scene:1.7", "no Scene 1.7"),
        ("session:0", "no Session 0"),
        ("bookmark:After", "no bookmark called After"),
        ("2020-01-01T00:00:00Z", "had not begun"),
        ("2026-03-01T19:05:30", "needs a time zone"),
        ("yesterday", "is not a point"),
    ],
)
def test_a_point_that_is_not_there_says_so(story, at, cause):
    with pytest.raises(Refusal, match=cause):
        story.state(at=at)


def test_the_timeline_leaves_out_what_was_voided(story):
    marks = story.call("get_timeline")["marks"]

    assert [(m["kind"], m["entry"], m["title"]) for m in marks] == [
        ("session", 4, None),
        ("scene", 4, None),
        ("bookmark", 8, "Before the duel"),
        ("scene", 9, "The toll house"),
        ("session", 13, "Salt"),
        ("scene", 13, "The ferry"),
    ]


def test_the_difference_between_two_points(story):
    changes = story.call("get_difference", **{"from": 5, "to": "scene:1.2"})["changes"]

    assert {(c["character"], c["path"]): (c["before"], c["after"]) for c in changes} == {
        ("mei", "elements.fire.strength"): (8, 4),
        ("mei", "elements.fire.boosts"): (1, 0),
        ("mei", "elements.fire.breaks"): (0, 1),
        ("mei", "elements.fire.defense"): (8, 6),
        (None, "scene"): (1, 2),
        (None, "scene_title"): (None, "The toll house"),
    }
