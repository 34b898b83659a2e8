"""Reading and writing the files that a command names. `-` is standard input or output."""

import errno
import os
import shutil
import sys
from codecs import iterdecode
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated

import typer

from ...domain.core.refusals import Malformed
from ..store.sqlite import MARK, refuse_companion
from .terminal import err, print_json, progress, safe, say

STANDARD = Path("-")
_EXPORT = b'{"format":"kiledger-export"'

Target = Annotated[
    Path, typer.Argument(help="The file to write; else standard output.", show_default=False)
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


@contextmanager
def reading(path: Path, label: str) -> Generator[IO[bytes]]:
    """A file to read, with a bar that follows the reading where there is a terminal for it."""
    from rich.progress import wrap_file

    if path == STANDARD:
        yield sys.stdin.buffer
        return
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if not (size and err.is_terminal):
            yield file
            return
        with wrap_file(file, size, description=label, console=err, transient=True) as watched:
            yield watched


def _show(chunks: Iterable[bytes]) -> None:
    """Write to standard output: byte for byte, unless that is a terminal."""
    if sys.stdout.isatty():
        sys.stdout.writelines(safe(text.replace("\r", "")) for text in iterdecode(chunks, "utf-8"))
    else:
        sys.stdout.buffer.writelines(chunks)
    sys.stdout.flush()


def _begins(path: Path, mark: bytes) -> bool:
    with suppress(OSError):
        if path.is_file():  # reading a pipe would consume its bytes
            with path.open("rb") as file:
                return file.read(len(mark)) == mark
    return False


def _is_a_store(path: Path) -> bool:
    # A store in use is not opened: closing the file would drop this process's SQLite locks.
    return os.path.lexists(f"{os.path.realpath(path)}-wal") or _begins(path, MARK)


def refuse_store(path: Path) -> None:
    """Refuse a store or a backup where an export is wanted. They are easily confused."""
    if _is_a_store(path):
        raise Malformed(
            f"{path} is a store or a backup, not an export. "
            "A store goes after --store, and kiledger restore makes one from a backup."
        )


def refuse_export(path: Path) -> None:
    """Refuse an export where another kind of file is wanted, and say which command takes it."""
    if not _is_a_store(path) and _begins(path, _EXPORT):
        raise Malformed(f"{path} is an export: kiledger import takes it.")


def save(chunks: Iterable[bytes], path: Path, *, force: bool) -> int:
    """Write a file whole or not at all, and say how many bytes it has."""
    if path.exists() and not path.is_file():  # a pipe or a device is not to be replaced
        with path.open("wb") as device:
            return sum(map(device.write, chunks))
    refuse_companion(path)
    if path.exists() and _is_a_store(path):
        raise FileExistsError(errno.EEXIST, "it is a store, which is never replaced", str(path))
    if path.exists() and not force:
        raise FileExistsError(errno.EEXIST, "it exists already; --force replaces it", str(path))
    target = path.resolve()
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)  # a private file stays private
            size = sum(map(file.write, chunks))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
    return size


def watched(chunks: Iterable[bytes], label: str, lines: int) -> Iterator[bytes]:
    """A download, with a bar that counts its lines if their number is known."""
    with progress(label) as report:
        done = 0
        for chunk in chunks:
            yield chunk
            if lines:
                report(done := done + chunk.count(b"\n"), lines)


def deliver(chunks: Iterable[bytes], file: Path, *, force: bool, as_json: bool) -> None:
    if file == STANDARD:
        _show(chunks)
        return
    size = save(chunks, file, force=force)
    if as_json:
        print_json({"file": safe(file), "bytes": size})
    else:
        say(f"Wrote {file}: {size:,} bytes.")
