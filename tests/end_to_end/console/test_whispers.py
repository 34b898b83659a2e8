"""Whispers reach those that they are for, live, and no other page."""

from playwright.sync_api import expect

from .pages import PHONE, button, card, dialog, field, link, log

SECRET = "The <b>ferryman</b> is lying"


def test_a_whisper_and_its_answer_reach_nobody_else(visit, seln, ana):
    ben = seln.admit("Ben")
    storyteller, her, him = visit(seln), visit(ana, viewport=PHONE), visit(ben)
    expect(link(her, "My seat")).to_be_visible()

    button(storyteller, "Whispers").click()
    dialog(storyteller).get_by_role("checkbox", name="Ana").check()
    field(storyteller, "Your whisper").fill(SECRET)
    storyteller.keyboard.press("Enter")
    expect(her.get_by_role("status")).to_contain_text("Storyteller whispers to you")
    expect(card(her, "Whisper from Storyteller")).to_contain_text(SECRET)
    button(her, "Whisper back").click()
    her.keyboard.type("I pocket his coin\n")
    expect(card(storyteller, "Whisper from Ana")).to_contain_text("I pocket his coin")

    expect(log(him).first).to_contain_text("Ana records something in secret.")
    button(him, "Whispers").click()
    button(storyteller, "Table’s view").click()
    expect(log(storyteller).first).to_contain_text("Ana records something in secret.")
    for page in (him, storyteller):
        assert "ferryman" not in page.content()
        assert "pocket" not in page.content()


def test_a_whisper_is_amended_withdrawn_and_revealed(visit, seln, ana):
    seln.admit("Ben")
    first = seln.say("whisper Ben: The well is dry")["number"]
    storyteller, her = visit(seln), visit(ana)

    button(storyteller, f"Amend entry {first}").click()
    expect(dialog(storyteller).get_by_role("checkbox", name="Ben")).to_be_checked()
    dialog(storyteller).get_by_role("checkbox", name="Ana").check()
    button(storyteller, "Amend it").click()
    expect(card(her, "Whisper from Storyteller")).to_contain_text("to Ben and you")

    button(storyteller, "Whispers").click()
    button(storyteller, f"Void whisper {first + 1}").click()
    button(storyteller, "Void it").click()
    expect(her.locator("body")).not_to_contain_text("The well is dry")

    last = seln.say("note to Ben The rope is cut")["number"]
    button(storyteller, f"Reveal whisper {last}").click()
    button(dialog(storyteller), "Reveal").click()
    expect(log(her).first).to_contain_text("whispers to Ben: The rope is cut")
