"""Potions (4.6), overcoming impairments (4.7), and healing after combat (4.8)."""

from tests.support.table import event, holds, types

POISON = {"character": "Bram", "mark": "Poisoned"}


def test_a_healing_potion_gives_a_third_of_a_vitality_score_rounded_up(open_tale, ana):
    open_tale.do("damage", character="Bram", amount=16)

    entries = [ana.do("drink_potion", character="Bram", dice=[3, face]) for face in (3, 4, 5)]

    assert [event(entry, "healed")["amount"] for entry in entries] == [3, 4, 4]
    assert open_tale.sheet("Bram")["health"] == 12


def test_a_potion_removes_a_mark_only_with_a_score_above_its_level(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)

    assert types(open_tale.do("drink_potion", **POISON, dice=[3, 3])) == ["potion_drunk"]
    assert holds({"marks": {"Poisoned": 9}, "setback": False}, open_tale.sheet("Bram"))
    assert types(open_tale.do("drink_potion", **POISON, dice=[3, 4])) == [
        "potion_drunk",
        "mark_removed",
    ]
    assert open_tale.refused("drink_potion", **POISON)["code"] == "unknown_mark"


def test_a_volition_score_above_its_level_overcomes_a_mark(open_tale, ana):
    open_tale.do("inflict_mark", **POISON, level=9)
    assert ana.preview("overcome_mark", **POISON)["odds"] == {"success": "5/12", "failure": "7/12"}

    ana.do("overcome_mark", **POISON, dice=[4, 4])

    assert open_tale.sheet("Bram")["marks"] == {}


def test_failing_to_overcome_puts_only_the_next_roll_at_disadvantage(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)
    failed = open_tale.do("overcome_mark", **POISON, dice=[3, 4])["number"]

    first, second = (open_tale.do("move", character="Bram") for _ in range(2))

    assert [event(e, "moved")["modifier"] for e in (first, second)] == ["disadvantage", None]
    assert failed in [cause["entry"] for cause in open_tale.trace(first["number"])["causes"]]


def test_a_second_failure_renews_the_disadvantage_and_advantage_uses_it_up(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)
    open_tale.do("overcome_mark", **POISON, dice=[1, 1])
    open_tale.do("overcome_mark", **POISON, dice=[6, 6, 1, 1])
    assert open_tale.sheet("Bram")["setback"]

    assert event(open_tale.do("move", character="Bram", modifier="advantage"), "moved")["pool"] == [
        6,
        6,
    ]
    assert not open_tale.sheet("Bram")["setback"]


def test_the_higher_of_two_marks_of_one_name_stays(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)
    open_tale.do("inflict_mark", character="Bram", mark="poisoned", level=4)
    assert open_tale.sheet("Bram")["marks"] == {"Poisoned": 9}

    open_tale.do("remove_mark", **POISON)

    assert open_tale.sheet("Bram")["marks"] == {}


def test_after_each_combat_a_character_heals_a_third_of_a_volition_score_once(open_tale, ana):
    open_tale.do("start_combat", characters=["Bram"])
    open_tale.do("damage", character="Bram", amount=12)
    assert ana.refused("recover", character="Bram")["code"] == "combat_running"
    open_tale.do("end_combat")

    ana.do("recover", character="Bram", dice=[4, 4])

    assert open_tale.sheet("Bram")["health"] == 9
    assert ana.refused("recover", character="Bram")["code"] == "nothing_to_recover_from"
    open_tale.do("start_combat", characters=["Bram"])
    open_tale.do("end_combat")
    assert "healed" in types(ana.do("recover", character="Bram"))


def test_a_roll_that_a_void_keeps_still_uses_up_the_disadvantage(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)
    failed = open_tale.do("overcome_mark", **POISON, dice=[1, 1])["number"]
    wrongly = open_tale.do("void", entry=failed)["number"]
    open_tale.do("move", character="Bram")

    open_tale.do("void", entry=wrongly, dependents="keep")

    assert not open_tale.sheet("Bram")["setback"]


def test_damage_and_healing_tell_how_much_really_changed(open_tale):
    hurt, healed = (open_tale.do(type, character="Bram", amount=50) for type in ("damage", "heal"))

    assert hurt["text"] == "Bram takes 17 of 50 damage, down to 0 Health."
    assert healed["text"] == "Bram heals 17 of 50, to 17 Health."


def test_a_weaker_mark_tells_of_the_level_that_stays(open_tale):
    open_tale.do("inflict_mark", **POISON, level=9)

    assert open_tale.do("inflict_mark", **POISON, level=3)["text"].endswith("but it stays at 9.")
