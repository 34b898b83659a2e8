"""Temporary files, for records too long to hold in memory."""

from collections.abc import Generator
from contextlib import contextmanager
from errno import EDQUOT, EFBIG, ENOENT, ENOSPC
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO

from ..engine.errors import Unavailable

NO_ROOM = ENOSPC, EDQUOT, EFBIG, ENOENT  # `tempfile` raises ENOENT if every folder is full


@contextmanager
def temporary_file(in_memory: int = 0) -> Generator[IO[bytes]]:
    """A file that stays in memory up to `in_memory` bytes. A full disk raises `Unavailable`."""
    try:
        with SpooledTemporaryFile(in_memory) if in_memory else TemporaryFile() as file:
            yield file
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        detail = f"The temporary folder (TMPDIR) has no room: {error.strerror}."
        raise Unavailable(detail) from error
