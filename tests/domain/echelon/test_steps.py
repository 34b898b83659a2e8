"""The seven steps of a Challenge, and who has the say in each."""

from itertools import permutations

from tests.support.table import event, holds, types


def test_players_and_storyteller_go_through_the_seven_steps(echelon, ana, ben):
    n = ana.do("declare_challenge", character="Ira", goal="Open the gate")["number"]
    ben.do("assist", challenge=n, character="Jun", skill="Craft", action="oiling the hinges")
    echelon.do("set_difficulty", challenge=n, tier="difficult", name="the gate")
    echelon.do("set_stakes", challenge=n, stakes="The watch hears")
    ana.do("choose_skill", challenge=n, character="Ira", skill="Brawn", action="heaving")

    rolled = echelon.do("roll_challenge", challenge=n, dice=[5, 2, 4])
    waiting = ana.state()["challenges"]
    told = ben.do("narrate_scene", challenge=n, narration="It swings without a sound")

    assert rolled["text"] == (
        f"Environment Challenge {n}. Challengers: Ira (heaving) with Brawn 1d8 (5) + 1 + "
        "Jun (oiling the hinges) with Craft 1d4 (2) = 8. Targets: the gate 1d10 (4) = 4. "
        "The Challengers prevail by 4: effective success."
    )
    assert event(rolled, "contest_resolved")["stakes"] == "The watch hears"
    assert [(c["roll"], c["winner"]) for c in waiting] == [(rolled["number"], "challengers")]
    assert told["concerns"] == [n, rolled["number"]]
    assert ana.state()["challenges"] == []


def test_the_steps_before_the_roll_come_in_any_order(echelon):
    steps = [
        ("assist", {"character": "Jun", "skill": "Craft"}),
        ("set_difficulty", {"tier": 2}),
        ("choose_skill", {"character": "Ira", "skill": "Brawn"}),
    ]
    for order in permutations(steps):
        n = echelon.do("declare_challenge", character="Ira", goal="Climb")["number"]
        for type, fields in order:
            echelon.do(type, challenge=n, **fields)

        assert echelon.preview("roll_challenge", challenge=n)["pool"] == [8, 4, 6]


def test_nothing_changes_once_the_dice_have_fallen(echelon, gate):
    echelon.do("roll_challenge", challenge=gate)

    late = {
        "assist": {"character": "Jun"},
        "oppose": {"character": "Warden"},
        "choose_skill": {"character": "Ira", "skill": "Wits"},
        "leave_challenge": {"character": "Ira"},
        "change_goal": {"goal": "Something else"},
        "set_stakes": {"stakes": "More"},
        "set_difficulty": {"tier": 1},
        "add_circumstance": {"value": 1},
        "withdraw_challenge": {},
        "roll_challenge": {},
    }
    codes = {
        echelon.refused(type, challenge=gate, **fields)["code"] for type, fields in late.items()
    }
    assert codes == {"already_rolled"}


def test_the_roll_waits_for_both_sides(echelon):
    n = echelon.do("declare_challenge", goal="Spear whoever steps here")["number"]
    echelon.do("oppose", challenge=n, character="Ira", skill="Wits")

    assert "no Challengers" in echelon.refused("roll_challenge", challenge=n)["detail"]
    echelon.do("set_difficulty", challenge=n, tier=3, side="challengers", name="the trap")
    assert event(echelon.do("roll_challenge", challenge=n), "contest_resolved")["kind"] == "player"


def test_a_participant_rolls_once_the_stakes_are_set(echelon, ana, ben, gate):
    assert ana.refused("roll_challenge", challenge=gate)["code"] == "no_stakes"
    echelon.do("set_stakes", challenge=gate, stakes="Time")

    assert ben.refused("roll_challenge", challenge=gate)["status"] == 403
    assert ana.refused("roll_challenge", challenge=gate, dice=[8, 1])["status"] == 403
    assert types(ana.do("roll_challenge", challenge=gate)) == ["contest_resolved"]


def test_a_player_can_assist_the_targets(echelon, ben, gate):
    ben.do("assist", challenge=gate, character="Jun", skill="Craft", side="targets")

    rolled = event(echelon.do("roll_challenge", challenge=gate, dice=[6, 5, 3]), "contest_resolved")

    assert rolled["totals"] == {"challengers": 7, "targets": 8}


def test_a_character_has_one_die_and_can_take_it_back(echelon, ben, gate):
    ben.do("assist", challenge=gate, character="Jun")
    assert ben.refused("oppose", challenge=gate, character="Jun")["code"] == "taking_part"

    ben.do("leave_challenge", challenge=gate, character="Jun")

    assert echelon.preview("roll_challenge", challenge=gate)["pool"] == [8, 10]
    assert ben.refused("choose_skill", challenge=gate, character="Jun")["code"] == "not_taking_part"


