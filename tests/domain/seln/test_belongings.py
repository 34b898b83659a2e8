import pytest

from tests.support.table import Table


def test_what_is_owned_keeps_its_bonus_in_and_out_of_a_chakra(seln, ki):
    seln.say("give Tao Spear +2")
    assert ki("Tao", "earth")["bonus"] == 0

    for line in ("sync Tao earth Spear", "sync Tao earth equipment spear", "equip Tao earth Spe"):
        seln.say(line)
        assert (ki("Tao", "earth")["bonus"], ki("Tao", "earth")["defense"]) == (2, 14)
        seln.say("unsync Tao Spear")

    assert seln.sheet("Tao")["items"] == {"Spear": {"count": 1, "bonus": 2, "text": None}}
    wrong = {"character": "Tao", "element": "air", "category": "equipment", "name": "Spear"}
    assert seln.refused("sync", **wrong, bonus=3)["code"] == "not_as_owned"


def test_what_is_not_owned_is_synced_as_ever_and_can_be_made_owned(seln, ki):
    seln.say("sync Tao earth equipment Spear +2")
    assert "so it is off the sheet" in seln.say("unsync Tao Spear")["text"]
    seln.say("undo")
    seln.say("give Tao spear")

    assert seln.sheet("Tao")["items"]["Spear"]["bonus"] == 2


def test_items_add_up_pass_on_and_run_out(seln, ana):
    seln.say("give Potion to Mei")
    seln.say("give Mei 2 Potions")
    assert ana.say("pass 2 Potions to Tao")["text"] == "Mei passes Potion x2 to Tao."
    assert (
        ana.refused("remove_item", character="Mei", item="Potion", count=2)["code"] == "not_enough"
    )
    ana.say("drop Potion")

    assert seln.sheet("Mei")["items"] == {}
    assert seln.sheet("Tao")["items"]["Potion"]["count"] == 2
    assert ana.refused("give_item", character="Mei", name="Crown")["code"] == "forbidden"


def test_the_last_one_leaves_its_chakra_unless_that_is_locked(seln, ana, ki):
    seln.call("send_batch", ["give Mei Fan +1", "sync Mei air Fan", "lock chakra Mei air"])
    assert ana.refused("pass_item", character="Mei", item="Fan", target="Tao")["code"] == (
        "chakra_locked"
    )

    seln.say("pass Mei Fan to Tao")

    assert ki("Mei", "air")["chakra"][0]["synced"] is None
    assert seln.sheet("Tao")["items"]["Fan"]["bonus"] == 1


def test_an_art_is_learned_for_essence_and_used_from_a_chakra_for_its_own_charge(seln, ana, ki):
    def refused():
        return ana.refused("use_art", character="Mei", art="Fire Palm")["code"]

    assert refused() == "unknown_art"
    assert (
        ana.refused("learn_art", character="Mei", name="X", element="air")["code"] == "no_essence"
    )
    seln.say("counter Mei essence +1")
    ana.say("learn Fire Palm fire +1")
    assert (seln.sheet("Mei")["counters"]["essence"], refused()) == (0, "not_synced")

    ana.say("sync air Fire Palm")
    ana.say("use Fire Palm")

    assert (ki("Mei", "fire")["charge"], ki("Mei", "air")["charge"]) == (0, 1)
    assert refused() == "no_charge"
    seln.say("lock chakra Mei air")
    assert refused() == "chakra_locked"


def test_only_the_storyteller_teaches_for_free(seln, ana):
    art = {"character": "Mei", "name": "Gale", "element": "air", "cost": 0, "free": True}

    assert ana.refused("learn_art", **art)["code"] == "forbidden"
    assert seln.do("learn_art", **art)["text"] == "Mei learns Gale (0 Air Charge)."


def test_a_sheet_holds_words_and_an_npc_needs_no_ki(seln, ana):
    ana.say("describe path Ember Monk, clan Heron")
    ana.say("describe clear clan")
    wen = seln.say("create Old Wen npc description A tired ferryman")

    assert (seln.sheet("Mei")["path"], seln.sheet("Mei")["clan"]) == ("Ember Monk", None)
    assert wen["text"] == "Old Wen enters the story."
    assert seln.sheet("Wen")["description"] == "A tired ferryman"
    assert "needs ki" in seln.refused("create_character", name="Lin")["detail"]


def test_advancing_has_commands_and_a_house_rule_keeps_them_to_the_storyteller(seln, ana, ki):
    for line in ("add chakra fire", "raise Drive 2", "raise charge fire", "raise health"):
        ana.say(line)
    fire, sheet = ki("Mei", "fire"), seln.sheet("Mei")
    assert (len(fire["chakra"]), fire["attribute"], fire["charge"]) == (2, 4, 2)
    assert (sheet["counters"]["health"], sheet["health_limit"]) == (3, 3)

    seln.say("adjust storyteller_advances yes")

    assert ana.refused("advance", character="Mei")["code"] == "forbidden"
    assert not {"advance", "add_chakra", "raise_limit"} & {*ana.call("who_am_i")["commands"]}


@pytest.mark.parametrize(("rule", "charge"), [(False, 1), (True, 0)])
def test_a_house_rule_stops_charge_from_a_standard_result(gateway, rule, charge):
    table = Table.create(gateway, no_charge_from_standard=rule)
    table.call("send_batch", ["create Mei air 8 water 8 earth 8 fire 8", "start session"])

    def after(*lines):
        table.call("send_batch", ["spend Mei air", *lines])
        held = table.sheet("Mei")["elements"]["air"]["charge"]
        table.say("end scene")
        return held

    assert after("challenge Mei air vs 2 standard") == charge
    assert after("group air vs 2 with Mei standard") == charge
    assert after("challenge Mei air vs 8 standard", f"correct {table.last + 2} forgot +9") == charge
    assert after("challenge Mei air vs 2 dice 4 4") == 1


def test_a_house_rule_keeps_standard_results_to_the_storyteller(seln, ana):
    seln.say("adjust storyteller_allows_standard yes")
    standard = {"character": "Mei", "element": "air", "standard": True}

    assert ana.refused("challenge", **standard)["code"] == "forbidden"
    assert "standard (8)" in seln.do("challenge", **standard)["text"]


def test_giving_essence_is_not_taken_for_an_item(seln):
    refused = seln.refused("give_item", character="Mei", name="essence")

    assert "counter Mei essence +1" in refused["detail"]


def test_one_heading_ends_at_the_next(seln):
    seln.say("describe Mei path Ember Monk clan Heron")

    assert (seln.sheet("Mei")["path"], seln.sheet("Mei")["clan"]) == ("Ember Monk", "Heron")
