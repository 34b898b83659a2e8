"""Putting what was meant, or what was forgotten, in the place where it belonged."""

import re

import msgspec
import pytest

from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.history import Past
from kiledger.testing.troupe import MENDING
from tests.support.moves import Troupe
from tests.support.table import event


def aura(table):
    return [sheet["counters"]["aura"] for sheet in table.state()["characters"]]


def refusal(table, line):
    before = table.last
    with pytest.raises(Refusal) as refused:
        table.say(line)
    assert table.last == before
    return refused.value


def test_an_amendment_voids_the_old_entry_and_records_the_new_one_linked_to_it(seln, ana):
    slip = seln.say("damage Mei 2")["number"]

    entry = seln.say(f"amend {slip} damage Tao 2")

    assert aura(seln) == [5, 3]
    assert entry["text"] == (
        f"Tao takes 2 damage: 2 from Aura. Entry {slip} is voided. It was Storyteller's: "
        "“Mei takes 2 damage: 2 from Aura.” This entry takes its place. Mei: aura 3 → 5."
    )
    old, new = ana.entry(slip), ana.entry(entry["number"])
    assert (old["voided_by"], old["amended_by"]) == (entry["number"], entry["number"])
    assert (new["amends"], new["concerns"]) == (slip, [slip])
    assert b"Tao takes 2 damage" in ana.call("get_recap")


def test_it_tells_only_what_the_sheets_have_shown(seln, ana):
    slip = seln.say("damage Mei 3")["number"]
    amended = seln.say(f"amend {slip} damage Mei 1")["number"]
    seln.say("end scene")
    unfelt = seln.say(f"amend {amended} damage Mei 2")["number"]

    for place in (seln, ana):
        assert place.entry(amended)["text"].endswith("takes its place. Mei: aura 2 → 4.")
        assert place.entry(unfelt)["text"].endswith("takes its place.")


def test_it_belongs_to_the_session_and_scene_where_it_counts(seln, ana):
    lines = "challenge Mei fire vs 10 dice 1 1", "end scene", "note Later", "end session"
    roll, ended, _, last = (seln.say(line)["number"] for line in lines)
    seln.say("start session")
    lines = f"insert {ended} note First", f"amend {roll} challenge Mei fire vs 10 dice 5 4"
    late = [seln.say(line)["number"] for line in (*lines, f"insert {last} note Between")]

    for place in (seln, ana):
        placed = [tuple(place.entry(number)["placed"].values()) for number in late]
        assert placed == [(ended, 1, 2), (roll, 1, 1), (last, 1, 0)]
        first, second = (place.call("get_recap", session=n).decode() for n in (1, 2))
        assert re.search(r"(?s)Scene 1.*\(5, 4\).*Scene 2.*First.*Later.*Between", first)
        assert not re.search("Mei challenges|Note", second)
        rolls = [place.call("get_statistics", session=n)["characters"] for n in (1, 2)]
        assert [bool(counted) for counted in rolls] == [True, False]


def test_a_wound_depends_on_the_damage_that_called_for_it(seln):
    lines = "damage Mei 3", "damage Mei 4", "wound Mei earth 30", "wound Tao air 20"
    slip, _, wound, _ = (seln.say(line)["number"] for line in lines)
    meant = {"entry": slip, "command": {"type": "note", "text": "It missed"}}

    [dependent] = seln.refused("amend", **meant)["dependents"]
    assert dependent["entry"] == wound
    seln.do("amend", **meant, dependents="void")
    assert seln.sheet("Mei")["conditions"] == {}


def test_it_is_both_or_neither(seln):
    slip = seln.say("spend Mei fire")["number"]

    assert refusal(seln, f"amend {slip} spend Tao fire 5").code == "no_charge"
    assert seln.entry(slip)["voided_by"] is None


