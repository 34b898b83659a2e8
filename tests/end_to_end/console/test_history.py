"""The Audit, Replay, Dice and Party views."""

import pytest
from playwright.sync_api import expect

from tests.support.table import ADMIN

from .pages import PHONE, button, card, dialog, dice, field, ki, link, log, opened

ROLL = {"type": "challenge", "character": "Mei", "element": "fire", "difficulty": 8}


@pytest.fixture
def long(seln):
    """Far more entries and Scenes than a view may fetch or draw."""
    scene = [ROLL | {"dice": [4, 3]}, {"type": "end_scene"}]
    seln.call("send_batch", [ROLL | {"dice": [1, 1]}, *scene * 120])
    return seln


def entries_fetched(page):
    """How many entries each reply has held, from now on."""
    replies = []
    page.on("response", lambda reply: "/entries?" in reply.url and replies.append(reply))
    return lambda: [len(reply.json()["entries"]) for reply in replies]


def test_the_audit_fetches_and_draws_one_page_at_a_time(visit, long):
    page = visit(long)
    expect(card(page, "Mei")).to_be_visible()
    fetched = entries_fetched(page)
    rows = page.get_by_role("list", name="History").get_by_role("listitem")

    link(page, "Audit").click()
    link(page, "Older").click()
    expect(rows.first).to_contain_text(f"#{long.last - 50}")
    expect(rows).to_have_count(50)
    link(page, "Newer").click()
    expect(rows.first).to_contain_text(f"#{long.last}")
    field(page, "Outcome").select_option("failure")

    expect(rows).to_have_count(1)
    assert fetched() == [50, 50, 50, 1]
    rows.first.click()
    expect(opened(page).get_by_role("region", name="Arithmetic")).to_contain_text("= 4 Result")
    bands = opened(page).get_by_role("list", name="Outcomes").get_by_role("listitem")
    expect(bands).to_have_text(["Disaster 0–3", "Failure 4–7", "Success 8–11", "Flourish 12+"])


def test_closing_an_entry_on_a_phone_goes_back_to_its_place_in_the_list(visit, long):
    page = visit(long, view="audit", viewport=PHONE)
    row = link(page, f"#{long.last - 40}")

    row.click()
    link(page, "Close the entry").click()

    expect(row).to_be_in_viewport()


def test_a_drag_through_the_replay_fetches_and_draws_little(visit, long):
    page = visit(long, view="replay")
    expect(button(page, "Scene 121")).to_be_visible()
    fetched = entries_fetched(page)

    page.get_by_role("slider").evaluate(
        """(slider) => {
          for (let at = 240; at >= 2; at--) {
            slider.value = at;
            slider.dispatchEvent(new Event("input"));
          }
          slider.dispatchEvent(new Event("change"));
        }"""
    )

    expect(page.get_by_role("heading", name="What entry 2 changed")).to_be_visible()
    expect(card(page, "Tao")).to_have_count(0)
    assert page.url.endswith("view=replay&at=2")
    assert sum(fetched()) <= 12
    assert page.locator(".ticks > *").count() <= 100


def test_a_replay_link_can_name_a_scene_and_stays_put_while_play_goes_on(visit, seln):
    seln.do("boost", character="Mei", element="fire")
    seln.do("end_scene", title="The ford")
    page = visit(seln, view="replay", at="scene:1.1")
    expect(dice(ki(page, "Mei", "Fire"), "d8")).to_have_count(2)

    seln.do("note", text="Later")
    expect(page.get_by_text("Entry 5 of 7")).to_be_visible()
    button(page, "Scene 2 · The ford").click()

    expect(dice(ki(page, "Mei", "Fire"), "d6")).to_have_count(2)


