import re
from pathlib import Path

import pytest

from tests.support.shell import Shell

ROOT = Path(__file__).parents[3]
PAGES = ("README.md", "docs/storyteller.md", "docs/command-line.md", "docs/archive.md")
REFUSED = ("do boost Mei fier", "do void 9")


@pytest.mark.parametrize("path", PAGES)
def test_a_page_runs_in_order_and_prints_what_it_shows(path, tmp_path, monkeypatch):
    page = (ROOT / path).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"this `(\S+)`:\n\n```\w+\n(.*?)```", page, re.S):
        Path(name).write_text(content, encoding="utf-8")
    steps = re.findall(r"^\$ kiledger (.*)\n((?:[^$`].*\n)*)", page, re.M)
    assert len(steps) == page.count("$ kiledger")

    for line, shown in steps:
        result = Shell({"KILEDGER_STORE": None}).run(line)
        assert result.exit_code == (line in REFUSED), result.output
        assert all(part in result.output for part in shown.splitlines()), result.output
