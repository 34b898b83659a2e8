"""A reveal tells the secret that it was made for: all of it, and no other."""

import pytest

from kiledger.domain.common import reveal
from kiledger.domain.core.refusals import Refusal
from kiledger.services.playing import handlers
from tests.domain.alyria.kit import CRUEL
from tests.support.exports import Forgery, verified
from tests.support.table import Table

KI = "air 8 water 8 earth 8 fire 8"


def play(table, *lines):
    """Say each line, where `{0}` is the entry of the first. Gives the entries' numbers."""
    numbers = []
    for line in lines:
        numbers.append(table.say(line.format(*numbers))["number"])
    return numbers


def check_audit(*views):
    for view in views:
        found = view.call("verify_campaign", rules=True)
        assert (found["ok"], found["rules"]["earlier"]) == (True, []), found["text"]


WRAITH = "foe Wraith fire 12 hidden hidden defenses", "change defense Wraith fire 2"


def test_revealing_an_amended_foe_shows_it_and_not_its_defenses(seln, ana):
    amendment = "amend {0} foe Wraith fire 13 hidden hidden defenses"

    *_, told = play(seln, *WRAITH, amendment, "reveal {2}")

    assert ana.entry(told)["text"] == "Wraith steps into view."
    check_audit(seln, ana)


def test_revealing_an_amended_roll_tells_nothing_of_what_it_replaced(seln, ana):
    amendment = "amend {1} challenge Mei fire vs 13 hidden difficulty dice 4 4"

    *_, roll, told = play(seln, *WRAITH, amendment, "reveal {2}")

    assert ana.entry(told)["text"] == f"Revealed: Mei's 10 in entry {roll} was against 13. Failure."


def test_an_amendment_does_not_name_what_a_hidden_foe_had_for_a_while(seln, ana):
    lines = "foe Wraith any 9 hidden", "inflict Wraith Possessed", "cure foe Wraith Possessed"

    play(seln, *lines, "reveal Wraith", "amend {1} inflict Wraith Possessed severity 5")

    assert b"Possessed" not in ana.call("export_campaign")


@pytest.mark.parametrize(
    "line",
    [
        "amend {0} call Mei fire vs 15",
        "amend {1} foe Guard any 9 hidden",
        "insert {0} call Tao fire vs 15 hidden difficulty",
        "void {0}",
    ],
)
def test_the_reason_for_mending_something_hidden_is_hidden(seln, ana, line):
    lines = "call Mei fire vs 13 hidden difficulty", "foe Guard any 9"

    *_, mending = play(seln, *lines, f"{line} because of the mimic")

    assert "mimic" in seln.entry(mending)["text"]
    assert b"mimic" not in ana.call("export_campaign")
    check_audit(seln, ana)


@pytest.mark.parametrize("hidden", ["hidden", "hidden defenses"])
def test_a_revealed_foe_is_not_amended_into_another_that_is_hidden(seln, hidden):
    made, _ = play(seln, f"foe Wraith any 9 {hidden}", "reveal foe Wraith")

    with pytest.raises(Refusal, match="Wraith has been revealed since, so Lich would be too"):
        seln.say(f"amend {made} foe Lich any 19 {hidden}")


@pytest.mark.parametrize(
    ("made", "reveal"),
    [
        ("foe {} any 9 hidden", "reveal foe"),
        ("foe {} any 9 hidden defenses", "reveal foe"),
        (f"create {{}} hidden {KI}", "reveal"),
    ],
)
def test_undoing_an_amendment_does_not_pass_its_reveal_to_another(seln, made, reveal):
    play(seln, made.format("Lich"), "amend {0} " + made.format("Wraith"), f"{reveal} Wraith")

    with pytest.raises(Refusal, match="Wraith has been revealed since, so Lich would be too"):
        seln.say("undo")


def test_undoing_an_amendment_does_not_name_the_hidden_foe_that_comes_back(seln, ana):
    *_, undo = play(seln, "foe Lich any 19 hidden", "amend {0} foe Guard any 5", "undo")

    assert "Guard removed" in ana.entry(undo)["text"]
    assert b"Lich" not in ana.call("export_campaign")


