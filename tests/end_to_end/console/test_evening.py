"""A Storyteller and a player, each in their own browser, from a new campaign to its replay."""

from playwright.sync_api import expect

from tests.support.table import ADMIN

from .pages import PHONE, button, card, dialog, dice, field, ki, link, log, opened, scrolls_sideways

HERO = "<img src=x onerror=alert(1)>"


def test_a_hidden_challenge_is_rolled_corrected_and_replayed(visit):
    storyteller, player = visit(), visit(viewport=PHONE)

    player.goto(begin_a_campaign(storyteller))
    expect(player.get_by_text("You have no character yet")).to_be_visible()
    assert "token" not in player.url + storyteller.url

    make_the_hero(storyteller)
    call_a_hidden_challenge(storyteller)
    answer_it_with_typed_dice(player)
    correct_it_for_a_forgotten_break(storyteller)
    expect(card(player, "My last roll")).to_contain_text("now Failure")
    expect(card(player, "My last roll")).to_contain_text("- 2 corrected = 10")
    expect(player.get_by_role("main")).not_to_contain_text("11")

    button(opened(storyteller), "Reveal").click()
    expect(dialog(storyteller)).to_contain_text("cannot be undone")
    button(dialog(storyteller), "Reveal").click()
    expect(log(player).first).to_contain_text("was against 11. Failure.")

    player.goto(replay_to_the_boost(storyteller))
    expect(dice(ki(player, HERO, "Fire"), "d8")).to_have_count(2)
    assert not scrolls_sideways(player)
    for page in (storyteller, player):
        expect(page.locator("main img")).to_have_count(0)


def begin_a_campaign(page):
    """Gives Ana's invite link."""
    field(page, "Campaign name").fill("The Salt Road")
    field(page, "Admin token").fill(ADMIN)
    button(page, "Begin").click()
    field(page, "Name").fill("Ana")
    button(page, "Invite").click()
    expect(dialog(page)).to_contain_text("This link opens only on this computer")
    return copied_link(page)


def copied_link(page):
    url = field(dialog(page), "Link").input_value()
    page.keyboard.press("Escape")
    return url


def make_the_hero(page):
    button(page, "New character").click()
    form = dialog(page)
    field(form, "Name").fill(HERO)
    field(form, "Player").select_option(label="Ana")
    for element, sides in {"Air": "8", "Water": "10", "Earth": "8", "Fire": "6"}.items():
        field(form.get_by_role("group", name="Ki", exact=True), element).select_option(sides)
    button(form, "Create character").click()
    link(page, "To the table").click()
    button(page, "Start a Session").click()
    button(dialog(page), "Start Session").click()
    button(page, f"Boost {HERO}’s Fire").click()
    expect(dice(ki(page, HERO, "Fire"), "d8")).to_have_count(2)


def call_a_hidden_challenge(page):
    button(page, "Call a Challenge").click()
    form = dialog(page)
    form.get_by_role("radio", name="Fire").check()
    field(form, "Difficulty").fill("11")
    field(form, "The table sees").select_option(label="All but the Difficulty")
    field(form, "Hint").fill("a long shot")
    # Of the 64 throws of 2d8, 10 are under 6, and 21 reach 11.
    odds = form.get_by_role("list", name="Odds").get_by_role("listitem")
    expect(odds).to_have_text(["Disaster 16%", "Failure 52%", "Success 33%", "Flourish 0%"])
    button(form, "Call it").click()


def answer_it_with_typed_dice(page):
    call = page.get_by_role("region", name="Waiting for me")
    expect(call).to_contain_text("Hidden Difficulty")
    expect(call).to_contain_text("a long shot")
    expect(call).to_contain_text("A Result from 2 to 16, and 9 on average.")
    call.get_by_text("Type my dice").click()
    field(call, "Die 1, a d8").fill("7")
    field(call, "Die 2, a d8").fill("5")
    button(call, "Record").click()
    expect(card(page, "My last roll")).to_contain_text("= 12 against a hidden Difficulty")
    expect(card(page, "My last roll")).to_contain_text("Success")


def correct_it_for_a_forgotten_break(page):
    expect(log(page).first).to_contain_text("= 12 against a hidden 11. Success.")
    link(log(page).first, "#7").click()
    expect(page.get_by_role("region", name="Causes")).to_contain_text("Fire is Boosted to d8")
    button(page, "What was forgotten?").click()
    button(page, "Something else…").click()
    field(page, "Find a command").fill("break")
    page.keyboard.press("Enter")
    button(dialog(page), "What if?").click()
    expect(dialog(page).get_by_role("definition")).to_have_text(
        ["2d8 · 12 · Success", "2d6 · 10 · Failure"]
    )
    dialog(page).get_by_role("button", name="Correct:").click()
    expect(dialog(page)).to_contain_text("= 10 against a hidden 11. Failure.")
    button(dialog(page), "Apply").click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    page.keyboard.press("Escape")

    link(opened(page).get_by_text("corrected by"), "#8").click()
    link(opened(page).get_by_text("mends"), "#7").click()
    expect(opened(page)).to_contain_text("now Failure")


def replay_to_the_boost(page):
    """Gives the link to that point."""
    link(page, "Replay from here").click()
    fire = ki(page, HERO, "Fire")
    expect(dice(fire, "d6")).to_have_count(2)
    button(page, "Step back").dblclick()
    expect(page.get_by_role("heading", name="What entry 5 changed")).to_be_visible()
    expect(dice(fire, "d8")).to_have_count(2)
    expect(page.locator(".ki.changed")).to_have_accessible_name("Fire")
    button(page, "Link to this point").click()
    url = copied_link(page)
    assert "token" not in url
    return url
