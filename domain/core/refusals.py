"""The errors with which a request is refused. A refusal records nothing."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """The rules do not allow it. `code` is stable; `detail` is for a player to act on."""

    def __init__(self, code: str, detail: str, **extras: object) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extras = extras

    def advise(self, advice: str) -> None:
        """Add a sentence, from a caller that knows more of what was meant."""
        self.detail += f" {advice}"
        self.args = (self.detail,)


class Malformed(Refusal):
    """The request cannot be read."""

    def __init__(self, detail: str, **extras: object) -> None:
        super().__init__("malformed", detail, **extras)


class Forbidden(Refusal):
    """This member may not do that."""

    def __init__(self, detail: str) -> None:
        super().__init__("forbidden", detail)


class Conflict(Refusal):
    """The request clashes with something else in the ledger."""


class Gone(Refusal):
    """The subject of the request has been voided, or has come to an end."""


class Missing(Gone):
    """The subject of the request is unknown, or hidden from the caller."""


class Misnamed(Missing):
    """Nothing goes by that name."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, to append to a detail; or nothing."""
    by_key = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word.casefold()[:80], by_key, n=1)
    return f" Did you mean {by_key[nearest[0]]}?" if nearest else ""


def check_limit(count: int, most: int, nouns: str, holder: str, advice: str = "") -> None:
    """Refuse what would make `count` of something. The code is `too_many_` and the `nouns`."""
    if count > most:
        detail = f"{holder} has {most} {nouns} at most{advice and ': '}{advice}."
        raise Refusal(f"too_many_{nouns.lower()}", detail)