def test_a_character_does_not_inherit_the_reveal_of_one_amended_away(seln):
    *_, note = play(seln, f"create Monk hidden {KI}", "reveal Monk", "amend {0} note private No")

    with pytest.raises(Refusal, match="Monk has been revealed since, so Assassin would be too"):
        seln.say(f"amend {note} create Assassin hidden {KI}")


def test_a_revealed_foe_may_be_amended_into_the_first_of_its_copies(seln):
    lines = "prepare foe Ogre any 9 hidden defenses", "summon Ogre", "reveal foe Ogre"

    play(seln, *lines, "amend {1} summon 2 Ogre")

    assert [foe["name"] for foe in seln.state()["foes"]] == ["Ogre 1", "Ogre 2"]


def test_revealing_a_roll_does_not_fix_the_name_of_who_made_it(seln, ana):
    roll = "challenge Shaed fire vs 9 hidden difficulty dice 4 4"

    play(
        seln,
        f"create Shaed hidden {KI}",
        roll,
        "reveal {1}",
        f"amend {{0}} create Shade hidden {KI}",
    )

    assert b"Shade" not in ana.call("export_campaign")


def test_one_who_was_revealed_under_a_new_name_is_restored(seln, ana):
    lines = f"create Lich hidden {KI}", "rename Lich Wraith", "reveal Wraith"

    play(seln, *lines, "void {0} dependents void", "redo")

    assert "Wraith" in [character["name"] for character in ana.state()["characters"]]


def test_the_reason_for_restoring_something_hidden_is_hidden(seln, ana):
    lines = "call Mei fire vs 13 hidden difficulty", "amend {0} call Mei fire vs 10"

    play(seln, *lines, "undo because of the mimic")

    assert b"mimic" not in ana.call("export_campaign")


def test_the_amendment_of_a_revealed_entry_can_be_revealed_too(seln, ana):
    lines = f"create Shade hidden {KI}", "damage Shade 3", "reveal {1}", "amend {1} damage Shade 2"

    *_, told = play(seln, *lines, "reveal {3}")

    assert "Shade takes 2 damage" in ana.entry(told)["text"]
    check_audit(seln, ana)


@pytest.mark.parametrize("line", ["void {0}", "amend {0} roll d20 secret dice 2"])
def test_the_table_hears_when_what_it_was_told_is_voided(seln, ana, line):
    roll, _, void = play(seln, "roll d20 secret dice 20", "reveal {0}", line)

    assert ana.entry(roll)["voided_by"] == void
    assert "(2)" not in ana.entry(void)["text"]
    check_audit(seln, ana)


def test_a_sealed_roll_with_a_hidden_difficulty_is_decided_again_like_any_other(seln):
    roll = "challenge Shade fire vs 5 hidden difficulty dice 4 4"
    _, boost, rolled = play(seln, f"create Shade hidden {KI}", "boost Shade fire", roll)

    [dependent] = seln.refused("void", entry=boost)["dependents"]

    assert dependent == {"entry": rolled, "text": "The pool would have been 2d8."}


def test_revealing_a_void_does_not_tell_what_it_restated(seln, ana):
    _, change, void, told = play(seln, *WRAITH, "void {1} because a slip", "reveal {2}")

    expected = f"Entry {void} is revealed. Entry {change} is voided (a slip)."
    assert ana.entry(told)["text"] == expected


@pytest.mark.parametrize("line", ["foe attack Wraith Mei earth", "next round", "end scene"])
def test_revealing_an_open_entry_names_no_hidden_foe(seln, ana, line):
    foe = "foe Wraith any 9 hidden attack 2d6"
    *_, last = play(seln, foe, "start encounter", "inflict Wraith Dazed for 1 round", line)

    assert seln.refused("reveal", entry=last)["code"] == "nothing_hidden"


def test_revealing_a_correction_keeps_another_rolls_difficulty(seln):
    rival = "challenge Tao fire against entry {0} penalty 3 hidden difficulty"
    *_, last = play(seln, "challenge Mei fire dice 3 3", rival, "correct {0} missed boost")

    assert seln.refused("reveal", entry=last)["code"] == "nothing_hidden"


