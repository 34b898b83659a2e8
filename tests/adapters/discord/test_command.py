"""`kiledger discord`, up to where it would open Discord's gateway."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kiledger.adapters import logs
from tests.support.processes import environment
from tests.support.shell import Shell

from .guild import keep_to_loopback

TOKEN = "a-discord-token"
WITHOUT_THE_EXTRA = """
import sys
sys.modules["discord"] = None
from kiledger.adapters.cli.app import app
app(["--help"], standalone_mode=False)
app(["discord"])
"""


@pytest.fixture
def shell(tmp_path, monkeypatch, closed):
    monkeypatch.setattr(logs, "configure", lambda *_, **__: None)  # or it would replace pytest's
    where = {"KILEDGER_DISCORD_LINKS": str(tmp_path / "links.json")}
    return Shell(where | {"KILEDGER_DISCORD_TOKEN": TOKEN, "KILEDGER_SERVER": f"http://{closed}"})


def test_without_discord_py_help_works_and_the_command_says_what_to_install():
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA]
    ran = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert "Run the Discord bot" in ran.stdout
    assert "pip install '.[discord]'" in ran.stderr
    assert ran.returncode == 1


def test_what_is_wrong_at_the_start_is_said_plainly(shell, tmp_path):
    def without(variable):
        return Shell(shell.where | {variable: None}).fails("discord")

    assert "Set KILEDGER_DISCORD_TOKEN" in without("KILEDGER_DISCORD_TOKEN")
    assert "Give the server's address" in without("KILEDGER_SERVER")
    assert "starts with http://" in shell.fails("discord --server localhost")
    assert "Discord cannot be reached" in shell.fails("discord")
    assert "No such file" in shell.fails(["discord", "--links", str(tmp_path / "no" / "links")])

    (tmp_path / "links.json").write_text("Not the bot's")
    assert "not the bot's file of links" in shell.fails("discord")
    assert (tmp_path / "links.json").read_text() == "Not the bot's"


def test_a_token_that_discord_refuses_is_named_and_not_shown(shell, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.dumps({"message": "401: Unauthorized", "code": 0}).encode()
            self.send_response_only(401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.timeout = 30
        keep_to_loopback(monkeypatch, f"127.0.0.1:{server.server_port}")
        answering = threading.Thread(target=server.handle_request)
        answering.start()
        complaint = shell.fails("discord")
        answering.join()

    assert complaint == "Discord refuses the token in KILEDGER_DISCORD_TOKEN.\n"
