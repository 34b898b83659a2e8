"""The OpenAPI 3.1 document. Every route in the registry is in it."""

import inspect
import re
from collections.abc import Iterator
from http import HTTPStatus

from ...domain.core.values import without
from ..api.problems import MEDIA_TYPE
from ..api.registry import ROUTES
from ..api.routes import WITH_A_BODY, C, Nothing, Route, Who
from .catalogue import Catalogue
from .outlines import Json, definition
from .shared import JSON, STREAM, Problem, body_of, headers_of, info

_WHO = {
    Who.ANYONE: "It needs no token.",
    Who.ADMIN: "It takes the admin token.",
    Who.MEMBER: "For any member.",
    Who.ACTOR: "For a Storyteller, a player, or a bot on behalf of one.",
    Who.STORYTELLER: "For a Storyteller.",
    Who.KEEPER: "For a Storyteller, or the admin.",
    Who.HOST: "For a Storyteller, or a trusted bot.",
}
# Routes that accept fewer callers than their `Who` lets through.
_NARROWER = {"claim_seat": "Only for a trusted bot, with no On-Behalf-Of."}
_TOKENS = {Who.ANYONE: [], Who.ADMIN: ["admin"], Who.KEEPER: ["member", "admin"]}
_PARTS = {
    "campaign": "The campaign's id",
    "character": "A character's name or id",
    "entry": "An entry's number",
    "member": "A member's name, id or external id",
    "system": "A game, such as seln",
}
_PROBLEMS = {
    400: ("Malformed", "The request cannot be read."),
    401: ("Unauthenticated", "There is no valid token."),
    403: ("Forbidden", "It is not this member's to do."),
    404: ("Missing", "Something that it names is unknown, or hidden from this caller."),
    409: ("Conflict", "It clashes with something else in the ledger."),
    413: ("TooLarge", "The body is over this route's limit."),
    422: ("Refused", "The rules do not allow it."),
    429: ("TooFast", "Too often, or too many at once. Nothing was recorded."),
    500: ("Fault", "The record is damaged, or the service has a fault."),
    503: ("Unavailable", "The store cannot be reached. A write may or may not have been recorded."),
}
_PROBES = {
    "/healthz": ("check_health", JSON, "Whether the process is alive."),
    "/readyz": ("check_readiness", JSON, "Whether the store answers, and how the relay stands."),
    "/metrics": ("get_metrics", "text/plain", "Figures for Prometheus."),
}


def openapi() -> Json:
    catalogue, paths = Catalogue(), dict[str, Json]()
    for route in ROUTES.values():
        operations = paths.setdefault("/v1" + route.path, {})
        operations[route.method.lower()] = _operation(route, catalogue)
    problem = catalogue.reply(Problem)
    return {
        "openapi": "3.1.0",
        "info": info("kiledger", "Campaigns over HTTP. /asyncapi.json describes NATS."),
        "servers": [{"url": "/"}],
        "paths": paths | {path: {"get": _probe(*probe)} for path, probe in _PROBES.items()},
        "components": {
            "securitySchemes": {
                "member": {"type": "http", "scheme": "bearer", "description": "A member's token"},
                "admin": {"type": "http", "scheme": "bearer", "description": "The admin token"},
            },
            "responses": {name: _problem(s, problem) for s, (name, _) in _PROBLEMS.items()},
            "schemas": catalogue.schemas(),
        },
    }


def _operation(route: Route, catalogue: Catalogue) -> Json:
    summary, _, more = (inspect.getdoc(route.run) or "").partition("\n\n")
    problems = {
        str(status): {"$ref": f"#/components/responses/{_PROBLEMS[status][0]}"}
        for status in _error_statuses(route)
    }
    operation: Json = {
        "operationId": route.name,
        "tags": [route.run.__module__.rpartition(".")[2]],
        "summary": " ".join(summary.split()),
        "description": f"{_NARROWER.get(route.name, _WHO[route.who])}\n\n{more}".strip(),
        "security": [{token: []} for token in _TOKENS.get(route.who, ["member"])],
        "parameters": [*_path(route), *_query(route), *_headers(route)],
        "responses": {str(route.status): _reply(route, catalogue), **problems},
    }
    if route.tagged:
        tag = {"ETag": {"description": "For If-None-Match", "schema": {"type": "string"}}}
        operation["responses"]["200"]["headers"] = tag
        operation["responses"]["304"] = {"description": "It is as it was.", "headers": tag}
    if content := _body(route, catalogue):
        limit = f"At most {route.largest_body:,} bytes. An unknown field is refused."
        operation["requestBody"] = {"required": True, "description": limit, "content": content}
    return operation