def test_it_counts_where_the_old_entry_stood(seln):
    slip = seln.say("damage Mei 2")["number"]
    seln.say("end scene")

    seln.say(f"amend {slip} damage Tao 6")

    assert aura(seln) == [5, 5]
    assert seln.sheet("Tao")["counters"]["health"] == 1


def test_a_later_void_finds_it_in_its_place(seln):
    note = seln.say("note Before it all")["number"]
    slip = seln.say("boost Mei fire")["number"]
    seln.say("challenge Tao fire dice 1 1 1")
    seln.say(f"amend {slip} boost Tao fire dependents keep")

    seln.say(f"void {note}")

    assert seln.sheet("Tao")["elements"]["fire"]["boosts"] == 0


def test_later_entries_that_would_have_gone_otherwise_need_the_usual_choice(seln):
    slip = seln.say("boost Mei fire")["number"]
    roll = seln.say("challenge Tao fire dice 1 1 1")["number"]

    refused = refusal(seln, f"amend {slip} boost Tao fire")

    assert refused.extras["dependents"] == [
        {"entry": roll, "text": "The pool would have been 3d10."}
    ]
    entry = seln.say(f"amend {slip} dependents void boost Tao fire")
    assert event(entry, "entry_voided")["voided"] == [slip, roll]


def test_a_character_or_a_foe_that_is_amended_keeps_its_id_and_its_story(seln):
    foe = seln.say("foe Ogre any 5 hits 2")["number"]
    seln.say("attack Tao Ogre earth dice 2 2 2")
    seln.say("damage Mei 1")

    seln.say(f"amend {foe} foe Ogre any 5 hits 4")
    seln.say("amend 2 create Mei air 10 water 10 earth 8 fire 6")

    mei, (ogre,) = seln.sheet("mei"), seln.state()["foes"]
    assert (mei["elements"]["air"]["base"], mei["counters"]["aura"]) == (10, 4)
    assert (ogre["id"], ogre["hits"], ogre["taken"]) == (f"ogre_{foe}", 4, 1)


def test_a_roll_keeps_its_faces_where_they_fit_and_they_are_counted_once(seln):
    roll = seln.say("challenge Mei fire vs 9")

    entry = seln.say(f"amend {roll['number']} challenge Mei earth vs 4")

    (throw,) = entry["throws"]
    assert (throw["dice"], throw["pool"]) == (roll["throws"][0]["dice"], [8, 8])
    assert (throw["dice_from"], throw["of"]) == ("table", roll["number"])
    assert sum(die["count"] for die in seln.call("get_statistics")["dice"]) == 2
    assert seln.say(f"correct {entry['number']} missed break")["concerns"] == [entry["number"]]


def test_the_server_rolls_where_they_do_not_and_its_dice_verify(seln):
    roll = seln.say("challenge Mei fire vs 9 dice 6 6")["number"]
    seln.say("note Play goes on")

    entry = seln.say(f"amend {roll} challenge Tao fire vs 9")

    assert [(t["pool"], t["dice_from"]) for t in entry["throws"]] == [([8, 8, 8], "server")]
    seln.say("end session")
    assert seln.call("verify_campaign")["checked"]["dice"] == 3


def test_no_refusal_hangs_on_the_servers_dice(seln):
    seln.say("spend Tao fire")
    slip = seln.say("note Nothing")["number"]
    seln.say("foe Imp any 23")
    attack = seln.say("attack Mei Imp fire dice 1 1")["number"]

    # Only a throw of 23 or 24 would fell the Imp, and so rule out the later attack.
    refused = refusal(seln, f"insert {slip + 1} attack Tao Imp fire")

    assert [dependent["entry"] for dependent in refused.extras["dependents"]] == [attack]


def test_undo_brings_the_old_entry_back_and_a_second_amendment_does_not(seln):
    slip = seln.say("damage Mei 1")["number"]
    first = seln.say(f"amend {slip} damage Tao 1")["number"]
    seln.say(f"amend {first} damage Tao 3")
    assert aura(seln) == [5, 2]

    assert [seln.say("undo") and aura(seln) for _ in range(3)] == [[5, 4], [4, 5], [5, 5]]


