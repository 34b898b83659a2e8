"""Running the table: sheets, calls, shorthand, and the table's view."""

from playwright.sync_api import expect

from tests.support.table import Table

from .pages import PHONE, button, card, dialog, dice, ki, link, log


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


def test_a_group_is_called_from_part_of_the_party_and_shows_beside_three_sheets(visit, seln):
    seln.do("create_character", name="Lin", ki={"air": 6, "water": 6, "earth": 6, "fire": 6})
    seln.do("create_foe", name="Warden", defenses={"any": 9})
    page = visit(seln)

    button(page, "Call a Challenge").click()
    dialog(page).get_by_role("radio", name="Together").check()
    dialog(page).get_by_role("checkbox", name="Tao").uncheck()
    button(dialog(page), "Call it").click()
    expect(log(page).first).to_contain_text("for Mei and Lin,")
    call = card(page, f"Challenge {seln.last}")
    seln.do("answer_challenge", call=seln.last, character="Mei")

    expect(call).to_contain_text("Mei rolled")
    for shown in (card(page, "Lin"), button(call, "Roll for Lin"), button(page, "Lin attacks")):
        expect(shown).to_be_in_viewport(ratio=1)


def test_open_tales_combat_is_run_from_a_card_above_the_sheets(visit, gateway):
    table = Table.create(gateway, "open-tale")
    ana = table.admit("Ana")
    ana.do("create_character", name="Bram")
    setting = ["create Rat npc", "start session", "mark Bram Poisoned 3", "damage Bram 5"]
    table.call("send_batch", [*setting, "damage Rat 20", "combat Bram, Rat dice 3 3 3 3"])
    storyteller, player = visit(table, viewport=PHONE), visit(ana, viewport=PHONE)
    combat = card(storyteller, "Combat")

    expect(combat.get_by_text("tied")).to_have_count(2)
    expect(button(combat, "Break tie")).to_be_in_viewport()
    expect(storyteller.locator(".spent")).to_have_text("Health 0 / 13")
    button(combat, "Next turn").click()
    turn = player.get_by_role("region", name="Waiting for me")
    expect(turn.get_by_role("button")).to_contain_text(["Move", "Drink potion", "Overcome mark"])
    button(combat, "End combat").click()
    button(dialog(storyteller), "End combat").click()
    button(player, "Recover: Bram").click()
    button(dialog(player), "Recover").click()

    expect(log(storyteller).first).to_contain_text("Bram recovers after combat")
    expect(combat).to_have_count(0)


def test_dissonance_is_shown_between_sessions_and_in_the_replay(visit, seln):
    seln.do("settle_mistake", fault="player", size="small", dice=[4])
    seln.do("end_session")
    page = visit(seln)

    expect(button(page, "Dissonance 4")).to_be_visible()
    link(page, "Replay").click()
    page.get_by_role("slider").fill(str(seln.last - 2))
    expect(button(page, "Dissonance 0")).to_be_visible()
