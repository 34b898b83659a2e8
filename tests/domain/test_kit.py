"""What a game's author is given: it is enough, and its checks fail when they should."""

import ast
from pathlib import Path

import pytest

from kiledger import domain, game
from kiledger.domain.common.notes import Note
from kiledger.domain.games import SYSTEMS
from kiledger.game import Sealed
from kiledger.testing import given
from kiledger.testing.pins import check_pins

WREN = given("blows", "create Wren hold 3", "start session")
HURT = WREN.when("lose hold Wren 1")
REFUSED = WREN.when("void 99")


@pytest.mark.parametrize("folder", [module.lstrip(".") for module in SYSTEMS.values()])
def test_whatever_one_of_the_five_imports_from_the_core_an_author_can_import_too(folder):
    files = Path(domain.__file__).with_name(folder).rglob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    imports = [
        n
        for n in nodes
        if isinstance(n, ast.ImportFrom) and (n.module or "").startswith(("core.", "common."))
    ]

    assert set() < {alias.name for each in imports for alias in each.names} <= set(game.__all__)


def test_each_when_starts_from_the_same_past_and_can_go_on():
    WREN.when("lose hold Wren 2").then_sheet("Wren", hold=1)
    HURT.then_sheet("Wren", hold=2).when("undo").then_sheet("Wren", hold=3)
    REFUSED.then_refused("unknown_entry").then_sheet("Wren", hold=3)
    WREN.when({"type": "note", "text": "A lie", "private": True}).then_table_sees(Sealed)


def test_a_past_longer_than_a_checkpoint_needs_no_store_to_be_mended():
    long = given("blows", "create Wren hold 3", "lose hold Wren 1", *["note Rain"] * 70)

    voided = long.when("void 3").then_sheet("Wren", hold=3)

    assert voided.campaign.sheet("Wren", at=66).hold == 2


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: HURT.then(),
        lambda: HURT.then(Sealed),
        lambda: HURT.then(Sealed()),
        lambda: HURT.then_table_sees(Sealed),
        lambda: HURT.then_says("Nothing happens."),
        lambda: HURT.then_sheet("Wren", hold=3),
        lambda: HURT.then_refused("forbidden"),
        lambda: REFUSED.then_refused("forbidden"),
        lambda: WREN.when("void 99").then_sheet("Wren", hold=3),
        lambda: WREN.when("void 99").when("end scene"),
    ],
)
def test_a_wrong_expectation_fails(wrong):
    with pytest.raises(AssertionError):
        wrong()


@pytest.mark.parametrize("line", ['{"type":"note","words":"x"}', '{"type":"note","text":"x"}'])
def test_a_pinned_line_that_is_no_longer_written_so_fails_and_is_kept(tmp_path, line):
    (path := tmp_path / "pinned.txt").write_text(f"command note {line}\n")

    with pytest.raises(AssertionError, match="Raise its version"):
        check_pins(path, {"command note": Note}, [])

    assert path.read_text() == f"command note {line}\n"
