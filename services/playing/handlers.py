"""Sending commands, one at a time or in a batch, and previewing a roll."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import field
from msgspec.structs import replace

from ...domain.common.ledger import Archive
from ...domain.common.reasons import Explained, ReasonGiven
from ...domain.common.reveal import check_nothing_retold
from ...domain.common.whispers import Whispered
from ...domain.core import access, names
from ...domain.core.commands import Access, Command, Nesting
from ...domain.core.dice import Dice, TableDice
from ...domain.core.entries import Record
from ...domain.core.odds import Preview
from ...domain.core.play import Play
from ...domain.core.references import resolve
from ...domain.core.refusals import Conflict, Missing, Refusal
from ...domain.core.state import Campaign
from ...domain.core.values import Kind, Value
from ...projections.audit import AuditEntry, audit_entry
from ...projections.table_view import split
from ..engine import hashing, recording
from ..engine.bearers import bearers_in
from ..engine.codec import encode
from ..engine.history import Past
from ..engine.ledger import Draft
from ..engine.mended import whole_before
from ..engine.ports import Receipt, World
from ..engine.seats import Seat, find_member

LARGEST_BATCH = 1000

# Makes a command when its turn comes, so that shorthand is read with the names then in play.
Pending = Callable[[Seat], Command | Explained]


def made_up_key() -> str:
    """An idempotency key for a request that has none.

    Keys start with the time, so inserts land at the end of the index.
    """
    return f"{time.time_ns():x}{random.getrandbits(32):08x}"


class Terms(Value):
    """A repeated `key` gets the first answer. `expect` is what the last entry must be."""

    key: str = field(default_factory=made_up_key)
    expect: int | None = None


def execute(draft: Draft, seat: Seat, command: Command, terms: Terms) -> AuditEntry:
    return send(draft, seat, command, lambda _: command, terms)


def send(draft: Draft, seat: Seat, request: object, pending: Pending, terms: Terms) -> AuditEntry:
    """Record one command, once for its key.

    `request` is what the caller sent, to tell a retry from another use of the key.
    """
    return _once(draft, seat, request, terms, lambda: _play(draft, seat, pending(seat)))[0]


def batch(
    draft: Draft, seat: Seat, request: object, pending: Sequence[Pending], terms: Terms
) -> list[AuditEntry]:
    """Record all of these commands or none.

    Only typed dice are taken, since a refused batch would show the server's dice for free.
    """
    seat.require_storyteller()
    check_batch_size(len(pending))

    def play_all() -> Seat:
        latest = seat
        for index, make in enumerate(pending):
            try:
                latest = _play(draft, latest, make(latest), TableDice())
            except Refusal as refusal:
                refusal.extras["index"] = index
                raise
        return latest

    return _once(draft, seat, request, terms, play_all)


def check_batch_size(size: int) -> None:
    if not 1 <= size <= LARGEST_BATCH:
        raise Refusal("batch_size", f"A batch holds 1 to {LARGEST_BATCH:,} commands, not {size:,}.")


def preview(seat: Seat, command: Command, world: World) -> Preview:
    play = recording.begin(seat, world, TableDice())
    play.sees_all = seat.sees_all
    return admit(seat, play, command, sees_all=seat.sees_all).preview(play)


def _once(
    draft: Draft, seat: Seat, request: object, terms: Terms, act: Callable[[], Seat]
) -> list[AuditEntry]:
    loaded, asked = seat.loaded, hashing.digest(encode((seat.member.id, request)))[:16]
    receipt = draft.ledger.store.receipt(loaded.id, seat.holder.id, terms.key)
    if receipt and receipt.last > loaded.number:  # another process has recorded it
        seat = seat.at(draft.ledger.load(loaded.id))
    if receipt and receipt.request != asked and not _is_recorded_in(seat, request, receipt):
        raise Refusal("key_reused", "That Idempotency-Key was used for another command.")
    if receipt is None:
        if terms.expect not in (None, loaded.number):
            detail = f"The last entry is {loaded.number}, not {terms.expect}."
            raise Conflict("stale", detail, entry=loaded.number)
        seat = act()
        receipt = Receipt(seat.holder.id, terms.key, asked, loaded.number + 1, seat.loaded.number)
        draft.writes[-1] = replace(draft.writes[-1], receipt=receipt)
    entries = seat.past.entries(receipt.first - 1, receipt.last)
    replies = [audit_entry(Record(entry), (), seat.members, seat.past) for entry in entries]
    if draft.warning:
        replies[0] = replace(replies[0], notice=draft.warning)
    elif replies[0].sealed and not (seat.sees_all or seat.shared) and _whispered(seat, receipt):
        told = "Your whisper is sent to the Storyteller. The table sees only a sealed entry."
        replies[0] = replace(replies[0], notice=told)
    return replies


def _is_recorded_in(seat: Seat, request: object, receipt: Receipt) -> bool:
    """Whether a receipt's entry holds this very command, though their digests differ.

    A digest from an earlier release lacks the fields that its command has gained since.
    """
    entry = Past(seat.loaded, sees_all=True).entry(receipt.first)
    if not (isinstance(request, Command) and entry.by == seat.member.id):
        return False
    with suppress(Refusal):
        then = seat.past.whole_at(receipt.first - 1)
        meant = resolve_at(seat, request, then, sees_all=seat.sees_all)
        return receipt.first == receipt.last and meant == entry.command
    return False


def _whispered(seat: Seat, receipt: Receipt) -> bool:
    return bool(Past(seat.loaded, sees_all=True).entry(receipt.first).first(Whispered))


def _play(draft: Draft, seat: Seat, sent: Command | Explained, dice: Dice | None = None) -> Seat:
    loaded = seat.loaded
    command, reason = sent if isinstance(sent, Explained) else (sent, None)
    play = recording.begin(seat, draft.ledger.world, dice)
    try:
        resolved = admit(seat, play, command, sees_all=play.sees_all)
        if loaded.campaign.facts.archived and not isinstance(command, Archive):
            raise Conflict("archived", "The campaign is archived.")
        play.decide(resolved)
        check_nothing_retold(play)
    except Refusal as refusal:
        if play.sees_all and not seat.sees_all:
            raise _fit_to_show(seat, command, refusal) from None
        raise
    if reason:
        play.record(ReasonGiven(reason, secret=_reason_is_secret(seat, play)))
    return recording.record(draft, seat, play, resolved)


def _reason_is_secret(seat: Seat, play: Play[Any, Any]) -> bool:
    """Whether to hide the reason given for an entry.

    A Storyteller's reason could give away what the entry hides. A player's is hidden only if the
    entry is sealed, since its absence would show that something was hidden.
    """
    whole, seen = split(play.so_far().entry, seat.loaded.campaign, play.campaign)
    return whole.sealed or (play.sees_all and (whole.events != seen.events or bool(whole.unseen)))


def admit(seat: Seat, play: Play[Any, Any], command: Command, *, sees_all: bool) -> Command:
    """The command with ids for its names, if it is this member's to send."""
    access.check_kind(seat.member, command, play.table.rules)
    resolved = resolve(command, lambda kind, text: lookup(seat, kind, text, sees_all=sees_all))
    if isinstance(resolved, Nesting):
        then = whole_before(seat, resolved.goes_before(play.history))
        meant = resolve_at(seat, resolved.command, then, sees_all=sees_all)
        resolved = replace(resolved, command=meant.as_recorded())
    access.check_actors(play, resolved)
    return resolved.as_recorded()


