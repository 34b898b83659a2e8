"""Trumps, and the development that they earn."""

from tests.support.table import event, holds, types

from .kit import FORCE, contest, next_session, roll, trump


def cruel(table):
    return table.sheet("Vane")["characteristics"]["Cruel"]


def test_the_texts_four_dice_trumped_at_intensity_two_are_eight_successes(alyria):
    fields = {"helping": ["Muscular", "Armed"], "trump": "Cruel", "how": "with hot irons"}

    entry = roll(alyria, None, [9, 9], **fields)

    assert entry["text"] == (
        "Vane trumps Force: 4d10 [+Muscular, +Armed] × Cruel 2 = 8 successes. "
        "The Narrator rolls: 2d10 (9, 9) at 7+ = 2 successes. Vane succeeds by 6. "
        "Vane has spent this Session's trump on being Cruel (with hot irons). "
        "Cruel develops: 1 of 10."
    )
    assert len(entry["throws"]) == 1


def test_a_trump_replaces_the_dice_and_can_still_lose(alyria):
    entry = roll(alyria, [9, 9], [7, 7, 7], trump="Fatherly")

    assert holds({"dice": [9, 9], "successes": 2, "outcome": "failure"}, contest(entry))


def test_each_character_trumps_once_a_session(alyria):
    again = FORCE | {"difficulty": 1, "trump": "Fatherly"}
    roll(alyria, None, [1], trump="Cruel")
    alyria.do("end_scene")
    assert alyria.refused("challenge", **again)["code"] == "trump_spent"
    assert contest(roll(alyria, None, [1], character="Brute", trump="Savage"))["successes"] == 2

    next_session(alyria)

    assert contest(alyria.do("challenge", **again))["successes"] == 2


def test_a_player_can_trump_the_roll_just_made(alyria, ana):
    number = roll(alyria, [1, 2], [7, 8, 9])["number"]

    entry = trump(ana)

    assert holds({"successes": 4, "margin": 1}, event(entry, "contest_trumped"))
    standing = [{"character": "vane", "result": 4, "outcome": "success"}]
    assert holds({"rolls": standing, "mended_by": [entry["number"]]}, ana.entry(number))
    assert cruel(ana)["development"] == 1


def test_only_the_latest_roll_of_this_scene_can_be_trumped(alyria):
    late = {"character": "Vane", "characteristic": "Cruel"}
    assert alyria.refused("trump", **late)["code"] == "no_roll"
    roll(alyria, [1, 2], [7])
    alyria.do("end_scene")
    assert alyria.refused("trump", **late)["code"] == "no_roll"

    _, latest = roll(alyria, [1, 2], [7]), roll(alyria, [1, 2], [7])

    assert trump(alyria)["concerns"] == [latest["number"]]


def test_an_opponent_can_trump_with_the_roll(alyria):
    entry = roll(alyria, [4, 1], opponent="Brute", opposing_trump="Savage")

    assert holds({"opposing_successes": 2, "outcome": "failure"}, contest(entry))
    assert [alyria.sheet(name)["trump_spent"] for name in ("Vane", "Brute")] == [False, True]


def test_an_opponent_can_answer_a_trump_with_their_own(alyria):
    roll(alyria, [1, 1], [1, 1], opponent="Brute")
    trump(alyria, "Vane", "Fatherly")

    answered = event(trump(alyria, "Brute", "Savage"), "contest_trumped")

    assert holds({"successes": 2, "opposing_successes": 2, "outcome": "tie"}, answered)


def test_one_side_cannot_trump_a_roll_twice(alyria):
    roll(alyria, None, [1], trump="Fatherly")
    alyria.do("adjust", character="Vane", path="trump_spent", value=False)

    assert (
        alyria.refused("trump", character="Vane", characteristic="Cruel")["code"] == "trump_spent"
    )


def test_the_texts_five_points_raise_intensity_one_to_two_and_ten_are_needed_next(alyria):
    courageous = {"name": "Courageous", "good_for": ["determination"], "bad_for": ["insight"]}
    alyria.do("create_character", name="Belois", characteristics=[courageous])

    for _ in range(5):
        next_session(alyria)
        entry = roll(alyria, None, [1], character="Belois", trump="Courageous")

    assert contest(entry)["successes"] == 2  # still at the old Intensity
    risen = {"intensity": 2, "development": 0, "rises_at": 10}
    sheet = {"stats": {"determination": 4, "insight": 8}, "characteristics": {"Courageous": risen}}
    assert holds(sheet, alyria.sheet("Belois"))


def test_intensity_two_rises_at_ten_points_and_no_sooner(alyria):
    alyria.do("adjust", character="Vane", path="Cruel.development", value=8)
    assert "intensity_rose" not in types(roll(alyria, None, [1], trump="Cruel"))
    next_session(alyria)

    entry = roll(alyria, None, [1], trump="Cruel")

    assert entry["text"].endswith("Vane's Cruel rises to Intensity 3: now Force 3 and Virtue 8.")


def test_voiding_a_trump_gives_it_back_and_lets_the_dice_stand(alyria):
    number = roll(alyria, [1, 2], [7])["number"]

    alyria.do("void", entry=trump(alyria)["number"])

    assert alyria.entry(number)["rolls"][0]["outcome"] == "failure"
    assert (alyria.sheet("Vane")["trump_spent"], cruel(alyria)["development"]) == (False, 0)


def test_a_trump_depends_on_its_roll(alyria):
    roll(alyria, [1, 2], [7])
    number = roll(alyria, [1, 2], [7])["number"]
    trumped = trump(alyria)["number"]

    assert [d["entry"] for d in alyria.refused("void", entry=number)["dependents"]] == [trumped]


def test_a_kept_trump_earns_no_rise_once_the_points_before_it_are_voided(alyria):
    alyria.do("adjust", character="Vane", path="Cruel.development", value=8)
    first = roll(alyria, None, [1], trump="Cruel")["number"]
    next_session(alyria)
    angry = alyria.do("add_descriptor", character="Vane", descriptor="Angry")["number"]
    roll(alyria, None, [1], trump="Cruel", helping=["Angry"])
    alyria.do("void", entry=angry, dependents="keep")

    alyria.do("void", entry=first)

    assert holds({"intensity": 2, "development": 9}, cruel(alyria))
