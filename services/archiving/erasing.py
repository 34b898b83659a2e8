"""Erasing a campaign: the one thing that takes entries out of a store."""

from ...domain.core.refusals import Refusal
from ...domain.core.values import Value
from ..engine.errors import NoCampaign
from ..engine.ledger import Ledger
from ..engine.ports import Store
from ..engine.scrubbing import KEPT_BY_POSTGRES, scrub
from ..engine.seats import hash_token

BEYOND_REACH = (
    "Exports, backups and forks that were made earlier still hold it.",
    "So does a character who was imported into another campaign, with this one's id.",
    "Its NATS messages are purged by a relay: at once, or when one next reaches the broker.",
    KEPT_BY_POSTGRES,
)


class Erasure(Value):
    """`remains` says where its words may still be."""

    id: str
    remains: tuple[str, ...]


def erase(ledger: Ledger, campaign: str, confirm: str | None, token: str | None) -> Erasure:
    """Erase a campaign. No entry is read, so this works even if it is damaged or lacks its game.

    Erasing it again finishes whatever an earlier try left undone.
    """
    store = ledger.store
    listing = store.listing(campaign) if campaign.isprintable() else None
    if not (listing and listing.listed) and store.erased_by(campaign) is None:
        raise NoCampaign(campaign)
    if confirm != campaign:
        detail = f"Erasing cannot be undone. Export it first, and confirm with its id: {campaign}."
        raise Refusal("unconfirmed", detail)
    store.erase(campaign, hash_token(token) if token else "")
    ledger.drop(store.erased())
    scrub(store, "The campaign is erased")
    return Erasure(campaign, BEYOND_REACH)


def has_erased(store: Store, campaign: str, token: str) -> bool:
    """Whether this token erased the campaign, and so may repeat the request if a reply is lost."""
    return store.erased_by(campaign) == hash_token(token)