def test_a_replay_shows_later_knowledge_only_when_asked_and_labelled(visit, seln, ana):
    hidden = ROLL | {"difficulty": 30, "secrecy": "hidden_outcome", "dice": [5, 5]}
    roll = seln.call("send_command", hidden)["number"]
    broken = seln.do("break", character="Mei", element="air")["number"]
    seln.do("void", entry=broken)
    ana.do("flag", entry=roll)
    seln.do("reveal", entry=roll)
    seln.do("rename_character", character="Mei", name="Meilin")
    page = visit(ana, view="replay")
    story = page.get_by_role("complementary")
    expect(story).to_contain_text("Disaster")

    page.get_by_role("slider").fill(str(broken))

    expect(page.get_by_role("heading", name=f"What entry {broken} changed")).to_be_visible()
    expect(story.locator(".changes")).to_contain_text("Mei Air")
    for later in ("Disaster", "voided", "flagged", "Meilin"):
        expect(page.get_by_role("main")).not_to_contain_text(later, ignore_case=True)
    expect(story.locator(".voided")).to_have_count(0)

    field(page, "Show what came later").check()

    expect(story.locator(".later")).to_contain_text([f"voided by #{broken + 1}", "Disaster"])
    expect(story.locator(".later").first).to_contain_text("Later")


def test_the_dice_are_charted_and_the_record_verified_against_a_noted_hash(visit, seln):
    seln.call(
        "send_batch", [ROLL | {"dice": [6, 6]}, ROLL | {"dice": [6, 1]}, ROLL | {"dice": [2, 3]}]
    )
    page = visit(seln, view="dice")

    sixes = page.get_by_role("list", name="d6, typed").get_by_role("listitem").last
    expect(sixes).to_have_accessible_name("6: 3 observed, 1.0 expected")
    expect(page.get_by_role("heading", name="The record verifies")).to_be_visible()

    field(page, "Check the rules too").check()
    button(page, "Verify").click()
    expect(page.get_by_text("by the rules, 7 entries came out the same")).to_be_visible()

    field(page, "A hash noted earlier").fill("0" * 16)
    button(page, "Verify").click()
    expect(page.get_by_role("heading", name="The record does not verify")).to_be_visible()


def test_an_export_is_saved_and_imported_as_another_campaign(visit, seln):
    page = visit(seln, view="party")
    with page.expect_download() as saved:
        button(page, "Export").click()

    link(page, "All campaigns").click()
    field(page, "Campaign name").fill("Second wind")
    field(page, "Admin token").fill(ADMIN)
    with page.expect_file_chooser() as chooser:
        button(page, "Import an export").click()
    chooser.value.set_files(saved.value.path())

    expect(button(page, "Hand over Mei")).to_be_visible()
    assert "campaign=second-wind" in page.url


def test_a_fork_from_the_replay_has_its_name_its_past_and_players_who_need_links(visit, seln, ana):
    seln.admit("Bo")
    seln.call("revoke_token", path={"member": "Bo"})
    seln.do("boost", character="Mei", element="fire")
    seln.do("end_scene")
    page = visit(seln, view="replay", viewport=PHONE)

    expect(page.get_by_role("complementary")).to_contain_text("Scene 2")
    button(page, "Step back").click()
    expect(page.get_by_text("Fire is Boosted")).to_be_in_viewport()
    button(page, "Fork from here").click()
    field(page, "Its name").fill("The other road")
    button(dialog(page), "Fork").click()

    members = page.get_by_role("list", name="Members").get_by_role("listitem")
    expect(members).to_contain_text(
        ["you", "Ana player · needs a new link", "Bo player · shut out"]
    )
    expect(page.get_by_role("note")).to_contain_text("Send each member a new link")
    button(page, "New link for Ana").click()
    player = visit()
    player.goto(field(page, "Link").input_value())
    expect(log(player).nth(1)).to_contain_text("forked as The other road")
    expect(dice(ki(player, "Mei", "Fire"), "d8")).to_have_count(2)
    expect(page.get_by_role("note")).to_have_count(0)


def test_a_link_to_no_point_says_so_and_any_session_has_its_recap(visit, seln, ana):
    seln.call("send_batch", ["note The first night", "end session", "start session"])
    page = visit(ana, view="replay", at="session:9", expects=["404"])

    expect(page.get_by_role("main")).to_contain_text("There has been no Session 9.")
    button(page, "Step back").click()
    expect(page.get_by_role("heading", name=f"What entry {seln.last - 1} changed")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text("Session 9")

    button(page, "Recap").click()
    expect(field(dialog(page), "Session")).to_have_value("1")
    with page.expect_download() as saved:
        button(page, "Save it").click()
    assert "The first night" in saved.value.path().read_text()
