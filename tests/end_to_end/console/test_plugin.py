"""The example game, installed into a folder that only the processes started here can see."""

import re
import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator
from playwright.sync_api import expect

from tests.domain.test_game_pages import NERVE, page
from tests.support.processes import Server, environment, kiledger
from tests.support.shell import Shell
from tests.support.table import ADMIN, Table

from .pages import button, card, dialog, field, log


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source = shutil.copytree(NERVE, tmp_path_factory.mktemp("source") / "nerve")
    target = tmp_path_factory.mktemp("installed")
    install = "-m pip install --quiet --no-deps --no-build-isolation --target"
    subprocess.run([sys.executable, *install.split(), target, source], check=True)
    return str(target)


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with Server(str(folder / "store.db"), folder, PYTHONPATH=installed) as server:
        yield server.wait()


@pytest.fixture
def url(server):
    return server.url


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def create(http, system="nerve"):
    new = {"name": "The Long Dark", "system": system}
    opened = http.post("/v1/campaigns", json=new, headers=bearing(ADMIN)).json()
    return Table(None, opened["id"], opened["token"])


def say(http, table, line):
    path = f"/v1/campaigns/{table.id}/say"
    return http.post(path, json={"text": line}, headers=bearing(table.token)).json()


def test_the_manuals_session_plays_over_http_as_the_documents_describe(server):
    http, table = server.http, create(server.http)
    session = re.findall(r"^> (.*)\n(.*)", page("adding-a-game"), re.MULTILINE)
    components = http.get("/openapi.json").json()["components"]
    entries = Draft202012Validator(
        {"$ref": "#/components/schemas/NerveEntry", "components": components}
    )

    assert session
    for line, reply in session:
        entry = say(http, table, line)
        assert entry["text"] == reply
        entries.validate(entry)
    assert http.get("/v1/systems").json()["systems"][-1] == {"system": "nerve", "title": "Nerve"}
    assert {"NerveDareCommand", "NerveSheet", "SelnSheet"} <= components["schemas"].keys()
    messages = http.get("/asyncapi.json").json()["components"]["schemas"]
    assert "NerveNerveTestedEventMessage" in messages


def test_it_is_played_in_the_console(server, visit):
    table = create(server.http)
    for line in ("create Ida nerve 4", "start session"):
        say(server.http, table, line)
    console = visit(table)

    button(console, "More commands").click()
    dialog(console).get_by_role("button", name="Dare").click()
    field(dialog(console), "Character").select_option(label="Ida")
    expect(dialog(console)).to_contain_text("Falters 33%")
    field(dialog(console), "Dice").fill("6")
    button(dialog(console), "Dare").click()

    expect(log(console).first).to_contain_text("Ida falters: 1d6 (6) against Nerve 4.")
    expect(card(console, "Ida")).to_contain_text(re.compile(r"Nerve\s*3"))


def test_a_command_line_without_it_plays_it_on_a_server(server):
    opened = Shell({}).json(f"new Dark --system nerve --server {server.url} --token {ADMIN}")
    link = f"{server.url}/#campaign={opened['id']}&token={opened['token']}"
    shell = Shell({"KILEDGER_SERVER": link})

    shell("do create Ida nerve 4")

    assert re.search(r"Nerve\s+4", shell("sheet Ida"))


def test_a_store_opened_without_it_names_it_and_serves_the_rest(server, installed):
    nerve, seln = create(server.http), create(server.http, "seln")
    store = server.variables["KILEDGER_STORE"]
    without = Shell({"KILEDGER_STORE": store})

    assert "needs the game nerve" in " ".join(without.fails(f"sheet -c {nerve.id}").split())
    assert without.json(f"sheet -c {seln.id}")["system"] == "seln"
    assert "rebuilt from" in (rebuilt := kiledger("rebuild", "--store", store)).stdout
    assert rebuilt.returncode == 1
    assert kiledger("sheet", "-c", nerve.id, "--store", store, PYTHONPATH=installed).returncode == 0


def test_it_passes_its_own_tests_and_the_contract(installed, tmp_path):
    tests = shutil.copytree(NERVE / "tests", tmp_path / "tests")
    # The other plugins of pytest that are installed here take seconds to import.
    env = environment(PYTHONPATH=installed, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    line = [sys.executable, "-m", "pytest", "-v"]

    done = subprocess.run(line, cwd=tests, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout
    assert "TestNerve::test_secrets_stay_secret[0] PASSED" in done.stdout
