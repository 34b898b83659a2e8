import socket
from urllib.parse import urlsplit

import pytest

from kiledger.adapters.api.registry import ROUTES
from tests.support.servers import wait_until

FIRE = {"character": "Mei", "element": "fire"}


@pytest.fixture
def post(http, seln):
    def post(route="commands", headers=(), **request):
        headers = {"Authorization": f"Bearer {seln.token}", **dict(headers)}
        return http.post(f"/v1/campaigns/{seln.id}/{route}", headers=headers, **request)

    return post


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        (b'{"type": "boost",', 400, "The body is not JSON: Input data was truncated."),
        (b"", 400, "The body is not JSON: it is empty."),
        (b'{"type": "note", "text": "\xff"}', 400, "The body is not JSON"),
        (b"[]", 400, "A command is a JSON object with a type."),
        (b"[" * 30 + b"]" * 30, 400, "nests more than 16 deep"),
        (b"[" * 60_000, 400, "nests more than 16 deep"),
        (b" " * 70_000, 413, "limit of 65,536 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_that_cannot_be_read_is_a_problem_that_names_the_cause(
    post, seln, body, status, detail
):
    reply = post(content=body)

    assert (reply.status_code, reply.headers["content-type"]) == (
        status,
        "application/problem+json",
    )
    assert detail in reply.json()["detail"]
    assert seln.last == 4


def test_a_body_with_no_stated_length_is_limited_too(post):
    assert post(content=iter([b" " * 40_000] * 2)).status_code == 413


def test_the_idempotency_key_and_expect_travel_as_a_header_and_a_parameter(post):
    roll = {"json": {"type": "challenge", **FIRE}, "params": {"expect": 4}}

    first, retry = (post(headers={"Idempotency-Key": "k"}, **roll) for _ in range(2))
    late = post(**roll)

    assert (first.status_code, retry.status_code, first.content) == (201, 201, retry.content)
    assert (late.status_code, late.json()["code"], late.json()["entry"]) == (409, "stale", 5)


def note_for(post, seln, header):
    bot = seln.admit("Dicebot", "bot")
    headers = {"Authorization": f"Bearer {bot.token}", "On-Behalf-Of": header}
    return post(headers=headers, json={"type": "note", "text": "Hello"}).json()


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("Zoë", "Zoë".encode()),
        ("Zoë", "Zoë".encode("latin-1")),
        ("Zoë", b"Zo%C3%AB"),
        ("100% Al", b"100% Al"),
        ("%41", b"%2541"),
    ],
)
def test_a_name_in_a_header_is_read_however_a_client_encodes_it(post, seln, name, header):
    seln.admit(name)

    assert note_for(post, seln, header)["by"] == name


def test_an_escape_that_is_not_utf_8_is_refused(post, seln):
    seln.admit("Zoë")

    assert note_for(post, seln, b"Zo%EB")["detail"].startswith("On-Behalf-Of is not UTF-8.")


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/v1/nothing", 404, "unknown_route"),
        ("PUT", "/v1/campaigns", 405, "wrong_method"),
        ("GET", "/v1/campaigns/nothing", 404, "unknown_campaign"),
        ("GET", "/v1/campaigns/{id}/entries/x", 400, "malformed"),
        ("GET", "/v1/campaigns/{id}?at=1&at=2", 400, "malformed"),
        ("GET", "/v1/campaigns/{id}/entries?character=Zo%EB", 400, "malformed"),
    ],
)
def test_every_error_is_a_problem(http, seln, method, path, status, code):
    headers = {"Authorization": f"Bearer {seln.token}"}

    reply = http.request(method, path.format(id=seln.id), headers=headers)

    assert (reply.status_code, reply.json()["status"], reply.json()["code"]) == (
        status,
        status,
        code,
    )


@pytest.mark.parametrize("name", ["Mei / Ember", "100% Tao?", "Zoë #1", "Sir.Reginald+"])
def test_any_name_finds_its_sheet_in_a_path(http, seln, name):
    seln.do("rename_character", character="Mei", name=name)
    path = ROUTES["get_sheet"].url({"campaign": seln.id, "character": name})

    assert http.get(path, headers={"Authorization": f"Bearer {seln.token}"}).json()["id"] == "mei"


@pytest.mark.parametrize("name", [".", ".."])
def test_dots_for_a_name_lead_to_no_other_route(http, seln, name):
    path = ROUTES["get_sheet"].url({"campaign": seln.id, "character": name})

    reply = http.get(path, headers={"Authorization": f"Bearer {seln.token}"})

    assert reply.json()["code"] == "unknown_character"


def test_a_body_that_is_cut_off_records_nothing(url, http, seln):
    body = b'{"type": "end_scene"}'
    head = f"POST /v1/campaigns/{seln.id}/commands HTTP/1.1\r\nHost: test\r\n"
    head += f"Authorization: Bearer {seln.token}\r\nContent-Length: {len(body) + 1}\r\n\r\n"

    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
        connection.sendall(head.encode() + body)

    wait_until(lambda: 'route="send_command",status="400"' in http.get("/metrics").text, "its end")
    assert seln.last == 4


@pytest.mark.parametrize("path", ["", "/entries", "/export", "/stream", "/entries/99"])
def test_head_answers_as_get_does_with_no_body(http, seln, path):
    url, headers = f"/v1/campaigns/{seln.id}{path}", {"Authorization": f"Bearer {seln.token}"}
    head = http.head(url, headers=headers)
    with http.stream("GET", url, headers=headers) as get:
        assert (head.status_code, head.content) == (get.status_code, b"")
        for name in ("content-type", "content-length", "cache-control"):
            assert head.headers.get(name) == get.headers.get(name)
    assert [http.head(other).status_code for other in (url, "/healthz", "/")] == [401, 200, 200]


def test_head_leaves_no_stream_open(http, seln):
    http.head(f"/v1/campaigns/{seln.id}/stream", headers={"Authorization": f"Bearer {seln.token}"})
    wait_until(lambda: "kiledger_open_streams 0.0" in http.get("/metrics").text, "it to end")


def test_a_quoted_idempotency_key_is_the_same_key(http, seln):
    def send(key):
        headers = {"Authorization": f"Bearer {seln.token}", "Idempotency-Key": key}
        path = f"/v1/campaigns/{seln.id}/say"
        return http.post(path, json={"text": "note Hello"}, headers=headers).json()["number"]

    assert [send(key) for key in ("a-1", '"a-1"', 'b"2', r'"b\"2"', '"a-1')] == [5, 5, 6, 6, 7]


def test_a_state_that_has_not_changed_is_not_sent_again(http, seln, ana):
    def get(place, etag=""):
        headers = {"Authorization": f"Bearer {place.token}", "If-None-Match": etag}
        return http.get(f"/v1/campaigns/{seln.id}", headers=headers)

    etag = get(seln).headers["etag"]

    assert (get(seln, f"W/{etag}").status_code, get(seln, etag).content) == (304, b"")
    assert get(ana, etag).status_code == 200  # hers is another view
    seln.say("note Rain")
    assert get(seln, etag).status_code == 200
