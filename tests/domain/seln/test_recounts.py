"""A correction leaves Charge, foes' hits and damage as if the roll had been made that way."""

import os
import random
from contextlib import suppress

import pytest

from kiledger.domain.core.refusals import Refusal
from tests.support.table import Table, event, types


def started(gateway):
    table = Table.create(gateway)
    cast = [f"create {name} air 8 water 8 earth 8 fire 8" for name in ("Mei", "Tao")]
    table.call("send_batch", [*cast, "start session"])
    return table


@pytest.fixture
def table(gateway):
    """The next entry is number 5."""
    return started(gateway)


def play(table, *lines):
    return [table.say(line) for line in lines][-1]


def charge(table):
    return table.sheet("Mei")["elements"]["fire"]["charge"]


def counters(table):
    return [table.sheet("Mei")["counters"][name] for name in ("aura", "health")]


def test_a_later_flourish_gives_the_charge_that_a_corrected_one_no_longer_does(table):
    play(table, "spend Mei fire", *(f"challenge Mei fire vs 9 dice {n} {n}" for n in (7, 8)))

    entry = table.say("correct 6 missed break")

    assert charge(table) == 1
    assert entry["text"].endswith("Success. Counted again, Mei's Fire Charge is 1.")


def test_a_flourish_that_would_have_come_at_full_charge_gives_none(table):
    play(table, "challenge Mei fire vs 9 dice 6 6", "spend Mei fire", "correct 5 missed boost")

    assert charge(table) == 0


def test_charge_stops_at_0_and_the_entry_names_the_spend_that_could_not_have_been_paid(table):
    play(table, "spend Mei fire", "challenge Mei fire vs 9 dice 7 7", "spend Mei fire")

    entry = table.say("correct 6 missed break")

    assert charge(table) == 0
    assert entry["text"].endswith("Charge is 0. The spend in entry 7 could not have been paid.")


def test_a_grant_that_found_charge_full_counts_once_there_is_room(table):
    play(table, "spend Mei fire", "challenge Mei fire vs 9 dice 7 7", "grant charge Mei fire")

    table.say("correct 6 missed break")

    assert charge(table) == 1


def test_a_flourish_that_awaits_its_reveal_counts_only_then(table):
    play(table, "spend Mei fire", "challenge Mei fire vs 9 dice 7 7")
    table.say("challenge Mei fire vs 9 hidden outcome dice 8 8")

    table.say("correct 6 missed break")
    assert charge(table) == 0

    table.say("reveal 7")
    assert charge(table) == 1


def test_a_hit_that_came_too_late_counts_once_the_one_that_felled_the_foe_is_a_miss(table):
    play(table, "foe Imp any 9", "attack Mei Imp air dice 4 4", "attack Tao Imp air dice 5 5")

    entry = play(table, "correct 6 missed boost", "correct 7 missed break")

    assert table.state()["foes"][0]["defeated"]
    assert entry["text"].endswith("The foe falls all the same.")


@pytest.mark.parametrize(
    ("mistake", "result", "defense"),
    [
        ("wrong difficulty value 10", 9, 10),
        ("incorrect break", 9, 10),
        ("wrong dice dice 1 2", 4, 8),
        ("wrong bonus value -1", 7, 8),
    ],
)
def test_a_foes_attack_is_corrected_and_its_damage_follows(table, mistake, result, defense):
    play(table, "foe Imp any 9", "foe attack Imp Mei fire 2d6+1 damage 6 dice 4 4")
    assert counters(table) == [0, 1]

    entry = table.say(f"correct 6 {mistake}")

    corrected = event(entry, "foe_attack_corrected")
    assert (corrected["result"], corrected["defense"]) == (result, defense)
    assert (counters(table), table.entry(6)["rolls"][0]["outcome"]) == ([5, 2], "miss")
    assert table.entry(6)["corrected_by"] == [entry["number"]]


def test_damage_is_counted_again_through_later_blows_and_the_scenes_end(table):
    play(table, "foe Imp any 9", "foe attack Imp Mei fire 7 damage 4", "damage Mei 2", "end scene")

    entry = table.say("correct 6 missed break")

    assert counters(table) == [5, 1]
    assert entry["text"].endswith(
        "With the damage counted again, Mei's Health goes down by 1. "
        "Mei is now Wounded, which calls for a Wound."
    )


def test_a_what_if_offers_the_correction_of_an_attack_that_would_have_missed(table):
    play(table, "foe Imp any 9", "break Mei fire", "foe attack Imp Mei fire 7 damage 2")

    (affected,) = table.what_if(without=[6])["affected"]

    assert affected["would_be"]["outcome"] == "miss"
    assert "damage_recounted" in types(table.call("send_command", affected["remedies"][0]))
    assert counters(table) == [5, 2]


