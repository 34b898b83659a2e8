"""A later release may change a rule. That must not reach back into old play."""

import random

import pytest

from kiledger.domain.common.notes import Noted
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.games import SYSTEMS
from kiledger.domain.open_tale import characters
from kiledger.domain.seln import counters
from kiledger.services.engine.history import Past
from kiledger.testing.troupe import MENDING
from tests.support.moves import Troupe
from tests.support.table import Table, event, types


@pytest.fixture
def frail_from_now_on(monkeypatch):
    """Lowers Open Tale's starting Health by 2."""

    def decide(self, play, made=characters.Create.decide):
        for created in made(self, play):
            sheet = created.sheet.change(health=created.sheet.health - 2)
            yield characters.CharacterCreated(sheet.id, sheet)

    return lambda: monkeypatch.setattr(characters.Create, "decide", decide)


def test_an_unrelated_void_leaves_an_entry_as_it_was_recorded(gateway, frail_from_now_on):
    table = Table.create(gateway, "open-tale")
    note = table.say("note Nothing hangs on this")["number"]
    table.say(characters.Create.example)
    frail_from_now_on()

    assert table.trace(note)["dependents"] == []
    assert table.what_if(without=[note])["changes"] == []
    assert types(table.say(f"void {note}")) == ["entry_voided"]


def test_an_entry_of_other_rules_is_named_only_if_the_void_bears_on_it(seln, monkeypatch):
    unrelated, boost = (seln.say(f"boost {whose} fire")["number"] for whose in ("Tao", "Mei"))
    roll = seln.say("challenge Mei fire vs 1 dice 4 4")["number"]
    monkeypatch.setattr("kiledger.domain.seln.rolls.grade", lambda *_: "success")

    assert event(seln.do("void", entry=unrelated), "entry_voided")["kept"] == []
    (dependent,) = seln.refused("void", entry=boost)["dependents"]
    assert (dependent["entry"], "other rules" in dependent["text"]) == (roll, True)
    (affected,) = seln.what_if(without=[boost])["affected"]
    assert "correct_roll" not in [remedy["type"] for remedy in affected["remedies"]]


def test_what_an_earlier_void_worked_out_is_not_worked_out_again(seln, monkeypatch):
    note = seln.say("note Nothing hangs on this")["number"]
    first = seln.say("damage Mei 5")["number"]
    seln.say("damage Mei 1")
    seln.do("void", entry=first)

    def health_first(character, amount, source):
        """The same as before on the real past, where Mei had no Aura left."""
        return counters.DamageTaken(character.id, amount, 0, amount, source)

    monkeypatch.setattr(counters, "damage", health_first)

    assert types(seln.do("void", entry=note)) == ["entry_voided"]
    assert seln.sheet("Mei")["counters"]["aura"] == 4


def does_more(decide):
    def changed(self, play):
        events = []
        for each in decide(self, play):
            events.append(each)
            yield each
        yield from [e for e in events[-1:] if not e.permanent] or [Noted("More", False)]

    return changed


def does_nothing(decide):
    return lambda self, play: iter(())


def is_refused(decide):
    def changed(self, play):
        raise Refusal("no_more", "The rules no longer allow that.")

    return changed


def perturb(monkeypatch, table, rng, ways):
    """Change what half of the game's commands do."""
    kinds = [kind for name, kind in table.loaded.codec.commands.items() if name not in MENDING]
    changed = {kind: rng.choice(ways)(kind.decide) for kind in rng.sample(kinds, len(kinds) // 2)}
    for kind, decide in changed.items():
        monkeypatch.setattr(kind, "decide", decide)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", SYSTEMS)
def test_whatever_the_rules_become_an_unrelated_void_changes_nothing(
    gateway, monkeypatch, system, seed
):
    troupe = Troupe(gateway, system, seed)
    table = troupe.table
    notes = [table.say("note Nothing hangs on this")["number"]]
    for _ in range(2):
        troupe.play(30)
        notes.append(table.say("note Nor on this")["number"])
    standing = [number for number in notes if not table.entry(number)["voided_by"]]

    perturb(monkeypatch, table, random.Random(seed), (does_more, does_nothing, is_refused))

    for note in standing:
        supposed = table.what_if(without=[note])
        assert (supposed["affected"], supposed["changes"]) == ([], [])
        assert table.trace(note)["dependents"] == []
        assert types(table.do("void", entry=note)) == ["entry_voided"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_void_that_names_no_dependent_does_what_the_old_rules_would(gateway, monkeypatch, system):
    troupe = Troupe(gateway, system, 3, without=MENDING)
    table = troupe.table
    troupe.play(40)
    entries = Past(table.loaded, sees_all=True).entries(0, table.last)
    voidable = [entry.number for entry in entries if entry.voidable]
    by_old_rules = {number: table.what_if(without=[number]) for number in voidable}

    perturb(monkeypatch, table, random.Random(3), (does_more,))

    by_new_rules = {number: table.what_if(without=[number]) for number in voidable}
    unnamed = [number for number, supposed in by_new_rules.items() if not supposed["affected"]]
    assert any(by_old_rules[number]["changes"] for number in unnamed)
    assert [by_new_rules[n] for n in unnamed] == [by_old_rules[n] for n in unnamed]


def test_an_entry_from_before_a_remark_was_added_follows_todays_rules(seln, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(counters, "harm_changed", lambda *_, **__: ())
        first = seln.say("damage Mei 1")["number"]
        assert types(seln.say("damage Mei 5")) == ["damage_taken"]

    audited = seln.call("verify_campaign", rules=True)
    seln.do("void", entry=first)

    assert (audited["failure"], audited["rules"]["earlier"]) == (None, [])
    assert seln.sheet("Mei")["harm"] == "healthy"
