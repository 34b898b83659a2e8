"""Turning a decided command into the next entry of a draft."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...domain.common.ledger import SeedCommitted, SeedRevealed
from ...domain.core.commands import Command
from ...domain.core.dice import Dice
from ...domain.core.entries import Entry
from ...domain.core.play import Play
from ...domain.core.refusals import Refusal
from ...projections.table_view import split
from . import hashing
from .codec import Unreadable
from .dating import clock_warning, entry_time
from .history import Past
from .journal import Line
from .ledger import Draft
from .ports import Listing, Person, World
from .seats import Seat

LARGEST_ENTRY = 400_000  # bytes of either part, so that any event fits a NATS message


def begin(seat: Seat, world: World, dice: Dice | None = None) -> Play[Any, Any]:
    """The context in which to decide this seat's next command.

    The rules always read the whole state.
    """
    loaded = seat.loaded
    dice = dice or hashing.ServerDice(loaded.seed, loaded.number + 1, world)
    sees_all = seat.member.role == "storyteller"
    past = Past(loaded, sees_all=True)
    return Play(loaded.game, loaded.campaign, seat.member, dice, past, sees_all=sees_all)


def record(
    draft: Draft,
    seat: Seat,
    play: Play[Any, Any],
    command: Command,
    *,
    people: Sequence[Person] = (),
    listing: Listing | None = None,
) -> Seat:
    """Add a decided command to the draft, and give the seat at the entry that it makes."""
    loaded, world = seat.loaded, draft.ledger.world
    seed = _turn_seed(play, loaded.seed, world) if command.turns_seed else None
    now = world.now()
    entry = _entry(seat, play, command, entry_time(now, loaded.time), world)
    whole, seen = split(entry, loaded.campaign, play.campaign)
    draft.warning = draft.warning or clock_warning(now, loaded.time)
    stored = loaded.codec.store(whole, seen, loaded.hash, world.salt())
    if max(len(stored.public), len(stored.private)) > LARGEST_ENTRY:
        detail = f"That would make an entry of over {LARGEST_ENTRY:,} bytes: do it in parts."
        raise Refusal("entry_too_large", detail)
    try:  # structs are checked only when decoded, and an unreadable entry would stop all loading
        loaded.codec.events_of(stored)
        if seen.events != whole.events:  # a game may have blanked a field that cannot be null
            loaded.codec.seen(stored)
    except Unreadable as error:
        raise Refusal("bad_value", f"That would record a value out of bounds: {error}.") from None
    line = Line.of(stored, replace(whole, hash=stored.hash), replace(seen, hash=stored.hash))
    loaded = loaded.after(line, play.campaign)
    write = loaded.write()
    if people or seed or listing:
        loaded = replace(
            loaded, directory=loaded.directory.including(people), seed=seed or loaded.seed
        )
        write = replace(write, people=people, seed=seed, listing=listing)
    draft.add(loaded, write)
    return seat.at(loaded)


def record_internal(
    draft: Draft,
    seat: Seat,
    command: Command,
    *,
    people: Sequence[Person] = (),
    listing: Listing | None = None,
) -> Seat:
    """Decide and record one of the ledger's own commands."""
    play = begin(seat, draft.ledger.world)
    play.decide(command)
    return record(draft, seat, play, command, people=people, listing=listing)


def _turn_seed(play: Play[Any, Any], old: str, world: World) -> str:
    """Reveal the seed in use, where this store has it, and commit to another."""
    new = world.seed()
    if old:
        play.record(SeedRevealed(old))
    play.record(SeedCommitted(hashing.seed_commitment(new)))
    return new


def _entry(seat: Seat, play: Play[Any, Any], command: Command, time: str, world: World) -> Entry:
    # An entry belongs to the Scene that it was made in, or else to the one that it starts.
    before = seat.loaded.campaign.clock
    clock = before if before.running or not play.clock.running else play.clock
    secrets = tuple(replace(secret, salt=world.salt()) for secret in play.secrets)
    return Entry(
        number=play.entry,
        type=command.type(),
        time=time,
        by=seat.member.id,
        via=seat.via and seat.via.id,
        session=clock.session,
        scene=clock.scene if clock.running else 0,
        events=tuple(play.events),
        throws=tuple(play.throws),
        commitments=tuple(map(hashing.secret_commitment, secrets)),
        command=command,
        secrets=secrets,
    )