def test_a_mistake_that_no_foes_attack_can_have_says_which_it_can(table):
    play(table, "foe Imp any 9", "foe attack Imp Mei fire 7")

    assert (
        "right Defense" in table.refused("correct_roll", entry=6, mistake="missed_boost")["detail"]
    )


class Evening:
    """Random play with typed dice, as a script: by entry, its line and the faces in it."""

    def __init__(self, table, rng):
        self.table, self.rng, self.script, self.scene = table, rng, {}, 0
        for line in ("foe Imp any 9 hits 3", "adjust Mei fire.charge_limit 2"):
            self.send(line)

    def send(self, line, dice=None):
        number = self.table.say(line.format(dice))["number"]
        self.script[number] = [line, dice]
        return number

    def faces(self):
        return f"{self.rng.choice((2, 5, 8))} {self.rng.choice((6, 8))}"

    def move(self):
        rng, who = self.rng, self.rng.choice(("Mei", "Mei", "Tao"))
        rolls = [n for n, (_, dice) in self.script.items() if dice and n > self.scene]
        roll = rng.choice(rolls or [0])
        kind = rng.choices(("roll", "other", "correct", "void", "scene"), (9, 10, 9, 1.5, 0.5))[0]
        if kind == "roll":
            ways = [
                f"challenge {who} fire {terms}" for terms in ("vs 9", "", "vs 9 hidden outcome")
            ]
            ways += [f"attack {who} Imp fire", f"foe attack Imp {who} air 2d8-4 damage 2"]
            self.send(
                rng.choice([*ways, "group fire vs 9 with Tao dice 7 7, Mei"]) + " dice {}",
                self.faces(),
            )
        elif kind == "other":
            lines = [f"spend {who} fire"] * 4 + [f"grant charge {who} fire", f"damage {who} 1"]
            lines += [f"grade {roll} vs 9", f"reveal {roll}", f"reveal {roll}"]
            self.send(rng.choice([*lines, f"adjust {who} fire.charge {rng.randint(0, 1)}"]))
        elif kind == "correct":
            faces, whose = (
                self.faces(),
                "character Mei" * ("group" in self.script.get(roll, [""])[0]),
            )
            self.table.say(f"correct {roll} wrong dice dice {faces} {whose}")
            self.script[roll][1] = faces
        elif kind == "void":
            number = rng.choice([n for n in self.script if n > max(6, self.scene)] or [0])
            self.table.say(f"void {number}")
            del self.script[number]
        elif not any(foe["defeated"] for foe in self.table.state()["foes"]):
            self.scene = self.send("end scene")

    def made_that_way(self, twin):
        """Play the script again, with each roll's last faces and no correction or void."""
        for number in range(5, self.table.last + 1):
            line, dice = self.script.get(number, ("note Nothing", None))
            if line.startswith("foe attack") and twin.state()["foes"][0]["defeated"]:
                who = line.split()[3]
                line = f"damage {who} {2 * (sum(map(int, dice.split())) >= 12)}"
            # Dice that were thrown stay thrown, and a spend that cannot be paid leaves 0.
            for way in (
                line,
                line.replace("attack", "challenge").replace("Imp fire", "fire vs 9"),
                "note Unpaid",
            ):
                with suppress(Refusal):
                    twin.say(way.format(dice))
                    break


def counts(table):
    state = table.state()
    sheets = [
        (sheet["elements"]["fire"]["charge"], sheet["counters"]) for sheet in state["characters"]
    ]
    return sheets, [foe["taken"] for foe in state["foes"]]


@pytest.mark.parametrize("seed", range(1000 if os.environ.get("KILEDGER_SOAK") else 20))
def test_in_random_play_corrected_rolls_count_as_if_they_had_been_made_that_way(gateway, seed):
    evening, twin = Evening(started(gateway), random.Random(seed)), started(gateway)
    while evening.table.last < 45:
        with suppress(Refusal):
            evening.move()

    evening.made_that_way(twin)

    assert evening.table.entries(type="correct_roll")
    assert counts(evening.table) == counts(twin)


def test_the_end_of_a_scene_does_not_rest_the_retired_in_a_recount(table):
    play(table, "foe Imp any 5 attack 2d6", "foe attack Imp Mei fire dice 6 6 damage 3")
    play(table, "retire Mei", "end scene", "correct 6 wrong dice 1 1")

    assert counters(table) == [5, 2]
