"""A player's own seat, on a phone."""

from playwright.sync_api import expect

from tests.support.table import event, holds

from .pages import PHONE, button, card, dialog, field, link, log


def test_a_players_options_change_their_odds_and_their_roll(visit, seln, ana):
    seln.do("grant_compensation_ki", character="Mei")
    seln.do("call_challenge", character="Mei", element="fire", difficulty=15)
    page = visit(ana, viewport=PHONE)
    call = page.get_by_role("region", name="Waiting for me")
    expect(call).to_contain_text("Success 0%")
    expect(link(page, "My seat 1 waiting")).to_be_visible()

    button(call, "Turn a Compensation Ki into a Bonus Ki").click()
    expect(field(call, "Add my Bonus Ki")).to_be_checked()
    expect(call).to_contain_text("Success 26%")  # 56 of the 216 throws of 3d6 reach 13
    button(call, "Roll").click()

    expect(card(page, "My last roll")).to_be_visible()
    roll = event(seln.entry(seln.last), "challenge_rolled")
    assert holds({"pool": [6, 6, 6], "dice_from": "server", "bonus_ki": True}, roll)


def test_a_player_aids_attacks_mends_and_flags_without_leaving_their_seat(visit, seln, ana):
    seln.do("call_challenge", character="Tao", element="air", difficulty=9)
    seln.do("call_challenge", character="Tao", element="water", difficulty=9)
    seln.do("create_foe", name="Warden", defenses={"water": 9}, hits=2)
    page = visit(ana, viewport=PHONE)

    # Mei is the stronger in Water alone, or this would find two buttons.
    button(page, "Aid Tao: +2 for a Charge").click()
    expect(log(page).first).to_contain_text("Water Challenge will have +2 Aid from Mei")

    button(page, "Mei attacks").click()
    dialog(page).get_by_text("Type my dice").click()
    type_dice(page, "1", "2", "Record")
    button(page, "Mend my dice").click()
    attack = seln.last
    type_dice(page, "7", "2", "Correct it")
    expect(card(page, "Warden")).to_contain_text("1 of 2 to go")

    button(page, "Flag it").click()
    expect(dialog(page)).to_contain_text("Mei attacks Warden with Water")
    page.keyboard.type("too easy?\n")
    expect(log(page).first).to_contain_text(f"Ana flags entry {attack} (too easy?)")


def type_dice(page, first, second, verb):
    field(dialog(page), "Die 1, a d10").fill(first)
    field(dialog(page), "Die 2, a d10").fill(second)
    button(dialog(page), verb).click()


def test_a_touch_on_a_charge_asks_first_and_only_for_what_is_the_players_to_say(visit, seln, ana):
    page = visit(ana, viewport=PHONE)

    button(page, "Spend a Charge of Mei’s Fire").click()
    expect(dialog(page).locator("label")).to_have_text(["Element", "Amount", "Purpose"])
    assert seln.entries(type="spend_charge") == []
    button(dialog(page), "Spend Charge").click()

    expect(log(page).first).to_contain_text("Mei spends 1 Fire Charge.")
    link(page, "Table").click()
    expect(card(page, "Tao")).to_be_visible()
    tools = card(page, "Tao").locator("button:not(.figure)").all()
    assert [tool.get_attribute("aria-label") for tool in tools] == ["Export Tao", "History of Tao"]

    ana.do("create_character", name="Lin", ki={"air": 6, "water": 6, "earth": 6, "fire": 6})
    button(page, "Spend a Charge of Lin’s Air").click()
    expect(field(dialog(page), "Character").get_by_role("option")).to_have_text(["—", "Mei", "Lin"])


def test_all_that_a_group_challenge_needs_is_on_its_waiting_card(visit, seln):
    bo = seln.admit("Bo")
    ki = dict.fromkeys(("air", "water", "earth", "fire"), 10)
    seln.do("create_character", name="Lin", player="Bo", ki=ki, chakra={"air": 2})
    arts = ['sync Lin air art "Gale Step" +2', "lock chakra Lin air"]
    seln.call("send_batch", [*arts, "call air vs 9 group"])
    page = visit(bo, viewport=PHONE, expects=["422"])
    call = page.get_by_role("region", name="Waiting for me")

    expect(call).to_contain_text("must first choose which Air Chakra is locked")
    button(call, "Lock Chakra 2").click()
    expect(call).to_contain_text("+2 Gale Step")
    button(call, "Aid Mei: +2 for a Charge").click()
    expect(log(page).first).to_contain_text("+2 Aid from Lin")
    button(call, "Roll").click()

    expect(card(page, "My last roll")).to_contain_text("Gale Step")


def test_what_waits_for_the_storyteller_says_so_to_both(visit, seln, ana):
    seln.do("create_foe", name="Warden", defenses={"fire": 9}, swaps=[{"air": 7}], hits=2, enrage=2)
    call = seln.say("call earth vs 9")["number"]
    seln.call("send_batch", [f"decline {call} Mei", f"decline {call} Tao"])
    roll = ana.do("challenge", character="Mei", element="fire", dice=[6, 2])["number"]
    storyteller, player = visit(seln, viewport=PHONE), visit(ana, viewport=PHONE)

    expect(card(storyteller, f"Challenge {call}")).to_contain_text("Everyone has declined.")
    expect(card(storyteller, "Warden")).to_contain_text("SwapsFire 9 → Air 7Enrage+2 Fury")
    expect(card(player, "My last roll")).to_contain_text("Waits for the Storyteller’s grade")
    expect(card(player, "Warden")).not_to_contain_text("Air")

    button(card(storyteller, f"Roll {roll}"), "Grade").click()
    field(dialog(storyteller), "Difficulty").fill("9")
    button(dialog(storyteller), "Grade").click()

    expect(card(player, "My last roll")).to_contain_text("Success")
    expect(card(player, "My last roll")).not_to_contain_text("Waits")
    expect(card(storyteller, f"Roll {roll}")).to_have_count(0)
