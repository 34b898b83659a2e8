"""What the user entered stays, what the table gives follows it, and what was shown is rolled."""

from playwright.sync_api import expect

from tests.support.table import event, holds

from .pages import PHONE, button, card, dialog, field, link


def test_a_sheet_changes_under_a_half_filled_roll(visit, seln, ana):
    seln.do("grant_bonus_ki", character="Mei", element="air")
    seln.do("call_challenge", character="Mei", element="fire", difficulty=15)
    number = seln.last
    page = visit(ana, viewport=PHONE)
    call = page.get_by_role("region", name="Waiting for me")
    expect(call).to_contain_text("2d6")
    seln.do("allow_element", call=number, element="air")
    call.get_by_role("radio", name="Air").check()
    field(call, "Add my Bonus Ki").check()
    call.get_by_text("Type my dice").click()
    field(call, "Die 3, a d8").fill("10")
    field(call, "Die 1, a d8").fill("7")

    seln.do("aid", character="Tao", target="Mei", element="air")
    expect(call).to_contain_text("The roll has changed. It was 3d8 (")
    seln.do("boost", character="Mei", element="air")
    expect(call).to_contain_text("It is now 3d10 +3 (")
    field(call, "Die 2, a d10").fill("2")
    button(call, "Record").click()

    expect(card(page, "My last roll")).to_be_visible()
    roll = event(seln.entry(seln.last), "challenge_rolled")
    assert holds({"element": "air", "dice": [7, 2, 10], "bonus_ki": True, "aid": 3}, roll)


def test_a_roll_is_held_back_by_a_change_that_was_not_shown_and_by_no_other(visit, seln, ana):
    seln.do("create_foe", name="Warden", defenses={"water": 9}, hits=2)
    page = visit(ana, viewport=PHONE, expects=["409"])
    button(page, "Mei attacks").click()
    expect(dialog(page)).to_contain_text("2d10")

    def just_before_the_roll(type, **fields):
        def overtake(route):
            seln.do(type, **fields)
            route.continue_()

        page.route("**/commands?*", overtake, times=1)

    just_before_the_roll("break", character="Mei", element="water")
    button(dialog(page), "Roll").click()
    expect(dialog(page)).to_contain_text("Nothing was recorded")
    expect(dialog(page)).to_contain_text("It is now 2d8")
    assert seln.entries(type="attack") == []

    just_before_the_roll("note", text="Rain")
    button(dialog(page), "Roll").click()
    expect(card(page, "My last roll")).to_contain_text("2d8")


def test_buttons_follow_the_house_rules_and_the_hash_follows_the_record(visit, seln, ana):
    page = visit(ana)
    expect(card(page, "Mei")).to_be_visible()

    seln.do("adjust", path="trust_players", value=True)
    expect(button(page, "Boost Mei’s Fire")).to_be_visible()

    link(page, "Dice").click()
    expect(page.get_by_role("heading", name="The record verifies")).to_be_visible()
    seln.do("end_session")
    expect(page.get_by_text("Latest hash")).to_contain_text(seln.state()["hash"])
