import pytest

from tests.support.table import event

LINKS = (
    "Wall earth vs 10, Gate air vs 10, Lookout participation penalty 2,"
    " Stairs time after Wall or Gate, Niche water vs 9 hidden after Stairs"
)


@pytest.fixture
def links(seln, ana):
    """The Vault is on the table. It gives each link's state, as a member sees it."""
    seln.say(f"chain Vault links {LINKS}")
    return lambda by=seln: {n["name"]: n["state"] for n in by.state()["chains"][0]["links"]}


def test_a_link_opens_once_any_before_it_is_passed_and_a_hidden_one_shows(seln, ana, links):
    assert links(ana) == {"Wall": "open", "Gate": "open", "Lookout": "open", "Stairs": "waiting"}
    assert ana.refused("take_link", character="Mei", link="Stairs")["code"] == "link_not_open"
    assert ana.refused("take_link", character="Mei", link="Niche")["code"] == "unknown_link"

    ana.say("take link Wall dice 4 4")
    seln.say("take link Tao Gate dice 1 1 1")
    filled = ana.say("fill link Stairs")

    assert filled["text"].endswith("Stairs. Now open: Niche (Water against 9).")
    assert list(links(ana).values()) == ["closed", "passed", "open", "filled", "open"]
    assert seln.refused("take_link", character="Tao", link="Wall")["code"] == "already_attempted"
    assert seln.refused("take_link", character="Tao", link="Stairs")["code"] == "link_filled"


def test_an_empty_participation_link_is_a_penalty_and_a_filled_one_keeps_its_character(seln, links):
    def difficulty():
        return seln.preview("take_link", character="Mei", link="Wall")["difficulty"]

    assert difficulty() == 12
    seln.say("fill link Tao Lookout")
    assert difficulty() == 10
    assert seln.refused("take_link", character="Tao", link="Gate")["code"] == "link_held"
    seln.say("leave link Tao")
    assert difficulty() == 12


def test_a_disaster_may_worsen_what_is_ahead_and_the_trace_names_it(seln, ana, links):
    seln.say("take link Mei Wall dice 1 1")
    worse = seln.say("worsen 3")["number"]
    roll = seln.say("take link Mei Gate dice 8 7")

    assert ana.entry(worse)["text"] == "The path ahead worsens: Penalty 3 on Gate."
    assert event(roll, "challenge_rolled")["difficulty"] == 15
    assert worse in [cause["entry"] for cause in seln.trace(roll["number"])["causes"]]
    assert seln.refused("worsen_chain", penalty=1, links=["Wall"])["code"] == "not_ahead"


def test_correcting_amending_and_voiding_a_roll_open_and_close_links_to_match(seln, links):
    roll = seln.say("take link Mei Wall dice 4 4")["number"]

    def after(line):
        seln.say(line)
        return links()["Wall"], links()["Stairs"]

    assert after(f"correct {roll} wrong dice 8 8") == ("passed", "open")
    assert after(f"correct {roll} missed break 3") == ("closed", "waiting")
    assert seln.entry(seln.last)["text"].endswith("is closed. No longer open: Stairs.")
    assert after("undo") == ("passed", "open")
    assert after(f"void {roll} dependents void") == ("open", "waiting")
    again = seln.say("take link Mei Wall dice 4 4")["number"]
    assert after(f"amend {again} take link Tao Wall dice 8 8 8") == ("passed", "open")


def test_what_a_voided_link_had_opened_depends_on_it(seln, links):
    roll = seln.say("take link Mei Wall dice 8 8")["number"]
    stairs = seln.say("fill link Mei Stairs")["number"]

    assert [d["entry"] for d in seln.refused("void", entry=roll)["dependents"]] == [stairs]


def test_a_forgotten_lookout_is_a_what_if_with_its_remedy(seln, links):
    before = seln.last
    roll = seln.say("take link Mei Wall dice 5 5")["number"]

    (row,) = seln.what_if(after=before, insert="fill link Tao Lookout")["affected"]
    seln.call("send_command", row["remedies"][0])

    assert (row["entry"], row["would_be"]["outcome"]) == (roll, "success")
    assert links()["Wall"] == "passed"


def test_a_hidden_outcome_or_a_missing_difficulty_leaves_the_link_filled_until_known(seln, ana):
    seln.say("chain Ruse links Lie water vs 9 hidden outcome, Dodge penalty 1, Out time after Lie")
    lie = ana.say("take link Lie dice 9 9")
    dodge = ana.say("take link Dodge air dice 5 5")["number"]

    def states():
        return [link["state"] for link in ana.state()["chains"][0]["links"]]

    assert (states(), len(lie["commitments"])) == (["filled", "filled", "waiting"], 1)
    assert ana.state()["chains"][0]["links"][0]["difficulty"] is None
    seln.say(f"reveal {lie['number']}")
    seln.say(f"grade {dodge} vs 10")
    assert states() == ["passed", "closed", "open"]


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        ([{"name": "A", "after": ["B"]}, {"name": "B", "after": ["A"]}], "chain_cycle"),
        ([{"name": "A", "after": ["A"]}], "chain_cycle"),
        ([{"name": "A", "after": ["C"]}], "unknown_link"),
        ([{"name": "A"}, {"name": "a"}], "name_taken"),
        ([{"name": "A", "kind": "time", "difficulty": 9}], "malformed"),
    ],
)
def test_a_chain_that_could_not_be_played_is_refused(seln, stated, code):
    assert seln.refused("create_chain", name="Loop", links=stated)["code"] == code


def test_more_of_it_can_show_and_the_scenes_end_ends_it(seln, ana, links):
    secret = seln.say("add link Crypt time hidden after Gate")["number"]
    seln.say("add link Roof fire vs 9")

    assert ana.entry(secret)["sealed"]
    assert list(links(ana))[-2:] == ["Stairs", "Roof"]
    assert seln.call("get_history", value="Roof state")["changes"][0]["entry"] == seln.last
    seln.say("end scene")
    assert seln.state()["chains"] == []


def test_a_link_that_would_be_open_at_once_cannot_be_hidden(seln):
    links = [{"name": "Trap", "difficulty": 12, "hidden": True}]

    assert "hidden difficulty" in seln.refused("create_chain", name="P", links=links)["detail"]


def test_a_links_history_can_be_asked_for_after_its_chain_has_ended(seln):
    began = seln.say("chain Vault links Wall earth vs 8")["number"]
    seln.call("send_batch", ["take link Mei Wall dice 5 5", "end chain"])

    history = seln.call("get_history", value=f"chains.vault_{began}.links.Wall.state")

    assert [change["after"] for change in history["changes"]] == [None, "passed", "open"]
    assert history["label"] == "Chains Vault Links Wall State"