def test_release_1_0s_account_is_listed_and_any_other_is_a_failure(seln, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(reveal, "_withheld", lambda _, entry: entry.events)
        *_, told = play(seln, *WRAITH, "void {1}", "reveal {2}")

    found = seln.call("verify_campaign", rules=True)

    assert (found["ok"], [f["entry"] for f in found["rules"]["earlier"]]) == (True, [told])
    forgery = Forgery(seln.call("export_campaign"))
    forgery.events("entry_revealed")[-1][1]["account"] = "Something else."
    assert not verified(forgery.signed(), rules=True)["ok"]


SHADE = f"create Shade {KI} hidden"


@pytest.mark.parametrize(
    ("roll", "sequel"),
    [
        ("challenge Shade fire vs 9 dice 3 3", "correct {} missed boost"),
        ("challenge Shade fire dice 3 3", "grade {} vs 9"),
        ("challenge Shade fire vs 30 dice 1 1", "complicate {} The rope snaps"),
        ("foe attack Ogre Shade earth dice 1 1", "correct {} missed break"),
        ("attack Shade Ogre fire dice 8 8", "correct {} missed boost"),  # the table sees the hit
    ],
)
def test_a_roll_made_unseen_must_be_revealed_before_it_is_retold(seln, ana, roll, sequel):
    *_, number, _ = play(seln, SHADE, "foe Ogre any 5 hits 3 attack 2d6", roll, "reveal Shade")

    with pytest.raises(Refusal, match=f"reveal entry {number} first"):
        seln.say(sequel.format(number))

    told, retold = play(seln, f"reveal {number}", sequel.format(number))
    assert all("Shade" in ana.entry(each)["text"] for each in (told, retold))
    check_audit(seln, ana)


def test_a_sealed_grade_must_be_revealed_too(seln, ana):
    unseen = SHADE, "challenge Shade fire dice 3 3", "grade {1} vs 9", "correct {1} missed boost"
    _, roll, grade, correction, *_ = play(seln, *unseen, "reveal Shade", "reveal {1}")
    assert ana.entry(correction)["sealed"]

    refusal = seln.refused("correct_roll", entry=roll, mistake="missed_boost")

    assert refusal["detail"].endswith(f"reveal entry {grade} first.")


def test_a_correction_does_not_tell_of_a_sealed_roll_that_was_made_against_it(seln, ana):
    rolls = "challenge Mei fire dice 3 3", "challenge Shade fire against entry {1}"

    *_, last = play(seln, SHADE, *rolls, "reveal Shade", "correct {1} missed boost")

    assert "Shade" not in ana.entry(last)["text"]


def test_a_sealed_roll_that_release_1_0_corrected_passes_the_audit(seln, ana, monkeypatch):
    monkeypatch.setattr(handlers, "check_nothing_retold", lambda _: None)
    roll = "challenge Shade fire vs 9 dice 3 3"

    play(seln, SHADE, roll, "reveal Shade", "correct {1} missed boost")

    check_audit(seln, ana)


def charge(table):
    return table.sheet("Mei")["elements"]["fire"]["charge"]


def outcome(table, number):
    return table.entry(number)["rolls"][-1]["outcome"]


def check_all_opened(table):
    check_audit(table)
    assert table.call("verify_campaign")["unchecked"]["secrets"] == 0
    assert verified(table.call("export_campaign"), rules=True)["ok"]


@pytest.mark.parametrize("named", ["answer", "amendment"])
@pytest.mark.parametrize("group", ["", "group"])
def test_the_answer_to_an_amended_call_is_revealed_with_it(seln, ana, group, named):
    call = f"call Mei fire vs 5 {group} hidden outcome"
    lines = "spend Mei fire", call, "answer Mei dice 6 6", f"amend {{1}} {call} to climb"
    *_, answer, amendment = play(seln, *lines)

    seln.do("reveal", entry=answer if named == "answer" else amendment)

    assert (outcome(ana, answer), charge(ana)) == ("flourish", 1)
    assert seln.refused("reveal", entry=amendment)["code"] == "nothing_hidden"
    check_all_opened(seln)
    seln.do("void", entry=amendment)
    assert charge(ana) == 1
    seln.do("void", entry=answer)
    assert charge(ana) == 0


@pytest.mark.parametrize("group", ["", "group"])
def test_an_answer_depends_on_whether_its_outcome_was_hidden(seln, group):
    call = f"call Mei fire vs 5 {group}"
    number, _ = play(seln, f"{call} hidden outcome", "answer Mei dice 6 6")

    with pytest.raises(Refusal, match="Later entries depend"):
        seln.say(f"amend {number} {call}")


@pytest.mark.parametrize("named", [2, 3])
@pytest.mark.parametrize(
    ("system", "creation", "call", "answer"),
    [
        ("open-tale", {}, "call Vane perception vs 12 hidden dc", "answer Vane"),
        ("alyria", {"characteristics": [CRUEL]}, "call Vane force vs 3 secret", "roll Vane"),
    ],
)
def test_other_games_reveal_an_amended_call(gateway, system, creation, call, answer, named):
    table = Table.create(gateway, system)
    table.do("create_character", name="Vane", **creation)

    play(table, "start session", call, answer, f"amend {{1}} {call} to look", f"reveal {{{named}}}")

    check_all_opened(table)


ROLL = "challenge Mei fire dice 6 6"
FAILS, FLOURISHES = "grade {0} vs 17 hidden outcome", "grade {0} vs 5 hidden outcome"


@pytest.mark.parametrize(
    "lines",
    [
        (FAILS, "reveal {0}", f"amend {{1}} {FLOURISHES}"),
        (FLOURISHES, "reveal {0}", f"amend {{1}} {FLOURISHES}"),
        (FAILS, "reveal {0}", "void {1}", FLOURISHES, "correct {0} missed boost", "undo"),
        (FAILS, "reveal {0}", f"amend {{1}} {FLOURISHES}", "correct {0} missed boost", "undo"),
    ],
)
def test_a_new_hidden_grade_waits_for_a_reveal_of_its_own(seln, ana, lines):
    seln.say("spend Mei fire")
    roll, *_ = play(seln, ROLL, *lines)
    assert (outcome(ana, roll), charge(ana)) == (None, 0)

    seln.do("reveal", entry=roll)

    assert (outcome(ana, roll), charge(ana)) == ("flourish", 1)
    check_all_opened(seln)


def test_a_recount_gives_no_charge_for_an_amended_grade_until_it_is_revealed(seln):
    first = "spend charge Mei fire", "challenge Mei fire vs 5 dice 5 5"
    hidden = "challenge Mei fire dice 6 6", "grade {2} vs 30 hidden outcome", "reveal {2}"
    amended = "amend {3} grade {2} vs 5 hidden outcome"

    _, _, roll, *_ = play(seln, *first, *hidden, amended, "correct {1} wrong dice 1 1")

    assert seln.sheet("Mei")["elements"]["fire"]["charge"] == 0
    seln.say(f"reveal {roll}")
    assert seln.sheet("Mei")["elements"]["fire"]["charge"] == 1


def test_a_grade_that_stands_again_is_not_told_by_the_reveal_of_another(seln, ana):
    lines = FLOURISHES, f"amend {{1}} {FAILS}", "reveal {0}", "void {2}"
    roll, *_, void = play(seln, ROLL, *lines)
    assert (outcome(ana, roll), "Revealed" in ana.entry(void)["text"]) == (None, False)

    reveal = seln.do("reveal", entry=roll)

    assert outcome(ana, roll) == "flourish"
    assert "Charge" not in reveal["text"]  # the void has given it
    check_all_opened(seln)


def test_a_revealed_grade_stays_open_when_its_correction_is_voided(seln, ana):
    roll, *_ = play(seln, ROLL, FAILS, "correct {0} missed boost", "reveal {0}", "void {2}")

    assert ana.entry(roll)["rolls"] == seln.entry(roll)["rolls"]


@pytest.mark.parametrize("hidden", ["hidden difficulty", "hidden outcome"])
def test_a_links_revealed_difficulty_is_on_the_tables_chain(seln, ana, hidden):
    def difficulties():
        return [link["difficulty"] for link in ana.state()["chains"][0]["links"]]

    chain = f"chain Vault links Wall earth vs 11 penalty 2 {hidden}, Gate air vs 9 {hidden}"
    number, *_ = play(seln, chain, "take link Mei Wall dice 1 1", "reveal {1}")

    assert difficulties() == [11, None]
    check_all_opened(seln)
    seln.say(f"amend {number} dependents keep {chain.replace('11', '14')}")
    assert difficulties() == [None, None]
