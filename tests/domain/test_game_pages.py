"""The pages on Blows, Alyria and adding a game, run as they are written."""

import re
from pathlib import Path

import pytest

import kiledger.domain
import tests.support.moves
from kiledger.domain.games import SYSTEMS
from kiledger.services.codec import codec_of
from kiledger.services.shorthand import Known, grammar_of
from tests.domain import test_contract as contract
from tests.support.table import Table

PAGES = Path(__file__).parents[2] / "docs" / "games"
CAST = {"ash": "Ash", "vane": "Vane", "brute": "Brute"}


def page(name):
    return (PAGES / f"{name}.md").read_text(encoding="utf-8")


def replays(gateway, system, text):
    """Play a page's `> line`s, each of which is followed by what it answers."""
    table = Table.create(gateway, system)
    lines, replies = zip(*re.findall(r"^> (.*)\n(.*)", text, re.MULTILINE), strict=True)
    assert tuple(table.call("say", {"text": line})["text"] for line in lines) == replies
    return table


@pytest.mark.parametrize("system", ["blows", "alyria"])
def test_a_games_session_plays_as_shown(gateway, system):
    replays(gateway, system, page(system))


@pytest.mark.parametrize("system", ["blows", "alyria"])
def test_a_games_page_lists_its_commands_with_shorthand_that_reads(system):
    rows = re.findall(r"^\|.*?\| (`.*`) \| `(.*)` \| \w", page(system), re.MULTILINE)
    known = Known({"character": CAST, "thing": {"vault_1": "Vault"}})

    for types, line in rows:
        assert f"`{grammar_of(system).parse(line, known).type()}`" in types
    own = {n for n, kind in codec_of(system).commands.items() if system in kind.__module__}
    assert {type for types, _ in rows for type in re.findall(r"\w+", types)} == own


@pytest.fixture
def nerve(tmp_path, monkeypatch):
    """The game that the page on adding one builds, installed from the page itself."""
    text = page("adding-a-game")
    for name, source in re.findall(r"```python\n# (\S+)\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")
    homes = {"domain": kiledger.domain, "tests/support/moves": tests.support.moves}
    for folder, package in homes.items():
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / folder)])
    monkeypatch.setitem(SYSTEMS, *re.search(r'`"(\w+)": "(\S+)"` to `SYSTEMS`', text).groups())
    return text


def test_a_sixth_game_plays_as_shown(gateway, nerve):
    table = replays(gateway, "nerve", nerve)

    assert table.preview("dare", character="Ida")["odds"] == {"holds": "1/2", "falters": "1/2"}


def test_a_sixth_game_keeps_the_contract(gateway, nerve):
    contract.test_random_play_makes_every_command("nerve", gateway)
    contract.test_an_event_changes_one_aggregate_and_reads_well_in_both_views("nerve", gateway)
