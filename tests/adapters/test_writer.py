"""Each campaign's commands are decided in order, and only the commit is shared."""

import asyncio
import json
import threading
from contextlib import closing

import pytest

from kiledger.adapters.api import writer as writer_module
from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.adapters.api.writer import Writer
from kiledger.domain.core.refusals import Refusal
from kiledger.services.engine import ledger as ledger_module
from kiledger.services.engine.errors import TooFast, Unavailable
from kiledger.services.engine.ledger import Ledger
from kiledger.services.engine.seats import Caller
from tests.support.table import Table

NOTE = {"type": "note", "text": "Hello"}
SPEND = {"type": "spend_charge", "character": "Mei", "element": "fire"}


class Job:
    """A command that counts its runs. One that is `held` lasts until it is let go."""

    def __init__(self, table, command=NOTE, *, key=None, held=False):
        body = json.dumps(command).encode()
        request = Request(Caller(table.token), {"campaign": table.id}, body=body, key=key)
        self.campaign, self._run = table.id, table.gateway.job(ROUTES["send_command"], request)
        self.runs, self.started, self.free = 0, threading.Event(), threading.Event()
        if not held:
            self.free.set()

    def __call__(self, draft):
        self.runs += 1
        draft.load(self.campaign)
        self.started.set()
        assert self.free.wait(60)
        return self._run(draft)

    async def has_started(self):
        assert await asyncio.to_thread(self.started.wait, 30)


@pytest.fixture
def send(gateway):
    with closing(Writer(gateway.ledger)) as writer:
        yield lambda job: asyncio.create_task(writer.write(job.campaign, job))


@pytest.fixture
def commits(gateway):
    """The campaigns in each commit."""
    made = []
    gateway.ledger.listeners.append(lambda writes: made.append({w.campaign for w in writes}))
    return made


def write_elsewhere(table):
    Ledger(table.gateway.ledger.store).write(Job(table))


async def test_long_commands_hold_up_only_their_own_campaigns(send, gateway, seln):
    long = [Job(Table.create(gateway), held=True) for _ in range(8)]
    replies = [send(job) for job in long]
    for job in long:
        await job.has_started()

    assert (await asyncio.wait_for(send(Job(seln)), 30)).number == 5

    assert not any(reply.done() for reply in replies)
    for job in long:
        job.free.set()
    assert [entry.number for entry in await asyncio.gather(*replies)] == [2] * 8


async def test_a_command_decided_just_before_a_long_one_is_committed(send, gateway, seln):
    long = Job(Table.create(gateway), held=True)
    quick, slow = send(Job(seln)), send(long)
    assert (await asyncio.wait_for(quick, 30)).number == 5
    long.free.set()
    await slow


async def test_a_long_command_is_decided_once_and_not_overtaken(send, gateway, seln):
    long, later = Job(seln, held=True), [Job(seln) for _ in range(5)]
    replies = [send(job) for job in (long, *later)]
    await send(Job(Table.create(gateway)))
    assert [job.runs for job in later] == [0] * 5

    long.free.set()

    assert [entry.number for entry in await asyncio.gather(*replies)] == [5, 6, 7, 8, 9, 10]
    assert [job.runs for job in (long, *later)] == [1] * 6


async def test_refusals_and_repeats_are_decided_once_and_spoil_nothing(send, seln):
    jobs = [Job(seln, SPEND), Job(seln, SPEND), Job(seln, key="k"), Job(seln, key="k")]

    spent, refused, noted, again = await asyncio.gather(*map(send, jobs), return_exceptions=True)

    assert (spent.number, refused.code, noted.number, again.number) == (5, "no_charge", 6, 6)
    assert ([job.runs for job in jobs], seln.last) == ([1] * 4, 6)


async def test_campaigns_that_are_ready_share_a_commit(send, gateway, commits):
    jobs = [Job(Table.create(gateway)) for _ in range(20)]
    commits.clear()
    await asyncio.gather(*map(send, jobs))
    assert set().union(*commits) == {job.campaign for job in jobs}
    assert len(commits) < len(jobs)


async def test_only_the_campaign_that_another_process_moved_is_decided_again(send, gateway, seln):
    others = [Table.create(gateway) for _ in range(3)]
    write_elsewhere(seln)
    jobs = [Job(table) for table in (seln, *others)]

    entries = await asyncio.gather(*map(send, jobs))

    assert [entry.number for entry in entries] == [6, 2, 2, 2]
    assert [job.runs for job in jobs] == [2, 1, 1, 1]


async def test_a_key_that_another_process_used_gets_its_answer(send, seln):
    Ledger(seln.gateway.ledger.store).write(Job(seln, SPEND, key="k"))
    assert (await send(Job(seln, SPEND, key="k"))).number == seln.last == 5


async def test_a_command_that_is_always_overtaken_elsewhere_is_given_up(send, seln, monkeypatch):
    monkeypatch.setattr(ledger_module, "RETRY_TIME", 0)

    class Overtaken(Job):
        def __call__(self, draft):
            entry = super().__call__(draft)
            write_elsewhere(seln)
            return entry

    with pytest.raises(Unavailable, match="too busy"):
        await send(job := Overtaken(seln))
    assert job.runs == 1
    assert (await send(Job(seln))).number == 6


async def test_a_failed_commit_fails_its_commands_and_frees_their_queues(send, seln, monkeypatch):
    def full(writes):
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):  # noqa: PT012
        patch.setattr(seln.gateway.ledger.store, "append", full)
        await send(Job(seln))
    assert (await send(Job(seln))).number == 5


async def test_hanging_up_keeps_the_order_and_the_queue_is_bounded(send, seln, monkeypatch):
    monkeypatch.setattr(writer_module, "MOST_WAITING", 2)
    first, second = send(long := Job(seln, held=True)), send(Job(seln))
    await long.has_started()
    first.cancel()

    with pytest.raises(TooFast, match="2 commands waiting"):
        await send(Job(seln))

    long.free.set()
    assert (await second).number == 6


async def test_a_refusal_from_a_stale_view_is_not_given(send, seln):
    seln.call("send_command", SPEND)
    undo = Job(seln, {"type": "undo"})
    Ledger(seln.gateway.ledger.store).write(undo)

    assert (await send(Job(seln, SPEND))).number == 7
    with pytest.raises(Refusal):
        await send(Job(seln, SPEND))
