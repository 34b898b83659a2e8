"""Mistakes: seeing what they touched, and then mending them."""

from playwright.sync_api import expect

from .pages import button, dialog, field, log, opened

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

    expect(page.get_by_role("status")).to_contain_text("1 Ki locked")
    assert [seln.entry(roll["number"])["rolls"][0]["result"] for roll in rolls] == [4, 4]
    assert seln.state()["flags"] == []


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

    button(page, "Close the flag").click()
    expect(opened(page)).to_contain_text("is closed")


def test_undo_shows_what_depends_on_an_entry_and_voids_only_what_was_shown(visit, seln):
    seln.do("create_foe", name="Warden", defenses={"fire": 9}, hits=2)
    boost = seln.do("boost", **FIRE)["number"]
    page = visit(seln, expects=["409"])
    button(page, f"Undo entry {boost}").click()
    expect(dialog(page)).to_contain_text("Mei Fire › Strength 8 → 6")

    roll = seln.do("attack", **FIRE, foe="Warden", dice=[8, 1])
    button(dialog(page), "Void it").click()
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
