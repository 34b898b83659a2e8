"""Requests that are too large or too slow, as they arrive on a socket."""

import json
import socket
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest

from kiledger.adapters.http import listener, protocol


@pytest.fixture(autouse=True)
def _quick_sweeps(monkeypatch):
    monkeypatch.setattr(listener, "SWEEP_INTERVAL", 0.02)


@pytest.fixture
def connect(url):
    with ExitStack() as stack:

        def connect(sent=b""):
            address = "127.0.0.1", urlsplit(url).port
            connection = stack.enter_context(socket.create_connection(address, 30))
            connection.sendall(sent)
            return connection

        yield connect


def answer(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


def get(path="/healthz", headers=""):
    return f"GET {path} HTTP/1.1\r\n{headers}\r\n".encode()


def post(table, token, length):
    head = f"POST /v1/campaigns/{table.id}/batch HTTP/1.1\r\nAuthorization: Bearer {token}\r\n"
    return f"{head}{length}\r\n\r\n".encode()


@pytest.mark.parametrize(
    ("request_of", "largest", "status", "named"),
    [
        (lambda n: get("/healthz?".ljust(n, "x")), 32_768, 414, "32,768 bytes"),
        (lambda n: get(headers="a: " + "x" * (n - 1) + "\r\n"), 65_536, 431, "65,536 bytes"),
        (lambda n: get(headers="a: x\r\n" * n), 100, 431, "100 headers"),
    ],
)
def test_a_head_is_taken_up_to_each_limit(connect, request_of, largest, status, named):
    assert answer(connect(request_of(largest)))[0] == 200
    refused, problem = answer(connect(request_of(largest + 1)))
    assert (refused, problem["code"]) == (status, "too_large")
    assert named in problem["detail"]


@pytest.mark.parametrize("where", ["path", "header", "trailer", "pipeline"])
def test_what_never_ends_is_cut_off(connect, seln, where):
    start, more = {
        "path": (b"GET /", b"x"),
        "header": (b"GET / HTTP/1.1\r\na: ", b"x"),
        "trailer": (post(seln, seln.token, "Transfer-Encoding: chunked") + b"0\r\na: ", b"x"),
        "pipeline": (b"", get()),
    }[where]
    connection = connect(start)
    with pytest.raises(ConnectionError):  # noqa: PT012
        for _ in range(64):
            connection.sendall(more * (2**20 // len(more)))


def test_what_is_not_http_gets_a_problem(connect):
    status, problem = answer(connect(b"hello\r\n\r\n"))
    assert (status, problem["code"]) == (400, "malformed")


def test_a_stranger_is_refused_before_the_body_is_sent(connect, seln):
    assert answer(connect(post(seln, "kil_guess", "Content-Length: 1000")))[0] == 401


def test_a_request_that_stops_is_timed_out_and_a_stream_is_not(connect, seln, monkeypatch):
    monkeypatch.setattr(protocol, "HEAD_TIME", 0.5)
    monkeypatch.setattr(protocol, "BODY_TIME", 0.5)
    path = f"/v1/campaigns/{seln.id}/stream?after={seln.last}"
    stream = HTTPResponse(connect(get(path, f"Authorization: Bearer {seln.token}\r\n")))
    stream.begin()
    used = connect(get())
    assert answer(used)[0] == 200
    used.sendall(b"\r\n")
    half_a_body = post(seln, seln.token, "Content-Length: 9") + b"["

    for connection in (used, *map(connect, (b"", get()[:9], half_a_body))):
        status, problem = answer(connection)
        assert (status, problem["code"], connection.recv(1)) == (408, "too_slow", b"")

    seln.do("note", text="Still here")
    assert any(b"Still here" in line for line in stream)


def test_a_long_body_earns_time_as_it_comes(connect, seln, monkeypatch):
    monkeypatch.setattr(protocol, "BODY_TIME", 0.5)
    monkeypatch.setattr(protocol, "BODY_RATE", 1)
    body = b'["note Sent slowly"]'.rjust(100)
    slow = connect(post(seln, seln.token, "Content-Length: 100") + body[:60])
    assert answer(connect(post(seln, seln.token, "Content-Length: 100")))[0] == 408

    slow.sendall(body[60:])

    assert answer(slow)[0] == 201


def test_of_too_many_that_are_arriving_the_oldest_go(connect, monkeypatch):
    monkeypatch.setattr(protocol, "HEAD_TIME", 600)
    monkeypatch.setattr(listener, "MOST_ARRIVING", 2)
    oldest, *others = (connect() for _ in range(3))

    assert answer(oldest)[0] == 408
    for connection in others:
        connection.sendall(get())
        assert answer(connection)[0] == 200
