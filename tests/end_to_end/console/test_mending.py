"""Mistakes: seeing what they touched, and then mending them."""

from playwright.sync_api import expect

from tests.support.table import Table

from .pages import PHONE, button, card, dialog, field, log, opened

FIRE = {"character": "Mei", "element": "fire"}


def test_a_flag_leads_to_every_roll_that_a_forgotten_lock_touched(visit, seln, ana):
    rolls = [seln.do("challenge", **FIRE, difficulty=9, dice=[6, 2]) for _ in range(2)]
    ana.do("flag", entry=rolls[0]["number"], reason="wasn't a Ki locked?")
    page = visit(seln)
    flags = page.get_by_role("region", name="Flags")
    expect(flags).to_contain_text(f"wasn't a Ki locked?{rolls[0]['text']}")

    button(flags, "What was forgotten?").click()
    button(page, "A locked Ki in Mei’s Fire").click()
    for roll in rolls:
        touched = page.get_by_role("region", name=f"Entry {roll['number']}")
        button(touched, "Correct: Too many dice").click()
        button(page, "Apply").click()
        expect(touched).to_contain_text("Mended in entry")
    button(page, "Record it now").click()
    button(page, "Apply").click()

    expect(dialog(page)).to_contain_text(f"Recorded in entry {rolls[1]['number'] + 5}.")
    assert [seln.entry(roll["number"])["rolls"][0]["result"] for roll in rolls] == [4, 4]
    assert seln.state()["flags"] == []


def test_what_was_forgotten_is_recorded_once_and_its_remedies_stay_due(visit, seln):
    roll = seln.say("challenge Mei fire vs 9 dice 6 2")["number"]
    amended = seln.say(f"amend {roll} challenge Mei fire vs 8")["number"]
    page = visit(seln, view="audit", entry=amended)

    button(page, "What was forgotten?").click()
    button(page, "A locked Ki in Mei’s Fire").click()
    button(page, "Record it now").click()
    button(page, "Apply").click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    button(page, "A locked Ki in Mei’s Fire").click()

    expect(dialog(page)).to_contain_text(f"Recorded in entry {amended + 1}.")
    expect(button(page, "Record it now")).to_have_count(0)
    expect(button(page, "Correct: Too many dice")).to_be_visible()
    assert seln.entry(amended + 1)["command"]["after"] == roll - 1


def test_a_correction_asks_for_what_its_mistake_needs_and_shows_what_it_will_do(visit, seln):
    roll = seln.do("challenge", **FIRE, difficulty=9, dice=[6, 2])["number"]
    seln.do("flag", entry=roll)
    page = visit(seln, view="audit", entry=roll)

    button(page, "Correct the roll").click()
    field(page, "What went wrong").select_option(label="The Difficulty was wrong")
    field(page, "The right Difficulty").fill("12")
    expect(dialog(page)).to_contain_text("= 10 against 12. Failure.")
    button(page, "Correct it").click()
    expect(opened(page)).to_contain_text("now Failure")
    expect(opened(page)).to_contain_text("is closed")


def test_a_roll_is_retyped_in_the_pool_that_a_correction_left_and_then_settled(visit, seln):
    roll = seln.do("challenge", **FIRE, difficulty=9, dice=[6, 2])["number"]
    seln.say(f"correct {roll} overpaid penalty dice 3")
    seln.do("flag", entry=roll)
    page = visit(seln, view="audit", entry=roll)

    button(page, "Correct the roll").click()
    for die in (1, 2, 3):
        field(page, f"Die {die}, a d6").fill("1")
    field(page, "Close its flag too").uncheck()
    button(page, "Correct it").click()
    expect(opened(page)).to_contain_text("now Failure")

    button(page, "Settle a mistake").click()
    expect(field(page, "Size").get_by_role("option")).to_have_text(["—", "Small", "Large"])
    field(page, "Size").select_option("large")
    field(page, "Fault").select_option("storyteller")
    expect(field(page, "Close its flag too")).to_be_checked()
    button(dialog(page), "Settle mistake").click()
    expect(opened(page)).to_contain_text("is closed")


