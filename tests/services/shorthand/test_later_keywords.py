"""A keyword that a released command has gained is still an ordinary word in a name."""

import pytest

KI = "air 8 water 8 earth 8 fire 8"


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("foe Bandit Boss any 9", {"name": "Bandit Boss", "boss": None}),
        ("foe Boss any 9", {"name": "Boss", "boss": None}),
        ("foe Goblin boss any 9", {"name": "Goblin boss", "boss": None}),
        ("foe Boss any 9 boss", {"name": "Boss", "boss": True}),
        (f"create Grace {KI}", {"name": "Grace", "grace": None}),
        (f"create Wu of the Heron Clan {KI}", {"name": "Wu of the Heron Clan", "clan": None}),
        (f"create Path Finder {KI} path Scout", {"name": "Path Finder", "path": "Scout"}),
        ("inflict Mei Blind until dawn", {"condition": "Blind until dawn", "until": None}),
        ("inflict Mei Doing the rounds 2", {"condition": "Doing the rounds", "severity": 2}),
        ("inflict Mei Dazed 3 because it took 2 rounds", {"severity": 3, "rounds": None}),
        ("inflict Mei Dazed 3 for 2 rounds", {"severity": 3, "rounds": 2}),
        ("inflict Mei Dazed 3 rounds 2", {"severity": 3, "rounds": 2}),
        ("inflict Mei Dazed 3 rounds", {"severity": 0, "rounds": 3}),
        ("boon Mei Night rounds +1", {"boon": "Night rounds", "bonus": 1}),
        ("heal Mei fire 2", {"type": "heal_break", "steps": 2}),
        ("heal Mei 2", {"type": "heal", "amount": 2}),
        ("sync Mei fire art Ember Palm", {"type": "sync", "name": "Ember Palm"}),
        ("sync Mei fire Ember Palm", {"type": "sync_owned", "name": "Ember Palm"}),
        ("inflict Mei Dazed", {"type": "inflict_condition"}),
        ("inflict Warden Dazed", {"type": "inflict_on_foe"}),
        ("learn Mei Fire Palm air", {"name": "Fire Palm", "element": "air"}),
        ("take link Mei fire pit", {"link": "fire pit", "element": None}),
    ],
)
def test_a_line_is_read_as_it_was_meant(seln, line, fields):
    seln.call("send_batch", ["foe Warden any 9", "foe Mei any 9"])

    command = seln.call("parse_shorthand", {"text": line})["command"]

    assert {name: command[name] for name in fields} == fields


def test_a_comma_begins_the_next_link_and_not_another_of_those_before_it(seln):
    line = "chain Vault links Wall, Gate, Door after Wall or Gate, Roof after Wall after Door, Pit"
    links = seln.say(line)["events"][0]["sheet"]["links"]

    assert [link["after"] for link in links] == [[], [], ["Wall", "Gate"], ["Wall", "Door"], []]


def test_a_complications_condition_still_takes_its_severity_with_no_keyword(seln):
    line = 'complicate 3 "A fall" condition Sprained 2 for 1 round'

    condition = seln.call("parse_shorthand", {"text": line})["command"]["condition"]

    assert (condition["name"], condition["severity"], condition["rounds"]) == ("Sprained", 2, 1)
