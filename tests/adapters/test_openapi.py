import json
from dataclasses import replace

import httpx
import jsonschema_rs
import pytest
import schemathesis

from kiledger.adapters.api.registry import ROUTES
from kiledger.adapters.documents.openapi import openapi
from kiledger.adapters.documents.outlines import references
from kiledger.domain.games import SYSTEMS
from kiledger.services.engine.codec import codec_of
from tests.support.moves import Troupe
from tests.support.servers import serving

C = "/v1/campaigns/{campaign}"
OVERLAY = "https://overlay.example"


@pytest.fixture(scope="module")
def document():
    return json.loads(json.dumps(openapi()))


def operations(document):
    return {o["operationId"]: o for path in document["paths"].values() for o in path.values()}


def validator(document, name):
    schema = {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
    return jsonschema_rs.Draft202012Validator(schema)


def closed(document):
    """With no room for more fields, so that one which it lacks is noticed."""
    schemas = document["components"]["schemas"].items()
    shut = {n: s | {"additionalProperties": False} if "properties" in s else s for n, s in schemas}
    return document | {"components": document["components"] | {"schemas": shut}}


def prefix(system):
    return system.title().replace("-", "")


def test_it_is_served_to_anyone_and_is_valid_openapi(http, document):
    served = http.get("/openapi.json").json()

    assert served == document
    schemathesis.openapi.from_dict(served).validate()


def test_claiming_a_seat_is_said_to_be_only_for_a_trusted_bot(document):
    assert operations(document)["claim_seat"]["description"].startswith("Only for a trusted bot")


def test_every_schema_is_valid_and_every_reference_leads_somewhere(document):
    components = document["components"]
    named = {f"#/components/{part}/{name}" for part in components for name in components[part]}

    for schema in components["schemas"].values():
        jsonschema_rs.meta.validate(schema)
    assert set(references(document)) <= named


def test_a_new_route_appears_by_itself(monkeypatch):
    monkeypatch.setitem(ROUTES, "new", replace(ROUTES["who_am_i"], name="new", path="/new/{x}"))

    assert operations(openapi()).keys() >= ROUTES.keys()


def test_every_body_reply_and_path_parameter_is_described(document):
    for name in ROUTES:
        operation = operations(document)[name]
        parts = [operation["responses"][str(ROUTES[name].status)], operation.get("requestBody")]

        assert all(c["schema"] for part in parts if part for c in part["content"].values()), name
        assert all(p["description"] for p in operation["parameters"] if p["in"] == "path"), name


@pytest.mark.parametrize(
    ("parameter", "routes"),
    [
        (
            "Idempotency-Key",
            {"send_command", "send_batch", "say", "fork_campaign", "import_campaign"},
        ),
        ("expect", {"send_command", "send_batch", "say"}),
        ("Last-Event-ID", {"follow_entries"}),
        ("view", {name for name, route in ROUTES.items() if "{campaign}" in route.path}),
    ],
)
def test_a_parameter_is_offered_only_where_it_is_heeded(document, parameter, routes):
    offered = {
        name
        for name, operation in operations(document).items()
        if any(each["name"] == parameter for each in operation.get("parameters", ()))
    }

    assert offered == routes


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_and_event_has_a_schema_of_its_own(document, system):
    schemas, codec = document["components"]["schemas"], codec_of(system)

    for choice, kinds in (("Command", codec.commands), ("Event", codec.events)):
        mapping = schemas[prefix(system) + choice]["discriminator"]["mapping"]
        fields = {tag: [*schemas[ref.split("/")[-1]]["properties"]] for tag, ref in mapping.items()}
        assert fields == {t: ["type", *k.__struct_encode_fields__] for t, k in kinds.items()}


@pytest.mark.parametrize("system", SYSTEMS)
def test_real_play_fits_its_games_schemas_in_both_views(document, gateway, system):
    troupe = Troupe(gateway, system, seed=2)
    troupe.play(60)
    document = closed(document)
    entry, campaign = (validator(document, prefix(system) + name) for name in ("Entry", "Campaign"))

    for member in (troupe.table, troupe.ana):
        campaign.validate(member.state())
        for each in member.entries():
            entry.validate(each)


def test_what_is_wrong_does_not_fit(document, seln):
    entry, command = validator(document, "Entry"), validator(document, "SelnCommand")
    roll = seln.do("challenge", character="Mei", element="fire")

    assert entry.is_valid(roll)
    assert not entry.is_valid(roll | {"events": [roll["events"][0] | {"dice": "7 6"}]})
    assert command.is_valid(roll["command"])
    assert not command.is_valid(roll["command"] | {"element": "steam"})
    assert not command.is_valid(seln.entry(1)["command"])  # the ledger's own


def test_a_reply_may_gain_fields_and_a_request_may_not(document, seln):
    roll = seln.do("challenge", character="Mei", element="fire")
    more = {"luck": 1}
    later = roll | more | {"events": [roll["events"][0] | more], "command": roll["command"] | more}

    assert validator(document, "Entry").is_valid(later)
    assert not validator(document, "NewMember").is_valid({"name": "Ana"} | more)
    assert '"items": false' not in json.dumps(document)


def test_a_problems_further_fields_are_described(document, seln):
    seln.say("create Meili air 8 water 8 earth 8 fire 8")
    boost = seln.say("boost Tao air")["number"]
    seln.say("challenge Tao air")
    problems = seln.refused("void", entry=boost), seln.refused("retire_character", character="Me")

    for problem in problems:
        validator(closed(document), "Problem").validate(problem)
    assert {"dependents", "candidates"} <= {*problems[0], *problems[1]}


def preflight(url, origin, method="POST"):
    asked = (
        "authorization, cache-control, content-type, idempotency-key, last-event-id, on-behalf-of"
    )
    headers = {"Access-Control-Request-Method": method, "Access-Control-Request-Headers": asked}
    path = f"{url}/v1/campaigns/any/commands"
    return httpx.options(path, headers=headers | {"Origin": origin}, trust_env=False)


def test_no_other_origin_may_call_unless_it_is_configured(url):
    assert "access-control-allow-origin" not in preflight(url, OVERLAY).headers


def test_a_configured_origin_may_call_follow_and_read_problems(gateway, settings, seln):
    with (
        serving(gateway, replace(settings, cors_origins=(OVERLAY,))) as url,
        httpx.Client(base_url=url, headers={"Origin": OVERLAY}, trust_env=False) as page,
    ):
        path, token = C.format(campaign=seln.id), {"Authorization": f"Bearer {seln.token}"}
        with page.stream("GET", f"{path}/stream", headers=token) as stream:
            replies = [
                preflight(url, OVERLAY),
                page.get(path, headers=token),
                stream,
                page.get(path),
            ]
        others = [preflight(url, o) for o in (f"{OVERLAY}.evil.example", "https://overlayXexample")]

    assert [reply.status_code for reply in replies] == [204, 200, 200, 401]
    assert [reply.headers.get("access-control-allow-origin") for reply in replies] == [OVERLAY] * 4
    assert "retry-after" in replies[-1].headers["access-control-expose-headers"].lower()
    assert not any("access-control-allow-origin" in reply.headers for reply in others)
