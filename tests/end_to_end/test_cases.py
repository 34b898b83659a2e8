"""The worked examples in tests/cases, played over HTTP.

A step may `do` a command (`as` the player Ana), `mark` its entry for a later "@mark", and expect
it `refused`, an `event` or `no_event`, and part of a `sheet` or of the `campaign`, `at` a point.
"""

import json
from pathlib import Path

import httpx
import pytest

from kiledger.adapters.wiring import Settings, open_gateway
from tests.support.servers import serving
from tests.support.table import ADMIN, holds


def cases():
    for path in sorted((Path(__file__).parents[1] / "cases").glob("*.json")):
        file = json.loads(path.read_text(encoding="utf-8"))
        for case in file["cases"]:
            yield pytest.param(file.get("setup", []), case, id=f"{path.stem}: {case['name']}")


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    settings = Settings(
        store=str(tmp_path_factory.mktemp("cases") / "db"), admin_token=ADMIN, rate_limit=0
    )
    gateway = open_gateway(settings)
    with serving(gateway, settings) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client
    gateway.ledger.store.close()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def send(http, url, headers, step, marks):
    command = {k: marks.get(v, v) if isinstance(v, str) else v for k, v in step["do"].items()}
    reply = http.post(f"{url}/commands", json=command, headers=headers)
    if "refused" in step:
        assert step["refused"] in (reply.status_code, reply.json().get("code")), reply.text
        return
    assert reply.status_code == 201, reply.text
    marks[f"@{step.get('mark')}"] = reply.json()["number"]
    events = reply.json()["events"]
    if "event" in step:
        assert any(holds(step["event"], event) for event in events), events
    if "no_event" in step:
        assert not any(holds(step["no_event"], event) for event in events), events


def look(http, url, headers, step, marks):
    at = {"at": marks.get(step["at"], step["at"])} if "at" in step else {}
    views = {f"/characters/{name}": part for name, part in step.get("sheet", {}).items()}
    for path, part in (views | ({"": step["campaign"]} if "campaign" in step else {})).items():
        view = http.get(url + path, params=at, headers=headers).json()
        assert holds(part, view), (part, view)


@pytest.mark.parametrize(("setup", "case"), list(cases()))
def test_worked_example(http, setup, case):
    new = {"name": "Case", "system": case.get("system", "seln"), "rules": case.get("rules", {})}
    campaign = http.post("/v1/campaigns", json=new, headers=bearer(ADMIN)).json()
    url, storyteller = f"/v1/campaigns/{campaign['id']}", bearer(campaign["token"])
    ana = http.post(f"{url}/members", json={"name": "Ana"}, headers=storyteller).json()
    marks = {}
    for step in setup + case["steps"]:
        headers = bearer(ana["token"]) if step.get("as") == "player" else storyteller
        if "do" in step:
            send(http, url, headers, step, marks)
        look(http, url, headers, step, marks)
