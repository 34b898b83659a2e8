"""Server-sent events, from a real server."""

import json
import socket
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from urllib.parse import urlsplit

import httpx
import pytest

from kiledger.adapters import watch
from kiledger.adapters.http import feeds, listener
from kiledger.adapters.wiring import open_gateway
from tests.support.servers import serving, wait_until


def opening(http, table, headers=None, **query):
    headers = {"Authorization": f"Bearer {table.token}", **(headers or {})}
    return http.stream("GET", f"/v1/campaigns/{table.id}/stream", headers=headers, params=query)


def status_of(http, table):
    with opening(http, table) as reply:
        return reply.status_code


def entries_in(lines):
    for line in lines:
        if line.startswith("id: "):
            entry = json.loads(next(lines).removeprefix("data: "))
            assert line == f"id: {entry['number']}"
            yield entry


@contextmanager
def following(http, table, headers=None, **query):
    with opening(http, table, headers, **query) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        yield entries_in(reply.iter_lines())


@contextmanager
def raw_stream(url, table, after=0):
    """A stream that is read only as far as its first bytes."""
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        reader.settimeout(30)
        reader.connect(("127.0.0.1", urlsplit(url).port))
        target = f"/v1/campaigns/{table.id}/stream?after={after}"
        headers = f"Host: test\r\nAuthorization: Bearer {table.token}"
        reader.sendall(f"GET {target} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert reader.recv(12) == b"HTTP/1.1 200"
        yield reader


def write_notes(table, count, text="A note."):
    table.call("send_batch", [{"type": "note", "text": text}] * count)


def write_more_than_sockets_hold(table):
    for _ in range(3):
        write_notes(table, 150, "語" * 2000)


def test_a_stream_gives_the_past_and_then_each_entry_as_it_is_committed(request, seln, monkeypatch):
    monkeypatch.setattr(watch, "POLL", 3600)
    write_notes(seln, 230)
    with following(request.getfixturevalue("http"), seln) as stream:
        assert list(islice(stream, seln.last)) == seln.entries()
        for _ in range(3):
            assert seln.do("boost", character="Mei", element="fire") == next(stream)


def test_a_stream_resumes_after_an_entry_and_the_header_outranks_the_query(http, seln):
    with following(http, seln, after=2) as stream:
        assert next(stream)["number"] == 3
    with following(http, seln, {"Last-Event-ID": "3"}, after=1) as stream:
        assert next(stream)["number"] == 4


def test_each_reader_gets_their_own_view_with_changes_if_asked(http, seln, ana):
    after = seln.last
    with (
        following(http, seln, after=after) as whole,
        following(http, seln, after=after, view="table") as shared,
        following(http, ana, after=after) as played,
        following(http, ana, after=after, include="changes") as changed,
    ):
        secret = seln.do("note", text="The abbot lies.", private=True)
        boost = seln.do("boost", character="Mei", element="fire")

        assert list(islice(whole, 2)) == [secret, boost]
        assert list(islice(shared, 2)) == list(islice(played, 2)) == ana.entries(after=after)
        assert next(changed)["type"] == "sealed"
        assert next(changed) == ana.entry(boost["number"])


def test_a_stream_carries_what_another_process_writes(http, seln, settings):
    elsewhere = open_gateway(settings)
    with closing(elsewhere.ledger.store), following(http, seln, after=seln.last) as stream:
        for _ in range(2):
            entry = replace(seln, gateway=elsewhere).do("note", text="From the command line.")
            assert next(stream) == entry


def test_an_idle_stream_has_a_heartbeat(http, seln, monkeypatch):
    monkeypatch.setattr(feeds, "HEARTBEAT", 0.01)
    with opening(http, seln, after=seln.last) as reply:
        assert list(islice(reply.iter_lines(), 6)) == [": keep-alive", ""] * 3


@pytest.mark.parametrize("route", ["revoke_token", "reissue_token"])
def test_a_token_that_stops_working_has_its_streams_closed(http, seln, ana, route):
    with following(http, ana, after=seln.last) as stream:
        seln.call(route, path={"member": "Ana"})
        seln.do("note", text="Not for her.")
        assert list(stream) == []
    assert status_of(http, ana) == 401


def test_a_stream_that_cannot_start_is_refused_with_the_cause(http, seln):
    for table, headers, query, status, cause in [
        (replace(seln, token="wrong"), {}, {}, 401, "token"),
        (replace(seln, id="nowhere"), {}, {}, 404, "no campaign"),
        (seln, {"Last-Event-ID": "soon"}, {}, 400, "Last-Event-ID"),
        (seln, {}, {"aftr": 1}, 400, "after"),
        (seln, {}, {"after": 99}, 409, f"The last entry is {seln.last}"),
    ]:
        with opening(http, table, headers, **query) as reply:
            assert reply.status_code == status
            assert cause in json.loads(reply.read())["detail"]


def test_open_streams_are_limited_for_a_token_and_in_all(http, seln, ana, monkeypatch):
    monkeypatch.setattr(feeds, "MOST_FOR_A_TOKEN", 2)
    monkeypatch.setattr(feeds, "MOST_STREAMS", 3)
    with following(http, seln), following(http, seln):
        with opening(http, seln) as reply:
            assert reply.status_code == 429
            assert json.loads(reply.read())["detail"] == "A token has 2 streams at most."
        with following(http, ana), opening(http, ana) as reply:
            assert json.loads(reply.read())["detail"] == "A server has 3 streams at most."
    wait_until(lambda: status_of(http, seln) == 200, "a place to come free")


def test_many_streams_share_the_reading_of_an_entry(url, seln, monkeypatch):
    reads, frames = [], feeds.frames
    with ExitStack() as stack:
        readers = [stack.enter_context(raw_stream(url, seln, seln.last)) for _ in range(100)]
        monkeypatch.setattr(feeds, "frames", lambda *asked: reads.append(1) or frames(*asked))
        wanted = b"id: %d\n" % seln.do("note", text="For everyone.")["number"]
        for reader in readers:
            with reader.makefile("rb") as lines:
                assert wanted in lines
    assert len(reads) < 10


def test_a_reader_that_stops_reading_is_dropped(url, http, seln, monkeypatch):
    monkeypatch.setattr(listener, "STALL_TIMEOUT", 0.1)
    monkeypatch.setattr(feeds, "MOST_STREAMS", 1)
    write_more_than_sockets_hold(seln)
    with raw_stream(url, seln):
        wait_until(lambda: status_of(http, seln) == 200, "the reader's place to come free")


def test_shutting_down_ends_streams_whether_or_not_they_are_read(
    gateway, settings, seln, monkeypatch
):
    monkeypatch.setattr(listener, "SHUTDOWN_STALL_TIMEOUT", 0.1)
    write_more_than_sockets_hold(seln)
    with ExitStack() as stack:
        with serving(gateway, settings) as url:
            stack.enter_context(raw_stream(url, seln))
            http = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=30))
            stream = stack.enter_context(following(http, seln, after=seln.last))
        assert list(stream) == []