def test_an_amendment_that_goes_as_a_dependent_leaves_the_old_entry_voided(seln):
    made = seln.say("create Lin air 8 water 8 earth 8 fire 8")["number"]
    slip = seln.say("damage Mei 1")["number"]
    seln.say(f"amend {slip} damage Lin 1")

    seln.say(f"void {made} dependents void")

    assert (aura(seln), bool(seln.entry(slip)["voided_by"])) == ([5, 5], True)


def test_a_secret_amended_into_another_stays_sealed(seln, ana):
    slip = seln.say("note private The ferryman is the spy")["number"]

    amended = seln.say(f"amend {slip} note private The cook is the spy")["number"]
    inserted = seln.say(f"insert {slip} note private And so is her cat")["number"]

    assert [ana.entry(number)["type"] for number in (amended, inserted)] == ["sealed"] * 2


@pytest.mark.parametrize("line", ["amend {} damage Shade 2", "insert {} challenge Shade fire 7"])
def test_a_revealed_characters_hidden_past_is_not_told_by_mending_it(seln, ana, line):
    seln.say("create Shade hidden air 8 water 8 earth 8 fire 8")
    slip = seln.say("damage Shade 1")["number"]
    assert ana.entry(seln.say(line.format(slip))["number"])["type"] == "sealed"
    seln.say("undo")
    shown = seln.say("reveal Shade")["number"]

    assert "Shade was still hidden there" in refusal(seln, line.format(slip)).detail
    in_view = seln.say(f"insert {shown} challenge Shade fire 7")["number"]
    assert "Shade" in ana.entry(in_view)["text"]
    assert ana.call("verify_campaign")["failure"] is None


def test_nor_is_their_hidden_creation(seln):
    create = "create Kato hidden air 8 water 8 earth 8 fire 8"
    made = seln.say(create)["number"]
    seln.call("send_batch", ["rename Kato to Beggar", "reveal Beggar"])

    assert "Beggar was still hidden there" in refusal(seln, f"amend {made} {create}").detail


def test_a_hidden_value_that_was_committed_to_never_changes_unasked(seln, ana):
    plan = "prepare call fire vs {} hidden difficulty to climb"
    prepared, posted = (seln.say(line)["number"] for line in (plan.format(13), "post climb"))

    [dependent] = refusal(seln, f"amend {prepared} {plan.format(15)}").extras["dependents"]
    assert dependent["entry"] == posted
    seln.say(f"amend {prepared} dependents keep {plan.format(15)}")
    answer = ana.say("answer dice 4 4")["number"]

    assert "13" in seln.say(f"reveal {answer}")["text"]
    assert ana.call("verify_campaign")["failure"] is None


def test_a_roll_to_free_someone_cannot_be_kept_without_the_restraint(seln):
    bound = seln.say("restrain Mei earth result 10")["number"]
    seln.say("free Tao Mei dice 4 4 4")

    assert not refusal(seln, f"void {bound}").extras["can_keep"]


def test_what_was_forgotten_goes_in_once_unless_it_happened_twice(seln):
    seln.say("insert 4 lock Tao earth")

    assert refusal(seln, "insert 4 lock Tao earth").code == "already_recorded"
    seln.say("insert 4 again lock Tao earth")
    assert seln.sheet("Tao")["elements"]["earth"]["locked"] == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("amend 5 void 2", "send void by itself"),
        ("amend 5 amend 5 note Twice", "send amend by itself"),
        ("amend 5 reveal 2", "send reveal by itself"),
        ("amend 5 end scene", "only in the present"),
        ("amend 1 note Hello", "cannot be voided"),
        ("amend 7 note Hello", "is a void"),
        ("amend 6 note Hello", "was voided"),
        ("amend 99 note Hello", "There is no entry 99"),
        ("insert 99 note Hello", "There is no entry 99"),
        ("amend 5", "still needs"),
        ("amend 5 damage Xavier 1", "Xavier"),
        ("insert 1 damage Mei 1", "no character"),
    ],
)
def test_what_cannot_be_put_into_the_past_says_why(seln, line, cause):
    for played in ("damage Mei 1", "damage Tao 1", "undo"):
        seln.say(played)

    assert cause in refusal(seln, line).detail


