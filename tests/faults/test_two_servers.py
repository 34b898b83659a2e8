"""Any process serves any campaign, with no sticky routing."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from kiledger.adapters.api.registry import ROUTES
from tests.faults.load import ROLL, SOAK, Load, ask
from tests.support import postgres
from tests.support.processes import Server

location, settings = postgres.location, postgres.settings

CLIENTS = 32


def all_at_once(servers, table, command, key=None):
    start = threading.Barrier(CLIENTS)

    def send(client):
        start.wait()
        return ask(servers[client % 2], table, "/commands", command, key).json()

    with ThreadPoolExecutor(CLIENTS) as threads:
        return list(threads.map(send, range(CLIENTS)))


def the_last_bonus_ki_is_spent_once(servers, table):
    table.do("grant_bonus_ki", character="Mei", element="water")
    replies = all_at_once(servers, table, ROLL | {"bonus_ki": True})
    assert Counter(r.get("code", "spent") for r in replies) == {"spent": 1, "no_bonus_ki": 31}


def one_key_sent_to_both_rolls_once(servers, table):
    last = table.last
    first, *rest = all_at_once(servers, table, ROLL, key=f"after {last}")
    assert rest == [first] * 31
    assert first["number"] == table.last == last + 1


def a_stream_hears_of_the_other_s_writes(servers, table):
    last, url = table.last, f"/v1/campaigns/{table.id}/stream?after={table.last}"
    headers = {"Authorization": f"Bearer {table.token}"}
    with servers[0].http.stream("GET", url, headers=headers) as stream:
        lines = stream.iter_lines()
        next(lines)  # it has caught up, so what follows is news
        for _ in range(3):
            ask(servers[1], table, "/commands", ROLL)
        heard = (line for line in islice(lines, 20) if line.startswith("id:"))
        assert list(islice(heard, 3)) == [f"id: {last + n}" for n in (1, 2, 3)]


def a_token_revoked_on_one_is_refused_by_the_other(servers, table):
    player = table.admit("Bo")
    assert ask(servers[1], player).is_success
    headers = {"Authorization": f"Bearer {table.token}"}
    revoke = ROUTES["revoke_token"]
    url = revoke.url({"campaign": table.id, "member": "Bo"})
    assert servers[0].http.request(revoke.method, url, headers=headers).is_success
    assert ask(servers[1], player, "/commands", {"type": "note", "text": "Hi"}).status_code == 401


def test_two_servers_and_32_clients_keep_one_record(seln, location, tmp_path):
    with Server(location, tmp_path) as one, Server(location, tmp_path) as other:
        servers = one.wait(), other.wait()
        for _ in range(50 if SOAK else 2):
            the_last_bonus_ki_is_spent_once(servers, seln)
            one_key_sent_to_both_rolls_once(servers, seln)
        a_stream_hears_of_the_other_s_writes(servers, seln)
        a_token_revoked_on_one_is_refused_by_the_other(servers, seln)
        with Load(seln, servers).running(CLIENTS) as load:
            load.goes_on(5000 if SOAK else 150)
            load.check(location)
