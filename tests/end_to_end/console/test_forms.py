"""Forms made from command schemas, and the sheets of every game."""

import json

from playwright.sync_api import expect

from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of
from tests.support.moves import Troupe
from tests.support.table import Table

from .pages import PHONE, address, button, card, dialog, field, log, scrolls_sideways

THROUGH_FORMS = """async ([system, commands]) => {
  const { fieldsOf, readAll } = await import("/console/commands/fields.js");
  return commands.map((value) => {
    const { schema } = system.commands.find(({ type }) => type === value.type);
    const fields = fieldsOf(schema, { required: true, value }, { choices: {}, reserved: true });
    return JSON.stringify({ type: value.type, ...readAll(fields) });
  });
}"""
USUAL_COMMANDS = """async (system) => {
  const { USUAL } = await import("/console/games/plain/usual.js");
  const things = [{}, { roll: 1, overcome: true }];
  return Object.values(USUAL[system] ?? {}).flatMap((usual) => things.flatMap(usual));
}"""


def test_every_game_has_sheets_and_its_forms_can_say_all_that_was_played(visit, url, gateway):
    page = visit(viewport=PHONE)
    for system in SYSTEMS:
        troupe = Troupe(gateway, system, seed=1)
        troupe.play(40)
        table = troupe.table

        page.goto(url + address(table, token=table.token))

        expect(log(page).first).to_contain_text(table.entry(table.last)["text"])
        playing = [c["name"] for c in table.state()["characters"] if not c["retired"]]
        sheets = page.get_by_role("region", name="Characters").get_by_role("heading", level=2)
        expect(sheets).to_have_text(playing)
        assert not scrolls_sideways(page), system
        check_that_forms_give_back_each_command(page, table, system)
        assert set(page.evaluate(USUAL_COMMANDS, system)) <= set(codec_of(system).commands)


def check_that_forms_give_back_each_command(page, table, system):
    codec = codec_of(system)
    sent = [entry["command"] for entry in table.entries() if entry["type"] in codec.commands]
    described = table.call("get_system", path={"system": system})
    said = page.evaluate(THROUGH_FORMS, [described, sent])
    assert [codec.command(json.loads(text)) for text in said] == list(map(codec.command, sent))


def test_another_game_is_played_through_its_forms(visit, gateway):
    table = Table.create(gateway, "blows")
    table.do("create_character", name="Wren", hold=3)
    table.do("start_session")
    page = visit(table)

    button(page, "More commands").click()
    dialog(page).get_by_role("button", name="Create opposition").click()
    field(dialog(page), "Name").first.fill("Ogre")
    field(dialog(page), "Name").last.fill("Hide")
    button(dialog(page), "Create opposition").click()
    button(page, "More for Ogre").click()
    dialog(page).get_by_role("button", name="Strike").first.click()
    field(dialog(page), "Resistance").select_option("Hide")
    field(dialog(page), "Severity").select_option("mean")
    expect(dialog(page)).to_contain_text("Overcome 31%")  # a 1 on either of 2d6
    field(dialog(page), "Dice").fill("1 4")
    button(dialog(page), "Strike").click()

    expect(card(page, "Ogre")).to_contain_text("Overcome")
    expect(log(page).first).to_contain_text("2d6 (1, 4)")


def test_a_call_that_a_game_keeps_on_the_sheet_waits_at_the_top_of_the_seat(visit, gateway):
    table = Table.create(gateway, "alyria")
    ana = table.admit("Ana")
    ana.do("create_character", name="Vane")
    table.do("start_session")
    table.do("call_challenge", character="Vane", stat="force", difficulty=3, label="lift the gate")
    page = visit(ana, viewport=PHONE)
    waiting = page.get_by_role("region", name="Waiting for me")

    button(card(waiting, "Lift the gate"), "Challenge").click()
    button(dialog(page), "Challenge").click()

    expect(card(page, "My last roll")).to_contain_text("Vane rolls Force")
    expect(waiting).to_be_hidden()


def test_a_roll_offers_what_its_character_holds_and_a_skill_is_applied_from_the_log(visit, gateway):
    table = Table.create(gateway, "open-tale")
    for name, item in (("Bram", "Axe"), ("Cora", "Wand")):
        table.do("create_character", name=name)
        table.do("equip", character=name, item=item, attack_power=2)
    table.do("start_session")
    page = visit(table)

    button(page, "Use skill").click()
    form = dialog(page)
    held = form.get_by_role("group", name="Equipment")
    for name, item in (("Cora", "Wand"), ("Bram", "Axe")):
        field(form, "Character").select_option(label=name)
        held.get_by_text(item).click()
        expect(held.get_by_role("checkbox")).to_have_count(1)
    form.get_by_role("group", name="Targets").get_by_text("Cora").click()
    field(form, "Skill").fill("Cleave")
    field(form, "Attribute").select_option("strength")
    field(form, "Dice").fill("4 4")
    button(form, "Use skill").click()
    button(log(page).first, "Apply skill").click()
    field(dialog(page), "Effect").select_option("damage")
    button(dialog(page), "Apply skill").click()

    expect(card(page, "Cora")).to_contain_text("9 / 13")  # 8 + Strength 1 + Axe 2 - Defense 7


def test_a_replay_names_what_has_since_left_the_table(visit, gateway):
    table = Table.create(gateway, "blows")
    lines = ["create Ash hold 3", "start session", "opposition Ogre with Hide"]
    table.call("send_batch", [*lines, "strike Ash Ogre Hide lesser dice 1"])
    table.do("dismiss_opposition", opposition="Ogre")

    page = visit(table, view="replay", at=table.last - 1)

    expect(page.get_by_role("complementary")).to_contain_text("Oppositions › Ogre › Overcome")
