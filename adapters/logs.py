"""Logging: one JSON object a line on standard error, with credentials and game secrets left out."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from traceback import walk_tb

from ..services.engine.errors import Fault

HIDDEN = "***"

_CREDENTIALS = re.compile(
    r"""(?<=://)[^\s/]+(?=@)          # a URL's user and password, or a broker's token
      | (?<=password=)[^\s&]+
      | (?<=token=)[^\s&]+
      | (?<=bearer\ )\S+
      | kil_[\w-]{20,}""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_EXTRAS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def configure(level: int | str = logging.INFO, *, hide: Iterable[str | None] = ()) -> None:
    """Log JSON lines. `hide` lists secrets that no pattern would find, such as an admin token."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines(hide))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    # `level` applies only to kiledger: below WARNING, libraries log what they send and receive.
    logging.getLogger("kiledger").setLevel(level.upper() if isinstance(level, str) else level)


def scrub(text: str) -> str:
    return _CREDENTIALS.sub(HIDDEN, text)


class JsonLines(logging.Formatter):
    def __init__(self, hide: Iterable[str | None] = ()) -> None:
        super().__init__()
        self._secrets = [secret for secret in hide if secret]

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line: dict[str, object] = {
            "time": time.replace("+00:00", "Z"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._safe(record.getMessage().strip()),
        }
        for name, value in vars(record).items():
            if name not in _NOT_EXTRAS:
                line.setdefault(name, self._safe(value))
        if record.exc_info and (error := record.exc_info[1]):
            line["errors"] = [self._described(cause) for cause in _causes(error)]
        return json.dumps(line, separators=(",", ":"))

    def _safe(self, value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = str(value)
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return scrub(text)

    def _described(self, error: BaseException) -> dict[str, object]:
        frames = [
            f"{frame.f_code.co_filename}:{line} {frame.f_code.co_name}"
            for frame, line in walk_tb(error.__traceback__)
        ]
        described: dict[str, object] = {"type": type(error).__name__, "frames": frames}
        # Any other error's text may quote a game's state, such as a hidden character's name.
        if isinstance(error, Fault | OSError):
            described["detail"] = self._safe(error)
        return described


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set[int]()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
