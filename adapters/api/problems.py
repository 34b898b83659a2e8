"""Errors on the wire: RFC 9457 problems, with a stable `code`."""

import logging
from http import HTTPStatus
from typing import Any

from ...domain.core.refusals import Conflict, Forbidden, Malformed, Missing, Refusal
from ...services.engine import errors
from ...services.engine.errors import Fault

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type[Exception], int] = {
    Malformed: 400,
    errors.Unauthenticated: 401,
    Forbidden: 403,
    Missing: 404,
    errors.TooSlow: 408,
    Conflict: 409,
    errors.TooLarge: 413,
    errors.UrlTooLong: 414,
    Refusal: 422,
    errors.TooFast: 429,
    errors.HeadersTooLarge: 431,
    errors.Unavailable: 503,
}

log = logging.getLogger("kiledger")


class Problem(Exception):
    """A refusal or a fault. `body` has any further fields, such as `dependents`."""

    def __init__(self, body: dict[str, Any]) -> None:
        super().__init__(body["detail"])
        self.body = body
        self.status: int = body["status"]
        self.code: str = body["code"]
        self.detail: str = body["detail"]

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a problem be pickled, so that it can cross between the processes of a pool."""
        return Problem, (self.body,)


def problem(status: int, code: str, detail: str, **extras: object) -> dict[str, Any]:
    title = HTTPStatus(status).phrase
    return {
        "type": "about:blank",
        "title": title,
        "status": status,
        "code": code,
        "detail": detail,
        **extras,
    }


def explained(error: Refusal | Fault) -> dict[str, Any]:
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 500)
    if isinstance(error, Refusal):
        return problem(status, error.code, error.detail, **error.extras)
    return problem(status, error.code, str(error))


def problem_of(error: BaseException) -> dict[str, Any]:
    """What a server answers to any error. All but refusals are logged."""
    if isinstance(error, Fault):
        log.error("%s", error)
    if isinstance(error, Refusal | Fault):
        return explained(error)
    log.error("unexpected error", exc_info=error)
    return problem(500, "internal", "Something went wrong inside kiledger; its log says what.")
