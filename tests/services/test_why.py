"""The history of a value."""

from collections import defaultdict
from itertools import pairwise

import pytest

from kiledger.domain.core.names import slug
from kiledger.domain.core.refusals import Missing, Refusal
from kiledger.projections.sheet_values import at, leaves, tree
from kiledger.services.auditing.change_maps import AggregatePast
from kiledger.services.engine.errors import Unavailable
from tests.support.moves import Troupe

SYSTEMS = ["seln", "blows", "echelon", "open-tale", "alyria"]


def why(place, value, **query):
    return place.call("get_history", value=value, **query)


def moves(found, *fields):
    return [tuple(c[f] for f in ("before", "after", *fields)) for c in found["changes"]]


def say(place, *lines):
    return [place.say(line)["number"] for line in lines]


def pass_time(place, entries):
    place.call("send_batch", [{"type": "note", "text": "-"}] * entries)


def test_a_values_history_tells_each_change_newest_first(seln, ana):
    say(seln, "damage Mei 1 from fumes", "boost Tao air", "end scene The toll house")
    hurt = seln.say("damage Mei 2 from falling")

    found = ana.call("get_character_history", path={"character": "Mei"}, value="aura")

    assert found["changes"][0] == {
        **{"entry": hurt["number"], "time": hurt["time"], "by": "Storyteller"},
        **{"session": 1, "scene": 2, "kind": "play", "path": "counters.aura", "label": "Aura"},
        **{"before": 5, "after": 3, "text": hurt["text"], "voided_by": None, "corrected_by": []},
        "amended_by": None,
    }
    assert moves(found, "kind", "text")[1:] == [
        (4, 5, "recovery", "Scene 1 ends. Mei: Aura refills."),
        (5, 4, "play", "Mei takes 1 damage (fumes): 1 from Aura."),
        (None, 5, "play", seln.entry(2)["text"]),
    ]
    assert [found[key] for key in ("of", "name", "value", "next")] == ["mei", "Mei", 3, None]


def test_expiry_voids_corrections_and_amendments_show_as_what_they_are(seln):
    seln.say("adjust Mei compensation_ki 2 because a gift")
    say(seln, "boost Tao air", "end session", "start session", "spend Mei fire")
    roll = seln.say("challenge Mei fire vs 4 dice 6 6")["number"]
    (fixed,) = say(seln, f"correct {roll} wrong difficulty value 14")
    (hurt,) = say(seln, "damage Mei 1")
    (meant,) = say(seln, f"amend {hurt} damage Mei 3")
    assert moves(why(seln, "Mei aura"), "amended_by")[:2] == [(4, 2, None), (5, 4, meant)]
    say(seln, f"void {meant}")

    assert moves(why(seln, "Mei compensation ki"), "kind", "text")[:2] == [
        (2, 0, "expiry", "Session 1 ends. Mei loses 2 Compensation Ki."),
        (0, 2, "adjustment", "Mei: compensation ki 0 → 2 (a gift)."),
    ]
    charge = moves(why(seln, "Mei fire charge"), "kind", "corrected_by")
    assert [change[2:] for change in charge[:2]] == [("correction", []), ("play", [fixed])]
    assert moves(why(seln, "Mei aura"), "kind", "voided_by")[:3] == [
        (2, 4, "void", None),
        (4, 2, "amendment", meant + 1),  # its damage leaves 1, and what it restates 2
        (5, 4, "play", None),
    ]


@pytest.mark.parametrize(
    ("words", "of", "path"),
    [
        ("Mei AURA", "mei", "counters.aura"),
        ("Mei's aura limit", "mei", "aura_limit"),
        ("me charge fire", "mei", "elements.fire.charge"),
        ("Mei comp ki", "mei", "compensation_ki"),
        ("Mei earth defense", "mei", "elements.earth.defense"),
        ("Mei fire break", "mei", "elements.fire.breaks"),
        ("Mei drive", "mei", "elements.fire.attribute"),
        ("Mei elements.air", "mei", "elements.air"),
        ("Mei st. vitus", "mei", "conditions.St. Vitus"),  # though it has ended
        ("my aura", "mei", "counters.aura"),
        ("is my Aura 3?", "mei", "counters.aura"),
        ("why is Tao's aura 5", "tao", "counters.aura"),
        ("where did my Compensation Ki go?", "mei", "compensation_ki"),
        ("what happened to Mei's fire charge", "mei", "elements.fire.charge"),
        ("Tao", "tao", ""),
        ("salt warden earth defense", "salt-warden_9", "defenses.earth"),
        ("dissonance", None, "dissonance"),
    ],
)
def test_a_value_is_found_by_a_players_words(seln, ana, words, of, path):
    say(seln, 'inflict Mei "St. Vitus" 1 breaks fire 1', 'end condition Mei "St. Vitus"')
    seln.say("foe Salt Warden earth 13 fire 11")

    found = why(ana, words)

    assert (found["of"], found["path"]) == (of, path)


