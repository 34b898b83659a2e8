import re
from importlib.resources import files

import pytest

from kiledger.adapters.demo import play_example
from tests.support.shell import Shell
from tests.support.table import Table

SCRIPTS = sorted(
    file.name.removesuffix(".txt")
    for file in files("kiledger.adapters.demo").iterdir()
    if file.name.endswith(".txt")
)


def words_in(value):
    """Every word of text on a sheet, however deep."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from words_in(item)
    elif isinstance(value, str):
        yield from re.findall(r"\w+", value.lower())


@pytest.mark.parametrize("system", SCRIPTS)
def test_a_demo_leaves_a_scene_running_and_a_record_that_can_be_read(system, tmp_path):
    store = str(tmp_path / "demo.db")
    kiledger = Shell({"KILEDGER_STORE": store})

    shown = kiledger(["demo", "--system", system, "--keep", store])

    state, entries = kiledger.json("sheet"), kiledger.json("log")["entries"]
    assert (state["system"], state["running"]) == (system, True)
    assert entries[-1]["text"] in shown
    assert set(words_in(state["characters"][0])) <= set(
        re.findall(r"\w+", kiledger("sheet").lower())
    )
    assert entries[-1]["text"] in kiledger("replay --from 1")
    assert kiledger("sheet --brief").startswith(state["characters"][0]["name"])


def test_the_demo_finds_and_mends_a_mistake_and_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, after = Shell({})("demo").split("Storyteller> correct")
    assert "kiledger do correct 22 missed break" in before
    assert "Compensation Ki  1" in after
    assert "Compensation Ki" not in before
    assert "[corrected by" in after
    assert not list(tmp_path.iterdir())


def test_the_example_gives_each_member_a_token_for_their_own_view(gateway, capsys):
    example = play_example(gateway)
    views = {
        name: Table(gateway, example.campaign, token) for name, token in example.tokens.items()
    }
    assert views["Ana"].call("who_am_i")["characters"] == ["mei"]
    assert views["Storyteller"].state()["calls"][0]["difficulty"] == 12
    assert views["Ben"].state()["calls"][0]["difficulty"] is None
    assert views["Ben"].state()["encounter"]["waiting"] == ["tao"]
    assert len(views["Ben"].state(at="scene:2.1")["chains"][0]["links"]) == 5
    assert capsys.readouterr().out == ""


def test_a_demo_is_not_mixed_into_a_store_in_use(local, settings):
    assert "holds campaigns already" in local.fails(["demo", "--keep", settings.store])
    assert len(local.json("campaigns")["campaigns"]) == 1
