"""Hidden tiers, and the Storyteller's reasons."""

import json

from tests.support.table import event, holds, types


def everything(table):
    return json.dumps([table.entries(include="changes"), table.state()])


def test_the_table_sees_the_sum_of_circumstances_and_not_the_reasons(echelon, ana, gate):
    echelon.do("add_circumstance", challenge=gate, value=3, reason="rusted solid")
    echelon.do("add_circumstance", challenge=gate, value=-1, reason="a bribed porter")
    assert ana.state()["challenges"][0]["bonuses"] == {"targets": 2}

    rolled = echelon.do("roll_challenge", challenge=gate, dice=[4, 4])

    assert "(+3: rusted solid; -1: a bribed porter) = 6" in rolled["text"]
    assert "1d10 (4) + 2 from circumstances = 6" in ana.entry(rolled["number"])["text"]
    assert "rusted" not in everything(ana)
    assert "porter" not in everything(ana)


def test_an_npcs_hidden_tier_shows_only_its_total(echelon, ana, gate):
    echelon.do("oppose", challenge=gate, character="Warden", skill="Vigilance")
    assert holds({"pool": [8, 10], "odds": None}, ana.preview("roll_challenge", challenge=gate))

    seen = ana.entry(echelon.do("roll_challenge", challenge=gate, dice=[4, 4, 7])["number"])

    warden = event(seen, "contest_resolved")["parts"][2]
    assert holds({"total": 9, "tier": None, "bonus": None, "pool": [], "dice": []}, warden)
    assert [throw["dice"] for throw in seen["throws"]] == [[4], [4]]
    assert ana.sheet("Warden")["skills"] == {}
    assert "Vigilance" not in everything(ana)


def test_a_refusal_on_a_shared_screen_names_no_hidden_skill_or_die(echelon, gate):
    misspelt = echelon.shared.refused(
        "oppose", challenge=gate, character="Warden", skill="Vigilence"
    )
    echelon.do("oppose", challenge=gate, character="Warden", skill="Vigilance")
    misfit = echelon.shared.refused("roll_challenge", challenge=gate, dice=[1, 1, 11])

    assert "Vigilance" not in misspelt["detail"]
    assert misfit["detail"] == "A face does not fit a hidden tier's die."


def test_a_hidden_character_takes_part_as_someone_unseen(echelon, ana, gate):
    echelon.do("create_character", name="Shade", hidden=True, skills={"Malice": {"tier": 2}})
    echelon.do(
        "oppose", challenge=gate, character="Shade", skill="Malice", action="jamming the lock"
    )

    number = echelon.do("roll_challenge", challenge=gate, dice=[4, 4, 5])["number"]

    assert "someone unseen 5 from a hidden tier" in ana.entry(number)["text"]
    assert not [word for word in ("Shade", "Malice", "jam", "unseen_") if word in everything(ana)]


def test_a_reveal_shows_that_the_tier_was_fixed_before_the_roll(echelon, ana, gate):
    step = echelon.do("set_difficulty", challenge=gate, tier=5, name="the gate", hidden=True)[
        "number"
    ]
    roll = echelon.do("roll_challenge", challenge=gate)["number"]

    seen = ana.entry(echelon.do("reveal", entry=roll)["number"])

    assert seen["text"] == f"Revealed: in entry {roll}, the gate had tier 5 (d12)."
    opened = [(e["of"], e["value"]) for e in seen["events"] if e["type"] == "secret_revealed"]
    assert opened == [(step, 5), (roll, 5)]
    assert ana.call("verify_campaign")["ok"]
    assert echelon.refused("reveal", entry=roll)["code"] == "nothing_hidden"


def test_hidden_skills_change_in_secret_until_they_are_revealed(echelon, ana):
    changed = echelon.do("set_skill", character="Warden", skill="Vigilance", tier=5)
    assert types(ana.entry(changed["number"])) == ["sealed"]

    echelon.do("reveal_skills", character="Warden")

    assert ana.sheet("Warden")["skills"] == {"Vigilance": {"tier": 5, "die": 12, "bonus": 2}}


def test_a_players_character_has_no_hidden_tiers(echelon, ana):
    problem = echelon.refused("create_character", name="Kit", player="Ana", hidden_tiers=True)
    echelon.do("hand_over", character="Warden", player="Ana")

    assert problem["code"] == "hidden_tiers"
    assert "Vigilance" in ana.sheet("Warden")["skills"]


def opened_by(echelon, roll):
    events = echelon.shared.do("reveal", entry=roll["number"])["events"]
    return [(e["of"], e["value"]) for e in events if e["type"] == "secret_revealed"]


def test_a_reveal_opens_no_tier_that_was_withdrawn_or_replaced(echelon, gate):
    echelon.do("oppose", challenge=gate, character="Warden", skill="Vigilance")
    echelon.do("leave_challenge", challenge=gate, character="Warden")
    echelon.do("set_difficulty", challenge=gate, tier=6, hidden=True)
    step = echelon.do("set_difficulty", challenge=gate, tier=2, hidden=True)
    roll = echelon.do("roll_challenge", challenge=gate)

    assert opened_by(echelon, roll) == [(step["number"], 2), (roll["number"], 2)]


def test_a_reveal_opens_the_tier_that_the_initiator_declared_with(echelon):
    n = echelon.do("declare_challenge", character="Warden", goal="Spot her", skill="Vigilance")[
        "number"
    ]
    echelon.do("oppose", challenge=n, character="Ira")
    roll = echelon.do("roll_challenge", challenge=n)

    assert opened_by(echelon, roll) == [(n, 4), (roll["number"], 4)]