def test_an_unclear_or_unknown_value_is_refused_with_the_candidates(seln):
    with pytest.raises(Refusal, match=r"charge could be Air Charge or .* Water Charge\.") as no:
        why(seln, "charge", of="Mei")
    assert {"id": "elements.fire.charge", "name": "Fire Charge"} in no.value.extras["candidates"]
    with pytest.raises(Missing, match=r"Mei has no value called arua\. Did you mean Aura\?"):
        why(seln, "Mei arua")
    with pytest.raises(Missing, match="no character called Nobody"):
        why(seln, "Nobody aura")
    with pytest.raises(Refusal, match="Say whose"):
        why(seln, "aura")


def test_the_table_learns_nothing_of_what_came_before_a_reveal(seln, ana):
    say(seln, "create Shade ki air 8 water 8 earth 8 fire 8 hidden", "damage Shade 2")
    say(seln, "inflict Shade Cursed 1", "end condition Shade Cursed")
    say(seln, "foe Eel fire 9 hidden defenses", "change defense Eel fire -2")
    say(seln, "adjust dissonance 4", "spend dissonance 1")
    with pytest.raises(Missing):
        why(ana, "aura", of="Shade")
    pass_time(seln, 64)
    shade, eel = say(seln, "reveal Shade", "reveal foe Eel")

    assert moves(why(seln, "Shade aura")) == [(5, 3), (None, 5)]
    assert moves(why(ana, "Shade aura"), "entry") == [(None, 3, shade)]
    assert len(why(seln, "Shade cursed")["changes"]) == 2
    with pytest.raises(Missing) as refusal:
        why(ana, "Shade curse")
    assert "Cursed" not in str(refusal.value.extras)
    assert moves(why(seln, "Eel fire defense")) == [(9, 7), (None, 9)]
    assert moves(why(ana, "Eel fire defense"), "entry") == [(None, 7, eel)]
    assert moves(why(seln, "dissonance")) == [(4, 3), (0, 4)]
    assert why(ana, "dissonance")["changes"] == why(seln.shared, "dissonance")["changes"] == []


def test_one_who_has_left_or_been_renamed_still_has_a_history(seln, ana):
    say(seln, "foe Eel fire 2", "attack Mei Eel fire dice 3 3", "end scene", "rename Tao Lin")

    assert moves(why(ana, "Eel taken"), "kind") == [
        (1, None, "expiry"),
        (0, 1, "play"),
        (None, 0, "play"),
    ]
    assert moves(why(ana, "Tao name")) == [("Tao", "Lin"), (None, "Tao")]


def test_a_history_at_a_point_knows_of_nothing_later(seln):
    (hurt,) = say(seln, "damage Mei 1")
    pass_time(seln, 64)
    say(seln, "inflict Mei Chill 1", f"void {hurt}")
    pass_time(seln, 64)
    assert len(why(seln, "Mei aura")["changes"]) == 3

    then = why(seln, "Mei aura", at=hurt + 64)

    assert (then["value"], moves(then, "voided_by")) == (4, [(5, 4, None), (None, 5, None)])
    with pytest.raises(Missing):
        why(seln, "Mei chill", at=hurt + 64)


@pytest.fixture
def stretches_read(monkeypatch):
    read, steps = [], AggregatePast.steps
    monkeypatch.setattr(AggregatePast, "steps", lambda *a: read.append(a[1]) or steps(*a))
    return read


