"""Two campaigns that differ only in their secrets look the same to the table, hashes aside."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, cast

import msgspec

from ..adapters.api.problems import problem_of
from ..adapters.api.registry import ROUTES
from ..adapters.api.routes import Who
from ..adapters.nats.outbox import Outbox
from ..adapters.nats.progress import Position
from ..domain.common.characters import CharacterHandedOver
from ..domain.core.entries import Voiding
from ..domain.core.events import Event
from ..domain.core.refusals import Refusal
from ..services.engine.ledger import Draft
from ..services.engine.ports import Store
from ..services.engine.seats import Caller, seat
from ..services.playing import handlers
from .table import Json, temporary_gateway
from .troupe import Moves, Troupe
from .world import START, SeededWorld

Declares = Callable[[Event], object]


class Twin(SeededWorld):
    """A world with fixed times and seeds. Only its secret dice differ from its twin's."""

    def __init__(self, secrets: int) -> None:
        super().__init__()
        self.secrets, self.moves = secrets, 0

    def before_move(self) -> None:
        """Reseed, so that a command which is tried and then sent gets the same secret dice."""
        self._dice.seed(f"{self.secrets}/{self.moves}")

    def now(self) -> datetime:
        return START

    def seed(self) -> str:
        return "ab" * 32

    def salt(self) -> str:
        return "cd" * 16


def told(ask: Callable[..., object], *args: Any, **kwargs: Any) -> str:
    """A reply or a problem as text, without its hashes."""
    try:
        reply = ask(*args, **kwargs)
    except Refusal as refusal:
        reply = refusal
    reply = problem_of(reply) if isinstance(reply, Refusal) else reply
    text = reply.decode() if isinstance(reply, bytes) else msgspec.json.encode(reply).decode()
    return re.sub("[0-9a-f]{64}", "#", text)


def declared(troupe: Troupe, command: Json, declares: Declares) -> object:
    """What the Storyteller would declare to the table by sending a command. It is not kept.

    Where that differs, the campaigns would differ in more than their secrets.
    """
    draft, table = Draft(troupe.table.gateway.ledger), troupe.table
    place = seat(draft.load(table.id), Caller(table.token))
    _world(troupe).before_move()
    with suppress(Refusal):
        handlers.execute(draft, place, place.loaded.codec.command(command), handlers.Terms())
        line = draft.load(table.id).recent[-1]
        seen = line.seen
        disclosed = [event for event in seen.events if isinstance(event, Voiding)]
        if any(map(_may_disclose, seen.events)):
            now = draft.load(table.id).campaign.conceal()
            disclosed = seen.events, now.characters, now.table
        # A hidden character's blow that lands where the table can see is an outcome too.
        unseen = [v for v in line.whole.verdicts() if v.character in troupe.unseen]
        landed = [v.outcome for v in unseen if v not in seen.verdicts() and not seen.sealed]
        figures = [found for event in seen.events if (found := declares(event))]
        return [(v.result, v.outcome) for v in seen.verdicts()], figures, landed, disclosed
    return None


def _may_disclose(event: Event) -> bool:
    """A reveal does, and so does handing a character to a player, whose sheet has no secrets."""
    reveals = event.permanent and "seed" not in event.type()
    return reveals or isinstance(event, CharacterHandedOver)


def words_in(pair: Sequence[Troupe]) -> list[str]:
    """The words that either Storyteller reads in some entry, and the table does not."""
    found = set[str]()
    for troupe in pair:
        for whole, seen in zip(troupe.table.entries(), troupe.ana.entries(), strict=True):
            found |= {*re.findall(r"\w+", whole["text"])} - {*re.findall(r"\w+", seen["text"])}
    return sorted(found)


