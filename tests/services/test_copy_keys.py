"""Forks and imports are made once for a key, and leave nothing behind when they fail."""

import errno
import json
from contextlib import suppress
from pathlib import Path

import pytest

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Request
from kiledger.domain.core.refusals import Refusal
from kiledger.services.archiving import copying, temporary
from kiledger.services.archiving.sweeping import Sweeper
from kiledger.services.engine.errors import Unavailable
from kiledger.services.engine.seats import Caller
from tests.support.table import ADMIN, Table


@pytest.fixture(params=["fork", "import"])
def copy(request, gateway, seln, monkeypatch):
    monkeypatch.setattr(copying, "BATCH", 2)
    export = seln.call("export_campaign")

    def fork(key=None, name="Copy"):
        body = json.dumps({"name": name}).encode()
        asked = Request(Caller(seln.token), {"campaign": seln.id}, body=body, key=key)
        return gateway.handle(ROUTES["fork_campaign"], asked)

    def bring_in(key=None, name="Copy"):
        asked = Request(Caller(ADMIN), query={"name": name}, body=export, key=key)
        return gateway.handle(ROUTES["import_campaign"], asked)

    return fork if request.param == "fork" else bring_in


@pytest.fixture
def store(gateway):
    return gateway.ledger.store


def after_next_commit(gateway, act):
    def once(writes):
        gateway.ledger.listeners.remove(once)
        act()

    gateway.ledger.listeners.append(once)


def streams(store):
    with store.database.reading() as sql:
        ids = sql.rows("SELECT originator_id FROM events WHERE topic != 'discarded'")
    return {id.partition("/")[0] for (id,) in ids}


def test_a_repeated_key_gets_the_same_copy_and_token(copy, gateway, store, settings):
    first, again, other = copy("k"), copy("k"), copy("another")

    assert first == again
    assert (other.id != first.id, other.token != first.token) == (True, True)
    assert Table(gateway, again.id, again.token).do("note", text="It opens")["number"] == 6
    with pytest.raises(Refusal, match="another request"):
        copy("k", name="Another name")
    assert len(store.listings()) == 3
    files = Path(settings.store).parent.glob("store.db*")
    assert first.token.encode() not in b"".join(file.read_bytes() for file in files)


def test_one_storytellers_key_is_not_anothers(gateway, seln):
    def fork(table):
        asked = Request(Caller(table.token), {"campaign": seln.id}, body=b"{}", key="k")
        return gateway.handle(ROUTES["fork_campaign"], asked).id

    assert fork(seln) != fork(seln.admit("Sam", "storyteller"))


def test_a_retry_that_overtakes_the_first_try_makes_one_copy(copy, gateway, store, seln):
    retries = []
    after_next_commit(gateway, lambda: retries.append(copy("k")))

    assert [first := copy("k")] == retries
    assert streams(store) == {seln.id, first.id}


def test_what_a_kill_leaves_is_swept_once_it_stands_still(copy, gateway, store, seln, monkeypatch):
    def die(*_):
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch, suppress(Unavailable):
        patch.setattr(store, "discard", die)
        after_next_commit(gateway, die)
        copy("k")
    (left,), sweeper = store.unlisted(), Sweeper(store)

    assert [sweeper.sweep(), sweeper.sweep()] == [[], [left]]
    assert streams(store) == {seln.id}
    assert copy("k").id in streams(store)


def test_a_copy_that_grows_is_not_swept(copy, gateway, store):
    sweeper, swept = Sweeper(store), []
    gateway.ledger.listeners.append(lambda _: swept.extend(sweeper.sweep()))
    assert copy().id in streams(store)
    assert swept == []


def test_a_copy_that_is_swept_too_soon_fails_whole(copy, gateway, store, seln):
    sweeper = Sweeper(store)
    after_next_commit(gateway, lambda: [sweeper.sweep(), sweeper.sweep()])

    with pytest.raises(Unavailable, match="interrupted"):
        copy("k")
    assert (streams(store), store.unlisted()) == ({seln.id}, [])


def test_an_import_with_no_temporary_room_is_unavailable(http, seln, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(temporary, "TemporaryFile", full)
    headers = {"Authorization": f"Bearer {ADMIN}"}
    reply = http.post("/v1/imports", content=seln.call("export_campaign"), headers=headers)
    assert (reply.status_code, reply.json()["code"]) == (503, "unavailable")
    assert "TMPDIR" in reply.json()["detail"]
