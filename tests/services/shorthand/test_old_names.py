"""No line, and no name in JSON, lands on anyone whose present name it does not match."""

import random
import re

import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.snapshots import EVERY
from tests.faults.load import SOAK
from tests.support.table import Table, event

from .conftest import KI


def fill_to_a_checkpoint(table):
    table.call("send_batch", ["note -x"] * EVERY)
    table.gateway.ledger = Ledger(table.gateway.ledger.store)  # nothing cached


@pytest.mark.parametrize("later", [lambda table: None, fill_to_a_checkpoint])
@pytest.mark.parametrize(("gone", "here"), [("Orc 1", "Orc 10"), ("Ban", "Bandit")])
def test_a_name_that_has_left_is_not_the_start_of_anothers(seln, refusal, later, gone, here):
    seln.call("send_batch", [f"foe {gone} any 5", f"foe {here} any 5", f"dismiss {gone}"])
    later(seln)

    left = f"{gone} has left the table."
    assert refusal(seln, f'attack Mei "{gone}" fire') == refusal(seln, f"dismiss {gone}") == left
    assert seln.refused("dismiss_foe", foe=gone)["detail"] == left


def test_no_prefix_ends_inside_a_number(seln, refusal):
    seln.say("foe Orc 10 any 5")

    assert refusal(seln, "dismiss Orc 1") == "There is no foe called Orc 1. Did you mean Orc 10?"


def test_an_amount_does_not_join_the_number_in_a_name(seln):
    seln.call("send_batch", [f"create {name} {KI}" for name in ("Orc", "Orc 1", "Orc 12")])

    assert seln.say("boost Orc 1 2 fire")["command"]["character"] == "orc-1"
    assert seln.say("boon Orc -1 Curse")["command"]["character"] == "orc"


def test_an_old_name_is_not_split_into_a_name_and_something_else(seln, refusal):
    seln.call("send_batch", [f"create Mei Tao {KI}", 'rename "Mei Tao" Lin'])

    for line in ("damage Mei Tao 1", "inflict Mei Tao Dazed"):
        assert refusal(seln, line) == "Mei Tao is now called Lin."
    assert seln.say("damage Mei, Tao 1")["command"]["characters"] == ["mei", "tao"]


def test_an_old_id_that_is_anothers_name_is_ambiguous_in_a_line_and_wins_in_json(seln, refusal):
    seln.call("send_batch", [f"create Ann {KI}", "rename Ann Bea"])
    assert refusal(seln, "damage Ann 1") == "Ann is now called Bea."
    assert seln.say("damage ann 1")["text"].startswith("Bea")
    seln.say(f"create Ann {KI}")

    assert refusal(seln, "damage ann 1") == "ann could be Bea (ann) or Ann (ann_8)."
    assert seln.say("damage Ann 1")["text"].startswith("Ann")
    assert seln.do("damage", character="ann", amount=1)["text"].startswith("Bea")


def test_a_members_name_is_short_only_for_a_character_of_their_own(seln, refusal):
    seln.admit("Ben")
    seln.say(f"create Benedict {KI}")
    assert "Did you mean Benedict?" in refusal(seln, "advance Ben")

    seln.say("hand over Benedict to Ben")

    assert seln.say("advance Ben")["text"].startswith("Benedict")


def test_a_late_line_goes_by_the_names_of_its_time_and_then_todays(seln, refusal):
    then = seln.say("foe Ogre any 9")["number"]
    seln.call("send_batch", ["rename Mei Lin", f"create Ta {KI}"])

    for name in ("Mei", "Lin"):
        line = f"attack {name} Ogre fire dice 1 1"
        as_json = {"type": "attack", "character": name, "foe": "Ogre", "element": "fire"}
        seln.what_if(after=then, insert=line)
        seln.what_if(after=then, insert=as_json | {"dice": [1, 1]})
        late = seln.say(f"insert {then} again {line}")
        assert late["command"]["command"]["character"] == "mei"
    assert "no character ta" in refusal(seln, f"insert {then} advance Ta")  # and not Tao
    advance = {"type": "advance", "character": "Ta"}
    assert "no character ta" in seln.refused("insert", after=then, command=advance)["detail"]