def test_the_initiator_has_the_say_on_the_desired_outcome(echelon, ana, ben, gate):
    assert ben.refused("change_goal", challenge=gate, goal="Wreck it")["status"] == 403
    assert ben.refused("withdraw_challenge", challenge=gate)["status"] == 403

    ana.do("change_goal", challenge=gate, goal="Open it quietly")
    assert echelon.state()["challenges"][0]["goal"] == "Open it quietly"
    ana.do("withdraw_challenge", challenge=gate)
    assert echelon.refused("roll_challenge", challenge=gate)["code"] == "no_challenge"


def test_the_storyteller_has_the_say_on_difficulty_stakes_and_skills(echelon, ana, ben, gate):
    ben.do("assist", challenge=gate, character="Jun", skill="Craft")
    not_hers = {
        "set_difficulty": {"tier": 1},
        "set_stakes": {"stakes": "Nothing"},
        "add_circumstance": {"value": -5},
        "choose_skill": {"character": "Ira", "tier": 6},
        "oppose": {"character": "Warden"},
    }
    assert {ana.refused(t, challenge=gate, **f)["status"] for t, f in not_hers.items()} == {403}

    echelon.do("set_difficulty", challenge=gate, tier=6)
    echelon.do("choose_skill", challenge=gate, character="Ira", skill="Wits")

    assert echelon.preview("roll_challenge", challenge=gate)["pool"] == [6, 4, 20]


def test_only_the_winners_narrate(echelon, ana, ben, gate):
    ben.do("oppose", challenge=gate, character="Jun")
    assert ana.refused("narrate_scene", challenge=gate, narration="Easy")["code"] == "not_rolled"

    roll = echelon.do("roll_challenge", challenge=gate, dice=[1, 9, 2])["number"]

    assert ana.refused("narrate_scene", challenge=gate, narration="Easy")["status"] == 403
    assert ben.do("narrate_scene", challenge=roll, narration="It holds!")["text"] == (
        "The winners tell it: It holds!"
    )


def test_a_challenge_lapses_with_its_scene(echelon, gate):
    assert f"Challenge {gate} lapses." in echelon.do("end_scene")["text"]
    assert echelon.state()["challenges"] == []


def test_only_the_ten_latest_rolls_wait_for_their_narration(echelon, gate):
    whole = {"goal": "Again", "challengers": [{"tier": 1}], "targets": [{"tier": 1}]}

    numbers = [echelon.do("challenge", **whole)["number"] for _ in range(12)]

    assert [c["challenge"] for c in echelon.state()["challenges"]] == [gate, *numbers[2:]]


def test_a_trace_finds_the_steps_and_the_skill(echelon, gate):
    raised = echelon.do("set_skill", character="Ira", skill="Brawn", tier=4)["number"]

    roll = echelon.do("roll_challenge", challenge=gate)["number"]

    causes = {cause["entry"]: cause["why"] for cause in echelon.trace(roll)["causes"]}
    assert list(causes) == [gate, gate + 1, raised]
    assert causes[raised] == "Brawn d10 + 1"


def test_what_if_shows_a_roll_without_its_circumstance(echelon, gate):
    rain = echelon.do("add_circumstance", challenge=gate, value=3, reason="rust")["number"]
    echelon.do("roll_challenge", challenge=gate, dice=[5, 5])

    (affected,) = echelon.what_if(without=[rain])["affected"]

    assert holds({"result": -2, "outcome": "standard_failure"}, affected["was"])
    assert holds({"result": 1, "outcome": "standard_success"}, affected["would_be"])


def test_voiding_a_roll_opens_the_challenge_again(echelon, gate):
    echelon.do("void", entry=echelon.do("roll_challenge", challenge=gate)["number"])

    echelon.do("assist", challenge=gate, character="Jun")

    assert echelon.preview("roll_challenge", challenge=gate)["pool"] == [8, 4, 10]


def test_a_player_takes_back_an_assist_but_cannot_walk_out_of_a_trap(echelon, ana, ben):
    trap = echelon.do("declare_challenge", goal="Pin her to the wall")["number"]
    echelon.do("oppose", challenge=trap, character="Ira")
    ben.do("assist", challenge=trap, character="Jun", side="targets")

    ben.do("leave_challenge", challenge=trap, character="Jun")

    assert ana.refused("leave_challenge", challenge=trap, character="Ira")["code"] == "forbidden"
    assert types(echelon.do("leave_challenge", challenge=trap, character="Ira")) == [
        "challenge_left"
    ]


def test_a_challenge_cannot_be_adjusted(echelon, gate):
    for path, value in (("challenge", 1), ("goal", "\x1b[2J"), ("stakes", "")):
        assert (
            echelon.refused("adjust", path=f"{gate}.{path}", value=value)["code"] == "unknown_path"
        )
