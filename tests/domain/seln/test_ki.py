import pytest

from tests.support.table import Table, event, types

FIRE = {"character": "Mei", "element": "fire"}


def test_an_effect_hits_several_characters_in_one_entry_or_none_of_them(seln, ki):
    entry = seln.do("lock_ki", characters=["Mei", "Tao"], element="air", count=2)
    assert [e["character"] for e in entry["events"]] == ["mei", "tao"]

    seln.refused("lock_ki", characters=["Tao", "Mei"], element="air")

    assert ki("Tao", "air")["locked"] == 2


def test_steps_past_the_limits_are_recorded_as_lost(seln):
    boosted = seln.do("boost", **FIRE, steps=5)
    broken = seln.do("break", **FIRE, steps=7)

    assert (event(boosted, "boost_applied")["steps"], event(boosted, "boost_lost")["steps"]) == (
        3,
        2,
    )
    assert (event(broken, "break_applied")["steps"], event(broken, "break_lost")["steps"]) == (6, 1)


def test_a_second_bonus_ki_is_lost(seln):
    seln.do("grant_bonus_ki", **FIRE)

    assert types(seln.do("grant_bonus_ki", **FIRE)) == ["bonus_ki_lost"]


@pytest.mark.parametrize(
    ("type", "fields", "detail"),
    [
        ("heal_break", {}, "Mei's Fire has 0 Breaks to heal."),
        ("unlock_ki", {}, "Mei's Fire has 0 Ki to unlock."),
        ("lock_ki", {"count": 3}, "Mei's Fire has 2 Ki left to lock."),
        ("spend_charge", {"amount": 2}, "Mei has only 1 Fire Charge to spend."),
        ("convert_compensation_ki", {}, "Mei has no Compensation Ki."),
    ],
)
def test_using_more_than_there_is_is_refused(seln, type, fields, detail):
    assert seln.refused(type, **FIRE, **fields)["detail"] == detail


def test_a_break_can_be_healed(seln, ki):
    seln.do("break", **FIRE, steps=2)

    seln.do("heal_break", **FIRE)

    assert ki("Mei", "fire")["strength"] == 4


def test_granted_charge_stops_at_the_limit(seln, ki):
    seln.do("spend_charge", **FIRE)

    assert event(seln.do("grant_charge", **FIRE, amount=3), "charge_granted")["amount"] == 1
    assert ki("Mei", "fire")["charge"] == 1


def test_a_scenes_end_touches_only_the_characters_that_it_changes(seln, ki):
    seln.do("aid", character="Tao", target="Mei", element="air")
    seln.do("create_character", name="Lin", ki={"air": 8, "water": 8, "earth": 8, "fire": 8})

    entry = seln.do("end_scene")

    assert [e["character"] for e in entry["events"] if "character" in e] == ["mei", "tao"]
    assert entry["text"] == (
        "Scene 1 ends. Mei: Aid lapses in Air. Tao: Charge refills in Air. Scene 2 begins."
    )
    assert ki("Mei", "air")["aid"] == 0


def test_a_house_rule_lets_compensation_ki_last_two_sessions_and_the_oldest_go_first(gateway):
    table = Table.create(gateway, compensation_ki_sessions=2)
    table.do("create_character", name="Mei", ki={"air": 8, "water": 8, "earth": 8, "fire": 8})

    def session(grant, convert=False):
        table.do("start_session")
        table.do("grant_compensation_ki", character="Mei", count=grant)
        if convert:
            table.do("convert_compensation_ki", **FIRE)
        table.do("end_session")
        return table.sheet("Mei")["compensation_ki"]

    assert [session(2), session(3, convert=True), session(1)] == [2, 3, 1]


def test_aid_needs_a_stronger_helper_unless_the_storyteller_waives_it(seln, ki):
    aid = {"character": "Mei", "target": "Tao", "element": "air"}
    assert "Defenses are 8 against 22" in seln.refused("aid", **aid)["detail"]

    seln.do("aid", **aid, waive=True)

    assert ki("Tao", "air")["aid"] == 2
    assert seln.refused("aid", **aid, waive=True)["code"] == "aid_waiting"