def test_a_void_counts_all_that_would_go_and_tells_each_change_by_name(visit, gateway):
    table = Table.create(gateway, "echelon")
    cast = ["create Ira skills Brawn 3", "create Jun skills Craft 2", "start session"]
    table.call("send_batch", [*cast, 'declare Ira "Raise the gate" with Brawn'])
    table.call("send_batch", ["difficulty 5 difficult", "assist 5 Jun Craft"])
    page = visit(table)

    button(page, "Undo entry 7").click()
    expect(dialog(page).get_by_role("listitem")).to_have_text(
        ["Challenges › #5 › Parts › Jun gone"]
    )
    page.keyboard.press("Escape")
    table.call("send_batch", ["roll 5 dice 6 4 5", "narrate 5 They slip under"])
    expect(log(page).first).to_contain_text("They slip under")
    button(page, "Undo entry 7").click()

    going = page.get_by_role("region", name="If they go too")
    expect(going).to_contain_text("3 entries go in all")
    button(going, "Void them too").click()
    expect(log(page).filter(has_text="voided by #10")).to_have_count(3)


def test_undo_shows_what_depends_on_an_entry_and_voids_only_what_was_shown(visit, seln):
    seln.do("create_foe", name="Warden", defenses={"fire": 9}, hits=2)
    boost = seln.do("boost", **FIRE)["number"]
    page = visit(seln, expects=["409"])
    button(page, f"Undo entry {boost}").click()
    expect(dialog(page)).to_contain_text("Mei Fire › Strength 8 → 6")

    roll = seln.do("attack", **FIRE, foe="Warden", dice=[8, 1])
    expect(dialog(page)).to_contain_text("Play has moved on")
    expect(dialog(page)).to_contain_text(roll["text"])
    expect(page.get_by_role("region", name="If they go too")).to_contain_text(
        "Warden › Taken 1 → 0"
    )
    button(dialog(page), "Void them too").click()

    expect(log(page).filter(has_text=f"voided by #{roll['number'] + 1}")).to_have_count(2)


def test_a_void_says_whose_each_part_of_a_group_is(visit, seln):
    slip = seln.do("boost", characters=["Mei", "Tao"], element="earth")["number"]
    parts = [{"character": "Mei", "dice": [5, 5]}, {"character": "Tao", "dice": [4, 4, 3]}]
    seln.do("group_challenge", element="earth", difficulty=9, participants=parts)
    page = visit(seln)

    button(page, f"Undo entry {slip}").click()

    expect(dialog(page)).to_contain_text("1 entry would have gone otherwise")
    cards = dialog(page).get_by_role("region", name=f"Entry {seln.last}")
    expect(cards.get_by_role("heading")).to_have_text(["Mei", "Tao", "Together"])


def test_an_amendment_is_the_entrys_own_form_and_keeps_the_servers_faces(visit, seln):
    seln.say("foe Ogre any 1 hits 9")
    seln.say("foe Imp any 1 hits 9")
    attack = seln.do("attack", **FIRE, foe="Ogre")
    seln.say("lock Mei fire")
    page = visit(seln, viewport=PHONE)

    button(page, f"Amend entry {attack['number']}").click()
    expect(field(dialog(page), "Element")).to_have_value("fire")
    expect(field(dialog(page), "Dice")).to_be_empty()
    expect(dialog(page)).to_contain_text("Leave the dice blank to keep them.")
    field(dialog(page), "Foe").select_option(label="Imp")
    button(dialog(page), "Amend it").click()

    expect(log(page).first).to_contain_text(f"faces keptamends #{attack['number']}")
    expect(log(page).nth(2)).to_contain_text(f"amended by #{seln.last}")
    assert seln.entry(seln.last)["throws"][0]["dice"] == attack["throws"][0]["dice"]
    assert [foe["taken"] for foe in seln.state()["foes"]] == [0, 1]


