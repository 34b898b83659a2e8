import json
import os
import pty
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from threading import Thread

import pytest

from kiledger.adapters.cli.backend import LocalBackend, Place
from kiledger.adapters.cli.following import follow
from kiledger.adapters.server import server
from kiledger.domain.core.refusals import Refusal
from tests.support.processes import KILEDGER, environment
from tests.support.servers import free_port, wait_until

PLAY = {
    5: "boost Mei fire",
    6: "end scene The toll house",
    7: "bookmark Before the duel",
    8: "break Tao air",
    9: "end scene",
    10: "end session",
    11: "start session Ashes",
    12: "lock Mei earth",
}


@pytest.fixture
def played(seln):
    seln.call("send_batch", list(PLAY.values()))


def numbers(document):
    return [entry["number"] for entry in document["entries"]]


def test_the_log_reads_every_page_and_takes_filters(kiledger, played, monkeypatch):
    monkeypatch.setattr("kiledger.adapters.cli.paging.PAGE", 5)
    assert numbers(kiledger.json("log")) == list(range(1, 13))
    assert numbers(kiledger.json("log -n 7")) == list(range(6, 13))
    assert numbers(kiledger.json("log --type 'end scene' --after 6")) == [9]
    assert numbers(kiledger.json("log --session 9")) == []
    assert "Tao  elements air strength 8 → 6" in kiledger("log --changes --scene 1.2")


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("", 11, 12),
        ("1", 4, 10),
        ("--session 1", 4, 10),
        ("1.1", 4, 6),
        ("'the toll house'", 6, 9),
        ("'before the duel'", 7, 12),
        ("--from 'the toll' --to 8", 6, 8),
        ("--to scene:1.2", 4, 8),
    ],
)
def test_a_replay_spans_the_part_that_is_named(local, played, words, first, last):
    assert numbers(local.json(f"replay {words}")) == list(range(first, last + 1))


def test_two_points_are_compared_and_the_timeline_names_them(local, played):
    assert "Mei  elements earth locked 0 → 1" in local("diff session:1")
    assert "nothing differs" in local("diff 6 'Before the duel'")
    assert "6 Scene 1.2 The toll house" in " ".join(local("timeline").split())
    assert "Did you mean Ashes?" in local.fails("diff Ahses")


@contextmanager
def running(*arguments, terminal=False, **variables):
    """A real process. Yields it, a way to type at it, and a function giving its output so far."""
    ours, theirs = pty.openpty() if terminal else os.pipe()
    env, chunks = environment(TERM="xterm", **variables), []
    process = subprocess.Popen(
        [KILEDGER, *arguments], env=env, stdin=theirs if terminal else None, stdout=theirs
    )
    os.close(theirs)

    def read():
        try:
            while chunk := os.read(ours, 4096):
                chunks.append(chunk)
        except OSError:  # how a terminal says that its other end has closed
            pass

    reader = Thread(target=read)
    reader.start()
    try:
        yield (
            process,
            lambda keys: os.write(ours, keys),
            lambda: b"".join(chunks).decode(errors="ignore"),
        )
    finally:
        process.kill()
        process.wait()
        reader.join()
        os.close(ours)


def test_on_a_terminal_a_replay_waits_for_enter(played, settings):
    with running("replay", "1", terminal=True, KILEDGER_STORE=settings.store) as started:
        process, type, shown = started
        wait_until(lambda: "Session 1 begins" in shown(), "the first entry")
        assert "Boosted" not in shown()
        type(b"\ns\n")
        wait_until(lambda: "1 Boost, d6 at rest" in shown(), "the sheets after the Boost")
        type(b"q\n")
        assert process.wait(30) == 0
        assert "toll house" not in shown()


def wait_for(shown, *expected):
    def followed():
        return [json.loads(line)["number"] for line in shown().split("\n")[:-1]]

    wait_until(lambda: len(followed()) >= len(expected), f"entries {expected}")
    assert followed() == list(expected)


def test_following_a_store_shows_what_another_process_writes(seln, settings):
    words = ("log", "--follow", "--json", "--character", "Mei")
    with running(*words, KILEDGER_STORE=settings.store) as (process, _, shown):
        wait_for(shown, 2)
        seln.call("send_batch", ["boost Tao air", "boost Mei air"])
        wait_for(shown, 2, 6)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130


def test_following_a_server_for_the_table_shows_no_secret(remote, seln):
    with running("log", "-f", "-n1", "--json", "--table", **remote.where) as (_, _, shown):
        wait_for(shown, 4)
        seln.do("note", text="Wen lies", private=True)
        wait_for(shown, 4, 5)
        assert "Wen lies" not in shown()


@contextmanager
def serving_on(port, gateway, settings):
    service = server(gateway, replace(settings, host="127.0.0.1", port=port))
    thread = Thread(target=service.run)
    thread.start()
    try:
        wait_until(lambda: service.started, "the server to start")
        yield
    finally:
        service.should_exit = True
        thread.join()


@pytest.mark.parametrize(
    ("only", "expected"), [((), (4, 5, 6, 7, 8)), (("--character", "Mei"), (2, 5, 8))]
)
def test_following_a_server_outlasts_its_restart(seln, gateway, settings, only, expected):
    port = free_port()
    link = f"http://127.0.0.1:{port}/#campaign={seln.id}&token={seln.token}"
    with ExitStack() as outlasting:
        with serving_on(port, gateway, settings):
            following = running("log", "-f", "-n1", "--json", *only, KILEDGER_SERVER=link)
            _, _, shown = outlasting.enter_context(following)
            wait_for(shown, expected[0])
            seln.do("boost", character="Mei", element="air")
            wait_for(shown, *expected[:2])
        seln.call("send_batch", ["note down", "boost Tao air", "boost Mei fire"])
        with serving_on(port, gateway, settings):
            wait_for(shown, *expected)


def test_following_a_store_from_beyond_its_end_stops_and_skips_nothing(seln, settings):
    backend = LocalBackend(settings.store, Place(seln.id), seln.gateway)
    with pytest.raises(Refusal, match="was the store restored"):
        follow(backend, {}, seln.last + 1, print)
