"""The console's files, as the server hands them out."""

import re

import pytest

from kiledger.adapters.http.console import FOLDER


def test_the_page_may_load_and_call_nothing_but_its_own_server(http):
    page = http.get("/")

    policy = dict(
        rule.split(" ", 1) for rule in page.headers["content-security-policy"].split("; ")
    )
    assert page.headers["content-type"].startswith("text/html")
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_every_file_that_the_page_names_is_served_as_its_type(http):
    types = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
    named = re.findall(r'"(console/[\w/]+\.(\w+))"', http.get("/").text)

    assert len(named) == len(list(FOLDER.glob("styles/*.css"))) + 2
    for path, suffix in named:
        assert http.get(path).headers["content-type"].startswith(types[suffix])


def test_an_unchanged_file_is_not_sent_again(http):
    etag = http.get("/console/main.js").headers["etag"]

    assert http.get("/console/main.js", headers={"If-None-Match": etag}).status_code == 304
    assert http.get("/console/icon.svg", headers={"If-None-Match": etag}).status_code == 200


@pytest.mark.parametrize("name", ["nothing.js", "biome.json", "core", "..%2Fserver.py"])
def test_nothing_else_is_served(http, name):
    assert http.get(f"/console/{name}").status_code == 404
