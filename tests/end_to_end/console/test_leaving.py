"""Changing a name, leaving, taking a character elsewhere, and erasing the campaign."""

from playwright.sync_api import expect

from tests.support.table import Table

from .pages import PHONE, address, button, card, dialog, field, link


def stored(page):
    return page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_a_player_is_renamed_and_then_leaves_no_name_behind(visit, seln, ana):
    storyteller = visit(seln, view="party")
    her = visit(ana, viewport=PHONE, expects=["401"])

    button(storyteller, "Edit Ana").click()
    field(dialog(storyteller), "Name").fill("Anabel")
    button(storyteller, "Save").click()
    expect(card(her, "Mei")).to_contain_text("Anabel")
    assert "Anabel" in stored(her)
    button(her, "Leave and be forgotten").click()
    expect(dialog(her)).to_contain_text("cannot be undone")
    button(her, "Forget me").click()

    expect(her.get_by_role("list", name="What remains")).to_contain_text("exports")
    expect(storyteller.get_by_role("list", name="Members")).to_contain_text("player · forgotten")
    assert "Anabel" not in stored(her) + her.content() + storyteller.content()
    assert ana.token not in stored(her)


def test_a_member_whom_the_storyteller_forgets_loses_their_name_in_their_browsers(visit, seln, ana):
    watching, away = (visit(ana, expects=["401"]) for _ in range(2))
    for page in (watching, away):
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
    link(away, "All campaigns").click()
    expect(button(away, "Test Ana · player")).to_be_visible()

    seln.call("forget_member", path={"member": "Ana"})
    button(away, "Test Ana · player").click()

    expect(watching.get_by_role("alert")).to_contain_text("revoked")
    expect(away.get_by_role("heading", name="That link does not work")).to_be_visible()
    assert '"Ana' not in stored(watching) + stored(away)


def test_a_character_moves_on_and_the_campaign_is_erased(visit, url, gateway, tmp_path, seln, ana):
    storyteller, her = visit(seln, view="party"), visit(ana, expects=["404"])
    with her.expect_download() as download:
        button(her, "Export Mei").click()
    download.value.save_as(mei := tmp_path / download.value.suggested_filename)

    button(storyteller, "Erase the campaign").click()
    field(storyteller, "Campaign id").fill("Test")
    button(storyteller, "Erase it for good").click()
    with storyteller.expect_download():
        button(storyteller, "Export first").click()
    field(storyteller, "Campaign id").fill(seln.id)
    button(storyteller, "Erase it for good").click()
    expect(storyteller.get_by_role("list", name="What remains")).to_contain_text("Exports")
    expect(her.get_by_role("heading", name="This campaign is gone")).to_be_visible()
    assert "Mei" not in her.content()
    assert seln.token not in stored(storyteller)

    sequel = Table.create(gateway, name="Sequel")
    storyteller.goto(url + address(sequel, token=sequel.token, view="party"))
    button(storyteller, "Import a character").click()
    field(storyteller, "File").set_input_files(__file__)
    expect(dialog(storyteller)).to_contain_text("That file is not JSON.")
    field(storyteller, "File").set_input_files(mei)
    expect(dialog(storyteller)).not_to_contain_text("That file is not JSON.")
    field(dialog(storyteller), "Name").fill("Mei Lin")
    button(storyteller, "Import").click()
    link(storyteller, "To the table").click()
    expect(card(storyteller, "Mei Lin")).to_contain_text("Circle 2")
