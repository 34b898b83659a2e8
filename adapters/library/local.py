"""Calling a route in this process, for the library, the command line and the tests alike."""

from typing import Any

from ...domain.core import names
from ...domain.core.refusals import Missing
from ...domain.core.values import plain
from ...services.engine.ports import Store
from ...services.engine.seats import Caller
from ..api.gateway import Gateway
from ..api.routes import Download, Request, Route

OPERATOR = Caller(operator=True)  # whoever can open the store needs no token


def answer(gateway: Gateway, route: Route, request: Request) -> Any:
    """The reply as plain JSON, or a download's chunks.

    The reply is a copy, so nothing that is done to it can reach a campaign held in memory.
    """
    reply = gateway.handle(route, request)
    return reply.chunks if isinstance(reply, Download) else plain(reply)


def find_campaign(store: Store, text: str | None, *, whole: bool = False) -> str:
    """The id of a campaign given by id or name, or of the only one there is.

    With `whole`, the start of a name will not do.
    """
    known = {listing.id: listing.name for listing in store.listings()}
    if text is not None:
        id = names.match(text, known, "campaign")
        if whole and text != id and not names.same(text, [known[id]]):
            detail = f"There is no campaign called {text}. Did you mean {known[id]}?"
            raise Missing("unknown_campaign", detail)
        return id
    if len(known) == 1:
        return next(iter(known))
    ask = f"Say which campaign: {', '.join(known)}." if known else "The store has no campaign yet."
    raise Missing("unknown_campaign", ask)
