import re

import pytest

from kiledger.adapters.cli.example import open_example
from tests.support.table import Table


@pytest.fixture
def start(gateway, tmp_path):
    """Gives the Storyteller's place and the player's, from the links of one start."""

    def start():
        greeting = open_example(gateway, "http://host", tmp_path / "tokens")
        links = re.findall(r"link +\S+campaign=(\S+)&token=(\S+)", greeting)
        return [Table(gateway, *link) for link in links]

    return start


def test_the_examples_links_outlast_a_restart(start, tmp_path):
    before = start()
    last = before[0].last

    assert [table.token for table in start()] == [table.token for table in before]
    assert before[1].state()["entry"] == last
    assert (tmp_path / "tokens").stat().st_mode & 0o077 == 0


def test_a_link_that_no_longer_works_is_replaced(start, tmp_path):
    storyteller, _ = start()
    storyteller.call("reissue_token", path={"member": "Ana"})
    assert [table.call("who_am_i")["name"] for table in start()] == ["Storyteller", "Ana"]

    (tmp_path / "tokens").write_text("spoilt")
    assert [table.call("who_am_i")["name"] for table in start()] == ["Storyteller", "Ana"]
