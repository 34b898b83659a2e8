import re
from pathlib import Path

from tests.support.shell import Shell

PAGE = (Path(__file__).parents[3] / "docs" / "command-line.md").read_text(encoding="utf-8")
REFUSED = ("do boost Mei fier", "do void 9")


def test_the_page_runs_in_order_and_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"this `(\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.S):
        Path(name).write_text(content, encoding="utf-8")
    steps = re.findall(r"^\$ kiledger (.*)\n((?:[^$`].*\n)*)", PAGE, re.M)
    assert len(steps) == PAGE.count("$ kiledger")

    for line, shown in steps:
        result = Shell({"KILEDGER_STORE": None}).run(line)
        assert result.exit_code == (line in REFUSED), result.output
        assert all(part in result.output for part in shown.splitlines()), result.output