def test_only_the_first_to_ask_reads_what_lies_between(seln, stretches_read):
    for _ in range(4):
        say(seln, "boost Mei air", "challenge Mei air")
        pass_time(seln, 62)
    roll = seln.say("challenge Mei fire")["number"]

    for ask in (lambda: why(seln, "Mei circle"), lambda: seln.trace(roll)):
        first = ask()
        assert set(stretches_read) == {0, 1, 2, 3, 4}
        stretches_read.clear()
        assert ask() == first
        assert set(stretches_read) == {0, 4}
        stretches_read.clear()


def test_a_map_that_is_damaged_outdated_or_unwritable_changes_no_answer(seln, monkeypatch):
    seln.say("damage Mei 1")
    pass_time(seln, 64)
    store, right = seln.gateway.ledger.store, why(seln, "Mei aura")
    kept = store.snapshot(seln.id, "mei/changes/sheet/all", 1)

    store.keep_snapshots(seln.id, [kept._replace(data=kept.data.replace(b"aura", b"aurb"))])
    assert why(seln, "Mei aura") == right
    seln.loaded.aggregates.keep(kept.character, {"stretches": 1, "digest": 0, "changed": []})
    assert why(seln, "Mei aura") == right
    assert store.snapshot(seln.id, kept.character, 1) == kept

    def full(*_):
        raise Unavailable("The disk is full.")

    store.forget_snapshots(seln.id, but=[(None, 64), ("mei", 2), ("tao", 1)])
    monkeypatch.setattr(store, "keep_snapshots", full)
    assert why(seln, "Mei aura") == right


OF_THE_TABLE = {"dissonance", "rules", "combat", "encounter", "chains"}


def shown(state):
    """The values of everyone and everything in a campaign's state, by whose they are."""
    own = {key: state[key] for key in state.keys() & OF_THE_TABLE}
    lists = (value for key, value in state.items() if isinstance(value, list) and key not in own)
    things = [each for value in lists for each in value if "id" in each]
    return {None: tree(own)} | {each["id"]: tree(each) for each in things}


def every_page(place, **query):
    while True:
        page = place.call("get_history", limit=7, **query)
        yield from page["changes"]
        if not (query := query | {"before": page["next"]})["before"]:
            return


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_history_chains_and_agrees_with_the_sheets(gateway, system):
    troupe = Troupe(gateway, system, seed=5)
    for _ in range(2):  # so that a map is both made and brought up to date
        troupe.play(68)
        for place in (troupe.table, troupe.ana):
            place.call("get_history", of="mei")

    for place in (troupe.table, troupe.ana):
        states = [shown(place.state(at=n)) for n in range(1, place.last + 1)]
        expected = defaultdict(list)
        for number, (old, new) in enumerate(pairwise(states), 2):
            for of in (id for id in old | new if old.get(id) != new.get(id)):
                for path in {*leaves(old.get(of)), *leaves(new.get(of))}:
                    before, after = at(old.get(of), path), at(new.get(of), path)
                    if before != after:
                        expected[of, path].insert(0, (number, before, after))
        # The id of one who has left means whoever has had that name since.
        names = {pair for entry in place.entries() for pair in entry["names"].items()}
        taken = {slug(name) for id, name in names if id != slug(name)} - states[-1].keys()
        expected = {key: changes for key, changes in expected.items() if key[0] not in taken}
        singles = [
            (of, path)
            for (of, path), changes in sorted(expected.items(), key=str)
            if not any(isinstance(side, dict) for change in changes for side in change)
        ]
        busiest = sorted(singles, key=lambda each: -len(expected[each]))
        assert len(expected[busiest[0]]) > 1

        for of, path in {*busiest[:8], *troupe.rng.sample(singles, 8)}:
            changes = list(every_page(place, of=of, value=".".join(path)))
            assert [(c["entry"], c["before"], c["after"]) for c in changes] == expected[of, path]
            assert [c["before"] for c in changes[:-1]] == [c["after"] for c in changes[1:]]
            assert [c for c in changes if c["text"] == "No change."] == []
        for of in {of for of, _ in expected if of}:
            entries = {change[0] for key in expected if key[0] == of for change in expected[key]}
            assert {change["entry"] for change in every_page(place, of=of)} == entries
