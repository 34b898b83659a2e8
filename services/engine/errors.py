"""Refusals that come from the ledger itself, not from a game's rules."""

from ...domain.core.refusals import Missing, Refusal


class NoCampaign(Missing):
    """It never was, or it has been erased, perhaps in the middle of this request."""

    def __init__(self, campaign: str) -> None:
        super().__init__("unknown_campaign", f"There is no campaign {campaign[:80]}.")


class Unauthenticated(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("unauthenticated", detail)


class TooLarge(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)


class UrlTooLong(TooLarge):
    pass


class HeadersTooLarge(TooLarge):
    pass


class TooSlow(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("too_slow", detail)


class TooFast(Refusal):
    """Past a limit on how often, or how many at once."""


class Unfinished(Exception):
    """A read has done and kept one step of some long work. Run it again, and it goes on."""

    def __init__(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class Fault(Exception):
    """The ledger could not do its job. Unlike a refusal, it says nothing about the request."""

    code: str


class Unavailable(Fault):
    """The store cannot be reached or written. A write may or may not have gone through."""

    code = "unavailable"


class GameUnavailable(Fault):
    """A campaign's game is not installed here, or cannot be loaded. Its record is intact."""

    code = "game_unavailable"


class Damaged(Fault):
    """A stored entry cannot be read, or is not what its hash says."""

    code = "damaged"

    def __init__(self, campaign: str, entry: int, why: str) -> None:
        super().__init__(f"Entry {entry} of campaign {campaign} is damaged: {why}")
        self.campaign, self.entry = campaign, entry
