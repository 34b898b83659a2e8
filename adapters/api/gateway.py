"""Taking a request through its route: authorize the caller, decode the input, and run it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ...domain.core.refusals import Forbidden, Malformed
from ...services.archiving.erasing import has_erased
from ...services.engine.decoding import parse_json, read
from ...services.engine.errors import TooLarge, Unauthenticated, Unfinished
from ...services.engine.ledger import Draft, Ledger
from ...services.engine.loaded_campaign import LoadedCampaign
from ...services.engine.seats import Seat, seat
from ...services.playing.handlers import made_up_key
from ...services.playing.members import Admin
from ...services.playing.rate_limit import RateLimit
from .routes import Call, Nothing, Request, Route, Who

LONGEST_KEY = 200


class Gateway:
    """The whole API, synchronously. `problem_of` turns the errors that it raises into replies."""

    def __init__(self, ledger: Ledger, admin: Admin, rate_limit: RateLimit | None = None) -> None:
        self.ledger = ledger
        self.admin = admin
        self.rate_limit = RateLimit(0) if rate_limit is None else rate_limit

    def handle(self, route: Route, request: Request) -> Any:
        while True:
            with suppress(Unfinished):
                return self.step(route, request)

    def step(self, route: Route, request: Request) -> Any:
        """Like `handle`, but a long read does one step of its work and raises `Unfinished`."""
        if route.writes:
            return self.ledger.write(self.job(route, request))
        self._count(route, request)
        return route.run(self.open(route, request, self.ledger.load, _key(request)))

    def job(self, route: Route, request: Request) -> Callable[[Draft], Any]:
        """A writing route as a job. Its retries share one idempotency key and one rate count."""
        self._count(route, request)
        key = _key(request)

        def run(draft: Draft) -> Any:
            call = self.open(route, request, draft.load, key)
            call.draft = draft
            return route.run(call)

        return run

    def open(
        self, route: Route, request: Request, load: Callable[[str], LoadedCampaign], key: str
    ) -> Call[Any, Any]:
        """Build a route's `Call`. It authorizes first, so validation tells a stranger nothing."""
        seated = self.authorize(route, request, load)
        if route.method != "GET" and not (0 < len(key) <= LONGEST_KEY and key.isprintable()):
            raise Malformed(f"An Idempotency-Key is 1 to {LONGEST_KEY} printable characters.")
        parameters = dict(request.query)
        if parameters.pop("view", "table") not in ("table", "storyteller"):
            raise Malformed("view is table, or else left out.")
        query = read(parameters, route.query, strict=False)
        call = Call(self.ledger, request, query, _body(route, request.body), key)
        if seated:
            call.seat = seated
        return call

    def authorize(
        self, route: Route, request: Request, load: Callable[[str], LoadedCampaign]
    ) -> Seat | None:
        """Check that the caller may use the route. Gives their seat, if it is a campaign's."""
        caller = request.caller
        if route.who is Who.ANYONE:
            return None
        if not (caller.token or caller.operator or caller.ticket_for):
            raise Unauthenticated("Send a token, as Authorization: Bearer TOKEN.")
        if route.who is Who.ADMIN:
            if not (caller.operator or self.admin.accepts(caller.token or "")):
                raise Unauthenticated("That takes the admin token.")
            return None
        if route.who is Who.KEEPER and self._may_erase_without_a_seat(request):
            return None
        if request.query.get("view") == "table":
            caller = replace(caller, table_view=True)
        seated = seat(load(request.path["campaign"]), caller)
        if route.who in (Who.STORYTELLER, Who.KEEPER):
            seated.require_storyteller()
        if route.who is Who.KEEPER:
            seated.require_in_person()
        if route.who is Who.HOST and not seated.is_trusted_bot:
            seated.require_storyteller()
        if route.who is Who.ACTOR and seated.member.role == "spectator":
            raise Forbidden("A spectator only reads.")
        if route.who is Who.ACTOR and seated.member.role == "bot":
            raise Forbidden("A bot acts only for a player: send On-Behalf-Of.")
        return seated

    def _may_erase_without_a_seat(self, request: Request) -> bool:
        caller, campaign = request.caller, request.path["campaign"]
        if caller.operator:
            return caller.member is None and caller.on_behalf_of is None
        token = caller.token or ""
        return self.admin.accepts(token) or has_erased(self.ledger.store, campaign, token)

    def recognizes(self, request: Request) -> bool:
        """Whether the token is a member's, going by the campaign in memory. It does no I/O."""
        loaded = self.ledger.in_memory(request.path.get("campaign", ""))
        return bool(loaded and request.caller.token_hash in loaded.directory.by_token)

    def _count(self, route: Route, request: Request) -> None:
        if route.counts_as and request.caller.token:
            self.rate_limit.count(request.caller.token, route.counts_as)


def _key(request: Request) -> str:
    return made_up_key() if request.key is None else request.key


def check_size(route: Route, size: int) -> None:
    if size > route.largest_body:
        raise TooLarge(f"The body is over this route's limit of {route.largest_body:,} bytes.")


def _body(route: Route, data: bytes) -> Any:
    check_size(route, len(data))
    if route.body is Nothing:
        return Nothing()
    document = parse_json(data)
    return document if route.body is object else read(document, route.body)