def test_a_refused_batch_leaves_no_name_behind(seln):
    with pytest.raises(Refusal):
        seln.call("send_batch", [f"create Ta {KI}", *["damage Me 0"] * EVERY, "nonsense"])

    assert seln.say("advance Ta")["text"].startswith("Tao")


@pytest.mark.parametrize("later", [lambda table: None, fill_to_a_checkpoint])
def test_a_hidden_name_changes_nothing_for_a_player(seln, ana, refusal, later):
    lines = ["foe Bandit any 9 hits 9", "foe Ban any 9 hidden", "foe Wraith any 9 hidden"]
    seln.call("send_batch", [*lines, "dismiss Ban", f"create Me hidden {KI}", "rename Me Shade"])
    later(seln)

    assert event(ana.say("attack Me Ban fire"), "attack_resolved")["foe"].startswith("bandit")
    assert ana.do("attack", character="Me", foe="Ban", element="fire")
    assert "Wraith" not in refusal(ana, "attack Wrait fire")
    assert "Shade" not in refusal(seln.shared, "advance Shad")
    assert refusal(seln, "advance Me") == "Me is now called Shade."


def test_a_name_is_the_tables_once_it_is_revealed(seln, ana, refusal):
    lines = ["foe Bandit any 9", "foe Ban any 9 hidden", "reveal Ban", "dismiss Ban"]
    seln.call("send_batch", lines)
    fill_to_a_checkpoint(seln)

    assert refusal(ana, "attack Ban fire") == "Ban has left the table."


NAMES = ["Ann", "Anna", "Annabel", "Ann Lee", "Lee", "Bea", "Zoë", "Zoe", "Zoey", "Jade Warden"]
NAMES += ["Warden", "Orc", "Orc 1", "Orc 2", "Orc 10", "Orc 12", "Old Orc"]


def words(name):
    return name.lower().replace("ë", "e").split()


def fits(typed, name):
    """Whether `typed` is all of a name, its start or whole words of it, with numbers left whole."""
    typed, name = " ".join(words(typed)), " ".join(words(name))
    starts = re.match(re.escape(typed) + r"(?!(?<=\d)\d)", name)
    return bool(starts) or f" {typed} " in f" {name} "


@pytest.mark.parametrize("seed", range(60 if SOAK else 3))
def test_no_name_lands_on_anyone_whose_present_name_it_does_not_match(gateway, seed):
    table, rng = Table.create(gateway, "blows"), random.Random(seed)
    present, made, had, landed = {}, {}, {}, 0

    def change_the_cast():
        name, id = rng.choice(NAMES), rng.choice([None, *present])
        if name in present.values():
            return
        if id is None or rng.random() < 0.4:
            entry = table.do("create_character", name=name, hold=5)
            id = entry["events"][0]["character"]
            made[id] = entry["number"]
        elif rng.random() < 0.6:
            table.do("rename_character", character=id, name=name)
        else:
            table.do("void", entry=made[id], dependents="void")
            del present[id]
            return
        present[id] = name
        had.setdefault(tuple(words(name)), set()).add(id)

    for _ in range(90):
        change_the_cast()
        for _ in range(6):
            name = rng.choice(NAMES)
            typed = rng.choice([name, name.lower(), name[: rng.randint(2, 6)].strip()])
            line = rng.choice([f'lose hold "{typed}" 3', f"lose hold {typed} 3"])
            try:
                command = table.call("parse_shorthand", {"text": line})["command"]
            except Refusal:
                assert typed not in present.values()
                continue
            id, landed = command["character"], landed + 1
            others = had.get(tuple(words(typed)), set()) - {id}
            assert command["amount"] == 3
            if several := command["characters"]:  # each word is a name, and the whole never was
                assert not others, (line, present)
                for word, id in zip(typed.split(), several, strict=True):
                    assert word == id or fits(word, present[id]), (line, present)
            elif typed == id and not fits(typed, present[id]):  # an id that nobody else fits
                assert not others
                assert not any(name.lower().startswith(typed) for name in present.values())
            else:
                assert fits(typed, present[id]), (line, present)
                assert words(typed) == words(present[id]) or not others, (line, present)

    assert landed > 100
