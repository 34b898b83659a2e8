"""What the ledger needs of every game, checked over seeded random play."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, cast

import msgspec
import pytest

from ..adapters.api.gateway import Gateway
from ..domain.core.commands import Access, Command
from ..domain.core.events import Event, evolve
from ..domain.core.names import Names
from ..domain.core.refusals import Refusal
from ..domain.core.rerun import Rerun
from ..domain.core.values import plain, without
from ..services.engine.codec import codec_of
from ..services.engine.history import Past
from ..services.engine.ledger import Ledger
from ..services.shorthand import Known, grammar_of
from .brute_force import TooManyWays, brute_force, has_typed_dice
from .pins import check_pins, stored_kinds
from .table import Json, Table, temporary_gateway
from .troupe import MENDING, Moves, Troupe
from .twins import check_secrets
from .world import SeededWorld

ADDED_BY_NATS = {"campaign", "entry", "hash", "by", "session", "scene", "index", "count", "text"}
ODD_VALUES: list[Any] = [0, -1, 10**12, "ox", None, [], [1], ["ox"], {}, True]


class Contract:
    """Subclass it under a name that starts with `Test`, and pytest runs it all on your game."""

    system: ClassVar[str]
    moves: ClassVar[Moves]
    pinned: ClassVar[Path | str]  # the file that pins the JSON of its commands and events
    pins_shared: ClassVar[bool] = False  # whether that file also pins what all games share
    seeds: ClassVar[int] = 2  # how many random campaigns each of the longer tests plays

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "seed" in metafunc.fixturenames:
            metafunc.parametrize("seed", range(self.seeds))

    @pytest.fixture
    def gateway(self) -> Iterator[Gateway]:
        with temporary_gateway(SeededWorld()) as gateway:
            yield gateway

    def troupe(self, gateway: Gateway, seed: int, without: Collection[str] = ()) -> Troupe:
        return Troupe(gateway, self.system, self.moves, seed, without=without)

    def declares(self, event: Event) -> object:
        """What an event tells the table of secret dice by the rules, besides Result and outcome."""
        return None

    def test_every_event_says_what_the_table_may_see_and_how_it_reads(self) -> None:
        for kind in codec_of(self.system).events.values():
            assert kind.for_table is not Event.for_table, kind
            assert kind.narrate is not Event.narrate, kind
            assert not ADDED_BY_NATS & set(kind.__struct_fields__), kind

    def test_every_command_says_who_may_send_it_and_how(self) -> None:
        for kind in codec_of(self.system).commands.values():
            assert isinstance(kind.access, Access), kind
            assert kind.__doc__ and kind.example, kind  # noqa: PT018
            assert set(kind.positional.split()) <= set(kind.__struct_fields__), kind

    def test_random_play_makes_every_command(self, gateway: Gateway) -> None:
        assert set(self.troupe(gateway, 0).moves) == set(codec_of(self.system).commands)

    def test_every_example_is_read_as_its_own_command_and_written_back(self) -> None:
        grammar = grammar_of(self.system)
        for kind in grammar.codec.commands.values():
            known = names_in(kind.example)
            command = grammar.parse(kind.example, known)
            written = grammar.write(command, known)
            assert type(command) is kind
            assert not written.startswith("{")
            assert grammar.parse(written, known) == command

    def test_stored_json_is_pinned(self, gateway: Gateway) -> None:
        troupes = (self.troupe(gateway, seed) for seed in range(25))
        check_pins(Path(self.pinned), stored_kinds(self.system, shared=self.pins_shared), troupes)

    def test_secrets_stay_secret(self, seed: int) -> None:
        check_secrets(self.system, self.moves, seed, self.declares)

    def test_replay_equals_what_each_role_saw_live(self, seed: int, gateway: Gateway) -> None:
        troupe = self.troupe(gateway, seed)
        places, live = (troupe.table, troupe.ana), dict[int, list[Json]]()
        for _ in range(90):
            entry = troupe.step()
            live[entry["number"]] = [place.state() for place in places]

        gateway.ledger = Ledger(gateway.ledger.store)  # nothing cached

        for number, states in live.items():
            assert [place.state(at=number) for place in places] == states

    def test_an_event_changes_one_aggregate_and_reads_well_in_both_views(
        self, gateway: Gateway
    ) -> None:
        troupe = self.troupe(gateway, 2)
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

    def test_deciding_everything_again_changes_nothing_whatever_was_voided(
        self, seed: int, gateway: Gateway
    ) -> None:
        troupe = self.troupe(gateway, seed + 10)
        troupe.play(90)
        loaded = troupe.table.loaded

        rerun = Rerun(loaded.game, Past(loaded, sees_all=True), 2, loaded.number)
        again, now = rerun.unchanged(), loaded.campaign

        assert msgspec.structs.replace(again, entry=now.entry, versions=now.versions) == now
        assert [entry for entry in rerun.entries if not rerun.follows_todays_rules(entry)] == []
        for view in (troupe.table, troupe.ana):
            audited = view.call("verify_campaign", rules=True)
            assert (audited["failure"], audited["rules"]["earlier"]) == (None, [])

    def test_a_void_equals_never_having_played_it_and_voiding_that_restores(
        self, seed: int, gateway: Gateway
    ) -> None:
        gateway.ledger.world = SameDice()
        troupe = self.troupe(gateway, seed, without=(*MENDING, "create_character"))
        table, first = troupe.table, troupe.table.last
        troupe.play(40)
        played = list(Past(table.loaded, sees_all=True).entries(first, table.last))
        disclosed = {n for e in played if not e.voidable for n in e.concerns()}
        before, compared = sheets(table), 0

        for left_out in troupe.rng.sample(played, len(played)):
            facts = [e for e in left_out.events if e.permanent and "seed" not in e.type()]
            void = troupe.send(table, {"type": "void", "entry": left_out.number})
            if isinstance(void, Refusal):
                assert void.code in ("has_dependents", "not_voidable")
                continue
            if compared < 4 and not facts and left_out.number not in disclosed:
                twin = self.troupe(gateway, seed)
                for entry in played:
                    sender = twin.table if entry.by == "member_1" else twin.ana
                    command = {"type": "note", "text": "-"} if entry is left_out else entry.command
                    if isinstance(twin.send(sender, msgspec.to_builtins(command)), Refusal):
                        assert not entry.voidable
                        twin.table.do("note", text="-")
                assert sheets(table) == sheets(twin.table), left_out
                compared += 1
            table.do("void", entry=void["number"])
            assert sheets(table) == before, left_out

        assert compared == 4, "too few of the entries could be voided"

    def test_odds_sum_to_one_and_match_brute_force(self, gateway: Gateway) -> None:
        compared = defaultdict[tuple[int, str], list[object]](list)
        for seed in range(len(self.moves.RULES)):
            troupe = self.troupe(gateway, seed)
            for _ in range(150):
                sender, command = troupe.choose()
                try:
                    preview = troupe.table.call("preview_roll", command)
                    chances: Json = preview["odds"] or {}
                    odds = {k: Fraction(v) for k, v in chances.items() if v != "0"}
                    for spread in filter(None, (odds, preview["results"])):
                        assert sum(map(Fraction, spread.values())) == 1
                    alike = compared[seed, command["type"]]
                    if (
                        odds
                        and not has_typed_dice(command)
                        and odds not in alike
                        and len(alike) < 2
                    ):
                        sent = troupe.table.loaded.codec.command(command)
                        assert brute_force(troupe, sent) == odds, command
                        alike.append(odds)
                except (Refusal, TooManyWays):
                    pass
                troupe.send(sender, command)
        commands = codec_of(self.system).commands.values()
        assert any(compared.values()) or all(kind.preview is Command.preview for kind in commands)

    def test_whatever_an_adjustment_is_allowed_to_set_play_goes_on(self, gateway: Gateway) -> None:
        troupe = self.troupe(gateway, 1, without=(*MENDING, "end_scene", "end_session"))
        troupe.play(40)
        campaign, rng, accepted = troupe.table.loaded.campaign, troupe.rng, 0
        character = campaign.cast()[0]
        places: list[tuple[str | None, str]]
        places = [(None, path) for path in leaves(plain({"table": campaign.table}))]
        places += [(character.id, path) for path in leaves(plain(character))]

        for id, path in rng.sample(places, min(40, len(places))):
            for value in (1, True, *rng.sample(ODD_VALUES, 3)):
                adjust = {"type": "adjust", "character": id, "path": path, "value": value}
                if not isinstance(troupe.send(troupe.table, adjust), Refusal):
                    accepted += 1
                    troupe.play(2)

        assert accepted
        assert troupe.ana.entries(include="changes")[-1]["number"] == troupe.table.last


class SameDice(SeededWorld):
    """Dice that depend on the entry's number alone, so that leaving one out moves no others."""

    def seed(self) -> str:
        return "ab" * 32

    def face(self, sides: int) -> int:
        return sides // 2


def sheets(table: Table) -> Json:
    return without(table.state(), "id", "entry", "hash")


def leaves(document: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(document, dict):
        for key, value in cast("Json", document).items():
            yield from leaves(value, (*path, key))
    else:
        yield ".".join(path)


def names_in(text: str) -> Known:
    """Whatever an example capitalises or quotes is taken to be in play."""
    found = [quoted or word for quoted, word in re.findall(r'"(.*?)"|\b([A-Z]\w+)', text)]
    names = {name: name for name in found}
    return Known({"character": names, "thing": names, "member": names})
