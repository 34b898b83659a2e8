"""Posting a campaign's entries to its channel, once and in order, and marking the earlier ones."""

import asyncio
import logging
from contextlib import aclosing, suppress

import discord

from ..client import AuditEntry, Patience, Problem
from . import wording
from .campaigns import Campaigns
from .components import view_of
from .links import Link, Posted, new_epoch
from .markdown import digest
from .posts import Post, Posts, placeholder

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE = 10003, 10008  # Discord's codes
LONGEST_NONCE = 25
HASH_KEPT = 8
# Pauses long enough that a channel closed to the bot cannot reach Discord's limit on refusals.
RETRIES = Patience(first_pause=1, longest_pause=60)

log = logging.getLogger("kiledger.discord")


async def feed_channels(bot: discord.Client, campaigns: Campaigns) -> None:
    """Keep a task for each linked channel, so that none can hold up another."""
    running: dict[int, tuple[Link, asyncio.Task[None]]] = {}
    async with asyncio.TaskGroup() as tasks:
        while True:
            campaigns.changed.clear()
            linked = campaigns.links.channels
            for channel, (link, task) in [*running.items()]:
                if linked.get(channel) is not link:
                    task.cancel()
                    del running[channel]
            for channel, link in linked.items():
                if channel not in running and not link.revoked:
                    feed = Feed(bot, campaigns, channel, link)
                    running[channel] = link, tasks.create_task(feed.run())
            await campaigns.changed.wait()


