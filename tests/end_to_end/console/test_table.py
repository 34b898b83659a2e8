"""Running the table: sheets, the log, shorthand, and the table's view."""

from playwright.sync_api import expect

from tests.support.table import event, holds

from .pages import PHONE, button, card, dialog, dice, field, ki, link, log


def test_each_effect_is_one_click_or_key_and_shows_on_the_sheet(visit, seln):
    page = visit(seln)
    fire = ki(page, "Mei", "Fire")

    for verb in ("Break", "Lock a Ki of", "Grant a Bonus Ki to", "Spend a Charge of"):
        button(fire, f"{verb} Mei’s Fire").click()
    for shown in ("d4", "locked d4", "bonus d4"):
        expect(dice(fire, shown)).to_have_count(1)
    expect(fire.get_by_role("group", name="Charge 0 of 1")).to_be_visible()

    for verb in ("Heal a Break of", "Unlock a Ki of", "Restore a Charge of"):
        button(fire, f"{verb} Mei’s Fire").click()
    expect(dice(fire, "d6")).to_have_count(2)
    expect(fire.get_by_role("group", name="Charge 1 of 1")).to_be_visible()

    button(fire, "Boost Mei’s Fire").press("Enter")
    expect(dice(fire, "d8")).to_have_count(2)
    expect(button(fire, "Boost Mei’s Fire")).to_be_focused()


def test_shorthand_completes_verbs_and_names_and_explains_a_refusal(visit, seln):
    page = visit(seln, expects=["422"])
    box = page.get_by_role("combobox", name="Shorthand")
    expect(box).to_be_visible()

    page.keyboard.press("/")
    for start in ("heal", "t", "ea"):
        page.keyboard.type(start)
        page.keyboard.press("Tab")
    expect(box).to_have_value("heal break Tao earth ")
    page.keyboard.press("Enter")
    detail = seln.refused("heal_break", character="Tao", element="earth")["detail"]
    expect(page.get_by_role("alert")).to_have_text(detail)

    box.fill("boost Tao earth")
    box.press("Enter")
    expect(log(page).first).to_contain_text("Tao's Earth is Boosted to d10.")
    expect(box).to_have_value("")


def test_undo_shows_what_depends_on_an_entry_and_voids_only_what_was_shown(visit, seln):
    boost = seln.do("boost", character="Mei", element="fire")["number"]
    page = visit(seln, expects=["409"])
    button(page, f"Undo entry {boost}").click()
    expect(dialog(page)).to_contain_text("Mei Fire › Strength 8 → 6")

    roll = seln.do("challenge", character="Mei", element="fire", difficulty=9, dice=[8, 1])
    button(dialog(page), "Void it").click()
    expect(dialog(page)).to_contain_text("Play has moved on")
    expect(dialog(page)).to_contain_text(roll["text"])
    button(dialog(page), "Void them too").click()

    expect(log(page).filter(has_text=f"voided by #{roll['number'] + 1}")).to_have_count(2)


def test_the_tables_view_holds_no_secret_even_after_a_reload(visit, seln):
    seln.do("create_foe", name="Lurker", defenses={"any": 9}, hidden=True)
    seln.do("call_challenge", element="air", difficulty=23, secrecy="hidden_difficulty")
    page = visit(seln)
    expect(card(page, "Lurker")).to_be_visible()

    button(page, "Table’s view").click()
    expect(page.get_by_text("Hidden Difficulty", exact=True)).to_be_visible()
    page.reload()

    expect(page.get_by_text("Hidden Difficulty", exact=True)).to_be_visible()
    assert "Lurker" not in page.content()
    expect(page.get_by_role("main")).not_to_contain_text("23")
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)


def test_a_players_options_change_their_odds_and_their_roll(visit, seln, ana):
    seln.do("grant_compensation_ki", character="Mei")
    seln.do("call_challenge", character="Mei", element="fire", difficulty=15)
    page = visit(ana, viewport=PHONE)
    call = page.get_by_role("region", name="Waiting for me")
    expect(call).to_contain_text("Success 0%")

    button(call, "Turn a Compensation Ki into a Bonus Ki").click()
    field(call, "Add my Bonus Ki").check()
    expect(call).to_contain_text("Success 26%")  # 56 of the 216 throws of 3d6 reach 13
    button(call, "Roll").click()

    expect(card(page, "My last roll")).to_be_visible()
    roll = event(seln.entry(seln.last), "challenge_rolled")
    assert holds({"pool": [6, 6, 6], "dice_from": "server", "bonus_ki": True}, roll)


def test_a_player_attacks_and_flags_and_the_storyteller_sees_both(visit, seln, ana):
    seln.do("create_foe", name="Warden", defenses={"water": 1}, hits=2)
    player, storyteller = visit(ana, viewport=PHONE), visit(seln)
    link(player, "Table").click()
    expect(card(player, "Tao")).to_be_visible()
    expect(card(player, "Tao").get_by_role("button")).to_have_count(0)

    button(player, "Mei attacks").click()
    dialog(player).get_by_role("radio", name="Water").check()
    button(dialog(player), "Roll").click()
    expect(card(storyteller, "Warden")).to_contain_text("1 of 2 to go")
    button(player, f"Flag entry {seln.last}").click()
    field(dialog(player), "Reason").fill("too easy?")
    button(dialog(player), "Flag").click()

    expect(storyteller.locator(".flag")).to_contain_text("too easy?")
    button(storyteller, "Close the flag").click()
    expect(log(player).first).to_contain_text("is closed")
