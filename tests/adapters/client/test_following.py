import asyncio
import json
import random
from contextlib import aclosing
from itertools import count

import pytest

from kiledger.adapters.client import Problem
from kiledger.adapters.client.following import messages
from tests.support.cutter import Fate

# U+2028 ends a line for `str.splitlines`, and for nothing in a stream.
NOTE = {"type": "note", "text": "Ça gronde\u2028火"}


async def take(entries, many):
    async with asyncio.timeout(60), aclosing(entries):
        return [await anext(entries) for _ in range(many)]


def stream_of(*numbers, entries):
    frames = b"".join(b"data: %b\n\n" % json.dumps(entries[n - 1]).encode() for n in numbers)
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: %d\r\n\r\n"
    return Fate(answer=head % len(frames) + frames)


async def test_a_follower_cut_off_at_random_points_sees_each_entry_once_in_order(
    afar, cutter, campaign, seln
):
    dice, last = random.Random(0), seln.last + 60
    ends = ["close", "reset"] * 6
    cutter.plan(
        Fate(dice.randrange(2000), dice.randrange(4000), dice.choice(ends) if n % 12 else "silence")
        for n in count()
    )

    async def play():
        while seln.last < last:
            await campaign.send(NOTE)

    seen, _ = await asyncio.gather(take(afar.follow(after=0), last), play())

    assert [entry.hash for entry in seen] == [entry["hash"] for entry in seln.entries()]
    assert seen[-1].text == seln.entry(last)["text"]
    assert {end for _, end in cutter.cuts} == {"close", "reset", "silence"}


async def test_a_stream_that_repeats_or_skips_is_put_right(afar, cutter, seln):
    cutter.plan([stream_of(1, 1, 2, 4, entries=seln.entries())])

    assert [entry.number for entry in await take(afar.follow(after=0), 4)] == [1, 2, 3, 4]


async def test_following_from_a_state_misses_nothing_done_since(campaign, seln):
    state = await campaign.state()
    seln.do("boost", character="Mei", element="fire")

    (entry,) = await take(campaign.follow(after=state.entry, changes=True), 1)

    assert entry.number == state.entry + 1
    assert "elements.fire.strength" in [change.path for change in entry.changes]


async def test_following_starts_from_now_unless_told_otherwise(campaign, seln):
    before, first = seln.last, asyncio.create_task(take(campaign.follow(), 1))
    while not first.done():
        await campaign.send(NOTE)

    assert first.result()[0].number > before


async def test_following_ends_when_the_token_is_revoked(client, campaign, ana):
    entries = client.campaign(ana.id, ana.token).follow(after=0)
    await anext(entries)
    await campaign.revoke("Ana")

    with pytest.raises(Problem) as raised:
        await take(entries, 100)

    assert raised.value.code == "unauthenticated"


async def test_following_from_an_entry_that_is_not_there_is_refused(campaign, seln):
    with pytest.raises(Problem, match="The last entry is"):
        await take(campaign.follow(after=seln.last + 1), 1)


async def test_only_whole_messages_are_read_however_the_bytes_fall():
    stream = b": beat\n\nevent: later\ndata: x\n\nid: 1\r\ndata: a\r\ndata:b\r\n\r\ndata: cut\n"

    async def bytewise():
        for byte in stream:
            yield bytes([byte])

    assert [data async for data in messages(bytewise())] == [b"a\nb"]