def test_only_a_storyteller_amends(seln, ana):
    note = ana.say("note Mine")["number"]

    assert ana.refused("amend", entry=note, command={"type": "note", "text": "X"})["status"] == 403


def sheets(table):
    return table.state()["characters"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_amending_an_entry_to_what_it_was_changes_no_sheet(gateway, system):
    troupe = Troupe(gateway, system, 4, without=MENDING)
    troupe.play(40)
    table, amended = troupe.table, 0
    played = [e for e in Past(table.loaded, sees_all=True).entries(0, table.last) if e.voidable]
    before = sheets(table)

    for entry in troupe.rng.sample(played, 20):
        command = {"entry": entry.number, "command": msgspec.to_builtins(entry.command)}
        if not isinstance(troupe.send(table, {"type": "amend", **command}), Refusal):
            amended += 1
        assert sheets(table) == before, entry

    assert amended >= 8


def played(table, *lines):
    """The entries' numbers. `{0}` in a line is the number of the first."""
    numbers = []
    for line in lines:
        numbers.append(table.say(line.format(*numbers))["number"])
    return numbers


@pytest.mark.parametrize(
    ("lines", "back", "ousted", "left"),
    [
        (["undo", "amend {0} damage Mei 3"], "redo", 3, 3),
        (["void {1}", "amend {0} damage Mei 3"], "void {2}", 3, 3),
        (["amend {1} damage Mei 3", "undo", "undo"], "void {3}", 0, 2),
    ],
)
def test_an_amendment_that_comes_back_ousts_what_has_its_place(seln, lines, back, ousted, left):
    numbers = played(seln, "damage Mei 1", "amend {0} damage Mei 2", *lines)
    back = back.format(*numbers)

    refused = refusal(seln, back)
    assert [each["entry"] for each in refused.extras["dependents"]] == [numbers[ousted]]
    assert refusal(seln, f"{back} dependents keep").code == "cannot_keep"

    void = seln.say(f"{back} dependents void")["number"]
    assert aura(seln) == [left, 5]
    assert seln.entry(numbers[ousted])["voided_by"] == void


@pytest.mark.parametrize("mending", ["insert", "amend"])
def test_an_insertion_after_an_entry_that_was_put_into_the_past_follows_it_there(seln, mending):
    first = seln.say("note a")["number"]
    seln.say("damage Mei 2")
    late = seln.say(f"{mending} {first} give Mei Spear +2")["number"]

    entry = seln.say(f"insert {late} sync Mei earth Spear")

    assert event(entry, "entry_placed")["place"] == [first, entry["number"]]
    assert refusal(seln, f"insert {first} sync Mei earth Spear").code == "already_recorded"


def test_a_what_if_after_an_amendment_offers_to_record_it_where_it_was_supposed(seln):
    first = seln.say("note a")["number"]
    last = seln.say("damage Mei 2")["number"]
    late = seln.say(f"amend {first} note b")["number"]

    supposed = seln.what_if(insert="damage Mei 1", after=late)

    assert supposed["record"]["after"] == last


@pytest.mark.parametrize("mending", ["undo", "amend {3} damage Mei 1"])
def test_a_recap_leaves_out_an_insertion_that_a_later_session_took_back(seln, mending):
    played(seln, "damage Mei 3", "end session", "start session", "insert {0} damage Mei 9", mending)

    recap = seln.call("get_recap", session=1).decode()

    assert "Mei takes 3 damage" in recap
    assert "health" not in recap.lower()
