"""Idempotency keys for forks and imports.

A retry has to get the copy's token again, and the store keeps only hashes of tokens. So the token
is derived from the caller's own token and key, which are not kept, and from a salt, which is.
"""

import hmac
from base64 import urlsafe_b64encode

import msgspec

from ...domain.core.refusals import Refusal
from ...domain.core.values import Value
from ..engine import hashing
from ..engine.codec import encode
from ..engine.ports import Store
from ..playing.members import OpenedCampaign


class _Kept(Value):
    campaign: str
    request: str
    salt: str


class CopyKey:
    """`scope` is whose key it is, and `request` a digest of what was asked."""

    def __init__(self, scope: str, key: str, request: str) -> None:
        self._secret, self._request = encode((scope, key)), request
        self._name = f"copy:{hashing.digest(self._secret)}"

    def token(self, salt: str) -> str:
        mac = hmac.digest(self._secret, salt.encode(), "sha256")
        return f"kil_{urlsafe_b64encode(mac[:24]).decode()}"

    def setting(self, campaign: str, salt: str) -> tuple[str, str]:
        """What to store with the entry that lists the copy."""
        return self._name, encode(_Kept(campaign, self._request, salt)).decode()

    def first_answer(self, store: Store) -> OpenedCampaign | None:
        if (stored := store.setting(self._name)) is None:
            return None
        kept = msgspec.json.decode(stored, type=_Kept)
        if kept.request != self._request:
            raise Refusal("key_reused", "That Idempotency-Key was used for another request.")
        copy = store.listing(kept.campaign)
        return copy and OpenedCampaign(copy.id, copy.name, copy.system, self.token(kept.salt))
