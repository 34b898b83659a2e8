"""The files in deploy/, without containers: their settings are given to plain processes."""

import json
import re
import secrets
import shlex
import subprocess
import sys
import tomllib
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import yaml

from kiledger.adapters.server import GRACE
from kiledger.adapters.store import open_store
from kiledger.services.engine.ledger import Ledger
from tests.faults.load import ask
from tests.support.nats import Broker, running
from tests.support.postgres import cluster
from tests.support.processes import Server, kiledger
from tests.support.shell import Shell

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "deploy" / "compose.yaml").read_text()
NOTE = {"type": "note", "text": "Rain."}


def dockerfile():
    """The last of each instruction, which is the final stage's."""
    lines = (ROOT / "deploy" / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    return dict(line.split(" ", 1) for line in lines if line[:1].isupper())


def services():
    """As Compose reads them, given a new password for each that it requires."""
    required = set(re.findall(r"\$\{(\w+):\?", COMPOSE))
    given = {name: f"k{secrets.token_hex(8)}" for name in required}
    filled = re.sub(r"\$\{(\w+):.(.*?)\}", lambda m: given.get(m[1], m[2]), COMPOSE)
    return yaml.load(filled, _Text)["services"]


class _Text(yaml.SafeLoader):
    """Numbers and blanks stay text, as they do in an environment."""


for _tag in ("int", "null"):
    _Text.add_constructor(f"tag:yaml.org,2002:{_tag}", _Text.construct_scalar)


def postgres_as(service):
    """Do what the image does with its variables, and give the address."""
    user, password, name = (
        service["environment"][f"POSTGRES_{n}"] for n in ("USER", "PASSWORD", "DB")
    )
    cluster().start()
    cluster().run(f"CREATE ROLE {user} LOGIN PASSWORD '{password}'")
    cluster().run(f"CREATE DATABASE {name} OWNER {user}")
    return f"127.0.0.1:{cluster().port}"


def nats_as(service, folder):
    mounts = {v.split(":")[1]: v.split(":")[0] for v in service["volumes"]}
    options = dict(zip(service["command"][::2], service["command"][1::2], strict=True))
    assert options["--store_dir"] in mounts
    configuration = ROOT / "deploy" / mounts[options["--config"]]
    broker = Broker(folder, "--config", configuration, env=service["environment"])
    broker.options = {
        "user": "kiledger",
        "password": service["environment"]["NATS_KILEDGER_PASSWORD"],
    }
    return broker


def replica_as(service, addresses, folder):
    variables = dict(service["environment"])
    for name, (inside, here) in addresses.items():
        assert inside in variables[name]  # or it would reach for a server that is not the test's
        variables[name] = variables[name].replace(inside, here)
    return Server(variables["KILEDGER_STORE"], folder, service["command"], **variables)


def is_healthy(server):
    _, *arguments = json.loads(dockerfile()["HEALTHCHECK"].partition(" CMD ")[2])
    check = subprocess.run([sys.executable, *arguments], env=server.variables, capture_output=True)
    return check.returncode == 0


def test_the_compose_arrangement_serves_relays_and_survives_a_replica(tmp_path):
    declared = {name: each for name, each in services().items() if "profiles" not in each}
    with ExitStack() as stack:
        broker = stack.enter_context(running(nats_as(declared.pop("nats"), tmp_path)))
        addresses = {
            "KILEDGER_STORE": ("@postgres:5432/", f"@{postgres_as(declared.pop('postgres'))}/"),
            "KILEDGER_NATS": ("@nats:4222", f"@127.0.0.1:{broker.port}"),
        }
        one, other = (
            stack.enter_context(replica_as(service, addresses, tmp_path))
            for service in declared.values()
        )
        admin = {"Authorization": f"Bearer {one.variables['KILEDGER_ADMIN_TOKEN']}"}
        made = one.wait().http.post("/v1/campaigns", json={"name": "Embers"}, headers=admin)
        table = SimpleNamespace(**made.json())
        assert ask(other.wait(), table, "/commands", NOTE).json()["number"] == 2
        assert is_healthy(one)

        one.process.terminate()

        assert one.process.wait(60) == 0
        assert not is_healthy(one)
        assert ask(other, table, "/commands", NOTE).json()["number"] == 3
        assert kiledger("backup", tmp_path / "backup", **other.variables).returncode == 0
        with closing(open_store(other.variables["KILEDGER_STORE"])) as store:
            broker.wait_for_the_log(Ledger(store))
    assert not re.search(r"\bk[0-9a-f]{16}\b|kil_", one.log.read_text() + other.log.read_text())


def test_no_password_has_a_default_and_no_port_is_open_to_the_network():
    secret = re.findall(r"^ +\w+_(?:PASSWORD|TOKEN): (.*)|://\w+:(.*)@", COMPOSE, re.MULTILINE)
    secret.remove(("${KILEDGER_DISCORD_TOKEN:-}", ""))  # the bot does not start without one
    assert len(secret) == 7
    assert all(re.fullmatch(r"\$\{\w+:\?.*\}", "".join(value)) for value in secret)
    ports = [port for service in services().values() for port in service.get("ports", ())]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_the_bot_is_optional_keeps_its_file_and_has_none_of_the_servers_secrets():
    bot = services()["discord"]
    variables = bot["environment"]

    assert bot["profiles"] == ["discord"]
    assert "'.[discord," in (ROOT / "deploy" / "Dockerfile").read_text()
    assert {*variables} == {"KILEDGER_DISCORD_TOKEN", "KILEDGER_SERVER", "KILEDGER_DISCORD_LINKS"}
    assert bot["volumes"] == [f"discord:{Path(variables['KILEDGER_DISCORD_LINKS']).parent}"]
    assert variables["KILEDGER_SERVER"] == f"http://{next(iter(bot['depends_on']))}:8000"
    assert "Set KILEDGER_DISCORD_TOKEN" in Shell(variables).fails(bot["command"])


def test_the_image_is_not_root_and_is_built_from_all_that_the_package_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {*project["tool"]["setuptools"]["package-dir"].values(), project["project"]["readme"]}
    needed |= {*project["project"]["license-files"], "pyproject.toml", "constraints.txt"}
    assert set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)) == needed
    assert int(dockerfile()["USER"]) > 0


def test_the_unit_keeps_its_store_where_it_may_write_and_both_wait_for_a_shutdown():
    lines = (ROOT / "deploy" / "kiledger.service").read_text().splitlines()
    unit = dict(line.split("=", 1) for line in lines if re.match(r"\w+=", line))
    assert shlex.split(unit["ExecStart"])[1:] == json.loads(dockerfile()["CMD"])
    assert unit["Environment"].startswith(f"KILEDGER_STORE=/var/lib/{unit['StateDirectory']}/")
    assert int(unit["TimeoutStopSec"]) > GRACE
    assert int(services()["kiledger-1"]["stop_grace_period"].removesuffix("s")) > GRACE
