"""`kiledger serve` and `kiledger relay`, as an operator runs them."""

import dataclasses
import json
import re
import socket

import pytest
import typer

from kiledger.adapters import logs
from kiledger.adapters.cli.app import app
from kiledger.adapters.cli.example import open_example
from kiledger.adapters.wiring import Settings
from kiledger.services.engine.errors import Unauthenticated
from tests.support.processes import Server
from tests.support.servers import wait_until
from tests.support.shell import Shell
from tests.support.table import Table


@pytest.fixture
def run(settings, monkeypatch):
    """A command that ends by itself, in this process."""
    monkeypatch.setattr(logs, "configure", lambda *_, **__: None)
    return lambda *words: Shell({"KILEDGER_STORE": settings.store}).run([*map(str, words)])


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_setting_is_a_flag_and_a_variable():
    options = {
        option.name: option
        for option in typer.main.get_command(app).get_command(None, "serve").params
    }
    for field in dataclasses.fields(Settings):
        assert options[field.name].opts == ["--" + field.name.replace("_", "-")]
        assert options[field.name].envvar == f"KILEDGER_{field.name.upper()}"


def test_a_start_that_cannot_work_says_why_and_uses_up_no_admin_token(run, gateway, closed):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for words, cause in [
            (["--port", port], f"Port {port} is in use"),
            (["--port", 0, "--nats", f"http://{closed}"], "A NATS URL looks like"),
            (["--port", port, "--cors-origins", "vtt.example"], "vtt.example is not an origin"),
            (["--port", port, "--admin-token", "x", "--new-admin-token"], "has no use"),
        ]:
            result = run("serve", *words)
            assert result.exit_code == 1
            assert cause in result.output
    assert gateway.ledger.store.setting("admin_token") is None


def test_serve_takes_its_settings_and_stops_after_the_command_in_flight(settings, seln, tmp_path):
    settings_given = {
        "KILEDGER_ADMIN_TOKEN": "",
        "KILEDGER_CORS_ORIGINS": "https://a.example, https://VTT.example/",
    }
    seln.gateway.ledger.store.keep_setting("admin_token", "a lost one", replace=True)
    server = Server(settings.store, tmp_path, ["serve", "--new-admin-token"], **settings_given)
    path, note = f"/v1/campaigns/{seln.id}", json.dumps({"type": "note", "text": "Rain."}).encode()
    with server:
        http = server.wait().http
        said = re.fullmatch(r"Admin token, .*: (\S+)\nListening on (\S+)\n", server.log.read_text())
        listed = http.get(
            "/v1/campaigns", headers=bearer(said[1]) | {"Origin": "https://vtt.example"}
        )
        assert (listed.status_code, said[2]) == (200, server.url)
        assert listed.headers["Access-Control-Allow-Origin"] == "https://vtt.example"

        def interrupted():
            yield note[:5]
            http.get("/healthz")  # by its answer, the server has seen this request begin
            server.process.terminate()
            stream.read()  # which ends as the shutdown begins
            yield note[5:]

        with http.stream("GET", f"{path}/stream", headers=bearer(seln.token)) as stream:
            reply = http.post(f"{path}/commands", content=interrupted(), headers=bearer(seln.token))

        assert reply.json()["number"] == seln.last
        assert server.process.wait(60) == 0


def test_the_example_has_a_file_of_its_own_and_what_it_suggests_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server("", tmp_path, ["serve", "--example"], KILEDGER_RATE_LIMIT="5") as server:
        wait_until(lambda: "KILEDGER_SERVER" in server.wait().log.read_text(), "the greeting")
        said = server.log.read_text()
        storyteller, player = re.findall(r"link +(\S+)", said)[:2]
        shell = Shell({"KILEDGER_SERVER": storyteller})
        suggestions = re.findall(r"^  \S*kiledger'? (.+)$", said, re.M)

        assert [bool(shell(line)) for line in suggestions] == [True] * 3
        assert "Mei" in Shell({"KILEDGER_SERVER": player})("sheet Mei")
    assert [path.name for path in tmp_path.glob("*.db")] == ["kiledger-example.db"]


def test_the_example_is_played_once_and_a_later_start_gives_new_links(gateway):
    def storyteller():
        link = re.search(r"campaign=(\S+)&token=(\S+)", open_example(gateway, "http://host"))
        return Table(gateway, *link.groups())

    first = storyteller()
    note = first.do("note", text="Played in between.")
    second = storyteller()

    assert [listing.id for listing in gateway.ledger.store.listings()] == [second.id]
    assert second.entry(note["number"])["text"] == note["text"]
    with pytest.raises(Unauthenticated):
        first.state()


def test_relay_runs_alone_until_it_is_stopped(broker, settings, seln, tmp_path):
    with Server(settings.store, tmp_path, ["relay"], KILEDGER_NATS=broker.url) as relay:
        broker.wait_for_the_log(seln.gateway.ledger)
        seln.do("note", text="From another process.")
        broker.wait_for_the_log(seln.gateway.ledger)
        relay.process.terminate()
        assert relay.process.wait(60) == 0
    said, *logged = relay.log.read_text().splitlines()
    assert said == f"Relaying to {broker.url}"
    assert [json.loads(line)["message"] for line in logged] == ["connected to NATS"]


def test_relay_once_says_whether_it_caught_up_and_reset_mends_a_stream(run, broker, seln):
    once = "relay", "--nats", broker.url, "--once"
    assert run(*once).exit_code == 0
    broker.do(lambda js: js.publish("kiledger.table.x._.noted", b"{}"))

    halted = run(*once)
    assert (halted.exit_code, "is not from this store" in halted.output) == (1, True)

    assert run(*once, "--reset").exit_code == 0
    broker.wait_for_the_log(seln.gateway.ledger)
    broker.kill()
    assert "NATS cannot be reached" in run(*once).output
