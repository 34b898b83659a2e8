"""The AsyncAPI 3 document: the two streams of events, and the subjects that take requests."""

from typing import Any, cast

from ...domain.core.events import Event
from ...domain.core.values import without
from ..api.problems import MEDIA_TYPE
from ..api.registry import ROUTES
from ..api.routes import Nothing, Route, Who
from ..nats.commands import WhichSheet
from ..nats.messages import Envelope
from ..nats.subjects import EVENT_SUBJECT, NO_CHARACTER, REQUESTS, SERVICE, STREAMS, request_subject
from .catalogue import HOME, Catalogue
from .outlines import Json, definition, linked, references
from .shared import JSON, Problem, body_of, headers_of, info

_CAMPAIGN = {"campaign": {"description": "The campaign's id"}}
_PARTS = _CAMPAIGN | {"system": {"description": "A game, such as seln"}}
_SEEN = {"table": "what the table may see", "storyteller": "everything, secrets included"}
_CLOUD_EVENT = {
    "Nats-Msg-Id": "campaign/entry/index/hash. Drop a redelivery by it",
    "ce-specversion": "1.0",
    "ce-id": "The same as Nats-Msg-Id",
    "ce-source": "/v1/campaigns/ and the campaign's id",
    "ce-type": "kiledger. and the event's type",
    "ce-time": "When its entry was recorded",
    "ce-datacontenttype": JSON,
    "content-type": JSON,
}
_FAILURE = {"Nats-Service-Error-Code": "The status", "Nats-Service-Error": "The problem's code"}


def asyncapi() -> Json:
    catalogue = Catalogue()
    event = _event(catalogue)
    parts = [_stream(view, stream) for view, stream in STREAMS.items()]
    parts += [_request(word, ROUTES[name], catalogue) for word, name in REQUESTS.items()]
    messages = {"event": event, "problem": _problem(catalogue)}
    schemas = catalogue.schemas()
    return {
        "asyncapi": "3.0.0",
        "info": info("kiledger", "Campaigns over NATS. /openapi.json describes HTTP."),
        "defaultContentType": JSON,
        "servers": {"broker": _broker()},
        "channels": {name: each for channels, _ in parts for name, each in channels.items()},
        "operations": {name: each for _, operations in parts for name, each in operations.items()},
        "components": {"messages": messages, "schemas": _draft_7(schemas | _enveloped(schemas))},
    }


def _broker() -> Json:
    host = {"default": "localhost:4222", "description": "Where the operator runs NATS"}
    return {"host": "{host}", "protocol": "nats", "variables": {"host": host}}


def _stream(view: str, stream: str) -> tuple[Json, Json]:
    channel = {
        "address": EVENT_SUBJECT.replace("{view}", view),
        "description": f"The JetStream stream {stream} holds {_SEEN[view]}. Read it by a consumer.",
        "parameters": {
            **_CAMPAIGN,
            "character": {"description": f"A character's id, or {NO_CHARACTER} for none"},
            "event": {"description": "The event's type"},
        },
        "messages": {"event": {"$ref": "#/components/messages/event"}},
    }
    operation = {"action": "send", "channel": {"$ref": f"#/channels/{view}"}}
    return {view: channel}, {f"publish_{view}": operation}


def _event(catalogue: Catalogue) -> Json:
    return {
        "summary": "One event, with where it lies in the record.",
        "headers": _headers(_CLOUD_EVENT, {"ce-subject": _text("The character's id")}),
        "payload": linked(catalogue.reply(Event), _message_of),
    }


def _message_of(event: str) -> str:
    return event + "Message"


def _enveloped(schemas: dict[str, Json], name: str = "Event") -> dict[str, Json]:
    """The schema of an event's NATS message, from the event's own or from a choice of them."""
    schema = schemas[name] | {"title": _message_of(name)}
    if "properties" in schema:
        envelope = definition(Envelope)
        schema["properties"] = schema["properties"] | envelope["properties"]
        schema["required"] = schema["required"] + envelope["required"]
        return {_message_of(name): schema}
    choices = [_enveloped(schemas, ref.removeprefix(HOME)) for ref in references(schema)]
    messages = {name: each for choice in choices for name, each in choice.items()}
    return {_message_of(name): linked(schema, _message_of)} | messages


def _request(word: str, route: Route, catalogue: Catalogue) -> tuple[Json, Json]:
    names = [*definition(route.query)["properties"], "view"]
    query = _text(f"A URL's query string, of {', '.join(names)}")
    token = {} if route.who is Who.ANYONE else {"Authorization": "Bearer, and a member's token"}
    heeded = without(headers_of(route), "If-None-Match")
    request = {"headers": _headers(token, heeded | {"Query": query})}
    body = WhichSheet if "{character}" in route.path else body_of(route)
    if body is not Nothing:
        request["payload"] = catalogue.request(body)
    replies = {
        "reply": {"payload": catalogue.reply(route.reply)},
        "problem": {"$ref": "#/components/messages/problem"},
    }
    channels = {
        word: {
            "address": (subject := request_subject(word)),
            "parameters": {name: each for name, each in _PARTS.items() if f"{{{name}}}" in subject},
            "messages": {"request": request},
        },
        f"{word}_reply": {
            "description": "The request's inbox",
            "address": None,
            "messages": replies,
        },
    }
    operation = {
        "action": "receive",
        "description": route.description,
        "channel": {"$ref": f"#/channels/{word}"},
        "reply": {"channel": {"$ref": f"#/channels/{word}_reply"}},
        "bindings": {"nats": {"queue": SERVICE}},
    }
    return channels, {route.name: operation}


def _problem(catalogue: Catalogue) -> Json:
    headers = _headers(_FAILURE, {})
    return {"contentType": MEDIA_TYPE, "headers": headers, "payload": catalogue.reply(Problem)}


def _headers(required: dict[str, str], optional: dict[str, Json]) -> Json:
    properties = {name: _text(text) for name, text in required.items()} | optional
    return {"type": "object", "properties": properties, "required": [*required]}


def _text(description: str) -> Json:
    return {"type": "string", "description": description}


def _draft_7(node: Any) -> Any:
    """AsyncAPI's JSON Schema is older than OpenAPI's, and writes tuples another way."""
    if isinstance(node, list):
        return [_draft_7(item) for item in cast("list[Any]", node)]
    if not isinstance(node, dict):
        return node
    schema = without(cast("Json", node), "discriminator")
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    return {key: _draft_7(value) for key, value in schema.items()}
