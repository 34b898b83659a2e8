"""Generated requests, sound and unsound, get no 5xx and no reply outside /openapi.json."""

import random
from collections import Counter, defaultdict
from functools import partial

import hypothesis
import pytest
import requests
import schemathesis
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.api.routes import Who
from kiledger.domain.games import SYSTEMS
from tests.faults.load import SOAK
from tests.support.moves import Troupe
from tests.support.table import ADMIN

EXAMPLES, SEED = (20, 7) if SOAK else (2, 0)
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# A short run has time to try the unsound, and the routes that know no game, for only one game.
THOROUGH = SYSTEMS if SOAK else ["seln"]
OF_THE_GAME = ("send_command", "say", "preview_roll", "ask_what_if")
OF_THE_GAME += ("get_campaign", "get_sheet", "get_entry", "get_system")
LEFT_OUT = ("campaign", "On-Behalf-Of", "expect")  # a wrong one would hide all behind it
MOST_KINDS = 60  # of command in one body. Schemathesis gives up on all of Seln Alora's at once
HOME = "#/components/schemas/"


def routes_for(system):
    ending = [route for route in ROUTES.values() if route.name != "follow_entries"]
    return [route for route in ending if system in THOROUGH or route.name in OF_THE_GAME]


def real_values(table):
    points = ["2", str(table.last), "session:1", "scene:1.1", "2026-03-01T19:20:00Z"]
    return dict.fromkeys(("at", "from", "to"), points) | {
        "system": [table.loaded.game.system],
        "character": [c[key] for c in table.state()["characters"] for key in ("id", "name")],
        "member": ["Dee", table.call("list_members")["members"][-1]["id"]],  # whose token is idle
        "by": ["Ana", "Storyteller"],
        "thing": [*table.loaded.campaign.table.things(), "nothing"],
        "actor": ["Mei", *table.loaded.campaign.table.things(), "nothing"],
        "entry": [*range(1, table.last + 2)],
        "session": [1, 2],
    }


def fitted(document, table):
    """The document, with its requests narrowed to one campaign. Its replies stay as they are."""
    real, schemas = real_values(table), document["components"]["schemas"]
    game, rng = table.loaded.game.system.title().replace("-", ""), random.Random(SEED)

    def narrowed(node):
        if isinstance(node, list):
            return [narrowed(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            name = node["$ref"].removeprefix(HOME)
            return narrowed(schemas.get(game + name) or schemas[name])
        if node.get("x-names") in real:
            return {"enum": real[node["x-names"]]}
        # A tag makes the choices exclusive, and oneOf would have that proved for every pair.
        plain = {"anyOf" if k == "oneOf" else k: v for k, v in node.items() if k != "discriminator"}
        if plain.get("type") == "object" and "properties" in plain:  # as the service reads it
            plain["additionalProperties"] = False
        if len(plain.get("anyOf", ())) > MOST_KINDS:
            plain["anyOf"] = rng.sample(plain["anyOf"], MOST_KINDS)
        return {key: narrowed(value) for key, value in plain.items()}

    def operation(declared):
        if declared["operationId"] == "send_batch":
            # Schemathesis gives up on a list of so many kinds. send_command tries each of them.
            body = {"type": "array", "items": {"type": ["string", "object"]}}
            declared = declared | {
                "requestBody": {"content": {"application/json": {"schema": body}}}
            }
        given = [p for p in declared.get("parameters", ()) if p["name"] not in LEFT_OUT]
        parameters = [
            p | {"schema": {"enum": real[p["name"]]}} if p["name"] in real else p for p in given
        ]
        body = (
            {"requestBody": narrowed(declared["requestBody"])} if "requestBody" in declared else {}
        )
        return declared | body | {"parameters": parameters, "security": []}

    paths = {
        path.replace("{campaign}", table.id): {verb: operation(o) for verb, o in item.items()}
        for path, item in document["paths"].items()
    }
    return document | {"paths": paths}


def real_bodies(troupe):
    """What chance alone would never hit on."""
    table, kinds = troupe.table, troupe.table.loaded.codec.commands
    commands = [e["command"] for e in table.entries() if e["type"] in kinds]
    lines = [{"text": kind.example} for kind in kinds.values()]
    return {
        "send_command": commands,
        "send_batch": [[command] for command in commands],
        "preview_roll": [command for command in commands if kinds[command["type"]].rolls],
        "ask_what_if": [
            *({"without": [number]} for number in range(1, table.last)),
            *({"insert": command, "after": table.last - 1} for command in commands),
        ],
        "say": lines,
        "parse_shorthand": lines,
        "import_campaign": [table.call("export_campaign").decode()],
    }


def cases(operation, bodies, *, unsound):
    """A strategy for each kind of request to make."""
    yield operation.as_strategy()
    if unsound and (operation.query or operation.body):
        yield operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
    if bodies:
        yield st.sampled_from(bodies).flatmap(lambda body: operation.as_strategy(body=body))


def fuzz(strategy, examples, send):
    @hypothesis.seed(SEED)
    @hypothesis.settings(max_examples=examples, phases=[hypothesis.Phase.generate])
    @hypothesis.given(strategy)
    def run(case):
        send(case)

    run()


@schemathesis.serializer("application/x-ndjson")
def as_lines(_, value):
    return str(value).encode(errors="replace")


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_request_gets_a_fault_or_a_reply_outside_the_schema(gateway, url, http, system):
    troupe = Troupe(gateway, system, SEED)
    troupe.play(10 * min(EXAMPLES, 10))
    table, bodies, statuses = troupe.table, real_bodies(troupe), defaultdict(Counter)
    table.admit("Dee")
    schema = schemathesis.openapi.from_dict(fitted(http.get("/openapi.json").json(), table))

    def send(route, case):
        token = {"Authorization": f"Bearer {ADMIN if route.who is Who.ADMIN else table.token}"}
        reply = case.call_and_validate(url, session, token, checks=CHECKS)
        statuses[route.name][reply.status_code] += 1
        if table.loaded.campaign.facts.archived:
            table.do("archive", reopen=True)

    with requests.Session() as session:
        session.trust_env = False
        for route in routes_for(system):
            operation = schema["/v1" + route.path.replace("{campaign}", table.id)][route.method]
            examples = EXAMPLES * (4 if route.name == "send_command" else 1)
            for strategy in cases(operation, bodies.get(route.name), unsound=system in THOROUGH):
                fuzz(strategy, examples, partial(send, route))

    print(sum(statuses.values(), Counter()), "requests, by status")
    assert statuses["send_command"][201]
    assert [name for name, seen in statuses.items() if seen.keys() <= {401, 403, 404}] == []
