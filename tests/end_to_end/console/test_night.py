"""A Seln Alora night: preparation, Chains, Encounters, belongings and harm."""

from playwright.sync_api import expect

from .pages import PHONE, button, card, dialog, field, link, log, opened, scrolls_sideways


def typed(page, *faces):
    dialog(page).get_by_text("Type my dice").click()
    for number, face in enumerate(faces, 1):
        dialog(page).get_by_label(f"Die {number},").fill(str(face))
    button(dialog(page), "Record").click()


def test_what_is_prepared_is_edited_as_a_map_and_put_on_the_table(visit, seln):
    seln.say("prepare chain Vault links Wall earth vs 9, Lock air vs 12 after Wall hidden")
    seln.do("prepare_foe", name="Ox", defenses={"any": 9}, hits=2)
    page = visit(seln, view="prepare")

    button(page, "Edit Vault").click()
    wall, lock = (dialog(page).get_by_role("group", name=f"Link {n}") for n in (1, 2))
    expect(wall.get_by_role("checkbox", name="Lock")).to_have_count(0)  # it would be a cycle
    field(wall, "Link name").fill("<b>Gate")
    field(lock, "Kind").select_option("time")
    expect(field(lock, "Difficulty")).to_be_hidden()
    expect(dialog(page).get_by_role("group", name="Preview")).to_contain_text("After <b>Gate")
    button(dialog(page), "Save").click()
    button(page, "Edit Ox").click()
    field(dialog(page), "Boss").select_option(label="No")
    button(dialog(page), "Save").click()
    button(page, "Summon Ox").click()
    field(dialog(page), "Count").fill("2")
    button(dialog(page), "Summon").click()
    expect(dialog(page)).to_have_count(0)
    link(page, "Table").click()
    button(page, "Prepared").click()
    button(dialog(page), "Start Vault").click()

    button(card(page, "Ox 1"), "It attacks").click()
    expect(card(page, "Vault").locator(".lines path")).to_have_count(1)
    expect(field(dialog(page), "Foe").get_by_role("option")).to_have_text(["—", "Ox 1", "Ox 2"])
    state = seln.state()
    assert [foe["boss"] for foe in state["foes"]] == [False, False]
    last = state["chains"][0]["links"][1]
    assert (last["kind"], last["after"], last["hidden"]) == ("time", ["<b>Gate"], True)


def test_a_player_takes_links_on_a_phone_and_sees_no_hidden_one_until_it_opens(visit, seln, ana):
    links = "Wall vs 9, Watch participation penalty 2, Trap air vs 7 after Wall hidden"
    seln.say(f"chain Vault links {links}")
    seln.do("adjust", path="table.rules.storyteller_allows_standard", value=True)
    page = visit(ana, viewport=PHONE)
    wall = card(page, "Vault").get_by_role("listitem", name="Wall")

    button(wall, "Attempt Wall").press("Enter")
    assert "Trap" not in page.content()
    expect(dialog(page)).to_contain_text("vs 11")
    dialog(page).get_by_text("More options").click()
    expect(field(dialog(page), "Take the Standard Result")).to_be_hidden()
    dialog(page).get_by_role("radio", name="Fire").check()
    expect(dialog(page)).to_contain_text("2d6")
    typed(page, 5, 4)
    expect(wall).to_contain_text("Passed · Mei")
    passed = seln.last
    expect(button(page, "Attempt Trap")).to_be_visible()
    button(page, "Fill Watch").click()
    button(dialog(page), "Fill it").click()

    expect(button(page, "Leave Watch")).to_be_visible()
    expect(button(page, "Attempt Trap")).to_have_count(0)
    expect(link(page, "Prepare")).to_have_count(0)
    assert not scrolls_sideways(page)
    link(wall, f"#{passed}").click()
    expect(opened(page)).to_contain_text("Vault › Wall › State Open → Passed")


def test_each_level_of_a_wide_chain_stays_on_one_row_of_a_phone(visit, seln, ana):
    doors = [f"Door{n}" for n in range(5)]
    links = ", ".join(f"{door} vs 9 after Wall" for door in doors)
    seln.say(f"chain Vault links Wall vs 9, {links}, Safe vs 9 after Door4")
    page = visit(ana, viewport=PHONE)

    items = [card(page, "Vault").get_by_role("listitem", name=door) for door in doors]
    assert len({item.bounding_box()["y"] for item in items}) == 1
    assert not scrolls_sideways(page)
    expect(button(page, "Attempt Wall")).to_be_in_viewport(ratio=1)
    for item in (items[-1], items[0]):
        item.scroll_into_view_if_needed()
        expect(item).to_be_in_viewport(ratio=0.9)


def test_a_player_is_told_of_their_turn_and_a_hit_offers_a_wound_and_a_restraint(visit, seln, ana):
    seln.call("send_batch", ["foe Warden any 9 hits 3 attack 2d8", "start encounter"])
    storyteller, player = visit(seln), visit(ana, viewport=PHONE)
    news = card(player, "Encounter").get_by_role("status")
    count = player.get_by_role("navigation").get_by_role("img", name="1 waiting")
    expect(news).to_have_text("Next: Warden.")
    expect(count).to_have_count(0)

    seln.say("foe attack Warden Tao fire damage 6 dice 8 8")
    button(storyteller, "Give Tao a Wound").click()
    button(dialog(storyteller), "Wound").click()
    expect(card(storyteller, "Tao")).to_contain_text("Drive halved")
    expect(button(storyteller, "Give Tao a Wound")).to_have_count(0)
    button(storyteller, "Restrain Tao").click()
    button(dialog(storyteller), "Restrain").click()
    expect(card(player, "Tao’s Fire Restraint")).to_contain_text("Difficulty 16")

    expect(count).to_be_visible()
    button(player, "Take my Turn").click()
    expect(news).to_contain_text("It is your Turn")
    button(player, "Free Tao").click()
    typed(player, 4, 5)
    expect(news).to_have_text("Mei’s Turn. Next: Tao.")
    expect(count).to_have_count(0)
    button(storyteller, "Next Round").click()
    expect(card(player, "Encounter")).to_contain_text("Round 2")


def test_belongings_are_synced_used_and_passed_from_the_sheet(visit, seln, ana):
    seln.call("send_batch", ["give Mei Spear +2", "learn Mei Palm fire +1 free"])
    page = visit(ana, viewport=PHONE)
    fire = card(page, "Mei").get_by_role("group", name="Fire", exact=True)

    button(page, "Sync Spear").click()
    expect(button(page, "Use Palm")).to_have_count(0)
    button(dialog(page), "Fire, Chakra 1: empty").click()
    expect(fire).to_contain_text("Def 10 · +4")
    button(page, "Sync Palm").click()
    button(dialog(page), "Fire, In place of Spear +2").click()
    button(page, "Use Palm").click()
    button(dialog(page), "Use Art").click()
    button(page, "Pass Spear").click()
    button(dialog(page), "Pass item").click()

    expect(log(page).first).to_contain_text("Mei passes Spear (+2) to Tao.")
    assert seln.sheet("Mei")["elements"]["fire"]["charge"] == 0