def test_an_amendment_in_shorthand_asks_about_its_dependents(visit, seln):
    boost = seln.do("boost", **FIRE)["number"]
    roll = seln.do("challenge", **FIRE, difficulty=9, dice=[8, 1])
    page = visit(seln, expects=["409"])

    field(page, "Shorthand").fill(f"amend {boost} boost Tao fire")
    button(page, "Send").click()
    expect(dialog(page)).to_contain_text(roll["text"])
    button(page, "Void them too").click()

    expect(log(page).nth(1)).to_contain_text(f"voided by #{roll['number'] + 1}")
    assert seln.sheet("Tao")["elements"]["fire"]["strength"] == 10


def test_two_storytellers_cannot_apply_one_remedy_twice(visit, seln):
    roll = seln.do("challenge", **FIRE, difficulty=9, dice=[6, 2])["number"]
    first = visit(seln, view="audit", entry=roll, expects=["409"])
    second = visit(seln.admit("Bo", "storyteller"), view="audit", entry=roll)
    for page in (first, second):
        button(page, "What was forgotten?").click()
        button(page, "A Break in Mei’s Fire").click()
        button(page, "Correct: Missed Break").click()
        expect(dialog(page)).to_contain_text("What it will change")

    button(first, "Apply").click()
    expect(dialog(first)).to_contain_text("Mended in entry")
    button(second, "Apply").click()

    expect(dialog(second)).to_contain_text(f"Entry {seln.last} has corrected that roll since")
    second.keyboard.press("Escape")
    expect(dialog(second)).to_contain_text(f"Mended in entry {seln.last}.")

    first.keyboard.press("Escape")
    button(first, "Correct the roll").click()
    field(first, "What went wrong").select_option(label="A Break was missed")
    expect(dialog(first)).to_contain_text("What it will change")
    other = seln.say(f"correct {roll} missed break")
    button(first, "Correct it").click()
    expect(dialog(first)).to_contain_text(f"#{other['number']} {other['text']}")
    assert seln.last == other["number"]


def test_a_correction_offers_to_void_the_complication_that_it_leaves(visit, seln):
    roll = seln.do("challenge", **FIRE, difficulty=20, dice=[1, 1])["number"]
    complication = seln.say(f'complicate {roll} "The rope snaps" condition Sprained 2')["number"]
    page = visit(seln, view="audit", entry=roll)

    button(page, "Correct the roll").click()
    field(page, "What went wrong").select_option(label="The Difficulty was wrong")
    field(page, "The right Difficulty").fill("4")
    button(page, "Correct it").click()
    expect(button(page, f"Void #{complication}")).to_have_count(2)  # the offer, and the entry
    button(dialog(page), f"Void #{complication}").click()
    button(page, "Apply").click()

    expect(dialog(page)).to_contain_text("Nothing more is due.")
    expect(button(page, f"Void #{complication}")).to_have_count(0)
    assert not seln.sheet("Mei")["conditions"]


def test_marks_and_a_players_own_mending_follow_what_stands(visit, seln, ana):
    roll = ana.do("challenge", **FIRE, dice=[6, 2])["number"]
    correction = seln.say(f"correct {roll} missed break")["number"]
    page, seat = visit(seln), visit(ana, viewport=PHONE)
    mine = card(seat, "My last roll")
    expect(mine).to_contain_text(f"corrected by #{correction}")
    expect(button(mine, "Mend my dice")).to_have_count(0)

    button(page, "Undo").click()
    button(dialog(page), "Undo it").click()
    expect(button(mine, "Mend my dice")).to_be_visible()
    expect(mine).not_to_contain_text("corrected by")

    button(page, "Redo").click()
    button(dialog(page), "Redo it").click()
    expect(mine).to_contain_text(f"corrected by #{correction}")
    assert [seln.entry(correction + n)["type"] for n in (1, 2)] == ["undo", "redo"]

    settlement = seln.say(f"settle {roll} storyteller small")["number"]
    expect(mine).to_contain_text(f"settled by #{settlement}")
