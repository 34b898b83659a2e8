"""A figure on a sheet, and the history that it opens."""

from playwright.sync_api import expect

from tests.support.moves import Troupe

from .pages import PHONE, button, card, dialog, field, link, opened, scrolls_sideways


def lines(page):
    return dialog(page).get_by_role("listitem")


def test_one_click_tells_a_player_where_a_value_went(visit, seln, ana):
    seln.say("adjust Mei compensation_ki 2 because <b>owed</b>")
    seln.call("send_batch", ["end session", "start session"])
    page = visit(ana, viewport=PHONE)

    button(card(page, "Mei"), "Compensation Ki 0").click()
    expect(lines(page).locator(".moves")).to_have_text(
        ["2 → 0Expiry", "0 → 2Adjustment", "none → 0"]
    )
    expect(lines(page).nth(1)).to_contain_text("<b>owed</b>")
    expect(dialog(page).get_by_role("img", name="ranging from 0 to 2")).to_contain_text("Session 1")
    assert not scrolls_sideways(page)

    dialog(page).get_by_text("Another value").click()
    field(dialog(page), "Value").fill("circle")
    page.keyboard.press("Enter")
    expect(dialog(page)).to_contain_text("Circle: 2")


def test_a_line_leads_to_its_entry_and_a_replay_knows_nothing_later(visit, seln):
    seln.call("send_batch", ["damage Mei 1", "damage Mei 1", "amend 6 damage Mei 2"])
    page = visit(seln, view="replay", at=6)

    button(card(page, "Mei"), "Aura 3/5").click()
    expect(lines(page).locator(".moves")).to_have_text(["4 → 3", "5 → 4", "none → 5"])
    expect(dialog(page)).not_to_contain_text("amended")

    lines(page).nth(1).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(opened(page).get_by_role("heading", name="Entry 5")).to_be_visible()
    expect(button(opened(page), "Amend it")).to_be_visible()

    link(page, "Table").click()
    button(card(page, "Mei"), "Aura 2/5").click()
    expect(lines(page).first).to_contain_text("3 → 2Amendment")
    expect(lines(page).nth(1)).to_contain_text("amended by #7")


def test_a_game_with_no_drawing_of_its_own_has_histories_too(visit, gateway):
    troupe = Troupe(gateway, "open-tale", seed=5)
    page = visit(troupe.table, view="table")

    card(page, "Mei").locator("button.figure").first.click()

    expect(lines(page).last.locator(".moves")).to_contain_text("none → ")
