"""What the ledger needs of every game, checked over seeded random play."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import msgspec
import pytest

from kiledger.adapters.wiring import Settings, open_gateway
from kiledger.domain.core.commands import Access, Command
from kiledger.domain.core.events import Event, evolve
from kiledger.domain.core.names import Names
from kiledger.domain.core.refusals import Refusal
from kiledger.domain.core.rerun import Rerun
from kiledger.domain.core.values import plain
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine import recording
from kiledger.services.engine.codec import codec_of
from kiledger.services.engine.history import Past
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.seats import Caller, seat
from kiledger.services.playing import handlers
from tests.support.moves import MENDING, Troupe
from tests.support.pin import kinds, pinned
from tests.support.table import ADMIN, SeededWorld

pytestmark = pytest.mark.parametrize("system", SYSTEMS)

ADDED_BY_NATS = {"campaign", "entry", "hash", "by", "session", "scene", "index", "count", "text"}


def test_every_event_says_what_the_table_may_see_and_how_it_reads(system):
    for kind in codec_of(system).events.values():
        assert kind.for_table is not Event.for_table, kind
        assert kind.narrate is not Event.narrate, kind
        assert not ADDED_BY_NATS & set(kind.__struct_fields__), kind


def test_every_command_says_who_may_send_it_and_how(system):
    for kind in codec_of(system).commands.values():
        assert isinstance(kind.access, Access), kind
        assert kind.__doc__ and kind.example, kind  # noqa: PT018
        assert set(kind.positional.split()) <= set(kind.__struct_fields__), kind


def test_random_play_makes_every_command(system, gateway):
    assert set(Troupe(gateway, system, 0).moves) == set(codec_of(system).commands)


def test_stored_json_is_pinned(system):
    """A failure here is a change of format: it needs a new version and an upcaster."""
    lines = pinned(system)
    assert set(lines) == set(kinds(system)), f"run python -m tests.support.pin {system}"
    for label, kind in kinds(system).items():
        value = msgspec.json.decode(lines[label], type=kind)
        assert msgspec.json.encode(value).decode() == lines[label]


@pytest.mark.parametrize("seed", range(2))
def test_replay_equals_what_each_role_saw_live(system, seed, gateway):
    troupe = Troupe(gateway, system, seed)
    places, live = (troupe.table, troupe.ana), {}
    for _ in range(90):
        entry = troupe.step()
        live[entry["number"]] = [place.state() for place in places]

    gateway.ledger = Ledger(gateway.ledger.store)  # nothing cached

    for number, states in live.items():
        assert [place.state(at=number) for place in places] == states


def test_an_event_changes_one_aggregate_and_reads_well_in_both_views(system, gateway):
    troupe = Troupe(gateway, system, 2)
    troupe.play(120)
    loaded = troupe.table.loaded
    campaign = loaded.game.blank()
    for entry in Past(loaded, sees_all=True).entries(0, loaded.number):
        for event in entry.events:
            before, campaign = campaign, evolve(campaign, entry.number, [event])
            grown = {id for id, v in campaign.versions.items() if v != before.versions.get(id)}
            assert grown == {event.subject()} - {None}
            assert not event.subject() or campaign.table == before.table
            for view in filter(None, (event, event.for_table())):
                assert "None" not in view.narrate(Names(entry.names))
        # The seed is published in the end, so it must roll nothing that is kept from the table.
        assert not entry.sealed or all(throw.secret for throw in entry.throws)


@pytest.mark.parametrize("seed", range(3))
def test_deciding_everything_again_changes_nothing_whatever_was_voided(system, seed, gateway):
    troupe = Troupe(gateway, system, seed + 10)
    troupe.play(90)
    loaded = troupe.table.loaded

    rerun = Rerun(loaded.game, Past(loaded, sees_all=True), 2, loaded.number)
    again = rerun.play(lambda dependent: pytest.fail(f"{dependent.entry}: {dependent.explain()}"))

    assert msgspec.structs.replace(again, versions=loaded.campaign.versions) == loaded.campaign


class SameDice(SeededWorld):
    """Dice that depend on the entry's number alone, so that leaving one out moves no others."""

    def seed(self):
        return "ab" * 32

    def face(self, sides):
        return sides // 2


