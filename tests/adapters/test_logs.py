import json
import logging

import pytest

from kiledger.adapters import logs
from kiledger.adapters.api.problems import problem_of
from kiledger.services.engine.ports import World

log = logging.getLogger("kiledger")


@pytest.fixture
def written(capsys, monkeypatch):
    """Starts the log, and gives what reads the lines written since."""
    levels = logging.root.level, log.level
    monkeypatch.setattr(logging.root, "handlers", [])

    def start(*level):
        logs.configure(*level, hide=["open sesame", None])
        return lambda: [json.loads(line) for line in capsys.readouterr().err.splitlines()]

    yield start
    logging.captureWarnings(False)
    logging.root.setLevel(levels[0])
    log.setLevel(levels[1])


def test_a_record_is_one_line_of_json_with_its_extras(written):
    lines = written()
    log.info("two\nlines \x1b[31m", extra={"campaign": "embers-1", "entry": 12})
    (line,) = lines()
    assert line.pop("time").endswith("Z")
    assert line == {
        "level": "info",
        "logger": "kiledger",
        "message": "two\nlines \x1b[31m",
        "campaign": "embers-1",
        "entry": 12,
    }


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        pytest.param(f"from {World().token()}.", "from ***.", id="a token"),
        ("Authorization: Bearer abc.def", "Authorization: Bearer ***"),
        ("postgresql://ki:p@ss@db:5432/ki", "postgresql://***@db:5432/ki"),
        ("postgresql://db/ki?password=pw&x=1", "postgresql://db/ki?password=***&x=1"),
        ("nats://s3cret@a:4222,nats://u:p@b", "nats://***@a:4222,nats://***@b"),
        ("/#campaign=c&token=abc", "/#campaign=c&token=***"),
        ("said open sesame", "said ***"),
    ],
)
def test_credentials_are_hidden_in_messages_extras_and_errors(written, text, shown):
    lines = written()
    log.error("%s", text, extra={"where": text}, exc_info=OSError(text))
    (line,) = lines()
    assert line["message"] == line["where"] == line["errors"][0]["detail"] == shown


def test_an_unexpected_error_says_where_it_was_but_not_what_it_held(written):
    lines = written()
    try:
        {}["The Masked Traitor"]
    except KeyError as error:
        problem_of(error)
    (line,) = lines()
    assert line["errors"][0]["type"] == "KeyError"
    assert "test_logs.py" in line["errors"][0]["frames"][0]
    assert "Traitor" not in json.dumps(line)


def test_libraries_stay_quiet_even_when_we_debug(written):
    lines = written("debug")
    logging.getLogger("nats").info("PUB kiledger.storyteller …")
    log.debug("ours")
    assert [line["message"] for line in lines()] == ["ours"]
