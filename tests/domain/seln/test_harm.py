import pytest

from tests.support.table import event


def test_damage_moves_a_character_along_the_track_and_says_what_it_calls_for(seln):
    seln.say("raise Mei health 2")

    def after(line):
        told = seln.say(line)["text"]
        return seln.sheet("Mei")["harm"], told.rpartition(". ")[2]

    assert after("damage Mei 6") == ("bruised", "Mei is now Bruised.")
    assert after("damage Mei 2") == ("wounded", "Mei is now Wounded, which calls for a Wound.")
    assert after("damage Mei 9")[0] == "downed"
    assert after("challenge Mei air vs 9 dice 5 5") == ("downed", "Mei is Downed.")
    assert after("heal Mei 9") == ("healthy", "Mei is now Healthy.")
    assert seln.sheet("Mei")["counters"]["health"] == 4


def test_healing_stops_at_the_limit_and_a_counter_that_passes_it_says_so(seln):
    seln.say("damage Mei 2")

    assert seln.say("heal Mei 5 aura")["text"] == "Mei regains 2 of 5 Aura."
    assert seln.say("counter Mei aura +5")["text"].endswith(
        "10. That is over their full Aura of 5."
    )
    assert seln.say("heal Mei 1 aura")["text"] == "Mei's Aura is full already."
    assert seln.sheet("Mei")["counters"]["aura"] == 10


def test_a_correction_counts_healing_and_the_house_rule_of_one_health_again(seln):
    seln.call("send_batch", ["adjust one_health_a_hit yes", "raise Mei health 2", "foe Imp any 9"])
    miss = seln.say("foe attack Imp Mei air 7 damage 9")["number"]
    seln.say("damage Mei 9")
    assert seln.sheet("Mei")["counters"]["health"] == 3
    seln.say("heal Mei 1")

    seln.say(f"correct {miss} wrong bonus 8")

    assert seln.sheet("Mei")["counters"]["health"] == 3


def test_wounds_add_up_and_each_gives_back_what_it_held(seln, ki):
    seln.say("sync Mei water art Tide +1")
    first = seln.say("wound Mei water dice 2 3")
    water = ki("Mei", "water")
    assert event(first, "wound_inflicted")["severity"] == 50
    assert (water["strength"], water["bonus"], water["chakra"][0]["locked"]) == (8, 1, True)

    seln.say("wound Mei water 20")
    assert list(seln.sheet("Mei")["conditions"]) == ["Water Wound", "2nd Water Wound"]
    assert (ki("Mei", "water")["strength"], ki("Mei", "water")["attribute"]) == (6, 0)
    roll = seln.say("challenge Mei water")["number"]
    assert first["number"] in [cause["entry"] for cause in seln.trace(roll)["causes"]]

    seln.call("send_batch", ["cure Mei 2nd", "cure Mei Wound"])
    assert (ki("Mei", "water")["strength"], ki("Mei", "water")["bonus"]) == (10, 4)


def test_downtime_and_treatment_wear_severity_down_between_sessions(seln):
    lines = ["wound Mei fire 10", "wound Tao fire 10", "inflict Tao Cut 3", "inflict Tao Cursed"]
    seln.call("send_batch", [*lines, "end session", "downtime 3 seasons convalescing Mei"])

    def severities(name):
        return {name: held["severity"] for name, held in seln.sheet(name)["conditions"].items()}

    assert (severities("Mei"), severities("Tao")) == (
        {"Fire Wound": 4},
        {"Fire Wound": 7, "Cursed": 0},
    )
    assert seln.say("treat Mei Fire Wound 4")["text"] == "Mei is free of Fire Wound."


@pytest.fixture
def restraint(seln):
    """Tao's Earth is bound, at Difficulty 16 and Severity 10. It gives what is left of that."""
    seln.call("send_batch", ["sync Tao earth equipment Spear +2", "foe Spider any 9 attack 2d8"])
    hit = seln.say("foe attack Spider Tao earth dice 8 8")["number"]
    seln.say(f"restrain entry {hit} severity 8")
    return lambda: seln.sheet("Tao")["conditions"].get("Earth Restraint", {}).get("severity")


def test_a_restraint_binds_every_chakra_with_the_result_as_its_difficulty(seln, ki, restraint):
    assert (restraint(), ki("Tao", "earth")["bonus"]) == (10, 0)
    assert seln.preview("free_ally", character="Mei", target="Tao")["difficulty"] == 16
    assert seln.refused("unsync", character="Tao", name="Spear")["code"] == "chakra_locked"
    assert seln.refused("free_ally", character="Tao", target="Tao")["code"] == "own_restraint"
    assert seln.refused("restrain", who="Mei", element="air", result=7)["code"] == "not_a_success"


@pytest.mark.parametrize(
    ("roll", "left"),
    [("dice 1 1", 17), ("dice 5 5", 10), ("dice 8 8", 3), ("+8 dice 8 8", None)],
    ids=["disaster", "failure", "success", "flourish"],
)
def test_an_allys_challenge_moves_its_severity_by_cd6(seln, ana, restraint, roll, left):
    ana.say(f"free Tao {roll} severity dice 3 4")

    assert restraint() == left


def test_correcting_that_challenge_does_to_the_restraint_what_it_would_have(seln, ki, restraint):
    roll = seln.say("free Mei Tao dice 8 8 severity dice 6 6")["number"]
    assert (restraint(), ki("Tao", "earth")["bonus"]) == (None, 2)

    def after(line):
        seln.say(line)
        return restraint()

    assert after(f"correct {roll} wrong dice 5 5") == 10
    assert after(f"correct {roll} wrong dice 1 1") == 22
    assert after(f"correct {roll} wrong bonus 30") is None
    assert after("undo") == 22
    seln.say("cure Tao Restraint")
    assert after(f"correct {roll} wrong dice 5 5") is None
    assert "has ended since" in seln.entry(seln.last)["text"]


