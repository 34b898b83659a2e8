"""An entry's marks tell what stands now."""


def marks(table, number):
    entry = table.entry(number)
    return entry["corrected_by"], entry["settled_by"], entry["voided_by"]


def test_a_voided_correction_leaves_no_mark(seln, ana):
    roll = seln.say("challenge Mei fire vs 9 dice 4 4")["number"]
    first, second = (seln.say(f"correct {roll} missed break")["number"] for _ in range(2))
    assert marks(ana, roll) == ([first, second], None, None)

    seln.say("undo")

    assert marks(seln, roll) == marks(ana, roll) == ([first], None, None)
    assert seln.entry(roll)["mended_by"] == [first, second]


def test_a_void_that_was_taken_back_is_no_correction(seln):
    roll = seln.say("challenge Mei fire vs 9 dice 4 4")["number"]

    seln.say("undo")
    seln.say("redo")

    assert marks(seln, roll) == ([], None, None)
    assert b"corrected in" not in seln.call("get_recap")


def test_a_settled_roll_is_marked_while_the_settlement_stands(seln, ana):
    roll = seln.say("challenge Mei fire vs 9 dice 4 4")["number"]

    settlement = seln.say(f"settle {roll} storyteller small")["number"]
    assert marks(ana, roll) == ([], settlement, None)

    seln.say("undo")
    assert marks(ana, roll) == ([], None, None)


def test_correcting_one_part_of_a_group_marks_that_part_and_the_group(seln):
    call = seln.say("call fire vs 9 group")["number"]
    seln.say("answer Mei dice 4 4")
    seln.say("answer Tao dice 4 4 4")

    correction = seln.say(f"correct {call + 1} missed break")["number"]

    assert [marks(seln, call + n)[0] for n in range(3)] == [[], [correction], [correction]]


def test_an_entry_is_marked_as_amended_while_the_amendment_stands(seln):
    slip = seln.say("damage Mei 1")["number"]
    amendment = seln.say(f"amend {slip} damage Tao 1")["number"]

    marked = [seln.say(line) and seln.entry(slip)["amended_by"] for line in ("undo", "redo")]

    assert marked == [None, amendment]
