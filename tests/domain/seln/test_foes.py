import pytest

from tests.support.table import event, types


@pytest.fixture
def attack(seln):
    """Tao rolls 12, or 22 in Air, and we learn whether it hit."""

    def attack(element, foe="Warden"):
        entry = seln.do("attack", character="Tao", foe=foe, element=element, dice=[4, 4, 4])
        return event(entry, "attack_resolved")["hit"]

    return attack


def test_a_mook_with_an_any_defense_falls_to_one_hit_and_leaves_with_the_scene(seln, attack):
    seln.do("create_foe", name="Imp", defenses={"any": 12})

    assert attack("water", "Imp")

    assert (
        seln.refused("attack", character="Tao", foe="Imp", element="air")["code"] == "foe_defeated"
    )
    seln.do("end_scene")
    assert seln.state()["foes"] == []


def test_a_flourish_against_a_weak_foe_gives_charge(seln, attack, ki):
    seln.do("create_foe", name="Imp", defenses={"any": 5})
    seln.do("spend_charge", character="Tao", element="fire")

    attack("fire", "Imp")

    assert ki("Tao", "fire")["charge"] == 1


def test_a_boss_can_need_its_elements_in_order(seln, attack):
    seln.do("create_foe", name="Warden", defenses={"any": 5}, hits=2, order=["fire", "earth"])

    assert [attack(e) for e in ("earth", "fire", "fire", "earth")] == [False, True, False, True]


def test_a_boss_can_swap_its_weaknesses_after_each_hit(seln, attack):
    seln.do("create_foe", name="Warden", defenses={"fire": 5}, swaps=[{"water": 5}], hits=3)

    assert [attack(e) for e in ("fire", "fire", "water", "fire")] == [True, False, True, True]


def test_a_boss_that_no_element_could_hit_is_refused(seln):
    refusal = seln.refused("create_foe", name="Warden", defenses={"fire": 5}, order=["air"])

    assert "No element could land hit 1" in refusal["detail"]


def test_a_boss_can_grow_stronger_when_struck_in_a_wrong_element(seln, attack):
    seln.do("create_foe", name="Warden", defenses={"fire": 20}, enrage=2, attack="1d6+1")
    attack("fire")
    attack("air")

    entry = seln.do("foe_attack", foe="Warden", character="Mei", element="fire", dice=[5], damage=3)

    assert entry["text"].startswith(
        "Warden attacks Mei's Fire: 1d6+1 (5) + 2 fury = 8 against Defense 8. A hit."
    )
    assert seln.sheet("Mei")["counters"]["aura"] == 2


def test_a_foes_attack_can_be_a_number_and_a_miss_deals_nothing(seln):
    seln.do("create_foe", name="Warden", defenses={"fire": 20})

    entry = seln.do("foe_attack", foe="Warden", character="Mei", element="fire", attack=7, damage=3)

    assert types(entry) == ["foe_attacked"]


def test_the_storyteller_can_lower_a_defense(seln, attack):
    seln.do("create_foe", name="Warden", defenses={"fire": 14, "earth": 14}, hits=3)

    seln.do("change_defense", foe="Warden", element="fire", amount=-2)

    assert (attack("fire"), attack("earth")) == (True, False)


def test_hidden_defenses_make_every_miss_look_alike(seln, ana):
    seln.do("create_foe", name="Warden", defenses={"air": 40, "earth": 9}, hidden_defenses=True)

    entries = [
        ana.do("attack", character="Mei", foe="Warden", element=element, total=6)
        for element in ("air", "earth", "fire")
    ]

    rolls = [event(entry, "challenge_rolled") for entry in entries]
    assert {(roll["difficulty"], roll["outcome"]) for roll in rolls} == {(None, None)}
    assert {len(entry["commitments"]) for entry in entries} == {1}


def test_only_a_successful_assess_shows_the_defenses_and_no_void_hides_them(seln, ana):
    seln.do("create_foe", name="Warden", defenses={"earth": 9}, hidden_defenses=True)
    seln.do("assess", character="Mei", foe="Warden", difficulty=12, dice=[1, 1])
    assert ana.state()["foes"][0]["defenses"] is None

    unprompted = ana.do("assess", character="Mei", foe="Warden", dice=[5, 5])
    grade = seln.do("grade", entry=unprompted["number"], difficulty=12)
    seln.do("void", entry=grade["number"])

    assert ana.state()["foes"][0]["defenses"] == {"earth": 9}


def test_a_hidden_foe_is_unknown_to_the_table_until_it_is_revealed(seln, ana):
    seln.do("create_foe", name="Lurker", defenses={"any": 9}, hidden=True)
    blow = seln.do("foe_attack", foe="Lurker", character="Mei", element="air", attack=9)
    assert ana.entry(blow["number"])["text"].startswith("Someone unseen attacks Mei's Air")
    assert ana.refused("attack", character="Mei", foe="Lurker", element="air")["status"] == 404

    seln.do("reveal_foe", foe="Lurker")

    assert [foe["name"] for foe in ana.state()["foes"]] == ["Lurker"]


@pytest.mark.parametrize("by_entry", [True, False])
def test_a_hidden_foe_clashes_with_a_name_only_when_it_is_revealed(seln, by_entry):
    seln.do("create_foe", name="Imp", defenses={"any": 5})
    number = seln.do("create_foe", name="Imp", defenses={"any": 5}, hidden=True)["number"]

    if by_entry:
        refusal = seln.refused("reveal", entry=number)
    else:
        refusal = seln.refused("reveal_foe", foe=f"unseen_{number}")

    assert refusal["code"] == "name_taken"


@pytest.mark.parametrize("hidden", [False, True])
def test_an_ineffective_element_is_named_to_those_who_know_the_defenses(seln, hidden):
    seln.do("create_foe", name="Warden", defenses={"earth": 5}, hidden_defenses=hidden)

    entry = seln.do("attack", character="Tao", foe="Warden", element="fire")

    assert "in an ineffective element" in entry["text"]
    assert ("ineffective" in seln.shared.entry(entry["number"])["text"]) != hidden


def test_a_void_tells_of_a_foe_by_its_name_and_of_a_hidden_one_not_at_all(seln, attack):
    created = seln.do("create_foe", name="Bog King", defenses={"any": 5}, hits=2)["number"]
    lurking = seln.do("create_foe", name="Wraith", defenses={"any": 5}, hidden=True)["number"]
    attack("fire", "Bog King")

    unhit, gone, unseen = (seln.do("void", entry=n) for n in (seln.last, created, lurking))

    assert "The table: Bog King taken 1 → 0." in unhit["text"]
    assert seln.shared.entry(gone["number"])["text"].endswith("The table: Bog King removed.")
    assert unseen["text"].endswith("The table: Wraith removed.")
    assert "Wraith" not in str(seln.shared.entries())


def test_a_defense_that_cannot_fall_that_far_says_so(seln):
    seln.do("create_foe", name="Eel", defenses={"fire": 8, "air": 3})

    texts = [seln.do("change_defense", foe="Eel", amount=-2)["text"] for _ in range(2)]

    told = "Eel's Defenses go down by 2"
    assert texts == [f"{told}.", f"{told}, but no lower than 1."]


def test_no_assess_of_a_hidden_foe_is_called(seln):
    seln.do("create_foe", name="Eel", defenses={"fire": 8}, hidden=True)

    refusal = seln.refused("call_challenge", element="water", difficulty=8, assess="Eel")

    assert refusal["code"] == "hidden_foe"