def test_correcting_the_roll_that_put_it_on_offers_its_void(seln, restraint):
    restrained = seln.last

    (remedy,) = seln.say(f"correct {restrained - 1} wrong dice 1 1")["remedies"]
    seln.call("send_command", remedy)

    assert (remedy["entry"], restraint()) == (restrained, None)


def test_a_boss_can_be_restrained_and_its_severity_keeps_its_defense_hidden(seln, ana):
    seln.say("foe Warden earth 12 hits 3 hidden defenses")
    net = ana.say("challenge earth dice 8 7 to net the Warden")["number"]
    seln.say(f"restrain Warden entry {net} severity 5 called Net")

    whole, seen = (place.state()["foes"][0]["conditions"]["Net"] for place in (seln, ana))
    assert whole == {"severity": 8, "binds": "earth", "difficulty": 15}
    assert seen == whole | {"severity": None}
    assert "Severity" not in ana.entry(seln.last)["text"]
    assert seln.say("cure warden net")["text"] == "Warden is free of Net."


def severities(table, character="Mei"):
    return {name: each["severity"] for name, each in table.sheet(character)["conditions"].items()}


def test_a_void_of_one_wound_does_not_move_its_cure_to_another(seln):
    first = seln.say("wound Mei fire 30")["number"]
    seln.call("send_batch", ["wound Mei fire 80", "cure Mei Fire Wound"])

    assert len(seln.refused("void", entry=first)["dependents"]) == 2
    seln.do("void", entry=first, dependents="keep")

    assert severities(seln) == {"2nd Fire Wound": 80}


def test_a_wound_that_is_put_in_earlier_does_not_take_anothers_treatment(seln):
    before = seln.last
    seln.call("send_batch", ["wound Mei fire 30", "treat Mei Fire Wound 20"])

    seln.say(f"insert {before} wound Mei fire 80 dependents keep")

    assert severities(seln) == {"Fire Wound": 10, "2nd Fire Wound": 80}


def test_an_attack_in_an_ineffective_element_restrains_nobody(seln):
    seln.say("foe Boss any 10 hits 3 order earth fire")
    miss, _ = seln.call(
        "send_batch", ["attack Mei Boss fire dice 6 6", "attack Tao Boss earth dice 6 6 6"]
    )["entries"]

    assert seln.refused("restrain", entry=miss["number"])["code"] == "not_a_success"


def test_a_restraint_ends_once_nothing_is_left_of_it(seln):
    seln.say("restrain Mei earth result 10 severity 4")
    disaster = seln.say("free Tao Mei dice 1 1 1 severity dice 6 6 6")["number"]
    seln.say("free Tao Mei dice 4 4 3 severity dice 3 3 3")

    seln.say(f"correct {disaster} wrong dice 3 3 3")
    assert severities(seln) == {}

    seln.say("restrain Mei earth result 8")
    seln.say("downtime 1")
    assert severities(seln) == {}


@pytest.mark.parametrize(
    ("lasts", "since", "left"),
    [
        ("for 2 rounds", ["end scene"], None),
        ("for 2 rounds", ["end encounter"], None),
        ("for 2 rounds", ["next round"], (10, 1)),
        ("for 2 rounds", ["next round", "next round"], None),
        ("for 2 rounds", ["end scene", "undo"], (10, 2)),
        ("until next turn", ["turn Tao"], None),
        ("until next turn", ["next round", "turn Mei"], (10, None)),
        ("until scene end", ["end encounter"], (10, None)),
        ("until scene end", ["end scene"], None),
        ("", ["end scene", "downtime 4 seasons"], (6, None)),
        ("", ["downtime 5 seasons convalescing Tao"], None),
        ("for 2 rounds", ["retire Tao", "downtime 4 seasons", "end scene"], (10, 2)),
    ],
)
def test_a_restraint_comes_back_as_the_time_since_would_have_left_it(seln, lasts, since, left):
    seln.say("start encounter")
    seln.say(f"restrain Tao earth result 14 severity 8 {lasts}")
    roll = seln.say("free Mei Tao +8 dice 8 8")["number"]
    for line in since:
        seln.say(line)

    told = seln.say(f"correct {roll} wrong dice 1 1")["text"]

    held = seln.sheet("Tao")["conditions"].get("Earth Restraint")
    assert (held and (held["severity"], held.get("rounds"))) == left
    assert ("would have ended by now" in told) == (left is None)


def test_downtime_comes_off_a_restraint_once_however_often_it_is_restored(seln, restraint):
    roll = seln.say("free Mei Tao dice 5 5")["number"]
    for left in (8, 6):
        seln.say("downtime 1 season")
        seln.say(f"correct {roll} wrong bonus 30")
        seln.say("downtime 1 season")
        seln.say(f"correct {roll} wrong bonus 2")
        assert restraint() == left


def test_a_kept_correction_does_not_restore_a_restraint_that_would_now_have_ended(seln, restraint):
    roll = seln.say("free Mei Tao +8 dice 8 8")["number"]
    downtime = seln.say("downtime 4 seasons")["number"]
    first = seln.say(f"correct {roll} wrong bonus 12")["number"]
    seln.say(f"correct {roll} missed bonus -16")
    seln.say(f"void {first} dependents keep")
    assert restraint() == 6

    seln.say(f"amend {downtime} downtime 10 seasons")
    assert restraint() is None
