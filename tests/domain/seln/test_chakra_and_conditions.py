import pytest

from tests.support.table import event

FIRE = {"character": "Lin", "element": "fire"}
KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


@pytest.fixture
def lin(seln):
    """Lin has a Fire Defense of 8, and 13 with her Art and her staff."""
    seln.do("create_character", name="Lin", ki=KI, chakra={"fire": 2})
    seln.do("sync", **FIRE, category="art", name="Ember Palm", bonus=3)
    seln.do("sync", **FIRE, category="equipment", name="Staff", bonus=2)


pytestmark = pytest.mark.usefixtures("lin")


def test_what_is_synced_enters_by_itself_and_each_chakra_holds_one(seln, ki):
    assert ki("Lin", "fire")["defense"] == 13
    assert seln.refused("sync", **FIRE, category="art", name="Flare")["code"] == "no_chakra"


def test_syncing_again_moves_it(seln, ki):
    seln.do("sync", character="Lin", element="air", category="equipment", name="staff", bonus=2)

    assert (ki("Lin", "fire")["defense"], ki("Lin", "air")["defense"]) == (11, 10)


def test_the_player_must_choose_the_locked_chakra_before_rolling(seln, ki):
    seln.do("lock_chakra", **FIRE)
    assert seln.refused("challenge", **FIRE)["code"] == "chakra_to_choose"

    seln.do("choose_chakra", **FIRE, chakra=1)

    assert event(seln.do("challenge", **FIRE), "challenge_rolled")["bonus"] == 2


def test_the_player_must_choose_the_locked_chakra_before_defending(seln):
    strike = {"character": "Mei", "element": "fire", "against": {"character": "Lin"}}
    seln.do("lock_chakra", **FIRE)
    assert seln.refused("challenge", **strike)["code"] == "chakra_to_choose"

    seln.do("choose_chakra", **FIRE, chakra=1)

    assert event(seln.do("challenge", **strike), "challenge_rolled")["difficulty"] == 10


def test_what_a_locked_chakra_holds_cannot_be_moved_until_it_is_freed(seln, ki):
    seln.do("lock_chakra", **FIRE)
    seln.do("choose_chakra", **FIRE, chakra=2)
    assert seln.refused("unsync", character="Lin", name="Staff")["code"] == "chakra_locked"
    moved = {"character": "Lin", "element": "air", "category": "equipment", "name": "Staff"}
    assert seln.refused("sync", **moved)["code"] == "chakra_locked"

    seln.do("unlock_chakra", **FIRE)
    seln.do("unsync", character="Lin", name="Staff")

    assert ki("Lin", "fire")["defense"] == 11


def test_a_lock_with_no_choice_left_falls_by_itself(seln, ki):
    seln.do("lock_chakra", **FIRE)
    seln.do("lock_chakra", **FIRE)

    assert (ki("Lin", "fire")["defense"], ki("Lin", "fire")["chakra_to_choose"]) == (8, 0)
    assert seln.refused("lock_chakra", **FIRE)["code"] == "no_chakra"


def test_a_conditions_locks_and_breaks_outlast_challenges_and_scenes_until_it_ends(seln, ki):
    before = ki("Lin", "fire")
    holds = {"ki_locks": {"fire": 1}, "breaks": {"fire": 1}, "chakra_locks": {"fire": 2}}
    seln.do("inflict_condition", character="Lin", condition="Burnt", severity=3, **holds)

    seln.do("challenge", **FIRE)
    seln.do("end_scene")

    assert ki("Lin", "fire")["defense"] == 3
    for type in ("heal_break", "unlock_ki", "unlock_chakra"):
        assert "until" in seln.refused(type, **FIRE)["detail"]
    seln.do("end_condition", character="Lin", condition="burnt")
    assert ki("Lin", "fire") == before


def test_only_a_disaster_takes_a_complication(seln):
    disaster = seln.do("challenge", **FIRE, difficulty=99)["number"]
    success = seln.do("challenge", **FIRE, difficulty=1)["number"]
    fields = {"complication": "The roof catches", "condition": {"name": "Burnt"}}

    seln.do("complicate", entry=disaster, **fields)

    assert list(seln.sheet("Lin")["conditions"]) == ["Burnt"]
    assert seln.refused("complicate", entry=success, **fields)["code"] == "not_a_disaster"
