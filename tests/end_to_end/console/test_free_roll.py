"""Rolling any dice, from the Table and from a player's seat."""

from playwright.sync_api import expect

from tests.support.table import Table, event, holds

from .pages import PHONE, button, dialog, field, log, scrolls_sideways


def test_a_storyteller_sees_the_odds_and_rolls_in_secret(visit, gateway):
    blows = Table.create(gateway, "blows")
    blows.do("start_session")
    page = visit(blows, expects=["400"])

    button(page, "Roll dice").click()
    field(dialog(page), "Expression").fill("3d6!")
    expect(dialog(page)).to_contain_text("Exploding dice are not supported")
    field(dialog(page), "Expression").fill("4d6kh3")
    expect(dialog(page)).to_contain_text("A Result from 3 to 18, and 12.2 on average.")
    field(dialog(page), "Secret").check()
    button(dialog(page), "Roll").click()

    expect(log(page).first).to_contain_text("4d6kh3")
    assert event(blows.entry(blows.last), "free_roll_made")["secret"]


def test_a_player_rolls_dice_that_are_too_many_for_odds(visit, seln, ana):
    page = visit(ana, viewport=PHONE, expects=["422"])

    button(page, "Roll dice").click()
    field(dialog(page), "Expression").fill("Cd1000")
    expect(dialog(page)).to_contain_text("can still be rolled")
    button(dialog(page), "Roll").click()

    expect(log(page).first).to_contain_text("Mei rolls: 2d1000")
    assert holds({"character": "mei"}, event(seln.entry(seln.last), "dice_rolled"))
    assert not scrolls_sideways(page)
