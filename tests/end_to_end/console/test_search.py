"""Searching and filtering the Audit."""

from playwright.sync_api import expect

from kiledger.services.auditing import search_index

from .pages import PHONE, field, opened, scrolls_sideways

CLIMB = 'challenge Tao earth vs 9 dice 4 4 4 to "🐉 <b>climb</b> the cliff"'


def rows(page):
    return page.get_by_role("list", name="History").get_by_role("listitem")


def test_typing_finds_and_marks_a_roll_in_a_campaign_never_searched(visit, seln, monkeypatch):
    monkeypatch.setattr(search_index, "STEP", 64)
    seln.call("send_batch", [CLIMB, "end scene", *["note Tao sees the cliff"] * 130])
    page = visit(seln, view="audit", viewport=PHONE)
    box = page.get_by_role("searchbox", name="Search")

    box.press_sequentially("when Tao climbed the cli")
    expect(rows(page).locator("mark")).to_have_text(["Tao", "climb", "cliff"])
    expect(rows(page)).to_contain_text("🐉 <b>climb</b> the cliff")
    expect(rows(page)).to_contain_text("Storyteller · ")
    expect(page.get_by_role("heading", name="Session 1 · Scene 1")).to_contain_text("2026")
    assert not scrolls_sideways(page)
    seln.say(CLIMB)
    expect(rows(page)).to_have_count(2)
    expect(box).to_be_focused()

    rows(page).last.click()
    expect(opened(page).get_by_role("heading", name="Entry 5")).to_be_visible()
    page.go_back()
    expect(box).to_have_value("when Tao climbed the cli")


def test_a_search_that_finds_nothing_shows_the_closest(visit, seln):
    seln.say(CLIMB)
    page = visit(seln, view="audit")

    page.get_by_role("searchbox", name="Search").fill("Tao scaled the cliff")

    expect(page.get_by_text("No entry has all of those words. The closest:")).to_be_visible()
    expect(rows(page).locator("mark")).to_have_text(["Tao", "cliff"])


def test_the_filters_offer_fallen_foes_any_roll_and_dates(visit, seln):
    seln.call("send_batch", [CLIMB, *["foe Bandit earth 9", "dismiss Bandit"] * 2])
    page = visit(seln, view="audit")

    field(page, "About").select_option("Bandit")
    expect(rows(page)).to_have_count(4)
    field(page, "About").select_option("Tao")
    expect(rows(page)).to_have_count(2)
    field(page, "Command").select_option("Any roll")
    expect(rows(page)).to_have_count(1)
    field(page, "Since").fill("2026-03-03")
    expect(page.get_by_text("No entry passes these filters.")).to_be_visible()
