"""Stats, and the characteristics and descriptors that they come from."""

import pytest

from kiledger.domain.core.values import without

from .kit import CRUEL


def stats(table, *characteristics):
    table.do("create_character", name="Lydecker", characteristics=characteristics)
    return tuple(table.sheet("Lydecker")["stats"].values())


def test_every_stat_starts_at_six(alyria):
    assert stats(alyria) == (6, 6, 6, 6)


def test_the_texts_cruelty_lowers_force_and_raises_virtue_by_its_intensity(alyria):
    assert stats(alyria, CRUEL) == (4, 6, 6, 8)


def test_the_effects_on_a_stat_are_totalled(alyria):
    assert alyria.sheet("Vane")["stats"] == {
        "force": 4,
        "insight": 6,
        "determination": 5,
        "virtue": 7,
    }


def test_only_the_total_is_kept_within_one_to_ten(alyria):
    wild = {"name": "Wild", "intensity": 7, "good_for": ["force"], "bad_for": ["insight", "virtue"]}
    kind = {"name": "Kind", "intensity": 5, "good_for": ["virtue"]}

    assert stats(alyria, wild, kind) == (1, 10, 6, 8)


def test_four_characteristics_are_no_limit(alyria):
    five = [{"name": name, "good_for": ["insight"]} for name in "ABCDE"]

    assert stats(alyria, *five) == (6, 1, 6, 6)


@pytest.mark.parametrize(
    ("characteristic", "code"),
    [
        ({"name": "Dull"}, "no_stat"),
        ({"name": "Odd", "good_for": ["force"], "bad_for": ["force"]}, "good_and_bad"),
        ({"name": "CRUEL", "good_for": ["force"]}, "name_taken"),
    ],
)
def test_a_characteristic_is_new_and_moves_some_stat_one_way(alyria, characteristic, code):
    new = {"name": "Lydecker", "characteristics": [CRUEL, characteristic]}
    added = {"characteristic": characteristic["name"], **without(characteristic, "name")}

    assert alyria.refused("create_character", **new)["code"] == code
    assert alyria.refused("add_characteristic", character="Vane", **added)["code"] == code


def test_stats_follow_a_characteristic_gained_or_lost(alyria):
    gained = alyria.do(
        "add_characteristic", character="Vane", characteristic="Rash", bad_for=["insight"]
    )
    lost = alyria.do("remove_characteristic", character="Vane", characteristic="cruel")

    assert gained["text"] == "Vane becomes Rash, at Intensity 1: now Insight 7."
    assert lost["text"] == "Vane is no longer Cruel: now Force 6 and Virtue 5."
    assert tuple(alyria.sheet("Vane")["stats"].values()) == (6, 7, 5, 5)


def test_a_descriptor_is_gained_once_and_can_be_lost(alyria):
    alyria.do("add_descriptor", character="Brute", descriptor="Beautiful Cloak")
    alyria.do("remove_descriptor", character="Brute", descriptor="claws")

    assert alyria.sheet("Brute")["descriptors"] == ["Beautiful Cloak"]
    again = {"character": "Brute", "descriptor": "beautiful cloak"}
    assert alyria.refused("add_descriptor", **again)["code"] == "name_taken"
    twice = {"name": "Belois", "descriptors": ["Tall", "tall"]}
    assert alyria.refused("create_character", **twice)["code"] == "name_taken"


def test_a_sheet_has_room_for_twenty_descriptors(alyria):
    alyria.do("create_character", name="Belois", descriptors=[f"Skill {n}" for n in range(20)])

    refusal = alyria.refused("add_descriptor", character="Belois", descriptor="Tall")

    assert refusal["code"] == "too_many_descriptors"


def test_a_change_of_nature_needs_the_narrators_approval(ana):
    assert ana.refused("add_descriptor", character="Vane", descriptor="Winged")["status"] == 403


def test_a_descriptor_that_tidying_would_make_too_long_to_read_back_is_refused(alyria):
    grows = "\N{DEVANAGARI LETTER QA}" * 50

    assert alyria.refused("create_character", name="Kit", descriptors=[grows])["status"] == 400
    assert alyria.refused("add_descriptor", character="Vane", descriptor=grows)["status"] == 400
