"""The generic forms keep the meaning of what was chosen, and offer only what can succeed."""

from playwright.sync_api import expect

from tests.support.table import Table

from .pages import PHONE, button, card, dialog, field, link, log


def playing(gateway, system, *lines):
    table = Table.create(gateway, system)
    table.call("send_batch", ["start session", *lines])
    return table


def seated(table, character):
    player = table.admit(f"{character}'s player")
    table.do("hand_over", character=character, player=f"{character}'s player")
    return player


def open_form(page, name):
    button(page, "More commands").click()
    dialog(page).get_by_role("button", name=name).first.click()
    return dialog(page)


def tick(form, group, *names):
    for name in names:
        form.get_by_role("group", name=group).get_by_role("checkbox", name=name).check()


def options(form, label):
    return field(form, label).get_by_role("option")


def test_a_tie_is_broken_and_dice_are_dealt_against_sheet_order(visit, gateway):
    table = playing(gateway, "open-tale", "create Bram", "create Cora", "create Rat")
    page = visit(table, viewport=PHONE)

    form = open_form(page, "Surprise")
    tick(form, "Ambushers", "Cora", "Bram")
    tick(form, "Unaware", "Rat")
    for name, faces in (("Bram", "1 6"), ("Cora", "3 4"), ("Rat", "2 2")):
        field(form, f"{name}’s dice").fill(faces)
    button(form, "Surprise").click()
    expect(log(page).first).to_contain_text("springs the ambush")
    thrown = [(t["character"], t["dice"]) for t in table.entry(table.last)["throws"]]
    assert thrown == [("cora", [3, 4]), ("bram", [1, 6]), ("rat", [2, 2])]

    table.do("start_combat", characters=["Bram", "Cora", "Rat"], dice=[1, 1])
    expect(log(page).first).to_contain_text("Combat begins")
    form = open_form(page, "Break tie")
    expect(form.get_by_role("checkbox")).to_have_count(2)
    tick(form, "Characters", "Cora", "Bram")
    button(form, "Break tie").click()

    expect(log(page).first).to_contain_text("The tie is broken: Cora, then Bram.")


def test_a_player_is_offered_their_own_turn_and_calls_and_others_to_attack(visit, gateway):
    lines = ["create Bram", "create Rat", "combat Rat, Bram dice 6 6 1 1", "next turn"]
    table = playing(gateway, "open-tale", *lines)
    page = visit(seated(table, "Bram"), viewport=PHONE)
    expect(card(page, "Combat")).to_be_visible()
    expect(button(page, "Next turn")).to_have_count(0)

    table.do("next_turn")
    expect(button(page, "Next turn")).to_be_visible()
    button(page, "Attack").first.click()
    expect(dialog(page).get_by_role("group", name="Targets").locator("label")).to_have_text(["Rat"])
    button(dialog(page), "Close").click()

    table.call("send_batch", ["call Rat motion vs 9 to flee", "call motion vs 9 to duck"])
    expect(button(card(page, "Duck"), "Answer Challenge")).to_be_visible()
    expect(button(page, "Answer Challenge")).to_have_count(1)
    table.say(f"answer {table.last} Bram")
    expect(button(page, "Answer Challenge")).to_have_count(0)


def test_a_method_is_chosen_from_the_books_list_and_the_table_follows_it(visit, gateway):
    lines = ["create Ash hold 3", "opposition Ogre with Hide", "opposition Vault with Traps 2"]
    table = playing(gateway, "blows", *lines)
    page = visit(table, view="party")
    rules = page.get_by_role("list", name="House rules")
    expect(rules).to_contain_text("Method 1. Resist Blows")

    button(rules, "Change Method").click()
    field(dialog(page), "Method").select_option(label="4. Fantasy & Feelings")
    button(dialog(page), "Change it").click()
    button(rules, "Give points to Ogre’s Hide").click()
    field(dialog(page), "Points").fill("3")
    button(dialog(page), "Give them").click()
    expect(rules.get_by_role("button", name="Give points")).to_have_count(0)

    link(page, "Table").click()
    button(card(page, "Ogre"), "Strike").click()
    expect(options(dialog(page), "Resistance")).to_have_text(["—", "Hide"])
    expect(button(page, "Suffer blow")).to_have_count(0)
    assert table.state()["oppositions"][0]["resistances"][0]["points"] == 3
    table.do("dismiss_opposition", opposition="Ogre")
    expect(dialog(page)).to_contain_text("No longer on offer: Ogre.")


def test_an_assistant_has_their_own_skills_sees_the_roll_and_does_not_narrate_a_loss(
    visit, gateway
):
    table = playing(gateway, "echelon")
    table.do("create_character", name="Ira", skills={"Brawn": {"tier": 2}})
    table.do("create_character", name="Jun", skills={"Craft": {"tier": 3}})
    number = table.do("declare_challenge", goal="open the gate", character="Ira")["number"]
    table.do("set_difficulty", challenge=number, tier=2)
    table.do("set_stakes", challenge=number, stakes="the alarm")
    page = visit(seated(table, "Jun"), viewport=PHONE)

    button(page, "Assist").click()
    expect(options(dialog(page), "Skill")).to_have_text(["—", "Craft"])
    field(dialog(page), "Skill").select_option("Craft")
    button(dialog(page), "Assist").click()
    button(page, "Roll Challenge").click()
    expect(dialog(page).get_by_role("img", name="d6", exact=True)).to_be_visible()
    table.do("set_difficulty", challenge=number, tier=6)
    expect(dialog(page)).to_contain_text("It is now 1d4 + 1d8 + 1d20")
    button(dialog(page), "Close").click()
    table.do("roll_challenge", challenge=number, dice=[1, 1, 20])

    expect(card(page, "My last roll")).to_contain_text("Jun with Craft 1d8 (1)")
    expect(button(page, "Narrate Scene")).to_have_count(0)


def test_an_opponents_roll_is_their_last_roll_without_the_others_outcome(visit, gateway):
    table = playing(gateway, "alyria", "create Vane", "create Isk")
    page = visit(seated(table, "Isk"), viewport=PHONE)

    table.do("challenge", character="Vane", stat="force", opponent="Isk")

    expect(card(page, "My last roll")).to_contain_text("Isk rolls Force")
    expect(card(page, "My last roll").locator(".outcome")).to_have_count(0)


def test_a_foes_attack_is_not_its_victims_last_roll(visit, seln, ana):
    seln.do("create_foe", name="Warden", defenses={"water": 9}, attack="2d6")
    seln.do("attack", character="Mei", foe="Warden", element="water", dice=[1, 1])
    seln.do("foe_attack", foe="Warden", character="Mei", element="fire", dice=[6, 6])

    page = visit(ana, viewport=PHONE)

    expect(card(page, "My last roll")).to_contain_text("Mei attacks Warden")


def test_what_cannot_stay_as_played_is_not_offered_to_be_kept(visit, seln):
    call = seln.do("call_challenge", element="air", difficulty=9)["number"]
    seln.do("answer_challenge", call=call, character="Tao")
    page = visit(seln)

    button(page, f"Undo entry {call}").click()

    expect(button(dialog(page), "Void them too")).to_be_visible()
    expect(dialog(page).get_by_role("button", name="keep them")).to_have_count(0)