def sheets(table):
    return {
        key: value for key, value in table.state().items() if key not in ("id", "entry", "hash")
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_void_equals_never_having_played_it_and_voiding_that_restores(system, seed, tmp_path):
    settings = Settings(str(tmp_path / "db"), admin_token=ADMIN, rate_limit=0)
    gateway = open_gateway(settings, world=SameDice())
    troupe = Troupe(gateway, system, seed, without=(*MENDING, "create_character"))
    table, first = troupe.table, troupe.table.last
    troupe.play(40)
    played = list(Past(table.loaded, sees_all=True).entries(first, table.last))
    disclosed = {n for e in played if not e.command.voidable for n in e.concerns()}
    before, compared = sheets(table), 0

    for left_out in troupe.rng.sample(played, len(played)):
        facts = [e for e in left_out.events if e.permanent and "seed" not in e.type()]
        void = troupe.send(table, {"type": "void", "entry": left_out.number})
        if isinstance(void, Refusal):
            assert void.code in ("has_dependents", "not_voidable")
            continue
        if compared < 4 and not facts and left_out.number not in disclosed:
            twin = Troupe(gateway, system, seed)
            for entry in played:
                sender = twin.table if entry.by == "member_1" else twin.ana
                command = {"type": "note", "text": "-"} if entry is left_out else entry.command
                if isinstance(twin.send(sender, msgspec.to_builtins(command)), Refusal):
                    assert not entry.command.voidable
                    twin.table.do("note", text="-")
            assert sheets(table) == sheets(twin.table), left_out
            compared += 1
        table.do("void", entry=void["number"])
        assert sheets(table) == before, left_out

    assert compared == 4
    gateway.ledger.store.close()


class TooManyWays(Exception):
    pass


def every_way(decide, thrown=(), chance=Fraction(1)):
    """Each way that a command's dice can fall, with its chance and its entry's events."""

    class More(Exception):
        pass

    class Dice:
        left = list(thrown)

        def throw(self, pool, typed, *, secret):
            if not self.left:
                raise More(pool)
            return self.left.pop(0)

    try:
        yield chance, decide(Dice())
    except More as more:
        (pool,) = more.args
        if chance / prod(pool) < Fraction(1, 1300):
            raise TooManyWays from None
        for faces in product(*(range(1, sides + 1) for sides in pool)):
            yield from every_way(decide, (*thrown, faces), chance / prod(pool))


def brute_force(troupe, command: Command):
    world = troupe.table.gateway.ledger.world
    place = seat(troupe.table.loaded, Caller(troupe.table.token))

    def decide(dice):
        table = recording.begin(place, world, dice)
        table.decide(handlers.admit(place, table, command, sees_all=True))
        return table.events

    odds = Counter()
    for chance, events in every_way(decide):
        outcomes = [v.outcome for event in events if (v := event.verdict()) and v.outcome]
        odds[outcomes[-1] if outcomes else None] += chance
    return odds


def typed(value):
    """Whether a command holds dice that were thrown at the table, at any depth."""
    if isinstance(value, dict):
        return any(("dice" in k or k == "total") or typed(v) for k, v in value.items())
    return isinstance(value, list) and any(map(typed, value))


def test_odds_sum_to_one_and_match_brute_force(system, gateway):
    compared = Counter()
    for seed in range(len(Troupe(gateway, system, 0).game.RULES)):
        troupe = Troupe(gateway, system, seed)
        for _ in range(150):
            sender, command = troupe.choose()
            try:
                preview = troupe.table.call("preview_roll", command)
                odds = {k: Fraction(v) for k, v in (preview["odds"] or {}).items() if v != "0"}
                for spread in filter(None, (odds, preview["results"])):
                    assert sum(map(Fraction, spread.values())) == 1
                if odds and not typed(command) and compared[seed, command["type"]] < 2:
                    assert brute_force(troupe, troupe.table.loaded.codec.command(command)) == odds
                    compared[seed, command["type"]] += 1
            except (Refusal, TooManyWays):
                pass
            troupe.send(sender, command)
    assert compared.total() >= 2


def leaves(document, path=()):
    if not isinstance(document, dict):
        yield ".".join(path)
    for key, value in document.items() if isinstance(document, dict) else ():
        yield from leaves(value, (*path, key))


def test_whatever_an_adjustment_is_allowed_to_set_play_goes_on(system, gateway):
    troupe = Troupe(gateway, system, 1, without=(*MENDING, "end_scene", "end_session"))
    troupe.play(40)
    campaign, rng, accepted = troupe.table.loaded.campaign, troupe.rng, 0
    character = campaign.cast()[0]
    places = [(None, path) for path in leaves(plain({"table": campaign.table}))]
    places += [(character.id, path) for path in leaves(plain(character))]

    for id, path in rng.sample(places, min(40, len(places))):
        for value in (1, *rng.sample([0, -1, 10**12, "ox", None, [], [1], ["ox"], {}, True], 3)):
            adjust = {"type": "adjust", "character": id, "path": path, "value": value}
            if not isinstance(troupe.send(troupe.table, adjust), Refusal):
                accepted += 1
                troupe.play(2)

    assert accepted
    assert troupe.ana.entries(include="changes")[-1]["number"] == troupe.table.last
