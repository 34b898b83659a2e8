"""The pages under docs/games, run as they are written."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kiledger.domain
from kiledger.domain.core.commands import Access
from kiledger.domain.games import SYSTEMS, game_of
from kiledger.services.engine.codec import codec_of
from tests.support.table import Table

PAGES = Path(__file__).parents[2] / "docs" / "games"
NERVE = PAGES.parents[1] / "examples" / "nerve"
MARKS = {Access.STORYTELLER: "", Access.EFFECT: " ‡", Access.OWNER: " †", Access.PLAYER: " †"}

every_game = pytest.mark.parametrize("system", SYSTEMS)


def page(name):
    return (PAGES / f"{name}.md").read_text(encoding="utf-8")


def page_of(system):
    return page(game_of(system).title.lower().replace(" ", "-"))


def replays(gateway, system, text):
    """Play a page's `> line`s, each of which is followed by what it answers."""
    table = Table.create(gateway, system)
    lines, replies = zip(*re.findall(r"^> (.*)\n(.*)", text, re.MULTILINE), strict=True)
    assert tuple(table.call("say", {"text": line})["text"] for line in lines) == replies
    return table


@every_game
def test_a_games_examples_play_as_shown(gateway, system):
    table = replays(gateway, system, page_of(system))

    for command in re.findall(r"```json\n(.*?)```", page_of(system), re.DOTALL):
        assert table.call("send_command", json.loads(command))["throws"]


@every_game
def test_a_games_page_lists_each_of_its_commands_and_who_may_send_it(system):
    cells = " ".join(re.findall(r"^\|.*?\|(.*?)\|", page_of(system), re.MULTILINE))
    own = {
        n: kind
        for n, kind in codec_of(system).commands.items()
        if ".common." not in kind.__module__
    }
    cells += page_of(system).partition("## Secrets")[2]

    for type, kind in own.items():
        marks = set(re.findall(rf"`{type}`( [†‡])?", cells))
        assert marks, type
        assert marks - {""} == {MARKS[kind.access]} - {""}, type


@every_game
def test_a_games_page_has_the_usual_sections_and_each_house_rule(system):
    text = page_of(system)
    headings = re.findall(r"^## (.*)", text, re.MULTILINE)

    assert headings[:2] == ["A short session", "House rules"]
    assert headings[-2:] == ["Secrets", "What is recorded"]
    assert all(f"`{rule}`" in text for rule in game_of(system).table().rules.__struct_fields__)


@every_game
def test_a_games_folder_has_the_shape_that_the_page_describes(system):
    game, text = game_of(system), page("adding-a-game")
    folder = Path(kiledger.domain.__file__).parent / SYSTEMS[system].lstrip(".")
    needed = re.findall(r"^\| `(\S+)` \|.*\| Yes \|$", text, re.MULTILINE)

    assert [name for name in needed if (folder / name).exists()] == needed != []
    assert game.on_scene_end.__module__.endswith(".clock")
    assert game.on_reveal.__module__.endswith(".reveals")


def test_the_files_that_the_page_points_to_are_there():
    paths = re.findall(r"`(domain/\S+\.py)`", page("adding-a-game"))

    assert [path for path in paths if (PAGES.parents[1] / path).exists()] == paths != []


CURSING = """
from kiledger.testing import given
from nerve.characters import Cursed

ida = given("nerve", "create Ida nerve 4")
cursed = ida.when("curse Ida Never sleeps")
cursed.then_says("Ida is cursed (Never sleeps).")
cursed.then_table_sees(Cursed("ida", None))
cursed.when("curse Ida Again").then_refused("cursed_already")
assert cursed.campaign.table_view().sheet("Ida").curse is None
"""


@pytest.mark.parametrize(
    ("slip", "error"),
    [
        (("", ""), ""),
        (("    curse: str | None\n", "    curse: str\n"), "Expected `str`, got `null`"),
        (("return game.replace(character", "game.replace(character"), "evolve returned None"),
        (("def for_table", "def for_players"), "Cursed needs a for_table"),
    ],
)
def test_the_pages_secret_is_kept_and_a_slip_in_it_is_named(slip, error, tmp_path):
    section = page("adding-a-game").partition("## Rights, refusals and secrets")[2]
    state, rules = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    package = shutil.copytree(NERVE / "nerve", tmp_path / "nerve")
    for name, code in (("state.py", state), ("characters.py", rules.replace(*slip))):
        with (package / name).open("a") as file:
            file.write(f"from typing import Self\nfrom kiledger import game\n{code}")
    (info := tmp_path / "nerve-1.dist-info").mkdir()
    (info / "entry_points.txt").write_text("[kiledger.games]\nnerve = nerve:GAME")

    line = [sys.executable, "-c", CURSING]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)

    assert bool(done.returncode) == bool(error), done.stderr
    assert error in done.stderr
    assert "damaged" not in done.stderr


def test_the_page_on_adding_a_game_shows_the_whole_example_as_it_is():
    shown = dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", page("adding-a-game"), re.DOTALL))
    files = [NERVE / "pyproject.toml", *NERVE.glob("*/*.py")]

    assert shown == {str(f.relative_to(NERVE)): f.read_text(encoding="utf-8") for f in files}
