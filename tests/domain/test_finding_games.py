"""Games that are installed wrongly, each in a real package's metadata."""

import json
import subprocess
import sys
from importlib import metadata

import pytest

from kiledger.domain import games
from kiledger.domain.core.entry_points import entry_points
from kiledger.domain.core.refusals import Malformed
from tests.support.processes import environment

MODULES = {
    "copies": """
from dataclasses import replace
from kiledger.domain.blows import GAME as BLOWS
GAME, TWICE, SPACED = (replace(BLOWS, system=name) for name in ("good", "twice", "Two Words"))
""",
    "raises": "import a_package_that_is_not_there",
    "exits": "raise SystemExit('no licence')",
    "untagged": """
import sys
from copies import BLOWS, replace
from kiledger.game import Open
class Forgotten(Open): ...
GAME = replace(BLOWS, system="untagged", modules=(sys.modules[__name__], *BLOWS.modules))
""",
    "misspelt": """
import sys
from copies import BLOWS, replace
from kiledger.game import Command
class Tide(Command, tag="tide"):
    positional = "heigth"
    height: int
GAME = replace(BLOWS, system="misspelt", modules=(sys.modules[__name__], *BLOWS.modules))
""",
}
PACKAGES = {
    "one": """
good = copies:GAME
raises = raises:GAME
exits = exits:GAME
untagged = untagged:GAME
misspelt = misspelt:GAME
misnamed = copies:GAME
no-game = copies:replace
Two Words = copies:SPACED
twice = copies:TWICE
""",
    "other": "twice = copies:TWICE",
}
CAUSES = {
    "raises": "No module named 'a_package_that_is_not_there'",
    "exits": "no licence",
    "untagged": "untagged.Forgotten has no tag",
    "misspelt": "misspelt.Tide has no field heigth",
    "misnamed": "Its Game.system is good",
    "no-game": "copies:replace, is not a Game",
    "Two Words": "A name is a small letter",
    "twice": "The packages one and other each",
}
SCRIPT = """
import json, sys, kiledger
from kiledger.adapters.documents.catalogue import Catalogue
from kiledger.game import Identity

with kiledger.open("store.db") as ledger:
    told = {"listed": [game.system for game in ledger.systems()]}
    told["played"] = ledger.create_campaign("A", system="good").send("start session").text
    for system in sys.argv[1:]:
        try:
            ledger.create_campaign("B", system=system)
        except kiledger.Problem as problem:
            told[system] = problem.code, problem.detail
(catalogue := Catalogue()).reply(Identity)
print(json.dumps(told | {"schemas": [*catalogue.schemas()]}))
"""


def test_a_broken_game_says_why_and_takes_no_other_down(tmp_path):
    for name, source in MODULES.items():
        (tmp_path / f"{name}.py").write_text(source)
    for name, points in PACKAGES.items():
        (info := tmp_path / f"{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[kiledger.games]\n{points}")

    line = [sys.executable, "-c", SCRIPT, *CAUSES]
    done = subprocess.run(line, cwd=tmp_path, env=environment(), capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    told = json.loads(done.stdout)
    assert told["listed"] == [*games.SYSTEMS, "good"]
    assert told["played"] == "Session 1 begins."
    assert {"GoodSheet", "BlowsSheet"} <= set(told["schemas"])
    for system, cause in CAUSES.items():
        code, detail = told[system]
        assert (code, cause in detail, cause in done.stderr) == ("broken_game", True, True), detail


@pytest.mark.parametrize("group", [games.GROUP, "console_scripts", "pytest11"])
def test_entry_points_are_read_as_the_standard_library_reads_them(group, tmp_path, monkeypatch):
    for place, info in enumerate(["My.Game-2.dist-info", "my_game.egg-info", "other-1.dist-info"]):
        (folder := tmp_path / str(place) / info).mkdir(parents=True)
        text = f"[{group}]\r\n# none = a\r\n\r\n g{place}=a.b:C.d \r\n[another]\r\nx = y"
        (folder / "entry_points.txt").write_text(text)
        monkeypatch.syspath_prepend(folder.parent)

    ours = sorted((point.name, point.value) for point in entry_points(group))

    assert ours == sorted((p.name, p.value) for p in metadata.entry_points(group=group))
    assert ("g1", "a.b:C.d") in ours


def test_the_five_are_listed_as_released():
    assert list(games.SYSTEMS.items()) == [
        ("seln", ".seln"),
        ("blows", ".blows"),
        ("echelon", ".echelon"),
        ("open-tale", ".open_tale"),
        ("alyria", ".alyria"),
    ]


def test_with_no_games_at_all_it_says_to_reinstall(monkeypatch):
    monkeypatch.setattr(games, "SYSTEMS", {})

    with pytest.raises(Malformed, match="reinstall the kiledger package"):
        games.game_of("seln")