def questions(troupe: Troupe, words: Sequence[str] = ()) -> Iterator[tuple[str, Json]]:
    """Every read that a player can make, as a route's name and its arguments."""
    codec, last = troupe.table.loaded.codec, troupe.table.last
    names = ("Mei", "Tao", "Sh", "Shade", "Whisper", "Wraith", "Lurker", "unseen", "vtt:7")
    names += (*troupe.unseen,)
    numbers = range(1, last + 1)
    filters: list[Json] = [
        *({"character": name} for name in (*names, *troupe.unseen_things)),
        *({"outcome": outcome} for outcome in codec.game.outcomes),
        *({"event": event} for event in codec.events),
        *({"type": type} for type in codec.commands),
        {"by": "Storyteller", "include": "changes,patch"},
        *({"at": at, "order": "desc", "limit": 8, "include": "changes"} for at in numbers[::9]),
        *({"at": at, "outcome": o} for at in numbers[20::25] for o in codec.game.outcomes),
        *({"at": last // 2, "character": name} for name in names),
        *({"q": word, "limit": 2, "order": "desc"} for word in (*words, *names)),
        *({"q": word[:-1], "at": last - 9, "limit": 2} for word in words[::8]),
        {"rolled": True},
    ]
    whose = (*names, *troupe.unseen_things, *troupe.table.loaded.campaign.conceal().table.things())
    of_the_table = troupe.table.loaded.game.table_sheet.__struct_fields__
    histories: list[Json] = [
        *({"of": name, "at": at} for name in (None, *whose) for at in (None, last // 2)),
        *({"of": name, "value": "?"} for name in (None, *whose)),  # refused, with every value
        *({"value": value} for value in (*names, *of_the_table)),
    ]
    ways: dict[str, list[Json]] = {
        "get_history": histories,
        "get_character_history": [{"path": {"character": name}, "limit": 2} for name in names],
        "get_campaign": [{"at": number} for number in numbers],
        "get_sheet": [{"path": {"character": name}} for name in names],
        "export_character": [{"path": {"character": name}} for name in names],
        "list_whispers": [{}, {"limit": 1, "order": "desc"}, {"at": last // 2}],
        "change_member": [{"path": {"member": "Ben"}, "body": {"name": "Bo"}}],
        "make_link_code": [{"path": {"member": "Ben"}}],
        "make_stream_ticket": [{}],
        "forget_member": [{"path": {"member": "Ben"}}],
        "get_difference": [{"from": number} for number in numbers[::9]],
        "list_entries": filters,
        "list_names": [{"at": at} for at in (*numbers[20::25], last)],
        "get_entry": [
            {"path": {"entry": number}, "at": at}
            for number in numbers[::5]
            for at in (None, number)
        ],
        "trace_entry": [{"path": {"entry": number}} for number in numbers],
        "get_statistics": [{}, *({"character": name} for name in names)],
        "parse_shorthand": [{"body": {"text": f"retire {name}"}} for name in names],
        "say": [{"body": {"text": f"rename {name} to Tao"}} for name in names],
    }
    asked_in_play = ("send_command", "preview_roll")
    for name, route in ROUTES.items():
        if route.who in (Who.MEMBER, Who.ACTOR) and name not in asked_in_play:
            assert name in ways or (route.method == "GET" and route.path.count("{") == 1), name
            yield from ((name, arguments) for arguments in ways.get(name, [{}]))


def relayed(store: Store) -> object:
    """Every message of the table's NATS stream."""
    batch = Outbox(store, "table").read(Position())
    assert batch.messages
    assert not batch.more
    return [(message.subject, message.headers, message.body.decode()) for message in batch.messages]


def _world(troupe: Troupe) -> Twin:
    return cast("Twin", troupe.table.gateway.ledger.world)


def play_alike(pair: Sequence[Troupe], declares: Declares) -> None:
    """Make one move in both campaigns, comparing all that the table gets from it."""
    moves = [troupe.choose() for troupe in pair]
    for ask in ("ana", "shared"):
        places = [troupe.ana if ask == "ana" else troupe.table.shared for troupe in pair]
        if moves[0][1] == moves[1][1] or ask == "shared":
            a, b = (told(p.call, "preview_roll", m[1]) for p, m in zip(places, moves, strict=True))
            assert a == b, moves
    hers = moves[0][0] is pair[0].ana
    a, b = (declared(t, m[1], declares) for t, m in zip(pair, moves, strict=True))
    for troupe in pair:
        _world(troupe).before_move()
        _world(troupe).moves += 1
    if a != b and not (hers and None in (a, b)):
        return
    senders = [troupe.ana if hers else troupe.table.shared for troupe in pair]
    a, b = (told(t.send, s, m[1]) for t, s, m in zip(pair, senders, moves, strict=True))
    assert a == b, moves


def check_secrets(system: str, moves: Moves, seed: int, declares: Declares) -> None:
    with temporary_gateway(Twin(1)) as one, temporary_gateway(Twin(2)) as other:
        pair = [Troupe(g, system, moves, seed, secrets=n) for n, g in enumerate((one, other), 1)]
        while pair[0].table.last < 80:
            play_alike(pair, declares)

        assert told(pair[0].table.entries) != told(pair[1].table.entries)
        for route, arguments in questions(pair[0], words_in(pair)):
            a, b = (told(troupe.ana.call, route, **arguments) for troupe in pair)
            assert a == b, (route, arguments)
        a, b = (told(relayed, troupe.table.gateway.ledger.store) for troupe in pair)
        assert a == b
