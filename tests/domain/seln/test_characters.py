import pytest

from tests.support.table import event

KI = {"air": 8, "water": 8, "earth": 8, "fire": 8}


def test_a_character_starts_with_full_charge_and_the_usual_counters(seln, ki):
    seln.do("create_character", name="Lin", ki=KI, charge_limit={"air": 3}, chakra={"air": 2})

    assert (ki("Lin", "air")["charge"], len(ki("Lin", "air")["chakra"])) == (3, 2)
    assert (ki("Lin", "fire")["charge"], len(ki("Lin", "fire")["chakra"])) == (1, 1)
    assert seln.sheet("Lin")["counters"] == {"aura": 5, "health": 2, "armor": 0, "essence": 0}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"ki": KI | {"fire": 12}}, "ki cannot be 12: it is one of 6, 8, 10"),
        ({"ki": {"air": 8}}, "water, earth and fire"),
        ({"ki": KI, "circle": 5}, "circle must be at most 4"),
    ],
)
def test_a_character_outside_the_rules_is_refused(seln, fields, cause):
    assert cause in seln.refused("create_character", name="Lin", **fields)["detail"]


def test_advancing_a_circle_adds_a_ki_to_every_element_up_to_the_fourth(seln, ki):
    seln.do("advance", character="Tao")

    assert [ki("Tao", element)["ki"] for element in KI] == [4, 4, 4, 4]
    assert seln.refused("advance", character="Tao")["code"] == "highest_circle"


def test_light_and_dark_come_at_the_third_circle_and_change_no_dice(seln, ki):
    before = ki("Tao", "fire")

    seln.do("mark_element", character="Tao", element="fire", aspect="dark")

    assert ki("Tao", "fire") == before | {"aspect": "dark"}
    refusal = seln.refused("mark_element", character="Mei", element="fire", aspect="light")
    assert refusal["code"] == "circle_too_low"


def test_only_the_highest_boon_counts_until_it_is_removed(seln, ki):
    seln.do("grant_boon", character="Mei", boon="Ember Heart", bonus=3, element="fire")
    seln.do("grant_boon", character="Mei", boon="Calm", bonus=1)
    assert (ki("Mei", "fire")["defense"], ki("Mei", "air")["defense"]) == (11, 9)

    seln.do("remove_boon", character="Mei", boon="ember")

    assert ki("Mei", "fire")["defense"] == 9


def test_damage_comes_off_aura_then_health_and_only_aura_refills(seln):
    entry = seln.do("damage", character="Mei", amount=6)
    taken = event(entry, "damage_taken")
    assert (taken["from_aura"], taken["from_health"]) == (5, 1)

    seln.do("end_scene")

    assert seln.sheet("Mei")["counters"] == {"aura": 5, "health": 1, "armor": 0, "essence": 0}


def test_the_storyteller_can_add_a_counter_which_never_goes_below_zero(seln):
    seln.do("change_counter", character="Mei", counter="Pressure", amount=2)
    seln.do("change_counter", character="Mei", counter="PRESSURE", amount=-1)

    assert seln.sheet("Mei")["counters"]["pressure"] == 1
    refusal = seln.refused("change_counter", character="Mei", counter="pressure", amount=-2)
    assert refusal["detail"] == "Mei has only 1 Pressure."