class Feed:
    def __init__(self, bot: discord.Client, campaigns: Campaigns, channel: int, link: Link) -> None:
        self._bot, self._campaigns, self._link = bot, campaigns, link
        self._channel = bot.get_partial_messageable(channel)
        self._seat = campaigns.seat(link).table_view()
        self._pauses = RETRIES.pauses()
        self._in_doubt = True  # whether the next entry may have been posted without being saved

    async def run(self) -> None:
        """Follow the campaign until it, its token or the channel is gone."""
        where = {"channel": self._channel.id, "campaign": self._link.campaign}
        while True:
            try:
                return await self._follow()
            except discord.HTTPException as error:
                if error.code == UNKNOWN_CHANNEL:
                    log.warning("The channel is gone, and so is unlinked.", extra=where)
                    return self._campaigns.unlink(self._channel.id)
                if isinstance(error, discord.Forbidden):
                    self._campaigns.muted.add(self._channel.id)
                log.warning("Discord answered %d (%d).", error.status, error.code, extra=where)
            except Problem as problem:
                log.warning("kiledger answered %s.", problem.code, extra=where)
            except Exception:
                log.exception("Posting failed.", extra=where)
            self._in_doubt = True
            await asyncio.sleep(next(self._pauses))

    async def _follow(self) -> None:
        link = self._link
        while True:
            try:
                async with aclosing(self._seat.follow(after=link.after, hash=link.hash)) as entries:
                    async for entry in entries:
                        await self._deliver(entry)
            except Problem as problem:
                if problem.code == "stale":
                    await self._go_back()
                elif problem.code == "unknown_campaign":
                    return await self._end()
                elif problem.status == 401:
                    return await self._wait_for_a_token()
                else:
                    raise

    async def _deliver(self, entry: AuditEntry) -> None:
        """Post an entry. The position is saved last, so work cut short by a kill is done again."""
        link, state = self._link, await self._seat.state()
        posts = await Posts.now(self._seat, state, await self._campaigns.system(state.system))
        if entry.number not in link.posted:
            link.remember(entry.number, await self._post(entry, await posts.of(entry)))
        await self._mark(entry, posts)
        link.after, link.hash = entry.number, entry.hash
        link.calls = [number for number in posts.calls if number in link.posted]
        self._campaigns.links.save()
        self._campaigns.muted.discard(self._channel.id)
        self._in_doubt, self._pauses = False, RETRIES.pauses()

    async def _post(self, entry: AuditEntry, post: Post) -> Posted:
        hash = entry.hash[:HASH_KEPT]
        if self._in_doubt and (earlier := await self._find(entry.number)):
            return Posted(earlier, hash, "")
        try:
            return Posted(await self._send(post, entry.hash), hash, post.digest)
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            return Posted(await self._send(placeholder(entry), entry.hash), hash, post.digest)

    async def _find(self, entry: int) -> int | None:
        """The entry's message, if it was posted just before a kill.

        A nonce covers that for a few minutes only, and the bot may have been away for longer.
        """
        since = discord.Object(self._link.last_message)
        with suppress(discord.Forbidden):
            async for message in self._channel.history(limit=None, after=since):
                is_post = message.author == self._bot.user and not message.interaction_metadata
                if is_post and message.content.startswith(wording.numbered(entry)):
                    return message.id
        return None

    async def _send(self, post: Post, identity: object) -> int:
        """discord.py sends a nonce with `enforce_nonce`, so a repeat gets the first message."""
        epoch = self._link.epoch
        nonce = digest(self._channel.id, epoch, identity, length=LONGEST_NONCE)
        view = view_of(post.buttons, epoch)
        sent = await self._channel.send(post.content, view=view, nonce=nonce, suppress_embeds=True)
        return sent.id

    async def _mark(self, entry: AuditEntry, posts: Posts) -> None:
        """Edit the messages that this entry may have changed. Any can change a call's odds."""
        link = self._link
        due = {*entry.concerns, *link.calls, *posts.calls}
        # To void a correction changes its roll too, which only the correction names.
        for number in {*entry.concerns} & link.posted.keys():
            due |= {*(await self._seat.entry(number)).concerns}
        for number in sorted(due & link.posted.keys() - {entry.number}):
            await self._edit(link.posted[number], await posts.of(await self._seat.entry(number)))
        if not link.posted[entry.number].digest:
            await self._edit(link.posted[entry.number], await posts.of(entry))

    async def _edit(self, posted: Posted, post: Post) -> None:
        if posted.digest != post.digest:
            message = self._channel.get_partial_message(posted.message)
            view = view_of(post.buttons, self._link.epoch)
            try:
                await message.edit(content=post.content, view=view)
            except discord.HTTPException as error:
                if error.code != UNKNOWN_MESSAGE and error.status != 400:
                    raise
            posted.digest = post.digest

    async def _go_back(self) -> None:
        """After a restore, go on from the last entry that the channel and the store agree on."""
        link, last = self._link, (await self._seat.state()).entry
        oldest = min(link.posted, default=link.after + 1)
        agreed = await self._seat.entry(max(1, min(oldest - 1, last)))
        async for entry in self._seat.entries(after=agreed.number, before=link.after + 1):
            posted = link.posted.get(entry.number)
            if not (posted and entry.hash.startswith(posted.hash)):
                break
            agreed = entry
        link.last_message = await self._announce(
            "The campaign was restored from a backup. "
            f"Messages above for entries after {agreed.number} no longer count."
        )
        link.posted = {n: posted for n, posted in link.posted.items() if n <= agreed.number}
        link.after, link.hash, link.epoch = agreed.number, agreed.hash, new_epoch()
        for posted in link.posted.values():
            posted.digest = ""  # so that an open call gets buttons of the new epoch
        self._campaigns.links.save()

    async def _end(self) -> None:
        with suppress(discord.Forbidden):
            await self._announce("The campaign has been erased, so this channel is unlinked.")
        self._campaigns.unlink(self._channel.id)

    async def _wait_for_a_token(self) -> None:
        with suppress(discord.Forbidden):
            await self._announce(
                "The bot's token for this campaign no longer works. "
                "`/link` with a new one goes on from here, and misses nothing."
            )
        self._link.revoked = True
        self._campaigns.links.save()

    async def _announce(self, news: str) -> int:
        return await self._send(Post(f"**{news}**", []), (news, self._link.hash))
