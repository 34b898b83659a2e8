"""A mended campaign has the sheets of one that was played right from the start."""

import pytest

from kiledger.domain.core.commands import Command
from kiledger.domain.seln.attacks import FoeAttack
from tests.support.table import Table

IMP = "foe Imp any 5 attack 2d6"


@pytest.fixture
def played(gateway):
    """Plays lines, parted by semicolons, in a new campaign. The first is entry 5."""

    def play(lines):
        table = Table.create(gateway)
        cast = [f"create {name} air 8 water 8 earth 8 fire 8" for name in ("Mei", "Tao")]
        table.call("send_batch", [*cast, "start session"])
        for line in lines.split(";"):
            table.say(line.strip())
        return table

    return play


def sheets(table):
    mei = table.sheet("Mei")
    return {
        "counters": mei["counters"],
        "ki": {name: (ki["charge"], ki["chakra"]) for name, ki in mei["elements"].items()},
        "severities": {name: held["severity"] for name, held in mei["conditions"].items()},
        "hits": [foe["taken"] for foe in table.state()["foes"]],
    }


def check_twins(mended, right):
    assert sheets(mended) == sheets(right)
    rules = mended.call("verify_campaign", rules=True)["rules"]
    assert (rules["broken"], rules["earlier"]) == ([], [])


@pytest.mark.parametrize(
    ("mended", "right"),
    [
        (
            f"{IMP}; foe attack Imp Mei fire dice 3 3 damage 2; insert 6 lock Mei fire;"
            "correct 6 missed break",
            f"{IMP}; foe attack Imp Mei fire dice 3 3 damage 2; lock Mei fire;"
            "correct 6 missed break",
        ),
        (
            f"{IMP}; foe attack Imp Mei fire dice 1 1 damage 3; damage Mei 1; end scene;"
            "correct 6 wrong dice 6 6; amend 7 damage Mei 4",
            f"{IMP}; foe attack Imp Mei fire dice 6 6 damage 3; damage Mei 4; end scene",
        ),
        (
            "challenge Mei fire vs 10 dice 5 5; note x; grant charge Mei fire;"
            "correct 5 wrong dice 8 8; insert 6 spend charge Mei fire",
            "challenge Mei fire vs 10 dice 8 8; spend charge Mei fire; grant charge Mei fire",
        ),
    ],
)
def test_what_is_put_between_a_roll_and_its_correction_counts_there(played, mended, right):
    check_twins(played(mended), played(right))


KEPT_BLOW = (
    f"{IMP}; damage Mei 5; break Mei fire; foe attack Imp Mei fire dice 6 6 damage 2;"
    "void 7 dependents keep; void 6"
)


def test_a_kept_blow_is_split_anew_between_aura_and_health(played):
    check_twins(played(KEPT_BLOW), played(f"{IMP}; damage Mei 2"))


def test_a_void_that_kept_the_split_as_release_1_0_did_passes_the_audit(played, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(FoeAttack, "keep", Command.keep)
        table = played(KEPT_BLOW)

    rules = table.call("verify_campaign", rules=True)["rules"]

    assert (rules["broken"], len(rules["earlier"])) == ([], 1)


def test_a_kept_blow_that_is_corrected_gives_back_what_it_took(played):
    mended = played(
        f"{IMP}; break Mei fire; foe attack Imp Mei fire dice 6 6 damage 3;"
        "void 6 dependents keep; insert 5 damage Mei 4; correct 7 wrong dice 1 1"
    )

    check_twins(mended, played(f"{IMP}; damage Mei 4"))


BOUND = "restrain Mei earth result 10 severity 8"
TWO_TRIES = (
    f"{BOUND}; free Tao Mei dice 6 5 severity dice 4 3; free Tao Mei dice 6 5 severity dice 3 3"
)
ART = (
    "raise charge limit Mei fire 2; learn Mei Palm fire cost {} free; sync Mei fire Palm;"
    "use art Mei Palm; challenge Mei fire vs 10 dice {}"
)
LINK = (
    "spend charge Mei fire; spend charge Mei earth; chain V links Wall {} vs 10;"
    "take link Mei Wall dice {}"
)
BLOW = "attack Mei Ogre fire dice 3 3"


@pytest.mark.parametrize("afterwards", ["", "; insert 4 note x", "; undo; redo"])
@pytest.mark.parametrize(
    ("mended", "right"),
    [
        (f"{TWO_TRIES}; void 6; correct 7 wrong dice 4 4", f"{BOUND}; free Tao Mei dice 4 4"),
        (
            ART.format(1, "5 5")
            + "; amend 6 learn Mei Palm fire cost 3 free; correct 9 wrong dice 8 8",
            ART.format(3, "8 8"),
        ),
        (
            LINK.format("earth", "5 5")
            + "; amend 7 chain V links Wall fire vs 10; correct 8 wrong dice 8 8",
            LINK.format("fire", "8 8"),
        ),
        (
            f"foe Ogre any 5; {BLOW}; amend 5 dependents keep foe Ogre any 5 hits 4;"
            "correct 6 wrong dice 1 1",
            "foe Ogre any 5 hits 4",
        ),
        (
            f"foe Ogre any 5 hits 3; {BLOW}; {BLOW}; amend 5 dependents keep foe Ogre any 5 hits 2;"
            "correct 7 wrong dice 1 1",
            f"foe Ogre any 5 hits 2; {BLOW}",
        ),
    ],
)
def test_a_correction_builds_on_the_past_as_it_is_mended(played, mended, right, afterwards):
    check_twins(played(mended + afterwards), played(right))


def test_taking_back_the_void_that_a_correction_built_on_counts_it_again(played):
    mended = played(f"{TWO_TRIES}; void 6; correct 7 wrong dice 4 4; void 8")

    check_twins(mended, played(f"{TWO_TRIES}; correct 7 wrong dice 4 4"))


@pytest.mark.parametrize(
    ("between", "afterwards", "left"),
    [
        ("note x", "note y", [8]),
        ("note x", "damage Mei 6", [8]),
        ("damage Mei 6", "heal Mei 2", []),
    ],
)
def test_a_hit_corrected_to_a_miss_names_the_wound_it_called_for(played, between, afterwards, left):
    table = played(
        f"{IMP}; foe attack Imp Mei fire dice 6 6 damage 6; {between}; wound Mei fire 30;"
        + afterwards
    )

    entry = table.say("correct 6 wrong dice 1 1")

    assert [event["left"] for event in entry["events"] if event["type"] == "wound_left"] == left
    assert ("to take it back, void 8." in entry["text"]) == bool(left)