def _parameter(name: str, place: str, text: str, schema: Json, *, required: bool = False) -> Json:
    described = {"description": text} if text else {}
    return {"name": name, "in": place, "required": required, **described, "schema": schema}


def _path(route: Route) -> Iterator[Json]:
    for name in re.findall(r"{(\w+)}", route.path):
        schema: Json = {"type": "string", "minLength": 1}
        schema = {"type": "integer", "minimum": 1} if name == "entry" else schema
        yield _parameter(name, "path", _PARTS.get(name, ""), schema, required=True)


def _query(route: Route) -> Iterator[Json]:
    query = definition(route.query)
    for name, field in query["properties"].items():
        # A URL has no null: a parameter is left out instead.
        given = [option for option in field.get("anyOf", ()) if option != {"type": "null"}]
        schema = given[0] | without(field, "anyOf") if len(given) == 1 else field
        schema = {key: value for key, value in schema.items() if value is not None}
        text = schema.pop("description", "")
        yield _parameter(name, "query", text, schema, required=name in query["required"])
    if route.path.startswith(C):
        text = "With table, the reply holds no secret, even for a Storyteller"
        yield _parameter("view", "query", text, {"enum": ["table", "storyteller"]})


def _headers(route: Route) -> Iterator[Json]:
    for name, schema in headers_of(route).items():
        yield _parameter(name, "header", schema["description"], without(schema, "description"))


def _body(route: Route, catalogue: Catalogue) -> Json:
    if route.uploads:
        return {"application/x-ndjson": {"schema": {"type": "string"}}}
    if route.body is Nothing:
        return {}
    return {JSON: {"schema": catalogue.request(body_of(route))}}


def _reply(route: Route, catalogue: Catalogue) -> Json:
    kind, text = route.media_type.partition(";")[0], {"schema": {"type": "string"}}
    if kind == JSON:
        content = {JSON: {"schema": catalogue.reply(route.reply)}}
        return {"description": HTTPStatus(route.status).phrase, "content": content}
    if kind == STREAM:
        content = {STREAM: text | {"x-data": catalogue.reply(route.reply)}}
        about = "Server-sent events without end. `x-data` is the schema of each one's `data`."
        return {"description": about, "content": content}
    saved = {"Content-Disposition": text | {"description": "A name to save it under"}}
    return {"description": "A file", "headers": saved, "content": {kind: text}}


def _error_statuses(route: Route) -> list[int]:
    statuses = {400, 429, 500, 503}
    if route.who is not Who.ANYONE:
        statuses |= {401}
    if "{" in route.path:
        statuses |= {404}
    if route.path.startswith(C):
        statuses |= {403, 409, 422}
    if route.method in WITH_A_BODY:
        statuses |= {409, 413, 422}
    return sorted(statuses)


def _problem(status: int, schema: Json) -> Json:
    response: Json = {
        "description": _PROBLEMS[status][1],
        "content": {MEDIA_TYPE: {"schema": schema}},
    }
    if status in (429, 503):
        wait = {"description": "Seconds to wait", "schema": {"type": "integer"}}
        response["headers"] = {"Retry-After": wait}
    return response


def _probe(name: str, kind: str, summary: str) -> Json:
    content = {kind: {"schema": {"type": "object" if kind == JSON else "string"}}}
    responses = {
        "200": {"description": "OK", "content": content},
        "503": {"$ref": "#/components/responses/Unavailable"},
    }
    operation = {"operationId": name, "tags": ["operations"], "summary": summary}
    return operation | {"security": list[Json](), "responses": responses}
