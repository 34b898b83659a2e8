"""Faults that are common in tabletop tools, each tried in every game that could have it."""

import gc
import tracemalloc
from dataclasses import dataclass

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from tests.support.table import Table


@dataclass(frozen=True)
class Lines:
    """One game's shorthand for each situation. Several lines are set apart by semicolons."""

    setup: str
    roll: str  # which the server rolls, and which uses something up if the game has such a thing
    dice: str
    adjust: str
    capped: tuple[str, ...] = ()  # the last line of each asks for more than there is room for


GAMES = {
    "seln": Lines(
        setup="create Mei air 8 water 8 earth 8 fire 6; start session; spend charge Mei fire;"
        "boost Mei fire; grant bonus ki Mei fire; break Mei air 3",
        roll="challenge Mei fire vs 1 bonus ki",
        dice="dice 1 2 3",
        adjust="adjust Mei fire.attribute 3",
        capped=("boost Mei water 9", "break Mei air 9", "damage Mei 3; damage Mei 99"),
    ),
    "blows": Lines(
        setup="adjust method feelings; create Mei hold 4; start session; grant opening Mei;"
        "opposition Vault with Traps 7",
        roll="strike Mei Vault Traps lesser opening",
        dice="dice 1 1",
        adjust="adjust Mei hold 3",
        capped=("lose hold Mei; lose hold Mei 9", "lose hold Mei; regain hold Mei 9"),
    ),
    "echelon": Lines(
        setup='create Mei skills Brawn 3; start session; declare Mei "Lift it" with Brawn;'
        "difficulty 4 simple",
        roll="roll 4",
        dice="dice 1 2",
        adjust="adjust Mei Brawn.bonus 3",
    ),
    "open-tale": Lines(
        setup="create Mei; create Rat npc; start session; grant badge Mei; combat Rat",
        roll="attack Mei at Rat strength badge",
        dice="dice 6 6 4",
        adjust="adjust Mei health 3",
        capped=("damage Mei 2; damage Mei 99", "damage Mei 2; heal Mei 99"),
    ),
    "alyria": Lines(
        setup="create Mei characteristics Cruel 1 good for force; start session;"
        "call Mei force vs 2",
        roll="roll Mei force",
        dice="dice 1 2 opposing dice 3 4",
        adjust="adjust Mei Cruel.development 3",
        capped=(
            "add characteristic Mei Grim 3 good for force;"
            "add characteristic Mei Wild 3 good for force",
        ),
    ),
}


def say(table, line, **more):
    return table.call("say", {"text": line}, **more)


def standing(table):
    return {key: value for key, value in table.state().items() if key not in ("entry", "hash")}


@pytest.fixture(params=SYSTEMS)
def system(request):
    return request.param


@pytest.fixture
def lines(system):
    return GAMES[system]


@pytest.fixture
def table(gateway, system, lines):
    table = Table.create(gateway, system)
    for line in lines.setup.split(";"):
        say(table, line)
    return table


@pytest.mark.parametrize("system", [system for system, game in GAMES.items() if game.capped])
def test_voiding_what_was_capped_gives_back_only_what_it_took(table, lines):
    for *earlier, capped in (case.split(";") for case in lines.capped):
        for line in earlier:
            say(table, line)
        before = standing(table)
        say(table, capped)
        assert standing(table) != before

        table.do("undo")

        assert standing(table) == before, capped


def test_a_voided_roll_leaves_no_side_effect_and_stays_listed_as_typed(table, lines):
    before = standing(table)
    roll = say(table, f"{lines.roll} {lines.dice}")
    assert standing(table) != before

    void = table.do("undo")

    assert standing(table) == before
    (listed,) = table.shared.entries(type=roll["type"])
    assert listed["voided_by"] == void["number"]
    assert {throw["dice_from"] for throw in listed["throws"]} == {"table"}


@pytest.mark.parametrize("end", ["end_scene", "end_session"])
def test_ending_again_after_a_void_takes_effect_once(table, end):
    before = standing(table)
    table.do(end)
    once = standing(table)
    table.do("undo")
    assert standing(table) == before

    table.do(end)

    assert standing(table) == once


def test_an_edit_by_hand_shows_who_when_before_after_and_why(table, lines):
    number = say(table, f"{lines.adjust} because of the spring")["number"]

    seen = table.shared.entry(number)

    assert (seen["by"], seen["time"][:10]) == ("Storyteller", "2026-03-01")
    assert seen["text"].endswith("→ 3 (of the spring).")
    assert any(change["before"] != change["after"] == 3 for change in seen["changes"])


def test_a_retried_key_gives_the_same_dice_and_acts_once(table, lines):
    first = say(table, lines.roll, key="once")

    again = say(table, lines.roll, key="once")

    assert {throw["dice_from"] for throw in first["throws"]} == {"server"}
    assert (again, table.last) == (first, first["number"])


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("seln", "roll 999999d999"),
        ("blows", "opposition Wall with Stone 5 damage 999"),
        ("alyria", "roll Mei force vs 999"),
    ],
)
def test_where_a_pool_can_be_asked_for_a_huge_one_is_refused_with_the_limit(table, line):
    with pytest.raises(Refusal, match="at most"):
        say(table, line)


def test_memory_does_not_grow_with_the_entries(seln):
    def held_after(batches):
        for _ in range(batches):
            seln.call("send_batch", [{"type": "note", "text": "Rain. " * 300}] * 64)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(2), held_after(6)
    finally:
        tracemalloc.stop()

    assert late - early < 100_000  # the text of those 384 notes alone is 691,200 bytes
