import asyncio
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from kiledger.adapters.cli.app import COMMANDS
from tests.support.cutter import Fate, cutting
from tests.support.processes import KILEDGER, environment
from tests.support.shell import Shell

NAMES = [name for home in COMMANDS.values() for names in home.values() for name in names.split()]
NOT_FOR_A_SHEET = (
    *("asyncio", "httpx", "icepool", "litestar", "nats", "psycopg", "pydantic", "rich.progress"),
    *(f"kiledger.domain.{game}" for game in ("alyria", "blows", "echelon", "open_tale")),
    *(f"kiledger.services.{use}" for use in ("audit", "export", "shorthand", "verify", "what_if")),
    "importlib.metadata",
    "kiledger.adapters.api.registry",
    "kiledger.adapters.cli.commands.sending",
)


def test_a_sheet_imports_only_what_it_needs(seln, settings):
    line = [sys.executable, "-v", KILEDGER, "sheet", "--store", settings.store]
    done = subprocess.run(line, env=environment(), capture_output=True, text=True, check=True)
    imported = {li.split("'")[1] for li in done.stderr.splitlines() if li.startswith("import '")}

    assert "Mei" in done.stdout
    assert "kiledger.adapters.cli.commands.sheets" in imported
    assert imported.isdisjoint(NOT_FOR_A_SHEET), imported.intersection(NOT_FOR_A_SHEET)


@pytest.mark.parametrize("asked", ["--help", "-h", "help"])
def test_help_lists_every_command(asked):
    shown = Shell({})(asked)
    assert [name for name in NAMES if f"│ {name} " not in shown] == []


def test_help_on_one_command_offers_only_the_options_that_it_heeds():
    assert "--campaign" in Shell({})("help log")
    assert "--campaign" not in Shell({})("new -h")


def test_it_knows_its_version():
    assert Shell({})("--version") == f"kiledger {version('kiledger')}\n"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("void 29", "kiledger do void 29"),
        ("member", "Did you mean members?"),
        ("-c other sheet", "A command comes first"),
        ("import party.csv", "kiledger roster"),
        ("sheet --token kil_x", "--token goes with --server"),
        ("replay 1.1 --session 1", "Name one part"),
    ],
)
def test_a_likely_guess_is_told_the_way(local, line, advice):
    assert advice in local.fails(line)


def test_a_store_given_as_a_flag_beats_a_server_left_in_the_shell(remote, url, tmp_path):
    other = tmp_path / "other.db"
    remote(f"new Elsewhere --store {other}")

    assert remote.json(f"sheet --store {other}")["name"] == "Elsewhere"
    assert "not both" in remote.fails(f"sheet --store {other} --server {url}")


def test_a_link_given_as_a_flag_beats_a_token_left_in_the_shell(url, seln, ana):
    shell = Shell({"KILEDGER_TOKEN": seln.token, "KILEDGER_CAMPAIGN": "another"})
    note = f"do note hello --server {url}/#campaign={ana.id}&token={ana.token}"

    assert shell.json(note)["by"] == "Ana"
    assert shell.json(f"{note} --token {seln.token}")["by"] == "Storyteller"


def test_a_port_past_the_last_is_refused_and_not_wrapped_round(remote, url, seln):
    host, _, port = url.rpartition(":")
    link = f"{host}:{int(port) + 2**16}/#campaign={seln.id}&token={seln.token}"

    assert "is not a server's address" in remote.fails(f"sheet --server {link}")


def test_a_terminal_without_unicode_still_tells_a_held_charge_from_a_spent_one(local, settings):
    local("do spend Mei air")
    local("do rename Mei Méi")
    line = [KILEDGER, "sheet", "Méi", "--store", settings.store]
    env = environment() | {"PYTHONIOENCODING": "ascii"}
    shown = subprocess.run(line, env=env, capture_output=True, text=True, check=True).stdout

    assert "Mei" in shown
    assert re.findall(r" ([*o?]) ", shown) == ["o", "*", "*", "*"]


async def test_a_command_whose_answer_is_lost_says_that_it_may_be_recorded(remote, url, seln):
    async with cutting(url) as cutter:
        cutter.plan([Fate(down=0)])
        link = f"{cutter.url}/#campaign={seln.id}&token={seln.token}"
        told = await asyncio.to_thread(remote.fails, f"invite Lin --server {link}")

    assert "may have been recorded" in told