def resolve_at(
    seat: Seat, command: Command, then: Campaign[Any, Any], *, sees_all: bool
) -> Command:
    """The command with ids for its names, as they were `then`, or else as they are now.

    A foe may have left since, and another taken its name.
    """

    def named(kind: Kind, text: str) -> str:
        if kind != "member" and text in _in_play(seat.loaded.campaign, kind, sees_all=sees_all):
            return text
        try:
            return lookup(seat, kind, text, sees_all=sees_all, campaign=then)
        except Missing:
            return lookup(seat, kind, text, sees_all=sees_all)

    return resolve(command, named)


def lookup(
    seat: Seat, kind: Kind, text: str, *, sees_all: bool, campaign: Campaign[Any, Any] | None = None
) -> str:
    """The id that a name means, among those that this view knows of."""
    loaded, campaign = seat.loaded, campaign or seat.loaded.campaign
    if kind == "member":
        return find_member(loaded, text).id
    noun = names.noun_for(kind, loaded.game.thing)
    known = _in_play(campaign, kind, sees_all=sees_all)
    if kind != "thing" and text not in known:
        text = campaign.bound_to(text, hidden=sees_all) or text
    return names.match(text, known, noun, bearers_in(loaded, sees_all=sees_all))


def _in_play(campaign: Campaign[Any, Any], kind: Kind, *, sees_all: bool) -> Mapping[str, str]:
    if kind == "actor":
        characters = _in_play(campaign, "character", sees_all=sees_all)
        return {**characters, **_in_play(campaign, "thing", sees_all=sees_all)}
    if kind == "thing":
        return (campaign.table if sees_all else campaign.table.conceal()).things()
    return {id: c.name for id, c in campaign.characters.items() if sees_all or not c.hidden}


def _fit_to_show(seat: Seat, command: Command, refusal: Refusal) -> Refusal:
    """The refusal for a Storyteller in the table's view: no more than a player could be told."""
    play = recording.begin(seat, World(), TableDice())
    play.sees_all = False
    try:
        resolved = admit(seat, play, command, sees_all=False)
        if command.access is not Access.STORYTELLER:
            play.decide(resolved)
    except Refusal as public:
        if public.code != "typed_dice_only":
            return public
    return masked(refusal)


def masked(refusal: Refusal) -> Refusal:
    """A refusal with its reason and code withheld, since either could tell a secret.

    A conflict keeps its code, so that it can be resolved.
    """
    detail = "Refused: the Storyteller's own view says why."
    return (
        Conflict(refusal.code, detail)
        if isinstance(refusal, Conflict)
        else Refusal("refused", detail)
    )
