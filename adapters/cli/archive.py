"""Commands that take a campaign out of the store, check it, and bring one in."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from ...domain.refusals import Malformed
from ...projections.statistics import Statistics
from ...projections.verification import Verification
from ...services.export import Export
from ...services.verify import SHORTEST_HEAD, verify_export, verify_store
from ..api.archive import CHUNK
from . import files, filters
from .app import JsonOption, command
from .desk import Desk, LocalDesk
from .files import STANDARD
from .points import FORMS, point
from .reports import show_statistics, show_verification
from .terminal import out, print_json, progress, safe

PANEL = "Check and share"

Target = Annotated[
    Path, typer.Argument(help="The file to write; else standard output.", show_default=False)
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
NewName = Annotated[str | None, typer.Option(help="The new campaign's name.")]


@command(rich_help_panel=PANEL)
def stats(
    desk: Desk,
    character: Annotated[str | None, typer.Option(help="Only this character's rolls.")] = None,
    session: Annotated[int | None, typer.Option(help="Only this Session's rolls.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Dice and outcomes against the odds, and whether the dice look fair."""
    with progress("Counting"):
        found = desk.call("get_statistics", character=character, session=session)
    if as_json:
        print_json(found)
    else:
        show_statistics(msgspec.convert(found, Statistics))


@command(rich_help_panel=PANEL)
def verify(
    desk: Desk,
    file: Annotated[Path | None, typer.Argument(help="An export, to check offline.")] = None,
    head: Annotated[
        str | None, typer.Option(help=f"A hash noted earlier, or its first {SHORTEST_HEAD} digits.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the hashes, the server's dice and the revealed secrets. Exits with 1 on a failure."""
    if file:
        with files.reading(file, "Verifying") as opened:
            found = verify_export(Export(iter(partial(opened.read, CHUNK), b"")), head)
    else:
        found = _verify_campaign(desk, head)
    if as_json:
        print_json(found)
    else:
        show_verification(found)
    if not found.ok:
        raise typer.Exit(1)


def _verify_campaign(desk: Desk, head: str | None) -> Verification:
    if isinstance(desk, LocalDesk) and desk.place.member is None:
        # Not by its route, which has to open the campaign first: a damaged one may not open.
        journal = desk.gateway().ledger.journal(desk.campaign)
        with progress("Verifying") as report:
            return verify_store(journal, head, sees_all=not desk.place.table_view, progress=report)
    with progress("Verifying"):
        found = msgspec.convert(desk.call("verify_campaign", head=head), Verification)
    if not found.ok:
        return found
    # A server's word for itself proves nothing, so its record is checked here too.
    chunks = _watched(desk.call("export_campaign"), "Verifying here", found.checked.entries)
    return verify_export(Export(chunks), head)


@command(rich_help_panel=PANEL)
def export(
    desk: Desk,
    file: Target = STANDARD,
    csv: Annotated[bool, typer.Option("--csv", help="The audit trail; it takes filters.")] = False,
    force: Force = False,
    as_json: JsonOption = False,
    after: filters.After = None,
    before: filters.Before = None,
    character: filters.Character = None,
    by: filters.By = None,
    type: filters.Type = None,
    event: filters.Event = None,
    outcome: filters.Outcome = None,
    session: filters.Session = None,
    scene: filters.Scene = None,
) -> None:
    """Write the whole record as JSON Lines, to verify or import; or the audit trail as CSV."""
    only: dict[str, Any] = {"after": after, "before": before, "character": character, "by": by}
    only |= {"type": type, "event": event, "outcome": outcome}
    only |= {"session": session, "scene": scene}
    given = [name for name, value in only.items() if value is not None]
    csv = csv or file.suffix.lower() == ".csv"
    if given and not csv:
        raise Malformed(f"--{given[0]} goes with --csv: an export has to hold every entry.")
    chunks = desk.call("export_csv" if csv else "export_campaign", **only)
    if file != STANDARD:
        chunks = _watched(chunks, "Exporting", 0 if given else desk.call("get_timeline")["entry"])
    _deliver(chunks, file, force=force, as_json=as_json)


@command(rich_help_panel=PANEL)
def recap(
    desk: Desk,
    file: Target = STANDARD,
    session: Annotated[int | None, typer.Option(help="The latest, if left out.")] = None,
    force: Force = False,
    as_json: JsonOption = False,
) -> None:
    """Retell a Session in Markdown. With --table it holds no secrets, and is fit to share."""
    chunks = desk.call("get_recap", session=session)
    if file == STANDARD and as_json:
        print_json({"markdown": b"".join(chunks).decode()})
    elif file == STANDARD and out.is_terminal:
        from rich.markdown import Markdown

        out.print(Markdown(safe(b"".join(chunks).decode()), hyperlinks=False))
    else:
        _deliver(chunks, file, force=force, as_json=as_json)


@command("import", rich_help_panel=PANEL)
def import_(
    desk: Desk,
    file: Annotated[Path, typer.Argument(help="A Storyteller's export; - for standard input.")],
    name: NewName = None,
    as_json: JsonOption = False,
) -> None:
    """Start a campaign from an export. It is verified first, and kept whole or not at all."""
    with files.reading(file, "Importing") as upload:
        opened = desk.call("import_campaign", upload=upload, name=name)
    _announce("Imported", opened, as_json=as_json)


@command(rich_help_panel=PANEL)
def fork(
    desk: Desk,
    at: Annotated[str | None, typer.Option(help=f"The last moment to keep: {FORMS}.")] = None,
    name: NewName = None,
    as_json: JsonOption = False,
) -> None:
    """Start a new campaign from this one, as it stands or as it stood."""
    with progress("Copying"):
        opened = desk.call("fork_campaign", {"at": at and point(desk, at), "name": name})
    _announce("Forked as", opened, as_json=as_json)


def _watched(chunks: Iterable[bytes], label: str, lines: int) -> Iterator[bytes]:
    """A download, with a bar that counts its lines if their number is known."""
    with progress(label) as report:
        done = 0
        for chunk in chunks:
            yield chunk
            if lines:
                report(done := done + chunk.count(b"\n"), lines)


def _deliver(chunks: Iterable[bytes], file: Path, *, force: bool, as_json: bool) -> None:
    if file == STANDARD:
        files.show(chunks)
        return
    size = files.save(chunks, file, force=force)
    if as_json:
        print_json({"file": safe(file), "bytes": size})
    else:
        out.print(safe(f"Wrote {file}: {size:,} bytes."), soft_wrap=True)


def _announce(done: str, opened: dict[str, str], *, as_json: bool) -> None:
    if as_json:
        print_json(opened)
        return
    lines = (
        f"{done} {opened['name']} ({opened['id']}).",
        f"The Storyteller's token, shown this once: {opened['token']}",
        f"Other members need new tokens: kiledger reissue NAME --campaign {opened['id']}",
    )
    out.print(safe("\n".join(lines)), soft_wrap=True)
