"""The linked channels' campaigns, and what the bot keeps of them in memory."""

import asyncio

from ..api.systems import System
from ..client import Campaign, Client
from .links import Link, Links


class Campaigns:
    def __init__(self, client: Client, links: Links) -> None:
        self.client, self.links = client, links
        self.changed = asyncio.Event()  # set when a channel is linked or unlinked
        self.muted = set[int]()  # the channels in which Discord does not let the bot post
        self._seats: dict[tuple[str, str], Campaign] = {}
        self._systems: dict[str, System] = {}

    def seat(self, link: Link) -> Campaign:
        """The bot's own seat. It is cached, since a new one first has to ask which game it is."""
        key = link.campaign, link.token
        return self._seats.setdefault(key, self.client.campaign(*key))

    async def system(self, name: str) -> System:
        if name not in self._systems:
            self._systems[name] = await self.client.system(name)
        return self._systems[name]

    def link(self, channel: int, link: Link) -> None:
        self.links.channels[channel] = link
        self._save(channel)

    def unlink(self, channel: int) -> None:
        if link := self.links.channels.pop(channel, None):
            self._seats.pop((link.campaign, link.token), None)
        self._save(channel)

    def _save(self, channel: int) -> None:
        self.muted.discard(channel)
        self.changed.set()
        self.links.save()
