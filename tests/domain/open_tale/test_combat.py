"""Surprise (4.2), combat order (4.3) and movement (4.4)."""

from tests.support.table import event, holds, types


def order(table):
    return [(each["character"], each["score"]) for each in table.state()["combat"]["order"]]


def start(gm):
    """Cora goes first, then Bram, then the Rat."""
    gm.do("start_combat", characters=["Bram", "Cora", "Rat"], dice=[4, 4, 5, 5, 1, 1])


def test_ambushers_roll_for_dexterity_and_the_unaware_for_perception(gm):
    entry = gm.do("surprise", ambushers=["Rat"], unaware=["Bram", "Cora"], dice=[5, 4, 2, 2, 3, 3])

    rolled = [(e["character"], e["attribute"], e["score"]) for e in entry["events"]]
    assert rolled == [
        ("rat", "dexterity", 10),
        ("bram", "perception", 5),
        ("cora", "perception", 10),
    ]
    assert gm.refused("surprise", ambushers=["Rat"], unaware=["Rat"])["status"] == 400


def test_the_highest_dexterity_score_goes_first(gm):
    start(gm)

    assert order(gm) == [("cora", 13), ("bram", 10), ("rat", 3)]
    assert gm.refused("start_combat")["code"] == "combat_running"


def test_ambushers_keep_their_roll_and_the_surprised_compete_at_the_end(gm):
    ambush = gm.do("surprise", ambushers=["Rat"], unaware=["Bram"], dice=[1, 2, 1, 1])["number"]

    entry = gm.do("start_combat", characters=["Rat"], surprised=["Bram", "Cora"], dice=[5, 5, 6, 6])

    assert order(gm) == [("rat", 4), ("cora", 15), ("bram", 12)]
    assert ambush in [cause["entry"] for cause in gm.trace(entry["number"])["causes"]]


def test_an_ambusher_may_not_roll_again(gm):
    gm.do("surprise", ambushers=["Rat"], unaware=["Bram"], dice=[1, 2, 1, 1])
    assert gm.refused("start_combat", characters=["Rat"], dice=[6, 6])["code"] == "dice_do_not_fit"
    gm.do("start_combat")

    assert gm.refused("roll_initiative", character="Rat", dice=[6, 6])["code"] == "already_rolled"
    assert gm.do("roll_initiative", character="Rat")["throws"] == []
    assert order(gm) == [("rat", 4)]


def test_an_ambush_does_not_outlast_its_scene(gm):
    gm.do("surprise", ambushers=["Rat"], unaware=["Bram"])

    gm.do("end_scene")

    assert gm.sheet("Rat")["ambush"] is None


def test_a_hidden_ambusher_rolls_unseen_and_is_revealed_before_taking_a_place(gm, ana):
    gm.do("create_character", name="Shade", hidden=True)
    entry = gm.shared.do("surprise", ambushers=["Shade"], unaware=["Bram"], dice=[6, 5, 1, 1])

    assert entry["text"] == "Bram looks up: 2d6 (1, 1) + 1 Perception = 3."
    assert gm.refused("start_combat", characters=["Shade"])["code"] == "hidden_character"
    gm.do("reveal", character="Shade")
    gm.do("start_combat", characters=["Shade"])
    assert [score for _, score in order(ana)] == [12]


def test_a_player_rolls_their_own_initiative_once(gm, ana):
    gm.do("start_combat", characters=["Rat"], dice=[3, 3])

    ana.do("roll_initiative", character="Bram", dice=[3, 3])

    assert order(gm) == [("bram", 8), ("rat", 7)]
    assert ana.refused("roll_initiative", character="Bram")["code"] == "in_combat"


def test_wrong_dice_for_a_group_say_who_needs_what(gm):
    problem = gm.refused("start_combat", characters=["Bram", "Rat"], dice=[1, 2, 3, 4, 5])

    assert problem["detail"].endswith("In order, give 2d6 for Bram and 2d6 for Rat.")


def test_a_groups_preview_gives_the_odds_of_its_highest_score(gm):
    preview = gm.preview("start_combat", characters=["Bram", "Rat"])

    assert preview["pool"] == [6, 6, 6, 6]
    assert (preview["results"]["4"], preview["results"]["14"]) == ("1/432", "1/36")


def test_the_storyteller_breaks_ties_and_only_ties(gm, ana):
    entry = gm.do("start_combat", characters=["Bram", "Rat", "Cora"], dice=[3, 3, 3, 4, 1, 1])
    assert entry["text"].endswith("The order: Bram (8, tied), Rat (8, tied), Cora (5).")

    gm.do("break_tie", characters=["Rat", "Bram"])

    assert order(gm) == [("rat", 8), ("bram", 8), ("cora", 5)]
    assert gm.refused("break_tie", characters=["Cora", "Bram"])["code"] == "no_tie"
    assert ana.refused("break_tie", characters=["Bram", "Rat"])["status"] == 403


def test_turns_go_round_and_skip_the_fallen(gm):
    start(gm)
    gm.do("damage", character="Rat", amount=13)

    turns = [gm.do("next_turn")["text"] for _ in range(3)]

    assert turns == ["Round 1: Cora's turn.", "Round 1: Bram's turn.", "Round 2: Cora's turn."]


def test_a_player_ends_only_their_own_turn(gm, ana):
    start(gm)
    gm.do("next_turn")
    assert ana.refused("next_turn")["status"] == 403
    gm.do("next_turn")

    assert event(ana.do("next_turn"), "turn_started")["combatant"] == "rat"


def test_leaving_on_ones_turn_passes_it_on(gm):
    start(gm)
    gm.do("next_turn")

    gm.do("leave_combat", character="Cora")

    assert holds({"round": 1, "turn": "bram"}, gm.state()["combat"])
    assert gm.refused("leave_combat", character="Cora")["code"] == "not_in_combat"


def test_a_heroic_badge_lasts_for_the_turn(gm):
    badge = gm.do("grant_badge", character="Cora")["number"]
    start(gm)
    gm.do("next_turn")

    gm.do("move", character="Cora", badge=True)
    second = gm.do("attack", character="Cora", attribute="dexterity", targets=["Rat"])
    gm.do("next_turn")

    assert event(second, "attack_rolled")["pool"] == [6, 6, 4]
    assert badge in [cause["entry"] for cause in gm.trace(second["number"])["causes"]]
    assert gm.preview("move", character="Cora")["pool"] == [6, 6]


def test_the_motion_score_is_the_farthest_move(gm):
    entry = gm.do("move", character="Cora", dice=[2, 4])

    assert entry["text"] == "Cora moves: 2d6 (2, 4) + 3 Motion = 9 du at most."


def test_a_combat_ends_with_its_scene(gm):
    start(gm)

    assert "combat_ended" in types(gm.do("end_scene"))
    assert gm.refused("end_combat")["code"] == "no_combat"