def test_without_a_server_the_stream_ends_at_the_present(seln):
    write_notes(seln, 120)
    lines = iter(seln.call("follow_entries", after=1).decode().splitlines())
    assert list(entries_in(lines)) == seln.entries(after=1)


def ticket_of(table):
    return table.call("make_stream_ticket")["ticket"]


def test_a_ticket_opens_its_own_view_of_one_stream_and_nothing_else(http, seln, ana):
    secret, base = seln.say("secret note The abbot lies")["number"], f"/v1/campaigns/{seln.id}"
    bot = replace(seln.admit("Herald", "bot"), on_behalf_of="Ana")

    for place in (seln, seln.shared, ana, bot):
        query = {"ticket": ticket_of(place), "after": secret - 1}
        with http.stream("GET", f"{base}/stream", params=query) as reply:
            assert ("abbot" in next(entries_in(reply.iter_lines()))["text"]) == (place is seln)
    ticket, hers = ticket_of(seln), ticket_of(ana)
    assert http.get(base, params={"ticket": ticket}).status_code == 401
    assert http.get(base, headers={"Authorization": f"Bearer {ticket}"}).status_code == 401
    for forged in ("", "x", ticket.partition(".")[0] + "." + hers.partition(".")[2]):
        assert http.get(f"{base}/stream", params={"ticket": forged}).status_code == 401


def test_a_ticket_runs_out_but_its_stream_lasts_as_long_as_the_token(http, seln, ana, monkeypatch):
    world, url = seln.gateway.ledger.world, f"/v1/campaigns/{seln.id}/stream"
    query = {"ticket": ticket_of(ana), "after": seln.last}
    with http.stream("GET", url, params=query) as reply:
        entries, later = entries_in(reply.iter_lines()), world.now() + timedelta(minutes=5)
        monkeypatch.setattr(world, "now", lambda: later)

        assert http.get(url, params=query).status_code == 401
        assert seln.say("note Still here")["number"] == next(entries)["number"]
        fresh = ticket_of(ana)
        seln.call("reissue_token", path={"member": "Ana"})
        assert [*entries] == []
    assert http.get(url, params={"ticket": fresh}).status_code == 401


def test_a_follower_whose_last_entry_has_another_hash_is_told_so(http, seln):
    second, third = (seln.entry(number)["hash"] for number in (2, 3))

    with opening(http, seln, after=2, hash=third) as reply:
        assert (reply.status_code, json.loads(reply.read())["code"]) == (409, "stale")
    with following(http, seln, after=2, hash=second, include="patch") as entries:
        assert next(entries) == seln.entries(after=2, include="patch")[0]
    with following(http, seln, {"Last-Event-ID": "3"}, after=2, hash=second) as entries:
        assert next(entries)["number"] == 4
