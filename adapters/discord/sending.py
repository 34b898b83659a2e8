"""Sending a user's command, and telling them what the channel will not."""

from contextlib import suppress

from ...domain.core.values import plain
from ..api.calling import body_of
from ..cli.views.text import Json, heading, label
from ..client import AuditEntry, Problem
from . import wording
from .components import Button
from .exchange import Exchange, Refused
from .markdown import clipped, escaped

MOST_DEPENDENTS = 10
MUTED = (
    "The bot may not post in this channel. "
    "Once it has View Channel and Send Messages here, it will catch up."
)


async def send(
    exchange: Exchange, command: str | Json, *, expect: int | None = None, quiet: bool = False
) -> None:
    """Record a command; the feed posts its entry. If `quiet`, reply only with something to add."""
    seat = await exchange.seat()
    try:
        entry = await seat.send(command, key=exchange.key, expect=expect)
    except Problem as problem:
        if problem.code == "has_dependents":
            await _offer_choice(exchange, command, problem)
            return
        if problem.code == "stale":
            raise Refused("Play has moved on, so nothing was recorded. Send it again.") from None
        exchange.may_have_recorded = getattr(problem, "sent", True)
        raise
    lines, buttons = list[str](), list[Button]()
    if (await exchange.member()).role == "storyteller":
        with suppress(Problem):  # it is recorded, and must not be answered as a failure
            lines, buttons = await _for_the_storyteller(exchange, entry)
    lines += [escaped(entry.notice)] if entry.notice else []
    lines += [MUTED] if exchange.channel in exchange.campaigns.muted else []
    if lines or buttons or not quiet:
        await exchange.reply([f"Recorded as entry {entry.number}.", *lines], buttons)


async def _for_the_storyteller(
    exchange: Exchange, entry: AuditEntry
) -> tuple[list[str], list[Button]]:
    lines, buttons = list[str](), due_buttons(exchange, entry)
    if (await exchange.bot_seat.entry(entry.number)).text != entry.text:
        lines.append(f"In your view: {escaped(entry.text)}")
    if buttons:
        lines.append("Later entries hung on the old outcome. These remedies are still due:")
    if entry.concerns and entry.type != "flag":
        flagged = {flag.flagged for flag in (await exchange.bot_seat.state()).flags}
        buttons += [close_flag_button(exchange, n) for n in entry.concerns if n in flagged]
    return lines, buttons


def due_buttons(exchange: Exchange, entry: AuditEntry) -> list[Button]:
    """A button for each remedy that a correction leaves due to another entry."""
    commands: list[Json] = [plain(body_of(command)) for command in entry.remedies]
    return [exchange.offers.either({_remedy_name(command): command})[0] for command in commands]


def close_flag_button(exchange: Exchange, flagged: int) -> Button:
    close = {f"Close the flag on {flagged}": {"type": "close_flag", "entry": flagged}}
    return exchange.offers.either(close)[0]


def _remedy_name(command: Json) -> str:
    name = f"{heading(command['type'])} {command.get('entry') or ''}".strip()
    return f"{name}: {label(command['mistake'])}" if command.get("mistake") else name


async def _offer_choice(exchange: Exchange, sent: str | Json, problem: Problem) -> None:
    seat, dependents = await exchange.seat(), problem.body.get("dependents", [])
    last = (await seat.state()).entry
    command: Json = plain(body_of(await seat.parse(sent))) if isinstance(sent, str) else sent
    lines = ["Nothing was recorded, because later entries depend on that change:"]
    for dependent in dependents[:MOST_DEPENDENTS]:
        lines.append(wording.entry_line(await seat.entry(dependent["entry"]), 800))
        lines.append(f"> {clipped(escaped(dependent['text']), 400)}")
    if dependents[MOST_DEPENDENTS:]:
        lines.append(f"And {len(dependents) - MOST_DEPENDENTS} more.")
    choices = {"Void them too": command | {"dependents": "void"}}
    if problem.body.get("can_keep") is not False:
        choices["Keep them as played"] = command | {"dependents": "keep"}
    # The choice is about these entries, and a later `undo` would even have another target.
    await exchange.reply(lines, exchange.offers.either(choices, last))
