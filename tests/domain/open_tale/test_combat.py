"""Surprise (4.2), combat order (4.3) and movement (4.4)."""

from tests.support.table import event, holds, types


def order(table):
    return [(each["character"], each["score"]) for each in table.state()["combat"]["order"]]


def start(open_tale):
    """Cora goes first, then Bram, then the Rat."""
    open_tale.do("start_combat", characters=["Bram", "Cora", "Rat"], dice=[4, 4, 5, 5, 1, 1])


def test_ambushers_roll_for_dexterity_and_the_unaware_for_perception(open_tale):
    entry = open_tale.do(
        "surprise", ambushers=["Rat"], unaware=["Bram", "Cora"], dice=[5, 4, 2, 2, 3, 3]
    )

    rolled = [(e["character"], e["attribute"], e["score"]) for e in entry["events"]]
    assert rolled == [
        ("rat", "dexterity", 10),
        ("bram", "perception", 5),
        ("cora", "perception", 10),
    ]
    assert open_tale.refused("surprise", ambushers=["Rat"], unaware=["Rat"])["status"] == 400


def test_the_highest_dexterity_score_goes_first(open_tale):
    start(open_tale)

    assert order(open_tale) == [("cora", 13), ("bram", 10), ("rat", 3)]
    assert open_tale.refused("start_combat")["code"] == "combat_running"


def test_ambushers_keep_their_roll_and_the_surprised_compete_at_the_end(open_tale):
    ambush = open_tale.do("surprise", ambushers=["Rat"], unaware=["Bram"], dice=[1, 2, 1, 1])[
        "number"
    ]

    entry = open_tale.do(
        "start_combat", characters=["Rat"], surprised=["Bram", "Cora"], dice=[5, 5, 6, 6]
    )

    assert order(open_tale) == [("rat", 4), ("cora", 15), ("bram", 12)]
    assert ambush in [cause["entry"] for cause in open_tale.trace(entry["number"])["causes"]]


def test_an_ambusher_may_not_roll_again(open_tale):
    open_tale.do("surprise", ambushers=["Rat"], unaware=["Bram"], dice=[1, 2, 1, 1])
    assert (
        open_tale.refused("start_combat", characters=["Rat"], dice=[6, 6])["code"]
        == "dice_do_not_fit"
    )
    open_tale.do("start_combat")

    assert (
        open_tale.refused("roll_initiative", character="Rat", dice=[6, 6])["code"]
        == "already_rolled"
    )
    assert open_tale.do("roll_initiative", character="Rat")["throws"] == []
    assert order(open_tale) == [("rat", 4)]


def test_an_ambush_does_not_outlast_its_scene(open_tale):
    open_tale.do("surprise", ambushers=["Rat"], unaware=["Bram"])

    open_tale.do("end_scene")

    assert open_tale.sheet("Rat")["ambush"] is None


def test_a_hidden_ambusher_rolls_unseen_and_is_revealed_before_taking_a_place(open_tale, ana):
    open_tale.do("create_character", name="Shade", hidden=True)
    entry = open_tale.shared.do(
        "surprise", ambushers=["Shade"], unaware=["Bram"], dice=[6, 5, 1, 1]
    )

    assert entry["text"] == "Bram looks up: 2d6 (1, 1) + 1 Perception = 3."
    assert open_tale.refused("start_combat", characters=["Shade"])["code"] == "hidden_character"
    open_tale.do("reveal", character="Shade")
    open_tale.do("start_combat", characters=["Shade"])
    assert [score for _, score in order(ana)] == [12]


def test_a_player_rolls_their_own_initiative_once(open_tale, ana):
    open_tale.do("start_combat", characters=["Rat"], dice=[3, 3])

    ana.do("roll_initiative", character="Bram", dice=[3, 3])

    assert order(open_tale) == [("bram", 8), ("rat", 7)]
    assert ana.refused("roll_initiative", character="Bram")["code"] == "in_combat"


def test_wrong_dice_for_a_group_say_who_needs_what(open_tale):
    problem = open_tale.refused("start_combat", characters=["Bram", "Rat"], dice=[1, 2, 3, 4, 5])

    assert problem["detail"].endswith("In order, give 2d6 for Bram and 2d6 for Rat.")


def test_a_groups_preview_gives_the_odds_of_its_highest_score(open_tale):
    preview = open_tale.preview("start_combat", characters=["Bram", "Rat"])

    assert preview["pool"] == [6, 6, 6, 6]
    assert (preview["results"]["4"], preview["results"]["14"]) == ("1/432", "1/36")


def test_the_storyteller_breaks_ties_and_only_ties(open_tale, ana):
    entry = open_tale.do(
        "start_combat", characters=["Bram", "Rat", "Cora"], dice=[3, 3, 3, 4, 1, 1]
    )
    assert entry["text"].endswith("The order: Bram (8, tied), Rat (8, tied), Cora (5).")

    open_tale.do("break_tie", characters=["Rat", "Bram"])

    assert order(open_tale) == [("rat", 8), ("bram", 8), ("cora", 5)]
    assert open_tale.refused("break_tie", characters=["Cora", "Bram"])["code"] == "no_tie"
    assert ana.refused("break_tie", characters=["Bram", "Rat"])["status"] == 403


def test_turns_go_round_and_skip_the_fallen(open_tale):
    start(open_tale)
    open_tale.do("damage", character="Rat", amount=13)

    turns = [open_tale.do("next_turn")["text"] for _ in range(3)]

    assert turns == ["Round 1: Cora's turn.", "Round 1: Bram's turn.", "Round 2: Cora's turn."]


def test_a_player_ends_only_their_own_turn(open_tale, ana):
    start(open_tale)
    open_tale.do("next_turn")
    assert ana.refused("next_turn")["status"] == 403
    open_tale.do("next_turn")

    assert event(ana.do("next_turn"), "turn_started")["combatant"] == "rat"


def test_leaving_on_ones_turn_passes_it_on(open_tale):
    start(open_tale)
    open_tale.do("next_turn")

    open_tale.do("leave_combat", character="Cora")

    assert holds({"round": 1, "turn": "bram"}, open_tale.state()["combat"])
    assert open_tale.refused("leave_combat", character="Cora")["code"] == "not_in_combat"


def test_a_heroic_badge_lasts_for_the_turn(open_tale):
    badge = open_tale.do("grant_badge", character="Cora")["number"]
    start(open_tale)
    open_tale.do("next_turn")

    open_tale.do("move", character="Cora", badge=True)
    second = open_tale.do("attack", character="Cora", attribute="dexterity", targets=["Rat"])
    open_tale.do("next_turn")

    assert event(second, "attack_rolled")["pool"] == [6, 6, 4]
    assert badge in [cause["entry"] for cause in open_tale.trace(second["number"])["causes"]]
    assert open_tale.preview("move", character="Cora")["pool"] == [6, 6]


def test_the_motion_score_is_the_farthest_move(open_tale):
    entry = open_tale.do("move", character="Cora", dice=[2, 4])

    assert entry["text"] == "Cora moves: 2d6 (2, 4) + 3 Motion = 9 du at most."


def test_a_combat_ends_with_its_scene(open_tale):
    start(open_tale)

    assert "combat_ended" in types(open_tale.do("end_scene"))
    assert open_tale.refused("end_combat")["code"] == "no_combat"
